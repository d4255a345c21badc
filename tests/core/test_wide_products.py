"""Products through BLAS, against Python's own integers."""

import random

import numpy as np
import pytest

from regcli.core.wide_products import shifted_product


@pytest.mark.parametrize(("bits", "shift"), [(5, 0), (64, 19), (300, 280), (700, 1500)])
@pytest.mark.parametrize("rows", [24, 150])
def test_a_product_is_right_to_a_unit(bits, shift, rows):
    rng = random.Random(bits)

    def matrix(*shape):
        cells = [rng.choice([0, 1, -1]) * rng.getrandbits(bits) for _ in range(shape[0] * shape[1])]
        return np.array(cells, object).reshape(1, *shape)

    left, right = matrix(rows, 30), matrix(30, 25)
    assert np.abs(shifted_product(left, right, shift) - (left @ right >> shift)).max() <= (1 if shift else 0)
