"""regcli fit: the least-squares fit and the split S_T = S_R + S_E."""

from collections.abc import Iterator, Sequence
from functools import partial

from regcli.analyses.fit_blocks import fit_blocks
from regcli.analyses.fit_data import FitResult, fit_document, fit_records
from regcli.analyses.job import Job
from regcli.analyses.notices import account_keys, fit_notices
from regcli.errors import DataError, UsageError
from regcli.model.choice import Choice, choose
from regcli.model.fitted import Fitted
from regcli.model.robust import robust_errors
from regcli.model.summarise import summarise
from regcli.model.summary import Summary
from regcli.reading.source import Source
from regcli.report.blocks import Block, Chart, Paragraph
from regcli.report.report import Report
from regcli.words.phrase import Phrase


def analyse(
    job: Job, steps: bool = False, plot: bool = False, robust: str | None = None, save: str | None = None
) -> Report:
    if steps and job.model.by:
        raise UsageError("not_with_groups", option="--steps")
    source = job.open()
    return fit_source(source, choose(source, job.model), job.model.level, steps, plot, robust, bool(save))


def fit_source(
    source: Source, choice: Choice, level: float, steps: bool, plot: bool, robust: str | None, save: bool
) -> Report:
    drawing = None
    if plot:
        from regcli.analyses.fit_chart import FitChart

        drawing = FitChart(choice.model)
    redrawn = drawing is not None and drawing.needs_pass
    summary, design = summarise(source, choice, again=redrawn or bool(robust), collector=drawing)
    try:
        fitted = Fitted(summary).require_answer()
    except DataError as error:
        if not save or not summary.n.any():
            raise
        return part_report(summary, error, source.notices())
    errors = robust_errors(source, design, fitted, robust, again=redrawn) if robust else None
    result = FitResult(fitted, level, choice.left_out, robust, errors)
    chart = drawing.chart(source, design, fitted, level) if drawing else None
    return fit_report(result, source.notices(), steps, chart)


def fit_report(
    result: FitResult, notices: Sequence[Phrase], steps: bool = False, chart: Chart | None = None
) -> Report:
    def blocks() -> Iterator[Block]:
        yield from fit_blocks(result)
        if chart:
            yield chart
        if steps:
            from regcli.analyses.fit_steps import step_blocks

            yield from step_blocks(result)

    notices = [*notices, *fit_notices(result.fitted)]
    if result.robust:
        notices.append(Phrase("notice.robust" if result.has_errors else "notice.robust_undefined"))
    views = partial(fit_document, result), partial(fit_records, result), blocks
    return Report(Phrase("title.fit"), lambda: notices, *views, saved=partial(_saved, result.fitted.summary))


def part_report(summary: Summary, cause: DataError, notices: Sequence[Phrase]) -> Report:
    """A part that cannot be fitted alone is still worth saving: the whole may be."""
    n = int(summary.n.sum())
    return Report(
        Phrase("title.fit"),
        lambda: [*notices, Phrase("notice.part", cause=cause.phrase)],
        data=lambda: {
            "response": summary.model.response_name,
            "n": n,
            "coefficients": [],
            **account_keys(summary),
        },
        blocks=lambda: [Paragraph(summary.model.formula(), strong=True)],
        saved=partial(_saved, summary),
    )


def _saved(summary: Summary) -> str:
    from regcli.model.saved import dumps

    return dumps(summary)
