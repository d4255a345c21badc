"""A fit for each group: whether they differ, and then each one."""

from collections.abc import Iterator, Sequence

import numpy as np

from regcli.core.covariance import Inference
from regcli.report.blocks import Attached, Block, Paragraph, Table
from regcli.results.groups import GroupedFit
from regcli.results.model import FitDetail, ModelResult, ratios
from regcli.views import answers
from regcli.views.shared import rows_and_columns, term_labels, with_covariance
from regcli.words.phrase import Phrase, Probability, Rough


def group_blocks(result: ModelResult, charts: Sequence[Block]) -> Iterator[Block]:
    assert isinstance(result, GroupedFit)
    fitted, comparison = result.detail.fitted, result.comparison
    if comparison and (sentence := answers.comparison_sentence(comparison)):
        yield Paragraph(sentence, strong=True)
    if fitted.model.curve or fitted.model.family:
        yield Paragraph(result.formula, strong=True)
    yield rows_and_columns(fitted)
    yield from charts
    yield _group_table(result.detail, result.level)
    if result.detail.tested:
        yield answers.group_test_table(result)
    if comparison:
        yield from answers.comparison_blocks(comparison, result.level)


def _group_table(detail: FitDetail, level: float) -> Table:
    """From the model's arrays, since there may be a million rows."""
    fitted = detail.fitted.cautious
    inference = detail.inference if fitted is detail.fitted else fitted.inference(level)
    by, estimates = fitted.sums.by, fitted.estimates
    headers: list[object] = [*by, "n"]
    columns: list[Sequence[object]] = [*zip(*fitted.sums.groups), estimates.n.tolist()]
    derived = fitted.derived(level)
    inference = Inference(*map(np.hstack, zip(inference, *derived.values())))
    for place, label in enumerate([*term_labels(fitted), *derived]):
        headers.append(label)
        columns.append(inference.estimate[:, place].tolist())
        if place >= fitted.model.intercept or not fitted.columns or fitted.model.curve:
            headers.append(Attached([Phrase("groups.error")]))
            columns.append(list(map(Rough, inference.std_error[:, place].tolist())))
    if fitted.model.family:
        estimates = ratios(inference)[0]
        for place in range(fitted.model.intercept, len(fitted.names)):
            headers.append(Phrase("groups.ratio", name=fitted.names[place]))
            columns.append(estimates[:, place].tolist())
    measures = fitted.measures()
    if "r_squared" in measures:
        headers.append("R²")
        columns.append(list(map(Rough, measures["r_squared"].tolist())))
    if "residual_sd" in measures:
        headers.append(Phrase("residual_sd"))
        columns.append(measures["residual_sd"].tolist())
    if not fitted.model.curve:
        headers.append("p")
        columns.append(list(map(Probability, fitted.p_value.tolist())))
    if any(reasons := fitted.reasons()):
        headers.append(Phrase("note"))
        columns.append([Phrase(f"reason.{reason}") if reason else "" for reason in reasons])
    title = with_covariance(Phrase("groups", count=len(reasons), by=by), fitted)
    return Table(title, headers, columns, labels=len(by))
