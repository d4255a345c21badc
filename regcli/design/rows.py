"""The usable rows of a chunk, and their exact design columns."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul
from typing import TYPE_CHECKING

import numpy as np

from regcli import limits
from regcli.arrays import Floats, Ints, Mask
from regcli.core.exact import LIMB_BITS, ONE, Exact
from regcli.core.numbers import Numbers
from regcli.core.sums import Codes, ColumnSet
from regcli.design import evaluation, expressions
from regcli.design.evaluation import OutOfDomain
from regcli.design.expressions import Expression, Variable
from regcli.design.terms import Category, Term
from regcli.errors import DataError
from regcli.lazy import lazy
from regcli.reading.chunk import Chunk
from regcli.words.phrase import Phrase

if TYPE_CHECKING:
    from regcli.design.design import Design

_LARGEST_COUNT = 1e15
_LIMBS_AT_ONCE = 1 << 22


@dataclass(eq=False, repr=False)
class Rows:
    """The usable rows of a chunk. `kept` gives their places in it, or is None if they are all of it.

    `gaps` (each column's missing cells), `missing`, `weightless`, `samples` and those named so are about the
    whole chunk.
    """

    design: "Design"
    chunk: Chunk
    numbers: Mapping[str, Numbers]
    levels: Mapping[Category, Ints]
    chunk_groups: "Ints | None"
    gaps: Mapping[str, Mask]
    missing: Ints
    kept: "Ints | None"
    chunk_clusters: "Ints | None"
    chunk_absorbed: "Ints | None"
    weightless: int = 0
    samples: int = 0

    def __len__(self) -> int:
        return len(self.chunk if self.kept is None else self.kept)

    def without(self, rows: Ints) -> "Rows":
        return self.only(np.delete(np.arange(len(self)), rows)) if len(rows) else self

    def only(self, rest: Ints) -> "Rows":
        numbers = {name: column.take(rest) for name, column in self.numbers.items()}
        levels = {category: codes[rest] for category, codes in self.levels.items()}
        kept = rest if self.kept is None else self.kept[rest]
        return replace(self, numbers=numbers, levels=levels, kept=kept)

    def portions(self) -> "Iterator[tuple[int, Rows]]":
        """Each with the place of its first row. Only high powers of long numbers need more than one."""
        model = self.design.model
        widest = max((len(self.numbers[name].exact.limbs) for name in model.variables), default=1)
        step = max(_LIMBS_AT_ONCE // (widest * self.design.degrees), 1)
        if len(self) <= step:
            yield 0, self
            return
        for start in range(0, len(self), step):
            yield start, self.only(np.arange(start, min(start + step, len(self))))

    @property
    def roots(self) -> Floats:
        """The square roots of the weights."""
        return np.ones(len(self)) if self.weights is None else np.sqrt(self.weights)

    @property
    def frequencies(self) -> Floats:
        """The counts, or 1 for each row if there are none."""
        return np.ones(len(self)) if self.counts is None else self.counts

    @property
    def weights_and_counts(self) -> "Floats | None":
        """Their product, if there is either."""
        factors = [each for each in (self.weights, self.counts) if each is not None]
        return reduce(mul, factors) if factors else None

    @property
    def clusters(self) -> Ints:
        assert self.chunk_clusters is not None
        return self.chunk_clusters if self.kept is None else self.chunk_clusters[self.kept]

    @property
    def absorbed(self) -> Ints:
        assert self.chunk_absorbed is not None
        return self.chunk_absorbed if self.kept is None else self.chunk_absorbed[self.kept]

    @property
    def setting_columns(self) -> "list[Floats | Ints]":
        """Rows that agree in all of these are replicates."""
        return [*(self.numbers[name].values for name in self.design.model.variables), *self.levels.values()]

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
            return evaluation.values(expression, self.numbers, len(self))

    def exact(self, expression: Expression) -> Exact:
        with self._in_domain():
            values = self._exact_values.of(expression)
        require_summable((len(values.limbs) - 1) * LIMB_BITS, expressions.written(expression))
        return values

    @lazy
    def _exact_values(self) -> evaluation.ExactValues:
        return evaluation.ExactValues(self.numbers, len(self))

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


def require_summable(bits: int, name: str) -> None:
    """`bits` lie between a column's largest value and its last digit. The work grows with their square."""
    if bits * math.log10(2) > limits.TERM_DIGITS:
        raise DataError("term_digits", term=name, limit=limits.TERM_DIGITS)


def checked_counts(counts: Floats, name: str, place: Callable[[int, str], Phrase]) -> Floats:
    if (wrong := (counts < 0) | (counts != np.rint(counts)) | (counts > _LARGEST_COUNT)).any():
        row = int(wrong.argmax())
        raise DataError("count", place=place(row, name), value=float(counts[row]))
    return counts
