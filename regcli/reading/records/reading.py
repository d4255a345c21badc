"""One reading of a text table from top to bottom: blocks in, chunks of its rows of data out."""

from collections.abc import Mapping, Sequence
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
from regcli.reading.records.candidates import LabelFinder, Labelled
from regcli.reading.records.evidence import Evidence
from regcli.reading.records.ledger import Entry, Ledger
from regcli.reading.records.passed_over import PassedOver
from regcli.reading.records.quotes import swallowing_records
from regcli.reading.records.row_text import TextRows
from regcli.reading.records.tables import Boundary
from regcli.reading.records.tally import Tally
from regcli.reading.records.verdicts import Judge, Verdict, without_number
from regcli.reading.scan.blocks import TextBlock
from regcli.reading.scan.fields import Fields
from regcli.reading.sieve import Sifted
from regcli.threads import Turn

# So many columns are evidence enough that a row is a total.
_MOST_EVIDENCE = 8
_NO_ROWS = np.empty(0, int)


class Parsed(NamedTuple):
    """`compared` are the columns of numbers that the rows were `sifted` by."""

    fields: Fields
    columns: Mapping[str, Converted]
    verdicts: Ints
    labelled: Labelled
    compared: Mapping[str, Converted]
    sifted: Sifted | None


class Findings(NamedTuple):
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
        labelled = self._finder.find(fields, list(columns.values())) if self._seeks_labels else Labelled()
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
        return _NO_ROWS if trusted else swallowing_records(fields, self._layout.width, self._numeric)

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
        for name, column in labels.items() if self._text.is_workbook and not wanted.lenient else ():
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
            cells, missing = fields.cells([column.index], rows), cache(Missing(options.na))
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
    """Follows the first reading's findings, so that every row comes in its place."""

    def read(self, block: TextBlock, findings: Findings, turn: Turn) -> list[Chunk]:
        turn.skip()
        parsed = self.parse(self.fields(block))
        lines, (folds, summaries) = parsed.fields.lines, findings.summaries.T
        if len(summaries):
            parsed.verdicts[np.isin(as_array(lines), summaries[folds == block.fold])] = Verdict.SUMMARY
        if findings.end and block.fold >= findings.end[0]:
            first = findings.end[1] if block.fold == findings.end[0] else 0
            parsed.verdicts[as_array(lines) >= first] = Verdict.TEXT
        self._sift(parsed)
        return [self._chunk(parsed)]


