"""One or several inputs as a single table, scanned in parallel chunks."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from regcli.errors import DataError
from regcli.reading.account import Account
from regcli.reading.bytes.inputs import Input
from regcli.reading.cells.codes import CodeWatch
from regcli.reading.cells.converted import ColumnReader
from regcli.reading.cells.grammar import Kind, value
from regcli.reading.chunk import Chunk, Job, Request, Sheet, Wanted
from regcli.reading.columns import Column, find_column
from regcli.reading.opening import open_sheets, open_texts
from regcli.reading.options import ReadOptions
from regcli.reading.threads import Turn, in_order, worker_count
from regcli.words.phrase import Phrase

Result = TypeVar("Result")

# What all the workers may hold together.
_CELLS_AT_ONCE, _BYTES_AT_ONCE = 1 << 19, 8 << 20
_LONGEST_PIECE = 4 << 20
_MANY_COLUMNS = 8


class Source:
    """The first sheet gives the columns; later ones are matched to them by name.

    With `options`, the cells were typed by someone, and are checked for codes that mean "missing".
    """

    def __init__(
        self, sheets: Sequence[Sheet], options: ReadOptions | None = None, inputs: Sequence[Input] = ()
    ) -> None:
        self.sheets, self.inputs = sheets, inputs
        self.options = options or ReadOptions()
        self._typed = options is not None
        # The columns that a default choice did not take for numbers.
        self.passed_over: list[Column] = []
        # A correlation table brings its own column of frequencies, and the midpoints of its classes.
        self.counts: str | None = None
        self.midpoints: dict[str, list[float]] = {}
        self._scanned = False

    @classmethod
    def open(
        cls, paths: Sequence[str], options: ReadOptions, two_way: bool = False, names: Sequence[str] = ()
    ) -> "Source":
        """`names` are columns that the user has named, which choose among the tables of a file."""
        inputs = [Input(path, options.sheet) for path in paths]
        if not two_way:
            return cls(open_sheets(inputs, options, names), options, inputs)
        from regcli.reading.formats.two_way import COUNT, two_way_sheet

        tables = list(map(two_way_sheet, open_texts(inputs, options)))
        source = cls([sheet for sheet, _ in tables], None, inputs)
        source.counts, source.midpoints = COUNT, tables[0][1] if len(tables) == 1 else {}
        return source

    @property
    def columns(self) -> Sequence[Column]:
        return self.sheets[0].columns

    @property
    def name(self) -> str:
        return self.sheets[0].name

    def find(self, name: str) -> Column:
        return find_column(self.columns, name, self.name)

    def account(self) -> Account:
        return sum((sheet.account() for sheet in self.sheets), Account())

    def notices(self) -> list[Phrase]:
        """One line for each input of which anything was inferred."""
        found = [(sheet.name, notes) for sheet in self.sheets if (notes := sheet.notes())]
        return [Phrase("notice.read", file=name, notes=notes) for name, notes in found]

    def scan(
        self, request: Request, work: Callable[[Chunk], Result], again: bool = False
    ) -> Iterator[Result]:
        """The results of `work` on each chunk. `again` promises another scan.

        In the first scan, a few rows that might have been totals may come late. In later ones, and whenever
        the rows' text is asked for, all come in order.
        """
        if request.text and not self._scanned:
            for _ in self.scan(request._replace(text=False), len, again=True):
                pass
        for entry in self.inputs:
            entry.piece_bytes = _piece_bytes(request, self.columns)
        plans = [(sheet, self._wanted(sheet, request)) for sheet in self.sheets]
        for sheet, wanted in plans:
            sheet.prepare(wanted)
        readers = [self._readers(name) for name in request.numbers]
        for alike in readers:
            for reader in alike:
                reader.agree(alike)
        every = [reader for alike in readers for reader in alike]
        watch = self._code_watch(plans[0][1])

        def run(item: tuple[Job, Turn]) -> list[Result]:
            job, turn = item
            try:
                chunks = job(turn)
            finally:
                turn.close()
            for chunk in chunks:
                watch.see(chunk)
            return [work(chunk) for chunk in chunks if len(chunk) or chunk.text]

        self._require_unchanged()
        for results in in_order(run, _in_turn(job for s, wanted in plans for job in s.jobs(wanted, again))):
            yield from results
        self._require_unchanged()
        for alike in readers:
            for reader in alike:
                reader.check(alike, every)
        watch.check()
        labels = [each.label for each in self.options.exclude if each.label]
        if labels and not self.account().filtered:
            raise DataError("exclude_no_label", label=labels[0])
        self._scanned = True

    def _require_unchanged(self) -> None:
        """A second pass applies what the first found, so it must be given the same rows."""
        for entry in self.inputs if self._scanned else ():
            entry.require_unchanged()

    def _readers(self, name: str) -> list[ColumnReader]:
        return [sheet.readers.by_name[name] for sheet in self.sheets if name in sheet.readers.by_name]

    def _code_watch(self, wanted: Wanted) -> CodeWatch:
        kept = [number for text in self.options.keep if (number := value(text)) is not None]
        names = [name for name, column in wanted.numbers.items() if column.kind is not Kind.DATE]
        return CodeWatch(names if self._typed and wanted.observed and not self._scanned else [], kept)

    def _wanted(self, sheet: Sheet, request: Request) -> Wanted:
        by_name = {column.name: column for column in sheet.columns}

        def look_up(name: str) -> Column:
            if name in by_name:
                return by_name[name]
            if name.strip().isdecimal():
                raise DataError("no_column", file=sheet.name, name=name, nearest=list(by_name)[:5])
            return find_column(sheet.columns, name, sheet.name)

        numbers, labels = (
            {name: look_up(name) for name in names} for names in (request.numbers, request.labels)
        )
        return Wanted(
            numbers,
            labels,
            request.text,
            request.observed,
            self.passed_over if sheet is self.sheets[0] else (),
        )


def _in_turn(jobs: Iterator[Job]) -> Iterator[tuple[Job, Turn]]:
    turn = None
    for job in jobs:
        turn = Turn(turn)
        yield job, turn


def _piece_bytes(request: Request, columns: Sequence[Column]) -> int:
    """As long as memory allows, since the workers get in each other's way once for every call into NumPy."""
    cell_bytes = 1 + sum(column.longest for column in columns) / len(columns)
    cells = (
        _CELLS_AT_ONCE * (1 + (len(columns) > _MANY_COLUMNS)) // worker_count() // (4 if request.text else 1)
    )
    return int(min(cells * cell_bytes, _BYTES_AT_ONCE / worker_count(), _LONGEST_PIECE))
