"""A fit for each group."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeVar

from regcli.arrays import Arrow, Floats
from regcli.estimate.model_sums import ModelSums
from regcli.lazy import lazy
from regcli.reading.formats.typed_cells import label_of
from regcli.report.page import RecordColumn
from regcli.results.answers import Comparison, HypothesisTest, comparison_of, hypothesis_tests
from regcli.results.column_table import ColumnTable
from regcli.results.fit_numbers import FitNumbers, Wald, fit_shape, wald_shape
from regcli.results.model import FitDetail, FitSetting, ModelResult
from regcli.results.records import Record, RecordList, not_among

_TERMS_AT_ONCE = 8192


@dataclass(frozen=True)
class Labelled(Record):
    group: dict[str, str]


@dataclass(frozen=True)
class GroupFit(FitNumbers, Labelled):
    """`reason` says why some of its numbers do not exist."""

    reason: str | None
    wald: Wald | None = None
    tests: RecordList[HypothesisTest] | None = None


class GroupTable(ColumnTable[Any]):
    """Each group's fit, by position or by label."""

    def __init__(self, detail: FitDetail, level: float) -> None:
        self._detail, self._level, self._fitted = detail, level, detail.fitted
        self._groups = self._fitted.sums.groups
        self._step = max(_TERMS_AT_ONCE // len(self._fitted.names), 1)

    def __len__(self) -> int:
        return len(self._groups)

    def __repr__(self) -> str:
        return f"<{len(self):,} fits, by {', '.join(self._fitted.sums.by)}>"

    def place_of(self, key: Any) -> int:
        """A whole number is a position or a label, and is refused if it could be either of two groups."""
        places = {self._places[_labels(key)]} if key in self else set()
        if isinstance(key, Integral) and not isinstance(key, bool) and -len(self) <= int(key) < len(self):
            places.add(int(key) % len(self))
        if len(places) > 1:
            raise KeyError(
                f"{key} is one group's label and another's position; use '{key}' or list(groups)[{key}]"
            )
        if not places:
            raise not_among(key, self._groups)
        return places.pop()

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) if isinstance(key, Record) else _labels(key) in self._places

    @lazy
    def _places(self) -> dict[tuple[str, ...], int]:
        return {labels: place for place, labels in enumerate(self._groups)}

    @lazy
    def _reasons(self) -> list[str | None]:
        return self._fitted.reasons()

    def shape(self, part: slice) -> Record:
        fitted, tested = self._fitted, self._detail.tested
        kind, numbers = self._numbers(part)
        group = {name: RecordColumn(labels) for name, labels in zip(fitted.sums.by, zip(*self._groups[part]))}
        values = {"group": group, **vars(numbers), "reason": RecordColumn(self._reasons[part])}
        if fitted.sandwich and kind is GroupFit:
            values["wald"] = wald_shape(fitted, part)
        if tested:
            values["tests"] = RecordColumn(
                [hypothesis_tests(tested, place) for place in range(len(self))[part]]
            )
        return kind.of(values, values.values())

    def _numbers(self, part: slice) -> tuple[type[Record], Record]:
        """The kind of its records, and the shape of what they share with a single fit."""
        return GroupFit, fit_shape(self._fitted, self._detail.inference, part)

    def _flat(self, record: Any) -> Record:
        return record.one_row()

    def to_arrow(self) -> Arrow:
        """A row for each group."""
        return _with_numeric_groups(super().to_arrow(), self._fitted.sums)


def _labels(key: object) -> tuple[str, ...]:
    return tuple(map(label_of, key if isinstance(key, tuple) else [key]))


def _with_numeric_groups(table: Arrow, sums: ModelSums) -> Arrow:
    from regcli.results.columns import with_numbers

    return with_numbers(table, [name for name in sums.by if name not in sums.declared])


@dataclass(frozen=True, kw_only=True)
class GroupedFit(FitSetting, ModelResult):
    """The same model, fitted to each group's rows."""

    groups: GroupTable

    @lazy
    def comparison(self) -> Comparison | None:
        """Whether the groups' fits differ. CSV has no place for it, so it waits until it is wanted."""
        model = self.detail.fitted.model
        return None if model.curve or model.family else comparison_of(self.detail.fitted, self.level)

    def entries(self) -> Mapping[str, Any]:
        return {"comparison": self.comparison, **super().entries()}

    def covariance_of(self, group: Any) -> Floats:
        """Of one group's coefficients."""
        return self.detail.fitted.covariance.matrix(self.groups.place_of(group))

    def glance(self) -> GroupTable:
        """Each fit as a whole, in a table with a row for each group."""
        return self.groups

    def to_arrow(self) -> Arrow:
        """A row for each term of each group."""
        return _with_numeric_groups(super().to_arrow(), self.detail.fitted.sums)


GroupedKind = TypeVar("GroupedKind", bound=GroupedFit)


def grouped_fit(kind: type[GroupedKind], detail: FitDetail, setting: FitSetting, **more: Any) -> GroupedKind:
    """`kind` is GroupedFit, or a subclass whose own fields are in `more`."""
    table = GroupTable
    if detail.fitted.model.curve:
        from regcli.results.curves import CurveTable

        table = CurveTable
    elif detail.fitted.model.family:
        from regcli.results.families import FamilyTable

        table = FamilyTable
    return kind(groups=table(detail, setting.level), **setting.entries(), **more).backed_by(
        detail, detail.fitted.inputs
    )
