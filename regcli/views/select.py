"""A selection: the terms chosen, how they were, and their fit."""

from collections.abc import Iterator
from itertools import groupby

from regcli.report.blocks import Block, Marked, Paragraph, Table
from regcli.results.select import Selection
from regcli.views.fit import fit_blocks
from regcli.views.shared import probability
from regcli.words.phrase import Phrase


def blocks(result: Selection) -> Iterator[Block]:
    names = result.selected or Phrase("used.nothing")
    yield Paragraph(Phrase("select.selected", names=names, count=result.detail.candidates), strong=True)
    yield _subset_table(result) if result.subsets else _step_table(result)
    yield from fit_blocks(result.fit)


def _step_table(result: Selection) -> Table:
    rule, criterion = result.detail.rule, "BIC" if result.criterion == "bic" else "AIC"
    moves = [list(steps) for _, steps in groupby(result.steps, lambda step: (step.action, step.f, step.aic))]
    rows = [
        [
            number,
            Phrase(f"select.{step.action}"),
            [each.term for each in (step, *together)],
            step.f,
            probability(step.p_value),
            step.adj_r_squared,
            step.bic if criterion == "BIC" else step.aic,
        ]
        for number, (step, *together) in enumerate(moves, 1)
    ]
    by = Phrase("select.by_f", f_in=rule.f_in, f_out=rule.f_out) if result.criterion == "f" else criterion
    headers = [Phrase("select.step"), "", Phrase("term"), "F", "p", Phrase("adj_r_squared"), criterion]
    return Table.from_rows(Phrase(f"select.{result.method}", by=by), headers, rows, labels=3)


def _subset_table(result: Selection) -> Table:
    rows = [
        [
            Marked(len(each.terms), "<" if each.terms == result.selected else ""),
            *(each.adj_r_squared, each.cp, each.aic, each.bic, each.terms),
        ]
        for each in result.subsets
    ]
    headers = [Phrase("select.size"), Phrase("adj_r_squared"), "Cp", "AIC", "BIC", Phrase("select.terms")]
    legend = Phrase("select.legend", by="Cp" if result.criterion == "f" else result.criterion.upper())
    return Table.from_rows(Phrase("select.all"), headers, rows, legend)
