"""regcli table: the correlation table (相関表), and the line computed from it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from regcli.analyses.job import Job
from regcli.analyses.notices import account_keys, row_notices, usage
from regcli.analyses.scatter import Points, Scatter
from regcli.analyses.table_classes import AxisRule, axis_rules, make_classes
from regcli.analyses.table_steps import step_blocks
from regcli.core.classes import decimal
from regcli.core.coded import CodedTable
from regcli.core.exact import common_unit
from regcli.errors import DataError
from regcli.model.choice import Choice, choose
from regcli.model.design import Rows
from regcli.model.fitted import Fitted
from regcli.model.summarise import summarise
from regcli.reading.source import Source
from regcli.report.blocks import Block, Shaded, Table
from regcli.report.report import Report
from regcli.words.phrase import Phrase, Sentences, Whole

_LINE_KEYS = "intercept", "slope", "r"


def analyse(job: Job, steps: bool, **classes: Any) -> Report:
    source = job.open()
    return tabulate(source, choose(source, job.model), axis_rules(**classes), steps)


class _Pairs(Scatter):
    def pick(self, rows: Rows) -> Points:
        model = rows.design.model
        return Points([rows.values(model.terms[0].expressions[0]), rows.values(model.response)], rows.counts)


def tabulate(source: Source, choice: Choice, rules: tuple[AxisRule, AxisRule], steps: bool) -> Report:
    model = choice.model
    if not (model.is_line and model.intercept and len(model.terms[0].factors) == 1):
        raise DataError("one_x", command="table", names=[term.name() for term in model.terms])
    pairs = _Pairs()
    summary, _ = summarise(source, choice, collector=pairs)
    fitted = Fitted(summary).require_answer()
    names, n = (fitted.names[1], model.response_name), int(summary.n[0])
    x, y = (
        make_classes(_own_classes(rule, source, name), name, (low, high), n, min(unit, Fraction(1)))
        for rule, name, (low, high), unit in zip(rules, names, pairs.extents.tolist(), summary.sums.units[1:])
    )
    counts = pairs.tally(lambda chunk: y.index(chunk[1]) * x.count + x.index(chunk[0]), x.count * y.count)
    table = _Table(CodedTable(x, y, counts.reshape(y.count, x.count).astype(object)), names, fitted)
    notices = [*source.notices(), *row_notices(summary)]
    if not table.coded.x.squares or not table.coded.y.squares:
        notices.append(Phrase("notice.one_class"))

    def blocks() -> Iterator[Block]:
        yield table.grid()
        yield table.lines()
        yield usage(summary, choice.left_out)
        if steps:
            yield from step_blocks(table.coded, names)

    return Report(Phrase("title.table"), lambda: notices, table.document, table.records, blocks)


def _own_classes(rule: AxisRule, source: Source, name: str) -> AxisRule:
    """A table that was given as input keeps its classes, if they are equal and none other is asked for."""
    if not source.midpoints.get(name) or rule != AxisRule(right=rule.right):
        return rule
    midpoints = sorted(set(map(decimal, source.midpoints[name])))
    width = common_unit(point - midpoints[0] for point in midpoints)
    if midpoints[-1] - midpoints[0] != width * (len(midpoints) - 1):
        return rule
    return rule._replace(bins=len(midpoints), width=width, start=midpoints[0] - width / 2)


@dataclass(frozen=True)
class _Table:
    coded: CodedTable
    names: tuple[str, str]
    fitted: Fitted

    @property
    def from_rows(self) -> list[float]:
        return [*self.fitted.fit.estimates[0].tolist(), float(self.fitted.r[0])]

    def document(self) -> dict[str, Any]:
        coded = self.coded
        axes = {
            key: {
                "name": name,
                "edges": margin.classes.edges.tolist(),
                "midpoints": margin.classes.midpoints,
                "totals": margin.totals.tolist(),
            }
            for key, name, margin in zip("xy", self.names, (coded.x, coded.y))
        }
        return {
            "n": coded.n,
            "dropped": int(self.fitted.summary.dropped[0]),
            **account_keys(self.fitted.summary),
            **axes,
            "closed": "right" if coded.x.classes.right else "left",
            "counts": coded.counts.tolist(),
            "from_table": dict(zip(_LINE_KEYS, coded.line)),
            "from_rows": dict(zip(_LINE_KEYS, self.from_rows)),
        }

    def records(self) -> Iterator[Sequence[object]]:
        """The table as it is shown, in a form that --two-way reads."""
        coded = self.coded
        yield [f"{self.names[1]} \\ {self.names[0]}", *coded.x.classes.midpoints, "total"]
        for row in reversed(list(zip(coded.y.classes.midpoints, coded.counts.tolist(), coded.y.totals))):
            yield [row[0], *row[1], row[2]]
        yield ["total", *coded.x.totals, coded.n]

    def grid(self) -> Table:
        coded = self.coded
        most = coded.counts.max()
        rows: list[Sequence[object]] = [
            [label, *(Shaded(count, count / most) for count in counts), total]
            for label, counts, total in zip(
                _labels(coded.y.classes.midpoints), coded.counts.tolist(), coded.y.totals
            )
        ]
        rows = [*reversed(rows), [Phrase("margin"), *coded.x.totals, coded.n]]
        axes = [
            Phrase(
                "table.axis", name=name, count=c.count, width=c.width, start=Whole(c.start), end=Whole(c.end)
            )
            for name, c in zip(self.names, (coded.x.classes, coded.y.classes))
        ]
        closed = Phrase("table.right" if coded.x.classes.right else "table.left")
        headers = ["y \\ x", *_labels(coded.x.classes.midpoints), Phrase("margin")]
        title = Phrase("table.title", x=self.names[0], y=self.names[1])
        return Table.from_rows(title, headers, rows, Sentences([*axes, closed]), total=True, grid=True)

    def lines(self) -> Table:
        rows = [[Phrase("table.from_table"), *self.coded.line], [Phrase("table.from_rows"), *self.from_rows]]
        title = Phrase("table.line", x=self.names[0], y=self.names[1])
        return Table.from_rows(title, ["", Phrase("intercept.word"), Phrase("slope"), "r"], rows)


def _labels(midpoints: Sequence[float]) -> list[object]:
    """Midpoints in full if they are short, and otherwise to a hundredth of a class."""
    step = midpoints[1] - midpoints[0] if len(midpoints) > 1 else abs(midpoints[0]) or 1
    places = 2 - math.floor(math.log10(step))
    exact = all(round(point, places + 1) == point for point in midpoints)
    return [Whole(point if exact else round(point, places)) for point in midpoints]
