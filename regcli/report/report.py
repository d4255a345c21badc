"""A report: the same result as data, as records and as blocks. A format computes only the view it shows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from regcli.arrays import Arrow, Ints
from regcli.report.blocks import Block
from regcli.words.phrase import Phrase


class RecordColumns(NamedTuple):
    """Many records at once.

    Each column is its distinct cells, and which of them each record has (or None).
    """

    columns: Sequence[tuple[Any, "Ints | None"]]


class RowBatch(NamedTuple):
    """Input rows as text, whatever stood beyond their last column, and an array for each new column.

    A new column holds doubles (NaN for none) or flags (int8: 1, 0, or -1 for none).
    """

    lines: Ints
    records: Arrow
    beyond: Arrow
    columns: Sequence[Any]


class RowStream(NamedTuple):
    """The input's rows with new columns. `key` names the list in JSON.

    `batches(format)` applies `format` to each batch on the threads that made it, and yields the results in
    order.
    """

    key: str
    header: str | None
    names: Sequence[str]
    new_names: Sequence[str]
    delimiter: str
    decimal: str
    batches: Callable[[Callable[[RowBatch], Any]], Iterator[Any]]


class Report(NamedTuple):
    """`data` is the JSON document, in which an iterator is a list. `records` is the CSV: a header, then rows.

    `saved` is the text that --save writes.
    """

    title: Phrase
    notices: Callable[[], Sequence[Phrase]]
    data: Callable[[], Mapping[str, Any]] = dict
    records: Callable[[], Iterable[Sequence[object] | RecordColumns]] = list
    blocks: Callable[[], Iterable[Block]] = list
    rows: RowStream | None = None
    saved: Callable[[], str] = str


def records_of(items: Sequence[Mapping[str, object]]) -> list[Sequence[object]]:
    """Records from a list of objects that all have the same keys."""
    return [list(items[0]), *(list(item.values()) for item in items)] if items else []
