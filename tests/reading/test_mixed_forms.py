"""One table saved in random combinations of forms gives one answer, and no input gives a crash."""

import gzip
import random
from decimal import Decimal

import pytest
from forms import FORMS
from hypothesis import given
from hypothesis import strategies as st
from support import blocks_of, estimates, exact_fit, result, run

WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
LABELS = ["東京", "a,b", 'a 3" b', "two\nlines", "x;y|z", "plain"]


def spelled(value, rng, comma, grouped, wide):
    cell = format(abs(value), "," if grouped else "")
    cell = cell.translate(str.maketrans(",.", ".,")) if comma else cell
    cell = cell.translate(WIDE) if wide and rng.random() < 0.3 else cell
    return rng.choice(["-{}", "-{}", "▲{}", "({})"]).format(cell) if value < 0 else cell


def saved(points, rng):
    def chance(probability=0.3):
        return rng.random() < probability

    delimiter = rng.choice([",", ",", "\t", ";", "|", "   "])
    aligned, quote_all = delimiter == "   ", chance(0.15)
    notation = chance(), chance(), chance(0.1)
    labels = ["東京", "plain"] if aligned else LABELS
    rows = [[rng.choice(labels), *(spelled(value, rng, *notation) for value in point)] for point in points]
    if chance():
        rows.append(
            [
                rng.choice(["Total", "合計"]),
                *(spelled(sum(column), rng, *notation) for column in zip(*points)),
            ]
        )
    header = [["地点", "dose", "yield"], *[["-", "(mg)", "(%)"]] * chance()]
    if (folds := rng.choice([1, 1, 1, 2, 3])) > 1:
        height = -(-len(rows) // folds)
        rows = [[cell for row in rows[start::height] for cell in row] for start in range(height)]
        header = [row * folds for row in header]

    def field(cell):
        special = quote_all or delimiter in cell or "\n" in cell or ('"' in cell and chance(0.5))
        return '"' + cell.replace('"', '""') + '"' if special else cell

    trailing = delimiter * (not aligned and chance(0.2))
    lines = [delimiter.join(map(field, row)) + trailing for row in header + rows]
    if chance():
        lines.insert(rng.randrange(len(header), len(lines)), rng.choice(["", delimiter * 2]))
    above = rng.choice(
        [[], [], ["Dose trial, 2024", ""], ["# exported 1.5.2024"], [f"Rows:{delimiter}{len(points)}", ""]]
    )
    below = rng.choice([[], [], ["", "Source: own work, 2024"], ["※ 速報値"], ["", ""]])
    data = rng.choice(["\n", "\r\n", "\r"]).join(above + lines + below) + "\n" * chance(0.8)
    data = data.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp932"]))
    return gzip.compress(data) if chance(0.1) else data


@given(st.integers(0, 10**9))
def test_any_combination_of_forms_gives_one_answer(seed):
    rng = random.Random(seed)
    points = [
        [Decimal(rng.randint(-200_000, 900_000)).scaleb(-2) for _ in "xy"]
        for _ in range(rng.choice([9, 30, 700]))
    ]
    with blocks_of(rng.choice([400, 5000, 1 << 20])):
        got = result("fit", data=saved(points, rng))
    x, y = zip(*points)
    assert (got["response"], got["n"], got["dropped"]) == ("yield", len(points), 0)
    assert estimates(got) == list(map(float, exact_fit([x], y)[0]))


PIECES = [
    *',;\t| "\n\n\r#-.*%()',
    "x",
    "y",
    "1",
    "23",
    "4.5",
    "6,7",
    "1e9",
    "NA",
    "Total",
    "合計",
    "2024-01-02",
    "1/2/03",
    "10-20",
    "\ufeff",
    "  ",
    "sep=",
]
COMMANDS = [
    ["fit"],
    ["residuals"],
    ["fit", "-x", "1", "-y", "2"],
    ["fit", "-g", "1"],
    ["fit", "--two-way"],
    ["corr"],
    ["table"],
    ["fit", "--no-header"],
    ["fit", "--header"],
]


def ends_cleanly(command, data):
    done = run(*command, data=data)
    assert (done.exit_code == 0 and done.stdout) or (
        done.exit_code in (1, 2) and done.stderr.startswith("Error: ")
    )


@given(
    st.sampled_from(COMMANDS),
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.binary(max_size=60),
)
def test_any_input_ends_in_a_result_or_a_clear_error(command, data):
    ends_cleanly(command, data)


@given(
    st.sampled_from(COMMANDS),
    st.sampled_from([form for form in FORMS.values() if len(form) < 300]),
    st.lists(
        st.tuples(st.integers(0, 299), st.integers(0, 3), st.sampled_from(PIECES)), min_size=1, max_size=4
    ),
)
def test_damaged_tables_end_in_a_result_or_a_clear_error(command, data, edits):
    for place, length, piece in edits:
        place %= len(data)
        data = data[:place] + piece + data[place + length :]
    ends_cleanly(command, data)


@pytest.mark.parametrize(
    "data",
    [
        "#",
        "\ufeff",
        "sep=,\n",
        "---\n",
        '""',
        "# 1",
        'x,y\n\ufeff"1,\n2,3\n',
        'x\u3000y\n1\u3000"1\n2\u30003\n',
    ],
)
@pytest.mark.parametrize("command", COMMANDS)
def test_inputs_that_once_crashed(command, data):
    ends_cleanly(command, data)
