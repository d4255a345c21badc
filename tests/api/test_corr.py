"""regcli corr, against SciPy."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import PARTS, blocks_of, notices, result, table, text

import regcli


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


FRAME = pd.read_csv(PARTS)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_partial_correlations_are_those_of_residuals_on_whole_rows(method):
    frame = FRAME.drop(columns="line")
    frame.loc[2, "moisture"] = None
    whole = frame.dropna() if method == "pearson" else frame.dropna().rank()
    for pair in regcli.corr(frame, partial=True, method=method).pairs:
        others = whole.drop(columns=[pair.a, pair.b]).assign(one=1).to_numpy()
        both = whole[[pair.a, pair.b]].to_numpy()
        r = np.corrcoef((both - others @ np.linalg.lstsq(others, both)[0]).T)[0, 1]
        t = r * np.sqrt(40 / (1 - r * r))
        assert (pair.n, pair.r, pair.statistic, pair.p_value) == pytest.approx(
            (44, r, t, 2 * stats.t.sf(abs(t), 40))
        )
        assert pair.conf_high == pytest.approx(np.tanh(np.arctanh(r) + stats.norm.ppf(0.975) / np.sqrt(39)))
    assert regcli.corr(whole.assign(twice=2 * whole.speed), partial=True).pairs[0].r is None


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_groups_and_one_column_against_the_rest(method):
    frame = FRAME.assign(line=FRAME.line.map({"A": "1", "B": "2", "C": "3"}))
    frame.loc[::4, "grain"] = None
    spelled = frame.assign(line=[label + ".0" * (row % 2) for row, label in enumerate(frame.line)])
    pairs = result("corr", "-g", "line", "-y", "speed", "--method", method, data=spelled.to_csv(index=False))[
        "pairs"
    ]
    assert len(pairs) == 9
    for pair in pairs:
        rows = frame[frame.line == pair["group"]["line"]]
        assert pair["b"] == "speed" and pair["r"] == pytest.approx(rows[pair["a"]].corr(rows.speed, method))


def test_rho_is_tested_by_fishers_z():
    z = (np.arctanh(FRAME.speed.corr(FRAME["size"])) - np.arctanh(0.3)) * np.sqrt(42)
    for sign, p_value in (("=", 2 * stats.norm.sf(z)), (">", stats.norm.sf(z)), ("<", stats.norm.cdf(z))):
        test = regcli.corr(FRAME, columns=["speed", "size"], test=f"rho {sign} 0.3").pairs[0].test
        assert (test.statistic, test.p_value) == pytest.approx((z, p_value))


@pytest.mark.parametrize("rows", [44, 45])
def test_the_sign_tests_count_without_ties(rows):
    x, y = FRAME.moisture[:rows].round(), FRAME["size"][:rows]
    (pair,) = regcli.corr({"x": x, "y": y}, method="sign").pairs
    products = (x - x.median()) * (y - y.median()), x.diff() * y.diff()
    for wave, signs in zip((pair.large_wave, pair.small_wave), products):
        agree, disagree = int((signs > 0).sum()), int((signs < 0).sum())
        assert (wave.agree, wave.disagree) == (agree, disagree)
        assert wave.p_value == pytest.approx(stats.binomtest(agree, agree + disagree).pvalue)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_many_columns_with_gaps_in_groups(method):
    rng = np.random.default_rng(12)
    values = (rng.normal(size=(400, 60)) + rng.normal(size=(400, 1))).round(1)
    values[rng.random(values.shape) < np.linspace(-0.1, 0.3, 60)] = np.nan
    frame = pd.DataFrame(values).add_prefix("v").assign(g=rng.choice(["p", "q"], 400))
    with blocks_of(30_000):
        got = result("corr", "--method", method, "-g", "g", data=frame.to_csv(index=False))["pairs"]
    upper = np.triu_indices(60, 1)
    parts = [rows.drop(columns="g") for _, rows in frame.groupby("g", sort=False)]
    r = np.concatenate([rows.corr(method).to_numpy()[upper] for rows in parts])
    n = np.concatenate([(rows.notna().T.astype(int) @ rows.notna()).to_numpy()[upper] for rows in parts])
    assert [pair["r"] for pair in got] == pytest.approx(r, abs=1e-13)
    assert [pair["n"] for pair in got] == n.tolist()


def test_an_offset_costs_no_digit_even_with_gaps():
    rng = np.random.default_rng(13)
    a, b, c = rng.integers(0, 50, size=(3, 40))
    rows = [(10**17 + int(p), f"{q}e-40", "" if r < 9 else r) for p, q, r in zip(a, b, c)]
    got = [pair["r"] for pair in result("corr", "-c", "a,b,c", data=table("abc", rows))["pairs"]]
    pairs = [(a, b), (a[c >= 9], c[c >= 9]), (b[c >= 9], c[c >= 9])]
    assert got == pytest.approx([stats.pearsonr(*pair)[0] for pair in pairs], rel=1e-13)


def test_a_wide_report_lists_the_strongest_pairs():
    frame = pd.DataFrame(np.random.default_rng(14).normal(size=(50, 60)).round(2)).add_prefix("v")
    frame["v41"] = -frame.v17 + frame.v41 / 10
    lines = text("corr", data=frame.to_csv(index=False)).splitlines()
    pairs = [line.split()[:2] for line in lines if line.lstrip().startswith("v") and "." in line]
    assert len(pairs) == 100 and pairs[0] == ["v17", "v41"]


def test_pairs_hold_what_they_can_be_asked_for():
    pairs = regcli.corr(PARTS).pairs
    assert ("size", "speed") in pairs and pairs[2] in pairs
    assert ("size", "line") not in pairs and () not in pairs
