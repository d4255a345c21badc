"""Times whole processes side by side, and prints Markdown tables. Absent peers are skipped.

python tests/benchmarks/run.py [--folder DIR] [--runs N] [--seed N] [WORD...]

With words, only the jobs whose names hold one of them run. "100M" and "API" run only when named.
Memory is measured with wait4, so this needs a Unix.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import peers

HERE = Path(__file__).parent


def regcli(*words, on=None):
    """A regcli command, on the job's input or on the input named by `on`."""

    def command(path):
        return [sys.executable, "-m", "regcli", *(word.format(path) for word in words), path]

    command.input = on
    return command


FIT = regcli("fit")
DECAY = regcli("fit", "--curve", "decay")
BY_GROUP = regcli("fit", "-g", "g", "--format", "csv")
# name, input, ours, and for each peer its command and the least speed-up that we aim for.
JOBS = [
    (
        "fit, 24 rows",
        "small",
        FIT,
        {
            "R": (peers.R_LM, 1),
            "statsmodels": (peers.STATSMODELS, 5),
            "DuckDB": (peers.DUCKDB, None),
            "Miller": (peers.MILLER, None),
        },
    ),
    (
        "fit, 10M rows",
        "narrow",
        FIT,
        {
            "DuckDB": (peers.DUCKDB, 1.5),
            "Polars + lstsq": (peers.POLARS, 2.2),
            "Miller": (peers.MILLER, 4),
            "statsmodels": (peers.STATSMODELS, 4),
            "R": (peers.R_LM, None),
        },
    ),
    ("fit, 2M rows by 20 x", "wide", FIT, {"R": (peers.R_LM, 3), "Polars + lstsq": (peers.POLARS, 2.2)}),
    (
        "fit, 5M rows of 17 digits",
        "long_digits",
        FIT,
        {"Polars + lstsq": (peers.POLARS, 1.3), "Miller": (peers.MILLER, 2.5), "DuckDB": (peers.DUCKDB, 1)},
    ),
    (
        "fit -g, 10,000 groups",
        "groups_10k",
        BY_GROUP,
        {"Miller": (peers.MILLER_GROUPS, 4), "DuckDB": (peers.DUCKDB_GROUPS, None)},
    ),
    (
        "fit -g, 100,000 groups",
        "groups_100k",
        BY_GROUP,
        {"Miller": (peers.MILLER_GROUPS, None), "DuckDB": (peers.DUCKDB_GROUPS, None)},
    ),
    ("fit, 200-level category", "category", regcli("fit", "-x", "x,g"), {"R": (peers.R_LM, 4)}),
    (
        "table --bins 10, 10M rows",
        "narrow",
        regcli("table", "--bins", "10"),
        {
            "pandas + histogram2d": (peers.HISTOGRAM, 2),
            "DuckDB": (peers.DUCKDB_TABLE, None),
            "our fit": (FIT, 1 / 1.75),
        },
    ),
    ("plot, 10M rows", "narrow", regcli("plot"), {"our fit": (FIT, 1 / 1.75)}),
    ("corr, 10M rows", "narrow", regcli("corr"), {"our fit": (FIT, 1 / 1.75)}),
    (
        "residuals, 10M rows",
        "narrow",
        regcli("residuals", "-o", "{}.out"),
        {"DuckDB": (peers.DUCKDB_RESIDUALS, 1.25)},
    ),
    ("select, 2M rows by 20 x", "wide", regcli("select"), {"our fit": (FIT, 1 / 1.25)}),
    ("diagnose, 2M rows by 20 x", "wide", regcli("diagnose"), {"our fit": (FIT, 1 / 3)}),
    (
        "fit --robust hc3, 2M rows by 20 x",
        "wide",
        regcli("fit", "--robust", "hc3"),
        {"our fit": (FIT, 1 / 3)},
    ),
    ("fit --robust hac, 10M rows", "narrow", regcli("fit", "--robust", "hac"), {"our fit": (FIT, 1 / 2.5)}),
    (
        "fit --robust hac, 2M rows by 20 x",
        "wide",
        regcli("fit", "--robust", "hac"),
        {"our fit": (FIT, 1 / 2.5)},
    ),
    (
        "fit --cluster, 10,000 clusters",
        "groups_10k",
        regcli("fit", "--cluster", "g"),
        {"our fit": (regcli("fit", "-x", "x", "-y", "y"), 1 / 2.5)},
    ),
    *(
        (f"fit, 5M rows, messy: {label}", name, FIT, {"clean twin": (regcli("fit", on=twin), 1 / 2)})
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
            {"other labels": (regcli("fit", on=twin), 1 / 1.5)},
        )
        for label, name, twin in [("時計", "clocks", "goods"), ("#123456", "colours", "codes")]
    ),
    ("fit --where, 10M rows", "narrow", regcli("fit", "--where", "x > 40"), {"our fit": (FIT, 1 / 1.3)}),
    ("describe, 10M rows", "narrow", regcli("describe"), {"our corr": (regcli("corr"), 1 / 1.5)}),
    ("fit, 2M JSON lines", "json_lines", FIT, {"DuckDB": (peers.DUCKDB_JSON, 1)}),
    (
        "fit -x -y, 2M JSON lines",
        "json_lines",
        regcli("fit", "-x", "x", "-y", "y"),
        {"DuckDB": (peers.DUCKDB_JSON, 1)},
    ),
    ("fit --curve decay, 100 rows", "decay_100", DECAY, {"our fit": (FIT, 1 / 1.5)}),
    (
        "fit --curve decay, 2M rows",
        "decay",
        DECAY,
        {"Polars + curve_fit, given a start": (peers.CURVE_FIT, 2)},
    ),
    ("fit --curve 4pl, 1,000 groups", "plates", regcli("fit", "--curve", "4pl", "-g", "g"), {}),
    ("agree, 20,000 pairs", "pairs", regcli("agree"), {}),
    (
        "fit --family logistic, 2M rows by 10 x",
        "pass_fail",
        regcli("fit", "--family", "logistic"),
        {"Polars + scikit-learn": (peers.SCIKIT_LEARN, 2), "fixest": (peers.FEGLM, 4)},
    ),
    (
        "fit --absorb, 10,000 levels, clustered",
        "groups_10k",
        regcli("fit", "--absorb", "g", "--cluster", "g"),
        {"fixest": (peers.FEOLS, 4)},
    ),
    ("fit, 2 of 5,000 columns", "very_wide", FIT, {"DuckDB": (peers.DUCKDB, None)}),
    ("fit, 100M rows", "narrow_100m", FIT, {"our fit, 10M rows": (regcli("fit", on="narrow"), None)}),
]


