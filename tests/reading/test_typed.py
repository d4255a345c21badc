"""Typed columns keep their types, whether they come from a frame, an array or Parquet."""

import datetime
import io
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from support import estimates, exact_fit, refusal, result

import regcli

Y = [1, 3, 2, 5, 4]
# The line through the other four points.
WITHOUT_THIRD = 4, 0.85, 0.8
DAYS = np.array([1, 2, "NaT", 4, 5], "m8[D]")
EPOCH = np.datetime64("1970-01-01")


def stored(frame):
    file = io.BytesIO()
    parquet.write_table(pa.table(frame), file, row_group_size=3)
    return file.getvalue()


def terms(fit):
    return {each.term: each.estimate for each in fit.coefficients}


@pytest.mark.parametrize(
    "x",
    [
        [1, 2, None, 4, 5],
        [1, 2.0, pd.NA, Decimal(4), Fraction(5)],
        np.ma.masked_equal([1.0, 2, -999, 4, 5], -999),
        np.ma.masked_equal([1, 2, -999, 4, 5], -999),
        np.array([1, 2, np.nan, 4, 5], ">f4"),
        np.array([1, 2, np.nan, 4, 5], np.float16),
        pd.array([1, 2, None, 4, 5], "UInt8"),
        pd.Series([1, 2, None, 4, 5], dtype="Float64"),
        pd.Series([1, 2, None, 4, 5], dtype="Sparse[float]"),
        pl.Series([1, 2, None, 4, 5]),
        pa.chunked_array([[9, 1], [2, None, 4, 5]])[1:],
        pa.array([1, 2, None, 4, 5], pa.decimal128(9, 3)),
        *(DAYS.astype(f"m8[{unit}]") for unit in ("D", "h", "s", "30s", "ms", "100us", "ns")),
        pd.to_timedelta(DAYS),
        EPOCH + DAYS,
        pd.DatetimeIndex(EPOCH + DAYS, tz="UTC").tz_convert("Asia/Tokyo"),
        pd.DatetimeIndex(EPOCH + DAYS).to_period("D"),
        [None if day == 3 else datetime.date(1970, 1, 1 + day) for day in range(1, 6)],
        [None if day == 3 else datetime.timedelta(day) for day in range(1, 6)],
    ],
    ids=lambda x: f"{type(x).__name__}-{getattr(x, 'dtype', '')}",
)
def test_every_kind_of_number_and_its_missing_value(x):
    got = regcli.fit(x, Y)
    assert (got.n, got.intercept, got.slope) == WITHOUT_THIRD


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_durations_in_parquet(unit):
    got = result("fit", data=stored({"x": DAYS.astype(f"m8[{unit}]"), "y": Y}))
    assert (got["n"], *estimates(got)) == WITHOUT_THIRD


def test_nanoseconds_and_long_integers_keep_their_last_digit():
    assert regcli.fit(np.datetime64("2024-03-01", "ns") + np.arange(5), Y).slope == 0.8 * 86400e9
    for start in (np.uint64(2**64 - 9), np.int64(-(2**63)), 10**30):
        assert regcli.fit([start + type(start)(step) for step in range(5)], Y).slope == 0.8


@given(st.lists(st.floats(-1e30, 1e30).filter(lambda v: not 0 < abs(v) < 1e-30), min_size=5, max_size=5))
def test_floats_are_their_short_decimals_or_else_binary(x):
    readings = [[Fraction(repr(value)) for value in x], x]
    short, long = (all(float(f"{value:.{digits}g}") == value for value in x) for digits in (15, 16))
    expected = [
        exact_fit([values], Y) for values in (readings[:1] if short else readings if long else readings[1:])
    ]
    if expected[0] and np.ptp(x) > 1e-6 * np.abs(x).max():
        assert regcli.fit(x, Y).slope in [float(each[0][1]) for each in expected]


def test_a_late_cell_decides_for_the_whole_column():
    x = np.arange(300_000) % 10 / 10
    y = np.where(np.arange(300_000) % 10 == 3, 1e6, 0.0)
    assert regcli.fit(x.astype(np.float32), y).slope == regcli.fit(x, y).slope
    x[-1] = 1 / 3
    assert regcli.fit(x, y).coefficients == regcli.fit(x[::-1], y[::-1]).coefficients
    with pytest.raises(regcli.DataError, match=r'line 300000, column "x": "ND" is not a number'):
        regcli.fit([*x[:-1].tolist(), "ND"], y)


