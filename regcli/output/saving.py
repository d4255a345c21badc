"""Writing a saved fit."""

from collections.abc import Sequence

from regcli.errors import DataError
from regcli.estimate.saved.saved_fit import SavedFit
from regcli.estimate.saved.writing import dumps
from regcli.output.files import check_paths, write_file


def save_fit(fit: SavedFit, path: str, inputs: Sequence[str]) -> None:
    check_paths([path], inputs)
    try:
        write_file(path, [dumps(fit)])
    except OverflowError as error:
        raise DataError("range") from error
