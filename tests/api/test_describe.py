"""describe, against pandas."""

import numpy as np
import pandas as pd
import pytest
from support import PARTS, blocks_of, notices, result, table, text

import regcli


def test_the_numbers_are_pandas():
    frame = pd.read_csv(PARTS).assign(day=pd.date_range("2026-01-01", periods=45))
    frame.loc[3:7, ["grain", "line"]] = None
    with blocks_of(300):
        columns = result("describe", data=frame.to_csv(index=False))["columns"]
    assert columns == regcli.describe(frame).to_dict()["columns"]
    assert [each["type"] for each in columns] == ["number"] * 3 + ["text", "number", "date"]
    for each in columns:
        cells = frame[each["name"]]
        assert (each["n"], each["missing"]) == (cells.count(), cells.isna().sum())
        if each["type"] == "number":
            assert [each[key] for key in ("min", "mean", "max", "sd")] == pytest.approx(
                cells.agg(["min", "mean", "max", "std"]).tolist()
            )
    assert columns[3]["levels"] == 3 and columns[5]["mean"] == frame.day.mean().isoformat()


def test_what_would_stop_a_fit_is_counted_and_named():
    rows = [(i, "ND" if i in (3, 9) else i % 4, -999 if i < 2 else i, f"{i}ms") for i in range(12)]
    document = result("describe", data=table("abcd", rows))
    assert [document["columns"][1][key] for key in ("n", "missing", "invalid")] == [10, 0, 2]
    for said in ('"ND" at line 5', "--na -999", "d is read as text"):
        assert said in notices(document)


def test_it_says_how_the_file_was_read():
    data = "測定表\n温度;圧力\n1,5;2\n2,5;4\n3,5;5\n合計;11\n".encode("cp932")
    report = " ".join(text("describe", data=data).split())
    assert (
        "cp932, semicolons between fields, names on line 2" in report and "3 rows used, 1 dropped" in report
    )


def test_levels_are_not_counted_without_end():
    (column,) = regcli.describe({"id": np.char.add("a", np.arange(30_000).astype(str)).tolist()}).columns
    assert (column.n, column.levels) == (30_000, None)
