"""A correlation, a test and an interval for each pair of columns."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from regcli.arrays import Arrow, Floats
from regcli.core.distributions import normal_tails, one_sided, sign_tails
from regcli.estimate.correlations import Correlated, Question
from regcli.lazy import lazy
from regcli.report.page import CsvRows, RecordColumn, RecordColumns
from regcli.results.column_table import ColumnTable
from regcli.results.records import LONGEST_SHOWN, Record, not_among

_NUMBER_KEYS = "n", "r", "p_value", "conf_low", "conf_high", "statistic"


class RhoHypothesis(NamedTuple):
    text: str
    rho: float
    alternative: str


@dataclass(frozen=True)
class FisherTest(Record):
    hypothesis: str
    statistic: float | None
    p_value: float | None


@dataclass(frozen=True)
class Wave(Record):
    """How many signs agree and disagree, without ties, and the exact two-sided test."""

    agree: int
    disagree: int
    p_value: float | None


@dataclass(frozen=True, kw_only=True)
class Pair(Record):
    """`statistic` is t₀, for no correlation."""

    group: dict[str, str] | None = None
    a: str
    b: str
    n: int
    r: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None
    statistic: float | None
    test: FisherTest | None = None
    large_wave: Wave | None = None
    small_wave: Wave | None = None


class PairTable(ColumnTable[Pair]):
    """Each group's pairs in turn."""

    def __init__(
        self, correlated: Correlated, question: Question, level: float, hypothesis: RhoHypothesis | None
    ) -> None:
        self.numbers, self._groups, self._question = correlated.pairs, correlated.groups, question
        self._places, self._hypothesis = question.places, hypothesis
        self.low, self.high = self.numbers.interval(level)

    def __len__(self) -> int:
        return len(self.numbers.n)

    def __repr__(self) -> str:
        return repr(list(self)) if len(self) <= LONGEST_SHOWN else f"<{len(self):,} pairs>"

    def place_of(self, key: Any) -> int:
        """By its position; or the first pair that starts with the given names, in either order."""
        if not isinstance(key, str | tuple):
            return range(len(self))[key]
        names = self._question.names
        wanted = [
            names.index(name) if name in names else -1 for name in ((key,) if isinstance(key, str) else key)
        ]
        if not self._question.by and 0 < len(wanted) <= 2:
            for spelling in (wanted, wanted[::-1]):
                matches = np.all([own == place for own, place in zip(self._places, spelling)], axis=0)
                if matches.any():
                    return int(matches.argmax())
        raise not_among(key, [(pair.a, pair.b) for pair in self[:LONGEST_SHOWN]])

    def __contains__(self, key: object) -> bool:
        if isinstance(key, str | tuple):
            with suppress(KeyError):
                return self.place_of(key) >= 0
            return False
        return super().__contains__(key)

    def shape(self, part: slice) -> Pair:
        numbers, question = self.numbers, self._question
        groups, pairs = np.divmod(np.arange(*part.indices(len(self))), len(self._places.a))
        first = int(groups.min())
        labels = zip(*self._groups[first : groups.max() + 1])
        values: dict[str, Any] = {
            "group": {name: RecordColumn(own, groups - first) for name, own in zip(question.by, labels)}
        }
        values |= {
            key: RecordColumn(question.names, places[pairs]) for key, places in zip("ab", self._places)
        }
        columns = numbers.n, numbers.r, numbers.p_value, self.low, self.high, numbers.t
        values |= {key: RecordColumn(column[part]) for key, column in zip(_NUMBER_KEYS, columns)}
        if self._hypothesis:
            z = self._fishers_z[part]
            p_values = one_sided(z, normal_tails(z), self._hypothesis.alternative)
            values["test"] = FisherTest.with_values(
                self._hypothesis.text, RecordColumn(z), RecordColumn(p_values)
            )
        for key, agree, disagree in zip(
            ("large_wave", "small_wave"), numbers.waves[::2], numbers.waves[1::2]
        ):
            counts = agree[part], disagree[part]
            values[key] = Wave.with_values(*map(RecordColumn, counts), RecordColumn(sign_tails(*counts)))
        if not question.by:
            del values["group"]
        return Pair.of(values, values.values())

    @lazy
    def _fishers_z(self) -> Floats:
        assert self._hypothesis
        return self.numbers.fishers_z(self._hypothesis.rho)

    def records(self) -> CsvRows:
        yield [name for name, _ in _cells(self.shape(slice(1)))]
        for part in self.parts():
            shape = self.shape(part)
            constant = np.zeros(len(self.numbers.n[part]), int)
            yield RecordColumns(
                [
                    each if isinstance(each, RecordColumn) else RecordColumn([each], constant)
                    for _, each in _cells(shape)
                ]
            )

    def to_arrow(self) -> Arrow:
        from regcli.results.columns import table_of_records

        return table_of_records(self.records())


def _cells(pair: Pair) -> Iterator[tuple[str, object]]:
    for key, value in pair.entries().items():
        if isinstance(value, Record):
            yield from ((f"{key}_{inner}", item) for inner, item in value.entries().items())
        else:
            yield from value.items() if isinstance(value, dict) else [(key, value)]
