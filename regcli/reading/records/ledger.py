"""Holding back the rows that may be summaries, and summing the rows between them."""

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Ints, Mask
from regcli.errors import DataError
from regcli.reading.cells.converted import Converted
from regcli.reading.cells.grammar import Kind, shape
from regcli.reading.cells.spans import Cells
from regcli.reading.cells.summary_words import likely_rows, role
from regcli.reading.columns import Column
from regcli.reading.options import ReadOptions
from regcli.reading.records.proofs import NO_ROWS, Moments, Span
from regcli.reading.records.totals import SURE, Candidate, Key, Totals
from regcli.reading.records.verdicts import Verdict
from regcli.reading.scan.fields import Fields

# Labels are sought in so many leading columns, and leading columns of text, and in the last of text.
_LEADING, _LEADING_TEXT = 3, 4
# Candidates are looked at whenever so many more are waiting, so that a label of data is soon refuted.
_BATCH = 32
_NO_CUTS = np.empty(0, int)


class Labels(NamedTuple):
    """The rows of a block that have a summary's label or none, by key; and those that --exclude names."""

    found: Sequence[tuple[Key, Ints]]
    excluded: Sequence[Ints]


class LabelFinder:
    def __init__(self, columns: Sequence[Column], used: Sequence[Column], options: ReadOptions) -> None:
        text = [column for column in columns if column.kind is Kind.TEXT]
        chosen = {column.index: column for column in (*columns[:_LEADING], *text[:_LEADING_TEXT], *text[-1:])}
        self._used = [column.index for column in used]
        self._columns = [
            c for index, c in chosen.items() if index not in self._used and c.kind is not Kind.EMPTY
        ]
        self._keep = {shape(label) for label in options.keep}
        self._exclude = {shape(each.label) for each in options.exclude if each.label}

    def find(self, fields: Fields, converted: Sequence[Converted]) -> Labels:
        """In a column of numbers that is in use, a label is a bad cell."""
        sought: list[tuple[int, Cells, Ints]] = [
            (index, each.cells, each.bad)
            for index, each in zip(self._used, converted)
            if each.bad is not None
        ]
        rows: Ints
        for column in self._columns:
            cells = fields.cells([column.index])
            if column.kind is Kind.TEXT:
                sought.append((column.index, cells, likely_rows(cells)))
            else:
                wordy = (cells.octets.take(cells.starts) > ord("9")) | (
                    cells.octets.take(cells.ends - 1) > ord("9")
                )
                rows = np.flatnonzero(wordy | (cells.starts == cells.ends) if column.index == 0 else wordy)
                sought.append(
                    (column.index, cells, rows[likely_rows(cells.take(rows))] if len(rows) else rows)
                )
        found: list[tuple[Key, Ints]] = []
        excluded: list[Ints] = []
        for index, cells, rows in sought:
            for raw, among, _ in cells.take(rows).shapes():
                label = raw.decode(cells.encoding, "replace").strip()
                if label in self._exclude:
                    excluded.append(rows[among])
                elif label not in self._keep and (not label or role(label)):
                    found.append((Key(index, label, role(label) or ""), rows[among]))
        return Labels(found, excluded)


