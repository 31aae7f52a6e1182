"""Weka's ARFF. The last attribute is the class."""

import re
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.tables.column_types import categories, value_column
from ilp.formats.tables.columns import Sheet, column_names
from ilp.formats.text import library, read_text
from ilp.task.column_type import NUMBERS

_ATTRIBUTE = r"""(?im)^([ \t]*@attribute)[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*(.*)"""
_QUOTED_OR_EXTRA = re.compile(
    r"""(?P<quoted>'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")|[ \t]*%.*|,[ \t]*\{[\d.eE+-]+\}"""
    r"|(?P<tab>(?<=[^\s,{]) *\t[ \t]*(?=[^\s,%}]))"
)


def read_sheet(path: Path) -> Sheet:
    arff = library("arff", "arff")
    try:
        content = arff.loads(_plain(read_text(path)))
    except arff.ArffException as error:
        line, error.line = error.line, 0
        cause = re.sub(r",? (at|in) line 0", "", str(error))
        raise InputError(cause, path, line if line > 0 else None) from None
    except (ValueError, IndexError) as error:
        raise error if isinstance(error, InputError) else InputError("is not valid ARFF", path) from None
    names = column_names([name for name, _ in content["attributes"]], path)
    cells = list(zip(*content["data"], strict=True)) or [()] * len(names)
    columns = [
        value_column(
            name,
            values,
            categories(kind) if isinstance(kind, list) else None if kind == "STRING" else NUMBERS,
        )
        for name, (_, kind), values in zip(names, content["attributes"], cells, strict=True)
    ]
    return Sheet(path.stem, columns, path, label=names[-1])


def _plain(text: str) -> str:
    """As the library wants it. Lines keep their numbers."""
    header, *data = re.split(r"(?im)^([ \t]*@data\b)", text, maxsplit=1)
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
