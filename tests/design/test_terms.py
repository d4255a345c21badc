"""The terms and columns that a formula gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    PARTS,
    blocks_of,
    estimates,
    result,
    run,
    table,
    terms,
)


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("size ~ speed:grain + moisture + speed", ["moisture", "speed", "speed:grain"]),
        ("size ~ speed*line", ["speed", "line[B]", "line[C]", "speed:line[B]", "speed:line[C]"]),
        ("size ~ speed:line", ["speed:line[A]", "speed:line[B]", "speed:line[C]"]),
        ("size ~ . - grain", ["speed", "moisture"]),
        ("size ~ speed^2 + I(speed^2) + I((grain - 5)^2)", ["speed^2", "I((grain - 5)^2)"]),
        ("SIZE ～ `speed`＋I(-grain*2)", ["speed", "I(-grain*2)"]),
        ("size ~ 1", []),
    ],
)
def test_formula_terms(formula, names):
    assert terms(result("fit", PARTS, "--formula", formula)) == ["(Intercept)", *names]


def test_names_with_units_need_no_quotes():
    data = "温度（℃）,flow rate,D-N,収率(%)\n1,5,2,1\n2,3,1,3\n3,8,1,2\n4,1,7,5\n6,2,3,4\n"
    got = result("fit", "--formula", "log(収率(%)) ~ 温度(℃) + flow rate + D-N", data=data)
    assert terms(got)[1:] == ["温度（℃）", "flow rate", "D-N"]


def test_levels_are_sorted_and_may_come_last():
    rows = [("b", 10, 1), (" b", 2, 3), ("C", 2, 6), ("NA", 2, 9)] * 500 + [("a", 10, 0)]
    with blocks_of(500):
        got = result("fit", "-x", "g", "-y", "y", data=table("gdy", rows))
    assert (terms(got)[1:], estimates(got), got["dropped"]) == (["g[b]", "g[C]"], [0, 2, 6], 500)
    assert terms(result("fit", "--formula", "y ~ C(d)", data=table("gdy", rows)))[1:] == ["C(d)[10]"]


def test_two_categories_interact():
    means = {("a", "p"): 1, ("b", "p"): 3, ("a", "q"): 6, ("b", "q"): 20, ("a", "r"): 2}
    rows = [(*cell, mean + noise) for cell, mean in means.items() for noise in (-1, 1)]
    got = result("fit", "--formula", "y ~ g*h", data=table("ghy", rows))
    assert dict(zip(terms(got), estimates(got))) == {
        "(Intercept)": 1, "g[b]": 2, "h[q]": 5, "h[r]": 1, "g[b]:h[q]": 12, "g[b]:h[r]": None,
    }  # fmt: skip


def test_a_formula_is_never_run(tmp_path):
    done = run("fit", PARTS, "--formula", f"size ~ __import__('os').mkdir('{tmp_path}/made')")
    assert done.exit_code in (1, 2) and not list(tmp_path.iterdir())


WORDS = [
    *"~~++-*/^:().`,01",
    "2",
    "0.5",
    "1e99",
    "size",
    "speed",
    "grain",
    "line",
    "log(",
    "I(",
    "C(",
    "exp(",
    "poly(",
    " ",
    "**",
    "é",
]


@given(
    st.sampled_from(["", "size ~ ", "size ~ speed + "]),
    st.lists(st.sampled_from(WORDS), max_size=12),
    st.booleans(),
)
def test_any_formula_ends_in_a_result_or_a_clear_error(start, words, as_weights):
    option = ["--weights=" + "".join(words)] if as_weights else ["--formula=" + start + "".join(words)]
    done = run("fit", PARTS, *option)
    assert done.stdout if done.exit_code == 0 else done.stderr.startswith("Error: ")


def test_an_intercept_removed_inside_brackets_stays_removed():
    assert terms(result("fit", PARTS, "--formula", "size ~ (speed - 1)*grain")) == [
        "speed",
        "grain",
        "speed:grain",
    ]
