"""regcli.agree"""

from typing import Unpack, cast

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.keywords import AgreeKeywords, Column, Data, ModelKeywords
from regcli.api.models import level_of, open_model
from regcli.errors import DataError
from regcli.results.agree import Agreement, agreement_of
from regcli.words.phrase import some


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
    if problem.choice.guessed:
        columns = sorted(problem.choice.guessed, key=lambda name: problem.data.find(name).index)
        raise DataError("no_guess", command="agree", columns=some(columns))
    if not model.is_line or model.replicates or model.dates or model.numbered:
        raise DataError("two_methods")
    problem.data.keep_columns()
    fitted = problem.fit()
    if fitted.sums.n[0] < 3:
        raise DataError("few_pairs", n=int(fitted.sums.n[0]))
    if fitted.products.centred(1, 2) <= 0:
        raise DataError("methods_opposed", x=model.variables[0], y=model.response_name)
    return agreement_of(fitted, ratio, level)
