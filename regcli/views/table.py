"""A correlation table, and the line from it beside the line from the rows."""

import math
from collections.abc import Iterator, Sequence

from regcli.core.classes import Classes
from regcli.report.blocks import Block, Shaded, Table
from regcli.results.table import CorrelationTable
from regcli.views.shared import rows_and_columns
from regcli.views.table_steps import step_blocks
from regcli.words.phrase import Phrase, Sentences, Whole


def blocks(result: CorrelationTable) -> Iterator[Block]:
    yield _grid(result)
    yield _lines(result)
    yield rows_and_columns(result.detail.fitted)
    if result.detail.steps:
        yield from step_blocks(result.detail.coded, (result.x.name, result.y.name))


def _grid(result: CorrelationTable) -> Table:
    x, y, coded = result.x, result.y, result.detail.coded
    most = max(map(max, result.counts))
    rows: list[Sequence[object]] = [
        [label, *(Shaded(count, count / most) for count in counts), total]
        for label, counts, total in zip(_labels(y.midpoints), result.counts, y.totals)
    ]
    rows = [*reversed(rows), [Phrase("margin"), *x.totals, result.n]]
    legend = [
        _described(x.name, coded.x.classes),
        _described(y.name, coded.y.classes),
        Phrase(f"table.{result.closed}"),
    ]
    headers = ["y \\ x", *_labels(x.midpoints), Phrase("margin")]
    title = Phrase("table.title", x=x.name, y=y.name)
    return Table.from_rows(title, headers, rows, Sentences(legend), total=True, grid=True)


def _described(name: str, classes: Classes) -> Phrase:
    ends = {"start": Whole(classes.start), "end": Whole(classes.end)}
    return Phrase("table.axis", name=name, count=classes.count, width=classes.width, **ends)


def _lines(result: CorrelationTable) -> Table:
    lines = {"from_table": result.from_table, "from_rows": result.from_rows}
    rows = [[Phrase(f"table.{key}"), line.intercept, line.slope, line.r] for key, line in lines.items()]
    title = Phrase("table.line", x=result.x.name, y=result.y.name)
    return Table.from_rows(title, ["", Phrase("intercept.word"), Phrase("slope"), "r"], rows)


def _labels(midpoints: Sequence[float]) -> list[object]:
    """Midpoints in full if they are short, and otherwise to a hundredth of a class."""
    step = midpoints[1] - midpoints[0] if len(midpoints) > 1 else abs(midpoints[0]) or 1
    places = 2 - math.floor(math.log10(step))
    exact = all(round(point, places + 1) == point for point in midpoints)
    return [Whole(point if exact else round(point, places)) for point in midpoints]
