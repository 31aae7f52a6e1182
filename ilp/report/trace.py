"""Events as the lines of `--trace`."""

from collections.abc import Iterator

from ilp.logic.clauses import Clause
from ilp.logic.goals import is_negation
from ilp.logic.printer import format_clause, format_term
from ilp.logic.terms import Var, variables
from ilp.work.events import ClauseFound, Event, Notice, Progress, Step


def trace_lines(event: Event) -> Iterator[str]:
    if isinstance(event, Step):
        yield f"Refining {clause_text(event.clause)}, which covers {event.pos}+ {event.neg}-"
        yield f"  {'gain':>9} {'pos':>7} {'neg':>7}"
        for rank, candidate in enumerate(event.candidates):
            figures = f"{candidate.gain:9.2f} {candidate.pos:7} {candidate.neg:7}"
            yield f"{' ' if rank else '*'} {figures}  {addition_text(event.clause, candidate.clause)}"
    elif isinstance(event, ClauseFound):
        yield f"Found {format_clause(event.clause)}"
        yield f"  It covers {event.pos}+ {event.neg}-, leaving {event.remaining}+."
        yield ""
    elif isinstance(event, Progress):
        yield event.message
    elif not isinstance(event, Notice):  # the summary has those
        yield str(event)


def _names(clause: Clause) -> dict[Var, str]:
    """Unlike the printer's, these stay the same as the clause grows."""
    binders = (clause.head, *(literal for literal in clause.body if not is_negation(literal)))
    uses = list(variables((clause.head, *clause.body)))
    named = dict.fromkeys((*variables(binders), *(v for v in uses if uses.count(v) > 1)))
    letters = {v: chr(ord("A") + n % 26) + str(n // 26 or "") for n, v in enumerate(named)}
    return dict.fromkeys(uses, "_") | letters


def _body(clause: Clause, start: int = 0) -> str:
    names = _names(clause)
    return ", ".join(format_term(literal, names) for literal in clause.body[start:])


def clause_text(clause: Clause) -> str:
    return format_term(clause.head, _names(clause)) + (f" :- {_body(clause)}" if clause.body else "")


def addition_text(clause: Clause, refined: Clause) -> str:
    """The new literals, or the whole clause where the refinement changed more than its end."""
    size = len(clause.body)
    extends = refined.head == clause.head and refined.body[:size] == clause.body
    return (extends and _body(refined, size)) or clause_text(refined)
