"""The saved-fit file: a summary as JSON, with its sums as exact fractions. docs/json.md gives the format."""

import json
import math
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from regcli import limits
from regcli.core.elimination import Products
from regcli.core.sums import Sums
from regcli.errors import DataError, UserError
from regcli.model.expressions import Expression, Variable, variables, written
from regcli.model.formula import parse_expression, parse_formula
from regcli.model.spellings import unified
from regcli.model.summary import DesignColumn, Summary
from regcli.model.terms import Category, Model
from regcli.reading.account import Account
from regcli.reading.bytes.inputs import Input
from regcli.reading.columns import quoted

Value = TypeVar("Value")

FORMAT = "regcli-fit"
VERSION = 2
_FRACTION = re.compile(r"-?\d{1,4000}(/[1-9]\d{0,3999})?", re.ASCII)
_LARGEST_FILE = 1 << 30


def dumps(summary: Summary) -> str:
    summary = summary.spelled or summary
    model = summary.model
    # A fixed order makes the file the same, byte for byte, whatever the order of the rows.
    order = sorted(
        range(len(summary.columns)),
        key=lambda i: (model.terms.index(summary.columns[i].term), summary.columns[i].levels),
    )
    sums = summary.sums.columns([0, *(index + 1 for index in order), len(order) + 1])
    size = len(sums.units)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "formula": model.formula(quoted),
        "weights": model.weights and written(model.weights, quoted),
        "counts": model.counts,
        "categories": [category.name for category in model.categories if not category.numeric],
        "dates": sorted(model.dates),
        "ranges": {name: list(map(repr, summary.ranges[name])) for name in model.variables},
        "columns": [
            {"term": model.terms.index(summary.columns[i].term), "levels": summary.columns[i].levels}
            for i in order
        ],
        "by": summary.by,
        "decimal_commas": sorted(summary.decimal_commas),
        "ungrouped": summary.ungrouped,
        "account": asdict(summary.account),
        "missing_values": summary.missing,
        "groups": [
            {
                "group": group,
                "n": int(summary.n[index]),
                "dropped": int(summary.dropped[index]),
                "log_weights": str(summary.log_weights[index]),
                "sums": [[_written(sums.value(a, b, index)) for b in range(a, size)] for a in range(size)],
            }
            for index, group in enumerate(summary.groups)
        ],
    }
    return json.dumps({**document, "crc32": checksum(document)}, indent=1) + "\n"


def _written(value: Fraction) -> str:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > 13_000:
        raise OverflowError
    return str(value)


def checksum(document: dict[str, Any]) -> int:
    content = {key: value for key, value in document.items() if key != "crc32"}
    return zlib.crc32(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def load(path: str) -> Summary:
    entry, data = Input(path), bytearray()
    for piece in entry.pieces(again=False):
        data += piece
        if len(data) > _LARGEST_FILE or b"{" not in data[:1024]:
            raise DataError("not_saved_fit", file=entry.name)
    return loads(bytes(data), entry.name)


def loads(data: bytes, name: str) -> Summary:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise DataError("damaged_fit" if FORMAT.encode() in data else "not_saved_fit", file=name) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DataError("not_saved_fit", file=name)
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise DataError("newer_fit", file=name, version=version, known=VERSION)
    try:
        _require(type(version) is int and version >= 1 and document["crc32"] == checksum(document))
        return unified(_summary(_from_version_1(document) if version == 1 else document))
    except (UserError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise DataError("damaged_fit", file=name) from error


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """It counted only the rows used and dropped."""
    groups = _typed(document["groups"], list)
    dropped = _count(document["ungrouped"]) + sum(_count(group["dropped"]) for group in groups)
    account = Account(used=sum(_count(group["n"]) for group in groups), missing=dropped)
    return {**document, "account": asdict(account), "missing_values": {}, "decimal_commas": []}


class _SavedNames:
    spellings: Iterable[str] = ()

    def __init__(self, categories: Sequence[str]) -> None:
        self._categories = categories

    def factor(self, name: str, as_category: bool = False) -> Variable | Category:
        return Category(name, as_category) if as_category or name in self._categories else Variable(name)

    def others(self, response: Expression) -> Sequence[str]:
        raise ValueError


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _typed(value: Any, kind: type[Value]) -> Value:
    _require(type(value) is kind)
    return value


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_typed(value, str) for value in _typed(values, list))


def _count(value: Any) -> int:
    _require(0 <= _typed(value, int) < 1 << 60)
    return value


def _fraction(text: Any) -> Fraction:
    _require(_FRACTION.fullmatch(_typed(text, str)))
    return Fraction(text)


def _model(document: dict[str, Any]) -> Model:
    names = _SavedNames(_texts(document["categories"]))
    formula = parse_formula(_typed(document["formula"], str), names)
    weights = (
        None if document["weights"] is None else parse_expression(_typed(document["weights"], str), names)
    )
    counts = None if document["counts"] is None else _typed(document["counts"], str)
    _require(variables(formula.response) and (formula.terms or formula.intercept))
    return Model(
        formula.response,
        formula.terms,
        formula.intercept,
        weights,
        counts,
        frozenset(_texts(document["dates"])),
    )


def _summary(document: dict[str, Any]) -> Summary:
    model, by, groups = _model(document), _texts(document["by"]), _typed(document["groups"], list)
    columns = [
        DesignColumn(model.terms[_count(c["term"])], _texts(c["levels"]))
        for c in _typed(document["columns"], list)
    ]
    _require({column.term for column in columns} == set(model.terms) and len(set(columns)) == len(columns))
    for column in columns:
        _require(len(column.levels) == len(column.term.categories))
    keys = [_texts(group["group"]) for group in groups]
    _require(0 < len(set(keys)) == len(keys) <= limits.GROUPS and all(len(key) == len(by) for key in keys))
    size = len(columns) + 2
    _require(
        all([len(_typed(row, list)) for row in group["sums"]] == list(range(size, 0, -1)) for group in groups)
    )
    values = np.zeros((len(groups), size, size), object)
    for index, group in enumerate(groups):
        for a, row in enumerate(group["sums"]):
            values[index, a, a:] = values[index, a:, a] = list(map(_fraction, row))
    n, dropped = (np.array([_count(group[key]) for group in groups]) for key in ("n", "dropped"))
    logs = np.array([_fraction(group["log_weights"]) for group in groups], object)
    _require(np.isfinite(logs.astype(float)).all() and (model.weights or (values[:, 0, 0] == n).all()))
    ranges = {}
    for name in model.variables:
        low, high = map(float, _texts(document["ranges"][name]))
        _require(math.isfinite(low) and math.isfinite(high) and low <= high)
        ranges[name] = low, high
    sums = Sums.from_fractions(values)
    _require(Products.of(sums, [True] * size).could_be_real(n))
    account = Account(**{key: _count(count) for key, count in _typed(document["account"], dict).items()})
    missing = {name: _count(count) for name, count in _typed(document["missing_values"], dict).items()}
    ungrouped = _count(document["ungrouped"])
    return Summary(
        model,
        columns,
        sums,
        n,
        dropped,
        logs,
        ranges,
        by,
        keys,
        ungrouped,
        account=account,
        missing=missing,
        decimal_commas=frozenset(_texts(document["decimal_commas"])),
    )
