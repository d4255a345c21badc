"""What every kind of fit has in common."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from regcli.arrays import Floats
from regcli.core.covariance import Inference
from regcli.errors import DataError
from regcli.estimate.fitted import FittedModel
from regcli.reading.account import Account
from regcli.report.page import CsvRows, RecordColumn, RecordColumns
from regcli.results.notices import fit_notices, robust_notices
from regcli.results.records import Notice, Record, RecordList, notices_of
from regcli.results.result import Result
from regcli.words.phrase import Phrase

if TYPE_CHECKING:
    from regcli.api.keywords import Data, OutputKeywords, PlotKeywords, Points, PredictKeywords
    from regcli.estimate.drawing import Diagram
    from regcli.estimate.hypotheses import Tested
    from regcli.results.answers import HypothesisTest, ReplicateVariation
    from regcli.results.diagnose import Diagnosis
    from regcli.results.family_diagnosis import FamilyDiagnosis
    from regcli.results.findings import Finding
    from regcli.results.plot import AnyPlot
    from regcli.results.predict import Predictions, RowPredictions
    from regcli.results.residuals import Residuals

_GROUPS_AT_ONCE = 4096


class FitDetail(NamedTuple):
    """A fit that is `checked` has findings.

    One whose terms were `selected` by the same data has no verdict.
    """

    fitted: FittedModel
    inference: Inference
    steps: bool = False
    diagram: "Diagram | None" = None
    checked: bool = False
    selected: bool = False
    tested: "Sequence[Tested]" = ()
    lack_of_fit: bool = False


class ModelResult(Result[FitDetail]):
    """A result that is a fitted model. Its methods are the commands, with the fit in place of data."""

    command = "fit"
    is_picture = True
    level: float

    def predict(
        self, new: "Data | None" = None, *, at: "Points | None" = None, **keywords: "Unpack[PredictKeywords]"
    ) -> "Predictions | RowPredictions":
        """Values and intervals for the rows of `new`, or `at` some points, such as {"speed": 52}."""
        from regcli.api.predict import predict

        return predict(model=self, new=new, at=at, **keywords)

    def residuals(self, *, influence: bool = False, **keywords: "Unpack[OutputKeywords]") -> "Residuals":
        """The rows that were fitted, with fitted values and residuals."""
        from regcli.api.residuals import residuals

        return residuals(self, influence=influence, **keywords)

    def diagnose(self, **keywords: "Unpack[OutputKeywords]") -> "Diagnosis | FamilyDiagnosis":
        """Whether the fit can be trusted."""
        from regcli.api.diagnose import diagnose

        return diagnose(self, **keywords)

    def plot(self, **keywords: "Unpack[PlotKeywords]") -> "AnyPlot":
        """The scatter diagram, with the fitted line and its bands."""
        from regcli.api.plot import plot

        return plot(self, **keywords)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the fit, but not its rows, for `regcli.load`, `merge` and `predict`."""
        from regcli.estimate.leverage import measure_leverage
        from regcli.estimate.saved.saved_fit import SavedFit
        from regcli.output.saving import save_fit
        from regcli.results.findings import faults_of

        fitted = self.detail.fitted
        faults = fitted.faults
        if fitted.is_small and not fitted.sums.by:
            with suppress(DataError):
                measure_leverage(fitted)
                faults = faults_of(fitted)
        save_fit(SavedFit.of(fitted)._replace(faults=faults), os.fspath(path), self.inputs)

    def records(self) -> CsvRows:
        """A row per term, after the group columns if there are any."""
        fitted = self.detail.fitted
        by = fitted.sums.by
        groups = fitted.sums.groups
        derived = fitted.derived(self.level)
        names = [*fitted.names, *derived]
        own = self.detail.inference if fitted.cautious is fitted else fitted.cautious.inference(self.level)
        inference = Inference(*map(np.hstack, zip(own, *derived.values())))
        by_term = inference._asdict()
        if fitted.model.family:
            by_term |= dict(zip(("ratio", "ratio_low", "ratio_high"), ratios(inference)))
        by_group: dict[str, Any] = {}
        if by:
            by_group = {"n": fitted.estimates.n, **fitted.measures(), "reason": fitted.reasons()}
        header = [*by, "term", *by_term, *by_group]
        yield header
        for start in range(0, len(groups), _GROUPS_AT_ONCE):
            part = slice(start, start + _GROUPS_AT_ONCE)
            group, term = np.divmod(np.arange(len(groups[part]) * len(names)), len(names))
            columns = [
                *(RecordColumn(labels, group) for labels in zip(*groups[part])),
                RecordColumn(names, term),
            ]
            columns += [RecordColumn(values[part].ravel()) for values in by_term.values()]
            yield RecordColumns(
                [*columns, *(RecordColumn(values[part], group) for values in by_group.values())]
            )
        yield from ([*row, *[None] * (len(header) - len(row))] for row in self._test_rows())

    def _test_rows(self) -> Iterator[list[Any]]:
        """Tests that were asked for follow the terms."""
        if not self.detail.tested:
            return
        from regcli.results.answers import hypothesis_tests

        for place, labels in enumerate(self.detail.fitted.sums.groups):
            for test in hypothesis_tests(self.detail.tested, place):
                yield [*labels, test.hypothesis, test.estimate, test.std_error, test.statistic, test.p_value]


