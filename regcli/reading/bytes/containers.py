"""Taking the content out of compressed files and zip archives."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from regcli.errors import DataError

ZIP = b"PK\x03\x04"
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\xfd7zXZ\x00": "xz"} | {
    b"BZh%d1AY" % level: "bz2" for level in range(1, 10)
}
# What every .xlsx, and every .ods, holds.
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype", "content.xml"}


def compression(start: bytes) -> str | None:
    return next((name for magic, name in _COMPRESSIONS.items() if start.startswith(magic)), None)


@contextmanager
def decompressed(pieces: Iterator[bytes], codec: str, name: str) -> Iterator[IO[bytes]]:
    import lzma

    import pyarrow as pa

    stored = io.BufferedReader(_Stream(pieces))
    try:
        yield lzma.open(stored) if codec == "xz" else pa.CompressedInputStream(stored, codec)  # noqa: SIM115
    except (pa.ArrowException, lzma.LZMAError, EOFError) as error:
        raise DataError("damaged", file=name, reason=str(error)) from error


@contextmanager
def zip_member(file: IO[bytes], wanted: str | None, name: str) -> Iterator[IO[bytes] | None]:
    """The only file in an archive, or the one that is `wanted`; None if the archive is a workbook."""
    import lzma
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.namelist()
            if not _WORKBOOK_MEMBERS.isdisjoint(members):
                yield None
                return
            # macOS adds hidden files of its own.
            files = [
                each for each in members if not each.rpartition("/")[2].startswith(".") and each[-1] != "/"
            ]
            if not files:
                raise DataError("empty", file=name)
            if len(files) > 1 and wanted not in files:
                raise DataError("several_members", file=name, members=files[:8], first=files[0])
            yield archive.open(wanted if wanted in files else files[0])
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError) as error:
        if isinstance(error, DataError):
            raise
        raise DataError("damaged", file=name, reason=str(error)) from error


class _Stream(io.RawIOBase):
    """Pieces of bytes as a file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._piece, self._rest = memoryview(b""), pieces

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._piece = self._piece or memoryview(next(self._rest, b""))
        size = min(len(buffer), len(self._piece))
        buffer[:size], self._piece = self._piece[:size], self._piece[size:]
        return size
