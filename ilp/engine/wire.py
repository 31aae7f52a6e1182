"""Terms and arrays of ids as the text that passes through the worker's pipes."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from ilp.logic.printer import format_term
from ilp.logic.rows import Ids
from ilp.logic.terms import CONS, Real, String, Struct, Term, Var, Verbatim

BLOCK_ROWS = 256
ROWS_A_REQUEST = 400 * BLOCK_ROWS
MAX_DEPTH = 200
"""Structure nested deeper than this stays `Verbatim` text, so that no recursion over a term overflows."""

_TOKEN = re.compile(
    r"""(?P<integer>-?\d+(?![\d.r]))
      | (?P<float>-?\d+\.\d+(?:e[-+]?\d+|Inf|NaN)?)
      | (?P<variable>_\w*)
      | (?P<string>"(?:[^"\\]+|\\x[0-9a-fA-F]+\\|\\[0-7]+\\|\\.)*+")
      | (?P<rational>-?\d+r\d+)
      | (?P<name>'(?:[^'\\]+|\\x[0-9a-fA-F]+\\|\\[0-7]+\\|\\.)*+' | \{\} | [^][(){},|'"\x20]+) (?P<call>\()?
      | (?P<mark>[][(){},|])""",
    re.VERBOSE | re.ASCII,
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]+)\\|([0-7]+)\\|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))")
_CONTROLS = dict(zip("abtnvfres", "\a\b\t\n\v\f\r\x1b ", strict=True))
_PLAIN_LINES = re.compile(r"(?:[a-z]\w*+\n)*+", re.ASCII)
_PLAIN = re.compile(r"[a-z]\w*", re.ASCII)
_INTEGERS = re.compile(r"\[-?\d{1,18}(?:,-?\d{1,18})*+\]|-?\d{1,18}", re.ASCII)
_NEEDS_ESCAPE = re.compile(r"[^ -&(-\[\]-~]")
_SEPARATORS = bytes.maketrans(b"[],", b"   ")


def encode_terms(terms: Sequence[Term]) -> str:
    """The terms as a Prolog list."""
    atoms = [term for term in terms if isinstance(term, str)]
    if atoms and len(atoms) == len(terms) and not _NEEDS_ESCAPE.search("".join(atoms)):
        return "['" + "','".join(atoms) + "']"
    return format_term(tuple(terms))


def encode_goal(name: str, *args: Term, raw: str = "") -> str:
    """`name(args..., raw)`, where `raw` is Prolog text already."""
    text = ",".join([*map(format_term, args), *([raw] if raw else [])])
    return f"{name}({text})" if text else name


def pack_rows(rows: Ids, first: int = 0) -> str:
    """The rows, numbered from `first`, as the blocks that `ilp_rows:block/3` unpacks."""
    count, arity = rows.shape
    # Fourteen bits a character, among the Chinese ones, which need no escapes.
    codes = np.empty((count, arity, 2), np.int32)
    codes[..., 0], codes[..., 1] = np.divmod(rows, 1 << 14)
    text, width = (codes + 0x4E00).astype("<u2").tobytes().decode("utf-16-le"), 2 * arity
    spans = ((start, min(count, start + BLOCK_ROWS)) for start in range(0, count, BLOCK_ROWS))
    blocks = (f'packed({first + a},{b - a},{arity},"{text[a * width : b * width]}")' for a, b in spans)
    return f"[{','.join(blocks)}]"


def packed_pieces(rows: Ids) -> Iterator[str]:
    """`pack_rows` for one request after another, which keeps Prolog's stacks small."""
    for start in range(0, len(rows), ROWS_A_REQUEST):
        yield pack_rows(rows[start : start + ROWS_A_REQUEST], start)


def decode_ids(text: bytes) -> Ids:
    """All the integers in some Prolog lists, as one flat array."""
    spaced = text.translate(_SEPARATORS).strip()
    return np.fromstring(spaced, np.int32, sep=" ") if spaced else np.empty(0, np.int32)


def decode_lines(text: str) -> Sequence[Term]:
    """The ground terms that Prolog wrote canonically, one a line."""
    lines = text.split("\n")[:-1]
    return lines if _PLAIN_LINES.fullmatch(text) else [_decode_line(line) for line in lines]


def _decode_line(line: str) -> Term:
    if _PLAIN.fullmatch(line):
        return line
    if _INTEGERS.fullmatch(line):
        return tuple(map(int, line[1:-1].split(","))) if line[0] == "[" else int(line)
    return decode_term(line)


def decode_term(text: str) -> Term:
    """The term that Prolog wrote canonically. One that has no Python form, such as a dict, stays text."""
    variables: dict[str, Var] = {}
    items: list[Term] = []
    stack: list[
        tuple[str, str, list[Term], int]
    ] = []  # Each open bracket, its name, what precedes it, where.
    tails: set[int] = set()
    after_term = False
    for token in _TOKEN.finditer(text):
        kind, word = token.lastgroup, token[0]
        if kind == "mark" and word in ",|":
            if word == "|":
                tails.add(len(stack))
            after_term = False
        elif kind == "mark" and word in ")]}":
            bracket, name, outer, start = stack.pop()
            has_tail = len(stack) + 1 in tails
            if len(stack) + has_tail * len(items) >= MAX_DEPTH or (bracket == "(" and not items):
                outer.append(Verbatim(text[start : token.end()] if len(stack) <= MAX_DEPTH else ""))
            else:
                outer.append(_close(bracket, name, items, has_tail))
            tails.discard(len(stack) + 1)
            items, after_term = outer, True
        elif after_term:
            return Verbatim(text)
        elif kind in ("mark", "call"):
            stack.append((word[-1], _unquote(word[:-1]), items, token.start()))
            items = []
        else:
            items.append(
                variables.setdefault(word, Var(len(variables))) if kind == "variable" else _atomic(kind, word)
            )
            after_term = True
    return items[0]


def _close(bracket: str, name: str, items: list[Term], has_tail: bool) -> Term:
    if bracket != "[":
        return Struct(name if bracket == "(" else "{}", tuple(items))
    if not has_tail:
        return tuple(items)
    term = items.pop()
    for item in reversed(items):
        term = Struct(CONS, (item, term))
    return term


def _atomic(kind: str | None, word: str) -> Term:
    match kind:
        case "name":
            return _unquote(word)
        case "integer":  # Python refuses to parse more than 4,300 digits directly.
            return int(word) if len(word) < 600 else int(Decimal(word))
        case "float":
            return Real(re.sub(r"\d\.\d+(?=[IN])", "", word))
        case "string":
            return String(_ESCAPE.sub(_unescape, word[1:-1]))
    return Verbatim(word)


def _unquote(word: str) -> str:
    return _ESCAPE.sub(_unescape, word[1:-1]) if word.startswith("'") else word


def _unescape(found: re.Match[str]) -> str:
    if found[5]:
        return _CONTROLS.get(found[5], found[5])
    return chr(int(found[2], 8) if found[2] else int(found[1] or found[3] or found[4], 16))
