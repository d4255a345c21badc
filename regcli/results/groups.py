"""A fit for each group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, TypeVar

from regcli.arrays import Arrow, Floats
from regcli.estimate.model_sums import ModelSums
from regcli.lazy import lazy
from regcli.reading.formats.typed_cells import label_of
from regcli.results.answers import Comparison, HypothesisTest, comparison_of, hypothesis_tests
from regcli.results.fit_numbers import GROUPS_AT_ONCE, FitNumbers, Wald, fit_numbers, wald_tests
from regcli.results.model import FitDetail, FitSetting, ModelResult
from regcli.results.notices import group_reasons
from regcli.results.records import LONGEST_SHOWN, Record, RecordList, Tabular, not_among


@dataclass(frozen=True)
class Labelled(Record):
    group: dict[str, str]


@dataclass(frozen=True)
class GroupFit(FitNumbers, Labelled):
    """`reason` says why some of its numbers do not exist."""

    reason: str | None
    wald: Wald | None = None
    tests: RecordList[HypothesisTest] | None = None


class GroupTable(Tabular):
    """Each group's fit, by position or by label.

    There may be a million, so each is made when it is wanted.
    """

    _record: type[Record] = GroupFit

    def __init__(self, detail: FitDetail, level: float) -> None:
        self._detail, self._level = detail, level
        self._fitted, self._inference = detail.fitted, detail.inference
        self._tested = detail.tested
        self._groups = self._fitted.sums.groups

    def __len__(self) -> int:
        return len(self._groups)

    def __iter__(self) -> Iterator[GroupFit]:
        for start in range(0, len(self), GROUPS_AT_ONCE):
            yield from self._fits(slice(start, start + GROUPS_AT_ONCE))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return list(self._fits(key))
        place = self.place_of(key)
        return next(self._fits(slice(place, place + 1)))

    def __repr__(self) -> str:
        return f"<{len(self):,} fits, by {', '.join(self._fitted.sums.by)}>"

    def _repr_html_(self) -> str:
        return RecordList(each.one_row() for each in self[: LONGEST_SHOWN + 1])._repr_html_()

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
        return _labels(key) in self._places

    @lazy
    def _places(self) -> dict[tuple[str, ...], int]:
        return {labels: place for place, labels in enumerate(self._groups)}

    @lazy
    def _reasons(self) -> list[str | None]:
        return group_reasons(self._fitted)

    def _numbers(self, part: slice) -> Iterator[list[Any]]:
        return fit_numbers(self._fitted, self._inference, part)

    def _fits(self, part: slice) -> Iterator[Any]:
        by, numbers = self._fitted.sums.by, self._numbers(part)
        last: dict[str, Sequence[object]] = {}
        if self._fitted.sandwich and self._record is GroupFit:
            last["wald"] = wald_tests(self._fitted, part)
        if self._tested:
            last["tests"] = [hypothesis_tests(self._tested, place) for place in range(len(self))[part]]
        keys = [*(field.name for field in fields(self._record) if field.default is not None), *last]  # type: ignore[arg-type]
        for labels, values, *others in zip(self._groups[part], numbers, self._reasons[part], *last.values()):
            yield self._record.of(keys, (dict(zip(by, labels)), *values, *others))

    def to_arrow(self) -> Arrow:
        """A row for each group."""
        return _with_numeric_groups(RecordList(each.one_row() for each in self).to_arrow(), self._fitted.sums)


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
