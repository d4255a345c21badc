"""The pattern of a number as a program writes it. People's ways are in reading/cells/grammar.py."""

import math
import re

EXPONENT = r"[eE][-+]?\d+"
UNSIGNED = rf"(?:\d+\.?\d*|\.\d+)(?:{EXPONENT})?"
_SIGNED = re.compile(rf"[-+]?{UNSIGNED}", re.ASCII)


def is_numeral(text: str) -> bool:
    return bool(_SIGNED.fullmatch(text))


def is_modest(numeral: str) -> bool:
    """Whether a double can stand for it, and it is short enough to be worth holding exactly."""
    short = len(numeral) <= 400 and abs(int(numeral.lower().partition("e")[2] or 0)) < 400
    return short and math.isfinite(float(numeral))
