"""A hypothesis as Prolog text."""

from ilp.logic.printer import format_clause, format_predicate
from ilp.logic.terms import Predicate
from ilp.logic.theory import Hypothesis


HEADING = "% Rules for "


def emit(target: Predicate, hypothesis: Hypothesis) -> str:
    lines = [f":- table {format_predicate(target)}."] if hypothesis.tabled else []
    lines.insert(0, f"{HEADING}{target}")
    return "".join(line + "\n" for line in (*lines, *map(format_clause, hypothesis.clauses)))
