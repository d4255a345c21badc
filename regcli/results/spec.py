"""Where a fit stays within a specification."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from regcli.core.numbers import Doubles
from regcli.design.evaluation import values
from regcli.design.expressions import Variable, inverse, variables
from regcli.errors import DataError, UsageError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.points import points_chunk
from regcli.estimate.prediction import Predictor
from regcli.estimate.section import Section
from regcli.estimate.spec import Limits, within_limits
from regcli.reading.options import ReadOptions
from regcli.results.moments import answered
from regcli.results.records import Record


class SpecQuestion(NamedTuple):
    """The limits are in the units of the response's own column."""

    low: float | None
    high: float | None
    of_mean: bool


class Stretch(Record):
    """Its keys are `from`, `to`, `extrapolated` (an end is beyond the data) and `at` (what was fixed)."""

    to: float | datetime | None
    extrapolated: bool
    at: dict[str, str]

    @property
    def start(self) -> float | datetime | None:
        """`from`, which Python keeps for itself."""
        return vars(self)["from"]

    def __repr__(self) -> str:
        return f"Stretch({vars(self)})"


class SpecSearch(NamedTuple):
    """Along one variable, whose data has the `extent`. A fit with no intervals has no `ends` at all."""

    variable: str
    fixed: dict[str, str]
    extent: tuple[float, float]
    ends: list[tuple[float, float]] | None
    clock: float | None

    @property
    def stretches(self) -> list[Stretch]:
        return [
            Stretch.of(
                ("from", "to", "extrapolated", "at"),
                (*(answered(end, self.clock) for end in ends), any(map(self.is_beyond, ends)), self.fixed),
            )
            for ends in self.ends or ()
        ]

    def is_beyond(self, x: float) -> bool:
        return math.isfinite(x) and not self.extent[0] <= x <= self.extent[1]


def searches_of(
    fitted: FittedModel,
    points: Sequence[Mapping[str, str]],
    question: SpecQuestion,
    level: float,
    options: ReadOptions,
) -> list[SpecSearch]:
    """One for each distinct setting of the other columns among the `points`."""
    limits = _on_model_scale(fitted, question)
    one_sided = question.low is None or question.high is None
    if one_sided and level <= 0.5:
        raise UsageError("spec_level")
    predictor = Predictor(fitted, 2 * level - 1 if one_sided else level, not question.of_mean, options)
    settings = dict.fromkeys(_setting(fitted, point) for point in points)
    searches = []
    for name, items in settings:
        fixed = dict(items)
        chunk = points_chunk([fixed], predictor, options)
        section = Section(predictor, name, chunk.numbers, chunk.labels)
        extent = _extent(fitted, section)
        known = np.isfinite(section.bands(np.linspace(*extent, 5)).conf_low).any()
        if not known and not fitted.sums.by:
            raise DataError("spec_no_band")
        ends = within_limits(section, limits, question.of_mean, extent) if known else None
        if not math.isfinite(fitted.sums.ranges[name][0]):
            extent = fitted.sums.ranges[name]
        searches.append(SpecSearch(name, fixed, extent, ends, fitted.sums.clock(name)))
    return searches


def _setting(fitted: FittedModel, point: Mapping[str, str]) -> tuple[str, tuple[tuple[str, str], ...]]:
    """The variable that is free, and the values of the others."""
    model = fitted.model
    free = [name for name in model.columns if name not in point] or model.variables
    if len(free) != 1 or free[0] not in model.variables:
        example = ",".join(f"{name}=..." for name in model.columns[1:])
        raise UsageError("spec_variable" if model.variables else "spec_no_variable", example=example)
    return free[0], tuple(item for item in point.items() if item[0] != free[0])


def _extent(fitted: FittedModel, section: Section) -> tuple[float, float]:
    low, high = fitted.sums.ranges[section.name]
    if not math.isfinite(low):
        # Stated sums have no range, but the rows lie within this of their mean.
        mean = float(fitted.products.mean(1))
        reach = math.sqrt(fitted.products.centred(1, 1))
        return mean - reach, mean + reach
    if section.name in fitted.group_ranges:
        groups = np.asarray(section.predictor.groups(section.rows(np.array([high]))))
        own = fitted.group_ranges[section.name][:, groups[0]]
        return (own[0].item(), own[1].item()) if np.isfinite(own).all() else (low, high)
    return low, high


def _on_model_scale(fitted: FittedModel, question: SpecQuestion) -> Limits:
    response = fitted.model.response
    low = -math.inf if question.low is None else question.low
    high = math.inf if question.high is None else question.high
    if isinstance(response, Variable) or not inverse(response):
        return Limits(low, high)

    def scaled(*originals: float) -> list[float]:
        numbers = {variables(response)[0]: Doubles(np.array(originals))}
        return values(response, numbers, len(originals), strict=False).tolist()

    # The functions that have an inverse are taken to be of a positive response.
    if high <= 0 or (low <= 0 and math.isinf(high)):
        raise DataError("spec_domain", response=fitted.model.response_name)
    low = low if low > 0 else -math.inf
    near, far = scaled(1.0, 2.0)
    rises = far > near
    ends = [end if math.isfinite(each) else math.nan for each, end in zip((low, high), scaled(low, high))]
    lower, upper = ends if rises else ends[::-1]
    return Limits(-math.inf if math.isnan(lower) else lower, math.inf if math.isnan(upper) else upper)
