"""Covariances that allow unequal variances, autocorrelation or clusters. Each takes a second pass."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.covariance import Sandwich
from regcli.core.influence import robust_squares
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.reading.cells.labels import Levels, one_spelling
from regcli.reading.cells.numbering import PairNumbers
from regcli.reading.dataset import Dataset


class _Slice(NamedTuple):
    """Some rows' weighted residuals, in units of their SD, and weighted orthonormal coordinates."""

    rows: slice
    groups: "Ints | int"
    residuals: Floats
    basis: Floats


class _Residuals:
    def __init__(self, fitted: FittedModel) -> None:
        self._fitted, self._estimates = fitted, fitted.estimates
        self._design = fitted.require_origin().design
        self._evaluator = Evaluator(fitted, self._design, coordinates=True)
        sd, self._size = fitted.estimates.residual_sd, len(fitted.names)
        self._scale = np.where(sd > 0, sd, 1)
        self._middle = np.zeros((len(sd), self._size, self._size))

    def _slices(self, rows: Rows) -> Iterator[_Slice]:
        groups = self._evaluator.groups(rows)
        for part, outputs in self._evaluator.slices(rows):
            group = groups if isinstance(groups, int) else groups[part]
            if rows.weights is not None:
                outputs *= np.sqrt(rows.weights[part])
            yield _Slice(part, group, outputs[1] / self._scale[group], outputs[2:])

    def _scores(self, rows: Rows) -> Floats:
        """Each row's part in the error of the fit's coordinates: a column for each row."""
        scores = np.empty((self._size, len(rows)))
        for each in self._slices(rows):
            np.multiply(each.basis, each.residuals, out=scores[:, each.rows])
        return scores if rows.counts is None else scores * rows.counts

    @property
    def _df(self) -> Floats:
        return np.where(self._estimates.df_residual > 0, self._estimates.df_residual, np.nan)


def _add_products(middle: Floats, groups: "Ints | int", left: Floats, right: Floats) -> None:
    if isinstance(groups, int):
        middle[groups] += left @ right.T
    else:
        np.add.at(middle, groups, np.einsum("ar,br->rab", left, right))


class UnequalVariances(_Residuals):
    """HC0 to HC3."""

    def __init__(self, fitted: FittedModel, kind: str) -> None:
        super().__init__(fitted)
        self._kind = kind

    def add(self, rows: Rows) -> Floats:
        middle, estimates = np.zeros(self._middle.shape), self._estimates
        of_levels = self._fitted.level_leverage(rows) * rows.roots**2
        for part, groups, residuals, basis in self._slices(rows):
            leverage = np.einsum("kr,kr->r", basis, basis) + of_levels[part]
            squares = robust_squares(
                self._kind, residuals, leverage, estimates.n[groups], estimates.df_residual[groups]
            )
            # A level's only row has no part in the slopes.
            squares[of_levels[part] > 1 - 1e-12] = 0
            _add_products(
                middle,
                groups,
                basis * (squares if rows.counts is None else squares * rows.counts[part]),
                basis,
            )
        return middle

    def merge(self, part: Floats) -> None:
        self._middle += part

    def value(self) -> Sandwich:
        return Sandwich(self._kind, self._middle)


def usual_lags(n: Ints) -> Ints:
    # The nudge keeps 4 · 1^(2/9) and its like from rounding down.
    return np.floor(4 * (n / 100) ** (2 / 9) + 1e-12).astype(int)


