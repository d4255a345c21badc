"""What the user asked of a model, before any table is there to give it a meaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from regcli.reading.dataset import ROW_NUMBER


@dataclass(frozen=True)
class ModelOptions:
    """With `all_columns_but`, and no x, every other column is a predictor, and not only the numeric ones.

    `reserved` are columns that the command has another use for.
    """

    y: str | None = None
    x: tuple[str, ...] = ()
    formula: str | None = None
    degree: int = 1
    intercept: bool = True
    weights: str | None = None
    counts: str | None = None
    by: tuple[str, ...] = ()
    cluster: str | None = None
    all_columns_but: tuple[str, ...] | None = None
    curve: str | None = None
    guess: str | None = None
    reserved: tuple[str, ...] = ()
    family: str | None = None
    trials: str | None = None
    absorb: str | None = None

    @property
    def names(self) -> list[str]:
        """The words that may name columns, before any table is there to say so."""
        lists = [
            self.y or "",
            *self.x,
            *self.by,
            self.counts or "",
            self.cluster or "",
            self.trials or "",
            self.absorb or "",
        ]
        names = names_in(lists) + words_in(re.sub(r",[^)]*", "", self.formula or ""))
        return [name for name in names if name != ROW_NUMBER.name]


def words_in(text: str) -> list[str]:
    """What may name columns in a formula or a condition.

    A word after = may be a label, and so is left out.
    """
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'|=\s*[^\W\d]\w*|\bin\s*\([^)]*\)", " ", text)
    words = re.findall(r"`([^`]*)`|(?<![\w.])(?!(?:pi|and|or|not)\b)([^\W\d][\w.]*+)(?!\s*\()", unquoted)
    return [quoted or bare for quoted, bare in words]


def names_in(lists: Iterable[str]) -> list[str]:
    return [
        name for text in lists for name in text.split(",") if name.strip() and not name.strip().isdecimal()
    ]
