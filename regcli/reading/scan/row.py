"""One record as text, for the few that must be looked at one by one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from regcli.lazy import lazy
from regcli.reading.cells.grammar import VALUES, Kind, is_spreadsheet_error, kind

_RULE = re.compile(r"[-=_+|:─━═┼┬┴├┤┌┐└┘ ]*[-=_─━═]{3}[-=_+|:─━═┼┬┴├┤┌┐└┘ ]*|(:-+:?|-+:)+")
_LONGEST_RULE = 2000
COMMENT_MARKS = ("#", "%", "@", "//")


@dataclass(frozen=True)
class Row:
    """A header that is `commented` has had its mark taken off."""

    cells: list[str]
    line: int = 0
    last_line: int = 0
    quoted_first: bool = False
    commented: bool = False

    @lazy
    def kinds(self) -> list[Kind]:
        return list(map(kind, self.cells))

    @lazy
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell.strip()]

    @lazy
    def values(self) -> int:
        """How many cells are numbers or dates."""
        return self.kinds.count(Kind.NUMBER) + self.kinds.count(Kind.DATE)

    @lazy
    def is_severed(self) -> bool:
        """Whether a cell holds several numbers, as a wrong delimiter leaves "5;2" from "1,5;2,5"."""
        return any(
            sum(kind(part) in VALUES for part in cell.split(mark)) > 1
            for cell, cell_kind in zip(self.cells, self.kinds)
            if cell_kind is Kind.TEXT
            for mark in (None, ",", ";", "|")
        )

    @lazy
    def blank(self) -> bool:
        """Empty, or a ruled line."""
        if not self.filled:
            return True
        text = "".join(self.cells)
        return not self.values and len(text) < _LONGEST_RULE and bool(_RULE.fullmatch(text))

    @lazy
    def marked(self) -> bool:
        """Starts as a comment does, though it may yet be a row whose label starts so."""
        first = self.cell(0)
        return (
            first.startswith(COMMENT_MARKS) and not is_spreadsheet_error(first) and self.kinds[0] is Kind.TEXT
        )

    @property
    def is_remark(self) -> bool:
        """Starts with a comment's mark that stands alone, and so is no part of a label."""
        return self.marked and not self.cell(0).partition(" ")[0].strip("#%@/")

    @property
    def uncommented(self) -> tuple[str, ...]:
        """The words of a comment that may be names."""
        return tuple(filter(None, [self.text[0].lstrip("#% "), *self.text[1:]])) if self.marked else ()

    @property
    def width(self) -> int:
        """The number of cells, without empty ones at the end."""
        return self.filled[-1] + 1 if self.filled else 0

    @property
    def text(self) -> tuple[str, ...]:
        """What is compared to see whether two rows say the same."""
        return tuple(cell.strip('\ufeff" ') for cell in self.cells[: self.width])

    def cell(self, index: int) -> str:
        return self.cells[index].strip() if index < len(self.cells) else ""

    def count(self, columns: Sequence[int], *kinds: Kind) -> int:
        return sum(self.kinds[index] in kinds for index in columns if index < len(self.cells))
