"""regcli.correlation_table"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Unpack, cast

from regcli.api import arguments
from regcli.api.command import command
from regcli.api.keywords import Column, ColumnKeywords, Data, ModelKeywords
from regcli.api.models import open_model
from regcli.choices import ClassRule, Side
from regcli.errors import DataError
from regcli.estimate.scatter import Scatter
from regcli.estimate.tabulation import AxisRule, tabulate, x_and_y
from regcli.results.table import CorrelationTable, table_of

_NEITHER = None, None


@command
def correlation_table(
    data: Data = None,
    y: Column = None,
    *,
    bins: int | Sequence[int | None] | None = None,
    width: float | Sequence[float | Fraction | None] | None = None,
    start: float | Sequence[float | Fraction | None] | None = None,
    rule: ClassRule | None = "sturges",
    closed: Side | None = "left",
    steps: bool = False,
    **keywords: Unpack[ColumnKeywords],
) -> CorrelationTable:
    """The correlation table of two columns.

    `bins`, `width` and `start` are one value, or one for x and one for y.
    """
    qc = arguments.choice("rule", rule or "sturges", ClassRule) == "qc"
    right = arguments.choice("closed", closed or "left", Side) == "right"
    per_axis = zip(
        arguments.BINS.optional("bins", bins) or _NEITHER,
        arguments.WIDTHS.optional("width", width) or _NEITHER,
        arguments.STARTS.optional("start", start) or _NEITHER,
    )
    rules = [AxisRule(*given, qc, right) for given in per_axis]
    problem = open_model(data, y, cast(ModelKeywords, keywords))
    model = problem.choice.model
    if not (model.is_line and model.intercept and len(model.terms[0].factors) == 1):
        raise DataError("one_x", command="table", names=[term.name() for term in model.terms])
    pairs = Scatter(x_and_y)
    fitted = problem.fit(pairs)
    return table_of(fitted, tabulate(fitted, pairs, rules, problem.data.midpoints), steps)
