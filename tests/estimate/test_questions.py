"""Tests, lack of fit, comparisons, optima and stated sums, against NumPy and SciPy."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import PARTS, SO2, STANDARDS, refusal, result, table, text

import regcli

FRAME = pd.read_csv(PARTS)
Y, ONES = FRAME["size"].to_numpy(), np.ones(45)
DUMMIES = pd.get_dummies(FRAME.line).to_numpy(float)


def left(design, y=Y, weights=1.0):
    """S_E and its degrees of freedom."""
    roots = np.sqrt(weights * np.ones(len(y)))
    weighted = np.column_stack(design) * roots[:, None]
    fitted = weighted @ np.linalg.lstsq(weighted, y * roots)[0]
    return ((y * roots - fitted) ** 2).sum(), len(y) - np.linalg.matrix_rank(weighted)


def f_test(small, large):
    df = small[1] - large[1]
    f = (small[0] - large[0]) / df / (large[0] / large[1])
    return pytest.approx((f, df, stats.f.sf(f, df, large[1])), rel=1e-7)


@pytest.mark.parametrize("robust", [None, "hc0"])
def test_hypotheses_follow_the_fits_covariance(robust):
    design = np.column_stack([ONES, FRAME.speed, FRAME.grain, DUMMIES[:, 1:]])
    b, bread = np.linalg.lstsq(design, Y)[0], np.linalg.inv(design.T @ design)
    squares = (Y - design @ b) ** 2
    covariance = bread @ (design.T * squares) @ design @ bread if robust else bread * squares.sum() / 40
    tests = [
        "3*speed + grain/2 = 0.1",
        "line[B] > line[C] + 0.2",
        "speed < 0.1",
        "line[B] = line[C] = 0, intercept = 20",
    ]
    fit = regcli.fit(PARTS, formula="size ~ speed + grain + line", robust=robust, test=tests)
    rows = np.array([[0, 3, 0.5, 0, 0], [0, 0, 0, 1, -1], [0, 1, 0, 0, 0]])
    t = (rows @ b - [0.1, 0.2, 0.1]) / np.sqrt(np.diag(rows @ covariance @ rows.T))
    assert [each.statistic for each in fit.tests[:3]] == pytest.approx(t)
    assert [each.p_value for each in fit.tests[:3]] == pytest.approx(
        [2 * stats.t.sf(abs(t[0]), 40), stats.t.sf(t[1], 40), stats.t.cdf(t[2], 40)]
    )
    miss, places = b[[0, 3, 4]] - [20, 0, 0], np.ix_([0, 3, 4], [0, 3, 4])
    f = miss @ np.linalg.solve(covariance[places], miss) / 3
    assert (fit.tests[3].statistic, fit.tests[3].df, fit.tests[3].p_value) == pytest.approx(
        (f, 3, stats.f.sf(f, 3, 40))
    )
    assert fit.test(tests[0]) == fit.tests[0]


def test_each_group_is_tested_and_csv_has_the_tests():
    fit = regcli.fit(PARTS, "size", x="speed", by="line", test="slope = 0.1")
    for label, rows in FRAME.groupby("line"):
        line = stats.linregress(rows.speed, rows["size"])
        assert fit.groups[label].tests[0].statistic == pytest.approx((line.slope - 0.1) / line.stderr)
    assert (
        text("fit", SO2, "--test", "slope = 1", "--format", "csv")
        .splitlines()[-1]
        .startswith("slope = 1,0.556")
    )


def test_a_sentence_says_what_a_test_shows():
    report = text("fit", SO2, "--test", "slope = 0.5", "--test", "slope < 0.3", "--test", "slope != 1")
    assert "do not reject slope = 0.5" in report and "do not show slope < 0.3" in report
    assert "The data show slope != 1" in report


@pytest.mark.parametrize(
    ("hypothesis", "said"),
    [
        ("slope = 1", "coefficients are"),
        ("speed >= 1", "one-sided"),
        ("speed > 0, grain > 0", "Only equations"),
        ("speed/grain = 1", "not linear"),
        ("speed = 1, 2*speed = 3", "something new"),
        ("speed", "not a hypothesis"),
    ],
)
def test_hypotheses_that_cannot_be_tested(hypothesis, said):
    assert said in refusal("fit", PARTS, "-x", "speed,grain", "--test", hypothesis, status=2)


@pytest.mark.parametrize("weighted", [False, True])
def test_lack_of_fit_is_the_line_against_the_means(weighted):
    x, y = np.loadtxt(STANDARDS, delimiter=",", skiprows=1).T
    weights, words = (1 / (x + 1), ["--weights", "1/(x+1)"]) if weighted else (1.0, [])
    line, means = left([x**0, x], y, weights), left([x[:, None] == np.unique(x)], y, weights)
    misfit, pure = result("fit", STANDARDS, "--lack-of-fit", *words)["replicates"]
    assert (misfit["statistic"], misfit["df"], misfit["p_value"]) == f_test(line, means)
    assert (pure["ss"], pure["df"]) == pytest.approx(means)


def test_lack_of_fit_needs_replicates_and_room():
    assert "no two rows" in refusal("fit", "--lack-of-fit", data=table("xy", enumerate([1, 3, 2])))
    assert "no lack of fit" in refusal(
        "fit", "--lack-of-fit", data=table("xy", [(1, 1), (1, 2), (2, 4), (2, 3)])
    )
    assert "--robust" in refusal("fit", STANDARDS, "--lack-of-fit", "--robust", "hc1", status=2)


def test_groups_are_compared_as_nested_models_are():
    # The last group has one row, and so no slope of its own.
    frame = FRAME.assign(line=[*FRAME.line[:-1], "D"])
    groups, x = pd.get_dummies(frame.line).to_numpy(float), frame[["speed", "grain"]].to_numpy()
    weights = 1 / frame.moisture.to_numpy()
    separate = left([groups, groups * x[:, :1], groups * x[:, 1:]], weights=weights)
    parallel, single = left([groups, x], weights=weights), left([ONES, x], weights=weights)
    got = regcli.fit(frame, "size", x=["speed", "grain"], by="line", weights="1/moisture").comparison
    assert (got.slopes.statistic, got.slopes.df, got.slopes.p_value) == f_test(parallel, separate)
    assert (got.intercepts.statistic, got.intercepts.df, got.intercepts.p_value) == f_test(single, parallel)
    common = np.linalg.lstsq(np.column_stack([groups, x]) * weights[:, None] ** 0.5, Y * weights**0.5)[0][-2:]
    assert [each.estimate for each in got.parallel] == pytest.approx(common)


@pytest.mark.parametrize(
    ("slope", "step", "said"), [(1, 0, "slopes differ"), (0, 3, "differ in height"), (0, 0, "No difference")]
)
def test_the_comparison_comes_first(slope, step, said):
    rows = [(g, x, x + (g == "b") * (slope * x + step) + x * x % 3 / 10) for g in "ab" for x in range(8)]
    assert said in text("fit", "-g", "g", data=table("gxy", rows)).splitlines()[0]


@pytest.mark.parametrize(("kind", "a", "b"), [("maximum", -2, -1), ("minimum", 1, 3), ("saddle", 2, -1)])
def test_the_stationary_point_is_where_the_surface_was_built_to_be_level(kind, a, b):
    grid = [(u, v) for u in range(160, 200, 10) for v in range(4)]
    rows = [(u, v, 7 + a * (u - 173) ** 2 + b * (v - 1.5) ** 2 + (u - 173) * (v - 1.5)) for u, v in grid]
    for terms in ("(u + v)^2 + u^2 + v^2", "poly(u, 2) + v + I((v - 1)^2) + I(u*v)"):
        point = result("fit", "--formula", f"y ~ {terms}", data=table("uvy", rows))["stationary"]
        assert (point["kind"], point["extrapolated"]) == (kind, False)
        assert (*point["at"].values(), point["fitted"]) == pytest.approx((173, 1.5, 7))


def test_an_optimum_is_claimed_only_where_the_data_shows_one():
    x = np.arange(10)
    noise = np.array([1, -2, 0, 2, -1, 1, -2, 2, 0, -1]) / 10
    assert "not significant" in text("fit", "--degree", 2, data=table("xy", zip(x, x + noise)))
    assert "outside the data" in text("fit", "--degree", 2, data=table("xy", zip(x, (x + 5) ** 2 + noise)))
    for terms in ("x^2", "poly(x, 3)", "poly(x, 2) + log(x + 1)"):
        assert "stationary" not in result(
            "fit", "--formula", f"y ~ {terms}", data=table("xy", zip(x, x**2 + noise))
        )
    (c, b, _), covariance = np.polyfit(x, y := (x - 4) ** 2 + noise, 2, cov=True)
    gradient = np.array([b / (2 * c * c), -1 / (2 * c), 0])
    assert regcli.fit(x, y, degree=2).stationary.std_error["x"] == pytest.approx(
        np.sqrt(gradient @ covariance @ gradient)
    )


X, NO2 = np.loadtxt(SO2, int, delimiter=",", skiprows=1).T[1:]
RAW = f"n=24, sum_x={X.sum()}, sum_y={NO2.sum()}, sum_xx={X @ X}, sum_yy={NO2 @ NO2}, sum_xy={X @ NO2}"


def test_stated_sums_give_what_their_rows_give():
    rows = table("xy", zip(X, NO2))
    for words, key in (
        (["fit"], "coefficients"),
        (["corr"], "pairs"),
        (["predict", "--at", 50], "predictions"),
    ):
        assert result(*words, "--sums", RAW)[key] == result(*words, data=rows)[key]


def test_sums_without_means_give_no_intercept():
    fit = regcli.fit(sums={"n": 10, "Sxx": 40, "Syy": 250, "Sxy": 80})
    assert (fit.slope, fit.r, fit.intercept, fit.mean_x) == (2, 0.8, None, None)
    assert regcli.fit(sums="n=10 S_xx=40 S(yy)=250 sxy=80 mean_x=3 mean_y=10").intercept == 4
    for ask in (lambda: fit.predict(at=1), lambda: fit.test("intercept = 0")):
        with pytest.raises(regcli.UsageError, match="mean_x"):
            ask()
    assert regcli.corr(sums="n=20, r=0.6").pairs[0].statistic == pytest.approx(0.6 * 18**0.5 / 0.8)


@pytest.mark.parametrize(
    ("sums", "said"),
    [
        ("n=10, Sxx=40, Syy=250, Sxy=101", "no 10 rows"),
        ("n=10, Sxx=1,040, Syy=250, Sxy=80", 'cannot read "040"'),
        ("n=10, sum_xx=40, sum_yy=250, sum_xy=80", "needs n"),
        ("n=10, Sxx=40, Syy=250, Sxy=80, mean_x=1", "needs n"),
        (RAW + ", mean_x=35", "both mean_x and sum_x"),
    ],
)
def test_sums_that_cannot_be(sums, said):
    with pytest.raises((regcli.UsageError, regcli.DataError), match=said):
        regcli.fit(sums=sums)


def test_the_steps_reach_the_intervals():
    line, t = stats.linregress(X, NO2), stats.t.ppf(0.975, 22)
    steps = " ".join(text("fit", SO2, "--steps").split())
    assert f"= {line.slope:.6g}/{line.stderr:.6g} = {line.slope / line.stderr:.6g}" in steps
    assert f"{line.intercept:.6g} ± {t:.6g}×{line.intercept_stderr:.6g}" in steps
    h = 1 / 24 + (50 - X.mean()) ** 2 / (24 * X.var())
    assert f"√((1 + {h:.6g})×" in text("predict", SO2, "--at", 50, "--steps")
    assert f"atanh({line.rvalue:.6g}) = {np.arctanh(line.rvalue):.6g}" in text("corr", SO2, "--steps")
    assert "偏回帰係数" in text("fit", PARTS, "--lang", "ja").splitlines()


@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        (["fit", SO2], "slope", stats.linregress(X, NO2).slope),
        (["fit", SO2], "intercept.std_error", stats.linregress(X, NO2).intercept_stderr),
        (["fit", SO2], "so2.p_value", stats.linregress(X, NO2).pvalue),
        (["fit", SO2], "account.used", 24),
        (["corr", SO2], "r", np.corrcoef(X, NO2)[0, 1]),
        (["describe", SO2], "so2.sd", X.std(ddof=1)),
        (["predict", SO2, "--at", 0], "fitted", stats.linregress(X, NO2).intercept),
    ],
)
def test_get_prints_one_bare_value(words, key, value):
    assert float(text(*words, "--get", key)) == pytest.approx(value, rel=1e-12)


def test_get_gives_the_test_that_was_asked_for():
    line = stats.linregress(X, NO2)
    got = text("fit", SO2, "--test", "slope = 1", "--get", "p_value")
    assert float(got) == pytest.approx(2 * stats.t.sf((1 - line.slope) / line.stderr, 22))


def test_a_line_of_working_holds_though_its_numbers_cancel():
    data = table(["nm", "y"], zip([1550.01, 1550.02, 1550.03, 1550.04, 1550.06], [5.1, 5.3, 5.4, 5.7, 5.8]))
    steps = text("predict", "--at", 1550.035, "--steps", data=data)
    a, b, x, y = map(float, re.search(r"ŷ₀ = (\S+) \+ (\S+)×(\S+) = (\S+)", steps).groups())
    assert x == 1550.035 and a + b * x == pytest.approx(y, rel=1e-4)


def test_a_baseline_is_zero():
    fit = regcli.fit(PARTS, formula="size ~ speed + line")
    assert fit.test("line[B] = line[A]").p_value == pytest.approx(fit.coefficients["line[B]"].p_value)


def test_get_labels_groups_and_fails_where_there_is_no_value():
    lines = text("fit", PARTS, "-x", "speed", "-y", "size", "-g", "line", "--get", "n")
    assert sorted(lines.splitlines()) == ["A\t15", "B\t15", "C\t15"]
    assert "Try one of" in refusal("fit", PARTS, "--get", "slope", status=2)
    assert "does not exist" in refusal("fit", "--get", "slope.p_value", data=table("xy", [(1, 2), (2, 3)]))
