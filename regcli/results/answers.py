"""What a fit answers when it is asked more: tests, lack of fit, the comparison of groups, the optimum."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from regcli.core.distributions import INFINITE_DF, f_tail, t_critical
from regcli.core.f_test import FTest, f_test, p_values
from regcli.core.rounding import nearest
from regcli.estimate.fitted import FittedModel
from regcli.results.moments import answered
from regcli.results.records import Record, RecordList

if TYPE_CHECKING:
    from regcli.estimate.hypotheses import Tested


@dataclass(frozen=True)
class HypothesisTest(Record):
    """One equation gives a t on `df`, and the `estimate` of its left side less its right side's terms.

    Several give an F on `df` and `df_residual`. With a family they are a z and a χ².
    """

    hypothesis: str
    statistic: float | None
    df: int
    p_value: float | None
    distribution: str
    df_residual: int | None
    alternative: str
    estimate: float | None
    std_error: float | None


@dataclass(frozen=True)
class ReplicateVariation(Record):
    """A part of S_E: lack of fit, with its F test, or pure error."""

    source: str
    ss: float
    df: int
    ms: float
    statistic: float | None
    p_value: float | None


@dataclass(frozen=True)
class Difference(Record):
    statistic: float | None
    df: int
    df_residual: int
    p_value: float | None


@dataclass(frozen=True)
class CommonSlope(Record):
    term: str
    estimate: float | None
    std_error: float | None
    conf_low: float | None
    conf_high: float | None


@dataclass(frozen=True)
class Comparison(Record):
    """`parallel` are the slopes if the groups share them."""

    slopes: Difference
    intercepts: Difference
    parallel: RecordList[CommonSlope]


@dataclass(frozen=True)
class Stationary(Record):
    """`p_value` is of the least certain curvature. `fitted` needs a model with no other columns."""

    kind: str
    at: dict[str, float | datetime | None]
    fitted: float | None
    extrapolated: bool
    std_error: dict[str, float | None]
    p_value: float | None


def hypothesis_tests(tested: "Sequence[Tested]", group: int = 0) -> RecordList[HypothesisTest]:
    tests = RecordList[HypothesisTest]()
    for hypothesis, estimate, error, statistic, df, p_value in tested:
        count = len(hypothesis.targets)
        df_residual = int(df[group])
        value = float(statistic[group])
        own: tuple[float, int, str, int | None] = (
            (value, count, "F", df_residual) if count > 1 else (value, df_residual, "t", df_residual)
        )
        if df_residual == INFINITE_DF:
            own = value * count, count, "chi2" if count > 1 else "z", None
        numbers = float(estimate[group]), float(error[group])
        tests.append(
            HypothesisTest(
                hypothesis.text, *own[:2], float(p_value[group]), *own[2:], hypothesis.alternative, *numbers
            )
        )
    return tests


def replicate_variations(fitted: FittedModel) -> RecordList[ReplicateVariation]:
    from regcli.estimate.replicates import replicate_split

    misfit, df, pure, df_pure = replicate_split(fitted)
    test = f_test(nearest(misfit / pure), df, 1, df_pure) if pure else FTest(float("nan"), df, df_pure)
    tested = test.statistic, p_values([test])[0]
    return RecordList(
        [
            ReplicateVariation("lack_of_fit", nearest(misfit), df, nearest(misfit / df), *tested),
            ReplicateVariation("pure_error", nearest(pure), df_pure, nearest(pure / df_pure), None, None),
        ]
    )


def against_pure_error(
    ms: float | None, df: int, pure: ReplicateVariation
) -> tuple[float | None, float | None]:
    """F and p."""
    if ms is None or not pure.ms:
        return None, None
    return ms / pure.ms, float(f_tail(ms / pure.ms, df, pure.df))


def comparison_of(fitted: FittedModel, level: float) -> Comparison | None:
    """Its F tests take the variances to be equal, so a robust fit has none."""
    from regcli.estimate.comparison import compared

    if fitted.sandwich or (fitted.sums.n > 0).sum() < 2:
        return None
    *tests, parallel = compared(fitted)
    slopes, intercepts = (Difference(*test, p) for test, p in zip(tests, p_values(tests)))
    t = float(t_critical(level, parallel.df_residual)[0])
    by_term = zip(fitted.columns, parallel.coefficients[0].tolist(), parallel.std_errors[0].tolist())
    common = (
        CommonSlope(column.name, b, error, b - t * error, b + t * error) for column, b, error in by_term
    )
    return Comparison(slopes, intercepts, RecordList(common))


def stationary_of(fitted: FittedModel) -> Stationary | None:
    from regcli.estimate.stationary import stationary_point

    if (point := stationary_point(fitted)) is None:
        return None
    at = {name: answered(value, fitted.sums.clock(name)) for name, value in point.at.items()}
    errors = {name: error if error == error else None for name, error in point.std_errors.items()}
    return Stationary(point.kind, at, point.fitted, point.extrapolated, errors, point.p_value)
