"""Row output: the input's rows, with new cells after them."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import (
    SO2,
    result,
    run,
    table,
    text,
)

import regcli


@pytest.mark.parametrize("scale", ["1e-30", "0.1234567", "1e30"])
def test_the_scale_of_the_weights_changes_no_residual(scale):
    assert text("residuals", SO2, "--weights", f"{scale}*so2") == text("residuals", SO2, "--weights", "1*so2")


@pytest.mark.parametrize(
    ("data", "output"),
    [
        (
            'id,x,y\r\n007,1,2.50\r\n"a,\r\n""b",2,NA\r\n\r\n=1+1, 3 ,6.5\r\n',
            'id,x,y,fitted,residual\n007,1,2.50,2.5,0\n"a,\r\n""b",2,NA,,\n=1+1, 3 ,6.5,6.5,0\n',
        ),
        ("T\n\nx;y;\n1;0,5;\n2;1,5;\nTotal;2;\n", "x;y;fitted;residual\n1;0,5;0,5;0\n2;1,5;1,5;0\n"),
        ("  1   1\n  2  NA\n  3   3\n", "1 1 1 0\n2 NA NA NA\n3 3 3 0\n"),
        ("x,y\n1,1\n2,2,ok\n3\n", "x,y,fitted,residual\n1,1,1,0\n2,2,2,0,ok\n3,,,\n"),
        ("x,y,x,y\n1,1,3,3\n2,2,,\n", "x,y,fitted,residual\n1,1,1,0\n2,2,2,0\n3,3,3,0\n"),
    ],
)
def test_rows_come_out_as_they_came(data, output):
    assert run("residuals", data=data).stdout_bytes.decode() == output


def test_rows_in_another_delimiter():
    assert (
        text("residuals", "--format", "csv", data="a\tx\ty\np,q\t1\t1\nr\t2\t2\n")
        == 'a,x,y,fitted,residual\n"p,q",1,1,1,0\nr,2,2,2,0\n'
    )


@pytest.mark.parametrize("form", ["text", "csv", "tsv"])
def test_rows_of_parquet(tmp_path, form):
    frame = pd.DataFrame(
        {
            "lot": ['a,"b"', None, "温度", "d"],
            "day": pd.date_range("2026-01-01", periods=4),
            "x": [1, 2, 3, 5],
            "y": [0.1, 0.25, None, 1 / 3],
        }
    )
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=3)
    output = text("residuals", tmp_path / "a.parquet", "--format", form)
    rows = pd.read_csv(io.StringIO(output), sep="\t" if form == "tsv" else ",")
    assert rows[["lot", "x"]].equals(frame[["lot", "x"]]) and repr(1 / 3) in output
    assert list(pd.to_datetime(rows.day)) == list(frame.day)
    used = frame.dropna(subset="y")
    residuals = frame.y - np.polyval(np.polyfit(used.x, used.y, 1), frame.x)
    assert list(rows.residual) == pytest.approx(list(residuals), nan_ok=True)


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6), max_size=5))
@example(["\\", '"', "\n", "\x1b[0m", "\u2028😀"])
def test_json_rows_hold_any_text(notes):
    notes = [f"温度<{note}>" for note in ["a", *notes, "z"]]
    rows = [('"' + note.replace('"', '""') + '"', x, x * x) for x, note in enumerate(notes)]
    got = result("residuals", "-d", ",", "-e", "utf-8", "--quotes", data=table(["note", "x", "y"], rows))
    assert [row["cells"]["note"] for row in got["rows"]] == notes


def test_numbers_are_the_same_in_every_format():
    x = np.arange(30)
    y = np.sin(x) * 10.0 ** (x - 12)
    data = table("xy", zip(x, y))
    rows = result("residuals", "--influence", data=data)["rows"]
    for form, delimiter in (("csv", ","), ("tsv", "\t")):
        output = io.StringIO(text("residuals", "--influence", "--format", form, data=data))
        for row, record in zip(rows, csv.DictReader(output, delimiter=delimiter), strict=True):
            assert all(
                float(record[key]) == row[key] for key in ("fitted", "residual", "leverage", "cooks_d")
            )


def test_a_frame_keeps_the_values_of_rows_that_were_left_out(tmp_path):
    (tmp_path / "a.csv").write_text(
        'day;y;k\n2026-01-01;1,5;a\n2026-01-02;"2,5";b\n2026-01-03;3;a\n2026-01-04;ND;b\n2026-01-05;4;a\n'
    )
    frame = regcli.residuals(tmp_path / "a.csv", x="day", y="y", where='k == "a"').to_pandas()
    assert list(frame.day) == list(pd.date_range("2026-01-01", periods=5))
    assert list(frame.y) == pytest.approx([1.5, 2.5, 3, np.nan, 4], nan_ok=True)
    assert list(frame.fitted.isna()) == [False, True, False, True, False]


def test_a_frame_never_takes_thousands_for_decimals(tmp_path):
    (tmp_path / "a.csv").write_text("x;y;z\n1;2,1;1.500\n2;3,9;1.250\n3;6,2;950\n")
    assert list(regcli.residuals(tmp_path / "a.csv", x="x", y="y").to_pandas().z) == ["1.500", "1.250", "950"]
