"""predict --spec and -g, and dates as answers, against the textbook's bands solved by SciPy."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from support import PARTS, SAMPLES, STANDARDS, refusal, result, table, text

import regcli

STABILITY = SAMPLES / "stability.csv"


def crossing(x, y, limit, side, tail, single, bracket):
    line = stats.linregress(x, y)
    variance = line.stderr**2 * len(x) * np.var(x)

    def edge(at):
        spread = single + 1 / len(x) + (at - np.mean(x)) ** 2 / (len(x) * np.var(x))
        return (
            line.intercept
            + line.slope * at
            + side * stats.t.isf(tail, len(x) - 2) * np.sqrt(variance * spread)
        )

    return optimize.brentq(lambda at: edge(at) - limit, *bracket, xtol=1e-13)


def test_shelf_life_is_where_the_one_sided_bound_of_the_mean_meets_the_limit():
    x, y = np.loadtxt(STABILITY, delimiter=",", skiprows=1).T
    life = crossing(x, y, 95, -1, 0.05, False, (0, 99))
    (stretch,) = result("predict", STABILITY, "--spec", "95,", "--mean")["in_spec"]
    assert stretch["from"] is None and stretch["to"] == pytest.approx(life) and stretch["extrapolated"]
    assert text("predict", STABILITY, "--spec", "95,", "--mean").startswith(
        f"The mean assay stays above 95 for month up to {life:.6g}."
    )
    logged = regcli.predict(STABILITY, formula="log(assay) ~ month", spec=(95, None), mean=True)
    assert logged.in_spec[0].to == pytest.approx(crossing(x, np.log(y), np.log(95), -1, 0.05, False, (0, 99)))


@pytest.mark.parametrize(("low", "high"), [(0.5, 1.2), (0.5, 0.57)])
def test_two_limits_take_the_prediction_band_however_narrow_the_window(low, high):
    x, y = np.loadtxt(STANDARDS, delimiter=",", skiprows=1).T
    (stretch,) = regcli.predict(STANDARDS, spec=(low, high)).in_spec
    ends = [crossing(x, y, limit, side, 0.025, True, (0, 30)) for limit, side in ((low, -1), (high, 1))]
    assert [stretch.start, stretch.to] == pytest.approx(ends)


def test_no_stretch_or_two():
    assert result("predict", STANDARDS, "--spec", "0.5,0.51")["in_spec"] == []
    assert "not shown to stay" in text("predict", STANDARDS, "--spec", "0.5,0.51")
    x = np.arange(-5, 6)
    first, second = regcli.predict(x, x**2 + x % 2 / 100, degree=2, spec=(4, 9)).in_spec
    assert [first.start, first.to, second.start, second.to] == pytest.approx([-3, -2, 2, 3], abs=0.01)


def test_the_sentence_has_every_end_and_says_when_the_data_never_passes():
    cold = table(["temp", "y"], zip(range(0, 30, 5), [10.1, 10.9, 12.1, 12.9, 14.0, 15.1]))
    assert "for temp from -3.0" in text("predict", "--spec", "9,14", data=cold)
    assert "anywhere in the data" in " ".join(text("predict", STABILITY, "--spec", "102,", "--mean").split())
    apart = table(
        "gxy", [(g, x, x + shift + x % 2 / 10) for g, shift in (("a", 0), ("b", 5)) for x in range(9)]
    )
    assert text("predict", "-g", "g", "--spec", "6,8", data=apart).startswith("No one x suits")


def test_other_columns_are_held_where_at_puts_them():
    words = ["predict", PARTS, "--formula", "size ~ speed + grain + line", "--spec", "24,26.5"]
    assert "--at grain=...,line=..." in refusal(*words, status=2)
    (stretch,) = result(*words, "--at", "grain=5,line=B")["in_spec"]
    points = [word for end in ("from", "to") for word in ("--at", f"speed={stretch[end]},grain=5,line=B")]
    low, high = result(*words[:-2], *points)["predictions"]
    assert (low["pred_low"], high["pred_high"]) == pytest.approx((24, 26.5))


def test_each_group_predicts_as_its_own_rows_do(tmp_path):
    frame = pd.read_csv(PARTS)
    fit = regcli.fit(frame, "size", x="speed", by="line", save=tmp_path / "fit.json")
    at, stretches = fit.predict(at=42).predictions, fit.predict(spec=(22, 27)).in_spec
    for point, stretch in zip(at, stretches, strict=True):
        rows = frame[frame.line == point.at["line"]]
        alone = regcli.fit(rows, "size", x="speed")
        assert point.pred_high == pytest.approx(alone.predict(at=42).predictions[0].pred_high)
        assert point.extrapolated == (rows.speed.min() > 42)
        assert stretch.to == pytest.approx(crossing(rows.speed, rows["size"], 27, 1, 0.025, True, (45, 70)))
    saved = regcli.predict(model=tmp_path / "fit.json", new=frame)
    assert saved["fitted"] == pytest.approx(fit.residuals()["fitted"])
    with pytest.raises(regcli.DataError, match='no group "D"'):
        fit.predict({"speed": [50], "line": ["D"]})


def test_a_date_is_answered_as_a_date():
    used = [70, 72.1, 73.9, 76]
    data = table(["day", "used"], [(f"2026-12-0{day}", value) for day, value in enumerate(used, 1)])
    slope, intercept = np.polyfit(range(4), used, 1)
    full = datetime(2026, 12, 1) + timedelta(days=(98.3 - intercept) / slope)
    (estimate,) = result("calibrate", "-x", "day", "--signal", 98.3, data=data)["estimates"]
    assert abs(datetime.fromisoformat(estimate["x"]) - full) < timedelta(seconds=1)
    assert estimate["conf_low"] < estimate["x"] < estimate["conf_high"]
    limit = datetime(2026, 12, 1) + timedelta(days=crossing(range(4), used, 90, 1, 0.05, True, (0, 30)))
    assert f"up to {limit:%Y-%m-%d %H:%M}" in text("predict", "-x", "day", "--spec", ",90", data=data)


def test_times_with_a_zone_go_by_their_own_clock(tmp_path):
    data = table("ty", [(f"2024-03-01T{hour:02}:00:00+09:00", 2 * hour) for hour in (1, 4, 7, 20)])
    assert (
        text("calibrate", "-x", "t", "--signal", 21, "--get", "x", data=data) == "2024-03-01T10:30:00+09:00\n"
    )
    assert result("describe", data=data)["columns"][0]["max"] == "2024-03-01T20:00:00+09:00"
    text("fit", "-x", "t", "--save", saved := tmp_path / "fit.json", data=data)
    points = regcli.load(saved).predict(at=["2024-03-01 10:00", "2024-03-01T01:00Z"])
    assert points["fitted"] == pytest.approx([20, 20])


def test_every_form_of_a_log_joins_its_date_and_time(tmp_path):
    moments = pd.to_datetime(["2024-03-01 10:00", "2024-03-01 11:00", "2024-03-01 13:30", "2024-03-02 09:00"])
    frame = pd.DataFrame({"date": moments.date, "time": moments.time, "mem": [20, 22, 27, 66]})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    pd.read_csv(tmp_path / "a.csv").to_json(tmp_path / "a.json", orient="records")
    for data in (frame, *tmp_path.iterdir()):
        fit = regcli.fit(data, "mem", x="date")
        assert fit.slope == 48 and fit.predict(at="date=2024-03-01,time=12:00")["fitted"] == pytest.approx(24)
        assert regcli.describe(data).columns.to_pandas().n.tolist() == [4] * 3
