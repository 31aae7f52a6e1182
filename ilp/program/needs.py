"""The relations that rules rely on, and which of them some new data lacks."""

from collections.abc import Iterator
from dataclasses import replace

from ilp.errors import InputError
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.program.program import Program
from ilp.task.background import Background


def with_hidden_needs(program: Program, background: Background, reader: Background) -> Program:
    """The program with a record of the needs that its clauses do not show. `reader` knows the libraries.

    They are what it calls through the background's rules, and tables named like a library predicate.
    """
    known, direct = background.predicates(), set(program.needs)
    hidden = set()
    for predicate in sorted(_reached(program, background) & known.keys() - set(program.targets)):
        if reader.engine.sees("system", predicate):
            if known[predicate].kind == "facts":
                hidden.add(predicate)
        elif predicate not in direct:
            hidden.add(predicate)
    return replace(program, relies_on=frozenset(hidden))


def check_needs(program: Program, background: Background) -> None:
    """Refuse a background that lacks what the program cannot do without."""
    known, engine = background.predicates(), background.engine
    hidden = program.relies_on & _reached(program, background) - known.keys() - program.calls.keys()
    undefined = [p for p in program.needs if p not in program.optional and not background.defines(p)]
    if undefined:  # Its directives may declare them, or load them.
        with engine.program(program.text) as module:
            undefined = [p for p in undefined if not engine.sees(module, p)]
    if missing := sorted({*hidden, *undefined}):
        raise InputError(f"the rules call {listing(missing)}, which no input defines", program.file)


def optional_notes(program: Program, background: Background) -> Iterator[str]:
    if absent := sorted(program.optional - background.predicates().keys()):
        yield f"The input lacks these rare relations, so they are taken as empty: {listing(absent)}."


def _reached(program: Program, background: Background) -> set[Predicate]:
    """What it calls, directly or through the background's rules."""
    known, needs = background.predicates(), program.needs
    return set(needs).union(*(known[each].calls for each in needs if each in known))
