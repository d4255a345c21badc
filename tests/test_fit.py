"""regcli fit: the screen, the choice of columns, formulas, and what does not exist."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DATA,
    PARTS,
    SO2,
    blocks_of,
    estimates,
    exact_fit,
    notices,
    refusal,
    result,
    run,
    table,
    text,
)

SMALL = DATA / "small"


def terms(document):
    return [item["term"] for item in document["coefficients"]]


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
    ("header", "first", "response", "chosen"),
    [
        ("dose,b,c", [1, 2, 3, 4], "c", ["dose", "b"]),
        ("run,b,c", [1, 2, 3, 4], "c", ["b"]),
        (",b,c", [1, 2, 3, 4], "c", ["b"]),
        ("a,b,c", [2, 1, 3, 5], "c", ["a", "b"]),
        ("id,b,c", [2, 1, 4, 3], "c", ["b"]),
        ("Y,b,c", [2, 1, 3, 5], "Y", ["b", "c"]),
        ("a,X,c", [2, 1, 3, 5], "c", ["a", "X"]),
        ("a,X,Y", [2, 1, 3, 5], "Y", ["X"]),
    ],
)
def test_default_columns(header, first, response, chosen):
    got = result("fit", data=table(header.split(","), zip(first, [5, 3, 8, 1], [2, 7, 1, 9])))
    assert (got["response"], terms(got)[1:]) == (response, chosen)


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
    "words",
    [
        ["fit"],
        ["fit", "--robust", "hc1"],
        ["corr"],
        ["corr", "--method", "spearman"],
        ["table"],
        ["diagnose"],
    ],
)
def test_counts_are_repeated_rows(words):
    rows = [(1, 1, 3), (2, 3, 1), (9, 9, 0), (3, 2, 2), (5, 5, 4), (5, 4, 1)]
    counted = result(*words, "--counts", "f", data=table("abf", rows))
    repeated = result(*words, data=table("ab", [row[:2] for row in rows for _ in range(row[2])]))
    for key in (
        "n",
        "aic",
        "durbin_watson",
        "press",
        "breusch_pagan",
        "jarque_bera",
        "lack_of_fit",
        "counts",
        "pairs",
    ):
        assert counted.get(key) == (
            pytest.approx(repeated[key]) if words == ["diagnose"] and key in repeated else repeated.get(key)
        )
    for ours, theirs in zip(counted.get("coefficients", []), repeated.get("coefficients", [])):
        assert ours == pytest.approx(theirs)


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


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("size ~ speed:grain + moisture + speed", ["moisture", "speed", "speed:grain"]),
        ("size ~ speed*line", ["speed", "line[B]", "line[C]", "speed:line[B]", "speed:line[C]"]),
        ("size ~ speed:line", ["speed:line[A]", "speed:line[B]", "speed:line[C]"]),
        ("size ~ . - grain", ["speed", "moisture"]),
        ("size ~ speed^2 + I(speed^2) + I((grain - 5)^2)", ["speed^2", "I((grain - 5)^2)"]),
        ("SIZE ～ `speed`＋I(-grain*2)", ["speed", "I(-grain*2)"]),
        ("size ~ 1", []),
    ],
)
def test_formula_terms(formula, names):
    assert terms(result("fit", PARTS, "--formula", formula)) == ["(Intercept)", *names]


def test_names_with_units_need_no_quotes():
    data = "温度（℃）,flow rate,D-N,収率(%)\n1,5,2,1\n2,3,1,3\n3,8,1,2\n4,1,7,5\n6,2,3,4\n"
    got = result("fit", "--formula", "log(収率(%)) ~ 温度(℃) + flow rate + D-N", data=data)
    assert terms(got)[1:] == ["温度（℃）", "flow rate", "D-N"]


def test_levels_are_sorted_and_may_come_last():
    rows = [("b", 10, 1), (" b", 2, 3), ("C", 2, 6), ("NA", 2, 9)] * 500 + [("a", 10, 0)]
    with blocks_of(500):
        got = result("fit", "-x", "g", "-y", "y", data=table("gdy", rows))
    assert (terms(got)[1:], estimates(got), got["dropped"]) == (["g[b]", "g[C]"], [0, 2, 6], 500)
    assert terms(result("fit", "--formula", "y ~ C(d)", data=table("gdy", rows)))[1:] == ["C(d)[10]"]


def test_two_categories_interact():
    means = {("a", "p"): 1, ("b", "p"): 3, ("a", "q"): 6, ("b", "q"): 20, ("a", "r"): 2}
    rows = [(*cell, mean + noise) for cell, mean in means.items() for noise in (-1, 1)]
    got = result("fit", "--formula", "y ~ g*h", data=table("ghy", rows))
    assert dict(zip(terms(got), estimates(got))) == {
        "(Intercept)": 1, "g[b]": 2, "h[q]": 5, "h[r]": 1, "g[b]:h[q]": 12, "g[b]:h[r]": None,
    }  # fmt: skip


def test_a_formula_is_never_run(tmp_path):
    done = run("fit", PARTS, "--formula", f"size ~ __import__('os').mkdir('{tmp_path}/made')")
    assert done.exit_code in (1, 2) and not list(tmp_path.iterdir())


WORDS = [
    *"~~++-*/^:().`,01",
    "2",
    "0.5",
    "1e99",
    "size",
    "speed",
    "grain",
    "line",
    "log(",
    "I(",
    "C(",
    "exp(",
    "poly(",
    " ",
    "**",
    "é",
]


@given(
    st.sampled_from(["", "size ~ ", "size ~ speed + "]),
    st.lists(st.sampled_from(WORDS), max_size=12),
    st.booleans(),
)
def test_any_formula_ends_in_a_result_or_a_clear_error(start, words, as_weights):
    option = ["--weights=" + "".join(words)] if as_weights else ["--formula=" + start + "".join(words)]
    done = run("fit", PARTS, *option)
    assert done.stdout if done.exit_code == 0 else done.stderr.startswith("Error: ")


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


def test_a_guessed_response_is_said_first_or_refused():
    rows = [[5, 2, 2001], [3, 7, 2003], [8, 1, 2002], [1, 9, 2007], [4, 4, 2005]]
    assert text("fit", data=table("abc", rows)).startswith("Taking c,")
    for name in ("year", "Day", "sample_id", "月"):
        assert "-y" in refusal("fit", data=table(["a", "b", name], rows))
    assert "-x" in refusal("calibrate", data=table("abc", rows))
    assert "-y" in refusal("fit", "-y", "a", "-y", "b", data=table("abc", rows), status=2)


def test_a_dot_reports_what_it_leaves_out():
    assert result("fit", PARTS, "--formula", "size ~ .")["left_out"] == ["line"]


def test_an_intercept_removed_inside_brackets_stays_removed():
    assert terms(result("fit", PARTS, "--formula", "size ~ (speed - 1)*grain")) == [
        "speed",
        "grain",
        "speed:grain",
    ]


@pytest.mark.parametrize("name", ["days", "mg/day", "acid", "lipid", "yield", "refractive index", "日数"])
def test_a_response_that_only_resembles_an_id_or_a_date(name):
    rows = [[5, 2, 11], [3, 7, 13], [8, 1, 12], [1, 9, 17], [4, 4, 15]]
    assert result("fit", data=table(["a", "b", name], rows))["response"] == name


def test_a_sparse_column_stops_only_a_guess_that_would_lose_most_rows():
    def rows(gaps):
        return table("aby", [[i * i % 7, "" if i < gaps else i * 3 % 11, i] for i in range(10)])

    assert "-x" in refusal("fit", data=rows(6))
    assert result("fit", data=rows(5))["n"] == 5
    assert result("fit", "-x", "a,b", data=rows(6))["n"] == 4
