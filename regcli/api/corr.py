"""regcli.corr"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Unpack

import numpy as np

from regcli import limits
from regcli.api import arguments
from regcli.api.command import command
from regcli.api.data import open_data
from regcli.api.keywords import CorrKeywords, Data, Names, Sums
from regcli.api.models import level_of, require_no_data
from regcli.choices import CorrelationMethod
from regcli.core.pair_sums import PairTotals
from regcli.design.columns import counts_column, find_columns, left_out, numeric_columns, without_counter
from regcli.design.options import names_in
from regcli.errors import DataError, UsageError
from regcli.estimate.correlations import Correlated, Question, correlate
from regcli.numerals import UNSIGNED
from regcli.reading.dataset import Dataset
from regcli.reading.options import Mentioned
from regcli.results.corr import Correlations, CorrelationsDetail, correlations_of
from regcli.results.pairs import RhoHypothesis
from regcli.words.calls import Option

_ALTERNATIVES = {">": "greater", "<": "less"}


@command
def corr(
    data: Data = None,
    *,
    columns: Names | None = None,
    y: str | int | None = None,
    method: CorrelationMethod = "pearson",
    **keywords: Unpack[CorrKeywords],
) -> Correlations:
    """Each pair of `columns`, by default the numeric ones, on the rows where both are present.

    With `y`, that column against each of the others. `partial` gives each pair given the other columns.
    """
    level = level_of(keywords)
    method = arguments.choice("method", method, CorrelationMethod)
    hypothesis, steps = _hypothesis(keywords.get("test")), bool(keywords.get("steps"))
    if method == "sign":
        for name in ("partial", "test"):
            if keywords.get(name):
                raise UsageError("unable", wanted=Option(f"--{name}"), cause=Option("--method", "sign"))
    if (sums := keywords.get("sums")) is not None:
        require_no_data(data, keywords)
        if (
            columns
            or y
            or method != "pearson"
            or any(map(keywords.get, ("by", "partial", "counts", "two_way")))
        ):
            raise UsageError("model_and_options", given_by=Option("--sums"))
        detail = CorrelationsDetail(Question(["x", "y"], method, with_sums=steps), None, {}, hypothesis)
        return correlations_of(_stated(sums), detail, level)
    if data is None:
        raise TypeError("give the data: a path, a data frame or a dict of columns")
    lists = arguments.NAMES.optional("columns", columns) or ()
    response = arguments.NAME.optional("y", y)
    groups = arguments.NAMES.optional("by", keywords.get("by")) or ()
    mentioned = Mentioned(names_in([*lists, *groups, response or ""]), every=not lists)
    dataset, roles, twins = open_data(data, {"counts": keywords.get("counts")}, keywords, mentioned)
    counts = counts_column(dataset, roles.get("counts"))
    by = [each.name for each in find_columns(dataset, groups)]
    taken = [*by, *([counts, *twins] if counts else [])]
    names = _names(dataset, lists, response, taken)
    question = Question(names, method, counts, by, bool(keywords.get("partial")), response is not None, steps)
    if question.partial and len(names) < 3:
        raise DataError("partial_columns")
    passed_over = {} if lists else left_out(dataset, [*names, *taken])
    detail = CorrelationsDetail(question, dataset, passed_over, hypothesis)
    return correlations_of(correlate(dataset, question), detail, level)


def _names(data: Dataset, lists: Sequence[str], response: str | None, taken: Sequence[str]) -> list[str]:
    """The response comes last."""
    last = [] if response is None else [data.find(response).name]
    needed = 2 - len(last)
    chosen = find_columns(data, lists) or without_counter(
        numeric_columns(data, [*taken, *last], needed), needed
    )
    names = [*(column.name for column in chosen if column.name not in last), *last]
    if len(names) < 2:
        raise DataError("two_columns", file=data.name)
    if len(names) > limits.CORRELATED_COLUMNS:
        raise DataError("corr_columns", limit=limits.CORRELATED_COLUMNS)
    return names


def _hypothesis(test: object) -> RhoHypothesis | None:
    if (text := arguments.TEXT.optional("test", test)) is None:
        return None
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    match = re.fullmatch(rf"(?i)\s*(?:rho|ρ|r)\s*(==?|!=|≠|>|<)\s*([-+]?{UNSIGNED})\s*", plain)
    if not match or not -1 < float(match[2]) < 1:
        raise UsageError("rho", text=text)
    return RhoHypothesis(" ".join(text.split()), float(match[2]), _ALTERNATIVES.get(match[1], "two_sided"))


def _stated(sums: Sums) -> Correlated:
    from regcli.estimate.stated_sums import stated_sums, stated_values

    values = stated_values(sums)
    stated = stated_sums(values, scale_free=True)
    products = stated.products
    units = np.array(products.units[1:2], object), np.array(products.units[2:], object)
    pair = PairTotals.of(products.matrix, 1, 2).correlation(products.weight, None if "r" in values else units)
    return Correlated([()], pair, stated.account, {})
