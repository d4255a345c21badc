"""Rows among and below the data that are not observations: totals and footnotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from regcli.reading.body import Body
from regcli.reading.cells import VALUES, Kind, value
from regcli.reading.columns import fold
from regcli.reading.dialect import Row

_CERTAIN = re.compile(r"合計|小計|総計|総合計|計|総数|平均値?|(grand|sub)[ -]?totals?|zwischensumme")
_MEAN = re.compile(r"mean|average|avg|mittelwert|全体|全国")
_COMPOUND = re.compile(r".* total|total .*")
_TOTAL = re.compile(rf"totals?|sum|summe|gesamt|totale|σ|∑|和|{_MEAN.pattern}|{_COMPOUND.pattern}")
# These are summaries only next to a total, or to each other.
_STATISTIC = re.compile(
    r"m(in|ax)(imum)?|median|s\.?d|std\.? ?(dev)?|stdev|count|n|最[大小]値?|標準偏差|中央値|分散"
)
_NOTE = re.compile(r"(?i)[※†‡©#*(（\[`]|(sources?|notes?|data|remarks?)\b ?\d*[:.]|注|出典|出所|資料|備考")


def _key(label: str) -> str:
    key = fold(label).strip("*:. ")
    key = re.sub(r" ?\(.*\)$", "", key)
    return key if key.isascii() else key.replace(" ", "")


@dataclass(frozen=True)
class Footer:
    """`summaries` are the labels that mark a total wherever they stand; `data` those that never do."""

    body: Body
    summaries: frozenset[str] = frozenset()
    data: frozenset[str] = frozenset()
    unlabelled_total: bool = False

    @classmethod
    def of(cls, rows: Sequence[Row], body: Body, complete: bool, keep: Iterable[str]) -> "Footer":
        """Learn from the first rows, which are all the rows if `complete`."""
        data = set(keep)
        rows = [row for row in rows if not row.blank]
        end = len(rows) - (len(list(cls(body).trailing(reversed(rows)))) if complete else 0)
        labels = [_label(row) for row in rows]
        marked = list(map(_is_total, labels))
        summaries: set[str] = set()
        for index, label in enumerate(labels):
            if not marked[index] or label in data or label in summaries:
                continue
            others = [row for row, mark in zip(rows[:end], marked) if not mark]
            section = next((i + 1 for i in reversed(range(index - 1)) if marked[i]), 0)
            parts = [[row for row, mark in zip(rows[section:index], marked[section:]) if not mark], others]
            adds_up = any(_summarises(rows[index], part, body) for part in parts)
            named = bool(_COMPOUND.fullmatch(_key(label))) and not _CERTAIN.fullmatch(_key(label))
            if index < end:
                leads = index == 0 and labels.count(label) == 1 and not named
                (summaries if adds_up or leads or _CERTAIN.fullmatch(_key(label)) else data).add(label)
            elif named and not adds_up and _is_ordinary(rows[index], others, body):
                data.add(label)
        # Max is a person, unless the row does hold the maxima.
        for row, label in zip(rows[end:], labels[end:]):
            extreme = {"max": max, "min": min}.get(_key(label))
            if extreme and not any(
                rest and number == extreme(rest) for number, rest in _columns(row, rows[:end], body)
            ):
                data.add(label)
        unlabelled = complete and end > 4 and _is_unlabelled_total(rows[end - 1], rows[: end - 1], body)
        return cls(body, frozenset(summaries), frozenset(data), unlabelled)

    def is_summary(self, row: Row) -> bool:
        return _label(row) in self.summaries

    def trailing(self, upward: Iterable[Row]) -> Iterator[str]:
        """What each of the last rows is, from the bottom up to the data: "blank", "footnote" or "total"."""
        held: list[str] = []
        unlabelled, summarised = self.unlabelled_total, False
        for row in upward:
            label = "" if row.blank or _label(row) in self.data else _key(_label(row))
            if row.blank:
                held.append("blank")
            elif _CERTAIN.fullmatch(label) or (_TOTAL.fullmatch(label) and row.has_value):
                held.append("total")
                summarised = True
            elif _STATISTIC.fullmatch(label) and row.has_value:
                summarised = summarised or "total" in held or 0 in self.body.numeric
                held.append("total")
            elif self._is_footnote(row):
                held.append("footnote")
            elif unlabelled:
                held.append("total")
                unlabelled, summarised = False, True
            else:
                return
            if summarised or "total" not in held:
                yield from held
                held = []

    def footnotes(self, rows: Sequence[Row]) -> int:
        """How many of the last rows, none of them blank, are footnotes."""
        return len(list(takewhile("footnote".__eq__, self.trailing(reversed(rows)))))

    def _is_footnote(self, row: Row) -> bool:
        first = row.cell(row.filled[0])
        if row.kinds[row.filled[0]] is not Kind.TEXT:
            return False
        if self.body.count(row, *VALUES, Kind.ODD):
            # "Source: Smith, 2020" splits at its comma, and so does a row of data labelled "*B".
            labelled = len(row.cells) == self.body.width and 0 not in self.body.numeric
            sentence = re.search("[:：]", first) and len(row.cells) == 2 and row.cells[1].startswith(" ")
            marked = bool(_NOTE.match(first) and (sentence or not labelled))
            return marked or (
                len(row.cells) < self.body.width and bool(re.search("[:：] ?[^\\d]|[:：]$", first))
            )
        if _NOTE.match(first) or len(row.cells) != self.body.width:
            return True
        prose = len(first.split()) > 2 or any(char in first for char in ":：。") or len(first) > 24
        return prose or (
            len(row.filled) == 1 and row.filled[0] in self.body.numeric and len(first.split()) > 1
        )


def _label(row: Row) -> str:
    """The text cell that names a summary, or else the first cell if it is text."""
    texts = [cell.strip() for cell, kind in zip(row.cells, row.kinds) if kind is Kind.TEXT]
    first = texts[0] if texts and row.kinds[row.filled[0]] is Kind.TEXT else ""
    return next((text for text in texts if _is_total(text) and not _COMPOUND.fullmatch(_key(text))), first)


@lru_cache(maxsize=1024)
def _is_total(label: str) -> bool:
    return bool(_CERTAIN.fullmatch(_key(label)) or _TOTAL.fullmatch(_key(label)))


def _columns(row: Row, others: Sequence[Row], body: Body) -> Iterator[tuple[float, list[float]]]:
    """The row's number in each of a few columns, with the other rows' numbers there."""
    for index in body.numeric[-6:]:
        for mark in ".," if "," in row.cell(index) else ".":
            if (number := value(row.cell(index), mark)) is not None:
                yield number, [v for other in others if (v := value(other.cell(index), mark)) is not None]


def _summarises(row: Row, others: Sequence[Row], body: Body) -> bool:
    """Whether the row holds the others' sums, or means if its label says so, allowing for rounding."""
    mean = bool(_MEAN.fullmatch(_key(_label(row))))
    agree = [
        len(rest) > 1
        and any(abs(number - sum(rest) / n) <= 0.005 * abs(number) for n in (1, len(rest) if mean else 1))
        for number, rest in _columns(row, others, body)
    ]
    return 2 * sum(agree) >= max(len(agree), 1)


def _is_ordinary(row: Row, others: Sequence[Row], body: Body) -> bool:
    """Too small to be a sum: a company called Total Energy."""
    labelled = 0 not in body.numeric
    return labelled and all(
        rest and min(rest) >= 0 and number < max(rest) for number, rest in _columns(row, others, body)
    )


def _is_unlabelled_total(row: Row, others: Sequence[Row], body: Body) -> bool:
    if row.cell(0) or not all(other.cell(0) for other in others):
        return False
    sums = [
        number and abs(number - sum(rest)) <= 1e-9 * abs(number)
        for number, rest in _columns(row, others, body)
    ]
    return sum(map(bool, sums)) >= 2
