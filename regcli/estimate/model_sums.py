"""All that is kept of a pass over the data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from regcli.arrays import BigInts, Ints
from regcli.core.sums import Sums
from regcli.design.terms import Category, Model, Term
from regcli.errors import DataError
from regcli.reading.account import Account


class Source(Enum):
    """Where sums come from: rows, or a statement of sums about zero, or about means that it gives or not."""

    ROWS = auto()
    SUMS = auto()
    CENTRED = auto()
    NO_MEANS = auto()


class DesignColumn(NamedTuple):
    """A term; and, for a term with categories, one combination of their levels."""

    term: Term
    levels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.term.name(self.levels)


@dataclass(eq=False, repr=False)
class ModelSums:
    """The columns of `products` are the constant, `columns` (with every level) and the response.

    `n`, `dropped` and `log_weights` (exact sums) have an entry for each group. `ungrouped` counts the rows
    dropped for having no group, and `weightless` those whose weight or count is zero. `missing` counts the
    missing values in each column. `declared` names the columns that are labels by their type, with the order
    of their levels if they have one.

    Where numbers that are labels were given one spelling, `spelled` holds the sums from before, which is what
    is saved and merged, and `spellings` gives the new name of each such level and group.
    """

    model: Model
    columns: Sequence[DesignColumn]
    products: Sums
    n: Ints
    dropped: Ints
    log_weights: BigInts
    ranges: Mapping[str, tuple[float, float]]
    by: tuple[str, ...] = ()
    groups: Sequence[tuple[str, ...]] = ((),)
    ungrouped: int = 0
    weightless: int = 0
    dropped_lines: Sequence[tuple[str, int]] = ()
    account: Account = field(default_factory=Account)
    missing: Mapping[str, int] = field(default_factory=dict)
    decimal_commas: frozenset[str] = frozenset()
    declared: Mapping[str, Sequence[str]] = field(default_factory=dict)
    spelled: "ModelSums | None" = None
    spellings: Mapping[Category | str, Mapping[str, str]] = field(default_factory=dict)
    source: Source = Source.ROWS
    zones: Mapping[str, float] = field(default_factory=dict)

    def clock(self, name: str) -> float | None:
        """For a date, the days by which the clock of its latest cell is ahead of UTC."""
        return self.zones.get(name, 0.0) if name in self.model.dates else None

    @property
    def has_means(self) -> bool:
        """If not, they stand at zero here, and nothing that depends on them exists."""
        return self.source is not Source.NO_MEANS

    @property
    def all_dropped(self) -> int:
        return int(self.dropped.sum()) + self.ungrouped

    def places(self) -> dict[DesignColumn, int]:
        """Where each of `columns` stands in `products`."""
        return {column: place for place, column in enumerate(self.columns, 1)}

    def only(self, terms: Sequence[Term]) -> "ModelSums":
        """The sums that the same rows would give for fewer terms."""
        kept = [index for index, column in enumerate(self.columns) if column.term in terms]
        products = self.products.columns([0, *(index + 1 for index in kept), len(self.columns) + 1])
        model = replace(self.model, terms=tuple(terms))
        spelled = self.spelled and self.spelled.only(terms)
        return replace(
            self, model=model, columns=[self.columns[i] for i in kept], products=products, spelled=spelled
        )

    def of_model(self, model: Model) -> "ModelSums":
        """For a model with the same terms."""
        return replace(self, model=model, spelled=self.spelled and replace(self.spelled, model=model))

    def column(self, term: Term, levels: Sequence[str]) -> DesignColumn:
        """The column of some levels, however they are spelled."""
        return DesignColumn(term, self._renamed(term.categories, levels))

    def group_name(self, labels: Sequence[str]) -> tuple[str, ...]:
        return self._renamed(self.by, labels)

    def _renamed(self, owners: Sequence[Category | str], labels: Sequence[str]) -> tuple[str, ...]:
        if not self.spellings:
            return tuple(labels)
        return tuple(self.spellings.get(owner, {}).get(label, label) for owner, label in zip(owners, labels))

    def group(self, index: int) -> "ModelSums":
        """One group, as if its rows were all that there were."""
        part = slice(index, index + 1)
        per_group = self.products.groups(part), self.n[part], self.dropped[part], self.log_weights[part]
        return ModelSums(
            self.model, self.columns, *per_group, self.ranges, declared=self.declared, zones=self.zones
        )


class NoFit(DataError):
    """The rows give no fit alone, though their `sums` may be a part of one."""

    sums: ModelSums
