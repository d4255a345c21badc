"""Which mark is a column's decimal point, from the forms of number that it holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from regcli.reading.cells.grammar import plain, shape

MARKS = (".", ",")
# The forms of a number. Besides these, a mark stands for a number that only that decimal mark explains.
# A LONG one is whole, and has four digits or more with nothing between them.
BARE, LONG, MONEY = "bare", "long", "money"
EITHER = {".": "1.234", ",": "1,234"}


@dataclass(frozen=True)
class Notation:
    """All that bears on a column's decimal mark.

    `given` is the user's word, and `elsewhere` holds the marks that other columns leave no doubt of.
    """

    forms: frozenset[str] = frozenset()
    given: str | None = None
    elsewhere: frozenset[str] = frozenset()
    delimiter: str = ","
    japanese: bool = False

    @property
    def certain(self) -> str | None:
        return self.given or next((mark for mark in MARKS if mark in self.forms), None)

    @property
    def mark(self) -> str | None:
        """None if cells like 1,234 could be read either way."""
        if self.certain:
            return self.certain
        bare = BARE in self.forms
        if EITHER[","] in self.forms:
            if len(self.elsewhere) == 1:
                return next(iter(self.elsewhere))
            english = self.delimiter == "," or self.japanese or MONEY in self.forms
            return "." if english or (bare and self.delimiter != ";" and LONG not in self.forms) else None
        if EITHER["."] not in self.forms:
            return "," if self.elsewhere == {","} else "."
        if "," in self.elsewhere:
            return "," if len(self.elsewhere) == 1 and self.delimiter != "," else None
        return None if self.delimiter == ";" and bare and not self.elsewhere else "."


@lru_cache(maxsize=1024)
def form_of(cell: str) -> str | None:
    """What a cell says about the decimal mark, if it is a number."""
    readings = {mark: number for mark in MARKS if (number := plain(cell, mark))}
    if len(readings) < 2:
        return next(iter(readings), None)
    if readings["."] == readings[","]:
        return BARE
    return EITHER["," if readings["."].grouped else "."]


def forms_in(sample: Sequence[str]) -> frozenset[str]:
    """The forms among a column's first cells. Where both marks occur, the rarer one is the slip."""
    # Nobody writes 0,123 for a hundred and twenty-three.
    kinds = Counter((shape(cell), cell.lstrip(" -+").startswith("0")) for cell in sample)
    counts: Counter[str] = Counter()
    for (cell, leading_zero), count in kinds.items():
        if form := form_of(cell):
            counts[form[1] if leading_zero and form in EITHER.values() else form] += count
            counts[LONG] += form == BARE and "0000" in cell
            counts[MONEY] += any(sign in cell for sign in "$¥￥£円")
    del counts[min(reversed(MARKS), key=counts.__getitem__)]
    return frozenset(+counts)
