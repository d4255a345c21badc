"""A fit along one of its variables, with any others held fixed."""

from collections.abc import Mapping

import numpy as np

from regcli import arrow
from regcli.arrays import Arrow, Floats, Mask
from regcli.core.numbers import Doubles, Numbers
from regcli.design.evaluation import values
from regcli.design.rows import Rows
from regcli.estimate.prediction import Bands, Predictor
from regcli.reading.chunk import Chunk

# Beyond this, a term has no value worth the name.
_FURTHEST = 1e60


class Section:
    """`numbers` and `labels` hold one row of the other columns. Where the model has no value, all is NaN."""

    def __init__(
        self,
        predictor: Predictor,
        name: str,
        numbers: Mapping[str, Numbers] | None = None,
        labels: Mapping[str, Arrow] | None = None,
    ) -> None:
        self.predictor, self.name = predictor, name
        self._numbers, self._labels = numbers or {}, labels or {}

    def _chunk(self, x: Floats) -> Chunk:
        first = np.zeros(len(x), int)
        numbers = {name: column.take(first) for name, column in self._numbers.items()}
        labels = {name: arrow.take(column, first) for name, column in self._labels.items()}
        return Chunk(self.name, range(1, len(x) + 1), numbers | {self.name: Doubles(x)}, labels)

    def rows(self, x: Floats) -> Rows:
        return self.predictor.rows(self._chunk(x))

    def _defined(self, x: Floats) -> Mask:
        numbers, defined = self._chunk(x).numbers, np.abs(x) < _FURTHEST
        for part in (part for term in self.predictor.design.model.terms for part in term.expressions):
            defined &= np.abs(values(part, numbers, len(x), strict=False)) < _FURTHEST
        return defined

    def mean(self, x: Floats) -> tuple[Floats, Floats]:
        """The fitted values and their standard errors."""
        found, defined = np.full((2, len(x)), np.nan), self._defined(x)
        found[:, defined] = self.predictor.mean(self.rows(x[defined]))
        return found[0], found[1]

    def bands(self, x: Floats) -> Bands:
        found, defined = np.full((len(Bands._fields), len(x)), np.nan), self._defined(x)
        found[:, defined] = self.predictor.predict(self.rows(x[defined]))
        return Bands(*found)
