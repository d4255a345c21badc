"""Every command in every format and language; charts; and users' text staying text."""

import csv
import io
import json
import re
import string
from html.parser import HTMLParser

import numpy as np
import pytest
from rich.cells import cell_len
from support import DATA, PARTS, ROOT, SAMPLES, SO2, STANDARDS, process, run, table, text

from regcli.cli.commands import program
from regcli.output.formats import FORMATS
from regcli.words import en, ja

# The words of each command, and the start of a number that every format must show.
COMMANDS = {
    "fit": ([SO2, "--steps", "--plot"], "0.55639"),
    "table": ([SO2, "--steps", "--bins", 10], "104.2"),
    "plot": ([SO2], "0.55639"),
    "corr": ([PARTS], "0.56583"),
    "describe": ([SO2], "35.041"),
    "predict": ([SO2, "--at", 40], "36.342"),
    "residuals": ([SO2], "26.883"),
    "diagnose": ([SO2], "0.21319"),
    "select": ([PARTS, "--method", "all"], "0.090252"),
    "calibrate": ([STANDARDS, "--signal", "0.8,0.82"], "8.41516"),
    "agree": ([SAMPLES / "methods.csv"], "1.0664"),
    "merge": ([DATA / "saved_v1.json"], "3.0499"),
}
JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.words = set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.words += data


def test_every_command_is_listed():
    assert set(COMMANDS) == set(program.commands)


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("command", COMMANDS)
def test_command_format_language(command, form, language):
    words, number = COMMANDS[command]
    if command == "plot" and form in ("csv", "tsv"):
        # These hold the curve, which starts at the least x: 14.0865 + 0.556391 · 13.
        number = "21.3195"
    output = text(command, *words, "--format", form, "--lang", language)
    assert number in output and "\x1b" not in output
    if form == "json":
        document = json.loads(output)
        assert document["schema"] == 1 and all(
            set(notice) == {"code", "message"} for notice in document["notices"]
        )
    elif form in ("csv", "tsv") or (command, form) == ("residuals", "text"):
        rows = csv.reader(io.StringIO(output), delimiter="\t" if form == "tsv" else ",")
        assert len(set(map(len, rows))) == 1
        assert output.isascii()
    else:
        assert bool(JAPANESE.search(output)) == (language == "ja")
    if form == "text" and command != "residuals":
        assert max(cell_len(line) for line in output.splitlines() if "regcli " not in line) <= 80
    if form == "html":
        page = Page(output)
        assert "script" not in page.tags and all(link.startswith(("#", "data:")) for link in page.links)
        assert ("svg" in page.tags) == (command in ("fit", "plot", "diagnose", "corr", "calibrate", "agree"))


def test_the_catalogues_have_the_same_keys_and_placeholders():
    def placeholders(catalogue):
        return {
            key: {name for _, name, _, _ in string.Formatter().parse(template) if name}
            for key, template in catalogue.items()
        }

    assert placeholders(en.CATALOGUE) == placeholders(ja.CATALOGUE)


def test_the_catalogues_mark_every_option():
    for key, template in en.CATALOGUE.items():
        both = [template, ja.CATALOGUE[key]]
        assert not any(re.search(r"(?<![-\[a-z])(?<!fit )--[a-z]", text) for text in both), key
        assert len({frozenset(re.findall(r"\[(--?[a-z-]+)", text)) for text in both}) == 1, key


def test_every_key_in_the_source_is_in_the_catalogue():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "regcli").rglob("*.py"))
    keys = {
        *re.findall(r'Phrase\(\s*"([\w.]+)"[,)]', source),
        *(f"error.{key}" for key in re.findall(r'(?:DataError|UsageError|NoFit)\(\s*"(\w+)"', source)),
    }
    assert len(keys) > 200 and keys <= set(en.CATALOGUE)


def test_japanese_by_locale():
    screen = text("fit", SO2, env={"LC_ALL": "ja_JP.UTF-8"})
    assert all(
        term in screen
        for term in ("回帰式", "分散分析表", "平方和", "自由度", "寄与率", "自由度調整済寄与率")
    )
    assert "数値ではありません" in run("fit", DATA / "small" / "below_limit.csv", "--lang", "ja").stderr


