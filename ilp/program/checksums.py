"""The keys under which a rules file holds what is known of each clause.

Stored files rely on them, so the text that is summed must never change. It is how format 2 printed a clause.
"""

from collections.abc import Mapping
from zlib import crc32

from ilp.logic.clauses import Clause
from ilp.logic.goals import conjuncts
from ilp.logic.printer import format_term, variable_names
from ilp.logic.terms import Struct, Var

_WIDTH = 100


def checksum(*clauses: Clause) -> str:
    """A short key for the clauses, whatever their variables are called and however they are laid out."""
    return f"c{crc32(''.join(_text(clause.bare()) for clause in clauses).encode()) >> 8:06x}"


def _text(clause: Clause) -> str:
    names = variable_names(clause)
    head, *body = (format_term(each, names) for each in (clause.head, *clause.body))
    line = f"{head} :- {', '.join(body)}." if body else f"{head}."
    if len(line) <= _WIDTH or not body:
        return line
    pairs = zip(clause.body, body, strict=True)
    lines = (text if len(text) + 5 <= _WIDTH else _spread(goal, names) or text for goal, text in pairs)
    return f"{head} :-\n    " + ",\n    ".join(lines) + "."


def _spread(literal: Struct, names: Mapping[Var, str]) -> str | None:
    if literal.predicate == ("once", 1) and len(goals := conjuncts(literal.args[0])) > 1:
        return "once(( " + ",\n           ".join(format_term(goal, names) for goal in goals) + " ))"
    if literal.predicate != ("aggregate_all", 3) or len(goals := conjuncts(literal.args[1])) < 2:
        return None
    template, result = (format_term(arg, names) for arg in literal.args[::2])
    inner = ",\n          ".join(format_term(goal, names) for goal in goals)
    return f"aggregate_all({template},\n        ( {inner} ),\n        {result})"
