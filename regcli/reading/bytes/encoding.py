"""Naming a text's encoding, with one call to chardet."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from regcli.errors import DataError

# In these, digits, quotes, commas and line ends are the bytes that they are in ASCII, and nothing else is.
# So a table of numbers can be scanned as it stands, and only its words need decoding.
_LIKE_ASCII = ("utf-8", "cp932", "cp1252", "gb18030", "cp949", "big5hkscs", "cp1251")
_CANDIDATES = (*_LIKE_ASCII, "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_ASCII = bytes(range(128))
_SAMPLE_BYTES = 1 << 14
_SAMPLE_CELLS = 12
# None of these is ever the second half of a character.
_BETWEEN_CELLS = rb"[\r\n\t,;]| {2,}|[\d.]{3,}|(?<![\x80-\xff])\|"
_WIDE_DIGIT = rb"(?<![\x80-\xff])\x82[O-X]"


class Encoding:
    """`name` is the one given, or None until some text has been seen that is not ASCII."""

    def __init__(self, file: str, name: str | None) -> None:
        self._file, self.name = file, name

    def learn(self, data: bytes) -> None:
        if self.name is None and (not data.isascii() or b"\0" in data[:_SAMPLE_BYTES]):
            import chardet

            guess = chardet.detect(
                _sample(data), include_encodings=_CANDIDATES, no_match_encoding="cp932", compat_names=False
            )
            if guess["encoding"] not in _CANDIDATES:
                raise DataError("binary", file=self._file)
            self.name = guess["encoding"].removesuffix("-sig")

    @property
    def scanned(self) -> str:
        """The encoding of what `scannable` gives."""
        return self.name if self.name in _LIKE_ASCII else "utf-8"

    def scannable(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """The text in an encoding that is like ASCII, without a byte order mark."""
        pieces = iter(pieces)
        first = next(pieces, b"")
        if b"\0" in first[:_SAMPLE_BYTES]:
            self.learn(first)
        if self.name is None or self.name in _LIKE_ASCII:
            yield first.removeprefix(codecs.BOM_UTF8)
            yield from pieces
            return
        decoder = codecs.getincrementaldecoder(self.name)()
        with self._errors():
            yield decoder.decode(first).encode().removeprefix(codecs.BOM_UTF8)
            yield from (decoder.decode(piece).encode() for piece in pieces)
            yield decoder.decode(b"", final=True).encode()

    def utf8(self, data: bytes) -> bytes:
        """Whole lines of what `scannable` gives, in UTF-8."""
        with self._errors():
            return data if self.scanned == "utf-8" else data.decode(self.scanned).encode()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise DataError("encoding", file=self._file, encoding=self.name) from error


def _sample(data: bytes) -> bytes:
    """The first few distinct cells that are not ASCII.

    chardet expects prose. Given more, it takes repeated labels and full-width numbers for noise.
    """
    if b"\0" in data[:_SAMPLE_BYTES]:
        return data[:_SAMPLE_BYTES]
    start = max(len(data) - len(data.lstrip(_ASCII)) - 64, 0)
    # The last cell may have been cut short.
    cells = re.split(_BETWEEN_CELLS, data[start : start + _SAMPLE_BYTES])
    distinct = [cell for cell in dict.fromkeys(cells[:-1] or cells) if not cell.isascii()]
    words = [cell for cell in distinct if not re.search(_WIDE_DIGIT, cell)]
    return b" ".join(words[:_SAMPLE_CELLS] or distinct[:_SAMPLE_CELLS])
