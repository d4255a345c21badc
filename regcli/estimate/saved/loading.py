"""From a saved-fit file of any version to a SavedFit, checking everything in it."""

import json
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from regcli import limits
from regcli.arrays import BigInts
from regcli.choices import ROBUST_KINDS
from regcli.core.covariance import Sandwich
from regcli.core.elimination import Products
from regcli.core.sums import Sums
from regcli.days import SECONDS_PER_DAY
from regcli.design.comparisons import Names
from regcli.design.expressions import Expression, variables
from regcli.design.formula import parse_formula
from regcli.design.parser import parse_expression
from regcli.design.terms import MODEL_KINDS, Model
from regcli.errors import DataError, UserError
from regcli.estimate.fitted import BeyondSums, FittedModel
from regcli.estimate.model_sums import DesignColumn, ModelSums
from regcli.estimate.saved.fields import (
    FORMAT,
    VERSION,
    account_document,
    checksum,
    count_of,
    fraction,
    require,
    texts,
    typed,
)
from regcli.estimate.saved.saved_fit import SavedFit, storage_of
from regcli.estimate.spellings import unified
from regcli.reading.account import Account
from regcli.reading.bytes.inputs import Input
from regcli.reading.cells.grammar import Kind

_LARGEST_FILE = 1 << 30


def load(entry: Input) -> SavedFit:
    entry.open()
    entry.stop_keeping()
    data = bytearray()
    for piece in entry.pieces():
        data += piece
        if len(data) > _LARGEST_FILE or b"{" not in data[:1024]:
            raise DataError("not_saved_fit", file=entry.name)
    return loads(bytes(data), entry.name)._replace(inputs=[entry.location])


