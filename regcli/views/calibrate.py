"""A calibration: the samples first, then the curve and its standards."""

from collections.abc import Iterator, Sequence

from regcli.estimate.calibration.standards import signal_name
from regcli.report.blocks import Block, Command, Facts, Marked, Paragraph, Table
from regcli.results.calibrate import TOLERATED_PERCENT, Calibration, Estimate, Standard, Weighting
from regcli.results.findings import Finding
from regcli.results.fit import Fit
from regcli.views.shared import equation, interval_headers, rough, rows_and_columns, shown_x
from regcli.words.phrase import Joined, Message, Phrase, percent, some


def page_blocks(result: Calibration) -> Iterator[Block]:
    from regcli.views import pages

    yield from pages.source(result)
    yield from blocks(result, list(pages.chart_if_possible(result.detail, result.fit.level, result)))


def picture_blocks(result: Calibration) -> Iterator[Block]:
    from regcli.views.pages import fit_chart

    if not result.groups:
        yield equation(result.detail)
    yield fit_chart(result.detail, result.fit.level, result)


def blocks(result: Calibration, charts: Sequence[Block] = ()) -> Iterator[Block]:
    fitted = result.detail
    x, y = fitted.model.variables[0], signal_name(fitted.model)
    y = f"P({fitted.model.outcome})" if fitted.model.family == "logistic" else y
    yield from _leads(result.findings, compared=bool(result.weightings))
    for each in result.groups or ():
        yield from _leads(each.findings, list(each.group.values()))
    if result.weightings:
        yield Paragraph(_weighting_sentence(result.weightings))
    if result.addition and not result.groups:
        yield Paragraph(_addition_sentence(result.estimates[0], result.fit.level), strong=True)
    elif result.estimates:
        yield _estimate_table(result, x, y)
    if not result.groups:
        yield equation(fitted)
    yield rows_and_columns(fitted)
    if not fitted.model.family:
        yield _group_table(result) if result.groups else _measures(result)
    yield from charts
    if result.standards:
        yield _standard_table(result, x, y)
    if result.weightings:
        yield _weighting_table(result.weightings)


def _measures(result: Calibration) -> Facts:
    facts: list[tuple[object, object]] = [("R²", result.fit.r_squared)] if isinstance(result.fit, Fit) else []
    facts.append((Phrase("residual_sd"), float(result.detail.estimates.residual_sd[0])))
    limits = [(Phrase("calibrate.lod"), result.lod), (Phrase("calibrate.loq"), result.loq)]
    return Facts(facts if result.addition else [*facts, *limits])


def _addition_sentence(amount: Estimate, level: float) -> Phrase:
    key = "calibrate.addition.unbounded" if amount.flags else "calibrate.addition"
    return Phrase(
        key,
        x=amount.x,
        error=amount.std_error,
        level=percent(level),
        low=amount.conf_low,
        high=amount.conf_high,
    )


def _estimate_table(result: Calibration, x: str, y: str) -> Table:
    """Samples from a sheet are known by name or line, and typed ones by their signal."""
    estimates, extent, by = result.estimates, result.detail.sums.ranges[x], result.detail.sums.by
    in_sheet = estimates[0].line is not None
    columns: list[tuple[object, Sequence[object]]] = [
        (name, [(each.group or {})[name] for each in estimates]) for name in by
    ]
    if in_sheet:
        names = [each.id or Phrase("calibrate.on_line", line=each.line) for each in estimates]
        columns.append((Phrase("calibrate.sample"), names))
    elif not result.addition:
        columns.append((y, [each.signal for each in estimates]))
    labels = len(columns)
    if not result.addition and not result.detail.model.family:
        columns.append(
            ("n" if in_sheet else Phrase("calibrate.replicates"), [each.replicates for each in estimates])
        )
    if estimates[0].dilution is not None:
        columns.append((Phrase("calibrate.dilution"), [each.dilution for each in estimates]))
    columns.append((x, [shown_x(each.x, extent) for each in estimates]))
    if not in_sheet:
        columns.append((Phrase("std_error"), [each.std_error for each in estimates]))
    low, high = interval_headers(result.fit.level)
    columns.append((low, [shown_x(each.conf_low, extent) for each in estimates]))
    columns.append((high, [shown_x(each.conf_high, extent) for each in estimates]))
    if in_sheet and any(each.cv is not None for each in estimates):
        columns.append(("CV %", [None if each.cv is None else round(each.cv, 1) for each in estimates]))
    columns.append(("", list(map(_remarks, estimates))))
    headers, cells = zip(*columns)
    title = (
        Phrase("calibrate.additions")
        if result.addition
        else Phrase("calibrate.doses" if result.detail.model.family else "calibrate.estimates", x=x, y=y)
    )
    return Table(title, headers, cells, labels=labels)


