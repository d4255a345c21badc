"""--curve, against NIST's certified values and SciPy given the true start."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from support import DATA, SAMPLES, blocks_of, estimates, notices, refusal, result, table, text

import regcli

NIST = json.loads((DATA / "nist_curves" / "certified.json").read_text())
ELISA = pd.read_csv(SAMPLES / "elisa.csv").dropna(subset="conc")


def sigmoid(x, bottom, top, ec50, hill, asym=1):
    with np.errstate(divide="ignore"):
        return bottom + (top - bottom) / (1 + (ec50 / x) ** hill) ** asym


def decay(x, plateau, span, k):
    return plateau + span * np.exp(-k * x)


def gauss(x, base, height, centre, width):
    return base + height * np.exp(-((x - centre) ** 2) / (2 * width**2))


EVEN, DOSES = np.linspace(0.5, 10, 30), np.append(0, np.geomspace(0.01, 100, 29))
NAMED = {
    "exp": (lambda x, a, k: a * np.exp(k * x), EVEN, [0.5, 0.2]),
    "decay": (decay, EVEN, [1, -4, 0.6]),
    "power": (lambda x, a, b: a * x**b, EVEN, [2, -0.7]),
    "mm": (lambda x, vmax, km: vmax * x / (km + x), EVEN, [5, 1.5]),
    "4pl": (sigmoid, DOSES, [0.2, 3, 0.8, -1.3]),
    "5pl": (sigmoid, DOSES, [0.2, 3, 0.8, 1.3, 0.5]),
    "gauss": (gauss, EVEN, [1, -2, 6, 0.9]),
}


def noisy(name, seed=0, sd=0.02):
    function, x, truth = NAMED[name]
    return x, function(x, *truth) + np.random.default_rng(seed).normal(0, sd, len(x))


def by_scipy(function, x, y, start, **more):
    found, covariance = optimize.curve_fit(function, x, y, start, xtol=1e-14, ftol=1e-14, **more)
    return found, covariance


def numbers(fit, key="estimate"):
    return [getattr(each, key) for each in fit.coefficients]


@pytest.mark.parametrize("name", NIST)
def test_the_certified_minimum_with_no_start(name):
    fit = regcli.fit(DATA / "nist_curves" / f"{name}.csv", curve=NIST[name]["curve"])
    # The residuals of Lanczos1 are the rounding of its 13 digits.
    assert fit.rss == pytest.approx(NIST[name]["rss"], rel=1e-2 if name == "Lanczos1" else 1e-9, abs=0)


@pytest.mark.parametrize("name", sorted(NIST.keys() - {"Lanczos1"}))
def test_the_certified_parameters_and_errors(name):
    case = NIST[name]
    fit = regcli.fit(DATA / "nist_curves" / f"{name}.csv", curve=case["curve"], guess=case["guess"])
    for key in ("estimate", "std_error"):
        assert numbers(fit, key) == pytest.approx(
            [each[key] for each in case["coefficients"]], rel=1e-7, abs=0
        )


@pytest.mark.parametrize("name", ["BoxBOD", "Eckerle4", "MGH10", "Rat43", "Thurber", "Gauss3"])
@pytest.mark.parametrize(("across", "up"), [(1e-9, 1e6), (86400, 1e-4)])
def test_units_do_not_matter(name, across, up):
    data = pd.read_csv(DATA / "nist_curves" / f"{name}.csv")
    fit = regcli.fit({"x": data.x * across, "y": data.y * up}, curve=NIST[name]["curve"])
    assert fit.rss == pytest.approx(NIST[name]["rss"] * up**2, rel=1e-7, abs=0)


@pytest.mark.parametrize("name", NAMED)
def test_named_curves(name):
    x, y = noisy(name)
    expected, covariance = by_scipy(NAMED[name][0], x, y, NAMED[name][2])
    fit = regcli.fit(x, y, curve=name)
    assert numbers(fit) == pytest.approx(expected, rel=1e-5)
    assert fit.covariance == pytest.approx(covariance, rel=1e-3, abs=1e-10)
    likelihood = stats.norm.logpdf(y, NAMED[name][0](x, *expected), np.sqrt(fit.rss / 30)).sum()
    assert fit.aic == pytest.approx(2 * (len(expected) + 1) - 2 * likelihood)
    assert not {"r_squared", "anova"} & fit.to_dict().keys() and "R²" not in str(fit) and not fit.notices
    assert (
        pickle.loads(pickle.dumps(fit)).to_dict() == fit.to_dict() == regcli.fit(x, y, curve=name).to_dict()
    )


def test_a_half_life_is_as_if_it_were_a_parameter():
    x, y = noisy("decay")
    expected, covariance = by_scipy(lambda x, c, a, half: c + a * 2 ** (-x / half), x, y, [1, -4, 1])
    fit = regcli.fit(x, y, curve="decay", test="k = 0.6")
    assert fit.get("half_life") == pytest.approx(expected[2])
    assert fit.derived["half_life"].std_error == pytest.approx(np.sqrt(covariance[2, 2]), rel=1e-5)
    k = fit.coefficients["k"]
    assert fit.tests[0].p_value == pytest.approx(2 * stats.t.sf(abs(k.estimate - 0.6) / k.std_error, 27))


def test_weights_counts_and_filters():
    x, y = noisy("mm")
    counts = np.arange(30) % 3
    rows = np.repeat(np.arange(30), counts * (x > 1))
    expected, covariance = by_scipy(NAMED["mm"][0], x[rows], y[rows], [5, 1], sigma=np.sqrt(x[rows]))
    fit = regcli.fit({"x": x, "y": y, "n": counts}, curve="mm", weights="1/x", counts="n", where="x > 1")
    assert numbers(fit) == pytest.approx(expected) and fit.covariance == pytest.approx(covariance, rel=1e-4)


def test_rows_beyond_the_sample_of_the_search_count():
    x = np.random.default_rng(1).uniform(0, 9, 5000).round(3)
    y = (decay(x, 1, 4, 0.6) + np.random.default_rng(2).normal(0, 0.3, 5000)).round(3)
    with blocks_of(4000):
        got = result("fit", "--curve", "y = a*exp(-k*t) + c", data=table(["t", "y"], zip(x, y)))
    assert estimates(got) == pytest.approx(by_scipy(decay, x, y, [1, 4, 1])[0][[1, 0, 2]])


def test_each_group_has_its_curve_or_its_reason():
    rows = [(group, *row) for seed, group in enumerate("ab") for row in zip(*noisy("4pl", seed))]
    data = table(["plate", "dose", "y"], [*rows, ("c", 1, 2), ("c", 2, 3)])
    groups = result("fit", "--curve", "4pl", "-g", "plate", data=data)["groups"]
    for seed in (0, 1):
        assert estimates(groups[seed]) == pytest.approx(
            by_scipy(sigmoid, *noisy("4pl", seed), NAMED["4pl"][2])[0], rel=1e-5
        )
    assert [each["reason"] for each in groups] == [None, None, "too_few_rows"]
    assert estimates(groups[2]) == [None] * 4
    assert "too few rows" in text("fit", "--curve", "4pl", "-g", "plate", data=data)


def test_predictions_and_residuals_follow_the_tangent_plane():
    x, y = noisy("decay")
    (plateau, span, k), covariance = by_scipy(decay, x, y, [1, -4, 1])
    fit = regcli.fit(x, y, curve="decay")
    slopes = np.array([1, np.exp(-2 * k), -2 * span * np.exp(-2 * k)])
    margin = stats.t.ppf(0.975, 27) * np.sqrt(slopes @ covariance @ slopes)
    assert fit.predict(at=2).predictions[0].conf_high == pytest.approx(decay(2, plateau, span, k) + margin)
    rows = fit.residuals(influence=True).to_pandas()
    assert rows.residual.tolist() == pytest.approx(y - decay(x, plateau, span, k), abs=1e-7)
    assert rows.leverage.sum() == pytest.approx(3)


def test_the_wrong_shape_and_a_slip_are_found():
    x, y = noisy("decay")
    assert regcli.fit(x, y, curve="power").diagnose().findings[0].code == "curvature"
    y[11] += 0.5
    assert regcli.fit(x, y, curve="decay").findings[0].code == "outliers"


def test_a_plateau_that_is_never_reached_is_said_to_be_vague():
    y = 50 * EVEN / (90 + EVEN) + np.random.default_rng(0).normal(0, 0.1, 30)
    assert "barely determine vmax, km" in notices(regcli.fit(EVEN, y, curve="mm").to_dict())


def test_a_second_minimum_is_named():
    x = np.linspace(0, 20, 61)
    y = gauss(x, 0, 1, 5, 0.7) + gauss(x, 0, 1, 15, 0.7)
    assert "other_minimum" in regcli.fit(x, y, curve="gauss").notices


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["fit", "--curve", "y = a*b*x"], 1, "cannot tell a, b apart"),
        (["fit", "--curve", "mm"], 1, "vmax"),
        (["fit", "--curve", "logit"], 2, "no curve called"),
        (["fit", "--curve", "y = a*x +"], 2, "incomplete"),
        (["fit", "--curve", "y = a x"], 2, "unexpected"),
        (["fit", "--curve", "mm", "--guess", "q=1"], 2, "vmax, km"),
        (["fit", "--curve", "mm", "--steps"], 2, "--curve"),
        (["select", "--curve", "mm"], 2, "--curve"),
    ],
)
def test_refusals(words, status, message):
    assert message in refusal(*words, status=status, data=table("xy", [(x, x * x) for x in range(1, 9)]))


def test_a_saved_curve_opens_and_does_not_merge():
    saved = DATA / "saved_v4_curve.json"
    expected, _ = by_scipy(sigmoid, ELISA.conc, ELISA.od, [0, 3, 400, 1], sigma=ELISA.od)
    got = result("predict", "--model", saved, "--at", 300)["predictions"][0]
    assert got["fitted"] == pytest.approx(sigmoid(300, *expected))
    assert "--curve" in refusal("merge", saved, saved, status=2)


def test_doses_are_drawn_on_a_logarithmic_axis_with_the_blank():
    picture = regcli.plot(ELISA, x="conc", y="od", curve="4pl")
    axes = picture.figure().axes[0]
    labels = [each.get_text() for each in axes.get_xticklabels()]
    assert labels[:3] == ["0", "20", "50"] and len(axes.collections[0].get_offsets()) == 18


def test_the_response_is_found_in_any_case():
    x, y = noisy("mm")
    assert regcli.fit({"s": x, "v": y}, curve="V = vmax*s/(km + s)").response == "v"


@pytest.mark.parametrize("seed", range(4))
def test_a_wave_is_the_slowest_that_fits_with_its_phase_in_one_turn(seed):
    x = np.arange(0, 72, 2)
    y = 10 + 3 * np.cos(2 * np.pi * (x - 6) / 24) + np.random.default_rng(seed).normal(0, 0.1, 36)
    fit = regcli.fit(x, y, curve="y = m + a*cos(2*pi*(x - peak)/t)")
    assert numbers(fit) == pytest.approx([3, 10, 6, 24], rel=0.05)


def test_a_curve_with_two_sets_of_parameters_says_so():
    y = 10 * 2 / 1.8 * (np.exp(-0.2 * EVEN) - np.exp(-2 * EVEN)) + np.random.default_rng(0).normal(
        0, 0.05, 30
    )
    assert "other_minimum" in regcli.fit(EVEN, y, curve="d*ka/(ka - ke)*(exp(-ke*x) - exp(-ka*x))").notices


def test_a_peak_in_noise_is_doubted():
    y = np.random.default_rng(2).normal(0, 1, 30)
    assert "no_pattern" in regcli.fit(EVEN, y, curve="gauss").notices


def test_an_exponential_far_from_zero_starts_at_the_first_x():
    x, y = noisy("decay")
    expected = by_scipy(decay, x - 0.5, y, [1, -4, 1])[0]
    fit = regcli.fit(x + 1999.5, y, curve="decay")
    assert numbers(fit) == pytest.approx(expected) and "(x - 2000)" in fit.formula


def test_a_broken_line():
    y = 1 + 2 * np.minimum(EVEN, 4.2)
    assert numbers(regcli.fit(EVEN, y, curve="a + b*x + b*(k - x)*(x > k)")) == pytest.approx([1, 2, 4.2])


def test_groups_of_blanks_alone_are_drawn_without_a_curve():
    assert (
        regcli.plot({"g": ["a"], "x": [0], "y": [1]}, by="g", curve="4pl").groups[0].reason == "too_few_rows"
    )


def test_e_to_a_power_is_exp():
    data = table("xy", [(x, round(5 * np.exp(-0.3 * x) + x % 3 / 50, 3)) for x in range(12)])
    powered, called = (
        result("fit", "--curve", f"y = a*{each}", data=data) for each in ("e^(-k*x)", "exp(-k*x)")
    )
    assert powered["coefficients"] == called["coefficients"]
