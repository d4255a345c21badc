"""The points given with --at, as a chunk of rows."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from regcli import arrow
from regcli.errors import UsageError
from regcli.model.expressions import variables
from regcli.model.prediction import Predictor
from regcli.model.terms import Model
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.converted import ColumnReader, union
from regcli.reading.cells.date_reader import DateReader
from regcli.reading.cells.messy import GROUPED
from regcli.reading.cells.notation import Notation
from regcli.reading.cells.number_reader import NumberReader
from regcli.reading.chunk import Chunk
from regcli.reading.columns import Column, matching
from regcli.reading.formats.memory import MemorySheet
from regcli.reading.options import ReadOptions


def parse_points(texts: Sequence[str], model: Model, columns: Sequence[Column]) -> list[dict[str, str]]:
    needed = [*model.variables, *(category.name for category in model.categories)]
    names = list(dict.fromkeys([*needed, *variables(model.weights)]))
    columns = columns or [Column(name, index, (name,)) for index, name in enumerate(names)]
    points = []
    for text in texts:
        point = {}
        unnamed = [f"{needed[0]}={text}"] if len(needed) == 1 else []
        for item in re.split(r",(?=[^,=]*=)", text) if "=" in text else unnamed:
            name, _, value = item.rpartition("=")
            found = matching(columns, name)
            if len(found) != 1:
                raise UsageError("at_name", name=name.strip(), names=needed)
            point[found[0].name] = value.strip()
        if lacking := [name for name in needed if name not in point]:
            raise UsageError(
                "at_lacks", text=text, names=lacking, example=",".join(f"{name}=..." for name in needed)
            )
        points.append({name: point[name] for name in names if name in point})
    return points


def points_chunk(points: Sequence[Mapping[str, str]], predictor: Predictor, options: ReadOptions) -> Chunk:
    request, numbers, mark = predictor.design.request(), {}, options.decimal or "."
    for name in request.numbers:
        cells = [point[name] for point in points]
        reader: ColumnReader = NumberReader(Column(name, 0, (), notation=Notation(given=mark)), options)
        in_days = all(re.fullmatch(r"[-+]?\d*\.?\d+", cell) for cell in cells)
        if name in predictor.design.model.dates and not in_days:
            reader = DateReader(Column(name, 0, (), date_orders=(options.date_order or "ymd",)), options)
        converted = reader.read(Cells.of(cells))
        # With no column of others beside it, 1,234 could be either number.
        doubtful = [rows.astype(int) for form, rows in converted.forms if form == GROUPED]
        if (bad := union([*doubtful, *([] if converted.bad is None else [converted.bad])])) is not None:
            raise UsageError("at_value", name=name, value=cells[bad[0]])
        numbers[name] = converted.numbers
    labels = {name: arrow.text([point[name] for point in points]) for name in request.labels}
    return Chunk(MemorySheet("--at", {"": np.zeros(len(points))}), range(1, len(points) + 1), numbers, labels)
