"""What a saved fit holds of a curve. Anything amiss in it is a ValueError, a TypeError or a LookupError."""

from typing import Any

import numpy as np

from regcli.design.comparisons import Names
from regcli.design.curves import NAMED, parameter
from regcli.design.expressions import variables, written
from regcli.design.parser import parse_expression
from regcli.design.terms import CurveModel
from regcli.estimate.curves.fitted import REASONS, CurveSolution
from regcli.estimate.model_sums import ModelSums
from regcli.reading.columns import quoted

_NUMBERS = "parameters", "axes", "squares", "rival"


def curve_document(curve: CurveModel, point: CurveSolution) -> dict[str, Any]:
    """Numbers are strings, as JSON has no NaN."""
    return {
        "name": curve.name,
        "expression": written(curve.expression, quoted),
        "names": curve.parameters,
        **{key: np.frompyfunc(repr, 1, 1)(getattr(point, key).astype(object)).tolist() for key in _NUMBERS},
        "reasons": list(point.reasons),
        "suspects": point.suspects.tolist(),
        "rival_is_better": point.rival_is_better.tolist(),
    }


def loaded_curve(document: dict[str, Any], names: Names, sums: ModelSums) -> tuple[CurveModel, CurveSolution]:
    curve = CurveModel(
        parse_expression(document["expression"], names), tuple(document["names"]), document["name"]
    )
    needed = {*sums.model.variables, *(parameter(name).name for name in curve.parameters)}
    reasons = list(document["reasons"])
    if set(variables(curve.expression)) != needed or not set(reasons) <= {"", *REASONS}:
        raise ValueError
    if len(reasons) != len(sums.groups) or (curve.name and NAMED[curve.name].parameters != curve.parameters):
        raise ValueError
    groups, count = len(reasons), len(curve.parameters)
    shapes = (groups, count), (groups, count, count), (groups,), (groups, count)
    parameters, axes, squares, rival = (
        np.array(document[key], float).reshape(shape) for key, shape in zip(_NUMBERS, shapes)
    )
    suspects = np.array(document["suspects"], bool).reshape(groups, count)
    better = np.array(document["rival_is_better"], bool).reshape(groups)
    return curve, CurveSolution(parameters, axes, squares, reasons, suspects, rival, better)
