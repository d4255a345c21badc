"""Type II likelihood ratios: each term, given all others that do not contain it."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.distributions import f_tail
from regcli.estimate.families.fitted import FamilyFitted


class RatioTest(NamedTuple):
    """`statistic` is χ²: the `deviance` that the term explains or, with robust errors, Wald's."""

    term: str
    deviance: float
    df: int
    statistic: float
    p_value: float


def _places(fitted: FamilyFitted, terms: Sequence[int]) -> list[int]:
    kept, columns = fitted.solution.kept[0], fitted.term_columns
    return [place for index in terms for place in columns[index] if kept[place]]


def free_of(fitted: FamilyFitted, terms: Sequence[int]) -> Floats:
    """The projection on the fits that lack those terms."""
    fixed = np.linalg.qr(fitted.design_loadings.matrices[0][:, _places(fitted, terms)])[0]
    return (np.diag(fitted.solution.kept[0]) - fixed @ fixed.T)[None]


def ratio_tests(fitted: FamilyFitted) -> list[RatioTest]:
    """Each takes a fit of its own, for which the rows must be at hand. p allows for overdispersion."""
    terms, scoring, likelihood = fitted.model.terms, fitted.scoring, fitted.likelihood

    @cache
    def shortfall(without: tuple[int, ...]) -> float:
        if len(without) in (0, len(terms)):
            return float(likelihood.null_deviance[0] - likelihood.deviance[0]) if without else 0.0
        if scoring is None:
            return math.nan
        smaller = scoring.maximum(free_of(fitted, without), np.ones(1, bool))
        return float(2 * (scoring.best - smaller.likelihood[0]))

    scale = 1 if fitted.sandwich else fitted.scale[0]
    df_residual = fitted.cautious.covariance.df[0]
    tests = []
    for index, term in enumerate(terms):
        higher = tuple(other for other in range(len(terms)) if other != index and terms[other].contains(term))
        df, both = len(_places(fitted, [index])), tuple(sorted((index, *higher)))
        deviance = statistic = float(np.maximum(shortfall(both) - shortfall(higher), 0)) if df else math.nan
        if fitted.sandwich:
            squares = [fitted.covariance.wald_square(_places(fitted, each)) for each in (both, higher)]
            statistic = squares[0] - squares[1] if df else math.nan
        p_value = float(f_tail(statistic / max(df, 1) / scale, df, df_residual))
        tests.append(RatioTest(term.name(), deviance, df, statistic, p_value))
    return tests
