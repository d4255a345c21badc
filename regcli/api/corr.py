"""regcli.corr"""

from typing import Unpack

from regcli import limits
from regcli.api import arguments
from regcli.api.command import command
from regcli.api.data import as_inputs, open_inputs, open_memory, read_options
from regcli.api.keywords import Data, DataKeywords, Names
from regcli.api.models import is_name, level_of
from regcli.choices import CorrelationMethod
from regcli.design.choice import (
    counts_column,
    find_columns,
    left_out,
    names_in,
    numeric_columns,
    without_counter,
)
from regcli.errors import DataError, UsageError
from regcli.estimate.correlations import correlate
from regcli.results.corr import Correlations, correlations_of
from regcli.words.calls import Option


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
    reading, two_way, counts = read_options(keywords), bool(keywords.get("two_way")), keywords.get("counts")
    beside = {} if counts is None or is_name(counts) else {"counts": counts}
    if (inputs := as_inputs(data)) is None:
        dataset, given_names = open_memory(data, beside, reading, two_way)
        counts = given_names.get("counts", counts)
    elif beside:
        raise UsageError("column_beside_file", option=Option("--counts"))
    else:
        dataset = open_inputs(inputs, reading, two_way, names_in(lists))
    counts = counts_column(dataset, None if counts is None else str(counts))
    taken = [counts] if counts else []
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
