"""Models agree with R's lm, predict, car, lmtest and sandwich to nine digits."""

import numpy as np
import pytest
from support import HALD, PARTS, REFERENCE, STANDARDS, blocks_of, result, text

KEYS = "estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high"
POINTS = "--at", "speed=52,grain=5,moisture=11,line=B", "--at", "speed=70,grain=3,moisture=12,line=C"


@pytest.fixture(params=REFERENCE["models"], ids=lambda model: f"{model['formula']} {model['weights'] or ''}")
def model(request):
    weights = ["--weights", request.param["weights"]] if request.param["weights"] else []
    with blocks_of(200):
        yield [PARTS, "--formula", request.param["formula"], *weights], request.param


def agree(got, want):
    np.testing.assert_allclose(got, want, rtol=1e-9)


def test_fit(model):
    words, want = model
    got = result("fit", *words)
    agree([[item[key] for key in KEYS] for item in got["coefficients"]], want["coefficients"])
    for key in ("r_squared", "adj_r_squared", "residual_sd", "aic", "bic"):
        agree(got[key], want[key])
    agree(got["anova"][0]["statistic"], want["f"])


@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3"])
def test_robust(model, kind):
    words, want = model
    got = result("fit", *words, "--robust", kind.lower())
    agree([item["std_error"] for item in got["coefficients"]], want["robust"][kind])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("hc3", ["--robust", "hc3"]),
        ("hac", ["--robust", "hac"]),
        ("hac_7", ["--robust", "hac", "--lags", 7]),
        ("cluster", ["--cluster", "batch"]),
    ],
)
def test_every_test_follows_the_covariance(model, name, options):
    (_, *words), want = model
    header, *rows = PARTS.read_text().splitlines()
    data = "\n".join([f"batch,{header}", *(f"{row.split('.')[0]},{row}" for row in rows)])
    got, want = result("fit", *words, *options, data=data), want["sandwiches"][name]
    ours = {
        "std_errors": [item["std_error"] for item in got["coefficients"]],
        "wald": got["wald"]["statistic"],
        "term_f": [item["statistic"] for item in got["terms"]],
    }
    for key, value in ours.items():
        np.testing.assert_allclose(value, want[key], rtol=1e-6 if key != "std_errors" else 1e-8, err_msg=key)


def test_predict(model):
    words, want = model
    got = result("predict", *words, *POINTS)["predictions"]
    keys = "fitted", "conf_low", "conf_high", "pred_low", "pred_high"
    agree([[item[key] for key in keys] for item in got], want["predictions"])
    assert [item["extrapolated"] for item in got] == [False, True]


def test_influence(model):
    words, want = model
    lines = text("residuals", *words, "--influence").splitlines()[1:5]
    agree([list(map(float, line.split(",")[5:])) for line in lines], want["rows"])


def test_diagnose(model):
    words, want = model
    got = result("diagnose", *words)
    ours = {
        "press": got["press"],
        "term_ss": [item["ss"] for item in got["terms"]],
        "term_f": [item["statistic"] for item in got["terms"]],
        "term_p": [item["p_value"] for item in got["terms"]],
        "vif": [item["vif"] for item in got["terms"]],
        "durbin_watson": got["durbin_watson"],
        "breusch_pagan": [got["breusch_pagan"][key] for key in ("statistic", "p_value")],
    }
    for key, value in ours.items():
        if want[key] is not None:
            agree(value, want[key])
    if want["reset"] is not None:
        # R cubes the fitted values without centring them, which costs it digits.
        assert got["curvature"]["statistic"] == pytest.approx(want["reset"], rel=1e-6)


def test_lack_of_fit():
    got = result("diagnose", STANDARDS)["lack_of_fit"]
    agree([got["statistic"], got["p_value"]], REFERENCE["lack_of_fit"])


@pytest.mark.parametrize("name", REFERENCE["steps"])
def test_step(name):
    method, criterion = name.split("_")
    assert (
        result("select", HALD, "--method", method, "--criterion", criterion)["selected"]
        == REFERENCE["steps"][name]
    )
