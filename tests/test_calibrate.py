"""regcli calibrate."""

import math

import numpy as np
import pytest
from scipy import stats
from support import STANDARDS, refusal, result, table, text

CONC, SIGNAL = np.loadtxt(STANDARDS, delimiter=",", skiprows=1).T


@pytest.mark.parametrize("weighted", [False, True])
def test_calibration_follows_the_textbook_formula(weighted):
    x, y = CONC[3:], SIGNAL[3:]
    w = x**-2 if weighted else np.ones(15)
    slope, intercept = np.polyfit(x, y, 1, w=np.sqrt(w))
    sd = math.sqrt(w @ (y - intercept - slope * x) ** 2 / 13)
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
    reach = stats.t.ppf(0.975, 13) * error
    keys = "x", "std_error", "conf_low", "conf_high"
    assert [got["estimates"][0][key] for key in keys] == pytest.approx(
        [found, error, found - reach, found + reach], rel=1e-11
    )
    assert [got["lod"], got["loq"]] == pytest.approx([3.3 * sd / slope, 10 * sd / slope])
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
