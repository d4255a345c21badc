"""What the user has said about how to read the input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple


class Lines(NamedTuple):
    """A range of lines that holds both its ends. Without a last line, it runs to the end of the file."""

    first: int = 1
    last: int | None = None

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last or ''}"


@dataclass(frozen=True)
class Exclusion:
    """Some lines, perhaps of one file only; or the rows with a summary's label."""

    lines: Lines | None = None
    file: str | None = None
    label: str | None = None

    def __str__(self) -> str:
        return self.label or (f"{self.file}:{self.lines}" if self.file else str(self.lines))


class Mentioned(NamedTuple):
    """The column `names` that a user gave, `words` that may be more, and whether `every` one is wanted."""

    names: Sequence[str] = ()
    words: Sequence[str] = ()
    every: bool = False


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to be made from the file."""

    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    quotes: bool | None = None
    skip: int = 0
    lines: Lines | None = None
    exclude: tuple[Exclusion, ...] = ()
    where: tuple[str, ...] = ()
    header: bool | None = None
    row_names: bool | None = None
    date_order: str | None = None
    na: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    sheet: str | None = None

    def for_another_table(self) -> "ReadOptions":
        """Without the options that choose among the rows of this one."""
        return replace(self, lines=None, exclude=(), where=())

    @property
    def window(self) -> Lines:
        """The lines to read."""
        lines = self.lines or Lines()
        return Lines(max(lines.first, self.skip + 1), lines.last)
