"""The samples of a run: their readings, joined by name."""

import re
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.core.numbers import Doubles
from regcli.design.evaluation import values
from regcli.errors import DataError
from regcli.estimate.calibration.standards import is_ratio
from regcli.estimate.fitted import FittedModel
from regcli.estimate.group_finder import GroupFinder
from regcli.reading.cells.grammar import either_plain
from regcli.reading.cells.labels import Levels
from regcli.reading.chunk import Chunk, Request
from regcli.reading.columns import fold
from regcli.reading.dataset import Dataset
from regcli.words.phrase import some

_TIMES = re.compile("^(1/|[x×])|[x×倍]$")


class Unknown(NamedTuple):
    """`line` is that of its first reading, and `group` a place among the fit's groups."""

    signals: list[float]
    name: str | None = None
    line: int | None = None
    dilution: float | None = None
    group: int = 0


def read_samples(
    data: Dataset, fitted: FittedModel, name: str | None, dilution: str | None, among_standards: bool
) -> list[Unknown]:
    """Each row with a signal or a name and, `among_standards`, no x.

    Rows of one file are replicates if they have the same name, dilution and group. One with no name stands
    alone.
    """
    reader = _SampleReader(data, fitted, name, dilution, among_standards)
    samples: dict[object, Unknown] = {}
    firsts: dict[object, Unknown] = {}
    for file, part in data.map(reader.request, reader.samples):
        for each in part:
            identity = (file, each.name, each.group) if each.name else len(samples)
            first = firsts.setdefault(identity, each)
            if (first.dilution is None) != (each.dilution is None) and (first.dilution or each.dilution) != 1:
                raise DataError("dilution_blank", name=each.name, lines=[first.line, each.line])
            factor = (each.dilution or 1.0) if dilution else None
            joined = samples.setdefault((identity, factor), each._replace(signals=[], dilution=factor))
            joined.signals.extend(each.signals)
    return list(samples.values())


class _SampleReader:
    def __init__(
        self,
        data: Dataset,
        fitted: FittedModel,
        name: str | None,
        dilution: str | None,
        among_standards: bool,
    ) -> None:
        self._name, self._dilution = (each and data.find(each).name for each in (name, dilution))
        self._mark = data.decimal_mark(dilution) if dilution else "."
        self._model = fitted.model
        self._by = [data.find(each).name for each in fitted.sums.by]
        self._signals = {each: data.find(each).name for each in fitted.model.response_columns}
        self._x = fitted.model.variables[0] if among_standards else None
        self._groups, self._known = GroupFinder(fitted.sums), fitted.sums.groups
        labels = tuple(dict.fromkeys(filter(None, [*self._by, self._name, self._dilution])))
        self._levels = {each: Levels(data.options) for each in labels}
        numbers = dict.fromkeys(filter(None, [*self._signals.values(), self._x]))
        self.request = Request(tuple(numbers), labels, observed=among_standards)

    def samples(self, chunk: Chunk) -> tuple[int, list[Unknown]]:
        """With the number of their file."""
        labels = {name: self._labels(chunk, name) for name in self._levels}
        signals, samples = self._readings(chunk), []
        for row in np.flatnonzero(chunk.numbers[self._x].gaps).tolist() if self._x else range(len(chunk)):
            readings = signals[row][np.isfinite(signals[row])].tolist()
            name = labels[self._name][row] if self._name else ""
            if readings or name:
                dilution = self._factor(labels[self._dilution][row], chunk, row) if self._dilution else None
                group = self._group(tuple(labels[each][row] for each in self._by), chunk, row)
                samples.append(Unknown(readings, name or None, int(chunk.lines[row]), dilution, group))
        return chunk.input_number, samples

    def _readings(self, chunk: Chunk) -> Floats:
        """A column for each replicate."""
        numbers = {name: chunk.numbers[own] for name, own in self._signals.items()}
        columns = {name: np.where(each.gaps, np.nan, each.values) for name, each in numbers.items()}
        if not is_ratio(self._model):
            return np.array(list(columns.values())).T
        whole = {name: Doubles(each) for name, each in columns.items()}
        return values(self._model.response, whole, len(chunk), strict=False)[:, None]

    def _factor(self, cell: str, chunk: Chunk, row: int) -> float | None:
        """1:10 is refused, since some mean 11 by it."""
        if not cell:
            return None
        number = either_plain(_TIMES.sub("", fold(cell)), "." if chunk.typed else self._mark)
        if number is None or number.unit or not float(number.text) >= 1:
            raise DataError("dilution", place=chunk.place(row, self._dilution or ""), value=cell)
        return float(number.text)

    def _labels(self, chunk: Chunk, name: str) -> list[str]:
        codes = self._levels[name].of_column(chunk, name)
        labels = [*self._levels[name].labels, ""]
        return [labels[code] for code in codes.tolist()]

    def _group(self, labels: tuple[str, ...], chunk: Chunk, row: int) -> int:
        if (place := self._groups.place_of(labels)) < 0:
            raise DataError(
                "unknown_group",
                place=chunk.place(row, self._by[0]),
                group=" ".join(labels),
                groups=some([" ".join(each) for each in self._known]),
            )
        return place