class FirstReading(Reading):
    """Settles the verdicts that need the whole table. A row that was held back may come in a later chunk."""

    def __init__(
        self, readers: Readers, text: Text, layout: Layout, wanted: Wanted, names: Sequence[str]
    ) -> None:
        super().__init__(readers, text, layout, wanted)
        self._names, self._seeks_labels = names, True
        self._boundary, self._ledger, self._tally = (
            Boundary(layout),
            Ledger(text.name, text.excluded),
            Tally(),
        )
        self._passed_over = PassedOver([] if layout.complete else wanted.passed_over)
        numeric = [name for name, column in wanted.numbers.items() if column.kind is not Kind.DATE]
        self._evidence = numeric[-_MOST_EVIDENCE:]
        self._end: tuple[int, int] | None = None
        self.findings: Findings | None = None

    def read(self, block: TextBlock, turn: Turn) -> list[Chunk]:
        parsed = self.parse(self.fields(block))
        with turn:
            settled = [*self._settle(parsed, block), parsed]
            for each in settled:
                self._take(each)
            if block.last:
                self._finish(int(block.lines[-1]) if len(block.lines) else self._layout.first_line)
        return list(map(self._chunk, settled))

    def _settle(self, parsed: Parsed, block: TextBlock) -> list[Parsed]:
        """Returns the rows of earlier blocks that have now turned out to be data."""
        fields, columns, verdicts, labelled, _, sifted = parsed
        counted = np.ones(len(fields), bool)
        counted[without_number(columns)] = False
        # A label in a column of numbers makes a stray, whose fate the arithmetic decides.
        pending = [
            rows[counted[rows] & (verdicts[rows] == Verdict.STRAY)]
            for key, rows in labelled.by_label
            if key.role
        ]
        end = self._boundary.find_end(
            verdicts, fields, np.concatenate([_NO_ROWS, *pending]), partial(self._fault, parsed)
        )
        if self._end is None and self._boundary.end is not None:
            self._end = block.fold, self._boundary.end
        if verdicts.any() or end < len(fields):
            outside = verdicts[end:]
            outside[~np.isin(outside, (Verdict.BLANK, Verdict.COMMENT, Verdict.FILTERED))] = Verdict.TEXT
            counted &= (verdicts <= Verdict.FILTERED) | (verdicts == Verdict.STRAY)
            counted[np.concatenate([_NO_ROWS, *labelled.excluded])] = False
        evidence = Evidence([columns[name] for name in self._evidence])
        excluded = verdicts == Verdict.FILTERED.value
        if sifted:
            excluded |= sifted.rejected
        entry = Entry(fields, evidence, counted, excluded, labelled.by_label, block.fold)
        held, late = self._ledger.enter(entry, block.last)
        verdicts[held] = Verdict.HELD
        if not late:
            return []
        lines = np.concatenate([np.arange(each.line, each.last_line + 1) for each in late])
        return [self.parse(Fields(b"".join(each.record + b"\n" for each in late), fields.delimiter, lines))]

    def _take(self, parsed: Parsed) -> None:
        """Checks and counts rows whose verdicts are final."""
        fields, verdicts, data = parsed.fields, parsed.verdicts, None
        if verdicts.any():
            for row in np.flatnonzero(verdicts == Verdict.STRAY).tolist():
                if fault := self._fault(parsed, row):
                    raise fault
        self._take_compared(parsed)
        self._sift(parsed)
        if verdicts.any():
            data = verdicts <= Verdict.LABEL.value
        self._readers.learn(parsed.columns, data, fields.lines)
        self._passed_over.see(fields, data)
        self._tally.add(verdicts, fields.lines)
        if (marked := fields.start_with_hash) is not None:
            if self._layout.columns[0].kind is Kind.TEXT:
                marked = marked & (fields.records.octets.take(fields.records.starts + 1) == ord(" "))
            self._tally.note("marked_data", as_array(fields.lines)[marked & (verdicts == Verdict.DATA)])
        if (fields.width or 0) < (count := len(self._layout.columns)):
            short = (fields.widths < count) & (verdicts == Verdict.DATA)
            self._tally.note("short_rows", as_array(fields.lines)[short])

    def _take_compared(self, parsed: Parsed) -> None:
        """A cell that a row was judged by must have been read rightly, whatever the outcome."""
        if (sifted := parsed.sifted) is None:
            return
        lines, data = (
            parsed.fields.lines,
            (parsed.verdicts <= Verdict.LABEL.value) | (parsed.verdicts == Verdict.STRAY.value),
        )
        if len(faulty := sifted.faulty[data[sifted.faulty]]):
            raise self._readers.error(parsed.compared, lines, int(faulty[0]))
        self._readers.learn(parsed.compared, data, lines)
        if len(sifted.undecided):
            self._tally.note("undecided", as_array(lines)[sifted.undecided[data[sifted.undecided]]])

    def _fault(self, parsed: Parsed, row: int) -> DataError | None:
        """Why a stray does not fit, unless it is harmless."""
        if self._is_harmless(parsed, row):
            return None
        fields, file, count = parsed.fields, self._text.name, len(self._layout.columns)
        line, width = int(fields.lines[row]), int(fields.widths[row])
        if row in self._swallowing(fields):
            return DataError("swallowing_quote", file=file, line=line)
        bad = any(column.bad is not None and row in column.bad for column in parsed.columns.values())
        if bad and self._judge.has_shape(fields.row(row)):
            return self._readers.error(parsed.columns, fields.lines, row)
        return self._text.misfit(line, width, count, long=width > count)

    def _finish(self, last_line: int) -> None:
        self._boundary.check(self._names, self._text.name, self._text.excluded)
        self._tally.note("other_table", np.array(self._boundary.other_tables(), int))
        self._passed_over.check(self._text.name)
        if not self._layout.restack and self._text.options.window.last is None:
            self._text.excluded.require_within(last_line)
        summaries = np.array(self._ledger.summaries, int).reshape(-1, 2)
        self._tally.add(np.full(len(summaries), Verdict.SUMMARY, np.uint8), summaries[:, 1])
        self._tally.note("unproved", np.array(self._ledger.doubtful_lines, int))
        self._tally.note("sum_like", np.array(self._ledger.sum_like_lines, int))
        self.findings = Findings(summaries, self._end, self._tally)
