"""One or several inputs as a single table, and the passes over it."""

import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from regcli import limits
from regcli.core.numbers import from_integers
from regcli.errors import DataError
from regcli.reading.account import Account
from regcli.reading.bytes.inputs import Input
from regcli.reading.bytes.spool import Spool
from regcli.reading.cells.codes import CodeWatch
from regcli.reading.cells.consensus import agree, final_checks
from regcli.reading.cells.converted import ColumnReader
from regcli.reading.cells.grammar import Kind, value
from regcli.reading.cells.units import require_one_header_unit
from regcli.reading.chunk import Chunk, Job, Request, Sheet, Wanted
from regcli.reading.columns import Column, find_column, matching
from regcli.reading.options import ReadOptions
from regcli.reading.sieve import Condition, Sieve
from regcli.threads import Turn, in_order
from regcli.words.phrase import Phrase

Item = TypeVar("Item", contravariant=True)
Partial = TypeVar("Partial")
Value = TypeVar("Value", covariant=True)

# A piece is this long because the workers get in each other's way once for every call into NumPy.
_CELLS_PER_PIECE, _LONGEST_PIECE = 1 << 18, 4 << 20
# What a worker holds for each byte of its piece, with the next one waiting.
_HELD_PER_BYTE = 16
_MANY_COLUMNS = 8
_SMALL_FILE = 1 << 16
# In a table with no column of this name, it stands for the number of the row.
ROW_NUMBER = Column("row", -1, ("row",))


class Reducer(Protocol[Item, Partial, Value]):
    """Whatever a pass gathers, in memory that does not grow with the rows."""

    def add(self, rows: Item, /) -> Partial:
        """Called on each chunk's rows, on several threads at once.

        It may itself add to shared sums, under a lock, if their order cannot matter. That spares a copy of
        them for each chunk. Whatever depends on the order belongs in `merge`.
        """

    def merge(self, part: Partial, /) -> None:
        """Called on each result of `add`, one at a time and in the order of the chunks."""

    def value(self) -> Value:
        """Called after the last."""


