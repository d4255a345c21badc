"""The manual is true: its commands run and print what it shows, and no option is missing from it."""

import doctest
import os
import re
import shlex
import shutil
import subprocess

import click
import pytest
from support import COMMAND, ENV, ROOT, SAMPLES, text

from regcli.cli.commands import program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = {page: page.read_text(encoding="utf-8") for page in PAGES}


def sessions(page):
    """Each command in a console block, and the output shown under it, where ... stands for any lines."""
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", page):
        for entry in re.split(r"(?m)^\$ ", block)[1:]:
            yield entry.split("\n", 1)


@pytest.mark.skipif(not shutil.which("bash"), reason="the manual's commands are for a Unix shell")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in MANUAL[page]], ids=lambda page: page.name
)
def test_commands_print_what_is_shown(page, tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    (tmp_path / "regcli").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    (tmp_path / "regcli").chmod(0o755)
    env = os.environ | ENV | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in sessions(MANUAL[page]):
        if command.startswith("parallel") and not shutil.which("parallel"):
            pytest.skip("the rest of the page needs GNU parallel")
        done = subprocess.run(
            ["bash", "-c", command], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, done.stdout), f"{command}\n{done.stdout}"


@pytest.mark.parametrize("command", re.findall(r"(?m)^\| .* \| `regcli (.*)` \|$", MANUAL[PAGES[0]]))
def test_the_readmes_table_of_commands(command, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    words = shlex.split(command)
    assert text(*words) or (tmp_path / words[-1]).stat().st_size


def test_python_examples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_every_command_and_option_is_documented():
    reference = MANUAL[ROOT / "docs" / "commands.md"] + MANUAL[ROOT / "docs" / "input.md"]
    for name, command in program.commands.items():
        assert f"\n## {name}\n" in reference
        for option in (param for param in command.params if isinstance(param, click.Option)):
            for spelling in option.opts + option.secondary_opts:
                assert re.search(f"`{spelling}[` ]", reference), spelling


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert page.name == "README.md" or f"(docs/{page.name})" in MANUAL[ROOT / "README.md"]
    for target in re.findall(r"\]\(([^)#]+)", re.sub(r"(?s)```.*?```", "", MANUAL[page])):
        assert (page.parent / target).exists(), target


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^python3 .*pytest.*$", MANUAL[ROOT / "README.md"])
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()
