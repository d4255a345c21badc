"""The rules for layout, numbers, dates and missing values."""

import pytest
from forms import BODY, FORMS, LABELLED
from support import DATA, SAMPLES, SO2, blocks_of, estimates, notices, refusal, result, table


@pytest.mark.parametrize("name", FORMS)
def test_form(name):
    got = result("fit", data=FORMS[name])
    assert (got["n"], got["dropped"], estimates(got)) == (5, 0, [0.6, 0.8])


def test_a_plain_file_has_no_notices():
    assert result("fit", SO2)["notices"] == []


def test_the_table_as_printed():
    got = result("fit", SAMPLES / "so2_no2_pasted.tsv")
    assert got["coefficients"][1] == result("fit", SO2)["coefficients"][1] | {"term": "二酸化硫黄"}
    assert "stacked 2 blocks" in notices(got)


def test_one_line_says_what_was_inferred():
    got = result("fit", data=("題\n名,x,y\n" + LABELLED + "合計,15,15\n注 なし\n").encode("cp932"))
    (notice,) = got["notices"]
    assert all(
        part in notice["message"]
        for part in ("cp932", "line 1 above", "total row at line 8", "text at line 9")
    )


@pytest.mark.parametrize(
    ("cells", "delimiter", "values"),
    [
        (["1,5", "2", "1.234,5"], ";", [1.5, 2, 1234.5]),
        (["1 234,5", "2", "3"], ";", [1234.5, 2, 3]),
        (["0,125", "1,250", "2,500"], "\t", [0.125, 1.25, 2.5]),
        (['"1,234"', "776", '"1,234,567"'], ",", [1234, 776, 1234567]),
        (["1'234.5", "12,34,567", "3"], "\t", [1234.5, 1234567, 3]),
        (["−1.5", "▲2", "(3.5)"], ",", [-1.5, -2, -3.5]),
        (["-$4", "$(5)", "6-"], ",", [-4, -5, -6]),
        (["－１．５", "¥1,200", "3 円"], "\t", [-1.5, 1200, 3]),
        (["1.200E+03", "2.500E+00", "3"], ";", [1200, 2.5, 3]),
        (["-.18", "5 %", "1E+3"], ",", [-0.18, 5, 1000]),
    ],
)
def test_numbers(cells, delimiter, values):
    rows = result("residuals", "--formula", "y ~ C(x)", data=table("xy", enumerate(cells), delimiter))["rows"]
    assert [row["fitted"] for row in rows] == values


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-28", "2024-03-01"],
        ["2024/2/28", "2024/3/1"],
        ["2024年2月28日(水)", "2024年3月1日(金)"],
        ["令和6年2月28日", "R6.3.1"],
        ["28/02/2024", "01/03/2024"],
        ["2/28/2024", "3/1/2024"],
        ["2/28/24", "3/1/24"],
        ["28.02.2024", "01.03.2024"],
        ["28-Feb-24", "1 March 2024"],
        ["Feb 28, 2024", "Mar 1, 2024"],
        ["2024-02-28T09:00:00+09:00", "2024-02-29 24:00"],
        ["2024-02-28 12:00 AM", "2024-03-01T00:00:00.000Z"],
    ],
)
def test_dates(cells):
    got = result("fit", "-x", "day", data=table(["day", "y"], zip(cells, [1, 3]), "\t"))
    assert estimates(got) == [-19780, 1]
    assert "days since 1970-01-01" in notices(got)


def test_seconds_are_exact_fractions_of_a_day():
    rows = [(f"2024-03-01 10:00:0{second}.5", second) for second in range(4)]
    assert estimates(result("fit", "-x", "t", data=table("ty", rows)))[1] == 86400


def test_date_order_is_settled_by_a_late_row_or_an_option():
    rows = "01/02/2024,1\n02/02/2024,2\n" * 600
    assert "--date-order dmy" in refusal("fit", "-x", "d", data="d,y\n" + rows)
    assert estimates(result("fit", "-x", "d", "--date-order", "mdy", data="d,y\n" + rows))[1] == 1 / 31
    with blocks_of(1000):
        assert estimates(result("fit", "-x", "d", data="d,y\n" + rows + "13/02/2024,13\n"))[1] == 1


