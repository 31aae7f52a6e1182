"""Which format some paths hold, and which files belong to it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.sources import C45_SUFFIXES, GRAPH_PARTS, SQLITE_SUFFIXES, TABLE_SUFFIXES, Sources, suffix
from ilp.formats.text import read_text

_FORMATS = (
    {".d": "foil6", ".b": "aleph", ".f": "aleph", ".n": "aleph", ".txt": "tables", ".triples": "triples"}
    | dict.fromkeys(TABLE_SUFFIXES | C45_SUFFIXES, "tables")
    | dict.fromkeys(SQLITE_SUFFIXES, "database")
)
_UNREAD = {".xls": "xlsx", ".ods": "xlsx", ".numbers": "xlsx", ".json": "CSV", ".jsonl": "CSV"}


def detect(paths: Sequence[Path], targets: Sequence[str] = ()) -> Sources:
    files = list(dict.fromkeys(file for path in paths for file in _expand(path)))
    formats = {file: _format(file) for file in files}
    if _is_graph([file for file in files if formats[file]], targets):
        formats = {file: kind and "triples" for file, kind in formats.items()}
    data = tuple(file for file in files if formats[file])
    programs = tuple(file for file in files if not formats[file])
    kinds = {formats[file] for file in data} or {"popper"}  # plain Prolog is a Popper task with no bias
    tables = {file.with_suffix("") if suffix(file) in C45_SUFFIXES else file for file in data}
    if kinds <= {"tables", "database"} and (len(tables) > 1 or programs):
        kinds = {"database"}
    if len(kinds) > 1:
        other = next(file for file in data if formats[file] != formats[data[0]])
        raise InputError(f"{data[0]} and {other} are in formats that cannot be read together")
    return Sources(kinds.pop(), data, programs)


def _is_graph(files: Sequence[Path], targets: Sequence[str]) -> bool:
    if not files or any(suffix(file) not in (".txt", ".tsv", ".csv") for file in files):
        return False
    from ilp.formats.triples import holds_triples

    return all(holds_triples(file, targets) for file in files if file.stat().st_size or len(files) == 1)


def _format(file: Path) -> str:
    """The empty name for a Prolog program."""
    if suffix(file) in _UNREAD:
        raise InputError(f"{file.suffix} files are not read: save it as {_UNREAD[suffix(file)]}", file)
    if suffix(file) in _FORMATS:
        return _FORMATS[suffix(file)]
    is_bias = "bias" in file.stem.lower() or suffix(file) == ".lp"
    return "popper" if is_bias and re.search(r"^[^%\n]*\b(head|body)_pred\(", read_text(file), re.M) else ""


def _expand(path: Path) -> list[Path]:
    if os.path.isdir(path):
        return _folder(path)
    if os.path.exists(path):
        return [path]
    for ending in (".b", ".names", ".pl"):
        if os.path.isfile(file := Path(f"{path}{ending}")):
            return [file]
    raise InputError("no such file or folder", path)


def _folder(folder: Path) -> list[Path]:
    try:
        files = sorted(f for f in folder.iterdir() if f.is_file() and not f.name.startswith((".", "~$")))
    except OSError as error:
        raise InputError(error.strerror or str(error), folder) from None
    named = {file.name.lower(): file for file in files}
    if "exs.pl" in named or "bk.pl" in named:
        return [named[name] for name in ("bk.pl", "exs.pl", "bias.pl") if name in named]
    if parts := [file for file in files if suffix(file) == ".txt" and file.stem.lower() in GRAPH_PARTS]:
        return parts
    for endings in ({".b"}, TABLE_SUFFIXES, {".d"}, {".names"}, SQLITE_SUFFIXES):
        found = [file for file in files if suffix(file) in endings]
        if len(found) == 1 or (found and endings is TABLE_SUFFIXES):
            return found
        if found:
            raise InputError(f"holds several tasks; name one: {', '.join(f.name for f in found)}", folder)
    raise InputError(
        "this folder has no bk.pl and exs.pl, Aleph .b file, tables or train.txt: name the files to read",
        folder,
    )
