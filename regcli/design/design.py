"""A model's design: the encoding of its labels, and which rows of a chunk it can use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, Generic, TypeVar

import numpy as np

from regcli import arrow, limits
from regcli.arrays import Ints
from regcli.core.numbers import Scaled
from regcli.design import expressions
from regcli.design.choice import Choice
from regcli.design.expressions import Quoted, is_condition
from regcli.design.label_tests import LabelledExpression
from regcli.design.rows import Rows
from regcli.design.terms import Category, Model
from regcli.errors import DataError
from regcli.reading.cells.labels import Combinations, Levels, short_number
from regcli.reading.chunk import Chunk, Request
from regcli.reading.columns import quoted_if_needed
from regcli.reading.dataset import Dataset, Reducer
from regcli.reading.options import ReadOptions
from regcli.words.phrase import shortened

Partial = TypeVar("Partial")
Value = TypeVar("Value")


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
        options: ReadOptions,
        guessed: Sequence[Category] = (),
        cluster: tuple[str, Levels] | None = None,
        extra: Sequence[str] = (),
        among_samples: bool = False,
        absorbed: Levels | None = None,
    ) -> None:
        self.model, self.levels, self.observed = model, levels, observed
        self.by, self._group_levels = tuple(group_levels), list(group_levels.values())
        self._guessed, self._extra, self._among_samples = guessed, extra, among_samples
        self._sources = {each: LabelledExpression(each.source, options) for each in levels if each.source}
        self.absorbed = absorbed
        # How many numbers are multiplied together, in all the design's columns.
        self.degrees = 1 + sum(expressions.degree(part) for term in model.terms for part in term.expressions)
        self._event = None
        if model.event and observed:
            self._event = LabelledExpression(Quoted(model.response_name, "==", (model.event,)), options)
        self._cluster = cluster[0] if cluster else ""
        self.clusters = cluster[1] if cluster else None
        self.classes = {
            term: Combinations([levels[category] for category in term.categories])
            for term in model.terms
            if term.categories
        }
        self._combinations = Combinations(self._group_levels) if len(self.by) > 1 else None
        numeric = {category.name: encoder for category, encoder in levels.items() if category.numeric}
        self.decimal_commas = frozenset(
            name for name, each in {**group_levels, **numeric}.items() if each.mark == ","
        )

    @classmethod
    def for_fitting(cls, choice: Choice, data: Dataset) -> "Design":
        model, columns = choice.model, {column.name for column in data.columns}

        def levels(name: str) -> Levels:
            return Levels(data.options, data.decimal_mark(name)) if name in columns else Levels(ReadOptions())

        guessed = [
            category
            for category in model.categories
            if not (category.asked or category.numeric) and data.declared_levels(category.name) is None
        ]
        cluster = (choice.cluster, levels(choice.cluster)) if choice.cluster else None
        absorbed = levels(model.absorb) if model.absorb else None
        if cluster and absorbed and choice.cluster == model.absorb:
            absorbed = cluster[1]
        by_category = {category: levels(category.name) for category in model.categories}
        by_group = {name: levels(name) for name in choice.by}
        return cls(
            model,
            by_category,
            by_group,
            True,
            data.options,
            guessed,
            cluster,
            among_samples=choice.among_samples,
            absorbed=absorbed,
        )

    @classmethod
    def for_prediction(
        cls,
        model: Model,
        known: Mapping[Category, Sequence[str]],
        options: ReadOptions,
        typed: bool,
        extra: Sequence[str],
        groups: Mapping[str, Sequence[str]],
    ) -> "Design":
        """`known` are the fit's levels, and `groups` its labels in each column of groups."""

        mark = "." if typed else options.decimal or "."

        def levels(category: Category) -> Levels:
            labels = list(known[category])
            numbered = category.numeric and labels == list(map(short_number, labels))
            if category.source:
                return Levels(ReadOptions())
            return Levels(options, mark, numbered, labels)

        by_category = {category: levels(category) for category in model.categories}
        by_group = {name: Levels(options, mark, known=labels) for name, labels in groups.items()}
        return cls(model, by_category, by_group, False, options, extra=extra)

    def reduce(
        self,
        data: Dataset,
        reducer: "Reducer[Rows, Partial, Value]",
        *alongside: "Reducer[Rows, Any, object] | None",
        spare: tuple[str, ...] = (),
    ) -> Value:
        """One pass over the model's rows.

        Those `alongside` are given the same rows, but not asked their value.
        """
        return data.reduce(
            self.request()._replace(spare=spare), _OverRows(self, reducer, list(filter(None, alongside)))
        )

    @property
    def groups(self) -> list[tuple[str, ...]]:
        return (self._combinations or self._group_levels[0]).keys if self.by else [()]

    def request(self) -> Request:
        model = self.model
        numbers = [*model.number_columns, *expressions.variables(model.weights), *self._extra]
        labels = [*model.label_columns, *self.by, *filter(None, [self._cluster, model.absorb])]
        if self.observed:
            (labels if model.event else numbers).extend(model.response_columns)
            numbers += [*filter(None, [model.counts, model.trials]), *expressions.variables(model.offset)]
        return Request(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(labels)), observed=self.observed)

    def observations(self, chunk: Chunk, weightless: bool = False) -> "list[Rows]":
        """The rows for each column of replicates. Without any, there is one set of rows."""
        first, *others = self._row_sets(chunk, weightless)
        return [self._beside_samples(first, chunk) if self._among_samples else first, *others]

    def _beside_samples(self, rows: "Rows", chunk: Chunk) -> "Rows":
        model = self.model
        signals = [chunk.numbers[name].gaps for name in model.response_columns]
        samples = chunk.numbers[model.variables[0]].gaps & ~np.all(signals, axis=0)
        gaps = {name: cells & ~samples for name, cells in rows.gaps.items() if (cells & ~samples).any()}
        missing = rows.missing[~samples[rows.missing]]
        return replace(rows, gaps=gaps, missing=missing, samples=len(rows.missing) - len(missing))

    def _row_sets(self, chunk: Chunk, weightless: bool) -> "list[Rows]":
        replicates = self.model.replicates
        if not replicates:
            return [self.rows(chunk, weightless)]
        shared = {name: column for name, column in chunk.numbers.items() if name not in replicates}
        chunks = (
            replace(chunk, numbers=shared | {self.model.response_name: chunk.numbers[name]})
            for name in replicates
        )
        return _accounted_once([self.rows(each, weightless) for each in chunks], replicates)

    def rows(self, chunk: Chunk, weightless: bool = False) -> "Rows":
        """The rows with no missing value and, unless `weightless`, a weight and count above zero."""
        if self._event:
            happened = Scaled(self._event.values({}, chunk.labels, chunk.typed, len(chunk)))
            chunk = replace(chunk, numbers={**chunk.numbers, self.model.response_name: happened})
        levels = {category: self._level_codes(category, chunk) for category in self.levels}
        for category in self._guessed:
            self.levels[category].count(levels[category])
        group_levels = [encoder.of_column(chunk, name) for encoder, name in zip(self._group_levels, self.by)]
        gaps = {name: column.gaps for name, column in chunk.numbers.items() if not column.complete}
        labelled = [*((c.name, codes) for c, codes in levels.items()), *zip(self.by, group_levels)]
        clusters = self.clusters.of_column(chunk, self._cluster) if self.clusters else None
        absorbed = clusters if self.absorbed is self.clusters else None
        if self.absorbed and absorbed is None:
            absorbed = self.absorbed.of_column(chunk, self.model.absorb or "")
        for name, codes in [*labelled, (self._cluster, clusters), (self.model.absorb or "", absorbed)]:
            if codes is not None and codes.min(initial=0) < 0:
                gaps[name] = (codes < 0) | gaps.get(name, False)
        for category in self._sources:
            # A gap is counted in the column that has it.
            causes = [gaps[name] for name in category.number_columns if name in gaps]
            if causes and category.name in gaps:
                gaps[category.name] &= ~reduce(np.logical_or, causes)
        missing = np.flatnonzero(reduce(np.logical_or, gaps.values())) if gaps else np.empty(0, np.intp)
        groups = self._group_codes(group_levels)
        every = Rows(self, chunk, chunk.numbers, levels, groups, gaps, missing, None, clusters, absorbed)
        rows = every.without(missing)
        zeros = [np.flatnonzero(column == 0) for column in (rows.weights, rows.counts) if column is not None]
        if self.model.trials and self.observed:
            untried = rows.numbers[self.model.trials].values == 0
            zeros.append(np.flatnonzero(untried & (rows.values(self.model.response) == 0)))
        if zeros and self.observed and not weightless:
            rows = rows.without(reduce(np.union1d, zeros))
        rows.weightless = len(chunk) - len(missing) - len(rows)
        return rows

    def _level_codes(self, category: Category, chunk: Chunk) -> Ints:
        if category.source is None or category.name in chunk.labels:
            return self.levels[category].of_column(chunk, category.name)
        values = self._sources[category].values(chunk.numbers, chunk.labels, chunk.typed, len(chunk))
        if is_condition(category.source):
            labels = arrow.take(arrow.text(["false", "true", ""]), np.nan_to_num(values, nan=2).astype(int))
        else:
            labels = arrow.join([arrow.written(values + 0.0)], "")
        return self.levels[category].encode(labels)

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
        codes = self._combinations.encode(columns) if self._combinations else columns[0]
        if len(self.groups) > limits.GROUPS:
            raise DataError("groups", columns=self.by, limit=limits.GROUPS)
        return codes


