"""From a chunk of columns to the rows of a model: which are usable, and their exact design columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul
from typing import Any, Generic, TypeVar

import numpy as np

from regcli import limits
from regcli.arrays import Floats, Ints, Mask
from regcli.core.exact import ONE, Exact
from regcli.core.numbers import Numbers
from regcli.core.sums import Codes, ColumnSet
from regcli.design import expressions
from regcli.design.choice import Choice
from regcli.design.expressions import Expression, OutOfDomain, Variable
from regcli.design.terms import Category, Model, Term
from regcli.errors import DataError
from regcli.lazy import lazy
from regcli.reading.cells.labels import Combinations, Levels, short_number
from regcli.reading.chunk import Chunk, Request
from regcli.reading.columns import quoted_if_needed
from regcli.reading.dataset import Dataset, Reducer
from regcli.reading.options import ReadOptions
from regcli.words.phrase import Phrase, shortened

Partial = TypeVar("Partial")
Value = TypeVar("Value")

_LARGEST_COUNT = 1e15


class Design:
    """Encodes the labels of one data set, and gives the rows of its chunks.

    A design that is not `observed` is for points to predict at, which have no response and no counts.
    `cluster` is a column of labels, and `extra` are columns of numbers, that rows must have beside the
    model's.
    """

    def __init__(
        self,
        model: Model,
        levels: Mapping[Category, Levels],
        group_levels: Mapping[str, Levels],
        observed: bool,
        guessed: Sequence[Category] = (),
        cluster: tuple[str, Levels] | None = None,
        extra: Sequence[str] = (),
    ) -> None:
        self.model, self.levels, self.observed = model, levels, observed
        self.by, self._group_levels = tuple(group_levels), list(group_levels.values())
        self._guessed, self._extra = guessed, extra
        self._cluster = cluster[0] if cluster else ""
        self.clusters = cluster[1] if cluster else None
        self.classes = {
            term: Combinations([levels[category] for category in term.categories])
            for term in model.terms
            if term.categories
        }
        self._combined = Combinations(self._group_levels) if len(self.by) > 1 else None
        numeric = {category.name: encoder for category, encoder in levels.items() if category.numeric}
        self.decimal_commas = frozenset(
            name for name, each in {**group_levels, **numeric}.items() if each.mark == ","
        )

    @classmethod
    def for_fitting(cls, choice: Choice, data: Dataset) -> "Design":
        model, columns = choice.model, {column.name: column for column in data.columns}

        def levels(name: str) -> Levels:
            mark = columns[name].notation.mark or data.options.decimal or "."
            return Levels(data.options, mark)

        guessed = [
            category
            for category in model.categories
            if not (category.asked or category.numeric) and data.declared_levels(category.name) is None
        ]
        cluster = (choice.cluster, levels(choice.cluster)) if choice.cluster else None
        by_category = {category: levels(category.name) for category in model.categories}
        return cls(model, by_category, {name: levels(name) for name in choice.by}, True, guessed, cluster)

    @classmethod
    def for_prediction(
        cls,
        model: Model,
        known: Mapping[Category, Sequence[str]],
        options: ReadOptions,
        typed: bool,
        extra: Sequence[str],
    ) -> "Design":
        def levels(category: Category) -> Levels:
            labels = list(known[category])
            numbered = category.numeric and labels == list(map(short_number, labels))
            mark = "." if typed else options.decimal or "."
            return Levels(options, mark, numbered, labels)

        return cls(
            model, {category: levels(category) for category in model.categories}, {}, False, extra=extra
        )

    def reduce(
        self,
        data: Dataset,
        reducer: "Reducer[Rows, Partial, Value]",
        alongside: "Reducer[Rows, Any, object] | None" = None,
        spare: tuple[str, ...] = (),
    ) -> Value:
        """One pass over the model's rows. `alongside` is given the same rows, but is not asked its value."""
        return data.reduce(self.request()._replace(spare=spare), _OverRows(self, reducer, alongside))

    @property
    def groups(self) -> list[tuple[str, ...]]:
        return (self._combined or self._group_levels[0]).keys if self.by else [()]

    def request(self) -> Request:
        model = self.model
        numbers = [*model.variables, *expressions.variables(model.weights), *self._extra]
        if self.observed:
            numbers += [*expressions.variables(model.response), *([model.counts] if model.counts else [])]
        labels = [*(category.name for category in model.categories), *self.by, *filter(None, [self._cluster])]
        return Request(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(labels)), observed=self.observed)

    def rows(self, chunk: Chunk, weightless: bool = False) -> "Rows":
        """The rows with no missing value and, unless `weightless`, a weight and count above zero."""
        levels = {
            category: self._encode(encoder, chunk, category.name) for category, encoder in self.levels.items()
        }
        for category in self._guessed:
            self.levels[category].count(levels[category])
        group_levels = [
            self._encode(encoder, chunk, name) for encoder, name in zip(self._group_levels, self.by)
        ]
        gaps = {name: column.gaps for name, column in chunk.numbers.items() if not column.complete}
        labelled = [*((c.name, codes) for c, codes in levels.items()), *zip(self.by, group_levels)]
        clusters = self._encode(self.clusters, chunk, self._cluster) if self.clusters else None
        for name, codes in labelled if clusters is None else [*labelled, (self._cluster, clusters)]:
            if codes.min(initial=0) < 0:
                gaps[name] = (codes < 0) | gaps.get(name, False)
        missing = np.flatnonzero(reduce(np.logical_or, gaps.values())) if gaps else np.empty(0, np.intp)
        groups = self._group_codes(group_levels)
        rows = Rows(self, chunk, chunk.numbers, levels, groups, gaps, missing, None, clusters).without(
            missing
        )
        zeros = [np.flatnonzero(column == 0) for column in (rows.weights, rows.counts) if column is not None]
        return rows.without(reduce(np.union1d, zeros)) if zeros and self.observed and not weightless else rows

    def require_labels(self) -> None:
        """A column that is mostly numbers is a category only if the user says so."""
        for category in self._guessed:
            if (cell := self.levels[category].number_like()) is not None:
                written = quoted_if_needed(category.name)
                raise DataError(
                    "numbers_as_text" if self.levels[category].only_typed else "number_like",
                    column=category.name,
                    cell=shortened(cell, 40),
                    written=written,
                )

    def _group_codes(self, columns: Sequence[Ints]) -> "Ints | None":
        if not self.by:
            return None
        codes = self._combined.encode(columns) if self._combined else columns[0]
        if len(self.groups) > limits.GROUPS:
            raise DataError("groups", columns=self.by, limit=limits.GROUPS)
        return codes

    @staticmethod
    def _encode(encoder: Levels, chunk: Chunk, name: str) -> Ints:
        try:
            return encoder.encode(chunk.labels[name], chunk.typed)
        except UnicodeDecodeError as error:
            raise DataError("encoding", file=chunk.file, encoding="utf-8") from error


