"""regcli as a process: start-up, limits, signals, terminals and output files."""

import json
import os
import signal
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import pytest
from support import (
    COMMAND,
    ENV,
    PARTS,
    SO2,
    process,
    refusal,
    result,
    table,
    text,
)

from regcli import __version__
from regcli.cli.commands import program

unix = pytest.mark.skipif(os.name != "posix", reason="needs signals, terminals or resource limits")
ROWS = table("xy", [(i, i % 7) for i in range(200_000)]).encode()


def modules(*words):
    done = process(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


def test_only_what_is_needed_is_loaded():
    assert "click" in modules("--help") and "numpy" not in modules("--help") | modules("fit", "--help")
    loaded = modules("fit", SO2, "--format", "json")
    assert "numpy" in loaded and not loaded & {
        "rich",
        "pyarrow",
        "numpy.ma",
        "pandas",
        "chardet",
        "orjson",
        "matplotlib",
    }


@pytest.mark.parametrize("words", [[], *([name] for name in program.commands)])
def test_help_leads_with_an_example(words):
    assert text(*words, "--help").startswith(" ".join(["Examples:\n  regcli", *words]))


def test_version_completion_and_usage():
    assert process("--version").stdout.decode().split() == ["regcli", __version__]
    asked = {"_REGCLI_COMPLETE": "bash_complete", "COMP_WORDS": "regcli fit --rob", "COMP_CWORD": "2"}
    assert b"--robust" in process(env=asked).stdout
    assert "No such command" in refusal("fot", status=2)
    for words in (
        ["--degree", 21],
        ["--level", 2],
        ["-e", "rot13"],
        ["-d", "ab"],
        ["--formula", "a~b", "-x", "a"],
        ["-o", "a.xlsx"],
    ):
        assert "Error" in refusal("fit", SO2, *words, status=2)


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))


def wide(count):
    return table([f"c{i}" for i in range(count)], [[i * r % 11 for i in range(count)] for r in (1, 2, 3)])


