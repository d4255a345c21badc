"""regcli diagnose: the verdicts."""

import shlex

import numpy as np
import pytest
from scipy import stats
from support import DATA, PARTS, SO2, STANDARDS, notices, refusal, result, table, text


def codes(document):
    return [finding["code"] for finding in document["findings"]]


@pytest.mark.parametrize(
    ("number", "code", "line"),
    [(1, "sound", None), (2, "curvature", None), (3, "outliers", 4), (4, "leverage", 9)],
)
def test_anscombe(number, code, line):
    got = result("diagnose", DATA / "anscombe.csv", "-x", f"x{number}", "-y", f"y{number}")
    assert codes(got) == [code]
    if line:
        assert f"line {line} " in got["findings"][0]["message"]
        assert got["influential"][0]["line"] == line


def test_the_hourly_readings_are_autocorrelated():
    got = result("diagnose", SO2)
    assert (codes(got), round(got["durbin_watson"], 2)) == (["autocorrelation"], 0.21)
    assert "p-values are too small" in got["findings"][0]["message"]


def simulated(rows, noise, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 10, rows).round(3)
    return table("xy", zip(x.tolist(), (2 * x + noise(rng, x)).round(3).tolist()))


def test_sound_data_raises_no_alarm():
    assert codes(result("diagnose", PARTS)) == ["sound"]
    assert codes(result("diagnose", data=simulated(300_000, lambda rng, x: rng.normal(size=len(x))))) == [
        "sound"
    ]
    verdicts = [
        codes(result("diagnose", data=simulated(40, lambda rng, x: rng.normal(size=40), seed)))
        for seed in range(60)
    ]
    assert verdicts.count(["sound"]) >= 54


@pytest.mark.parametrize(
    ("code", "noise"),
    [
        ("spread", lambda rng, x: rng.normal(0, x)),
        ("not_normal", lambda rng, x: rng.exponential(size=len(x))),
        ("curvature", lambda rng, x: rng.normal(x**2 / 5)),
        ("alternating", lambda rng, x: np.diff(rng.normal(size=len(x) + 1))),
    ],
)
def test_each_fault_is_named(code, noise):
    assert codes(result("diagnose", data=simulated(2000, noise))) == [code]


def test_collinear_terms_but_not_powers():
    rng = np.random.default_rng(1)
    a = rng.uniform(10, 11, 50)
    data = table("aby", np.c_[a, a + rng.normal(0, 0.01, 50), a + rng.normal(0, 0.1, 50)].round(4))
    assert codes(result("diagnose", data=data)) == ["collinear"]
    assert codes(result("diagnose", "-x", "a", "--degree", 2, data=data)) == ["sound"]


def test_the_suggested_command_cures_the_fault():
    (finding, *_) = result("diagnose", STANDARDS, "--na", "not set")["findings"]
    words = shlex.split(finding["command"])[1:]
    assert finding["code"] == "curvature" and "not set" in words
    assert "curvature" not in codes(result(*words))


def test_jarque_bera():
    residuals = [row["residual"] for row in result("residuals", PARTS)["rows"]]
    got = result("diagnose", PARTS)["jarque_bera"]
    assert [got["statistic"], got["p_value"]] == pytest.approx(list(stats.jarque_bera(residuals)), rel=1e-11)


def test_what_cannot_be_tested():
    got = result("diagnose", PARTS)
    assert got["lack_of_fit"] is None and "repeated x values" in notices(got)
    assert "no residuals" in refusal("diagnose", data="x,y\n1,2\n2,4\n3,6\n")
    assert "too few rows" in text("diagnose", data="x,y\n1,2\n2,4\n3,7\n")
