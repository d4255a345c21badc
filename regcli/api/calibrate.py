"""regcli.calibrate"""

import re
from collections.abc import Sequence
from typing import Unpack

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.keywords import ChartKeywords, Column, Data
from regcli.api.models import level_of, open_model, revisited
from regcli.design.choice import Choice
from regcli.design.expressions import variables
from regcli.design.terms import Model
from regcli.errors import DataError
from regcli.estimate.calibration import FirstStandards
from regcli.estimate.estimator import Ability
from regcli.reading.columns import fold
from regcli.results.calibrate import Calibration, calibration_of
from regcli.results.fit import ModelResult
from regcli.words.phrase import some

_SIGNAL = re.compile(r"^(abs|od)(?![a-z])|absorbance|signal|area|intensity|response|吸光度|面積|強度|信号")
_AMOUNT = re.compile(r"^conc(?![a-z])|concentration|amount|濃度")


@command
def calibrate(
    data: Data = None,
    y: Column = None,
    *,
    signal: float | Sequence[float | Sequence[float]] | None = None,
    **keywords: Unpack[ChartKeywords],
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
        _require_signal_as_response(problem.choice)
        problem.data.keep_columns()
        fitted = problem.fit(standards)
    return calibration_of(fitted, standards.value(), samples, level)


def _require_signal_as_response(choice: Choice) -> None:
    """The last column is the response by default, but standards are often listed signal first."""
    x, y, options = choice.model.variables[0], choice.model.response_name, choice.options
    chosen = options.y or options.x or options.formula
    if not chosen and _SIGNAL.search(fold(x)) and _AMOUNT.search(fold(y)) and not _SIGNAL.search(fold(y)):
        raise DataError("signal_first", signal=x, amount=y)


def _require_one_x(model: Model) -> None:
    if model.only_variable is None or len(variables(model.response)) > 1:
        raise DataError("one_x", command="calibrate", names=[term.name() for term in model.terms])
