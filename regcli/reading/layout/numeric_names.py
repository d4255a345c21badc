"""Whether a first row that holds numbers, such as "country,2019,2020", is a header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from regcli.reading.cells.grammar import VALUES, Kind, tidy, value
from regcli.reading.cells.summary_words import SURE, role
from regcli.reading.columns import fold
from regcli.reading.layout.body import Body
from regcli.reading.scan.row import Row

_ROWS_COMPARED = 100
# What a column of labels is called, and no label is.
_LABELS_NAME = re.compile(
    r"id|no\.?|name|label|sample|item|country|region|group|名前|名称|試料|番号|項目|地域"
)


def numbers_are_names(top: Row, below: Sequence[Row], body: Body) -> bool | None:
    """None if the cells do not settle it."""
    below = [row for row in below if len(row.cells) >= body.width and row.values][:_ROWS_COMPARED]
    filled = [index for index in body.numeric if top.cell(index)]
    valued = [index for index in filled if top.kinds[index] in VALUES]
    words = [top.cell(index) for index in filled if top.kinds[index] is Kind.TEXT]
    # In "about 5,3" the words are a bad cell, and in "#1,3" a rank.
    if not below or not valued or (words and all(re.search(r"(^#?|\s)[-+]?\.?\d", word) for word in words)):
        return False
    if len(words) > len(valued):
        return True
    if role(top.cell(0)) in SURE:
        return False
    if all(_other_form(top, below, index) for index in valued):
        return True
    numbers = [value(top.cell(index)) or 0 for index in valued]
    whole = all(tidy(top.cell(index)).isdigit() for index in valued)
    counting = whole and {b - a for a, b in pairwise(numbers)} == {1}
    remote = all(_is_remote(number, below, index) for number, index in zip(numbers, valued))
    if words:
        return (remote or (counting and len(numbers) > 2)) or None
    if len(set(numbers)) < len(numbers):
        return False
    years = whole and len(numbers) > 1 and all(map(_is_year, numbers))
    years = years and 2 * sum(all(_is_year(value(row.cell(i)) or 0) for i in valued) for row in below) <= len(
        below
    )
    if not top.cell(0) and all(row.cell(0) for row in below):
        # pandas numbers its columns from 0, over an index that has no name.
        return ((counting and numbers[0] in (0, 1)) or years or (remote and len(numbers) > 1)) or None
    if years and 0 not in body.numeric:
        return True
    fractions = whole and all(any(not tidy(row.cell(index)).isdigit() for row in below) for index in valued)
    if counting and fractions and numbers[0] == 0 and not _starts_a_series(top, below):
        return None
    named = 0 not in body.numeric and _LABELS_NAME.fullmatch(fold(top.cell(0)))
    return (
        None if years or named or (remote and len(below) > 2 and len(numbers) > 1 and any(numbers)) else False
    )


def _is_year(number: float) -> bool:
    return 1800 <= number <= 2200


def _starts_a_series(top: Row, below: Sequence[Row]) -> bool:
    """As "0,1" does above a time that rises from there."""
    column = [value(row.cell(0)) or 0 for row in (top, *below)]
    return column == sorted(column)


def _other_form(top: Row, below: Sequence[Row], index: int) -> bool:
    """A date over numbers, or a percentage over plain ones."""

    def form(row: Row) -> tuple[Kind, bool]:
        return row.kinds[index], tidy(row.cell(index)).endswith("%")

    return len(below) > 1 and form(top) not in map(form, below) and any(row.cell(index) for row in below)


def _is_remote(number: float, below: Sequence[Row], index: int) -> bool:
    column = [each for row in below if (each := value(row.cell(index))) is not None] or [number]
    return max(min(column) - number, number - max(column)) > 3 * (max(column) - min(column))
