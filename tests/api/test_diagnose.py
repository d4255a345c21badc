"""regcli diagnose: the verdicts."""

import shlex
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import DATA, PARTS, SAMPLES, SO2, STANDARDS, estimates, notices, refusal, result, table, text

import regcli


def codes(document):
    return [finding["code"] for finding in document["findings"]]


@pytest.mark.parametrize(
    ("number", "code", "line"),
    [(1, "few_rows", None), (2, "curvature", None), (3, "outliers", 4), (4, "leverage", 9)],
)
def test_anscombe(number, code, line):
    got = result("diagnose", DATA / "anscombe.csv", "-x", f"x{number}", "-y", f"y{number}")
    assert codes(got) == [code]
    if line:
        assert got["findings"][0]["lines"] == [line] and f"line {line}" in got["findings"][0]["message"]
        assert got["influential"][0]["line"] == line


def test_the_hourly_readings_are_autocorrelated():
    got = result("diagnose", SO2)
    assert (codes(got), round(got["durbin_watson"], 2)) == (["autocorrelation"], 0.21)
    assert "p-values are too small" in got["findings"][0]["message"]


def simulated(rows, noise, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 10, rows).round(3)
    return table("xy", zip(x.tolist(), (2 * x + noise(rng, x)).round(3).tolist()))


def test_sound_data_raises_no_alarm():
    assert codes(result("diagnose", data=simulated(300_000, lambda rng, x: rng.normal(size=len(x))))) == [
        "sound"
    ]
    verdicts = [
        codes(result("diagnose", data=simulated(40, lambda rng, x: rng.normal(size=40), seed)))
        for seed in range(60)
    ]
    assert verdicts.count(["sound"]) + verdicts.count(["borderline"]) >= 54


@pytest.mark.parametrize(
    ("code", "noise"),
    [
        ("spread", lambda rng, x: rng.normal(0, x)),
        ("not_normal", lambda rng, x: rng.exponential(size=len(x))),
        ("curvature", lambda rng, x: rng.normal(x**2 / 5)),
        ("alternating", lambda rng, x: np.diff(rng.normal(size=len(x) + 1))),
    ],
)
def test_each_fault_is_named(code, noise):
    assert codes(result("diagnose", data=simulated(2000, noise))) == [code]


def test_collinear_terms_but_not_powers():
    rng = np.random.default_rng(1)
    a = rng.uniform(10, 11, 50)
    data = table("aby", np.c_[a, a + rng.normal(0, 0.01, 50), a + rng.normal(0, 0.1, 50)].round(4))
    assert codes(result("diagnose", data=data)) == ["collinear"]
    assert codes(result("diagnose", "-x", "a", "--degree", 2, data=data)) == ["sound"]


def test_the_suggested_command_cures_the_fault():
    (finding, *_) = result("diagnose", STANDARDS, "--na", "not set")["findings"]
    words = shlex.split(finding["command"])[1:]
    assert finding["code"] == "curvature" and "not set" in words
    assert "curvature" not in codes(result(*words))


def test_jarque_bera():
    residuals = [row["residual"] for row in result("residuals", PARTS)["rows"]]
    got = result("diagnose", PARTS)["jarque_bera"]
    assert [got["statistic"], got["p_value"]] == pytest.approx(list(stats.jarque_bera(residuals)), rel=1e-11)


def test_what_cannot_be_tested():
    got = result("diagnose", PARTS)
    assert got["lack_of_fit"] is None and "repeated x values" in notices(got)
    assert "no residuals" in refusal("diagnose", data="x,y\n1,2\n2,4\n3,6\n")
    assert "too few rows" in text("diagnose", data="x,y\n1,2\n2,4\n3,7\n")


def lined(rows, seed=0):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(1, 10, rows)).round(2)
    return rng, x, (3 + 2 * x + rng.normal(size=rows)).round(2)


def followed(finding):
    """The result of the command that a finding suggests."""
    return result(*shlex.split(finding["command"])[1:])


