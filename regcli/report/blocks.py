"""The blocks that reports for people are made of. Any `object` in them is something a Style can show."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from regcli.arrays import Floats


class Paragraph(NamedTuple):
    text: object
    strong: bool = False


class Command(NamedTuple):
    """A command line to try."""

    text: str


class Equation(NamedTuple):
    """left = Σ coefficient · name. The intercept's name is empty."""

    left: object
    terms: Sequence[tuple[float, str]]


class Facts(NamedTuple):
    items: Sequence[tuple[object, object]]
    title: object = None


class Working(NamedTuple):
    """Lines of a calculation."""

    title: object
    lines: Sequence[object]


class Shaded(NamedTuple):
    """A cell whose `depth`, from 0 to 1, is shown as a shade."""

    value: object
    depth: float


class Marked(NamedTuple):
    value: object
    mark: str


class Table(NamedTuple):
    """The first `labels` columns name the rows. With `total`, the last row sums the others.

    A `grid` is a two-way table, kept as narrow as it can be.
    """

    title: object
    headers: Sequence[object]
    columns: Sequence[Sequence[object]]
    legend: object = None
    labels: int = 1
    total: bool = False
    grid: bool = False

    @classmethod
    def from_rows(
        cls,
        title: object,
        headers: Sequence[object],
        rows: Sequence[Sequence[object]],
        legend: object = None,
        labels: int = 1,
        total: bool = False,
        grid: bool = False,
    ) -> "Table":
        return cls(title, headers, list(zip(*rows)) or [()] * len(headers), legend, labels, total, grid)


class Series(NamedTuple):
    """Points, each standing for `counts` rows; or with counts of zero, points that only trace a shape."""

    name: object
    x: Floats
    y: Floats
    counts: Floats


class Curve(NamedTuple):
    """A fitted line, with the lower and upper edges of its confidence and prediction bands if it has them."""

    x: Floats
    y: Floats
    confidence: tuple[Floats, Floats] | None = None
    prediction: tuple[Floats, Floats] | None = None


class Chart(NamedTuple):
    """Curve i belongs to series i. If `binned`, points are the centres of the cells of a fine grid."""

    title: object
    x_label: object
    y_label: object
    series: Sequence[Series]
    curves: Sequence[Curve]
    binned: bool = False
    level: float = 0.95
    x_dates: bool = False
    small: bool = False


Block: TypeAlias = Paragraph | Command | Equation | Facts | Working | Table | Chart
