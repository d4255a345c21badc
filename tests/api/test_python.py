"""The Python API gives what the commands give."""

import copy
import dataclasses
import inspect
import json
import pickle
import re
import subprocess
import sys
from fractions import Fraction
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats
from support import DATA, HALD, PARTS, REFERENCE, SO2, STANDARDS, exact_fit, result, text

import regcli
from regcli.cli.commands import program

X, Y = np.loadtxt(SO2, delimiter=",", skiprows=1).T[1:]
PARTS_TABLE = np.genfromtxt(PARTS, delimiter=",", names=True, dtype=None, encoding="utf-8")
COLUMNS = {name: PARTS_TABLE[name] for name in PARTS_TABLE.dtype.names}


FRAME = pd.read_csv(PARTS)
DESIGN = np.column_stack([np.ones(45), FRAME.speed, FRAME.line == "B", FRAME.line == "C"])
MODEL = {"formula": "size ~ speed + line"}
CALLS = [
    ("fit", PARTS, {"formula": "log(size) ~ speed*line", "weights": "1/grain^2", "level": 0.9, "digits": 4}),
    ("fit", PARTS, {"by": "line", "x": "speed", "y": "size", "lang": "ja"}),
    ("fit", SO2, {"steps": True, "plot": True, "exclude": "3,5-6"}),
    ("table", SO2, {"width": 10, "start": "10,0", "steps": True}),
    ("plot", SO2, {"degree": 2}),
    ("plot", PARTS, {"by": "line", "x": "speed"}),
    ("corr", HALD, {"method": "spearman", "columns": "x1,x2,y"}),
    ("predict", PARTS, {"formula": "log(size) ~ speed", "at": "speed=99"}),
    ("predict", PARTS, {"new": PARTS, **MODEL}),
    ("residuals", PARTS, {"influence": True, **MODEL}),
    ("diagnose", PARTS, {}),
    ("select", HALD, {"method": "all", "criterion": "bic"}),
    ("calibrate", STANDARDS, {"signal": "0.8,0.82", "degree": 2}),
]


def function(command):
    return getattr(regcli, "correlation_table" if command == "table" else command)


def rules_and_tables(report):
    return [line for line in report.splitlines() if "  " in line.strip() or "─" in line]


def unworded(document):
    """Messages name keywords in Python, and flags at the command line."""
    worded = [key for key in ("findings", "notices") if key in document]
    return document | {key: [item["code"] for item in document[key]] for key in worded}


@pytest.mark.parametrize(("command", "path", "keywords"), CALLS)
def test_a_function_gives_what_its_command_does(command, path, keywords):
    words = [command, path]
    for name, value in keywords.items():
        words += [f"-{name}" if len(name) == 1 else f"--{name}", *([] if value is True else [value])]
    got, document = function(command)(path, **keywords), result(*words)
    assert unworded(got.to_dict()) == unworded(document) and list(got.to_dict()) == list(document)
    assert all(hasattr(got, key) for key in document)
    assert rules_and_tables(str(got)) == rules_and_tables(text(*words))
    assert "<table" in got._repr_html_() or "<svg" in got._repr_html_()
    if command != "table":
        assert list(got.to_pandas()) == text(*words, "--format", "csv").split("\n")[0].split(",")


@pytest.mark.parametrize("command", program.commands)
def test_every_option_is_a_keyword(command):
    options = {parameter.name for parameter in program.commands[command].params} - {"files"}
    assert options <= set(inspect.signature(function(command)).parameters)


def test_fit():
    got = regcli.fit({"so2": X, "no2": Y}, "no2")
    assert [got.intercept, got.slope] == list(map(float, exact_fit([X], Y)[0]))
    assert regcli.fit(list(X), tuple(Y)).slope == regcli.fit(x=X, y=Y).slope == got.slope
    assert json.loads(json.dumps(dataclasses.asdict(got)))["coefficients"][1]["estimate"] == got.slope
    assert got == pickle.loads(pickle.dumps(got)) == copy.deepcopy(got)
    with pytest.raises(dataclasses.FrozenInstanceError):
        got.n = 3


