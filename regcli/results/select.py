"""What select returns: which terms belong in the model."""

from dataclasses import dataclass
from typing import NamedTuple

from regcli.errors import DataError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.selection import Move, Rule, Selector
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.fit import Fit, fit_of
from regcli.results.records import Notice, Record, RecordList
from regcli.results.result import Result
from regcli.words.phrase import Phrase


@dataclass(frozen=True)
class _Measured(Record):
    r_squared: float | None
    adj_r_squared: float | None
    cp: float | None
    aic: float | None
    bic: float | None


@dataclass(frozen=True)
class _Change(Record):
    action: str
    term: str
    statistic: float | None
    f: float | None
    p_value: float | None


@dataclass(frozen=True)
class Step(_Measured, _Change):
    """A term added or removed, and the model that results.

    `statistic` is the F, or the AIC or BIC after. Terms that enter together share their numbers.
    """


@dataclass(frozen=True)
class _Terms(Record):
    terms: list[str]


@dataclass(frozen=True)
class Subset(_Measured, _Terms):
    """The best model of its size."""


class SelectionDetail(NamedTuple):
    rule: Rule
    candidates: int


@dataclass(frozen=True, kw_only=True)
class Selection(Result[SelectionDetail]):
    command = "select"

    method: str
    criterion: str
    selected: list[str]
    steps: RecordList[Step]
    subsets: RecordList[Subset]
    fit: Fit
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    def records(self) -> CsvRows:
        return self.fit.records()


def selection_of(full: FittedModel, rule: Rule, level: float) -> Selection:
    _require_choice(full, rule)
    selector, terms = Selector(full), full.model.terms
    subsets = list(selector.best_subsets()) if rule.method == "all" else []
    chosen, moves = (selector.best(subsets, rule.criterion), []) if subsets else selector.stepwise(rule)
    if not chosen and not full.model.intercept:
        raise DataError("nothing_selected")
    names = [term.name() for term in terms]
    fitted = full.with_terms([terms[term] for term in chosen])
    fit = fit_of(fitted, level, [Phrase("notice.optimistic")], selected=True)
    return Selection(
        method=rule.method,
        criterion=rule.criterion,
        selected=[names[term] for term in chosen],
        steps=RecordList(_step(move, names[term], rule) for move in moves for term in move.terms),
        subsets=RecordList(
            Subset([names[term] for term in subset], *measures) for subset, measures in subsets
        ),
        fit=fit,
        account=fit.account,
        missing_values=fit.missing_values,
        notices=fit.notices,
    ).backed_by(SelectionDetail(rule, len(terms)), full.inputs)


def _require_choice(full: FittedModel, rule: Rule) -> None:
    if not full.estimates.ss_total[0]:
        raise DataError("constant_y", name=full.model.response_name)
    needs_full_model = rule.method == "backward" or (rule.method, rule.criterion) == ("all", "f")
    if needs_full_model and not full.estimates.df_residual[0]:
        raise DataError("saturated", n=int(full.sums.n[0]), count=len(full.names))


def _step(move: Move, term: str, rule: Rule) -> Step:
    statistic = move.f if rule.criterion == "f" else getattr(move.after, rule.criterion)
    return Step(move.action, term, statistic, move.f, move.p_value, *move.after)