def test_wide_characters_align():
    lines = text("fit", data="温度,a,収率\n1,5,1\n3,3,3\n4,8,2\n7,1,5\n6,2,4\n").splitlines()
    rows = [line for line in lines if line.startswith(("(Intercept)", "温度 ", "a "))]
    assert len(rows) == 3 and len({cell_len(row.partition(".")[0]) for row in rows}) == 1


def test_digits_and_colour():
    assert "no2 = 14.1 + 0.556·so2" in text("fit", SO2, "--digits", 3)
    assert "\x1b[1m" in text("fit", SO2, env={"FORCE_COLOR": "1"})
    assert "\x1b" not in text("fit", SO2, env={"FORCE_COLOR": "1", "NO_COLOR": "1"})


@pytest.mark.parametrize("encoding", ["ascii", "cp932", "cp1252"])
def test_a_console_that_is_not_utf8(encoding):
    done = process(
        "fit",
        "--plot",
        "--steps",
        input="温度,y\n1,1\n2,3\n3,2\n4,5\n".encode(),
        env={"PYTHONIOENCODING": encoding},
    )
    screen = done.stdout.decode(encoding)
    assert ("1.1*温度" if encoding == "cp932" else "1.1*\\u6e29\\u5ea6") in screen and "R^2" in screen


@pytest.mark.parametrize("command", ["plot", "table", "diagnose", "corr"])
def test_ascii(command):
    assert text(command, SO2, "--ascii").isascii()


def test_a_lone_outlier_shows_among_many_points():
    rows = [*np.random.default_rng(0).normal(size=(50_000, 2)).round(2).tolist(), (30, 40)]
    lines = [line for line in text("plot", data=table("xy", rows)).splitlines() if re.search("[│┤]", line)]
    assert lines[0].rstrip().endswith("•") and any("█" in line for line in lines)


def test_several_x_plot_observed_against_fitted():
    assert "Observed against fitted" in text("plot", PARTS)
    assert "o A" in text("plot", PARTS, "-g", "line")


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(("kind", "magic"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_pictures(tmp_path, kind, magic):
    text("plot", "--lang", "ja", "-o", tmp_path / f"a.{kind}", data="温度(℃),$\\bad{$\n1,1\n2,3\n3,2\n4,5\n")
    assert (tmp_path / f"a.{kind}").read_bytes().startswith(magic)


NASTY = ["[/b]<i>x", "=1+1", "\x1b[31m\x9b\u202ey", "![a](http://b)|```", "$\\frac{$ & _x_"]
NASTY_TABLE = table(
    NASTY,
    [
        (*row, "<script>@a")
        for row in [(1, 5, 1, 2), (2, 3, 3, 2), (4, 8, 2, 7), (5, 1, 5, 1), (6, 2, 4, 3), (9, 9, 1, 1)]
    ],
)
NASTY_COMMANDS = [
    ["fit", "-y", 3, "--plot", "--steps"],
    ["plot", "-x", 1, "-g", 5],
    ["table", "-x", 1, "-y", 2],
    ["corr"],
    ["diagnose", "-y", 3],
    ["select", "-y", 2],
]


@pytest.mark.parametrize("words", NASTY_COMMANDS, ids=lambda words: words[0])
def test_users_text_stays_text(words):
    outputs = {form: text(*words, "--format", form, data=NASTY_TABLE) for form in FORMATS}
    assert not re.search("[\x1b\x9b\u202e]", "".join(outputs.values()))
    assert NASTY[0] in outputs["text"]
    page = Page(outputs["html"])
    assert NASTY[0] in page.words and not page.tags & {"i", "script", "img"}
    prose = re.sub(r"(?ms)^(`{3,})$.*?^\1$", "", outputs["markdown"])
    assert not re.search(r"<i>|<script|(?<!\\)[\[`$]", prose)
    cells = [cell for row in csv.reader(io.StringIO(outputs["csv"])) for cell in row]
    assert not any(cell.startswith(("=", "@")) for cell in cells)


def test_errors_and_rows_with_such_text():
    assert "\x1b" not in run("fit", data="x,y\n1,1\n2,\x1b[2J\n3,3\n").stderr
    assert run("residuals", data=NASTY_TABLE).stdout_bytes.decode().startswith(",".join(NASTY))
    assert "<script" not in text("residuals", "--format", "html", data=NASTY_TABLE)