@pytest.fixture
def diagnosed(tmp_path):
    def diagnose(header, *columns, options=()):
        (tmp_path / "in.csv").write_text(table(header, zip(*(np.asarray(each).tolist() for each in columns))))
        return result("diagnose", tmp_path / "in.csv", *options)

    return diagnose


@pytest.mark.parametrize(("rows", "slips"), [(12, [3, 4]), (12, [10, 11]), (30, [29]), (40, [0, 1, 2, 3, 4])])
def test_slips_cannot_mask_each_other(diagnosed, rows, slips):
    _, x, y = lined(rows)
    y[slips] += 20
    (finding,) = diagnosed("xy", x, y)["findings"]
    assert (finding["code"], finding["lines"]) == ("outliers", [slip + 2 for slip in slips])
    expected = stats.linregress(np.delete(x, slips), np.delete(y, slips))
    assert estimates(followed(finding))[1] == pytest.approx(expected.slope)


def test_a_far_point_is_trouble_only_if_it_disagrees(diagnosed):
    _, x, y = lined(30)
    x[-1], y[-1] = 60, 123
    assert codes(diagnosed("xy", x, y)) == ["sound"]
    y[-1] = 60
    assert diagnosed("xy", x, y)["findings"][0]["lines"] == [31]


def test_a_fan_gets_weights_and_its_wide_end_is_no_outlier(diagnosed):
    rng, x, _ = lined(80)
    (finding,) = diagnosed("xy", x, (2 * x + rng.normal(0, x / 5)).round(3))["findings"]
    assert finding["code"] == "spread" and "--weights '1/x^2'" in finding["command"]
    assert codes(followed(finding)) == ["sound"]


def test_an_unused_column_that_explains_the_residuals(diagnosed):
    rng, x, y = lined(40)
    machine = rng.choice(["A", "B"], 40)
    got = diagnosed(["x", "machine", "other", "y"], x, machine, rng.normal(size=40), y + 8 * (machine == "B"))
    (finding,) = got["findings"]
    assert finding["code"] == "left_out"
    assert [item["term"] for item in followed(finding)["terms"]] == ["x", "machine"]


def test_a_response_of_two_values(diagnosed):
    _, x, y = lined(40)
    assert codes(diagnosed("xy", x, (y > 14).astype(int))) == ["binary_response"]


def test_a_dummy_is_never_squared(diagnosed):
    rng, x, y = lined(60)
    dummy = rng.integers(0, 2, 60)
    (finding,) = diagnosed("day", dummy, x, y + (x - 5) ** 2)["findings"]
    assert "a^2" in finding["command"] and "d^2" not in finding["command"]


def test_counts_are_not_replicates(diagnosed):
    rng, x, y = lined(30)
    got = diagnosed("xyn", x, y, rng.integers(2, 30, 30), options=["--counts", "n"])
    assert got["lack_of_fit"] is None and codes(got) in (["sound"], ["borderline"])


def test_the_remedy_for_autocorrelation_and_its_limit(diagnosed):
    (finding,) = result("diagnose", SO2)["findings"]
    assert finding["command"].endswith("--robust hac") and codes(followed(finding)) == ["borderline"]
    assert "drift outlasts 2 lags" in text("fit", SO2, "--robust", "hac")
    rng, x, _ = lined(300)
    (finding,) = diagnosed("xy", x, (x + np.convolve(rng.normal(size=301), [1, 1], "valid")).round(2))[
        "findings"
    ]
    assert codes(followed(finding)) == ["sound"]


def test_fit_carries_the_worst_finding_in_one_line_of_one_screen():
    reports = [
        text("fit", DATA / "anscombe.csv", "-x", f"x{number}", "-y", f"y{number}").splitlines()
        for number in (1, 2, 3, 4)
    ]
    assert [report[2].startswith("But") for report in reports] == [False, True, True, True]
    assert len({report[2] for report in reports}) == 4
    assert all(report[3].startswith("y: ") for report in reports[1:])
    assert len(text("fit", SO2).splitlines()) <= 24


def test_a_fit_through_the_origin_that_the_data_contradict():
    _, x, y = lined(20)
    assert codes(result("fit", "--no-intercept", data=table("xy", zip(x, y + 30)))) == ["intercept"]
    assert "intercept" not in codes(result("fit", "--no-intercept", data=table("xy", zip(x, y - 3))))


