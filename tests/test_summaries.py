"""Totals and other summary rows leave only when arithmetic, or their place, says that they are."""

import random
import statistics

import pytest
from forms import LABELLED
from support import blocks_of, estimates, exact_fit, notices, refusal, result, table, text

rng = random.Random(5)
ROWS = [(f"s{i}", rng.randint(10, 999) / 10, rng.randint(10, 999) / 10) for i in range(1500)]


def summary(label, rows, statistic=sum, places=2):
    return label, *(f"{statistic([row[column] for row in rows]):.{places}f}" for column in (1, 2))


def holds_only(data, rows, *words):
    """The fit is that of these rows, at any size of block. Returns the report."""
    want = list(map(float, exact_fit([[str(row[-2]) for row in rows]], [str(row[-1]) for row in rows])[0]))
    for size in (300, 1 << 20):
        with blocks_of(size):
            got = result("fit", "-x", "x", "-y", "y", *words, data=data)
        assert (got["n"], estimates(got)) == (len(rows), want)
    return got


@pytest.mark.parametrize(
    "label", ["N", "SD", "Average", "Std", "Total nitrogen", "Max", "Sum", "時計", "平均", ""]
)
@pytest.mark.parametrize("count", [1, 3, 40, 700])
@pytest.mark.parametrize("place", ["first", "last", "spread"])
def test_a_label_alone_makes_no_summary(label, count, place):
    rows = ROWS[: 2 * count + 5]
    chosen = {
        "first": range(count),
        "last": range(count + 5, len(rows)),
        "spread": range(2, len(rows) - 3, 2),
    }[place]
    rows = [(label if index in chosen else "Y", x, y) for index, (_, x, y) in enumerate(rows)]
    assert holds_only(table("gxy", rows), rows)["account"]["summary"] == 0


@pytest.mark.parametrize("seed", range(20))
def test_small_whole_numbers_prove_nothing_by_chance(seed):
    draw = random.Random(seed)
    labels = ["Good", "Poor", "Average", "Max", "N", ""]
    rows = [(draw.choice(labels), draw.randint(1, 5), draw.randint(1, 5)) for _ in range(400)]
    holds_only(table("gxy", rows), rows)


@pytest.mark.parametrize(
    ("label", "statistic"),
    [
        ("", sum),
        ("", statistics.mean),
        ("Sum", sum),
        ("March total", sum),
        ("東日本計", sum),
        ("Average", statistics.mean),
        ("平　均", statistics.mean),
        ("SD", statistics.stdev),
        ("Std. Dev.", statistics.pstdev),
        ("Variance", statistics.variance),
        ("MAX", max),
        ("最小値", min),
        ("N", len),
    ],
)
@pytest.mark.parametrize("count", [6, 1500])
@pytest.mark.parametrize("first", [False, True])
def test_arithmetic_proves_a_summary(label, statistic, count, first):
    rows, extra = ROWS[:count], summary(label, ROWS[:count], statistic)
    got = holds_only(table("gxy", [extra, *rows] if first else [*rows, extra]), rows)
    assert got["account"]["summary"] == 1 and f"total row at line {2 if first else count + 2}" in notices(got)


@pytest.mark.parametrize("label", ["Subtotal", "Total", "小計", "Sum", "{} total", ""])
@pytest.mark.parametrize("size", [3, 500])
@pytest.mark.parametrize("opening", [False, True])
def test_subtotals_and_their_total(label, size, opening):
    lines, rows = [], ROWS[: min(150 * size, 1500)]
    for start in range(0, len(rows), size):
        part = rows[start : start + size]
        subtotal = summary(label.format(chr(0x4E00 + start)), part)
        lines += [subtotal, *part] if opening else [*part, subtotal]
    lines = [summary("Total", rows), *lines] if opening else [*lines, summary("Total", rows)]
    assert holds_only(table("gxy", lines), rows)["account"]["summary"] == len(lines) - len(rows)


def test_a_block_of_statistics_under_data_that_is_labelled_like_one():
    rows = [*ROWS[:20], ("SD", 5.5, 7.5), *ROWS[20:40], ("N", 3.5, 1.5)]
    labels = {"Median": statistics.median, "Mean": statistics.mean, "Min": min, "Max": max, "Count": len}
    lines = [*rows, *(summary(label, rows, statistic) for label, statistic in labels.items())]
    assert holds_only(table("gxy", lines), rows)["account"]["summary"] == 5


def test_a_total_beside_a_column_that_is_all_totals():
    rows = [("Total", *row) for row in ROWS[:100]]
    holds_only(table("sgxy", [("Total", *summary("全国", ROWS[:100])), *rows]), rows)


def test_an_unlabelled_total_among_other_rows_without_labels():
    rows = [("" if index % 3 else label, x, y) for index, (label, x, y) in enumerate(ROWS)]
    holds_only(table("gxy", [*rows, summary("", rows)]), rows)


def test_a_subtotal_of_counts_and_rates():
    rows = [("a", 100, 5.0), ("b", 300, 7.0), ("c", 50, 2.0), ("d", 150, 4.0)]
    holds_only(table("gxy", [*rows[:2], ("小計", 400, 6.5), *rows[2:], ("小計", 200, 3.5)]), rows)


def test_a_mean_of_numbers_that_were_rounded_afterwards():
    rows = [(label, round(x / 7, 1), round(y / 7, 1)) for label, x, y in ROWS[:12]]
    mean = summary("Mean", [(label, x / 7, y / 7) for label, x, y in ROWS[:12]], statistics.mean, 3)
    holds_only(table("gxy", [*rows, mean]), rows)


@pytest.mark.parametrize("label", ["Total", "合計", "全国"])
def test_a_lone_total_at_either_end_needs_no_proof(label):
    for lines in ([(label, 1, 2), *ROWS], [*ROWS, (label, 1, 2)]):
        holds_only(table("gxy", lines), ROWS)


@pytest.mark.parametrize("place", [1, 1400])
@pytest.mark.parametrize("repeats", [1, 90])
def test_an_unproved_total_stops_and_both_remedies_work(place, repeats):
    lines = [*ROWS[:place], *[("Total", 2, 3)] * repeats, *ROWS[place:]]
    message = refusal("fit", data=table("gxy", lines))
    assert all(words in message for words in (f"line {place + 2}:", "--keep Total", "--exclude Total"))
    holds_only(table("gxy", lines), lines, "--keep", "Total")
    assert holds_only(table("gxy", lines), ROWS, "--exclude", "Total")["account"]["filtered"] == repeats


def test_an_unproved_mean_is_data_and_is_pointed_out():
    got = result("fit", data="id,x,y\n" + LABELLED + "Mean,9,1\n")
    assert got["n"] == 6 and "kept line 7 as data" in notices(got)


def test_a_subtotal_covers_a_row_that_is_excluded():
    lines = [*ROWS[:5], summary("Subtotal", ROWS[:5]), *ROWS[5:9], summary("Subtotal", ROWS[5:9])]
    holds_only(table("gxy", lines), [ROWS[0], *ROWS[2:9]], "--exclude", "3")


def test_rows_that_were_held_back_come_out_in_their_places(tmp_path):
    rows = [*ROWS[:10], ("Total Energies", 500, 600), *ROWS[10:]]
    path = tmp_path / "rows.csv"
    path.write_text(table("gxy", [*rows, summary("Total", rows)]))
    for words in (["residuals", path], ["predict", path, "--new", path]):
        with blocks_of(500):
            assert [line.split(",")[0] for line in text(*words).splitlines()[1:]] == [row[0] for row in rows]
