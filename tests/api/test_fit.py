"""regcli fit: the screen, weights and counts, and what does not exist."""

import re

import numpy as np
import pytest
from support import (
    DATA,
    PARTS,
    SO2,
    estimates,
    exact_fit,
    leaves,
    notices,
    refusal,
    result,
    table,
    text,
)

SMALL = DATA / "small"


def test_the_textbook_exercise_fits_one_screen():
    screen = text("fit", SO2)
    assert screen.startswith(
        "no2 = 14.0865 + 0.556391·so2\nThe correlation is positive and significant at the 1% level"
    )
    for part in (
        "9921.83",
        "4978.82",
        "4943.01",
        "22.1594**",
        "4.30",
        "7.95",
        "hour (row counter)",
        "S_xy = 8948.42",
    ):
        assert part in screen
    assert len(screen.splitlines()) <= 24


def test_steps_show_the_sums():
    x, y = np.loadtxt(SO2, int, delimiter=",", skiprows=1).T[1:]
    screen = text("fit", SO2, "--steps")
    assert f"Σx² = {x @ x}   Σy² = {y @ y}   Σxy = {x @ y}" in screen
    assert f"{x.sum()}·b₀ + {x @ x}·b₁ = {x @ y}" in screen
    assert f"s_xy = S_xy/n = 8948.42/24 = {np.cov(x, y, bias=True)[0, 1]:.6g}" in screen
    assert "y - 33.5833 = 0.556391·(x - 35.0417)" in screen


def test_steps_and_standardised_slopes_for_several_x():
    data = np.loadtxt(PARTS, delimiter=",", skiprows=1, usecols=[0, 1, 2, 4])
    s = np.cov(data.T) * 44
    assert f"{s[0, 0]:.6g}·b₁ + {s[0, 1]:.6g}·b₂ + {s[0, 2]:.6g}·b₃ = {s[0, 3]:.6g}" in text(
        "fit", PARTS, "--steps"
    )
    r = np.corrcoef(data.T)
    got = [item["standardized"] for item in result("fit", PARTS)["coefficients"][1:]]
    assert got == pytest.approx(np.linalg.solve(r[:3, :3], r[:3, 3]))


def test_the_conclusion_follows_sign_and_p():
    assert "negative and significant at the 5% level" in text(
        "fit", data=table("xy", enumerate([6, 4, 5, 2, 3, 1]))
    )
    assert "positive" not in (report := text("fit", data=table("xy", enumerate([1, 3, 2, 2]))))
    assert "No correlation is shown" in report
    assert "有意水準5%で、相関があるとはいえません" in text(
        "fit", "--lang", "ja", data=table("xy", enumerate([1, 3, 2, 2]))
    )


@pytest.mark.parametrize(
    ("name", "words", "said"),
    [
        ("constant_y", [], "y is constant"),
        ("two_points", [], "No degrees of freedom"),
        ("collinear", ["-x", "x,z"], "No estimate for z"),
        ("zero_padded", [], "The fit is exact"),
    ],
)
def test_what_does_not_exist_is_null_with_a_reason(name, words, said):
    got = result("fit", SMALL / f"{name}.csv", *words)
    assert got["coefficients"][-1]["p_value"] is None
    assert said in notices(got)
    assert not re.search(
        r"\b(nan|inf|None)\b", text("fit", SMALL / f"{name}.csv", *words, "--steps", "--plot")
    )


def test_no_slope_is_an_error():
    assert "dose is constant" in refusal("fit", SMALL / "constant_x.csv")
    assert "only one row" in refusal("fit", data="x,y\n1,2\n")
    assert "no row has a value" in refusal("fit", data="x,y\n1,\n,2\n")


def test_through_the_origin_is_labelled():
    assert "uncentred R²" in text("fit", SO2, "--no-intercept")


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        (["fit"], ["n", "aic", "coefficients"]),
        (["fit", "--robust", "hc1"], ["n", "aic", "coefficients"]),
        (["corr"], ["pairs"]),
        (["corr", "--method", "spearman"], ["pairs"]),
        (["table"], ["n", "counts"]),
        (["diagnose"], ["n", "press", "breusch_pagan", "jarque_bera", "durbin_watson", "curvature"]),
    ],
)
def test_counts_are_repeated_rows(words, keys):
    rows = [(1, 1, 3), (2, 3, 1), (9, 9, 0), (3, 2, 2), (5, 5, 4), (5, 4, 1)]
    counted = result(*words, "--counts", "f", data=table("abf", rows))
    repeated = result(*words, data=table("ab", [row[:2] for row in rows for _ in range(row[2])]))
    for key in keys:
        assert repeated[key]
        if words == ["diagnose"] or key == "coefficients":
            assert leaves(counted[key]) == pytest.approx(leaves(repeated[key]))
        else:
            assert counted[key] == repeated[key]
    assert counted.get("lack_of_fit") == repeated.get("lack_of_fit")


def test_weights_and_counts_are_checked():
    assert "line 3" in refusal("fit", "--weights", "w", data="x,y,w\n1,1,1\n2,3,-1\n3,2,1\n")
    assert "1.5 is not a count" in refusal("fit", "--counts", "w", data="x,y,w\n1,1,1\n2,3,1.5\n3,2,1\n")
    assert 'line 2, column "a": log(a) has no finite value at 0' in refusal(
        "fit", "--formula", "b ~ log(a)", data="a,b\n0,1\n1,2\n"
    )
    got = result("fit", "--weights", "w", data="x,y,w\n1,1,0.5\n2,3,2\n9,9,0\n3,2,0.1\n")
    assert (got["n"], estimates(got)) == (
        3,
        list(map(float, exact_fit([[1, 2, 3]], [1, 3, 2], ["0.5", 2, "0.1"])[0])),
    )


def test_the_verdict_follows_the_robust_covariance():
    data = table("xy", zip([1, 2, 3, 4, 5, 6, 7, 8, 30], [3, 1, 4, 2, 3, 1, 4, 2, 20]))
    assert "significant at the 1% level" in text("fit", data=data).splitlines()[1]
    got = result("fit", "--robust", "hc3", data=data)
    assert (
        got["wald"]["p_value"] == pytest.approx(got["coefficients"][1]["p_value"])
        and got["wald"]["p_value"] > 0.05
    )
    assert "not significant" in text("fit", "--robust", "hc3", data=data).splitlines()[1]


def test_renaming_a_level_changes_no_test():
    rng = np.random.default_rng(0)
    x, machine = rng.uniform(100, 110, 30).round(1), np.arange(30) % 3
    y = (x + 27 * machine + rng.normal(size=30)).round(2)
    first, second = (
        result("fit", "--formula", "y ~ x*m", data=table("xmy", zip(x, np.array(list(names))[machine], y)))[
            "terms"
        ]
        for names in ("ABC", "ZBC")
    )
    assert [item["statistic"] for item in first] == pytest.approx([item["statistic"] for item in second])
    assert first[1]["p_value"] < 1e-20


def test_multiple_r_is_never_negative():
    data = table("xy", zip([1, 2, 3, 4, 5], [9, 7, 6, 3, 2]))
    assert result("fit", data=data)["r"] < 0 < result("fit", "--degree", 2, data=data)["r"]
    assert result("fit", "-x", "g", data=table("gy", zip("aabb", [9, 8, 2, 1])))["r"] > 0
