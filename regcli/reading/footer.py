"""What trails the data: totals, footnotes and empty rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from regcli.reading.body import Body
from regcli.reading.cells import VALUES, Kind
from regcli.reading.dialect import Row
from regcli.reading.totals import Totals, label_of, learn_totals, role

_NOTE = re.compile(r"(?i)[※†‡©#*(（\[`]|(sources?|notes?|data|remarks?)\b ?\d*[:.]|注|出典|出所|資料|備考")


class Footer(NamedTuple):
    body: Body
    totals: Totals = Totals()

    @classmethod
    def of(cls, rows: Sequence[Row], body: Body, complete: bool, keep: Iterable[str]) -> "Footer":
        """Learn from the first rows, none of them blank, which are all the rows if `complete`."""
        end = len(rows) - (len(list(cls(body).trailing(reversed(rows)))) if complete else 0)
        return cls(body, learn_totals(rows, end, complete, body, keep))

    def trailing(self, upward: Iterable[Row]) -> Iterator[str]:
        """What each of the last rows is, from the bottom up to the data: "blank", "footnote" or "total"."""
        held: list[str] = []
        unlabelled, summarised = self.totals.unlabelled, False
        for row in upward:
            found = None if row.blank or label_of(row) in self.totals.data else role(label_of(row))
            if row.blank:
                held.append("blank")
            elif found == "certain" or (found and row.has_value):
                summarised = summarised or found != "statistic" or "total" in held or 0 in self.body.numeric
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
