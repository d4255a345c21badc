"""New rows for a fit: points to predict at, or samples to read back."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from regcli.api import arguments
from regcli.api.data import as_inputs, open_inputs, open_memory
from regcli.api.keywords import Data
from regcli.errors import UsageError
from regcli.reading.dataset import Dataset
from regcli.reading.options import Mentioned, ReadOptions


def require_one_pipe(data: Data, new: Data) -> None:
    if all("-" in (entry.path for entry in as_inputs(each) or ()) for each in (data, new)):
        raise UsageError("stdin_twice")


def with_meanings(own: ReadOptions, fit: ReadOptions) -> ReadOptions:
    """New cells mean what the fit's did, though their file may be laid out in another way."""
    return replace(
        own,
        na=own.na or fit.na,
        decimal=own.decimal or fit.decimal,
        date_order=own.date_order or fit.date_order,
    )


def open_new(new: Data, reading: ReadOptions, needed: Sequence[str], numeric: Sequence[str]) -> Dataset:
    inputs = as_inputs(new)
    # Words that name no file are the levels of a model's only column.
    if inputs and len(needed) == 1 and isinstance(new, list | tuple) and isinstance(new[0], str):
        inputs = inputs if any(os.path.exists(entry.path) for entry in inputs) else None
    if inputs:
        return open_inputs(inputs, reading, False, Mentioned(numeric, every=True))
    if (
        getattr(new, "ndim", 0) == 1
        and hasattr(new, "iloc")
        and needed
        and all(name in new.index for name in needed)
    ):
        # One row of a frame.
        new = new.to_dict()
    if isinstance(new, Mapping):
        # A single value goes for every row.
        rows = max((len(cells) for cells in new.values() if arguments.is_several(cells)), default=1)
        new = {name: cells if arguments.is_several(cells) else [cells] * rows for name, cells in new.items()}
    elif not arguments.is_several(new) and not hasattr(new, "__arrow_c_stream__"):
        new = [new]
    meanings = with_meanings(
        ReadOptions(lines=reading.lines, exclude=reading.exclude, where=reading.where), reading
    )
    return open_memory(new, {}, meanings, unnamed=needed[0] if len(needed) == 1 else "x").data
