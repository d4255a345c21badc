"""regcli corr, against SciPy."""

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats
from support import blocks_of, notices, result, table


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_pairs(method, gaps):
    rng = np.random.default_rng(3)
    data = (rng.normal(size=(120, 4)) + rng.normal(size=(120, 1))).round(1)
    data[rng.random(data.shape) < gaps] = np.nan
    with blocks_of(300):
        got = result("corr", "--method", method, "--level", 0.9, data=table("abcd", data))["pairs"]
    for pair, (a, b) in zip(got, combinations(data.T, 2), strict=True):
        shared = ~np.isnan(a + b)
        a, b = (
            stats.rankdata(column[shared]) if method == "spearman" else column[shared] for column in (a, b)
        )
        want = stats.pearsonr(a, b)
        assert [pair[key] for key in ("n", "r", "p_value", "conf_low", "conf_high")] == pytest.approx(
            [shared.sum(), *want, *want.confidence_interval(0.9)], rel=1e-11, abs=0
        )


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_what_does_not_exist(method):
    got = result("corr", "-c", "a,b,c,d", "--method", method, data="a,b,c,d\n1,2,5,\n2,4,5,\n4,8,5,\n")
    assert [(pair["n"], pair["r"], pair["conf_low"]) for pair in got["pairs"][:3]] == [
        (3, 1, None),
        (3, None, None),
        (0, None, None),
    ]
    assert "no r if a column is constant" in notices(got)


@pytest.mark.parametrize("y", [[1, 2, 3, 4], [2, 1, 4, 3, 5, 7, 6], [1, 1, 3, 2, 3, 5], [5, 4, 2, 3, 1]])
def test_spearman_on_few_rows_counts_the_permutations(y):
    x, ranks = np.arange(len(y)) - (len(y) - 1) / 2, stats.rankdata(y)
    exact = np.mean(np.abs(np.array(list(permutations(ranks))) @ x) >= abs(ranks @ x) - 1e-9)
    (pair,) = result("corr", "--method", "spearman", data=table("xy", zip(x, y)))["pairs"]
    assert pair["p_value"] == pytest.approx(exact)
