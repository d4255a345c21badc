"""Temporary storage for a second pass. Its files have no name, so none can outlive the process."""

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import IO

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
    """Records of bytes, written one at a time and read back in the same order."""

    def __init__(self) -> None:
        self._file = scratch_file()
        self._sizes: list[int] = []
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, pieces: Sequence[bytes | memoryview]) -> None:
        with scratch_space():
            self._sizes.append(sum(map(self._file.write, pieces)))

    def __iter__(self) -> Iterator[bytes]:
        """Several readers may be at work at once."""
        for start, size in zip(accumulate(self._sizes, initial=0), self._sizes):
            with scratch_space(), self._lock:
                self._file.seek(start)
                record = self._file.read(size)
            yield record