LONG = "x,y\n" + "".join(f"{i},{2 * i}\n" for i in range(3000))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("x,y\nND,1\n" + BODY, ["line 2", '"x"', "--na ND"]),
        ("x,y\nND,ND\n" + BODY, ["line 2", "--na ND"]),
        ("x,y\n?,?\n" + BODY, ["line 2", "--na '?'"]),
        ("id,x,y\nZ,lost,lost\n" + LABELLED, ["line 2", "--na lost"]),
        ("blank,2,3\n" + "".join(f"{i},{row}\n" for i, row in enumerate(BODY.split())), ["--no-header"]),
        ("id,254,280\nA,1.5,1.2\nB,2.5,3.1\nC,3.5,2.2\n", ["line 1", "--header"]),
        ("x,y\nabout 5,1\n" + BODY, ["line 2", "about 5", "--exclude 2"]),
        ("about 5,1\n" + BODY, ["line 1", "about 5"]),
        ("x,y\n" + BODY + "about 5,1\n", ["line 7", "about 5"]),
        ("x,y\n" + BODY + "foo,bar\n", ["line 7", "foo"]),
        ("x,y\n1,1\nfoo,bar\n" + BODY, ["line 3", "foo"]),
        ("x,y\n1,inf\n" + BODY, ["line 2", "inf"]),
        ("x,y\n1,1e999\n" + BODY, ["line 2", "1e999"]),
        ("x,y\n1,#DIV/0!\n" + BODY, ["line 2", "#DIV/0!"]),
        ("x,y\n1,<0.01\n2,<0.01\n3,<0.01\n4,0.02\n", ["line 2", "<0.01"]),
        ("x,y\n1,10²\n" + BODY, ["line 2", "10²"]),
        ('T\n\nid,x,y\n"a\nb",1,1\n\nc,2,oops\nd,3,3\n', ["line 7", "oops"]),
        ("x\ty\n1\t1,234\n2\t2,345\n3\t3,001\n", ["1,234", "--decimal"]),
        ("x;y\n1;1,5\n2;2.5\n3;3,5\n", ["line 3", "2.5"]),
        ("x,y\n1,5,2,5\n2,5,3,5\n4,5,6,5\n", ["line 2", "4 fields"]),
        ("x,y\n1,1\n2,1,234\n3,2\n", ["line 3", "3 fields"]),
        ("x,y,\n1,1,\n2,1,234,\n3,2,5,6\n", ["line 4", "4 fields"]),
        ("a,b\n1,5,7\n2,3,9\n3,8,4\n", ["--row-names", "--no-row-names"]),
        ("a b c\n1 2 3\n4 6\n7 8 8\n", ["line 3", "NA"]),
        ('x,y,id\n1,1,"a\n2,3,b\n', ["line 2", "quote"]),
        ('x,y,id\n1,1,"a\n2,3,b\n3,2,"c\n4,5,d\n5,4,e\n', ["line 2", "quote"]),
        ("1,1\n2,3\n\na,b,c\n1,2,3\n4,5,7\n7,8,8\n", ["line 4", "--lines 1-3", "--lines 4-7"]),
        (LONG + '1,"0,125"\n' + "1,2\n" * 9, ["line 3002", "0,125"]),
        (LONG.replace(",", ";") + "1;1,234\n", ["line 3002", "--decimal"]),
        (LONG.replace(",", ";") + "1;1.234\n", ["line 3002", "--decimal"]),
        (LONG.replace(",", ";") + "1;1,5\n2;2.5\n", ["line 3003", "2.5"]),
        ("x,y\n####,2\n" + BODY, ["line 2", "####", "Widen"]),
        ("x,y\n$1,1\n2,3\n€3,2\n", ["line 4", "€3", "$1"]),
        ("x,y\n0.05,1\n7%,3\n0.1,2\n", ["line 3", "7%", "0.05"]),
        ("x,y\n1,1\n2;3\n" + BODY, ["line 3", "2;3"]),
        ("x,y\n1,1\n2,12ms\n" + BODY, ["line 3", "12ms", "--exclude 3"]),
        ("id,x,y\nA,1,1\nB,lost,gone\n" + LABELLED, ["line 3", "lost"]),
        ("id,x,y\nA,1,\nB,lost,gone\n" + LABELLED, ["line 3", "lost"]),
        (",220.5,3.5\n0.1,1,1\n0.2,200,3\n0.3,300,2\n", ["line 1", "--header"]),
        ("0,1\n0.5,0.2\n0.1,0.7\n0.9,0.4\n", ["line 1", "--header"]),
        ("x,y\n", ["no rows"]),
        ("\n \n", ["empty"]),
        ("a,b\nc,d\n", ["numeric columns"]),
        ((DATA / "small" / "dates.csv").read_text(), ["-x day"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusal_names_the_cause(data, words):
    with blocks_of(4000):
        message = refusal("fit", data=data)
    assert all(word in message for word in words), message


def test_options_settle_what_is_ambiguous():
    data = "x\ty\n1\t1,000\n2\t2,000\n"
    assert [estimates(result("fit", "--decimal", mark, data=data))[1] for mark in ".,"] == [1000, 1]
    data = "a,b\n1,5,10\n2,3,6\n3,8,16\n"
    assert estimates(result("fit", "--row-names", data=data)) == [0, 2]
    assert (
        result("fit", "--no-row-names", "-x", "a", "-y", "b", data=data)["coefficients"][1]["estimate"] == 1.5
    )
    assert result("fit", "--header", data="10,20\n" + BODY)["response"] == "20"
    assert result("fit", "--skip", 2, data="9,9\n8,8\n" + BODY)["n"] == 5
    assert result("fit", "--keep", "平均", data="id,x,y\n" + LABELLED + "平均,3,3\n")["n"] == 6
    assert result("fit", "-d", "~", data=BODY.replace(",", "~"))["n"] == 5


def test_forms_first_seen_late_are_read():
    with blocks_of(4000):
        got = result("fit", data=LONG + '0.25,0.5\n"1,000",２０００\n▲3,(6)\n' + LONG[4:])
    assert (got["n"], estimates(got)) == (6003, [0, 2])


def test_missing_cells_drop_only_rows_in_use():
    words = ["", "NA", "n/a", "nan", "NULL", "#N/A", "欠測", "-", "***", " . ", "ND", "-9.0"]
    data = "x,y,z\n" + "".join(f"9,{word},1\n" for word in words) + BODY.replace("\n", ",NA\n")
    got = result("fit", "--na", "ND", "--na", "-9", data=data)
    assert (got["n"], got["dropped"], estimates(got)) == (5, 12, [0.6, 0.8])
    assert "lines 2, 3, 4, 5, 6, ..." in notices(got)


@pytest.mark.parametrize("code", ["-200", "-999", "9999", "-99.9", "999.9"])
def test_a_repeated_code_is_ambiguous(code):
    data = f"x,y\n6,{code}\n" + BODY + f"7,{code}\n"
    with blocks_of(8):
        message = refusal("fit", data=data)
    assert f"--na {code}" in message and f"--keep {code}" in message
    assert estimates(result("fit", "--na", code, data=data)) == [0.6, 0.8]
    assert result("fit", "--keep", code, data=data)["n"] == 7


@pytest.mark.parametrize(
    "x",
    [
        [0, 0, 500, 510, 520],
        [1, 10, 100, 1000, 1000],
        [-100, -100, 0, 100, 100],
        [80, 90, 95, 99, 99],
        [-200, -200, -150, -100, -50],
    ],
)
def test_designed_levels_are_not_codes(x):
    assert result("fit", data=table("xy", zip(x, [1, 3, 2, 5, 4])))["n"] == 5


def test_years_over_repeated_names_are_not_folds():
    data = "2019,,2020,\nx,y,x,y\n" + "".join(f"7,{row[0]}0,{row}\n" for row in BODY.split())
    assert estimates(result("fit", "-x", "2020 x", "-y", "2020 y", data=data)) == [0.6, 0.8]


def test_naming_columns():
    data = ',Tokyo,Tokyo,Osaka,Osaka\nday,Temp,Temp,Temp,"a,b"\n,,flag,,\n1,1,8,1,5\n2,2,8,3,6\n3,3,7,2,9\n'

    def named(name):
        return result("fit", "-y", 1, "-x", name, data=data)["coefficients"][1]["term"]

    assert [named(name) for name in ("Tokyo Temp", "ｏｓａｋａ  temp", "flag", "3", "a,b")] == [
        "Tokyo Temp", "Osaka Temp", "Temp flag", "Temp flag", "a,b",
    ]  # fmt: skip
    assert "2 (Tokyo Temp), 3 (Temp flag), 4 (Osaka Temp)" in refusal("fit", "-x", "Temp", data=data)
    assert "Nearest: so2" in refusal("fit", SO2, "-x", "so3")


@pytest.mark.parametrize("mark", [" ", "\t"])
def test_a_short_title_over_dates_and_times_is_no_header(mark):
    rows = ["Logger ABC", "2024-01-01 10:30:00 1 1", "2024-01-02 10:30:00 3 2", "2024-01-03 10:30:00 2 3"]
    data = "".join(row.replace(" ", mark) + "\n" for row in rows)
    assert estimates(result("fit", "-x", "V3", "-y", "V4", data=data)) == [1, 0.5]


@pytest.mark.parametrize("place", range(3))
def test_a_comment_with_a_word_for_each_column_is_no_header(place):
    comments = ["# written by the solver at the end of its run"] * 3
    comments.insert(place, "# solve fast")
    data = "\n".join([*comments, "7 1 1", "4 3 2", "9 2 3", ""])
    assert estimates(result("fit", "-x", "V2", "-y", "V3", data=data)) == [1, 0.5]


@pytest.mark.parametrize("mark", ",\t;")
@pytest.mark.parametrize("name", ["#", "%Cu"])
def test_a_delimited_header_that_starts_like_a_comment_may_stand_among_comments(mark, name):
    data = f"# note\n{name},x,y\n# second note\n7,1,1\n4,3,2\n9,2,3\n".replace(",", mark)
    assert estimates(result("fit", "-x", "x", "-y", "y", data=data)) == [1, 0.5]
