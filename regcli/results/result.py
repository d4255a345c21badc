"""What every command returns."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from regcli.arrays import Arrow
from regcli.report.page import CsvRows
from regcli.results.records import Notice, Record, RecordList, Tabular, plain
from regcli.words.phrase import PYTHON_STYLE, Phrase, Style

if TYPE_CHECKING:
    from regcli.results.rows import RowTable

Detail = TypeVar("Detail")


class Look(NamedTuple):
    """What the user has said of a picture or a page. `log` names the axes that are logarithmic."""

    log: str = ""
    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None


@dataclass(eq=False, repr=False)
class Presentation:
    """How a result is printed and written, unless it is told otherwise."""

    style: Style = PYTHON_STYLE
    format: str | None = None
    ascii: bool = False
    get: str | None = None
    look: Look = field(default_factory=Look)


class Result(Record, Tabular, Generic[Detail]):
    """The fields of a result are the keys of its JSON. `command` names its view.

    `detail` is whatever else its view and its methods need, such as the fitted model. `inputs` are the files
    that it was read from, and must not be written over.
    """

    schema: ClassVar[int] = 1
    command: ClassVar[str]
    is_picture: ClassVar[bool] = False
    notices: RecordList[Notice]
    detail: Detail
    inputs: Sequence[str] = ()
    presentation = Presentation()

    def backed_by(self, detail: Detail, inputs: Sequence[str]) -> Self:
        vars(self).update(detail=detail, inputs=inputs)
        return self

    def presented(self, presentation: Presentation) -> Self:
        vars(self).update(presentation=presentation)
        if isinstance(inner := vars(self).get("fit"), Result):
            inner.presented(presentation)
        return self

    @property
    def title(self) -> Phrase:
        return Phrase(f"title.{self.command}")

    @property
    def warnings(self) -> list[str]:
        """What must be told apart, beside a format that holds only numbers."""
        return [notice.message for notice in self.notices]

    @property
    def row_table(self) -> "RowTable | None":
        """The input's rows with new columns, if those are the result."""
        return None

    def entries(self) -> Mapping[str, Any]:
        """Without the notices, which a result within another does not repeat."""
        values = vars(self)
        names = [each.name for each in fields(self)]  # type: ignore[arg-type]
        return {name: values[name] for name in names if name in values and name != "notices"}

    def document(self) -> dict[str, Any]:
        return {"schema": self.schema, **self.entries(), "notices": self.notices}

    def records(self) -> CsvRows:
        """The main table, which is the CSV."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """What --format json gives."""
        return plain(self.document(), self.presentation.style)

    def get(self, key: str) -> Any:
        """What --get gives, such as "slope" or "speed.p_value". Several values come as a list."""
        from regcli.output.bare import values_of

        values = [value for _, value in values_of(self, key)]
        return values[0] if len(values) == 1 else values

    def to_arrow(self) -> Arrow:
        """The main table: what --format csv gives."""
        from regcli.results.columns import table_of_records

        return table_of_records(self.records())

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes the report, in the format of the file's extension unless another is given."""
        from regcli.output.destination import write_result

        write_result(self, os.fspath(path), format)

    def figure(self) -> Any:
        """A new Matplotlib figure, which pyplot knows nothing of, if the result has a picture."""
        from regcli.output.formats import figure

        return figure(self)

    def __str__(self) -> str:
        from regcli.output.destination import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from regcli.output.notebook import result_html

        return result_html(self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        from regcli.output.notebook import result_text

        printer.text(result_text(self))
