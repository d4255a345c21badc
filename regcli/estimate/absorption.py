"""Fixed effects for one column: the sums of products within its levels, from each level's totals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import BigInts, Floats, Ints
from regcli.core.accumulator import ClassTotals
from regcli.core.covariance import Sandwich
from regcli.core.estimates import Estimates
from regcli.core.rounding import ratio
from regcli.core.solution import Solution
from regcli.core.sums import Codes, Sums
from regcli.design.design import Design
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.estimator import Ability, LeastSquares
from regcli.estimate.fitted import FittedModel, Origin
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.projector import Projector
from regcli.estimate.sandwich import Clusters
from regcli.estimate.spellings import level_numbers
from regcli.estimate.summation import Summation
from regcli.lazy import lazy
from regcli.reading.dataset import Reducer
from regcli.words.calls import Option
from regcli.words.phrase import some

# The sums between levels are rounded down this many bits below their unit.
_GUARD_BITS = 192
_CELLS_AT_ONCE = 1 << 17
# As for a term that repeats others: a column is constant within levels if no more than this is left of it.
_OF_SIZE, _OF_SPREAD = 10**27, 10**14


class Absorbed(NamedTuple):
    """`singletons` are the levels with one row, and `total` is S_T about the overall mean.

    No term's sum of squares was over `removed` times what is left of it within levels.
    """

    levels: int
    singletons: int
    total: float
    removed: int


class _LevelMeans(NamedTuple):
    """`numbers` gives each code's level. `means` has a row for each level, of all the sums' columns."""

    numbers: Ints
    means: Floats
    weights: Floats


@dataclass(eq=False, repr=False)
class WithinLevels(LeastSquares):
    @property
    def lacks(self) -> Mapping[Ability, Option]:
        lacking = Ability.MERGE, Ability.ADD, Ability.SPLIT, Ability.EQUAL_VARIANCES
        return {**super().lacks, **dict.fromkeys(lacking, Option("--absorb"))}

    def _solved(self, origin: Origin, alongside: Reducer[Rows, Any, object] | None) -> FittedModel:
        data, design, choice = origin
        totals = _Totals(design)
        sums = design.reduce(data, Summation(design, data), totals, alongside)
        choice.require_most_rows(sums.account, sums.missing)
        if not sums.n.any():
            raise DataError("no_usable_rows", dropped=sums.all_dropped + sums.weightless)
        assert design.absorbed and sums.model.absorb
        numbers = level_numbers(design.absorbed, data, sums.model.absorb)
        within, means = _within(sums.products, totals.by_level(sums, numbers), numbers)
        rows = np.bincount(numbers, totals.rows[: len(numbers)])
        squares = ((sums.products.value(j, j), within.value(j, j)) for j in range(1, len(sums.columns) + 1))
        removed = max((int(whole / left) for whole, left in squares if left), default=1)
        absorbed = Absorbed(
            int((rows > 0).sum()), int((rows == 1).sum()), float(sums.products.centred(-1, -1)), removed
        )
        fitted = AbsorbedFitted(
            replace(
                sums, products=within, spelled=None, spellings={**sums.spellings, **_joined(design, numbers)}
            ),
            absorbed,
            origin,
        )
        fitted.level_means, fitted.row_products = means, sums.products
        if not fitted.estimates.df_regression[0]:
            raise DataError(
                "absorbed_all", names=some([term.name() for term in sums.model.terms]), name=sums.model.absorb
            )
        return fitted

    def _clusters(self, fitted: FittedModel, name: str) -> Clusters:
        return _ClustersOfLevels(fitted, name)


def _joined(design: Design, numbers: Ints) -> dict[Any, dict[str, str]]:
    """Two spellings that were taken for one level, for the user to be told."""
    assert design.absorbed
    shared = np.flatnonzero(numbers == np.bincount(numbers).argmax())
    labels = [design.absorbed.keys[code][0] for code in shared[:2].tolist()]
    return {design.model.absorb: {labels[1]: labels[0]}} if len(labels) > 1 else {}


class _Totals:
    """A reducer: each level's count, and its weighted total of each column."""

    def __init__(self, design: Design) -> None:
        self._design, self._totals, self.rows = design, ClassTotals(), np.zeros(0)

    def add(self, rows: Rows) -> tuple[Ints, Any]:
        assert self._design.absorbed
        if len(rows):
            self._totals.add(
                rows.column_sets, rows.total_weights, Codes(rows.absorbed, len(self._design.absorbed.keys))
            )
        return rows.absorbed, 1.0 if rows.counts is None else rows.counts

    def merge(self, part: tuple[Ints, Any]) -> None:
        assert self._design.absorbed
        self.rows = np.pad(self.rows, (0, len(self._design.absorbed.keys) - len(self.rows)))
        np.add.at(self.rows, *part)

    def value(self) -> None:
        """It is asked for `by_level` instead."""

    def by_level(self, sums: ModelSums, numbers: Ints) -> Iterator[BigInts]:
        """For a few levels at a time, in the columns and units of `sums`."""
        design = self._design
        places = sums.places()
        keys = [design.classes[term].keys if term.categories else [()] for term in sums.model.terms]
        columns = [
            [0],
            *([places[sums.column(term, key)] for key in own] for term, own in zip(sums.model.terms, keys)),
            [len(places) + 1],
        ]
        order = np.argsort(numbers, kind="stable")
        step = max(_CELLS_AT_ONCE // (len(places) + 2), 1)
        starts = np.searchsorted(numbers[order], np.arange(numbers.max() + 2))
        for first in range(0, len(starts) - 1, step):
            own = starts[first : first + step + 1]
            totals = self._totals.of(order[own[0] : own[-1]], columns, sums.products)
            yield np.add.reduceat(totals, own[:-1] - own[0])


def _within(sums: Sums, batches: Iterator[BigInts], numbers: Ints) -> tuple[Sums, _LevelMeans]:
    whole = sums.matrix[0] << _GUARD_BITS
    within, means, weights, size = whole.copy(), [], [], len(whole)
    for totals in batches:
        weights.append(totals[:, 0].astype(float) * float(sums.weight * sums.units[0] ** 2))
        means.append(
            ratio(totals, np.maximum(totals[:, :1], 1)) * [float(unit / sums.units[0]) for unit in sums.units]
        )
        # Levels of one size share a division.
        totals = totals[np.argsort(weights[-1], kind="stable")]
        starts = np.flatnonzero(np.append(True, totals[1:, 0] != totals[:-1, 0]))
        sizes = np.maximum(totals[starts, 0], 1)
        for a in range(1, size):
            products = np.add.reduceat(totals[:, a:] * totals[:, a : a + 1], starts)
            within[a, a:] -= ((products << _GUARD_BITS) // sizes[:, None]).sum(axis=0)
    for a in range(1, size):
        within[a:, a] = within[a, a:]
    squares, spreads = whole.diagonal(), whole.diagonal() - whole[0] ** 2 // whole[0, 0]
    constant = within.diagonal() <= np.maximum(
        np.minimum(squares // _OF_SIZE, spreads // _OF_SPREAD), len(numbers)
    )
    constant[0] = True
    within[constant, :] = within[:, constant] = 0
    within[0, 0] = whole[0, 0]
    scaled = Sums(within[None], sums.units, sums.weight / Fraction(1 << _GUARD_BITS))
    return scaled, _LevelMeans(numbers, np.concatenate(means), np.concatenate(weights))


class AbsorbedFitted(FittedModel):
    """Its `sums` are within levels. Each level has taken a degree of freedom."""

    absorbed: Absorbed
    level_means: _LevelMeans

    def __init__(
        self,
        sums: ModelSums,
        absorbed: Absorbed,
        origin: Origin | None = None,
        sandwich: Sandwich | None = None,
    ) -> None:
        super().__init__(sums, origin, sandwich)
        self.absorbed = absorbed

    @property
    def beyond_sums(self) -> Absorbed:
        return self.absorbed

    @property
    def is_small(self) -> bool:
        """The checks of residuals do not know of the levels."""
        return False

    def _solve(self, groups: slice) -> Solution:
        return Solution(
            self.products,
            self.sums.n - self.absorbed.levels,
            False,
            [False] * len(self.columns),
            self.absorbed.removed,
        )

    @lazy
    def estimates(self) -> Estimates:
        return self.solution.estimates()._replace(n=self.sums.n)

    def projector(self, design: Design, coordinates: bool) -> Projector:
        return _WithinProjector(self, super().projector(design, coordinates))

    def level_leverage(self, rows: Rows) -> Floats:
        means = self.level_means
        return 1 / means.weights[means.numbers[rows.absorbed]]


class _WithinProjector:
    """Each output, less its mean in the row's level."""

    def __init__(self, fitted: AbsorbedFitted, linear: Projector) -> None:
        self._linear, self.outputs, self._numbers = linear, linear.outputs, fitted.level_means.numbers
        places = fitted.sums.places()
        means = fitted.level_means.means
        matrices, units, _ = fitted.solution.loadings()
        x = means[:, [places[column] for column in fitted.columns]].T
        effects = means[:, -1] - np.nan_to_num(fitted.estimates.coefficients[0]) @ x
        coordinates = (np.nan_to_num(matrices[0]) * fitted.solution.kept[0, :, None] * units) @ x
        self._means = np.vstack([-effects, effects, coordinates])[: self.outputs]

    def apply(self, rows: Rows, part: slice, groups: "Ints | int") -> Floats:
        return self._linear.apply(rows, part, groups) - self._means.take(
            self._numbers.take(rows.absorbed[part]), axis=1
        )


class _ClustersOfLevels(Clusters):
    """As in fixest, levels that each lie within one cluster count as a single coefficient."""

    def __init__(self, fitted: FittedModel, name: str) -> None:
        super().__init__(fitted, name)
        assert isinstance(fitted, AbsorbedFitted)
        self._levels, self._count = fitted.level_means.numbers, fitted.absorbed.levels
        self._homes, self._nested = np.full(len(self._levels), -1), True

    def add(self, rows: Rows) -> Any:
        return super().add(rows), self._cells(rows), self._levels.take(rows.absorbed)

    def merge(self, part: Any) -> None:
        scores, cells, levels = part
        super().merge(scores)
        if self._nested and self._name != self._fitted.model.absorb:
            new = self._homes[levels] < 0
            self._homes[levels[new]] = cells[new]
            self._nested = bool((self._homes[levels] == cells).all())

    def _small_sample_factors(self) -> Floats:
        return (self._estimates.n - 1) / (self._df + (self._count - 1 if self._nested else 0))
