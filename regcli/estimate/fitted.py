"""A model's sums, solved: the choice of baselines, the estimates and their covariance."""

from collections.abc import Mapping, Sequence
from copy import copy
from fractions import Fraction
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from regcli import limits
from regcli.arrays import Floats, Ints, Mask
from regcli.core.covariance import Covariance, Inference, Sandwich, robust_errors, wald_squares
from regcli.core.distributions import f_tail
from regcli.core.estimates import Estimates, information
from regcli.core.solution import Loadings, Solution
from regcli.core.sums import Sums
from regcli.design.choice import Choice
from regcli.design.design import Design
from regcli.design.rows import Rows
from regcli.design.terms import INTERCEPT, Category, Term
from regcli.errors import DataError, UsageError
from regcli.estimate.model_sums import DesignColumn, ModelSums
from regcli.lazy import lazy
from regcli.reading.cells.labels import TRUTHS, short_number, sorted_levels
from regcli.reading.dataset import Dataset, Reducer
from regcli.words.phrase import some

if TYPE_CHECKING:
    from regcli.core.contrasts import Contrasts
    from regcli.estimate.curves.fitted import CurveSolution
    from regcli.estimate.projector import Projector

Value = TypeVar("Value")

_GROUPS_PER_BATCH = 4096
# A category with more levels than this is worth taking apart from the other columns.
_LARGE_CATEGORY = 30


class Origin(NamedTuple):
    """The rows that a model was fitted to, for another pass over them."""

    data: Dataset
    design: Design
    choice: Choice


class NoFit(DataError):
    """The rows give no fit alone, though their `sums` may be a part of one."""

    sums: ModelSums


def solved(
    sums: ModelSums, origin: Origin | None = None, sandwich: Sandwich | None = None, robust: bool = False
) -> "FittedModel":
    """Raises NoFit if no term has an estimate. Groups that have none are reported one by one instead.

    A `robust` fit is yet to be given its sandwich.
    """
    try:
        fitted = FittedModel(sums, origin, sandwich)
        fitted.keeps_order |= robust
        if sums.model.terms and not sums.by and not fitted.estimates.df_regression[0]:
            if sums.n[0] == 1:
                raise NoFit("one_row")
            raise NoFit("constant_x", names=[term.name() for term in sums.model.terms], n=int(sums.n[0]))
    except NoFit as error:
        error.sums = sums
        raise
    return fitted


def _baseline_first(category: Category, levels: list[str]) -> list[str]:
    if (chosen := category.reference) is None:
        return levels
    spellings = [chosen, short_number(chosen) if category.numeric else None]
    spellings += [level for level in levels if level.lower() == chosen.lower() and level.lower() in TRUTHS]
    baseline = next((each for each in spellings if each in levels), None)
    if baseline is None:
        raise NoFit("no_reference", name=category.name, level=chosen, levels=some(levels))
    return [baseline, *(level for level in levels if level != baseline)]


