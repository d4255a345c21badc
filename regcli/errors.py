"""Errors that a user can act on. Each holds a phrase, so it can be shown in any language."""

from regcli.words.phrase import PYTHON_STYLE, Phrase


class UserError(ValueError):
    status = 1

    def __init__(self, key: str, /, **values: object) -> None:
        self.phrase = Phrase(f"error.{key}", **values)
        super().__init__(key)

    def __str__(self) -> str:
        return PYTHON_STYLE.show(self.phrase)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class DataError(UserError):
    """The data cannot give an answer."""


class UsageError(UserError):
    """The request is wrong, whatever the data."""

    status = 2


class UserNotice(UserWarning):
    """Something that comes to light only as a result is written."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.phrase = Phrase(f"notice.{key}", **values)
        super().__init__(PYTHON_STYLE.show(self.phrase))
