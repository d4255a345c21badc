"""The second pass of diagnose: everything that needs the residuals, gathered in flat memory."""

import math
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.influence import freedom
from regcli.core.residual_tests import Apart, Replicates, ResidualSums, row_keys
from regcli.design.rows import Rows
from regcli.estimate.checks.sample import Sample, Sampling
from regcli.estimate.evaluator import Evaluator, RowValues
from regcli.estimate.fitted import FittedModel
from regcli.estimate.scatter import Points, Scatter

ROWS_LISTED = 5


class NotableRow(NamedTuple):
    line: int
    leverage: float
    student_residual: float
    cooks_d: float
    file: str


def _by_influence(row: NotableRow) -> float:
    """A row of leverage 1 has no Cook's distance, and more influence than any."""
    return -math.inf if math.isnan(row.cooks_d) else -row.cooks_d


class _ChunkChecks(NamedTuple):
    sums: ResidualSums
    press: float
    influential: list[NotableRow]
    sample: Sample | None
    replicates: tuple[Ints, Floats, Floats, Floats] | None
    points: Points | None


class ResidualChecks:
    """A reducer.

    Column 0 of `scatter` is the fitted value, 1 the weighted residual, 2 the standardised residual.
    """

    def __init__(self, fitted: FittedModel, charts: bool) -> None:
        self._fitted, self._charts = fitted, charts
        self._evaluator = Evaluator(fitted, fitted.require_origin().design, coordinates=True)
        estimates = fitted.estimates
        self._sd = float(estimates.residual_sd[0])
        has_constant = fitted.model.intercept or any(not term.expressions for term in fitted.model.terms)
        self._centre = float(fitted.products.mean(-1)) if has_constant else 0.0
        self._spread = math.sqrt(estimates.ss_total[0] / float(fitted.products.value(0, 0)))
        self.sums = self._no_sums()
        self.replicates = Replicates()
        self.scatter = Scatter()
        self.press, self.sampling = 0.0, Sampling(fitted)
        self.influential: list[NotableRow] = []

    def _no_sums(self) -> ResidualSums:
        category = self._fitted.category_apart
        design = self._fitted.require_origin().design
        return ResidualSums(self._evaluator.coordinates, len(design.levels[category].keys) if category else 1)

    def value(self) -> "ResidualChecks":
        return self

    def merge(self, part: _ChunkChecks | None) -> None:
        if part is None:
            return
        self.sums.extend(part.sums)
        self.press += part.press
        self.sampling.merge(part.sample)
        self.influential = sorted(self.influential + part.influential, key=_by_influence)[:ROWS_LISTED]
        if part.replicates:
            self.replicates.add(*part.replicates)
        self.scatter.merge(part.points)

    def add(self, rows: Rows) -> _ChunkChecks | None:
        if not len(rows):
            return None
        roots, counts, sums = rows.roots, rows.frequencies, self._no_sums()
        category = self._fitted.category_apart
        along_levels = np.sqrt(self._fitted.level_leverage(rows))

        def look(part: slice, outputs: Floats) -> None:
            sums.add(
                residuals=outputs[1] * roots[part] / self._sd,
                fitted=(outputs[0] - self._centre) / self._spread,
                basis=outputs[2:],
                roots=None if rows.weights is None else roots[part],
                counts=None if rows.counts is None else counts[part],
                apart=Apart(rows.levels[category][part], along_levels[part]) if category else None,
            )

        values = self._evaluator.apply(rows, look)
        return self._part(rows, values, sums, roots, counts)

    def _part(
        self, rows: Rows, values: RowValues, sums: ResidualSums, roots: Floats, counts: Floats
    ) -> _ChunkChecks:
        leverage, standard, student, cooks = self._evaluator.influence(rows, values)
        residuals, file = values.residual * roots, str(rows.chunk.file)

        def top(sizes: Floats, count: int) -> list[NotableRow]:
            count = min(count, len(sizes))
            index = np.sort(np.argpartition(-sizes, count - 1)[:count])
            return [
                NotableRow(int(line), float(leverage[row]), float(student[row]), float(cooks[row]), file)
                for line, row in zip(rows.lines(index), index)
            ]

        replicates = None
        if not self.replicates.overflowed:
            replicates = row_keys(rows.setting_columns, len(rows)), counts, roots, residuals / self._sd
        return _ChunkChecks(
            sums,
            float(counts @ np.square(residuals / freedom(leverage))),
            top(np.nan_to_num(cooks, nan=np.inf), ROWS_LISTED),
            self.sampling.add(rows, values),
            replicates,
            Points([values.fitted, residuals, np.nan_to_num(standard)], rows.counts)
            if self._charts
            else None,
        )
