"""What is wrong with a fit, in plain words, and what to try next.

An alarm needs both a small p-value and an effect large enough to matter, since with a million rows
every test finds something.
"""

import math
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from regcli.analyses.diagnose_pass import ALARM_LEVEL, NotableRow, ResidualPass
from regcli.analyses.job import Job
from regcli.analyses.notices import some
from regcli.core.distributions import normal_tails
from regcli.core.residual_tests import Test
from regcli.model.expressions import Constant, Operation, Variable
from regcli.model.fitted import Fitted
from regcli.model.terms import Model, Term
from regcli.words.phrase import Phrase, Probability, Rough, first_of

_SMALLEST_EFFECT = 0.01
_SMALLEST_AUTOCORRELATION = 0.2
_LARGEST_VIF = 10


class Finding(NamedTuple):
    text: Phrase
    command: str | None = None


def findings(
    job: Job,
    fitted: Fitted,
    found: ResidualPass,
    tests: Mapping[str, Test],
    terms: Sequence[Mapping[str, Any]],
) -> list[Finding]:
    """The most basic fault first, and not those that it would explain."""
    model, n = fitted.model, int(fitted.summary.n[0])
    residuals = _command(job, "residuals", "--influence")
    alarms = {
        name for name, test in tests.items() if test.p_value < ALARM_LEVEL and test.effect > _SMALLEST_EFFECT
    }
    results = []
    if lone := [row for row in found.influential if _is_decisive(row, fitted)]:
        key = "finding.leverage" if math.isnan(lone[0].cooks_d) else "finding.influence"
        text = Phrase(
            key,
            lines=[row.line for row in lone],
            leverage=Rough(lone[0].leverage),
            cooks=Rough(lone[0].cooks_d),
        )
        results.append(Finding(text, residuals))
    serial = [] if model.counts else _autocorrelation(job, found.sums.durbin_watson, n, "curvature" in alarms)
    # Neighbours that share their x and their error look like lack of fit, so that test then says nothing.
    if "curvature" in alarms or ("lack_of_fit" in alarms and not serial):
        name = "curvature" if "curvature" in alarms else "lack_of_fit"
        results.append(
            Finding(Phrase(f"finding.{name}", p=Probability(tests[name].p_value)), _curved(job, model))
        )
    elif "breusch_pagan" in alarms and not (found.outliers and n < 50):
        text = Phrase("finding.spread", p=Probability(tests["breusch_pagan"].p_value))
        results.append(Finding(text, _command(job, "fit", "--robust", "hc3")))
    elif found.outliers and found.outlier_count <= max(3, n / 1000) and not _expected(found.outliers[0], n):
        lines: list[object] = [row.line for row in found.outliers]
        text = Phrase(
            "finding.outliers",
            count=found.outlier_count,
            lines=first_of(lines, found.outlier_count),
            t=Rough(found.outliers[0].student_residual),
        )
        results.append(Finding(text, residuals))
    else:
        skew, excess = found.sums.shape
        if tests["jarque_bera"].p_value < ALARM_LEVEL / 10 and (abs(skew) > 0.5 or excess > 1):
            results.append(
                Finding(Phrase("finding.not_normal", skew=Rough(skew), kurtosis=Rough(excess)), residuals)
            )
    results += serial
    if tangled := list(_collinear(fitted, terms)):
        text = Phrase(
            "finding.collinear",
            names=some([name for name, _ in tangled]),
            vif=Rough(max(v for _, v in tangled)),
        )
        results.append(Finding(text, _command(job, "select")))
    return results or [
        Finding(Phrase("finding.sound" if fitted.fit.df_residual[0] >= 5 else "finding.few_rows"))
    ]


def _is_decisive(row: NotableRow, fitted: Fitted) -> bool:
    remote = row.leverage > max(3 * fitted.fit.rank[0] / fitted.fit.n[0], 0.2)
    return fitted.fit.df_residual[0] >= 3 and (math.isnan(row.cooks_d) or (remote and row.cooks_d > 1))


def _expected(row: NotableRow, n: int) -> bool:
    """Among very many rows, one that only just passes the test changes nothing."""
    return n > 10_000 and abs(row.student_residual) < 6.5


def _autocorrelation(job: Job, durbin_watson: float, n: int, bent: bool) -> list[Finding]:
    rho = 1 - durbin_watson / 2
    if abs(rho) < _SMALLEST_AUTOCORRELATION or normal_tails(rho * math.sqrt(n)) >= ALARM_LEVEL:
        return []
    if rho < 0:
        return [Finding(Phrase("finding.alternating", dw=Rough(durbin_watson)), _command(job, "residuals"))]
    text = Phrase("finding.autocorrelation" + ".bent" * bent, dw=Rough(durbin_watson))
    return [Finding(text, _command(job, "residuals"))]


def _collinear(fitted: Fitted, terms: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, float]]:
    """Powers and interactions are expected to resemble the terms that they are made of."""
    sources = [
        {*term.variables, *(category.name for category in term.categories)} for term in fitted.model.terms
    ]
    for own, item in zip(sources, terms):
        if (
            item["vif"] ** (1 / max(item["df"], 1)) > _LARGEST_VIF
            and sum(bool(own & other) for other in sources) == 1
        ):
            yield item["term"], item["vif"]


def _curved(job: Job, model: Model) -> str:
    """The same command with the next power of each numeric variable."""
    if model.only_variable and not job.model.formula:
        return _command(job, "diagnose", degree=job.model.degree + 1)
    squares = [Term((Operation("^", Variable(name), Constant("2")),)) for name in model.variables]
    terms = tuple(dict.fromkeys([*model.terms, *squares]))
    return _command(job, "select", formula=Model(model.response, terms, model.intercept).formula())


def _command(job: Job, name: str, *extra: str, degree: int = 0, formula: str = "") -> str:
    given = job.model
    options = {"--formula": formula or given.formula, "--weights": given.weights, "--counts": given.counts}
    if not formula:
        degree = degree or given.degree
        options = {
            "-y": given.y,
            "-x": ",".join(given.x),
            "--degree": str(degree) if degree > 1 else None,
        } | options
    words = [word for option, value in options.items() if value for word in (option, value)]
    flags = ["--no-intercept"] * (not given.intercept) + ["--two-way"] * job.two_way
    return shlex.join(["regcli", name, *job.files, *job.reading_words, *words, *flags, *extra])
