"""regcli calibrate."""

import json
import math

import numpy as np
import pytest
from scipy import stats
from support import SAMPLES, STANDARDS, process, refusal, result, run, table, text

import regcli

CONC, SIGNAL = np.loadtxt(STANDARDS, delimiter=",", skiprows=1).T


@pytest.mark.parametrize("weighted", [False, True])
def test_calibration_follows_the_textbook_formula(weighted):
    x, y = (
        np.loadtxt(SAMPLES / "assay.csv", delimiter=",", skiprows=1).T if weighted else (CONC[4:], SIGNAL[4:])
    )
    w = x**-2 if weighted else np.ones(14)
    slope, intercept = np.polyfit(x, y, 1, w=np.sqrt(w))
    sd = math.sqrt(w @ (y - intercept - slope * x) ** 2 / 12)
    found, mean = (0.81 - intercept) / slope, np.average(x, weights=w)
    own = found**2 if weighted else 1
    error = sd / slope * math.sqrt(own / 2 + 1 / w.sum() + (found - mean) ** 2 / (w @ (x - mean) ** 2))
    got = result(
        "calibrate",
        "--signal",
        "0.80,0.82",
        *["--weights", "1/x^2"] * weighted,
        data=table(["conc", "signal"], zip(x, y)),
    )
    reach = stats.t.ppf(0.975, 12) * error
    keys = "x", "std_error", "conf_low", "conf_high"
    assert [got["estimates"][0][key] for key in keys] == pytest.approx(
        [found, error, found - reach, found + reach], rel=1e-11
    )
    noise = sd / math.sqrt(w[0]) / slope
    assert [got["lod"], got["loq"]] == pytest.approx([3.3 * noise, 10 * noise])
    assert [item["recovery"] for item in got["standards"]] == pytest.approx(100 * (y - intercept) / slope / x)


def test_a_curve_is_inverted_on_its_own_branch():
    curve = np.polynomial.Polynomial.fit(CONC, SIGNAL, 2).convert()
    got = result("calibrate", STANDARDS, "--degree", 2, "--signal", 1.5, "--signal", 2.5)["estimates"]
    assert [item["x"] for item in got] == pytest.approx(
        [min((curve - y).roots()) for y in (1.5, 2.5)], rel=1e-11
    )
    assert [item["extrapolated"] for item in got] == [False, True]
    assert "never reaches" in refusal("calibrate", STANDARDS, "--degree", 2, "--signal", 99)
    assert "steadily" in refusal("calibrate", "--degree", 2, data="x,y\n1,1\n2,4\n3,5\n4,4\n5,1\n")


def test_log_log_calibration():
    data = table("xy", [(x, 3 * x**2 * noise) for x in (1, 10, 100) for noise in (0.5, 2)])
    got = result("calibrate", "--formula", "log(y) ~ log(x)", "--signal", 0.03, data=data)
    assert got["estimates"][0]["x"] == pytest.approx(0.1)


def test_a_bad_low_standard_is_pointed_out():
    screen = text("calibrate", STANDARDS, "--signal", 0.05)
    assert "80.7!" in screen and "19.3% off" in screen and "below LOD" in screen


def calibrated(x, y, *options):
    return result("calibrate", *options, data=table(["conc", "signal"], zip(x, y)))


def test_concentrations_1_to_5_are_no_row_counter():
    signals = [0.101, 0.198, 0.304, 0.399, 0.502]
    line = stats.linregress(range(1, 6), signals)
    (estimate,) = calibrated(range(1, 6), signals, "--signal", 0.25)["estimates"]
    assert estimate["x"] == pytest.approx((0.25 - line.intercept) / line.slope)


def test_a_weak_slope_gets_fiellers_interval():
    x, y = np.arange(1.0, 9), np.array([1.9, 1.2, 3.4, 2.6, 4.9, 3.8, 5.1, 6.3])
    line, s_xx = stats.linregress(x, y), 42
    margin = (stats.t.ppf(0.975, 6) * line.stderr) ** 2
    rise = 4.5 - y.mean()
    roots = np.roots([line.slope**2 - margin, -2 * line.slope * rise, rise**2 - margin * s_xx * (1 + 1 / 8)])
    (estimate,) = calibrated(x, y, "--signal", 4.5)["estimates"]
    assert [estimate["conf_low"], estimate["conf_high"]] == pytest.approx(sorted(roots + x.mean()), rel=1e-9)


