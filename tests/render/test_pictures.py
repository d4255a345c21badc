"""What pictures and pages hold."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from scipy import stats
from support import PARTS, SO2, STANDARDS, process, refusal, run, table, text

import regcli

FRAME = pd.read_csv(PARTS)


def words(figure):
    return [each.get_text() for each in figure.findobj(Text)]


def test_a_picture_has_its_measures_and_labels():
    r = np.corrcoef(FRAME.speed, FRAME["size"])[0, 1]
    figure = regcli.plot(FRAME, "size", x="speed", title="Run $5$", xlabel="rpm", ylabel="mm").figure()
    assert {f"n = 45, r = {r:.3f}, R² = {r * r:.3f}", "rpm", "mm"} <= set(words(figure))
    assert figure.axes[0].get_title().startswith("Run $5$\nsize = ")


@pytest.mark.parametrize(
    "model", [{"formula": "size ~ speed*line"}, {"formula": "size ~ speed", "by": "line"}]
)
def test_each_level_or_group_has_its_own_line_and_equation(model):
    figure = regcli.plot(FRAME, **model).figure()
    drawn = sorted(np.polyfit(*line.get_data(), 1)[0] for line in figure.axes[0].lines)
    lines = {label: np.polyfit(rows.speed, rows["size"], 1) for label, rows in FRAME.groupby("line")}
    assert drawn == pytest.approx(sorted(slope for slope, _ in lines.values()))
    for label, (slope, intercept) in lines.items():
        assert any(
            each.startswith(f"{label}: size = {intercept:.6g} + {slope:.6g}·speed") for each in words(figure)
        )


def test_a_category_has_its_labels_and_means():
    axes = regcli.plot(FRAME, formula="size ~ line").figure().axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["A", "B", "C"]
    assert axes.lines[0].get_ydata()[::3] == pytest.approx(FRAME.groupby("line")["size"].mean().tolist())


@pytest.mark.parametrize("rows", [12, 5000])
def test_a_log_log_fit_is_straight_on_axes_in_the_columns_units(rows):
    x = np.geomspace(0.1, 1000, rows)
    y = 3 * x**0.7 * np.exp(np.sin(np.arange(rows)) / 10)
    axes = regcli.plot({"x": x, "y": y}, formula="log(y) ~ log(x)").figure().axes[0]
    across, up = axes.lines[0].get_data()
    assert up == pytest.approx(np.polyval(np.polyfit(np.log10(x), np.log10(y), 1), across))
    assert {"1", "10", "100"} <= {label.get_text() for label in axes.get_xticklabels()}
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("x", "y")


def test_a_log_axis_hides_no_row():
    assert "line 2" in refusal("plot", STANDARDS, "--log", "x")


def test_a_date_axis_has_dates():
    frame = FRAME.assign(day=pd.date_range("2026-03-01", periods=45))
    labels = regcli.plot(frame, "size", x="day").figure().axes[0].get_xticklabels()
    assert labels and all(re.fullmatch(r"2026-0[234]-\d\d", label.get_text()) for label in labels)


@pytest.mark.parametrize("copies", [1, 100])
def test_a_scatter_matrix_has_each_pairs_rows(copies):
    frame = pd.concat([FRAME[["speed", "grain", "size"]]] * copies, ignore_index=True)
    frame.loc[:4, "grain"] = None
    figure = regcli.corr(frame).figure()
    pairs = [("speed", "grain"), ("speed", "size"), ("grain", "size")]
    titles = [f"n = {len(frame[[a, b]].dropna()):,}, r = {frame[a].corr(frame[b]):#.3g}" for a, b in pairs]
    assert [axes.get_title() for axes in figure.axes] == titles
    points = figure.axes[2].collections[0]
    assert (len(points.get_offsets()) if copies == 1 else points.get_array().sum()) == len(frame) - 5


def test_a_glyph_that_no_font_has_gets_a_notice(tmp_path):
    done = run("plot", SO2, "--title", "温度 \U000e01f0", "-o", tmp_path / "a.png")
    assert done.exit_code == 0 and "No installed font has \U000e01f0," in done.stderr


def test_a_page_needs_no_options_even_from_a_pipe():
    data = table(["S_x", "y"], [(i, i + i * i % 7) for i in range(40_000)]).encode()
    page = process("fit", "--format", "html", input=data).stdout.decode()
    for part in ("Source: stdin", "<svg", "S<sub>R</sub>", "S<sub>xy</sub>", "<h2>Checks</h2>", "data-pad"):
        assert part in page
    assert "·S_x<" in page and "S<sub>x</sub>" not in page
    page = text("calibrate", STANDARDS, "--format", "html")
    assert "<svg" in page and "Source: standards.csv" in page


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("length", range(4, 44, 3))
def test_an_interval_is_never_split(length, language):
    data = table(["x" * length, "y"], [(i / 7000, -i * 1234.5 - i * i % 7) for i in range(9)])
    low, high = ("95% low", "95% high") if language == "en" else ("95%下限", "95%上限")
    assert any(
        low in line and high in line for line in text("fit", "--lang", language, data=data).splitlines()
    )


def test_the_curve_and_bands_are_the_textbooks():
    data, drawn = pd.read_csv(SO2), pd.read_csv(io.StringIO(text("plot", SO2, "--format", "csv")))
    line, n = stats.linregress(data.so2, data.no2), len(data)
    sd = np.sqrt(np.sum((data.no2 - line.intercept - line.slope * data.so2) ** 2) / (n - 2))
    leverage = 1 / n + (drawn.x - data.so2.mean()) ** 2 / (data.so2.var() * (n - 1))
    fitted, t = line.intercept + line.slope * drawn.x, stats.t.isf(0.025, n - 2)
    assert (drawn.x.min(), drawn.x.max()) == (data.so2.min(), data.so2.max())
    assert list(drawn.conf_low) == pytest.approx(list(fitted - t * sd * np.sqrt(leverage)))
    assert list(drawn.pred_high) == pytest.approx(list(fitted + t * sd * np.sqrt(1 + leverage)))


def test_a_density_picture_counts_every_row():
    rng = np.random.default_rng(8)
    x = rng.normal(size=20_000)
    y = 1 + 2 * x + rng.normal(size=len(x))
    axes = regcli.plot(x, y).figure().axes[0]
    assert axes.collections[0].get_array().sum() == len(x)
    assert np.polyfit(*axes.lines[0].get_data(), 1) == pytest.approx(np.polyfit(x, y, 1))


def test_large_groups_each_have_their_line():
    rng = np.random.default_rng(9)
    frame = pd.DataFrame({"g": rng.choice(["a", "b"], 9000), "x": rng.normal(size=9000)})
    frame["y"] = np.where(frame.g == "a", 3, -1) * frame.x + rng.normal(size=9000)
    axes = regcli.plot(frame, by="g").figure().axes[0]
    slopes = [np.polyfit(rows.x, rows.y, 1)[0] for _, rows in frame.groupby("g", sort=False)]
    assert [np.polyfit(*line.get_data(), 1)[0] for line in axes.lines] == pytest.approx(slopes)


@pytest.mark.parametrize(
    ("step", "label"), [("D", r"2026-0\d-\d\d"), ("h", r"03-0\d \d\d:00"), ("s", r"00:00:\d\d")]
)
def test_a_terminal_chart_has_dates_at_the_scale_of_the_data(step, label):
    times = pd.date_range("2026-03-01", periods=45, freq=step)
    chart = text("plot", "-x", "t", data=table("ty", zip(times, FRAME["size"])))
    assert any(len(re.findall(label, line)) > 1 for line in chart.splitlines())
