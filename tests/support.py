"""Running regcli, and independent answers to compare it with."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from unittest import mock

from click.testing import CliRunner

from regcli.cli.commands import program

ROOT = Path(__file__).parent.parent
DATA, SAMPLES = ROOT / "tests" / "data", ROOT / "samples"
SO2, PARTS, HALD, STANDARDS = (
    SAMPLES / f"{name}.csv" for name in ("so2_no2", "parts", "hald_cement", "standards")
)
PARTS_HEADER, *PARTS_ROWS = (line.split(",") for line in PARTS.read_text().split())
REFERENCE = json.loads((DATA / "reference.json").read_text())
ENV = {"LC_ALL": "C.UTF-8", "COLUMNS": "80", "REGCLI_DEBUG": "1", "TERM": "xterm"}
for name in ("FORCE_COLOR", "NO_COLOR"):
    os.environ.pop(name, None)
COMMAND = [sys.executable, "-m", "regcli"]


def run(*words, data=None, env=None):
    """Run a command in this process. `data` is written to a file, whose name comes last."""
    with tempfile.TemporaryDirectory() as folder:
        if data is not None:
            path = Path(folder) / "in.csv"
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
            words = (*words, path)
        return CliRunner().invoke(
            program, list(map(str, words)), env=ENV | (env or {}), catch_exceptions=False
        )


def text(*words, **settings):
    done = run(*words, **settings)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def result(*words, **settings):
    def reject(name):
        raise AssertionError(f"{name} is not JSON")

    return json.loads(text(*words, "--format", "json", **settings), parse_constant=reject)


def refusal(*words, status=1, **settings):
    done = run(*words, **settings)
    assert done.exit_code == status, done.output
    assert not done.stdout
    return done.stderr


def process(*words, env=None, **settings):
    """Run a command in a process of its own."""
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(
        command, capture_output=True, env=os.environ | ENV | (env or {}), timeout=60, **settings
    )


def estimates(document):
    return [item["estimate"] for item in document["coefficients"]]


def terms(document):
    return [item["term"] for item in document["coefficients"]]


def leaves(node):
    """Every value in a part of a document, in order."""
    if not isinstance(node, dict | list):
        return [node]
    return [leaf for each in (node.values() if isinstance(node, dict) else node) for leaf in leaves(each)]


def without(document, *keys):
    return {key: value for key, value in document.items() if key not in keys}


def unplaced(document):
    """A report without its findings, which name the file and its lines."""
    return without(document, "findings")


def unaccounted(document):
    """Also without its account, which counts the header of every part."""
    return without(document, "account", "findings")


def notices(document):
    return " ".join(item["message"] for item in document["notices"])


def table(header, rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in (header, *rows))


@contextmanager
def blocks_of(size):
    """Cut the input into blocks of about this many bytes."""
    with ExitStack() as stack:
        stack.enter_context(mock.patch("regcli.reading.dataset._piece_bytes", lambda *_: size))
        stack.enter_context(mock.patch("regcli.reading.bytes.inputs._LINE_BYTES", 0))
        yield


def exact_fit(columns, y, weights=None):
    """Coefficients, their variances and the residuals, by Gauss-Jordan in fractions; None if singular."""
    columns = [[Fraction(1)] * len(y), *([Fraction(value) for value in column] for column in columns)]
    y, size = [Fraction(value) for value in y], len(columns)
    weights = [Fraction(value) for value in weights or [1] * len(y)]
    rows = [
        [sum(w * p * q for w, p, q in zip(weights, a, b)) for b in (*columns, y)]
        + [i == j for j in range(size)]
        for i, a in enumerate(columns)
    ]
    for i in range(size):
        if not rows[i][i]:
            return None
        rows[i] = [value / rows[i][i] for value in rows[i]]
        rows = [
            row if j == i else [v - row[i] * p for v, p in zip(row, rows[i])] for j, row in enumerate(rows)
        ]
    beta = [row[size] for row in rows]
    residuals = [value - sum(b * column[r] for b, column in zip(beta, columns)) for r, value in enumerate(y)]
    variance = sum(w * e * e for w, e in zip(weights, residuals)) / max(len(y) - size, 1)
    return beta, [variance * rows[i][size + 1 + i] for i in range(size)], residuals
