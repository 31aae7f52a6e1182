"""The one family of errors that users are shown."""

import re
from pathlib import Path

_PASSWORD_SETTING = re.compile(r"([?&]\w*password=)[^&]*", re.I)
# A password may hold any character, so it runs to the last @. A path drops one of the two slashes.
_PASSWORD_BEFORE_HOST = re.compile(r"([a-z][a-z0-9+]+:/+[^:/\s]*:).*(?=@)", re.I)


def without_password(text: str) -> str:
    """The text with stars for the password of any URL in it."""
    return _PASSWORD_BEFORE_HOST.sub(r"\1***", _PASSWORD_SETTING.sub(r"\1***", text))


class IlpError(Exception):
    """A failure with a message meant for the user."""


class InputError(IlpError, ValueError):
    """Bad input or usage, located where a place is known."""

    def __init__(self, message: str, file: str | Path | None = None, line: int | None = None) -> None:
        message = without_password(message)
        if file is not None and without_password(str(file)) != str(file):
            file = without_password(str(file))
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class EngineError(IlpError):
    """SWI-Prolog is missing, broken, or died."""