def ratios(inference: Inference) -> Floats:
    """Of odds or of rates, and the ends of their intervals."""
    with np.errstate(over="ignore"):
        return np.exp([inference.estimate, inference.conf_low, inference.conf_high])


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FitSetting(Record):
    """How a fit was made, and from which rows."""

    formula: str
    level: float
    robust: str | None
    lags: int | None = None
    cluster: str | None = None
    left_out: list[str]
    account: Account
    missing_values: dict[str, int]
    notices: RecordList[Notice]


class _WhenWanted:
    """Findings take longer than a small fit does, so a program that never looks at them does not wait."""

    def __get__(self, fit: "SingleFit | None", owner: type | None = None) -> "RecordList[Finding] | None":
        if fit is None or not fit.detail.checked:
            return None
        from regcli.results.findings import quick_findings

        findings = vars(fit)["findings"] = quick_findings(fit.detail.fitted)
        return findings


WHEN_WANTED: Any = _WhenWanted()


class SingleFit(ModelResult):
    """One fit to all the rows."""

    findings: "RecordList[Finding] | None"
    tests: "RecordList[HypothesisTest] | None"
    replicates: "RecordList[ReplicateVariation] | None"
    one_row: Callable[..., Record]

    def entries(self) -> Mapping[str, Any]:
        findings = self.findings
        return {
            key: value
            for key, value in super().entries().items()
            if key != "findings" or findings is not None
        }

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no rows to find anything in."""
        return {**vars(self), "findings": self.findings}

    def _test_rows(self) -> Iterator[list[Any]]:
        yield from super()._test_rows()
        yield from (
            [each.source, None, None, each.statistic, each.p_value] for each in (self.replicates or [])[:1]
        )

    @property
    def covariance(self) -> Floats:
        """Of the coefficients, in their order. It is the robust one if the fit's errors are."""
        return self.detail.fitted.covariance.matrix()

    def test(self, hypothesis: str) -> "HypothesisTest":
        """Such as "slope = 1", "slope > 0" or "intercept = 0, slope = 1"."""
        from regcli.estimate.hypotheses import tested
        from regcli.results.answers import hypothesis_tests

        return hypothesis_tests([tested(self.detail.fitted, hypothesis)])[0]

    def glance(self) -> RecordList[Record]:
        """The fit as a whole, in a table of one row."""
        return RecordList([self.one_row()])


def setting_of(fitted: FittedModel, level: float, added: Sequence[Phrase] = ()) -> FitSetting:
    sandwich = fitted.sandwich
    same_lags = sandwich is not None and sandwich.lags is not None and not np.ptp(sandwich.lags)
    return FitSetting(
        formula=fitted.model.formula(),
        level=level,
        robust=fitted.covariance.kind,
        lags=int(sandwich.lags[0]) if sandwich and sandwich.lags is not None and same_lags else None,
        cluster=sandwich.cluster if sandwich else None,
        left_out=list(fitted.left_out),
        account=fitted.sums.account,
        missing_values=dict(fitted.sums.missing),
        notices=notices_of([*fit_notices(fitted), *robust_notices(fitted), *added]),
    )
