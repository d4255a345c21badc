"""--where keeps the rows that pandas would, from every form of input."""

import numpy as np
import pandas as pd
import pytest
from support import PARTS, blocks_of, estimates, notices, refusal, result, table, text

import regcli

FRAME = pd.read_csv(PARTS)
LINE = ["-x", "speed", "-y", "size"]


def line_of(frame, x="speed", y="size"):
    return pytest.approx(np.polyfit(frame[x], frame[y], 1)[::-1].tolist(), rel=1e-9)


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ('line != "B" and grain >= 3', "line != 'B' and grain >= 3"),
        ("line = A or not grain > 4", "line == 'A' or not grain > 4"),
        ("line in ('A', C) & 3 < grain <= 7.5", "line in ['A', 'C'] and 3 < grain <= 7.5"),
        ('line not in ("A")', "line != 'A'"),
        ('line %in% c("A", "B")', "line != 'C'"),
        ("ｇｒａｉｎ ≧ ４ and line <> 'C'", "grain >= 4 and line != 'C'"),
        ("speed/grain > 10 || log(size) < 3.2", "speed/grain > 10 or log(size) < 3.2"),
        ('"B" <= line', "line >= 'B'"),
        ("!(moisture > 12) | size-speed<-26", "moisture <= 12 or size - speed < -26"),
    ],
)
def test_the_rows_are_those_that_pandas_keeps(where, query, tmp_path):
    kept = FRAME.query(query)
    FRAME.to_parquet(parquet := tmp_path / "a.parquet")
    FRAME.to_json(records := tmp_path / "a.json", orient="records")
    with blocks_of(200):
        fits = [regcli.fit(data, "size", x="speed", where=where) for data in (PARTS, FRAME, parquet, records)]
    for fit in fits:
        assert [fit.intercept, fit.slope] == line_of(kept)
        assert (fit.account.used, fit.account.filtered) == (len(kept), len(FRAME) - len(kept))


@pytest.mark.parametrize(
    "words",
    [
        ["corr", "-c", "speed,size"],
        ["table", *LINE],
        ["predict", *LINE, "--at", 50],
        ["select", "-y", "size"],
        ["describe"],
    ],
    ids=lambda words: words[0],
)
def test_every_command_gives_what_the_rows_alone_give(words):
    def numbers(document):
        return {key: value for key, value in document.items() if key not in ("account", "read", "fit")}

    alone = FRAME[FRAME.line != "B"].to_csv(index=False)
    assert numbers(result(*words, PARTS, "--where", "line != B")) == numbers(result(*words, data=alone))


def test_rejected_rows_raise_no_errors_and_stay_in_row_output():
    rows = [("a", 1, 2), ("b", "ND", "ND"), ("a", 2, 4.5), ("b", 3, "failed"), ("a", 3, 6), ("b", -999, -999)]
    data = table(["lot", "x", "y"], [*rows, rows[-1]])
    assert result("fit", "--where", "lot = a", data=data)["account"]["filtered"] == 4
    assert text("residuals", "--where", "lot = a", data=data).splitlines()[4] == "b,3,failed,,"
    assert "line 3" in refusal("fit", "--where", "x > 0", data=data)
    assert result("fit", "--where", "lot = a and x > 0", data=data)["n"] == 3
    assert result("fit", "--where", 'x != "ND" and y != "failed" and x > 0', data=data)["n"] == 3


def test_a_missing_value_keeps_a_row_only_if_the_rest_decides():
    data = table("xyzg", [(1, 2, 5, "a"), (2, 3, "", "b"), (3, 5, 1, ""), (4, 4, 7, "a"), (5, 9, 8, "b")])
    counts = {"z > 2": 3, "not z < 2": 3, "z > 2 or x < 3": 4, "g != a": 2, "not missing(z)": 4, 'g != ""': 4}
    for where, count in counts.items():
        assert result("fit", "-x", "x", "--where", where, data=data)["n"] == count
    assert "lacks a value for --where (line 3)" in notices(result("fit", "--where", "z > 2", data=data))


