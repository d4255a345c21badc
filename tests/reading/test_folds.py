"""Tables that are folded into blocks side by side give what their rows do one under another."""

import json

import numpy as np
import pytest
from support import (
    SAMPLES,
    SO2,
    blocks_of,
    estimates,
    exact_fit,
    notices,
    process,
    refusal,
    result,
)


def test_folded_rows_keep_their_order():
    folded = result("diagnose", SAMPLES / "so2_no2_pasted.tsv")["durbin_watson"]
    assert folded == pytest.approx(result("diagnose", SO2)["durbin_watson"], rel=1e-14)


def folded(rows, folds, gap=""):
    """The rows go down the first fold, then the second; the last may be short."""
    height = -(-len(rows) // folds)
    padded = [*rows, *[("", "")] * (height * folds - len(rows))]
    lines = [[",".join(map(str, row)) for row in padded[line::height]] for line in range(height)]
    return "".join(f",{gap}".join(line) + "\n" for line in [["x,y"] * folds, *lines])


ROWS = np.random.default_rng(6).normal(50, 9, size=(1001, 2)).round(2).tolist()


@pytest.mark.parametrize("size", [200, 1 << 20])
@pytest.mark.parametrize("gap", ["", ","])
@pytest.mark.parametrize("below", ["", "\nMeasured in March\n"])
def test_rows_come_fold_by_fold_in_blocks_of_any_size(size, gap, below):
    with blocks_of(size):
        got = result("residuals", data=folded(ROWS, 3, gap) + below)["rows"]
    assert [[float(row["cells"][name]) for name in "xy"] for row in got] == ROWS
    x, y = ([str(value) for value in column] for column in zip(*ROWS))
    assert [row["residual"] for row in got] == pytest.approx(list(map(float, exact_fit([x], y)[2])))


def test_a_long_folded_pipe():
    rows = np.random.default_rng(7).normal(size=(400_000, 2)).round(3)
    done = process("fit", "--format", "json", input=folded(rows.tolist(), 2).encode())
    got = json.loads(done.stdout)
    assert got["n"] == len(rows) and estimates(got)[::-1] == pytest.approx(np.polyfit(*rows.T, 1))


def test_a_bad_cell_in_a_later_fold_is_named_by_its_line():
    rows = [*ROWS[:700], (1, "ND"), *ROWS[701:1000]]
    with blocks_of(200):
        assert 'line 202, column "y": "ND"' in refusal("fit", data=folded(rows, 2))


def test_a_sum_under_each_fold_is_pointed_out():
    rows = "x,y,x,y\n1,2.1,5,9.7\n2,4.3,6,12.4\n3,5.8,7,13.6\n4,8.2,8,16.5\n"
    assert "line 6 as data, though it is the sum" in notices(result("fit", data=rows + "10,20.4,26,52.2\n"))
    assert "sum" not in notices(result("fit", data=rows + "10,20.4,16,32.2\n"))
