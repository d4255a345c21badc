"""Which columns are x and y, where the user does not say."""

import pytest
from support import (
    PARTS,
    refusal,
    result,
    table,
    terms,
    text,
)


@pytest.mark.parametrize(
    ("header", "first", "response", "chosen"),
    [
        ("dose,b,c", [1, 2, 3, 4], "c", ["dose", "b"]),
        ("run,b,c", [1, 2, 3, 4], "c", ["b"]),
        (",b,c", [1, 2, 3, 4], "c", ["b"]),
        ("a,b,c", [2, 1, 3, 5], "c", ["a", "b"]),
        ("id,b,c", [2, 1, 4, 3], "c", ["b"]),
        ("Y,b,c", [2, 1, 3, 5], "Y", ["b", "c"]),
        ("a,X,c", [2, 1, 3, 5], "c", ["a", "X"]),
        ("a,X,Y", [2, 1, 3, 5], "Y", ["X"]),
    ],
)
def test_default_columns(header, first, response, chosen):
    got = result("fit", data=table(header.split(","), zip(first, [5, 3, 8, 1], [2, 7, 1, 9])))
    assert (got["response"], terms(got)[1:]) == (response, chosen)


def test_a_guessed_response_is_said_first_or_refused():
    rows = [[5, 2, 2001], [3, 7, 2003], [8, 1, 2002], [1, 9, 2007], [4, 4, 2005]]
    assert text("fit", data=table("abc", rows)).startswith("Taking c,")
    for name in ("year", "Day", "sample_id", "月"):
        assert "-y" in refusal("fit", data=table(["a", "b", name], rows))
    assert "-x" in refusal("calibrate", data=table("abc", rows))
    assert "-y" in refusal("fit", "-y", "a", "-y", "b", data=table("abc", rows), status=2)


def test_a_dot_reports_what_it_leaves_out():
    assert result("fit", PARTS, "--formula", "size ~ .")["left_out"] == ["line"]


@pytest.mark.parametrize("name", ["days", "mg/day", "acid", "lipid", "yield", "refractive index", "日数"])
def test_a_response_that_only_resembles_an_id_or_a_date(name):
    rows = [[5, 2, 11], [3, 7, 13], [8, 1, 12], [1, 9, 17], [4, 4, 15]]
    assert result("fit", data=table(["a", "b", name], rows))["response"] == name


def test_a_sparse_column_stops_only_a_guess_that_would_lose_most_rows():
    def rows(gaps):
        return table("aby", [[i * i % 7, "" if i < gaps else i * 3 % 11, i] for i in range(10)])

    assert "-x" in refusal("fit", data=rows(6))
    assert result("fit", data=rows(5))["n"] == 5
    assert result("fit", "-x", "a,b", data=rows(6))["n"] == 4
