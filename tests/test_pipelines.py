"""Groups, row output, saved fits and merging."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DATA,
    PARTS,
    SAMPLES,
    SO2,
    blocks_of,
    estimates,
    process,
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

HEADER, *ROWS = (line.split(",") for line in PARTS.read_text().split())
SAVED = DATA / "saved_v1.json"


@pytest.mark.parametrize("words", [[], ["--weights", "grain"], ["--robust", "hc3"]])
def test_each_group_is_its_own_fit(words):
    with blocks_of(100):
        groups = result("fit", PARTS, "-g", "line", *words)["groups"]
    assert [group["group"] for group in groups] == [{"line": line} for line in "ACB"]
    for group in groups:
        alone = result(
            "fit", *words, data=table(HEADER, [row for row in ROWS if row[3] == group["group"]["line"]])
        )
        assert (estimates(group), group["aic"]) == (estimates(alone), alone["aic"])
        assert [c["std_error"] for c in group["coefficients"]] == pytest.approx(
            [c["std_error"] for c in alone["coefficients"]], rel=1e-12
        )


def test_many_groups_in_two_columns():
    rng = np.random.default_rng(0)
    rows = [(a, f"k{b}", x, a + b * x) for a in range(70) for b in range(70) for x in (1, 2, 4)]
    rows = [rows[index] for index in rng.permutation(len(rows))]
    with blocks_of(9000):
        records = list(
            csv.DictReader(io.StringIO(text("fit", "-g", "a,b", "--format", "csv", data=table("abxy", rows))))
        )
    assert [(r["a"], r["b"]) for r in records[::2]] == list(dict.fromkeys((str(a), b) for a, b, *_ in rows))
    assert all(r["estimate"] == (r["b"][1:] if r["term"] == "x" else r["a"]) for r in records)


def test_a_group_too_small_gets_nulls_and_a_reason():
    data = "g,x,y\na,1,1\nb,1,1\nc,NA,1\na,2,3\nd,2,1\nd,2,5\n,1,1\na,3,4\n"
    groups = result("fit", "-g", "g", data=data)["groups"]
    assert [(g["n"], g["dropped"], estimates(g)[1], g["reason"]) for g in groups] == [
        (3, 0, 1.5, None),
        (1, 0, None, "too_few_rows"),
        (0, 1, None, "too_few_rows"),
        (2, 0, None, "constant_x"),
    ]
    assert "too few rows" in text("fit", "-g", "g", "--plot", data=data)
    assert text("residuals", "-g", "g", data=data).split()[2:4] == ["b,1,1,,", "c,NA,1,,"]


def test_a_group_without_the_baseline_uses_its_first_level():
    rows = [("p", "a", 1), ("p", "b", 2), ("p", "c", 4), ("q", "b", 10), ("q", "c", 13)]
    groups = result("fit", "-g", "g", "-x", "s", data=table("gsy", rows))["groups"]
    assert list(map(estimates, groups)) == [[1, 1, 3], [10, None, 3]]


@pytest.mark.parametrize("scale", ["1e-30", "0.1234567", "1e30"])
def test_the_scale_of_the_weights_changes_no_residual(scale):
    assert text("residuals", SO2, "--weights", f"{scale}*so2") == text("residuals", SO2, "--weights", "1*so2")


def test_residuals_by_group():
    with blocks_of(100):
        lines = text("residuals", PARTS, "-g", "line", "--influence").split()
    alone = text(
        "residuals", "--influence", data=table(HEADER, [row for row in ROWS if row[3] == "B"])
    ).split()
    for ours, theirs in zip([line for line in lines if ",B," in line], alone[1:], strict=True):
        assert list(map(float, ours.split(",")[5:])) == pytest.approx(
            list(map(float, theirs.split(",")[5:])), rel=1e-12
        )


@pytest.mark.parametrize(
    ("data", "output"),
    [
        (
            'id,x,y\r\n007,1,2.50\r\n"a,\r\n""b",2,NA\r\n\r\n=1+1, 3 ,6.5\r\n',
            'id,x,y,fitted,residual\n007,1,2.50,2.5,0\n"a,\r\n""b",2,NA,,\n=1+1, 3 ,6.5,6.5,0\n',
        ),
        ("T\n\nx;y;\n1;0,5;\n2;1,5;\nTotal;2;\n", "x;y;fitted;residual\n1;0,5;0,5;0\n2;1,5;1,5;0\n"),
        ("  1   1\n  2  NA\n  3   3\n", "1 1 1 0\n2 NA NA NA\n3 3 3 0\n"),
        ("x,y\n1,1\n2,2,ok\n3\n", "x,y,fitted,residual\n1,1,1,0\n2,2,2,0,ok\n3,,,\n"),
        ("x,y,x,y\n1,1,3,3\n2,2,,\n", "x,y,fitted,residual\n1,1,1,0\n2,2,2,0\n3,3,3,0\n"),
    ],
)
def test_rows_come_out_as_they_came(data, output):
    assert run("residuals", data=data).stdout_bytes.decode() == output


def test_rows_in_another_delimiter():
    assert (
        text("residuals", "--format", "csv", data="a\tx\ty\np,q\t1\t1\nr\t2\t2\n")
        == 'a,x,y,fitted,residual\n"p,q",1,1,1,0\nr,2,2,2,0\n'
    )


def test_folded_rows_keep_their_order():
    folded = result("diagnose", SAMPLES / "so2_no2_pasted.tsv")["durbin_watson"]
    assert folded == pytest.approx(result("diagnose", SO2)["durbin_watson"], rel=1e-14)


@pytest.mark.parametrize(
    "words",
    [
        ["fit", "--robust", "hc3", "-x", "x,z", "--plot"],
        ["table"],
        ["residuals"],
        ["diagnose", "--digits", "4"],
    ],
)
def test_a_pipe_gives_what_a_file_does(words):
    data = table("xzy", np.random.default_rng(1).normal(size=(300_000, 3)).round(3).tolist())
    assert process(*words, input=data.encode()).stdout.decode() == text(*words, data=data)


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
    ordered = sorted(ROWS, key=lambda row: row[3], reverse=True)
    parts = []
    for number, rows in enumerate([ordered[:1], ordered[1:20], ordered[20:]]):
        parts.append(tmp_path / f"{number}.json")
        text("fit", *words, "--save", parts[-1], data=table(HEADER, rows))
    whole = result("fit", *words, "--save", tmp_path / "whole.json", data=table(HEADER, ordered))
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


@pytest.mark.parametrize("option", [["--robust", "hac"], ["--cluster", "moisture"]])
def test_a_covariance_is_each_groups_own_and_is_saved(tmp_path, option):
    words = "-y", "size", "-x", "speed", *option
    for group in result("fit", PARTS, *words, "-g", "line")["groups"]:
        rows = [row for row in ROWS if row[3] == group["group"]["line"]]
        alone = result("fit", *words, data=table(HEADER, rows))
        assert group["wald"] == pytest.approx(alone["wald"])
    text("fit", PARTS, *words, "--save", tmp_path / "fit.json")
    (point,) = result("predict", "--model", tmp_path / "fit.json", "--at", 0)["predictions"]
    assert point["conf_low"] == pytest.approx(result("fit", PARTS, *words)["coefficients"][0]["conf_low"])


def test_few_clusters_are_pointed_out():
    assert (
        "only 3 clusters"
        in result("fit", PARTS, "-x", "speed", "--cluster", "line")["notices"][-1]["message"]
    )
