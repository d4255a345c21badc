"""A table of delimited text, parsed block by block with Arrow."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv

from regcli import arrow, limits
from regcli.arrays import Arrow, Ints, Mask
from regcli.core.numbers import SHORT_CELL
from regcli.errors import DataError
from regcli.reading.asides import Asides
from regcli.reading.blocks import TextBlock, after_lines, cut
from regcli.reading.cells import MISSING_WORDS, Kind
from regcli.reading.chunk import Chunk, RowText, Wanted
from regcli.reading.columns import Column
from regcli.reading.conversions import Conversions, labels, used_indexes
from regcli.reading.dialect import Row
from regcli.reading.footer import Footer
from regcli.reading.head import Text
from regcli.reading.records import Records, line_ends, octets
from regcli.reading.restack import Restack
from regcli.words.phrase import Phrase


class TextSheet:
    def __init__(self, text: Text) -> None:
        self._text, self._layout = text, text.layout()
        self.name, self.columns = text.name, self._layout.columns
        self.delimiter = self._layout.dialect.delimiter
        self._asides = Asides(self._layout)
        self._conversions = Conversions(self.name, text.options)
        spellings = {form(word) for word in MISSING_WORDS for form in (str, str.lower, str.upper)}
        self._nulls = sorted({*spellings, "-", "*", ".", *text.options.na} - set(text.options.keep))

    def notes(self) -> list[Phrase]:
        return [*self._text.notes(), *self._layout.notes, *self._asides.notes(), *self._conversions.notes()]

    def header_text(self) -> str | None:
        header, width = self._layout.header, len(self.columns)
        if not header:
            return None
        whole = len(header) == 1 and len(header[0].cells) >= width and not self._layout.dialect.gap
        names = [
            column.name if any(column.labels) or self.delimiter == " " else "" for column in self.columns
        ]
        return self._layout.dialect.join(header[0].cells[:width] if whole else names)

    def blocks(self, wanted: Wanted, again: bool) -> Iterator[TextBlock]:
        self._conversions.prepare(wanted, self._column_text)
        return self._blocks(again)

    def _column_text(self, column: Column) -> Iterator[Arrow]:
        for block in self._blocks(again=True):
            yield self.parse(block, Wanted({}, {"": column})).labels[""]

    def _blocks(self, again: bool) -> Iterator[TextBlock]:
        layout = self._layout
        pieces = after_lines(self._text.pieces(again), layout.first_line - 1)
        blocks = cut(pieces, layout.dialect.separators, layout.first_line, self.name)
        return self._restacked(layout.restack, blocks) if layout.restack else blocks

    def _restacked(self, plan: Restack, blocks: Iterator[TextBlock]) -> Iterator[TextBlock]:
        """Such a table is a printed page, so it is rearranged in memory."""
        dialect, width = self._layout.dialect, plan.page.width
        rows = dialect.rows(dialect.normalise(b"".join(block.data for block in blocks)))
        rows = [Row(row.cells, row.line + self._layout.first_line - 1) for row in rows if not row.blank]
        for _ in range(Footer(plan.page).footnotes(rows)):
            self._asides.record("footnote", [rows.pop().line])
        for row in rows:
            if row.filled[-1] >= width:
                raise DataError(
                    "long_record", file=self.name, line=row.line, fields=len(row.cells), width=width
                )
        rows = plan.restack(rows)
        records = [dialect.join(row.cells).encode() + b"\n" for row in rows]
        heights = [np.count_nonzero(line_ends(record)) for record in records]
        if records:
            yield TextBlock(b"".join(records), np.repeat([row.line for row in rows], heights), last=True)

    def parse(self, block: TextBlock, wanted: Wanted) -> Chunk:
        data = block.data if self._layout.restack else self._layout.dialect.normalise(block.data)
        data = self._asides.without_notes(data, block.lines, block.last)
        # Most blocks are regular and plain, and Arrow reads those in one call.
        with suppress(pa.ArrowInvalid, DataError):
            return self._chunk(data, block, wanted, self._layout.width, direct=True)
        data = self._asides.without_headers(data, block.lines)
        data, width = self._regular(Records(data, self.delimiter.encode()), block)
        try:
            return self._chunk(data, block, wanted, width, direct=False)
        except pa.ArrowInvalid as error:
            raise DataError("damaged", file=self.name, reason=str(error)[:200]) from error

    def _read(self, data: bytes, wanted: Wanted, width: int, direct: bool) -> dict[int, Arrow]:
        """With `direct`, plain columns come as doubles, and fields past the last column must be empty."""
        types = dict.fromkeys(used_indexes(wanted), pa.string())
        mark = "."
        if direct:
            types |= dict.fromkeys(range(len(self.columns), width), pa.null())
            converters = [self._conversions.by_index[column.index] for column in wanted.numbers.values()]
            plain = [converter.column for converter in converters if converter.plain]
            mark = plain[0].notation.mark if plain else mark
            if (
                plain
                and not any(converter.long for converter in converters)
                and not _has_long_numbers(data, mark == ",")
            ):
                as_labels = {column.index for column in wanted.labels.values()}
                types |= {
                    c.index: pa.float64()
                    for c in plain
                    if c.notation.mark == mark and c.index not in as_labels
                }
        table = csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(
                use_threads=False, block_size=len(data) + 1, column_names=list(map(str, range(width)))
            ),
            csv.ParseOptions(
                delimiter=self.delimiter, quote_char=b'"' in data and '"', ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                include_columns=list(map(str, types)),
                column_types={str(index): kind for index, kind in types.items()},
                null_values=self._nulls,
                strings_can_be_null=True,
                check_utf8=False,
                decimal_point=mark,
            ),
        )
        columns = [c.chunk(0) if c.num_chunks == 1 else pa.concat_arrays(c.chunks) for c in table.columns]
        return dict(zip(types, columns))

    def _regular(self, records: Records, block: TextBlock) -> tuple[bytes, int]:
        """The records padded to one width, once it is clear that no cell has slid into another column."""
        width, dialect = len(self.columns), self._layout.dialect
        short = np.flatnonzero(records.widths < width)
        short = short[~_blank(records, short, self.delimiter)]
        uneven = [int(index) for index in short[:1]] if dialect.gap else []
        self._asides.record("short_rows", [block.lines[line] for line in records.lines[short]])
        ends = records.field_ends(width)
        for index in np.flatnonzero(records.ends - ends > np.maximum(records.widths - width, 0)):
            extra = dialect.row(records.data[ends[index] + 1 : records.ends[index]])
            # Words after a last column of numbers, or anything after an empty field, pushed nothing aside.
            remark = not extra.cell(0) or (
                self.columns[-1].kind in (Kind.NUMBER, Kind.EMPTY) and not extra.has_value
            )
            if (extra.filled and not remark) or records.widths[index] > width + 100:
                uneven.append(int(index))
                break
        if uneven:
            line, fields = int(block.lines[records.lines[min(uneven)]]), int(records.widths[min(uneven)])
            problem = "long_record" if fields > width else "short_record"
            raise DataError(problem, file=self.name, line=line, fields=fields, width=width)
        widest = int(records.widths.max(initial=width))
        if widest > limits.COLUMNS:
            raise DataError("columns", file=self.name, limit=limits.COLUMNS)
        return records.padded(widest), widest

    def _chunk(self, data: bytes, block: TextBlock, wanted: Wanted, fields: int, direct: bool) -> Chunk:
        arrays = self._read(data, wanted, fields, direct)
        records, lines = None, block.lines
        count = len(next(iter(arrays.values())))
        if count != len(lines) or wanted.text:
            records = Records(data, self.delimiter.encode())
        if records is not None and count != len(lines):
            runaway = records.runaway_quote()
            if runaway is not None or count != len(records):
                line = lines[0 if runaway is None else records.lines[runaway]]
                raise DataError("open_quote", file=self.name, line=int(line))
            lines = np.asarray(lines)[records.lines]
        chunk = Chunk(self, lines, self._conversions.numbers(wanted, arrays, lines), labels(wanted, arrays))
        rows = None
        if len(empty := _without_values(chunk)):
            records = records or Records(data, self.delimiter.encode())
            if len(empty := empty[_blank(records, empty, self.delimiter)]):
                rows = np.delete(np.arange(count), empty)
                numbers = {name: column.take(rows) for name, column in chunk.numbers.items()}
                texts = {name: arrow.take(column, rows) for name, column in chunk.labels.items()}
                chunk = Chunk(self, chunk.line_numbers(rows), numbers, texts)
        if records is None or not wanted.text:
            return chunk
        return Chunk(self, chunk.lines, chunk.numbers, chunk.labels, self._row_text(records, rows, fields))

    def _row_text(self, records: Records, rows: "Ints | None", fields: int) -> RowText:
        rows = np.arange(len(records)) if rows is None else rows
        extra = fields - len(self.columns)
        ends = records.field_ends(len(self.columns)) if extra else records.ends
        offsets = np.column_stack([records.starts, ends, records.ends]).ravel()
        pieces, beyond = arrow.text_from_parts(records.data, offsets), None
        if extra and (records.ends - ends > extra).any():
            beyond = arrow.compute("ascii_rtrim", arrow.take(pieces, 3 * rows + 1), characters=self.delimiter)
        return RowText(arrow.take(pieces, 3 * rows), beyond)


def _without_values(chunk: Chunk) -> Ints:
    """The rows that may be blank: those in which every number is missing."""
    if any(column.complete for column in chunk.numbers.values()):
        return np.empty(0, np.intp)
    empty = np.ones(len(chunk), bool)
    for column in chunk.numbers.values():
        empty &= np.isnan(column.values)
    return np.flatnonzero(empty)


def _blank(records: Records, indexes: Ints, delimiter: str) -> Mask:
    if not len(indexes):
        return np.zeros(0, bool)
    padding = f'{delimiter} \t"'.encode()
    if len(indexes) < 1000:
        return np.array([not records[index].strip(padding) for index in indexes])
    content = np.isin(np.arange(256), [*padding, *b"\r\n"], invert=True).take(octets(records.data))
    return ~np.logical_or.reduceat(content, records.starts)[indexes]


def _has_long_numbers(data: bytes, commas: bool) -> bool:
    """Whether there is a run of digits and decimal marks too long for a double to be sure of."""
    numeric = octets(data) - np.uint8(ord(".")) < 12
    if commas:
        numeric |= octets(data) == ord(",")
    bits = np.packbits(numeric, bitorder="little").tobytes() + bytes(12)
    # Every run lies whole in a 64-bit word at one of the two offsets.
    for offset in (0, 4):
        words = np.frombuffer(bits, "<u8", (len(bits) - offset) // 8, offset)
        length = 1
        while length <= SHORT_CELL:
            words = words & words >> np.uint64(length)
            length *= 2
        if words.any():
            return True
    return False
