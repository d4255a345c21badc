"""--family, against R's glm."""

import json
import pickle
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import DATA, SAMPLES, blocks_of, estimates, notices, refusal, result, table, text

import regcli

R = json.loads((DATA / "families.json").read_text())
LOTS = SAMPLES / "lots.csv"
FRAME = pd.read_csv(LOTS)
MODELS = {
    "labels": {"formula": "audit ~ heat + line", "family": "logistic"},
    "trials": {"formula": "rejects ~ heat + line", "family": "logistic", "trials": "made"},
    "counts": {"formula": "stops ~ heat + line + offset(log(hours))", "family": "poisson"},
}
each_model = pytest.mark.parametrize("name", MODELS)


def close(expected):
    return pytest.approx(expected, rel=1e-7)


def numbers(coefficients, key="estimate"):
    return [getattr(each, key) for each in coefficients]


@each_model
def test_the_fit(name):
    with blocks_of(500):
        fit = regcli.fit(LOTS, **MODELS[name])
    for key in ("estimate", "std_error"):
        assert numbers(fit.coefficients, key) == close(R[name][key])
    for key in ("deviance", "null_deviance", "aic", "bic"):
        assert getattr(fit, key) == close(R[name][key])
    assert numbers(fit.terms, "statistic") == close([R[name]["first_term"], R[name]["last_term"]])
    assert fit.p_value == close(stats.chi2.sf(R[name]["null_deviance"] - R[name]["deviance"], 3))
    assert fit.coefficients["heat"].ratio == close(np.exp(R[name]["estimate"][1]))
    assert pickle.loads(pickle.dumps(fit)).to_dict() == fit.to_dict()


@each_model
def test_robust_errors(name):
    assert numbers(regcli.fit(FRAME, **MODELS[name], robust="hc3").coefficients, "std_error") == close(
        R[name]["hc3"]
    )
    assert numbers(regcli.fit(LOTS, **MODELS[name], cluster="day").coefficients, "std_error") == close(
        R[name]["cluster"]
    )


@each_model
def test_residuals(name):
    rows = regcli.residuals(LOTS, **MODELS[name], influence=True).to_pandas()
    for key in ("residual", "pearson_residual", "leverage", "std_residual", "cooks_d"):
        assert rows[key].tolist() == pytest.approx(R[name][key], rel=1e-6)
    worst = regcli.diagnose(LOTS, **MODELS[name]).influential[0]
    assert (worst.line, worst.cooks_d) == (
        np.argmax(R[name]["cooks_d"]) + 2,
        pytest.approx(max(R[name]["cooks_d"])),
    )


@each_model
def test_predictions_from_a_saved_fit(name, tmp_path):
    regcli.fit(LOTS, **MODELS[name], save=tmp_path / "fit.json")
    point = "heat=190,line=B" + ",hours=8" * (name == "counts")
    (got,) = result("predict", "--model", tmp_path / "fit.json", "--at", point)["predictions"]
    assert [got[key] for key in ("fitted", "conf_low", "conf_high")] == close(R[name]["predicted"])


def test_a_saved_family_still_opens_and_gives_a_rate():
    got = result("predict", "--model", DATA / "saved_v4_family.json", "--at", "heat=190,line=B")
    assert got["predictions"][0]["fitted"] == close(
        R["counts"]["predicted"][0] / 8
    ) and "one unit" in notices(got)


def test_a_timestamp_as_x():
    fit = regcli.fit(FRAME.assign(heat=FRAME.heat + 1_700_000_000), **MODELS["trials"])
    for key in ("estimate", "std_error"):
        assert numbers(fit.coefficients, key)[1:] == close(R["trials"][key][1:])


def test_counts_of_each_outcome_are_trials():
    long = pd.concat(
        [FRAME.assign(y=1, n=FRAME.rejects), FRAME.assign(y=0, n=FRAME.made - FRAME.rejects)],
        ignore_index=True,
    )
    fit = regcli.fit(long, formula="y ~ heat + line", counts="n", family="logistic")
    assert numbers(fit.coefficients, "std_error") == close(R["trials"]["std_error"])


