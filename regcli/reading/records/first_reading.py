"""The first reading of a text table, which settles where it ends and which rows are summaries."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from regcli.arrays import as_array
from regcli.errors import DataError
from regcli.reading.cells.grammar import Kind
from regcli.reading.cells.readers import Readers
from regcli.reading.chunk import Chunk, Wanted
from regcli.reading.layout.head import Text
from regcli.reading.layout.layout import Layout
from regcli.reading.records.evidence import Evidence
from regcli.reading.records.ledger import Entry, Ledger
from regcli.reading.records.passed_over import PassedOver
from regcli.reading.records.reading import NO_PLACES, Parsed, Reading, Settled
from regcli.reading.records.tables import Boundary
from regcli.reading.records.tally import Tally
from regcli.reading.records.verdicts import Verdict, without_number
from regcli.reading.scan.blocks import TextBlock
from regcli.reading.scan.fields import Fields
from regcli.threads import Turn

# So many columns are evidence enough that a row is a total.
_MOST_EVIDENCE = 8


class FirstReading(Reading):
    """Settles the verdicts that need the whole table. A row that was held back may come in a later chunk."""

    def __init__(
        self, readers: Readers, text: Text, layout: Layout, wanted: Wanted, names: Sequence[str]
    ) -> None:
        super().__init__(readers, text, layout, wanted)
        self._names, self._seeks_labels = names, True
        self._boundary, self._tally = Boundary(layout), Tally()
        self._ledger = Ledger(text.name, text.excluded)
        self._passed_over = PassedOver([] if layout.complete else wanted.passed_over)
        numeric = [name for name, column in wanted.numbers.items() if column.kind is not Kind.DATE]
        self._evidence = numeric[-_MOST_EVIDENCE:]
        self._end: tuple[int, int] | None = None
        self.settled: Settled | None = None

    def read(self, block: TextBlock, turn: Turn) -> list[Chunk]:
        parsed = self.parse(self.fields(block))
        with turn:
            batches = [*self._settle(parsed, block), parsed]
            for each in batches:
                self._take(each)
            if block.last:
                self._finish(int(block.lines[-1]) if len(block.lines) else self._layout.first_line)
        return list(map(self._chunk, batches))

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
            verdicts, fields, np.concatenate([NO_PLACES, *pending]), partial(self._fault, parsed)
        )
        if self._end is None and self._boundary.end is not None:
            self._end = block.fold, self._boundary.end
        if verdicts.any() or end < len(fields):
            outside = verdicts[end:]
            outside[~np.isin(outside, (Verdict.BLANK, Verdict.COMMENT, Verdict.FILTERED))] = Verdict.TEXT
            counted &= (verdicts <= Verdict.FILTERED) | (verdicts == Verdict.STRAY)
            counted[np.concatenate([NO_PLACES, *labelled.excluded])] = False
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
        lines = parsed.fields.lines
        data = (parsed.verdicts <= Verdict.LABEL.value) | (parsed.verdicts == Verdict.STRAY.value)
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
        self._tally.count(Verdict.SUMMARY, len(summaries))
        self._tally.note("total", np.array(sorted(set(summaries[:, 1].tolist())), int))
        self._tally.note("unproved", np.array(self._ledger.doubtful_lines, int))
        self._tally.note("sum_like", np.array(self._ledger.sum_like_lines, int))
        self.settled = Settled(summaries, self._end, self._tally)
