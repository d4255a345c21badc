"""The samples of a run: their readings, joined by name."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regcli.arrays import Floats
from regcli.design.expressions import variables
from regcli.errors import DataError
from regcli.estimate.fitted import FittedModel
from regcli.estimate.group_finder import GroupFinder
from regcli.reading.cells.labels import Levels
from regcli.reading.chunk import Chunk, Request
from regcli.reading.dataset import Dataset
from regcli.words.phrase import some


class Sample(NamedTuple):
    """`line` is that of its first reading, and `group` a place among the fit's groups."""

    signals: list[float]
    name: str | None = None
    line: int | None = None
    dilution: float | None = None
    group: int = 0


def signal_columns(fitted: FittedModel) -> Sequence[str]:
    return fitted.model.replicates or variables(fitted.model.response)


def read_samples(
    data: Dataset, fitted: FittedModel, name: str | None, dilution: str | None, among_standards: bool
) -> list[Sample]:
    """Each row with a signal and, `among_standards`, no x.

    Rows are replicates if they have the same name, dilution and group. One with no name stands alone.
    """
    reader = _SampleReader(data, fitted, name, dilution, among_standards)
    samples: dict[object, Sample] = {}
    for part in data.map(reader.request, reader.samples):
        for each in part:
            key = (each.name, each.dilution, each.group) if each.name else len(samples)
            samples.setdefault(key, each._replace(signals=[])).signals.extend(each.signals)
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
        self._signals = [data.find(each).name for each in signal_columns(fitted)]
        self._x = fitted.model.variables[0] if among_standards else None
        self._by = [data.find(each).name for each in fitted.sums.by]
        self._groups, self._known = GroupFinder(fitted.sums), fitted.sums.groups
        labels = tuple(dict.fromkeys(filter(None, [*self._by, self._name])))
        self._levels = {each: Levels(data.options) for each in labels}
        numbers = dict.fromkeys(filter(None, [*self._signals, self._x, self._dilution]))
        self.request = Request(tuple(numbers), labels, observed=among_standards)

    def samples(self, chunk: Chunk) -> list[Sample]:
        signals = np.array([self._values(chunk, name) for name in self._signals]).T
        wanted = ~np.isnan(signals).all(axis=1)
        if self._x:
            wanted &= np.isnan(self._values(chunk, self._x))
        labels = {name: self._labels(chunk, name) for name in self._levels}
        dilutions = np.nan_to_num(self._values(chunk, self._dilution), nan=1) if self._dilution else None
        samples = []
        for row in np.flatnonzero(wanted).tolist():
            dilution = None if dilutions is None else float(dilutions[row])
            if dilution is not None and not dilution >= 1:
                raise DataError("dilution", place=chunk.place(row, self._dilution or ""), value=dilution)
            group = self._group(tuple(labels[name][row] for name in self._by), chunk, row)
            readings = signals[row][~np.isnan(signals[row])].tolist()
            name = labels[self._name][row] or None if self._name else None
            samples.append(Sample(readings, name, int(chunk.lines[row]), dilution, group))
        return samples

    @staticmethod
    def _values(chunk: Chunk, name: str) -> Floats:
        column = chunk.numbers[name]
        return np.where(column.gaps, np.nan, column.values)

    def _labels(self, chunk: Chunk, name: str) -> list[str]:
        codes = self._levels[name].encode(chunk.labels[name], chunk.typed)
        labels = [*(label for (label,) in list(self._levels[name].keys)), ""]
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
