"""What the readers share: the text of a file, the limits on input, and optional libraries."""

import difflib
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from ilp.errors import IlpError, InputError

MAX_BYTES = 2**31
MAX_CELLS = 200_000_000
MAX_COLUMNS = 20_000
MAX_ARITY = 1_000
MAX_NESTING = 200
_PACKAGES = {"arff": "liac-arff", "excel": "openpyxl", "parquet": "pyarrow", "popper": "clingo"}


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
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1e9).best()
    text = "\0" if match is None else str(match)
    if "\0" in text:
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252", source)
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


def choose(wanted: str, names: Iterable[str], kind: str, source: str | Path | None = None) -> str:
    """The name that the user means: as written, or else the only one that differs in case or spacing."""
    known = list(names)
    if wanted in known:
        return wanted
    if len(alike := [name for name in known if fold(name) == fold(wanted)]) == 1:
        return alike[0]
    near = alike or difflib.get_close_matches(wanted, known)
    hint = f"did you mean {' or '.join(near)}?" if near else f"there are: {listing(known)}"
    raise InputError(f"no {kind} is called {wanted}; {hint}", source)


def fold(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def listing(names: Iterable[object], most: int = 30) -> str:
    shown = [str(name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
