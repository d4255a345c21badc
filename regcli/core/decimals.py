"""From doubles, and the text that they were read from, to the exact decimals."""

import math
from contextlib import suppress
from decimal import Context
from fractions import Fraction

import numpy as np
import pyarrow as pa

from regcli import arrow
from regcli.arrays import Arrow, Floats, Ints, Mask
from regcli.core.exact import Exact

# Below this, value · 10^d rounds to the right whole number; 10^22 is the last power that a double holds.
_LARGEST_WHOLE = 2.0**51
_POWERS = np.array([float(10**places) for places in range(23)])
# Below this, it is within 50 of the right whole number.
_NEARLY_WHOLE = 2.0**57
_MOST_DIGITS = 33
# Without some bound, one absurdly long cell would make every number in its chunk as long.
_PRECISE = Context(prec=100)
_WRAPPED_POWERS = np.array([10**places % 2**64 for places in range(_MOST_DIGITS + 1)], np.uint64)


def short_decimals(values: Floats, largest: float) -> Exact | None:
    """The values as whole multiples of the coarsest power of ten, if they all have such a form."""
    powers = _POWERS[_LARGEST_WHOLE / max(largest, 1e-30) > _POWERS, None]
    places, probe = 0, values[:32]
    while True:
        fitting = (np.rint(probe * powers[places:]) / powers[places:] == probe).all(axis=1)
        if not fitting.any():
            return None
        places += int(fitting.argmax())
        power = _POWERS[places]
        whole = values * power
        np.rint(whole, out=whole)
        wrong = whole / power != values
        if not wrong.any():
            return Exact.from_whole(whole, round(largest * power), Fraction(1, 10**places))
        probe = values[wrong][:32]


def long_decimals(text: Arrow, values: Floats, largest: float) -> Exact:
    """Cells of up to 100 digits, exactly as typed. `values` are their doubles."""
    data, offsets = arrow.text_parts(text)
    point = arrow.view(arrow.compute("find_substring", text, pattern="."), np.int32)
    places = (np.diff(offsets) - point - 1) * (point >= 0)
    exponents = np.flatnonzero(data > ord("9"))
    scientific = np.searchsorted(offsets, exponents, "right") - 1
    size = np.abs(values[scientific])
    digits = exponents - offsets[scientific] - (point[scientific] >= 0)
    places[scientific] = np.maximum(digits - np.floor(np.log10(size + (size == 0))), 0)
    # A coarse ladder of units lets the limbs of different chunks share their sums.
    common = -(-int(places.max(initial=0)) // 2) * 2
    if common <= _MOST_DIGITS and (top := largest * 10.0**common * (1 + 1e-9)) < 10.0**_MOST_DIGITS:
        words, doubtful = _from_last_digits(data, offsets, values, places, common)
        doubtful[scientific] = True
        rows = np.flatnonzero(doubtful)
        with suppress(pa.ArrowInvalid):
            if len(rows):
                parsed = arrow.take(text, rows).cast(pa.decimal128(38, common))
                words[:, rows] = arrow.view(parsed, np.int64, 2).reshape(-1, 2).T
            return Exact.from_words(words, int(top).bit_length(), Fraction(1, 10**common))
    return _one_by_one(text, values)


def _from_last_digits(
    data: Ints, offsets: Ints, values: Floats, places: Ints, common: int
) -> tuple[Ints, Mask]:
    """Each cell times 10^common, as two 64-bit words; and the cells for which that may be wrong.

    A double gives a cell of 17 digits to within its last two, and those are read from the text. That takes
    a third of the time of parsing the cell again.
    """
    near = np.rint(values * _POWERS.take(places, mode="clip"))
    size = np.abs(near)
    doubtful = (size >= np.where(places < 2, _LARGEST_WHOLE, _NEARLY_WHOLE)) | (places >= len(_POWERS))
    whole = np.minimum(size, _NEARLY_WHOLE).astype(np.int64)
    ends = offsets[1:].astype(np.intp)
    typed = (data.take(ends - 2, mode="clip") & 15) * np.uint8(10) + (data.take(ends - 1) & 15)
    error = typed - whole + 50
    whole += (error - error // 100 * 100 - 50) * (places >= 2)
    whole *= np.sign(values).astype(np.int64)
    # The low word wraps around exactly, and the double is close enough to give the high one.
    words = np.empty((2, len(values)), np.int64)
    low = np.multiply(
        whole.view(np.uint64), _WRAPPED_POWERS.take(common - places), out=words[0].view(np.uint64)
    )
    words[1] = np.rint((values * 10.0**common - low) * 2.0**-64)
    return words, doubtful


def _one_by_one(text: Arrow, values: Floats) -> Exact:
    # What underflows a double is zero here too.
    ratios = [
        _PRECISE.create_decimal(cell.decode()).as_integer_ratio() if value else (0, 1)
        for cell, value in zip(arrow.cells(text), values.tolist())
    ]
    scale = math.lcm(*{bottom for _, bottom in ratios})
    wholes = [top * (scale // bottom) for top, bottom in ratios]
    step = math.gcd(*wholes) or 1
    return Exact.from_integers([whole // step for whole in wholes], Fraction(step, scale))
