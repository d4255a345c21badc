"""Gauss and Newton's steps, from sums over the rows. Every array has a leading axis of groups.

The sums are of derivatives along axes that the step before made orthonormal. So their matrix is near the unit
matrix, and doubles lose nothing to the square of an ill-conditioned one.
"""

from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask

# Beside the strongest direction, one this weak in the sums has been lost to rounding.
_LOST = 1e-13


class Linearised(NamedTuple):
    """`axes` has a row for each orthonormal direction, and `effects` the distance to go along each."""

    axes: Floats
    effects: Floats
    regular: Mask

    @property
    def steps(self) -> Floats:
        return np.einsum("gk,gkj->gj", self.effects, self.axes)


def products_by_group(left: Floats, right: Floats, groups: "Ints | int", count: int) -> Floats:
    """For columns that are each a row of the arrays, if the result is symmetric."""
    if isinstance(groups, int):
        return (left @ right.T)[None]
    products = np.empty((count, len(left), len(left)))
    for a, b in zip(*np.triu_indices(len(left))):
        products[:, a, b] = products[:, b, a] = np.bincount(groups, left[a] * right[b], count)
    return products


def along(axes: Floats, columns: Floats, groups: "Ints | int") -> Floats:
    """Rows' derivatives by each parameter, as those along their groups' axes."""
    if isinstance(groups, int):
        return axes[groups] @ columns
    return np.array(
        [
            sum(row[:, j].take(groups) * column for j, column in enumerate(columns))
            for row in axes.swapaxes(0, 1)
        ]
    )


def linearised(products: Floats, axes: Floats) -> Linearised:
    """`products` are of the derivatives along `axes`, and then the residual."""
    sound = np.asarray(np.isfinite(products).all(axis=(1, 2)))
    matrix = np.where(sound[:, None, None], products[:, :-1, :-1], 0)
    sizes = np.sqrt(matrix.diagonal(0, 1, 2))
    sizes = np.where(sizes > 0, sizes, 1)
    strengths, directions = np.linalg.eigh(matrix / sizes[:, :, None] / sizes[:, None])
    regular: Mask = sound & (strengths[:, 0] > _LOST * strengths[:, -1])
    strengths[~regular] = 1
    turn = directions.mT / np.sqrt(strengths)[:, :, None] / sizes[:, None]
    effects = np.einsum("gkj,gj->gk", turn, np.where(regular[:, None], products[:, :-1, -1], 0))
    return Linearised(np.where(regular[:, None, None], turn @ axes, axes), effects, regular)