def _remarks(estimate: Estimate) -> list[Phrase]:
    """Without those that another implies."""
    flags = estimate.flags
    implied = ["below_loq", "extrapolated", "unbounded"] if "below_lod" in flags else []
    if estimate.x is None and not implied:
        cause = "off_curve" if estimate.extrapolated else "no_curve" if flags else "no_signal"
        return [Phrase(f"calibrate.{cause}")]
    return [Phrase(f"calibrate.{flag}") for flag in flags if flag not in implied]


def _leads(findings: Sequence[Finding], group: Sequence[str] = (), compared: bool = False) -> Iterator[Block]:
    """Where weights were `compared`, the comparison says which to use."""
    for finding in findings:
        assert isinstance(finding.message, Message) and isinstance(finding.message.source, Phrase)
        values, code = finding.message.source.values, finding.code
        if finding.lines:
            text = Phrase(
                "calibrate.slip", lines=some(finding.lines), exclude=",".join(map(str, finding.lines))
            )
        elif code == "spread" and (compared or "weights" in values):
            text = Phrase("calibrate.fan.compared" if compared else "calibrate.fan", **values)
        else:
            text = Phrase(f"calibrate.{code}", **values)
        yield Paragraph(
            Joined([group, text], ": ") if group else text,
            bool(finding.lines) or code in ("spread", "left_out"),
        )
        if code == "curvature" and finding.command:
            yield Command(finding.command)


def _weighting_sentence(weightings: Sequence[Weighting]) -> Phrase:
    used, best = weightings[0], next(each for each in weightings if each.best)
    key = "same" if best is used else "weights" if best.weights else "none"
    errors = {"best": rough(best.relative_error), "used": rough(used.relative_error)}
    return Phrase(f"calibrate.best.{key}", weights=best.weights, **errors)


def _weighting_table(weightings: Sequence[Weighting]) -> Table:
    rows = [
        [
            each.weights or Phrase("calibrate.unweighted"),
            round(each.relative_error, 1),
            [Phrase(f"calibrate.weights.{key}") for key in ("used", "best") if getattr(each, key)],
        ]
        for each in weightings
    ]
    headers = [Phrase("calibrate.weights"), Phrase("calibrate.relative_error"), ""]
    return Table.from_rows(Phrase("calibrate.weightings"), headers, rows)


def _group_table(result: Calibration) -> Table:
    sums = result.detail.sums
    sds = result.detail.estimates.residual_sd * result.detail.usable
    rows = [
        [
            *each.group.values(),
            n,
            sd,
            each.lod,
            each.loq,
            Phrase(f"reason.{each.reason}") if each.reason else "",
        ]
        for each, n, sd in zip(result.groups or (), sums.n.tolist(), sds.tolist())
    ]
    headers = [*sums.by, "n", Phrase("residual_sd"), "LOD", "LOQ", ""]
    return Table.from_rows(Phrase("groups", count=len(rows), by=sums.by), headers, rows, labels=len(sums.by))


def _standard_table(result: Calibration, x: str, y: str) -> Table:
    extent, by = result.detail.sums.ranges[x], result.detail.sums.by
    slips = {int(str(line).rpartition(":")[2]) for line in result.slips}
    rows = [
        [
            *(each.group or {}).values(),
            each.line,
            shown_x(each.x, extent),
            each.signal,
            shown_x(each.found, extent),
            _recovery(each, slips),
        ]
        for each in result.standards
    ]
    headers = [*by, Phrase("line"), x, y, Phrase("calibrate.found"), Phrase("calibrate.recovery")]
    marked = any(_recovery(each, slips).mark for each in result.standards)
    legend = (
        Phrase("calibrate.legend.slip" if slips else "calibrate.legend", percent=TOLERATED_PERCENT)
        if marked
        else None
    )
    return Table.from_rows(Phrase("calibrate.standards"), headers, rows, legend, labels=len(by) + 1)


def _recovery(standard: Standard, slips: set[int]) -> Marked:
    share = None if standard.recovery is None else round(standard.recovery, 1)
    marked = standard.line in slips if slips else standard.percent_off > TOLERATED_PERCENT
    return Marked(share, "!" if marked else "")
