"""The jobs that are timed beside other tools."""

import glob
import sys

import peers


def regcli(*words, on=None):
    """A regcli command, on the job's input or on the input named by `on`."""

    def command(path):
        files = sorted(glob.glob(path)) if "*" in path else [path]
        return [sys.executable, "-m", "regcli", *(word.format(path) for word in words), *files]

    command.input = on
    return command


FIT = regcli("fit")
DECAY = regcli("fit", "--curve", "decay")
PAIRS = regcli("corr", "-o", "{}.out", "--format", "csv")
BY_GROUP = regcli("fit", "-g", "g", "--format", "csv")
# name, input, ours, and the command of each peer.
JOBS = [
    (
        "fit, 24 rows",
        "small",
        FIT,
        {
            "R": peers.R_LM,
            "statsmodels": peers.STATSMODELS,
            "DuckDB": peers.DUCKDB,
            "Miller": peers.MILLER,
        },
    ),
    (
        "fit, 10M rows",
        "narrow",
        FIT,
        {
            "DuckDB": peers.DUCKDB,
            "Polars + lstsq": peers.POLARS,
            "Miller": peers.MILLER,
            "statsmodels": peers.STATSMODELS,
            "R": peers.R_LM,
        },
    ),
    ("fit, 2M rows by 20 x", "wide", FIT, {"R": peers.R_LM, "Polars + lstsq": peers.POLARS}),
    (
        "fit, 5M rows of 17 digits",
        "long_digits",
        FIT,
        {"Polars + lstsq": peers.POLARS, "Miller": peers.MILLER, "DuckDB": peers.DUCKDB},
    ),
    (
        "fit -g, 10,000 groups",
        "groups_10k",
        BY_GROUP,
        {"Miller": peers.MILLER_GROUPS, "DuckDB": peers.DUCKDB_GROUPS},
    ),
    (
        "fit -g, 100,000 groups",
        "groups_100k",
        BY_GROUP,
        {"Miller": peers.MILLER_GROUPS, "DuckDB": peers.DUCKDB_GROUPS},
    ),
    ("fit, 200-level category", "category", regcli("fit", "-x", "x,g"), {"R": peers.R_LM}),
    (
        "table --bins 10, 10M rows",
        "narrow",
        regcli("table", "--bins", "10"),
        {
            "pandas + histogram2d": peers.HISTOGRAM,
            "DuckDB": peers.DUCKDB_TABLE,
            "our fit": FIT,
        },
    ),
    ("plot, 10M rows", "narrow", regcli("plot"), {"our fit": FIT}),
    ("corr, 10M rows", "narrow", regcli("corr"), {"our fit": FIT}),
    (
        "residuals, 10M rows",
        "narrow",
        regcli("residuals", "-o", "{}.out"),
        {"DuckDB": peers.DUCKDB_RESIDUALS},
    ),
    *(
        (
            f"residuals --format {form}, 10M rows",
            "narrow",
            regcli("residuals", "--format", form),
            {"our CSV": regcli("residuals")},
        )
        for form in ("tsv", "json")
    ),
    ("corr, 1,000 rows by 1,000 columns", "square", PAIRS, {"pandas": peers.pandas_pairs("pearson")}),
    ("corr, the same with gaps", "square_gaps", PAIRS, {"pandas": peers.pandas_pairs("pearson")}),
    (
        "corr --method spearman, 2,000 rows by 100, with gaps",
        "ranks_gaps",
        regcli("corr", "--method", "spearman", "-o", "{}.out", "--format", "csv"),
        {"pandas": peers.pandas_pairs("spearman")},
    ),
    ("fit, 1,000 files of 200 rows", "parts", FIT, {"DuckDB": peers.DUCKDB}),
    ("fit, 900-level category, 200,000 rows", "many_levels", regcli("fit", "-x", "x,g"), {}),
    ("diagnose, the same", "many_levels", regcli("diagnose", "-x", "x,g"), {}),
    ("fit --robust hc3, the same", "many_levels", regcli("fit", "-x", "x,g", "--robust", "hc3"), {}),
    ("fit, 500,000 lines in two folds", "folded", FIT, {}),
    ("select, 2M rows by 20 x", "wide", regcli("select"), {"our fit": FIT}),
    ("diagnose, 2M rows by 20 x", "wide", regcli("diagnose"), {"our fit": FIT}),
    (
        "fit --robust hc3, 2M rows by 20 x",
        "wide",
        regcli("fit", "--robust", "hc3"),
        {"our fit": FIT},
    ),
    ("fit --robust hac, 10M rows", "narrow", regcli("fit", "--robust", "hac"), {"our fit": FIT}),
    (
        "fit --robust hac, 2M rows by 20 x",
        "wide",
        regcli("fit", "--robust", "hac"),
        {"our fit": FIT},
    ),
    (
        "fit --cluster, 10,000 clusters",
        "groups_10k",
        regcli("fit", "--cluster", "g"),
        {"our fit": regcli("fit", "-x", "x", "-y", "y")},
    ),
    *(
        (f"fit, 5M rows, messy: {label}", name, FIT, {"clean twin": regcli("fit", on=twin)})
        for label, name, twin in [
            ("decimal commas", "decimal_commas", "narrow_5m"),
            ("quoted thousands", "thousands", "money"),
            ("cp932 labels", "cp932", "labels"),
            ("missing cells", "gaps", "narrow_5m"),
            ("exponents", "exponents", "narrow_5m"),
            ("quoted cells", "quoted", "narrow_5m"),
            ("CRLF", "crlf", "narrow_5m"),
            ("aligned with spaces", "aligned", "narrow_5m"),
        ]
    ),
    *(
        (
            f"fit, 5M rows, unused labels: {label}",
            name,
            FIT,
            {"other labels": regcli("fit", on=twin)},
        )
        for label, name, twin in [("時計", "clocks", "goods"), ("#123456", "colours", "codes")]
    ),
    ("fit --where, 10M rows", "narrow", regcli("fit", "--where", "x > 40"), {"our fit": FIT}),
    ("describe, 10M rows", "narrow", regcli("describe"), {"our corr": regcli("corr")}),
    ("fit, 2M JSON lines", "json_lines", FIT, {"DuckDB": peers.DUCKDB_JSON}),
    (
        "fit -x -y, 2M JSON lines",
        "json_lines",
        regcli("fit", "-x", "x", "-y", "y"),
        {"DuckDB": peers.DUCKDB_JSON},
    ),
    ("fit --curve decay, 100 rows", "decay_100", DECAY, {"our fit": FIT}),
    (
        "fit --curve decay, 2M rows",
        "decay",
        DECAY,
        {"Polars + curve_fit, given a start": peers.CURVE_FIT},
    ),
    ("fit --curve 4pl, 1,000 groups", "plates", regcli("fit", "--curve", "4pl", "-g", "g"), {}),
    ("agree, 20,000 pairs", "pairs", regcli("agree"), {}),
    (
        "fit --family logistic, 2M rows by 10 x",
        "pass_fail",
        regcli("fit", "--family", "logistic"),
        {"Polars + scikit-learn": peers.SCIKIT_LEARN, "fixest": peers.FEGLM},
    ),
    (
        "fit --absorb, 10,000 levels, clustered",
        "groups_10k",
        regcli("fit", "--absorb", "g", "--cluster", "g"),
        {"fixest": peers.FEOLS},
    ),
    ("fit, 2 of 5,000 columns", "very_wide", FIT, {"DuckDB": peers.DUCKDB}),
    ("fit, 100M rows", "narrow_100m", FIT, {"our fit, 10M rows": regcli("fit", on="narrow")}),
]
