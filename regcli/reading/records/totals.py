"""Which of the rows with a summary's label, or with none, are summaries. Only arithmetic says so."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regcli.reading.records.proofs import NO_ROWS, Proof, Span, prove

# Words that mean nothing else.
SURE = ("total", "whole")
# The chance of coincidence under which a proof is believed, and under which it stands alone.
_BELIEVED, _CERTAIN = 1e-3, 1e-6
# A summary's rows are sought past so many other candidates, unless it is among the first or last few.
_REACH, _NEAR_EDGE = 64, 16
# So many rows show that a label is data.
_ENOUGH = 8


class Key(NamedTuple):
    """A label, with zeros for its digits, in one column. An empty label has an empty role."""

    column: int
    label: str
    role: str


@dataclass(eq=False)
class Candidate:
    """A row that is held back. `before` are the rows of data between it and the candidate above."""

    line: int
    last_line: int
    record: bytes
    keys: Sequence[Key]
    own: Span
    before: Span
    excluded: bool
    proof: Proof | None = None
    summary: bool = False

    @property
    def key(self) -> Key:
        return self.keys[0]


class Totals:
    """The candidates of one table in order, and the rows of data `after` the last.

    A label that heads many rows of data is `refuted`, and its rows are no longer held back.
    """

    def __init__(self) -> None:
        self.candidates: list[Candidate] = []
        self.after = NO_ROWS
        self.refuted: dict[Key, Candidate] = {}
        self.doubtful: list[Candidate] = []

    def settle(self, final: bool) -> list[Candidate]:
        """The candidates that turn out to be data. When `final`, the rest are summaries, or unproved."""
        released = self._refute(self._commonest())
        while True:
            self._prove_all()
            failing = self._failing(final)
            if not failing:
                break
            released += self._refute(failing)
        if final:
            self._settle_edges()
            kept = Counter(each.key for each in self.candidates if each.summary)
            alone = Counter(each.key for each in self.candidates)
            self.doubtful = [
                each
                for index, each in enumerate(self.candidates)
                if not each.summary and each.key.role and not each.excluded and each.key not in self.refuted
                if kept[each.key] or (alone[each.key] == 1 and self._at_edge(index, 1))
            ]
        old = self.candidates if final else self.candidates[_NEAR_EDGE:-_REACH]
        return released + self._release({each for each in old if not each.summary and not self._stops(each)})

    def _stops(self, candidate: Candidate) -> bool:
        return candidate.key.role == "total" and candidate.key not in self.refuted

    def _by_key(self) -> dict[Key, list[Candidate]]:
        found = defaultdict(list)
        for candidate in self.candidates:
            if candidate.key not in self.refuted:
                found[candidate.key].append(candidate)
        return found

    def _commonest(self) -> list[Key]:
        """There cannot be more summaries of one kind than rows of data."""
        rows = self.after.rows + sum(each.before.rows + 1 for each in self.candidates)
        return [key for key, found in self._by_key().items() if 2 * len(found) > rows]

    def _failing(self, final: bool) -> list[Key]:
        """The labels of which most rows are unproved. The last may yet be proved by rows to come."""
        failing = []
        for key, found in self._by_key().items():
            found = found if final else found[:-1]
            proved = sum(each.summary for each in found)
            another = final and key.role not in SURE and any(len(each.keys) > 1 for each in found)
            if 2 * proved < len(found) and (len(found) >= _ENOUGH or another):
                failing.append(key)
        return failing

    def _refute(self, keys: Sequence[Key]) -> list[Candidate]:
        """A row with two such labels is still a candidate by the other."""
        leaving, by_key = set(), self._by_key()
        for key in keys:
            self.refuted[key] = next((each for each in by_key[key] if not each.summary), by_key[key][0])
            for each in by_key[key]:
                if not each.summary:
                    others = [other for other in each.keys if other not in self.refuted and other not in keys]
                    each.keys, each.proof = others or each.keys, None
                    leaving |= set() if others else {each}
        released = self._release(leaving)
        return released + self._refute(commonest) if keys and (commonest := self._commonest()) else released

    def _release(self, leaving: set[Candidate]) -> list[Candidate]:
        kept, released, carried = [], [], NO_ROWS
        for candidate in self.candidates:
            if candidate in leaving:
                carried = carried.plus(candidate.before).plus(candidate.own)
                released.append(candidate)
            else:
                candidate.before, carried = carried.plus(candidate.before), NO_ROWS
                kept.append(candidate)
        self.candidates, self.after = kept, carried.plus(self.after)
        return released

    def _prove_all(self) -> None:
        """One proof may allow another, as subtotals must be known before the total above them is."""
        proved = -1
        while proved < (proved := sum(each.summary for each in self.candidates)):
            for index, candidate in enumerate(self.candidates):
                if not candidate.summary:
                    self._prove(index)
            self._believe()
            if not any(each.summary for each in self.candidates):
                return

    def _prove(self, index: int) -> None:
        candidate = self.candidates[index]
        for step in (-1, 1):
            for tries, (span, passed_over, whole) in enumerate(self._spans(index, step), 1):
                if proof := prove(candidate.key.role, candidate.own, span):
                    # A label at one end of the table, over all its rows, is where a summary belongs.
                    expected = proof.by_sums or (whole and span.rows > 1 and self._at_edge(index, -step))
                    chance = proof.chance * tries
                    candidate.proof = Proof(
                        min(chance, _BELIEVED) if expected and candidate.key.role else chance, proof.by_sums
                    )
                    if candidate.proof.chance <= _BELIEVED:
                        # What the arithmetic had to leave out is not data either.
                        for other in passed_over:
                            other.proof = other.proof or Proof(_BELIEVED, False)
                        candidate.summary = candidate.proof.chance <= _CERTAIN
                        return

    def _spans(self, index: int, step: int) -> Iterator[tuple[Span, list[Candidate], bool]]:
        """The runs of rows that a candidate closes (step -1) or opens, the shortest first.

        Each comes with the neighbours that were left out of it, and whether it reaches the table's end.
        """
        candidates, own = self.candidates, self.candidates[index]
        inner = _NEAR_EDGE <= index < len(candidates) - _NEAR_EDGE
        for with_neighbours in (True, False):
            span, neighbours, beside = NO_ROWS, 0, True
            passed_over: list[Candidate] = []
            for place in range(index, index + step * (_REACH if inner else len(candidates) + 1), step):
                gap = self._gap(place + (step > 0))
                span, beside = span.plus(gap), beside and not gap.rows
                other = candidates[place + step] if 0 <= place + step < len(candidates) else None
                if span.rows and (gap.rows or other is None or self._left_out(other)):
                    yield span, passed_over, other is None
                if other is None or (own.key.role == "sum" and span.rows and span.outgrows(own.own)):
                    break
                if self._left_out(other):
                    continue
                if other.key == own.key and not beside:
                    break
                neighbours += beside
                if beside and not with_neighbours:
                    passed_over.append(other)
                else:
                    span = span.plus(other.own)
            if not neighbours:
                return

    def _left_out(self, other: Candidate) -> bool:
        believed = other.proof is not None and other.proof.chance <= _BELIEVED and other.proof.by_sums
        return other.summary or believed or self._stops(other)

    def _gap(self, index: int) -> Span:
        return self.candidates[index].before if index < len(self.candidates) else self.after

    def _at_edge(self, index: int, step: int) -> bool:
        """Whether only candidates stand between this one and the first (step -1) or last row."""
        gaps = range(index, -1, -1) if step < 0 else range(index + 1, len(self.candidates) + 1)
        return not any(self._gap(place).rows for place in gaps)

    def _believe(self) -> None:
        """A label is a summary's if most of its rows have proofs, and those together are more than chance."""
        proved = {
            key: with_proof
            for key, found in self._by_key().items()
            if (with_proof := [each for each in found if each.proof])
            if 2 * len(with_proof) + any(each.proof and each.proof.by_sums for each in found) > len(found)
        }
        chances = {
            key: math.prod(each.proof.chance for each in found if each.proof) for key, found in proved.items()
        }
        roles = {key.role for key, chance in chances.items() if chance <= _BELIEVED and key.role}
        for key, found in proved.items():
            if chances[key] <= _BELIEVED or key.role in roles:
                for candidate in found:
                    candidate.summary = True

    def _settle_edges(self) -> None:
        """What needs no arithmetic: a lone Total at either end, and statistics that come with a summary."""
        candidates, counts = self.candidates, Counter(each.key for each in self.candidates)
        for step in (1, -1):
            for index in range(len(candidates))[::step]:
                each = candidates[index]
                lone = each.key.role in SURE and counts[each.key] == 1 and each.key not in self.refuted
                if self._gap(index + (step < 0)).rows or not (each.summary or lone or each.excluded):
                    break
                each.summary = each.summary or lone
        runs: list[list[Candidate]] = []
        for each in candidates:
            runs += [[]] if each.before.rows or not runs else []
            runs[-1].append(each)
        for run in runs:
            closing = run is runs[-1] and not self.after.rows and bool(run[0].before.rows)
            labels, closed = Counter(each.key for each in run), False
            for each in run:
                follows = closing and closed and each.key.role and labels[each.key] == 1
                beside = each.key.role == "median" and any(other.summary for other in run)
                each.summary = each.summary or (bool(follows or beside) and each.key not in self.refuted)
                closed = closed or each.summary
