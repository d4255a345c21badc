"""The points given with --at, as a chunk of rows."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from regcli import arrow
from regcli.errors import UsageError
from regcli.model.expressions import variables
from regcli.model.prediction import Predictor
from regcli.model.terms import Model
from regcli.reading.cells import Kind
from regcli.reading.chunk import Chunk
from regcli.reading.columns import Column, Notation, matching
from regcli.reading.convert import BadCell, Converter
from regcli.reading.memory import MemorySheet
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
    request, numbers = predictor.design.request(), {}
    for name in request.numbers:
        cells = [point[name] for point in points]
        column = Column(name, 0, (), notation=Notation(options.decimal or ".", grouping=False, plain=False))
        if name in predictor.design.model.dates and not all(
            re.fullmatch(r"[-+]?\d*\.?\d+", cell) for cell in cells
        ):
            orders = (options.date_order,) if options.date_order else ("ymd",)
            column = Column(name, 0, (), Kind.DATE, Notation(date_orders=orders))
        try:
            numbers[name] = Converter(column, options).from_text(arrow.text(cells))
        except BadCell as bad:
            raise UsageError("at_value", name=name, value=bad.text) from None
    labels = {name: arrow.text([point[name] for point in points]) for name in request.labels}
    return Chunk(MemorySheet("--at", {"": np.zeros(len(points))}), range(1, len(points) + 1), numbers, labels)
