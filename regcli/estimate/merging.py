"""Adding the sums of parts gives exactly the sums of the whole."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from regcli.core.exact import ONE, common_unit
from regcli.core.sums import Sums
from regcli.design.expressions import written
from regcli.errors import DataError
from regcli.estimate.model_sums import DesignColumn, ModelSums
from regcli.estimate.spellings import unified
from regcli.reading.account import Account
from regcli.words.calls import Option
from regcli.words.phrase import Joined, Phrase


def merge(parts: Sequence[ModelSums], names: Sequence[object]) -> ModelSums:
    parts = [part.spelled or part for part in parts]
    first = parts[0]
    for part, name in zip(parts, names):
        if _identity(part) != _identity(first):
            raise DataError(
                "different_models", first=names[0], model=_described(first), file=name, other=_described(part)
            )
    if len(parts) > 1 and any(part.model.numbered for part in parts):
        raise DataError("merge_numbered")
    columns = list(dict.fromkeys(column for part in parts for column in _aligned(part, first)))
    groups = list(dict.fromkeys(group for part in parts for group in part.groups))
    column_places = {column: index for index, column in enumerate(columns, 1)}
    group_places = {group: index for index, group in enumerate(groups)}
    unit, size = common_unit(part.products.finest for part in parts), len(columns) + 2
    matrix = np.zeros((len(groups), size, size), object)
    n, dropped = np.zeros((2, len(groups)), np.int64)
    logs = np.zeros(len(groups), object)
    for part in parts:
        rows = [group_places[group] for group in part.groups]
        places = [0, *(column_places[column] for column in _aligned(part, first)), len(columns) + 1]
        matrix[np.ix_(rows, places, places)] += part.products.in_units_of(unit)
        n[rows] += part.n
        dropped[rows] += part.dropped
        logs[rows] += part.log_weights
    ranges = {
        name: (min(part.ranges[name][0] for part in parts), max(part.ranges[name][1] for part in parts))
        for name in first.ranges
    }
    ungrouped = sum(part.ungrouped for part in parts)
    whole = ModelSums(
        first.model,
        columns,
        Sums(matrix, [ONE] * size, unit),
        n,
        dropped,
        logs,
        ranges,
        first.by,
        groups,
        ungrouped,
        decimal_commas=frozenset().union(*(part.decimal_commas for part in parts)),
        declared=_declared(parts),
        zones={name: zone for name in sorted(first.model.dates) if (zone := _latest_zone(parts, name))},
        account=sum((part.account for part in parts), Account()),
        missing=dict(sorted(sum((Counter(part.missing) for part in parts), Counter[str]()).items())),
    )
    return unified(whole)


def _identity(sums: ModelSums) -> object:
    model = sums.model
    return (
        model.response,
        set(model.terms),
        model.intercept,
        model.weights,
        model.counts,
        model.dates,
        sums.by,
    )


def _aligned(part: ModelSums, first: ModelSums) -> list[DesignColumn]:
    """A part's columns, with b:a written as a:b if the first part has it so."""
    terms = {term: term for term in first.model.terms}
    columns = []
    for term, levels in part.columns:
        by_category = dict(zip(term.categories, levels))
        columns.append(DesignColumn(terms[term], tuple(by_category[c] for c in terms[term].categories)))
    return columns


def _latest_zone(parts: Sequence[ModelSums], name: str) -> float:
    return max((part.ranges.get(name, (0, 0))[1], part.zones.get(name, 0.0)) for part in parts)[1]


def _declared(parts: Sequence[ModelSums]) -> dict[str, list[str]]:
    """The first part's order, and then any levels that only later ones declare."""
    declared: dict[str, list[str]] = {}
    for part in parts:
        for name, levels in part.declared.items():
            declared[name] = list(dict.fromkeys([*declared.get(name, ()), *levels]))
    return declared


def _described(sums: ModelSums) -> Joined:
    model = sums.model
    values = {
        "--weights": model.weights and written(model.weights),
        "--counts": model.counts,
        "-g": ",".join(sums.by),
    }
    dates = [Phrase("read.days", columns=sorted(model.dates))] if model.dates else []
    return Joined(
        [model.formula(), *(Option(flag, value) for flag, value in values.items() if value), *dates]
    )
