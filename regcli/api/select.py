"""regcli.select"""

from typing import Unpack

from regcli import limits
from regcli.api import arguments
from regcli.api.command import command
from regcli.api.keywords import Column, Data, ModelKeywords
from regcli.api.models import level_of, open_model
from regcli.choices import Criterion, SelectionMethod
from regcli.errors import UsageError
from regcli.estimate.estimator import Ability
from regcli.estimate.selection import Rule
from regcli.results.select import Selection, selection_of

_USUAL_F = 2.0


@command
def select(
    data: Data = None,
    y: Column = None,
    *,
    method: SelectionMethod = "stepwise",
    criterion: Criterion = "f",
    f_in: float | None = None,
    f_out: float | None = None,
    **keywords: Unpack[ModelKeywords],
) -> Selection:
    """Variable selection. The result's `fit` is the fit of the terms that were `selected`."""
    level = level_of(keywords)
    f_in = arguments.THRESHOLD.optional("f_in", f_in)
    f_out = arguments.THRESHOLD.optional("f_out", f_out)
    f_in = max(_USUAL_F, f_out or 0) if f_in is None else f_in
    method = arguments.choice("method", method, SelectionMethod)
    criterion = arguments.choice("criterion", criterion, Criterion)
    rule = Rule(method, criterion, f_in, f_in if f_out is None else f_out)
    if method == "stepwise" and rule.f_out > rule.f_in:
        raise UsageError("f_out")
    problem = open_model(data, y, keywords)
    problem.estimator.require("select", Ability.SINGLE, Ability.SPLIT)
    if method == "all" and (count := len(problem.choice.model.terms)) > limits.SUBSET_TERMS:
        raise UsageError("subset_terms", count=count, limit=limits.SUBSET_TERMS)
    return selection_of(problem.fit(), rule, level)