def loads(data: bytes, name: str) -> SavedFit:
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
        require(type(version) is int and version >= 1 and document["crc32"] == checksum(document))
        sums = unified(_sums(_from_version_1(document) if version == 1 else document))
        sums, beyond_sums = _beyond_sums(document, sums)
        sandwich = _sandwich(document["robust"], sums) if "robust" in document else None
        faults = [typed(code, str) for code in typed(document.get("faults", []), list)]
        leverage = float(typed(document["largest_leverage"], str)) if "largest_leverage" in document else None
        return SavedFit(sums, sandwich, largest_leverage=leverage, beyond_sums=beyond_sums, faults=faults)
    except (UserError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise DataError("damaged_fit", file=name) from error


def _beyond_sums(document: dict[str, Any], sums: ModelSums) -> "tuple[ModelSums, BeyondSums | None]":
    for kind in MODEL_KINDS:
        if kind in document:
            model, beyond_sums = storage_of(kind).loaded(document[kind], _names(document), sums)
            return sums.of_model(model), beyond_sums
    return sums, None


def _sandwich(robust: Any, sums: ModelSums) -> Sandwich:
    middle = np.array([[list(map(float, texts(row))) for row in matrix] for matrix in robust["middle"]])
    size = len(sums.model.curve.parameters if sums.model.curve else FittedModel(sums).names)
    require(robust["kind"] in ROBUST_KINDS and middle.shape == (len(sums.groups), size, size))
    lags, clusters = (
        np.array(list(map(count_of, robust[key]))) if key in robust else None for key in ("lags", "clusters")
    )
    require(all(each is None or len(each) == len(middle) for each in (lags, clusters)))
    cluster = typed(robust["cluster"], str) if clusters is not None else None
    return Sandwich(robust["kind"], middle, lags, cluster, clusters)


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """It counted only the rows used and dropped."""
    groups = typed(document["groups"], list)
    dropped = count_of(document["ungrouped"]) + sum(count_of(group["dropped"]) for group in groups)
    account = Account(used=sum(count_of(group["n"]) for group in groups), missing=dropped)
    return {**document, "account": account_document(account), "missing_values": {}, "decimal_commas": []}


class _SavedNames(Names):
    """Every name is in back quotes. A column that is neither labels nor dates is numbers."""

    spellings: Iterable[str] = ()

    def __init__(self, labels: Sequence[str], dates: Sequence[str]) -> None:
        self._kinds = dict.fromkeys(dates, Kind.DATE) | dict.fromkeys(labels, Kind.TEXT)

    def has(self, name: str) -> bool:
        return False

    def find(self, name: str) -> tuple[str, Kind]:
        return name, self._kinds.get(name, Kind.NUMBER)

    def others(self, response: Expression) -> Sequence[str]:
        raise ValueError


def _zone(seconds: Any) -> float:
    require(abs(typed(seconds, int)) < SECONDS_PER_DAY)
    return seconds / SECONDS_PER_DAY


def _names(document: dict[str, Any]) -> _SavedNames:
    return _SavedNames(texts(document["categories"]), texts(document["dates"]))


def _model(document: dict[str, Any]) -> Model:
    names = _names(document)
    formula = parse_formula(typed(document["formula"], str), names)
    weights = (
        None if document["weights"] is None else parse_expression(typed(document["weights"], str), names)
    )
    counts = None if document["counts"] is None else typed(document["counts"], str)
    require(variables(formula.response) and (formula.terms or formula.intercept))
    return Model(
        formula.response,
        formula.terms,
        formula.intercept,
        weights,
        counts,
        frozenset(texts(document["dates"])),
        numbered=typed(document.get("numbered", False), bool),
    )


def _columns(document: dict[str, Any], model: Model) -> list[DesignColumn]:
    columns = [
        DesignColumn(model.terms[count_of(column["term"])], texts(column["levels"]))
        for column in typed(document["columns"], list)
    ]
    require({column.term for column in columns} == set(model.terms) and len(set(columns)) == len(columns))
    require(all(len(column.levels) == len(column.term.categories) for column in columns))
    return columns


def _matrices(groups: Sequence[Any], size: int) -> BigInts:
    """Each group has the upper triangle of its sums."""
    for group in groups:
        require([len(typed(row, list)) for row in group["sums"]] == list(range(size, 0, -1)))
    values = np.zeros((len(groups), size, size), object)
    for index, group in enumerate(groups):
        for a, row in enumerate(group["sums"]):
            values[index, a, a:] = values[index, a:, a] = list(map(fraction, row))
    return values


def _range(ends: Any) -> tuple[float, float]:
    low, high = map(float, texts(ends))
    require(math.isfinite(low) and math.isfinite(high) and low <= high)
    return low, high


def _sums(document: dict[str, Any]) -> ModelSums:
    model = _model(document)
    by = texts(document["by"])
    groups = typed(document["groups"], list)
    columns = _columns(document, model)
    keys = [texts(group["group"]) for group in groups]
    require(0 < len(set(keys)) == len(keys) <= limits.GROUPS and all(len(key) == len(by) for key in keys))
    size = len(columns) + 2
    values = _matrices(groups, size)
    n, dropped = (np.array([count_of(group[key]) for group in groups]) for key in ("n", "dropped"))
    logs = np.array([fraction(group["log_weights"]) for group in groups], object)
    require(np.isfinite(logs.astype(float)).all() and (model.weights or (values[:, 0, 0] == n).all()))
    ranges = {name: _range(document["ranges"][name]) for name in model.variables}
    products = Sums.from_fractions(values)
    # Sums within levels are rounded, far below the last digit of any result.
    require("absorb" in document or Products.of(products, [True] * size).could_be_real(n))
    account = Account(**{key: count_of(count) for key, count in typed(document["account"], dict).items()})
    missing = {name: count_of(count) for name, count in typed(document["missing_values"], dict).items()}
    ungrouped = count_of(document["ungrouped"])
    return ModelSums(
        model,
        columns,
        products,
        n,
        dropped,
        logs,
        ranges,
        by,
        keys,
        ungrouped,
        account=account,
        zones={name: _zone(seconds) for name, seconds in typed(document.get("zones", {}), dict).items()},
        missing=missing,
        decimal_commas=frozenset(texts(document["decimal_commas"])),
        declared={name: texts(levels) for name, levels in typed(document.get("declared", {}), dict).items()},
    )
