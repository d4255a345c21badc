"""The tally of a table's verdicts, with the first lines of each kind for the report."""

from collections import Counter, defaultdict

import numpy as np

from regcli.arrays import Ints, as_array
from regcli.reading.account import Account
from regcli.reading.records.verdicts import Verdict
from regcli.words.phrase import Phrase, first_of

_LINES_SHOWN = 3
_NOTED = {
    Verdict.SUMMARY: "total",
    Verdict.HEADER: "repeated_header",
    Verdict.COMMENT: "comment",
    Verdict.TEXT: "text",
}


class Tally:
    def __init__(self) -> None:
        self._verdicts = np.zeros(len(Verdict), int)
        self._counts = Counter[str]()
        self._lines: dict[str, list[int]] = defaultdict(list)

    def add(self, verdicts: Ints, lines: "range | Ints") -> None:
        if not verdicts.any():
            self._verdicts[Verdict.DATA] += len(verdicts)
            return
        if verdicts.max() == Verdict.FILTERED:
            # Half of the rows may be so, and this is several times as fast as counting every kind.
            filtered = int(np.count_nonzero(verdicts == Verdict.FILTERED.value))
            self.count(Verdict.FILTERED, filtered)
            self.count(Verdict.DATA, len(verdicts) - filtered)
            return
        counts = np.bincount(verdicts, minlength=len(Verdict))
        self._verdicts += counts
        for verdict, key in _NOTED.items():
            if counts[verdict]:
                self.note(key, as_array(lines)[verdicts == verdict])

    def count(self, verdict: Verdict, count: int) -> None:
        self._verdicts[verdict] += count

    def note(self, key: str, lines: Ints) -> None:
        if len(lines):
            self._counts[key] += len(lines)
            self._lines[key] = sorted({*self._lines[key], *lines[:_LINES_SHOWN].tolist()})[:_LINES_SHOWN]

    def account(self) -> Account:
        """Rows that were held back are counted again when they are settled."""
        counts = {verdict.name.lower(): int(self._verdicts[verdict]) for verdict in Verdict}
        used = counts.pop("data") + counts.pop("label")
        del counts["stray"], counts["held"]
        return Account(used=used, **counts)

    def notes(self) -> list[Phrase]:
        return [
            Phrase(f"read.{key}", count=count, lines=first_of(self._lines[key], count))
            for key, count in sorted(self._counts.items())
        ]
