"""Predicted values and their intervals."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Mask
from regcli.core.distributions import t_critical
from regcli.core.numbers import Doubles
from regcli.design.expressions import inverse
from regcli.design.rows import Design, Rows
from regcli.errors import DataError
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel
from regcli.reading.chunk import Chunk
from regcli.reading.options import ReadOptions
from regcli.words.phrase import first_of

_LEVELS_SHOWN = 20


class Bands(NamedTuple):
    fitted: Floats
    conf_low: Floats
    conf_high: Floats
    pred_low: Floats
    pred_high: Floats


class Predictor:
    """Unless `weighted`, a new observation has weight 1. `options` and `typed` are those of the new rows."""

    def __init__(
        self,
        fitted: FittedModel,
        level: float,
        weighted: bool,
        options: ReadOptions | None = None,
        typed: bool = False,
    ) -> None:
        self._fitted, self._covariance = fitted, fitted.covariance
        model = fitted.model if weighted else replace(fitted.model, weights=None)
        self.design = Design.for_prediction(model, fitted.levels, options or ReadOptions(), typed)
        self._evaluator = Evaluator(fitted, self.design, coordinates=True)
        self.sd = float(fitted.estimates.residual_sd[0])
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
        with np.errstate(divide="ignore", invalid="ignore"):
            scatter = self.sd / np.sqrt(1 if rows.weights is None else rows.weights)
        near, far = self.t * error, self.t * np.hypot(error, scatter)
        return Bands(fitted, fitted - near, fitted + near, fitted - far, fitted + far)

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
        """Outside the range of a variable, or at a combination of levels that the data never had."""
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
        return outside
