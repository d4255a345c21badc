"""Predicted values and their intervals."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Mask
from regcli.core.distributions import t_critical
from regcli.core.numbers import Doubles
from regcli.design.expressions import Variable, inverse, values, variables
from regcli.design.rows import Design, Rows
from regcli.design.terms import Model
from regcli.errors import DataError
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.estimate.leverage import leverage_limit
from regcli.reading.chunk import Chunk
from regcli.reading.options import ReadOptions
from regcli.words.phrase import first_of

_LEVELS_SHOWN = 20
_ROUNDING = 1e-7


class Bands(NamedTuple):
    fitted: Floats
    conf_low: Floats
    conf_high: Floats
    pred_low: Floats
    pred_high: Floats


class Predictor:
    """Unless `weighted`, a weighted fit gives no prediction interval.

    `options` and `typed` are of the new rows.
    """

    def __init__(
        self,
        fitted: FittedModel,
        level: float,
        weighted: bool,
        options: ReadOptions | None = None,
        typed: bool = False,
    ) -> None:
        self._fitted, self._covariance = fitted, fitted.covariance
        self._weighted, model = weighted, replace(fitted.model, weights=None)
        extra = weight_columns(fitted.model) if weighted else []
        self.design = Design.for_prediction(model, fitted.levels, options or ReadOptions(), typed, extra)
        self._evaluator = Evaluator(fitted, self.design, coordinates=True)
        self.sd = float(fitted.estimates.residual_sd[0])
        self.df = int(self._covariance.df[0])
        self.t = float(t_critical(level, self._covariance.df)[0])

    def rows(self, chunk: Chunk) -> Rows:
        rows = self.design.rows(chunk)
        for category, encoder in self.design.levels.items():
            known, labels = self._fitted.levels[category], [label for (label,) in list(encoder.keys)]
            unknown = ~np.isin(labels, known)[rows.levels[category]]
            if unknown.any():
                row = int(unknown.argmax())
                raise DataError(
                    "unknown_level",
                    place=rows.place(row, category.name),
                    level=labels[rows.levels[category][row]],
                    levels=first_of(known[:_LEVELS_SHOWN], len(known)),
                )
        return rows

    def along(self, name: str, values: Floats) -> Rows:
        """Rows for points on the axis of a model's only variable."""
        return self.design.rows(Chunk(name, range(1, len(values) + 1), {name: Doubles(values)}))

    def mean(self, rows: Rows) -> tuple[Floats, Floats]:
        """The fitted values and their standard errors."""
        fitted, variances = np.empty((2, len(rows)))
        for part, outputs in self._evaluator.slices(rows):
            fitted[part], variances[part] = outputs[0], self._covariance.variance_of_fitted(outputs[2:])
        return fitted, self.sd * np.sqrt(variances)

    def predict(self, rows: Rows) -> Bands:
        fitted, error = self.mean(rows)
        scatter = self.sd / np.sqrt(self._weights(rows, fitted))
        near, far = self.t * error, self.t * np.hypot(error, scatter)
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

    def variance_of_difference(self, rows: Rows) -> float:
        """Between the fitted values of two rows."""
        ((_, outputs),) = self._evaluator.slices(rows)
        return self.sd**2 * float(self._covariance.variance_of_fitted(np.diff(outputs[2:], axis=1))[0])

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
        """Outside a variable's range, at a new combination of levels, or of more leverage than any row."""
        sums = self._fitted.sums
        outside = np.zeros(len(rows), bool)
        for name in self._fitted.model.variables:
            low, high = sums.ranges[name]
            outside |= (rows.numbers[name].values < low) | (rows.numbers[name].values > high)
        for term, column_set in zip(self._fitted.model.terms, rows.column_sets[1:]):
            if column_set.codes and len(rows):
                seen = {column.levels for column in sums.columns if column.term == term}
                unseen = np.array([key not in seen for key in list(self.design.classes[term].keys)])
                outside |= unseen[column_set.codes.rows]
        if (largest := leverage_limit(self._fitted)) is not None:
            outside |= self._evaluator.apply(rows).leverage > largest * (1 + _ROUNDING)
        return outside


def _predicted_column(model: Model) -> str | None:
    """The response's column, if the fit predicts its values."""
    known = isinstance(model.response, Variable) or inverse(model.response)
    return variables(model.response)[0] if known else None


def weight_columns(model: Model) -> list[str]:
    """What a new point needs for its weight, beyond the model's own variables."""
    return [
        name for name in variables(model.weights) if name not in (*model.variables, _predicted_column(model))
    ]