@pytest.mark.parametrize(
    "cyl",
    [
        pd.Categorical([4, 4, 6, 6, 8, 8, None], [8, 10, 4, 6]),
        pa.DictionaryArray.from_arrays([1, 1, 2, 2, 0, 0, 3], [8, 4, 6, None]),
        pl.Series(["4", "4", "6", "6", "8", "8", None], dtype=pl.Enum(["8", "4", "6"])),
    ],
)
def test_categories_in_their_declared_order(cyl, tmp_path):
    data = {"cyl": cyl, "mpg": [30, 28, 20, 19, 17, 15, 99]}
    fit = regcli.fit(data, formula="mpg ~ cyl", save=tmp_path / "fit.json")
    assert list(terms(fit).items()) == [("(Intercept)", 16), ("cyl[4]", 13), ("cyl[6]", 3.5)]
    assert terms(regcli.merge([tmp_path / "fit.json", fit])) == terms(fit)
    assert fit.predict({"cyl": [6.0, 4.0]})["fitted"].tolist() == [19.5, 29]
    assert [each.group["cyl"] for each in regcli.fit(data, formula="mpg ~ 1", by="cyl").groups] == list("846")
    with pytest.raises(regcli.DataError, match="is categorical"):
        regcli.fit(data, "cyl")


def test_categories_in_parquet():
    y = [1, 3, 7, 9]
    ordered = pd.DataFrame({"g": pd.Categorical(["hi", "hi", "lo", "lo"], ["lo", "hi"]), "y": y})
    whole = pd.DataFrame({"g": pd.Categorical([10, 10, 9, 9]), "y": y})
    for frame in (ordered, whole):
        assert estimates(result("fit", "-x", "g", data=stored(frame))) == [8, -6]


def test_categories_with_no_declared_order_and_intervals():
    frame = pl.DataFrame({"g": pl.Series(["b", "b", "a", "a"], dtype=pl.Categorical), "y": [1, 3, 7, 9]})
    assert terms(regcli.fit(frame, "y")) == {"(Intercept)": 8, "g[b]": -6}
    classes = pd.cut([6, 7, 11, 12], [5, 10, 15])
    assert terms(regcli.fit(classes, [1, 3, 7, 9])) == {"(Intercept)": 2, "x[(10, 15]]": 6}


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_text_is_never_guessed_again(kind, tmp_path):
    data = kind({"region": ["EU", "EU", "NA", "NA"], "lot": ["7", "7", "007", "007"], "y": [1, 3, 7, 9]})
    fit = regcli.fit(data, formula="y ~ region")
    assert terms(fit) == {"(Intercept)": 2, "region[NA]": 6}
    assert fit.predict(at="NA")["fitted"].tolist() == [8]
    assert regcli.fit(data, formula="y ~ 1", na="NA", by="region").account.missing == 2
    assert "stored_as_text" in regcli.fit(data, formula="y ~ lot").notices
    regcli.fit(data, formula="y ~ 1", by="lot", save=tmp_path / "fit.json")
    assert [each.intercept for each in regcli.load(tmp_path / "fit.json").groups] == [2, 8]


@pytest.mark.parametrize("cells", [["1.5", "2.5", "3", "4", "5"], ["1", "2", "ND", "4", "5"]])
def test_numbers_spoilt_into_text_are_not_a_category(cells):
    with pytest.raises(regcli.DataError, match=r"C\(x\)"):
        regcli.fit(cells, Y)


def test_series_with_different_indexes_are_refused():
    x, y = pd.Series([1, 2, 3, 4]), pd.Series([2, 4, 6, 8])[::-1]
    for call in (
        lambda: regcli.fit(x, y),
        lambda: regcli.fit({"x": x, "y": y}),
        lambda: regcli.fit(x.to_frame(), y),
    ):
        with pytest.raises(regcli.UsageError, match="different indexes"):
            call()
    assert regcli.fit(x, y.array).slope == regcli.fit(x, y.to_numpy()).slope == -2