@dataclass(eq=False, repr=False)
class Rows:
    """The usable rows of a chunk. `kept` gives their places in it, or is None if they are all of it.

    `gaps` (each column's missing cells), `missing` and those named so are about the whole chunk.
    """

    design: Design
    chunk: Chunk
    numbers: Mapping[str, Numbers]
    levels: Mapping[Category, Ints]
    chunk_groups: "Ints | None"
    gaps: Mapping[str, Mask]
    missing: Ints
    kept: "Ints | None"
    chunk_clusters: "Ints | None"

    def __len__(self) -> int:
        return len(self.chunk if self.kept is None else self.kept)

    def without(self, rows: Ints) -> "Rows":
        return self.only(np.delete(np.arange(len(self)), rows)) if len(rows) else self

    def only(self, rest: Ints) -> "Rows":
        numbers = {name: column.take(rest) for name, column in self.numbers.items()}
        levels = {category: codes[rest] for category, codes in self.levels.items()}
        kept = rest if self.kept is None else self.kept[rest]
        return replace(self, numbers=numbers, levels=levels, kept=kept)

    @property
    def roots(self) -> Floats:
        """The square roots of the weights."""
        return np.ones(len(self)) if self.weights is None else np.sqrt(self.weights)

    @property
    def frequencies(self) -> Floats:
        """The counts, or 1 for each row if there are none."""
        return np.ones(len(self)) if self.counts is None else self.counts

    @property
    def clusters(self) -> Ints:
        assert self.chunk_clusters is not None
        return self.chunk_clusters if self.kept is None else self.chunk_clusters[self.kept]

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
    def total_weights(self) -> Exact | None:
        """Weight times count."""
        weights = self.design.model.weights
        factors = [factor for factor in (weights and self.exact(weights), self.exact_counts) if factor]
        return reduce(mul, factors) if factors else None

    @lazy
    def column_sets(self) -> list[ColumnSet]:
        """The constant, each term, and the response if there is one."""
        model = self.design.model
        response = [ColumnSet(self.exact(model.response))] if self.design.observed else []
        return [ColumnSet(Exact.constant(ONE, len(self))), *map(self._column_set, model.terms), *response]

    def _column_set(self, term: Term) -> ColumnSet:
        values = reduce(
            mul, [self.exact(part) for part in term.expressions] or [Exact.constant(ONE, len(self))]
        )
        if not term.categories:
            return ColumnSet(values)
        classes = self.design.classes[term]
        codes = classes.encode([self.levels[category] for category in term.categories])
        if len(classes.keys) > limits.TERMS * min(len(term.categories), 2) + 1:
            self.design.require_labels()
            raise DataError("levels", term=term.name(), limit=limits.TERMS)
        return ColumnSet(values, Codes(codes, len(classes.keys)))


class _OverRows(Generic[Partial, Value]):
    """Reducers of a design's rows, as one reducer of chunks."""

    def __init__(
        self, design: Design, main: Reducer[Rows, Partial, Value], other: Reducer[Rows, Any, object] | None
    ) -> None:
        self._design, self._main, self._other = design, main, other

    def add(self, chunk: Chunk) -> tuple[Partial, Any]:
        rows = self._design.rows(chunk)
        return self._main.add(rows), self._other.add(rows) if self._other else None

    def merge(self, parts: tuple[Partial, Any]) -> None:
        self._main.merge(parts[0])
        if self._other:
            self._other.merge(parts[1])

    def value(self) -> Value:
        return self._main.value()


def checked_counts(counts: Floats, name: str, place: Callable[[int, str], Phrase]) -> Floats:
    if (wrong := (counts < 0) | (counts != np.rint(counts)) | (counts > _LARGEST_COUNT)).any():
        row = int(wrong.argmax())
        raise DataError("count", place=place(row, name), value=float(counts[row]))
    return counts
