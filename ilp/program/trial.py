"""A theory as text that Prolog can run while the search goes on."""

from collections.abc import Iterable

from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause, format_predicate
from ilp.logic.terms import Predicate


def trial_program(clauses: Iterable[Clause], target: Predicate, tabled: bool) -> tuple[str, Predicate]:
    """The text, and the name that the target has in it: its own may be that of a built-in."""
    trial = Predicate("theory on trial", target.arity)
    lines = [f":- table {format_predicate(trial)}."] if tabled else []
    lines += [format_clause(each.renaming(target, trial.name)) for each in clauses]
    return "\n".join([*lines, ""]), trial
