"""Reading a column of cells as numbers, and holding it to one way of writing them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.core.decimals import Decimals
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import ColumnReader, Converted, Place, PlaceOf, union
from regcli.reading.cells.digits import Digits, read_digits
from regcli.reading.cells.grammar import UNSAVED_FORMULA, Kind, Missing, is_number_like, kind
from regcli.reading.cells.messy import BOOKKEEPING, GROUPED, UNIT, cleaned
from regcli.reading.cells.notation import BARE, EITHER, LONG, MARKS
from regcli.reading.columns import Column
from regcli.reading.options import ReadOptions

# Below this, no cell can be beyond the range of a double.
_SAFE_EXPONENT = 200
# Numbers with no unit: between -1 and 1, and beyond.
FRACTION, LARGE = "fraction", "large"


class NumberReader(ColumnReader):
    """The first rows suggest a decimal mark. What all the rows say of it is checked at the end."""

    def __init__(self, column: Column, options: ReadOptions) -> None:
        super().__init__(column)
        self._notation = column.notation
        self._added = options.na
        self._seen: dict[str, Place] = {}
        self.follow(frozenset())

    def follow(self, marks: frozenset[str]) -> None:
        """Before any cell is read: if this file is in doubt, take the `marks` that others are sure of."""
        if marks and not self._notation.elsewhere:
            self._notation = replace(self._notation, elsewhere=marks)
        self.mark = self._notation.mark or "."
        self._missing = Missing(self._added, self.mark)

    def read(self, cells: Cells, digits: Digits | None = None) -> Converted:
        """`digits` are the cells that have already been read as plain numbers."""
        decimals, unread = digits or Digits(Decimals.missing(len(cells)), np.ones(len(cells), bool))
        forms = [] if self._notation.certain else self._plain_forms(decimals)
        bad: list[Ints] = []
        if unread is not None and len(rows := np.flatnonzero(unread & (cells.ends > cells.starts))):
            tidied = cleaned(cells.take(rows), self.mark, bool(self._notation.certain), self._missing)
            forms += [(form, rows[among]) for form, among in tidied.forms]
            bad = [rows[among] for among in tidied.bad]
            if len(tidied.rows):
                twins, still_unread = read_digits(tidied.cells, ".")
                decimals = decimals.patched(rows[tidied.rows], twins)
                bad.append(rows[tidied.rows[still_unread]] if still_unread is not None else rows[:0])
        if max(decimals.exponents.max(initial=0), -decimals.exponents.min(initial=0)) > _SAFE_EXPONENT:
            decimals, infinite = decimals.within_range()
            bad.append(infinite)
        numbers = decimals.simplified()
        if self._missing.codes and (coded := np.isin(numbers.values, self._missing.codes)).any():
            numbers = decimals.without(np.flatnonzero(coded)).simplified()
        if LARGE not in self._seen:
            size = np.abs(numbers.rough[0])
            for form, among in forms:
                if form.startswith(UNIT):
                    size[among] = 0
            large = size > numbers.rough[1]
            forms += [(LARGE, large), (FRACTION, (size > 0) & ~large)]
        return Converted(cells, numbers, union(bad), decimals.exponents, forms)

    def _plain_forms(self, decimals: Decimals) -> "list[tuple[str, Ints | Mask]]":
        present, digits = decimals.signs == decimals.signs, decimals.parts[0]
        whole = decimals.exponents >= 0
        either = (decimals.exponents == -3) & (digits >= 1000) & (digits < 1_000_000)
        masks = {
            BARE: whole,
            LONG: whole & (digits >= 1000),
            EITHER[self.mark]: either,
            self.mark: ~(whole | either),
        }
        return [
            (form, np.broadcast_to(mask & present, len(decimals)))
            for form, mask in masks.items()
            if form not in self._seen
        ]

    def learn(self, converted: Converted, data: "Mask | None", place: PlaceOf) -> None:
        firsts: dict[str, int] = {}
        for form, rows in converted.forms:
            if form not in self._seen and len(rows := np.flatnonzero(rows) if rows.dtype == bool else rows):
                counted = ~converted.numbers.gaps if data is None else data & ~converted.numbers.gaps
                if len(rows := rows[counted[rows]]):
                    firsts[form] = min(firsts.get(form, len(counted)), int(rows.min()))
        self._seen |= {form: place(row) for form, row in firsts.items()}

    @property
    def marks_seen(self) -> list[str]:
        return [mark for mark in MARKS if mark in self._seen]

    @property
    def forms_seen(self) -> Mapping[str, Place]:
        """The first cell of each."""
        return self._seen

    def check_mark(self, elsewhere: set[str]) -> None:
        """After the last cell: raise if the whole column, or others, say other than its first rows did."""
        seen, notation = self._seen, self._notation
        if notation.certain:
            return
        if len(self.marks_seen) > 1:
            first, second = sorted(MARKS, key=seen.__getitem__)
            raise seen[second].error("other_mark", mark=first)
        doubtful = [seen[form] for form in EITHER.values() if form in seen]
        whole = replace(notation, forms=notation.forms | set(seen), elsewhere=notation.elsewhere | elsewhere)
        if doubtful and whole.mark != self.mark:
            raise min(doubtful).error("decimal_mark")

    def problem(self, cell: str) -> str:
        if kind(cell) is Kind.NUMBER and any(mark in cell for mark in MARKS) and "e" not in cell.lower():
            return "other_mark"
        if cell == UNSAVED_FORMULA:
            return "unsaved_formula"
        if cell.startswith("###"):
            return "narrow_cell"
        measured = kind(cell) is not Kind.ODD and (is_number_like(cell) or any(map(str.isdigit, cell)))
        return "not_just_number" if measured else "not_number"

    def notes(self) -> list[str]:
        met = {
            "read.decimal_comma": "," in self._seen
            or (self.mark == "," and (self._notation.certain == "," or EITHER[","] in self._seen)),
            "read.thousands": GROUPED in self._seen,
            "read.percent": UNIT + "%" in self._seen,
            "read.bookkeeping": BOOKKEEPING in self._seen,
        }
        return [key for key, seen in met.items() if seen]
