"""Covariances that allow unequal variances, autocorrelation or clusters. Each takes a second pass."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.covariance import Sandwich
from regcli.core.influence import robust_squares
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.estimate.spellings import level_numbers
from regcli.reading.cells.numbering import PairNumbers

Part = TypeVar("Part")

_MOST_SCORES_HELD = 1 << 22
_WHOLE_LEVERAGE = 1 - 1e-12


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

    def _scores(self, rows: Rows) -> Iterator[tuple[slice, Floats]]:
        """Each row's part in the error of the fit's coordinates, as a column. They come in batches."""
        start, batch = 0, []
        for part, _, residuals, basis in self._slices(rows):
            batch.append(basis * (residuals if rows.counts is None else residuals * rows.counts[part]))
            if part.stop == len(rows) or self._size * (part.stop - start) > _MOST_SCORES_HELD:
                yield slice(start, part.stop), np.concatenate(batch, axis=1)
                start, batch = part.stop, []

    def _ahead(self, rows: Rows, parts: Iterator[Part]) -> Iterable[Part]:
        """Scores are worked out now, unless they would be too many to hold until they are merged."""
        return list(parts) if self._size * len(rows) <= _MOST_SCORES_HELD else parts

    @property
    def _df(self) -> Floats:
        return np.where(self._estimates.df_residual > 0, self._estimates.df_residual, np.nan)


def _add_products(middle: Floats, groups: "Ints | int", left: Floats, right: Floats) -> None:
    """The products must be symmetric."""
    if isinstance(groups, int):
        middle[groups] += left @ right.T
    else:
        for row, column in zip(*np.triu_indices(len(left))):
            sums = np.bincount(groups, left[row] * right[column], len(middle))
            middle[:, row, column] += sums
            middle[:, column, row] = middle[:, row, column]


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
            squares[of_levels[part] > _WHOLE_LEVERAGE] = 0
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
        # The last scores of each group, as many as its lags, and zeros before its first row.
        self._carried_groups = np.arange(len(n)).repeat(self._lags)
        self._carried = np.zeros((self._size, len(self._carried_groups)))

    def add(self, rows: Rows) -> Iterable[tuple["Ints | int", Floats]]:
        groups = self._evaluator.groups(rows)
        parts = (
            (groups if isinstance(groups, int) else groups[part], scores)
            for part, scores in self._scores(rows)
        )
        return self._ahead(rows, parts)

    def merge(self, parts: Iterable[tuple["Ints | int", Floats]]) -> None:
        for groups, scores in parts:
            self._add_windows(groups, scores)

    def _add_windows(self, groups: "Ints | int", scores: Floats) -> None:
        """One window ends at each of the scores."""
        carried = len(self._carried_groups)
        joined = np.concatenate([self._carried, scores], axis=1)
        ends: Ints | slice = slice(carried + 1, None)
        starts: Ints | slice = slice(scores.shape[1])
        last: Ints | slice = slice(scores.shape[1], None)
        if not isinstance(groups, int):
            every = np.concatenate([self._carried_groups, groups])
            order = np.argsort(every, kind="stable")
            joined = joined.take(order, axis=1)
            last = np.arange(carried) + np.bincount(groups, minlength=len(self._lags)).cumsum().repeat(
                self._lags
            )
            ends = np.flatnonzero(order >= carried) + 1
            groups = every[order[ends - 1]]
            starts = ends - self._lags[groups] - 1
        self._carried = joined[:, last].copy()
        totals = np.zeros((self._size, joined.shape[1] + 1))
        np.cumsum(joined, axis=1, out=totals[:, 1:])
        windows = totals[:, ends] - totals[:, starts]
        _add_products(self._middle, groups, windows, windows)

    def value(self) -> Sandwich:
        self._add_windows(self._carried_groups if self._design.by else 0, np.zeros(self._carried.shape))
        factors = self._estimates.n / self._df / (self._lags + 1)
        return Sandwich("hac", self._middle * factors[:, None, None], lags=self._lags)


class Clusters(_Residuals):
    """CR1. A cluster's scores are summed, and with groups it is a cluster of its own in each."""

    def __init__(self, fitted: FittedModel, name: str) -> None:
        super().__init__(fitted)
        self._name, levels = name, self._design.clusters
        assert levels is not None
        self._numbers = level_numbers(levels, fitted.require_origin().data, name)
        self._pairs = PairNumbers()
        self._sums, self._used = np.zeros((self._size, 0)), np.zeros(0, bool)

    def _cells(self, rows: Rows) -> Ints:
        clusters = self._numbers.take(rows.clusters)
        groups = self._evaluator.groups(rows)
        return clusters if isinstance(groups, int) else self._pairs.of(groups, clusters)

    def add(self, rows: Rows) -> Iterable[tuple[Ints, Floats]]:
        cells = self._cells(rows)
        return self._ahead(rows, ((cells[part], scores) for part, scores in self._scores(rows)))

    def merge(self, parts: Iterable[tuple[Ints, Floats]]) -> None:
        for cells, scores in parts:
            self._add_to_clusters(cells, scores)

    def _add_to_clusters(self, cells: Ints, scores: Floats) -> None:
        if (short := int(cells.max(initial=-1)) + 1 - len(self._used)) > 0:
            room = max(short, len(self._used) // 2)
            self._sums = np.pad(self._sums, [(0, 0), (0, room)])
            self._used = np.pad(self._used, (0, room))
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
