"""The working of a fit, with the numbers put in. They are the exact sums that the fit itself used."""

import math
from collections.abc import Generator, Iterator
from fractions import Fraction

from regcli.analyses.fit_blocks import conclusion
from regcli.analyses.fit_data import FitResult
from regcli.core.rounding import nearest
from regcli.model.fitted import Fitted
from regcli.report.blocks import Block, Table, Working
from regcli.words.phrase import Joined, Phrase, Rough, Whole


def step_blocks(result: FitResult) -> Iterator[Block]:
    fitted = result.fitted
    line = fitted.model.is_line and fitted.model.intercept
    explained = yield from _line(fitted) if line else _matrix(fitted)
    fit = fitted.fit
    s_t, s_r, s_e = (float(part.ss[0]) for part in (fit.total, fit.regression, fit.residual))
    lines = [
        Phrase("step.s_t" if fitted.model.intercept else "step.s_t.origin", s_t=s_t),
        Phrase("step.s_r", formula=explained, s_r=s_r),
        Phrase("step.s_e", s_t=s_t, s_r=s_r, s_e=s_e),
        Phrase("step.r_squared", s_r=s_r, s_t=s_t, r_squared=float(fit.r_squared[0])),
    ]
    yield Working(Phrase("steps.split"), lines)
    df_r, df_e = int(fit.df_regression[0]), int(fit.df_residual[0])
    v_r, v_e = float(fit.regression.ms[0]), float(fit.residual.ms[0])
    lines = [
        Phrase("step.v_r", s=s_r, df=df_r, v=v_r),
        Phrase("step.v_e", s=s_e, df=df_e, v=v_e),
        Phrase("step.f", v_r=v_r, v_e=v_e, f=float(fit.f[0])),
        Phrase(
            "step.critical",
            df_r=df_r,
            df_e=df_e,
            f5=Rough(result.critical_f[0]),
            f1=Rough(result.critical_f[1]),
        ),
    ]
    yield Working(Phrase("steps.test"), [*lines, *(paragraph.text for paragraph in conclusion(fitted))])


def _whole(value: Fraction) -> Whole:
    return Whole(nearest(value))


def _line(fitted: Fitted) -> Generator[Block, None, Phrase]:
    sums = fitted.sums
    raw = {"n": (0, 0), "x": (0, 1), "y": (0, 2), "xx": (1, 1), "yy": (2, 2), "xy": (1, 2)}
    known: dict[str, object] = {name: _whole(sums.value(*place)) for name, place in raw.items()}
    s_xx, s_yy, s_xy = (sums.centred(*raw[name]) for name in ("xx", "yy", "xy"))
    n = sums.value(0, 0)
    derived = {"s_xx": s_xx, "s_yy": s_yy, "s_xy": s_xy, "mean_x": sums.mean(1), "mean_y": sums.mean(2)}
    derived |= {"var_x": s_xx / n, "var_y": s_yy / n, "cov": s_xy / n}
    known |= {name: nearest(value) for name, value in derived.items()}
    known |= dict(zip(("a", "b"), fitted.fit.estimates[0].tolist()), r=float(fitted.r[0]))

    def lines(*keys: str) -> list[object]:
        return [Phrase(f"step.{key}", **known) for key in keys]

    names = Phrase("steps.sums", x=fitted.names[1], y=fitted.model.response_name)
    yield Working(names, [*_weighted(fitted), *lines("sums", "squares", "means")])
    yield Working(Phrase("steps.centred"), lines("s_xx", "s_yy", "s_xy"))
    yield Working(Phrase("steps.normal"), lines("normal_1", "normal_2"))
    yield Working(Phrase("steps.line"), lines("slope", "intercept", "point_form", "r"))
    yield Working(
        Phrase("steps.covariance"), lines("variance_x", "variance_y", "covariance", "covariance_slope")
    )
    return Phrase("step.s_r.line", **known)


def _weighted(fitted: Fitted) -> list[Phrase]:
    return [Phrase("step.weighted")] if fitted.model.weights else []


def _matrix(fitted: Fitted) -> Generator[Block, None, Phrase]:
    sums, intercept = fitted.sums, fitted.model.intercept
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
    estimates = fitted.fit.estimates[0].tolist()
    slopes = [(j, b) for j, b in enumerate(estimates[intercept:]) if not math.isnan(b)]

    def sum_of(key: str, values: list[float]) -> Joined:
        return Joined(tuple(Phrase(key, value=values[j], b=b, j=j + 1) for j, b in slopes), " + ")

    equations = [
        Phrase("step.equal", left=sum_of("step.unknown", matrix[j]), right=matrix[j][-1]) for j, _ in slopes
    ]
    yield Working(Phrase("steps.normal"), equations)
    solution = [Phrase("step.solved", j=j + 1, name=names[j], b=b) for j, b in slopes]
    if intercept and slopes:
        means = [nearest(sums.mean(j)) for j in places]
        solution.append(
            Phrase("step.b0", mean_y=means[-1], products=sum_of("step.product", means), a=estimates[0])
        )
    yield Working(Phrase("steps.solution"), solution)
    return Phrase("step.s_r.matrix", products=sum_of("step.product", matrix[-1]))
