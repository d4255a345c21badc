"""One thing that is said of a fit."""

from collections.abc import Sequence
from typing import NamedTuple

from regcli.words.calls import Invocation
from regcli.words.phrase import Phrase

# These say that nothing was found.
CLEAR_CODES = ("sound", "borderline", "few_rows")
LASTING_DRIFT = "finding.borderline.lasting"


class Conclusion(NamedTuple):
    """`lines` are those of the rows that it is about: numbers or, with several files, FILE:LINE."""

    text: Phrase
    remedy: Invocation | None = None
    lines: Sequence[int | str] = ()

    @property
    def code(self) -> str:
        return self.text.key.split(".")[1]