def test_given_y_every_other_column_is_a_predictor():
    terms = [each.term for each in regcli.fit(FRAME[["speed", "line", "size"]], "size").coefficients]
    assert terms == ["(Intercept)", "speed", "line[B]", "line[C]"]


@pytest.mark.parametrize("kind", [dict, pa.table, pd.DataFrame])
def test_a_formula_on_named_columns(kind):
    keywords = {"formula": "log(size) ~ speed*line", "weights": "1/grain^2", "robust": "hc1"}
    assert regcli.fit(kind(COLUMNS), **keywords).coefficients == regcli.fit(PARTS, **keywords).coefficients


def sandwich(robust):
    """The covariance of MODEL, by the textbook's matrices."""
    bread = np.linalg.inv(DESIGN.T @ DESIGN)
    hat = DESIGN @ bread @ DESIGN.T
    residuals = FRAME["size"].to_numpy() - hat @ FRAME["size"].to_numpy()
    squares = (residuals / (1 - hat.diagonal())) ** 2 if robust else np.full(45, residuals @ residuals / 41)
    return bread @ (DESIGN.T * squares) @ DESIGN @ bread


@pytest.mark.parametrize("robust", [None, "hc3"])
def test_predictions_follow_the_covariance_even_when_saved(robust, tmp_path):
    fit, point = regcli.fit(FRAME, robust=robust, **MODEL), np.array([1, 52, 0, 1])
    fit.save(tmp_path / "fit.json")
    for each in (fit, regcli.load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(fit))):
        assert each.covariance == pytest.approx(sandwich(robust), rel=1e-9)
        assert [c.std_error**2 for c in each.coefficients] == pytest.approx(sandwich(robust).diagonal())
        (got,) = each.predict(at={"speed": 52, "line": "C"}).predictions
        reach = stats.t.ppf(0.975, 41) * np.sqrt(point @ sandwich(robust) @ point)
        assert got.conf_high - got.fitted == pytest.approx(reach, rel=1e-9)


def test_the_covariance_of_a_timestamp_and_of_a_repeated_term():
    x, y = 1_700_000_000_000 + np.arange(5), [1, 3, 2, 5, 4]
    covariance = regcli.fit({"x": x, "twice": 2 * x}, y).covariance
    assert covariance[0, 1] == pytest.approx(float(-Fraction(12, 100) * (int(x[0]) + 2)), rel=1e-14)
    assert np.isnan(covariance[2]).all() and np.isnan(covariance[:, 2]).all()


def test_groups():
    got, alone = (
        regcli.fit(FRAME, "size", x="speed", by="line"),
        regcli.fit(FRAME[FRAME.line == "B"], "size", x="speed"),
    )
    assert got.groups["B"].coefficients == alone.coefficients and len(got.groups) == 3
    assert got.covariance_of("B") == pytest.approx(alone.covariance, rel=1e-14)
    assert got.glance().to_pandas().set_index("line").r_squared["B"] == alone.glance()[0].r_squared
    assert got.predict(at={"speed": 50, "line": "B"})["pred_low"] == alone.predict(at=50)["pred_low"]
    with pytest.raises(regcli.DataError, match="a fit for each group"):
        got.diagnose()


def test_merging_fits_parts_and_files(tmp_path):
    path = tmp_path / "one.json"
    part = regcli.fit(FRAME[:1], save=path, **MODEL)
    rest = regcli.fit(FRAME[1:], robust="hc3", **MODEL)
    for first in (part, path, regcli.load(path)):
        merged = regcli.merge([first, rest])
        assert merged.coefficients == regcli.fit(PARTS, **MODEL).coefficients
        assert merged.robust is None and "robust_unmerged" in merged.notices
    with pytest.raises(regcli.UsageError, match="needs the rows"):
        merged.residuals()


