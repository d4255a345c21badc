"""Correlations: the answer, the matrix, and then each pair's test and interval."""

import math
from collections.abc import Iterator

import numpy as np

from regcli.core.distributions import SIGNIFICANCE_LEVELS
from regcli.errors import DataError, UsageError
from regcli.estimate.correlations import Question
from regcli.reading.cells.grammar import Kind
from regcli.report.blocks import Block, Chart, ChartGrid, Paragraph, Shaded, Table
from regcli.results.corr import Correlations
from regcli.results.notices import account_phrases, left_out_phrase
from regcli.results.pairs import Pair, Wave
from regcli.views.shared import interval_headers, probability, rough, significance, starred
from regcli.words.phrase import Joined, Phrase, Sentences, percent

_LONGEST_HEADER = 8
# With more columns than this, nobody reads every pair.
_MOST_LISTED, _STRONGEST_LISTED = 50, 100
# So many columns make a matrix that can still be read; and so many can be drawn against one.
_MOST_DRAWN, _MOST_AGAINST_ONE = 8, 21


def blocks(result: Correlations) -> Iterator[Block]:
    question = result.detail.question
    yield from map(Paragraph, _answers(result))
    too_many = len(question.names) > _MOST_LISTED and not question.against_last
    pairs = _strongest(result) if too_many else list(result.pairs)
    if too_many:
        yield Paragraph(Phrase("corr.only_strongest", count=len(pairs), total=len(result.pairs)))
    elif not (question.by or question.against_last or result.method == "sign" or result.detail.data is None):
        yield _matrix(result)
    yield _wave_table(result, pairs) if result.method == "sign" else _pair_table(result, pairs)
    if result.detail.hypothesis and len(pairs) > 1:
        yield _test_table(result, pairs)
    if result.account.records:
        yield Paragraph(_usage(result))
    if question.with_sums:
        from regcli.views.corr_steps import step_blocks

        yield from step_blocks(result)


def _strongest(result: Correlations) -> list[Pair]:
    order = np.argsort(-np.abs(result.pairs.numbers.r), kind="stable")
    return [result.pairs[place] for place in order[:_STRONGEST_LISTED].tolist()]


def page_blocks(result: Correlations) -> Iterator[Block]:
    from regcli.views.pages import source

    yield from source(result)
    yield from blocks(result)
    question = result.detail.question
    if result.detail.data is not None and len(question.names) <= _most_drawn(question):
        yield from picture_blocks(result)


def _most_drawn(question: Question) -> int:
    return _MOST_AGAINST_ONE if question.against_last else _MOST_DRAWN


def picture_blocks(result: Correlations) -> Iterator[Block]:
    from regcli.estimate.pair_drawing import pair_drawings

    question, data, look = result.detail.question, result.detail.data, result.presentation.look
    if data is None:
        raise UsageError("no_rows_kept", command="corr")
    if len(names := question.names) > (most := _most_drawn(question)):
        raise DataError("matrix_columns", limit=most)
    # In a matrix, a column is on both axes.
    shared = len(names) > 2 and not question.against_last
    axes = dict.fromkeys(names, "x") | {names[-1]: "y"}
    logged = [name for name, axis in axes.items() if look.log and (shared or axis in look.log)]
    charts, places = [], list(zip(*(each.tolist() for each in question.places)))
    for place, ((a, b), drawing) in enumerate(zip(places, pair_drawings(data, question, logged))):
        pairs = result.pairs[place :: len(places)]
        notes = [
            Joined(
                [
                    Phrase("chart.n", n=each.n),
                    Phrase("chart.partial" if result.partial else "chart.r", r=rough(each.r)),
                ],
                ", ",
            )
            for each in pairs
        ]
        chart = Chart(
            result.title,
            (not shared and look.xlabel) or names[a],
            (not shared and look.ylabel) or names[b],
            *drawing,
            x_dates=data.find(names[a]).kind is Kind.DATE,
            x_log=names[a] in logged,
            y_log=names[b] in logged,
            caption=None if question.by else notes[0],
            notes=notes if question.by and len(names) == 2 else (),
        )
        charts.append(((b - 1, a) if shared else divmod(place, 3), chart))
    yield charts[0][1] if len(charts) == 1 else ChartGrid(result.title, dict(charts), shared)


def _usage(result: Correlations) -> Sentences:
    detail, account = result.detail, result.account
    used = account_phrases(Phrase("used.rows", n=account.used), account, result.missing_values)
    conditions = list(detail.data.options.where) if detail.data else []
    parts = [left_out_phrase(detail.left_out)] if detail.left_out else []
    return Sentences([*parts, *([Phrase("used.where", conditions=conditions)] if conditions else []), *used])


