"""Options and whole commands, spelled for a shell or for Python, so that advice works when it is pasted."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

_LETTERS = {"-c": "columns", "-d": "delimiter", "-e": "encoding", "-g": "by", "-o": "output"}
_SWITCHES = {
    "lack_of_fit",
    "mean",
    "partial",
    "plot",
    "header",
    "influence",
    "intercept",
    "quotes",
    "row_names",
    "steps",
    "two_way",
}


@dataclass(eq=False, repr=False)
class Option:
    """`flag` is as on the command line, such as --na or -g. A tuple of values repeats the flag."""

    flag: str
    value: str | tuple[str, ...] | None = None

    @property
    def _values(self) -> tuple[str, ...]:
        return (self.value,) if isinstance(self.value, str) else self.value or ()

    def for_shell(self) -> str:
        return " ".join(f"{self.flag} {shlex.quote(value)}" for value in self._values) or self.flag

    def for_python(self) -> str:
        keyword = _LETTERS.get(self.flag, self.flag.lstrip("-").replace("-", "_"))
        if (switch := keyword.removeprefix("no_")) in _SWITCHES:
            return f"{switch}={switch == keyword}"
        return f"{keyword}={_literals(self._values)}" if self._values else f"{keyword}="


@dataclass(eq=False, repr=False)
class Invocation:
    """A command to try. Without `files`, it is to be given the same data as before."""

    command: str
    files: Sequence[str] = ()
    options: Sequence[Option] = ()

    def for_shell(self) -> str:
        files = [] if list(self.files) == ["-"] else map(shlex.quote, self.files)
        return " ".join(["regcli", self.command, *files, *(option.for_shell() for option in self.options)])

    def for_python(self) -> str:
        keywords = [option.for_python() for option in self.options]
        keywords = [keyword + "..." if keyword.endswith("=") else keyword for keyword in keywords]
        data = _literals(self.files, numbers=False) if self.files else "..."
        return f"regcli.{self.command}({', '.join([data, *keywords])})"


def _literals(values: Sequence[str], numbers: bool = True) -> str:
    literals = [value if numbers and _is_whole(value) else _string(value) for value in values]
    return literals[0] if len(literals) == 1 else f"[{', '.join(literals)}]"


def _is_whole(text: str) -> bool:
    return len(text) < 16 and text.removeprefix("-").isdecimal() and str(int(text)) == text


def _string(text: str) -> str:
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'
