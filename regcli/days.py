"""A date is held as a number of days since 1970-01-01."""

SECONDS_PER_DAY = 86_400
MICROSECONDS_PER_DAY = SECONDS_PER_DAY * 10**6
