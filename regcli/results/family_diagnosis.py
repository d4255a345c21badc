"""What diagnose returns for a logistic or Poisson fit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regcli.estimate.checks.conclusion import CLEAR_CODES
from regcli.estimate.checks.sample import Sample
from regcli.estimate.families.checks import family_checks
from regcli.estimate.families.fitted import FamilyFitted
from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.families import DevianceTest, term_records
from regcli.results.findings import Finding, findings_of
from regcli.results.notices import fit_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase

_ROWS_LISTED = 5


@dataclass(frozen=True)
class InfluentialCount(Record):
    line: int
    leverage: float
    deviance_residual: float | None
    pearson_residual: float | None
    cooks_d: float | None
    file: str


class FamilyDetail(NamedTuple):
    fitted: FittedModel
    sample: Sample | None


@dataclass(frozen=True, kw_only=True)
class FamilyDiagnosis(Result[FamilyDetail]):
    command = "family_diagnosis"
    is_picture = True

    n: int
    account: Account
    missing_values: dict[str, int]
    findings: RecordList[Finding]
    deviance: float
    dispersion: float | None
    terms: RecordList[DevianceTest]
    influential: RecordList[InfluentialCount]
    notices: RecordList[Notice]

    @property
    def title(self) -> Phrase:
        return Phrase("title.diagnose")

    @property
    def warnings(self) -> list[str]:
        return [*(each.message for each in self.findings if each.code not in CLEAR_CODES), *super().warnings]

    def records(self) -> CsvRows:
        yield ["test", "term", "statistic", "df", "p_value"]
        yield ["dispersion", None, self.dispersion, int(self.detail.fitted.estimates.df_residual[0]), None]
        yield from (
            ["drop_one_chi2", each.term, each.statistic, each.df, each.p_value] for each in self.terms
        )


def family_diagnosis_of(fitted: FittedModel, charts: bool) -> FamilyDiagnosis:
    assert isinstance(fitted, FamilyFitted)
    conclusions, sample, leverage, cooks_d = family_checks(fitted)
    sheets = fitted.require_origin().data.sheets
    columns = sample.lines, leverage, sample.response, sample.residuals, cooks_d
    rows = (
        (*(each[row].item() for each in columns), sheets[sample.inputs[row]].name)
        for row in np.argsort(-np.nan_to_num(cooks_d), kind="stable")
    )
    listed = list(dict.fromkeys(rows))[:_ROWS_LISTED]
    return FamilyDiagnosis(
        n=int(fitted.sums.n[0]),
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        findings=findings_of(conclusions),
        deviance=float(fitted.likelihood.deviance[0]),
        dispersion=float(fitted.dispersion[0]),
        terms=term_records(fitted),
        influential=RecordList(InfluentialCount(*row) for row in listed),
        notices=notices_of(fit_notices(fitted)),
    ).backed_by(FamilyDetail(fitted, sample if charts else None), fitted.inputs)
