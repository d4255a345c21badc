"""What a workbook stores, as against what its cells look like."""

import datetime
import io
import re
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table
from support import estimates, notices, process, refusal, result, text

Y = [1, 3, 2, 5, 4]


def workbook(rows, merged=(), formats=None, cells=None, epoch=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.epoch = epoch or book.epoch
    for row in rows:
        book.active.append(row)
    for place, value in (cells or {}).items():
        book.active[place] = value
    for column, form in (formats or {}).items():
        for cell in book.active[column]:
            cell.number_format = form
    for span in merged:
        book.active.merge_cells(span)
    book.save(file)
    return file.getvalue()


def hours_xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Run")
    for line, (x, y) in enumerate(rows):
        sheet.write(line, 0, x, xlwt.easyxf(num_format_str="h:mm"))
        sheet.write(line, 1, y)
    book.save(file)
    return file.getvalue()


def hours_ods(rows):
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Run"), io.BytesIO()
    for x, y in rows:
        row = table.TableRow(parent=sheet)
        if isinstance(x, str):
            cells = [{"valuetype": "string", "stringvalue": name} for name in (x, y)]
        else:
            hours = f"{'-' * (x < 0)}PT{int(abs(x) * 24):02}H00M00S"
            cells = [{"valuetype": "time", "timevalue": hours}, {"valuetype": "float", "value": y}]
        for cell in cells:
            table.TableCell(parent=row, **cell)
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()


def rewritten(data, pattern, replacement):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return copy.getvalue()


@pytest.mark.parametrize("epoch", [None, datetime.datetime(1904, 1, 1)])
@pytest.mark.parametrize("form", ["h:mm", "[h]:mm", "h:mm:ss"])
@pytest.mark.parametrize("step", [0.125, 0.25, 1.25, 16.25])
def test_hours_past_midnight(step, form, epoch):
    rows = [["x", "y"], *([step * place, y] for place, y in enumerate(Y, 1))]
    got = result("fit", data=workbook(rows, formats={"A": form}, epoch=epoch))
    assert estimates(got) == pytest.approx([0.6, 0.8 / step], rel=1e-14)


@pytest.mark.parametrize(
    "save", [lambda rows: workbook(rows, formats={"A": 'h"時"mm"分";@'}), hours_xls, hours_ods]
)
@pytest.mark.parametrize("days", [[0.5, 1.5, 2, 3, 400], [1.5, 10, 30, 50, 70], [0.25, 0.5, 0.75, 1, 1.25]])
def test_hours_in_every_kind_of_workbook(days, save):
    assert estimates(result("fit", data=save([["x", "y"], *([x, 2 * x + 1] for x in days)]))) == [1, 2]


def test_negative_hours():
    rows = [["x", "y"], *([x, 2 * x + 1] for x in (-0.25, 0.125, 0.5))]
    for data in (workbook(rows, formats={"A": "h:mm"}), hours_ods(rows)):
        assert estimates(result("fit", data=data)) == [1, 2]


@pytest.mark.parametrize(("cell", "said"), [("#REF!", "holds the error"), ("=A2", "no saved value")])
def test_a_failed_formula_is_no_label(cell, said):
    data = workbook([["g", "y"], ["a", 1], ["a", 3], [cell, 2], ["b", 5], ["b", 7]])
    assert said in refusal("fit", "-x", "g", data=data) and said in refusal(
        "fit", "-g", "g", "--formula", "y~1", data=data
    )
    assert estimates(result("fit", "-x", "g", "--exclude", 4, data=data)) == [2, 4]


def test_real_dates_in_1900_stay_dates():
    rows = [["x", "y"], *([datetime.date(1900, 3, day), y] for day, y in enumerate(Y, 1))]
    mean = (datetime.date(1900, 3, 3) - datetime.date(1970, 1, 1)).days
    assert result("fit", data=workbook(rows))["mean_x"] == mean


def test_a_day_and_its_hour_24():
    rows = [
        ["day", "time", "y"],
        *([datetime.date(1970, 1, 1), place / 4, y] for place, y in enumerate(Y, 1)),
    ]
    got = result("fit", "-x", "day", "-y", "y", data=workbook(rows, formats={"B": "h:mm"}))
    assert estimates(got) == [0.6, 3.2]


@pytest.mark.parametrize("words", [(), ("--decimal", ","), ("--decimal", ".")])
def test_a_stored_number_has_no_decimal_mark_to_guess(words):
    rows = [["x", "y", "note"], *([place + 0.125, y, f"{place},5"] for place, y in enumerate(Y, 1))]
    assert estimates(result("fit", "-x", "x", "-y", "y", *words, data=workbook(rows))) == [0.5, 0.8]


def test_merged_cells_fill_their_range():
    rows = [
        ["Trial"],
        ["lot", "x", "y"],
        ["A", 1, 2],
        [None, None, 4],
        [None, 2, 4],
        ["B", None, 6],
        [None, 4, 9],
    ]
    data = workbook(rows, ["A1:C1", "A3:A5", "A6:A7", "B3:B4", "B5:B6"])
    got = result("fit", data=data)
    assert (got["n"], estimates(got)) == (5, [1, 2]) and "skipped line 1" in notices(got)
    assert [each["n"] for each in result("fit", "-g", "lot", data=data)["groups"]] == [3, 2]


def test_a_form_of_merged_boxes_gains_no_rows_or_columns():
    rows = [row for x, y in [("a", "b"), *enumerate(Y, 1)] for row in ([x, None, y, None], [])]
    boxes = [f"{left}{top}:{right}{top + 1}" for top in range(1, 12, 2) for left, right in ("AB", "CD")]
    got = result("fit", data=workbook(rows, boxes))
    assert (got["n"], estimates(got)) == (5, [0.6, 0.8])


def test_an_error_cell_is_an_error():
    data = workbook([["x", "y"], *enumerate(Y, 1), [6, "#DIV/0!"], [7, "#N/A"]])
    assert "line 7" in refusal("fit", data=data)
    assert result("fit", "--na", "#DIV/0!", data=data)["account"]["missing"] == 2


@pytest.mark.parametrize("saved", [b"", b"<v></v>", b"<v>0</v>"])
def test_formulas_that_were_never_calculated(saved):
    rows = [["a", "b", "c"], *([x, y, f"=A{x + 1}*2"] for x, y in enumerate(Y, 1)), ["Total", "=SUM(B2:B6)"]]
    data = rewritten(workbook(rows), rb"</f><v ?/?>(</v>)?", b"</f>" + saved)
    assert 'line 2, column "c": this formula has no saved value' in refusal("fit", data=data)
    assert estimates(result("fit", "-x", "a", "-y", "b", data=data)) == [0.6, 0.8]


def test_formulas_with_saved_values():
    rows = [["a", "b"], *([x, f"={y}"] for x, y in enumerate(Y, 1)), [6, '=""']]
    data = rewritten(workbook(rows), rb"<f>(\d)</f><v ?/?>(</v>)?", rb"<f>\1</f><v>\1</v>")
    got = result("fit", data=rewritten(data, rb'<c r="B7"', b'<c r="B7" t="str"'))
    assert (got["dropped"], estimates(got)) == (1, [0.6, 0.8])


@pytest.mark.parametrize("place", ["AX1048576", "XFD1048576"])
def test_a_stray_cell_far_away_costs_no_memory(place, tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "stray.xlsx"
    path.write_bytes(workbook([["x", "y"], [1, 1], [], *enumerate(Y[1:], 2)], cells={place: "note"}))
    limit = 1500 << 20
    done = process("fit", path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)))
    assert done.stdout.startswith("y = 0.6 + 0.8·x".encode()), done.stderr
    assert '"line": 4' in text("residuals", path, "--format", "json")


def test_what_only_looks_like_a_workbook():
    assert "HTML or XML" in refusal("fit", data="\n<html><table><tr><td>1</td><td>2</td></tr></table></html>")
    assert "HTML or XML" in refusal("fit", data='<?xml version="1.0"?>\n<Workbook>'.encode("utf-16"))
    encrypted = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    assert "password" in refusal("fit", data=encrypted)
