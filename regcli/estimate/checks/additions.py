"""What a model lacks: the curve, product or unused column that best explains its residuals."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.departures import Departure, Refit, indicators, standard
from regcli.design.expressions import Call, Constant, Operation, Variable, raised
from regcli.design.terms import Category, Term
from regcli.estimate.checks.sample import Sample

# The chance that sound data raises any one alarm.
ALARM_LEVEL = 0.01
# Shares of S_E.
LEAST_BEND, _LEAST_LEFT_OUT = 0.01, 0.1
# So many are tried in pairs, or as the cause of a fan.
MOST_VARIABLES = 6
MOST_LEVELS = 30
_HIGHEST_POWER = 6
# Columns that might be added, and the terms that they stand for.
_Candidate = tuple[Floats, tuple[Term, ...]]


class Addition(NamedTuple):
    """Columns that the model lacks. `terms` would bring them in, if any simply can."""

    departure: Departure
    columns: Floats
    terms: tuple[Term, ...] = ()
    tried: int = 1


def _strongest(fit: Refit, candidates: Sequence[_Candidate], least: float) -> Addition | None:
    count = len(candidates)
    additions = [
        Addition(fit.gain(columns).among(count), columns, terms, count) for columns, terms in candidates
    ]
    large = [addition for addition in additions if addition.departure.effect > least]
    return min(large, key=lambda each: (each.departure.p_value, -each.departure.effect), default=None)


def bends(sample: Sample, fit: Refit) -> list[_Candidate]:
    """Curves in each variable, products of two, and the square and cube of the fitted values."""
    scaled = {name: standard(x) for name, x in sample.variables.items()}
    candidates: list[_Candidate] = []
    for name, x in sample.variables.items():
        # A variable that enters only through a function, as in log(x), is left to the fitted values.
        if fit.spans(scaled[name]):
            candidates += _curves(Variable(name), x, fit, alone=len(scaled) == 1)
    if len(scaled) + len(sample.levels) <= MOST_VARIABLES:
        for (a, first), (b, second) in combinations(scaled.items(), 2):
            candidates.append(((first * second)[:, None], (Term((Variable(a), Variable(b))),)))
        for name, codes in sample.levels.items():
            if codes.max() >= MOST_LEVELS:
                continue
            for a, x in scaled.items():
                candidates.append((indicators(codes) * x[:, None], (Term((Variable(a), Category(name))),)))
    if len(scaled) + len(sample.levels) > 1 or not candidates:
        candidates.append((standard(sample.fitted)[:, None] ** np.array([2, 3]), ()))
    return candidates


def _curves(variable: Variable, x: Floats, fit: Refit, alone: bool) -> Iterator[_Candidate]:
    """The next power. For a model's only variable, also its logarithm, its reciprocal, and two powers."""
    scaled = standard(x)[:, None]
    power = next((k for k in range(2, _HIGHEST_POWER + 1) if not fit.spans(scaled[:, 0] ** k)), None)
    if power is None:
        return
    first, second = (Term((raised(variable, k),)) for k in (power, power + 1))
    yield scaled**power, (first,)
    if alone:
        if power == 2 and 0 < 4 * x.min() < x.max():
            yield standard(np.log(x))[:, None], (Term((Call("log", variable),)),)
            yield standard(x.min() / x)[:, None], (Term((Operation("/", Constant("1"), variable),)),)
        yield scaled ** np.array([power, power + 1]), (first, second)


def best_bend(sample: Sample, fit: Refit) -> Addition | None:
    candidates = bends(sample, fit)
    best = _strongest(fit, candidates, LEAST_BEND)
    if not (best and best.departure.p_value < ALARM_LEVEL):
        return best
    # The simplest term that does nearly as well is the one to suggest.
    for columns, terms in candidates:
        if (
            terms
            and fit.plus(columns).gain(best.columns).p_value > ALARM_LEVEL
            and fit.gain(columns).p_value < ALARM_LEVEL
        ):
            return best._replace(terms=terms)
    return best


def best_spare(sample: Sample, fit: Refit) -> Addition | None:
    candidates: list[_Candidate] = []
    for name, cells in sample.spare.items():
        if cells.dtype == object:
            labels, codes = np.unique(cells.astype(str), return_inverse=True)
            if 1 < len(labels) <= min(MOST_LEVELS, fit.df // 3) and np.mean(cells == "") < 0.1:
                candidates.append((indicators(codes), (Term((Category(name),)),)))
        elif np.mean(known := np.isfinite(cells)) > 0.9 and not _restates(
            cells[known], sample.response[known]
        ):
            filled = np.where(known, cells, cells[known].mean())
            candidates.append((standard(filled)[:, None], (Term((Variable(name),)),)))
    return _strongest(fit, candidates, _LEAST_LEFT_OUT)


def _restates(column: Floats, response: Floats) -> bool:
    """Whether a column is the response again, as it is in another unit."""
    first, second = standard(column), standard(response)
    return float(first @ second) ** 2 > (1 - 1e-4) * float(first @ first) * float(second @ second)
