"""Columns of text to numbers, a column at a time.

Cells are reduced to their shapes ("-0,000.0 %"). The grammar runs once for each distinct shape, and the
digits are then poured back into the cleaned shapes, so a messy column is read at array speed.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from regcli import arrow
from regcli.arrays import Arrow, Floats, Ints, Mask
from regcli.core.numbers import SHORT_CELL, Numbers
from regcli.reading import cells, dates
from regcli.reading.cells import Kind
from regcli.reading.columns import Column
from regcli.reading.options import ReadOptions

_ZERO = ord("0")
_DAY = 86400


class BadCell(Exception):
    """`problem` is the key of the message."""

    def __init__(self, row: int, text: str, problem: str) -> None:
        self.row, self.text, self.problem = row, text, problem


class Converter:
    """Reads one column of one sheet, and remembers what it met there."""

    def __init__(self, column: Column, options: ReadOptions) -> None:
        if column.notation.doubt:
            raise column.notation.doubt
        self.column, self.plain = column, column.notation.plain
        # Whether the last chunk had cells too long for a double, as the next then probably has.
        self.long = False
        self.date_orders = column.notation.date_orders
        self._absent = {cells.tidy(text).casefold() for text in options.na}
        self._codes = [
            code for text in options.na if (code := cells.value(text, column.notation.mark)) is not None
        ]
        self._percent = self._grouped = self._dated = False

    def met(self) -> list[str]:
        """The keys of the notes that this column calls for."""
        met = {
            "read.decimal_comma": self.column.notation.mark == ",",
            "read.thousands": self._grouped,
            "read.percent": self._percent,
            "read.days": self._dated,
        }
        return [key for key, seen in met.items() if seen]

    def from_floats(self, values: Floats, typed: Arrow = None) -> Numbers:
        for code in self._codes:
            values = np.where(values == code, np.nan, values)
        numbers = Numbers(values, typed)
        if not np.isfinite(numbers.extent).all() and (infinite := np.isinf(values)).any():
            row = int(infinite.argmax())
            raise BadCell(row, str(values[row]) if typed is None else cell_at(typed, row), "not_number")
        return numbers

    def from_text(self, text: Arrow) -> Numbers:
        if self.column.kind is Kind.DATE:
            seconds = self.seconds(text, self.date_orders[0])
            self._dated = True
            return Numbers(seconds / _DAY, ticks=(Numbers(seconds), Fraction(1, _DAY)))
        if self.plain and self.column.notation.mark == ".":
            with suppress(pa.ArrowInvalid):
                return self._from_plain(text, arrow.floats(text.cast(pa.float64())))
            self.plain = False
        return self._from_plain(*self._clean(text))

    def _from_plain(self, text: Arrow, values: Floats) -> Numbers:
        self.long = long = bool(np.diff(arrow.text_parts(text)[1]).max(initial=0) > SHORT_CELL)
        return self.from_floats(values, text if long or np.isinf(values).any() else None)

    def _clean(self, text: Arrow) -> tuple[Arrow, Floats]:
        notation = self.column.notation
        shapes = _Shapes(text)
        found = [cells.plain(shape, notation.mark) for shape in shapes.distinct]
        found = [None if number and number.grouped and not notation.grouping else number for number in found]
        valid = shapes.per_row([number is not None for number in found])
        self._refuse(text, shapes.unexplained(found), self._number_problem)
        templates = [
            number.text if number else "0" * shape.count("0") for number, shape in zip(found, shapes.distinct)
        ]
        data, offsets = arrow.text_parts(arrow.take(arrow.text(templates), shapes.index))
        data = data.copy()
        data[data == _ZERO] = shapes.digits
        cleaned = arrow.text_from_parts(data, offsets, valid)
        values = arrow.floats(cleaned.cast(pa.float64()))
        grouped = [bool(number and number.grouped) for number in found]
        if any(grouped):
            # 0,123 is a decimal comma, not a thousands separator.
            self._refuse(text, shapes.per_row(grouped) & (np.abs(values) < 1000), self._number_problem)
            self._grouped = True
        self._percent |= any(number and number.percent for number in found)
        return cleaned, values

    def seconds(self, text: Arrow, order: str) -> Floats:
        shapes = _Shapes(text)
        found = [dates.date_parts(cells.tidy(shape)) for shape in shapes.distinct]
        counts = shapes.per_row([shape.count("0") for shape in shapes.distinct])
        firsts = np.cumsum(counts) - counts
        seconds = np.full(len(text), np.nan)
        for number, match in enumerate(found):
            if match:
                rows = np.flatnonzero(shapes.index == number)
                seconds[rows] = dates.seconds(match, partial(shapes.field, match.string, firsts[rows]), order)
        impossible = np.isnan(seconds) & shapes.per_row([match is not None for match in found])
        self._refuse(text, impossible | shapes.unexplained(found), lambda _: "not_date")
        return seconds

    def _refuse(self, text: Arrow, suspect: Mask, problem: Callable[[str], str]) -> None:
        """Raise for the first suspect cell that the user has not called missing."""
        rows = np.flatnonzero(suspect)
        if len(rows):
            encoded = arrow.compute("dictionary_encode", arrow.take(text, rows))
            for number, raw in enumerate(arrow.cells(encoded.dictionary)):
                cell = raw.decode(errors="replace").strip()
                if cells.tidy(cell).casefold() not in self._absent:
                    first = rows[(arrow.view(encoded.indices, np.int32) == number).argmax()]
                    raise BadCell(int(first), cell, problem(cell))

    @staticmethod
    def _number_problem(cell: str) -> str:
        return "other_mark" if cells.kind(cell) is Kind.NUMBER else "not_number"


class _Shapes:
    def __init__(self, text: Arrow) -> None:
        data, offsets = arrow.text_parts(text)
        if (data == 0xEF).any():
            for digit, wide in enumerate("０１２３４５６７８９"):
                text = arrow.compute("replace_substring", text, pattern=wide, replacement=str(digit))
            data, offsets = arrow.text_parts(text)
        values = data - np.uint8(_ZERO)
        is_digit = values < 10
        self.digits = data[is_digit]
        encoded = arrow.compute("dictionary_encode", arrow.text_from_parts(data - values * is_digit, offsets))
        self.index = arrow.view(encoded.indices, np.int32)
        self.distinct = [shape.decode(errors="replace") for shape in arrow.cells(encoded.dictionary)]

    def per_row(self, per_shape: "list[bool] | list[int]") -> Any:
        return np.array(per_shape).take(self.index)

    def unexplained(self, found: "list[cells.Plain | None] | list[dates.Parts | None]") -> Mask:
        """The rows whose shape is neither understood nor a way of writing "missing"."""
        odd = [result is None and not cells.is_missing(shape) for result, shape in zip(found, self.distinct)]
        return np.array(odd, bool).take(self.index)

    def field(self, shape: str, firsts: Ints, start: int, end: int) -> Ints:
        """The number at a span of a shape, in the cells whose digits start at `firsts`."""
        number = np.zeros(len(firsts), np.int64)
        before = shape.count("0", 0, start)
        for place in range(before, before + end - start):
            number = number * 10 + (self.digits[firsts + place] - _ZERO)
        return number


def cell_at(text: Arrow, row: int) -> str:
    return arrow.cells(text.slice(row, 1))[0].decode(errors="replace").strip()
