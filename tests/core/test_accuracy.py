"""The digits: against NIST's certificates, and against exact fractions."""

import json
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from scipy import stats
from support import DATA, blocks_of, estimates, exact_fit, refusal, result, table, text, unplaced

from regcli.core import distributions
from regcli.core.accumulator import Accumulator
from regcli.core.exact import Exact
from regcli.core.sums import Codes, ColumnSet
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.digits import read_digits

CERTIFIED = json.loads((DATA / "nist" / "certified.json").read_text())


def close(value, digits=14):
    return pytest.approx(float(value), rel=10.0**-digits, abs=0)


def values_of(exact):
    return [exact.unit * sum(int(limb) << 20 * i for i, limb in enumerate(row)) for row in exact.limbs.T]


@pytest.mark.parametrize("name", CERTIFIED)
def test_nist_to_14_digits(name):
    want = CERTIFIED[name]
    got = result("fit", DATA / "nist" / f"{name}.csv", *want["options"])
    for ours, certified in zip(got["coefficients"], want["coefficients"], strict=True):
        assert ours["estimate"] == close(certified["estimate"])
        assert ours["std_error"] == close(certified["std_error"])
    assert got["residual_sd"] == close(want["residual_sd"])
    assert got["r_squared"] == close(want["r_squared"])


@st.composite
def decimals(draw, rows):
    """A column with an offset that dwarfs its spread, at any scale, in any notation."""
    offset = draw(st.sampled_from([0, 0, 1, -7, 17])) * 10 ** draw(st.integers(0, 22))
    scale = draw(st.sampled_from([0, -1, -3, -6, -9, -17, -40, 5, 30]))
    form = draw(st.sampled_from(["f", "e", ""]))
    steps = draw(st.lists(st.integers(-9999, 9999), min_size=rows, max_size=rows))
    return [format(Decimal(f"{offset + step}e{scale}"), form) for step in steps]


@given(st.data(), st.integers(6, 40), st.integers(1, 3), st.sampled_from([40, 300, 1 << 20]))
def test_ill_conditioned_decimals_match_fractions(data, rows, degree, block):
    x, y = data.draw(decimals(rows)), data.draw(decimals(rows))
    want = exact_fit([[Fraction(cell) ** power for cell in x] for power in range(1, degree + 1)], y)
    assume(want)
    keep = [word for cell in {*x, *y} if x.count(cell) + y.count(cell) > 1 for word in ("--keep", cell)]
    with blocks_of(block):
        got = result("fit", "--degree", degree, *keep, data=table("xy", zip(x, y)))
    for ours, beta, variance in zip(got["coefficients"], *want[:2], strict=True):
        assert ours["estimate"] == close(beta, 15)
        assert (Fraction(ours["std_error"]) ** 2 / variance if variance else 1 + ours["std_error"]) == close(
            1
        )


@given(st.integers(0, 10**6), st.sampled_from([64, 1000, 1 << 20]))
def test_order_and_chunks_change_nothing(seed, block):
    rng = random.Random(seed)
    # Short decimals among 17-digit values, over many orders of magnitude.
    rows = [
        [
            rng.choice([round(rng.random(), 2) + 1, rng.lognormvariate(0, 6)]),
            rng.gauss(0, 1),
            rng.choice("abc"),
            1 + rng.random(),
        ]
        for _ in range(60)
    ]
    words = "fit", "--formula", "y ~ x + log(x) + g", "--weights", "w"
    first = unplaced(result(*words, data=table("xygw", rows)))
    rng.shuffle(rows)
    with blocks_of(block):
        assert unplaced(result(*words, data=table("xygw", rows))) == first


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=20))
def test_binary_limbs_lose_nothing(values):
    assert values_of(Exact.from_binary(np.array(values))) == list(map(Fraction, values))


@given(
    st.lists(st.floats(-1e4, 1e4) | st.floats(-1e22, 1e22), min_size=1, max_size=20),
    st.sampled_from(["{!r}", "{:.17g}", "{:.18e}", "{:.15f}", "{:.1f}", "{:+.22f}"]),
)
@example([5340.0, 7.926524163277385e-78], "{!r}")
def test_long_cells_are_read_as_typed(values, form):
    cells = [form.format(value) for value in values]
    numbers = read_digits(Cells.of(cells), ".").decimals.simplified()
    assert values_of(numbers.exact) == list(map(Fraction, cells))
    assert numbers.values.tolist() == list(map(float, cells))


@given(
    st.lists(st.tuples(st.integers(-(10**30), 10**30), st.integers(-(10**9), 10**9)), min_size=1, max_size=9)
)
def test_limb_arithmetic(pairs):
    a, b = (
        Exact.from_integers(side, unit) for side, unit in zip(zip(*pairs), (Fraction(1, 10), Fraction(3, 8)))
    )
    assert values_of(a * b + -a) == [Fraction(p, 10) * (Fraction(3 * q, 8) - 1) for p, q in pairs]