class Dataset:
    """The first sheet gives the columns; later ones are matched to them by name.

    `midpoints` are the classes of each axis, and `counts` the column of frequencies, of a correlation table.
    `series` are the columns that came from pandas, by their places.
    """

    def __init__(
        self,
        sheets: Sequence[Sheet],
        options: ReadOptions,
        inputs: Sequence[Input] = (),
        counts: str | None = None,
        midpoints: dict[str, list[float]] | None = None,
        series: Mapping[int, Any] | None = None,
    ) -> None:
        self.sheets, self.options, self.inputs = sheets, options, inputs
        self.counts, self.midpoints, self.series = counts, midpoints or {}, series or {}
        # The columns that a default choice did not take for numbers.
        self.passed_over: list[Column] = []
        self.condition: Condition | None = None
        # What a lenient pass would otherwise have stopped at.
        self.complaints: list[Phrase] = []
        self._passes = self._lines_kept = 0
        self._keeps_pipes = self._keeps_columns = False
        self._parsed: tuple[Request, Spool] | None = None

    @property
    def columns(self) -> Sequence[Column]:
        return self.sheets[0].columns

    @property
    def name(self) -> str:
        return self.sheets[0].name

    @property
    def locations(self) -> list[str]:
        return [entry.location for entry in self.inputs]

    @property
    def typed(self) -> bool:
        return all(sheet.typed for sheet in self.sheets)

    def is_text(self, name: str) -> bool:
        return self.find(name).kind is Kind.TEXT

    def decimal_mark(self, name: str) -> str:
        return self.find(name).notation.mark or self.options.decimal or "."

    def declared_levels(self, name: str) -> Sequence[str] | None:
        return self.sheets[0].declared_levels(self.find(name))

    def find(self, name: str) -> Column:
        if name == ROW_NUMBER.name and not matching(self.columns, name):
            return ROW_NUMBER
        return find_column(self.columns, name, self.name)

    def account(self) -> Account:
        return sum((sheet.account() for sheet in self.sheets[1:]), self.sheets[0].account())

    def notices(self) -> list[Phrase]:
        """One line for each input of which anything was inferred."""
        noted = [(sheet.name, notes) for sheet in self.sheets if (notes := sheet.notes())]
        inferred = [Phrase("notice.read", file=name, notes=notes) for name, notes in noted]
        return inferred + (self.condition.notices() if self.condition else [])

    def keep_pipes(self) -> None:
        """Before the first pass: another will follow, so what comes from a pipe must be kept."""
        self._keeps_pipes = True

    def keep_short_pipes(self) -> None:
        """Likewise, when another follows only if the table is small."""
        self._lines_kept = limits.CHECKED_LINES

    def keep_columns(self) -> None:
        """Likewise, when later passes want the same columns. They are then parsed only once."""
        self._keeps_pipes = True
        self._keeps_columns = not self.typed

    def reduce(self, request: Request, reducer: Reducer[Chunk, Partial, Value]) -> Value:
        for part in self.map(request, reducer.add):
            reducer.merge(part)
        return reducer.value()

    def map(self, request: Request, work: Callable[[Chunk], Partial]) -> Iterator[Partial]:
        """The results of `work` on each chunk.

        In the first pass, a few rows that might have been totals may come late. In later ones, all come in
        order. So the rows' own text can only be asked for in a later pass.
        """
        assert self._passes or not request.text
        self._require_unchanged()
        if self._parsed and self._parsed[0] == request:
            return in_order(lambda stored: work(pickle.loads(stored)), self._parsed[1])
        if self._keeps_columns and not (request.text or request.spare):
            return self._parse_and_keep(request, work)
        return self._parse(request, work)

    def _parse_and_keep(self, request: Request, work: Callable[[Chunk], Partial]) -> Iterator[Partial]:
        def stored_work(chunk: Chunk) -> tuple[bytes, tuple[int, int], tuple[int, int], Partial]:
            first, last = ((chunk.input_number, int(chunk.lines[row])) for row in (0, -1))
            return pickle.dumps(chunk, pickle.HIGHEST_PROTOCOL), first, last, work(chunk)

        spool, ordered, reached = Spool(), True, (0, 0)
        for stored, first, last, part in self._parse(request, stored_work):
            # If a row came late, the next pass parses again, to give it in its place.
            ordered, reached = ordered and first >= reached, last
            if ordered:
                spool.append([stored])
            yield part
        self._parsed = (request, spool) if ordered else None

    def _parse(self, request: Request, work: Callable[[Chunk], Partial]) -> Iterator[Partial]:
        numbering = None
        if (
            request.observed
            and ROW_NUMBER.name in request.numbers
            and self.find(ROW_NUMBER.name) is ROW_NUMBER
        ):
            numbering = _Numbering()
            request = request._replace(numbers=tuple(n for n in request.numbers if n != ROW_NUMBER.name))
            self._settle(request)
        piece_bytes = _piece_bytes(request, self.columns)
        for entry in self.inputs:
            entry.piece_bytes = piece_bytes
        plans = self._prepared(request)
        readers = [self._readers(name) for name in plans[0].all_numbers]
        for alike in readers:
            agree(alike)
        watch = self._code_watch(plans[0])

        def run(item: tuple[int, Job, Turn, Turn]) -> list[Partial]:
            number, job, turn, counting = item
            try:
                chunks = job(turn)
                if numbering:
                    with counting:
                        chunks = list(map(numbering.numbered, chunks))
            finally:
                turn.close()
                (counting.close if numbering else counting.skip)()
            for chunk in chunks:
                watch.see(chunk)
                chunk.input_number, chunk.compared = number, {}
            return [work(chunk) for chunk in chunks if len(chunk) or chunk.text]

        if not self._keeps_pipes:
            for entry in self.inputs:
                entry.stop_keeping(self._lines_kept)
        held = _HELD_PER_BYTE * max(piece_bytes, _LONGEST_PIECE // 2)
        for parts in in_order(run, self._jobs(plans), held, slight=self._has_only_small_files):
            yield from parts
        self._require_unchanged()
        self._check_whole_columns(readers, watch, request.lenient)
        self._passes += 1

    def _prepared(self, request: Request) -> list[Wanted]:
        """What is wanted of each sheet."""
        plans = [self._wanted(sheet, request) for sheet in self.sheets]
        for sheet, wanted in zip(self.sheets, plans):
            sheet.prepare(wanted)
        if len(plans) > 1:
            by_file = {sheet.name: wanted.all_numbers for sheet, wanted in zip(self.sheets, plans)}
            for name in plans[0].all_numbers:
                require_one_header_unit({file: columns[name] for file, columns in by_file.items()})
        return plans

    @property
    def _has_only_small_files(self) -> bool:
        sizes = [entry.size for entry in self.inputs]
        return bool(sizes) and all(size is not None and size < _SMALL_FILE for size in sizes)

    def _settle(self, request: Request) -> None:
        """Rows are numbered in order, which takes a pass first if any might come late. That needs a label."""
        if not self._passes and any(not sheet.typed and len(sheet.columns) > 1 for sheet in self.sheets):
            self.keep_pipes()
            sum(self._parse(request, len))

    def _jobs(self, plans: Sequence[Wanted]) -> Iterator[tuple[int, Job, Turn, Turn]]:
        turn = counting = None
        for number, (sheet, wanted) in enumerate(zip(self.sheets, plans)):
            for job in sheet.jobs(wanted):
                turn, counting = Turn(turn), Turn(counting)
                yield number, job, turn, counting

    def _check_whole_columns(
        self, readers: Sequence[Sequence[ColumnReader]], watch: CodeWatch, lenient: bool
    ) -> None:
        checks = list(final_checks(readers))
        checks += [partial(watch.check, name) for name in watch.names]
        for check in checks:
            try:
                check()
            except DataError as error:
                if not lenient:
                    raise
                self.complaints.append(error.phrase)
        labels = [each.label for each in self.options.exclude if each.label]
        if labels and not self.account().filtered:
            raise DataError("exclude_no_label", label=labels[0])
        if self.condition:
            self.condition.check(self.account().used)

    def _require_unchanged(self) -> None:
        """A later pass applies what the first found, so it must be given the same rows."""
        if self._passes:
            for entry in self.inputs:
                entry.require_unchanged()

    def _readers(self, name: str) -> list[ColumnReader]:
        return [sheet.readers.by_name[name] for sheet in self.sheets if name in sheet.readers.by_name]

    def _code_watch(self, wanted: Wanted) -> CodeWatch:
        """Only files are searched for codes that mean "missing". A program has NaN and null."""
        if not self.inputs or self.counts or not wanted.observed or self._passes:
            return CodeWatch([], [])
        kept = [number for text in self.options.keep if (number := value(text)) is not None]
        names = [name for name, column in wanted.all_numbers.items() if column.kind is not Kind.DATE]
        return CodeWatch(names, kept)

    def _wanted(self, sheet: Sheet, request: Request) -> Wanted:
        by_name = {column.name: column for column in sheet.columns}

        def look_up(name: str) -> Column:
            if name in by_name:
                return by_name[name]
            if name.strip().isdecimal():
                raise DataError("no_column", file=sheet.name, name=name, nearest=list(by_name)[:5])
            return find_column(sheet.columns, name, sheet.name)

        def columns(names: Sequence[str]) -> dict[str, Column]:
            return {name: look_up(name) for name in names}

        condition = self.condition
        return Wanted(
            columns(request.numbers),
            columns(request.labels),
            request.text,
            request.observed,
            self.passed_over if sheet is self.sheets[0] else (),
            {name: by_name[name] for name in request.spare if name in by_name},
            request.lenient,
            Sieve(condition, columns(condition.numbers), columns(condition.labels)) if condition else None,
        )


class _Numbering:
    """Is given the chunks in order. A row that is filtered out keeps its number."""

    def __init__(self) -> None:
        self._rows = 0

    def numbered(self, chunk: Chunk) -> Chunk:
        places = np.arange(len(chunk)) if chunk.kept is None else np.flatnonzero(chunk.kept)
        numbers = from_integers(places + (self._rows + 1))
        self._rows += len(chunk if chunk.kept is None else chunk.kept)
        return replace(chunk, numbers={**chunk.numbers, ROW_NUMBER.name: numbers})


def _piece_bytes(request: Request, columns: Sequence[Column]) -> int:
    cell_bytes = 1 + sum(column.longest for column in columns) / len(columns)
    cells = _CELLS_PER_PIECE * (2 if len(columns) > _MANY_COLUMNS else 1)
    if request.text:
        # The rows' output is several times as long as they are.
        cells //= 4
    return int(min(cells * cell_bytes, _LONGEST_PIECE))
