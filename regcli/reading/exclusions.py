"""The lines of one input that --exclude leaves out."""

import os
from collections.abc import Sequence

import numpy as np

from regcli.arrays import Ints, Mask, as_array
from regcli.errors import DataError, UsageError
from regcli.reading.options import Exclusion, Lines

_NO_END = 1 << 62


class ExcludedLines:
    """With `several` inputs, a line is named together with its file."""

    def __init__(self, exclusions: Sequence[Exclusion] = (), file: str = "", several: bool = False) -> None:
        self._file, self._several = file, several
        self._ranges = sorted(
            (each.lines.first, each.lines.last or _NO_END)
            for each in exclusions
            if each.lines and (each.file is None or _same_path(each.file, file))
        )

    def __bool__(self) -> bool:
        return bool(self._ranges)

    def __contains__(self, line: int) -> bool:
        return any(first <= line <= last for first, last in self._ranges)

    def among(self, lines: "range | Ints") -> Mask:
        lines = as_array(lines)
        firsts, lasts = np.array([(0, 0), *self._ranges]).T
        return lines <= np.maximum.accumulate(lasts).take(np.searchsorted(firsts, lines, "right") - 1)

    def require_within(self, last_line: int) -> None:
        """A line past the end is a slip, and the row that was meant would stay in."""
        if self._ranges and self._ranges[-1][0] > last_line:
            raise DataError("exclude_past_end", file=self._file, line=self._ranges[-1][0], last=last_line)

    def word(self, line: int | Lines) -> str:
        """The value of --exclude that leaves out a line."""
        return f"{self._file}:{line}" if self._several else str(line)


def check_files(exclusions: Sequence[Exclusion], files: Sequence[str]) -> None:
    for each in exclusions:
        if each.lines and each.file is None and len(files) > 1:
            raise UsageError("exclude_which_file", word=f"{files[0]}:{each.lines}")
        if each.file and not any(_same_path(each.file, file) for file in files):
            raise UsageError("exclude_no_file", file=each.file)


def _same_path(first: str, second: str) -> bool:
    return os.path.abspath(first) == os.path.abspath(second)
