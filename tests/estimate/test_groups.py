"""One fit for each group."""

import csv
import io

import numpy as np
import pytest
from support import (
    PARTS,
    PARTS_HEADER,
    PARTS_ROWS,
    blocks_of,
    estimates,
    result,
    table,
    text,
)


@pytest.mark.parametrize("words", [[], ["--weights", "grain"], ["--robust", "hc3"]])
def test_each_group_is_its_own_fit(words):
    with blocks_of(100):
        groups = result("fit", PARTS, "-g", "line", *words)["groups"]
    assert [group["group"] for group in groups] == [{"line": line} for line in "ACB"]
    for group in groups:
        alone = result(
            "fit",
            *words,
            data=table(PARTS_HEADER, [row for row in PARTS_ROWS if row[3] == group["group"]["line"]]),
        )
        assert (estimates(group), group["aic"]) == (estimates(alone), alone["aic"])
        assert [c["std_error"] for c in group["coefficients"]] == pytest.approx(
            [c["std_error"] for c in alone["coefficients"]], rel=1e-12
        )


def test_many_groups_in_two_columns():
    rng = np.random.default_rng(0)
    rows = [(a, f"k{b}", x, a + b * x) for a in range(70) for b in range(70) for x in (1, 2, 4)]
    rows = [rows[index] for index in rng.permutation(len(rows))]
    with blocks_of(9000):
        records = list(
            csv.DictReader(io.StringIO(text("fit", "-g", "a,b", "--format", "csv", data=table("abxy", rows))))
        )
    assert [(r["a"], r["b"]) for r in records[::2]] == list(dict.fromkeys((str(a), b) for a, b, *_ in rows))
    assert all(r["estimate"] == (r["b"][1:] if r["term"] == "x" else r["a"]) for r in records)


def test_a_group_too_small_gets_nulls_and_a_reason():
    data = "g,x,y\na,1,1\nb,1,1\nc,NA,1\na,2,3\nd,2,1\nd,2,5\n,1,1\na,3,4\n"
    groups = result("fit", "-g", "g", data=data)["groups"]
    assert [(g["n"], g["dropped"], estimates(g)[1], g["reason"]) for g in groups] == [
        (3, 0, 1.5, None),
        (1, 0, None, "too_few_rows"),
        (0, 1, None, "too_few_rows"),
        (2, 0, None, "constant_x"),
    ]
    assert "too few rows" in text("fit", "-g", "g", "--plot", data=data)
    assert text("residuals", "-g", "g", data=data).split()[2:4] == ["b,1,1,,", "c,NA,1,,"]


def test_a_group_without_the_baseline_uses_its_first_level():
    rows = [("p", "a", 1), ("p", "b", 2), ("p", "c", 4), ("q", "b", 10), ("q", "c", 13)]
    groups = result("fit", "-g", "g", "-x", "s", data=table("gsy", rows))["groups"]
    assert list(map(estimates, groups)) == [[1, 1, 3], [10, None, 3]]


def test_residuals_by_group():
    with blocks_of(100):
        lines = text("residuals", PARTS, "-g", "line", "--influence").split()
    alone = text(
        "residuals", "--influence", data=table(PARTS_HEADER, [row for row in PARTS_ROWS if row[3] == "B"])
    ).split()
    for ours, theirs in zip([line for line in lines if ",B," in line], alone[1:], strict=True):
        assert list(map(float, ours.split(",")[5:])) == pytest.approx(
            list(map(float, theirs.split(",")[5:])), rel=1e-12
        )
