"""Charts as PNG, SVG and PDF."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure

from regcli.render.cells import equation_pieces, series_label
from regcli.render.lettering import Lettering
from regcli.render.scales import Scale, chart_scales
from regcli.report.blocks import Chart, ChartGrid, Curve, Equation, Series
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
# Areas, in square points.
_LARGE_MARK, _SMALL_MARK, _BINNED_MARK = 24, 8, 3
_MOST_LARGE_MARKS = 300
_LEAST_SHARE, _LARGEST_SHARE = 0.4, 12
# In inches.
_LEGEND_LINE = 0.2
# So many characters of levels' names fit across a chart.
_LEVEL_ROOM = 60
_LINE = "#c8503c"
_DENSITY = LinearSegmentedColormap.from_list("density", ["#8dbbe8", "#2878c8", "#0b2545"])


@contextmanager
def _settings(lettering: Lettering, **extra: object) -> Iterator[None]:
    settings: dict[Any, Any] = {
        "font.family": list(lettering.families),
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


def figure_of(page: Page, style: Style, title: str | None = None) -> Figure:
    """The page's charts under its equation, and any `title`."""
    return _lettered(page, Lettering(style), title)


def _lettered(page: Page, lettering: Lettering, title: str | None) -> Figure:
    """Fonts are chosen before any text is set, so text that needs another is set again."""
    families = None
    while families != lettering.families:
        families = list(lettering.families)
        with _settings(lettering):
            figure = _page_figure(page, lettering, title)
    lettering.report()
    return figure


