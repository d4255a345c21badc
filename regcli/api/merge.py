"""regcli.merge and regcli.load"""

from collections.abc import Iterable
from typing import Any, Unpack

from regcli.api.command import command
from regcli.api.data import as_inputs
from regcli.api.fit import AnyFit, fit_result, saved_part
from regcli.api.keywords import LevelKeywords, Path
from regcli.api.models import level_of
from regcli.estimate import merging, saved
from regcli.estimate.estimator import Ability, LeastSquares
from regcli.estimate.fitted import NoFit, solved
from regcli.estimate.saved import SavedFit
from regcli.results.fit import FitDetail, ModelResult
from regcli.results.part import Part, part_of
from regcli.results.result import Result
from regcli.words.calls import Option
from regcli.words.phrase import Phrase


@command
def merge(
    fits: Iterable[Any], *, steps: bool = False, save: Path | None = None, **keywords: Unpack[LevelKeywords]
) -> AnyFit:
    """One fit from the fits of parts, or the paths of saved ones. It is exactly the fit of all their rows."""
    level = level_of(keywords)
    given: list[Any] = as_inputs(fits) or ([fits] if isinstance(fits, Result) else list(fits))
    if not given:
        raise ValueError("give at least one fit to merge")
    parts, names = zip(*(named_part(each, number) for number, each in enumerate(given, 1)))
    sums = merging.merge([part.sums for part in parts], names)
    kinds = [part.sandwich.kind if part.sandwich else None for part in parts]
    estimators = [LeastSquares(kind, bool(sums.by)) for kind in kinds]
    if steps:
        estimators[0].require(Option("--steps"), Ability.SINGLE, Ability.SPLIT)
    alone = len(parts) == 1
    whole = alone or all(estimator.can(Ability.MERGE) for estimator in estimators)
    try:
        fitted = solved(sums, sandwich=parts[0].sandwich if alone else None)
    except NoFit as cause:
        if not save:
            raise
        return saved_part(cause, save)
    notices = [] if whole else [Phrase("notice.robust_unmerged")]
    return fit_result(FitDetail(fitted, fitted.inference(level), steps), level, save, notices)


@command
def load(path: Path, **keywords: Unpack[LevelKeywords]) -> AnyFit:
    """A fit that was saved. It can predict and be merged, but it holds no rows."""
    level = level_of(keywords)
    (sums, sandwich), _ = named_part(path, 1)
    try:
        fitted = solved(sums, sandwich=sandwich)
    except NoFit as cause:
        return part_of(cause)
    return fit_result(FitDetail(fitted, fitted.inference(level)), level, None)


def named_part(fit: Any, number: int) -> tuple[SavedFit, object]:
    """A fit or a saved one, and what to call it in a message."""
    if isinstance(fit, ModelResult):
        return SavedFit(fit.detail.fitted.sums, fit.detail.fitted.sandwich), Phrase(
            "fit_number", number=number
        )
    if isinstance(fit, Part):
        return SavedFit(fit.detail, None), Phrase("fit_number", number=number)
    inputs = as_inputs([fit])
    if inputs is None:
        raise TypeError(f"expected a fit or the path of a saved one, not {type(fit).__name__}")
    return saved.load(inputs[0]), inputs[0].path
