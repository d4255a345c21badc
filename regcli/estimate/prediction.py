"""Predicted values and their intervals."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.core.distributions import t_critical
from regcli.core.numbers import Doubles
from regcli.design.design import Design
from regcli.design.evaluation import values
from regcli.design.expressions import Variable, inverse, variables
from regcli.design.rows import Rows
from regcli.design.terms import Model
from regcli.errors import DataError, UsageError
from regcli.estimate.evaluator import Evaluator, slices_of
from regcli.estimate.fitted import FittedModel
from regcli.estimate.leverage import leverage_limit
from regcli.estimate.projector import LinearProjector
from regcli.lazy import lazy
from regcli.reading.chunk import Chunk
from regcli.reading.options import ReadOptions
from regcli.words.phrase import first_of

_LEVELS_SHOWN = 20
_ROUNDING = 1e-7
# In SDs of the term, as when a point is typed to fewer digits than the rows have.
_SLIGHT_DEPARTURE = 0.01


class Bands(NamedTuple):
    fitted: Floats
    conf_low: Floats
    conf_high: Floats
    pred_low: Floats
    pred_high: Floats


class Predictor:
    """Unless `weighted`, a weighted fit gives no prediction interval.

    `options` and `typed` are of the new rows. `sd`, `df` and `t` are for a fit with no groups.
    """

    def __init__(
        self,
        fitted: FittedModel,
        level: float,
        weighted: bool,
        options: ReadOptions | None = None,
        typed: bool = False,
    ) -> None:
        self._fitted, self._covariance = fitted, fitted.cautious.covariance
        if fitted.model.absorb:
            raise UsageError("absorbed_levels", name=fitted.model.absorb)
        self.zones = fitted.sums.zones
        self._weighted, model = weighted, replace(fitted.model, weights=None)
        extra = weight_columns(fitted.model) if weighted else []
        groups = dict(zip(fitted.sums.by, zip(*fitted.sums.groups)))
        self.design = Design.for_prediction(
            model, fitted.levels, options or ReadOptions(), typed, extra, groups
        )
        self._evaluator = Evaluator(fitted, self.design, coordinates=True)
        self.sd = float(fitted.estimates.residual_sd[0])
        self.df = int(self._covariance.df[0])
        self._ts = t_critical(level, self._covariance.df)
        self.t = float(self._ts[0])

    def rows(self, chunk: Chunk) -> Rows:
        rows = self.design.rows(chunk)
        for category, encoder in self.design.levels.items():
            known = self._fitted.levels[category]
            labels = encoder.labels
            unknown = ~np.isin(labels, known)[rows.levels[category]]
            if unknown.any():
                row = int(unknown.argmax())
                raise DataError(
                    "unknown_level",
                    place=rows.place(row, category.name),
                    level=labels[rows.levels[category][row]],
                    levels=first_of(known[:_LEVELS_SHOWN], len(known)),
                )
        if rows.groups and (groups := np.asarray(self._evaluator.groups(rows))).min(initial=0) < 0:
            row = int(groups.argmin())
            names = [" ".join(each) for each in self._fitted.sums.groups]
            raise DataError(
                "unknown_group",
                place=rows.place(row, self.design.by[0]),
                group=" ".join(self.design.groups[rows.groups.rows[row]]),
                groups=first_of(names[:_LEVELS_SHOWN], len(names)),
            )
        return rows

    def groups(self, rows: Rows) -> "Ints | int":
        return self._evaluator.groups(rows)

    def mean(self, rows: Rows) -> tuple[Floats, Floats]:
        """The fitted values and their standard errors."""
        fitted, variances = np.empty((2, len(rows)))
        groups = self._evaluator.groups(rows)
        for part, outputs in self._evaluator.slices(rows):
            own = groups if isinstance(groups, int) else groups[part]
            fitted[part], variances[part] = outputs[0], self._covariance.variance_of_fitted(outputs[2:], own)
        variances += self._fitted.level_leverage(rows)
        if rows.groups:
            fitted *= np.where(self._unseen(rows), np.nan, self._fitted.usable[groups])
        variances[np.isinf(variances)] = np.nan
        return fitted, self._fitted.estimates.residual_sd[groups] * np.sqrt(variances)

    def predict(self, rows: Rows) -> Bands:
        (fitted, error), groups = self.mean(rows), self._evaluator.groups(rows)
        if self._fitted.model.family:
            reach, nothing = self._ts[groups] * error, np.full(len(rows), np.nan)
            means = [self._fitted.expected(fitted + each) for each in (0, -reach, reach)]
            return Bands(means[0], means[1], means[2], nothing, nothing)
        scatter = self._fitted.estimates.residual_sd[groups] / np.sqrt(self._weights(rows, fitted))
        near = self._ts[groups] * error
        far = self._ts[groups] * np.hypot(error, scatter)
        return Bands(fitted, fitted - near, fitted + near, fitted - far, fitted + far)

    def _weights(self, rows: Rows, fitted: Floats) -> "Floats | float":
        """Those of new observations. A weight that depends on the response takes the predicted one."""
        model = self._fitted.model
        if model.weights is None or not self._weighted:
            return 1.0 if model.weights is None else np.nan
        numbers = dict(rows.numbers)
        if (response := _predicted_column(model)) is not None:
            back = inverse(model.response)
            with np.errstate(all="ignore"):
                numbers[response] = Doubles(back(fitted) if back else fitted)
        weights = values(model.weights, numbers, len(rows), strict=False)
        return np.where(weights > 0, weights, np.nan)

    def variance_of_difference(self, first: Rows, second: Rows) -> Floats:
        """Between the fitted values of pairs of rows."""
        pairs = zip(self._evaluator.slices(first), self._evaluator.slices(second))
        variances = [self._covariance.variance_of_fitted(b[2:] - a[2:]) for (_, a), (_, b) in pairs]
        return self.sd**2 * np.concatenate(variances)

    def original(self, bands: Bands) -> Bands | None:
        """On the scale of the response's own column, if the response's function has an inverse."""
        back = inverse(self._fitted.model.response)
        if back is None:
            return None
        with np.errstate(all="ignore"):
            fitted, *ends = map(back, bands)
        for pair in (slice(0, 2), slice(2, 4)):
            # An interval that spans a pole, as one for 1/y may, has no image.
            sound = (np.fmin(*ends[pair]) <= fitted) & (fitted <= np.fmax(*ends[pair]))
            ends[pair] = np.where(sound, np.sort(ends[pair], axis=0), np.nan)
        return Bands(fitted, *ends)

    def extrapolated(self, rows: Rows) -> Mask:
        """Outside a variable's range, at a combination that no row has, or of more leverage than any row."""
        fitted, outside = self._fitted, self._unseen(rows) | self._undetermined(rows)
        for name in fitted.model.variables:
            own = fitted.group_ranges.get(name)
            low, high = fitted.sums.ranges[name] if own is None else own[:, self._evaluator.groups(rows)]
            outside |= (rows.numbers[name].values < low) | (rows.numbers[name].values > high)
        if (largest := leverage_limit(self._fitted)) is not None:
            outside |= self._evaluator.apply(rows).leverage > largest * (1 + _ROUNDING)
        return outside

    @lazy
    def _repeats(self) -> LinearProjector | None:
        fitted = self._fitted
        if fitted.sums.by or fitted.model.curve or fitted.estimates.kept.all():
            return None
        return LinearProjector(fitted.solution, fitted.sums, fitted.columns, self.design, True, repeats=True)

    def _undetermined(self, rows: Rows) -> Mask:
        """Where a term does not repeat the others as it did in every row, its unknown effect would count."""
        if self._repeats is None:
            return np.zeros(len(rows), bool)
        largest = np.zeros(len(rows))
        for part, outputs in slices_of(rows, self._repeats, 0):
            largest[part] = np.abs(outputs[2:]).max(axis=0)
        return largest * math.sqrt(self._fitted.products.value(0, 0)) > _SLIGHT_DEPARTURE

    def _unseen(self, rows: Rows) -> Mask:
        """At levels that no row of the fit, or of the row's group, had together."""
        sums, unseen = self._fitted.sums, np.zeros(len(rows), bool)
        for term, column_set in zip(self._fitted.model.terms, rows.column_sets[1:]):
            if column_set.codes and len(rows):
                places = {
                    column.levels: at for at, column in enumerate(sums.columns, 1) if column.term == term
                }
                own = np.array([places.get(key, -1) for key in list(self.design.classes[term].keys)])
                absent = (own < 0) | ((sums.products.matrix[:, own, own] == 0) & bool(sums.by))
                unseen |= absent[self._evaluator.groups(rows), column_set.codes.rows]
        return unseen


def _predicted_column(model: Model) -> str | None:
    """The response's column, if the fit predicts its values."""
    known = isinstance(model.response, Variable) or inverse(model.response)
    return variables(model.response)[0] if known else None


def weight_columns(model: Model) -> list[str]:
    """What a new point needs for its weight or its offset, beyond the model's own variables."""
    needed = [*variables(model.weights), *variables(model.offset)]
    return [name for name in needed if name not in (*model.variables, _predicted_column(model))]
