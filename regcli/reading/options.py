"""What the user has said about how to read the input."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to be made from the file."""

    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    skip: int = 0
    header: bool | None = None
    row_names: bool | None = None
    date_order: str | None = None
    na: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    sheet: str | None = None
