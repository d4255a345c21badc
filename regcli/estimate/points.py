"""Points to predict at that are given one by one, as a chunk of rows."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from regcli import arrow
from regcli.core.numbers import Numbers, Scaled, Zoned
from regcli.days import MICROSECONDS_PER_DAY, SECONDS_PER_DAY
from regcli.errors import UsageError
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.prediction import Predictor, weight_columns
from regcli.numerals import is_numeral
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import ColumnReader, union
from regcli.reading.cells.date_reader import DateReader
from regcli.reading.cells.messy import GROUPED
from regcli.reading.cells.notation import Notation
from regcli.reading.cells.number_reader import NumberReader
from regcli.reading.chunk import Chunk
from regcli.reading.columns import Column, matching
from regcli.reading.dataset import ROW_NUMBER
from regcli.reading.options import ReadOptions
from regcli.words.calls import Option


def parse_points(
    given: Sequence[str | Mapping[str, str]], sums: ModelSums, columns: Sequence[Column], free: int = 0
) -> list[dict[str, str]]:
    """Each is text such as a=1,b=2, or a value for each name. A model's only variable needs no name.

    A point may name its group, and may leave so many variables `free`.
    """
    model = sums.model
    needed = model.columns
    names = list(dict.fromkeys([*sums.by, *needed, *weight_columns(model)]))
    columns = columns or [Column(name, index, (name,)) for index, name in enumerate(names)]
    if model.numbered and not matching(columns, ROW_NUMBER.name):
        columns = [*columns, ROW_NUMBER]
    points = []
    for each in given:
        point = {}
        for name, value in _pairs(each, needed) if isinstance(each, str) else each.items():
            matches = matching(columns, name)
            if len(matches) != 1:
                raise UsageError("at_name", name=name.strip(), names=needed)
            point[matches[0].name] = value.strip()
        for column in (each for each in columns if each.name in point and each.name in model.dates):
            times = [point.get(columns[index].name, "") for index in column.time]
            point[column.name] = " ".join([point[column.name], *times]).strip()
        lacking = [name for name in needed if name not in point]
        if len(lacking) > free or not set(lacking) <= set(model.variables):
            example = ",".join(f"{name}=..." for name in needed)
            text = each if isinstance(each, str) else written_point(each)
            raise UsageError("at_lacks", text=text, names=lacking, example=example)
        points.append({name: point[name] for name in names if name in point})
    return points


def _pairs(text: str, needed: Sequence[str]) -> list[tuple[str, str]]:
    if "=" not in text:
        return [(needed[0], text)] if len(needed) == 1 else []
    return [item.rpartition("=")[::2] for item in re.split(r",(?=[^,=]*=)", text)]


def for_each_group(points: Sequence[dict[str, str]], sums: ModelSums) -> list[dict[str, str]]:
    """A point that does not name its whole group stands for one in each group that it may be of."""
    every = []
    for point in points:
        if all(name in point for name in sums.by):
            every.append(point)
            continue
        groups = (dict(zip(sums.by, labels)) for labels, n in zip(sums.groups, sums.n) if n)
        own = [group | point for group in groups if all(point.get(k, v) == v for k, v in group.items())]
        every += own or [dict.fromkeys(sums.by, "?") | point]
    return every


def _in_zone(moments: Numbers, cells: Sequence[str], zone: float) -> Numbers:
    """A time with no zone of its own is by the data's clock."""
    zoned = np.array(
        [bool(re.search(r"(?i):\d\d(\.\d+)? ?(z|utc|[-+]\d\d(:?\d\d)?)$", cell)) for cell in cells]
    )
    microseconds = np.rint((moments.values - zone * ~zoned) * MICROSECONDS_PER_DAY)
    return Zoned(
        Scaled(microseconds, 6, SECONDS_PER_DAY), np.where(zoned, moments.local - moments.values, zone)
    )


def written_point(point: Mapping[str, str]) -> str:
    return ",".join(f"{name}={value}" for name, value in point.items())


def points_chunk(points: Sequence[Mapping[str, str]], predictor: Predictor, options: ReadOptions) -> Chunk:
    """Of the columns that the points have."""
    request, numbers, mark = predictor.design.request(), {}, options.decimal or "."
    for name in (name for name in request.numbers if name in points[0]):
        cells = [point[name] for point in points]
        reader: ColumnReader = NumberReader(Column(name, 0, (), notation=Notation(given=mark)), options)
        in_days = all(map(is_numeral, cells))
        if name in predictor.design.model.dates and not in_days:
            reader = DateReader(Column(name, 0, (), date_orders=(options.date_order or "ymd",)), options)
        converted = reader.read(Cells.of(cells))
        # With no column of others beside it, 1,234 could be either number.
        ambiguous = [rows.astype(int) for form, rows in converted.forms if form == GROUPED]
        if (bad := union([*ambiguous, *([] if converted.bad is None else [converted.bad])])) is not None:
            raise UsageError("at_value", name=name, value=cells[bad[0]])
        numbers[name] = converted.numbers
        if (zone := predictor.zones.get(name)) and not in_days:
            numbers[name] = _in_zone(converted.numbers, cells, zone)
    labels = {
        name: arrow.text([point[name] for point in points]) for name in request.labels if name in points[0]
    }
    return Chunk(Option("--at"), range(1, len(points) + 1), numbers, labels)
