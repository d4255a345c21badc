"""Type II tests: each term, given all others that do not contain it. No baseline changes them."""

import math
from typing import NamedTuple

from regcli.core.covariance import Inference
from regcli.core.f_test import FTest, f_test, p_values
from regcli.core.submodels import Submodels
from regcli.estimate.fitted import FittedModel
from regcli.lazy import lazy


class TypeTwo(NamedTuple):
    term: str
    ss: float
    df: int
    statistic: float
    p_value: float


def type_two(fitted: FittedModel, inference: Inference) -> list[TypeTwo]:
    """With a robust covariance the tests are Wald's, as in car::Anova. `ss` is the same either way."""
    tester = _Tester(fitted, inference)
    return [tester.test(index) for index in range(len(fitted.model.terms))]


class _Tester:
    def __init__(self, fitted: FittedModel, inference: Inference) -> None:
        self._fitted, self._inference = fitted, inference
        self._terms, self._columns, estimates = fitted.model.terms, fitted.term_columns, fitted.estimates
        self._products = [index for index, term in enumerate(self._terms) if len(term.factors) > 1]
        self._is_regular = bool(estimates.kept.all() and estimates.residual_sd[0] > 0)

    def test(self, index: int) -> TypeTwo:
        term, columns, estimates = self._terms[index], self._columns[index], self._fitted.estimates
        relatives = [other for other in self._products if self._terms[other].contains(term)]
        if self._is_regular and len(columns) == 1 and not relatives:
            # Its F is then its coefficient's t², which spares a fit for each term.
            (place,) = columns
            root = float(
                estimates.coefficients[0, place] / estimates.std_errors[0, place] * estimates.residual_sd[0]
            )
            t = float(self._inference.statistic[0, place])
            p_value = float(self._inference.p_value[0, place])
            return TypeTwo(term.name(), root * root, 1, t * t, p_value)
        ss, test = self._by_submodels(index, relatives)
        if self._fitted.sandwich:
            test = self._by_wald(index, relatives, test.df)
        return TypeTwo(term.name(), ss, test.df, test.statistic, p_values([test])[0])

    @lazy
    def _submodels(self) -> Submodels:
        return Submodels(self._fitted.solution, self._columns)

    def _by_submodels(self, index: int, relatives: list[int]) -> tuple[float, FTest]:
        submodels, estimates = self._submodels, self._fitted.estimates
        others = [other for other in submodels.terms if other != index and other not in relatives]
        small = submodels.model(others)
        large = submodels.model([*others, index]) if relatives else submodels.full
        gain, total = max(small.residual - large.residual, 0), submodels.null.residual
        residual, df = submodels.full.residual, large.rank - small.rank
        test = f_test(gain, df, residual, int(estimates.df_residual[0]))
        ss = float(estimates.ss_total[0]) * (gain / total) if total else 0.0
        return ss, test if residual else test._replace(statistic=math.nan)

    def _by_wald(self, index: int, relatives: list[int], df: int) -> FTest:
        covariance, kept = self._fitted.covariance, self._fitted.estimates.kept[0]
        own = [place for place in self._columns[index] if kept[place]]
        higher = [place for other in relatives for place in self._columns[other] if kept[place]]
        square = covariance.wald_square([*own, *higher]) - covariance.wald_square(higher)
        return FTest(max(square, 0) / df if df == len(own) > 0 else math.nan, df, int(covariance.df[0]))
