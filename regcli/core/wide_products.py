"""Products of matrices of big integers. Large ones are cut into limbs, which BLAS multiplies exactly."""

from functools import partial

import numpy as np

from regcli.arrays import BigInts, Floats, Ints
from regcli.core.exact import LIMB, LIMB_BITS, Exact
from regcli.threads import in_order

# In a smaller matrix, cutting the integers takes longer than multiplying them whole.
_FEWEST_FOR_LIMBS = 24
_ROWS_AT_ONCE = 128
# Products of limbs more than so many places under the shift cannot add up to one unit.
_GUARD_PLACES = 3


def shifted_product(left: BigInts, right: BigInts, shift: int) -> BigInts:
    """(left @ right) >> shift, to within a unit, for stacks of matrices."""
    if min(*left.shape[1:], right.shape[2]) < _FEWEST_FOR_LIMBS:
        return left @ right >> shift
    return np.array([_by_limbs(a, b, shift) for a, b in zip(left, right)])


def _by_limbs(left: BigInts, right: BigInts, shift: int) -> BigInts:
    lowest = max(shift // LIMB_BITS - _GUARD_PLACES, 0)
    blocks = (_limbs(left[start : start + _ROWS_AT_ONCE]) for start in range(0, len(left), _ROWS_AT_ONCE))
    products = in_order(partial(_place_sums, right=_limbs(right), lowest=lowest), blocks)
    return np.concatenate([_integers(sums) >> shift - lowest * LIMB_BITS for sums in products])


def _limbs(matrix: BigInts) -> Floats:
    return Exact.from_integers(matrix.ravel().tolist()).limbs.reshape(-1, *matrix.shape)


def _place_sums(left: Floats, right: Floats, lowest: int) -> Ints:
    """The product, as a matrix for each place value from the `lowest` up."""
    # Most left factors are triangular.
    filled = np.flatnonzero(left.any(axis=(0, 1)))
    inner = slice(filled[0], filled[-1] + 1) if len(filled) else slice(0)
    sums = np.zeros((max(len(left) + len(right) - 1 - lowest, 1), left.shape[1], right.shape[2]), np.int64)
    for place, limb in enumerate(left):
        first = max(lowest - place, 0)
        products = limb[:, inner] @ right[first:, inner]
        start = place + first - lowest
        sums[start : start + len(products)] += products.astype(np.int64)
    return sums


def _integers(sums: Ints) -> BigInts:
    """Two limbs make five bytes. The places are padded to an even count that holds the last carry."""
    spare = 4 + len(sums) % 2
    limbs = np.pad(sums.reshape(len(sums), -1), [(0, spare), (0, 0)])
    for place in range(len(limbs) - 1):
        limbs[place + 1] += limbs[place] >> LIMB_BITS
    limbs &= LIMB - 1
    pairs = np.ascontiguousarray((limbs[0::2] | limbs[1::2] << LIMB_BITS).T, "<i8")
    octets = pairs.view(np.uint8).reshape(*pairs.shape, 8)[:, :, :5].reshape(len(pairs), -1)
    packed = np.ascontiguousarray(octets).view(f"V{octets.shape[1]}").ravel().tolist()
    integers = [int.from_bytes(each, "little", signed=True) for each in packed]
    return np.array(integers, object).reshape(sums.shape[1:])
