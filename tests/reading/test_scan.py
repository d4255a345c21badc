"""The scanner against Python's csv module, and the digits against exact fractions."""

import csv
import io
import re
from fractions import Fraction

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from regcli import arrow
from regcli.errors import DataError
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.digits import read_digits
from regcli.reading.scan.blocks import cut
from regcli.reading.scan.fields import Fields

many = settings(max_examples=10 * settings().max_examples)


@many
@given(st.text(',,""\n\r 1aé', max_size=40), st.integers(1, 40))
def test_fields_are_those_of_the_csv_module(text, size):
    data = text.encode()
    try:
        blocks = list(
            cut([data[start : start + size] for start in range(0, len(data), size)], b",", 1, "text")
        )
    except DataError:
        # The csv module takes the rest of the text into a quote that is never closed.
        assert list(csv.reader(io.StringIO(text + "\nend", newline="")))[-1] != ["end"]
        return
    reader = csv.reader(io.StringIO(text, newline=""))
    want = [(cells or [""], reader.line_num) for cells in reader]
    scanned = [Fields(block.data, ",", block.lines) for block in blocks]
    assert [(row.cells, row.last_line) for fields in scanned for row in fields.rows()] == want
    for column in range(3):
        labels = [cell.decode() for fields in scanned for cell in arrow.cells(fields.labels([column]))]
        assert labels == [[*cells, "", ""][column] for cells, _ in want]


PLAIN = r"[-+]?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2}|[dD][-+][0-9]{1,2})?"


@many
@given(
    st.lists(
        st.from_regex(PLAIN, fullmatch=True) | st.text("019.-+eD/, é", max_size=9), min_size=1, max_size=9
    )
)
def test_digits_are_exact_and_nothing_else_passes_for_them(cells):
    assume(not any(re.search(r"[eD][-+]?\d{3}", cell) for cell in cells))
    decimals, unread = read_digits(Cells.of(cells), ".")
    rows = [row for row, cell in enumerate(cells) if re.fullmatch(PLAIN, cell)]
    assert rows == [row for row in range(len(cells)) if unread is None or not unread[row]]
    numbers = decimals.simplified().take(np.array(rows, int))
    want = [Fraction(cells[row].lower().replace("d", "e")) for row in rows]
    assert numbers.values.tolist() == list(map(float, want))
    limbs, unit = numbers.exact.limbs, numbers.exact.unit
    assert [sum(int(limb) << 20 * place for place, limb in enumerate(row)) * unit for row in limbs.T] == want
