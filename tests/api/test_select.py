"""regcli select."""

from itertools import combinations

import numpy as np
import pytest
from support import DATA, HALD, PARTS, estimates, notices, refusal, result, table, text


def test_hald_cement_as_the_textbooks_have_it():
    got = result("select", HALD)
    trace = [(step["action"], step["term"], round(step["statistic"], 2)) for step in got["steps"]]
    assert trace == [("add", "x4", 22.8), ("add", "x1", 108.22), ("add", "x2", 5.03), ("remove", "x4", 1.86)]
    assert got["fit"]["coefficients"] == result("fit", HALD, "-x", "x1,x2")["coefficients"]
    assert "optimistic" in notices(got)
    assert result("select", HALD, "--method", "forward")["selected"] == ["x1", "x2", "x4"]
    assert result("select", HALD, "--method", "backward")["selected"] == ["x1", "x2"]
    assert result("select", HALD, "--f-in", 6)["selected"] == ["x1", "x4"]


def test_best_subsets_match_brute_force():
    rng = np.random.default_rng(5)
    x = (rng.normal(size=(40, 8)) + rng.normal(size=(40, 1))).round(2)
    y = (x @ rng.normal(0, 0.4, 8) + rng.normal(size=40)).round(2)

    def rss(subset):
        design = np.c_[np.ones(40), x[:, list(subset)]]
        return np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2)

    got = result("select", "--method", "all", data=table([*"abcdefgh", "y"], np.c_[x, y]))["subsets"]
    for size, ours in enumerate(got):
        best = min(combinations(range(8), size), key=rss)
        assert ours["terms"] == ["abcdefgh"[index] for index in best]
        assert ours["cp"] == pytest.approx(rss(best) / (rss(range(8)) / 31) - 40 + 2 * (size + 1))
    assert len(got) == 9


def test_twenty_terms_and_the_limit():
    rng = np.random.default_rng(2)
    x = rng.normal(size=(200, 25)).round(2)
    names = [f"v{j}" for j in range(25)]
    data = table([*names, "y"], np.c_[x, (3 * x[:, 2] - 2 * x[:, 17] + rng.normal(size=200)).round(2)])
    assert result("select", "--method", "all", "-x", ",".join(names[:20]), data=data)["subsets"][2][
        "terms"
    ] == ["v2", "v17"]
    assert "at most 24 terms" in refusal("select", "--method", "all", data=data, status=2)


def test_subsets_of_an_ill_conditioned_polynomial():
    got = result("select", DATA / "nist" / "Wampler2.csv", "--degree", 7, "--method", "all")
    assert got["selected"] == ["x", "x^2", "x^3", "x^4", "x^5"]


@pytest.mark.parametrize("method", ["stepwise", "forward", "backward", "all"])
def test_an_interaction_needs_its_main_effects(method):
    rng = np.random.default_rng(4)
    a, b = rng.normal(size=(2, 80)).round(2)
    data = table("aby", np.c_[a, b, (a + 2 * a * b + rng.normal(0, 0.1, 80)).round(3)])
    chosen = result("select", "--formula", "y ~ a*b", "--method", method, data=data)["selected"]
    assert "a:b" not in chosen or chosen == ["a", "b", "a:b"]
    assert method not in ("backward", "all") or "a:b" in chosen


def test_a_category_enters_whole_and_rows_are_fixed():
    got = result("select", PARTS, "-x", "speed,grain,moisture,line")
    assert "line" in got["selected"] and len(got["fit"]["coefficients"]) == 6
    got = result(
        "select", "-x", "a,b", data="a,b,y\n1,5,1.1\n2,NA,2\n3,6,2.9\n4,4,4.1\n5,5,5\n7,6,7.1\n8,4,7.9\n"
    )
    assert (got["selected"], got["fit"]["n"]) == (["a"], 6)


def test_nothing_may_be_selected():
    got = result("select", data="x,y\n1,1\n2,3\n3,3\n4,1\n")
    assert (got["selected"], estimates(got["fit"])) == ([], [2])


@pytest.mark.parametrize("method", ["stepwise", "forward", "backward", "all"])
def test_a_square_enters_with_its_parent(method):
    x = np.arange(-5.0, 6)
    data = table("xy", zip(x, x**2 + np.random.default_rng(0).normal(0, 0.4, 11).round(2)))
    got = result("select", "--formula", "y ~ x + I(x^2)", "--method", method, data=data)
    assert len(got["selected"]) == 2 and got["fit"]["r_squared"] > 0.99


def test_no_verdict_follows_selection():
    assert "is significant" in text("fit", HALD, "-x", "x1,x2")
    assert "is significant" not in text("select", HALD)
