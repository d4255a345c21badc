"""JSON Lines and JSON arrays give what the same rows give as CSV."""

import gzip
import json

import pytest
from support import blocks_of, refusal, result, table, text

ROWS = [(i, "ab"[i % 2] + '}],"\\', round(1.5 * i + i * i % 7 / 10, 2)) for i in range(1, 40)]
RECORDS = [{"n": n, "host": host, "time": {"wall": wall, "laps": [1, {"a": 2}]}} for n, host, wall in ROWS]
WORDS = ["fit", "-x", "n", "-y", "time.wall"]
FORMS = {
    "lines": "".join(json.dumps(each) + "\n" for each in RECORDS),
    "crlf, blank lines and no last end": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented objects": "\n".join(json.dumps(each, indent=1) for each in RECORDS),
    "pages": json.dumps(RECORDS[:9]) + "\n" + json.dumps(RECORDS[9:]),
    "mark": "\ufeff" + json.dumps(RECORDS),
    "utf-16": json.dumps(RECORDS).encode("utf-16"),
    "gzip": gzip.compress(json.dumps(RECORDS).encode()),
}


def lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


def expected(rows):
    return result(*WORDS, data=table(["n", "time.wall"], [(row[0], row[-1]) for row in rows]))["coefficients"]


@pytest.mark.parametrize("size", [97, 1 << 20])
@pytest.mark.parametrize("form", FORMS)
def test_every_form(form, size):
    with blocks_of(size):
        assert result(*WORDS, data=FORMS[form])["coefficients"] == expected(ROWS)


def test_types_may_change_and_keys_may_be_absent():
    odd = {300: 2.5, 301: "7.25", 302: "NA", 303: None, 304: ""}
    values = [odd.get(n, n % 13) for n in range(400)]
    records = [{"n": n, "time": {"wall": value}} for n, value in enumerate(values)] + [
        {"n": 1},
        {"time": None},
    ]
    rows = [(n, "" if value is None else value) for n, value in enumerate(values)]
    with blocks_of(500):
        fit = result(*WORDS, data=lines(records))
    assert fit["coefficients"] == expected(rows) and fit["dropped"] == 5


def test_a_named_key_is_found_further_down():
    records = [{"event": "start"}] * 500 + RECORDS
    assert result(*WORDS, data=lines(records))["coefficients"] == expected(ROWS)


def test_long_integers_and_dates_keep_their_digits():
    stamps = [
        {"ns": 1_700_000_000_000_000_001 + i, "at": f"2026-01-0{i + 1}T12:00:00Z", "y": 3 * i}
        for i in range(4)
    ]
    for x in ("ns", "at"):
        assert text("fit", "-x", x, "-y", "y", "--get", "slope", data=lines(stamps)) == "3.0\n"


def test_row_output_has_every_key():
    assert text("residuals", *WORDS[1:], data=FORMS["array"]).startswith("n,host,time.wall,time.laps,fitted")


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (lines(RECORDS[:3]) + '{"n": 4, "time": \n' + lines(RECORDS[3:]), "line 4: this is not valid JSON"),
        (FORMS["lines"][:-9], "line 39"),
        (FORMS["array"][:-30], "cut short"),
        (FORMS["array"][:-1] + ", 7]", "must be an object"),
        (lines([*RECORDS, [1, 2]]), "line 40"),
        (lines([*RECORDS, {"n": 1, "time": {"wall": "slow"}}]), 'line 40, column "time.wall": "slow"'),
        ("[[1, 2], [3, 4]]", "must be an object"),
        (json.dumps({"results": RECORDS}), "jq '.results'"),
        ("[]", "no JSON records"),
    ],
)
def test_errors(data, said):
    assert said in refusal(*WORDS, data=data)


def test_brackets_in_a_header_are_not_json():
    for header in (["[s]", "[m]"], ["{a}", "{b}"]):
        assert result("fit", data=table(header, [(1, 2), (2, 5), (4, 6)]))["n"] == 3


def test_late_keys_are_seen_wherever_they_matter():
    records = [{"x": i, "y": i * i % 7} | ({"z": i % 5, "lot": "a"} if i > 900 else {}) for i in range(1000)]
    with blocks_of(2000):
        assert [each["name"] for each in result("describe", data=lines(records))["columns"]] == [
            *"xyz",
            "lot",
        ]
        assert result("fit", "-x", "x", "-y", "y", "--where", "lot = a", data=lines(records))["n"] == 99
        assert text("residuals", "-x", "x", "-y", "y", data=lines(records)).startswith("x,y,z,lot,")


def test_a_line_that_is_left_out_need_not_be_json():
    spoilt = lines(RECORDS[:6]) + "WARN disk\n" + lines(RECORDS[6:]) + '{"n": 4'
    assert "--exclude 7" in refusal(*WORDS, data=spoilt)
    assert result(*WORDS, "--exclude", 7, "--lines", "1-40", data=spoilt)["coefficients"] == expected(ROWS)
    assert result(*WORDS, "--skip", 1, data="started\n" + FORMS["lines"])["coefficients"] == expected(ROWS)
    for bare in ("[1.5, 3, 4]", "[0, 0]\n[1, 2]\n", '{"x": [1, 2], "y": [3, 5]}'):
        assert "must be an object" in refusal("fit", data=bare)


def test_a_key_may_be_an_object_in_one_record_and_a_number_in_the_rest():
    with blocks_of(200):
        got = result("describe", data='{"a": {"b": 2}}\n' + '{"a": 3}\n' * 100)
    assert {each["name"]: each["n"] for each in got["columns"]} == {"a.b": 1, "a": 100}
