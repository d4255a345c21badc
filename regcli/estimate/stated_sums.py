"""A line's sums as an exercise states them, in place of its rows."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from fractions import Fraction

import numpy as np

from regcli.core.sums import Sums
from regcli.design.expressions import Variable
from regcli.design.terms import Model, Term
from regcli.errors import DataError, UsageError
from regcli.estimate.model_sums import DesignColumn, ModelSums, Source
from regcli.numerals import is_modest, is_numeral
from regcli.reading.account import Account

_NAMES = ("n", "Sxx", "Syy", "Sxy", "mean_x", "mean_y", "sum_x", "sum_y", "sum_xx", "sum_yy", "sum_xy", "r")
_KEYS = {name.lower().replace("_", ""): name for name in _NAMES}
_KEYS |= {
    "xbar": "mean_x",
    "ybar": "mean_y",
    "x̄": "mean_x",
    "ȳ": "mean_y",
    "sumx2": "sum_xx",
    "sumy2": "sum_yy",
}
_MOST_ROWS = 10**15


def stated_values(stated: str | Mapping[str, object]) -> dict[str, Fraction]:
    """From text such as "n=24, Sxx=16083", or from a value for each name."""
    if isinstance(stated, str):
        text = re.sub(r"\s*=\s*", "=", unicodedata.normalize("NFKC", stated).replace("−", "-"))
        pairs = [item.partition("=")[::2] for item in re.split(r"[,;、\s]+", text) if item]
    else:
        pairs = [(str(name), str(value)) for name, value in stated.items()]
    values: dict[str, Fraction] = {}
    for written, value in pairs:
        name = _KEYS.get(re.sub(r"[_()^]", "", written.replace("Σ", "sum").replace("∑", "sum").lower()))
        if name is None or name in values or not (is_numeral(value) and is_modest(value)):
            raise UsageError(
                "sums_item", item=f"{written}={value}" if value else written, names=list(_NAMES[:-1])
            )
        values[name] = Fraction(value)
    return values


def stated_sums(values: Mapping[str, Fraction], scale_free: bool = False) -> ModelSums:
    """If only a `scale_free` result is wanted, n and r are enough."""
    if scale_free and set(values) == {"n", "r"}:
        values = {"n": values["n"], "Sxx": Fraction(1), "Syy": Fraction(1), "Sxy": values["r"]}
    n = values.get("n", Fraction(0))
    if n.denominator != 1 or not 2 <= n <= _MOST_ROWS or "r" in values:
        raise UsageError("sums_needed")
    totals = [_one_of(values, f"mean_{axis}", f"sum_{axis}", lambda mean: mean * n) for axis in "xy"]
    has_means = None not in totals
    x, y = (total or Fraction(0) for total in totals) if has_means else (Fraction(0), Fraction(0))
    corrections = {"xx": x * x / n, "yy": y * y / n, "xy": x * y / n}
    raw = {
        axes: _one_of(values, f"S{axes}", f"sum_{axes}", correction.__add__)
        for axes, correction in corrections.items()
    }
    uncentred = any(f"sum_{axes}" in values for axes in raw)
    xx, yy, xy = raw.values()
    if xx is None or yy is None or xy is None or (not has_means and (uncentred or totals != [None, None])):
        raise UsageError("sums_needed")
    _require_possible(int(n), *(total - corrections[axes] for axes, total in zip(raw, (xx, yy, xy))))
    term = Term((Variable("x"),))
    return ModelSums(
        Model(Variable("y"), (term,)),
        [DesignColumn(term)],
        Sums.from_fractions(np.array([[[n, x, y], [x, xx, xy], [y, xy, yy]]], object)),
        np.array([int(n)]),
        np.zeros(1, int),
        np.zeros(1, object),
        {"x": (-math.inf, math.inf)},
        account=Account(),
        source=Source.SUMS if uncentred else Source.CENTRED if has_means else Source.NO_MEANS,
    )


def _one_of(
    values: Mapping[str, Fraction], derived: str, total: str, as_total: Callable[[Fraction], Fraction]
) -> Fraction | None:
    """A sum may be stated in two ways. Rounded, both at once would disagree."""
    if derived in values and total in values:
        raise UsageError("sums_twice", first=derived, second=total)
    return as_total(values[derived]) if derived in values else values.get(total)


def _require_possible(n: int, s_xx: Fraction, s_yy: Fraction, s_xy: Fraction) -> None:
    if min(s_xx, s_yy) < 0 or s_xy**2 > s_xx * s_yy or (n == 2 and s_xy**2 != s_xx * s_yy):
        raise DataError("sums_impossible", n=n, s_xx=s_xx, s_yy=s_yy, s_xy=s_xy)
