"""regcli.merge and regcli.load"""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from regcli.api.command import command
from regcli.api.data import as_inputs
from regcli.api.fit import AnyFit, fit_result, saved_part, tests_of
from regcli.api.keywords import LevelKeywords, Path
from regcli.api.models import level_of
from regcli.api.saved import named_fit
from regcli.estimate import merging
from regcli.estimate.estimator import Ability, estimator_of
from regcli.estimate.model_sums import NoFit
from regcli.estimate.saved.saved_fit import SavedFit
from regcli.results.model import FitDetail
from regcli.results.part import part_of
from regcli.results.result import Result
from regcli.words.calls import Option
from regcli.words.phrase import Phrase


@command
def merge(
    fits: Iterable[Any],
    *,
    test: str | Sequence[str] | None = None,
    steps: bool = False,
    save: Path | None = None,
    **keywords: Unpack[LevelKeywords],
) -> AnyFit:
    """One fit from the fits of parts, or the paths of saved ones. It is exactly the fit of all their rows."""
    level = level_of(keywords)
    given: list[Any] = as_inputs(fits) or ([fits] if isinstance(fits, Result) else list(fits))
    if not given:
        raise ValueError("give at least one fit to merge")
    parts, names = zip(*(named_fit(each, number) for number, each in enumerate(given, 1)))
    estimators = [estimator_of(part.sums, part.sandwich) for part in parts]
    if len(parts) > 1:
        for estimator in estimators:
            estimator.require("merge", Ability.ADD)
    sums = merging.merge([part.sums for part in parts], names)
    if steps:
        estimators[0].require(Option("--steps"), Ability.SINGLE, Ability.SPLIT)
    inputs, alone = [path for part in parts for path in part.inputs], len(parts) == 1
    whole = alone or all(estimator.can(Ability.MERGE) for estimator in estimators)
    # More rows only lower a row's leverage, so the parts' largest is a bound.
    leverages = [part.largest_leverage for part in parts]
    largest = None if None in leverages else max(leverages)
    faults = sorted({code for part in parts for code in part.faults})
    try:
        fitted = SavedFit(
            sums, parts[0].sandwich if alone else None, inputs, largest, parts[0].beyond_sums, faults
        ).solved()
    except NoFit as cause:
        if not save:
            raise
        return saved_part(cause, save, inputs)
    notices = [] if whole else [Phrase("notice.robust_unmerged")]
    detail = FitDetail(fitted, fitted.inference(level), steps, checked=True, tested=tests_of(fitted, test))
    return fit_result(detail, level, save, notices)


@command
def load(path: Path, **keywords: Unpack[LevelKeywords]) -> AnyFit:
    """A fit that was saved. It can predict and be merged, but it holds no rows."""
    level = level_of(keywords)
    saved, _ = named_fit(path)
    try:
        fitted = saved.solved()
    except NoFit as cause:
        return part_of(cause, saved.inputs)
    return fit_result(FitDetail(fitted, fitted.inference(level), checked=True), level, None)
