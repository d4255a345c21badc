"""A category of many levels is eliminated apart from the rest.

NumPy on its dummy columns is the reference.
"""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import leaves

import regcli

RNG = np.random.default_rng(21)
FRAME = pd.DataFrame(
    {"g": [f"g{code:02}" for code in RNG.integers(0, 40, 600)], "h": RNG.choice([*"abc"], 600)}
)
EFFECTS = FRAME.g.str[1:].astype(int) % 7
FRAME["x"] = (RNG.normal(size=600) + EFFECTS / 3).round(2)
FRAME["z"] = RNG.normal(size=600).round(2)
FRAME["w"] = RNG.integers(1, 5, 600)
FRAME["y"] = (EFFECTS + 2 * FRAME.x + RNG.normal(size=600)).round(2)
ORDERS = [["x", "g", "h"], ["g", "x", "z"], ["h", "z", "g"]]


def dummies(terms, intercept=True):
    columns = [np.ones((len(FRAME), int(intercept)))]
    for term in terms:
        if term in "gh":
            columns.append(pd.get_dummies(FRAME[term], drop_first=intercept).to_numpy(float))
            intercept = True
        else:
            columns.append(FRAME[[term]].to_numpy())
    return np.hstack(columns)


def squares(design, roots=1):
    design, y = design * np.reshape(roots, (-1, 1)), FRAME.y * roots
    return np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2)


@pytest.mark.parametrize("terms", ORDERS)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weights", [None, "w"])
def test_coefficients_leverage_and_intervals(terms, intercept, weights):
    fit = regcli.fit(FRAME, "y", x=terms, intercept=intercept, weights=weights)
    design, w = dummies(terms, intercept), FRAME.w.to_numpy() if weights else np.ones(len(FRAME))
    inverse, df = np.linalg.inv(design.T * w @ design), len(design) - design.shape[1]
    beta, variance = inverse @ (design.T * w) @ FRAME.y, squares(design, np.sqrt(w)) / df
    assert [each.estimate for each in fit.coefficients] == pytest.approx(beta)
    assert fit.covariance == pytest.approx(variance * inverse)
    leverage = np.einsum("ij,jk,ik->i", design, inverse, design)
    assert fit.residuals(influence=True)["leverage"] == pytest.approx(leverage * w)
    margin = stats.t.isf(0.025, df) * np.sqrt(variance * leverage)
    assert fit.predict(FRAME)["conf_high"] == pytest.approx(design @ beta + margin)


@pytest.mark.parametrize("terms", ORDERS)
def test_term_tests_and_inflation(terms):
    whole, correlations = squares(dummies(terms)), np.corrcoef(dummies(terms)[:, 1:].T)
    owners = np.repeat(terms, [dummies([term]).shape[1] - 1 for term in terms])
    for term, got in zip(terms, regcli.diagnose(FRAME, "y", x=terms).terms, strict=True):
        assert got.ss == pytest.approx(squares(dummies([each for each in terms if each != term])) - whole)
        own, others = (
            np.linalg.det(correlations[part][:, part]) for part in (owners == term, owners != term)
        )
        assert got.vif == pytest.approx(own * others / np.linalg.det(correlations))


@pytest.mark.parametrize("method", ["stepwise", "forward", "backward", "all"])
def test_selection_finds_the_true_terms(method):
    got = regcli.select(FRAME, "y", x=["z", "g", "h", "x"], method=method, criterion="bic")
    assert got.selected == ["g", "x"]
    assert got.fit.anova[1].ss == pytest.approx(squares(dummies(["g", "x"])))


@pytest.mark.parametrize("formula", ["y ~ level + g + x", "y ~ g + level + x", "y ~ g*x", "y ~ g + z"])
def test_nothing_depends_on_taking_it_apart(formula):
    frame = FRAME.assign(level=EFFECTS)
    frame.loc[17, "y"] += 12

    def everything():
        fit = regcli.fit(frame, formula=formula)
        return leaves([fit.to_dict(), fit.diagnose().to_dict()])

    apart = everything()
    with mock.patch("regcli.estimate.fitted._LARGE_CATEGORY", 10_000):
        assert apart == pytest.approx(everything())


def test_it_is_saved_and_merged(tmp_path):
    for name, rows in (("a", FRAME[:50]), ("b", FRAME[50:])):
        regcli.fit(rows, "y", x=["x", "g"], save=tmp_path / name)
    merged = regcli.merge([tmp_path / "a", tmp_path / "b"])
    beta = np.linalg.lstsq(dummies(["x", "g"]), FRAME.y)[0]
    assert [each.estimate for each in merged.coefficients] == pytest.approx(beta)
