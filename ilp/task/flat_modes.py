"""Modes with terms inside, such as `+list = [-item|-list]` and `not(red(+thing))`.

The search knows only flat modes, with one variable or constant to a place. So each of these becomes a flat
mode of a hidden predicate, which stands for the real goal until the rules are printed.
"""

from collections.abc import Iterable

from ilp.logic.clauses import Clause, folded, rename
from ilp.logic.goals import CUT, map_goals
from ilp.logic.printer import format_term
from ilp.logic.subsumption import match
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.task.bias import Marker, Mode


def flat_mode(goal: Struct, places: list[tuple[Marker, str | None]], recall: int | None) -> Mode:
    """The mode for `goal`, in which `Var(n)` stands at the nth of `places`."""
    markers, types = tuple(marker for marker, _ in places), tuple(name for _, name in places)
    args = tuple(map(Var, range(len(places))))
    if goal.args == args:
        return Mode(goal.name, markers, types, recall)
    # Prolog keeps names that start with $ out of the background's own predicates.
    name = "$" + format_term(goal, {var: f"V{var.id}" for var in variables(goal)})
    return Mode(name, markers, types, recall, Clause(Struct(name, args), (goal,)))


def written_out(mode: Mode, places: Iterable[Term]) -> Struct:
    """The goal that the mode stands for, with these terms at its places."""
    if mode.meaning is None:
        return Struct(mode.name, tuple(places))
    return rename(mode.meaning.body[0], dict(zip(map(Var, range(len(mode.markers))), places, strict=True)))


def unflattened(clause: Clause, modes: Iterable[Mode]) -> Clause:
    """The clause with the real goal in place of each hidden predicate."""
    hidden = {mode.predicate: mode for mode in modes if mode.meaning}
    if clause.calls.isdisjoint(hidden):
        return clause

    def real(goal: Struct) -> Struct:
        return written_out(hidden[goal.predicate], goal.args) if goal.predicate in hidden else goal

    clause = Clause(clause.head, tuple(map_goals(literal, real) for literal in clause.body))
    return clause if CUT in clause.body else folded(clause)


def flattened(clause: Clause, modes: Iterable[Mode]) -> Clause:
    """The reverse of `unflattened`, for the literals that are written just as a mode has them."""
    meanings = [mode.meaning for mode in modes if mode.meaning]

    def hidden(literal: Struct) -> Struct:
        for meaning in meanings:
            if (bindings := match(meaning.body[0], literal, {})) is not None:
                return rename(meaning.head, bindings)
        return literal

    return Clause(clause.head, tuple(map(hidden, clause.body)))
