"""Labels: the levels of categories and groups, and columns that only look like them."""

import pytest
from support import blocks_of, estimates, refusal, result, table, text


def terms(document):
    return [item["term"] for item in document["coefficients"]][1:]


def test_equal_numbers_are_one_level_only_if_all_are_short_numbers():
    rows = [("2", 1), ("10", 7), ("2.0", 3), ("1e1", 9)] * 300
    with blocks_of(200):
        got = result("fit", "--formula", "y ~ C(k)", data=table("ky", rows))
        assert (terms(got), estimates(got)) == (["C(k)[10]"], [2, 6])
        late = result("fit", "--formula", "y ~ C(k)", data=table("ky", [*rows, ("3+", 5)]))
        assert terms(late) == ["C(k)[1e1]", "C(k)[2]", "C(k)[2.0]", "C(k)[3+]"]


def test_long_numbers_are_different_levels():
    rows = [(2**53, 1), (2**53, 3), (2**53 + 1, 7), (2**53 + 1, 9)]
    got = result("fit", "--formula", "y ~ C(k)", data=table("ky", rows))
    assert (terms(got), estimates(got)) == ([f"C(k)[{2**53 + 1}]"], [2, 6])


def test_later_passes_and_predictions_know_the_levels():
    data = table("kxy", [("0,5", 1, 1), ("2", 1, 7), ("0,50", 2, 3), ("2,0", 2, 9), ("2", 3, 8)], ";")
    words = "--formula", "y ~ C(k)"
    assert [row["fitted"] for row in result("residuals", *words, data=data)["rows"]] == [2, 8, 2, 8, 8]
    assert result("predict", *words, "--at", "k=2.00", data=data)["predictions"][0]["fitted"] == 8


def test_groups_follow_the_same_rule_and_keep_their_spelling():
    data = table("gxy", [("07", 1, 1), ("1.50", 1, 2), ("1.5", 2, 4), ("07", 2, 5)])
    groups = result("fit", "-g", "g", data=data)["groups"]
    assert [(group["group"]["g"], estimates(group)[1]) for group in groups] == [("07", 4), ("1.5", 2)]
    assert [row["residual"] for row in result("residuals", "-g", "g", data=data)["rows"]] == [0] * 4
    assert len(result("plot", "-g", "g", data=data)["groups"]) == 2


def test_labels_and_numbers_have_one_rule_for_missing():
    data = table(
        "gxy", [("a", 1, 1), ("nd", 9, 9), ("-9.0", 9, 9), ("a", "Nd", 9), ("n/a", 9, 9), ("a", 2, 3)]
    )
    (group,) = result("fit", "-g", "g", "--na", "ND", "--na", "-9", data=data)["groups"]
    assert (group["n"], group["dropped"]) == (2, 1)


@pytest.mark.parametrize(
    "cells", [["10 b", "10", "20 b", "30 e"], ["12ms", "15ms", "9ms", "12ms"], ["1.5x", "2.5x", "3x", "3.5x"]]
)
def test_a_column_that_is_mostly_numbers_is_a_category_only_if_asked(cells):
    data = table("ky", zip(cells * 2, range(8)))
    message = refusal("fit", "-x", "k", data=data)
    assert f'"{cells[0]}"' in message and "C(k)" in message
    assert len(terms(result("fit", "--formula", "y ~ C(k)", data=data))) == len(set(cells)) - 1


def test_numbers_that_start_late_make_no_category():
    data = table("ky", [("pending" if i < 600 else i % 9, i % 4) for i in range(5000)])
    assert '"pending"' in refusal("fit", "-x", "k", data=data)
    assert result("fit", "-x", "k", "--na", "pending", data=data)["n"] == 4400


@pytest.mark.parametrize(
    "cells", [["1号機", "2号機"], ["1st", "2nd"], ["1A", "2B"], ["3F", "4F"], ["A1", "A2"]]
)
def test_names_with_digits_are_labels(cells):
    assert "k[" in text("fit", "-x", "k", data=table("ky", zip(cells * 3, range(6))))


@pytest.mark.parametrize("words", [["-g", "lot", "-x", "x"], ["--formula", "y ~ x + C(lot)"]])
@pytest.mark.parametrize("other", ["A", "1.100"])
def test_merged_parts_have_the_levels_of_the_whole(tmp_path, words, other):
    parts = [
        [(lot, x, x * x + len(lot)) for lot in lots for x in (1, 2, 4)]
        for lots in (("1.1", "1.10", "2"), (other, other, "1.10"))
    ]
    paths = [tmp_path / "a.json", tmp_path / "b.json"]
    for path, rows in zip(paths, parts):
        text("fit", *words, "--save", path, data=table(["lot", "x", "y"], rows))
    merged, whole = (
        result("merge", *paths),
        result("fit", *words, data=table(["lot", "x", "y"], parts[0] + parts[1])),
    )
    fits = [[(fit["n"], estimates(fit)) for fit in each.get("groups", [each])] for each in (merged, whole)]
    assert fits[0] == fits[1]
    assert len(merged.get("groups") or terms(merged)) == (4 if other == "A" else 2)


def test_amounts_in_different_units_are_different_groups():
    rows = [(label, x, x) for label in ("$5", "€5", "5%") for x in (1, 2)]
    assert len(result("fit", "-g", "g", data=table("gxy", rows))["groups"]) == 3


@pytest.mark.parametrize("option", ["--cluster", "--absorb"])
def test_true_in_two_cases_is_one_cluster_or_level(option):
    labels = ["TRUE", "true", "FALSE"] * 4
    mixed, plain = (
        table("gxy", [(case(g), x, x * x % 7) for x, g in enumerate(labels)]) for case in (str, str.lower)
    )
    assert (
        result("fit", option, "g", data=mixed)["coefficients"]
        == result("fit", option, "g", data=plain)["coefficients"]
    )


@pytest.mark.parametrize("command", ["fit", "corr"])
def test_a_label_that_is_not_text_is_a_clear_error(command):
    data = table("gxy", [("é", x, x % 7) for x in range(30_000)]).encode() + b"\xff\xfe,1,2\n"
    assert "utf-8" in refusal(command, "-g", "g", data=data)
