"""Cells, headers and blocks that several reports have."""

import math
from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

from regcli.core.distributions import INFINITE_DF, SIGNIFICANCE_LEVELS
from regcli.design.expressions import written
from regcli.estimate.fitted import FittedModel
from regcli.report.blocks import Attached, Block, Equation, Marked, Paragraph, Table
from regcli.results.notices import usage
from regcli.words.phrase import Joined, Phrase, Probability, Rough, cancelling, percent

_MARKS = dict(zip(sorted(SIGNIFICANCE_LEVELS), ("**", "*")))
# A longer equation only repeats the table of coefficients.
_MOST_TERMS_WRITTEN = 25
_DAYS_FOR_MINUTES, _DAYS_FOR_DATES = 0.25, 60


def rough(value: float | None) -> Rough | None:
    return None if value is None else Rough(value)


def probability(value: float | None) -> Probability | None:
    return None if value is None else Probability(value)


def significance(p_value: float | None) -> float | None:
    """The strictest conventional level that the p-value meets."""
    return next((level for level in _MARKS if p_value is not None and p_value < level), None)


def starred(value: float | None, p_value: float | None) -> Marked:
    return Marked(value, _MARKS.get(significance(p_value) or 0, ""))


def interval_headers(level: float) -> list[object]:
    return [Phrase("low", level=percent(level)), Attached([Phrase("high", level=percent(level))])]


def shown_x(x: float | datetime | None, extent: tuple[float, float]) -> object:
    """As finely as the range of the data calls for: a date to the day, the minute or the second.

    It is by the data's own clock.
    """
    days = extent[1] - extent[0]
    if not isinstance(x, datetime):
        return x and cancelling(x, min(abs(x), abs(extent[0])), days)
    text = x.replace(tzinfo=None).isoformat(" ", "minutes" if days > _DAYS_FOR_MINUTES else "seconds")
    if days > _DAYS_FOR_DATES or x.time() == time.min:
        return x.date().isoformat()
    # Times with no date are those of 1970-01-01.
    return text.removeprefix("1970-01-01 ") if extent[0] >= 0 and extent[1] <= 1 else text


def equation(fitted: FittedModel) -> Block:
    if fitted.model.curve:
        return curve_equation(fitted)
    if len(fitted.names) > _MOST_TERMS_WRITTEN:
        return Paragraph(fitted.model.formula(), strong=True)
    names = ([""] if fitted.model.intercept else []) + [column.name for column in fitted.columns]
    if not fitted.sums.has_means:
        return Paragraph(
            Phrase("equation.slope_only", slope=float(fitted.estimates.coefficients[0, 1])), strong=True
        )
    terms = zip(fitted.estimates.coefficients[0].tolist(), names)
    model = fitted.model
    rest: object = None
    if model.offset:
        rest = f"+ {written(model.offset)}"
    elif model.absorb:
        rest = Phrase("equation.effect", name=model.absorb)
    return Equation(model.left_side, [(value, name) for value, name in terms if not math.isnan(value)], rest)


def curve_equation(fitted: FittedModel) -> Equation:
    """With numbers in place of its parameters."""
    assert fitted.model.curve
    values = dict(zip(fitted.names, fitted.estimates.coefficients[0].tolist()))
    parts: list[object] = []
    pieces = fitted.model.curve.pieces()
    for place, (text, is_parameter) in enumerate(pieces):
        if not is_parameter:
            parts.append(text)
            continue
        leads = pieces[place - 1][0][-1:] in ("", "(") and not pieces[place + 1][0].startswith("^")
        parts += ["(", values[text], ")"] if values[text] < 0 and not leads else [values[text]]
    return Equation(fitted.model.response_name, [], Joined(parts, "") if fitted.usable[0] == 1 else None)


def rows_and_columns(fitted: FittedModel) -> Paragraph:
    return Paragraph(usage(fitted))


def term_labels(fitted: FittedModel) -> list[object]:
    if fitted.model.curve:
        return list(fitted.names)
    return [
        *([Phrase("intercept")] if fitted.model.intercept else []),
        *(column.name for column in fitted.columns),
    ]


def coefficient_table(title: Phrase, fitted: FittedModel, coefficients: Sequence[Any], level: float) -> Table:
    letter = "z" if fitted.covariance.df[0] == INFINITE_DF else "t"
    headers = [Phrase("term"), Phrase("estimate"), Phrase("std_error"), letter, "p", *interval_headers(level)]
    rows = [
        [
            label,
            each.estimate,
            each.std_error,
            rough(each.statistic),
            probability(each.p_value),
            each.conf_low,
            each.conf_high,
        ]
        for label, each in zip(term_labels(fitted), coefficients)
    ]
    return Table.from_rows(with_covariance(title, fitted), headers, rows)


def with_covariance(title: Phrase, fitted: FittedModel) -> Phrase:
    if (sandwich := fitted.sandwich) is None:
        return title
    if sandwich.kind == "quasi":
        return Phrase("errors.quasi", title=title)
    if sandwich.clusters is not None:
        return Phrase(
            "errors.clustered", title=title, name=sandwich.cluster, count=int(sandwich.clusters.max())
        )
    if sandwich.lags is not None and not fitted.sums.by:
        return Phrase("errors.hac", title=title, lags=int(sandwich.lags[0]))
    return Phrase("errors.robust", title=title, kind=sandwich.kind.upper())
