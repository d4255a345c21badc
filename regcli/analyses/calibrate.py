"""regcli calibrate: x from a measured y, the limits of detection, and the standards read back."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from regcli.analyses.fit_blocks import equation, interval_headers
from regcli.analyses.fit_data import FitResult, fit_document
from regcli.analyses.job import Job
from regcli.analyses.notices import account_keys, fit_notices, usage
from regcli.arrays import Floats
from regcli.errors import DataError
from regcli.model.calibration import Calibration, Estimate
from regcli.model.choice import choose
from regcli.model.design import Rows
from regcli.model.expressions import variables
from regcli.model.fitted import Fitted
from regcli.model.summarise import summarise
from regcli.report.blocks import Block, Facts, Marked, Table
from regcli.report.report import Report, records_of
from regcli.words.phrase import Phrase, Rough

_MOST_STANDARDS = 1000
_TOLERATED_PERCENT = 15


class _Standards:
    """The first rows: their line, x, signal, response and weight."""

    def __init__(self) -> None:
        self.table = np.empty((5, 0))

    def pick(self, rows: Rows) -> Floats:
        model = rows.design.model
        count = min(len(rows), _MOST_STANDARDS)
        columns = [rows.numbers[name].values for name in (model.variables[0], variables(model.response)[0])]
        columns += [rows.values(model.response), np.ones(count) if rows.weights is None else rows.weights]
        return np.array([rows.lines(np.arange(count)), *(column[:count] for column in columns)])

    def keep(self, part: Floats) -> None:
        self.table = np.hstack([self.table, part])[:, :_MOST_STANDARDS]


def analyse(job: Job, signals: Sequence[Sequence[float]] = ()) -> Report:
    source = job.open()
    choice = choose(source, job.model)
    model, level = choice.model, job.model.level
    if model.only_variable is None or len(variables(model.response)) > 1:
        raise DataError("one_x", command="calibrate", names=[term.name() for term in model.terms])
    kept = _Standards()
    summary, _ = summarise(source, choice, collector=kept)
    fitted = Fitted(summary).require_answer()
    lines, x, measured, y, weights = kept.table
    curve = Calibration(fitted, level, (x, weights))
    noise = curve.noise()
    lod, loq = 3.3 * noise, 10 * noise
    estimates = []
    for sample in signals:
        found = curve.estimate(np.array(sample))
        about = {"signal": math.fsum(sample) / len(sample), "replicates": len(sample)}
        estimates.append({**found._asdict(), **about, "extrapolated": not curve.low <= found.x <= curve.high})
    standards = [
        {
            "line": int(line),
            "x": nominal,
            "signal": signal,
            "found": back,
            "recovery": 100 * back / nominal if nominal else math.nan,
        }
        for line, nominal, signal, back in zip(lines, x.tolist(), measured.tolist(), curve.solve(y).tolist())
    ]
    notices = [*source.notices(), *fit_notices(fitted)]
    if off := [item for item in standards if _is_off(item)]:
        worst = max(off, key=lambda item: abs(item["recovery"] - 100))
        key = "notice.recovery" + ".unweighted" * (model.weights is None)
        notices.append(Phrase(key, count=len(off), x=worst["x"], error=Rough(abs(worst["recovery"] - 100))))
    if len(standards) == _MOST_STANDARDS < summary.n[0]:
        notices.append(Phrase("notice.first_standards", count=_MOST_STANDARDS))
    names = model.only_variable, variables(model.response)[0]

    def blocks() -> Iterator[Block]:
        if estimates:
            yield _estimate_table(estimates, names, level, (lod, loq))
        yield equation(fitted)
        yield usage(summary, choice.left_out)
        measures = [
            ("R²", float(fitted.fit.r_squared[0])),
            (Phrase("residual_sd"), float(fitted.fit.residual_sd[0])),
        ]
        yield Facts([*measures, (Phrase("calibrate.lod"), lod), (Phrase("calibrate.loq"), loq)])
        yield _standard_table(standards, names)

    def document() -> dict[str, Any]:
        fit = fit_document(FitResult(fitted, level, choice.left_out))
        found = {"estimates": estimates, "lod": lod, "loq": loq, "standards": standards, "fit": fit}
        return found | account_keys(summary)

    return Report(
        Phrase("title.calibrate"),
        lambda: notices,
        document,
        lambda: records_of(estimates or standards),
        blocks,
    )


def _is_off(standard: Mapping[str, Any]) -> bool:
    return abs(standard["recovery"] - 100) > _TOLERATED_PERCENT


def _estimate_table(
    estimates: Sequence[Mapping[str, Any]], names: tuple[str, str], level: float, limits: tuple[float, float]
) -> Table:
    def remark(item: Mapping[str, Any]) -> object:
        causes = {
            "below_lod": item["x"] < limits[0],
            "below_loq": item["x"] < limits[1],
            "outside": item["extrapolated"],
        }
        return next((Phrase(f"calibrate.{key}") for key, holds in causes.items() if holds), "")

    rows = [
        [item["signal"], item["replicates"], *(item[key] for key in Estimate._fields), remark(item)]
        for item in estimates
    ]
    ends = interval_headers(level)
    headers = [names[1], Phrase("calibrate.replicates"), names[0], Phrase("std_error"), *ends, ""]
    return Table.from_rows(Phrase("calibrate.estimates", x=names[0], y=names[1]), headers, rows)


def _standard_table(standards: Sequence[Mapping[str, Any]], names: tuple[str, str]) -> Table:
    rows = [
        [
            item["line"],
            item["x"],
            item["signal"],
            item["found"],
            Marked(round(item["recovery"], 1), "!" * _is_off(item)),
        ]
        for item in standards
    ]
    headers = [Phrase("line"), *names, Phrase("calibrate.found"), Phrase("calibrate.recovery")]
    legend = Phrase("calibrate.legend", percent=_TOLERATED_PERCENT) if any(map(_is_off, standards)) else None
    return Table.from_rows(Phrase("calibrate.standards"), headers, rows, legend)
