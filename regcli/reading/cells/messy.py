"""Numbers that are not plain, such as "$1,234.50" or "(5)", and cells that are not numbers at all.

The grammar runs once for each shape, and the digits are then poured into the cleaned shape.
"""

from decimal import Context, Decimal
from typing import NamedTuple

import numpy as np

from regcli.arrays import Ints
from regcli.reading.cells.buffers import Buffer, Cells
from regcli.reading.cells.digits import LONGEST
from regcli.reading.cells.grammar import Missing, narrowed, plain
from regcli.reading.cells.notation import BARE, EITHER, LONG, MARKS, MONEY, form_of

GROUPED, BOOKKEEPING, UNIT = "grouped", "bookkeeping", "unit "
_ZERO = ord("0")
# Without some bound, one absurdly long cell would make every number in its chunk as long.
_PRECISE = Context(prec=100, traps=[])
_HUGE = Decimal("1e999")


class Cleaned(NamedTuple):
    """`cells` are plain twins of the given cells at `rows`. `forms` says which of those have each form."""

    cells: Cells
    rows: Ints
    bad: list[Ints]
    forms: list[tuple[str, Ints]]


def cleaned(cells: Cells, mark: str, certain: bool, missing: Missing) -> Cleaned:
    """Unless the decimal mark is `certain`, a cell that only the other mark explains is read with that."""
    cells = with_narrow_digits(cells)
    texts = []
    lengths = [np.zeros(1, int)]
    read = [np.zeros(0, int)]
    bad = []
    forms = []
    for raw_shape, rows, matrix in cells.shapes():
        shape = raw_shape.decode(cells.encoding, "replace")
        form = form_of(shape)
        number = plain(shape, form if form in MARKS and not certain else mark)
        if not form or not number:
            bad.append(unexplained(cells, shape, rows, missing))
            continue
        digits = matrix[:, np.frombuffer(raw_shape, np.uint8) == _ZERO]
        if form in EITHER.values() and (small := digits[:, 0] == _ZERO).any():
            # 0,123 has a decimal comma, whatever the column has.
            forms.append((form[1], rows[small]))
            if number.grouped:
                bad.append(rows[small])
                rows, digits = rows[~small], digits[~small]
        text = _poured(number.text, digits)
        texts.append(text.tobytes())
        lengths.append(np.full(len(rows), text.shape[1]))
        read.append(rows)
        signs = {
            form: True,
            LONG: form == BARE and "0000" in shape,
            UNIT + number.unit: bool(number.unit),
            MONEY: number.unit in ("$", "¥", "£"),
            GROUPED: number.grouped,
            BOOKKEEPING: number.bookkeeping,
        }
        forms += [(name, rows) for name, present in signs.items() if present]
    edges = np.concatenate(lengths).cumsum()
    return Cleaned(Cells(Buffer(b"".join(texts)), edges[:-1], edges[1:]), np.concatenate(read), bad, forms)


def _poured(template: str, digits: Ints) -> Ints:
    """A row of bytes for each row of digits: the template, with those in place of its zeros."""
    pattern = np.frombuffer(template.encode(), np.uint8)
    text = np.tile(pattern, (len(digits), 1))
    text[:, pattern == _ZERO] = digits
    if not len(text) or (len(template) <= LONGEST and len(template.partition("e")[2].lstrip("-+")) <= 3):
        return text
    numbers = [min(max(_PRECISE.create_decimal(row.tobytes().decode()), -_HUGE), _HUGE) for row in text]
    rounded = [f"{number:+.99e}".split("e") for number in numbers]
    joined = "".join(f"{digits}e{max(int(exponent), -999):+04d}" for digits, exponent in rounded)
    return np.frombuffer(joined.encode(), np.uint8).reshape(len(text), -1)


def unexplained(cells: Cells, shape: str, rows: Ints, missing: Missing) -> Ints:
    """Those of the rows of one shape that are not missing values."""
    if "0" in shape and missing.has_digits:
        return rows[[not missing(cells.text(row)) for row in rows.tolist()]]
    return rows[:0] if missing(shape) else rows


def with_narrow_digits(cells: Cells) -> Cells:
    """Full-width digits would give every number a shape of its own."""
    data, lead = cells.buffer.data, "０".encode(cells.encoding, "ignore")[:-1]
    if not lead or lead[0] not in data or lead not in data:
        return cells
    spans = zip(cells.starts.tolist(), cells.ends.tolist())
    joined = b"\0".join([data[start:end].replace(b"\0", b"?") for start, end in spans])
    return Cells.of(narrowed(joined.decode(cells.encoding, "replace")).split("\0")) if len(cells) else cells