def _page_figure(page: Page, lettering: Lettering, title: str | None) -> Figure:
    charts = [block for block in page.blocks if isinstance(block, Chart | ChartGrid)]
    equation = next((block for block in page.blocks if isinstance(block, Equation)), None)
    lines = [lettering.show(title)] if title else []
    if equation or not title:
        heading = charts[0].title if len(charts) == 1 else page.title
        pieces = equation_pieces(equation, lettering.style) if equation else [lettering.show(heading)]
        lines.append(lettering.drawable(" ".join(pieces)))
    if len(charts) == 1:
        return _figure(charts[0], lettering, "\n".join(textwrap.fill(line, 70) for line in lines))
    rows = -(-len(charts) // 2)
    figure = Figure(figsize=(11, max(0.4 + 3.1 * rows, 4.8)), layout="constrained")
    figure.suptitle("\n".join(textwrap.fill(line, 120) for line in lines), fontsize=11)
    for place, chart in enumerate(charts, 1):
        assert isinstance(chart, Chart)
        _draw(figure.add_subplot(rows, 2, place), chart, lettering, lettering.show(chart.title))
    return figure


def render(page: Page, style: Style, kind: str, title: str | None) -> Iterator[bytes]:
    picture, lettering = io.BytesIO(), Lettering(style)
    figure = _lettered(page, lettering, title)
    with _settings(lettering):
        figure.savefig(picture, format=kind, dpi=200)
    yield picture.getvalue()


def inline_svg(chart: Chart | ChartGrid, style: Style, number: int) -> str:
    """Its text stays text, for the browser to draw. `number` keeps its ids apart from other charts'."""
    picture, lettering = io.StringIO(), Lettering(style, for_browser=True)
    with _settings(lettering, svg_fonttype="none", svg_hashsalt=str(number)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        unwritten = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        _figure(chart, lettering, "").savefig(picture, format="svg", dpi=200, metadata=unwritten)
    svg = (
        picture.getvalue()
        .replace("'IPAexGothic'", "system-ui, sans-serif")
        .replace('<g id="', f'<g id="chart{number}-')
    )
    # A page needs neither the prologue nor the namespaces.
    opening, _, rest = svg[svg.index("<svg") :].partition(">")
    return " ".join(part for part in opening.split(" ") if not part.startswith("xmlns")) + ">" + rest


def _figure(chart: Chart | ChartGrid, lettering: Lettering, title: str) -> Figure:
    if isinstance(chart, ChartGrid):
        return _grid_figure(chart, lettering, title)
    height = 3.2 if chart.small else 4.6 + _LEGEND_LINE * len(chart.notes)
    figure = Figure(figsize=(6.8, height), layout="constrained")
    _draw(figure.add_subplot(), chart, lettering, title)
    return figure


def _grid_figure(grid: ChartGrid, lettering: Lettering, title: str) -> Figure:
    rows, columns = (max(places) + 1 for places in zip(*grid.charts))
    side = 3.0 if max(rows, columns) <= 3 else 2.1
    figure = Figure(figsize=(side * columns + 0.6, 0.9 * side * rows + 0.8), layout="constrained")
    figure.suptitle(title, fontsize=11)
    cells = figure.add_gridspec(rows, columns)
    for (row, column), chart in grid.charts.items():
        axes = figure.add_subplot(cells[row, column])
        handles = _plot(axes, chart, lettering, most_ticks=5)
        axes.set_title(lettering.show(chart.caption or ""), fontsize=9)
        if grid.matrix and row < rows - 1:
            axes.set_xlabel("")
        if column:
            axes.set_ylabel("")
    _legend(figure, handles, columns=5)
    return figure


def _draw(axes: Any, chart: Chart, lettering: Lettering, title: str) -> None:
    handles = _plot(axes, chart, lettering, most_ticks=10)
    if axes.collections and chart.binned and len(chart.series) == 1:
        label = lettering.show(Phrase("legend.rows"))
        axes.figure.colorbar(axes.collections[0], label=label, aspect=30, format="{x:g}").minorticks_off()
    axes.set_title(title, fontsize=11, pad=20 if chart.caption else None)
    if chart.caption:
        place = {"xycoords": "axes fraction", "xytext": (0, 5), "textcoords": "offset points"}
        axes.annotate(lettering.show(chart.caption), (0.5, 1), ha="center", color="#5b6675", **place)
    _legend(axes.figure, handles, columns=1 if chart.notes else 5)


def _legend(figure: Figure, handles: dict[str, Any], columns: int) -> None:
    if handles:
        look: dict[str, Any] = {"loc": "outside lower center", "frameon": False, "fontsize": 9}
        figure.legend(handles.values(), handles, ncols=min(len(handles), columns), **look)


def _plot(axes: Any, chart: Chart, lettering: Lettering, most_ticks: int) -> dict[str, Any]:
    """Returns what the legend must have."""
    grouped = len(chart.series) > 1
    handles: dict[str, Any] = {}
    for index, series in enumerate(chart.series):
        if chart.binned and not grouped:
            _density(axes, series)
            continue
        marks = _points(axes, series, index, chart.binned)
        if grouped:
            label = lettering.drawable(series_label(chart, index, lettering.style))
            handles[textwrap.fill(label, 90)] = marks
    for index, curve in enumerate(chart.curves):
        colour = _COLOURS[index] if grouped and len(chart.curves) > 1 else _LINE
        handles |= _curve(axes, curve, colour, None if grouped else percent(chart.level), lettering)
    for guide in chart.guides:
        (line,) = axes.plot(guide.x, guide.y, color="#5b6675", linewidth=0.9, linestyle="--")
        axes.legend(
            [line],
            [lettering.show(chart.guide_name)],
            frameon=False,
            fontsize=9,
            loc="upper center",
            bbox_to_anchor=(0.5, -0.16),
        )
    _set_axes(axes, chart, lettering, most_ticks)
    return handles


def _set_axes(axes: Any, chart: Chart, lettering: Lettering, most_ticks: int) -> None:
    x, y = chart_scales(chart)
    if (
        len(chart.series) == 1
        and chart.curves
        and (band := chart.curves[0].prediction or chart.curves[0].confidence)
    ):
        edges = (np.clip(edge, 2 * y.low - y.high, 2 * y.high - y.low) for edge in band)
        y = Scale.around([chart.series[0].y, *edges], log=y.log)
    axes.set_xlabel(lettering.show(chart.x_label))
    axes.set_ylabel(lettering.show(chart.y_label))
    longest = max((len(label) for _, label in x.ticks(6)), default=1)
    across = x.ticks(max(min(64 * most_ticks // 10 // (longest + 2), most_ticks), 2))
    for axis, ticks in ((axes.xaxis, across), (axes.yaxis, y.ticks(most_ticks - 1))):
        axis.set_ticks([value for value, _ in ticks], [lettering.show(label) for _, label in ticks])
    if longest * len(chart.x_levels) > _LEVEL_ROOM:
        axes.tick_params("x", labelrotation=90)
    axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high))
    axes.grid(color="#e6e9ee", linewidth=0.6)
    axes.set_axisbelow(True)


def _points(axes: Any, series: Series, index: int, binned: bool) -> Any:
    rows = np.maximum(series.counts, 1)
    usual = _LARGE_MARK if len(rows) < _MOST_LARGE_MARKS else _SMALL_MARK
    # A mark's area follows its count, within bounds.
    shares = np.maximum(rows / max(rows.max(initial=1) / _LARGEST_SHARE, 1), _LEAST_SHARE)
    sizes = _BINNED_MARK if binned else usual * shares
    look = {
        "color": _COLOURS[index],
        "marker": _MARKERS[index],
        "alpha": 0.35 if binned else 0.8,
        "linewidths": 0,
    }
    return axes.scatter(series.x, series.y, sizes, zorder=3, rasterized=binned, **look)


def _density(axes: Any, series: Series) -> None:
    # The densest cells are drawn last, and a lone point is still large enough to see.
    order = np.argsort(series.counts)
    norm = LogNorm(1, max(series.counts.max(initial=1), 10))
    look = {"cmap": _DENSITY, "norm": norm, "linewidths": 0, "rasterized": True, "zorder": 3}
    axes.scatter(series.x[order], series.y[order], 7, series.counts[order], **look)


def _curve(axes: Any, curve: Curve, colour: str, level: str | None, lettering: Lettering) -> dict[str, Any]:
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
    return {lettering.show(Phrase(f"legend.{key}", level=level)): handle for key, handle in drawn.items()}