class FittedModel:
    """`columns` are the fit's own, after any intercept: a category's baseline is not among them.

    `products` are the sums of products of the constant, those columns and the response. A fit that was
    loaded, merged or pickled has no `origin`. `inputs` are the files that it came from.
    """

    # Where a curve's search ended. A linear model needs none.
    point: "CurveSolution | None" = None

    def __init__(
        self, sums: ModelSums, origin: Origin | None = None, sandwich: Sandwich | None = None
    ) -> None:
        self.sums, self.model, self.origin, self.sandwich = sums, sums.model, origin, sandwich
        # A sandwich, a likelihood and each group's fit are in coordinates that follow the columns in order.
        self.keeps_order = bool(
            sandwich or sums.by or sums.model.family or sums.model.curve or sums.model.absorb
        )
        self.left_out = origin.choice.left_out if origin else {}
        self.inputs: Sequence[str] = origin.data.locations if origin else ()
        # The largest leverage among the rows, for weight 1, once it is known.
        self.largest_leverage: float | None = None
        # The codes of findings that a saved calibration must not forget.
        self.faults: Sequence[str] = ()
        # Each variable's least and greatest value in each group, once they are known.
        self.group_ranges: Mapping[str, Floats] = {}
        # One group's fit may hold its rows.
        self._held: Sequence[Rows] = ()
        if not sums.n.any():
            raise NoFit("no_usable_rows", dropped=sums.all_dropped + sums.weightless)
        # What the rows add up to, and must again if they are read again.
        self.row_products = sums.products
        self.levels = self._sorted_levels()
        self.columns = self._coded_columns()
        self.products = self.plain_products
        self._drop_absent_baselines()
        self.names = [INTERCEPT] * self.model.intercept + [column.name for column in self.columns]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "origin": None, "_held": ()}

    @property
    def _places(self) -> dict[DesignColumn, int]:
        return {column: index for index, column in enumerate(self.sums.columns, 1)}

    @property
    def plain_products(self) -> Sums:
        """As `products`, but with the same baselines in every group."""
        sums = self.sums
        return sums.products.columns([0, *map(self._places.get, self.columns), len(sums.columns) + 1])

    def level_places(self, design: Design) -> dict[Category, Ints]:
        """For each of a design's codes, the place of its level in `levels`, or -1."""
        places = {}
        for category, levels in self.levels.items():
            own, renamed = (
                {level: at for at, level in enumerate(levels)},
                self.sums.spellings.get(category, {}),
            )
            labels = [renamed.get(label, label) for (label,) in list(design.levels[category].keys)]
            places[category] = np.array([own.get(label, -1) for label in labels], int)
        return places

    def require_origin(self, command: str = "") -> Origin:
        if self.origin is None:
            raise UsageError("no_rows_kept", command=command)
        return self.origin

    def reduce(self, reducer: Reducer[Rows, Any, Value], spare: tuple[str, ...] = ()) -> Value:
        """Another pass over the rows that were fitted."""
        data, design, _ = self.require_origin()
        for rows in self._held:
            reducer.merge(reducer.add(rows))
        return reducer.value() if self._held else design.reduce(data, reducer, spare=spare)

    @property
    def is_small(self) -> bool:
        """Whether its rows are at hand, and few enough to look at again without being asked."""
        account = self.sums.account
        few = account.used <= limits.CHECKED_ROWS and account.records <= limits.CHECKED_LINES
        return few and self.origin is not None and len(self.names) <= limits.CHECKED_COEFFICIENTS

    def with_sandwich(self, sandwich: Sandwich) -> "FittedModel":
        robust = copy(self)
        vars(robust).update(vars(self), sandwich=sandwich)
        for cached in ("_robust_errors", "f", "p_value"):
            vars(robust).pop(cached, None)
        return robust

    def with_terms(self, terms: Sequence[Term]) -> "FittedModel":
        """The fit of fewer terms to the same rows."""
        return FittedModel(self.sums.only(terms), self.origin)

    def of_group(self, index: int, rows: Sequence[Rows] = ()) -> "FittedModel":
        sandwich = self.sandwich and self.sandwich.of_group(index)
        sums = self.sums.group(index)
        sums.ranges = {
            **sums.ranges,
            **{name: tuple(ends[:, index].tolist()) for name, ends in self.group_ranges.items()},
        }
        own = self._of_sums(sums, index, sandwich)
        own.origin, own.inputs, own._held = self.origin if rows else None, self.inputs, rows
        return own

    def _of_sums(self, sums: ModelSums, index: int, sandwich: Sandwich | None) -> "FittedModel":
        return FittedModel(sums, sandwich=sandwich)

    def projector(self, design: Design, coordinates: bool) -> "Projector":
        from regcli.estimate.projector import LinearProjector

        return LinearProjector(self.solution, self.sums, self.columns, design, coordinates)

    def _solve(self, groups: slice) -> Solution:
        powers = [column.term.is_power for column in self.columns]
        sums, n = self.products.groups(groups), self.sums.n[groups]
        return Solution(sums, n, self.model.intercept, powers, levels=self._large_category)

    @lazy
    def _large_category(self) -> Sequence[int]:
        """The places among the coefficients of the levels of the largest category, if it is large."""
        if self.keeps_order or len(self.columns) < _LARGE_CATEGORY:
            return ()
        terms = zip(self.model.terms, self.term_columns)
        plain = [places for term, places in terms if len(term.factors) == 1 and term.categories]
        return max((places for places in plain if len(places) >= _LARGE_CATEGORY), key=len, default=())

    @lazy
    def category_apart(self) -> Category | None:
        """The one whose levels have no place among a row's coordinates, and add to its leverage instead."""
        if not self._large_category or not self.solution.levels:
            return None
        return self.columns[self.solution.levels[0] - self.model.intercept].term.categories[0]

    @lazy
    def solution(self) -> Solution:
        return self._solve(slice(None))

    @lazy
    def estimates(self) -> Estimates:
        """Many groups are solved a batch at a time, because big integers take far more room than doubles."""
        if not self.sums.by:
            estimates = self.solution.estimates()
            if not self.sums.has_means:
                estimates.coefficients[0, 0] = estimates.std_errors[0, 0] = np.nan
            return estimates
        starts = range(0, len(self.sums.n), _GROUPS_PER_BATCH)
        return Estimates.joined(self._solve(slice(at, at + _GROUPS_PER_BATCH)).estimates() for at in starts)

    @property
    def covariance(self) -> Covariance:
        estimates, sandwich = self.estimates, self.sandwich
        if sandwich is None:
            return Covariance(estimates.df_residual, estimates.std_errors, self._loadings)
        df = estimates.df_residual if sandwich.clusters is None else sandwich.clusters - 1
        return Covariance(df, self._robust_errors, self._loadings, sandwich)

    @lazy
    def _robust_errors(self) -> Floats:
        assert self.sandwich
        errors = robust_errors(self.estimates, self._all_loadings, self.sandwich)
        # A cluster's own level or slope is fitted to it, so its residuals cannot show that coefficient's
        # error.
        for place, column in enumerate(self.columns, self.model.intercept):
            if any(category.name == self.sandwich.cluster for category in column.term.categories):
                errors[:, place] = np.nan
        return errors

    @lazy
    def _all_loadings(self) -> Loadings:
        return self.solution.loadings()

    def _loadings(self, group: int) -> Loadings:
        return self._solve(slice(group, group + 1)).loadings() if self.sums.by else self._all_loadings

    def contrasts(self, weights: Floats, targets: Floats) -> "Contrasts":
        from regcli.core.contrasts import contrasts

        return contrasts(weights, targets, self.estimates, self._all_loadings, self.covariance)

    @property
    def residual_squares(self) -> Fraction:
        return self.solution.residual_squares

    @lazy
    def f(self) -> Floats:
        """The test that every slope is zero: Wald's with a robust covariance, and otherwise V_R/V_E."""
        return self.estimates.f if self.sandwich is None else self.wald_f()

    def wald_f(self) -> Floats:
        assert self.sandwich
        estimates = self.estimates
        slopes = slice(self.model.intercept, None)
        kept = estimates.kept[:, slopes]
        middle = self.sandwich.middle[:, slopes, slopes] + ~kept[:, :, None] * np.eye(kept.shape[1])
        squares = wald_squares(self._all_loadings.effects[:, slopes], middle)
        squares[(np.isnan(self._robust_errors[:, slopes]) & kept).any(axis=1)] = np.nan
        return squares / np.where(estimates.df_regression > 0, estimates.df_regression, np.nan)

    def inference(self, level: float) -> Inference:
        """A test and an interval for each coefficient."""
        inference = self.covariance.inference(self.estimates.coefficients, level)
        return (
            Inference(*(values * self.usable[:, None] for values in inference)) if self.sums.by else inference
        )

    @lazy
    def patternless(self) -> Mask:
        """Only a fit that has no test of its own needs to say so."""
        return np.zeros(len(self.sums.n), bool)

    @property
    def beyond_sums(self) -> Any:
        """What must be saved beside the sums, if they do not decide the fit."""
        return self.point

    @property
    def cautious(self) -> "FittedModel":
        """With errors that allow for overdispersion, if it has any. Verdicts rest on this."""
        return self

    def expected(self, predictors: Floats) -> Floats:
        """The means that go with values of the linear predictor."""
        return predictors

    def level_leverage(self, rows: Rows) -> Floats:
        """What levels that are apart, or absorbed, add to the leverage of rows of weight 1."""
        if (category := self.category_apart) is None:
            return np.zeros(len(rows))
        places = self.level_places(rows.design)[category]
        return self._inverse_level_weights.take(places).take(rows.levels[category])

    @lazy
    def _inverse_level_weights(self) -> Floats:
        """In the order of the levels. A baseline has a coordinate of its own, and so has none."""
        assert self.category_apart
        columns = [place + 1 - self.model.intercept for place in self.solution.levels]
        inverses = [float(1 / self.products.value(column, column)) for column in columns]
        return np.pad(inverses, (len(self.levels[self.category_apart]) - len(inverses), 0))

    def derived(self, level: float) -> dict[str, Inference]:
        """Quantities that are worked out from the coefficients."""
        return {}

    @lazy
    def p_value(self) -> Floats:
        if self.sandwich is None:
            return self.equal_variance_p_value
        return f_tail(self.f, self.estimates.df_regression, self.covariance.df)

    @lazy
    def equal_variance_p_value(self) -> Floats:
        return self.estimates.p_value()

    @property
    def r(self) -> Floats:
        return self.estimates.r(signed=self.model.is_line)

    def _sorted_levels(self) -> dict[Category, list[str]]:
        seen: dict[Category, set[str]] = {category: set() for category in self.model.categories}
        for column in self.sums.columns if seen else ():
            for category, level in zip(column.term.categories, column.levels):
                seen[category].add(level)
        declared = self.sums.declared
        ordered = {
            category: sorted_levels(
                list(levels), category.numeric or category.name in declared, declared.get(category.name, ())
            )
            for category, levels in seen.items()
        }
        return {category: _baseline_first(category, levels) for category, levels in ordered.items()}

    def _coded_columns(self) -> list[DesignColumn]:
        """As in R: a category loses its first level wherever the model has the term without that category."""
        spanned = {Term(())} if self.model.intercept or self.model.absorb else set()
        columns: list[DesignColumn] = []
        for term in self.model.terms:
            choices = []
            for category in term.categories:
                margin = Term(tuple(factor for factor in term.factors if factor != category))
                contained = margin in spanned or (
                    margin.factors and any(other.contains(margin) for other in spanned)
                )
                choices.append(self.levels[category][1 if contained else 0 :])
            if len(columns) + prod(map(len, choices)) > limits.TERMS:
                raise NoFit("levels", term=term.name(), limit=limits.TERMS)
            # The first category varies fastest.
            columns += [DesignColumn(term, levels[::-1]) for levels in product(*reversed(choices))]
            spanned |= {term, Term(())} if len(term.factors) == 1 and term.categories else {term}
        return columns

    def _drop_absent_baselines(self) -> None:
        """In a group that lacks a category's baseline, the first level that it has takes that part."""
        for term in self.model.terms if self.sums.by else ():
            if len(term.factors) == 1 and term.categories:
                every = [DesignColumn(term, (level,)) for level in self.levels[term.categories[0]]]
                if every[0] not in self.columns:
                    index = list(map(self._places.__getitem__, every))
                    first = (self.sums.products.matrix[:, 0, index] != 0).argmax(axis=1)
                    for group in np.flatnonzero(first):
                        place = self.columns.index(every[first[group]]) + 1
                        self.products.matrix[group, place, :] = self.products.matrix[group, :, place] = 0

    @lazy
    def usable(self) -> Floats:
        """1 for a group that has a fit, and NaN for one whose only estimate would be a mean."""
        return np.where((self.estimates.df_regression > 0) | (not self.columns), 1, np.nan)

    @property
    def term_columns(self) -> list[list[int]]:
        """Each term's places among the coefficients."""
        places: dict[Term, list[int]] = {term: [] for term in self.model.terms}
        for index, column in enumerate(self.columns, self.model.intercept):
            places[column.term].append(index)
        return list(places.values())

    @lazy
    def information(self) -> tuple[Floats, Floats]:
        estimates, log_weights = self.estimates, self.sums.log_weights.astype(float)
        return information(estimates.ss_residual, estimates.n, estimates.rank, log_weights)
