"""A summary, solved: the choice of baselines, the least-squares fit, and the fit applied to rows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from regcli import limits
from regcli.arrays import Floats, Ints
from regcli.core.influence import Influence, influence
from regcli.core.least_squares import LeastSquares
from regcli.core.projection import Projection
from regcli.core.statistics import Statistics, information
from regcli.core.sums import Codes
from regcli.errors import DataError
from regcli.lazy import lazy
from regcli.model.design import Design, Rows
from regcli.model.summary import DesignColumn, Summary
from regcli.model.terms import INTERCEPT, Category, Term
from regcli.reading.cells.labels import sorted_levels

_NUMBERS_PER_SLICE = 1 << 17
_GROUPS_PER_BATCH = 1024


class Fitted:
    """`columns` are the fit's own, after any intercept: a category's baseline is not among them."""

    def __init__(self, summary: Summary) -> None:
        self.summary, self.model = summary, summary.model
        if not summary.n.any():
            raise DataError("no_usable_rows", dropped=summary.all_dropped + summary.weightless)
        seen: dict[Category, set[str]] = {category: set() for category in self.model.categories}
        for column in summary.columns:
            for category, level in zip(column.term.categories, column.levels):
                seen[category].add(level)
        self.levels = {
            category: sorted_levels(list(found), category.numeric) for category, found in seen.items()
        }
        self.columns = self._coded_columns()
        places = {column: index for index, column in enumerate(summary.columns, 1)}
        self.sums = summary.sums.columns([0, *map(places.get, self.columns), len(summary.columns) + 1])
        self._drop_absent_baselines(places)
        self.names = [INTERCEPT] * self.model.intercept + [column.name for column in self.columns]

    def _solve(self, groups: slice) -> LeastSquares:
        powers = [column.term.is_power for column in self.columns]
        return LeastSquares(self.sums.groups(groups), self.summary.n[groups], self.model.intercept, powers)

    @lazy
    def solution(self) -> LeastSquares:
        return self._solve(slice(None))

    @lazy
    def fit(self) -> Statistics:
        """Many groups are solved a batch at a time, because big integers take far more room than doubles."""
        starts = range(0, len(self.summary.n), _GROUPS_PER_BATCH)
        parts = (self._solve(slice(start, start + _GROUPS_PER_BATCH)) for start in starts)
        return Statistics.joined(
            part.statistics() for part in (parts if self.summary.by else [self.solution])
        )

    @lazy
    def p_value(self) -> Floats:
        return self.fit.p_value()

    @property
    def r(self) -> Floats:
        return self.fit.r(self.model.intercept)

    def _coded_columns(self) -> list[DesignColumn]:
        """As in R: a category loses its first level wherever the model has the term without that category."""
        spanned = {Term(())} if self.model.intercept else set()
        columns: list[DesignColumn] = []
        for term in self.model.terms:
            choices = []
            for category in term.categories:
                margin = Term(tuple(factor for factor in term.factors if factor != category))
                contained = margin in spanned or (
                    margin.factors and any(other.contains(margin) for other in spanned)
                )
                choices.append(self.levels[category][1 if contained else 0 :])
            if len(columns) + prod(map(len, choices)) > limits.TERMS:
                raise DataError("levels", term=term.name(), limit=limits.TERMS)
            # The first category varies fastest.
            columns += [DesignColumn(term, levels[::-1]) for levels in product(*reversed(choices))]
            spanned |= {term, Term(())} if len(term.factors) == 1 and term.categories else {term}
        return columns

    def _drop_absent_baselines(self, places: dict[DesignColumn, int]) -> None:
        """In a group that lacks a category's baseline, the first level that it has takes that part."""
        for term in self.model.terms if self.summary.by else ():
            if len(term.factors) == 1 and term.categories:
                every = [DesignColumn(term, (level,)) for level in self.levels[term.categories[0]]]
                if every[0] not in self.columns:
                    index = [places[column] for column in every]
                    first = (self.summary.sums.matrix[:, 0, index] != 0).argmax(axis=1)
                    for group in np.flatnonzero(first):
                        place = self.columns.index(every[first[group]]) + 1
                        self.sums.matrix[group, place, :] = self.sums.matrix[group, :, place] = 0

    def require_answer(self) -> "Fitted":
        """Raises if no term has an estimate. Groups that have none are reported one by one instead."""
        if self.model.terms and not self.summary.by and not self.fit.df_regression[0]:
            if self.summary.n[0] == 1:
                raise DataError("one_row")
            raise DataError(
                "constant_x", names=[term.name() for term in self.model.terms], n=int(self.summary.n[0])
            )
        return self

    @lazy
    def usable(self) -> Floats:
        """1 for a group that has a fit, and NaN for one whose only estimate would be a mean."""
        return np.where((self.fit.df_regression > 0) | (not self.columns), 1, np.nan)

    @property
    def term_columns(self) -> list[list[int]]:
        """Each term's places among the coefficients."""
        places: dict[Term, list[int]] = {term: [] for term in self.model.terms}
        for index, column in enumerate(self.columns, self.model.intercept):
            places[column.term].append(index)
        return list(places.values())

    @lazy
    def information(self) -> tuple[Floats, Floats]:
        fit = self.fit
        return information(fit.ss_residual, fit.n, fit.rank, self.summary.log_weights.astype(float))


