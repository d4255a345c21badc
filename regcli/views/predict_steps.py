"""The working of a prediction, with the numbers put in."""

import math
from collections.abc import Iterator
from functools import reduce
from operator import mul

from regcli.core.rounding import nearest
from regcli.design.rows import Rows
from regcli.estimate.fitted import FittedModel
from regcli.estimate.prediction import Predictor
from regcli.report.blocks import Block, Working
from regcli.results.predict import Predictions
from regcli.words.phrase import Joined, Phrase, Whole, cancelling, percent


def step_blocks(result: Predictions, rows: Rows) -> Iterator[Block]:
    fitted = result.detail.fitted
    predictor = Predictor(fitted, result.level, weighted=False)
    estimates = fitted.estimates
    v_e, df = float(estimates.residual_sd[0]) ** 2, int(estimates.df_residual[0])
    shared = {"v_e": v_e, "df": df, "t": predictor.t, "alpha": Whole(round(1 - result.level, 12))}
    for row, each in enumerate(result.predictions):
        products = _products(fitted, rows, row)
        intercept = float(estimates.coefficients[0, 0])
        lines: list[object] = [
            cancelling(
                Phrase("step.predicted", products=products, fitted=each.fitted), intercept, each.fitted
            )
        ]
        if each.conf_high is not None and each.fitted is not None and v_e:
            h = ((each.conf_high - each.fitted) / predictor.t) ** 2 / v_e
            known = shared | each.entries() | {"h": h}  # type: ignore[operator]
            lines += [_leverage(fitted, rows, row, h), Phrase("step.t_value", **known)]
            lines += [Phrase("step.of_mean", level=percent(result.level)), Phrase("step.confidence", **known)]
            if each.pred_high is not None:
                own = ((each.pred_high - each.fitted) / predictor.t) ** 2 / v_e - h
                key = "step.prediction.weighted" if fitted.model.weights else "step.prediction"
                lines += [Phrase("step.of_one", level=percent(result.level)), Phrase(key, own=own, **known)]
        at = [f"{name} = {value}" for name, value in each.at.items()]
        yield Working(Phrase("steps.at", at=at), lines)


def _column_values(fitted: FittedModel, rows: Rows, row: int) -> list[float]:
    own = {
        category: rows.design.levels[category].keys[codes[row]][0] for category, codes in rows.levels.items()
    }
    return [
        reduce(mul, (float(rows.values(part)[row]) for part in column.term.expressions), 1.0)
        * (column.levels == tuple(own[category] for category in column.term.categories))
        for column in fitted.columns
    ]


def _products(fitted: FittedModel, rows: Rows, row: int) -> Joined:
    coefficients = fitted.estimates.coefficients[0].tolist()
    intercept = [coefficients.pop(0)] if fitted.model.intercept else []
    pairs = zip(coefficients, _column_values(fitted, rows, row))
    return Joined(
        [*intercept, *(Phrase("step.product", b=b, value=x) for b, x in pairs if not math.isnan(b))], " + "
    )


def _leverage(fitted: FittedModel, rows: Rows, row: int, h: float) -> object:
    if not (fitted.model.is_line and fitted.model.intercept):
        return Phrase("step.leverage.matrix", h=h)
    sums = fitted.products
    known = {
        "n": Whole(nearest(sums.value(0, 0))),
        "mean_x": nearest(sums.mean(1)),
        "s_xx": nearest(sums.centred(1, 1)),
    }
    x = _column_values(fitted, rows, row)[0]
    return cancelling(Phrase("step.leverage", x=x, h=h, **known), x, math.sqrt(known["s_xx"] / known["n"]))
