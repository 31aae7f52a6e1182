"""A program as Prolog text that consults with no warning."""

from collections.abc import Sequence
from itertools import count

from ilp.logic.builtins import PROTECTED, RESERVED
from ilp.logic.printer import format_atom, format_clause, format_predicate
from ilp.logic.terms import Predicate
from ilp.program.declaration import format_declaration
from ilp.program.program import Program
from ilp.task.background import Background
from ilp.task.kind import Kind
from ilp.task.task import Task

ENCODING = ":- encoding(utf8).\n"


def emit(
    program: Program,
    background: Background | None = None,
    *,
    remarks: Sequence[str] = (),
    comments: Sequence[str] = (),
) -> str:
    """The text of the rules, which suits the `background` that it will be loaded after.

    `remarks` go under the heading, and `comments` above the clauses.
    """
    lines = [f"% Rules for {_subject(program)}, learned by ilp.", *map(_comment, remarks)]
    directives = [f"table {format_predicate(each)}" for each in sorted(program.tabled - set(program.targets))]
    if program.kind is not Kind.GRAPH:
        directives[:0] = (each for t in program.targets for each in _directives(program, t, background))
    if directives:
        lines += ["", *(f":- {directive}." for directive in directives)]
    for clause, comment in zip(program.clauses, comments or [""] * len(program.clauses), strict=True):
        if comment:
            lines += ["", _comment(comment)]
        lines.append(format_clause(clause))
    if program.optional:
        lines += ["", "% These have so few facts that other data may have none."]
    for each in sorted(program.optional):
        goal = call_pattern(each, "_" * each.arity)
        lines.append(f":- predicate_property({goal}, defined) -> true ; dynamic({format_predicate(each)}).")
    lines += ["", "% What ilp needs to know when it reads this file. It does nothing in Prolog."]
    return "\n".join([*lines, format_declaration(program), ""])


def trial_text(program: Program) -> tuple[str, Predicate]:
    """Text to run while a search goes on, and the target's name in it: its own may be that of a built-in."""
    trial = program.renaming_target("theory on trial")
    lines = [f":- table {format_predicate(predicate)}." for predicate in sorted(trial.tabled)]
    return "\n".join([*lines, *map(format_clause, trial.clauses), ""]), trial.target


def declare_encoding(text: str) -> str:
    """Without the directive, `swipl` reads a file in the encoding of the locale."""
    return text if text.isascii() or text.startswith(ENCODING) else ENCODING + text


def call_pattern(predicate: Predicate, args: Sequence[str]) -> str:
    return format_atom(predicate.name) + (f"({','.join(args)})" if args else "")


def emitted_name(task: Task) -> Predicate:
    """The target, or another name where redefining a built-in would break Prolog or the background."""
    target, predicates = task.target, task.background.predicates()
    is_called = target not in predicates and any(target in info.calls for info in predicates.values())
    if target not in RESERVED and not (is_called and task.background.defines(target)):
        return target
    stem = f"learned_{target.name}" if target.name.isidentifier() else "learned"
    names = (Predicate(stem + (f"_{n}" if n > 1 else ""), target.arity) for n in count(1))
    return next(name for name in names if name not in predicates)


def _subject(program: Program) -> str:
    if program.kind is Kind.GRAPH:
        return "a graph's missing facts"
    return ", ".join(f"{format_atom(target.name)}/{target.arity}" for target in program.targets)


def _directives(program: Program, target: Predicate, background: Background | None) -> list[str]:
    uses = background.engine.ask("ilp_measure", "name_uses", *target).result if background else ("operator",)
    indicator = (
        format_predicate(target) if "operator" in uses else f"{format_atom(target.name)}/{target.arity}"
    )
    directives = []
    if "imported" in uses or target in PROTECTED:
        directives.append(f"redefine_system_predicate({call_pattern(target, '_' * target.arity)})")
    if target not in program.calls:
        directives.append(f"dynamic({indicator})")
    elif target in program.tabled:
        directives.append(f"table {indicator}")
    return directives


def _comment(text: str) -> str:
    return "\n".join(f"% {line}".rstrip() for line in text.splitlines() or [""])
