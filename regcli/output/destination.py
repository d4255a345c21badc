"""Where a result goes, and in which format."""

import os
from collections.abc import Iterator
from typing import Any

from regcli.errors import UsageError
from regcli.output.files import STANDARD_OUTPUT, check_paths, write_file
from regcli.output.formats import FORMATS, PICTURES, Format, Medium, Piece, bare
from regcli.results.result import Result
from regcli.words.calls import Option
from regcli.words.phrase import Style

_UNWRITTEN = ("jpg", "jpeg", "xlsx", "xls", "ods", "parquet")


class Destination:
    """A format that is not `chosen` follows from the path's extension. `pictures` allows those too.

    With `get`, only that value is written.
    """

    def __init__(self, path: str | None, chosen: str | None, pictures: bool, get: str | None = None) -> None:
        self.path, self._chosen = path or STANDARD_OUTPUT, chosen
        if get is not None and chosen:
            raise UsageError("unable", wanted=Option("--get"), cause=Option("--format"))
        extension = os.path.splitext(self.path)[1][1:].lower()
        if chosen and chosen not in FORMATS:
            raise UsageError("choice", option=Option("--format", chosen), choices=list(FORMATS))
        if not chosen and (extension in _UNWRITTEN or (extension in PICTURES and not pictures)):
            raise UsageError("extension", file=path)
        every = FORMATS | PICTURES
        self.name = chosen or next(
            (name for name, each in every.items() if extension in each.extensions), "text"
        )
        self.format: Format = every[self.name] if get is None else bare(get)

    def pieces(self, result: Result[Any], style: Style, medium: Medium) -> Iterator[Piece]:
        # Rows keep their own delimiter under any file name: a semicolon file is a .csv too.
        as_they_came = result.row_table is not None and self.name == "csv" and not self._chosen
        return (FORMATS["text"] if as_they_came else self.format).render(result, style, medium)

    def has_notices(self, result: Result[Any]) -> bool:
        return self.format.has_notices and not (result.row_table is not None and self.name == "text")


def write_result(result: Result[Any], path: str, chosen: str | None) -> None:
    check_paths([path], result.inputs)
    presentation = result.presentation
    pieces = Destination(path, chosen, result.is_picture, presentation.get).pieces(
        result, presentation.style, Medium(ascii_only=presentation.ascii)
    )
    write_file(path, pieces)


def as_text(result: Result[Any]) -> str:
    """Without its last line end, which `print` adds."""
    presentation = result.presentation
    destination = Destination(None, presentation.format, result.is_picture, presentation.get)
    pieces = destination.pieces(result, presentation.style, Medium(ascii_only=presentation.ascii))
    text = "".join(piece if isinstance(piece, str) else str(piece, "utf-8", "replace") for piece in pieces)
    return text.removesuffix("\n")