def test_a_code_for_missing_in_a_compared_column_stops_the_run():
    data = table("xyt", [(i, i % 5, -999 if i < 2 else 10 + i) for i in range(20)])
    assert "--na -999" in refusal("fit", "--where", "t < 25", data=data)


def test_numbers_are_compared_by_their_digits():
    first = 123456789012345678
    data = table(["id", "a", "b", "x", "y"], [(first + i, i / 10, (3 - i) / 10, i, i * i) for i in range(4)])
    assert result("fit", "--where", f"id != {first + 1}", data=data)["n"] == 3
    assert result("fit", "--where", "a + b = 0.3", data=data)["n"] == 4


def test_a_date_stands_for_its_whole_day_by_the_local_clock():
    times = pd.date_range("2026-11-29", periods=40, freq="5h", tz="Asia/Tokyo")
    frame = pd.DataFrame({"t": times, "x": range(40), "y": np.arange(40) ** 2 % 11})
    expected = {
        't <= "2026-12-01"': times < "2026-12-02",
        "t > 2026-12-01": times >= "2026-12-02",
        't = "2026-11"': times.month == 11,
        't >= "2026-12-01T00:00Z"': times >= pd.Timestamp("2026-12-01", tz="UTC"),
        't >= "09:30" and weekday(t) < 6': (times.hour >= 10) & (times.day_of_week < 5),
    }
    for where, kept in expected.items():
        assert estimates(result("fit", "--where", where, data=frame.to_csv(index=False))) == line_of(
            frame[kept], *"xy"
        )
        assert regcli.fit(frame, where=where).n == kept.sum()


def test_totals_and_second_tables_are_found_as_without_it():
    rows = [("a", 1, 2), ("a", 2, 5), ("b", 3, 5), ("a", 4, 9)]
    totalled = table(["g", "x", "y"], [*rows, ("Total", 10, 21)])
    assert result("fit", "--where", "g != b", data=totalled)["n"] == 3
    two = table(["g", "x", "y"], rows) + "\nNight shift\n" + table(["g", "x", "y"], rows)
    assert "2 tables" in refusal("fit", "--where", "g = a", data=two)


def test_a_column_held_at_one_value_is_no_default_column():
    data = table(["dose", "effect", "batch"], [(i, i * i % 7, 1 + i % 2) for i in range(10)])
    assert result("fit", "--where", "batch = 2", data=data)["formula"] == "effect ~ dose"


def test_a_label_that_no_row_has_is_never_silent():
    assert 'some have "B"' in refusal("fit", PARTS, "--where", "line != b")
    assert 'No row has "D"' in notices(result("fit", PARTS, "--where", "line != D"))
    assert "no row meets" in refusal("fit", PARTS, "--where", "grain > 100")


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("grain", "not a condition"),
        ("grain >", "incomplete"),
        ("grain > 3,5", "unexpected"),
        ("__import__('os').system('true')", "no column"),
        ('grain > "big"', "not a number"),
        ("year(grain) = 2020", "column of dates"),
        ("grian > 3", "Nearest: grain"),
    ],
)
def test_errors(where, said):
    with pytest.raises((regcli.UsageError, regcli.DataError), match=said):
        regcli.fit(PARTS, where=where)


def test_japanese_labels_in_cp932():
    frame = FRAME.rename(columns={"line": "号機"}).replace({"A": "１号", "B": "２号", "C": "表"})
    data = frame.to_csv(index=False).encode("cp932")
    assert estimates(result("fit", *LINE, "--where", "号機 in (１号, 表)", data=data)) == line_of(
        FRAME[FRAME.line != "B"]
    )


def test_a_category_is_compared_in_its_declared_order():
    grade = pd.Categorical(["low"] * 2 + ["mid"] * 3 + ["high"] * 4, ["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame({"grade": grade, "x": range(9), "y": np.arange(9) ** 2})
    for where in ('grade >= "mid"', 'grade < "high"', 'grade <= "low"', 'grade > "mid"'):
        assert regcli.fit(frame, where=where).n == len(frame.query(where))
