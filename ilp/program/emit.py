"""A hypothesis as Prolog text that consults with no warning. Nothing here needs Prolog."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import count

from ilp.logic.builtins import PROTECTED
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_atom, format_clause, format_predicate
from ilp.logic.terms import Predicate
from ilp.program.theory import Hypothesis

HEADING = "% Rules for "


def emit(
    target: Predicate,
    hypothesis: Hypothesis,
    *,
    remarks: Sequence[str] = (),
    comments: Sequence[str] = (),
    imported: bool = False,
    operator: bool = True,
) -> str:
    """`remarks` go under the heading and `comments` beside the clauses.

    `imported` says that the background has taken a predicate of the target's name from a library, and
    `operator` that the name may be one.
    """
    plain = f"{format_atom(target.name)}/{target.arity}"
    indicator = format_predicate(target) if operator else plain
    lines = [f"{HEADING}{plain}, learned by ilp.", *map(_comment, remarks)]
    directives = []
    if imported or target in PROTECTED:
        directives.append(f"redefine_system_predicate({call_pattern(target, '_' * target.arity)})")
    if not any(clause.head.predicate == target for clause in hypothesis.clauses):
        directives.append(f"dynamic({indicator})")
    elif hypothesis.tabled:
        directives.append(f"table {indicator}")
    lines += [""] * bool(directives) + [f":- {directive}." for directive in directives]
    for clause, comment in zip(hypothesis.clauses, comments or [""] * len(hypothesis.clauses), strict=True):
        lines += ["", _comment(comment)] * bool(comment) + [format_clause(clause)]
    return "\n".join(lines) + "\n"


def declare_encoding(text: str) -> str:
    """Without the directive, `swipl` reads a file in the encoding of the locale."""
    directive = ":- encoding(utf8).\n"
    return text if text.isascii() or text.startswith(directive) else directive + text


def call_pattern(predicate: Predicate, args: Sequence[str]) -> str:
    return format_atom(predicate.name) + (f"({','.join(args)})" if args else "")


def grouped(hypothesis: Hypothesis) -> Hypothesis:
    """Each predicate's clauses together, as `swipl` wants them, and otherwise in their order."""
    predicates = list(dict.fromkeys(clause.head.predicate for clause in hypothesis.clauses))
    clauses = sorted(hypothesis.clauses, key=lambda clause: predicates.index(clause.head.predicate))
    return replace(hypothesis, clauses=tuple(clauses))


def substitute_name(target: Predicate, taken: Container[Predicate] = ()) -> Predicate:
    """What to call a target whose own name cannot be used."""
    stem = f"learned_{target.name}" if target.name.isidentifier() else "learned"
    names = (Predicate(stem + (f"_{n}" if n > 1 else ""), target.arity) for n in count(1))
    return next(name for name in names if name not in taken)


def renamed(hypothesis: Hypothesis, old: Predicate, new: Predicate) -> Hypothesis:
    if old.name.isidentifier():
        clauses = [clause.renaming(old, new.name) for clause in hypothesis.clauses]
    else:  # The search's own tests keep their meaning, even where the target has the name of one.
        clauses = [Clause(clause.renaming(old, new.name).head, clause.body) for clause in hypothesis.clauses]
    return replace(hypothesis, clauses=tuple(clauses))


def _comment(text: str) -> str:
    return "\n".join(f"% {line}" for line in text.splitlines())
