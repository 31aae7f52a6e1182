"""Which format some paths hold, and which files belong to it."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

from ilp.errors import InputError
from ilp.formats.example_files import example_files, holds_facts, sign_of
from ilp.formats.sources import (
    C45_SUFFIXES,
    DATABASE_SUFFIXES,
    GRAPH_PARTS,
    RDF_SUFFIXES,
    TABLE_SUFFIXES,
    Sources,
    is_database,
    suffix,
)
from ilp.formats.text import read_text

_SOUFFLE = {".facts", ".expected"}
_FORMATS = (
    {".d": "foil6", ".b": "aleph", ".f": "aleph", ".n": "aleph", ".txt": "tables", ".triples": "triples"}
    | dict.fromkeys(TABLE_SUFFIXES | C45_SUFFIXES, "tables")
    | dict.fromkeys(DATABASE_SUFFIXES, "database")
    | dict.fromkeys(RDF_SUFFIXES, "triples")
    | dict.fromkeys((*_SOUFFLE, ".dl"), "souffle")
)
_UNREAD = {".xls": "xlsx", ".ods": "xlsx", ".numbers": "xlsx", ".json": "CSV", ".jsonl": "CSV"}
_UNREAD |= dict.fromkeys((".rdf", ".owl", ".n3", ".nq", ".trig", ".jsonld"), "Turtle or N-Triples")


_URL = re.compile(r"(?P<scheme>[a-z][a-z0-9]+)(?:\+\w+)?://(?P<rest>.*)", re.I | re.S)

Input: TypeAlias = "str | os.PathLike[str]"


def detect(inputs: Sequence[Input], targets: Sequence[str] = ()) -> Sources:
    places = list(map(_place, inputs))
    urls = tuple(place for place in places if isinstance(place, str))
    files = list(dict.fromkeys(file for path in places if isinstance(path, Path) for file in _expand(path)))
    schemas = tuple(file for file in files if suffix(file) == ".sql")
    sources = _of_files([file for file in files if file not in schemas], targets)
    if not urls and not schemas:
        return sources
    if not urls and not sources.files:
        raise InputError("a .sql file only declares keys: name the tables or the database too", schemas[0])
    if sources.files and sources.format not in ("tables", "database"):
        other = (*urls, *schemas)[0]
        raise InputError(f"{sources.files[0]} and {other} are in formats that cannot be read together")
    return replace(sources, format="database", urls=urls, schemas=schemas)


def _place(given: Input) -> Path | str:
    """A path, or the URL of a server."""
    if not (isinstance(given, str) and (url := _URL.fullmatch(given))):
        return Path(given).expanduser()
    if url["scheme"].lower() in ("postgres", "postgresql"):
        return given
    if url["scheme"].lower() not in ("sqlite", "duckdb"):
        raise InputError("only URLs that start with postgresql://, sqlite:/// or duckdb:/// are read", given)
    path = Path(unquote(url["rest"].partition("?")[0].removeprefix("/"))).expanduser()
    if not path.is_file():
        raise InputError(
            "no such file; an absolute path takes four slashes, as in sqlite:////data/a.db", path
        )
    return path


def _of_files(files: Sequence[Path], targets: Sequence[str]) -> Sources:
    formats = {file: _format(file) for file in files}
    if _is_graph([file for file in files if formats[file]], targets):
        formats = {file: kind and "triples" for file, kind in formats.items()}
    data = tuple(file for file in files if formats[file])
    examples = tuple(example_files([file for file in files if not formats[file]], targets))
    programs = tuple(file for file in files if not formats[file] and file not in examples)
    kinds = {formats[file] for file in data} or {"popper"}  # plain Prolog is a Popper task with no bias
    tables = {file.with_suffix("") if suffix(file) in C45_SUFFIXES else file for file in data}
    if kinds <= {"tables", "database"} and (len(tables) > 1 or programs):
        kinds = {"database"}
    if len(kinds) > 1:
        other = next(file for file in data if formats[file] != formats[data[0]])
        raise InputError(f"{data[0]} and {other} are in formats that cannot be read together")
    if kinds != {"popper"} and (apart := [*examples, *(f for f in programs if suffix(f) == ".txt")]):
        raise InputError(f"{data[0]} and {apart[0]} are in formats that cannot be read together")
    return Sources(kinds.pop(), data, programs, examples)


def detect_held_out(inputs: Sequence[Input], targets: Sequence[str] = ()) -> Sources:
    """What rules are run on: of a folder with a training part and a test part, the test part."""
    sources = detect(inputs, targets)
    paths = [Path(given).expanduser() for given in inputs if Path(given) not in sources.schemas]
    if len(paths) > 1 or sources.urls or not paths[0].is_dir():
        return sources
    if (paths[0] / "test").is_dir() and all(file.parent.name == "train" for file in sources.paths):
        return detect([paths[0] / "test", *sources.schemas], targets)
    parts = {file.stem.lower(): file for file in sources.files}
    if (
        sources.format == "database"
        and not sources.programs
        and {"train", "test"} <= parts.keys() <= GRAPH_PARTS
    ):
        return replace(sources, format="tables", files=(parts["test"],))
    if sources.format == "database":
        return replace(sources, is_held_out=True)
    first = sources.files[0] if sources.format == "tables" else None
    if first and suffix(first) in C45_SUFFIXES and first.with_suffix(".test").is_file():
        return replace(sources, files=(first.with_suffix(".test"),))
    return sources


def _is_graph(files: Sequence[Path], targets: Sequence[str]) -> bool:
    if not files or any(suffix(file) not in (".txt", ".tsv", ".csv") for file in files):
        return False
    from ilp.formats.triples import holds_triples

    return all(holds_triples(file, targets) for file in files if file.stat().st_size or len(files) == 1)


def _format(file: Path) -> str:
    """The empty name for a Prolog program."""
    if suffix(file) in _UNREAD:
        raise InputError(f"{file.suffix} files are not read: save it as {_UNREAD[suffix(file)]}", file)
    if is_database(file):
        return "database"
    if suffix(file) in _FORMATS and not holds_facts(file):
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
    texts = [file for file in files if suffix(file) in (".pl", ".txt")]
    signed = [] if "exs.pl" in named else [file for file in texts if sign_of(file)]
    if "exs.pl" in named or "bk.pl" in named:
        return [*(named[name] for name in ("bk.pl", "exs.pl", "bias.pl") if name in named), *signed]
    if signed and (facts := [file for file in texts if file.stem.lower().endswith("facts")]):
        return [*facts, *signed]
    if {suffix(file) for file in files} >= _SOUFFLE:
        return [file for file in files if suffix(file) in _SOUFFLE]
    if parts := [file for file in files if suffix(file) == ".txt" and file.stem.lower() in GRAPH_PARTS]:
        return parts
    if rdf := [file for file in files if suffix(file) in RDF_SUFFIXES]:
        return rdf
    for endings in ({".b"}, TABLE_SUFFIXES, {".d"}, {".names"}, DATABASE_SUFFIXES, {".facts"}):
        found = [file for file in files if suffix(file) in endings]
        if len(found) == 1 or (found and endings is TABLE_SUFFIXES):
            return found
        if found:
            raise InputError(f"holds several tasks; name one: {', '.join(f.name for f in found)}", folder)
    if (folder / "train").is_dir():
        return _folder(folder / "train")
    raise InputError(
        "this folder has no bk.pl and exs.pl, Aleph .b file, tables, .facts files or train.txt: "
        "name the files to read",
        folder,
    )
