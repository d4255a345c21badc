"""Predicted values and their intervals."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats, Mask
from regcli.core.distributions import t_critical
from regcli.core.numbers import Doubles
from regcli.errors import DataError
from regcli.model.design import Design, Rows
from regcli.model.fitted import Fitted, Projector
from regcli.reading.cells.labels import short_number
from regcli.reading.chunk import Chunk
from regcli.reading.formats.memory import MemorySheet
from regcli.reading.options import ReadOptions
from regcli.words.phrase import first_of

_LEVELS_SHOWN = 20


class Prediction(NamedTuple):
    fitted: Floats
    conf_low: Floats
    conf_high: Floats
    pred_low: Floats
    pred_high: Floats


class Predictor:
    """Unless `weighted`, a new observation has weight 1."""

    def __init__(self, fitted: Fitted, level: float, options: ReadOptions, weighted: bool) -> None:
        self._fitted = fitted
        model = fitted.model if weighted else replace(fitted.model, weights=None)
        numbered = [
            c
            for c, levels in fitted.levels.items()
            if c.numeric and levels == list(map(short_number, levels))
        ]
        self.design = Design(model, options, observed=False, numbered=numbered)
        self._projector = Projector(fitted, self.design, coordinates=True)
        self.sd = float(fitted.fit.residual_sd[0])
        self.t = float(t_critical(level, fitted.fit.df_residual)[0])

    def rows(self, chunk: Chunk) -> Rows:
        rows = self.design.rows(chunk)
        for category, book in self.design.books.items():
            known, keys = self._fitted.levels[category], list(book.keys)
            unknown = ~np.isin([level for (level,) in keys], known)[rows.levels[category]]
            if unknown.any():
                row = int(unknown.argmax())
                listed = first_of(known[:_LEVELS_SHOWN], len(known))
                level = keys[rows.levels[category][row]][0]
                raise DataError(
                    "unknown_level", place=rows.place(row, category.name), level=level, levels=listed
                )
        return rows

    def along(self, name: str, values: Floats) -> Rows:
        """Rows for points on the axis of a model's only variable."""
        sheet = MemorySheet(name, {name: values})
        return self.design.rows(Chunk(sheet, range(1, len(values) + 1), {name: Doubles(values)}))

    def mean(self, rows: Rows) -> tuple[Floats, Floats]:
        """The fitted values and their standard errors."""
        result = self._projector.apply(rows)
        return result.fitted, self.sd * np.sqrt(result.leverage)

    def predict(self, rows: Rows) -> Prediction:
        fitted, error = self.mean(rows)
        with np.errstate(divide="ignore", invalid="ignore"):
            scatter = self.sd / np.sqrt(1 if rows.weights is None else rows.weights)
        near, far = self.t * error, self.t * np.hypot(error, scatter)
        return Prediction(fitted, fitted - near, fitted + near, fitted - far, fitted + far)

    def extrapolated(self, rows: Rows) -> Mask:
        """Outside the range of a variable, or at a combination of levels that the data never had."""
        summary = self._fitted.summary
        outside = np.zeros(len(rows), bool)
        for name in self._fitted.model.variables:
            low, high = summary.ranges[name]
            outside |= (rows.numbers[name].values < low) | (rows.numbers[name].values > high)
        for term, block in zip(self._fitted.model.terms, rows.blocks[1:]):
            if block.codes and len(rows):
                seen = {column.levels for column in summary.columns if column.term == term}
                outside |= np.array([key not in seen for key in list(self.design.classes[term].keys)])[
                    block.codes.rows
                ]
        return outside
