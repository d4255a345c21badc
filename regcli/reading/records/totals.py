"""Which of the rows with a summary's label, or with none, are summaries. Only arithmetic says so."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from regcli.reading.cells.summary_words import SURE
from regcli.reading.records.candidates import Key
from regcli.reading.records.proofs import NO_ROWS, Proof, Span, prove

# The chance of coincidence under which a proof is believed, and under which it stands alone.
_BELIEVED, _CERTAIN = 1e-3, 1e-6
# A summary's rows are sought past so many other candidates, unless it is among the first or last few.
_REACH, _NEAR_EDGE = 64, 16
# So many unproved rows show that a label is data, and so many labels that a family of them is.
_ENOUGH_ROWS, _ENOUGH_LABELS = 8, 24
_UP, _DOWN = -1, 1
_ADDING, _MOST_LAYERS = ("", "total", "whole", "sum", "sigma", "overall"), 4


@dataclass(eq=False)
class Candidate:
    """A row that is held back. `before` are the rows of data between it and the candidate above.

    A row with labels in several columns has several `keys`, the weightiest first.
    """

    fold: int
    line: int
    last_line: int
    record: bytes
    label: str
    keys: Sequence[Key]
    own: Span
    excluded: bool
    before: Span = NO_ROWS
    proof: Proof | None = None
    closes_table: bool = False
    summary: bool = False

    @property
    def key(self) -> Key:
        return self.keys[0]

    @property
    def data(self) -> Span:
        """The rows before it, and itself unless it is a summary."""
        return self.before if self.summary else self.before.plus(self.own)

    @property
    def chance(self) -> float:
        return self.proof.chance if self.proof else 1


class Totals:
    """The candidates of one table in order, and the rows of data `after` the last.

    A label that heads many rows of data is `refuted`, and its rows are no longer held back.
    """

    def __init__(self) -> None:
        self.candidates: list[Candidate] = []
        self.after = NO_ROWS
        self.refuted: dict[Key, Candidate] = {}

    def add_data(self, rows: Span) -> None:
        self.after = self.after.plus(rows)

    def add(self, candidate: Candidate) -> None:
        candidate.before, self.after = self.after, NO_ROWS
        self.candidates.append(candidate)

    def is_refuted(self, key: Key) -> bool:
        return key in self.refuted or key.family in self.refuted

    def must_be_proved(self, candidate: Candidate) -> bool:
        """A Total is never taken for data."""
        return candidate.key.role == "total" and not self.is_refuted(candidate.key)

    def data_below(self, index: int) -> Span:
        rows = self.after
        for each in self.candidates[index + 1 :]:
            rows = rows.plus(each.data)
        return rows

    def settle(self, final: bool) -> list[Candidate]:
        """Proves what can be proved, and returns the candidates whose label has turned out to be data."""
        released = []
        while True:
            failing = self._too_common()
            if not failing:
                self._prove_all()
                failing = self._failing(final)
            if not failing:
                break
            released += self._refute(failing)
        if final:
            self._settle_ends()
            self._settle_companions()
            return released
        old = self.candidates[_NEAR_EDGE:-_REACH]
        return released + self.release(
            {each for each in old if not (each.summary or self.must_be_proved(each))}
        )

    def release(self, leaving: set[Candidate]) -> list[Candidate]:
        """Counts the candidates among the rows of data."""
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

    def doubtful(self) -> list[Candidate]:
        """Those that are not proved, though their kin are, or their place or their numbers suggest it."""
        proved = {each.key.family for each in self.candidates if each.summary}
        counts = Counter(each.key.family for each in self.candidates)
        return [
            each
            for index, each in enumerate(self.candidates)
            if each.key.role and not (each.summary or each.excluded or self.is_refuted(each.key))
            if each.key.family in proved
            or each.key.role in SURE
            or (counts[each.key.family] == 1 and (each.closes_table or self._at_edge(index, _DOWN)))
        ]

    def _grouped(self, by: Callable[[Key], Key] = lambda key: key) -> dict[Key, list[Candidate]]:
        groups = defaultdict(list)
        for candidate in self.candidates:
            if not self.is_refuted(candidate.key):
                groups[by(candidate.key)].append(candidate)
        return groups

    def _too_common(self) -> list[Key]:
        """There are fewer summaries of one kind than rows, and few kinds stand one under another."""
        rows = self.after.rows + sum(each.before.rows + 1 for each in self.candidates)
        groups = self._grouped()
        keys = {key for key, group in groups.items() if 2 * len(group) > rows}
        for run in self._runs():
            for key, count in Counter(each.key for each in run).items():
                if key in groups and count > _most_in_a_run(key):
                    keys.add(key)
        return sorted(keys)

    def _failing(self, final: bool) -> list[Key]:
        """The labels of which most rows are unproved. The last may yet be proved by rows to come."""
        failing = []
        for key, group in self._grouped().items():
            judged = group if final else group[:-1]
            has_other_key = final and key.role not in SURE and any(len(each.keys) > 1 for each in group)
            unproved = 2 * sum(each.summary for each in judged) < len(judged)
            if unproved and (len(judged) >= _ENOUGH_ROWS or has_other_key):
                failing.append(key)
        for family, group in self._grouped(lambda key: key.family).items():
            labels = {each.key for each in group}
            proved = {each.key for each in group if each.summary}
            if len(labels) >= _ENOUGH_LABELS and 4 * len(proved) < len(labels):
                failing.append(family)
        return failing

    def _refute(self, keys: Sequence[Key]) -> list[Candidate]:
        """A row with two such labels is still a candidate by the other."""
        affected = [each for each in self.candidates if each.key in keys or each.key.family in keys]
        for key in keys:
            own = [each for each in affected if key in (each.key, each.key.family)]
            self.refuted[key] = next((each for each in own if not each.summary), own[0])
        leaving = set()
        for candidate in (each for each in affected if each.chance > _CERTAIN):
            candidate.summary = False
            if others := [key for key in candidate.keys if not self.is_refuted(key)]:
                candidate.keys, candidate.proof = others, None
            else:
                leaving.add(candidate)
        return self.release(leaving)

    def _prove_all(self) -> None:
        """One proof may allow another, as subtotals must be known before the total above them is."""
        while True:
            proved = sum(each.summary for each in self.candidates)
            for index, candidate in enumerate(self.candidates):
                if not candidate.summary:
                    self._prove(index)
            self._believe()
            if proved == sum(each.summary for each in self.candidates):
                return

    def _prove(self, index: int) -> None:
        candidate = self.candidates[index]
        for step in (_UP, _DOWN):
            for tries, (span, passed_over, whole) in enumerate(self._spans(index, step), 1):
                if not (proof := prove(candidate.key.role, candidate.own, span)):
                    continue
                chance = proof.chance * tries
                # A sum, or a label at one end of the table over all its rows, is what a summary would be.
                at_end = whole and span.rows > 1 and self._at_edge(index, -step)
                if candidate.key.role and (proof.by_sums or at_end):
                    chance = min(chance, _BELIEVED)
                if candidate.proof is None or chance <= candidate.chance:
                    candidate.proof = proof._replace(chance=chance)
                    candidate.closes_table = whole and step == _UP
                if chance <= _BELIEVED:
                    # What the arithmetic had to leave out is not data either.
                    for other in passed_over:
                        other.proof = other.proof or Proof(_BELIEVED, by_sums=False)
                    candidate.summary = chance <= _CERTAIN
                    return

    def _spans(self, index: int, step: int) -> Iterator[tuple[Span, list[Candidate], bool]]:
        """The runs of rows that a candidate closes or opens, the shortest first.

        Each comes with the neighbours that were left out of it, and whether it reaches the table's end.
        """
        candidates, own = self.candidates, self.candidates[index]
        inner = _NEAR_EDGE <= index < len(candidates) - _NEAR_EDGE
        for with_neighbours in (True, False):
            span, neighbours, beside = NO_ROWS, 0, True
            passed_over: list[Candidate] = []
            for place in range(index, index + step * (_REACH if inner else len(candidates) + 1), step):
                gap = self._gap(place, step)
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
        adds_up = other.proof is not None and other.proof.by_sums and other.chance <= _BELIEVED
        return other.summary or adds_up or self.must_be_proved(other)

    def _gap(self, index: int, step: int) -> Span:
        """The rows of data just above or just below a candidate."""
        index += step == _DOWN
        return self.candidates[index].before if index < len(self.candidates) else self.after

    def _at_edge(self, index: int, step: int) -> bool:
        """Whether only candidates stand between this one and the first, or the last, row."""
        places = range(index, -1 if step == _UP else len(self.candidates), step)
        return not any(self._gap(place, step).rows for place in places)

    def _runs(self) -> list[list[Candidate]]:
        """The candidates, with those that have no row of data between them together."""
        runs: list[list[Candidate]] = []
        for each in self.candidates:
            if each.before.rows or not runs:
                runs.append([])
            runs[-1].append(each)
        return runs

    def _believe(self) -> None:
        """A label is a summary's if most of its rows have proofs, and those together are more than chance."""
        for candidate in self.candidates:
            candidate.summary = candidate.chance <= _CERTAIN
        supported = set()
        for run in self._runs():
            # A mean and an SD side by side vouch for each other.
            by_role = {each.key.role: each for each in run if each.proof and each.key.role}
            if len(by_role) > 1 and math.prod(each.chance for each in by_role.values()) <= _BELIEVED:
                supported |= set(by_role.values())
        groups = self._grouped()
        proved = {key: [each for each in group if each.proof] for key, group in groups.items()}
        proved = {key: rows for key, rows in proved.items() if _is_majority(rows, len(groups[key]))}
        families = Counter(key.family for key in groups)
        votes = Counter(key.family for key in proved)
        proved = {key: rows for key, rows in proved.items() if 2 * votes[key.family] >= families[key.family]}

        def believed(key: Key, rows: Sequence[Candidate]) -> bool:
            complete = bool(key.role) and len(rows) == len(groups[key])
            # Among many rows, there are many ways for a few to agree.
            ways = min(math.comb(len(groups[key]), len(rows)), 10**300)
            together = ways * math.prod(each.chance for each in rows) <= _BELIEVED
            return together or (complete and (_several_telling(rows) or supported.issuperset(rows)))

        # Once one "… total" is believed, so is another over a single row.
        roles = {
            key.role
            for key, rows in proved.items()
            if key.role and key.role in _ADDING and believed(key, rows)
        }
        for key, rows in proved.items():
            if key.role in roles or believed(key, rows):
                for candidate in rows:
                    candidate.summary = True

    def _settle_ends(self) -> None:
        """A lone Total at either end needs no arithmetic."""
        counts = Counter(each.key for each in self.candidates)
        for step in (_DOWN, _UP):
            for index in range(len(self.candidates))[::step]:
                each = self.candidates[index]
                lone = each.key.role in SURE and counts[each.key] == 1 and not self.is_refuted(each.key)
                if self._gap(index, -step).rows or not (each.summary or lone or each.excluded):
                    break
                each.summary = each.summary or lone

    def _settle_companions(self) -> None:
        """Nor does a median beside a summary, or a statistic after the summary that closes the table."""
        runs, counts = self._runs(), Counter(each.key for each in self.candidates)
        for run in runs:
            last = run is runs[-1] and not self.after.rows and bool(run[0].before.rows)
            closed = False
            for each in run:
                follows = (
                    last
                    and closed
                    and each.key.role
                    and counts[each.key] <= _most_in_a_run(each.key, sums=False)
                )
                beside = each.key.role == "median" and any(other.summary for other in run)
                if (follows or beside) and not self.is_refuted(each.key):
                    each.summary = True
                closed = closed or each.summary


def _most_in_a_run(key: Key, sums: bool = True) -> int:
    """Sums come in layers, and labels that differ in their digits, as quartiles do, share a key."""
    return _MOST_LAYERS if "0" in key.label or (sums and key.role in _ADDING) else 1


def _is_majority(proved: Sequence[Candidate], count: int) -> bool:
    """Half is enough where the proofs are sums, which chance gives far more rarely than means."""
    by_sums = any(each.proof and each.proof.by_sums for each in proved)
    return 2 * len(proved) > count or (by_sums and 2 * len(proved) == count)


def _several_telling(rows: Sequence[Candidate]) -> bool:
    """Whether at least two are more than copies of a single row."""
    return sum(each.proof is not None and not each.proof.repeats for each in rows) > 1
