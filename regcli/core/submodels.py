"""Residual sums of squares of models made of some of a fit's terms, from the fit's own sums."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints
from regcli.core.elimination import Products
from regcli.core.rounding import ratio
from regcli.core.solution import Solution

# Subsets are extended in batches of about this many numbers.
_BATCH = 1 << 20
# Shares of a sum of squares are found to so many binary places.
_SHARE_BITS = 400
# Of a number that a double can hold.
_LARGEST_LOG = 700


class Submodel(NamedTuple):
    """`residual` is S_E in the fixed-point units of the fit, so only its ratios mean anything."""

    residual: int
    rank: int


class _Reduced(NamedTuple):
    """The products of the columns of `terms`, then the response, with other columns fitted out of them."""

    products: Products
    terms: Mapping[int, Sequence[int]]
    rank: int

    def fit_out(self, entering: Sequence[int], remaining: Sequence[int]) -> tuple["_Reduced", Floats]:
        """Fit out the entering terms and keep the remaining. Also the logs of the entering pivots."""
        first = [column for term in entering for column in self.terms[term]]
        rest: list[int] = []
        places = {}
        for term in remaining:
            places[term] = range(len(rest), len(rest) + len(self.terms[term]))
            rest += self.terms[term]
        factors, _, products = self.products.columns([*first, *rest, -1]).eliminate(len(first))
        logs = np.array([math.log(pivot) for pivot in factors.pivots[0] if pivot])
        return _Reduced(products, places, self.rank + len(logs)), logs

    @property
    def model(self) -> Submodel:
        return Submodel(int(self.products.clean(self.products.matrix[0, -1:, -1])[0]), self.rank)


class Submodels:
    """`terms` lists each term's columns in the fit. Any intercept is in every submodel."""

    def __init__(self, fit: Solution, terms: Sequence[Sequence[int]]) -> None:
        self.fit = fit
        self.terms = range(len(terms))
        # A large category's term is fitted out once, first. What is left is small either way.
        self._large = next((term for term, own in enumerate(terms) if own and own[0] in fit.levels), None)
        whole = _Reduced(fit.products, {-1: [0] if fit.intercept else [], **dict(enumerate(terms))}, 0)
        small = self._small(self.terms)
        self._without_large = self._with_large = whole.fit_out([-1], small)[0]
        if self._large is not None:
            self._with_large = whole.fit_out([self._large], [-1, *small])[0].fit_out([-1], small)[0]
        self._latest: tuple[set[int], _Reduced] = set(), self._without_large

    def _small(self, terms: Sequence[int]) -> list[int]:
        return [term for term in terms if term != self._large]

    def _base(self, terms: Sequence[int]) -> _Reduced:
        return self._with_large if self._large in terms else self._without_large

    def model(self, terms: Sequence[int]) -> Submodel:
        return self._base(terms).fit_out(self._small(terms), [])[0].model

    @property
    def null(self) -> Submodel:
        return self.model([])

    @property
    def full(self) -> Submodel:
        return Submodel(int(self.fit.factors.pivots[0, -1]), int(self.fit.kept.sum()))

    def adding(self, terms: Sequence[int], candidates: Sequence[int]) -> dict[int, Submodel]:
        """The model of `terms` with each candidate added in turn."""
        reduced = self._after(terms)
        return {
            term: self.model([*terms, term]) if term == self._large else reduced.fit_out([term], [])[0].model
            for term in candidates
        }

    def _after(self, terms: Sequence[int]) -> _Reduced:
        """The other terms, with these fitted out. A search that adds one at a time goes on from the last."""
        before, reduced = self._latest
        entering = [term for term in terms if term not in before]
        if not before <= set(terms) or self._large in entering:
            reduced, entering = self._base(terms), self._small(terms)
        others = [term for term in self._small(self.terms) if term not in terms]
        self._latest = set(terms), reduced.fit_out(entering, others)[0]
        return self._latest[1]

    def dropping(self, terms: Sequence[int]) -> dict[int, Submodel]:
        """The model of `terms` with each left out in turn."""
        small = self._small(terms)
        models = {term: others.model for term, others in _leave_one_out(self._base(terms), small)}
        return {term: self.model(small) if term == self._large else models[term] for term in terms}

    def inflation(self) -> list[float]:
        """Each term's variance inflation factor; Fox and Monette's generalised one for several columns."""
        small = self._small(self.terms)
        factors = {
            term: _inflation(self._without_large, others, [term])
            for term, others in _leave_one_out(self._with_large, small)
        }
        if self._large is not None:
            # The measure is symmetric between a term and all the others.
            factors[self._large] = _inflation(self._without_large, self._with_large, small) if small else 1.0
        return [factors[term] for term in self.terms]

    def every_subset(self) -> Iterator[tuple[Ints, Floats]]:
        """Batches of subsets, as bit masks of terms, with S_E/S_T in double precision."""
        yield from _subsets(self._without_large)
        if self._large is not None:
            left = self._with_large.model.residual / max(self.null.residual, 1)
            for masks, shares in _subsets(self._with_large):
                yield masks | 1 << self._large, shares * left


