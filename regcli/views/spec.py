"""Where a fit stays within its specification, in sentences."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce

from regcli.design.expressions import inverse, variables
from regcli.estimate.fitted import FittedModel
from regcli.report.blocks import Block, Marked, Paragraph, Table
from regcli.results.moments import answered
from regcli.results.spec import SpecQuestion, SpecSearch
from regcli.views.shared import shown_x
from regcli.words.phrase import Phrase, Whole, percent

Stretches = list[tuple[float, float]]

# By whether a stretch has a start, and an end.
_STRETCHES = {
    (True, True): "from_to",
    (True, False): "from",
    (False, True): "to",
    (False, False): "everywhere",
}


def spec_blocks(
    fitted: FittedModel, question: SpecQuestion, searches: Sequence[SpecSearch], level: float
) -> Iterator[Block]:
    """With several groups or settings, the answer is where all of them pass."""
    first, response = searches[0], fitted.model.response
    known = [search.ends for search in searches if search.ends is not None]
    alike = all(search.variable == first.variable for search in searches)
    values = {
        "y": variables(response)[0] if inverse(response) else fitted.model.response_name,
        "limits": _limits(question),
        "x": first.variable,
    }
    if alike and len(known) == len(searches):
        shared = reduce(_overlap, known)
        where = [_stretch(first, ends) for ends in shared]
        subject = Phrase("spec.mean" if question.of_mean else "spec.single", **values)
        low = min(each.extent[0] for each in searches)
        high = max(each.extent[1] for each in searches)
        if not shared:
            key = "none_shared" if len(searches) > 1 and any(known) else "nowhere"
        else:
            key = "within" if _overlap(shared, [(low, high)]) else "only_beyond"
        answer = Phrase(f"spec.{key}", subject=subject, where=where, **values)
        yield Paragraph(
            Phrase("spec.all", answer=answer) if len(searches) > 1 and shared else answer, strong=True
        )
        if first.fixed and len(searches) == 1:
            yield Paragraph(Phrase("spec.fixed", at=[f"{name} = {x}" for name, x in first.fixed.items()]))
        beyond = any(first.is_beyond(end) for ends in shared for end in ends)
        if shared and len(searches) == 1 and math.isfinite(first.extent[0]):
            key = "spec.beyond" if beyond else "spec.data"
            yield Paragraph(Phrase(key, x=first.variable, low=_x(first, low), high=_x(first, high)))
    sides = Phrase("spec.one_sided" if question.low is None or question.high is None else "spec.two_sided")
    band = "confidence" if question.of_mean else "prediction"
    yield Paragraph(Phrase(f"spec.{band}", level=percent(level), sides=sides))
    if len(searches) > 1:
        yield _table(searches, Phrase("spec.title", **values))


def _limits(question: SpecQuestion) -> Phrase:
    low, high = (None if each is None else Whole(each) for each in question[:2])
    return Phrase(
        "spec.below" if low is None else "spec.above" if high is None else "spec.between", low=low, high=high
    )


def _overlap(first: Stretches, second: Stretches) -> Stretches:
    shared = ((max(a, c), min(b, d)) for a, b in first for c, d in second)
    return [(start, end) for start, end in shared if start < end]


def _x(search: SpecSearch, x: float) -> object:
    return shown_x(answered(x, search.clock), search.extent)


def _stretch(search: SpecSearch, ends: tuple[float, float]) -> Phrase:
    start, end = ends
    has_start, has_end = map(math.isfinite, ends)
    key = _STRETCHES[has_start, has_end]
    return Phrase(f"spec.{key}", x=search.variable, start=_x(search, start), end=_x(search, end))


def _table(searches: Sequence[SpecSearch], title: Phrase) -> Table:
    names = list(dict.fromkeys(name for search in searches for name in search.fixed))
    rows: list[list[object]] = []
    for search in searches:
        labels = [search.fixed.get(name, "") for name in names]
        for ends in search.ends or ():
            rows.append(
                [
                    *labels,
                    *(Marked(_x(search, end), "!" if search.is_beyond(end) else "") for end in ends),
                    "",
                ]
            )
        if not search.ends:
            rows.append([*labels, "", "", Phrase("spec.no_band" if search.ends is None else "spec.none")])
    headers = [*names, Phrase("spec.start"), Phrase("spec.end"), ""]
    return Table.from_rows(title, headers, rows, Phrase("spec.legend"), labels=len(names))
