"""The fonts of a picture. A character that none has is replaced, and the user is told."""

import warnings
from contextlib import suppress
from functools import cache
from importlib import metadata

from matplotlib.font_manager import FontProperties, fontManager, get_font

from regcli.errors import UserNotice
from regcli.words.phrase import Style

_OWN_FAMILIES = "DejaVu Sans", "IPAexGothic"


@cache
def register_font() -> None:
    """So that Japanese labels never depend on what the machine has.

    Importing its package would set rcParams.
    """
    font = next(path for path in metadata.files("matplotlib-fontja") or () if path.suffix == ".ttf")
    fontManager.addfont(str(font.locate()))


@cache
def _family_with(char: str) -> str | None:
    # Matplotlib's font of last resort has a box for everything.
    installed = sorted({font.name for font in fontManager.ttflist if not font.name.startswith("Last Resort")})
    for family in (*_OWN_FAMILIES, *installed):
        # A font of coloured bitmaps cannot be scaled.
        with suppress(RuntimeError, OSError, ValueError):
            path = fontManager.findfont(FontProperties(family=[family]), fallback_to_default=False)
            if get_font(path).get_char_index(ord(char)):
                return family
    return None


class Lettering:
    """Shows text as `style` does, and finds the `families` for it. Text `for_browser` stays as it is."""

    def __init__(self, style: Style, for_browser: bool = False) -> None:
        register_font()
        self.style, self._for_browser = style, for_browser
        self.families = list(_OWN_FAMILIES)
        self._lacking: dict[str, None] = {}

    def show(self, value: object) -> str:
        return self.drawable(self.style.show(value))

    def drawable(self, text: str) -> str:
        return text if text.isascii() or self._for_browser else "".join(map(self._character, text))

    def _character(self, char: str) -> str:
        if char.isascii():
            return char
        if (family := _family_with(char)) is None:
            self._lacking[char] = None
            return "?"
        if family not in self.families:
            self.families.append(family)
        return char

    def report(self) -> None:
        if self._lacking:
            warnings.warn(UserNotice("no_glyph", characters=" ".join(self._lacking)), stacklevel=1)
