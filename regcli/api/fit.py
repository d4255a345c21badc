"""regcli.fit"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias, Unpack, overload

from regcli.api.command import command
from regcli.api.keywords import Column, Data, ModelKeywords, Names, Path
from regcli.api.models import level_of, open_model
from regcli.choices import Robust
from regcli.estimate.estimator import Ability
from regcli.estimate.fitted import NoFit
from regcli.reading.dataset import Dataset
from regcli.results.fit import Fit, FitDetail, setting_of, single_fit
from regcli.words.calls import Option
from regcli.words.phrase import Phrase

if TYPE_CHECKING:
    from regcli.results.groups import GroupedFit
    from regcli.results.part import Part

AnyFit: TypeAlias = "Fit | GroupedFit | Part"


@overload
def fit(
    data: Data = None,
    y: Column = None,
    *,
    by: None = None,
    robust: Robust | None = None,
    lags: int | None = None,
    cluster: str | int | None = None,
    steps: bool = False,
    plot: bool = False,
    save: None = None,
    **keywords: Unpack[ModelKeywords],
) -> Fit: ...
@overload
def fit(
    data: Data = None,
    y: Column = None,
    *,
    by: Names | None = None,
    robust: Robust | None = None,
    lags: int | None = None,
    cluster: str | int | None = None,
    steps: bool = False,
    plot: bool = False,
    save: Path | None = None,
    **keywords: Unpack[ModelKeywords],
) -> AnyFit: ...
@command
def fit(
    data: Data = None,
    y: Column = None,
    *,
    by: Names | None = None,
    robust: Robust | None = None,
    lags: int | None = None,
    cluster: str | int | None = None,
    steps: bool = False,
    plot: bool = False,
    save: Path | None = None,
    **keywords: Unpack[ModelKeywords],
) -> AnyFit:
    """The least-squares fit: a Fit, or with `by` a GroupedFit.

        fit("parts.csv", formula="size ~ speed + line")
        fit(frame, y="size", x=["speed", "grain"], robust="hc3")
        fit(xs, ys, weights=ws)

    `steps` and `plot` add the working and the scatter diagram to the report. With `save`, rows that have no
    fit of their own give a Part, for merging. Otherwise such data raises DataError.
    """
    level = level_of(keywords)
    problem = open_model(data, y, keywords, by, robust, lags, cluster)
    if steps:
        problem.estimator.require(Option("--steps"), Ability.SINGLE, Ability.SPLIT)
    problem.data.keep_short_pipes()
    try:
        if plot:
            from regcli.estimate.drawing import fit_and_draw

            fitted, drawing = fit_and_draw(*problem, level)
        else:
            fitted, drawing = problem.fit(), None
    except NoFit as cause:
        if not save or not cause.sums.n.any():
            raise
        return saved_part(cause, save, problem.data.locations, problem.data.notices())
    result = fit_result(FitDetail(fitted, fitted.inference(level), steps, drawing, checked=True), level, save)
    if isinstance(result, Fit):
        _secure_findings(result, problem.data)
    return result


def _secure_findings(fit: Fit, data: Dataset) -> None:
    """A file may be gone, and an array changed, by the time that they are wanted."""
    if data.inputs:
        fit.entries()
    elif fit.detail.fitted.is_small:
        data.sheets[0].hold()


def fit_result(
    detail: FitDetail, level: float, save: Path | None, added: Sequence[Phrase] = ()
) -> "Fit | GroupedFit":
    setting = setting_of(detail.fitted, level, added)
    result: Fit | GroupedFit
    if detail.fitted.sums.by:
        from regcli.results import groups

        result = groups.grouped_fit(groups.GroupedFit, detail, setting)
    else:
        result = single_fit(Fit, detail, setting)
    if save:
        result.save(save)
    return result


def saved_part(cause: NoFit, save: Path, inputs: Sequence[str], reading: Sequence[Phrase] = ()) -> "Part":
    from regcli.estimate.saved import SavedFit
    from regcli.output.saving import save_fit
    from regcli.results.part import part_of

    save_fit(SavedFit(cause.sums, None), os.fspath(save), inputs)
    return part_of(cause, inputs, reading)
