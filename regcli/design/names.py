"""The names in a formula or a condition, as the columns of a data set."""

from collections.abc import Iterable, Mapping, Sequence

from regcli.reading.cells.grammar import Kind
from regcli.reading.columns import matching
from regcli.reading.dataset import Dataset


class ColumnNames:
    """`aliases` are further names, which a column of the same name overrides."""

    def __init__(self, data: Dataset, aliases: Mapping[str, str] | None = None) -> None:
        self._data, self._aliases = data, aliases or {}

    @property
    def spellings(self) -> Iterable[str]:
        return (alias for column in self._data.columns for alias in (column.name, *column.aliases))

    def has(self, name: str) -> bool:
        return name in self._aliases or bool(matching(self._data.columns, name))

    def find(self, name: str) -> tuple[str, Kind]:
        if name in self._aliases and not matching(self._data.columns, name):
            name = self._aliases[name]
        column = self._data.find(name)
        return column.name, column.kind

    def order(self, name: str) -> Sequence[str]:
        return self._data.declared_levels(name) or ()
