"""Doubles as the decimals that they print as."""

import numpy as np

from regcli import arrow
from regcli.arrays import Floats, Ints
from regcli.core.numbers import Numbers, Scaled
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.digits import read_digits


def as_printed(values: "Floats | Ints") -> Numbers:
    """NaN is missing, and none may be infinite. An integer keeps all its digits."""
    if (short := Scaled.from_doubles(np.ascontiguousarray(values, float))) is not None:
        return short
    return read_digits(Cells.from_arrow(arrow.written(values)), ".").decimals.simplified()
