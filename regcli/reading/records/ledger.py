"""Holding back the rows that may be summaries, until their table has shown whether they are."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.errors import DataError
from regcli.reading.cells.summary_words import MOST_STATISTICS, SURE
from regcli.reading.exclusions import ExcludedLines
from regcli.reading.options import Lines
from regcli.reading.records.candidates import Key
from regcli.reading.records.evidence import Evidence
from regcli.reading.records.proofs import NO_ROWS, Span
from regcli.reading.records.totals import Candidate, Totals
from regcli.reading.scan.fields import Fields

# Candidates are looked at whenever so many more are waiting, so that a label of data is soon refuted.
_BATCH = 32


class Entry(NamedTuple):
    """One block. The `counted` rows are those that a total would cover, some of which are `excluded`."""

    fields: Fields
    evidence: Evidence
    counted: Mask
    excluded: Mask
    labelled: Sequence[tuple[Key, Ints]]
    fold: int


class Ledger:
    """Is given the blocks of one table in order."""

    def __init__(self, file: str, excluded: ExcludedLines) -> None:
        self._file, self._excluded, self._totals = file, excluded, Totals()
        self._next_look = _BATCH
        self._rows, self._total_rows = 0, Counter[Key]()
        # The last row so far, if it is held only for being the last.
        self._last: Candidate | None = None
        # The first row and the last, whatever their labels.
        self._ends: list[tuple[int, Span]] = []
        self._fold_ends: dict[int, tuple[int, Span]] = {}
        self.doubtful_lines: list[int] = []
        self.sum_like_lines: list[int] = []

    @property
    def summaries(self) -> list[tuple[int, int]]:
        """The fold and the line of each."""
        return [(each.fold, each.line) for each in self._totals.candidates if not each.excluded]

    def enter(self, entry: Entry, last: bool) -> tuple[list[int], list[Candidate]]:
        """Returns the block's rows that are held back, and those of earlier blocks that are now data."""
        entry = entry._replace(labelled=[(key, rows[entry.counted[rows]]) for key, rows in entry.labelled])
        held: dict[Candidate, int] = {}
        released: list[Candidate] = []
        if entry.counted.any():
            self._count(entry)
            if self._last:
                released += self._totals.release({self._last})
            released += self._hold_all(entry, held)
        if last:
            released += self._finish()
        self._require_refuted_totals_everywhere()
        late = [each for each in released if each not in held and not each.excluded]
        for each in released:
            held.pop(each, None)
        rows = [row for each, row in held.items() if not each.excluded]
        return rows, sorted(late, key=lambda each: (each.fold, each.line))

    def _count(self, entry: Entry) -> None:
        self._rows += int(np.count_nonzero(entry.counted > entry.excluded))
        for key, rows in entry.labelled:
            if key.role == "total":
                self._total_rows[key] += int(np.count_nonzero(~entry.excluded[rows]))
        ends = [(int(entry.fields.lines[row]), entry.evidence.row(row)) for row in _ends(entry.counted)]
        self._ends = [(self._ends or ends)[0], ends[-1]]
        self._fold_ends[entry.fold] = ends[-1]

    def _hold_all(self, entry: Entry, held: dict[Candidate, int]) -> list[Candidate]:
        """The candidates are settled after the same rows, however the table is cut into blocks."""
        totals, final = self._totals, _ends(entry.counted)[-1]
        # A sum of the whole table may have a label that also heads rows of data.
        final_keys = [key for key, rows in entry.labelled if len(rows) and rows[-1] == final]
        released, start, self._last = [], 0, None
        while start <= final:
            keys = self._next_keys(entry.labelled, start)
            rows = sorted(keys)[: self._next_look - len(totals.candidates)]
            full = len(totals.candidates) + len(rows) >= self._next_look
            spare = not full and bool(final_keys) and final not in keys
            if spare:
                rows, keys[final] = [*rows, final], sorted(final_keys, key=_weight)
            end = rows[-1] + 1 if full else final + 1
            *gaps, after = entry.evidence.spans(entry.counted, start, end, rows)
            for row, gap in zip(rows, gaps):
                totals.add_data(gap)
                totals.add(candidate := _candidate(entry, row, keys[row]))
                held[candidate] = row
            totals.add_data(after)
            if spare:
                self._last = totals.candidates[-1]
            if full:
                released += totals.settle(final=False)
                self._next_look = 2 * len(totals.candidates) + _BATCH
            start = end
        return released

    def _next_keys(self, labelled: Sequence[tuple[Key, Ints]], start: int) -> dict[int, list[Key]]:
        """For the next candidates from a row on, their keys that are not refuted, the weightiest first."""
        keys: dict[int, list[Key]] = {}
        live = [(key, rows) for key, rows in labelled if not self._totals.is_refuted(key)]
        for key, rows in sorted(live, key=lambda item: _weight(item[0])):
            for row in rows[np.searchsorted(rows, start) :][: self._next_look].tolist():
                keys.setdefault(row, []).append(key)
        return keys

    def _finish(self) -> list[Candidate]:
        totals = self._totals
        released = totals.settle(final=True)
        self._require_proofs()
        self._require_nothing_after_statistics()
        self.doubtful_lines = [each.line for each in totals.doubtful()]
        released += totals.release({each for each in totals.candidates if not each.summary})
        data = totals.data_below(-1)
        known = {*self.doubtful_lines, *(each.line for each in totals.candidates)}
        alike = {line for line, row in self._ends if row.is_half_of(data)}
        # Each fold may have a sum of its own.
        if reduce(Span.plus, (row for _, row in self._fold_ends.values()), NO_ROWS).is_half_of(data):
            alike |= {line for line, _ in self._fold_ends.values()}
        self.sum_like_lines = sorted(line for line in alike - known if line not in self._excluded)
        return released

    def _require_proofs(self) -> None:
        """Under a Total that is not proved to cover it, a row such as "March total" is no more data."""
        totals = self._totals
        unchecked = any(
            each.summary and each.key.role in SURE and not each.proof for each in totals.candidates
        )
        for each in totals.candidates:
            partial = unchecked and each.key.role == "sum" and each.key.affix in (" total", "計")
            if (totals.must_be_proved(each) or (partial and not totals.is_refuted(each.key))) and not (
                each.summary or each.excluded
            ):
                raise self._unproved(each)

    def _require_refuted_totals_everywhere(self) -> None:
        """Total is the name of a group of data only if every row is in that group."""
        for key, first in self._totals.refuted.items():
            if key.role == "total" and 0 < self._total_rows[key] < self._rows:
                raise self._unproved(first, key.label)

    def _unproved(self, candidate: Candidate, label: str = "") -> DataError:
        label = label or candidate.label
        return DataError("unproved_total", file=self._file, line=candidate.line, label=label, word=label)

    def _require_nothing_after_statistics(self) -> None:
        """A few rows under the table's mean, with numbers unlike the table's, are limits or the like."""
        totals, above = self._totals, NO_ROWS
        for index, each in enumerate(totals.candidates):
            above = above.plus(each.data)
            if each.summary and each.closes_table and each.proof and not each.proof.by_sums:
                below = totals.data_below(index)
                line = self._ends[-1][0]
                asked = each.excluded or any(
                    after in self._excluded for after in range(each.line, line + 1)[:99]
                )
                later = any(other.summary and not other.closes_table for other in totals.candidates[index:])
                if 0 < below.rows <= MOST_STATISTICS and not (asked or later or above.contains(below)):
                    words = [self._excluded.word(Lines(each.line, line)), self._excluded.word(each.line)]
                    raise DataError(
                        "after_statistics", file=self._file, line=each.line, all=words[0], one=words[1]
                    )
                return


def _ends(rows: Mask) -> tuple[int, int]:
    """The first row that is marked, and the last."""
    return int(rows.argmax()), len(rows) - 1 - (0 if rows[-1] else int(rows[::-1].argmax()))


def _weight(key: Key) -> tuple[bool, bool, bool, int]:
    return key.role not in SURE, key.role not in ("sum", "mean"), not key.role, key.column


def _candidate(entry: Entry, row: int, keys: Sequence[Key]) -> Candidate:
    fields = entry.fields
    return Candidate(
        fold=entry.fold,
        line=int(fields.lines[row]),
        last_line=int(fields.last_lines[row]),
        record=fields.record(row).decode(fields.encoding, "replace").encode(),
        label=fields.cell(row, keys[0].column).strip(),
        keys=keys,
        own=entry.evidence.row(row),
        excluded=bool(entry.excluded[row]),
    )
