"""The labels that a row of totals or statistics may have, and finding them among a million others."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from regcli.arrays import Ints, Mask
from regcli.reading.cells.buffers import Cells, last_bytes

# The roles whose words mean nothing else. All the others may also name data.
SURE = ("total", "whole")
# A label is sought in so many leading columns, and a block of statistics has at most so many rows.
LEADING_COLUMNS, MOST_STATISTICS = 3, 12
_WORDS = {
    "total": "total|totals|grand total|subtotal|subtotals|sub total|sub-total|totale|summe|gesamt"
    "|zwischensumme|合計|小計|中計|総計|総合計|計|総数|合计|小计|总计|總計|합계|소계|총계|итого|всего",
    "whole": "全国|全国計|全国平均",
    "sum": "sum|sums|∑|和|総和",
    # Σ and σ are one letter, once their case is set aside.
    "sigma": "σ",
    "overall": "all|overall|world|全体|全産業|年間",
    "mean": "mean|means|average|avg|ave|mittelwert|moyenne|平均|平均値|평균",
    "max": "max|maximum|最大|最大値|最高",
    "min": "min|minimum|最小|最小値|最低",
    "sd": "sd|s.d|std|stdev|stdev.s|stdev.p|stddev|std dev|std. dev|std deviation|std. deviation"
    "|standard deviation|標準偏差",
    "variance": "var|variance|分散",
    "error": "se|sem|s.e|s.e.m|std error|std. error|standard error|標準誤差",
    "cv": "cv|cv%|%cv|rsd|rsd%|%rsd|変動係数",
    "range": "range|範囲",
    "count": "n|count|n数|件数|個数|データ数",
    "median": "median|中央値",
    # No arithmetic proves these. They are summaries only among others, at the end of a table.
    "attendant": "r|s|25%|50%|75%|iqr|2σ|3σ|cp|cpk|ucl|lcl|usl|lsl|規格上限|規格下限|構成比",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split("|")}
# Longer labels, such as "Total 2024", "March total" and "東日本計".
_STARTS = dict.fromkeys(("total ", "subtotal ", "sum of ", "合計", "小計"), "sum") | {"all ": "overall"}
_ENDS = dict.fromkeys((" total", " totals", "subtotal", "計"), "sum") | {"全国": "overall"}
_ENDS |= dict.fromkeys((" mean", " average", "平均", "平均値"), "mean")
# What may stand around a label without changing it.
_OPENING, _CLOSING = '*["<(【', '*]">)】:.'
_LONGEST = 100

# Other scripts have capitals that are not one bit away, and Japanese spaces out a short word.
_SPELLINGS: tuple[Callable[[str], str], ...] = (str, str.upper, str.title, " ".join, "\u3000".join)
_KEY_BYTES, _TABLE_BITS = 3, 16
_CASE = np.uint64(0x2020202020202020)
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=4096)
def meaning(label: str) -> tuple[str, str] | None:
    """What a row so labelled would hold as a summary; and, of a longer label, the part that says so."""
    key = unicodedata.normalize("NFKC", label[:_LONGEST].rstrip("¹²³")).casefold()
    # Japanese spaces out a short word.
    key = re.sub(r"(?<=[^\0-~]) (?=[^\0-~])", "", " ".join(key.split()))
    word, key = (
        text.lstrip(_OPENING).rstrip(_CLOSING + " ") for text in (re.sub(r"(?<=.) ?\(.*\)$", "", key), key)
    )
    if word in _ROLES:
        return _ROLES[word], ""
    meanings = [(role, start) for start, role in _STARTS.items() if key.startswith(start)]
    meanings += [(role, end) for end, role in _ENDS.items() if key.endswith(end)]
    return next(iter(meanings), None)


def role(label: str) -> str | None:
    meant = meaning(label)
    return meant and meant[0]


def has_summary_label(cells: Sequence[str]) -> bool:
    return any(map(role, cells[:LEADING_COLUMNS]))


def likely_rows(cells: Cells) -> Ints:
    """The cells that are empty, or start or end as such a label does. Few others get through."""
    lengths = cells.ends - cells.starts
    mask = last_bytes(np.minimum(lengths, _KEY_BYTES))
    (first,) = cells.words_before(np.minimum(cells.starts + _KEY_BYTES, cells.ends), 1)
    (last,) = cells.words_before(cells.ends, 1)
    starts, ends, marks = _tables(cells.encoding)
    alike = starts.take(_hashed(first, mask)) | ends.take(_hashed(last, mask))
    return np.flatnonzero(alike | marks.take(cells.octets.take(cells.starts)))


def _hashed(words: Ints, mask: Ints) -> Ints:
    words |= _CASE
    words &= mask
    words *= _SCRAMBLE
    words >>= np.uint64(64 - _TABLE_BITS)
    return words.view(np.int64)


@cache
def _tables(encoding: str) -> tuple[Mask, Mask, Mask]:
    """Which hashes of a label's first bytes, which of its last, and which first bytes, may be a summary's."""

    def encoded(text: str) -> bytes:
        return text.encode(encoding, "replace")

    every = [bytes([byte]) for byte in range(256)]
    starts = {b""}
    for word in (*_ROLES, *_STARTS):
        for start in {
            encoded(spelling(word)) for spelling in (_SPELLINGS[:1] if word.isascii() else _SPELLINGS)
        }:
            # One letter may only be followed by a mark, or every word that starts with it would get through.
            following = [start + encoded(mark) for mark in " (" + _CLOSING] if len(start) == 1 else [start]
            starts |= {start, *following}
            starts |= {each + byte for each in following if len(each) < _KEY_BYTES for byte in every}
    ends = {encoded(end + mark) for end in _ENDS for mark in ("", *_CLOSING)}
    ends |= {byte + end for end in ends if len(end) < _KEY_BYTES for byte in every}
    marks = np.zeros(256, bool)
    marks[[encoded(mark)[0] for mark in _OPENING + "（Ｔｔ\u3000" if encoded(mark) != b"?"]] = True
    return _table({key[:_KEY_BYTES] for key in starts}), _table({key[-_KEY_BYTES:] for key in ends}), marks


def _table(keys: set[bytes]) -> Mask:
    table = np.zeros(1 << _TABLE_BITS, bool)
    words = np.frombuffer(b"".join(key.rjust(8) for key in keys), "<u8").copy()
    table[_hashed(words, last_bytes(np.array(list(map(len, keys)))))] = True
    return table
