"""regcli select: which terms belong in the model."""

from collections.abc import Iterator, Sequence
from typing import Any

from regcli import limits
from regcli.analyses.fit_blocks import fit_blocks
from regcli.analyses.fit_data import FitResult, fit_document, fit_records
from regcli.analyses.job import Job
from regcli.analyses.notices import account_keys, fit_notices
from regcli.errors import DataError, UsageError
from regcli.model.choice import choose
from regcli.model.fitted import Fitted
from regcli.model.selection import Measures, Rule, Selector, Step
from regcli.model.summarise import summarise
from regcli.report.blocks import Block, Marked, Paragraph, Table
from regcli.report.report import Report
from regcli.words.phrase import Phrase, Probability

_USUAL_F = 2.0

Subsets = Sequence[tuple[list[int], Measures]]


def analyse(job: Job, method: str, criterion: str, f_in: float | None, f_out: float | None) -> Report:
    f_in = max(_USUAL_F, f_out or 0) if f_in is None else f_in
    rule = Rule(method, criterion, f_in, f_in if f_out is None else f_out)
    if rule.method == "stepwise" and rule.f_out > rule.f_in:
        raise UsageError("f_out")
    source = job.open()
    choice = choose(source, job.model)
    terms = choice.model.terms
    if rule.method == "all" and len(terms) > limits.SUBSET_TERMS:
        raise UsageError("subset_terms", count=len(terms), limit=limits.SUBSET_TERMS)
    summary, _ = summarise(source, choice)
    full = Fitted(summary).require_answer()
    if not full.fit.total.ss[0]:
        raise DataError("constant_y", name=choice.model.response_name)
    if not full.fit.df_residual[0] and (
        rule.method == "backward" or (rule.method, rule.criterion) == ("all", "f")
    ):
        raise DataError("saturated", n=int(summary.n[0]), count=len(full.names))
    selector = Selector(full)
    subsets: Subsets = list(selector.best_subsets()) if rule.method == "all" else []
    chosen, steps = (_best(subsets, rule), []) if subsets else selector.stepwise(rule)
    if not chosen and not choice.model.intercept:
        raise DataError("nothing_selected")
    names = [term.name() for term in terms]
    selected = [names[term] for term in chosen]
    result = FitResult(
        Fitted(summary.only([terms[term] for term in chosen])), job.model.level, choice.left_out
    )

    def document() -> dict[str, Any]:
        return {
            "method": rule.method,
            "criterion": rule.criterion,
            "selected": selected,
            "steps": [_step_item(step, names, rule) for step in steps],
            "subsets": [
                {"terms": [names[term] for term in subset], **found._asdict()} for subset, found in subsets
            ],
            "fit": fit_document(result),
            **account_keys(result.fitted.summary),
        }

    def blocks() -> Iterator[Block]:
        yield Paragraph(
            Phrase("select.selected", names=selected or Phrase("used.nothing"), count=len(names)), strong=True
        )
        yield _subset_table(subsets, chosen, names, rule) if subsets else _step_table(steps, names, rule)
        yield from fit_blocks(result)

    notices = [*source.notices(), *fit_notices(result.fitted), Phrase("notice.optimistic")]
    return Report(Phrase("title.select"), lambda: notices, document, lambda: fit_records(result), blocks)


def _best(subsets: Subsets, rule: Rule) -> list[int]:
    """By F, the least Cp: a term lowers it just when its F passes about 2. A perfect fit has no Cp."""
    perfect = any(found.r_squared == 1 for _, found in subsets)
    key = rule.criterion if rule.criterion != "f" else "aic" if perfect else "cp"
    return min(subsets, key=lambda subset: getattr(subset[1], key))[0]


def _step_item(step: Step, names: Sequence[str], rule: Rule) -> dict[str, object]:
    statistic = step.f if rule.criterion == "f" else getattr(step.after, rule.criterion)
    found = {
        "action": step.action,
        "term": names[step.term],
        "statistic": statistic,
        "f": step.f,
        "p_value": step.p_value,
    }
    return found | step.after._asdict()


def _step_table(steps: Sequence[Step], names: Sequence[str], rule: Rule) -> Table:
    key = "bic" if rule.criterion == "bic" else "aic"
    rows = [
        [
            number,
            Phrase(f"select.{s.action}"),
            names[s.term],
            s.f,
            Probability(s.p_value),
            s.after.adj_r_squared,
            getattr(s.after, key),
        ]
        for number, s in enumerate(steps, 1)
    ]
    by = Phrase("select.by_f", f_in=rule.f_in, f_out=rule.f_out) if rule.criterion == "f" else key.upper()
    headers = [Phrase("select.step"), "", Phrase("term"), "F", "p", Phrase("adj_r_squared"), key.upper()]
    return Table.from_rows(Phrase(f"select.{rule.method}", by=by), headers, rows, labels=3)


def _subset_table(subsets: Subsets, chosen: list[int], names: Sequence[str], rule: Rule) -> Table:
    rows = [
        [Marked(len(subset), "<" * (subset == chosen)), *found[1:], [names[term] for term in subset]]
        for subset, found in subsets
    ]
    headers = [Phrase("select.size"), Phrase("adj_r_squared"), "Cp", "AIC", "BIC", Phrase("select.terms")]
    legend = Phrase("select.legend", by="Cp" if rule.criterion == "f" else rule.criterion.upper())
    return Table.from_rows(Phrase("select.all"), headers, rows, legend)
