"""The one family of errors that users are shown."""

from pathlib import Path


class IlpError(Exception):
    """A failure with a message meant for the user."""


class InputError(IlpError, ValueError):
    """Bad input or usage, located where a place is known."""

    def __init__(self, message: str, file: str | Path | None = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class EngineError(IlpError):
    """SWI-Prolog is missing, broken, or died."""
