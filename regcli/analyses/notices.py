"""What a reader must be told about a fit: which rows and columns it used, and what does not exist."""

from collections.abc import Mapping

import numpy as np

from regcli.model.expressions import written
from regcli.model.fitted import Fitted
from regcli.model.summary import Summary
from regcli.reading.account import Account
from regcli.report.blocks import Paragraph
from regcli.words.phrase import Phrase, Sentences, first_of

_NAMES_SHOWN = 8


def some(items: list[object], most: int = _NAMES_SHOWN) -> list[object]:
    return items if len(items) <= most else [*items[: most - 1], Phrase("more", count=len(items) - most + 1)]


def left_out_phrase(left_out: Mapping[str, str]) -> Phrase:
    return Phrase(
        "used.left_out", columns=some([Phrase(f"left.{why}", name=name) for name, why in left_out.items()])
    )


def usage(summary: Summary, left_out: Mapping[str, str]) -> Paragraph:
    model = summary.model
    n, names = int(summary.n.sum()), some([term.name() for term in model.terms]) or Phrase("used.nothing")
    parts = [Phrase("used.columns", y=model.response_name, x=names)]
    if model.weights:
        parts.append(Phrase("used.weights", weights=written(model.weights)))
    if left_out:
        parts.append(left_out_phrase(left_out))
    lead = Phrase("used.counts", n=n, column=model.counts) if model.counts else Phrase("used.rows", n=n)
    return Paragraph(Sentences([*parts, *account_phrases(lead, summary.account, summary.missing)]))


def account_phrases(lead: Phrase, account: Account, missing: Mapping[str, int]) -> list[Phrase]:
    """How many rows were used, and every other record by the reason why it was not."""
    by_column = some([Phrase("unused.in_column", name=name, count=count) for name, count in missing.items()])
    reasons = {
        "missing_in" if by_column else "missing": account.missing,
        "filtered": account.filtered,
        "summary": account.summary,
    }
    others = {"comment": account.comment, "text": account.text, "blank": account.blank}
    dropped, skipped = (
        [Phrase(f"unused.{key}", count=count, columns=by_column) for key, count in counts.items() if count]
        for counts in (reasons, others)
    )
    key = "used.dropped.why" if dropped else "used.dropped"
    phrases = [Phrase(key, used=lead, count=sum(reasons.values()), reasons=dropped)]
    return [*phrases, Phrase("used.skipped", reasons=skipped)] if skipped else phrases


def account_keys(summary: Summary) -> dict[str, object]:
    return {"account": summary.account.to_dict(), "missing_values": dict(summary.missing)}


def row_notices(summary: Summary) -> list[Phrase]:
    notices = []
    if summary.dropped_lines:
        several = len({file for file, _ in summary.dropped_lines}) > 1
        lines: list[object] = [f"{file}:{line}" if several else line for file, line in summary.dropped_lines]
        count = summary.all_dropped
        notices.append(Phrase("notice.dropped", count=count, lines=first_of(lines, count)))
    for owner, names in summary.spellings.items():
        # A group keeps its spelling unless another has the same number.
        if isinstance(owner, str):
            label, name = min(names.items())
            notices.append(Phrase("notice.same_group", column=owner, label=label, name=name))
    if summary.weightless and summary.model.weights:
        notices.append(Phrase("notice.weightless", count=summary.weightless))
    return notices


def fit_notices(fitted: Fitted) -> list[Phrase]:
    fit, model = fitted.fit, fitted.model
    notices = row_notices(fitted.summary)
    if not model.intercept:
        notices.append(Phrase("notice.uncentred"))
    if lone := [category.name for category, levels in fitted.levels.items() if len(levels) == 1]:
        notices.append(Phrase("notice.one_level", names=lone))
    if fitted.summary.by:
        lacking = sum(reason is not None for reason in group_reasons(fitted))
        return notices + [Phrase("notice.groups", count=lacking)] * bool(lacking)
    if aliased := [name for name, kept in zip(fitted.names, fit.kept[0]) if not kept]:
        notices.append(Phrase("notice.aliased", names=some(list(aliased))))
    if np.isnan(fit.r_squared[0]):
        notices.append(Phrase("notice.constant_y", name=model.response_name))
    if not fit.df_residual[0]:
        notices.append(Phrase("notice.no_df"))
    elif fit.residual_sd[0] == 0 and not np.isnan(fit.r_squared[0]):
        notices.append(Phrase("notice.perfect"))
    return notices


def group_reasons(fitted: Fitted) -> list[str | None]:
    """For each group, why some of its numbers do not exist."""
    fit = fitted.fit
    causes = {
        "too_few_rows": fit.n < len(fitted.names),
        "constant_x": (fit.df_regression == 0) & bool(fitted.columns),
        "aliased": ~fit.kept.all(axis=1),
        "no_df": fit.df_residual == 0,
        "constant_y": np.isnan(fit.r_squared),
        "perfect": fit.residual_sd == 0,
    }
    reasons: list[str | None] = [*causes, None]
    return [
        reasons[index] for index in np.argmax([*causes.values(), np.ones(len(fit.n), bool)], axis=0).tolist()
    ]
