"""agree, against R's mcr."""

import json
from unittest import mock

import numpy as np
import pytest
from support import DATA, PARTS, refusal, result, table, text

import regcli

CASES = json.loads((DATA / "lab.json").read_text())["agree"]
X = np.linspace(2, 40, 40).round(1)
NOISE = np.random.default_rng(3).normal(0, 0.2, 40)


@pytest.mark.parametrize("case", CASES, ids=lambda case: len(case["x"]))
def test_both_lines_in_decimals(case):
    x, y = np.array(case["x"]) / 10, np.array(case["y"]) / 10
    got = result("agree", "--ratio", 2, data=table(["old", "new"], zip(x, y)))
    for method in ("passing_bablok", "deming"):
        found = [list(got[method][term].values()) for term in ("intercept", "slope")]
        assert np.array(found) * [[10], [1]] == pytest.approx(np.array(case[method]), abs=1e-9)
    mean, sd = np.mean(y - x), np.std(y - x, ddof=1)
    assert [got["differences"][key] for key in ("mean", "sd", "lower", "upper")] == pytest.approx(
        [mean, sd, mean - 1.959964 * sd, mean + 1.959964 * sd], abs=1e-6
    )


def test_the_draw_does_not_decide_the_answer():
    case = CASES[-1]
    with mock.patch("regcli.core.passing_bablok._MOST_DRAWN", 50):
        slope = regcli.agree(case["x"], case["y"]).passing_bablok.slope
    assert list(slope.entries().values()) == pytest.approx(case["passing_bablok"][1])


@pytest.mark.parametrize(
    ("y", "verdict"),
    [
        (X, "No bias"),
        (X + 2, "has a constant bias"),
        (1.2 * X, "has a proportional bias"),
        (1.2 * X + 2, "has both"),
    ],
)
def test_the_verdict(y, verdict):
    assert verdict in text("agree", data=table("ab", zip(X, (y + NOISE).round(1)))).splitlines()[0]


def test_three_samples_settle_nothing():
    assert "too few" in text("agree", data=table("ab", [(1, 1.4), (2, 2.9), (3, 4.1)]))


def test_above_its_limit_only_passing_bablok_is_left_out():
    with mock.patch("regcli.limits.RANKED_PAIRS", 10):
        got = regcli.agree(X, 2 * X)
    assert (
        got.passing_bablok is None
        and got.deming.slope.estimate == pytest.approx(2)
        and "many_pairs" in got.notices
    )


def test_refusals():
    assert "-x" in refusal("agree", PARTS)
    assert "does not rise" in refusal("agree", data=table("ab", zip(X, -X)))


def test_an_offset_over_a_narrow_range_is_a_bias():
    x = 140 + 5 * NOISE[::-1]
    assert "is biased against" in text(
        "agree", data=table("ab", zip(x.round(1), (x + 5 + 5 * NOISE).round(1)))
    )


def test_a_reference_that_comes_second_is_not_taken_for_the_method():
    rows = list(zip(X, (X + NOISE).round(1)))
    assert "-x reference" in refusal("agree", data=table(["new", "reference"], rows))
    assert result("agree", data=table(["lab", "refractometer"], rows))["x"] == "lab"


def test_a_run_of_ties_is_not_taken_for_precision():
    x = np.arange(1, 41)
    y = x + np.isin(x, [7, 29]) - np.isin(x, [12, 33])
    assert "So many results are tied" in " ".join(text("agree", data=table("ab", zip(x, y))).split())


def test_deming_is_mentioned_only_where_it_disagrees():
    def report(y):
        return " ".join(text("agree", data=table("ab", zip(X, y.round(2)))).split())

    # One gross error widens Deming's jackknife, and leaves the ranks almost alone.
    biased = 1.05 * X + NOISE
    assert "another verdict" not in report(biased)
    assert "another verdict" in report(np.where(X.max() == X, 20, biased))
