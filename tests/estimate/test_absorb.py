"""--absorb, against R's fixest and the same fit with a category."""

import json
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from support import DATA, SAMPLES, blocks_of, estimates, notices, refusal, result, table

import regcli

R = json.loads((DATA / "families.json").read_text())["absorbed"]
LOTS = SAMPLES / "lots.csv"
FRAME = pd.read_csv(LOTS)
CASES = {
    "plain": {"absorb": "day"},
    "weighted": {"absorb": "day", "weights": "hours"},
    "hc1": {"absorb": "day", "robust": "hc1"},
    "nested": {"absorb": "day", "cluster": "day"},
    "crossed": {"absorb": "day", "cluster": "stops"},
    "singletons": {"absorb": "made", "cluster": "made"},
}


def numbers(fit, key):
    return [getattr(each, key) for each in fit.coefficients]


@pytest.mark.parametrize("name", CASES)
def test_against_fixest(name):
    with blocks_of(500), mock.patch("regcli.estimate.absorption._CELLS_AT_ONCE", 24):
        fit = regcli.fit(LOTS, formula="rejects ~ heat + line", **CASES[name])
    for key in ("estimate", "std_error", "p_value"):
        assert numbers(fit, key) == pytest.approx(R[name][key], rel=1e-9)
    assert (fit.r_squared, fit.within_r_squared) == pytest.approx(
        (R[name]["r_squared"], R[name]["within_r_squared"])
    )
    assert ("singletons" in fit.notices) == (name == "singletons")


def test_as_a_category_with_leverage_counts_and_a_timestamp():
    frame = FRAME.assign(heat=FRAME.heat + 1_700_000_000, n=FRAME.stops % 3 + 1)
    shared = {"robust": "hc3", "counts": "n"}
    fit = regcli.fit(frame, formula="rejects ~ heat", absorb="day", **shared)
    listed = regcli.fit(frame, formula="rejects ~ heat + C(day)", **shared)
    assert fit.coefficients["heat"].estimate == pytest.approx(listed.coefficients["heat"].estimate, rel=1e-15)
    assert fit.coefficients["heat"].std_error == pytest.approx(listed.coefficients["heat"].std_error)
    assert (fit.aic, fit.adj_r_squared) == pytest.approx((listed.aic, listed.adj_r_squared))
    ours, theirs = (each.residuals(influence=True).to_pandas() for each in (fit, listed))
    for key in ("fitted", "cooks_d"):
        assert ours[key].tolist() == pytest.approx(theirs[key].tolist(), rel=1e-5)


def test_a_term_that_is_constant_within_levels_says_so():
    frame = FRAME.assign(rain=np.arange(60) // 4 * 0.7 % 3)
    fit = regcli.fit(frame, formula="rejects ~ rain + heat + line", absorb="day")
    assert numbers(fit, "estimate") == pytest.approx([None, *R["plain"]["estimate"]])
    assert "rain: it is constant within each level of day" in notices(fit.to_dict())
    with pytest.raises(regcli.DataError, match="does not vary within"):
        regcli.fit(frame, formula="rejects ~ rain", absorb="day")


def test_levels_are_joined_by_their_number_and_a_gap_is_dropped():
    rows = [(1, 1, 1), ("1.0", 2, 3), (2, 1, 10), (2, 3, 15), ("", 9, 9), (2, 2, 13)]
    got = result("fit", "--absorb", "lot", data=table(["lot", "x", "y"], rows))
    assert (got["levels"], got["dropped"], estimates(got)) == (2, 1, [pytest.approx(6 / 2.5)])
    assert "1.0" in notices(got)


def test_a_saved_fit_opens_but_neither_merges_nor_predicts():
    saved = DATA / "saved_v4_absorb.json"
    assert numbers(regcli.load(saved), "std_error") == pytest.approx(R["nested"]["std_error"])
    assert "--absorb" in refusal("merge", saved, saved, status=2)
    assert "--absorb" in refusal("predict", "--model", saved, "--at", "heat=1,line=A", status=2)


def test_too_many_levels_point_here():
    rows = [(f"lot{row // 2}", row % 7, row % 5) for row in range(2400)]
    assert "--absorb" in refusal("fit", "-x", "x,lot", data=table(["lot", "x", "y"], rows))


def test_a_sum_of_a_term_and_a_large_constant_of_each_level_repeats_that_term():
    frame = FRAME.assign(bonus=FRAME.hours / 3, base=2e4 * np.sqrt(np.arange(60) // 4 + 2))
    fit = regcli.fit(
        frame.assign(pay=frame.base + frame.bonus), formula="rejects ~ bonus + pay", absorb="day"
    )
    alone = regcli.fit(frame, formula="rejects ~ bonus", absorb="day")
    assert numbers(fit, "estimate") == [pytest.approx(alone.slope), None] and fit.intercept is None


def test_two_columns_are_refused():
    assert "only one" in refusal("fit", LOTS, "--absorb", "day", "--absorb", "line", status=2)
