"""The kinds of NumPy array in use."""

from typing import Any, TypeAlias

import numpy as np

Floats: TypeAlias = "np.ndarray[Any, np.dtype[np.float64]]"
Ints: TypeAlias = "np.ndarray[Any, np.dtype[np.integer[Any]]]"
Mask: TypeAlias = "np.ndarray[Any, np.dtype[np.bool_]]"
# Python integers of any size, in an array of objects.
BigInts: TypeAlias = "np.ndarray[Any, Any]"
# A pyarrow array; pyarrow ships no types.
Arrow: TypeAlias = Any


def as_array(numbers: "range | Ints") -> Ints:
    """NumPy would take a range's items one by one."""
    return np.arange(numbers.start, numbers.stop) if isinstance(numbers, range) else numbers


# Asked for these in the plain way, NumPy loads its masked arrays, which takes longer than a small fit does.
def distinct(values: "Floats | Ints") -> Any:
    return np.unique(values, return_counts=True)[0]


def middle(values: Floats) -> float:
    return float(np.sort(values)[len(values) // 2])
