"""Weka's ARFF. The last attribute is the class."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.tables.column_types import categories, value_column
from ilp.formats.tables.columns import Sheet, column_names
from ilp.formats.text import library, read_text
from ilp.task.column_type import NUMBERS

_ATTRIBUTE = r"""(?im)^([ \t]*@attribute)[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*(.*)"""
_DATA = re.compile(r"(?im)^([ \t]*@data\b)")
_DATE_FORMAT = re.compile(r"""date[ \t]+(?:(["'])(.+)\1|([^\s%]+))""", re.I)
_FIELDS = {"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"}
_FIELDS |= {"EEEE": "%A", "E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}
_FIELDS |= {"Z": "%z", "X": "%z", "z": "%Z"}
"""Java's, as Python writes them."""
_QUOTED_OR_EXTRA = re.compile(
    r"""(?P<quoted>'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")|[ \t]*%.*|,[ \t]*\{[\d.eE+-]+\}"""
    r"|(?P<tab>(?<=[^\s,{]) *\t[ \t]*(?=[^\s,%}]))"
)


def read_sheet(path: Path) -> Sheet:
    arff = library("arff", "arff")
    text = read_text(path)
    try:
        content = arff.loads(_plain(text))
    except arff.ArffException as error:
        line, error.line = error.line, 0
        cause = re.sub(r",? (at|in) line 0", "", str(error))
        raise InputError(cause, path, line if line > 0 else None) from None
    except (ValueError, IndexError) as error:
        raise error if isinstance(error, InputError) else InputError("is not valid ARFF", path) from None
    names = column_names([name for name, _ in content["attributes"]], path)
    cells = list(zip(*content["data"], strict=True)) or [()] * len(names)
    declared = [found[3] for found in re.finditer(_ATTRIBUTE, _DATA.split(text)[0])]
    columns = []
    for name, (_, kind), said, values in zip(names, content["attributes"], declared, cells, strict=True):
        if isinstance(kind, list):
            columns.append(value_column(name, values, categories(kind)))
        elif dated := _DATE_FORMAT.match(said):
            columns.append(value_column(name, _iso_dates(name, values, dated[2] or dated[3], path)))
        else:
            columns.append(value_column(name, values, None if kind == "STRING" else NUMBERS))
    return Sheet(path.stem, columns, path, label=names[-1])


def _iso_dates(name: str, cells: Sequence[str | None], java_format: str, path: Path) -> list[object]:
    """The cells as the declared format reads them."""

    def field(found: re.Match[str]) -> str:
        if found[0].startswith("'"):
            return found[0].strip("'") or "'"
        return _FIELDS.get(found[0]) or _FIELDS.get(found[0][0], found[0])

    python_format = re.sub(r"'[^']*'|([A-Za-z])\1*", field, java_format.replace("%", "%%"))
    has_date = re.search("%[YymbBdj]", python_format)
    read: dict[str | None, object] = {None: None}
    for cell in filter(None, dict.fromkeys(cells)):
        try:
            moment = datetime.strptime(cell, python_format)
        except (ValueError, re.error):
            raise InputError(
                f"{cell} in column {name} does not fit its format, {java_format}", path
            ) from None
        read[cell] = moment if has_date else moment.time()
    return [read.get(cell) for cell in cells]


def _plain(text: str) -> str:
    """As the library wants it. Lines keep their numbers."""
    header, *data = _DATA.split(text, maxsplit=1)
    rows = (_QUOTED_OR_EXTRA.sub(_plain_part, part) for part in data)
    return "".join([re.sub(_ATTRIBUTE, _plain_attribute, header), *rows])


def _plain_part(found: re.Match[str]) -> str:
    """The library knows no comments after a row, no weights and no tabs between values."""
    return found["quoted"] or ("," if found["tab"] else "")


def _plain_attribute(found: re.Match[str]) -> str:
    """The library knows no dates, ranges or trailing comments, and truncates fractions in an integer."""
    kind = found[3]
    if kind.startswith("{"):
        kind = re.sub(r"\}\s*%.*", "}", kind)
    elif re.match("(?i)integer|numeric|real", kind):
        kind = "numeric"
    elif re.match("(?i)date|string", kind):
        kind = "string"
    return f"{found[1]} {found[2]} {kind}"
