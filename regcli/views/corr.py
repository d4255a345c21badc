"""Correlations: the matrix, and then each pair's test and interval."""

import math
from collections.abc import Iterator

from regcli.report.blocks import Block, Paragraph, Shaded, Table
from regcli.results.corr import Correlations
from regcli.results.notices import account_phrases, left_out_phrase
from regcli.views.shared import interval_headers, probability, rough, starred
from regcli.words.phrase import Joined, Phrase, Sentences

_LONGEST_HEADER = 8


def blocks(result: Correlations) -> Iterator[Block]:
    yield _matrix(result)
    yield _pair_table(result)
    used = account_phrases(Phrase("used.rows", n=result.account.used), result.account, result.missing_values)
    left_out = result.detail.left_out
    yield Paragraph(Sentences([left_out_phrase(left_out), *used] if left_out else used))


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


def _pair_table(result: Correlations) -> Table:
    headers = [Phrase("corr.pair"), "", "n", "r", "p", *interval_headers(result.level)]
    rows = [
        [
            pair.a,
            pair.b,
            pair.n,
            starred(pair.r, pair.p_value),
            probability(pair.p_value),
            rough(pair.conf_low),
            rough(pair.conf_high),
        ]
        for pair in result.pairs
    ]
    return Table.from_rows(Phrase("corr.tests"), headers, rows, Phrase("marks.legend"), labels=2)
