"""Robust errors by group and in batches. test_against_r.py holds them to R's."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from support import (
    PARTS,
    PARTS_HEADER,
    PARTS_ROWS,
    blocks_of,
    result,
    table,
    text,
)


@pytest.mark.parametrize("option", [["--robust", "hac"], ["--cluster", "moisture"]])
def test_a_covariance_is_each_groups_own_and_is_saved(tmp_path, option):
    words = "-y", "size", "-x", "speed", *option
    for group in result("fit", PARTS, *words, "-g", "line")["groups"]:
        rows = [row for row in PARTS_ROWS if row[3] == group["group"]["line"]]
        alone = result("fit", *words, data=table(PARTS_HEADER, rows))
        assert group["wald"] == pytest.approx(alone["wald"])
    text("fit", PARTS, *words, "--save", tmp_path / "fit.json")
    (point,) = result("predict", "--model", tmp_path / "fit.json", "--at", 0)["predictions"]
    assert point["conf_low"] == pytest.approx(result("fit", PARTS, *words)["coefficients"][0]["conf_low"])


def test_few_clusters_are_pointed_out():
    assert (
        "only 3 clusters"
        in result("fit", PARTS, "-x", "speed", "--cluster", "line")["notices"][-1]["message"]
    )


def sandwich_errors(x, y, weights_of_pairs):
    """`weights_of_pairs[i, j]` says how much the product of two rows' scores counts."""
    design = np.c_[np.ones(len(x)), x]
    bread = np.linalg.inv(design.T @ design)
    scores = design * (y - design @ bread @ design.T @ y)[:, None]
    return np.sqrt(np.diag(bread @ scores.T @ weights_of_pairs @ scores @ bread))


@pytest.mark.parametrize("held", [40, 1 << 22])
@pytest.mark.parametrize("by", [[], ["-g", "g"]])
def test_newey_west_and_clusters_in_interleaved_groups(held, by):
    rng = np.random.default_rng(11)
    frame = pd.DataFrame({"g": rng.choice(4, 900, p=[0.7, 0.2, 0.09, 0.01]), "c": rng.choice(30, 900)})
    frame[["x", "y"]] = rng.normal(size=(900, 2)).cumsum(axis=0).round(3)
    words, data = ["fit", "-x", "x", "-y", "y", *by], frame.to_csv(index=False)
    with (
        blocks_of(9000),
        mock.patch("regcli.estimate.sandwich._MOST_SCORES_HELD", held),
        mock.patch("regcli.estimate.evaluator._MOST_ROWS", 64),
    ):
        hac, clustered = (
            result(*words, *more, data=data) for more in (["--robust", "hac"], ["--cluster", "c"])
        )
    fits = zip(hac["groups"], clustered["groups"]) if by else [(hac, clustered)]
    for (by_lags, by_cluster), (_, rows) in zip(
        fits, frame.groupby(frame.g * bool(by), sort=False), strict=True
    ):
        n, count, c = len(rows), rows.c.nunique(), rows.c.to_numpy()
        apart = np.abs(np.arange(n)[:, None] - np.arange(n))
        bartlett = np.maximum(1 - apart / (int(4 * (n / 100) ** (2 / 9)) + 1), 0) * n / (n - 2)
        together = (c[:, None] == c) * count / (count - 1) * (n - 1) / (n - 2)
        for fit, weights in ((by_lags, bartlett), (by_cluster, together)):
            errors = sandwich_errors(rows.x.to_numpy(), rows.y.to_numpy(), weights)
            assert [each["std_error"] for each in fit["coefficients"]] == pytest.approx(errors)
