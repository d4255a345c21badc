"""regcli predict and regcli calibrate."""

import math

import numpy as np
import pytest
from scipy import stats
from support import PARTS, SO2, STANDARDS, notices, refusal, result, run, table, text

CONC, SIGNAL = np.loadtxt(STANDARDS, delimiter=",", skiprows=1).T


def test_a_transformed_response_is_given_on_both_scales():
    got = result("predict", PARTS, "--formula", "log(size) ~ speed", "--at", 50)
    (point,) = got["predictions"]
    for key in ("fitted", "conf_low", "pred_high"):
        assert point[f"original_{key}"] == pytest.approx(math.exp(point[key]))
    assert "scale of log(size)" in notices(got)
    (point,) = result("predict", PARTS, "--formula", "1/size ~ speed", "--at", 50)["predictions"]
    assert point["original_conf_low"] == pytest.approx(1 / point["conf_high"])


def test_bad_points():
    words = "predict", PARTS, "-x", "speed,line", "--at"
    assert 'no level "D". Its levels: A, B, C' in refusal(*words, "speed=50,line=D")
    assert "no value for line" in refusal(*words, "speed=50", status=2)
    assert "sped" in refusal(*words, "sped=50,line=A", status=2)
    assert "not a number" in refusal(*words, "speed=fast,line=A", status=2)
    assert "missing" in refusal(*words, "speed=,line=A", status=2)
    assert "--at" in refusal("predict", PARTS, status=2)


def test_dates_as_points():
    data = "day,y\n2024-02-27,1\n2024-02-28,2\n2024-03-01,4\n"
    assert result("predict", "-x", "day", "--at", "day=2024/3/5", data=data)["predictions"][0]["fitted"] == 8


def test_new_rows_keep_their_cells(tmp_path):
    new = tmp_path / "new.tsv"
    new.write_text("id\tSO2\n007\t40.0\n008\tNA\n009\t500\n")
    done = run("predict", SO2, "--new", new)
    header, first, second, third = (line.split("\t") for line in done.stdout.splitlines())
    assert header == ["id", "SO2", "fitted", "conf_low", "conf_high", "pred_low", "pred_high", "extrapolated"]
    assert first[:2] == ["007", "40.0"] and float(first[2]) == pytest.approx(36.3421064221705)
    assert (second, first[-1], third[-1]) == (["008", "NA", *[""] * 6], "false", "true")
    assert "1 point lies outside" in done.stderr
    assert [item["extrapolated"] for item in result("predict", SO2, "--new", new)["predictions"]] == [
        False,
        None,
        True,
    ]


@pytest.mark.parametrize(("column", "cells"), [("line", ["B", "A"]), ("speed", ["50", "60"])])
def test_new_rows_of_one_column(tmp_path, column, cells):
    (tmp_path / "new.csv").write_text("\n".join([column, *cells]))
    got = result("predict", PARTS, "-x", column, "--new", tmp_path / "new.csv")["predictions"]
    want = result("predict", PARTS, "-x", column, *(f"--at={cell}" for cell in cells))["predictions"]
    assert [item["fitted"] for item in got] == [item["fitted"] for item in want]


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
