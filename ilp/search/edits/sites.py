"""The places in a program where an edit can be made: its conjunctions, and the parts of its terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ilp.logic.builtins import CONTROL, GATHERING, NEGATIONS
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjunction, conjuncts
from ilp.logic.terms import CONS, Struct, Term, Var, cons, variables
from ilp.search.edits.edit import Edit

Goals = tuple[Struct, ...]
TRUE = Struct("true")


@dataclass(frozen=True)
class Site:
    """A conjunction: the body of the clause at `place`, or one inside a negation, a branch or the like."""

    place: int
    clause: Clause
    goals: Goals
    outer: tuple[Var, ...]
    """The variables that come before it."""
    rebuilt: Callable[[Goals], Clause]
    """The clause with other goals here."""
    is_nested: bool = False
    is_new: bool = False
    """The program does not have the clause yet."""

    def edit(self, start: int, end: int, new: Sequence[Struct], choice: float = 0) -> Edit:
        """The edit that puts `new` in place of the goals from `start` up to `end`."""
        clause = self.rebuilt((*self.goals[:start], *new, *self.goals[end:]))
        return Edit(self.place, int(not self.is_new), (clause,), choice, self.goals[start:end], tuple(new))

    def known_before(self, position: int) -> tuple[Var, ...]:
        """The variables that may have a value when the goal at this position is called."""
        return tuple(dict.fromkeys((*self.outer, *_bound_by(self.goals[:position]))))

    def without(self, positions: Sequence[int]) -> Site:
        goals = tuple(goal for position, goal in enumerate(self.goals) if position not in positions)
        return Site(self.place, self.rebuilt(goals), goals, self.outer, self.rebuilt, self.is_nested)


class Subterm(NamedTuple):
    term: Term
    parent: Struct | tuple[Term, ...]
    position: int
    replaced: Callable[[Term], Struct]
    """The whole literal with another term here."""


def sites(clauses: Sequence[Clause]) -> Iterator[Site]:
    for place, clause in enumerate(clauses):
        head = tuple(dict.fromkeys(variables(clause.head)))
        yield from _with_inner(Site(place, clause, clause.body, head, partial(Clause, clause.head)))


def _with_inner(site: Site) -> Iterator[Site]:
    yield site
    for position, literal in enumerate(site.goals):
        known = site.known_before(position)
        for index in goal_places(literal):
            rebuilt = partial(_rebuilt_inside, site, position, index)
            goals = conjuncts(literal.args[index])
            yield from _with_inner(Site(site.place, site.clause, goals, known, rebuilt, is_nested=True))
            if literal.name in ("->", "*->", "forall"):
                known = tuple(dict.fromkeys((*known, *_bound_by(goals))))


def _rebuilt_inside(site: Site, position: int, index: int, goals: Goals) -> Clause:
    literal = with_argument(site.goals[position], index, conjunction(*goals) if goals else TRUE)
    return site.rebuilt((*site.goals[:position], literal, *site.goals[position + 1 :]))


def goal_places(literal: Struct) -> Sequence[int]:
    """The arguments of a literal that are goals."""
    if literal.predicate in CONTROL:
        return range(len(literal.args))
    return (1,) if literal.predicate in GATHERING else ()


def _bound_by(goals: Goals) -> Iterator[Var]:
    for goal in goals:
        if goal.predicate in GATHERING:
            yield from variables(goal.args[-1])
        elif goal.predicate not in NEGATIONS and goal.name != "forall":
            yield from variables(goal)


def subterms(literal: Struct) -> Iterator[Subterm]:
    """Every term inside the literal, outermost first, but for those in the goals that it runs."""
    goals = goal_places(literal)
    for index, arg in enumerate(literal.args):
        if index not in goals:
            yield from _below(Subterm(arg, literal, index, partial(with_argument, literal, index)))


def _below(subterm: Subterm) -> Iterator[Subterm]:
    yield subterm
    if isinstance(term := subterm.term, Struct | tuple):
        for index, part in enumerate(items_of(term)):
            yield from _below(Subterm(part, term, index, partial(_replaced_below, subterm, index)))


def _replaced_below(subterm: Subterm, index: int, new: Term) -> Struct:
    items = items_of(subterm.term)
    return subterm.replaced(with_items(subterm.term, (*items[:index], new, *items[index + 1 :])))


def items_of(term: Term) -> tuple[Term, ...]:
    """A list's items, or a compound term's arguments."""
    if isinstance(term, Struct):
        return term.args
    return term if isinstance(term, tuple) else ()


def with_items(term: Term, items: Sequence[Term]) -> Term:
    """A list or compound term like `term`, of these items."""
    if not isinstance(term, Struct):
        return tuple(items)
    return cons(*items) if term.predicate == (CONS, 2) else Struct(term.name, tuple(items))


def with_argument(literal: Struct, index: int, new: Term) -> Struct:
    return Struct(literal.name, (*literal.args[:index], new, *literal.args[index + 1 :]))


def fresh_variable(clause: Clause, offset: int = 0) -> Var:
    return Var(1 + offset + max((each.id for each in clause.variables), default=-1))
