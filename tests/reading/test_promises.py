"""The reader's three promises, held against Python's csv module and exact fractions."""

import csv
import io
import json
import random
import re
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st
from support import blocks_of, estimates, exact_fit, process, result, run, text

LABELS = [
    ["Y", "N"],
    ["CA", "ND", "SD", "NE", "MA"],
    ["Good", "Average", "Poor"],
    ["Std", "Blank", "QC"],
    ["Nitrate", "Total nitrogen", "Total phosphorus", "Year total"],
    ["Max", "Min", "Ann", "Mean"],
    ["時計", "温度計", "平均", "東京"],
    ["Vial 1", "Vial 2", "Vial 10 b"],
    ["1;2;3", "4;5;6", "17;8;99"],
    ["03 1234 5678", "06 9876 5432"],
    ["[0.5 0.25 0.125]", "[1 2 3]"],
    ["#123456", "# 3 kiln", "#old", "@home", "% rest"],
    ["a,b", "x|y", "tab\there", 'a 3" pipe', '"quoted"', "two\nlines"],
    ["", "", "", "checked"],
    ["", "A", "B", "C", "D", "E"],
    ["Note: low", "*B", "(none)", "Source 2", "※"],
    ["X", "X", "Y", "chr1", "7"],
    ["x", "y", "id"],
]
FORMATS = ["{:.0f}", "{:.2f}", "{:.4f}", "{!r}", "{:.3e}", "{:g}"]
SIZES = [64, 700, 1 << 20]
SEEDS = st.integers(0, 10**9)


def plain_table(rng):
    """One header row and the same number of fields in every row, with x and y somewhere among labels."""
    pools = rng.sample(LABELS, rng.randint(0, 3))
    forms, gaps = rng.choices(FORMATS, k=2), rng.choice([0, 0, 0.2])
    names = [*(f"label {number}" for number in range(len(pools))), "x", "y"]
    rows = []
    for _ in range(rng.choice([8, 40, 700])):
        numbers = [
            rng.choice(["", "NA"]) if rng.random() < gaps else f.format(rng.uniform(-900, 9000))
            for f in forms
        ]
        rows.append([*map(rng.choice, pools), *numbers])
    if rng.random() < 0.5:
        rows.sort(reverse=rng.random() < 0.5)
    order = rng.sample(range(len(names)), len(names))
    return [[row[index] for index in order] for row in (names, *rows)]


def writer(rng):
    settings = {
        "delimiter": rng.choice(",,\t;|"),
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }

    def written(rows):
        file = io.StringIO()
        csv.writer(file, **settings).writerows(rows)
        return file.getvalue()

    return written, settings["delimiter"]


def by_python(data, delimiter):
    """The number of complete rows and their line, or None if there is no line."""
    rows = csv.DictReader(io.StringIO(data, newline=""), delimiter=delimiter)
    points = [(row["x"], row["y"]) for row in rows if not {row["x"], row["y"]} & {"", "NA"}]
    found = len(points) > 2 and exact_fit([[x for x, _ in points]], [y for _, y in points])
    return (len(points), list(map(float, found[0]))) if found else None


XY = "-x", "x", "-y", "y"


@given(SEEDS)
def test_a_plain_table_is_read_plainly(seed):
    rng = random.Random(seed)
    rows, (written, delimiter) = plain_table(rng), writer(rng)
    if want := by_python(written(rows), delimiter):
        with blocks_of(rng.choice(SIZES[len(rows) > 100 :])):
            got = result("fit", *XY, data=written(rows))
        assert (got["n"], estimates(got)) == want
        account = got["account"]
        assert account["records"] == len(rows) and account["header"] == 1 and not account["summary"]


def odd_rows(rng, rows):
    """Lines that are not data, for after `rows`, and what the account calls them."""
    total = ["Total", *(str(sum(Decimal(row[column]) for row in rows)) for column in (1, 2))]
    return rng.choice(
        [
            ([total], "summary"),
            ([["Sum", *total[1:]]], "summary"),
            ([["", *total[1:]]], "summary"),
            ([["# paused at 10:30"]], "comment"),
            ([["the sensor was restarted"]], "text"),
            ([["g", "x", "y"]], "header"),
            ([[], ["", "", ""]], "blank"),
            ([["s", "NA", "4"], ["s", "", ""]], "missing"),
        ]
    )


