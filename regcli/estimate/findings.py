"""What is wrong with a fit, in plain words, and what to try next.

An alarm needs both a small p-value and an effect large enough to matter, since with a million rows
every test finds something.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from regcli.core.distributions import normal_tails
from regcli.design.expressions import Constant, Operation, Variable
from regcli.design.terms import Model, Term
from regcli.estimate.diagnostics import Diagnostics
from regcli.estimate.fitted import FittedModel
from regcli.estimate.residual_checks import ALARM_LEVEL, NotableRow
from regcli.estimate.suggestions import Suggestions
from regcli.words.calls import Call, Option
from regcli.words.phrase import Phrase, Probability, Rough, first_of, some

_SMALLEST_EFFECT = 0.01
_SMALLEST_AUTOCORRELATION = 0.2
_LARGEST_VIF = 10
# With fewer rows, one outlier can pass for unequal spread.
_ROWS_FOR_SPREAD = 50
_FEWEST_DF = 5


class Conclusion(NamedTuple):
    text: Phrase
    remedy: Call | None = None


def conclusions(fitted: FittedModel, diagnostics: Diagnostics, suggestions: Suggestions) -> list[Conclusion]:
    """The most basic fault first, and not those that it would explain."""
    judge = _Judge(fitted, diagnostics, suggestions)
    serial = judge.autocorrelation()
    # Neighbours that share their x and their error look like lack of fit, so that test then says nothing.
    residuals = (
        judge.shape(by_replicates=not serial) or judge.spread() or judge.outliers() or judge.normality()
    )
    faults = [fault for fault in (judge.decisive_rows(), residuals, serial, judge.collinearity()) if fault]
    enough_rows = fitted.estimates.df_residual[0] >= _FEWEST_DF
    return faults or [Conclusion(Phrase("finding.sound" if enough_rows else "finding.few_rows"))]


class _Judge:
    def __init__(self, fitted: FittedModel, diagnostics: Diagnostics, suggestions: Suggestions) -> None:
        self._model, self._estimates, self._n = fitted.model, fitted.estimates, int(fitted.sums.n[0])
        self._checks, self._tests, self._terms = diagnostics
        self._suggestions = suggestions
        self._see_rows = suggestions.call("residuals", Option("--influence"))

    def _alarms(self, name: str) -> bool:
        return self._tests[name].p_value < ALARM_LEVEL and self._tests[name].effect > _SMALLEST_EFFECT

    def decisive_rows(self) -> Conclusion | None:
        rows = [row for row in self._checks.influential if self._is_decisive(row)]
        if not rows:
            return None
        key = "finding.leverage" if math.isnan(rows[0].cooks_d) else "finding.influence"
        sizes = {"leverage": Rough(rows[0].leverage), "cooks": Rough(rows[0].cooks_d)}
        return Conclusion(Phrase(key, lines=[row.line for row in rows], **sizes), self._see_rows)

    def _is_decisive(self, row: NotableRow) -> bool:
        remote = row.leverage > max(3 * self._estimates.rank[0] / self._n, 0.2)
        return self._estimates.df_residual[0] >= 3 and (
            math.isnan(row.cooks_d) or (remote and row.cooks_d > 1)
        )

    def shape(self, by_replicates: bool) -> Conclusion | None:
        for name in ("curvature", "lack_of_fit") if by_replicates else ("curvature",):
            if self._alarms(name):
                return Conclusion(
                    Phrase(f"finding.{name}", p=Probability(self._tests[name].p_value)), self._curved()
                )
        return None

    def _curved(self) -> Call:
        """The same command with the next power of each numeric variable."""
        model, options = self._model, self._suggestions.options
        if model.only_variable and not options.formula:
            return self._suggestions.call("diagnose", degree=options.degree + 1)
        squares = [Term((Operation("^", Variable(name), Constant("2")),)) for name in model.variables]
        terms = tuple(dict.fromkeys([*model.terms, *squares]))
        return self._suggestions.call(
            "select", formula=Model(model.response, terms, model.intercept).formula()
        )

    def spread(self) -> Conclusion | None:
        if not self._alarms("breusch_pagan") or (self._checks.outliers and self._n < _ROWS_FOR_SPREAD):
            return None
        text = Phrase("finding.spread", p=Probability(self._tests["breusch_pagan"].p_value))
        return Conclusion(text, self._suggestions.call("fit", Option("--robust", "hc3")))

    def outliers(self) -> Conclusion | None:
        rows, count = self._checks.outliers, self._checks.outlier_count
        if not rows or count > max(3, self._n / 1000):
            return None
        # Among very many rows, one that only just passes the test changes nothing.
        if self._n > 10_000 and abs(rows[0].student_residual) < 6.5:
            return None
        lines = first_of([row.line for row in rows], count)
        text = Phrase("finding.outliers", count=count, lines=lines, t=Rough(rows[0].student_residual))
        return Conclusion(text, self._see_rows)

    def normality(self) -> Conclusion | None:
        skew, excess = self._checks.sums.shape
        if self._tests["jarque_bera"].p_value < ALARM_LEVEL / 10 and (abs(skew) > 0.5 or excess > 1):
            return Conclusion(
                Phrase("finding.not_normal", skew=Rough(skew), kurtosis=Rough(excess)), self._see_rows
            )
        return None

    def autocorrelation(self) -> Conclusion | None:
        durbin_watson = self._checks.sums.durbin_watson
        rho = 1 - durbin_watson / 2
        if self._model.counts or abs(rho) < _SMALLEST_AUTOCORRELATION:
            return None
        if normal_tails(rho * math.sqrt(self._n)) >= ALARM_LEVEL:
            return None
        key = (
            "alternating"
            if rho < 0
            else "autocorrelation.bent"
            if self._alarms("curvature")
            else "autocorrelation"
        )
        return Conclusion(
            Phrase(f"finding.{key}", dw=Rough(durbin_watson)), self._suggestions.call("residuals")
        )

    def collinearity(self) -> Conclusion | None:
        inflated = dict(self._inflated_terms())
        if not inflated:
            return None
        text = Phrase("finding.collinear", names=some(list(inflated)), vif=Rough(max(inflated.values())))
        return Conclusion(text, self._suggestions.call("select"))

    def _inflated_terms(self) -> Iterator[tuple[str, float]]:
        """Powers and interactions are expected to resemble the terms that they are made of."""
        columns = [{*term.variables, *(each.name for each in term.categories)} for term in self._model.terms]
        for own, check in zip(columns, self._terms):
            stands_alone = sum(bool(own & other) for other in columns) == 1
            if stands_alone and check.vif ** (1 / max(check.df, 1)) > _LARGEST_VIF:
                yield check.term, check.vif
