"""The points of a scatter matrix."""

from collections.abc import Iterator, Sequence

import numpy as np

from regcli.arrays import Floats
from regcli.errors import DataError
from regcli.estimate.correlations import Question, usable_rows
from regcli.estimate.drawing import Drawing
from regcli.estimate.framing import MOST_SERIES
from regcli.estimate.grouping import Grouping
from regcli.estimate.scatter import Points, Scatter
from regcli.reading.chunk import Chunk
from regcli.reading.dataset import Dataset
from regcli.report.blocks import Series


def pair_drawings(data: Dataset, question: Question, logged: Sequence[str]) -> Iterator[Drawing]:
    """One for each pair, with its first column across. The `logged` columns are their logarithms."""
    grouping, scatter = Grouping(data, question.by) if question.by else None, Scatter()

    def points(chunk: Chunk) -> Points:
        labels = grouping.labels(chunk) if grouping else {}
        gaps = {name: column.gaps for name, column in chunk.numbers.items()}
        rows = usable_rows(chunk, question, gaps | {name: codes < 0 for name, codes in labels.items()})
        columns = [_placed(chunk, name, name in logged)[rows] for name in question.names]
        counts = chunk.numbers[question.counts].values[rows] if question.counts else None
        groups = grouping.codes({name: codes[rows] for name, codes in labels.items()}) if grouping else None
        return Points(columns, counts, groups)

    for part in data.map(question.request, points):
        scatter.merge(part)
        if grouping and part.groups is not None:
            grouping.meet(part.groups)
    groups, places = grouping.finish() if grouping else ([()], np.zeros(1, int))
    if len(groups) > MOST_SERIES:
        raise DataError("plot_groups", limit=MOST_SERIES)
    for columns in zip(*(each.tolist() for each in question.places)):
        parts = list(scatter.series([None] * len(places), columns))
        by_group = ([parts[code] for code in np.flatnonzero(places == place)] for place in range(len(groups)))
        series = [_joined(list(group) or None, own) for group, own in zip(groups, by_group)]
        yield Drawing(series, [], scatter.binned)


def _joined(name: object, parts: Sequence[Series]) -> Series:
    """A group has several parts if its number was spelled in several ways."""
    return Series(name, *map(np.concatenate, zip(*(part[1:] for part in parts))))


def _placed(chunk: Chunk, name: str, log: bool) -> Floats:
    values = chunk.numbers[name].values
    if log and (values <= 0).any():
        row = int((values <= 0).argmax())
        raise DataError("log_value", place=chunk.place(row, name), value=float(values[row]))
    return np.log10(values) if log else values
