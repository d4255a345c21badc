"""What a saved fit holds of a family. Anything amiss in it is a ValueError, a TypeError or a LookupError."""

from dataclasses import replace
from typing import Any

import numpy as np

from regcli.core.families import FAMILIES
from regcli.design.comparisons import Names
from regcli.design.expressions import written
from regcli.design.parser import parse_expression
from regcli.design.terms import Model
from regcli.estimate.families.fitted import REASONS, Likelihood
from regcli.estimate.fitted import FittedModel
from regcli.estimate.model_sums import ModelSums
from regcli.reading.columns import quoted

_NUMBERS = Likelihood._fields[:-1]


def family_document(model: Model, likelihood: Likelihood) -> dict[str, Any]:
    """Numbers are strings, as JSON has no NaN."""
    return {
        "name": model.family,
        "trials_column": model.trials,
        "event": model.event,
        "offset": model.offset and written(model.offset, quoted),
        **{
            key: np.frompyfunc(repr, 1, 1)(getattr(likelihood, key).astype(object)).tolist()
            for key in _NUMBERS
        },
        "reasons": list(likelihood.reasons),
    }


def loaded_family(document: dict[str, Any], names: Names, sums: ModelSums) -> tuple[Model, Likelihood]:
    trials, event, reasons = document["trials_column"], document["event"], list(document["reasons"])
    texts = all(isinstance(each, str | None) for each in (trials, event))
    if not (
        texts
        and document["name"] in FAMILIES
        and set(reasons) <= {"", *REASONS}
        and len(reasons) == len(sums.groups)
    ):
        raise ValueError
    offset = parse_expression(document["offset"], names) if document["offset"] else None
    groups, size = len(reasons), len(FittedModel(sums).names)
    shapes = {"coordinates": (groups, size), "information": (groups, size, size)}
    numbers: list[Any] = [np.array(document[key], float).reshape(shapes.get(key, groups)) for key in _NUMBERS]
    np.linalg.cholesky(numbers[1])
    model = replace(sums.model, family=document["name"], trials=trials, event=event, offset=offset)
    return model, Likelihood(*numbers, reasons)  # type: ignore[call-arg]
