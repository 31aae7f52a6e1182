"""The types that a Soufflé program declares for the columns of its relations."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ilp.formats.text import read_text

_COMMENT_OR_STRING = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?\*/', re.S)
_INCLUDE = re.compile(r'^[ \t]*[#.]include\s+"([^"\n]+)"', re.M)
_RELATION = re.compile(r"\.decl\s+([\w?.]+(?:\s*,\s*[\w?.]+)*)\s*\(([^)]*)\)")
_TYPE = re.compile(r"\.type\s+([\w?]+)\s*(?:(?:<:|=)\s*(\[|[\w?]+(?:\.[\w?]+)*+(?!\s*\{))|)")
_OLD_TYPE = re.compile(r"\.(number|symbol)_type\s+([\w?]+)")
_FILE_NAME = re.compile(r'\.(?:input|output)\s+([\w?.]+)\s*\([^)]*\bfilename\s*=\s*"([^"]+)"')
_PRIMITIVES = ("symbol", "number", "unsigned", "float")

Types = tuple[str | None, ...]
"""For each column `symbol`, `number`, `unsigned` or `float`, or None where its type is not declared."""


def declared_types(programs: Iterable[Path]) -> dict[str, Types]:
    """The types of each relation, under its name and under the stem of any file that is named for it."""
    text = _with_includes(programs)
    # The members of a union share one primitive type, so its first member stands for it.
    parents = {name: "symbol" if parent in ("", "[") else parent for name, parent in _TYPE.findall(text)}
    parents |= {name: parent for parent, name in _OLD_TYPE.findall(text)}
    relations: dict[str, Types] = {}
    for names, columns in _RELATION.findall(text):
        types = tuple(_primitive(column.rpartition(":")[2], parents) for column in columns.split(","))
        relations |= {name.strip(): types for name in names.split(",")}
    files = {Path(file).stem: relations[name] for name, file in _FILE_NAME.findall(text) if name in relations}
    return relations | files


def unqualified(name: str) -> str:
    """The name without that of its component: `graph.edge` is declared as `edge`."""
    return name.strip().rpartition(".")[2]


def _with_includes(programs: Iterable[Path]) -> str:
    """The text of the programs and of the files that they include, without comments."""
    texts: dict[Path, str] = {}
    waiting = list(programs)
    while waiting:
        file = waiting.pop(0).resolve()
        if file not in texts and file.is_file():
            texts[file] = _COMMENT_OR_STRING.sub(lambda found: found[1] or " ", read_text(file))
            waiting += [file.parent / name for name in _INCLUDE.findall(texts[file])]
    return "\n".join(texts.values())


def _primitive(name: str, parents: Mapping[str, str]) -> str | None:
    name, seen = unqualified(name), set()
    while name in parents and name not in seen:
        seen.add(name)
        name = unqualified(parents[name])
    return name if name in _PRIMITIVES else None