def test_a_slope_that_is_not_significant_bounds_nothing():
    (estimate,) = calibrated(range(1, 7), [2, 4, 1, 5, 2, 4], "--signal", 3)["estimates"]
    assert (estimate["conf_low"], estimate["conf_high"]) == (None, None) and "unbounded" in estimate["flags"]


def test_a_logarithm_never_gives_a_negative_concentration():
    got = calibrated(
        [1, 3, 10, 30, 100], [0.4, 0.7, 2.9, 3.0, 4.9], "--formula", "signal ~ log(conc)", "--signal", 0.5
    )
    assert 0 < got["estimates"][0]["conf_low"] < got["estimates"][0]["x"]


def test_a_temperature_below_zero_is_not_below_a_limit():
    got = calibrated([-20, -10, 0, 10, 20], [92.2, 96.1, 100, 103.9, 107.7], "--signal", 95)
    assert got["estimates"][0]["flags"] == [] and got["lod"] is None


def test_every_flag_is_in_every_format():
    words = "calibrate", STANDARDS, "--signal", -0.2, "--signal", "0.5,1.5"
    low, apart = result(*words)["estimates"]
    assert (low["flags"], apart["flags"]) == (
        ["below_lod", "below_loq", "extrapolated"],
        ["replicates_disagree"],
    )
    assert "below_lod below_loq extrapolated" in text(*words, "--format", "csv")


def test_a_mistyped_standard_is_the_one_blamed():
    got = calibrated([0, 1, 2, 5, 10, 20, 50], [0.002, 0.101, 0.198, 0.503, 0.998, 2.904, 5.003])
    assert [(item["code"], item["lines"]) for item in got["findings"]] == [("outliers", [7])]


def test_a_fan_leads_the_report_and_leaves_no_unweighted_limit():
    got = result("calibrate", SAMPLES / "assay.csv")
    assert got["lod"] is None and got["findings"][0]["code"] == "spread"
    assert "--weights" in "".join(text("calibrate", SAMPLES / "assay.csv").splitlines()[:4])
    assert result("calibrate", SAMPLES / "assay.csv", "--weights", "1/x^2")["lod"] > 0


def test_a_mistyped_standard_is_told_beside_csv():
    data = table(["conc", "signal"], zip(range(0, 12, 2), [0.002, 0.201, 0.399, 0.063, 0.801, 1.002]))
    assert "line 5" in run("calibrate", "--signal", 0.5, "--format", "csv", data=data).stderr


def test_only_an_amount_with_a_blank_has_limits():
    signals = [10.2, 69.1, 127.9, 187.3, 246.2]
    assert calibrated([1, 10, 100, 1000, 10000], signals, "--formula", "signal ~ log10(conc)")["lod"] is None
    dated = calibrated([f"2024-0{month}-01" for month in range(1, 6)], signals, "-x", "conc")
    assert dated["lod"] is None and dated["standards"][0]["recovery"] is None


def test_a_slip_among_very_many_standards():
    x = np.arange(12_000) % 100
    y = (x + np.random.default_rng(0).normal(size=len(x))).round(2)
    y[5] += 500
    done = process("calibrate", "--format", "json", input=table("xy", zip(x, y)).encode())
    got = json.loads(done.stdout)
    assert got["lod"] is None and got["findings"][0]["lines"] == [7]


def test_standards_listed_signal_first():
    data = table(["Absorbance", "Concentration"], [(0.01, 0), (0.11, 1), (0.2, 2), (0.52, 5), (1.01, 10)])
    assert "add -y Absorbance" in refusal("calibrate", "--signal", 0.4, data=data)
    got = result("calibrate", "-y", "Absorbance", "--signal", 0.4, data=data)
    assert got["estimates"][0]["x"] == pytest.approx(3.9, abs=0.05)


def test_the_top_standard_of_a_fan_is_no_slip_unless_it_is_mistyped():
    x = np.array([1, 2, 5, 10, 50, 100.0])
    signals = (x * np.random.default_rng(0).normal(1, 0.02, (40, 6))).round(3)
    assert sum(bool(regcli.calibrate(x, y).slips) for y in signals) <= 4
    assert sum(regcli.calibrate(x, y * [1, 1, 1, 1, 1, 10]).slips == [6] for y in signals) >= 36


@pytest.mark.parametrize("header", [["time", "conc"], ["conc_nominal", "conc_found"], ["odour", "conc"]])
def test_a_concentration_may_well_be_the_response(header):
    got = result("calibrate", data=table(header, [(0, 10.1), (1, 9.0), (2, 8.1), (5, 4.9), (8, 2.0)]))
    assert got["fit"]["response"] == header[1]
