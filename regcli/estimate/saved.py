"""The saved-fit file: a model's sums as exact fractions in JSON. docs/json.md gives the format."""

import json
import math
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np

from regcli import limits
from regcli.choices import ROBUST_KINDS
from regcli.core.covariance import Sandwich
from regcli.core.elimination import Products
from regcli.core.sums import Sums
from regcli.design.comparisons import Names
from regcli.design.expressions import PI, Call, Expression, is_condition, parts, variables, written
from regcli.design.formula import parse_formula
from regcli.design.parser import parse_expression
from regcli.design.terms import Model
from regcli.errors import DataError, UsageError, UserError
from regcli.estimate.fitted import FittedModel, solved
from regcli.estimate.model_sums import DesignColumn, ModelSums, Source
from regcli.estimate.spellings import unified
from regcli.reading.account import Account
from regcli.reading.bytes.inputs import Input
from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import quoted
from regcli.words.calls import Option

Value = TypeVar("Value")

FORMAT = "regcli-fit"
VERSION = 4
_FRACTION = re.compile(r"-?\d{1,4000}(/[1-9]\d{0,3999})?", re.ASCII)
_FUNCTIONS_OF_3 = "-", "log", "log10", "log2", "exp", "sqrt", "abs"
_ZERO = Fraction(0)
_LARGEST_FILE = 1 << 30


def dumps(fit: "SavedFit") -> str:
    sums, sandwich = fit.sums.spelled or fit.sums, fit.sandwich
    model = sums.model
    # A fixed order makes the file the same, byte for byte, whatever the order of the rows.
    order = sorted(
        range(len(sums.columns)),
        key=lambda i: (model.terms.index(sums.columns[i].term), sums.columns[i].levels),
    )
    products = sums.products.columns([0, *(index + 1 for index in order), len(order) + 1])
    size = len(products.units)
    added_in_3: dict[str, object] = {"declared": dict(sorted(sums.declared.items()))} if sums.declared else {}
    if sandwich:
        middle = [[list(map(repr, row)) for row in matrix] for matrix in sandwich.middle.tolist()]
        added_in_3["robust"] = {"kind": sandwich.kind, "middle": middle} | {
            key: value.tolist() if isinstance(value, np.ndarray) else value
            for key in ("lags", "cluster", "clusters")
            if (value := getattr(sandwich, key)) is not None
        }
    if fit.largest_leverage is not None:
        added_in_3["largest_leverage"] = repr(fit.largest_leverage)
    added_in_4: dict[str, object] = {"numbered": True} if model.numbered else {}
    if sums.zones:
        added_in_4["zones"] = {name: round(zone * 86_400) for name, zone in sums.zones.items()}
    if model.family:
        from regcli.estimate.families.saved import family_document

        added_in_4["family"] = family_document(model, fit.beyond_sums)
    if model.absorb:
        levels, singletons, total, removed = fit.beyond_sums
        added_in_4["absorb"] = {
            "name": model.absorb,
            "levels": levels,
            "singletons": singletons,
            "total": repr(total),
            "removed": str(removed),
        }
    if model.curve:
        from regcli.estimate.curves.saved import curve_document

        added_in_4["curve"] = curve_document(model.curve, fit.beyond_sums)
    document = {
        "format": FORMAT,
        # The lowest that holds the fit, so that machines need not all upgrade at once.
        "version": 4 if added_in_4 or _needs_version_4(model) else 3 if added_in_3 else 2,
        "formula": model.plain().formula(quoted),
        "weights": model.weights and written(model.weights, quoted),
        "counts": model.counts,
        "categories": [name for each in model.categories if not each.numeric for name in each.label_columns],
        "dates": sorted(model.dates),
        "ranges": {name: list(map(repr, sums.ranges[name])) for name in model.variables},
        "columns": [
            {"term": model.terms.index(sums.columns[i].term), "levels": sums.columns[i].levels} for i in order
        ],
        "by": sums.by,
        "decimal_commas": sorted(sums.decimal_commas),
        "ungrouped": sums.ungrouped,
        "account": _account_document(sums.account),
        "missing_values": sums.missing,
        **added_in_3,
        **added_in_4,
        **({"faults": fit.faults} if fit.faults else {}),
        "groups": [
            {
                "group": group,
                "n": int(sums.n[index]),
                "dropped": int(sums.dropped[index]),
                "log_weights": str(sums.log_weights[index]),
                "sums": [
                    [_written(products.value(a, b, index)) for b in range(a, size)] for a in range(size)
                ],
            }
            for index, group in enumerate(sums.groups)
        ],
    }
    return json.dumps({**document, "crc32": checksum(document)}, indent=1) + "\n"


def _needs_version_4(model: Model) -> bool:
    """Whether its formula has anything that the readers of version 3 do not know."""
    roots = [model.response, model.weights, *(part for term in model.terms for part in term.expressions)]
    return any(each.source or each.reference is not None for each in model.categories) or any(
        part == PI or is_condition(part) or (isinstance(part, Call) and part.function not in _FUNCTIONS_OF_3)
        for root in roots
        for part in parts(root)
    )


def _written(value: Fraction) -> str:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > 13_000:
        raise OverflowError
    return str(value)