class RowFit(NamedTuple):
    """`leverage` is for a row of weight 1."""

    fitted: Floats
    residual: Floats
    leverage: Floats


class Projector:
    """Applies a fit to the rows of a design. Without `coordinates`, there is no leverage."""

    def __init__(self, fitted: Fitted, design: Design, coordinates: bool) -> None:
        self.projection = Projection(fitted.solution, coordinates)
        self._design, self._model, self._fit = design, fitted.model, fitted.fit
        self._summary = fitted.summary
        self._places = {column: index for index, column in enumerate(fitted.columns, fitted.model.intercept)}
        order = {group: index for index, group in enumerate(fitted.summary.groups)}
        self._order = (
            np.array([order[fitted.summary.group_name(group)] for group in design.groups])
            if design.by
            else None
        )

    def groups(self, rows: Rows) -> "Ints | int":
        """Each row's group, in the fit's order."""
        return 0 if self._order is None or rows.groups is None else self._order.take(rows.groups.rows)

    def _columns(self) -> Sequence[Ints]:
        columns = [[0 if self._model.intercept else -1]]
        for term in self._model.terms:
            keys = list(self._design.classes[term].keys) if term.categories else [()]
            columns.append([self._places.get(self._summary.column(term, key), -1) for key in keys])
        columns.append([len(self._places) + self._model.intercept])
        return [np.array(places) for places in columns]

    def slices(self, rows: Rows) -> Iterator[tuple[slice, Floats]]:
        """The projection's outputs, for a few rows at a time."""
        if not len(rows):
            return
        blocks, columns, groups = rows.blocks, self._columns(), self.groups(rows)
        step = min(max(_NUMBERS_PER_SLICE // self.projection.outputs, 256), 16384)
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            codes = None if isinstance(groups, int) else Codes(groups[part], len(self._design.groups))
            yield part, self.projection.apply([block.take(part) for block in blocks], columns, codes)

    def apply(self, rows: Rows, look: Callable[[slice, Floats], None] | None = None) -> RowFit:
        """`look` is shown each slice of outputs on the way."""
        result = np.empty((3, len(rows)))
        for part, outputs in self.slices(rows):
            result[:2, part] = outputs[:2]
            result[2, part] = np.einsum("kr,kr->r", outputs[2:], outputs[2:])
            if look:
                look(part, outputs)
        return RowFit(*result)

    def influence(self, rows: Rows, found: RowFit) -> Influence:
        fit, groups = self._fit, self.groups(rows)
        weights = 1.0 if rows.weights is None else rows.weights
        sd, df, rank = fit.residual_sd[groups], fit.df_residual[groups], fit.rank[groups]
        return influence(found.residual * np.sqrt(weights), found.leverage * weights, sd, df, rank)
