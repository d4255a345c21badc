"""A calibration: the samples first, then the curve and its standards."""

from collections.abc import Iterator, Sequence

from regcli.design.expressions import variables
from regcli.report.blocks import Block, Command, Facts, Marked, Paragraph, Table
from regcli.results.calibrate import TOLERATED_PERCENT, Calibration, Standard
from regcli.results.findings import Finding
from regcli.views.shared import equation, interval_headers, rows_and_columns, shown_x
from regcli.words.phrase import Message, Phrase, some


def page_blocks(result: Calibration) -> Iterator[Block]:
    from regcli.views import pages

    yield from pages.source(result)
    yield from blocks(result, list(pages.chart_if_possible(result.detail, result.fit.level, result)))


def picture_blocks(result: Calibration) -> Iterator[Block]:
    from regcli.views.pages import fit_chart

    yield equation(result.detail)
    yield fit_chart(result.detail, result.fit.level, result)


def blocks(result: Calibration, charts: Sequence[Block] = ()) -> Iterator[Block]:
    fitted = result.detail
    x, y = fitted.model.variables[0], variables(fitted.model.response)[0]
    for finding in result.findings:
        yield _lead(finding)
        if finding.code == "curvature" and finding.command:
            yield Command(finding.command)
    if result.estimates:
        yield _estimate_table(result, x, y)
    yield equation(fitted)
    yield rows_and_columns(fitted)
    yield Facts(
        [
            ("R²", result.fit.r_squared),
            (Phrase("residual_sd"), result.fit.residual_sd),
            (Phrase("calibrate.lod"), result.lod),
            (Phrase("calibrate.loq"), result.loq),
        ]
    )
    yield from charts
    yield _standard_table(result, x, y)


def _estimate_table(result: Calibration, x: str, y: str) -> Table:
    extent = result.detail.sums.ranges[x]
    rows = [
        [
            each.signal,
            each.replicates,
            shown_x(each.x, extent),
            each.std_error,
            shown_x(each.conf_low, extent),
            shown_x(each.conf_high, extent),
            [
                Phrase(f"calibrate.{flag}")
                for flag in each.flags
                if flag != "below_loq" or "below_lod" not in each.flags
            ],
        ]
        for each in result.estimates
    ]
    headers = [
        y,
        Phrase("calibrate.replicates"),
        x,
        Phrase("std_error"),
        *interval_headers(result.fit.level),
        "",
    ]
    return Table.from_rows(Phrase("calibrate.estimates", x=x, y=y), headers, rows)


def _lead(finding: Finding) -> Paragraph:
    assert isinstance(finding.message, Message)
    source = finding.message.source
    assert isinstance(source, Phrase)
    if finding.lines:
        exclude = ",".join(map(str, finding.lines))
        return Paragraph(Phrase("calibrate.slip", lines=some(finding.lines), exclude=exclude), strong=True)
    if finding.code == "spread":
        return Paragraph(
            Phrase("calibrate.fan" if "weights" in source.values else "calibrate.spread", **source.values),
            strong=True,
        )
    return Paragraph(Phrase(f"calibrate.{finding.code}", **source.values))


def _standard_table(result: Calibration, x: str, y: str) -> Table:
    extent = result.detail.sums.ranges[x]
    slips = {int(str(line).rpartition(":")[2]) for line in result.slips}
    rows = [
        [each.line, shown_x(each.x, extent), each.signal, shown_x(each.found, extent), _recovery(each, slips)]
        for each in result.standards
    ]
    headers = [Phrase("line"), x, y, Phrase("calibrate.found"), Phrase("calibrate.recovery")]
    marked = any(_recovery(each, slips).mark for each in result.standards)
    legend = (
        Phrase("calibrate.legend.slip" if slips else "calibrate.legend", percent=TOLERATED_PERCENT)
        if marked
        else None
    )
    return Table.from_rows(Phrase("calibrate.standards"), headers, rows, legend)


def _recovery(standard: Standard, slips: set[int]) -> Marked:
    percent = None if standard.recovery is None else round(standard.recovery, 1)
    marked = standard.line in slips if slips else standard.percent_off > TOLERATED_PERCENT
    return Marked(percent, "!" if marked else "")
