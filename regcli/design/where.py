"""The condition of --where, as a data set applies it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce

import numpy as np

from regcli.arrays import Arrow, Floats
from regcli.core.numbers import Numbers
from regcli.design.expressions import (
    Constant,
    Expression,
    Operation,
    Quoted,
    Variable,
    label_columns,
    variables,
)
from regcli.design.label_tests import LabelledExpression
from regcli.design.names import ColumnNames
from regcli.design.parser import Parser
from regcli.errors import DataError, UsageError
from regcli.reading.dataset import ROW_NUMBER, Dataset
from regcli.words.phrase import Phrase


class Where:
    """A row must meet every one of the `texts`."""

    def __init__(self, texts: Sequence[str], data: Dataset) -> None:
        parsers = [Parser(text, ColumnNames(data), errors="condition") for text in texts]
        expression = reduce(partial(Operation, "and"), [each.whole(each.condition) for each in parsers])
        self.numbers = tuple(variables(expression))
        self.labels = tuple(label_columns(expression))
        if any(data.find(name) is ROW_NUMBER for name in self.numbers):
            raise UsageError("where_row")
        if not self.numbers and not self.labels:
            raise UsageError("not_condition", text=texts[0])
        self.excused = ""
        self.pinned = tuple(_pinned(expression))
        self._expression = LabelledExpression(expression, data.options)

    def holds(
        self, numbers: Mapping[str, Numbers], labels: Mapping[str, Arrow], typed: bool, rows: int
    ) -> Floats:
        holds = self._expression.values(numbers, labels, typed, rows)
        if self.excused in self.numbers:
            return np.where(np.isnan(holds) & numbers[self.excused].gaps, 1, holds)
        return holds

    def check(self, rows_kept: int) -> None:
        for (name, text), spelling in self._expression.unmet.items():
            if spelling is not None:
                raise DataError("where_spelling", name=name, text=text, spelling=spelling)
        if not rows_kept:
            raise DataError("where_nothing", reasons=self.notices())

    def notices(self) -> list[Phrase]:
        return [Phrase("notice.unmet_label", name=name, text=text) for name, text in self._expression.unmet]


def _pinned(condition: Expression) -> Iterator[str]:
    match condition:
        case Operation("and", left, right):
            yield from _pinned(left)
            yield from _pinned(right)
        case Operation("==", Variable(name), Constant()) | Quoted(name, "==", [_], is_date=False):
            yield name
