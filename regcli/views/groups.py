"""A fit for each group: whether they differ, and then each one."""

from collections.abc import Iterator, Sequence

from regcli.report.blocks import Attached, Block, Paragraph, Table
from regcli.results.fit import FitDetail, ModelResult
from regcli.results.groups import GroupedFit
from regcli.results.notices import group_reasons
from regcli.views import answers
from regcli.views.shared import rows_and_columns, term_labels, with_covariance
from regcli.words.phrase import Phrase, Probability, Rough


def group_blocks(result: ModelResult, charts: Sequence[Block]) -> Iterator[Block]:
    assert isinstance(result, GroupedFit)
    fitted, comparison = result.detail.fitted, result.comparison
    if comparison and (sentence := answers.comparison_sentence(comparison)):
        yield Paragraph(sentence, strong=True)
    yield rows_and_columns(fitted)
    yield from charts
    yield _group_table(result.detail)
    if result.detail.tested:
        yield answers.group_test_table(result)
    if comparison:
        yield from answers.comparison_blocks(comparison, result.level)


def _group_table(detail: FitDetail) -> Table:
    """From the model's arrays, since there may be a million rows."""
    fitted, inference = detail.fitted, detail.inference
    by, estimates = fitted.sums.by, fitted.estimates
    headers: list[object] = [*by, "n"]
    columns: list[Sequence[object]] = [*zip(*fitted.sums.groups), estimates.n.tolist()]
    for place, label in enumerate(term_labels(fitted)):
        headers.append(label)
        columns.append(inference.estimate[:, place].tolist())
        if place >= fitted.model.intercept or not fitted.columns:
            headers.append(Attached([Phrase("groups.error")]))
            columns.append(list(map(Rough, inference.std_error[:, place].tolist())))
    headers += ["R²", Phrase("residual_sd"), "p"]
    columns += [
        list(map(Rough, (estimates.r_squared * fitted.usable).tolist())),
        (estimates.residual_sd * fitted.usable).tolist(),
        list(map(Probability, fitted.p_value.tolist())),
    ]
    if any(reasons := group_reasons(fitted)):
        headers.append(Phrase("note"))
        columns.append([Phrase(f"reason.{reason}") if reason else "" for reason in reasons])
    title = with_covariance(Phrase("groups", count=len(reasons), by=by), fitted)
    return Table(title, headers, columns, labels=len(by))
