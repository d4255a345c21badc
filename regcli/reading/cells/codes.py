"""Watching for numbers such as -999 that stand for "missing"."""

import math
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from regcli.core.numbers import Numbers
from regcli.errors import DataError
from regcli.reading.chunk import Chunk
from regcli.words.phrase import Phrase

_CODE = re.compile(
    r"-9+(\.9+)?|9{2,}(\.9+)?|-[1-9]00+|-?(7{3,}|8{3,})|-3276[78]|32767|65535"
    r"|-?(1|3\.4\d*|9\.9+)e\+[23]\d"
)
_MOST_CODES = 3


@dataclass
class _Watched:
    """The range of a column's ordinary values; and for each code-like one, its count and first place."""

    low: float = math.inf
    high: float = -math.inf
    codes: dict[float, tuple[int, int, object]] = field(default_factory=dict)


def _text(value: float) -> str:
    return f"{value:.15g}"


class CodeWatch:
    """A code can only matter at an end of its column, so a chunk whose ends are ordinary costs nothing."""

    def __init__(self, names: Sequence[str], keep: Sequence[float]) -> None:
        self.names, self._keep = sorted(names), keep
        self._columns: dict[str, _Watched] = {}
        self._lock = threading.Lock()

    def see(self, chunk: Chunk) -> None:
        if len(chunk):
            for name in self.names:
                self._see(name, (chunk.numbers if name in chunk.numbers else chunk.compared)[name], chunk)

    def _is_code(self, value: float) -> bool:
        return bool(_CODE.fullmatch(_text(value))) and float(_text(value)) not in self._keep

    def _see(self, name: str, numbers: Numbers, chunk: Chunk) -> None:
        values, divisor = numbers.rough
        low, high = numbers.rough_extent
        codes: dict[float, tuple[int, int]] = {}
        while True:
            if codes or not numbers.complete:
                low = np.fmin.reduce(values, initial=np.inf)
                high = np.fmax.reduce(values, initial=-np.inf)
            end = next((end for end in (low, high) if self._is_code(end / divisor)), None)
            if end is None or len(codes) == 2 * _MOST_CODES:
                break
            rows = values == end
            codes[float(_text(end / divisor))] = (
                int(np.count_nonzero(rows)),
                int(chunk.lines[int(rows.argmax())]),
            )
            values = np.where(rows, np.nan, values)
        with self._lock:
            column = self._columns.setdefault(name, _Watched())
            column.low = min(column.low, low / divisor)
            column.high = max(column.high, high / divisor)
            for code, (count, line) in codes.items():
                before, first, file = column.codes.get(code, (0, line, chunk.file))
                column.codes[code] = (
                    before + count,
                    min(first, line) if file == chunk.file else first,
                    file,
                )

    def check(self, name: str) -> None:
        if column := self._columns.get(name):
            low, high = column.low, column.high
            # From the inside out: a code-like value that turns out to be ordinary widens the range.
            for code in sorted(column.codes, key=lambda code: max(low - code, code - high)):
                count, line, file = column.codes[code]
                if not _is_far(code, low, high):
                    low, high = min(low, code), max(high, code)
                elif count > 1:
                    place = Phrase("place.cell", file=file, line=line, column=name)
                    raise DataError(
                        "code", place=place, column=name, code=_text(code), count=count, low=low, high=high
                    )


def _is_far(code: float, low: float, high: float) -> bool:
    spread, gap = high - low, max(low - code, code - high)
    if not spread > 0 or code == -high:
        return False
    # Among values that are never negative, the sign alone is telling.
    if code <= -99 and low >= 0:
        return gap > spread / 50
    return gap > spread * (2 if abs(code) >= 200 else 4)
