"""Functions, baselines and conditions in formulas; the row number; replicates in columns."""

import numpy as np
import pandas as pd
import pytest
from support import DATA, PARTS, blocks_of, estimates, refusal, result, table, text

import regcli

FRAME = pd.read_csv(PARTS).assign(day=pd.date_range("2025-11-03 05:00", periods=45, freq="61h"))
S, G, LINE, DAY = FRAME.speed, FRAME.grain, FRAME.line, FRAME.day.dt
CSV = FRAME.to_csv(index=False)
MODELS = {
    "ln(speed) + log1p(grain) + atan(grain)": [np.log(S), np.log1p(G), np.arctan(G)],
    "sin(2*pi*grain/12) + cos(grain)": [np.sin(np.pi * G / 6), np.cos(G)],
    "poly(grain, 3, raw=TRUE)": [G, G**2, G**3],
    "C(line, ref=B)": [LINE == "A", LINE == "C"],
    'C(line, ref="C")*speed': [LINE == "A", LINE == "B", S, (LINE == "A") * S, (LINE == "B") * S],
    "as.factor(line)": [LINE == "B", LINE == "C"],
    "I(grain > 5) + I((grain >= 5)*(grain - 5))": [G > 5, np.maximum(G - 5, 0)],
    'speed + I(line == "B" or grain < 3)': [S, (LINE == "B") | (G < 3)],
    "year(day) + weekday(day) + hour(day)": [DAY.year, DAY.day_of_week + 1, DAY.hour],
    "C(month(day), ref=12)": [DAY.month == 1, DAY.month == 2, DAY.month == 11],
    'I(day >= "2026-01-01")': [DAY.year == 2026],
}


@pytest.mark.parametrize("terms", MODELS)
def test_terms_are_what_numpy_makes_them_and_survive_saving(terms, tmp_path):
    design = np.column_stack([np.ones(45), *MODELS[terms]]).astype(float)
    coefficients = np.linalg.lstsq(design, FRAME["size"])[0]
    saved = tmp_path / "fit.json"
    fit = result("fit", "--formula", f"size ~ {terms}", "--save", saved, data=CSV)
    assert estimates(fit) == pytest.approx(coefficients, rel=1e-8)
    assert result("fit", "--formula", fit["formula"], data=CSV)["coefficients"] == fit["coefficients"]
    assert result("merge", saved)["coefficients"] == fit["coefficients"]
    assert regcli.load(saved).predict(FRAME)["fitted"] == pytest.approx(design @ coefficients)


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("tanh2(speed)", "no function .tanh2.*sqrt"),
        ("C(line, ref=D)", "Its levels: A, B, C"),
        ("C(line, ref=A) + C(line, ref=B):speed", "two different"),
        ('I((line == "B")*speed)', "term of its own"),
        ("poly(speed, 2.5)", "whole number"),
        ("month(speed)", "column of dates"),
        ("speed/grain", "unexpected"),
    ],
)
def test_errors(terms, said):
    with pytest.raises((regcli.UsageError, regcli.DataError), match=said):
        regcli.fit(FRAME, formula=f"size ~ {terms}")


def test_a_column_outranks_a_constant_or_a_keyword():
    data = {"pi": [1, 2, 4, 7], "in": [3, 1, 2, 2], "ln(x)": [1, 0, 0, 2]}
    assert regcli.fit(data, formula="ln(x) ~ I(2*pi) + in").formula == "`ln(x)` ~ I(2*pi) + in"
    assert regcli.fit(data, formula="in ~ I(2*pi)", where="in < 3").slope == pytest.approx(
        np.polyfit([4, 8, 14], [1, 2, 2], 1)[0]
    )


VALUES = [2.1, 3.9, 6.4, 7.7, 10.6, 11.8, 14.9, 15.7]


def test_a_bare_column_is_fitted_on_its_row_number():
    cells = [*VALUES[:2], "NA", "# a remark", *VALUES[3:]]
    kept = np.array([1, 2, 4, 5, 7, 8])
    with blocks_of(8):
        fit = result("fit", "--exclude", 8, data=table(["y"], zip(cells)))
    assert fit["formula"] == "y ~ row"
    assert estimates(fit) == pytest.approx(np.polyfit(kept, np.array(VALUES)[kept - 1], 1)[::-1])
    assert regcli.fit(VALUES).predict(at=9)["fitted"] == pytest.approx(
        np.polyval(np.polyfit(range(1, 9), VALUES, 1), 9)
    )


def test_the_row_number_is_never_guessed_beside_other_columns_and_skips_totals(tmp_path):
    rows = [
        *zip("abcd", VALUES),
        ("Subtotal", 20.1),
        *zip(["N", "e", "f", "g"], VALUES[4:]),
        ("Subtotal", 53.0),
    ]
    data = table(["name", "y"], rows)
    assert "-x row" in refusal("fit", data=data)
    with blocks_of(16):
        fit = result("fit", "-x", "row", "--save", saved := tmp_path / "a.json", data=data)
    assert estimates(fit) == pytest.approx(np.polyfit(range(1, 9), VALUES, 1)[::-1])
    assert "row number" in refusal("merge", saved, saved)


def test_replicates_in_columns_are_the_same_rows_stacked():
    rows = [(1, 1.1, 0.9), (2, "", 2.2), (3, "", ""), (4, 4.4, 3.9), ("", 5, 5), (6, 6.5, 6.1)]
    wide = table(["x", "a", "b"], rows)
    long = table("xy", [(x, y) for x, *ys in rows for y in ys])
    for words in (["--lack-of-fit"], ["--robust", "hc3", "--weights", "1/x"]):
        got, stacked = result("fit", "-y", "a,b", *words, data=wide), result("fit", *words, data=long)
        assert estimates(got) == estimates(stacked) and got["n"] == 7
        assert got["coefficients"][1]["std_error"] == pytest.approx(stacked["coefficients"][1]["std_error"])
        if "--lack-of-fit" in words:
            assert got["replicates"] == stacked["replicates"]
    assert (got["account"]["used"], got["account"]["missing"]) == (4, 2)
    header, _, second, *_ = text("residuals", "-y", "a,b", data=wide).splitlines()
    assert header == "x,a,b,fitted,residual_a,residual_b" and second.split(",")[4] == ""
    assert sum(map(float, second.split(",")[3::2])) == pytest.approx(2.2)


def test_the_mean_of_replicates_is_not_taken_for_x():
    data = table(["dose", "a", "b", "mean"], [(1, 1, 3, 2), (2, 4, 5, 4.5), (4, 9, 7, 8)])
    assert "-x dose" in refusal("fit", "-y", "a,b", data=data)


def test_a_fit_saved_as_version_4_still_opens():
    design = np.column_stack([np.ones(45), np.log(S), G > 5, LINE == "A", LINE == "C"]).astype(float)
    assert estimates(result("merge", DATA / "saved_v4.json")) == pytest.approx(
        np.linalg.lstsq(design, FRAME["size"])[0]
    )
