"""What a saved fit holds of a curve."""

from dataclasses import replace
from typing import Any

import numpy as np

from regcli.design.comparisons import Names
from regcli.design.curves import NAMED, parameter
from regcli.design.expressions import variables, written
from regcli.design.parser import parse_expression
from regcli.design.terms import CurveModel, Model
from regcli.estimate.curves.fitted import REASONS, CurveFitted, CurveSolution
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.saved.fields import as_texts, require
from regcli.estimate.saved.saved_fit import Storage
from regcli.reading.columns import quoted

_NUMBERS = "parameters", "axes", "squares", "rival"


def _document(model: Model, point: CurveSolution) -> dict[str, Any]:
    curve = model.curve
    assert curve
    return {
        "name": curve.name,
        "expression": written(curve.expression, quoted),
        "names": curve.parameters,
        **{key: as_texts(getattr(point, key)) for key in _NUMBERS},
        "reasons": list(point.reasons),
        "suspects": point.suspects.tolist(),
        "rival_is_better": point.rival_is_better.tolist(),
    }


def _loaded(document: dict[str, Any], names: Names, sums: ModelSums) -> tuple[Model, CurveSolution]:
    curve = CurveModel(
        parse_expression(document["expression"], names), tuple(document["names"]), document["name"]
    )
    needed = {*sums.model.variables, *(parameter(name).name for name in curve.parameters)}
    reasons = list(document["reasons"])
    require(set(variables(curve.expression)) == needed)
    require(set(reasons) <= {"", *REASONS} and len(reasons) == len(sums.groups))
    require(not curve.name or NAMED[curve.name].parameters == curve.parameters)
    groups, count = len(reasons), len(curve.parameters)
    shapes = (groups, count), (groups, count, count), (groups,), (groups, count)
    parameters, axes, squares, rival = (
        np.array(document[key], float).reshape(shape) for key, shape in zip(_NUMBERS, shapes)
    )
    suspects = np.array(document["suspects"], bool).reshape(groups, count)
    better = np.array(document["rival_is_better"], bool).reshape(groups)
    point = CurveSolution(parameters, axes, squares, reasons, suspects, rival, better)
    return replace(sums.model, curve=curve), point


STORAGE = Storage(_document, _loaded, CurveFitted)
