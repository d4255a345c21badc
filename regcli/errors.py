"""Errors that a user can act on. Each holds a phrase, so it can be shown in any language."""

from regcli.words.phrase import Phrase, Style


class UserError(ValueError):
    status = 1

    def __init__(self, key: str, /, **values: object) -> None:
        self.phrase = Phrase(f"error.{key}", **values)
        super().__init__(key)

    def __str__(self) -> str:
        return Style().show(self.phrase)


class DataError(UserError):
    """The data cannot give an answer."""


class UsageError(UserError):
    """The request is wrong, whatever the data."""

    status = 2
