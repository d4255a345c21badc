"""A large category's levels, as the columns of a fit that are never written out."""

import numpy as np

from regcli.arrays import Floats, Ints, Mask

# Holds a column that the chosen rows lack, such as a rare level, at its ordinary estimate.
RIDGE = 1e-9


class Strata:
    """A level's column holds the `roots` of its rows' weights. With no `codes`, there are no such columns."""

    def __init__(self, roots: Floats, codes: "Ints | None" = None) -> None:
        self.roots, self.codes = roots, codes
        self._weights = np.zeros(0) if codes is None else np.bincount(codes, roots**2)
        self.count = int(np.count_nonzero(self._weights))

    def of_rows(self, rows: Mask) -> "Strata":
        return Strata(self.roots[rows], None if self.codes is None else self.codes[rows])

    def reweighted(self, factors: Floats) -> "Strata":
        """With the roots multiplied by the factors."""
        return Strata(self.roots * factors, self.codes)

    @property
    def log_determinant(self) -> float:
        return float(np.log(self._weights[self._weights > 0]).sum())

    def removed(self, columns: Floats, chosen: "Mask | None" = None) -> Floats:
        """What is left of weighted columns, after each level's mean over the chosen rows."""
        if self.codes is None:
            return columns
        roots = self.roots if chosen is None else self.roots * chosen
        totals = self._totals(columns.reshape(len(roots), -1) * roots[:, None])
        means = totals[self.codes] * (self.roots / self._weights_of(chosen))[:, None]
        return columns - means.reshape(columns.shape)

    def leverage(self, chosen: "Mask | None" = None) -> Floats:
        """Of every row, in the fit of the levels to the chosen rows."""
        return np.zeros(len(self.roots)) if self.codes is None else self.roots**2 / self._weights_of(chosen)

    def _weights_of(self, chosen: "Mask | None") -> Floats:
        """For each row, the weight of its level."""
        assert self.codes is not None
        if chosen is None:
            return np.asarray(self._weights[self.codes], float)
        return (np.bincount(self.codes, self.roots**2 * chosen) + RIDGE * self._weights)[self.codes]

    def _totals(self, columns: Floats) -> Floats:
        assert self.codes is not None
        totals = np.zeros((len(self._weights), columns.shape[1]))
        np.add.at(totals, self.codes, columns)
        return totals

    def serial_sums(self, bends: Floats) -> tuple[float, float, float]:
        """What the levels add to the trace of B'AB, and to the squares of B'AB and of AB.

        B is an orthonormal basis, and A the matrix of Durbin and Watson. `bends` is AB for the other columns.
        """
        if (codes := self.codes) is None:
            return 0.0, 0.0, 0.0
        own, size = np.sqrt(self.leverage()), len(self._weights)
        neighbours = np.concatenate([[1], np.full(len(own) - 2, 2), [1]])
        next_to, beyond = own[:-1] * own[1:], own[:-2] * own[2:]
        between = np.bincount(codes[:-1] * size + codes[1:], next_to, size * size).reshape(size, size)
        inner = np.diag(np.bincount(codes, neighbours * own**2)) - between - between.T
        across = self._totals(bends * own[:, None])
        squares = (
            (neighbours * (neighbours + 1)) @ own**2
            - 2 * ((neighbours[:-1] + neighbours[1:]) * next_to)[codes[:-1] == codes[1:]].sum()
            + 2 * beyond[codes[:-2] == codes[2:]].sum()
        )
        return float(np.trace(inner)), float((inner**2).sum() + 2 * (across**2).sum()), float(squares)
