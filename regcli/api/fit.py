"""regcli.fit"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias, Unpack, overload

from regcli.api import arguments
from regcli.api.command import command, look_of
from regcli.api.keywords import Column, Data, FitKeywords, Names, Path, Sums
from regcli.api.models import from_sums, level_of, open_model
from regcli.errors import UsageError
from regcli.estimate.estimator import Ability
from regcli.estimate.fitted import FittedModel
from regcli.estimate.model_sums import NoFit
from regcli.reading.dataset import Dataset
from regcli.results.any_fit import SomeFit, result_of
from regcli.results.fit import Fit
from regcli.results.model import FitDetail, SingleFit, setting_of
from regcli.words.calls import Option
from regcli.words.phrase import Phrase

if TYPE_CHECKING:
    from regcli.estimate.hypotheses import Tested
    from regcli.results.part import Part

AnyFit: TypeAlias = "SomeFit | Part"

_NEED_ROWS = "robust", "lags", "cluster", "absorb", "lack_of_fit", "plot"


@overload
def fit(
    data: Data = None,
    y: Column = None,
    *,
    by: None = None,
    save: None = None,
    **keywords: Unpack[FitKeywords],
) -> Fit: ...
@overload
def fit(
    data: Data = None,
    y: Column = None,
    *,
    by: Names | None = None,
    save: Path | None = None,
    **keywords: Unpack[FitKeywords],
) -> AnyFit: ...
@command
def fit(
    data: Data = None,
    y: Column = None,
    *,
    by: Names | None = None,
    save: Path | None = None,
    **keywords: Unpack[FitKeywords],
) -> AnyFit:
    """A Fit; or with `curve` a CurveFit, with `family` a FamilyFit, and with `by` a GroupedFit.

        fit("parts.csv", formula="size ~ speed + line")
        fit(frame, y="size", x=["speed", "grain"], robust="hc3")
        fit(xs, ys, weights=ws, test="slope = 1")
        fit("lots.csv", y="rejects", x="heat", trials="made", family="logistic")
        fit("assay.csv", curve="4pl")
        fit(sums="n=10, Sxx=40, Syy=250, Sxy=80")

    `steps` and `plot` add the working and the scatter diagram to the report. With `save`, rows that have no
    fit of their own give a Part, for merging. Otherwise such data raises DataError.
    """
    level = level_of(keywords)
    steps = bool(keywords.get("steps"))
    lack_of_fit = bool(keywords.get("lack_of_fit"))
    if (sums := keywords.get("sums")) is not None:
        return _fit_of_sums(sums, data, y, by, save, keywords)
    problem = open_model(data, y, keywords, by)
    if steps:
        problem.estimator.require(Option("--steps"), Ability.SINGLE, Ability.SPLIT)
    if lack_of_fit:
        problem.estimator.require(Option("--lack-of-fit"), Ability.SINGLE, Ability.EQUAL_VARIANCES)
        problem.data.keep_columns()
    problem.data.keep_short_pipes()
    try:
        if keywords.get("plot"):
            from regcli.estimate.drawing import fit_and_draw

            fitted, diagram = fit_and_draw(*problem, level, look_of(keywords).log)
        else:
            fitted, diagram = problem.fit(), None
    except NoFit as cause:
        if not save or not cause.sums.n.any():
            raise
        return saved_part(cause, save, problem.data.locations, problem.data.notices())
    tested = tests_of(fitted, keywords.get("test"))
    detail = FitDetail(
        fitted, fitted.inference(level), steps, diagram, checked=True, tested=tested, lack_of_fit=lack_of_fit
    )
    result = fit_result(detail, level, save)
    if isinstance(result, SingleFit):
        _secure_findings(result, problem.data)
    return result


def _fit_of_sums(
    sums: Sums, data: Data, y: Column, by: Names | None, save: Path | None, keywords: FitKeywords
) -> SomeFit:
    for name in _NEED_ROWS:
        if keywords.get(name):
            raise UsageError("unable", wanted=Option(f"--{name.replace('_', '-')}"), cause=Option("--sums"))
    level, fitted = level_of(keywords), from_sums(sums, data, y, keywords, by)
    tested = tests_of(fitted, keywords.get("test"))
    detail = FitDetail(fitted, fitted.inference(level), bool(keywords.get("steps")), tested=tested)
    return fit_result(detail, level, save)


def tests_of(fitted: FittedModel, hypotheses: str | Sequence[str] | None) -> "list[Tested]":
    if not hypotheses:
        return []
    from regcli.estimate.hypotheses import tested

    return [tested(fitted, text) for text in arguments.TEXTS("test", hypotheses)]


def _secure_findings(fit: SingleFit, data: Dataset) -> None:
    """A file may be gone, and an array changed, by the time that they are wanted."""
    if data.inputs:
        SingleFit.entries(fit)
    elif fit.detail.fitted.is_small:
        data.sheets[0].hold()


def fit_result(detail: FitDetail, level: float, save: Path | None, added: Sequence[Phrase] = ()) -> SomeFit:
    result = result_of(detail, setting_of(detail.fitted, level, added))
    if save:
        result.save(save)
    return result


def saved_part(cause: NoFit, save: Path, inputs: Sequence[str], reading: Sequence[Phrase] = ()) -> "Part":
    from regcli.estimate.saved.saved_fit import SavedFit
    from regcli.output.saving import save_fit
    from regcli.results.part import part_of

    save_fit(SavedFit(cause.sums, None), os.fspath(save), inputs)
    return part_of(cause, inputs, reading)
