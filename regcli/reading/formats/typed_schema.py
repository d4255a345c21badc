"""What an Arrow schema says of its columns, with what pandas and Polars add to it."""

from collections.abc import Sequence
from typing import Any

from regcli import arrow
from regcli.arrays import Arrow
from regcli.reading.cells.grammar import Kind
from regcli.reading.formats.typed_cells import kind_of, text_of
from regcli.reading.formats.typed_sheet import Field


def fields_of(schema: Any) -> list[Field]:
    import pyarrow as pa

    from_pandas = schema.pandas_metadata or {}
    indexes = [name for name in from_pandas.get("index_columns", ()) if isinstance(name, str)]
    # Parquet keeps a dictionary only if it is of text.
    categoricals = {
        column.get("field_name")
        for column in from_pandas.get("columns", ())
        if column.get("pandas_type") == "categorical"
    }
    fields = []
    for field in schema:
        categorical = field.name in categoricals or pa.types.is_dictionary(field.type)
        kind = Kind.TEXT if categorical else kind_of(field)
        fields.append(Field(field.name, kind, categorical, field.name in indexes))
    return fields


def dictionary_levels(field: Any, array: Arrow) -> Sequence[str]:
    """The dictionary of a Polars Categorical, unlike an Enum's, is only in the order of appearance."""
    if any(key.startswith(b"_PL_CATEGORICAL") for key in (field and field.metadata) or ()):
        return ()
    pieces = [piece.dictionary for piece in getattr(array, "chunks", [array]) if hasattr(piece, "dictionary")]
    cells = (cell for piece in pieces for cell in arrow.cells(text_of(piece)))
    return list(dict.fromkeys(cell.decode(errors="replace").strip() for cell in cells))
