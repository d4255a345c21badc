"""Totals and other summary rows leave only when arithmetic, or their place, says that they are."""

import random
import statistics

import numpy as np
import pytest
from forms import LABELLED
from support import blocks_of, estimates, exact_fit, notices, refusal, result, table, text

from regcli.reading.cells import summary_words
from regcli.reading.cells.buffers import Buffer, Cells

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


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_the_quick_search_finds_every_label_that_has_a_role(encoding):
    words = [
        *summary_words._ROLES,
        "Total 2024",
        "March total",
        "東日本計",
        "合計金額",
        "00_全国",
        "All sites",
    ]
    forms = ["{}", "{}:", "{}*", "**{}**", "（{}）", "[{}]", "{} (mm)", "{}(A)", "\u3000{}"]
    labels = [
        form.format(case(word)) for word in words for form in forms for case in (str, str.title, str.upper)
    ]
    labels += ["ＴＯＴＡＬ", "合\u3000計", "平 均"]
    known = [text for text in labels if text.encode(encoding, "ignore").decode(encoding) == text]
    encoded = [text.encode(encoding) for text in known if summary_words.role(text)]
    edges = np.cumsum([0, *map(len, encoded)])
    found = set(
        summary_words.likely_rows(Cells(Buffer(b"".join(encoded), encoding), edges[:-1], edges[1:])).tolist()
    )
    assert len(encoded) > 1000 and not [
        text.decode(encoding) for row, text in enumerate(encoded) if row not in found
    ]


def test_a_total_in_a_column_that_starts_empty():
    rows = [("", x, y) for _, x, y in ROWS]
    holds_only(table("gxy", [*rows, summary("Total", rows)]), rows)


def test_the_last_row_is_the_last_whatever_follows_it():
    rows = [("" if index % 3 else label, x, y) for index, (label, x, y) in enumerate(ROWS)]
    holds_only(table("gxy", [*rows, summary("", rows)]) + "# the end\n" * 200, rows)


def test_the_means_of_replicates():
    lines = []
    for level, readings in ((1, [0.101, 0.105]), (2, [0.198, 0.204]), (5, [0.497, 0.507])):
        rows = [("rep", level, reading) for reading in readings]
        lines += [*rows, summary("Mean", rows, statistics.mean, 3)]
    holds_only(table("gxy", lines), [row for row in lines if row[0] == "rep"])


def test_an_sd_of_numbers_far_from_zero():
    rows = [(label, f"{1e7 + x / 1000:.4f}", f"{1e8 + y / 1000:.4f}") for label, x, y in ROWS[:30]]
    sd = summary("SD", [(label, float(x), float(y)) for label, x, y in rows], statistics.stdev, 5)
    holds_only(table("gxy", [*rows, sd]), rows)


def test_limits_among_the_statistics():
    rows = ROWS[:25]
    mean, sd = summary("Mean", rows, statistics.mean), summary("SD", rows, statistics.stdev)
    holds_only(table("gxy", [*rows, mean, ("UCL", 150, 160), ("LCL", -50, -40), sd]), rows)
    data = table("gxy", [*rows, mean, sd, ("upper limit", 150, 160)])
    assert "--exclude 27-29" in refusal("fit", data=data)
    holds_only(data, rows, "--exclude", "27-29")
    assert result("fit", "--exclude", 27, data=data)["n"] == 26


def test_the_rows_of_pandas_describe():
    rows = ROWS[:30]
    quartiles = [
        (f"{25 * q}%", *(statistics.quantiles(row[c] for row in rows)[q - 1] for c in (1, 2)))
        for q in (1, 2, 3)
    ]
    before = {"count": len, "mean": statistics.mean, "std": statistics.stdev, "min": min}
    lines = [
        *rows,
        *(summary(label, rows, each) for label, each in before.items()),
        *quartiles,
        summary("max", rows, max),
    ]
    holds_only(table("gxy", lines), rows)


@pytest.mark.parametrize("labels", [["Good", "Poor", "Average"], ["Y", "N"], ["a", "b", "c", ""]])
@pytest.mark.parametrize("count", [12, 40])
def test_sorted_ratings_lose_no_rows(labels, count):
    for seed in range(25):
        draw = random.Random(seed)
        rows = sorted((draw.choice(labels), draw.randint(1, 5), draw.randint(1, 5)) for _ in range(count))
        assert result("fit", data=table("gxy", rows))["n"] == count


def test_one_of_many_meters_is_no_subtotal():
    rows = [
        ("温度計", 12, 340),
        ("圧力計", 15, 410),
        ("流量計", 27, 750),
        ("湿度計", 9, 200),
        ("秤", 20, 610),
    ]
    holds_only(table("gxy", [*rows, ("定規", 1, 5), ("時計", 33, 800)]), [*rows, ("", 1, 5), ("", 33, 800)])


def test_a_sum_with_any_other_label_is_data_and_is_pointed_out():
    got = result("fit", data=table("gxy", [*ROWS[:12], summary("Japan", ROWS[:12])]))
    assert got["n"] == 13 and "line 14 as data, though it is the sum" in notices(got)


def test_a_label_that_no_row_has_cannot_be_excluded():
    assert '"Subtotal"' in refusal("fit", "--exclude", "Subtotal", data=table("gxy", ROWS[:9]))


def test_a_point_to_predict_at_is_no_mean(tmp_path):
    (tmp_path / "data.csv").write_text(table("gxy", ROWS[:9]))
    (tmp_path / "new.csv").write_text("name,x\nlow,1.5\nhigh,7.7\nAverage,4.6\n")
    assert len(result("predict", tmp_path / "data.csv", "--new", tmp_path / "new.csv")["predictions"]) == 3


def test_rows_like_the_others_may_follow_a_mean():
    rows = ROWS[:25]
    later = [("late", *rows[0][1:]), ("later", *rows[1][1:])]
    holds_only(table("gxy", [*rows, summary("Mean", rows, statistics.mean), *later]), [*rows, *later])