class NeweyWest(_Residuals):
    """Bartlett's weights come from summing the scores over every window of lags + 1 rows, and squaring.

    So the work does not grow with the lags, and only the last few scores of each group are carried on.
    """

    def __init__(self, fitted: FittedModel, lags: int | None) -> None:
        super().__init__(fitted)
        n = fitted.estimates.n
        self._lags = usual_lags(n) if lags is None else np.full(len(n), lags)
        if lags is not None and lags >= n.max():
            raise DataError("lags", lags=lags, n=int(n.max()))
        self._carried = [np.zeros((self._size, count)) for count in self._lags.tolist()]

    def add(self, rows: Rows) -> list[tuple[int, Floats]]:
        scores, groups = self._scores(rows), self._evaluator.groups(rows)
        if isinstance(groups, int) or not len(rows):
            return [(0, scores)]
        order = np.argsort(groups, kind="stable")
        present, starts = np.unique(groups[order], return_index=True)
        return list(zip(present.tolist(), np.split(scores[:, order], starts[1:], axis=1)))

    def merge(self, parts: list[tuple[int, Floats]]) -> None:
        for group, scores in parts:
            count = scores.shape[1]
            joined = np.concatenate([np.zeros((self._size, 1)), self._carried[group], scores], axis=1)
            self._carried[group] = joined[:, count + 1 :].copy()
            totals = np.cumsum(joined, axis=1, out=joined)
            windows = totals[:, totals.shape[1] - count :] - totals[:, :count]
            self._middle[group] += windows @ windows.T

    def value(self) -> Sandwich:
        self.merge([(group, np.zeros(carried.shape)) for group, carried in enumerate(self._carried)])
        factors = self._estimates.n / self._df / (self._lags + 1)
        return Sandwich("hac", self._middle * factors[:, None, None], lags=self._lags)


def level_numbers(levels: Levels, data: Dataset, name: str) -> Ints:
    """For each code, a number that it shares with any other spelling of the same level."""
    labels = [label for (label,) in levels.keys]
    spellings = (
        {} if levels.only_typed and data.is_text(name) else one_spelling(labels, levels.mark, plainest=True)
    )
    if not spellings:
        return np.arange(len(labels))
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(spellings.get(label, label), len(numbers)) for label in labels])


class Clusters(_Residuals):
    """CR1. A cluster's scores are summed, and with groups it is a cluster of its own in each."""

    def __init__(self, fitted: FittedModel, name: str) -> None:
        super().__init__(fitted)
        self._name, levels = name, self._design.clusters
        assert levels is not None
        self._numbers = level_numbers(levels, fitted.require_origin().data, name)
        self._pairs = PairNumbers()
        self._sums, self._used = np.zeros((self._size, 0)), np.zeros(0, bool)

    def add(self, rows: Rows) -> tuple[Ints, Floats]:
        cells, groups = self._numbers.take(rows.clusters), self._evaluator.groups(rows)
        if not isinstance(groups, int):
            cells = self._pairs.of(groups, cells)
        return cells, self._scores(rows)

    def merge(self, part: tuple[Ints, Floats]) -> None:
        cells, scores = part
        if (short := int(cells.max(initial=-1)) + 1 - len(self._used)) > 0:
            room = max(short, len(self._used) // 2)
            self._sums, self._used = np.pad(self._sums, [(0, 0), (0, room)]), np.pad(self._used, (0, room))
        self._used[cells] = True
        for sums, values in zip(self._sums, scores):
            np.add.at(sums, cells, values)

    def value(self) -> Sandwich:
        cells, grouped = np.flatnonzero(self._used), bool(self._design.by)
        groups = self._pairs.pairs[0][cells] if grouped else 0
        counts = np.bincount(np.broadcast_to(groups, len(cells)), minlength=len(self._middle))
        if counts.max() < 2:
            raise DataError("one_cluster", name=self._name)
        _add_products(self._middle, groups, self._sums[:, cells], self._sums[:, cells])
        factors = counts / np.where(counts > 1, counts - 1, np.nan) * self._small_sample_factors()
        return Sandwich("cr1", self._middle * factors[:, None, None], cluster=self._name, clusters=counts)

    def _small_sample_factors(self) -> "Floats | float":
        """As in R's vcovCL, only least squares has one."""
        return 1.0 if self._fitted.model.family else (self._estimates.n - 1) / self._df