def _accounted_once(replicates: list[Rows], names: Sequence[str]) -> list[Rows]:
    """A record is dropped only if none of its replicates can be used. The first set of rows says so."""
    first, response = replicates[0], replicates[0].design.model.response_name
    used = np.zeros(len(first.chunk), bool)
    gaps = {name: cells for name, cells in first.gaps.items() if name != response}
    for rows, name in zip(replicates, names):
        used[slice(None) if rows.kept is None else rows.kept] = True
        gaps |= {name: rows.gaps[response]} if response in rows.gaps else {}
    missing = reduce(np.intersect1d, [rows.missing for rows in replicates])
    weightless = int(np.count_nonzero(~used)) - len(missing)
    later = [replace(rows, gaps={}, missing=missing[:0], weightless=0) for rows in replicates[1:]]
    return [replace(first, gaps=gaps, missing=missing, weightless=weightless), *later]


class _OverRows(Generic[Partial, Value]):
    """Reducers of a design's rows, as one reducer of chunks."""

    def __init__(
        self,
        design: Design,
        main: Reducer[Rows, Partial, Value],
        others: Sequence[Reducer[Rows, Any, object]],
    ) -> None:
        self._design, self._main, self._others = design, main, others

    def add(self, chunk: Chunk) -> list[tuple[Partial, Any]]:
        return [
            (self._main.add(rows), [each.add(rows) for each in self._others])
            for rows in self._design.observations(chunk)
        ]

    def merge(self, parts: list[tuple[Partial, Any]]) -> None:
        for main, others in parts:
            self._main.merge(main)
            for reducer, part in zip(self._others, others):
                reducer.merge(part)

    def value(self) -> Value:
        return self._main.value()
