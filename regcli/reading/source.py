"""One or several inputs as a single table, scanned in parallel chunks."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from regcli.errors import DataError
from regcli.reading import cells
from regcli.reading.chunk import Chunk, Request, Sheet, Wanted
from regcli.reading.codes import CodeWatch
from regcli.reading.columns import Column, find_column
from regcli.reading.encoding import Transcoder
from regcli.reading.head import Text
from regcli.reading.inputs import Input
from regcli.reading.options import ReadOptions
from regcli.reading.text import TextSheet
from regcli.reading.threads import in_order, worker_count
from regcli.words.phrase import Phrase

Result = TypeVar("Result")

_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Source:
    """The first sheet gives the columns; later ones are matched to them by name.

    With `options`, the cells were typed by someone, and are checked for codes that mean "missing".
    """

    def __init__(
        self, sheets: Sequence[Sheet], options: ReadOptions | None = None, inputs: Sequence[Input] = ()
    ) -> None:
        self.sheets, self.inputs = sheets, inputs
        self.options = options or ReadOptions()
        self.checked = options is None
        # A correlation table brings its own column of frequencies, and the midpoints of its classes.
        self.counts: str | None = None
        self.midpoints: dict[str, list[float]] = {}

    @classmethod
    def open(cls, paths: Sequence[str], options: ReadOptions, two_way: bool = False) -> "Source":
        inputs = [Input(path) for path in paths]
        if not two_way:
            return cls(_sheets(inputs, options), options, inputs)
        from regcli.reading.two_way import COUNT, two_way_sheet

        tables = [two_way_sheet(_text(entry, options, _magic(entry))) for entry in inputs]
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

    def notices(self) -> list[Phrase]:
        """One line for each input of which anything was inferred."""
        found = [(sheet.name, notes) for sheet in self.sheets if (notes := sheet.notes())]
        return [Phrase("notice.read", file=name, notes=notes) for name, notes in found]

    def scan(
        self, request: Request, work: Callable[[Chunk], Result], again: bool = False
    ) -> Iterator[Result]:
        """The results of `work` on each chunk, in order. `again` promises another scan."""
        kept = [number for text in self.options.keep if (number := cells.value(text)) is not None]
        watch = None if self.checked else CodeWatch(kept)
        for entry in self.inputs:
            entry.piece_bytes = _piece_bytes(request, len(self.columns))
        plans = [(sheet, self._wanted(sheet, request)) for sheet in self.sheets]

        def run(sheet: Sheet, wanted: Wanted, block: Any) -> Result:
            chunk = sheet.parse(block, wanted)
            if watch:
                watch.see(chunk)
            return work(chunk)

        jobs = (
            partial(run, sheet, wanted, block)
            for sheet, wanted in plans
            for block in sheet.blocks(wanted, again)
        )
        yield from in_order(lambda job: job(), jobs)
        if watch:
            watch.check()
        self.checked = True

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
        return Wanted(numbers, labels, request.text)


def _piece_bytes(request: Request, columns: int) -> int:
    """Long enough that each column has thousands of rows, within what the workers may hold together."""
    wanted = 1 << 19 if request.text else (4 + columns) << 18
    return min(wanted, (6 << 20) // worker_count(), 3 << 20)


def _magic(entry: Input) -> bytes:
    return next(entry.pieces(again=True), b"")[:4]


def _sheets(inputs: Sequence[Input], options: ReadOptions) -> list[Sheet]:
    """A part with a header and no rows adds nothing, and is an error only if every part is so."""
    sheets = []
    for entry in inputs:
        try:
            sheets.append(_sheet(entry, options))
        except DataError as error:
            if error.phrase.key != "error.no_rows" or (entry is inputs[-1] and not sheets):
                raise
    return sheets


def _sheet(entry: Input, options: ReadOptions) -> Sheet:
    magic = _magic(entry)
    if magic != _PARQUET:
        return TextSheet(_text(entry, options, magic))
    from regcli.reading.parquet import ParquetSheet

    return ParquetSheet(entry.whole(magic), entry.name, options)


def _text(entry: Input, options: ReadOptions, magic: bytes) -> Text:
    if magic in _WORKBOOKS:
        from regcli.reading.workbook import workbook_text

        return workbook_text(entry.whole(magic), entry.name, options)
    transcoder = Transcoder(entry.name, options.encoding)

    def notes() -> list[Phrase]:
        detected = not options.encoding and not (transcoder.encoding or "utf-8").startswith("utf-8")
        return [Phrase("read.encoding", encoding=transcoder.encoding)] if detected else []

    return Text(entry.name, lambda again: transcoder.utf8(entry.pieces(again)), notes, options)
