"""The sizes past which regcli refuses rather than struggles."""

ROW_BYTES = 16 << 20
COLUMNS = 20_000
TERMS = 1_000
DEGREE = 20
# From the first digit of a term's largest value to the last digit of any.
TERM_DIGITS = 1_500
PARAMETERS = 30
CLASSES = 1_000
NESTING = 50
GROUPS = 1_000_000
WORKBOOK_BYTES = 1 << 30
SUBSET_TERMS = 24
CORRELATED_COLUMNS = 1_000
DIGITS = 17
# A fit is checked on at most so many rows. fit itself checks only one that has no more, and few coefficients.
CHECKED_ROWS = 10_000
CHECKED_COEFFICIENTS = 100
# With blank, dropped and comment lines, a table that is checked may have this many.
CHECKED_LINES = 3 * CHECKED_ROWS
# Passing and Bablok's line looks at every two of these.
RANKED_PAIRS = 50_000
