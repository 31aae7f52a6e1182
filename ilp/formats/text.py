"""What the readers share: the text of a file, the limits on input, and optional libraries."""

from importlib import import_module
from pathlib import Path
from typing import Any

from ilp.errors import IlpError, InputError

MAX_BYTES = 2**31
MAX_CELLS = 200_000_000
MAX_COLUMNS = 20_000
MAX_ARITY = 1_000
MAX_NESTING = 200
_PACKAGES = {
    "arff": "liac-arff",
    "duckdb": "duckdb",
    "excel": "openpyxl",
    "pandas": "pandas",
    "parquet": "pyarrow",
    "popper": "clingo",
    "postgres": "'psycopg[binary]'",
    "rdf": "pyoxigraph",
}


def check_size(path: Path) -> None:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
    if size > MAX_BYTES:
        raise InputError(f"is larger than the limit of {MAX_BYTES >> 30} GiB", path)


def read_text(path: Path) -> str:
    check_size(path)
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def decode(data: bytes, source: str | Path) -> str:
    """The text, with every kind of line end made a newline."""
    from bs4.dammit import UnicodeDammit

    if not data:  # The library would complain.
        return ""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or (text and decoded.contains_replacement_characters):
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252", source)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            "has a NUL character, so it is not text in UTF-8, UTF-16 or Windows-1252", source, line
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def library(module: str, extra: str) -> Any:
    """An optional dependency."""
    try:
        return import_module(module)
    except ImportError:
        package = _PACKAGES[extra]
        raise IlpError(
            f"this input needs {package}: `pip install {package}`, or the extra [{extra}]"
        ) from None