LIMITS = {
    "row": (
        ["fit"],
        lambda: "x,y\n" + "1,2\n" * 999 + "1" * (17 << 20),
        "line 1001: a row is longer than the limit of 16 MB",
    ),
    "first row": (["fit"], lambda: "1" * (17 << 20), "16 MB"),
    "quote": (
        ["fit"],
        lambda: "x,y\n" + "1,2\n" * 999 + '1,"2\n' + "1,2\n" * (5 << 20),
        "line 1001: a quote",
    ),
    "columns": (["fit"], lambda: wide(20_001), "20,000 columns"),
    "late columns": (
        ["fit"],
        lambda: "x,y\n" + "1,2\n" * 9999 + "1,2" + "," * 100_000 + "\n",
        "20,000 columns",
    ),
    "terms": (["fit"], lambda: wide(1003), "1,000 terms"),
    "crossed terms": (
        ["fit", "--formula", "c0 ~ " + "*".join(f"c{i}" for i in range(1, 40))],
        lambda: wide(40),
        "1,000 terms",
    ),
    "levels": (["fit", "-x", "g"], lambda: table("gy", [(f"g{i}", i) for i in range(50_000)]), "1,000 terms"),
    "degree": (["fit", "--formula", "c0 ~ I((c1^20)^20)"], lambda: wide(2), "limit of 20"),
    "nesting": (["fit", "--formula", "c0 ~ " + "(" * 51 + "c1" + ")" * 51], lambda: wide(2), "limit of 50"),
    "operations": (["fit", "--formula", "c0 ~ I(c1" + "+c1" * 5000 + ")"], lambda: wide(2), "limit of 150"),
    "classes": (["table", "--bins", "1001"], lambda: wide(2), "1 to 1000"),
    "groups": (
        ["fit", "-g", "g"],
        lambda: "g,x,y\n" + "".join(f"{i},1,2\n" for i in range(1_000_001)),
        "1,000,000 groups",
    ),
    "binary": (["fit"], lambda: "\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + "\0\1\2" * 999, "binary"),
}


@unix
@pytest.mark.parametrize("name", LIMITS)
def test_limits_are_refused_under_a_cap(name):
    words, data, said = LIMITS[name]
    done = process(*words, input=data().encode(), preexec_fn=capped)
    assert done.returncode in (1, 2) and said in done.stderr.decode() and not done.stdout


def test_what_is_not_a_table(tmp_path):
    assert "is a directory" in refusal("fit", tmp_path)
    assert "cannot read" in refusal("fit", tmp_path / "absent.csv")
    assert "empty" in refusal("fit", os.devnull)


def test_an_input_is_never_overwritten(tmp_path):
    data = tmp_path / "a.csv"
    data.write_bytes(SO2.read_bytes())
    os.link(data, tmp_path / "b.csv")
    assert "is an input" in refusal("residuals", data, "-o", tmp_path / "b.csv", status=2)
    assert "is an input" in refusal("fit", data, "--save", data, status=2)
    assert "is an input" in refusal("predict", SO2, "--new", data, "-o", data, status=2)
    with open(data) as stdin:
        assert process("fit", "-o", data, stdin=stdin).returncode == 2
    assert data.read_bytes() == SO2.read_bytes()


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    (tmp_path / "out.json").write_text("before")
    refusal("predict", PARTS, "-x", "line", "-o", tmp_path / "out.json", "--new", data="line\nA\nZ\n")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.json", "before")]
    text("fit", SO2, "-o", tmp_path / "out.json")
    assert str(result("fit", SO2)["r"]) in (tmp_path / "out.json").read_text()


@unix
@pytest.mark.parametrize(("repeats", "said"), [(1, "cannot write"), (4, "temporary file")])
def test_a_full_disk(tmp_path, repeats, said):
    def small_disk():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = process(
        "residuals",
        "-o",
        tmp_path / "out.csv",
        input=ROWS * repeats,
        preexec_fn=small_disk,
        env={"TMPDIR": str(tmp_path)},
    )
    assert done.returncode == 1 and said in done.stderr.decode() and not list(tmp_path.iterdir())


@unix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_log_behind_stdout_is_added_to(tmp_path, name):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with open(log, "a") as stream:
        subprocess.run([*COMMAND, "fit", SO2, "-o", name], stdout=stream, env=os.environ | ENV, check=True)
    assert log.read_text() == "earlier\n" + text("fit", SO2)


def start(*words, **streams):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
    return subprocess.Popen([*COMMAND, *map(str, words)], env=os.environ | ENV, **streams)


def test_a_closed_pipe_ends_quietly():
    with start("residuals") as child:
        child.stdin.write(ROWS)
        child.stdin.close()
        assert child.stdout.readline() == b"x,y,fitted,residual\n"
        child.stdout.close()
        assert (child.stderr.read(), child.wait(30)) == (b"", 0)


@unix
@pytest.mark.parametrize("stage", ["reading", "writing"])
def test_ctrl_c(stage, tmp_path):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start(
        "predict", "--new", "-", SO2, "-x", "so2", "-o", tmp_path / "out.json", preexec_fn=interruptible
    ) as child:
        child.stdin.write(b"so2" + ROWS[1:])
        child.stdin.flush()
        if stage == "writing":
            child.stdin.close()
            while not list(tmp_path.iterdir()) and child.poll() is None:
                time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        assert (child.wait(30), child.stderr.read(), list(tmp_path.iterdir())) == (130, b"", [])


def read_until(terminal, wanted):
    import select

    seen = b""
    while wanted not in seen and select.select([terminal], [], [], 30)[0]:
        seen += os.read(terminal, 4096)
    return seen


@unix
def test_a_table_can_be_pasted():
    terminal, keyboard = os.openpty()
    with start("fit", stdin=keyboard) as child:
        assert b"Ctrl-D" in child.stderr.readline()
        os.write(terminal, SO2.read_bytes() + b"\x04")
        assert child.communicate(timeout=30)[0].decode() == text("fit", SO2)


@unix
def test_a_long_run_shows_progress_on_a_terminal():
    terminal, screen = os.openpty()
    with start("fit", stderr=screen) as child:
        child.stdin.write(ROWS)
        child.stdin.flush()
        assert b"Reading" in read_until(terminal, b"Reading")
        assert b"200,000 rows used" in child.communicate(timeout=30)[0]


def test_a_fit_saved_to_standard_output(tmp_path):
    saved = process("fit", SO2, "--save", "-", cwd=tmp_path).stdout
    merged = process("merge", "--format", "json", input=saved)
    assert json.loads(merged.stdout)["n"] == 24 and not list(tmp_path.iterdir())
    assert process("fit", SO2, "--save", "-", "-o", "-").returncode == 2


@unix
def test_a_closed_standard_output(tmp_path):
    done = process("fit", SO2, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (1, b"Error: cannot write stdout: it is closed.\n")
    done = process("residuals", SO2, "-o", tmp_path / "out.csv", preexec_fn=lambda: os.close(1))
    assert done.returncode == 0 and len((tmp_path / "out.csv").read_text().splitlines()) == 25


@pytest.mark.parametrize("backend", ["module://absent.backend", "absent"])
def test_pictures_ignore_a_notebooks_backend(backend, tmp_path):
    done = process("plot", SO2, "-o", tmp_path / "a.svg", env={"MPLBACKEND": backend})
    assert done.returncode == 0 and b"<svg" in (tmp_path / "a.svg").read_bytes()


def test_on_windows_only_files_have_wildcards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("x,y\n1,1\n2,3\n3,2\n4,x*\n")
    (tmp_path / "x1").write_text("")
    # Click tells Windows by os.name, and pathlib does too, so only Click is shown another.
    program = (
        "import os, sys, types, click.core, regcli.cli.options, regcli.cli.main;"
        "click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'});"
        "regcli.cli.options.sys = types.SimpleNamespace(platform='win32'); regcli.cli.main.main()"
    )
    words = "fit", "*.csv", "--na", "x*", "--format", "json"
    done = subprocess.run([sys.executable, "-c", program, *words], capture_output=True)
    assert json.loads(done.stdout)["n"] == 6


@pytest.mark.parametrize(
    "words",
    [
        ["fit", "--robust", "hc3", "-x", "x,z", "--plot"],
        ["table"],
        ["residuals"],
        ["diagnose", "--digits", "4"],
    ],
)
def test_a_pipe_gives_what_a_file_does(words):
    data = table("xzy", np.random.default_rng(1).normal(size=(300_000, 3)).round(3).tolist())
    assert process(*words, input=data.encode()).stdout.decode() == text(*words, data=data)


def test_a_read_only_file_is_not_replaced(tmp_path):
    (tmp_path / "report.txt").write_text("signed off")
    # Permissions do not bind a test that runs as root.
    with mock.patch("os.access", lambda path, mode: mode != os.W_OK):
        assert "Permission denied" in refusal("fit", SO2, "-o", tmp_path / "report.txt")
    assert (tmp_path / "report.txt").read_text() == "signed off"
