"""The largest leverage of a fit's rows, beyond which a prediction is an extrapolation."""

from regcli.design.terms import Model
from regcli.estimate.evaluator import Evaluator
from regcli.estimate.fitted import FittedModel


def can_hide_extrapolation(model: Model) -> bool:
    """With several columns, a point may be within the range of each and yet far from every row."""
    return bool(model.variables) and len(model.variables) + len(model.categories) > 1


def leverage_limit(fitted: FittedModel) -> float | None:
    if not can_hide_extrapolation(fitted.model):
        return None
    # No unweighted row has more than 1.
    return fitted.largest_leverage or (None if fitted.model.weights else 1.0)


def rounded_leverage(leverage: float) -> float:
    """So that a saved fit does not depend on the order of its rows."""
    return float(f"{leverage:.9g}")


def measure_leverage(fitted: FittedModel) -> None:
    """Takes a pass over the rows, if their largest leverage is of use and not yet known."""
    if fitted.largest_leverage is None and can_hide_extrapolation(fitted.model) and fitted.origin:
        data, design, _ = fitted.origin
        evaluator = Evaluator(fitted, design, coordinates=True)
        parts = data.map(
            design.request(), lambda chunk: evaluator.apply(design.rows(chunk)).leverage.max(initial=0)
        )
        fitted.largest_leverage = rounded_leverage(max(parts))
