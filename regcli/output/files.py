"""Writing to a file, whole or not at all, or to standard output."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from regcli.errors import DataError, UsageError
from regcli.output.formats import Piece

STANDARD_OUTPUT = "-"
_WRITE_SIZE = 1 << 16


def check_paths(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """Before any work: no output is an input or another output, and each has a folder to go to."""
    for index, path in enumerate(outputs):
        if path == STANDARD_OUTPUT and path not in outputs[:index]:
            continue
        if os.path.isfile(path) and any(_same_file(path, other) for other in inputs):
            raise UsageError("overwrite", file=path)
        if os.path.realpath(path) in map(os.path.realpath, outputs[:index]):
            raise UsageError("same_output", file=path)
        if os.path.isdir(path) or not os.path.isdir(os.path.dirname(os.path.realpath(path))):
            raise UsageError("no_folder", file=path)


def _same_file(path: str, other: str) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(0) if other == "-" else os.stat(other))
    except OSError:
        return False


def _batched(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Short texts joined, so that writes are few and an early error leaves no half a report."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        if isinstance(piece, str):
            held.append(piece)
            size += len(piece)
        if size >= _WRITE_SIZE or not isinstance(piece, str):
            yield "".join(held)
            held, size = [], 0
        if not isinstance(piece, str):
            yield piece
    yield "".join(held)


def _write(stream: IO[bytes], pieces: Iterable[Piece], encoding: str) -> None:
    for piece in _batched(pieces):
        data = memoryview(piece.encode(encoding, "backslashreplace") if isinstance(piece, str) else piece)
        # An unbuffered stream, as under python -u, may take only a part.
        while data:
            data = data[stream.write(data) :]
    stream.flush()


@contextmanager
def _write_errors(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DataError("write", file=name, reason=error.strerror or str(error)) from error


def _open_descriptor(path: str) -> int | None:
    """What a name such as /dev/stdout stands for. Opened anew, a log behind it would be erased."""
    numbered = re.fullmatch(r"/(?:dev|proc/[^/]+)/fd/(\d+)", os.path.abspath(path))
    for descriptor in (int(numbered[1]),) if numbered else (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _write_standard_output(pieces: Iterable[Piece], encoding: str) -> None:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "it is closed")
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        _write(sys.stdout.buffer, pieces, encoding)
    else:
        # A notebook's takes only text.
        sys.stdout.writelines(
            piece if isinstance(piece, str) else str(piece, "utf-8", "replace") for piece in pieces
        )


def write_file(path: str, pieces: Iterable[Piece], screen_encoding: str = "utf-8") -> None:
    if path == STANDARD_OUTPUT:
        with _write_errors("stdout"):
            _write_standard_output(pieces, screen_encoding)
        return
    with _write_errors(path):
        if (descriptor := _open_descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                _write(stream, pieces, "utf-8")
            return
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                _write(device, pieces, "utf-8")
            return
        target = os.path.realpath(path)
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        draft = os.path.join(os.path.dirname(target), f".regcli-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, draft)
                _write(file, pieces, "utf-8")
            os.replace(draft, target)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft)
