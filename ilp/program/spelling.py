"""Names as a file of triples spells them, in goals and in rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from unicodedata import normalize

from ilp.formats.tables.cells import name_term
from ilp.logic.printer import format_atom, format_term
from ilp.logic.terms import Predicate, Term
from ilp.program.program import Program
from ilp.task.background import Background

_VARIABLE = re.compile(r"_|[A-Z]")
_PROLOG_ARGUMENT = re.compile(r"[A-Za-z_]\w*|'.*'|.*[])]|-?(?:0|[1-9]\d*)(?:\.\d+)?")
_QUOTED_DIGITS = re.compile(r"'([0-9][0-9.]*)'(?![(/]|\)/)")
_QUOTED_OR_COMMENT = re.compile(rf"{_QUOTED_DIGITS.pattern}|'(?:[^'\\]|\\.)*'|%[^\n]*")


def read_spelled_goal(goal: str, background: Background, relations: Iterable[Predicate]) -> Term:
    """The goal as a term. Its relation and entities may lack the quotes that Prolog would need."""
    text = normalize("NFC", goal).strip().removesuffix(".")
    names = [each.name for each in relations if each.arity == 2]
    for name in sorted(names, key=len, reverse=True):
        for spelling in (name, format_atom(name)):
            if text.startswith(f"{spelling}(") and text.endswith(")"):
                arguments = _arguments(text[len(spelling) + 1 : -1], background)
                return background.engine.read_term(f"{format_atom(name)}({arguments})")
    return background.engine.read_term(normalize("NFC", goal))


def _arguments(text: str, background: Background) -> str:
    """Two arguments as Prolog. A name may hold a comma, so they are split where most are entities."""

    def entity(name: str) -> Term | None:
        spellings = (name, name_term(name))
        return next((each for each in spellings if background.symbols.find(each) is not None), None)

    def splits() -> Iterator[tuple[str, str]]:
        for comma in re.finditer(",", text):
            yield text[: comma.start()].strip(), text[comma.end() :].strip()

    def entities(pair: tuple[str, str]) -> int:
        return sum(entity(name) is not None for name in pair)

    pair = max(splits(), key=entities, default=None)
    if pair is None or (text.count(",") > 1 and not entities(pair)):
        return text
    written = []
    for name, other in (pair, pair[::-1]):
        is_other_given = entity(other) is not None and not _VARIABLE.fullmatch(other)
        if name == "_" or (_VARIABLE.fullmatch(name) and is_other_given):
            written.append(name)
        elif (found := entity(name)) is not None:
            written.append(f"({format_term(found)})")
        else:
            written.append(name if _PROLOG_ARGUMENT.fullmatch(name) else format_atom(name))
    return ",".join(written)


def with_numbers_unquoted(program: Program, background: Background) -> Program:
    """The program with `12` for `'12'`, where untyped facts have only the number.

    Stored rules name entities in that way if their graph had words among its numbers.
    """
    if not background.is_untyped or not _QUOTED_DIGITS.search(program.text):
        return program
    find = background.symbols.find

    def unquoted(token: re.Match[str]) -> str:
        is_number = token[1] and find(token[1]) is None and find(name_term(token[1])) is not None
        return token[1] if is_number else token[0]

    text = _QUOTED_OR_COMMENT.sub(unquoted, program.text)
    if text == program.text:
        return program
    return replace(program, text=text, clauses=tuple(background.engine.parse(text)))