def test_an_index_is_row_names():
    frame = pd.DataFrame({"dose": [2, 4, 6, 8, 10], "resp": Y}, pd.Index([5, 4, 3, 2, 1], name="patient"))
    assert estimates(result("fit", data=stored(frame))) == [0.6, 0.4]
    for data in (frame, pa.table(frame)):
        assert regcli.fit(data).slope == regcli.fit(data, "resp").slope == 0.4
        assert regcli.fit(data, "resp", x="patient").slope == -0.8


def test_columns_that_are_not_used_do_not_matter():
    unused = {
        "tags": [["a"], [], None, [1], {}],
        "z": [1j] * 5,
        "any": [object()] * 5,
        "t": [datetime.time(1)] * 5,
    }
    frames = [
        pd.DataFrame({"x": range(1, 6), "y": Y, **unused}),
        pl.DataFrame({"x": range(1, 6), "y": Y, "s": [{"a": 1}] * 5, "big": pl.Series(Y, dtype=pl.Int128)}),
    ]
    for frame in frames:
        fit = regcli.fit(frame, formula="y ~ x")
        assert fit.residuals().to_pandas().residual.tolist() == pytest.approx([-0.4, 0.8, -1, 1.2, -0.6])
    with pytest.raises(regcli.DataError, match="neither numbers"):
        regcli.fit(frames[1], formula="y ~ s")


def test_codes_and_infinities():
    assert regcli.fit([1, 2, -999, -999, 5], Y).n == 5
    for code, x in ((-999, [1, 2, -999, 4, 5]), (np.inf, [1, 2, np.inf, 4, 5])):
        got = regcli.fit(x, Y, na=code)
        assert (got.n, got.intercept, got.slope) == WITHOUT_THIRD
    assert "--na -inf" in refusal("fit", data=stored({"x": [1, 2, -np.inf, 4, 5], "y": Y}))


def test_a_date_that_stands_for_missing(tmp_path):
    frame = pd.DataFrame({"x": (EPOCH + DAYS).astype("M8[s]"), "y": Y}).fillna(pd.Timestamp("1900-01-01"))
    frame.to_csv(tmp_path / "in.csv", index=False)
    for data in (frame, tmp_path / "in.csv"):
        for code in ("1900-01-01", pd.Timestamp("1900-01-01")):
            got = regcli.fit(data, formula="y ~ x", na=code)
            assert (got.n, got.intercept, got.slope) == WITHOUT_THIRD


def test_true_and_false_from_anywhere(tmp_path):
    frame = pd.DataFrame({"b": [False, False, True, True], "y": [1, 3, 7, 9]})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "b.parquet")
    assert terms(regcli.fit(frame, formula="y ~ .")) == {"(Intercept)": 2, "b": 6}
    both = regcli.fit(sorted(tmp_path.iterdir()), formula="y ~ b")
    assert terms(both) == {"(Intercept)": 2, "b[true]": 6}
    for fit in (both, regcli.fit(frame, "y"), regcli.fit(tmp_path / "a.csv", formula="y ~ b")):
        assert fit.predict(frame)["fitted"][-1] == fit.predict(at={"b": True})["fitted"][0] == 8


def test_each_file_keeps_its_own_rule_for_na(tmp_path):
    frame = pd.DataFrame({"g": ["EU", "EU", "NA", "NA"], "y": [1, 3, 7, 9]})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "b.parquet")
    got = regcli.fit(sorted(tmp_path.iterdir()), formula="y ~ g")
    assert (got.dropped, terms(got)) == (2, {"(Intercept)": 2, "g[NA]": 6})


def test_groups_by_typed_keys():
    day = pd.to_datetime(["2020-01-01"] * 2 + ["2020-01-02"] * 2)
    frame = pd.DataFrame(
        {"t": [1, 1, 10, 10], "b": [True, True, False, False], "day": day, "y": [1, 3, 7, 9]}
    )
    by = {name: regcli.fit(frame, formula="y ~ 1", by=name).groups for name in ("t", "b", "day")}
    assert by["t"][10].intercept == by["b"][False].intercept == by["day"][day[2]].intercept == 8
    assert by["t"]["1"].intercept == by["b"][True].intercept == by["day"]["2020-01-01"].intercept == 2
    with pytest.raises(KeyError, match="one group's label and another's position"):
        by["t"][1]
