"""regcli.calibrate"""

from collections.abc import Sequence
from typing import Unpack

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.keywords import Column, Data, ModelKeywords
from regcli.api.models import level_of, open_model, revisited
from regcli.design.expressions import variables
from regcli.design.terms import Model
from regcli.errors import DataError
from regcli.estimate.calibration import FirstStandards
from regcli.estimate.estimator import Ability
from regcli.results.calibrate import Calibration, calibration_of
from regcli.results.fit import ModelResult
from regcli.words.phrase import some


@command
def calibrate(
    data: Data = None,
    y: Column = None,
    *,
    signal: float | Sequence[float | Sequence[float]] | None = None,
    **keywords: Unpack[ModelKeywords],
) -> Calibration:
    """x from a measured y. `data` holds the standards, or is their fit.

    Each item of `signal` is a sample: one reading, or a list of replicates, as in [0.5, [0.80, 0.82]].
    """
    level, standards = level_of(keywords, data), FirstStandards()
    samples = [arguments.SIGNALS("signal", sample) for sample in arguments.several(signal)]
    if isinstance(data, ModelResult):
        fitted = revisited(data, "calibrate", y, keywords, Ability.SINGLE)
        _require_one_x(fitted.model)
        fitted.reduce(standards)
    else:
        problem = open_model(data, y, keywords)
        if problem.choice.guessed:
            raise DataError(
                "no_guess",
                command="calibrate",
                columns=some(sorted(problem.choice.guessed, key=lambda name: problem.data.find(name).index)),
            )
        _require_one_x(problem.choice.model)
        problem.data.keep_short_pipes()
        fitted = problem.fit(standards)
    return calibration_of(fitted, standards.value(), samples, level)


def _require_one_x(model: Model) -> None:
    if model.only_variable is None or len(variables(model.response)) > 1:
        raise DataError("one_x", command="calibrate", names=[term.name() for term in model.terms])
