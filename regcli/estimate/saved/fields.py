"""The parts that every saved fit is made of. Anything amiss in one is a ValueError."""

import json
import re
import zlib
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from regcli.arrays import Floats
from regcli.reading.account import Account

Value = TypeVar("Value")
FORMAT = "regcli-fit"
VERSION = 4
# Python turns no more than 4,300 digits into an integer.
MOST_DIGITS = 4000
_FRACTION = re.compile(rf"-?\d{{1,{MOST_DIGITS}}}(/[1-9]\d{{0,{MOST_DIGITS - 1}}})?", re.ASCII)
_ZERO = Fraction(0)


def checksum(document: dict[str, Any]) -> int:
    content = {key: value for key, value in document.items() if key != "crc32"}
    return zlib.crc32(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def typed(value: Any, kind: type[Value]) -> Value:
    require(type(value) is kind)
    return value


def texts(values: Any) -> tuple[str, ...]:
    return tuple(typed(value, str) for value in typed(values, list))


def count_of(value: Any) -> int:
    require(0 <= typed(value, int) < 1 << 60)
    return value


def as_texts(numbers: Floats) -> Any:
    """Nested lists of strings, as JSON has no NaN."""
    return np.frompyfunc(repr, 1, 1)(numbers.astype(object)).tolist()


def fraction(text: Any) -> Fraction:
    # Nearly all the sums of a large category are zero.
    if text == "0":
        return _ZERO
    require(_FRACTION.fullmatch(typed(text, str)))
    return Fraction(text)


def account_document(account: Account) -> dict[str, int]:
    return {key: count for key, count in account.to_dict().items() if key != "records"}
