"""Encodings, compression, workbooks, Parquet and several files."""

import bz2
import datetime
import gzip
import io
import lzma
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pytest
import xlwt
from odf import opendocument
from odf import table as odf_table
from odf import text as odf_text
from pyarrow import parquet
from support import (
    PARTS,
    SO2,
    estimates,
    notices,
    process,
    refusal,
    result,
    table,
    text,
    unaccounted,
    unplaced,
)

POINTS = [[1, 1], [2, 3], [3, 2], [4, 5], [5, 4]]
PAGE = [
    [],
    [None, "Trial"],
    [],
    [None, "温度", "収率"],
    *([None, *point] for point in POINTS),
    [None, "合計", 15],
]


def zipped(*contents):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._part 1.csv", "junk")
        for number, content in enumerate(contents, 1):
            archive.writestr(f"part {number}.csv", content)
    return file.getvalue()


COMPRESSORS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    zipped,
    lambda data: pa.compress(data, "zstd", asbytes=True),
]


def xlsx(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Run {number}")
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Run")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            sheet.write(r, c, value)
    book.save(file)
    return file.getvalue()


def ods(rows):
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), odf_table.Table(name="Run"), io.BytesIO()
    for row in rows:
        line = odf_table.TableRow()
        for value in row or [None]:
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            cell = odf_table.TableCell(**({} if value is None else kind))
            cell.addElement(odf_text.P(text="" if value is None else str(value)))
            line.addElement(cell)
        sheet.addElement(line)
    book.spreadsheet.addElement(sheet)
    book.write(file)
    return file.getvalue()


def as_parquet(**columns):
    file = io.BytesIO()
    parquet.write_table(pa.table(columns), file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("NO₂", "utf-8"),
        ("NO₂", "utf-8-sig"),
        ("NO₂", "utf-16"),
        ("y", "utf-16-be"),
        ("収率①", "cp932"),
        ("Größe °C", "cp1252"),
        ("销售价格", "gbk"),
        ("판매량", "cp949"),
        ("銷售價格", "big5"),
        ("Цена", "cp1251"),
    ],
)
def test_encodings(name, encoding):
    got = result("fit", data=table(["a", name], POINTS).encode(encoding))
    assert (got["response"], estimates(got)) == (name, [0.6, 0.8])


def test_a_named_encoding():
    assert (
        result("fit", "-e", "euc-jp", data=table(["a", "収率"], POINTS).encode("euc-jp"))["response"]
        == "収率"
    )
    assert "not valid ascii" in refusal("fit", "-e", "ascii", data=table(["a", "収率"], POINTS))


@pytest.mark.parametrize(
    ("label", "encoding"), [("é", "utf-8"), ("東京", "utf-8"), ("東京", "cp932"), ("ロット", "cp932")]
)
@pytest.mark.parametrize("repeats", [1, 5001])
def test_the_first_other_character_may_come_late(label, encoding, repeats):
    data = "g,x,y\n" + "a,1,1\na,2,3\n" * 200_000 + f"{label},1,2\n" * repeats
    groups = result("fit", "-g", "g", data=data.encode(encoding))["groups"]
    assert [(group["group"]["g"], group["n"]) for group in groups] == [("a", 400_000), (label, repeats)]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compressed(compress):
    data = compress(SO2.read_bytes())
    assert unplaced(result("fit", data=data)) == unplaced(result("fit", SO2))
    assert process("residuals", input=data).stdout.decode() == text("residuals", SO2)
    assert "truncated or damaged" in refusal(
        "fit", data=compress(table("xy", enumerate(range(9000))).encode())[:-40]
    )


def test_a_zip_of_several_files_needs_a_choice():
    data = zipped(PARTS.read_bytes(), xlsx(PAGE))
    assert "--sheet 'part 1.csv'" in refusal("fit", data=data)
    assert result("fit", "--sheet", "part 1.csv", data=data)["n"] == 45
    assert result("fit", data=zipped(xlsx(PAGE)))["n"] == 5


def test_a_bar_that_is_half_of_a_character_is_no_delimiter():
    rows = [("ポンプ", x, y) for x, y in POINTS]
    assert estimates(result("fit", data=table(["品名", "x", "y"], rows, "|").encode("cp932"))) == [0.6, 0.8]


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_workbooks_share_the_layout_rules(save):
    got = result("fit", data=save(PAGE))
    assert (got["response"], got["n"], estimates(got)) == ("収率", 5, [0.6, 0.8])
    assert "total row at line 10" in notices(got)
    assert result("fit", "-x", 2, "-y", 3, data=save(PAGE))["n"] == 5
    assert "truncated or damaged" in refusal("fit", data=save(PAGE)[:600])


def test_sheets():
    dated = [["day", "y"], [datetime.date(2024, 2, 28), 1], [datetime.datetime(2024, 2, 28, 12), 2]]
    book = xlsx([], PAGE, dated)
    assert 'sheet "Run 2" of 3' in notices(result("fit", data=book))
    for sheet in ("run 3", 3):
        assert estimates(result("fit", "--sheet", sheet, "-x", "day", data=book))[1] == 2
    assert "Run 1, Run 2, Run 3" in refusal("fit", "--sheet", "Data", data=book)
    assert b"0.8" in process("fit", input=book).stdout


def test_a_workbook_that_unpacks_too_large(monkeypatch):
    monkeypatch.setattr("regcli.limits.WORKBOOK_BYTES", 1 << 20)
    file = io.BytesIO(xlsx(PAGE))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2 << 20))
    assert "unpacks to more than" in refusal("fit", data=file.getvalue())


@pytest.mark.parametrize(
    "x",
    [
        pa.array([0.1, 0.2, 0.3, 0.4, 0.5]),
        pa.array([0.1, 0.2, 0.3, 0.4, 0.5], pa.float32()),
        pa.array([Decimal(i) / 10 for i in range(1, 6)]),
    ],
)
def test_parquet_types(x):
    assert estimates(result("fit", data=as_parquet(x=x, y=[1, 3, 2, 5, 4]))) == [0.6, 8]


def test_parquet_details():
    days = [datetime.date(1970, 1, 2 + i) for i in range(5)]
    data = as_parquet(
        id=['a,"', "b", None, "d", "e"], t=[2**62 + i for i in range(5)], day=days, y=[1, 3, None, 7, 9]
    )
    assert estimates(result("fit", data=data))[1] == 2
    assert estimates(result("fit", "-x", "day", data=data)) == [-1, 2]
    lines = process("residuals", input=data).stdout.decode().splitlines()
    assert lines[1::2][:2] == [f'"a,""",{2**62},1970-01-02,1,1,0', f",{2**62 + 2},1970-01-04,,,"]
    assert "truncated or damaged" in refusal("fit", data=data[:-20])


def test_several_files_are_matched_by_name(tmp_path):
    header, *rows = (line.split(",") for line in PARTS.read_text().split())
    paths = [tmp_path / name for name in ("a.csv", "b.tsv", "empty.csv", "c.csv")]
    paths[0].write_text(table(header, rows[:20]))
    paths[1].write_text(
        table([name.upper() for name in header[::-1]], [row[::-1] for row in rows[20:]], "\t")
    )
    paths[2].write_text(table(header, []))
    paths[3].write_text(table(header[1:], [row[1:] for row in rows]))
    assert unaccounted(result("fit", *paths[:3])) == unaccounted(result("fit", PARTS))
    assert text("residuals", *paths[:3]) == text("residuals", PARTS)
    assert 'c.csv has no column "speed"' in refusal("fit", *paths)