def test_a_saved_fit_of_version_3():
    """Means 7, 2 and 12 of two rows each, 1 apart from them. HC0 gives each mean the variance 1/2."""
    got = regcli.load(DATA / "saved_v3.json")
    assert [(each.term, each.estimate) for each in got.coefficients] == [
        ("(Intercept)", 7),
        ("heat[low]", -5),
        ("heat[high]", 5),
    ]
    assert got.covariance == pytest.approx(np.array([[1, -1, -1], [-1, 2, 1], [-1, 1, 2]]) / 2)


@pytest.mark.parametrize(("name", "reference"), [("hac", "hac_7"), ("cluster", "cluster")])
def test_saved_covariances_of_version_3(name, reference):
    got = regcli.load(DATA / f"saved_v3_{name}.json")
    want = REFERENCE["models"][0]["sandwiches"][reference]
    assert [each.std_error for each in got.coefficients] == pytest.approx(want["std_errors"])
    assert (got.lags, got.cluster) == ((7, None) if name == "hac" else (None, "batch"))
    # Each value is within its column's range.
    points = [{"speed": 50, "grain": 5, "moisture": 12}, {"speed": 39, "grain": 8.9, "moisture": 9.3}]
    assert [each.extrapolated for each in got.predict(at=points).predictions] == [False, True]


def test_rows_line_up_with_the_frame():
    frame = FRAME.sample(20, random_state=1).assign(fitted="old")
    frame.loc[frame.index[3], "speed"] = np.nan
    fit = regcli.fit(frame, formula="size ~ speed", exclude=1)
    got = fit.residuals().to_pandas()
    expected = frame["size"] - fit.intercept - fit.slope * frame.speed
    assert list(got.index) == list(frame.index) and set(got.input_fitted) == {"old"}
    assert got.residual.tolist() == pytest.approx([np.nan, *expected[1:]], nan_ok=True)


