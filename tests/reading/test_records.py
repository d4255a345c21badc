"""What becomes of each record: the account, other tables, stray quotes, and lines that the user chooses."""

import re
import shlex
from unittest import mock

import pytest
from forms import BODY, LABELLED
from support import PARTS, SO2, blocks_of, estimates, notices, refusal, result, table, text

from regcli.estimate.summation import Summation

LINE = [0.6, 0.8]
MESSY = (
    "Trial\n# by K\n\nid,x,y\nA,1,1\nB,2,3\n\nF,,2\nG,NA,\nC,3,2\nH,9,9\n# pause\nD,4,5\nE,5,4\n"
    "Total,24,26\nSource: K\n"
)
ACCOUNT = {"records": 16, "used": 5, "missing": 2, "filtered": 1, "summary": 1, "header": 1}
ACCOUNT |= {"comment": 2, "text": 2, "blank": 2}


@pytest.mark.parametrize(
    "words",
    [
        "fit",
        "table",
        "plot",
        "corr",
        "residuals",
        "diagnose",
        "select",
        "calibrate --signal 5",
        "agree",
        "predict --at 2",
    ],
)
def test_every_report_has_the_account(words):
    got = result(*words.split(), "--exclude", 11, data=MESSY)
    assert (got["account"], got["missing_values"]) == (ACCOUNT, {"x": 2, "y": 1})


def test_the_first_lines_count_every_row_that_is_not_used():
    report = " ".join(text("fit", "--exclude", 11, data=MESSY).split("\n\n")[0].split())
    assert "5 rows used, 4 dropped: 2 with missing values (2 in x, 1 in y), 1 excluded, 1 summary." in report
    assert "Skipped: 2 comments, 2 lines of text, 2 blank lines." in report


def test_merge_adds_the_accounts_up(tmp_path):
    text("fit", "--exclude", 11, "--save", tmp_path / "part.json", data=MESSY)
    got = result("merge", tmp_path / "part.json", tmp_path / "part.json")
    assert got["account"] == {key: 2 * count for key, count in ACCOUNT.items()}
    assert got["missing_values"] == {"x": 4, "y": 2}


def rows_of(count, start=0):
    return "".join(f"{i},{2 * i}\n" for i in range(start, start + count))


@pytest.mark.parametrize("count", [5, 3000])
@pytest.mark.parametrize(
    "between",
    ["\nYearly\nx,y\n", "Yearly\nx,y\n", ",\nYearly,\nx,y\n", "\n# Yearly\nx,y\n", "\nYearly\n", "\na,b\n"],
)
def test_a_second_table_is_never_pooled(count, between):
    data = "x,y\n" + rows_of(count) + between + BODY
    with blocks_of(700):
        first, second = re.findall(r"--lines (\S+?),?\s", refusal("fit", data=data))
        assert estimates(result("fit", "--lines", first, data=data)) == [0, 2]
        got = result("fit", "--lines", second, data=data)
    assert (got["n"], estimates(got)) == (5, LINE)


@pytest.mark.parametrize("count", [5, 3000])
def test_the_only_table_with_the_named_columns_is_used(count):
    data = "Runs\nx,y\n" + rows_of(count) + "\nStandards\nid,a,b\n" + LABELLED + "\nBlanks\np,q\n1,7\n2,9\n"
    with blocks_of(700):
        first, second = (
            result("fit", "-x", "x", "-y", "y", data=data),
            result("fit", "--formula", "b ~ a", data=data),
        )
        assert len(text("residuals", "-x", "x", "-y", "y", data=data).splitlines()) == count + 1
    assert (first["n"], estimates(first), second["n"], estimates(second)) == (count, [0, 2], 5, LINE)
    assert f"other tables at lines {count + 4}, {count + 12}" in notices(first)
    assert first["account"]["records"] == second["account"]["records"] == data.count("\n")


@pytest.mark.parametrize("count", [0, 3000])
@pytest.mark.parametrize(
    "rows", ['1\t1\t"\t-\n2\t3\t-\t-\n3\t2\t"\t-\n', '1\t1\t"\t"\n2\t3\t-\t-\n3\t2\t-\t-\n']
)
def test_ditto_marks(count, rows):
    data = "x\ty\ta\tb\n" + "4\t5\t-\t-\n5\t4\t-\t-\n" + "\t\tno\tnumbers\n" * count + rows
    with blocks_of(700):
        assert f"line {count + 4}: a quote" in refusal("fit", data=data)
        assert estimates(result("fit", "--no-quotes", data=data)) == LINE


