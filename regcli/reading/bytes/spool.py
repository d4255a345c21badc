"""Temporary storage for a second pass. Its files have no name, so none can outlive the process."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

import numpy as np

from regcli.arrays import Floats
from regcli.errors import DataError

_IN_MEMORY = 4 << 20


def scratch_file() -> IO[bytes]:
    import tempfile

    return tempfile.SpooledTemporaryFile(_IN_MEMORY)


@contextmanager
def scratch_space() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        import tempfile

        raise DataError("scratch", folder=tempfile.gettempdir(), reason=error.strerror) from error


class Spool:
    """Columns of doubles, written a chunk at a time and read back in the same chunks."""

    def __init__(self) -> None:
        self._file = scratch_file()
        self._shapes: list[tuple[int, int]] = []

    def append(self, columns: Sequence[Floats]) -> None:
        if len(columns[0]):
            self._shapes.append((len(columns), len(columns[0])))
            with scratch_space():
                for column in columns:
                    self._file.write(np.ascontiguousarray(column, float).data)

    def __iter__(self) -> Iterator[Floats]:
        with scratch_space():
            self._file.seek(0)
            for columns, rows in self._shapes:
                yield np.frombuffer(self._file.read(8 * columns * rows)).reshape(columns, rows)
