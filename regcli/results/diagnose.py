"""What diagnose returns: whether a fit can be trusted."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regcli.core.residual_tests import MOST_DISTINCT_ROWS, Test
from regcli.core.submodels import Submodels
from regcli.estimate.checks.conclusion import CLEAR_CODES
from regcli.estimate.checks.diagnostics import (
    Diagnostics,
    against,
    against_fitted,
    against_normal,
    diagnostics,
)
from regcli.estimate.checks.findings import conclusions
from regcli.estimate.drawing import Drawing
from regcli.estimate.fitted import FittedModel
from regcli.estimate.term_tests import type_two
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.findings import Finding, findings_of
from regcli.results.fit_numbers import TermTest
from regcli.results.notices import fit_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase

_VARIABLES_DRAWN = 9


@dataclass(frozen=True)
class ResidualTest(Record):
    statistic: float | None
    df: int
    p_value: float | None


@dataclass(frozen=True)
class TermCheck(TermTest):
    """With the term's variance inflation factor."""

    vif: float | None


@dataclass(frozen=True)
class InfluentialRow(Record):
    line: int
    leverage: float
    student_residual: float | None
    cooks_d: float | None
    file: str


class ResidualPlots(NamedTuple):
    """`in_order` is against the line numbers or, if lines hold several rows each, the rows' own numbers."""

    by_fitted: Drawing
    in_order: Drawing
    by_lines: bool
    by_variable: dict[str, Drawing]
    by_quantile: Drawing


class DiagnosisDetail(NamedTuple):
    fitted: FittedModel
    plots: ResidualPlots | None
    several_files: bool


@dataclass(frozen=True, kw_only=True)
class Diagnosis(Result[DiagnosisDetail]):
    command = "diagnose"
    is_picture = True

    n: int
    account: Account
    missing_values: dict[str, int]
    findings: RecordList[Finding]
    durbin_watson: float | None
    breusch_pagan: ResidualTest
    jarque_bera: ResidualTest
    curvature: ResidualTest
    lack_of_fit: ResidualTest | None
    press: float | None
    predicted_r_squared: float | None
    terms: RecordList[TermCheck]
    influential: RecordList[InfluentialRow]
    notices: RecordList[Notice]

    @property
    def warnings(self) -> list[str]:
        return [*(each.message for each in self.findings if each.code not in CLEAR_CODES), *super().warnings]

    @property
    def residual_tests(self) -> dict[str, ResidualTest]:
        return {
            "breusch_pagan": self.breusch_pagan,
            "jarque_bera": self.jarque_bera,
            "curvature": self.curvature,
            "lack_of_fit": self.lack_of_fit or ResidualTest(None, 0, None),
        }

    def records(self) -> CsvRows:
        yield ["test", "term", "statistic", "df", "p_value"]
        yield ["durbin_watson", None, self.durbin_watson, None, None]
        for name, test in self.residual_tests.items():
            yield [name, None, test.statistic, test.df or None, test.p_value]
        yield ["press", None, self.press, None, None]
        yield from (["drop_one_f", each.term, each.statistic, each.df, each.p_value] for each in self.terms)
        yield from (["vif", each.term, each.vif, each.df, None] for each in self.terms)


def diagnosis_of(fitted: FittedModel, charts: bool) -> Diagnosis:
    measured = diagnostics(fitted, charts)
    checks, tests, sample = measured
    return Diagnosis(
        n=int(fitted.sums.n[0]),
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        findings=findings_of(conclusions(fitted, sample)),
        durbin_watson=math.nan if fitted.model.replicates else checks.sums.durbin_watson,
        breusch_pagan=_test(tests["breusch_pagan"]),
        jarque_bera=_test(tests["jarque_bera"]),
        curvature=_test(tests["curvature"]),
        lack_of_fit=_test(tests["lack_of_fit"]) if tests["lack_of_fit"].df else None,
        press=checks.press,
        predicted_r_squared=1 - checks.press / float(fitted.estimates.ss_total[0]),
        terms=RecordList() if fitted.model.curve else _term_checks(fitted),
        influential=RecordList(InfluentialRow(*row) for row in checks.influential),
        notices=notices_of([*fit_notices(fitted), *_untested(measured)]),
    ).backed_by(
        DiagnosisDetail(
            fitted, _plots(fitted, measured) if charts else None, len(fitted.require_origin().data.sheets) > 1
        ),
        fitted.inputs,
    )


def _term_checks(fitted: FittedModel) -> RecordList[TermCheck]:
    terms = type_two(fitted, fitted.inference(0.95))
    inflation = Submodels(fitted.solution, fitted.term_columns).inflation()
    return RecordList(TermCheck(*test, vif) for test, vif in zip(terms, inflation))


def _plots(fitted: FittedModel, measured: Diagnostics) -> ResidualPlots:
    sample = measured.sample
    scatter = measured.checks.scatter
    sd = float(fitted.estimates.residual_sd[0])
    # The lines of several files follow on.
    ends = np.zeros(sample.inputs.max() + 1)
    np.maximum.at(ends, sample.inputs, sample.lines)
    lines = sample.lines + (np.cumsum(ends) - ends)[sample.inputs]
    by_lines = bool((np.diff(lines[sample.drawn]) >= 0).all())
    order = lines if by_lines else np.arange(1.0, len(sample) + 1)
    by_variable = {
        name: against(x, sample, sd) for name, x in list(sample.variables.items())[:_VARIABLES_DRAWN]
    }
    return ResidualPlots(
        against_fitted(scatter), against(order, sample, sd), by_lines, by_variable, against_normal(scatter)
    )


def _test(test: Test) -> ResidualTest:
    return ResidualTest(test.statistic, test.df, test.p_value)


def _untested(measured: Diagnostics) -> list[Phrase]:
    notices = []
    if measured.checks.replicates.overflowed:
        notices.append(Phrase("notice.many_distinct", limit=MOST_DISTINCT_ROWS))
    elif not measured.tests["lack_of_fit"].df:
        notices.append(Phrase("notice.no_replicates"))
    if math.isnan(measured.checks.press):
        notices.append(Phrase("notice.full_leverage"))
    return notices
