"""One run of a command: its inputs, its output, and its errors as messages and exit codes."""

import locale
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from regcli.cli.progress import ProgressBar
from regcli.errors import UserError, UserNotice
from regcli.output.destination import Destination
from regcli.output.files import STANDARD_OUTPUT, check_paths, write_file
from regcli.output.formats import Medium
from regcli.reading.bytes.inputs import Input
from regcli.results.result import Result
from regcli.words.phrase import Phrase, Style

INTERRUPTED = 130
_NARROWEST_SCREEN = 30


class Showing(NamedTuple):
    """The options that say how and where a result is shown."""

    output: str | None
    format: str | None
    lang: str | None
    digits: int
    ascii: bool
    get: str | None


class Run:
    """What a command's function is given beside its own options."""

    def __init__(self, pictures: bool, files: Sequence[str], showing: Showing, style: Style) -> None:
        self.files, self._showing, self._style = files, showing, style
        self._destination = Destination(showing.output, showing.format, pictures, showing.get)
        self._progress = ProgressBar(style)
        self._save: str | None = None

    @property
    def for_people(self) -> bool:
        return self._destination.format.for_people

    def inputs(self, *others: str | None, save: str | None = None, pasted: bool = True) -> list[Input]:
        """The files named, or standard input. First, no output may be one of those, or of the `others`."""
        paths, self._save = self.files or ["-"], save
        outputs = [path for path in (self._showing.output, save) if path]
        check_paths(outputs, [*paths, *filter(None, others)])
        return [self.input(path) if pasted else Input(path) for path in paths]

    def inputs_unless(
        self, stated: object, *others: str | None, save: str | None = None
    ) -> list[Input] | None:
        """With something `stated` in place of data, standard input is not read."""
        inputs = self.inputs(*others, save=save)
        return None if stated and not self.files else inputs

    def input(self, path: str) -> Input:
        entry = _Pasted(self._style) if path == "-" and sys.stdin and sys.stdin.isatty() else Input(path)
        self._progress.watch(entry)
        entry.always_kept = self._destination.format.illustrated
        return entry

    def carry_out(self, work: Callable[["Run"], Result[Any]]) -> None:
        with self._progress:
            result = work(self)
            # A saved fit that takes standard output leaves no room there for the report.
            shown = self._save != STANDARD_OUTPUT or bool(self._showing.output)
            if shown:
                self._write(result)
        if not shown or not self._destination.has_notices(result):
            for warning in result.warnings:
                tell(Phrase("note.prefix", text=warning), self._style)

    def _write(self, result: Result[Any]) -> None:
        destination = self._destination
        on_screen = destination.path == STANDARD_OUTPUT and sys.stdout is not None
        if on_screen and (result.row_table is None or sys.stdout.isatty()):
            self._progress.stop()
        medium = _screen(self._showing.ascii) if on_screen else Medium(ascii_only=self._showing.ascii)
        if destination.format.illustrated:
            import logging

            logging.getLogger("matplotlib").setLevel(logging.ERROR)
        encoding = medium.encoding if destination.name == "text" else "utf-8"
        write_file(destination.path, destination.pieces(result, self._style, medium), encoding)


class _Pasted(Input):
    def __init__(self, style: Style) -> None:
        super().__init__("-")
        self._style = style

    def open(self, member: str | None = None) -> None:
        tell(Phrase("paste", key="Ctrl-Z, Enter" if os.name == "nt" else "Ctrl-D"), self._style)
        super().open(member)


def exit_code(
    pictures: bool, files: Sequence[str], showing: Showing, work: Callable[[Run], Result[Any]]
) -> int:
    style = Style(showing.lang or _locale_language(), showing.digits)
    debugging = bool(os.environ.get("REGCLI_DEBUG"))
    try:
        with warnings.catch_warnings(record=True) as caught:
            if not debugging:
                warnings.simplefilter("ignore")
            warnings.simplefilter("always", UserNotice)
            Run(pictures, files, showing, style).carry_out(work)
        for each in caught:
            tell(Phrase("note.prefix", text=getattr(each.message, "phrase", str(each.message))), style)
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except UserError as error:
        tell(Phrase("error", text=error.phrase), style)
        return error.status
    except Exception as error:
        known = {OverflowError: "error.range", MemoryError: "error.memory"}
        key = next((key for kind, key in known.items() if isinstance(error, kind)), "error.internal")
        if key == "error.internal" and debugging:
            raise
        tell(Phrase("error", text=Phrase(key, detail=f"{type(error).__name__}: {error}")), style)
        return 1
    return 0


def tell(message: Phrase, style: Style) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(style.show(message), file=sys.stderr, flush=True)


def _locale_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith("ja") else "en"


def _screen(ascii_only: bool) -> Medium:
    terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    colour = bool(terminal or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")
    width = max(shutil.get_terminal_size().columns, _NARROWEST_SCREEN)
    return Medium(width, sys.stdout.encoding, colour, ascii_only)
