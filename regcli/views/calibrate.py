"""A calibration: the samples first, then the curve and its standards."""

from collections.abc import Iterator

from regcli.design.expressions import variables
from regcli.report.blocks import Block, Facts, Marked, Table
from regcli.results.calibrate import TOLERATED_PERCENT, Calibration, Estimate, Standard
from regcli.views.shared import equation, interval_headers, rows_and_columns
from regcli.words.phrase import Phrase


def blocks(result: Calibration) -> Iterator[Block]:
    fitted = result.detail
    x, y = fitted.model.variables[0], variables(fitted.model.response)[0]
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
    yield _standard_table(result, x, y)


def _estimate_table(result: Calibration, x: str, y: str) -> Table:
    rows = [
        [
            each.signal,
            each.replicates,
            each.x,
            each.std_error,
            each.conf_low,
            each.conf_high,
            _remark(each, result),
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


def _remark(estimate: Estimate, result: Calibration) -> Phrase | str:
    if result.lod is not None and estimate.x < result.lod:
        return Phrase("calibrate.below_lod")
    if result.loq is not None and estimate.x < result.loq:
        return Phrase("calibrate.below_loq")
    return Phrase("calibrate.outside") if estimate.extrapolated else ""


def _standard_table(result: Calibration, x: str, y: str) -> Table:
    rows = [[each.line, each.x, each.signal, each.found, _recovery(each)] for each in result.standards]
    headers = [Phrase("line"), x, y, Phrase("calibrate.found"), Phrase("calibrate.recovery")]
    marked = any(_recovery(each).mark for each in result.standards)
    legend = Phrase("calibrate.legend", percent=TOLERATED_PERCENT) if marked else None
    return Table.from_rows(Phrase("calibrate.standards"), headers, rows, legend)


def _recovery(standard: Standard) -> Marked:
    percent = None if standard.recovery is None else round(standard.recovery, 1)
    return Marked(percent, "!" if standard.percent_off > TOLERATED_PERCENT else "")
