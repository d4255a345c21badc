"""A chart in characters: a mark for each point, Braille dots for lines, and shades where points pile up."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from regcli.arrays import Floats, Mask
from regcli.render.cells import series_label
from regcli.render.scales import Scale, chart_scales
from regcli.render.screen import Screen, StyledLine, width_of
from regcli.report.blocks import Chart, Curve
from regcli.words.phrase import Phrase, Style, percent

_COLOURS = ("cyan", "yellow", "green", "magenta", "blue", "red")
_GROUP_MARKS = "ox+#@%&=sv"
# The bit of each dot in a Braille cell, by row from the top and by column.
_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_WIDEST = 110
# Of rows: in one cell, and in the whole chart.
_MOST_IN_DIGITS, _MOST_UNCROWDED = 9, 200


class _Canvas:
    def __init__(self, x: Scale, y: Scale, width: int, height: int, unicode: bool) -> None:
        self.x, self.y, self.width, self.height, self.unicode = x, y, width, height, unicode
        self.chars = np.full((height, width), " ", object)
        self.styles = np.full((height, width), "", object)

    def tally(self, x: Floats, y: Floats, weights: Floats, across: int = 1, down: int = 1) -> Floats:
        """Totals on a grid with `across` by `down` cells to a character, from the top row down."""
        width, height = self.width * across, self.height * down
        column, row = self.x.place(x, width), height - self.y.place(y, height)
        inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
        cells = row[inside].astype(int) * width + column[inside].astype(int)
        return np.bincount(cells, weights[inside], width * height).reshape(height, width).astype(float)

    def put(self, where: Mask, chars: Any, style: str) -> None:
        self.chars = np.where(where, chars, self.chars)
        self.styles = np.where(where, style, self.styles)

    def line(self, x: Floats, y: Floats, style: str, dotted: bool = False) -> None:
        along = np.linspace(x[0], x[-1], self.width // 2 if dotted else self.width * 8)
        path = along, np.interp(along, x, y), np.ones(len(along))
        if self.unicode:
            dots = self.tally(*path, 2, 4).reshape(self.height, 4, self.width, 2) > 0
            codes = np.einsum("rdca,da->rc", dots, _DOTS)
            self.put(codes > 0, np.frompyfunc(chr, 1, 1)(0x2800 + codes), style)
        else:
            self.put(self.tally(*path) > 0, "." if dotted else "-", style)


def chart_lines(chart: Chart, style: Style, screen: Screen) -> Iterator[StyledLine]:
    x, y = chart_scales(chart)
    height = 10 if chart.small else 16
    y_ticks = {
        min(int(height - y.place(value, height)), height - 1): label for value, label in y.ticks(height // 2)
    }
    margin = max(map(len, y_ticks.values()), default=0)
    canvas = _Canvas(x, y, max(min(screen.width, _WIDEST) - margin - 3, 10), height, screen.unicode)
    legend = _draw(canvas, chart)
    yield [(screen.adapt(style.show(chart.y_label)), "")]
    for row in range(height):
        edge = screen.adapt("┤" if row in y_ticks else "│")
        yield [
            (y_ticks.get(row, "").rjust(margin) + " ", ""),
            (edge, "dim"),
            *zip(canvas.chars[row], canvas.styles[row]),
        ]
    yield from _x_axis(canvas, margin + 2, style, screen)
    label = screen.adapt(style.show(chart.x_label))
    yield [(" " * max(margin + 2 + (canvas.width - width_of(label)) // 2, 0) + label, "")]
    items = [chart.caption, *legend] if chart.caption else legend
    if items:
        yield from ([(text, "dim")] for text in screen.flow("   " + style.show(item) for item in items))
    for index, mark in enumerate(_GROUP_MARKS[: len(chart.series)] if len(chart.series) > 1 else ()):
        lines = screen.wrap(f"{mark} {series_label(chart, index, style)}", hang="    ")
        yield from ([(text, _COLOURS[index % len(_COLOURS)])] for text in lines)


def _draw(canvas: _Canvas, chart: Chart) -> list[Phrase]:
    """Returns the legend."""
    grouped = len(chart.series) > 1
    grids = [canvas.tally(series.x, series.y, np.maximum(series.counts, 1)) for series in chart.series]
    most = grids[0].max() if chart.series[0].counts.any() else 1
    dense = most > _MOST_IN_DIGITS and not grouped
    crowded = dense or sum(series.counts.sum() for series in chart.series) > _MOST_UNCROWDED
    for guide in chart.guides:
        canvas.line(guide.x, guide.y, "dim", dotted=True)
    dots = "⠄ ⠄" if canvas.unicode else ". ."
    legend = [Phrase("legend.mark", mark=dots, name=chart.guide_name)] if chart.guides else []
    if not crowded:
        legend += _draw_curves(canvas, chart.curves, chart.level, grouped)
    if grouped:
        for index, grid in enumerate(grids):
            canvas.put(
                (grid > 0) & (np.argmax(grids, axis=0) == index),
                _GROUP_MARKS[index],
                _COLOURS[index % len(_COLOURS)],
            )
    elif dense:
        legend += _draw_density(canvas, grids[0])
    else:
        counts = np.minimum(grids[0], most).astype(int)
        canvas.put(
            counts > 0, np.array([" ", "•" if canvas.unicode else "o", *"23456789"], object)[counts], "cyan"
        )
        if most > 1:
            legend.append(Phrase("legend.overlap"))
    # Among many points a line must be on top to be seen, but it never hides a lone one.
    if crowded:
        lone, chars, styles = sum(grids) == 1, canvas.chars, canvas.styles
        legend += _draw_curves(canvas, chart.curves, chart.level, grouped, bands=False)
        canvas.chars = np.where(lone, chars, canvas.chars)
        canvas.styles = np.where(lone, styles, canvas.styles)
    return legend


def _draw_density(canvas: _Canvas, grid: Floats) -> list[Phrase]:
    marks = "•░▒▓█" if canvas.unicode else "o:+*#"
    bounds = np.unique(np.rint(np.geomspace(2, grid.max() + 1, len(marks))))[:-1]
    canvas.put(grid > 0, np.array(list(marks), object)[np.searchsorted(bounds, grid, "right")], "cyan")
    steps = [f"{mark} {int(bound)}+" for mark, bound in zip(marks[1:], bounds)]
    return [Phrase("legend.density", steps=[f"{marks[0]} 1", *steps])]


def _draw_curves(
    canvas: _Canvas, curves: Sequence[Curve], level: float, grouped: bool, bands: bool = True
) -> list[Phrase]:
    legend = []
    for index, curve in enumerate(curves):
        if curve.prediction and bands and not grouped:
            for edge in curve.prediction:
                canvas.line(curve.x, edge, "dim", dotted=True)
            solid, dotted = ("⠤⠤", "⠄ ⠄") if canvas.unicode else ("--", ". .")
            legend += [Phrase("legend.mark", mark=solid, name=Phrase("legend.fit"))]
            legend += [
                Phrase("legend.mark", mark=dotted, name=Phrase("legend.prediction", level=percent(level)))
            ]
        canvas.line(curve.x, curve.y, _COLOURS[index % len(_COLOURS)] if grouped else "bold yellow")
    return legend


def _x_axis(canvas: _Canvas, indent: int, style: Style, screen: Screen) -> Iterator[StyledLine]:
    longest = max((len(label) for _, label in canvas.x.ticks(6)), default=1)
    rule, labels = ["─"] * canvas.width, [""]
    for value, text in canvas.x.ticks(canvas.width // (max(longest, 4) + 3)):
        column = min(int(canvas.x.place(value, canvas.width)), canvas.width - 1)
        rule[column], label = "┬", screen.adapt(style.show(text))
        size, used = width_of(label), width_of(labels[0])
        start = max(min(indent + column - (size - 1) // 2, indent + canvas.width + 1 - size), 0)
        if start > used or not used:
            labels[0] += " " * (start - used) + label
        elif canvas.x.levels:
            # A level's name is never left out, so it takes the first line with room.
            line = next((at for at, each in enumerate(labels) if start > width_of(each)), len(labels))
            if line == len(labels):
                labels.append("")
            labels[line] += " " * (start - width_of(labels[line])) + label
    yield [(" " * (indent - 1), ""), (screen.adapt("└" + "".join(rule)), "dim")]
    yield from ([(line, "")] for line in labels)
