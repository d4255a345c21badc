"""The labels that a row of totals or statistics may have, and finding them among a million others."""

import re
import unicodedata
from functools import cache, lru_cache

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.reading.cells.spans import Cells, last_bytes

# The words for each role. "total" and "whole" mean nothing else; all the others may also name data.
_WORDS = {
    "total": "total|totals|grand total|subtotal|subtotals|sub total|sub-total"
    "|totale|summe|gesamt|zwischensumme|合計|小計|中計|総計|総合計|計|総数|合计|小计|总计|總計|합계|소계|총계|итого|всего",
    "whole": "全国|全国計|全国平均",
    "sum": "sum|sums|σ|∑|和|総和|累計",
    "overall": "all|overall|全体",
    "mean": "mean|means|average|avg|ave|mittelwert|moyenne|平均|平均値|평균",
    "max": "max|maximum|最大|最大値|最高",
    "min": "min|minimum|最小|最小値|最低",
    "sd": "sd|s.d|std|stdev|stddev|std dev|std. dev|std deviation|standard deviation|標準偏差",
    "variance": "var|variance|分散",
    "error": "se|sem|s.e|s.e.m|std error|standard error|標準誤差",
    "cv": "cv|cv%|%cv|rsd|rsd%|%rsd|変動係数",
    "range": "range|範囲",
    "count": "n|count|件数|個数|データ数",
    "median": "median|中央値",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split("|")}
# Longer labels, such as "March total", "Total 2024" and "東日本計".
_STARTS = {"total ": "sum", "subtotal ": "sum", "合計": "sum", "小計": "sum"}
_ENDS = {" total": "sum", " totals": "sum", "subtotal": "sum", "計": "sum"}
_ENDS |= {" mean": "mean", " average": "mean", "平均": "mean", "平均値": "mean"}
_LONGEST = 100
_WORD_BYTES = 5
_TABLE_BITS = 16
_CASE = np.uint64(0x2020202020202020)
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=4096)
def role(label: str) -> str | None:
    """What a row so labelled would hold, if it were a summary."""
    key = " ".join(unicodedata.normalize("NFKC", label[:_LONGEST]).casefold().split())
    key = re.sub(r"(?<=.) ?\(.*\)$", "", key.strip('*:. "')).strip("[]【】<>()")
    key = re.sub(r"(?<=[^\0-~]) (?=[^\0-~])", "", key)
    found = [role for start, role in _STARTS.items() if key.startswith(start)]
    found += [role for end, role in _ENDS.items() if key.endswith(end)]
    return _ROLES.get(key) or next(iter(found), None)


def likely_rows(cells: Cells) -> Ints:
    """The cells that are empty, or start or end as such a label does. Few others get through."""
    lengths = cells.ends - cells.starts
    mask = last_bytes(np.minimum(lengths, _WORD_BYTES))
    (first,) = cells.words_before(np.minimum(cells.starts + _WORD_BYTES, cells.ends), 1)
    (last,) = cells.words_before(cells.ends, 1)
    starts, ends = _tables(cells.encoding)
    found = starts.take(_hashed(first, mask))
    # Three bytes tell an ending well enough, and one kanji has no more.
    found |= ends.take(_hashed(last, mask & ~np.uint64((1 << 64 - 8 * _end_bytes(cells.encoding)) - 1)))
    return np.flatnonzero(found)


def _end_bytes(encoding: str) -> int:
    return 3 if encoding == "utf-8" or encoding.startswith("cp125") else 2


def _hashed(words: Ints, mask: Ints) -> Ints:
    words |= _CASE
    words &= mask
    words *= _SCRAMBLE
    words >>= np.uint64(64 - _TABLE_BITS)
    return words.view(np.int64)


@cache
def _tables(encoding: str) -> tuple[Mask, Mask]:
    """For the starts and the ends of labels, whether each hash is that of a summary's."""
    words = [spelling for word in _ROLES for spelling in _spellings(word)]
    texts = [""] + [word + after for word in words for after in ("", ":", ".", " (", "（", "：", "\u3000")]
    texts += [mark + word for word in _ROLES for mark in ("**", "*", "[", "【", "<", "(", "\u3000")]
    starts = {text.encode(encoding, "replace")[:_WORD_BYTES] for text in texts}
    # Anything may follow these.
    for text in (*_STARTS, "max(", "min(", "sum(", "avg(", "sd (", "cv ("):
        start = text.encode(encoding, "replace")
        starts |= {(start + bytes([byte]))[:_WORD_BYTES] for byte in range(256) if len(start) < _WORD_BYTES}
    ends = {text.encode(encoding, "replace")[-_end_bytes(encoding) :] for text in (*_ENDS, "tal:")}
    return _table(starts), _table(ends)


def _table(keys: set[bytes]) -> Mask:
    table = np.zeros(1 << _TABLE_BITS, bool)
    words = np.frombuffer(b"".join(key.rjust(8) for key in keys), "<u8").copy()
    table[_hashed(words, last_bytes(np.array(list(map(len, keys)))))] = True
    return table


def _spellings(word: str) -> list[str]:
    """Japanese spaces out a short word, and other scripts have capitals that are not one bit away."""
    if word.isascii():
        return [word]
    return [word.upper(), word.title(), *(gap.join(word) for gap in ("", " ", "  ", "\u3000"))]
