"""regcli predict."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import PARTS, SAMPLES, SO2, notices, refusal, result, run, table, text

import regcli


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


def test_a_model_without_terms_predicts_the_mean():
    got = result("predict", "--formula", "y ~ 1", "--at", 5, data="x,y\n1,2\n2,4\n3,9\n")
    assert got["predictions"][0]["fitted"] == 5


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


def weighted_reach(x, y, weights, at, own_weight):
    """Half the width of the prediction interval, by the textbook's formula."""
    slope, intercept = np.polyfit(x, y, 1, w=np.sqrt(weights))
    variance, mean = weights @ (y - intercept - slope * x) ** 2 / (len(x) - 2), np.average(x, weights=weights)
    of_line = 1 / weights.sum() + (at - mean) ** 2 / (weights @ (x - mean) ** 2)
    own = own_weight(intercept + slope * at)
    return stats.t.ppf(0.975, len(x) - 2) * math.sqrt(variance * (of_line + 1 / own))


def test_a_new_point_has_its_own_weight():
    x, y = np.loadtxt(SAMPLES / "assay.csv", delimiter=",", skiprows=1).T
    data = table("xyw", zip(x, y, x**-2))
    (point,) = result("predict", "-x", "x", "--weights", "1/y^2", "--at", 50, data=data)["predictions"]
    reach = weighted_reach(x, y, y**-2, 50, lambda predicted: predicted**-2)
    assert point["pred_high"] - point["fitted"] == pytest.approx(reach)

    (point,) = result("predict", "--weights", "w", "--at", "x=50,w=0.002", data=data)["predictions"]
    assert point["pred_high"] - point["fitted"] == pytest.approx(
        weighted_reach(x, y, x**-2, 50, lambda _: 0.002)
    )
    assert "no positive weight" in notices(result("predict", "--weights", "w", "--at", "x=50,w=0", data=data))
    assert "x=50,w=" in refusal("predict", "--weights", "w", "--at", 50, data=data, status=2)


def test_a_point_within_each_range_may_be_far_from_every_row(tmp_path):
    rng = np.random.default_rng(0)
    a = rng.uniform(0, 10, 40)
    data = table("aby", np.c_[a, a + rng.normal(0, 0.3, 40), a + rng.normal(size=40)].round(2))
    points = "--at", "a=5,b=5", "--at", "a=2,b=8"
    text("fit", "--save", tmp_path / "fit.json", data=data)
    for got in (
        result("predict", *points, data=data),
        result("predict", "--model", tmp_path / "fit.json", *points),
    ):
        assert [point["extrapolated"] for point in got["predictions"]] == [False, True]


@pytest.mark.parametrize(
    ("response", "forth", "back"),
    [
        ("log10(y)", np.log10, lambda value: 10**value),
        ("log2(y)", np.log2, np.exp2),
        ("sqrt(y)", np.sqrt, np.square),
        ("exp(y)", np.exp, np.log),
        ("I(1/y)", np.reciprocal, np.reciprocal),
    ],
)
def test_each_transformation_is_undone(response, forth, back):
    x, y = np.arange(1.0, 9), np.array([1.2, 1.3, 1.5, 1.6, 1.9, 2.0, 2.2, 2.3])
    got = result("predict", "--formula", f"{response} ~ x", "--at", 4.5, data=table("xy", zip(x, y)))
    (point,) = got["predictions"]
    assert point["original_fitted"] == pytest.approx(back(np.polyval(np.polyfit(x, forth(y), 1), 4.5)))
    ends = sorted(back(point[key]) for key in ("pred_low", "pred_high"))
    assert [point["original_pred_low"], point["original_pred_high"]] == pytest.approx(ends)


@pytest.mark.parametrize("formula", ["y ~ z + g + x", "y ~ g + z + x", "y ~ x + g + z - 1"])
@pytest.mark.parametrize("levels", [4, 40])
def test_a_point_that_the_rows_cannot_determine_is_flagged(formula, levels):
    """z is constant within each level, so the effect of any other z at that level is unknown."""
    codes = np.tile(np.arange(levels), 6)
    x = np.repeat([1, 2, 3, 4, 5, 6], levels)
    frame = pd.DataFrame(
        {"g": [f"L{code:02}" for code in codes], "z": codes / 3, "x": x, "y": np.sin(x + codes)}
    )
    points = [{"g": "L01", "x": 3, "z": z} for z in (1 / 3, 0.3333, 0.9)]
    got = regcli.predict(frame, formula=formula, at=points)
    assert [each.extrapolated for each in got.predictions] == [False, False, True]