def test_a_cell_may_hold_rows_if_the_user_says_so():
    data = 'x,y,note\n1,1,"was\n9,9,once"\n2,3,\n3,2,\n4,5,\n5,4,\n'
    assert "--quotes" in refusal("fit", data=data)
    assert estimates(result("fit", "--quotes", data=data)) == LINE


def test_words_among_the_first_rows_do_not_make_a_header():
    data = "gene,chrom,x,y\nA,X,1,1\nB,X,2,3\nF,X,,\nC,1,3,2\nD,2,4,5\nE,3,5,4\n"
    got = result("fit", "-x", "x", "-y", "y", data=data)
    assert (got["n"], got["dropped"], estimates(got)) == (5, 1, LINE)


def test_excluded_rows_raise_no_errors_and_stay_in_row_output():
    data = "g,x,y\na,1,1\nz,oops,1,234\na,2,3\nz,€9,9\nz,9,9\na,3,2\na,4,5\na,$5,4\n"
    assert estimates(result("fit", "--exclude", "3,5-6", data=data)) == LINE
    lines = text("residuals", "-g", "g", "--exclude", 3, "--exclude", "5-6", data=data).splitlines()
    assert lines[2:6:2] == ["z,oops,1,,,234", "z,€9,9,,"] and len(lines) == 9


def test_excluding_rows_leaves_a_counter_a_counter():
    assert result("fit", SO2, "--exclude", "2-3,16")["left_out"] == ["hour"]


def test_exclude_names_the_file_among_several():
    assert f"--exclude {SO2}:3" in refusal("fit", SO2, PARTS, "--exclude", 3, status=2)
    got = result("fit", "-x", "so2", "-y", "no2", SO2, "--exclude", f"{SO2}:3,5-6", data="so2,no2\n" + BODY)
    assert (got["n"], got["account"]["filtered"]) == (26, 3)
    assert "not one of the inputs" in refusal("fit", SO2, "--exclude", "b.csv:3", status=2)
    assert "ends at line 25" in refusal("fit", SO2, "--exclude", 26)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [1, 2, 7, 1000])
def test_lines(line_end, size):
    data = ("junk, 1\n\nx,y\n" + BODY + "9,9\nmore junk,\n").replace("\n", line_end)
    with blocks_of(size):
        got = result("fit", "--lines", "3-8", data=data)
    assert (estimates(got), got["account"]["records"]) == (LINE, 6)


@pytest.mark.parametrize(
    "data",
    [
        "x,y\n1,1\n2,3 kg\n" + BODY,
        "x,y\n1,1\n2,it's off\n" + BODY,
        "x,y\n1,1\n2," + "a very long remark " * 5 + "\n" + BODY,
        "x,y\n1,1\n2,3,4\n" + BODY,
        "x y\n1 1\n2\n" + BODY.replace(",", " "),
        "x;y\n1,5;1\n2.5;3\n3,5;2\n4,5;7\n",
        "x,y\n" + BODY + "#####,1\n",
    ],
)
def test_the_remedy_works_when_pasted(data):
    remedy = re.search(r"add (--(na|exclude) .*)", refusal("fit", data=data))
    assert result("fit", *shlex.split(remedy[1]), data=data)["n"] >= 3


