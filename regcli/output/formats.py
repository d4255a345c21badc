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
    """One that is `for_people` shows a result's view. Unless it `has_notices`, they must be told apart.

    One that is `illustrated` has charts without being asked, for which it reads the rows again.
    """

    render: "Callable[[Result[Any], Style, Medium], Iterator[Piece]]"
    extensions: tuple[str, ...]
    for_people: bool
    has_notices: bool
    illustrated: bool = False


def page(result: "Result[Any]", version: str = "blocks") -> "Page":
    """`version` is a function that the view may have beside `blocks`: page_blocks or picture_blocks."""
    from regcli.report.blocks import Paragraph
    from regcli.report.page import Page

    title = result.presentation.look.title or result.title
    notices = [notice.message for notice in result.notices]
    if result.row_table is not None:
        return Page(title, [], notices, result.row_table)
    view = importlib.import_module(f"regcli.views.{result.command}")
    # A guess that everything else depends on is said before everything else.
    first = [notice.message for notice in result.notices if notice.code == "guessed_response"]
    return Page(
        title,
        [*map(Paragraph, first), *getattr(view, version, view.blocks)(result)],
        [each for each in notices if each not in first],
    )


def _text(result: "Result[Any]", style: Style, medium: Medium) -> Iterator[Piece]:
    if result.row_table is not None:
        from regcli.render import rows

        return rows.render(result.row_table)
    from regcli.render import screen, text

    return text.render(page(result), style, screen.Screen(**medium._asdict()))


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

    return html.render(page(result, "page_blocks"), style)


def _picture(kind: str) -> Format:
    def render(result: "Result[Any]", style: Style, _medium: Medium) -> Iterator[Piece]:
        from regcli.render import picture

        return picture.render(page(result, "picture_blocks"), style, kind, result.presentation.look.title)

    return Format(render, (kind,), for_people=True, has_notices=False, illustrated=True)


def figure(result: "Result[Any]") -> Any:
    from regcli.render import picture

    if not result.is_picture:
        raise TypeError(f"{result.command} has no picture")
    presentation = result.presentation
    return picture.figure_of(page(result, "picture_blocks"), presentation.style, presentation.look.title)


def bare(key: str) -> Format:
    def render(result: "Result[Any]", style: Style, _medium: Medium) -> Iterator[Piece]:
        from regcli.output import bare

        return bare.render(result, key, style)

    return Format(render, (), for_people=False, has_notices=False)


FORMATS = {
    "text": Format(_text, (), for_people=True, has_notices=True),
    "json": Format(_json, ("json",), for_people=False, has_notices=True),
    "csv": _delimited(",", "csv"),
    "tsv": _delimited("\t", "tsv"),
    "markdown": Format(_markdown, ("md",), for_people=True, has_notices=True),
    "html": Format(_html, ("html", "htm"), for_people=True, has_notices=True, illustrated=True),
}
# These are chosen only by a file's extension.
PICTURES = {kind: _picture(kind) for kind in ("png", "svg", "pdf")}
