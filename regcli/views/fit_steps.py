"""The working of a fit, with the numbers put in. They are the exact sums that the fit itself used."""

import math
from collections.abc import Generator, Iterator, Sequence
from fractions import Fraction

from regcli.core.distributions import SIGNIFICANCE_LEVELS, f_critical, t_critical
from regcli.core.rounding import nearest
from regcli.estimate.fitted import FittedModel
from regcli.estimate.model_sums import Source
from regcli.report.blocks import Block, Table, Working
from regcli.results.fit import Fit
from regcli.views.answers import test_sentence
from regcli.views.shared import rough
from regcli.words.phrase import Joined, Phrase, Whole, cancelling, percent, subscript


def step_blocks(fit: Fit, conclusion: Sequence[Phrase]) -> Iterator[Block]:
    fitted = fit.detail.fitted
    line = fitted.model.is_line and fitted.model.intercept
    explained = yield from _line(fitted) if line else _matrix(fitted)
    regression, residual, total = fit.anova
    split = {"s_t": total.ss, "s_r": regression.ss, "s_e": residual.ss}
    lines: list[object] = [
        Phrase("step.s_t" if fitted.model.intercept else "step.s_t.origin", **split),
        Phrase("step.s_r", formula=explained, **split),
        cancelling(Phrase("step.s_e", **split), total.ss, residual.ss),
        Phrase("step.r_squared", r_squared=fit.r_squared, **split),
    ]
    yield Working(Phrase("steps.split"), lines)
    if fit.wald:
        # The textbook's F test takes the variances to be equal.
        return
    critical = {"f5": rough(regression.critical_05), "f1": rough(regression.critical_01)}
    lines = [
        Phrase("step.v_r", s=regression.ss, df=regression.df, v=regression.ms),
        Phrase("step.v_e", s=residual.ss, df=residual.df, v=residual.ms),
        Phrase("step.f", v_r=regression.ms, v_e=residual.ms, f=regression.statistic),
        Phrase("step.critical", df_r=regression.df, df_e=residual.df, **critical),
    ]
    yield Working(Phrase("steps.test"), [*lines, *conclusion])
    if fit.replicates:
        misfit, pure = fit.replicates
        parts = {
            "s_e": residual.ss,
            "pure": pure.ss,
            "misfit": misfit.ss,
            "df": misfit.df,
            "df_pure": pure.df,
        }
        lines = [
            Phrase("step.pure_error", **parts),
            cancelling(Phrase("step.misfit", **parts), residual.ss, misfit.ss),
            Phrase("step.misfit_f", f=misfit.statistic, **parts),
        ]
        yield Working(Phrase("replicates.title"), lines)
    if residual.ms:
        yield from _inference(fit, residual.ms, residual.df)


def _inference(fit: Fit, v_e: float, df: int) -> Iterator[Block]:
    fitted = fit.detail.fitted
    line = fitted.model.is_line and fitted.model.intercept
    first = 1 - fitted.model.intercept
    t5, t1 = (rough(math.sqrt(f)) for f in f_critical(SIGNIFICANCE_LEVELS, 1, df).tolist())
    t = float(t_critical(fit.level, fitted.covariance.df)[0])
    shared = {"v_e": v_e, "df": df, "t": t, "alpha": Whole(round(1 - fit.level, 12))}
    if line:
        shared |= {"s_xx": fit.s_xx, "mean_x": fit.mean_x, "n": _whole(fitted.products.value(0, 0))}  # type: ignore[dict-item]
    tests, intervals = [], [Phrase("step.t_value", **shared)]
    numbered = [(j, each) for j, each in enumerate(fit.coefficients, first) if each.std_error]
    for j, each in sorted(numbered, key=lambda item: not item[0]):
        known = {**shared, **each.entries(), "j": subscript(j), "factor": (each.std_error or 0) ** 2 / v_e}
        part = "slope" if j else "intercept"
        error = Phrase(f"step.error.{part}" if line else "step.error", **known)
        # The intercept is not tested, so its error is first needed for its interval.
        if j:
            tests += [error, Phrase("step.t", **known)]
        else:
            intervals.append(error)
        intervals.append(Phrase("step.interval", **known))
    legend = [] if line else [Phrase("step.inverse")]
    yield Working(Phrase("steps.t_test"), [*legend, *tests, Phrase("step.t_critical", df=df, t5=t5, t1=t1)])
    yield Working(Phrase("steps.intervals", level=percent(fit.level)), intervals)
    for test, tested in zip(fit.tests or (), fit.detail.tested):
        if test.distribution == "t" and test.statistic is not None:
            # A one-sided test has all of its level in one tail, so tables are read at twice that.
            sides = 1 if test.alternative == "two_sided" else 2
            critical = math.sqrt(f_critical(0.05 * sides, 1, df))
            lines = [
                Phrase("step.t_target", target=float(tested.hypothesis.targets[0]), **test.entries()),
                Phrase("step.t_value", df=df, alpha=0.05 * sides, t=critical),
                test_sentence(test.hypothesis, test.alternative, test.p_value),
            ]
            yield Working(Phrase("steps.hypothesis", hypothesis=test.hypothesis), lines)