def test_a_file_that_changes_between_passes(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("x,y\n" + BODY)

    def grow(summation, finish=Summation.value):
        path.write_text("x,y\n" + BODY + "6,9\n")
        return finish(summation)

    with mock.patch.object(Summation, "value", grow):
        assert "changed while" in refusal("residuals", path)


@pytest.mark.parametrize("start", ["", "pending"])
def test_a_column_that_turns_to_numbers_is_not_passed_over(start):
    data = table("abc", [(i % 7, i % 5, start if i < 600 else i % 3) for i in range(5000)])
    assert '"c"' in refusal("fit", data=data)
    assert result("fit", "-x", "a", "-y", "b", data=data)["n"] == 5000


def test_late_decimal_commas_are_read_as_early_ones_are():
    with blocks_of(4000):
        got = result("fit", data="x;y\n" + rows_of(3000).replace(",", ";") + "0,75;1,5\n")
    assert (got["n"], estimates(got)) == (3001, [0, 2]) and "decimal commas" in notices(got)


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_that_cannot_settle_something_follows_the_others(tmp_path, order):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    paths[0].write_text("day;y\n13/01/1970;12,0\n14/01/1970;13,0\n")
    paths[1].write_text("day;y\n01/12/1972;1.065\n02/12/1972;1.066\n")
    assert estimates(result("fit", "-x", "day", *paths[::order])) == [0, 1]


def test_files_in_different_currencies(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,$1\n2,$3\n")
    assert "another unit" in refusal("fit", tmp_path / "a.csv", data="x,y\n3,€2\n4,€5\n")


def test_a_note_says_that_brackets_were_negative():
    assert "read as -5 in y" in notices(result("fit", data="x,y\n1,(1)\n2,3-\n3,2\n"))
    assert not notices(result("fit", data="x,y\n1,-1\n2,▲3\n3,2\n"))


@pytest.mark.parametrize(
    "data",
    [
        "date,time,y\n1970-01-02,06:00,1\n1970-01-02,12:00,2\n1970-01-03,00:00,4\n",
        "date y\n1970-01-02 06:00:00 1\n1970-01-02 12:00:00 2\n1970-01-03 00:00:00 4\n",
        "date;Time;y\n02.01.1970;06.00.00;1\n02.01.1970;12.00.00;2\n03.01.1970;00.00.00;4\n",
        "time,date,y\n06:00,1970-01-02,1\n12:00,1970-01-02,2\n,1970-01-03,4\n",
        "date,time,half,y\n1970-01-02,6:00,AM,1\n1970-01-02,6:00,PM,3\n1970-01-03,12:00,AM,4\n",
        "date time zone y\n1970-01-02 07:00 +0100 1\n1970-01-02 12:00 +0000 2\n1970-01-03 02:00 +0200 4\n",
        "date,y\n1970/1/2 午前 6:00:00,1\n1970/1/2 午後 6:00:00,3\n1970/1/3 午前 0:00:00,4\n",
        "date,lap time,y\n1970-01-02,06:00,0\n1970-01-03,07:00,4\n1970-01-04,06:00,8\n",
        "date,sunrise,y\n1970-01-02,06:00,0\n1970-01-03,07:00,4\n1970-01-04,06:00,8\n",
    ],
)
def test_a_date_keeps_the_time_of_day_beside_it(data):
    assert estimates(result("fit", "-x", "date", "-y", "y", data=data)) == [-4, 4]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("# t v\n", "\n# f gain\n"),
        ("# T = 300\n# x y\n", "\n\n# T = 400\n# x y\n"),
        ("#S 1 scan\n", "\n#S 2 scan\n"),
        ("", "&\n"),
        ("Sample A again\n\nx y\n", "Sample\n"),
    ],
)
def test_sections_of_aligned_text_are_never_pooled(first, second):
    assert "2 tables" in refusal(
        "fit", data=first + rows_of(9).replace(",", " ") + second + BODY.replace(",", " ")
    )


def test_a_decimal_comma_in_another_column_counts_wherever_it_stands():
    rows = [(i, f"{1 + i % 7}.500") for i in range(700)]
    assert estimates(result("fit", data=table("xy", [("0,5", "1.500"), *rows], "\t")))[0] > 1000
    assert "--decimal" in refusal("fit", data=table("xy", [*rows, ("0,5", "1.500")], "\t"))


def test_a_file_with_another_delimiter_has_its_own_decimal_mark(tmp_path):
    (tmp_path / "a.csv").write_text("x;y\n1;1,5\n2;2,5\n")
    assert estimates(result("fit", tmp_path / "a.csv", data="x,y\n3,3.500\n4,4.500\n")) == [0.5, 1]


def test_an_excluded_line_does_not_settle_the_order_of_dates():
    data = "d,y\n01/02/2024,1\n02/02/2024,2\n25/01/2024,3\n"
    assert "--date-order" in refusal("fit", "-x", "d", "--exclude", 4, data=data)


@pytest.mark.parametrize("remark", ["# after lunch", "Resumed at the same settings"])
def test_a_remark_that_could_head_another_table_loses_no_rows(remark):
    data = "# x y\n1 1\n2 3\n3 2\n\n" + remark + "\n4 5\n5 4\n"
    assert "If they are one table, add --exclude 6" in refusal("fit", "-x", "x", "-y", "y", data=data)
    assert estimates(result("fit", "--exclude", 6, data=data)) == LINE


def test_a_label_that_could_be_a_comment_is_data_with_a_note():
    report = result("fit", data="id,x,y\n#a,1,1\nb,2,3\n# c,3,2\nd,4,5\ne,5,4\n")
    assert estimates(report) == LINE
    assert "kept line 4 as data, despite the #" in str(report["notices"])


def test_a_column_of_labels_with_some_numbers_further_down_stays_labels():
    rows = [(i, 2 * i + 1, "lot" if i < 600 or i % 3 else i) for i in range(5000)]
    assert estimates(result("fit", data=table(["x", "y", "note"], rows))) == [1, 2]
