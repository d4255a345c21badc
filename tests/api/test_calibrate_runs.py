"""calibrate on a whole run, against the textbook's formulas and SciPy's roots."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from support import SAMPLES, blocks_of, notices, refusal, result, table, text

import regcli

X, Y = np.array([0, 1, 2, 5, 10, 20]), np.array([0.002, 0.105, 0.198, 0.51, 0.99, 2.03])
HEADER = ["id", "conc", "area", "dilution"]
STANDARDS = [(f"S{x}", x, y, "") for x, y in zip(X, Y)]
UNKNOWNS = [
    ("U1", "", 0.35, ""),
    ("U2", "", 1.44, 10),
    ("U1", "", 0.36, 1),
    ("U2", "", 0.7, 20),
    ("", "", 3.2, 1),
]
RUN, NAMING = table(HEADER, STANDARDS + UNKNOWNS), ("--id", "id", "--dilution", "dilution")


def read_back(signals, x=X, y=Y):
    """With no signals, the x of zero signal."""
    slope, intercept = np.polyfit(x, y, 1)
    sd = np.sqrt(((y - intercept - slope * x) ** 2).sum() / (len(x) - 2))
    found = ((np.mean(signals) if signals else 0) - intercept) / slope
    own = 1 / len(signals) if signals else 0
    return found, sd / slope * np.sqrt(own + 1 / len(x) + (found - x.mean()) ** 2 / (len(x) * x.var()))


def found(document):
    return np.array([(each["x"], each["std_error"]) for each in document["estimates"]])


def test_samples_are_joined_by_name_and_dilution():
    with blocks_of(30):
        got = result("calibrate", *NAMING, data=RUN)
    expected = np.array([read_back(each) for each in ([0.35, 0.36], [1.44], [0.7], [3.2])]) * [
        [1],
        [10],
        [20],
        [1],
    ]
    assert found(got) == pytest.approx(expected)
    assert [(each["id"], each["line"], each["flags"]) for each in got["estimates"]] == [
        ("U1", 8, []),
        ("U2", 9, []),
        ("U2", 11, []),
        (None, 12, ["extrapolated"]),
    ]
    singly = [read_back([each])[0] for each in (0.35, 0.36)]
    assert got["estimates"][0]["cv"] == pytest.approx(100 * stats.variation(singly, ddof=1))
    assert (got["account"]["samples"], got["account"]["missing"], got["notices"]) == (5, 0, [])


def test_samples_apart_and_a_saved_fit_give_the_same(tmp_path):
    samples, saved = tmp_path / "samples.csv", tmp_path / "line.json"
    samples.write_text(table(["id", "area", "dilution"], [(row[0], *row[2:]) for row in UNKNOWNS]))
    expected, standards = found(result("calibrate", *NAMING, data=RUN)), table(HEADER[1:3], zip(X, Y))
    assert found(result("calibrate", "--new", samples, *NAMING, data=standards)) == pytest.approx(expected)
    text("fit", "--save", saved, data=standards)
    assert found(result("calibrate", "--model", saved, samples, *NAMING)) == pytest.approx(expected)


def test_a_saved_fit_remembers_that_it_has_no_limits(tmp_path):
    regcli.fit(SAMPLES / "assay.csv", save=tmp_path / "fan.json")
    assert regcli.calibrate(model=tmp_path / "fan.json", signal=1).lod is None


def test_replicates_in_columns():
    rows = [*((x, y, y + 0.01) for x, y in zip(X, Y)), ("", 0.35, 0.36), ("", "", 0.5)]
    got = result("calibrate", "-x", "conc", "-y", "a,b", data=table(["conc", "a", "b"], rows))
    both = np.tile(X, 2), np.append(Y, Y + 0.01)
    assert found(got) == pytest.approx(np.array([read_back([0.35, 0.36], *both), read_back([0.5], *both)]))


def test_each_group_reads_its_own_curve():
    rows = [(name, x, y * factor) for name, factor in (("Cu", 1), ("Zn", 2)) for x, y in zip(X, Y)]
    rows += [("Zn", "", 1), ("Cu", "", 1), ("Pb", "", 1), ("Zn", "", 2)]
    data = table(["metal", "conc", "area"], rows)
    got = result("calibrate", "-g", "metal", data=data)
    expected = [read_back([0.5])[0], read_back([1])[0], None, read_back([1])[0]]
    assert [each["x"] for each in got["estimates"]] == pytest.approx(expected)
    assert got["groups"][0]["lod"] == pytest.approx(got["groups"][1]["lod"]) and got["groups"][2]["reason"]
    assert text("calibrate", "-g", "metal", "--format", "csv", data=data).startswith("metal,line,x,")


def test_standard_addition():
    x, y = np.array([0, 2, 4, 6, 8]), np.array([0.215, 0.338, 0.471, 0.589, 0.722])
    amount, error = read_back([], x, y)
    got = result("calibrate", "--addition", data=table(["added", "signal"], zip(x, y)))
    assert found(got)[0] == pytest.approx([-amount, error])
    assert got["estimates"][0]["conf_high"] == pytest.approx(-amount + stats.t.ppf(0.975, 3) * error)


def test_an_immunoassay_inverts_its_band():
    sheet = pd.read_csv(SAMPLES / "elisa.csv")
    standards = sheet.dropna(subset="conc")

    def curve(x, bottom, top, ec50, hill):
        return bottom + (top - bottom) * x**hill / (x**hill + ec50**hill)

    best, covariance = optimize.curve_fit(
        curve, standards.conc, standards.od, [0, 3, 400, 1], standards.od, xtol=1e-14, ftol=1e-14
    )
    variance = ((1 - curve(standards.conc, *best) / standards.od) ** 2).sum() / 14
    signal = sheet.od[sheet["sample"] == "P02"].mean()

    def upper_edge(x):
        slopes = optimize.approx_fprime(best, lambda each: curve(x, *each), best * 1e-7)
        return curve(x, *best) + stats.t.ppf(0.975, 14) * np.sqrt(
            slopes @ covariance @ slopes + variance * signal**2 / 2
        )

    got = regcli.calibrate(sheet, curve="4pl", weights="1/y^2", id="sample", dilution="dilution")
    assert got.estimates["P02"].x == pytest.approx(
        10 * optimize.brentq(lambda x: curve(x, *best) - signal, 1, 5000)
    )
    assert got.estimates["P02"].conf_low == pytest.approx(
        10 * optimize.brentq(lambda x: upper_edge(x) - signal, 1, 5000), rel=1e-5
    )
    assert curve(got.lod, *best) == pytest.approx(best[0] * (1 + 3.3 * np.sqrt(variance)), rel=1e-6)
    assert "replicates_disagree" in got.estimates["P05"].flags


def test_a_signal_off_the_curve_spares_the_others():
    got = result(
        "calibrate",
        SAMPLES / "elisa.csv",
        "-x",
        "conc",
        "-y",
        "od",
        "--curve",
        "4pl",
        "--signal",
        9,
        "--signal",
        1,
        "--signal",
        0,
    )
    high, fine, low = got["estimates"]
    assert (high["x"], high["flags"], low["x"], low["flags"][0]) == (
        None,
        ["extrapolated", "unbounded"],
        None,
        "below_lod",
    )
    assert 125 < fine["x"] < 250 and "2 samples have no value" in notices(got)


def test_weights_are_compared_by_their_summed_error():
    x, y = pd.read_csv(SAMPLES / "assay.csv").to_numpy().T
    lines = [np.polyfit(x, y, 1, w=x**-power) for power in (0, 0.5, 1)]
    errors = [100 * np.abs((y - intercept) / slope / x - 1).sum() for slope, intercept in lines]
    weightings = result("calibrate", SAMPLES / "assay.csv")["weightings"]
    assert [each["relative_error"] for each in weightings] == pytest.approx(errors)
    assert [each["weights"] for each in weightings if each["best"]] == ["1/conc^2"]


def test_dilutions_are_not_lost_in_silence():
    assert "--dilution dilution" in notices(result("calibrate", "-x", "conc", "-y", "area", data=RUN))
    assert "write 10" in refusal("calibrate", *NAMING, data=RUN + "U9,,0.5,0.1\n")
    assert "--dilution" in refusal("calibrate", "--dilution", "dilution", "--signal", 1, data=RUN, status=2)


def test_a_condition_on_x_chooses_among_the_standards():
    got = result("calibrate", *NAMING, "--where", "conc < 20 and area < 3", data=RUN)
    assert len(got["estimates"]) == 3 and found(got)[0] == pytest.approx(
        read_back([0.35, 0.36], X[:-1], Y[:-1])
    )


def test_a_dilution_that_is_unclear_is_refused():
    assert "1:10" in refusal("calibrate", *NAMING, data=RUN + "U9,,0.5,1:10\n")
    assert "U2 has a dilution" in refusal("calibrate", *NAMING, data=RUN + "U2,,1.4,\n")


@pytest.mark.parametrize("cell", ["10x", "×10", "10倍", "1/10", "10.0"])
def test_the_spellings_of_a_dilution(cell):
    got = result("calibrate", *NAMING, data=RUN + f"U9,,0.5,{cell}\n")
    assert found(got)[-1, 0] == pytest.approx(10 * read_back([0.5])[0])


def test_a_named_sample_with_no_signal_keeps_its_row():
    last = result("calibrate", *NAMING, data=RUN + "U9,,,2\n")["estimates"][-1]
    assert (last["id"], last["x"], last["replicates"]) == ("U9", None, 0)


def test_an_internal_standard():
    rows = [*((x, 50 * y * (1 + x % 3), 50 * (1 + x % 3)) for x, y in zip(X, Y)), ("", 20, 40)]
    got = result("calibrate", "--formula", "area/inner ~ conc", data=table(["conc", "area", "inner"], rows))
    assert found(got)[0] == pytest.approx(read_back([0.5]))


@pytest.mark.parametrize(("blank", "warned"), [(0, False), (3, True)])
def test_a_negative_amount_by_standard_addition(blank, warned):
    rows = [
        (x, round(2 + 0.5 * x - blank + noise, 3)) for x, noise in enumerate([0.01, -0.02, 0.02, 0, -0.01])
    ]
    got = result("calibrate", "--addition", data=table(["added", "signal"], rows))
    slope, intercept = np.polyfit(*zip(*rows), 1)
    assert got["estimates"][0]["x"] == pytest.approx(intercept / slope)
    assert ("below zero" in notices(got)) == warned
