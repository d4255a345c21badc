"""Cells, headers and blocks that several reports have."""

import math

from regcli.core.distributions import SIGNIFICANCE_LEVELS
from regcli.estimate.fitted import FittedModel
from regcli.report.blocks import Block, Equation, Marked, Paragraph
from regcli.results.notices import usage
from regcli.words.phrase import Phrase, Probability, Rough, percent

_MARKS = dict(zip(sorted(SIGNIFICANCE_LEVELS), ("**", "*")))
# A longer equation only repeats the table of coefficients.
_MOST_TERMS_WRITTEN = 25


def rough(value: float | None) -> Rough | None:
    return None if value is None else Rough(value)


def probability(value: float | None) -> Probability | None:
    return None if value is None else Probability(value)


def significance(p_value: float | None) -> float | None:
    """The strictest conventional level that the p-value meets."""
    return next((level for level in _MARKS if p_value is not None and p_value < level), None)


def starred(value: float | None, p_value: float | None) -> Marked:
    return Marked(value, _MARKS.get(significance(p_value) or 0, ""))


def interval_headers(level: float) -> list[Phrase]:
    return [Phrase(key, level=percent(level)) for key in ("low", "high")]


def equation(fitted: FittedModel) -> Block:
    if len(fitted.names) > _MOST_TERMS_WRITTEN:
        return Paragraph(fitted.model.formula(), strong=True)
    names = [""] * fitted.model.intercept + [column.name for column in fitted.columns]
    terms = zip(fitted.estimates.coefficients[0].tolist(), names)
    return Equation(
        fitted.model.response_name, [(value, name) for value, name in terms if not math.isnan(value)]
    )


def rows_and_columns(fitted: FittedModel) -> Paragraph:
    return Paragraph(usage(fitted))
