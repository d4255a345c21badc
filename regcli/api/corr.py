"""regcli.corr"""

from typing import Unpack

from regcli import limits
from regcli.api import arguments
from regcli.api.command import command
from regcli.api.data import open_data
from regcli.api.keywords import Data, DataKeywords, Names
from regcli.api.models import level_of
from regcli.choices import CorrelationMethod
from regcli.design.choice import (
    counts_column,
    find_columns,
    left_out,
    names_in,
    numeric_columns,
    without_counter,
)
from regcli.errors import DataError
from regcli.estimate.correlations import correlate
from regcli.results.corr import Correlations, correlations_of


@command
def corr(
    data: Data,
    *,
    columns: Names | None = None,
    method: CorrelationMethod = "pearson",
    level: float | None = None,
    **keywords: Unpack[DataKeywords],
) -> Correlations:
    """Each pair of `columns`, by default the numeric ones, on the rows where both are present."""
    level, method = level_of({"level": level}), arguments.choice("method", method, CorrelationMethod)
    lists = arguments.NAMES.optional("columns", columns) or ()
    dataset, roles, twins = open_data(data, {"counts": keywords.get("counts")}, keywords, names_in(lists))
    counts = counts_column(dataset, roles.get("counts"))
    taken = [counts, *twins] if counts else []
    chosen = find_columns(dataset, lists) or without_counter(numeric_columns(dataset, taken, 2), 2)
    names = [column.name for column in chosen]
    if len(names) < 2:
        raise DataError("two_columns", file=dataset.name)
    if len(names) > limits.CORRELATED_COLUMNS:
        raise DataError("corr_columns", limit=limits.CORRELATED_COLUMNS)
    correlated = correlate(dataset, names, counts, ranks=method == "spearman")
    return correlations_of(
        correlated, dataset, method, level, {} if lists else left_out(dataset, [*names, *taken])
    )
