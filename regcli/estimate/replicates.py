"""Lack of fit against pure error, from exact sums within each setting of x."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.accumulator import Accumulator
from regcli.core.residual_tests import MOST_DISTINCT_ROWS, row_keys
from regcli.core.sums import Codes
from regcli.design.rows import Rows
from regcli.errors import DataError
from regcli.estimate.fitted import FittedModel
from regcli.reading.cells.numbering import PairNumbers

# Each setting's sum of squares is rounded down this many bits below its unit.
_GUARD_BITS = 160
_NOISE = Fraction(1, 10**40)


class ReplicateSplit(NamedTuple):
    """S_E in two parts."""

    lack_of_fit: Fraction
    df_lack_of_fit: int
    pure_error: Fraction
    df_pure_error: int


class _WithinSettings:
    """A reducer."""

    def __init__(self, fitted: FittedModel) -> None:
        self._level_places = fitted.level_places(fitted.require_origin().design)
        self._variables = fitted.model.variables
        self._settings, self._sums = PairNumbers(), Accumulator(2)

    def add(self, rows: Rows) -> None:
        if not len(rows):
            return
        columns: list[Floats | Ints] = [rows.numbers[name].values for name in self._variables]
        columns += [places.take(rows.levels[category]) for category, places in self._level_places.items()]
        codes = self._settings.of(0, row_keys(columns, len(rows)))
        if (count := self._settings.count) > MOST_DISTINCT_ROWS:
            raise DataError("many_settings", limit=MOST_DISTINCT_ROWS)
        self._sums.add([rows.column_sets[0], rows.column_sets[-1]], rows.total_weights, Codes(codes, count))

    def merge(self, _part: None) -> None:
        """Exact sums do not mind the order."""

    def value(self) -> tuple[Fraction, int]:
        """The pure error, and the number of settings."""
        sums = self._sums.finish()
        weights, totals, squares = sums.matrix[:, 0, 0], sums.matrix[:, 0, 1], sums.matrix[:, 1, 1]
        within = np.sum(((weights * squares - totals * totals) << _GUARD_BITS) // weights)
        return Fraction(within, 1 << _GUARD_BITS) * sums.units[1] ** 2 * sums.weight, len(weights)


def replicate_split(fitted: FittedModel) -> ReplicateSplit:
    pure_error, settings = fitted.reduce(_WithinSettings(fitted))
    n, rank = int(fitted.estimates.n[0]), int(fitted.estimates.rank[0])
    if settings == n:
        raise DataError("no_replicates")
    if settings <= rank:
        raise DataError("no_room_for_misfit", settings=settings)
    residual = fitted.residual_squares
    beyond = residual - pure_error if residual - pure_error > _NOISE * residual else Fraction(0)
    return ReplicateSplit(beyond, settings - rank, pure_error, n - settings)