def test_the_plots_go_to_a_picture(tmp_path):
    assert all(
        title in text("diagnose", PARTS) for title in ("in row order", "against speed", "against grain")
    )
    text("diagnose", PARTS, "-o", tmp_path / "checks.png")
    assert (tmp_path / "checks.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "curve",
    [
        lambda x: np.exp(x / 3),
        lambda x: 100 * np.exp(-0.3 * x),
        lambda x: 50 * x / (2 + x),
        lambda x: 50 / (1 + np.exp(10 - x)),
        lambda x: 100 / x,
    ],
)
@pytest.mark.parametrize("replicates", [1, 3])
def test_a_curve_in_sorted_rows_is_neither_drift_nor_a_slip(diagnosed, curve, replicates):
    x = np.repeat(np.arange(1.0, 21), replicates)
    got = diagnosed("xy", x, (curve(x) * np.random.default_rng(0).normal(1, 0.01, len(x))).round(4))
    assert codes(got)[0] == "curvature"
    assert followed(got["findings"][0])["r_squared"] > stats.linregress(x, curve(x)).rvalue ** 2


def test_a_slip_on_a_curve_is_still_named(diagnosed):
    _, x, y = lined(40)
    y += (x - 5) ** 2
    y[20] += 90
    got = diagnosed("xy", x, y)
    assert codes(got) == ["outliers", "curvature"] and got["findings"][0]["lines"] == [22]


def test_a_far_point_that_makes_the_whole_correlation(diagnosed):
    x, y = [*range(1, 10), 100], [5, 3, 6, 4, 5, 3, 6, 4, 5, 50]
    (finding,) = diagnosed("xy", x, y)["findings"]
    assert (finding["code"], finding["lines"]) == ("leverage", [11])
    assert f"{stats.linregress(x[:-1], y[:-1]).pvalue:.3}" in finding["message"]


def test_repeated_measures_get_clusters(diagnosed):
    rng, subject, week = np.random.default_rng(0), np.repeat(np.arange(20), 8), np.tile(np.arange(8), 20)
    y = (week + rng.normal(0, 3, 20)[subject] + rng.normal(size=160)).round(2)
    got = diagnosed(["animal", "x", "y"], subject, week, y)
    assert got["findings"][-1]["command"].endswith("--cluster animal")


def test_rounding_is_not_examined(diagnosed):
    x = np.arange(1, 30) / 7
    assert codes(diagnosed("xy", x, 0.1 + x / 3)) == ["sound"]


def test_a_folded_table_is_drawn_in_the_order_of_its_rows():
    chart = text("diagnose", SAMPLES / "so2_no2_pasted.tsv").split("in row order")[1].split("Normal")[0]
    assert "row number" in chart and "20" in chart.split("└")[1]


