"""Tests of what a user states about the coefficients, such as "slope = 1"."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.distributions import f_tail, one_sided, t_tails
from regcli.design.comparisons import Names
from regcli.design.expressions import Expression, Operation
from regcli.design.parser import Parser
from regcli.design.polynomials import NotPolynomial, expanded
from regcli.design.terms import INTERCEPT
from regcli.errors import UsageError
from regcli.estimate.fitted import FittedModel
from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import fold
from regcli.words.phrase import some

_ALTERNATIVES = {"==": "two_sided", "!=": "two_sided", ">": "greater", "<": "less"}


class Hypothesis(NamedTuple):
    """Each row of `weights` times the coefficients is its target."""

    text: str
    weights: Floats
    targets: Floats
    alternative: str


class Tested(NamedTuple):
    """Each array has an item for each group. Several equations give an F, and no estimate."""

    hypothesis: Hypothesis
    estimate: Floats
    std_error: Floats
    statistic: Floats
    df_residual: Ints
    p_value: Floats


class _Quantities(Names):
    """The names that a hypothesis may use."""

    def __init__(self, names: list[str], aliases: dict[str, str]) -> None:
        self._names, self._aliases = names, aliases

    @property
    def spellings(self) -> Iterable[str]:
        return [*self._names, *self._aliases]

    def _matches(self, name: str) -> list[str]:
        if name in self._names:
            return [name]
        alike = [each for each in self._names if fold(each) == fold(name)]
        return alike or [own for alias, own in self._aliases.items() if fold(alias) == fold(name)]

    def has(self, name: str) -> bool:
        return len(self._matches(name)) == 1

    def find(self, name: str) -> tuple[str, Kind]:
        if not self.has(name):
            raise UsageError("test_name", name=name, names=some(self._names))
        return self._matches(name)[0], Kind.NUMBER


def coefficient_aliases(names: list[str]) -> dict[str, str]:
    slopes = [name for name in names if name != INTERCEPT]
    aliases = {f"b{place}": name for place, name in enumerate(slopes, 1)}
    aliases |= {f"I({name})": name for name in slopes if "^" in name}
    if INTERCEPT in names:
        aliases |= dict.fromkeys(("intercept", "切片", "b0"), INTERCEPT)
    return aliases | (dict.fromkeys(("slope", "傾き"), slopes[0]) if len(slopes) == 1 else {})


def parse_hypothesis(text: str, names: list[str], baselines: Sequence[str], linear: bool) -> Hypothesis:
    """The `baselines` may be named too, and are zero. Only a `linear` model has a slope or an intercept."""
    aliases = coefficient_aliases(names) if linear else {}
    aliases |= {name: name for name in baselines if name not in names}
    parser = Parser(text, _Quantities(names, aliases), errors="hypothesis")
    equations = list(_equations(parser.condition()))
    while parser.take(","):
        equations += _equations(parser.condition())
    parser.expect("end")
    operators = {each.operator for each in equations}
    if not operators <= set(_ALTERNATIVES) or (len(equations) > 1 and operators != {"=="}):
        raise UsageError("test_sides", text=text)
    try:
        sides = [expanded(Operation("-", each.left, each.right), 1) for each in equations]
    except NotPolynomial:
        raise UsageError("test_linear", text=text) from None
    weights = np.array([[float(side.get((name,), 0)) for name in names] for side in sides])
    sizes = np.abs(weights).max(axis=0)
    if np.linalg.matrix_rank(weights / np.where(sizes > 0, sizes, 1)) < len(sides):
        raise UsageError("test_repeats", text=text)
    targets = np.array([-float(side.get((), 0)) + 0.0 for side in sides])
    return Hypothesis(" ".join(text.split()), weights, targets, _ALTERNATIVES[operators.pop()])


def _equations(condition: Expression) -> Iterator[Operation]:
    match condition:
        case Operation("and", left, right):
            yield from _equations(left)
            yield from _equations(right)
        case Operation():
            yield condition
        case _:
            yield Operation("", condition, condition)


def tested(fitted: FittedModel, text: str) -> Tested:
    fitted, linear = fitted.cautious, not fitted.model.curve
    hypothesis = parse_hypothesis(
        text, fitted.names, [column.name for column in fitted.sums.columns if linear], linear
    )
    if not fitted.sums.has_means and hypothesis.weights[:, 0].any():
        raise UsageError("sums_means")
    contrasts = fitted.contrasts(hypothesis.weights, hypothesis.targets)
    df = fitted.covariance.df
    if (count := len(hypothesis.targets)) > 1:
        f, nothing = contrasts.square / count * fitted.usable, np.full(len(df), np.nan)
        return Tested(hypothesis, nothing, nothing, f, df, f_tail(f, count, df))
    estimate = contrasts.estimates[:, 0] * fitted.usable
    error = contrasts.std_errors[:, 0] * fitted.usable
    t = (estimate - hypothesis.targets[0]) / np.where(error > 0, error, np.nan)
    return Tested(hypothesis, estimate, error, t, df, one_sided(t, t_tails(t, df), hypothesis.alternative))
