"""A file or a pipe as bytes that can be read from the start more than once."""

import io
import math
import os
import stat
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from typing import IO

from regcli.errors import DataError
from regcli.reading.bytes.containers import ZIP, compression, decompressed, zip_member
from regcli.reading.bytes.spool import scratch_file, scratch_space

_LINE_BYTES = 1 << 14
_PIPE_BYTES = 1 << 16


class Input:
    """`position` and `size` are in bytes as stored; a pipe has no size.

    What is taken from a pipe is kept for the next reading, until `stop_keeping`, unless it is `always_kept`.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = "stdin" if path == "-" else path
        self.piece_bytes = 1 << 18
        self.position, self.always_kept = 0, False
        self.size: int | None = None
        self._pipe: io.BufferedReader | None = None
        self._lines_to_keep: float = math.inf
        self._spent = False

    def open(self, member: str | None = None) -> None:
        """`member` names a file in a zip."""
        self._member = member
        with self._errors():
            # A program may change its folder between passes.
            self.location = (
                self.path
                if self.path == "-" or os.path.isabs(self.path)
                else os.path.join(os.getcwd(), self.path)
            )
            file = self._open()
            self._status = os.fstat(file.fileno())
        if stat.S_ISREG(self._status.st_mode):
            self._start, self.size = file.tell(), self._status.st_size
            file.close()
        else:
            self._pipe, self._kept = file, scratch_file()

    def stop_keeping(self, more_lines: int = 0) -> None:
        if not self.always_kept:
            self._lines_to_keep = min(self._lines_to_keep, more_lines or -1)

    def pieces(self) -> Iterator[bytes]:
        """The content, unpacked."""
        with self._errors():
            rest = self._stored()
            first = next(rest, b"")
            stored = chain([first], rest)
            if codec := compression(first):
                with decompressed(stored, codec, self.name) as stream:
                    yield from iter(lambda: stream.read(self.piece_bytes), b"")
            elif first.startswith(ZIP):
                archive = self._open() if self._starts_with(ZIP) else _copied(stored)
                with archive as file, zip_member(file, self._member, self.name) as member:
                    if member is None:
                        file.seek(0)
                    yield from iter(lambda: (member or file).read(self.piece_bytes), b"")
            else:
                yield from stored

    def opener(self, magic: bytes) -> Callable[[], AbstractContextManager[IO[bytes]]]:
        """Opens the content as a file that can seek, for formats that are not read front to back."""
        # An archive starts as the workbook in it does.
        if magic != ZIP and self._starts_with(magic):
            return self._open
        copy = _copied(self.pieces())
        weakref.finalize(self, copy.close)
        return lambda: nullcontext(copy)

    def _starts_with(self, magic: bytes) -> bool:
        """Whether the input is a file that does so as it is stored."""
        if self._pipe or self.path == "-":
            return False
        with self._open() as file:
            return file.read(len(magic)) == magic

    def require_unchanged(self) -> None:
        if self._spent:
            raise DataError("pipe_is_spent", file=self.name)
        if self._pipe is None:
            with self._errors():
                now = os.stat(0 if self.path == "-" else self.location)
            then = self._status
            if (now.st_ino, now.st_size, now.st_mtime_ns) != (then.st_ino, then.st_size, then.st_mtime_ns):
                raise DataError("changed", file=self.name)

    def _open(self) -> io.BufferedReader:
        return open(0, "rb", closefd=False) if self.path == "-" else open(self.location, "rb")

    def _stored(self) -> Iterator[bytes]:
        self.position = 0
        for piece in self._from_file() if self._pipe is None else self._from_pipe():
            self.position += len(piece)
            yield piece

    def _from_file(self) -> Iterator[bytes]:
        with self._open() as file:
            file.seek(self._start)
            while file.peek(1):
                yield _read_lines(file, self.piece_bytes)

    def _from_pipe(self) -> Iterator[bytes]:
        assert self._pipe is not None
        self._kept.seek(0)
        yield from iter(lambda: self._kept.read(self.piece_bytes), b"")
        while not self._pipe.closed:
            piece = _read_piece(self._pipe, self.piece_bytes)
            if self._lines_to_keep < math.inf and not self._spent:
                self._lines_to_keep -= piece.count(b"\n") or piece.count(b"\r")
                self._spent = self._lines_to_keep < 0 and bool(piece)
            if not self._spent:
                with scratch_space():
                    self._kept.write(piece)
            yield piece

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if os.path.isdir(self.path):
                raise DataError("directory", file=self.name) from error
            if error.strerror:
                raise DataError("unreadable", file=self.name, reason=error.strerror) from error
            raise DataError("damaged", file=self.name, reason=str(error)) from error


def _copied(pieces: Iterable[bytes]) -> IO[bytes]:
    copy = scratch_file()
    for piece in pieces:
        with scratch_space():
            copy.write(piece)
    copy.seek(0)
    return copy


def _read_lines(file: io.BufferedReader, size: int) -> bytes:
    """About `size` bytes. If they end with a line, they need not be copied to make whole records."""
    start = file.tell()
    file.seek(start + size)
    size += len(file.readline(_LINE_BYTES))
    file.seek(start)
    return file.read(size)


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
