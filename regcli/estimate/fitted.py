"""A model's sums, solved: the estimates and their covariance."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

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
from regcli.errors import UsageError
from regcli.estimate.coding import coded_columns, ordered_levels, products_of, with_own_baselines
from regcli.estimate.model_sums import ModelSums, NoFit
from regcli.lazy import lazy
from regcli.reading.dataset import Dataset, Reducer

if TYPE_CHECKING:
    from regcli.core.contrasts import Contrasts
    from regcli.estimate.absorption import Absorbed
    from regcli.estimate.curves.fitted import CurveSolution
    from regcli.estimate.families.fitted import Likelihood
    from regcli.estimate.projector import Projector

Value = TypeVar("Value")
BeyondSums: TypeAlias = "CurveSolution | Likelihood | Absorbed"

_GROUPS_PER_BATCH = 4096
# A category with more levels than this is worth taking apart from the other columns.
_LARGE_CATEGORY = 30


class Origin(NamedTuple):
    """The rows that a model was fitted to, for another pass over them."""

    data: Dataset
    design: Design
    choice: Choice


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


def first_causes(given: Sequence[str] = (), **causes: "Mask | np.bool") -> list[str | None]:
    """For each group, the reason that is `given`, or else the first of the causes that holds."""
    names: list[str | None] = [*causes, None]
    masks = list(causes.values())
    firsts = [names[index] for index in np.argmax([*masks, np.ones_like(masks[0])], axis=0).tolist()]
    return [own or first for own, first in zip(given, firsts)] if given else firsts


class FittedModel:
    """`columns` are the fit's own, after any intercept: a category's baseline is not among them.

    `products` are the sums of products of the constant, those columns and the response. A fit that was
    loaded, merged or pickled has no `origin`. `inputs` are the files that it came from.
    """

    # The lazy values that depend on the covariance.
    _OF_THE_SANDWICH = "_robust_errors", "f", "p_value"

    # Where a curve's search ended. A linear model needs none.
    point: "CurveSolution | None" = None
    # What is known of the levels that were absorbed, if any were.
    absorbed: "Absorbed | None" = None

    def __init__(
        self, sums: ModelSums, origin: Origin | None = None, sandwich: Sandwich | None = None
    ) -> None:
        self.sums, self.model, self.origin, self.sandwich = sums, sums.model, origin, sandwich
        # A sandwich, a likelihood and each group's fit are in coordinates that follow the columns in order.
        self.keeps_order = bool(sandwich or sums.by or sums.model.kind)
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
        self.levels = ordered_levels(sums)
        self.columns = coded_columns(self.model, self.levels)
        self.products = with_own_baselines(sums, self.columns, self.levels)
        self.names = [column.name for column in self.columns]
        if self.model.intercept:
            self.names.insert(0, INTERCEPT)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "origin": None, "_held": ()}

    @property
    def plain_products(self) -> Sums:
        """As `products`, but with the same baselines in every group."""
        return products_of(self.sums, self.columns)

    def level_places(self, design: Design) -> dict[Category, Ints]:
        """For each of a design's codes, the place of its level in `levels`, or -1."""
        places = {}
        for category, levels in self.levels.items():
            own = {level: at for at, level in enumerate(levels)}
            renamed = self.sums.spellings.get(category, {})
            labels = [renamed.get(label, label) for label in design.levels[category].labels]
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
        """Keeps the origin, which a plain copy would lose, and all that is solved so far."""
        robust = object.__new__(type(self))
        kept = {name: value for name, value in vars(self).items() if name not in self._OF_THE_SANDWICH}
        vars(robust).update(kept, sandwich=sandwich)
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
        own.origin = self.origin if rows else None
        own.inputs = self.inputs
        own._held = rows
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
        plain = [places for term, places in terms if term.is_lone_category]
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
    def beyond_sums(self) -> "BeyondSums | None":
        """What must be saved beside the sums, if they do not decide the fit."""
        return None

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

    @lazy
    def usable(self) -> Floats:
        """1 for a group that has a fit, and NaN for one whose only estimate would be a mean."""
        return np.where((self.estimates.df_regression > 0) | (not self.columns), 1, np.nan)

    def reasons(self) -> list[str | None]:
        """For each group, why some of its numbers do not exist."""
        estimates = self.estimates
        return first_causes(
            too_few_rows=estimates.n < len(self.names),
            constant_x=(estimates.df_regression == 0) & bool(self.columns),
            aliased=~estimates.kept.all(axis=1),
            no_df=estimates.df_residual == 0,
            constant_y=np.isnan(estimates.r_squared),
            perfect=estimates.residual_sd == 0,
        )

    def measures(self) -> dict[str, Floats]:
        """How well each group is fitted, by the keys of a table of groups."""
        return {
            "r_squared": self.estimates.r_squared * self.usable,
            "residual_sd": self.estimates.residual_sd * self.usable,
        }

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
