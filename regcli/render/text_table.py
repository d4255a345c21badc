"""A table on a terminal: decimal points aligned, nothing cut off, and what is too wide continued below.

Rich's own Table would crop or wrap numbers, and takes about a millisecond a row.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regcli.render.cells import cell_text, is_number, whole_part
from regcli.render.screen import Screen, StyledLine, width_of
from regcli.report.blocks import Attached, Shaded, Table
from regcli.words.phrase import Phrase, Style

SHADES = "░▒▓█"
_NARROWEST_LIST = 16


@dataclass
class _Column:
    header: str
    cells: list[str]
    styles: list[str]
    numeric: bool
    attached: bool
    width: int = 0

    def __post_init__(self) -> None:
        self.body_width = max(map(width_of, self.cells), default=0)
        self.width = max(self.body_width, width_of(self.header))

    def pad(self, text: str) -> str:
        space = " " * (self.width - width_of(text))
        return space + text if self.numeric else text + space


def table_lines(table: Table, style: Style, screen: Screen) -> Iterator[StyledLine]:
    # In order of preference: the gap between columns, shades as characters, and headers on alternate lines.
    layouts = [(2, True, False), (1, True, False)]
    if table.grid:
        layouts += [(1, True, True), (1, False, False), (1, False, True)]
    built: dict[bool, list[_Column]] = {}
    for gap, shades, staggered in layouts:
        if shades not in built:
            built[shades] = [
                _column(h, cells, style, screen, shades) for h, cells in zip(table.headers, table.columns)
            ]
        columns = built[shades]
        _set_widths(columns, staggered)
        if table.columns[-1] and isinstance(table.columns[-1][0], list):
            columns[-1].width = min(
                columns[-1].width, max(screen.width - _total(columns[:-1], gap) - gap, _NARROWEST_LIST)
            )
        if _total(columns, gap) <= screen.width:
            if table.grid:
                _even_out(columns[1:], screen.width - _total(columns, gap))
            break
    else:
        gap, staggered, columns = 1 if table.grid else 2, False, built[True]
        _set_widths(columns, staggered)
    for number, page in enumerate(_pages(columns, table.labels, gap, screen.width)):
        if number:
            yield []
            yield [(screen.adapt(style.show(Phrase("continued"))), "dim")]
        yield from _page_lines(page, table.total, gap, staggered, screen)


def _column(header: object, cells: Sequence[object], style: Style, screen: Screen, shades: bool) -> _Column:
    texts = [screen.adapt(cell_text(cell, style)) for cell in cells]
    styles = [""] * len(cells)
    filled = [cell for cell in cells if cell is not None and cell != ""]
    numeric = any(map(is_number, filled or cells)) or not cells
    if any(isinstance(cell, Shaded) for cell in cells):
        for row, cell in enumerate(cells):
            if isinstance(cell, Shaded):
                texts[row], styles[row] = _shaded(cell, texts[row], shades, screen)
    elif numeric:
        texts = _aligned(texts, list(map(is_number, cells)))
    return _Column(screen.adapt(style.show(header)), texts, styles, numeric, isinstance(header, Attached))


def _shaded(cell: Shaded, text: str, shades: bool, screen: Screen) -> tuple[str, str]:
    if cell.value == 0:
        return "·" if screen.unicode else ".", "dim"
    level = min(max(math.ceil(cell.depth * len(SHADES)), 1), len(SHADES))
    colour = "magenta" if text.startswith("-") else "cyan"
    shade = SHADES[level - 1] if shades and screen.unicode else ""
    return shade + text, ["", colour, colour, f"bold {colour}"][level - 1]


def _aligned(texts: list[str], numbers: list[bool]) -> list[str]:
    """Padded so that the units digits line up."""
    heads = [whole_part(text) if number else 0 for text, number in zip(texts, numbers)]
    after = max((len(text) - head for text, head, number in zip(texts, heads, numbers) if number), default=0)
    return [
        text + " " * (after - len(text) + head) if number else text
        for text, head, number in zip(texts, heads, numbers)
    ]


def _set_widths(columns: Sequence[_Column], staggered: bool) -> None:
    for index, column in enumerate(columns):
        needed = width_of(column.header)
        if staggered and index > 1:
            # The header may reach back over the column before, whose own header is on the other line.
            needed = max(needed - columns[index - 1].width - 1, needed // 2)
        column.width = max(column.body_width, needed)


def _even_out(columns: Sequence[_Column], spare: int) -> None:
    """Equal classes look equal, if there is room."""
    widest = max(column.width for column in columns)
    if sum(widest - column.width for column in columns) <= spare:
        for column in columns:
            column.width = widest


def _total(columns: Sequence[_Column], gap: int) -> int:
    return sum(column.width + gap for column in columns) - gap


def _pages(columns: list[_Column], labels: int, gap: int, width: int) -> Iterator[list[_Column]]:
    page = columns[:labels]
    runs: list[list[_Column]] = []
    for column in columns[labels:]:
        if not (runs and column.attached):
            runs.append([])
        runs[-1].append(column)
    for run in runs:
        if len(page) > labels and _total([*page, *run], gap) > width:
            yield page
            page = columns[:labels]
        page += run
    yield page


def _page_lines(
    columns: Sequence[_Column], total: bool, gap: int, staggered: bool, screen: Screen
) -> Iterator[StyledLine]:
    space, rule = " " * gap, [(screen.adapt("─") * _total(columns, gap), "dim")]
    if staggered:
        for parity in (1, 0):
            text = ""
            for index in range(parity, len(columns), 2):
                header = columns[index].header
                text += " " * (_total(columns[: index + 1], gap) - width_of(text) - width_of(header)) + header
            yield [(text, "")]
    else:
        yield [(space.join(column.pad(column.header) for column in columns), "")]
    yield rule
    last, rows = columns[-1], len(columns[0].cells)
    for row in range(rows):
        if total and row == rows - 1:
            yield rule
        line = [(column.pad(column.cells[row]) + space, column.styles[row]) for column in columns]
        if width_of(last.cells[row]) > last.width:
            indent = " " * (_total(columns, gap) - last.width)
            first, *others = screen.wrap(last.cells[row], indent)
            yield [*line[:-1], (first.lstrip(" "), "")]
            yield from ([(text, "")] for text in others)
        else:
            yield [*line[:-1], (line[-1][0][:-gap], line[-1][1])]
