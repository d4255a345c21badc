"""How far a fit's rows reach, in leverage and within each group. Beyond that is extrapolation."""

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.design.rows import Rows
from regcli.design.terms import Model
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.estimate.group_finder import GroupFinder
from regcli.reading.chunk import Chunk


def can_hide_extrapolation(model: Model) -> bool:
    """With several columns, a point may be within the range of each and yet far from every row."""
    return bool(model.variables) and not model.family and len(model.variables) + len(model.categories) > 1


def leverage_limit(fitted: FittedModel) -> float | None:
    if fitted.model.family:
        # There a row's leverage depends on its fitted value too.
        return None
    if not can_hide_extrapolation(fitted.model) and (not fitted.sums.by or fitted.group_ranges):
        return None
    # No unweighted row has more than 1.
    return fitted.largest_leverage or (None if fitted.model.weights else 1.0)


def rounded_leverage(leverage: float) -> float:
    """So that a saved fit does not depend on the order of its rows."""
    return float(f"{leverage:.9g}")


def measure_groups(fitted: FittedModel) -> None:
    """Takes a pass over the rows, if they are at hand, for the range of each variable in each group."""
    if fitted.sums.by and fitted.origin and not fitted.group_ranges:
        fitted.group_ranges = fitted.reduce(_GroupRanges(fitted))


class _GroupRanges:
    def __init__(self, fitted: FittedModel) -> None:
        self._groups = GroupFinder(fitted.sums)
        ends = np.repeat([[np.inf], [-np.inf]], len(fitted.sums.groups), axis=1)
        self._ranges = {name: ends.copy() for name in fitted.model.variables}

    def add(self, rows: Rows) -> tuple["Ints | int", list[Floats]]:
        return self._groups(rows), [rows.numbers[name].values for name in self._ranges]

    def merge(self, part: tuple["Ints | int", list[Floats]]) -> None:
        for (lows, highs), values in zip(self._ranges.values(), part[1]):
            np.minimum.at(lows, part[0], values)
            np.maximum.at(highs, part[0], values)

    def value(self) -> dict[str, Floats]:
        return self._ranges


def measure_leverage(fitted: FittedModel) -> None:
    """Takes a pass over the rows, if their largest leverage is of use and not yet known."""
    if fitted.sums.by:
        measure_groups(fitted)
    elif fitted.largest_leverage is None and can_hide_extrapolation(fitted.model) and fitted.origin:
        data, design, _ = fitted.origin
        evaluator = Evaluator(fitted, design, coordinates=True)

        def largest(chunk: Chunk) -> float:
            return max(evaluator.apply(rows).leverage.max(initial=0) for rows in design.observations(chunk))

        parts = data.map(design.request(), largest)
        fitted.largest_leverage = rounded_leverage(max(parts))
