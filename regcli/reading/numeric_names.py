"""Whether a first row that holds numbers, such as "country,2019,2020", is a header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from regcli.reading.body import Body
from regcli.reading.cells import VALUES, Kind, tidy, value
from regcli.reading.dialect import Row


def numbers_are_names(top: Row, below: Sequence[Row], body: Body) -> bool | None:
    """None if the cells do not settle it."""
    below = [row for row in below if len(row.cells) >= body.width and row.has_value][:100]
    filled = [index for index in body.numeric if top.cell(index)]
    valued = [index for index in filled if top.kinds[index] in VALUES]
    words = [top.cell(index) for index in filled if top.kinds[index] is Kind.TEXT]
    # In "about 5,3" the words are a bad cell.
    if not below or not valued or (words and all(re.search(r"(^|\s)[-+]?\.?\d", word) for word in words)):
        return False
    if len(words) > len(valued) or all(_other_form(top, below, index) for index in valued):
        return True
    numbers = [value(top.cell(index)) or 0 for index in valued]
    whole = all(tidy(top.cell(index)).isdigit() for index in valued)
    steps = {b - a for a, b in pairwise(numbers)}
    remote = all(_is_remote(number, below, index) for number, index in zip(numbers, valued))
    if words:
        return (remote or (whole and steps == {1} and len(numbers) > 2)) or None
    if not whole or len(set(numbers)) < max(len(numbers), 2):
        return False
    if not top.cell(0):
        # pandas numbers its columns from 0, over an index that has no name.
        return steps == {1} and numbers[0] in (0, 1) and all(row.cell(0) for row in below)
    if 0 in body.numeric:
        return False
    if all(map(_is_year, numbers)):
        return 2 * sum(all(_is_year(value(row.cell(i)) or 0) for i in valued) for row in below) <= len(below)
    fractions = all(any(not tidy(row.cell(index)).isdigit() for row in below) for index in valued)
    return None if remote and fractions and len(below) > 2 else False


def _is_year(number: float) -> bool:
    return 1800 <= number <= 2200


def _other_form(top: Row, below: Sequence[Row], index: int) -> bool:
    """A date over numbers, or a percentage over plain ones."""

    def form(row: Row) -> tuple[Kind, bool]:
        return row.kinds[index], tidy(row.cell(index)).endswith("%")

    return len(below) > 1 and form(top) not in map(form, below)


def _is_remote(number: float, below: Sequence[Row], index: int) -> bool:
    column = [found for row in below if (found := value(row.cell(index))) is not None] or [number]
    return max(min(column) - number, number - max(column)) > 3 * (max(column) - min(column))
