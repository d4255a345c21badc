"""Everything that diagnose measures, from a fit and a second pass over its rows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from regcli.core.distributions import normal_quantile
from regcli.core.f_test import p_values
from regcli.core.residual_tests import Test
from regcli.errors import DataError
from regcli.estimate.drawing import Drawing
from regcli.estimate.fitted import FittedModel
from regcli.estimate.residual_checks import ResidualChecks
from regcli.estimate.scatter import Scatter
from regcli.estimate.selection import Selector
from regcli.report.blocks import Curve, Series

_QUANTILE_BINS = 2048


class TermCheck(NamedTuple):
    """The F test for dropping a term, and its variance inflation factor."""

    term: str
    df: int
    statistic: float
    p_value: float
    vif: float


class Diagnostics(NamedTuple):
    checks: ResidualChecks
    tests: Mapping[str, Test]
    terms: list[TermCheck]


def diagnostics(fitted: FittedModel, charts: bool) -> Diagnostics:
    estimates = fitted.estimates
    if not estimates.residual_sd[0] > 0:
        raise DataError("no_residuals")
    checks = fitted.reduce(ResidualChecks(fitted, charts))
    df = int(estimates.df_residual[0])
    tests = {
        "breusch_pagan": checks.sums.breusch_pagan,
        "jarque_bera": checks.sums.jarque_bera,
        "curvature": checks.sums.curvature(df),
        "lack_of_fit": checks.replicates.lack_of_fit(int(estimates.rank[0]), df),
    }
    return Diagnostics(checks, tests, _term_checks(fitted))


def _term_checks(fitted: FittedModel) -> list[TermCheck]:
    selector = Selector(fitted)
    submodels = selector.submodels
    smaller = submodels.dropping(submodels.terms)
    tests = [selector.f_test(smaller[term], selector.full) for term in submodels.terms]
    return [
        TermCheck(term.name(), test.df, test.statistic, p_value, vif)
        for term, test, p_value, vif in zip(fitted.model.terms, tests, p_values(tests), submodels.inflation())
    ]


def against_fitted(scatter: Scatter) -> Drawing:
    return Drawing(list(scatter.series()), [Curve(scatter.extents[0], np.zeros(2))], scatter.binned)


def against_normal(scatter: Scatter) -> Drawing:
    """A fine histogram stands in for sorting. A bin is drawn at its first, middle and last rank."""
    bins = scatter.bins(2, _QUANTILE_BINS)
    counts = scatter.tally(lambda chunk: bins.index(chunk[2]), bins.count)
    ends, n = np.cumsum(counts), int(counts.sum())
    ranks = np.unique(np.concatenate([ends - counts + 1, ends - counts // 2, ends])[np.tile(counts > 0, 3)])
    offset = 3 / 8 if n <= 10 else 1 / 2
    x = np.array([normal_quantile((rank - offset) / (n + 1 - 2 * offset)) for rank in ranks.tolist()])
    points = Series(None, x, bins.centres[np.searchsorted(ends, ranks)], np.zeros(len(x)))
    return Drawing([points], [Curve(x[[0, -1]], x[[0, -1]])], binned=False)
