"""Two methods compared: any bias first, then how far single results differ, then the evidence."""

from collections.abc import Iterator

import numpy as np

from regcli.report.blocks import Block, Chart, Curve, Facts, Paragraph, Table
from regcli.results.agree import Agreement, ComparisonLine
from regcli.views.shared import interval_headers, rough, rows_and_columns
from regcli.words.phrase import Phrase, Rough, percent


def page_blocks(result: Agreement) -> Iterator[Block]:
    from regcli.views import pages

    yield from pages.source(result)
    yield from blocks(result)


def blocks(result: Agreement) -> Iterator[Block]:
    verdict, *others = _sentences(result)
    yield Paragraph(verdict, strong=True)
    yield from map(Paragraph, others)
    yield rows_and_columns(result.detail.fitted)
    yield _line_table(result)
    yield Facts([(Phrase(f"agree.{key}"), value) for key, value in result.differences.entries().items()])
    yield from picture_blocks(result)


def _biases(line: ComparisonLine) -> str:
    constant, proportional = line.intercept.excludes(0), line.slope.excludes(1)
    return ("none", "constant", "proportional", "both")[constant + 2 * proportional]


def _sentences(result: Agreement) -> Iterator[Phrase]:
    (line, *others), differences = result.lines.values(), result.differences
    names = {"x": result.x, "y": result.y, "level": percent(result.level)}
    slope, intercept = line.slope, line.intercept
    # An interval that holds 1 says nothing if it also holds 0, or has no end.
    vague = slope.estimate is None or slope.conf_high is None or not slope.excludes(0)
    # Over a narrow range, the line may be far from y = x though neither of its intervals shows that.
    if (vague or _biases(line) == "none") and not differences.conf_low <= 0 <= differences.conf_high:
        yield Phrase("agree.bias.overall", **names, mean=Rough(differences.mean))
    elif vague or slope.estimate is None:
        yield Phrase("agree.bias.unknown", **names)
    else:
        sizes = {"percent": Rough(100 * (slope.estimate - 1)), "intercept": rough(intercept.estimate)}
        yield Phrase(f"agree.bias.{_biases(line)}", **names, **sizes)
        if slope.conf_low == slope.conf_high and differences.sd and others:
            yield Phrase("agree.ties")
        elif not slope.excludes(1) and slope.conf_low is not None and slope.conf_high is not None:
            low, high = (Rough(100 * (each - 1)) for each in (slope.conf_low, slope.conf_high))
            yield Phrase("agree.possible", low=low, high=high)
        if others and _biases(others[0]) != _biases(line):
            yield Phrase("agree.deming_differs")
    key = "agree.limits.sloping" if slope.excludes(1) else "agree.limits"
    yield Phrase(key, **names, **{name: Rough(value) for name, value in differences.entries().items()})


def _line_table(result: Agreement) -> Table:
    rows = [
        [Phrase(f"agree.{method}"), Phrase(f"agree.{term}"), *each.entries().values()]
        for method, line in result.lines.items()
        for term, each in line.entries().items()
    ]
    headers = ["", "", Phrase("estimate"), *interval_headers(result.level)]
    return Table.from_rows(
        Phrase("agree.lines"), headers, rows, Phrase("agree.legend", ratio=result.ratio), labels=2
    )


def picture_blocks(result: Agreement) -> Iterator[Block]:
    _, pairs, differences, binned = result.detail
    method, line = next(iter(result.lines.items()))
    x = np.array([pairs.x.min(), pairs.x.max()])
    fitted = np.array(line.intercept.estimate, float) + np.array(line.slope.estimate, float) * x
    yield Chart(
        Phrase("agree.chart.lines", method=Phrase(f"agree.{method}")),
        result.x,
        result.y,
        [pairs],
        [Curve(x, fitted)],
        binned,
        small=True,
        guides=[Curve(x, x)],
        guide_name=f"{result.y} = {result.x}",
    )
    x, limits = np.array([differences.x.min(), differences.x.max()]), result.differences
    yield Chart(
        Phrase("agree.chart.differences"),
        Phrase("agree.chart.mean"),
        f"{result.y} - {result.x}",
        [differences],
        [Curve(x, np.full(2, limits.mean))],
        binned,
        small=True,
        guides=[Curve(x, np.full(2, each)) for each in (limits.lower, limits.upper)],
        guide_name=Phrase("agree.chart.limits", level=percent(result.level)),
    )