def test_a_start_from_a_few_rows_changes_nothing():
    with mock.patch("regcli.estimate.families.observations._ROWS_FOR_A_START", 12):
        assert numbers(regcli.fit(LOTS, **MODELS["trials"]).coefficients) == close(R["trials"]["estimate"])


def test_the_event_is_stated_and_can_be_chosen():
    assert regcli.fit(LOTS, **MODELS["labels"]).event == "pass"
    fit = regcli.fit(LOTS, formula='I(audit == "fail") ~ heat + line', family="logistic")
    assert numbers(fit.coefficients) == close(-np.array(R["labels"]["estimate"]))
    assert "odds of audit = fail" in str(fit)


def test_a_term_that_repeats_another_has_no_estimate():
    fit = regcli.fit(
        FRAME.assign(twice=2 * FRAME.heat), formula="audit ~ heat + twice + line", family="logistic"
    )
    found = numbers(fit.coefficients)
    assert found.pop(2) is None and found == close(R["labels"]["estimate"])


def test_hypotheses_are_z_and_chi_squared():
    fit = regcli.fit(LOTS, **MODELS["trials"], test=["heat = 0.05", "line[B] = 0, line[C] = 0"])
    z = (R["trials"]["estimate"][1] - 0.05) / R["trials"]["std_error"][1]
    both = np.array(R["trials"]["estimate"][2:])
    square = both @ np.linalg.solve(fit.covariance[2:, 2:], both)
    assert numbers(fit.tests, "statistic") == pytest.approx([z, square], rel=1e-5)
    assert numbers(fit.tests, "p_value") == pytest.approx(
        [2 * stats.norm.sf(abs(z)), stats.chi2.sf(square, 2)], rel=1e-4
    )


def test_the_verdict_allows_for_overdispersion():
    fit = regcli.fit(LOTS, formula="made ~ heat + line", family="poisson")
    assert numbers(fit.quasi, "std_error") == close(R["quasi"]["std_error"])
    assert fit.p_value == close(R["quasi"]["p_value"]) and "widened" in str(fit)


def test_groups_fit_alone_and_one_that_is_separated_says_so():
    frame = FRAME.assign(y=np.where(FRAME.line == "C", FRAME.heat > 170, FRAME.audit == "pass") * 1)
    groups = regcli.fit(frame, x="heat", y="y", by="line", family="logistic").groups
    alone = regcli.fit(frame[frame.line == "A"], x="heat", y="y", family="logistic")
    assert numbers(groups["A"].coefficients) == close(numbers(alone.coefficients))
    assert (groups["C"].reason, numbers(groups["C"].coefficients)) == ("separated", [None, None])


def test_the_dose_for_a_probability():
    words = LOTS, "-y", "rejects", "-x", "heat", "--trials", "made", "--family", "logistic"
    intercept, slope = estimates(result("fit", *words))
    got = result("calibrate", *words, "--signal", "0.05,0.1")["estimates"]
    assert [each["x"] for each in got] == close(
        [(np.log(p / (1 - p)) - intercept) / slope for p in (0.05, 0.1)]
    )
    assert "proportion of rejects" in text("plot", *words)


def test_a_bend_is_found():
    x = np.tile(np.arange(10), 6)
    y = np.random.default_rng(0).poisson(np.exp(3 - 0.1 * (x - 4) ** 2))
    assert regcli.fit(x, y, family="poisson").findings[0].code == "curvature"


