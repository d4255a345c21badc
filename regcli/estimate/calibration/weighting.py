"""Which of the usual weights reads the standards back best."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from regcli.design.expressions import written
from regcli.design.names import ColumnNames
from regcli.design.parser import parse_expression
from regcli.errors import DataError
from regcli.estimate.calibration.curve import CalibrationCurve
from regcli.estimate.calibration.standards import Standards
from regcli.estimate.estimator import estimator_for
from regcli.estimate.fitted import FittedModel
from regcli.reading.columns import quoted_if_needed


def summed_errors(
    fitted: FittedModel, curve: CalibrationCurve, standards: Standards
) -> dict[str | None, float]:
    """The sum of |found − x|/x in percent, by the weights: first the fit's own, then none, 1/x and 1/x².

    A blank has no relative error, and is weighted as a low standard.
    """
    (data, _, choice), model = fitted.require_origin(), fitted.model
    base, x = quoted_if_needed(model.variables[0]), standards.x
    if x.min() == 0:
        base = f"({base}+{x[x > 0].min():.2g})"
    own = written(model.weights, quoted_if_needed) if model.weights else None
    errors = {own: _summed_error(curve, standards)}
    estimator = estimator_for(model, None, grouped=False, guess=choice.options.guess)
    for text in (None, f"1/{base}", f"1/{base}^2"):
        weights = parse_expression(text, ColumnNames(data)) if text else None
        if weights != model.weights:
            # A curve may have no fit with other weights.
            with suppress(DataError):
                other = estimator.fit(data, replace(choice, model=replace(model, weights=weights)))
                errors[text] = _summed_error(CalibrationCurve(other, 0.95, standards), standards)
    return errors


def _summed_error(curve: CalibrationCurve, standards: Standards) -> float:
    """A standard that the curve never reaches is wholly wrong."""
    x = standards.x[standards.x > 0]
    found = curve.solve(standards.response[standards.x > 0])
    return float(100 * np.where(np.isfinite(found), np.abs(found / x - 1), 1).sum())
