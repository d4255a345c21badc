"""Conditions that hold tests on labels, such as line == "B"."""

import threading
from collections.abc import Mapping

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Floats, Mask
from regcli.core.numbers import Doubles, Numbers
from regcli.design.evaluation import values
from regcli.design.expressions import COMPARISONS, Expression, Quoted, label_tests, written
from regcli.reading.cells.label_columns import LabelCleaner
from regcli.reading.cells.labels import TRUTHS
from regcli.reading.columns import fold
from regcli.reading.options import ReadOptions

_TESTS = dict(zip(COMPARISONS, ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")))
# So many of a chunk's labels are searched for one that was meant.
_MOST_SEARCHED = 200


class LabelledExpression:
    """It notes the labels that it asks for and has not met, each with any other spelling that it has."""

    def __init__(self, expression: Expression, options: ReadOptions) -> None:
        self._expression, self._tests = expression, label_tests(expression)
        self._cleaner = LabelCleaner(options)
        equalities = [test for test in self._tests if test.operator in ("==", "!=")]
        self.unmet: dict[tuple[str, str], str | None] = {
            (test.name, text): None for test in equalities for text in test.texts if text
        }
        self._lock = threading.Lock()

    def values(
        self, numbers: Mapping[str, Numbers], labels: Mapping[str, Arrow], typed: bool, rows: int
    ) -> Floats:
        """NaN where a missing value leaves it open."""
        outcomes = {written(test): Doubles(self._outcome(test, labels, typed)) for test in self._tests}
        return values(self._expression, {**numbers, **outcomes}, rows, strict=False)

    def _outcome(self, test: Quoted, labels: Mapping[str, Arrow], typed: bool) -> Floats:
        distinct, codes, missing = self._cleaner.encoded(labels[test.name], typed)
        if test.other:
            others, other_codes, other_missing = self._cleaner.encoded(labels[test.other], typed)
            sides = arrow.take(distinct, codes), arrow.take(others, other_codes)
            holds = arrow.flags(arrow.compute(_TESTS[test.operator], *sides))
            return np.where(missing[codes] | other_missing[other_codes], np.nan, holds)
        if test.operator not in ("==", "!="):
            holds = arrow.flags(arrow.compute(_TESTS[test.operator], distinct, arrow.text(test.texts)[0]))
            return np.where(missing, np.nan, holds).take(codes)
        matches = np.logical_or.reduce([self._equal(test.name, distinct, text) for text in test.texts])
        if "" in test.texts:
            matches |= missing
        return np.where(missing & ~matches, np.nan, matches == (test.operator == "==")).take(codes)

    def _equal(self, name: str, distinct: Arrow, text: str) -> Mask:
        wanted = text
        if text.lower() in TRUTHS:
            distinct, wanted = arrow.compute("ascii_lower", distinct), text.lower()
        equal = arrow.flags(arrow.compute("equal", distinct, arrow.text([wanted])[0]))
        with self._lock:
            if equal.any():
                self.unmet.pop((name, text), None)
            elif (name, text) in self.unmet and self.unmet[name, text] is None:
                first = (cell.decode(errors="replace") for cell in arrow.cells(distinct[:_MOST_SEARCHED]))
                self.unmet[name, text] = next((each for each in first if fold(each) == fold(text)), None)
        return equal
