"""Everything that diagnose measures, from a fit and a second pass over its rows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.distributions import normal_quantile
from regcli.core.residual_tests import Test
from regcli.errors import DataError
from regcli.estimate.checks.residual_checks import ResidualChecks
from regcli.estimate.checks.sample import Sample
from regcli.estimate.drawing import Drawing
from regcli.estimate.fitted import FittedModel
from regcli.estimate.scatter import Points, Scatter
from regcli.report.blocks import Curve, Series

_QUANTILE_BINS = 2048


class Diagnostics(NamedTuple):
    checks: ResidualChecks
    tests: Mapping[str, Test]
    sample: Sample


def diagnostics(fitted: FittedModel, charts: bool) -> Diagnostics:
    estimates = fitted.estimates
    if not estimates.residual_sd[0] > 0:
        raise DataError("no_residuals")
    checks = ResidualChecks(fitted, charts)
    fitted.reduce(checks, checks.sampling.spare)
    df = int(estimates.df_residual[0])
    tests = {
        "breusch_pagan": checks.sums.breusch_pagan,
        "jarque_bera": checks.sums.jarque_bera,
        "curvature": checks.sums.curvature(df),
        "lack_of_fit": checks.replicates.lack_of_fit(int(estimates.rank[0]), df),
    }
    return Diagnostics(checks, tests, checks.sampling.value())


def against(x: Floats, sample: Sample, sd: float) -> Drawing:
    """The weighted residuals of the rows in the sample."""
    scatter = Scatter()
    scatter.merge(Points([x, sample.residuals * sd]))
    return against_fitted(scatter)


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
