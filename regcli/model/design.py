"""From a chunk of columns to the rows of a model: which are usable, and their exact design columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from operator import mul

import numpy as np
import pyarrow as pa

from regcli import arrow, limits
from regcli.arrays import Floats, Ints
from regcli.core.exact import ONE, Exact
from regcli.core.numbers import Numbers
from regcli.core.sums import Block, Codes
from regcli.errors import DataError
from regcli.lazy import lazy
from regcli.model import expressions
from regcli.model.expressions import Expression, OutOfDomain, Variable
from regcli.model.levels import Combinations, Levels, label_book
from regcli.model.terms import Category, Model, Term
from regcli.reading.chunk import Chunk, Request
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase

_LARGEST_COUNT = 1e15


class Design:
    """With `observed` false, rows have no response and no counts, as in a prediction."""

    def __init__(
        self, model: Model, options: ReadOptions, by: Sequence[str] = (), observed: bool = True
    ) -> None:
        self.model, self.by, self.observed = model, tuple(by), observed
        self.books: dict[Category, Levels] = {category: label_book(options) for category in model.categories}
        self.classes = {
            term: Combinations([self.books[c] for c in term.categories])
            for term in model.terms
            if term.categories
        }
        self._group_books = [label_book(options) for _ in by]
        self._combined = Combinations(self._group_books) if len(by) > 1 else None

    @property
    def groups(self) -> list[tuple[str, ...]]:
        return (self._combined or self._group_books[0]).keys if self.by else [()]

    def request(self) -> Request:
        model = self.model
        numbers = [
            *model.variables,
            *(c.name for c in model.categories if c.numeric),
            *expressions.variables(model.weights),
        ]
        if self.observed:
            numbers += [*expressions.variables(model.response), *([model.counts] if model.counts else [])]
        labels = [*(category.name for category in model.categories if not category.numeric), *self.by]
        return Request(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(labels)))

    def rows(self, chunk: Chunk, weightless: bool = False) -> "Rows":
        """The rows with no missing value and, unless `weightless`, a weight and count above zero."""
        levels = {category: self._encode(book, chunk, category) for category, book in self.books.items()}
        groups = self._group_codes(chunk)
        gaps = [np.isnan(column.values) for column in chunk.numbers.values() if not column.complete]
        gaps += [codes < 0 for codes in (*levels.values(), *([] if groups is None else [groups]))]
        missing = np.flatnonzero(reduce(np.logical_or, gaps)) if gaps else np.empty(0, np.intp)
        rows = Rows(self, chunk, chunk.numbers, levels, groups, missing, None).without(missing)
        zeros = [np.flatnonzero(column == 0) for column in (rows.weights, rows.counts) if column is not None]
        return rows.without(reduce(np.union1d, zeros)) if zeros and self.observed and not weightless else rows

    def _group_codes(self, chunk: Chunk) -> "Ints | None":
        if not self.by:
            return None
        columns = [
            self._encode(book, chunk, Category(name)) for book, name in zip(self._group_books, self.by)
        ]
        codes = self._combined.encode(columns) if self._combined else columns[0]
        if len(self.groups) > limits.GROUPS:
            raise DataError("groups", columns=self.by, limit=limits.GROUPS)
        return codes

    @staticmethod
    def _encode(book: Levels, chunk: Chunk, category: Category) -> Ints:
        if category.numeric:
            return book.encode(arrow.wrap(chunk.numbers[category.name].values + 0.0).cast(pa.string()))
        try:
            return book.encode(chunk.labels[category.name])
        except UnicodeDecodeError as error:
            raise DataError("encoding", file=chunk.sheet.name, encoding="utf-8") from error


@dataclass(frozen=True)
class Rows:
    """The usable rows of a chunk. `kept` gives their places in it, or is None if they are all of it.

    `missing` and `chunk_groups` are about the whole chunk.
    """

    design: Design
    chunk: Chunk
    numbers: Mapping[str, Numbers]
    levels: Mapping[Category, Ints]
    chunk_groups: "Ints | None"
    missing: Ints
    kept: "Ints | None"

    def __len__(self) -> int:
        return len(self.chunk if self.kept is None else self.kept)

    def without(self, rows: Ints) -> "Rows":
        if not len(rows):
            return self
        rest = np.delete(np.arange(len(self)), rows)
        numbers = {name: column.take(rest) for name, column in self.numbers.items()}
        levels = {category: codes[rest] for category, codes in self.levels.items()}
        kept = rest if self.kept is None else self.kept[rest]
        return Rows(self.design, self.chunk, numbers, levels, self.chunk_groups, self.missing, kept)

    def lines(self, rows: Ints) -> Ints:
        return self.chunk.line_numbers(rows if self.kept is None else self.kept[rows])

    def place(self, row: int, column: str) -> Phrase:
        return self.chunk.place(row if self.kept is None else int(self.kept[row]), column)

    def spread(self, values: Floats) -> Floats:
        """A value for each row of the chunk: NaN where the row was not usable."""
        if self.kept is None:
            return values
        every = np.full(len(self.chunk), np.nan)
        every[self.kept] = values
        return every

    @lazy
    def groups(self) -> Codes | None:
        if self.chunk_groups is None:
            return None
        codes = self.chunk_groups if self.kept is None else self.chunk_groups[self.kept]
        return Codes(codes, len(self.design.groups))

    @contextmanager
    def _in_domain(self) -> Iterator[None]:
        try:
            yield
        except OutOfDomain as fault:
            names = expressions.variables(fault.expression) or list(self.numbers)
            value = float(self.numbers[names[0]].values[fault.row])
            written = expressions.written(fault.expression)
            raise DataError(
                "domain", place=self.place(fault.row, names[0]), expression=written, value=value
            ) from None

    def values(self, expression: Expression) -> Floats:
        with self._in_domain():
            return expressions.values(expression, self.numbers, len(self))

    def exact(self, expression: Expression) -> Exact:
        with self._in_domain():
            return self._exact_values.of(expression)

    @lazy
    def _exact_values(self) -> expressions.ExactValues:
        return expressions.ExactValues(self.numbers, len(self))

    @lazy
    def weights(self) -> "Floats | None":
        expression = self.design.model.weights
        if expression is None:
            return None
        weights = self.values(expression)
        if (negative := weights < 0).any():
            row = int(negative.argmax())
            raise DataError(
                "weight", place=self.place(row, expressions.written(expression)), value=float(weights[row])
            )
        return weights

    @lazy
    def counts(self) -> "Floats | None":
        name = self.design.model.counts
        return (
            checked_counts(self.numbers[name].values, name, self.place)
            if name and self.design.observed
            else None
        )

    @property
    def exact_counts(self) -> Exact | None:
        return None if self.counts is None else self.exact(Variable(self.design.model.counts or ""))

    @property
    def mass(self) -> Exact | None:
        """Weight times count."""
        weights = self.design.model.weights
        factors = [factor for factor in (weights and self.exact(weights), self.exact_counts) if factor]
        return reduce(mul, factors) if factors else None

    @lazy
    def blocks(self) -> list[Block]:
        """The constant, each term, and the response if there is one."""
        model = self.design.model
        response = [Block(self.exact(model.response))] if self.design.observed else []
        return [Block(Exact.constant(ONE, len(self))), *map(self._block, model.terms), *response]

    def _block(self, term: Term) -> Block:
        values = reduce(
            mul, [self.exact(part) for part in term.expressions] or [Exact.constant(ONE, len(self))]
        )
        if not term.categories:
            return Block(values)
        classes = self.design.classes[term]
        codes = classes.encode([self.levels[category] for category in term.categories])
        if len(classes.keys) > limits.TERMS * min(len(term.categories), 2) + 1:
            raise DataError("levels", term=term.name(), limit=limits.TERMS)
        return Block(values, Codes(codes, len(classes.keys)))


def checked_counts(counts: Floats, name: str, place: Callable[[int, str], Phrase]) -> Floats:
    if (wrong := (counts < 0) | (counts != np.rint(counts)) | (counts > _LARGEST_COUNT)).any():
        row = int(wrong.argmax())
        raise DataError("count", place=place(row, name), value=float(counts[row]))
    return counts