def numbered_rows(rng, count):
    return [[f"s{i}", f"{rng.uniform(1, 99):.2f}", f"{rng.uniform(1, 99):.1f}"] for i in range(count)]


@given(SEEDS)
def test_position_does_not_matter_and_every_record_is_accounted_for(seed):
    rng = random.Random(seed)
    rows, (written, delimiter) = numbered_rows(rng, rng.choice([8, 900])), writer(rng)
    place = rng.choice([4, len(rows), rng.randint(4, len(rows))])
    odd, reason = odd_rows(rng, rows[:place])
    with blocks_of(rng.choice(SIZES[len(rows) > 100 :])):
        got = result("fit", data=written(["gxy", *rows[:place], *odd, *rows[place:]]))
    assert (got["n"], estimates(got)) == by_python(written(["gxy", *rows]), delimiter)
    account = {key: count for key, count in got["account"].items() if count}
    want = {"records": len(rows) + len(odd) + 1, "used": len(rows), "header": 1}
    assert account == want | {reason: want.get(reason, 0) + len(odd)}


@given(SEEDS, st.sampled_from(["ND", "1,2,3", "12ms", "<0.5", "Total Oil"]))
def test_a_bad_cell_is_refused_at_any_position(seed, cell):
    rng = random.Random(seed)
    rows, (written, _) = numbered_rows(rng, rng.choice([8, 900])), writer(rng)
    place = rng.choice([0, len(rows) - 1, rng.randrange(len(rows))])
    rows[place][rng.randint(1, 2)] = cell
    with blocks_of(rng.choice(SIZES[len(rows) > 100 :])):
        done = run("fit", data=written(["gxy", *rows]))
    assert done.exit_code == 1 and f"line {place + 2}," in done.stderr and cell in done.stderr


def test_a_file_a_pipe_several_files_and_merged_parts_agree(tmp_path):
    for seed in range(12):
        rng = random.Random(seed)
        (header, *rows), (written, delimiter) = plain_table(rng), writer(rng)
        paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
        for path, part in zip(paths, (rows[: len(rows) // 2], rows[len(rows) // 2 :])):
            path.write_bytes(written([header, *part]).encode())
            text("fit", *XY, path, "--save", path.with_suffix(".json"))
        joined = b"".join(path.read_bytes() for path in paths)
        for got in (
            result("fit", *XY, *paths),
            result("merge", *(path.with_suffix(".json") for path in paths)),
            json.loads(process("fit", *XY, "--format", "json", input=joined).stdout),
        ):
            assert (got["n"], estimates(got)) == by_python(written([header, *rows]), delimiter)
            assert got["account"]["records"] == len(rows) + 2


LINES = [
    "",
    ",,",
    "Notes",
    "Notes,,",
    "# remark",
    "g,x,y",
    "a,b,c",
    "Total,1,2",
    "Sum,,",
    "N,3,3",
    "s,ND,1",
    ",5,5",
    "Mean,50,50",
]


@given(SEEDS)
def test_the_size_of_the_blocks_changes_nothing(seed):
    rng = random.Random(seed)
    labels = rng.choice([None, ["N"], ["Y", "N"], ["a", "b", "Average", ""]])
    rows = [
        [rng.choice(labels or [label]), x, y] for label, x, y in numbered_rows(rng, rng.choice([12, 150]))
    ]
    lines = list(map(",".join, rows))
    for _ in range(rng.randint(1, 3)):
        place = rng.choice([len(rows), rng.randint(3, len(rows))])
        lines[place:place] = rng.choices(
            [*LINES, *map(",".join, odd_rows(rng, rows[:place])[0])], k=rng.randint(1, 3)
        )
    outcomes = set()
    for size in SIZES:
        with blocks_of(size):
            done = run("fit", *XY, "--format", "json", data="g,x,y\n" + "\n".join(lines))
        outcomes.add(re.sub(r"/\S*in\.csv", "", done.stdout) if done.exit_code == 0 else "refused")
    assert len(outcomes) == 1