def _inflation(alone: _Reduced, given_others: _Reduced, terms: Sequence[int]) -> float:
    first, last = alone.fit_out(terms, [])[1], given_others.fit_out(terms, [])[1]
    defined = len(last) and len(last) == len(first)
    return math.exp(min(first.sum() - last.sum(), _LARGEST_LOG)) if defined else math.nan


def _subsets(reduced: _Reduced) -> Iterator[tuple[Ints, Floats]]:
    """Each term doubles the batch: every subset goes on without it, and with it projected out.

    The vectors are rows of the Cholesky factor, so the condition number is not squared.
    """
    products = reduced.products
    factors = products.factor()
    inner = factors.rows[0] @ products.matrix[0]
    sizes = (
        products.clean(products.matrix[0].diagonal()) * factors.pivots[0][:, None] << 2 * products.precision
    )
    squares = ratio((inner**2 << _SHARE_BITS) // np.maximum(sizes, 1) * (sizes > 0), 1 << _SHARE_BITS)
    vectors = (np.sqrt(squares) * np.where(inner < 0, -1, 1)).T
    # The widest terms go first, while the batch is still small.
    order = sorted(reduced.terms, key=lambda term: -len(reduced.terms[term]))
    columns = [column for term in order for column in reduced.terms[term]]
    steps = [(term, len(reduced.terms[term])) for term in order]
    return _extend(np.zeros(1, np.int64), vectors[[*columns, -1], :, None], steps)


def _leave_one_out(reduced: _Reduced, terms: Sequence[int]) -> Iterator[tuple[int, _Reduced]]:
    if len(terms) == 1:
        yield terms[0], reduced
    elif terms:
        halves = terms[: len(terms) // 2], terms[len(terms) // 2 :]
        for kept, entering in (halves, halves[::-1]):
            yield from _leave_one_out(reduced.fit_out(entering, kept)[0], kept)


def _extend(masks: Ints, vectors: Floats, steps: Sequence[tuple[int, int]]) -> Iterator[tuple[Ints, Floats]]:
    """`vectors` is (columns, coordinates, subsets), with the response last."""
    if not steps:
        yield masks, np.square(vectors[0]).sum(axis=0)
        return
    (term, width), *later = steps
    fitted = vectors
    for _ in range(width):
        square = np.square(fitted[0]).sum(axis=0)
        direction = fitted[0] / np.sqrt(np.where(square > 1e-26, square, np.inf))
        fitted = fitted[1:] - np.einsum("cks,ks->cs", fitted[1:], direction)[:, None] * direction
    branches = [(masks, vectors[width:]), (masks | 1 << term, fitted)]
    if fitted.size < _BATCH:
        branches = [
            (np.concatenate([masks, branches[1][0]]), np.concatenate([vectors[width:], fitted], axis=2))
        ]
    for branch in branches:
        yield from _extend(*branch, later)
