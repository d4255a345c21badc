"""Rows that cannot be fitted alone are still worth saving: the whole that they are a part of may be."""

from collections.abc import Sequence
from dataclasses import dataclass

from regcli.estimate.model_sums import ModelSums, NoFit
from regcli.reading.account import Account
from regcli.report.page import CsvRows
from regcli.results.fit_numbers import Coefficient
from regcli.results.records import Notice, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase


@dataclass(frozen=True, kw_only=True)
class Part(Result[ModelSums]):
    """Sums that give no fit yet, and can be merged with others."""

    command = "part"

    response: str
    n: int
    coefficients: RecordList[Coefficient]
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]

    @property
    def title(self) -> Phrase:
        return Phrase("title.fit")

    def records(self) -> CsvRows:
        return self.coefficients.records()


def part_of(cause: NoFit, inputs: Sequence[str], reading: Sequence[Phrase] = ()) -> Part:
    sums = cause.sums
    return Part(
        response=sums.model.response_name,
        n=int(sums.n.sum()),
        coefficients=RecordList(),
        account=sums.account,
        missing_values=dict(sums.missing),
        notices=notices_of([*reading, Phrase("notice.part", cause=cause.phrase)]),
    ).backed_by(sums, inputs)
