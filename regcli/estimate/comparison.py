"""Whether the fits of groups differ: separate against parallel ones, and parallel against a single one."""

import math
from typing import NamedTuple

import numpy as np

from regcli.arrays import BigInts
from regcli.core.estimates import Estimates
from regcli.core.f_test import FTest, f_test
from regcli.core.solution import Solution
from regcli.core.sums import Sums
from regcli.estimate.fitted import FittedModel

# Each group's sums about its own means are rounded this many bits below their unit.
_GUARD_BITS = 128
_GROUPS_AT_ONCE = 8192
# Sums of squares that agree so closely differ only by rounding.
_ROUNDING = 1e-15
_NO_TEST = FTest(math.nan, 0, 0)


class Compared(NamedTuple):
    """`parallel` is the fit of the common slopes, with each group's own intercept taken out."""

    slopes: FTest
    intercepts: FTest
    parallel: Estimates


def compared(fitted: FittedModel) -> Compared:
    sums, separate, intercept = fitted.plain_products, fitted.estimates, fitted.model.intercept
    matrices, n = sums.matrix[separate.n > 0], separate.n.sum(keepdims=True)
    unrounded = [False] * len(fitted.columns)
    single = Solution(Sums(matrices.sum(axis=0)[None], sums.units, sums.weight), n, intercept, unrounded)
    own = math.fsum(separate.ss_residual.tolist()), int(separate.df_residual.sum())
    if not intercept:
        return Compared(_gain(_left(single.estimates()), own), _NO_TEST, single.estimates())
    starts = range(0, len(matrices), _GROUPS_AT_ONCE)
    within = sum(_within(matrices[start : start + _GROUPS_AT_ONCE]) for start in starts)
    pooled = Sums(np.asarray(within)[None], sums.units, sums.weight / (1 << _GUARD_BITS))
    parallel = Solution(pooled, n - len(matrices), False, unrounded).estimates()
    return Compared(_gain(_left(parallel), own), _gain(_left(single.estimates()), _left(parallel)), parallel)


def _within(matrices: BigInts) -> BigInts:
    """The sums of products about each group's own means, added up. The constant's square is kept."""
    size, weights = matrices.shape[1], matrices[:, 0, 0]
    within = np.zeros((size, size), object)
    within[0, 0] = weights.sum() << _GUARD_BITS
    for a, b in zip(*np.triu_indices(size - 1)):
        centred = weights * matrices[:, a + 1, b + 1] - matrices[:, 0, a + 1] * matrices[:, 0, b + 1]
        within[a + 1, b + 1] = within[b + 1, a + 1] = ((centred << _GUARD_BITS) // weights).sum()
    return within


def _left(fit: Estimates) -> tuple[float, int]:
    return float(fit.ss_residual[0]), int(fit.df_residual[0])


def _gain(smaller: tuple[float, int], larger: tuple[float, int]) -> FTest:
    """From each model's S_E and its degrees of freedom."""
    gain, df = smaller[0] - larger[0], smaller[1] - larger[1]
    test = f_test(gain if gain > _ROUNDING * smaller[0] else 0, df, *larger)
    return test if larger[0] else test._replace(statistic=math.nan)
