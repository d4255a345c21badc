"""Bytes in any encoding to UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

from regcli.errors import DataError

_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1252")
_ASCII = bytes(range(1, 128))


class Transcoder:
    """Without a given encoding, chardet names it at the first byte that is not ASCII, however late."""

    def __init__(self, name: str, encoding: str | None) -> None:
        self._name, self.encoding = name, encoding

    def utf8(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        decoder, held, first = None, b"", True
        for piece in pieces:
            if not (self.encoding or held) and piece.isascii() and not (first and b"\0" in piece):
                first = False
                yield piece
                continue
            if self.encoding is None:
                # The detector needs more than the last few bytes of a piece.
                held += piece
                if len(held.lstrip(_ASCII)) < 1024:
                    continue
                self._detect(held)
                piece, held = held, b""
            decoder = decoder or codecs.getincrementaldecoder(self.encoding or "")()
            converted = self._convert(decoder, piece)
            yield converted.removeprefix(codecs.BOM_UTF8) if first else converted
            first = False
        if held:
            self._detect(held)
            yield from self.utf8([held])
        elif decoder:
            yield self._convert(decoder, b"", final=True)

    def _detect(self, data: bytes) -> None:
        import chardet

        guess = chardet.detect(
            _sample(data), include_encodings=_CANDIDATES, no_match_encoding="cp932", compat_names=False
        )
        found = guess["encoding"]
        if found not in _CANDIDATES:
            raise DataError("binary", file=self._name)
        self.encoding = found

    def _convert(self, decoder: codecs.IncrementalDecoder, piece: bytes, final: bool = False) -> bytes:
        if self.encoding in ("utf-8", "utf-8-sig"):
            return piece
        try:
            return decoder.decode(piece, final).encode()
        except UnicodeError as error:
            raise DataError("encoding", file=self._name, encoding=self.encoding) from error


def _sample(data: bytes) -> bytes:
    """The first few distinct cells that are not ASCII.

    chardet expects prose. Given more, it takes a few Japanese labels repeated down a column for noise.
    """
    start = max(len(data) - len(data.lstrip(_ASCII)) - 64, 0)
    sample = data[start : start + 16384]
    if b"\0" in sample:
        return sample
    # None of these bytes is ever the second half of a character.
    cells = dict.fromkeys(
        cell for cell in re.split(rb"[\r\n\t,;]| {2,}|[\d.]{3,}", sample) if not cell.isascii()
    )
    return re.findall(rb"[\0-\x7f]*(?:[\x80-\xff][\0-\x7f]*){0,15}", b" ".join(cells))[0]
