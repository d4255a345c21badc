"""From a SavedFit to the text of its file."""

import json
import math
from fractions import Fraction

import numpy as np

from regcli.core.covariance import Sandwich
from regcli.core.sums import Sums
from regcli.days import SECONDS_PER_DAY
from regcli.design.expressions import PI, Call, is_condition, parts, written
from regcli.design.terms import Model
from regcli.estimate.model_sums import ModelSums
from regcli.estimate.saved.fields import FORMAT, MOST_DIGITS, account_document, as_texts, checksum
from regcli.estimate.saved.saved_fit import SavedFit, storage_of
from regcli.reading.columns import quoted

_FUNCTIONS_OF_3 = "-", "log", "log10", "log2", "exp", "sqrt", "abs"


def dumps(fit: SavedFit) -> str:
    sums = fit.sums.spelled or fit.sums
    model = sums.model
    # A fixed order makes the file the same, byte for byte, whatever the order of the rows.
    columns = [(model.terms.index(column.term), column.levels) for column in sums.columns]
    order = sorted(range(len(columns)), key=columns.__getitem__)
    products = sums.products.columns([0, *(index + 1 for index in order), len(order) + 1])
    added_in_3, added_in_4 = _added_in_3(fit, sums), _added_in_4(fit, sums)
    # The lowest that holds the fit, so that machines need not all upgrade at once.
    version = 3 if added_in_3 else 2
    if added_in_4 or _needs_version_4(model):
        version = 4
    document = {
        "format": FORMAT,
        "version": version,
        "formula": model.plain().formula(quoted),
        "weights": model.weights and written(model.weights, quoted),
        "counts": model.counts,
        "categories": [name for each in model.categories if not each.numeric for name in each.label_columns],
        "dates": sorted(model.dates),
        "ranges": {name: list(map(repr, sums.ranges[name])) for name in model.variables},
        "columns": [{"term": term, "levels": levels} for term, levels in sorted(columns)],
        "by": sums.by,
        "decimal_commas": sorted(sums.decimal_commas),
        "ungrouped": sums.ungrouped,
        "account": account_document(sums.account),
        "missing_values": sums.missing,
        **added_in_3,
        **added_in_4,
        **({"faults": fit.faults} if fit.faults else {}),
        "groups": [_group(sums, products, index) for index in range(len(sums.groups))],
    }
    return json.dumps({**document, "crc32": checksum(document)}, indent=1) + "\n"


def _group(sums: ModelSums, products: Sums, index: int) -> dict[str, object]:
    size = len(products.units)
    return {
        "group": sums.groups[index],
        "n": int(sums.n[index]),
        "dropped": int(sums.dropped[index]),
        "log_weights": str(sums.log_weights[index]),
        "sums": [[_written(products.value(a, b, index)) for b in range(a, size)] for a in range(size)],
    }


def _added_in_3(fit: SavedFit, sums: ModelSums) -> dict[str, object]:
    added: dict[str, object] = {}
    if sums.declared:
        added["declared"] = dict(sorted(sums.declared.items()))
    if fit.sandwich:
        added["robust"] = _robust(fit.sandwich)
    if fit.largest_leverage is not None:
        added["largest_leverage"] = repr(fit.largest_leverage)
    return added


def _robust(sandwich: Sandwich) -> dict[str, object]:
    optional = {"lags": sandwich.lags, "cluster": sandwich.cluster, "clusters": sandwich.clusters}
    given = {key: np.asarray(value).tolist() for key, value in optional.items() if value is not None}
    return {"kind": sandwich.kind, "middle": as_texts(sandwich.middle), **given}


def _added_in_4(fit: SavedFit, sums: ModelSums) -> dict[str, object]:
    added: dict[str, object] = {}
    if sums.model.numbered:
        added["numbered"] = True
    if sums.zones:
        added["zones"] = {name: round(zone * SECONDS_PER_DAY) for name, zone in sums.zones.items()}
    if kind := sums.model.kind:
        added[kind] = storage_of(kind).document(sums.model, fit.beyond_sums)
    return added


def _needs_version_4(model: Model) -> bool:
    """Whether its formula has anything that the readers of version 3 do not know."""
    roots = [model.response, model.weights, *(part for term in model.terms for part in term.expressions)]
    return any(each.source or each.reference is not None for each in model.categories) or any(
        part == PI or is_condition(part) or (isinstance(part, Call) and part.function not in _FUNCTIONS_OF_3)
        for root in roots
        for part in parts(root)
    )


def _written(value: Fraction) -> str:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MOST_DIGITS * math.log2(10) - 1:
        raise OverflowError
    return str(value)
