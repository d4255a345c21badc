"""Saved fits and merging."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DATA,
    PARTS,
    PARTS_HEADER,
    PARTS_ROWS,
    SO2,
    estimates,
    refusal,
    result,
    run,
    table,
    text,
    unaccounted,
    unplaced,
    without,
)

from regcli.estimate.saved.fields import checksum

SAVED = DATA / "saved_v1.json"


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--formula", "log(size) ~ speed*line + I(grain^2)", "--weights", "1/moisture"],
        ["-g", "line", "-x", "speed"],
        ["-x", "line"],
    ],
)
def test_merging_parts_is_exactly_the_whole(tmp_path, words):
    ordered = sorted(PARTS_ROWS, key=lambda row: row[3], reverse=True)
    parts = []
    for number, rows in enumerate([ordered[:1], ordered[1:20], ordered[20:]]):
        parts.append(tmp_path / f"{number}.json")
        text("fit", *words, "--save", parts[-1], data=table(PARTS_HEADER, rows))
    whole = result("fit", *words, "--save", tmp_path / "whole.json", data=table(PARTS_HEADER, ordered))
    account = whole["account"] | {"header": 3, "records": 48}
    assert result("merge", *parts, "--save", tmp_path / "merged.json") == unplaced(whole) | {
        "left_out": [],
        "notices": [],
        "account": account,
    }
    merged, direct = (json.loads((tmp_path / name).read_text()) for name in ("merged.json", "whole.json"))
    # The largest leverage is that of the rows in a part, so it is no sum.
    own = "account", "crc32", "largest_leverage", "version"
    assert without(merged, *own) == without(direct, *own)


def test_different_models_are_refused(tmp_path):
    text("fit", PARTS, "--save", tmp_path / "a.json")
    text("fit", PARTS, "--weights", "1/speed", "--save", tmp_path / "b.json")
    assert "different models" in refusal("merge", tmp_path / "a.json", tmp_path / "b.json")


@pytest.mark.parametrize("version", [1, 2])
def test_every_version_still_opens(version):
    saved = DATA / f"saved_v{version}.json"
    # R: lm(log(size) ~ speed + I(grain^2) + line, parts, weights = moisture)
    from_r = [
        3.0499296411364396,
        0.0039452580691485,
        -0.0011022477128066,
        0.0225891828007698,
        -0.0025247311600371,
    ]
    assert estimates(result("merge", saved)) == pytest.approx(from_r, rel=1e-11)
    point = "--at", "speed=99,grain=5,line=B,moisture=12"
    direct = result(
        "predict",
        PARTS,
        "--formula",
        "log(size) ~ speed + I(grain^2) + line",
        "--weights",
        "moisture",
        *point,
    )
    assert unaccounted(result("predict", "--model", saved, *point)) == unaccounted(direct)
    assert result("merge", saved)["account"]["used"] == 45


def test_version_1_levels_merge_with_new_ones(tmp_path):
    data = "lot,y\n0.0000001,1\n20000000000,5\n3,NA\n"
    text("fit", "--formula", "y ~ C(lot)", "--save", tmp_path / "new.json", data=data)
    got = result("merge", DATA / "saved_v1_levels.json", tmp_path / "new.json")
    assert [c["term"] for c in got["coefficients"]] == ["(Intercept)", "C(lot)[20000000000]"]
    assert (estimates(got), got["account"]["used"], got["account"]["missing"]) == ([1, 4], 4, 2)


def test_damaged_and_newer_fits():
    saved = SAVED.read_text()
    assert "newer regcli" in refusal("merge", data=saved.replace('"version": 1', '"version": 99'))
    assert "damaged" in refusal("merge", data=saved[:400])
    assert "damaged" in refusal("merge", data=saved.replace('"n": 45', '"n": 46'))
    assert "not a saved fit" in refusal("merge", SO2)
    assert "not a saved fit" in refusal("merge", data='{"a":' * 100_000)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@given(
    st.integers(0, 999),
    st.sampled_from(
        [
            None,
            True,
            -1,
            0,
            3,
            2**70,
            1.5,
            "",
            "0",
            "-5",
            "1/0",
            "1e400",
            "9" * 900,
            "y ~",
            "C",
            [],
            {},
            [[]],
            ["x"],
        ]
    ),
)
def test_any_edit_to_a_saved_fit_ends_in_a_result_or_a_clear_error(place, value):
    document = json.loads((DATA / f"saved_v{place % 2 + 1}.json").read_text())
    every = list(places(document))
    node, key = every[place // 2 % len(every)]
    node[key] = value
    data = json.dumps(document | {"crc32": checksum(document)})
    for words in (["merge"], ["predict", "--at", "speed=50,grain=5,line=B", "--model"]):
        done = run(*words, data=data)
        assert done.stdout if done.exit_code == 0 else done.stderr.startswith("Error: ")


@pytest.mark.parametrize("sums", [["3", "6", "9", "14", "30", "29"], ["3", "6", "9", "12", "20", "29"]])
def test_sums_that_no_rows_could_have_are_damaged(tmp_path, sums):
    """In the first r is above 1. In the second x is constant, and yet varies with y."""
    text("fit", "--save", tmp_path / "a.json", data="x,y\n1,2\n2,4\n3,3\n")
    document = json.loads((tmp_path / "a.json").read_text())
    assert document["groups"][0]["sums"] == [["3", "6", "9"], ["14", "19"], ["29"]]
    document["groups"][0]["sums"] = [sums[:3], sums[3:5], sums[5:]]
    assert "damaged" in refusal("merge", data=json.dumps(document | {"crc32": checksum(document)}))
