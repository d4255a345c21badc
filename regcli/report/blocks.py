"""The blocks that reports for people are made of. Any `object` in them is something a Style can show."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from regcli.arrays import Floats
from regcli.words.phrase import Joined


class Paragraph(NamedTuple):
    text: object
    strong: bool = False
    faint: bool = False


class Command(NamedTuple):
    """A command line to try."""

    text: str


class Equation(NamedTuple):
    """left = Σ coefficient · name.

    The intercept's name is empty. `rest` follows, and is all that a curve has.
    """

    left: object
    terms: Sequence[tuple[float, str]]
    rest: object = None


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


class Attached(Joined):
    """The header of a column that must stay beside the one before it, as an interval's upper end must."""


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
    """Curve i belongs to series i. If `binned`, points are the centres of the cells of a fine grid.

    On a logarithmic axis, the numbers are logarithms, and zero is at `x_blank`. With `x_levels`, x is a place
    among those. Dates are in UTC, and are shown `x_zone` days later. `caption` is about the whole;
    `equations` and `notes` have an item for each series, if any. `guides` are lines to compare with.
    """

    title: object
    x_label: object
    y_label: object
    series: Sequence[Series]
    curves: Sequence[Curve]
    binned: bool = False
    level: float = 0.95
    x_dates: bool = False
    small: bool = False
    x_zone: float = 0
    x_log: bool = False
    x_blank: float | None = None
    y_log: bool = False
    x_levels: Sequence[str] = ()
    caption: object = None
    equations: Sequence[Equation] = ()
    notes: Sequence[object] = ()
    guides: Sequence[Curve] = ()
    guide_name: object = None


class ChartGrid(NamedTuple):
    """Small charts by their row and column. In a `matrix`, each row and column shares its axis."""

    title: object
    charts: Mapping[tuple[int, int], Chart]
    matrix: bool


Block: TypeAlias = Paragraph | Command | Equation | Facts | Working | Table | Chart | ChartGrid
