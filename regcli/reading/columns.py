"""A table's columns, and how a user names one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from regcli.errors import DataError
from regcli.lazy import lazy
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.notation import Notation
from regcli.words.phrase import first_of


@dataclass(frozen=True)
class Column:
    """`name` is unique in its table. `labels` are the header cells from the top down.

    A column of dates may be in any of its `date_orders`, and have its time of day in the columns `time`.
    `longest` is the length of the longest of its first cells, and `messy` says that few are plain numbers.
    """

    name: str
    index: int
    labels: tuple[str, ...]
    kind: Kind = Kind.NUMBER
    notation: Notation = field(default_factory=Notation)
    date_orders: tuple[str, ...] = ("ymd",)
    time: tuple[int, ...] = ()
    longest: int = 0
    messy: bool = False
    counter: bool = False
    row_names: bool = False

    @lazy
    def aliases(self) -> list[str]:
        cells = [label for label in self.labels if label]
        runs = [cells[start:end] for start in range(len(cells)) for end in range(start + 1, len(cells) + 1)]
        return [" ".join(run) for run in runs] or [self.name]


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def quoted_if_needed(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) else quoted(name)


def fold(name: str) -> str:
    """A name without its case, width and spacing, or the # that made its line a comment."""
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return folded.lstrip("# ") or folded


def matching(columns: Sequence[Column], name: str) -> list[Column]:
    """The columns that answer to a name: exactly if any does, or else ignoring case, spaces and width."""
    for same in (str, fold):
        matches = [column for column in columns if same(name) in map(same, column.aliases)]
        if len(matches) > 1:
            # A column such as "temperature" wins over "temperature / quality flag".
            last = [
                c for c in matches if same(name).endswith(same(next(filter(None, reversed(c.labels)), "")))
            ]
            matches = last if len(last) == 1 else matches
        if matches := matches or [column for column in columns if same(name) == same(column.name)]:
            return matches
    return []


def find_column(columns: Sequence[Column], name: str, file: str) -> Column:
    matches = matching(columns, name)
    if len(matches) > 1:
        listed = [f"{column.index + 1} ({column.name})" for column in matches[:8]]
        raise DataError("several_columns", file=file, name=name, columns=first_of(listed, len(matches)))
    if not matches and name.strip().isdecimal() and len(name) < 9:
        matches = [column for column in columns if column.index + 1 == int(name)]
    if matches:
        return matches[0]
    if not any(label for column in columns for label in column.labels):
        raise DataError("no_names", file=file, name=name, count=len(columns))
    import difflib

    names = {fold(alias): column.name for column in reversed(columns) for alias in column.aliases}
    nearest = [names[key] for key in difflib.get_close_matches(fold(name), names, n=5, cutoff=0)]
    raise DataError("no_column", file=file, name=name, nearest=list(dict.fromkeys(nearest)))


def unique_names(labels: Sequence[Sequence[str]], primary: int) -> list[str]:
    """The cell in the primary header row; where that is not enough, more of the header or the position."""

    def joined(cells: Sequence[str]) -> str:
        return " ".join(filter(None, cells))

    plain = [joined(cells[primary : primary + 1]) for cells in labels]
    if all(plain) and len(set(plain)) == len(plain):
        return plain
    given = {cell for cells in labels for cell in cells}

    def choices(place: int, cells: Sequence[str]) -> list[str]:
        """Ever longer names, of which the last is sure to be unique."""
        if not any(cells):
            short = "" if f"V{place}" in given else f"V{place}"
            return [short, short, short, f"V{place} #{place}"]
        whole = joined(cells)
        return [joined(cells[primary : primary + 1]), joined(cells[primary:]), whole, f"{whole} #{place}"]

    options = [choices(place, cells) for place, cells in enumerate(labels, 1)]
    names = [""] * len(labels)
    for depth in range(4):
        taken = Counter(name or choices[depth] for name, choices in zip(names, options))
        names = [
            name or (choices[depth] if taken[choices[depth]] == 1 else "")
            for name, choices in zip(names, options)
        ]
    return [name or f"#{place}" for place, name in enumerate(names, 1)]