def test_the_rows_of_a_file_come_with_their_types(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(
        "id;day;other;y\n007;2024-01-01;3;1,5\n008;2024-01-02;;2\n009;2024-01-04;5;4\n"
    )
    fit = regcli.fit("in.csv", x="day", y="y")
    monkeypatch.chdir("/")
    got = fit.residuals().to_arrow().to_pydict()
    assert (got["id"], got["other"], got["y"]) == (["007", "008", "009"], [3, None, 5], [1.5, 2, 4])
    assert got["day"][2].isoformat() == "2024-01-04T00:00:00"
    with pytest.raises(regcli.UsageError, match="is an input"):
        fit.save(tmp_path / "in.csv")


@pytest.mark.parametrize("new", [[6, 7], np.array([[6], [7]]), pd.Series([6, 7]), {"dose": [6, 7]}])
def test_new_points_for_one_variable(new):
    fit = regcli.fit(pd.Series([1, 2, 3, 4, 5], name="dose"), [1, 3, 2, 5, 4])
    assert (
        fit.predict(new)["fitted"].tolist()
        == fit.predict(at=[6, 7])["fitted"].tolist()
        == pytest.approx([5.4, 6.2])
    )


def test_a_small_fit_keeps_its_own_copy_of_the_rows():
    x, y = np.arange(6.0), np.array([1.0, 3, 2, 5, 4, 7])
    fit, expected = regcli.fit(x, y), y - np.polyval(np.polyfit(x, y, 1), x)
    x[0] = 9
    assert list(fit.residuals()["residual"]) == pytest.approx(expected)


def test_a_fit_notices_that_its_arrays_changed():
    x = np.arange(20_000.0)
    fit = regcli.fit(x, x % 7)
    predicted = fit.predict(x)
    x[0] = 9
    assert predicted["fitted"][0] == pytest.approx(fit.intercept)
    with pytest.raises(regcli.DataError, match="has changed"):
        fit.residuals()


def test_a_selected_fit_is_a_fit():
    chosen, direct = regcli.select(HALD).fit, regcli.fit(HALD, x=["x1", "x2"])
    assert chosen.residuals()["residual"] == pytest.approx(direct.residuals()["residual"])
    assert chosen.diagnose().terms == direct.diagnose().terms


@pytest.mark.parametrize("cell", ["N D", 'a"b', "it's", "\\"])
def test_advice_is_python_that_works(cell, tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(f"x,y\n1,1\n2,3\n9,{cell}\n3,2\n")
    with pytest.raises(regcli.DataError) as error:
        regcli.fit(path)
    keyword = re.search(r"add (na=.*)", str(error.value))[1]
    assert eval(f"regcli.fit(path, {keyword}).n") == 3


def test_a_suggested_command_is_python_that_works():
    (finding,) = regcli.diagnose(SO2, exclude=[3, 4], na=-1).findings
    assert eval(finding.command).account.filtered == 2


def test_the_host_process_is_left_alone(tmp_path):
    program = f"""
import csv, gc, logging, os, signal, sys, warnings, matplotlib, numpy, pyarrow, pandas
matplotlib.rcParams["font.family"] = ["serif"]
numpy.seterr(all="raise")
def state():
    settings = csv.field_size_limit(), gc.get_threshold(), {{**os.environ}}, numpy.geterr()
    settings += tuple(warnings.filters)
    others = signal.getsignal(signal.SIGINT), logging.getLogger("matplotlib").level, repr(matplotlib.rcParams)
    return settings, others, "matplotlib.pyplot" in sys.modules
before = state()
import regcli
fit = regcli.fit({str(PARTS)!r})
fit.residuals().to_dict(), fit.diagnose()._repr_html_(), fit.plot().save({str(tmp_path / "a.png")!r})
assert state() == before
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_notebook_gets_a_short_fragment_with_scoped_styles():
    html = regcli.residuals({"<b>x": np.arange(5000), "y": np.arange(5000) % 7})._repr_html_()
    sheet = re.search(r"(?s)<style>(.*?)</style>", html)[1]
    assert all(selector.strip().startswith(".regcli") for selector in re.findall(r"([^{}]+)\{", sheet))
    assert html.count("<tr") == 11 and "<b>" not in html and "<body" not in html


def test_decimals_in_arrays_are_taken_as_typed():
    y, x = np.loadtxt(DATA / "nist" / "Filip.csv", delimiter=",", skiprows=1).T
    assert regcli.fit(x, y, degree=10).intercept == pytest.approx(-1467.48961422980, rel=1e-14)


def test_full_doubles_and_long_integers_are_exact():
    rng = np.random.default_rng(0)
    x, y, w = rng.normal(size=(30, 2)), rng.normal(size=30), rng.random(30)
    got = regcli.fit(x, y, weights=w)
    assert [c.estimate for c in got.coefficients] == list(map(float, exact_fit(x.T, y, list(w))[0]))
    assert not hasattr(got, "slope")
    assert regcli.fit(2**62 + np.arange(5), [1, 3, 2, 5, 4]).slope == 0.8


def test_missing_values_are_dropped():
    got = regcli.fit(
        [1, 2, None, 3, 4], np.ma.array([2, np.nan, 5, 6, 8], mask=[0, 0, 0, 0, 0]), intercept=False
    )
    assert (got.n, got.dropped, got.slope, got.intercept) == (3, 2, 2, 0)
    labels = np.array(["a", "a", np.nan, pd.NA, "b", "b"], object)
    assert regcli.fit({"g": labels}, [1, 3, 9, 9, 4, 6]).slope == 3


def test_correlation_table():
    got = regcli.correlation_table({"so2": X, "no2": Y}, "no2", width=10, start=(10, 0))
    expected = result("table", SO2, "--width", 10, "--start", "10,0")
    assert (got.counts, got.x.edges) == (expected["counts"], expected["x"]["edges"])
    assert regcli.correlation_table([0.1, 0.2, 0.3], [1, 2, 3], width=(0.1, 1)).x.totals == [1, 1, 1]


@pytest.mark.parametrize(
    ("x", "y", "error", "said"),
    [
        ([1, 1, 1], [1, 2, 3], regcli.DataError, "x is constant"),
        ([1, 2, np.inf], [1, 2, 3], regcli.DataError, "infinite"),
        ([1, 2, 3], [1e300, 3e300, 2e300], regcli.DataError, "range"),
        ([], [], regcli.DataError, "no row"),
        ([1, 2, 3], ["a", "b", "c"], regcli.DataError, "not a number"),
        ([1, 2], [1, 2, 3], ValueError, "one length"),
    ],
)
def test_errors(x, y, error, said):
    with pytest.raises(error, match=said):
        regcli.fit(x, y)


@pytest.mark.parametrize(
    ("keywords", "error", "said"),
    [
        ({"level": 2}, regcli.UsageError, "level=2 is not between"),
        ({"degree": 1.5}, regcli.UsageError, "degree=1.5"),
        ({"robust": "hc9"}, regcli.UsageError, 'robust="hc9" is not one of'),
        ({"by": "line", "steps": True}, regcli.UsageError, "steps=True cannot be used with by="),
        ({"header": False}, regcli.UsageError, "only for text files"),
        ({"x": FRAME.speed}, regcli.UsageError, "name or position"),
        ({"wieghts": "speed"}, TypeError, "did you mean 'weights'"),
    ],
)
def test_errors_name_keywords(keywords, error, said):
    with pytest.raises(error, match=said):
        regcli.fit(FRAME, **keywords)


def test_a_response_taken_from_the_frame_is_no_predictor():
    frame = FRAME[["speed", "size"]]
    assert (
        regcli.fit(frame, np.log(frame["size"])).slope == regcli.fit(frame.speed, np.log(frame["size"])).slope
    )


def test_a_saved_fit_is_never_written_over(tmp_path):
    path = tmp_path / "fit.json"
    regcli.fit(SO2, save=path)
    before = path.read_bytes()
    for call in (
        lambda: regcli.merge([path, path], output=path),
        lambda: regcli.merge(iter([path, path]), save=path),
        lambda: regcli.predict(model=path, at=3, output=path),
        lambda: regcli.load(path).write(path),
        lambda: regcli.fit(PARTS, save=path, output=path),
        lambda: regcli.plot(SO2).save(path),
    ):
        with pytest.raises(regcli.UsageError):
            call()
    assert path.read_bytes() == before


def test_a_frame_comes_back_as_it_went_in():
    extra = {
        "big": pd.array([2**60 + 1, None, 3], "Int64"),
        "any": [1, "a", 2j],
        "fitted": 0,
        "input_fitted": 1,
    }
    frame = pd.DataFrame(
        {"x": [1, 2, 4], "y": [1, 3, 2], "month": pd.period_range("2024-01", periods=3, freq="M"), **extra}
    )
    got = regcli.residuals(frame, formula="y ~ x").to_pandas()
    assert got.columns.is_unique
    pd.testing.assert_frame_equal(got.iloc[:, :-2].set_axis(frame.columns, axis=1), frame)


def test_rows_keep_the_values_that_they_were_computed_from():
    new = np.array([1.0, 2])
    predicted = regcli.fit(X, Y).predict(new)
    new[:] = 0
    assert predicted["x"].tolist() == [1, 2]


def test_a_notebook_shows_tables_as_text_and_html():
    fit, printer = regcli.fit(PARTS, "size", x="speed", by="line"), mock.Mock()
    fit._repr_pretty_(printer, False)
    sd = f"{fit.groups['B'].residual_sd:.6g}"
    assert sd in printer.text.call_args[0][0] and sd in fit.groups._repr_html_()
