"""What a saved fit holds of fixed effects."""

from dataclasses import replace
from typing import Any

from regcli.design.comparisons import Names
from regcli.design.terms import Model
from regcli.estimate.absorption import Absorbed, AbsorbedFitted
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.saved.fields import count_of, fraction, require, typed
from regcli.estimate.saved.saved_fit import Storage


def _document(model: Model, absorbed: Absorbed) -> dict[str, Any]:
    return {
        "name": model.absorb,
        "levels": absorbed.levels,
        "singletons": absorbed.singletons,
        "total": repr(absorbed.total),
        "removed": str(absorbed.removed),
    }


def _loaded(document: dict[str, Any], names: Names, sums: ModelSums) -> tuple[Model, Absorbed]:
    absorbed = Absorbed(
        count_of(document["levels"]),
        count_of(document["singletons"]),
        float(typed(document["total"], str)),
        max(int(fraction(document["removed"])), 1),
    )
    require(absorbed.levels <= sums.n[0] and not sums.by)
    return replace(sums.model, absorb=typed(document["name"], str)), absorbed


STORAGE = Storage(_document, _loaded, AbsorbedFitted)