@pytest.mark.parametrize(
    ("family", "rows", "message"),
    [
        ("logistic", [(x, x % 3, "ab"[x % 2], int(x > 5)) for x in range(12)], "x separates"),
        (
            "logistic",
            [(min(x, 5) + (x > 7), x % 3, "ab"[x % 2], int(x > 5)) for x in range(12)],
            "x separates",
        ),
        (
            "logistic",
            [(x % 7, x % 5, "abc"[x % 3], int(x % 3 < 2 and x % 2)) for x in range(60)],
            "g[c] separates",
        ),
        ("poisson", [(x % 7, x % 5, "abc"[x % 3], x % 4 * (x % 3 < 2)) for x in range(60)], "g[c] separates"),
        ("logistic", [(x, x % 3, "ab"[x % 2], 1) for x in range(12)], "same outcome"),
        ("logistic", [(x, x % 3, "ab"[x % 2], 1 + x % 2) for x in range(12)], "not 0 or 1"),
        ("logistic", [(x, x % 3, "ab"[x % 2], ["OK", "NG", "ok"][x % 3]) for x in range(12)], "two labels"),
        ("poisson", [(x, x % 3, "ab"[x % 2], x / 2) for x in range(12)], "not a count"),
    ],
)
def test_refusals(family, rows, message):
    assert message in refusal(
        "fit", "--family", family, "--formula", "y ~ x + z + g", data=table("xzgy", rows)
    )


def test_every_other_number_allows_for_overdispersion_too():
    words = LOTS, "--formula", "made ~ heat + line", "--family", "poisson"
    assert float(text("fit", *words, "--get", "heat.std_error")) == close(R["quasi"]["std_error"][1])
    (got,) = result("predict", *words, "--at", "heat=0,line=A")["predictions"]
    assert np.log(got["conf_high"] / got["fitted"]) == close(
        stats.t.ppf(0.975, 56) * R["quasi"]["std_error"][0]
    )


def test_one_event_where_none_was_expected_is_not_overdispersion():
    y = [1, 0, 0, 0, 0, 1, 4, 10, 16, 19, 20, 20]
    fit = regcli.fit(np.arange(12), y, trials=[20] * 12, family="logistic")
    assert fit.dispersion > 2 and fit.quasi is None


def test_a_misfit_with_few_rows_gives_no_verdict():
    data = table(["dose", "n", "y"], [(dose, 10_000, y) for dose, y in enumerate([100, 2000, 3000, 3300])])
    assert "no verdict" in text("fit", "--family", "logistic", "--trials", "n", data=data)


def test_the_response_and_its_event_are_not_guessed():
    rows = [(x, ["OK", "NG", "ng"][x % 3], x % 2) for x in range(12)]
    data = table(["heat", "result", "shift"], rows)
    assert "-y" in refusal("fit", "--family", "logistic", data=data)
    assert "one spelling" in refusal(
        "fit", "--family", "logistic", "--formula", 'I(result == "NG") ~ heat', data=data
    )


def test_a_part_of_an_offset_is_not_enough():
    words = LOTS, "--formula", "stops ~ heat + offset(log(hours) + log(made))", "--family", "poisson"
    assert "also needs hours" in refusal("predict", *words, "--at", "heat=160,made=50", status=2)


def test_each_terms_test_allows_for_overdispersion():
    fit = regcli.fit(LOTS, formula="made ~ heat + line", family="poisson")
    line = fit.terms["line"]
    assert line.p_value == close(stats.f.sf(line.deviance / 2 / fit.dispersion, 2, 56))


def test_a_near_separation_is_named_and_a_steep_curve_is_not():
    x = [*range(101), 50.01]
    near = regcli.fit(x, [*(int(each >= 50) for each in range(101)), 0], family="logistic")
    steep = regcli.fit(range(8), [0, 0, 1, 6, 15, 19, 20, 20], trials=[20] * 8, family="logistic")
    assert "nearly_separated" in near.findings and "nearly_separated" not in steep.findings


def test_a_wald_interval_that_disagrees_is_pointed_out():
    # In this 2×2 table the likelihood ratio is 2·Σ O·ln(O/E) = 4.07 (p = 0.044), and Wald's z is 1.80.
    rows = [(0, 1, 10), (1, 5, 10)]
    data = table("xy", [(x, int(case < events)) for x, events, n in rows for case in range(n)])
    report = " ".join(text("fit", "--family", "logistic", data=data).split())
    assert "significant at the 5% level" in report and "The interval is Wald's" in report
