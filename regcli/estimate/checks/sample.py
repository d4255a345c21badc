"""The rows that a fit is judged on, in memory: all if they are few, or else runs and the most extreme."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from regcli import limits
from regcli.arrays import Floats, Ints, Mask
from regcli.core.departures import Refit
from regcli.core.residual_tests import GOLDEN_RATIO, row_keys
from regcli.core.strata import Strata
from regcli.design.rows import Rows
from regcli.estimate.evaluator import Evaluator, RowValues
from regcli.estimate.fitted import FittedModel
from regcli.reading.cells.grammar import VALUES, Kind
from regcli.reading.dataset import Dataset

MOST_EXTREMES = 40
_MOST_SPARE_COLUMNS = 24
# Neighbours stay together, so that autocorrelation shows.
_RUN_LINES = 64


@dataclass(eq=False, repr=False)
class Sample:
    """`basis` and `residuals` are weighted, and the residuals are in units of their SD.

    A row with a frequency stands so many times. One that is not `drawn` is here only for its large residual.
    `spare` are columns that the model does not use: numbers, or labels as an array of objects.
    `apart` are the levels of the category, if any, that the basis leaves out.
    """

    inputs: Ints
    lines: Ints
    drawn: Mask
    basis: Floats
    leverage: Floats
    residuals: Floats
    roots: Floats
    fitted: Floats
    response: Floats
    clusters: Ints
    variables: Mapping[str, Floats]
    levels: Mapping[str, Ints]
    apart: Mapping[str, Ints]
    spare: Mapping[str, Any]

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: "Ints | Mask") -> "Sample":
        def taken(column: Any) -> Any:
            return (
                {name: each[rows] for name, each in column.items()}
                if isinstance(column, dict)
                else column[rows]
            )

        return Sample(*map(taken, vars(self).values()))

    @classmethod
    def joined(cls, parts: "Sequence[Sample]") -> "Sample":
        def whole(*pieces: Any) -> Any:
            if isinstance(pieces[0], dict):
                return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
            return np.concatenate(pieces)

        return cls(*map(whole, *(vars(part).values() for part in parts)))

    def refit(self, values: Floats) -> Refit:
        """Weighted values, fitted on the model's columns."""
        return Refit(self.basis, values, Strata(self.roots, *self.apart.values()))

    def line_names(self, rows: Mask, data: Dataset) -> list[int | str]:
        """As --exclude takes them: numbers or, with several files, FILE:LINE."""
        places = sorted(set(zip(self.inputs[rows].tolist(), self.lines[rows].tolist())))
        sheets = data.sheets
        return [f"{sheets[number].name}:{line}" if len(sheets) > 1 else line for number, line in places]

    def settings(self) -> Ints:
        """A number for each distinct combination of the model's columns."""
        keys = row_keys([*self.variables.values(), *self.levels.values()], len(self))
        return np.unique(keys, return_inverse=True)[1]

    def keys(self) -> Ints:
        """The same for rows that repeat each other."""
        return row_keys([*self.variables.values(), *self.levels.values(), self.response], len(self))


def spare_columns(fitted: FittedModel) -> tuple[str, ...]:
    """Unused columns that might belong in the model. A row's number or name does not."""
    data, design, _ = fitted.require_origin()
    request = design.request()
    unused = [
        column.name
        for column in data.columns
        if column.kind in (*VALUES, Kind.TEXT)
        and not (column.counter or column.row_names or column.name in (*request.numbers, *request.labels))
    ]
    return tuple(unused[:_MOST_SPARE_COLUMNS])


class Sampling:
    """A reducer."""

    def __init__(self, fitted: FittedModel) -> None:
        self._fitted, (data, design, _) = fitted, fitted.require_origin()
        self._evaluator = Evaluator(fitted, design, coordinates=True)
        self.spare = spare_columns(fitted)
        self._textual = set(filter(data.is_text, self.spare))
        self._share = limits.CHECKED_ROWS / int(fitted.sums.n[0])
        self._parts: list[Sample] = []
        self._extremes: list[Sample] = []

    def add(self, rows: Rows, values: RowValues | None = None) -> Sample | None:
        """`values` are the rows' own, if they are at hand."""
        if not len(rows):
            return None
        repeats = self._repeats(rows)
        chosen = np.flatnonzero(repeats)
        if self._share < 1:
            sizes = np.abs((values or self._evaluator.apply(rows)).residual)
            sizes *= rows.roots
            count = min(MOST_EXTREMES, len(sizes))
            chosen = np.union1d(chosen, np.argpartition(-sizes, count - 1)[:count])
        sample = self._sample(rows.only(chosen), repeats[chosen] > 0)
        return sample.take(np.repeat(np.arange(len(chosen)), np.maximum(repeats[chosen], 1)))

    def _repeats(self, rows: Rows) -> Ints:
        """How many times each row is drawn."""
        counts = rows.frequencies
        if self._share >= 1:
            return counts.astype(int)
        places = np.arange(len(rows))
        lines = rows.lines(places) + (rows.chunk.input_number << 40)
        runs = lines // _RUN_LINES if rows.counts is None else lines + (places << 20)
        chances = (runs.astype(np.uint64) * GOLDEN_RATIO >> np.uint64(11)).view(np.int64) / 2.0**53
        return (counts * self._share + chances).astype(int)

    def _sample(self, rows: Rows, drawn: Mask) -> Sample:
        model, chunk, places = self._fitted.model, rows.chunk, np.arange(len(rows))
        outputs = np.hstack([each for _, each in self._evaluator.slices(rows)])
        roots, apart = rows.roots, self._fitted.category_apart
        basis = (outputs[2:] * roots).T
        return Sample(
            inputs=np.full(len(rows), chunk.input_number),
            lines=rows.lines(places),
            drawn=drawn,
            basis=basis,
            leverage=(basis**2).sum(axis=1) + self._fitted.level_leverage(rows) * roots**2,
            residuals=outputs[1] * roots / self._fitted.estimates.residual_sd[0],
            roots=roots,
            fitted=outputs[0],
            response=rows.values(model.response),
            clusters=np.zeros(len(rows), int) if rows.chunk_clusters is None else rows.clusters,
            variables={name: rows.numbers[name].values for name in model.variables},
            levels={category.name: rows.levels[category] for category in model.categories},
            apart={apart.name: rows.levels[apart]} if apart else {},
            spare={name: self._spare(rows, name) for name in self.spare},
        )

    def _spare(self, rows: Rows, name: str) -> Any:
        places = np.arange(len(rows)) if rows.kept is None else rows.kept
        cells = rows.chunk.spare(name, places) if rows.chunk.spare else None
        textual = name in self._textual
        # Another file may lack the column, or hold something else in it.
        if cells is None or (cells.dtype == object) != textual:
            return np.full(len(rows), "", object) if textual else np.full(len(rows), np.nan)
        return cells

    def merge(self, part: Sample | None) -> None:
        if part is not None:
            self._parts.append(part.take(part.drawn))
            others = Sample.joined([*self._extremes, part.take(~part.drawn)])
            self._extremes = [
                others.take(np.argsort(-np.abs(others.residuals), kind="stable")[:MOST_EXTREMES])
            ]

    def value(self) -> Sample:
        return Sample.joined([*self._parts, *self._extremes])
