"""Row output: the input's rows as they came, with new cells after them."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from regcli import arrow, quoting
from regcli.render.lines import Pieces, lines, numerals, separated
from regcli.report.page import RowBatch, RowStream
from regcli.report.rows import are_flags, flag_places


def render(stream: RowStream, delimiter: str | None = None) -> Iterator[bytes | memoryview]:
    """In the input's own delimiter, unless another is given."""
    own = delimiter in (None, stream.delimiter)
    between = delimiter or stream.delimiter

    def formatted(batch: RowBatch) -> memoryview:
        records = batch.records() if own else quoting.records(batch.cells(), len(stream.names), between)
        new = [_new_cells(column, between, stream.decimal) for column in batch.new]
        beyond = [] if (rest := batch.beyond()) is None else [Pieces(rest)]
        return lines([*separated([Pieces(records), *new], between), *beyond, "\n"])

    batches = stream.batches(formatted)
    # An error in the first rows comes before any output.
    first = next(batches, b"")
    if stream.header is not None:
        header = stream.header if own else quoting.record(stream.names, between)
        yield (between.join([header, *stream.new_names]) + "\n").encode()
    yield from chain([first], batches)


def _new_cells(values: Any, delimiter: str, decimal: str) -> Pieces:
    # Between spaces an empty cell would vanish.
    missing = "NA" if delimiter == " " else ""
    if are_flags(values):
        return Pieces(arrow.text([missing, "false", "true"]), flag_places(values))
    texts, places = numerals(values, missing)
    if decimal != ".":
        texts = arrow.compute("replace_substring", texts, pattern=".", replacement=decimal)
    return Pieces(quoting.fields(texts, delimiter) if decimal == delimiter else texts, places)
