"""From whatever was given as data to a data set."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from regcli.api import arguments
from regcli.api.keywords import Data, ReadingKeywords
from regcli.choices import DateOrder
from regcli.errors import UsageError
from regcli.reading.bytes.inputs import Input
from regcli.reading.dataset import Dataset
from regcli.reading.opening import open_files, open_two_way
from regcli.reading.options import ReadOptions
from regcli.words.calls import Option

# The other reading options are about how a file is laid out.
_FOR_ANY_DATA = ("lines", "exclude", "na", "keep", "decimal", "date_order")
_NO_OPTIONS = ReadOptions()


def read_options(keywords: ReadingKeywords) -> ReadOptions:
    if keywords.keys().isdisjoint(ReadingKeywords.__annotations__):
        return _NO_OPTIONS
    order, sheet = keywords.get("date_order"), keywords.get("sheet")
    return ReadOptions(
        delimiter=arguments.DELIMITER.optional("delimiter", keywords.get("delimiter")),
        encoding=arguments.ENCODING.optional("encoding", keywords.get("encoding")),
        decimal=arguments.DECIMAL.optional("decimal", keywords.get("decimal")),
        quotes=arguments.SWITCH.optional("quotes", keywords.get("quotes")),
        skip=arguments.COUNT("skip", keywords.get("skip") or 0),
        lines=arguments.LINES.optional("lines", keywords.get("lines")),
        exclude=arguments.EXCLUSIONS.optional("exclude", keywords.get("exclude")) or (),
        header=arguments.SWITCH.optional("header", keywords.get("header")),
        row_names=arguments.SWITCH.optional("row_names", keywords.get("row_names")),
        date_order=order and arguments.choice("date_order", order, DateOrder),
        na=tuple(map(str, arguments.several(keywords.get("na")))),
        keep=tuple(map(str, arguments.several(keywords.get("keep")))),
        sheet=None if sheet is None else str(sheet),
    )


def as_inputs(data: Data) -> list[Input] | None:
    """If the data is a path, or a list of them."""
    paths = data if isinstance(data, list | tuple) else [data]
    if not paths or not all(isinstance(path, str | os.PathLike | Input) for path in paths):
        return None
    return [path if isinstance(path, Input) else Input(os.fsdecode(path)) for path in paths]


def open_inputs(
    inputs: Sequence[Input], options: ReadOptions, two_way: bool, names: Sequence[str]
) -> Dataset:
    return open_two_way(inputs, options) if two_way else open_files(inputs, options, names)


def open_memory(
    data: Data, beside: Mapping[str, Any], options: ReadOptions, two_way: bool = False, unnamed: str = "x"
) -> tuple[Dataset, dict[str, str]]:
    """Also the name that each column `beside` the data was given. A lone column may be `unnamed`."""
    from regcli.reading.formats.memory import memory_dataset

    if two_way:
        raise UsageError("files_only", option=Option("--two-way"))
    for field in fields(options) if options is not _NO_OPTIONS else ():
        if field.name not in _FOR_ANY_DATA and getattr(options, field.name) is not field.default:
            raise UsageError("files_only", option=Option(f"--{field.name}"))
    return memory_dataset(data, beside, options, unnamed)
