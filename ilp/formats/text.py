"""What the readers share: the text of a file, the limits on input, and optional libraries."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

from ilp.errors import IlpError, InputError

MAX_BYTES = 2**31
MAX_CELLS = 200_000_000
MAX_COLUMNS = 20_000
MAX_ARITY = 1_000
MAX_NESTING = 200
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
"""The last reads any bytes, so the library never asks a detector that happens to be installed."""
_UTF8_CHARACTERS = re.compile(
    rb"[\xc2-\xc5][\x80-\xbf]|(?:[\xc6-\xdf][\x80-\xbf]){2}|[\xe0-\xf4](?!\xa0)[\x80-\xbf]{2}"
)
"""Those that no writer of Windows-1252 would mean, as `Ã¼` for `ü`."""
_PACKAGES = {
    "arff": "liac-arff",
    "duckdb": "duckdb",
    "excel": "openpyxl",
    "pandas": "pandas",
    "parquet": "pyarrow",
    "popper": "clingo",
    "postgres": "'psycopg[binary]'",
    "rdf": "pyoxigraph",
    "spark": "pyspark",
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
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding
    if encoding == "latin-1" or (encoding == "windows-1252" and _UTF8_CHARACTERS.search(data)):
        before = data.decode(errors="replace").partition("\ufffd")[0]
        raise InputError(
            "has a byte that is not UTF-8, and the file is not text in UTF-16 or Windows-1252 either: "
            "mend this line, and save it as UTF-8",
            source,
            len(re.split(r"\r\n?|\n", before)),
        )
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