def _answers(result: Correlations) -> Iterator[Phrase]:
    pairs, hypothesis = result.pairs, result.detail.hypothesis
    if len(pairs) > 1:
        tested = np.flatnonzero(~np.isnan(pairs.numbers.p_value + pairs.numbers.r))
        if len(tested):
            best = pairs[int(tested[np.abs(pairs.numbers.r[tested]).argmax()])]
            count = int(np.count_nonzero(pairs.numbers.p_value[tested] < SIGNIFICANCE_LEVELS[0]))
            names = Phrase("corr.names", a=best.a, b=best.b)
            pair = (
                Phrase("corr.in_group", names=names, group=list(best.group.values())) if best.group else names
            )
            key = "corr.strongest" if count else "corr.none_significant"
            yield Phrase(key, pair=pair, r=rough(best.r), count=count, total=len(tested))
        return
    (only,) = pairs
    if hypothesis and only.test:
        from regcli.views.answers import test_sentence

        yield test_sentence(hypothesis.text, hypothesis.alternative, only.test.p_value)
        yield Phrase("corr.fisher", u=rough(only.test.statistic))
    waves = {"large": only.large_wave, "small": only.small_wave}
    for key, wave in waves.items():
        if wave and wave.p_value is not None:
            level = significance(wave.p_value)
            sign = "positive" if wave.agree > wave.disagree else "negative"
            verdict = Phrase(f"corr.wave.{sign if level else 'none'}", level=percent(level or 0.05))
            yield Phrase(f"corr.{key}_wave.answer", verdict=verdict, p=probability(wave.p_value))
    repeated = hypothesis is not None and not hypothesis.rho
    if not (only.large_wave or repeated) and only.p_value is not None and only.r is not None:
        yield _conclusion(only.r, only.p_value)


def _conclusion(direction: float, p_value: float) -> Phrase:
    if (level := significance(p_value)) is None:
        return Phrase("conclusion.no_correlation", p=probability(p_value))
    verdict = Phrase("significant", level=percent(level))
    return Phrase(
        f"conclusion.{'positive' if direction > 0 else 'negative'}", verdict=verdict, p=probability(p_value)
    )


def _matrix(result: Correlations) -> Table:
    names = result.names
    numbered = max(map(len, names)) > _LONGEST_HEADER
    headers = [f"({place})" if numbered else name for place, name in enumerate(names, 1)]
    rows = []
    for place, (name, values) in enumerate(zip(names, result.matrix.tolist())):
        cells: list[object] = [None if math.isnan(r) else Shaded(f"{r:+.3f}", abs(r)) for r in values]
        cells[place] = "1"
        rows.append([Joined((headers[place], name)) if numbered else name, *cells])
    return Table.from_rows(result.title, ["", *headers], rows, Phrase("corr.legend"), grid=True)


def _table(
    result: Correlations,
    title: object,
    headers: list[object],
    rows: list[tuple[Pair, list[object]]],
    legend: object,
) -> Table:
    """Each row starts with its group and its pair."""
    by = result.detail.question.by
    cells = [[*(pair.group or {}).values(), pair.a, pair.b, *own] for pair, own in rows]
    return Table.from_rows(title, [*by, Phrase("corr.pair"), "", *headers], cells, legend, labels=len(by) + 2)


def _pair_table(result: Correlations, pairs: list[Pair]) -> Table:
    rows: list[tuple[Pair, list[object]]] = [
        (
            pair,
            [
                *(pair.n, starred(pair.r, pair.p_value), rough(pair.statistic), probability(pair.p_value)),
                *(rough(pair.conf_low), rough(pair.conf_high)),
            ],
        )
        for pair in pairs
    ]
    question = result.detail.question
    title = (
        Phrase("corr.titled", title=result.title)
        if question.by or question.against_last
        else Phrase("corr.tests")
    )
    headers: list[object] = ["n", "r", "t₀", "p", *interval_headers(result.level)]
    return _table(result, title, headers, rows, Phrase("marks.legend"))


def _test_table(result: Correlations, pairs: list[Pair]) -> Table:
    assert result.detail.hypothesis
    rows: list[tuple[Pair, list[object]]] = [
        (
            pair,
            [pair.r, starred(rough(pair.test.statistic), pair.test.p_value), probability(pair.test.p_value)],
        )
        for pair in pairs
        if pair.test
    ]
    title = Phrase("corr.test", hypothesis=result.detail.hypothesis.text)
    return _table(result, title, ["r", "u₀", "p"], rows, None)


def _wave_table(result: Correlations, pairs: list[Pair]) -> Table:
    def cells(key: str, wave: Wave) -> list[object]:
        return [
            Phrase(f"corr.{key}_wave"),
            wave.agree,
            wave.disagree,
            starred(probability(wave.p_value), wave.p_value),
        ]

    rows = [
        (pair, cells(key, wave))
        for pair in pairs
        for key, wave in (("large", pair.large_wave), ("small", pair.small_wave))
        if wave
    ]
    headers: list[object] = ["", Phrase("corr.agree"), Phrase("corr.disagree"), "p"]
    return _table(result, result.title, headers, rows, Phrase("corr.waves.legend"))
