"""Choosing terms: step by step, or the best subset of each size."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from regcli.core.estimates import information
from regcli.core.f_test import FTest, f_test, p_values
from regcli.core.submodels import Submodel, Submodels
from regcli.estimate.fitted import FittedModel

# The search ranks subsets in doubles, so this many of each size are ranked again exactly.
_FINALISTS = 2


class Rule(NamedTuple):
    method: str
    criterion: str
    f_in: float
    f_out: float


class Measures(NamedTuple):
    r_squared: float
    adj_r_squared: float
    cp: float
    aic: float
    bic: float


class Move(NamedTuple):
    """`f` tests the terms in the larger of the two models; `after` measures the model that results."""

    action: str
    terms: tuple[int, ...]
    f: float
    p_value: float
    after: Measures


class Selector:
    """Terms are numbered as in the model."""

    def __init__(self, fitted: FittedModel) -> None:
        self._fitted = fitted
        self.submodels = Submodels(fitted.solution, fitted.term_columns)
        self._n = int(fitted.sums.n[0])
        terms = fitted.model.terms
        self._needs = [
            {index for index, other in enumerate(terms) if term.builds_on(other)} for term in terms
        ]
        self._null = self.submodels.model([])
        self.full = self.submodels.model(self.submodels.terms)

    def f_test(self, small: Submodel, large: Submodel) -> FTest:
        """For what the larger model adds."""
        gain = small.residual - large.residual
        return f_test(gain, large.rank - small.rank, large.residual, self._n - large.rank)

    def measures(self, model: Submodel) -> Measures:
        n, null, full = self._n, self._null, self.full
        share = model.residual / null.residual if null.residual else math.nan
        adjusted = 1 - share * (n - null.rank) / (n - model.rank) if n > model.rank else math.nan
        cp = (
            model.residual * (n - full.rank) / full.residual - n + 2 * model.rank
            if full.residual
            else math.nan
        )
        fit, logs = self._fitted.estimates, self._fitted.sums.log_weights.astype(float)
        aic, bic = information(fit.ss_total * share, fit.n, np.array([model.rank]), logs)
        return Measures(1 - share, adjusted, cp, float(aic[0]), float(bic[0]))

    def stepwise(self, rule: Rule) -> tuple[list[int], list[Move]]:
        chosen = list(self.submodels.terms) if rule.method == "backward" else []
        current = self.full if chosen else self._null
        steps, visited = [], {frozenset(chosen)}
        while move := self._best_move(chosen, current, rule) or self._best_joint_move(chosen, current, rule):
            step, current = move
            following = sorted({*chosen} ^ {*step.terms})
            if frozenset(following) in visited:
                break
            chosen = following
            visited.add(frozenset(chosen))
            steps.append(step)
        return chosen, steps

    def _moves(self, action: str, chosen: Sequence[int], current: Submodel) -> list[tuple[Move, Submodel]]:
        if action == "add":
            ready = [t for t in self.submodels.terms if t not in chosen and self._needs[t] <= set(chosen)]
            models = self.submodels.adding(chosen, ready)
            models = {term: model for term, model in models.items() if current.rank < model.rank < self._n}
            tests = [self.f_test(current, model) for model in models.values()]
        else:
            needed = set().union(*(self._needs[term] for term in chosen))
            models = {
                term: model for term, model in self.submodels.dropping(chosen).items() if term not in needed
            }
            # A term that only repeats others has nothing to test, and goes first.
            tests = [
                FTest(0.0, 1, 1) if m.rank == current.rank else self.f_test(m, current)
                for m in models.values()
            ]
        tails = p_values(tests)
        return [
            (Move(action, (term,), test.statistic, tail, self.measures(model)), model)
            for (term, model), test, tail in zip(models.items(), tests, tails)
        ]

    def _best_move(
        self, chosen: Sequence[int], current: Submodel, rule: Rule
    ) -> tuple[Move, Submodel] | None:
        actions = {"forward": ["add"], "backward": ["remove"], "stepwise": ["remove", "add"]}[rule.method]
        if rule.criterion == "f":
            for action in actions:
                moves = self._moves(action, chosen, current)
                if action == "remove" and (weak := [move for move in moves if move[0].f < rule.f_out]):
                    return max(reversed(weak), key=lambda move: (move[0].p_value, -move[0].f))
                if action == "add" and (strong := [move for move in moves if move[0].f >= rule.f_in]):
                    return min(strong, key=lambda move: (move[0].p_value, -move[0].f))
            return None

        def score(measures: Measures, model: Submodel, terms: int) -> tuple[float, int, int]:
            return getattr(measures, rule.criterion), model.rank, terms

        scored = [
            (score(step.after, model, len(chosen) + (1 if action == "add" else -1)), step, model)
            for action in actions
            for step, model in self._moves(action, chosen, current)
        ]
        best = min(scored, key=lambda item: item[0], default=None)
        return best[1:] if best and best[0] < score(self.measures(current), current, len(chosen)) else None

    def _best_joint_move(
        self, chosen: Sequence[int], current: Submodel, rule: Rule
    ) -> tuple[Move, Submodel] | None:
        """A square or an interaction with the terms that it builds on, which alone may explain nothing."""
        if rule.method == "backward":
            return None
        moves = []
        for term in self.submodels.terms:
            lacking = self._needs[term] - set(chosen)
            if term in chosen or not lacking:
                continue
            entering = (*sorted(lacking), term)
            model = self.submodels.model([*chosen, *entering])
            if current.rank < model.rank < self._n:
                test = self.f_test(current, model)
                move = Move("add", entering, test.statistic, p_values([test])[0], self.measures(model))
                moves.append((move, model))
        if rule.criterion == "f":
            strong = [move for move in moves if move[0].f >= rule.f_in and self._stays(chosen, move, rule)]
            return min(strong, key=lambda move: (move[0].p_value, -move[0].f), default=None)
        now = getattr(self.measures(current), rule.criterion)
        better = [move for move in moves if getattr(move[0].after, rule.criterion) < now]
        return min(better, key=lambda move: getattr(move[0].after, rule.criterion), default=None)

    def _stays(self, chosen: Sequence[int], move: tuple[Move, Submodel], rule: Rule) -> bool:
        """Whether the highest of the terms earns its own place among them."""
        without = self.submodels.model([*chosen, *move[0].terms[:-1]])
        return self.f_test(without, move[1]).statistic >= rule.f_in

    @staticmethod
    def best(subsets: Sequence[tuple[list[int], Measures]], criterion: str) -> list[int]:
        """By F, the least Cp: a term lowers it just when its F passes about 2. A perfect fit has no Cp."""
        perfect = any(measures.r_squared == 1 for _, measures in subsets)
        key = criterion if criterion != "f" else "aic" if perfect else "cp"
        return min(subsets, key=lambda subset: getattr(subset[1], key))[0]

    def best_subsets(self) -> Iterator[tuple[list[int], Measures]]:
        """For each number of terms, the subset with the least residual sum of squares."""
        count = len(self._needs)
        finalists: list[list[tuple[float, int]]] = [[] for _ in range(count + 1)]
        for masks, shares in self.submodels.every_subset():
            allowed = np.ones(len(masks), bool)
            for term, needs in enumerate(self._needs):
                if needed := sum(1 << other for other in needs):
                    allowed &= (masks >> term & 1 == 0) | (masks & needed == needed)
            sizes = np.bitwise_count(masks)
            bars = np.array(
                [
                    best_of_size[-1][0] if len(best_of_size) == _FINALISTS else np.inf
                    for best_of_size in finalists
                ]
            )
            hopeful = np.flatnonzero(allowed & (shares < bars[sizes]))
            for size in np.unique(sizes[hopeful]):
                rows = hopeful[sizes[hopeful] == size]
                rows = rows[np.argsort(shares[rows], kind="stable")[:_FINALISTS]]
                finalists[size] = sorted(
                    [*finalists[size], *zip(shares[rows].tolist(), masks[rows].tolist())]
                )[:_FINALISTS]
        for best_of_size in finalists:
            subsets = [
                [term for term in range(count) if mask >> term & 1]
                for _, mask in sorted(best_of_size, key=lambda f: f[1])
            ]
            models = [self.submodels.model(subset) for subset in subsets]
            if models and (best := min(models)).rank < self._n:
                yield subsets[models.index(best)], self.measures(best)
