"""regcli table, and correlation tables as input."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import SO2, blocks_of, estimates, exact_fit, refusal, result, table, text

X, Y = np.loadtxt(SO2, delimiter=",", skiprows=1).T[1:]


def test_ten_bins_match_numpy():
    got = result("table", SO2, "--bins", 10)
    counts, x_edges, y_edges = np.histogram2d(X, Y, 10)
    assert got["counts"] == counts.T.tolist()
    assert (got["x"]["edges"], got["y"]["edges"]) == (pytest.approx(x_edges), pytest.approx(y_edges))
    across, down = np.nonzero(counts)
    x, y = (
        np.repeat(np.array(got[axis]["midpoints"])[index], counts[across, down].astype(int))
        for axis, index in zip("xy", (across, down))
    )
    slope, intercept = np.polyfit(x, y, 1)
    assert got["from_table"] == pytest.approx(
        {"intercept": intercept, "slope": slope, "r": np.corrcoef(x, y)[0, 1]}
    )
    assert got["from_rows"]["slope"] == pytest.approx(np.polyfit(X, Y, 1)[0])


@given(
    st.lists(st.integers(-300, 300), min_size=3, max_size=30),
    st.sampled_from([1, 2, 3, 7, 10, 25]),
    st.integers(-6, 2),
    st.sampled_from([0, 10**9]),
    st.booleans(),
)
def test_values_on_decimal_edges(steps, width, scale, offset, right):
    assume(len(set(steps)) > 1)
    x = [Decimal(offset + step).scaleb(scale) for step in steps]
    width = Decimal(width).scaleb(scale)
    words = [
        "--width",
        f"{width:f},1",
        "--closed",
        "right" if right else "left",
        *(f"--keep={value}" for value in x),
    ]
    with blocks_of(50):
        got = result("table", *words, data=table("xy", [(f"{value:f}", 1) for value in x]))
    places = [math.ceil(value / width) - 1 if right else math.floor(value / width) for value in x]
    assert got["x"]["totals"] == [places.count(place) for place in range(min(places), max(places) + 1)]
    assert got["x"]["edges"][0] == float(min(places) * width)


@pytest.mark.parametrize(
    ("words", "edges"),
    [
        ([], [0, 20, 40, 60, 80, 100, 120]),
        (["--rule", "qc"], [12.5, 31.5, 50.5, 69.5, 88.5, 107.5, 126.5]),
        (["--bins", "2,3"], [13, 61, 109]),
        (["--bins", 2, "--start", "1,0"], [1, 55, 109]),
        (["--width", 48, "--start", "13,5"], [13, 61, 109, 157]),
        (["--width", 48, "--start", "13,5", "--closed", "right"], [13, 61, 109]),
    ],
)
def test_classes(words, edges):
    got = result("table", SO2, *words)
    assert (got["x"]["edges"], sum(got["x"]["totals"])) == (edges, 24)


def test_qc_classes_use_the_measuring_unit():
    got = result("table", "--rule", "qc", data=table("xy", zip(["2.51", "2.6", "2.75", "2.9"], [1, 3, 2, 5])))
    assert got["x"]["edges"] == [2.505, 2.705, 2.905]


def test_no_row_is_left_outside():
    assert "least value of so2" in refusal("table", SO2, "--start", "20,0")
    assert "greatest value" in refusal("table", SO2, "--bins", 2, "--width", 10)
    assert "1,000 classes" in refusal("table", SO2, "--width", "1e-9", status=2)


def test_ten_classes_fit_80_columns_and_more_continue():
    rng = np.random.default_rng(0)
    screen = text("table", "--bins", 10, data=table("xy", rng.normal(12345, 7, (50_000, 2)).round(3)))
    assert "continued" not in screen and max(map(len, screen.splitlines())) <= 80
    screen = text("table", SO2, "--bins", "48,4")
    assert "continued" in screen and max(map(len, screen.splitlines())) <= 80
    assert all(f" {midpoint}" in screen for midpoint in range(14, 109, 2))


def test_coded_steps():
    screen = text("table", SO2, "--width", 10, "--start", "10,0", "--steps")
    u, v = X // 10 - 3, Y // 10 - 3
    assert f"Σuvf = Σ(u·Σvf) = {u @ v:g}   Σuvf = Σ(v·Σuf) = {u @ v:g}" in screen
    assert f"{u @ u:g} - {u.sum():g}²/24" in screen or f"{u @ u:g} - ({u.sum():g})²/24" in screen


@pytest.mark.parametrize("words", [["--width", 10], ["--bins", 7], ["--rule", "qc"], ["--bins", "2,1"]])
@pytest.mark.parametrize("form", ["csv", "tsv"])
def test_its_csv_reads_back(words, form):
    want = result("table", SO2, *words)
    data = text("table", SO2, *words, "--format", form)
    got = result("fit", "--two-way", data=data)
    assert (got["response"], got["n"]) == ("no2", 24)
    assert estimates(got) == pytest.approx(
        [want["from_table"]["intercept"], want["from_table"]["slope"]], rel=1e-13
    )


@pytest.mark.parametrize(
    "data",
    [
        ",15,25\n5,2,\n15,1,3\n",
        "Heights\n\ny\\x,10-20,20-30,Total\n0-10,2,0,2\n10-20,1,3,4\nTotal,3,3,6\n",
        "階級\t10〜20\t２０～３０\t計\n10以上20未満\t1\t3\t4\n0以上10未満\t2\t-\t2\n",
        ',"[10, 20)","[20, 30)"\n"[0, 10)",2,\n"[10, 20)",1,3\n,3,3\n',
        "   15 25\n5   2  0\n15  1  3\n",
        ";12,5-17,5;25\n-5-15;2;\n15;1;3\nSource: none\n",
        "y,15,25\n5,2\n15,1,3\n",
    ],
)
def test_two_way_labels(data):
    got = result("fit", "--two-way", data=data)
    assert estimates(got) == list(
        map(float, exact_fit([[15, 15, 15, 25, 25, 25]], [5, 5, 15, 15, 15, 15])[0])
    )
    assert got["anova"][1]["df"] == 4
    assert result("table", "--two-way", data=data)["counts"] == [[2, 0], [1, 3]]
    assert Fraction(result("corr", "--two-way", data=data)["pairs"][0]["r"]) ** 2 == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (",15,25,total\n5,2,0,3\n15,1,3,4\n", "line 2: a margin says 3"),
        (",15,25,30+\n5,2,0,3\n15,1,3,4\n", '"30+" is not a class'),
        (",15,25\n5,2,0.5\n15,1,3\n", "0.5 is not a count"),
        ("a,b\nc,d\n", "not a correlation table"),
    ],
)
def test_two_way_refusals(data, said):
    assert said in refusal("fit", "--two-way", data=data)


def test_counts_follow_the_decimal_mark():
    assert result("table", "--two-way", data=";1,5;2,5\n10;1.000;3\n20;2;2.500\n")["n"] == 3505
