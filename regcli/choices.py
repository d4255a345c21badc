"""The values that options with a fixed list may take."""

from typing import Literal, TypeAlias, get_args

Robust: TypeAlias = Literal["hc0", "hc1", "hc2", "hc3", "hac"]
FamilyName: TypeAlias = Literal["logistic", "poisson"]
ClassRule: TypeAlias = Literal["sturges", "qc"]
Side: TypeAlias = Literal["left", "right"]
CorrelationMethod: TypeAlias = Literal["pearson", "spearman", "sign"]
SelectionMethod: TypeAlias = Literal["stepwise", "forward", "backward", "all"]
Criterion: TypeAlias = Literal["f", "aic", "bic"]
DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]
LogAxes: TypeAlias = Literal["x", "y", "xy"]
Language: TypeAlias = Literal["en", "ja"]

ROBUST_KINDS = (*get_args(Robust), "cr1")
