"""What diagnose returns: whether a fit can be trusted."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from regcli.core.residual_tests import MOST_DISTINCT_ROWS, Test
from regcli.estimate.diagnostics import Diagnostics, against_fitted, against_normal, diagnostics
from regcli.estimate.drawing import Drawing
from regcli.estimate.findings import Conclusion, conclusions
from regcli.estimate.fitted import FittedModel
from regcli.estimate.suggestions import Suggestions
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.notices import fit_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Message, Phrase


@dataclass(frozen=True)
class Finding(Record):
    """`command` is what to try next."""

    code: str
    message: str
    command: str | None


@dataclass(frozen=True)
class ResidualTest(Record):
    statistic: float | None
    df: int
    p_value: float | None


@dataclass(frozen=True)
class TermTest(Record):
    """The F test for dropping a term, and its variance inflation factor."""

    term: str
    df: int
    statistic: float | None
    p_value: float | None
    vif: float | None


@dataclass(frozen=True)
class InfluentialRow(Record):
    line: int
    leverage: float
    student_residual: float | None
    cooks_d: float | None
    file: str


class DiagnosisDetail(NamedTuple):
    """`drawings` are the residuals against fitted values and against normal quantiles, if wanted."""

    fitted: FittedModel
    drawings: tuple[Drawing, Drawing] | None
    several_files: bool


@dataclass(frozen=True, kw_only=True)
class Diagnosis(Result[DiagnosisDetail]):
    command = "diagnose"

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
    terms: RecordList[TermTest]
    influential: RecordList[InfluentialRow]
    notices: RecordList[Notice]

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
    checks, tests, terms = measured
    drawings = (against_fitted(checks.scatter), against_normal(checks.scatter)) if charts else None
    return Diagnosis(
        n=int(fitted.sums.n[0]),
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        findings=RecordList(map(_finding, conclusions(fitted, measured, Suggestions(fitted)))),
        durbin_watson=checks.sums.durbin_watson,
        breusch_pagan=_test(tests["breusch_pagan"]),
        jarque_bera=_test(tests["jarque_bera"]),
        curvature=_test(tests["curvature"]),
        lack_of_fit=_test(tests["lack_of_fit"]) if tests["lack_of_fit"].df else None,
        press=checks.press,
        predicted_r_squared=1 - checks.press / float(fitted.estimates.ss_total[0]),
        terms=RecordList(TermTest(*check) for check in terms),
        influential=RecordList(InfluentialRow(*row) for row in checks.influential),
        notices=notices_of([*fit_notices(fitted), *_untested(measured)]),
    ).backed_by(
        DiagnosisDetail(fitted, drawings, len(fitted.require_origin().data.sheets) > 1), fitted.inputs
    )


def _finding(conclusion: Conclusion) -> Finding:
    text, remedy = conclusion
    return Finding(text.key.split(".")[1], Message.of(text), Message.of(remedy) if remedy else None)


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