def test_clusters_allow_only_for_drift_within_them():
    rng, x, y = lined(200)
    y = (y + np.convolve(rng.normal(size=205), np.ones(6), "valid")).round(2)
    for lots, allowed in ((np.arange(200) // 10, True), (np.arange(200) % 20, False)):
        got = result("fit", "--cluster", "lot", data=table(["x", "y", "lot"], zip(x, y, lots)))
        assert ("autocorrelation" not in codes(got)) == allowed


def test_a_slip_and_its_duplicate_are_both_named_with_the_same_options():
    _, x, y = lined(30)
    y[10] += 20
    rows = [*zip(x, y), (x[10], y[10])]
    finding = result("fit", "--robust", "hac", "--lags", 9, data=table("xy", rows))["findings"][0]
    assert finding["command"].endswith("--robust hac --lags 9 --exclude 12,32")


@pytest.mark.parametrize(
    ("formula", "design"),
    [
        ("y ~ C(a)", [range(10), [0], [0, 1]]),
        ("y ~ C(a) + C(b)", [range(10), [0, 1], [0]]),
        ("y ~ C(a)*C(b)", [range(10), range(3), [0, 1]]),
        ("y ~ a*b", [[-1, 1], [-1, 1], [0, 1]]),
    ],
)
def test_the_two_residuals_of_a_pair_are_no_sign_of_uneven_spread(formula, design):
    a, b, _ = np.array(list(product(*design))).T
    noises = np.random.default_rng(0).normal(size=(40, len(a)))
    fits = [regcli.fit({"a": a, "b": b, "y": a + b + noise}, formula=formula) for noise in noises]
    assert sum("spread" in codes(fit.to_dict()) for fit in fits) <= 3


def test_the_rows_of_a_wide_group_are_not_slips():
    noises = np.random.default_rng(0).normal(0, np.repeat([1, 1, 5], 12), (40, 36))
    found = [regcli.fit({"g": np.repeat(list("ABC"), 12)}, noise).findings[0].code for noise in noises]
    assert found.count("spread") >= 32 and found.count("outliers") <= 3


def test_rounding_is_no_sign_of_uneven_spread(diagnosed):
    assert codes(diagnosed("xy", range(1, 9), [3, 5, 7, 9, 11, 13, 15.1, 17])) == ["few_rows"]
    got = diagnosed("gy", list("aaabbbccc"), [20, 19, 20, 22, 21, 21, 22, 22, 22], options=["-x", "g"])
    assert codes(got) == ["few_rows"]


def test_a_slip_among_five_rows(diagnosed):
    assert diagnosed("xy", range(1, 6), [10.1, 11.0, 121, 12.9, 14.0])["findings"][0]["lines"] == [4]


def test_either_of_two_duplicates_may_be_the_slip(diagnosed):
    y = [10.1, 10.3, 12.0, 12.2, 11.2, 21.5, 14.0, 14.3, 9.1, 9.0, 13.3, 13.1]
    finding = diagnosed("gy", list("aabbccddeeff"), y, options=["-x", "g"])["findings"][0]
    assert (finding["code"], finding["lines"], finding["command"]) == ("outliers", [6, 7], None)


def test_no_command_excludes_the_sound_half_of_a_folded_line():
    pasted = (SAMPLES / "so2_no2_pasted.tsv").read_text(encoding="utf-8").splitlines()
    pasted[6] += "00"
    finding = result("diagnose", data="\n".join(pasted))["findings"][0]
    assert (finding["code"], finding["lines"], finding["command"]) == ("outliers", [7], None)


def test_a_decisive_row_on_a_folded_line_gets_no_exclusion_either():
    x, y = [*range(1, 10), 100], [5, 3, 6, 4, 5, 3, 6, 4, 5, 50]
    (finding,) = result("diagnose", data=table("xyxy", zip(x[:5], y[:5], x[5:], y[5:])))["findings"]
    assert (finding["code"], finding["lines"], finding["command"]) == ("leverage", [6], None)


@pytest.mark.parametrize(("levels", "each"), [(22, 3), (25, 10), (40, 3), (200, 5)])
@pytest.mark.parametrize("slips", [[], [15], [1000], [100, -40, 300]])
def test_a_slip_does_not_hide_behind_its_level(levels, each, slips):
    rng = np.random.default_rng(levels)
    codes = np.tile(np.arange(levels), each)
    x = rng.uniform(1, 10, len(codes))
    y = 3 * rng.normal(size=levels)[codes] + x + rng.normal(size=len(codes))
    y[5 : 5 + len(slips)] += slips
    frame = pd.DataFrame({"g": [f"L{code}" for code in codes], "x": x.round(2), "y": y.round(3)})
    findings = regcli.diagnose(frame, formula="y ~ x + g").findings
    named = [line for finding in findings if finding.code == "outliers" for line in finding.lines]
    assert named == list(range(6, 6 + len(slips)))


def test_duplicates_with_a_constant_cv_are_seldom_called_outliers():
    alarms = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        means = np.linspace(1, 100, 30).repeat(2)
        data = {"g": [f"L{mean:.0f}" for mean in means], "y": (means * rng.normal(1, 0.03, 60)).round(3)}
        alarms += any(each.code == "outliers" for each in regcli.fit(data, formula="y ~ g").findings)
    assert alarms <= 3
