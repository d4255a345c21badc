"""What the Python API returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Coefficient:
    term: str
    estimate: float | None
    std_error: float | None
    statistic: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None


@dataclass(frozen=True)
class Variation:
    source: str
    ss: float
    df: int
    ms: float | None
    statistic: float | None
    p_value: float | None


@dataclass(frozen=True)
class Notice:
    code: str
    message: str


@dataclass(frozen=True)
class Fit:
    """The fields are the keys of `regcli fit --format json`. What does not exist is None."""

    response: str
    n: int
    dropped: int
    r: float | None
    r_squared: float | None
    adj_r_squared: float | None
    residual_sd: float | None
    aic: float | None
    bic: float | None
    coefficients: list[Coefficient]
    anova: list[Variation]
    notices: list[Notice]

    @property
    def intercept(self) -> float | None:
        first = self.coefficients[0]
        return first.estimate if first.term == "(Intercept)" else 0.0

    @property
    def slope(self) -> float | None:
        """The coefficient of the only x."""
        slopes = [c.estimate for c in self.coefficients if c.term != "(Intercept)"]
        if len(slopes) != 1:
            raise AttributeError(f"the fit has {len(slopes)} slopes; see its coefficients")
        return slopes[0]


@dataclass(frozen=True)
class Axis:
    name: str
    edges: list[float]
    midpoints: list[float]
    totals: list[int]


@dataclass(frozen=True)
class Line:
    intercept: float | None
    slope: float | None
    r: float | None


@dataclass(frozen=True)
class CorrelationTable:
    """The fields are the keys of `regcli table --format json`.

    `counts` has a row per class of y, ascending.
    """

    n: int
    dropped: int
    x: Axis
    y: Axis
    counts: list[list[int]]
    from_table: Line
    from_rows: Line
    notices: list[Notice]
