"""One reading of a text table from top to bottom: blocks in, chunks of its rows of data out."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from regcli import arrow, limits
from regcli.arrays import Arrow, Ints, as_array
from regcli.errors import DataError
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import Converted, Place, union
from regcli.reading.cells.grammar import UNSAVED_FORMULA, Kind, Missing, is_spreadsheet_error
from regcli.reading.cells.readers import Readers
from regcli.reading.chunk import Chunk, Wanted
from regcli.reading.layout.head import Text
from regcli.reading.layout.layout import Layout
from regcli.reading.records.candidates import LabelFinder, LabelledRows
from regcli.reading.records.quotes import swallowing_records
from regcli.reading.records.row_text import TextRows
from regcli.reading.records.tally import Tally
from regcli.reading.records.verdicts import Judge, Verdict, without_number
from regcli.reading.scan.blocks import TextBlock
from regcli.reading.scan.fields import Fields
from regcli.reading.sieve import Sifted
from regcli.threads import Turn

NO_PLACES = np.empty(0, int)


class Parsed(NamedTuple):
    """`compared` are the columns of numbers that the rows were `sifted` by."""

    fields: Fields
    columns: Mapping[str, Converted]
    verdicts: Ints
    labelled: LabelledRows
    compared: Mapping[str, Converted]
    sifted: Sifted | None


class Settled(NamedTuple):
    """What only a whole reading shows: the summaries and the end of the table, each by its fold and line."""

    summaries: Ints
    end: tuple[int, int] | None
    tally: Tally


class Reading:
    """Blocks are parsed in parallel, and take turns for whatever depends on earlier ones."""

    def __init__(self, readers: Readers, text: Text, layout: Layout, wanted: Wanted) -> None:
        self._readers, self._text, self._layout, self._wanted = readers, text, layout, wanted
        self._judge = Judge(layout)
        self._finder = LabelFinder(layout.columns, wanted, text.options)
        self._seeks_labels = any(each.label for each in text.options.exclude)
        self._numeric = [column.index for column in layout.columns if column.kind is Kind.NUMBER]

    def fields(self, block: TextBlock) -> Fields:
        dialect, encoding = self._layout.dialect, self._text.encoding
        if self._layout.restack:
            return Fields(block.data, dialect.delimiter, block.lines)
        wanted = self._wanted
        if dialect.needs_utf8 or wanted.labels or wanted.text or (wanted.sieve and wanted.sieve.labels):
            return Fields(dialect.normalise(encoding.utf8(block.data)), dialect.delimiter, block.lines)
        return Fields(dialect.normalise(block.data), dialect.delimiter, block.lines, encoding.scanned)

    def parse(self, fields: Fields) -> Parsed:
        if (fields.width or fields.widths.max(initial=0)) > limits.COLUMNS:
            raise DataError("columns", file=self._text.name, limit=limits.COLUMNS)
        wanted = self._wanted
        every = self._readers.read(wanted.all_numbers, fields.cells, len(fields))
        columns = {name: every[name] for name in wanted.numbers}
        compared = {name: every[name] for name in wanted.sieve.numbers} if wanted.sieve else {}
        sifted = self._sifted(fields, compared)
        verdicts = self._judge.verdicts(fields, self._pardoned(columns, sifted))
        labelled = self._finder.find(fields, list(columns.values())) if self._seeks_labels else LabelledRows()
        if self._text.excluded:
            verdicts[self._text.excluded.among(fields.lines)] = Verdict.FILTERED
        for rows in labelled.excluded:
            verdicts[rows] = Verdict.FILTERED
        verdicts[self._swallowing(fields)] = Verdict.STRAY
        return Parsed(fields, columns, verdicts, labelled, compared, sifted)

    def _sifted(self, fields: Fields, compared: Mapping[str, Converted]) -> Sifted | None:
        if (sieve := self._wanted.sieve) is None:
            return None
        numbers = {name: each.numbers for name, each in compared.items()}
        labels = {name: fields.labels([column.index]) for name, column in sieve.labels.items()}
        return sieve.sift(numbers, labels, [each.bad for each in compared.values()], False, len(fields))

    def _pardoned(self, columns: Mapping[str, Converted], sifted: Sifted | None) -> Mapping[str, Converted]:
        """Without the bad cells that do not matter, in rows that are plainly of the table.

        A row with no number, or a word for its first, may yet be a header or a footnote.
        """
        if not (sifted or self._wanted.lenient) or all(each.bad is None for each in columns.values()):
            return columns
        count = len(next(iter(columns.values())).numbers)
        plain = sifted.rejected.copy() if sifted and not self._wanted.lenient else np.ones(count, bool)
        plain[without_number(columns)] = False
        for name, each in columns.items():
            if each.bad is not None and not self._wanted.numbers[name].index:
                plain[each.bad] = False
        return {
            name: each if each.bad is None else each._replace(bad=union([each.bad[~plain[each.bad]]]))
            for name, each in columns.items()
        }

    def _is_harmless(self, parsed: Parsed, row: int) -> bool:
        """Whether a stray has only bad cells, which do not matter."""
        ignored = self._wanted.lenient or (parsed.sifted is not None and parsed.sifted.rejected[row])
        fields = parsed.fields
        return (
            bool(ignored) and self._judge.has_shape(fields.row(row)) and row not in self._swallowing(fields)
        )

    @staticmethod
    def _sift(parsed: Parsed) -> None:
        """Last of all, so that the condition has no say in where the table ends.

        Strays are harmless by now.
        """
        verdicts = parsed.verdicts
        if verdicts.any():
            verdicts[verdicts == Verdict.STRAY] = Verdict.DATA
            if parsed.sifted:
                verdicts[parsed.sifted.rejected & (verdicts <= Verdict.LABEL)] = Verdict.FILTERED
        elif parsed.sifted:
            np.multiply(parsed.sifted.rejected, np.uint8(Verdict.FILTERED), out=verdicts)

    def _swallowing(self, fields: Fields) -> Ints:
        trusted = self._text.options.quotes is not None
        return NO_PLACES if trusted else swallowing_records(fields, self._layout.width, self._numeric)

    def _chunk(self, parsed: Parsed) -> Chunk:
        fields, verdicts, wanted = parsed.fields, parsed.verdicts, self._wanted
        numbers = {name: column.numbers for name, column in parsed.columns.items()}
        labels = {name: fields.labels([column.index]) for name, column in wanted.labels.items()}
        compared = {name: each.numbers for name, each in parsed.compared.items() if name not in numbers}
        lines, rows, data, kept = fields.lines, None, None, None
        if (last_verdict := verdicts.max(initial=0)) > Verdict.LABEL:
            data = verdicts <= Verdict.LABEL.value
            rows = np.flatnonzero(data)
            kept = data if last_verdict == Verdict.FILTERED else data[verdicts <= Verdict.FILTERED]
            lines = rows + lines.start if isinstance(lines, range) else lines[rows]
            numbers = {name: column.take(rows) for name, column in numbers.items()}
            compared = {name: column.take(rows) for name, column in compared.items()}
            labels = {name: arrow.take(column, rows) for name, column in labels.items()}
        if self._text.is_workbook and not wanted.lenient:
            for name, column in labels.items():
                self._refuse_error_cells(name, column, lines)
        text = TextRows(fields, verdicts, len(self._layout.columns)) if wanted.text else None
        spare = partial(self._spare, fields, rows) if wanted.spare else None
        odd = self._readers.odd_cells(parsed.columns, data, fields.lines) if wanted.lenient else {}
        return Chunk(
            self._text.name, lines, numbers, labels, text, spare=spare, kept=kept, compared=compared, odd=odd
        )

    def _spare(self, fields: Fields, kept: "Ints | None", name: str, places: Ints) -> Any:
        if (column := self._wanted.spare.get(name)) is None:
            return None
        rows, options = places if kept is None else kept[places], self._text.options
        if column.kind is Kind.TEXT:
            cells = fields.cells([column.index], rows)
            missing = cache(Missing(options.na))
            labels = (cells.text(row) for row in range(len(cells)))
            return np.array(["" if missing(label) else label for label in labels], object)
        readers = Readers(self._text.name, options)
        readers.prepare({name: column}, lambda _: ())
        return readers.read([name], lambda indexes: fields.cells(indexes, rows), len(rows))[
            name
        ].numbers.values

    def _refuse_error_cells(self, name: str, labels: Arrow, lines: "range | Ints") -> None:
        """A formula that failed, or was never calculated, is no label."""
        options, cells = self._text.options, Cells.from_arrow(labels)
        missing = Missing(options.na)
        for row in np.flatnonzero(cells.octets.take(cells.starts) == ord("#")).tolist():
            cell, line = cells.text(row), int(lines[row])
            if is_spreadsheet_error(cell) and not missing(cell) and cell not in options.keep:
                place = Place(line, self._text.name, name, cell, self._text.excluded.word(line))
                raise place.error("unsaved_formula" if cell == UNSAVED_FORMULA else "error_cell")


class LaterReading(Reading):
    """Follows what the first reading settled, so that every row comes in its place."""

    def read(self, block: TextBlock, settled: Settled, turn: Turn) -> list[Chunk]:
        turn.skip()
        parsed = self.parse(self.fields(block))
        lines, (folds, summaries) = parsed.fields.lines, settled.summaries.T
        if len(summaries):
            parsed.verdicts[np.isin(as_array(lines), summaries[folds == block.fold])] = Verdict.SUMMARY
        if settled.end and block.fold >= settled.end[0]:
            first = settled.end[1] if block.fold == settled.end[0] else 0
            parsed.verdicts[as_array(lines) >= first] = Verdict.TEXT
        self._sift(parsed)
        return [self._chunk(parsed)]