def checksum(document: dict[str, Any]) -> int:
    content = {key: value for key, value in document.items() if key != "crc32"}
    return zlib.crc32(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


class SavedFit(NamedTuple):
    """`inputs` are the files that it came from."""

    sums: ModelSums
    sandwich: Sandwich | None
    inputs: Sequence[str] = ()
    largest_leverage: float | None = None
    beyond_sums: Any = None
    faults: Sequence[str] = ()

    @classmethod
    def of(cls, fitted: FittedModel) -> "SavedFit":
        if fitted.sums.source is not Source.ROWS:
            raise UsageError("unable", wanted=Option("--save"), cause=Option("--sums"))
        return cls(
            fitted.sums,
            fitted.sandwich,
            fitted.inputs,
            fitted.largest_leverage,
            fitted.beyond_sums,
            fitted.faults,
        )

    def solved(self) -> FittedModel:
        model = self.sums.model
        fitted: FittedModel
        if model.curve:
            from regcli.estimate.curves.fitted import CurveFitted

            fitted = CurveFitted(self.sums, self.beyond_sums, sandwich=self.sandwich)
        elif model.family:
            from regcli.estimate.families.fitted import FamilyFitted

            fitted = FamilyFitted(self.sums, self.beyond_sums, sandwich=self.sandwich)
        elif model.absorb:
            from regcli.estimate.absorption import AbsorbedFitted

            fitted = AbsorbedFitted(self.sums, self.beyond_sums, sandwich=self.sandwich)
        else:
            fitted = solved(self.sums, sandwich=self.sandwich)
        fitted.inputs, fitted.largest_leverage, fitted.faults = (
            self.inputs,
            self.largest_leverage,
            self.faults,
        )
        return fitted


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
        _require(type(version) is int and version >= 1 and document["crc32"] == checksum(document))
        sums = unified(_sums(_from_version_1(document) if version == 1 else document))
        sums, beyond_sums = _beyond_sums(document, sums)
        sandwich = _sandwich(document["robust"], sums) if "robust" in document else None
        faults = [_typed(code, str) for code in _typed(document.get("faults", []), list)]
        leverage = (
            float(_typed(document["largest_leverage"], str)) if "largest_leverage" in document else None
        )
        return SavedFit(sums, sandwich, largest_leverage=leverage, beyond_sums=beyond_sums, faults=faults)
    except (UserError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise DataError("damaged_fit", file=name) from error


def _beyond_sums(document: dict[str, Any], sums: ModelSums) -> tuple[ModelSums, Any]:
    if "curve" in document:
        from regcli.estimate.curves.saved import loaded_curve

        curve, point = loaded_curve(document["curve"], _names(document), sums)
        return sums.of_model(replace(sums.model, curve=curve)), point
    if "family" in document:
        from regcli.estimate.families.saved import loaded_family

        model, likelihood = loaded_family(document["family"], _names(document), sums)
        return sums.of_model(model), likelihood
    if "absorb" in document:
        from regcli.estimate.absorption import Absorbed

        own = document["absorb"]
        absorbed = Absorbed(
            _count(own["levels"]),
            _count(own["singletons"]),
            float(_typed(own["total"], str)),
            max(int(_fraction(own["removed"])), 1),
        )
        _require(absorbed.levels <= sums.n[0] and not sums.by)
        return sums.of_model(replace(sums.model, absorb=_typed(own["name"], str))), absorbed
    return sums, None


def _sandwich(robust: Any, sums: ModelSums) -> Sandwich:
    middle = np.array([[list(map(float, _texts(row))) for row in matrix] for matrix in robust["middle"]])
    size = len(sums.model.curve.parameters if sums.model.curve else FittedModel(sums).names)
    _require(robust["kind"] in ROBUST_KINDS and middle.shape == (len(sums.groups), size, size))
    lags, clusters = (
        np.array(list(map(_count, robust[key]))) if key in robust else None for key in ("lags", "clusters")
    )
    _require(all(each is None or len(each) == len(middle) for each in (lags, clusters)))
    cluster = _typed(robust["cluster"], str) if clusters is not None else None
    return Sandwich(robust["kind"], middle, lags, cluster, clusters)


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """It counted only the rows used and dropped."""
    groups = _typed(document["groups"], list)
    dropped = _count(document["ungrouped"]) + sum(_count(group["dropped"]) for group in groups)
    account = Account(used=sum(_count(group["n"]) for group in groups), missing=dropped)
    return {**document, "account": _account_document(account), "missing_values": {}, "decimal_commas": []}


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


def _zone(seconds: Any) -> float:
    _require(abs(_typed(seconds, int)) < 86_400)
    return seconds / 86_400


def _fraction(text: Any) -> Fraction:
    # Nearly all the sums of a large category are zero.
    if text == "0":
        return _ZERO
    _require(_FRACTION.fullmatch(_typed(text, str)))
    return Fraction(text)


def _names(document: dict[str, Any]) -> _SavedNames:
    return _SavedNames(_texts(document["categories"]), _texts(document["dates"]))


def _model(document: dict[str, Any]) -> Model:
    names = _names(document)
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
        numbered=_typed(document.get("numbered", False), bool),
    )


def _sums(document: dict[str, Any]) -> ModelSums:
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
    products = Sums.from_fractions(values)
    # Sums within levels are rounded, far below the last digit of any result.
    _require("absorb" in document or Products.of(products, [True] * size).could_be_real(n))
    account = Account(**{key: _count(count) for key, count in _typed(document["account"], dict).items()})
    missing = {name: _count(count) for name, count in _typed(document["missing_values"], dict).items()}
    ungrouped = _count(document["ungrouped"])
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
        zones={name: _zone(seconds) for name, seconds in _typed(document.get("zones", {}), dict).items()},
        missing=missing,
        decimal_commas=frozenset(_texts(document["decimal_commas"])),
        declared={
            name: _texts(levels) for name, levels in _typed(document.get("declared", {}), dict).items()
        },
    )


def _account_document(account: Account) -> dict[str, int]:
    return {key: count for key, count in account.to_dict().items() if key != "records"}
