"""regcli corr: the correlation matrix, with a test and an interval for each pair."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, TypeVar

import numpy as np

from regcli import limits
from regcli.analyses.fit_blocks import interval_headers, starred
from regcli.analyses.job import Job
from regcli.analyses.notices import account_phrases, left_out_phrase
from regcli.arrays import Floats
from regcli.core.correlation import Pair, PairSums, mid_ranks, p_values
from regcli.core.numbers import Numbers, Scaled
from regcli.errors import DataError
from regcli.model.choice import (
    counts_column,
    find_columns,
    left_out,
    names_in,
    numeric_columns,
    without_counter,
)
from regcli.model.design import checked_counts
from regcli.reading.chunk import Chunk, Request
from regcli.reading.source import Source
from regcli.reading.threads import in_order
from regcli.report.blocks import Block, Paragraph, Shaded, Table
from regcli.report.report import Report, records_of
from regcli.words.phrase import Joined, Phrase, Probability, Rough, Sentences

_ROWS_PER_CHUNK = 1 << 16
_LONGEST_HEADER = 8

Result = TypeVar("Result")
Columns = tuple[list[Numbers], Numbers | None]
Pairs = Mapping[tuple[int, int], Pair]


def analyse(job: Job, columns: Sequence[str] = (), method: str = "pearson") -> Report:
    source = job.open(names=names_in(columns))
    counts = counts_column(source, job.model.counts)
    taken = [counts] if counts else []
    chosen = find_columns(source, columns) or without_counter(numeric_columns(source, taken, 2), 2)
    names = [column.name for column in chosen]
    if len(names) < 2:
        raise DataError("two_columns", file=source.name)
    if len(names) > limits.CORRELATED_COLUMNS:
        raise DataError("corr_columns", limit=limits.CORRELATED_COLUMNS)
    rows = _Rows(source, names, counts)
    found = (_spearman if method == "spearman" else _pearson)(rows)
    account, missing = source.account().without(rows.unpaired), dict(sorted((+rows.missing).items()))
    items = [
        {"a": names[a], "b": names[b], "n": pair.n, "r": pair.r, "p_value": p}
        | dict(zip(("conf_low", "conf_high"), pair.interval(job.model.level)))
        for ((a, b), pair), p in zip(found.items(), p_values(list(found.values())))
    ]
    notices = source.notices()
    if len({pair.n for pair in found.values()}) > 1:
        notices.append(Phrase("notice.pairwise"))
    if any(pair.squared is None or pair.n < 4 for pair in found.values()):
        notices.append(Phrase("notice.no_correlation"))

    def blocks() -> Iterator[Block]:
        yield _matrix(names, found, method)
        yield _pair_table(items, job.model.level)
        passed = {} if columns else left_out(source, [*names, *taken])
        used = account_phrases(Phrase("used.rows", n=account.used), account, missing)
        yield Paragraph(Sentences([left_out_phrase(passed), *used] if passed else used))

    document = {"method": method, "level": job.model.level, "pairs": items}
    document |= {"account": account.to_dict(), "missing_values": missing}
    return Report(
        Phrase(f"corr.{method}"), lambda: notices, lambda: document, lambda: records_of(items), blocks
    )


class _Rows:
    """The columns to correlate, and a count of their gaps. A row with under two values is `unpaired`."""

    def __init__(self, source: Source, names: Sequence[str], counts: str | None) -> None:
        self._source, self.names, self.counts = source, names, counts
        self.missing, self.unpaired = Counter[str](), 0

    def scan(self, work: Callable[[Columns], Result]) -> Iterator[Result]:
        request = Request((*self.names, self.counts) if self.counts else tuple(self.names))
        for (missing, unpaired), result in self._source.scan(
            request, lambda c: (self._gaps(c), work(self._columns(c)))
        ):
            self.missing.update(missing)
            self.unpaired += unpaired
            yield result

    def _gaps(self, chunk: Chunk) -> tuple[dict[str, int], int]:
        gaps = {name: column.gaps for name, column in chunk.numbers.items() if not column.complete}
        lacking = np.sum([gaps[name] for name in self.names if name in gaps], axis=0) > len(self.names) - 2
        unpaired = np.count_nonzero(lacking | gaps.get(self.counts or "", False))
        return {name: int(np.count_nonzero(rows)) for name, rows in gaps.items()}, int(unpaired)

    def _columns(self, chunk: Chunk) -> Columns:
        columns = [chunk.numbers[name] for name in self.names]
        if self.counts is None:
            return columns, None
        rows = np.flatnonzero(~chunk.numbers[self.counts].gaps)
        frequencies = chunk.numbers[self.counts].take(rows)
        checked_counts(frequencies.values, self.counts, lambda row, name: chunk.place(int(rows[row]), name))
        return [column.take(rows) for column in columns], frequencies


def _pearson(rows: _Rows) -> Pairs:
    sums = PairSums(len(rows.names))
    for _ in rows.scan(lambda columns: sums.add(*columns)):
        pass
    return sums.pairs()


def _spearman(rows: _Rows) -> Pairs:
    """Ranks need every value, so this alone holds its columns in memory."""
    names, counts = rows.names, rows.counts
    parts: list[list[Floats]] = [[] for _ in range(len(names) + bool(counts))]
    for numbers, frequencies in rows.scan(lambda columns: columns):
        for kept, column in zip(parts, [*numbers, *([frequencies] if frequencies else [])]):
            kept.append(column.values.copy())
    columns = [np.concatenate(parts.pop(0) or [np.empty(0)]) for _ in range(len(parts))]
    weights = columns.pop() if counts else None

    def ranked(column: Floats) -> Floats:
        return mid_ranks(column, np.argsort(column)[: np.count_nonzero(~np.isnan(column))], weights)

    columns = list(in_order(ranked, (columns.pop(0) for _ in names)))
    found = dict(_rank_correlations(columns, weights))
    # Where two columns lack different rows, the rows that they share are ranked again.
    gaps = [np.isnan(column) for column in columns]
    for a, b in combinations(range(len(names)), 2):
        if (gaps[a] != gaps[b]).any():
            shared = [ranked(np.where(gaps[a] | gaps[b], np.nan, columns[index])) for index in (a, b)]
            found[a, b] = _rank_correlations(shared, weights)[0, 1]
    return found


def _rank_correlations(ranks: Sequence[Floats], weights: "Floats | None") -> Pairs:
    sums = PairSums(len(ranks))
    for start in range(0, len(ranks[0]), _ROWS_PER_CHUNK):
        rows = slice(start, start + _ROWS_PER_CHUNK)
        sums.add(
            [Scaled(column[rows]) for column in ranks], None if weights is None else Scaled(weights[rows])
        )
    return sums.pairs()


def _matrix(names: Sequence[str], pairs: Pairs, method: str) -> Table:
    numbered = max(map(len, names)) > _LONGEST_HEADER
    headers = [f"({place})" if numbered else name for place, name in enumerate(names, 1)]
    rows = []
    for a, name in enumerate(names):
        values = [pairs[min(a, b), max(a, b)].r if a != b else 1.0 for b in range(len(names))]
        cells = [None if math.isnan(r) else Shaded(f"{r:+.3f}", abs(r)) for r in values]
        rows.append([Joined((headers[a], name), " ") if numbered else name, *cells[:a], "1", *cells[a + 1 :]])
    return Table.from_rows(Phrase(f"corr.{method}"), ["", *headers], rows, Phrase("corr.legend"), grid=True)


def _pair_table(items: Sequence[Mapping[str, Any]], level: float) -> Table:
    headers = [Phrase("corr.pair"), "", "n", "r", "p", *interval_headers(level)]
    rows = [
        [
            *(item[key] for key in ("a", "b", "n")),
            starred(item["r"], item["p_value"]),
            Probability(item["p_value"]),
            Rough(item["conf_low"]),
            Rough(item["conf_high"]),
        ]
        for item in items
    ]
    return Table.from_rows(Phrase("corr.tests"), headers, rows, Phrase("marks.legend"), labels=2)
