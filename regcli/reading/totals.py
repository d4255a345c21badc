"""Rows that summarise the others: which labels suggest it, and whether the numbers bear it out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from regcli.reading.body import Body
from regcli.reading.cells import Kind, plain
from regcli.reading.columns import fold
from regcli.reading.dialect import Row
from regcli.reading.records import contains, octets

# The role of a label. A "statistic" is a summary only at the end, next to another.
_ROLES = {
    "certain": r"合計|小計|総計|総合計|計|総数|平均値?|(grand|sub)[ -]?totals?|zwischensumme",
    "sum": r"totals?|sum|summe|gesamt|totale|σ|∑|和",
    "mean": r"mean|average|avg|mittelwert|全体|全国",
    "compound": r".* total|total .*",
    "statistic": r"m(in|ax)(imum)?|median|s\.?d|std\.? ?(dev)?|count|n|最[大小]値?|標準偏差|中央値|分散",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))
# How the labels end that are looked for among a million rows.
_ENDINGS = (b"otal", b"OTAL", "計".encode(), "平均".encode())
_CELL_END = rb'[sS]?:?"? *[,;\t| \r\n]'


@lru_cache(maxsize=1024)
def role(label: str) -> str | None:
    key = re.sub(r" ?\(.*\)$", "", fold(label[:100]).strip("*:. "))
    match = _ROLE.fullmatch(key if key.isascii() else key.replace(" ", ""))
    return match and match.lastgroup


def label_of(row: Row) -> str:
    """The text cell that names a total, or else the first cell if it is text."""
    texts = [cell.strip() for cell, kind in zip(row.cells, row.kinds) if kind is Kind.TEXT]
    first = texts[0] if texts and row.kinds[row.filled[0]] is Kind.TEXT else ""
    return next((text for text in texts if role(text) in ("certain", "sum", "mean")), first)


class Totals(NamedTuple):
    """`summaries` are the labels that mark a total wherever they stand; `data` those that never do."""

    summaries: frozenset[str] = frozenset()
    data: frozenset[str] = frozenset()
    unlabelled: bool = False

    def patterns(self, block: bytes) -> list[bytes]:
        """What to search a block for. Only the rows that match need a closer look."""
        if octets(block).max(initial=0) <= ord("9"):
            return []
        # An ending that ordinary labels have here would match all over.
        ordinary = [label.encode() for label in self.data]
        endings = [end for end in _ENDINGS if not any(label.endswith(end) for label in ordinary)]
        known = [re.escape(label.encode()) for label in self.summaries]
        return known + [ending + _CELL_END for ending in endings if contains(block, ending)]

    def holds(self, row: Row, nearby: Iterable[Row], body: Body) -> bool:
        """Whether a row among the data is a total. One with a new label must tower over its neighbours."""
        label = label_of(row)
        if label in self.summaries or label in self.data:
            return label in self.summaries
        if role(label) in ("sum", "compound"):
            others = [other for other in nearby if not role(label_of(other))]
            larger = [
                len(rest) > 2 and abs(n) > 2 * max(map(abs, rest)) for n, rest in _columns(row, others, body)
            ]
            return 2 * sum(larger) > len(larger)
        return role(label) == "certain"


def learn_totals(rows: Sequence[Row], end: int, complete: bool, body: Body, keep: Iterable[str]) -> Totals:
    """From the first rows, none of them blank. rows[end:] trail the data, if the rows are `complete`."""
    labels = list(map(label_of, rows))
    marked = [role(label) not in (None, "statistic") for label in labels]
    ordinary = [row for row, mark in zip(rows[:end], marked) if not mark]

    def adds_up(index: int) -> bool:
        start = next((before + 1 for before in reversed(range(index - 1)) if marked[before]), 0)
        section = [row for row, mark in zip(rows[start:index], marked[start:]) if not mark]
        return any(_summarises(rows[index], part, body) for part in (section, ordinary))

    summaries, data = set(), set(keep)
    for label in {label for label, mark in zip(labels[:end], marked) if mark} - data:
        places = [index for index in range(end) if labels[index] == label]
        leads = places == [0] and role(label) != "compound"
        if role(label) == "certain" or leads or all(map(adds_up, places)):
            summaries.add(label)
        else:
            data.add(label)
    data.update(
        label for row, label in zip(rows[end:], labels[end:]) if _is_a_name(label, row, ordinary, body)
    )
    unlabelled = complete and end > 4 and _is_unlabelled_total(rows[end - 1], rows[: end - 1], body)
    return Totals(frozenset(summaries), frozenset(data - summaries), unlabelled)


def _columns(row: Row, others: Sequence[Row], body: Body) -> Iterator[tuple[Decimal, list[Decimal]]]:
    """The row's number in each of a few columns, with the other rows' numbers there."""
    for index in body.numeric[-6:]:
        readings = ([plain(each.cell(index)[:40], mark) for each in (row, *others)] for mark in ".,")
        own, *rest = max(readings, key=lambda numbers: sum(map(bool, numbers)))
        if own and abs(float(own.text)) < 1e300:
            yield Decimal(own.text), [Decimal(n.text) for n in rest if n and abs(float(n.text)) < 1e300]


def _summarises(row: Row, others: Sequence[Row], body: Body) -> bool:
    """Whether the row holds the others' sums, or means if its label says so, to within rounding."""
    mean = role(label_of(row)) == "mean"
    agree = []
    for number, rest in _columns(row, others, body):
        unit = Decimal(1).scaleb(max(int(number.as_tuple().exponent), -300))
        is_sum = abs(number - sum(rest)) <= min(unit * len(rest) / 2, abs(number) / 200)
        agree.append(
            len(rest) > 1 and (is_sum or (mean and abs(number - sum(rest) / Decimal(len(rest))) <= unit / 2))
        )
    return any(agree) and (all(agree) if mean else 2 * sum(agree) >= len(agree))


def _is_a_name(label: str, row: Row, others: Sequence[Row], body: Body) -> bool:
    """Whether the numbers show that Max is a person, or Total Energy a company."""
    columns = [(number, rest) for number, rest in _columns(row, others, body) if rest] if role(label) else []
    if extreme := {"max": max, "min": min}.get(label.casefold()):
        return not any(number == extreme(rest) for number, rest in columns)
    small = all(min(rest) >= 0 and number < max(rest) for number, rest in columns)
    return role(label) == "compound" and 0 not in body.numeric and small


def _is_unlabelled_total(row: Row, others: Sequence[Row], body: Body) -> bool:
    if row.cell(0) or not all(other.cell(0) for other in others):
        return False
    return sum(bool(number) and number == sum(rest) for number, rest in _columns(row, others, body)) >= 2
