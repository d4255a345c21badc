"""From whatever was given as data to a data set."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from numbers import Integral
from typing import Any, NamedTuple

from regcli.api import arguments
from regcli.api.keywords import Data, DataKeywords, ReadingKeywords
from regcli.choices import DateOrder
from regcli.design.options import words_in
from regcli.errors import UsageError
from regcli.reading.bytes.inputs import Input
from regcli.reading.dataset import Dataset
from regcli.reading.opening import open_files, open_two_way
from regcli.reading.options import Mentioned, ReadOptions
from regcli.results.result import Result
from regcli.words.calls import Option

# The other reading options are about how a file is laid out.
_FOR_ANY_DATA = ("lines", "exclude", "where", "na", "keep", "decimal", "date_order")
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
        where=arguments.TEXTS("where", keywords.get("where")),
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


def is_name(column: object) -> bool:
    return isinstance(column, str | Integral)


class Opened(NamedTuple):
    """`names` gives the column of each role, such as y.

    `twins` are the data's own columns of the same names.
    """

    data: Dataset
    names: dict[str, str]
    twins: tuple[str, ...] = ()


def open_data(data: Data, roles: Mapping[str, Any], keywords: DataKeywords, mentioned: Mentioned) -> Opened:
    """Each role is a column's name, or its values."""
    names = {role: str(column) for role, column in roles.items() if is_name(column)}
    beside = {role: column for role, column in roles.items() if column is not None and role not in names}
    options, two_way = read_options(keywords), bool(keywords.get("two_way"))
    # A list of words beside a column of values is a category, and not a list of paths.
    inputs = None if beside and isinstance(data, list | tuple) else as_inputs(data)
    if inputs is None:
        dataset, given_names, twins = open_memory(data, beside, options, two_way)
        return Opened(dataset, names | given_names, twins)
    if beside:
        raise UsageError("column_beside_file", option=Option(f"--{next(iter(beside))}"))
    return Opened(open_inputs(inputs, options, two_way, mentioned), names)


def open_inputs(
    inputs: Sequence[Input], options: ReadOptions, two_way: bool, mentioned: Mentioned
) -> Dataset:
    words = [*mentioned.words, *(word for condition in options.where for word in words_in(condition))]
    mentioned = mentioned._replace(words=words)
    return _filtered(open_two_way(inputs, options) if two_way else open_files(inputs, options, mentioned))


def _filtered(data: Dataset) -> Dataset:
    if data.options.where:
        from regcli.design.where import Where

        data.condition = Where(data.options.where, data)
    return data


def open_memory(
    data: Data, beside: Mapping[str, Any], options: ReadOptions, two_way: bool = False, unnamed: str = "x"
) -> Opened:
    """A lone column that has no name is called `unnamed`."""
    from regcli.reading.formats.memory import memory_dataset

    if isinstance(data, Result):
        raise TypeError(f"this needs data, not a {type(data).__name__}")
    if two_way:
        raise UsageError("files_only", option=Option("--two-way"))
    if options is not _NO_OPTIONS:
        for field in fields(options):
            if field.name not in _FOR_ANY_DATA and getattr(options, field.name) is not field.default:
                raise UsageError("files_only", option=Option(f"--{field.name}"))
    dataset, names, twins = memory_dataset(data, beside, options, unnamed)
    return Opened(_filtered(dataset), names, twins)
