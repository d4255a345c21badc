"""Where a report goes, and in which format. A file is written whole or not at all."""

import importlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from regcli.errors import DataError, UsageError
from regcli.report.report import Report
from regcli.words.phrase import Phrase, Style

Piece = str | bytes | memoryview

_PICTURES = ("png", "svg", "pdf")
_EXTENSIONS = {"json": "json", "csv": "csv", "tsv": "tsv", "md": "markdown", "html": "html", "htm": "html"}
_WRITE_SIZE = 1 << 16


def tell(message: Phrase, style: Style) -> None:
    with suppress(OSError):
        print(style.show(message), file=sys.stderr, flush=True)


def check_paths(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """Before any work: no output is an input or another output, and each has a folder to go to."""
    for index, path in enumerate(outputs):
        if os.path.isfile(path) and any(_same_file(path, other) for other in inputs):
            raise UsageError("overwrite", file=path)
        if os.path.realpath(path) in map(os.path.realpath, outputs[:index]):
            raise UsageError("same_output", file=path)
        if os.path.isdir(path) or not os.path.isdir(os.path.dirname(os.path.realpath(path))):
            raise UsageError("no_folder", file=path)


def _same_file(path: str, other: str) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(0) if other == "-" else os.stat(other))
    except OSError:
        return False


class Destination:
    def __init__(self, command: str, path: str | None, kind: str | None, ascii_only: bool) -> None:
        self.path = None if path == "-" else path
        extension = os.path.splitext(self.path or "")[1][1:].lower()
        if extension in (*_PICTURES, "jpg", "jpeg", "xlsx") and not kind:
            if command != "plot" or extension not in _PICTURES:
                raise UsageError("extension", file=path)
            kind = extension
        self._chosen = kind
        self._format = kind or _EXTENSIONS.get(extension, "text")
        self._ascii = ascii_only
        self.for_people = self._format not in ("json", "csv", "tsv")

    def write(self, report: Report, style: Style, before_screen: Callable[[], None]) -> None:
        """`before_screen` is called before anything is written that a terminal may show."""
        # Rows keep their own delimiter under any file name: a semicolon file is a .csv too.
        kind = "text" if report.rows and self._format == "csv" and not self._chosen else self._format
        pieces = self._pieces(report, style, kind)
        if self.path:
            write_file(self.path, pieces)
        else:
            if not report.rows or sys.stdout.isatty():
                before_screen()
            with _write_errors("stdout"):
                _write(sys.stdout.buffer, pieces, sys.stdout.encoding if kind == "text" else "utf-8")
        before_screen()
        if kind in ("csv", "tsv", *_PICTURES) or (report.rows and kind == "text"):
            for notice in report.notices():
                tell(Phrase("note.prefix", text=notice), style)

    def _pieces(self, report: Report, style: Style, kind: str) -> Iterator[Piece]:
        delimiter = {"csv": ",", "tsv": "\t"}.get(kind)
        if report.rows and (delimiter or kind == "text"):
            from regcli.render import rows

            return rows.render(report.rows, delimiter)
        if delimiter:
            from regcli.render import delimited

            return delimited.render(report, delimiter)
        if kind in _PICTURES:
            from regcli.render import picture

            return picture.render(report, style, kind)
        if kind != "text":
            return importlib.import_module(f"regcli.render.{kind}").render(report, style)
        from regcli.render import screen, text

        terminal = not self.path and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        colour = bool(terminal or (os.environ.get("FORCE_COLOR") and not self.path)) and not os.environ.get(
            "NO_COLOR"
        )
        width = 80 if self.path else max(shutil.get_terminal_size().columns, 30)
        encoding = "utf-8" if self.path else sys.stdout.encoding
        return text.render(report, style, screen.Screen(width, encoding, colour, self._ascii))


def _batched(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Short texts joined, so that writes are few and an early error leaves no half a report."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        if isinstance(piece, str):
            held.append(piece)
            size += len(piece)
        if size >= _WRITE_SIZE or not isinstance(piece, str):
            yield "".join(held)
            held, size = [], 0
        if not isinstance(piece, str):
            yield piece
    yield "".join(held)


def _write(stream: IO[bytes], pieces: Iterable[Piece], encoding: str) -> None:
    for piece in _batched(pieces):
        data = memoryview(piece.encode(encoding, "backslashreplace") if isinstance(piece, str) else piece)
        # An unbuffered stream, as under python -u, may take only a part.
        while data:
            data = data[stream.write(data) :]
    stream.flush()


@contextmanager
def _write_errors(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DataError("write", file=name, reason=error.strerror or str(error)) from error


def _open_descriptor(path: str) -> int | None:
    """What a name such as /dev/stdout stands for. Opened anew, a log behind it would be erased."""
    numbered = re.fullmatch(r"/(?:dev|proc/[^/]+)/fd/(\d+)", os.path.abspath(path))
    for descriptor in (int(numbered[1]),) if numbered else (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def write_file(path: str, pieces: Iterable[Piece]) -> None:
    with _write_errors(path):
        if (descriptor := _open_descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                _write(stream, pieces, "utf-8")
            return
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                _write(device, pieces, "utf-8")
            return
        target = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(target), f".regcli-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, draft)
                _write(file, pieces, "utf-8")
            os.replace(draft, target)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft)
