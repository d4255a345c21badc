"""Times whole processes side by side, and prints Markdown tables. Absent peers are skipped.

python tests/benchmarks/run.py [--folder DIR] [--runs N] [--seed N] [WORD...]

With words, only the jobs and tables whose names hold one of them run. The tables after the jobs are
"memory", "cores", "features" and "API". The job of "100M" rows runs only when it is named.
Memory is measured with wait4, and cores are chosen with taskset, so this needs Linux.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from features import FEATURES
from jobs import JOBS, regcli

HERE = Path(__file__).parent
LONGEST_REPEATED = 10
ON_ONE_CORE = (
    "fit, 10M rows",
    "fit, 2M rows by 20 x",
    "fit -g, 10,000 groups",
    "table --bins 10, 10M rows",
    "residuals, 10M rows",
    "diagnose, 2M rows by 20 x",
    "fit --family logistic, 2M rows by 10 x",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names):
    print()
    row(*names)
    print("|" + "---|" * len(names))


class Bench:
    def __init__(self, folder, runs, seed):
        self.folder, self.runs, self.seed = folder, runs, seed

    def path(self, name, rows=None):
        """A pattern, for an input of many files."""
        # Another process writes the input, because a child's peak memory starts from its parent's.
        command = [sys.executable, HERE / "inputs.py", self.folder, name, str(self.seed), str(rows or "")]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def once(self, command, piped=None):
        for stale in self.folder.glob("*.out"):
            stale.unlink()
        start = time.perf_counter()
        feed = piped and subprocess.Popen(["cat", piped], stdout=subprocess.PIPE)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, stdin=feed and feed.stdout, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if feed:
            feed.communicate()
        if status:
            sys.exit(f"failed: {command}")
        return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)

    def side_by_side(self, commands, piped=None):
        """The medians. The commands take turns, so that a noisy moment falls on all alike."""
        results = [[self.once(command, piped)] for command in commands]
        for _ in range(self.runs - 1):
            for command, costs in zip(commands, results):
                if costs[0].seconds < LONGEST_REPEATED:
                    costs.append(self.once(command, piped))
        return [Cost(*map(statistics.median, zip(*costs))) for costs in results]

    def speed(self, jobs):
        header("job", "regcli", "beside", "its time", "speed-up")
        for name, source, ours, others in jobs:
            commands = {
                peer: make(self.path(getattr(make, "input", None) or source)) for peer, make in others.items()
            }
            present = {peer: command for peer, command in commands.items() if command}
            own, *theirs = self.side_by_side([ours(self.path(source)), *present.values()])
            lead = name, own
            for peer, cost in zip(present, theirs):
                row(*lead, peer, cost, f"{cost.seconds / own.seconds:.2f}")
                lead = "", ""
            if not present:
                row(*lead, "", "", "")

    def memory(self):
        header("command", "1M rows, pipe", "10M rows, pipe", "10M rows, file")
        for name in ("fit", "table", "plot", "residuals", "diagnose"):
            command = regcli(name)
            piped = [
                self.side_by_side([command("-")], self.path(each))[0] for each in ("narrow_1m", "narrow")
            ]
            row(name, *piped, *self.side_by_side([command(self.path("narrow"))]))

    def cores(self):
        every = os.sched_getaffinity(0)
        header("job", "1 core", f"{len(every)} cores", "gain")
        for name, source, ours, _ in JOBS:
            if name in ON_ONE_CORE:
                command = ours(self.path(source))
                one, all_cores = self.side_by_side([["taskset", "-c", str(min(every)), *command], command])
                row(name, one, all_cores, f"{one.seconds / all_cores.seconds:.2f}")

    def features(self):
        header(
            "feature", "rows", "file", "pipe", "Python", "file, ×10", "pipe, ×10", "Python, ×10", "MB, ×10"
        )
        for name, (source, rows, words, _) in FEATURES.items():
            command, seconds = regcli(*words.split()), []
            for path in (self.path(source, rows), self.path(source, 10 * rows)):
                file, pipe = self.once(command(path)), self.once(command("-"), path)
                call = subprocess.check_output([sys.executable, HERE / "features.py", name, path])
                seconds += [file.seconds, pipe.seconds, float(call)]
            row(name, f"{rows:,}", *(f"{each:.2f}" for each in seconds), f"{file.megabytes:.0f}")

    def arrays(self):
        subprocess.run([sys.executable, HERE / "arrays.py", str(self.seed)], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--folder", type=Path, help="keep the inputs here (about 4 GB) and reuse them")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("words", nargs="*")
    args = parser.parse_args()

    def chosen(name):
        return any(word in name for word in args.words) if args.words else "100M" not in name

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.folder or Path(scratch), args.runs, args.seed)
        bench.folder.mkdir(parents=True, exist_ok=True)
        if jobs := [job for job in JOBS if chosen(job[0])]:
            bench.speed(jobs)
        tables = {
            "memory": bench.memory,
            "cores": bench.cores,
            "features": bench.features,
            "API": bench.arrays,
        }
        for name, table in tables.items():
            if chosen(name):
                table()


if __name__ == "__main__":
    main()
