"""regcli.calibrate"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.data import read_options
from regcli.api.keywords import CalibrateKeywords, Column, Data, Names, Path
from regcli.api.models import Problem, level_of, open_model, require_no_model, revisited
from regcli.api.new_rows import open_new, require_one_pipe
from regcli.api.saved import named_fit
from regcli.design.choice import Choice
from regcli.design.expressions import Variable
from regcli.design.terms import Model
from regcli.errors import DataError, UsageError
from regcli.estimate.calibration.samples import Unknown, read_samples
from regcli.estimate.fitted import FittedModel
from regcli.reading.columns import fold
from regcli.reading.dataset import Dataset
from regcli.reading.options import ReadOptions
from regcli.results.calibrate import Calibration
from regcli.results.model import ModelResult
from regcli.results.predict import per_unit
from regcli.results.read_back import Analysis, calibration_of
from regcli.words.calls import Option
from regcli.words.phrase import Phrase

_SIGNAL = re.compile(r"^(abs|od)(?![a-z])|absorbance|signal|area|intensity|response|吸光度|面積|強度|信号")
_DILUTION = re.compile(r"^dil(?![a-z])|dilution|希釈")
_AMOUNT = re.compile(r"^conc(?![a-z])|concentration|amount|濃度")


@command
def calibrate(
    data: Data = None,
    y: Column = None,
    *,
    signal: float | Sequence[float | Sequence[float]] | None = None,
    new: Data = None,
    model: "Path | ModelResult | Any" = None,
    by: Names | None = None,
    **keywords: Unpack[CalibrateKeywords],
) -> Calibration:
    """x from a measured y. `data` holds the standards, or is their fit; or a `model` is.

        calibrate("run.csv", x="conc", y="od", curve="4pl", id="sample", dilution="dilution")
        calibrate("standards.csv", signal=[0.5, [0.80, 0.82]])

    Each item of `signal` is a sample: one reading, or a list of replicates. Otherwise the samples are the
    rows of `new`, or those among the standards that have a signal and no x.
    """
    if model is not None and new is None:
        data, new = None, data
    if model is not None and data is not None:
        raise UsageError("model_and_options", given_by=Option("--model"))
    data, model = (model, None) if isinstance(model, ModelResult) else (data, model)
    level, addition = level_of(keywords, data), bool(keywords.get("addition"))
    samples = [Unknown(list(arguments.SIGNALS("signal", each))) for each in arguments.several(signal)]
    name, dilution = (arguments.NAME.optional(key, keywords.get(key)) for key in ("id", "dilution"))
    _require_one_source(
        {"--addition": addition, "--signal": samples, "--new": new is not None}, name, dilution
    )
    in_sheet = not (addition or samples or new is not None)
    reading = read_options(keywords)
    if model is not None or (
        isinstance(data, ModelResult) and (new is not None or not data.detail.fitted.origin)
    ):
        require_no_model(y, keywords, Option("--model"), by)
        fitted = data.detail.fitted if model is None else named_fit(model)[0].solved()
    elif isinstance(data, ModelResult):
        fitted = revisited(data, "calibrate", y, keywords, by=by)
    else:
        require_one_pipe(data, new)
        reserved = tuple(filter(None, [name, dilution]))
        fitted = _fit(open_model(data, y, keywords, by, reserved=reserved), in_sheet)
        reading = reading.for_another_table()
    _require_calibration(fitted, addition, bool(samples))
    if fitted.model.family:
        samples = _one_by_one(samples, len(fitted.sums.groups))
    notices = [] if fitted.origin or addition or fitted.model.family else [Phrase("notice.no_standards")]
    notices += per_unit(fitted, ())
    inputs = list(fitted.inputs)
    if sheet := _sheet_of_samples(fitted, new, reading, in_sheet):
        samples = read_samples(sheet, fitted, name, dilution, in_sheet)
        inputs += sheet.locations
        notices += [] if in_sheet else sheet.notices()
        notices += [] if dilution else _unused_dilution(sheet)
    if not samples and (name or dilution or new is not None):
        raise DataError("no_samples", x=fitted.model.variables[0], y=list(fitted.model.response_columns))
    result = calibration_of(fitted, Analysis(samples, level, addition, notices))
    return result.backed_by(fitted, list(dict.fromkeys(inputs)))


def _one_by_one(samples: Sequence[Unknown], groups: int) -> list[Unknown]:
    """Of a family, each value is a question of its own, for every group."""
    values = [value for each in samples for value in each.signals]
    return [Unknown([value], group=group) for group in range(groups) for value in values]


def _sheet_of_samples(fitted: FittedModel, new: Data, reading: ReadOptions, in_sheet: bool) -> Dataset | None:
    """`in_sheet` says that any samples are among the standards."""
    model, sums = fitted.model, fitted.sums
    if new is not None:
        return open_new(new, reading, [*sums.by, *model.response_columns], model.response_columns)
    has_samples = model.variables[0] in sums.missing or sums.account.samples
    return fitted.origin.data if in_sheet and fitted.origin and has_samples else None


def _require_one_source(sources: Mapping[str, object], name: str | None, dilution: str | None) -> None:
    given = list(filter(sources.get, sources))
    if given[:1] != ["--new"]:
        given += [flag for flag, value in (("--id", name), ("--dilution", dilution)) if given and value]
    if len(given) > 1:
        raise UsageError("unable", wanted=Option(given[1]), cause=Option(given[0]))


def _fit(problem: Problem, among_samples: bool) -> FittedModel:
    data, choice = problem.data, problem.choice
    problem.require_no_guess("calibrate")
    _require_one_x(choice.model)
    _require_signal_as_response(choice)
    data.keep_columns()
    if among_samples and data.condition:
        # A condition on x chooses among the standards.
        data.condition.excused = choice.model.variables[0]
    return problem.estimator.fit(data, replace(choice, among_samples=among_samples))


def _require_calibration(fitted: FittedModel, addition: bool, typed: bool) -> None:
    model = fitted.model
    _require_one_x(model)
    if model.family and not typed:
        raise UsageError("family.signal")
    if typed and fitted.sums.by and not model.family:
        raise UsageError("unable", wanted=Option("--signal"), cause=Option("-g"))
    plain = isinstance(model.response, Variable) and model.terms[0].factors == (Variable(model.variables[0]),)
    if addition and not (plain and model.is_line and model.intercept and not model.dates):
        raise UsageError("addition_line")


def _unused_dilution(sheet: Dataset) -> list[Phrase]:
    names = [column.name for column in sheet.columns if _DILUTION.search(fold(column.name))]
    return [Phrase("notice.unused_dilution", name=name) for name in names[:1]]


def _require_signal_as_response(choice: Choice) -> None:
    """The last column is the response by default, but standards are often listed signal first."""
    x, y, options = choice.model.variables[0], choice.model.response_name, choice.options
    chosen = options.y or options.x or options.formula
    if not chosen and _SIGNAL.search(fold(x)) and _AMOUNT.search(fold(y)) and not _SIGNAL.search(fold(y)):
        raise DataError("signal_first", signal=x, amount=y)


def _require_one_x(model: Model) -> None:
    if model.only_variable is None:
        raise DataError("one_x", command="calibrate", names=[term.name() for term in model.terms])