@pytest.mark.parametrize("grouped", [False, True])
def test_sums_pass_64_bits(grouped):
    rows, rounds, largest = 1 << 16, 300, (1 << 20) - 1
    column = ColumnSet(Exact(np.full((1, rows), float(largest))))
    sums = Accumulator(1)
    for _ in range(rounds):
        sums.add([column], groups=Codes(np.zeros(rows, int), 1) if grouped else None)
    assert sums.finish().value(0, 0) == rows * rounds * largest**2 > 2**63


def test_an_exact_fit_of_long_numbers_has_no_f():
    rows = [(f"{100 + x}e30", f"{10**12 + x**3}.4") for x in range(6)]
    assert result("fit", "--degree", 3, data=table("xy", rows))["anova"][0]["statistic"] is None


def test_an_absurdly_long_cell():
    got = result("fit", data="x,y\n1,1." + "0" * 1_000_000 + "1\n2,3\n3,2\n4,5\n5,4\n" + "3,3\n" * 9)
    assert estimates(got) == [0.6, 0.8]


def test_many_terms_match_numpy():
    rng = np.random.default_rng(1)
    data = rng.normal(size=(200, 61)).round(3)
    got = estimates(result("fit", data=table([f"c{j}" for j in range(61)], data.tolist())))
    assert got == pytest.approx(np.linalg.lstsq(np.c_[np.ones(200), data[:, :-1]], data[:, -1])[0], abs=1e-12)


def test_a_derived_column_saved_at_15_digits_is_aliased():
    rows = [(x, f"{x / 3 + 0.1:.15g}", y) for x, y in zip([1, 2, 4, 7, 8, 11], [1, 3, 2, 5, 4, 9])]
    assert estimates(result("fit", "-x", "a,b", data=table("aby", rows)))[2] is None


def test_residuals_survive_a_timestamp_cubed():
    x = [f"1700000000.{step:03}" for step in (1, 5, 17, 40, 41, 77, 90, 130)]
    y = ["1.5", "3.25", "2", "5.125", "4", "8", "7.5", "6"]
    want = exact_fit([[Fraction(cell) ** power for cell in x] for power in (1, 2, 3)], y)[2]
    rows = [
        line.split(",")
        for line in text("residuals", "--degree", 3, "--influence", data=table("xy", zip(x, y))).split()[1:]
    ]
    assert [float(row[3]) for row in rows] == [close(value, 13) for value in want]
    assert sum(float(row[4]) for row in rows) == close(4, 13)


@pytest.mark.parametrize(("x", "y"), [(300, 0), (-300, 0), (300, 150), (-150, 150), (-300, -150)])
def test_extreme_scales_give_the_answer(x, y):
    got = result(
        "fit", data=table("xy", [(f"{a}e{x}", f"{b}e{y}") for a, b in enumerate([1, 3, 2, 5, 4], 1)])
    )
    assert estimates(got) == [close(f"0.6e{y}"), close(f"0.8e{y - x}")]
    assert got["coefficients"][1]["std_error"] == close(math.sqrt(0.12) * 10.0 ** (y - x))


@pytest.mark.parametrize("y", [300, -300])
def test_sums_of_squares_beyond_doubles_are_refused(y):
    assert "Rescale" in refusal(
        "fit", data=table("xy", [(a, f"{b}e{y}") for a, b in enumerate([1, 3, 2, 5, 4])])
    )


@pytest.mark.parametrize("df1", [1, 2, 7, 199])
@pytest.mark.parametrize("df2", [1, 2, 5, 22, 61, 10_000])
def test_f_distribution_matches_scipy(df1, df2):
    f, tails = np.array([1e-9, 0.01, 0.5, 1, 1.5, 3.1, 6]), np.array([0.9, 0.05, 0.01, 1e-6])
    assert distributions.f_tail(f, df1, df2) == pytest.approx(stats.f.sf(f, df1, df2), rel=1e-11, abs=0)
    assert stats.f.sf(distributions.f_critical(tails, df1, df2), df1, df2) == pytest.approx(tails, rel=1e-11)


def test_t_and_chi_squared_match_scipy():
    t, df = np.array([0.1, 1.7, 2, 30]), np.array([[3], [1e6], [1e9]])
    assert distributions.t_tails(t, df) == pytest.approx(2 * stats.t.sf(t, df), rel=1e-11, abs=0)
    assert distributions.chi2_tail(40.0, 3) == close(stats.chi2.sf(40, 3), 12)


def test_a_cubic_over_three_hundred_orders_of_magnitude_is_not_refused():
    rows = [(f"{index + 1}e-300" if index % 2 else 10**7 + index, index * index % 7) for index in range(50)]
    powers = [[Fraction(x) ** power for x, _ in rows] for power in (1, 2, 3)]
    beta, _, _ = exact_fit(powers, [y for _, y in rows])
    assert estimates(result("fit", "--degree", 3, data=table("xy", rows))) == list(map(float, beta))


def test_terms_of_too_many_digits_are_refused():
    rows = [(f"{index + 1}e-300" if index % 2 else 10**7 + index, index * index % 7) for index in range(50)]
    assert "digits" in refusal("fit", "--degree", 20, data=table("xy", rows))
    beta, _, _ = exact_fit([[x for x, _ in rows]], [y for _, y in rows])
    assert estimates(result("fit", data=table("xy", rows))) == list(map(float, beta))
