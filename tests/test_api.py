"""The Python API gives what the commands give."""

import dataclasses

import numpy as np
import pyarrow as pa
import pytest
from support import DATA, PARTS, SO2, exact_fit, result

import regcli

X, Y = np.loadtxt(SO2, delimiter=",", skiprows=1).T[1:]
PARTS_TABLE = np.genfromtxt(PARTS, delimiter=",", names=True, dtype=None, encoding="utf-8")
COLUMNS = {name: PARTS_TABLE[name] for name in PARTS_TABLE.dtype.names}


def is_part_of(ours, theirs):
    if isinstance(ours, dict):
        return all(is_part_of(value, theirs[key]) for key, value in ours.items())
    return (
        all(map(is_part_of, ours, theirs)) and len(ours) == len(theirs)
        if isinstance(ours, list)
        else ours == theirs
    )


def test_fit():
    got = regcli.fit({"so2": X, "no2": Y}, "no2")
    assert is_part_of(dataclasses.asdict(got), result("fit", SO2))
    assert [got.intercept, got.slope] == list(map(float, exact_fit([X], Y)[0]))
    assert regcli.fit(list(X), tuple(Y)).slope == got.slope


@pytest.mark.parametrize("kind", [dict, pa.table])
def test_a_formula_on_named_columns(kind):
    got = regcli.fit(
        kind(COLUMNS), formula="log(size) ~ speed*line", weights="1/grain^2", robust="hc1", level=0.9
    )
    words = "--formula", "log(size) ~ speed*line", "--weights", "1/grain^2", "--robust", "hc1", "--level", 0.9
    assert is_part_of(dataclasses.asdict(got), result("fit", PARTS, *words))


def test_decimals_in_arrays_are_taken_as_typed():
    y, x = np.loadtxt(DATA / "nist" / "Filip.csv", delimiter=",", skiprows=1).T
    assert regcli.fit(x, y, degree=10).intercept == pytest.approx(-1467.48961422980, rel=1e-14)


def test_full_doubles_and_long_integers_are_exact():
    rng = np.random.default_rng(0)
    x, y, w = rng.normal(size=(30, 2)), rng.normal(size=30), rng.random(30)
    got = regcli.fit(x, y, weights=w)
    assert [c.estimate for c in got.coefficients] == list(map(float, exact_fit(x.T, y, list(w))[0]))
    assert not hasattr(got, "slope")
    assert regcli.fit(2**62 + np.arange(5), [1, 3, 2, 5, 4]).slope == 0.8


def test_missing_values_are_dropped():
    got = regcli.fit(
        [1, 2, None, 3, 4], np.ma.array([2, np.nan, 5, 6, 8], mask=[0, 0, 0, 0, 0]), intercept=False
    )
    assert (got.n, got.dropped, got.slope, got.intercept) == (3, 2, 2, 0)
    labels = np.array(["a", "a", np.nan, object(), "b", "b"], object)
    assert regcli.fit({"g": labels}, [1, 3, 9, 9, 4, 6]).slope == 3


def test_correlation_table():
    got = regcli.correlation_table({"so2": X, "no2": Y}, "no2", width=10, start=(10, 0))
    assert is_part_of(dataclasses.asdict(got), result("table", SO2, "--width", 10, "--start", "10,0"))
    assert regcli.correlation_table([0.1, 0.2, 0.3], [1, 2, 3], width=(0.1, 1)).x.totals == [1, 1, 1]


@pytest.mark.parametrize(
    ("x", "y", "error", "said"),
    [
        ([1, 1, 1], [1, 2, 3], regcli.DataError, "x is constant"),
        ([1, 2, np.inf], [1, 2, 3], regcli.DataError, "infinite"),
        ([1, 2, 3], [1e300, 3e300, 2e300], regcli.DataError, "range"),
        ([], [], regcli.DataError, "no row"),
        ([1, 2, 3], ["a", "b", "c"], regcli.DataError, "not a number"),
        ([1, 2], [1, 2, 3], ValueError, "one length"),
    ],
)
def test_errors(x, y, error, said):
    with pytest.raises(error, match=said):
        regcli.fit(x, y)
