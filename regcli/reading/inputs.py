"""A file or a pipe as bytes that can be read from the start more than once."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa

from regcli.errors import DataError
from regcli.reading.spool import scratch_file, scratch_space

_LINE_BYTES = 1 << 14
_PIPE_BYTES = 1 << 16
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"} | {
    b"BZh%d1AY" % level: "bz2" for level in range(1, 10)
}


class Input:
    """`position` and `size` are in bytes as stored; a pipe has no size."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = "stdin" if path == "-" else path
        self.piece_bytes = 1 << 18
        self.position = 0
        self.size: int | None = None
        with self._errors():
            file = self._open()
            status = os.fstat(file.fileno())
        self._pipe: io.BufferedReader | None = None
        if stat.S_ISREG(status.st_mode):
            self._start, self.size = file.tell(), status.st_size
            file.close()
        else:
            self._pipe, self._kept = file, scratch_file()

    def pieces(self, again: bool) -> Iterator[bytes]:
        """The content, decompressed. With `again`, what is taken from a pipe is kept for the next reading."""
        with self._errors():
            stored = self._stored(again)
            first = next(stored, b"")
            codec = next((name for magic, name in _COMPRESSIONS.items() if first.startswith(magic)), None)
            if codec:
                stream = pa.CompressedInputStream(io.BufferedReader(_Stream(first, stored)), codec)
                yield from iter(lambda: stream.read(self.piece_bytes), b"")
            else:
                yield first
                yield from stored

    def whole(self, magic: bytes) -> IO[bytes]:
        """The content as a file that can seek, for formats that are not read front to back."""
        if self._pipe is None and self.path != "-":
            file = self._open()
            if file.read(len(magic)) == magic:
                file.seek(0)
                return file
            file.close()
        copy = scratch_file()
        for piece in self.pieces(again=True):
            with scratch_space():
                copy.write(piece)
        copy.seek(0)
        return copy

    def _open(self) -> io.BufferedReader:
        return open(0, "rb", closefd=False) if self.path == "-" else open(self.path, "rb")

    def _stored(self, again: bool) -> Iterator[bytes]:
        self.position = 0
        for piece in self._from_file() if self._pipe is None else self._from_pipe(again):
            self.position += len(piece)
            yield piece

    def _from_file(self) -> Iterator[bytes]:
        with self._open() as file:
            file.seek(self._start)
            # A piece that ends with a line can usually be parsed without being copied.
            yield from iter(lambda: file.read(self.piece_bytes) + file.readline(_LINE_BYTES), b"")

    def _from_pipe(self, again: bool) -> Iterator[bytes]:
        assert self._pipe is not None
        self._kept.seek(0)
        yield from iter(lambda: self._kept.read(self.piece_bytes), b"")
        while not self._pipe.closed:
            piece = _read_piece(self._pipe, self.piece_bytes)
            if again:
                with scratch_space():
                    self._kept.write(piece)
            yield piece

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            if os.path.isdir(self.path):
                raise DataError("directory", file=self.name) from error
            if reason := getattr(error, "strerror", None):
                raise DataError("unreadable", file=self.name, reason=reason) from error
            raise DataError("damaged", file=self.name, reason=str(error)) from error


def _read_piece(pipe: io.BufferedReader, size: int) -> bytes:
    """In small reads, between which Ctrl-C is noticed even if the writer has stalled."""
    parts = []
    while size > 0 and not pipe.closed:
        parts.append(pipe.read1(min(size, _PIPE_BYTES)))
        size -= len(parts[-1])
        # A terminal must not be asked again after its end, or it would want a second Ctrl-D.
        if not parts[-1]:
            pipe.close()
    return b"".join(parts)


class _Stream(io.RawIOBase):
    """Pieces of bytes as a file."""

    def __init__(self, first: bytes, rest: Iterator[bytes]) -> None:
        self._piece, self._rest = memoryview(first), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._piece = self._piece or memoryview(next(self._rest, b""))
        size = min(len(buffer), len(self._piece))
        buffer[:size], self._piece = self._piece[:size], self._piece[size:]
        return size