class Bench:
    def __init__(self, folder, runs, seed):
        self.folder, self.runs, self.seed = folder, runs, seed

    def path(self, name):
        # Another process writes the input, because a child's peak memory starts from its parent's.
        path = self.folder / f"{name}.csv"
        if not path.exists():
            subprocess.run(
                [sys.executable, HERE / "inputs.py", self.folder, name, str(self.seed)], check=True
            )
        return str(path)

    def once(self, command, piped=None):
        """Seconds and peak megabytes."""
        for stale in self.folder.glob("*.out"):
            stale.unlink()
        start = time.perf_counter()
        feed = piped and subprocess.Popen(["cat", piped], stdout=subprocess.PIPE)
        process = subprocess.Popen(command, stdin=feed and feed.stdout, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if feed:
            feed.communicate()
        if status:
            sys.exit(f"failed: {command}")
        return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6

    def side_by_side(self, commands):
        """The medians. The commands take turns, so that a noisy moment falls on all alike."""
        results = [[self.once(command)] for command in commands]
        for _ in range(self.runs - 1):
            for command, found in zip(commands, results):
                if found[0][0] < 10:
                    found.append(self.once(command))
        return [tuple(map(statistics.median, zip(*found))) for found in results]

    def speed(self, jobs):
        print("| job | regcli | beside | its time | speed-up | target |\n|---|---|---|---|---|---|")
        for name, source, ours, others in jobs:
            found = {
                peer: make(self.path(getattr(make, "input", None) or source))
                for peer, (make, _) in others.items()
            }
            found = {peer: command for peer, command in found.items() if command}
            own, *theirs = self.side_by_side([ours(self.path(source)), *found.values()])
            lead = f"{name} | {own[0]:.2f} s, {own[1]:.0f} MB"
            for peer, (seconds, megabytes) in zip(found, theirs):
                gain, target = seconds / own[0], others[peer][1]
                verdict = "" if target is None else f"{target:.2f}" + (" **missed**" if gain < target else "")
                print(
                    f"| {lead} | {peer} | {seconds:.2f} s, {megabytes:.0f} MB | {gain:.2f} | {verdict} |",
                    flush=True,
                )
                lead = " | "
            if not found:
                print(f"| {lead} | | | | |")

    def memory(self):
        print("\n| command | 1M rows, pipe | 10M rows, pipe | 10M rows, file |\n|---|---|---|---|")
        for name in ("fit", "table", "plot", "residuals", "diagnose"):
            command = regcli(name)
            found = [self.once(command("-"), self.path(source)) for source in ("narrow_1m", "narrow")]
            found.append(self.once(command(self.path("narrow"))))
            print(
                f"| {name} | " + " | ".join(f"{s:.2f} s, {mb:.0f} MB" for s, mb in found) + " |", flush=True
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=Path, help="keep the inputs here (about 3 GB) and reuse them")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("words", nargs="*")
    args = parser.parse_args()

    def chosen(name):
        return (
            any(word in name for word in args.words) if args.words else "100M" not in name and name != "API"
        )

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.folder or Path(scratch), args.runs, args.seed)
        bench.folder.mkdir(parents=True, exist_ok=True)
        if jobs := [job for job in JOBS if chosen(job[0])]:
            bench.speed(jobs)
        if chosen("memory"):
            bench.memory()
        if chosen("API"):
            subprocess.run([sys.executable, HERE / "arrays.py", str(args.seed)], check=True)


if __name__ == "__main__":
    main()
