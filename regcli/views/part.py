"""A part that has no fit of its own. Its notice says why."""

from collections.abc import Iterator

from regcli.report.blocks import Block, Paragraph
from regcli.results.part import Part


def blocks(result: Part) -> Iterator[Block]:
    yield Paragraph(result.detail.model.formula(), strong=True)