def _whole(value: Fraction) -> Whole:
    return Whole(nearest(value))


def _line(fitted: FittedModel) -> Generator[Block, None, Phrase]:
    sums = fitted.products
    raw = {"n": (0, 0), "x": (0, 1), "y": (0, 2), "xx": (1, 1), "yy": (2, 2), "xy": (1, 2)}
    known: dict[str, object] = {name: _whole(sums.value(*place)) for name, place in raw.items()}
    s_xx, s_yy, s_xy = (sums.centred(*raw[name]) for name in ("xx", "yy", "xy"))
    n = sums.value(0, 0)
    derived = {"s_xx": s_xx, "s_yy": s_yy, "s_xy": s_xy, "mean_x": sums.mean(1), "mean_y": sums.mean(2)}
    derived |= {"var_x": s_xx / n, "var_y": s_yy / n, "cov": s_xy / n}
    known |= {name: nearest(value) for name, value in derived.items()}
    known |= dict(zip(("a", "b"), fitted.estimates.coefficients[0].tolist()), r=float(fitted.r[0]))

    mean_x, (a, b) = nearest(sums.mean(1)), fitted.estimates.coefficients[0].tolist()
    offset = mean_x, math.sqrt(nearest(s_xx / n))
    losses = {"intercept": (b * mean_x, a), "point_form": offset, "means": offset}

    def lines(*keys: str) -> list[object]:
        return [cancelling(Phrase(f"step.{key}", **known), *losses.get(key, (1, 1))) for key in keys]

    names = Phrase("steps.sums", x=fitted.names[1], y=fitted.model.response_name)
    source = fitted.sums.source
    if source in (Source.ROWS, Source.SUMS):
        yield Working(names, [*_weighted(fitted), *lines("sums", "squares", "means")])
        yield Working(Phrase("steps.centred"), lines("s_xx", "s_yy", "s_xy"))
        yield Working(Phrase("steps.normal"), lines("normal_1", "normal_2"))
    else:
        yield Working(
            Phrase("steps.centred"), lines("centred", *(["means"] if fitted.sums.has_means else []))
        )
    placed = ["intercept", "point_form"] if fitted.sums.has_means else []
    yield Working(Phrase("steps.line"), lines("slope", *placed, "r"))
    yield Working(
        Phrase("steps.covariance"), lines("variance_x", "variance_y", "covariance", "covariance_slope")
    )
    return Phrase("step.s_r.line", **known)


def _weighted(fitted: FittedModel) -> list[Phrase]:
    return [Phrase("step.weighted")] if fitted.model.weights else []


def _matrix(fitted: FittedModel) -> Generator[Block, None, Phrase]:
    sums, intercept = fitted.products, fitted.model.intercept
    names = [*(column.name for column in fitted.columns), fitted.model.response_name]
    places = range(1, len(names) + 1)
    totals = [[name, _whole(sums.value(0, j)), nearest(sums.mean(j))] for j, name in zip(places, names)]
    title = Phrase("steps.totals", n=_whole(sums.value(0, 0)))
    yield Table.from_rows(
        title, ["", Phrase("sum"), Phrase("mean")], totals, next(iter(_weighted(fitted)), None)
    )
    product = sums.centred if intercept else sums.value
    matrix = [[nearest(product(a, b)) for b in places] for a in places]
    yield Table(
        Phrase("steps.matrix" if intercept else "steps.matrix.origin"), ["", *names], [names, *matrix]
    )
    estimates = fitted.estimates.coefficients[0].tolist()
    slopes = [(j, b) for j, b in enumerate(estimates[intercept:]) if not math.isnan(b)]

    def sum_of(key: str, values: list[float]) -> Joined:
        return Joined(tuple(Phrase(key, value=values[j], b=b, j=subscript(j + 1)) for j, b in slopes), " + ")

    equations = [
        Phrase("step.equal", left=sum_of("step.unknown", matrix[j]), right=matrix[j][-1]) for j, _ in slopes
    ]
    yield Working(Phrase("steps.normal"), equations)
    solution = [Phrase("step.solved", j=subscript(j + 1), name=names[j], b=b) for j, b in slopes]
    if intercept and slopes:
        means = [nearest(sums.mean(j)) for j in places]
        solution.append(
            Phrase("step.b0", mean_y=means[-1], products=sum_of("step.product", means), a=estimates[0])
        )
    yield Working(Phrase("steps.solution"), solution)
    return Phrase("step.s_r.matrix", products=sum_of("step.product", matrix[-1]))
