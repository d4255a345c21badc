"""The output formats. Each loads its renderer only when it is used."""

import importlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from regcli.words.phrase import Style

if TYPE_CHECKING:
    from regcli.report.page import Page
    from regcli.results.result import Result

Piece: TypeAlias = str | bytes | memoryview


class Medium(NamedTuple):
    """What text is laid out for."""

    width: int = 80
    encoding: str = "utf-8"
    colour: bool = False
    ascii_only: bool = False


class Format(NamedTuple):
    """One that is `for_people` shows a result's view. Unless it `has_notices`, they must be told apart."""

    render: "Callable[[Result[Any], Style, Medium], Iterator[Piece]]"
    extensions: tuple[str, ...]
    for_people: bool
    has_notices: bool


def page(result: "Result[Any]") -> "Page":
    from regcli.report.blocks import Paragraph
    from regcli.report.page import Page

    notices = [notice.message for notice in result.notices]
    if result.row_table is not None:
        return Page(result.title, [], notices, result.row_table)
    view = importlib.import_module(f"regcli.views.{result.command}")
    # A guess that everything else depends on is said before everything else.
    first = [notice.message for notice in result.notices if notice.code == "guessed_response"]
    return Page(
        result.title,
        [*map(Paragraph, first), *view.blocks(result)],
        [each for each in notices if each not in first],
    )


def _text(result: "Result[Any]", style: Style, medium: Medium) -> Iterator[Piece]:
    if result.row_table is not None:
        from regcli.render import rows

        return rows.render(result.row_table)
    from regcli.render import screen, text

    return text.render(page(result), style, screen.Screen(*medium))


def _json(result: "Result[Any]", style: Style, _medium: Medium) -> Iterator[Piece]:
    from regcli.output.json import render

    return render(result, style)


def _delimited(delimiter: str, extension: str) -> Format:
    def render(result: "Result[Any]", _style: Style, _medium: Medium) -> Iterator[Piece]:
        from regcli.render import delimited, rows

        if result.row_table is not None:
            return rows.render(result.row_table, delimiter)
        return delimited.render(result.records(), delimiter)

    return Format(render, (extension,), for_people=False, has_notices=False)


def _markdown(result: "Result[Any]", style: Style, _medium: Medium) -> Iterator[Piece]:
    from regcli.render import markdown

    return markdown.render(page(result), style)


def _html(result: "Result[Any]", style: Style, _medium: Medium) -> Iterator[Piece]:
    from regcli.render import html

    return html.render(page(result), style)


def _picture(kind: str) -> Format:
    def render(result: "Result[Any]", style: Style, _medium: Medium) -> Iterator[Piece]:
        from regcli.render import picture

        return picture.render(page(result), style, kind)

    return Format(render, (kind,), for_people=True, has_notices=False)


def figure(result: "Result[Any]") -> Any:
    from regcli.render import picture

    return picture.figure_of(page(result), result.presentation.style)


FORMATS = {
    "text": Format(_text, (), for_people=True, has_notices=True),
    "json": Format(_json, ("json",), for_people=False, has_notices=True),
    "csv": _delimited(",", "csv"),
    "tsv": _delimited("\t", "tsv"),
    "markdown": Format(_markdown, ("md",), for_people=True, has_notices=True),
    "html": Format(_html, ("html", "htm"), for_people=True, has_notices=True),
}
# These are chosen only by a file's extension.
PICTURES = {kind: _picture(kind) for kind in ("png", "svg", "pdf")}
