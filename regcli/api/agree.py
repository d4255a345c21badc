"""regcli.agree"""

import re
from typing import Unpack, cast

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.keywords import AgreeKeywords, Column, Data, ModelKeywords
from regcli.api.models import level_of, open_model
from regcli.errors import DataError
from regcli.reading.columns import fold
from regcli.results.agree import Agreement, agreement_of

_REFERENCE = re.compile(r"^(ref|old|gold)(?![a-z])|reference|基準|参照|従来")


@command
def agree(
    data: Data = None, y: Column = None, *, ratio: float | None = None, **keywords: Unpack[AgreeKeywords]
) -> Agreement:
    """Whether the method y gives the same results as the reference x, on the same samples.

    `ratio` is the variance of x's errors over that of y's, for Deming's line.
    """
    level, ratio = level_of(keywords), arguments.RATIO.optional("ratio", ratio) or 1.0
    problem = open_model(data, y, cast(ModelKeywords, keywords))
    model = problem.choice.model
    problem.require_no_guess("agree")
    if not model.is_line or model.replicates or model.dates or model.numbered:
        raise DataError("two_methods")
    named = problem.choice.options.x or problem.choice.options.y
    if (
        not named
        and _REFERENCE.search(fold(model.response_name))
        and not _REFERENCE.search(fold(model.variables[0]))
    ):
        raise DataError("reference_second", x=model.variables[0], y=model.response_name)
    problem.data.keep_columns()
    fitted = problem.fit()
    if fitted.sums.n[0] < 3:
        raise DataError("few_pairs", n=int(fitted.sums.n[0]))
    if fitted.products.centred(1, 2) <= 0:
        raise DataError("methods_opposed", x=model.variables[0], y=model.response_name)
    return agreement_of(fitted, ratio, level)
