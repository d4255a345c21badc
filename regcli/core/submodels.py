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
        everything = _Reduced(fit.products, {-1: [0] if fit.intercept else [], **dict(enumerate(terms))}, 0)
        self._base = everything.fit_out([-1], self.terms)[0]

    def model(self, terms: Sequence[int]) -> Submodel:
        return self._base.fit_out(terms, [])[0].model

    @property
    def null(self) -> Submodel:
        return self.model([])

    @property
    def full(self) -> Submodel:
        return Submodel(int(self.fit.factors.pivots[0, -1]), int(self.fit.kept.sum()))

    def adding(self, terms: Sequence[int], candidates: Sequence[int]) -> dict[int, Submodel]:
        """The model of `terms` with each candidate added in turn."""
        reduced = self._base.fit_out(terms, candidates)[0]
        return {term: reduced.fit_out([term], [])[0].model for term in candidates}

    def dropping(self, terms: Sequence[int]) -> dict[int, Submodel]:
        """The model of `terms` with each left out in turn."""
        return {term: others.model for term, others in _leave_one_out(self._base, terms)}

    def inflation(self) -> list[float]:
        """Each term's variance inflation factor; Fox and Monette's generalised one for several columns."""
        factors = []
        for term, others in _leave_one_out(self._base, self.terms):
            alone, last = (reduced.fit_out([term], [])[1] for reduced in (self._base, others))
            defined = len(last) and len(last) == len(alone)
            factors.append(math.exp(min(alone.sum() - last.sum(), 700)) if defined else math.nan)
        return factors

    def every_subset(self) -> Iterator[tuple[Ints, Floats]]:
        """Batches of subsets, as bit masks of terms, with S_E/S_T in double precision.

        Each term doubles the batch: every subset goes on without it, and with it projected out.
        The vectors are rows of the Cholesky factor, so the condition number is not squared.
        """
        products = self._base.products
        factors = products.factor()
        inner = factors.rows[0] @ products.matrix[0]
        sizes = products.matrix[0].diagonal() * factors.pivots[0][:, None] << 2 * products.precision
        squares = ratio((inner**2 << 400) // np.maximum(sizes, 1) * (sizes > 0), 1 << 400)
        vectors = (np.sqrt(squares) * np.where(inner < 0, -1, 1)).T
        # The widest terms go first, while the batch is still small.
        order = sorted(self.terms, key=lambda term: -len(self._base.terms[term]))
        columns = [column for term in order for column in self._base.terms[term]]
        steps = [(term, len(self._base.terms[term])) for term in order]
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