class Ledger:
    """Is given the blocks of one table in order."""

    def __init__(self, file: str) -> None:
        self._file, self._totals = file, Totals()
        self._next_look = _BATCH
        self._rows, self._labelled = 0, Counter[Key]()

    @property
    def summaries(self) -> list[int]:
        return [each.line for each in self._totals.candidates if not each.excluded]

    @property
    def doubtful(self) -> list[int]:
        return [each.line for each in self._totals.doubtful]

    def live(self, labels: Labels) -> list[tuple[Key, Ints]]:
        return [(key, rows) for key, rows in labels.found if key not in self._totals.refuted]

    def enter(
        self,
        fields: Fields,
        verdicts: Ints,
        counted: Mask,
        columns: Sequence[Converted],
        labels: Labels,
        last: bool,
    ) -> list[Candidate]:
        """Marks the rows that it holds, and returns those of earlier blocks that have turned out to be data.

        The `counted` rows are those that a total would cover, with any that the user has left out.
        """
        found = [(key, rows[counted[rows]]) for key, rows in labels.found]
        self._count(found, verdicts, counted)
        if not last and not any(len(rows) and key not in self._totals.refuted for key, rows in found):
            self._totals.after = self._totals.after.plus(
                _spans(columns, counted, 0, len(fields), _NO_CUTS)[0]
            )
            self._require_proofs(last)
            return []
        final = np.flatnonzero(counted)[-1:] if last and found else np.empty(0, int)
        released, start, before = [], 0, verdicts.copy()
        own: dict[Candidate, int] = {}
        while True:
            rows, keys = self._waiting(found, start, final)
            rows = rows[: self._next_look - len(self._totals.candidates)]
            full = len(self._totals.candidates) + len(rows) >= self._next_look
            end = int(rows[-1]) + 1 if full else len(fields)
            *gaps, after = _spans(columns, counted, start, end, rows)
            for row, gap in zip(rows.tolist(), gaps):
                own[self._hold(fields, row, keys[row], columns, gap, verdicts[row] == Verdict.FILTERED)] = row
            self._totals.after = self._totals.after.plus(after)
            verdicts[rows[verdicts[rows] != Verdict.FILTERED]] = Verdict.HELD
            if not full:
                break
            released += self._totals.settle(final=False)
            self._next_look, start = 2 * len(self._totals.candidates) + _BATCH, end
        if last and self._totals.candidates:
            released += self._totals.settle(final=True)
        self._require_proofs(last)
        returning = [own[each] for each in released if each in own]
        verdicts[returning] = before[returning]
        late = [each for each in released if each not in own and not each.excluded]
        return sorted(late, key=lambda each: each.line)

    def _count(self, found: Sequence[tuple[Key, Ints]], verdicts: Ints, counted: Mask) -> None:
        self._rows += int(np.count_nonzero(counted & (verdicts != Verdict.FILTERED.value)))
        for key, rows in found:
            if key.role == "total":
                self._labelled[key] += int(np.count_nonzero(verdicts[rows] != Verdict.FILTERED))

    def _waiting(
        self, found: Sequence[tuple[Key, Ints]], start: int, final: Ints
    ) -> tuple[Ints, dict[int, list[Key]]]:
        """The next candidates and their keys, the weightiest first. The very last row is one by any label."""
        keys: dict[int, list[Key]] = {}
        refuted = self._totals.refuted
        for key, rows in sorted(found, key=lambda item: (item[0] in refuted, *_weight(item[0]))):
            rows = rows[np.isin(rows, final)] if key in refuted else rows
            for row in rows[np.searchsorted(rows, start) :][: self._next_look].tolist():
                keys.setdefault(row, []).append(key)
        return np.array(sorted(keys), int), keys

    def _hold(
        self,
        fields: Fields,
        row: int,
        keys: list[Key],
        columns: Sequence[Converted],
        gap: Span,
        excluded: bool,
    ) -> Candidate:
        own = [
            Moments.of(float(values[row]) / divisor, 10.0 ** int(each.exponents[row % len(each.exponents)]))
            for each in columns
            for values, divisor in [each.numbers.rough]
        ]
        line, last_line = int(fields.lines[row]), int(fields.last_lines[row])
        record = fields.record(row).decode(fields.encoding, "replace").encode()
        totals = self._totals
        totals.candidates.append(
            Candidate(line, last_line, record, keys, Span(1, own), totals.after.plus(gap), bool(excluded))
        )
        totals.after = NO_ROWS
        return totals.candidates[-1]

    def _require_proofs(self, last: bool) -> None:
        """A Total that is neither proved nor at an end stops the run, unless every row is one."""
        totals = self._totals
        unproved = [
            (key, each)
            for key, each in totals.refuted.items()
            if key.role == "total" and 0 < self._labelled[key] < self._rows
        ]
        if last:
            unproved += [
                (each.key, each) for each in totals.candidates if not each.summary and not each.excluded
            ]
        if unproved:
            key, first = min(unproved, key=lambda item: item[1].line)
            raise DataError(
                "unproved_total",
                file=self._file,
                line=first.line,
                label=key.label,
                word=shlex.quote(key.label),
            )


def _weight(key: Key) -> tuple[bool, bool, bool, int]:
    return key.role not in SURE, key.role not in ("sum", "mean"), not key.role, key.column


def _spans(columns: Sequence[Converted], counted: Mask, start: int, end: int, cuts: Ints) -> list[Span]:
    """The counted rows from `start` to `end`, in the pieces that the rows at `cuts` part them into."""
    if not len(cuts) and end - start == len(counted):
        rows = int(np.count_nonzero(counted))
        return [Span(rows, [_whole(column, None if rows == len(counted) else counted) for column in columns])]
    # Each piece starts with a row that does not count, so that none is empty.
    among = np.append(False, counted[start:end])
    among[cuts - start + 1] = False
    firsts = np.append(0, cuts - start + 1)
    pieces = [_pieces(column, start, end, among, firsts) for column in columns]
    counts = np.add.reduceat(among, firsts, dtype=int).tolist()
    return [Span(count, moments) if count else NO_ROWS for count, *moments in zip(counts, *pieces)]


def _whole(column: Converted, counted: "Mask | None") -> Moments:
    values, divisor = column.numbers.rough
    low, high = column.numbers.rough_extent
    if counted is not None or not column.numbers.complete:
        values = values[~np.isnan(values) if counted is None else counted & ~np.isnan(values)]
        low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = float(values.sum()) / divisor, float(values @ values) / divisor**2
    exponents = (
        column.exponents if counted is None or len(column.exponents) == 1 else column.exponents[counted]
    )
    unit = 10.0 ** int(exponents.min(initial=0))
    return Moments(len(values), *sums, float(low) / divisor, float(high) / divisor, unit)


def _pieces(column: Converted, start: int, end: int, among: Mask, firsts: Ints) -> list[Moments]:
    doubles, divisor = column.numbers.rough
    values = np.append(np.nan, doubles[start:end]) / divisor
    present = among & ~np.isnan(values)
    exponents = np.append(0, np.broadcast_to(column.exponents, len(doubles))[start:end])

    def reduced(function: np.ufunc, cells: "Floats | Ints", neutral: float) -> Floats:
        return function.reduceat(np.where(present, cells, neutral), firsts)

    with np.errstate(over="ignore", invalid="ignore"):
        sums = [reduced(np.add, cells, 0) for cells in (present, values, values * values)]
    ends = reduced(np.minimum, values, np.inf), reduced(np.maximum, values, -np.inf)
    units = 10.0 ** reduced(np.minimum, exponents, 0)
    return list(map(Moments._make, zip(*(each.tolist() for each in (*sums, *ends, units)))))
