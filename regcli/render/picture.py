"""Charts as PNG, SVG and PDF."""

import io
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from regcli.render.cells import equation_pieces
from regcli.render.scales import Scale, chart_scales
from regcli.report.blocks import Chart, Curve, Equation, Series
from regcli.report.page import Page
from regcli.words.phrase import Phrase, Style, percent

_COLOURS = (
    "#2878c8",
    "#e08214",
    "#2a9d62",
    "#c8503c",
    "#8464b8",
    "#8c6244",
    "#d868b0",
    "#606c7c",
    "#a0a020",
    "#20a8b8",
)
_MARKERS = "os^Dv<>PXh"
_LINE = "#c8503c"
_DENSITY = LinearSegmentedColormap.from_list("density", ["#8dbbe8", "#2878c8", "#0b2545"])


@cache
def _register_font() -> None:
    """So that Japanese labels never depend on what the machine has.

    Importing its package would set rcParams.
    """
    font = next(path for path in metadata.files("matplotlib-fontja") or () if path.suffix == ".ttf")
    fontManager.addfont(str(font.locate()))


@contextmanager
def _settings(**extra: object) -> Iterator[None]:
    _register_font()
    settings: dict[Any, Any] = {
        "font.family": ["DejaVu Sans", "IPAexGothic"],
        "font.size": 10,
        "text.parse_math": False,
        "text.usetex": False,
        "pdf.fonttype": 42,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    settings.update({key.replace("_", "."): value for key, value in extra.items()})
    with matplotlib.rc_context(settings):
        yield


def figure_of(page: Page, style: Style) -> Figure:
    """The page's charts, two abreast if there are several, under its equation."""
    charts = [block for block in page.blocks if isinstance(block, Chart)]
    equation = next((block for block in page.blocks if isinstance(block, Equation)), None)
    title = " ".join(equation_pieces(equation, style)) if equation else style.show(charts[0].title)
    with _settings():
        if len(charts) == 1:
            return _figure(charts[0], style, textwrap.fill(title, 70))
        rows = -(-len(charts) // 2)
        figure = Figure(figsize=(11, 0.4 + 3.1 * rows), layout="constrained")
        figure.suptitle(textwrap.fill(title, 120), fontsize=11)
        for place, chart in enumerate(charts, 1):
            _draw(figure.add_subplot(rows, 2, place), chart, style, style.show(chart.title))
        return figure


def render(page: Page, style: Style, kind: str) -> Iterator[bytes]:
    picture = io.BytesIO()
    with _settings():
        figure_of(page, style).savefig(picture, format=kind, dpi=200)
    yield picture.getvalue()


def inline_svg(chart: Chart, style: Style, number: int) -> str:
    """Its text stays text, for the browser to draw. `number` keeps its ids apart from other charts'."""
    picture = io.StringIO()
    with _settings(svg_fonttype="none", svg_hashsalt=str(number)):
        unwritten = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        _figure(chart, style, "").savefig(picture, format="svg", dpi=200, metadata=unwritten)
    svg = (
        picture.getvalue()
        .replace("'IPAexGothic'", "system-ui, sans-serif")
        .replace('<g id="', f'<g id="chart{number}-')
    )
    # A page needs neither the prologue nor the namespaces.
    opening, _, rest = svg[svg.index("<svg") :].partition(">")
    return " ".join(part for part in opening.split(" ") if not part.startswith("xmlns")) + ">" + rest


def _figure(chart: Chart, style: Style, title: str) -> Figure:
    figure = Figure(figsize=(6.8, 3.2 if chart.small else 4.6), layout="constrained")
    _draw(figure.add_subplot(), chart, style, title)
    return figure


def _draw(axes: Any, chart: Chart, style: Style, title: str) -> None:
    grouped = len(chart.series) > 1
    handles: dict[str, Any] = {}
    for index, series in enumerate(chart.series):
        if chart.binned and not grouped:
            _density(axes, series, style)
            continue
        marks = _points(axes, series, index, chart.binned)
        if grouped:
            handles[style.show(series.name)] = marks
    for index, curve in enumerate(chart.curves):
        colour = _COLOURS[index] if grouped and len(chart.curves) > 1 else _LINE
        handles |= _curve(axes, curve, colour, None if grouped else percent(chart.level), style)
    x, y = chart_scales(chart)
    if not grouped and (band := chart.curves[0].prediction):
        y = Scale.around(
            [chart.series[0].y, *(np.clip(edge, 2 * y.low - y.high, 2 * y.high - y.low) for edge in band)]
        )
    axes.set(
        xlim=(x.low, x.high),
        ylim=(y.low, y.high),
        xlabel=style.show(chart.x_label),
        ylabel=style.show(chart.y_label),
    )
    longest = max((len(label) for _, label in x.ticks(6)), default=1)
    for axis, ticks in ((axes.xaxis, x.ticks(min(64 // (longest + 2), 10))), (axes.yaxis, y.ticks(9))):
        axis.set_ticks([value for value, _ in ticks], [label for _, label in ticks])
    axes.set_title(title, fontsize=11)
    axes.grid(color="#e6e9ee", linewidth=0.6)
    axes.set_axisbelow(True)
    if handles:
        axes.figure.legend(
            handles.values(),
            handles,
            loc="outside lower center",
            ncols=min(len(handles), 5),
            frameon=False,
            fontsize=9,
        )


def _points(axes: Any, series: Series, index: int, binned: bool) -> Any:
    rows = np.maximum(series.counts, 1)
    sizes = 3 if binned else (24 if len(rows) < 300 else 8) * np.maximum(rows / max(rows.max() / 12, 1), 0.4)
    look = {
        "color": _COLOURS[index],
        "marker": _MARKERS[index],
        "alpha": 0.35 if binned else 0.8,
        "linewidths": 0,
    }
    return axes.scatter(series.x, series.y, sizes, zorder=3, rasterized=binned, **look)


def _density(axes: Any, series: Series, style: Style) -> None:
    # The densest cells are drawn last, and a lone point is still large enough to see.
    order = np.argsort(series.counts)
    norm = LogNorm(1, max(series.counts.max(), 10))
    look = {"cmap": _DENSITY, "norm": norm, "linewidths": 0, "rasterized": True, "zorder": 3}
    cloud = axes.scatter(series.x[order], series.y[order], 7, series.counts[order], **look)
    bar = axes.figure.colorbar(cloud, label=style.show(Phrase("legend.rows")), aspect=30, format="{x:g}")
    bar.minorticks_off()


def _curve(axes: Any, curve: Curve, colour: str, level: str | None, style: Style) -> dict[str, Any]:
    """With a `level`, the prediction band and a legend too."""
    drawn = {"fit": axes.plot(curve.x, curve.y, color=colour, linewidth=1.6, zorder=4)[0]}
    if curve.confidence:
        drawn["confidence"] = axes.fill_between(
            curve.x, *curve.confidence, color=colour, alpha=0.16, linewidth=0
        )
    if curve.prediction and level:
        for edge in curve.prediction:
            drawn["prediction"] = axes.plot(
                curve.x, edge, color=colour, linewidth=0.9, linestyle="--", zorder=4
            )[0]
    if not level or len(drawn) == 1:
        return {}
    return {style.show(Phrase(f"legend.{key}", level=level)): handle for key, handle in drawn.items()}
