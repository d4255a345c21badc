"""What a saved fit holds of a family."""

from dataclasses import replace
from typing import Any

import numpy as np

from regcli.core.families import FAMILIES
from regcli.design.comparisons import Names
from regcli.design.expressions import written
from regcli.design.parser import parse_expression
from regcli.design.terms import Model
from regcli.estimate.families.fitted import REASONS, FamilyFitted, Likelihood
from regcli.estimate.fitted import FittedModel
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.saved.fields import as_texts, require
from regcli.estimate.saved.saved_fit import Storage
from regcli.reading.columns import quoted

_NUMBERS = Likelihood._fields[:-1]


def _document(model: Model, likelihood: Likelihood) -> dict[str, Any]:
    return {
        "name": model.family,
        "trials_column": model.trials,
        "event": model.event,
        "offset": model.offset and written(model.offset, quoted),
        **{key: as_texts(getattr(likelihood, key)) for key in _NUMBERS},
        "reasons": list(likelihood.reasons),
    }


def _loaded(document: dict[str, Any], names: Names, sums: ModelSums) -> tuple[Model, Likelihood]:
    trials = document["trials_column"]
    event = document["event"]
    reasons = list(document["reasons"])
    require(all(isinstance(each, str | None) for each in (trials, event)) and document["name"] in FAMILIES)
    require(set(reasons) <= {"", *REASONS} and len(reasons) == len(sums.groups))
    offset = parse_expression(document["offset"], names) if document["offset"] else None
    groups, size = len(reasons), len(FittedModel(sums).names)
    shapes = {"coordinates": (groups, size), "information": (groups, size, size)}
    numbers: list[Any] = [np.array(document[key], float).reshape(shapes.get(key, groups)) for key in _NUMBERS]
    likelihood = Likelihood(*numbers, reasons)  # type: ignore[call-arg]
    # This raises a kind of ValueError unless the information is positive definite.
    np.linalg.cholesky(likelihood.information)
    model = replace(sums.model, family=document["name"], trials=trials, event=event, offset=offset)
    return model, likelihood


STORAGE = Storage(_document, _loaded, FamilyFitted)
