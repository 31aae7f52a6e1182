"""The edits that can be read off a program's text: a goal dropped or denied, and one symbol for another."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from ilp.language.calls import MOST_CONSTANTS, commonest
from ilp.language.prices import NEGATION, PATTERN, price_of_choice
from ilp.logic.builtins import ARITHMETIC, CONTROL, NEGATIONS
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, called_goals, conjuncts, negation
from ilp.logic.terms import CONS, Predicate, Real, Struct, Term, Var, cons, variables
from ilp.search.edits.edit import Clauses, Edit
from ilp.search.edits.sites import (
    Site,
    Subterm,
    fresh_variable,
    goal_places,
    items_of,
    sites,
    subterms,
    with_items,
)
from ilp.search.problem import Problem

_LOOK_ALIKES = [
    family.split()
    for family in (
        r"< =< > >= =:= =\=",
        r"= \= == \==",
        r"= is =:=",
        r"\= =\=",
        "@< @=< @> @>=",
        r"#< #=< #> #>= #= #\=",
        "+ - * // / mod min max",
        "abs sign",
        "floor ceiling round truncate",
        "nth0 nth1",
        "min_list max_list sum_list length last",
        "min_member max_member",
        "sum max min",
        "sort msort reverse",
        "include exclude",
        "member memberchk",
        "upcase_atom downcase_atom",
        "string_upper string_lower",
        "pairs_keys pairs_values",
        "union intersection subtract",
    )
]
"""Built-in predicates and functions of which people write one for another."""
_OPERATORS = frozenset({"+", "-", "*", "//", "/", "mod"})

Choices = list[tuple[Struct, float]]
"""Literals, each with the price of choosing it."""


class Rewriter:
    """Lists the rewrites of `clauses`. They call only what the task's options allow."""

    def __init__(self, problem: Problem, clauses: Clauses, *, of_people: bool) -> None:
        """A search writes only what its language offers. Clauses `of_people` may call anything, have their
        goals in the wrong order, or be off by one.
        """
        self._task, self._language = problem.task, problem.language
        self._clauses, self._of_people = clauses, of_people
        self.callable = self._callable()
        self._constants: dict[object, dict[Term, None]] = defaultdict(dict)
        """The program's own, by where they stand."""
        self._functors: dict[Predicate, None] = {}
        for clause in clauses:
            for literal in (clause.head, *called_goals(clause.body)):
                for each in subterms(literal):
                    if items_of(each.term) and isinstance(each.term, Struct):
                        self._functors[each.term.predicate] = None
                    elif not items_of(each.term) and not isinstance(each.term, Var):
                        self._constants[_context(each)][each.term] = None

    def _callable(self) -> list[Predicate]:
        """The background that the options admit, and the program's own predicates."""
        task, language = self._task, self._language
        offered = {predicate for mode in (*language.modes, *language.unlinked) for predicate in mode.calls}
        background = [
            predicate
            for predicate, info in task.usable().items()
            if predicate in offered or (self._of_people and not info.changes_database)
            if task.bias.admits({predicate})
        ]
        own = [clause.head.predicate for clause in self._clauses]
        if task.bias.recursion is False or task.kind.is_of_rows:
            own = [predicate for predicate in own if predicate != task.target]
        return [predicate for predicate in dict.fromkeys((*background, *own)) if predicate.arity]

    def edits(self) -> Iterator[Edit]:
        """The plainest first. Those of a predicate that has many clauses, such as a table, come later."""
        sizes = Counter(clause.head.predicate for clause in self._clauses)
        where = [price_of_choice(sizes[clause.head.predicate]) for clause in self._clauses]
        yield from sorted(self._edits(), key=lambda edit: where[edit.place] + edit.choice)

    def _edits(self) -> Iterator[Edit]:
        for site in sites(self._clauses):
            if not site.is_nested:
                yield from self._of_clause(site.place, site.clause)
            for position in range(len(site.goals)):
                yield from self._of_goal(site, position)
            if self._of_people:
                yield from self._of_runs(site)

    def _of_runs(self, site: Site) -> Iterator[Edit]:
        """Each run of goals denied as a whole, and with the goal at one end moved to the other."""
        runs = [(start, end + 1) for start, end in combinations(range(len(site.goals)), 2)]
        choice = price_of_choice(len(runs))
        for start, end in runs:
            goals = site.goals[start:end]
            for moved in dict.fromkeys([(*goals[1:], goals[0]), (goals[-1], *goals[:-1])]):
                yield site.edit(start, end, moved, choice)
            if self._language.negation and CUT not in goals:
                yield site.edit(start, end, [negation(*goals)], NEGATION + choice)

    def _of_clause(self, place: int, clause: Clause) -> Iterator[Edit]:
        if sum(other.head.predicate == clause.head.predicate for other in self._clauses) > 1:
            yield Edit(place, 1, ())
        for head, choice in self._with_other_arguments(clause.head, clause):
            yield Edit(place, 1, (Clause(head, clause.body),), choice, (clause.head,), (head,))

    def _of_goal(self, site: Site, position: int) -> Iterator[Edit]:
        goal, replaced = site.goals[position], partial(site.edit, position, position + 1)
        if len(site.goals) > 1 or not site.is_nested:
            yield replaced(())
        if goal.predicate in NEGATIONS:
            yield replaced(conjuncts(goal.args[0]))
        elif goal.predicate == (";", 2):
            yield from (replaced(conjuncts(branch)) for branch in goal.args)
        if goal.predicate in CONTROL or goal == CUT:
            return
        if self._language.negation and goal.predicate not in ARITHMETIC and goal.name != "=":
            yield replaced([negation(goal)], NEGATION)
        choices = [*self._with_other_names(goal), *self._with_other_arguments(goal, site.clause)]
        yield from (replaced([other], choice) for other, choice in choices)

    def _with_other_names(self, goal: Struct) -> Choices:
        names = [] if goal.predicate in self.callable else _look_alikes(goal.name)
        if goal.name.isidentifier() or not names:
            names += [each.name for each in self.callable if each.arity == len(goal.args)]
        return _priced(Struct(name, goal.args) for name in dict.fromkeys(names) if name != goal.name)

    def _with_other_arguments(self, literal: Struct, clause: Clause) -> Choices:
        choices = [] if goal_places(literal) else _priced(_swapped(literal))
        own = [*clause.variables, fresh_variable(clause)]
        occurrences = list(variables((clause.head, *clause.body)))
        for each in subterms(literal):
            term, is_number = each.term, _is_evaluated(each)
            is_loose = isinstance(term, Var) and occurrences.count(term) == 1
            groups: list[tuple[Iterable[Term], float]] = []
            if items_of(term):
                groups += [(self._reshaped(term), 0), (own[-1:], PATTERN)]
            else:
                is_variable = isinstance(term, Var)
                groups.append((own[:-1] if is_loose else own, 0 if is_variable else PATTERN))
                groups.append((self._other_constants(each), PATTERN if is_variable else 0))
            if isinstance(term, Var) and is_number and self._of_people:
                groups.append(([Struct(sign, (term, 1)) for sign in "+-"], PATTERN))
            elif (
                isinstance(term, Var) and not (is_loose or is_number) and Predicate(CONS, 2) in self._functors
            ):
                groups.append(([(term,), *(cons(item, term) for item in own[:-1] if item != term)], PATTERN))
            for others, extra in groups:
                choices += _priced((each.replaced(other) for other in others if other != term), extra)
        return choices

    def _reshaped(self, term: Term) -> Iterator[Term]:
        """The compound term with two parts swapped, with another functor, or cut down to one part."""
        items = items_of(term)
        if isinstance(term, tuple):
            yield from (term[:index] + term[index + 1 :] for index in range(len(term)))
            yield from (with_items(term, each.args) for each in _swapped(Struct("", term), only_next=True))
            return
        assert isinstance(term, Struct)
        yield from items
        if term.name == CONS:
            yield (items[0],)
            if isinstance(rest := items[1], Struct) and rest.name == CONS:
                yield cons(rest.args[0], cons(items[0], rest.args[1]))
        else:
            names = [each.name for each in self._functors if each.arity == len(items) and each.name != CONS]
            names = [*_look_alikes(term.name), *names]
            yield from (Struct(name, items) for name in dict.fromkeys(names))
        yield from (with_items(term, each.args) for each in _swapped(term))

    def _other_constants(self, subterm: Subterm) -> Iterable[Term]:
        """Those that stand in the same place elsewhere in the program, or in the facts."""
        term, parent, background = subterm.term, subterm.parent, self._task.background
        found = dict(self._constants[_context(subterm)])
        if isinstance(term, Var):
            return found if self._task.bias.is_open else ()
        if isinstance(term, int | float):
            kind = int if isinstance(term, int) else Real
            found |= dict.fromkeys(map(kind, (term - 1, term + 1, -term, 0, 1)))
        elif isinstance(term, str):
            found |= dict.fromkeys(_look_alikes(term))
        if isinstance(parent, Struct):
            rows = None
            if parent.predicate == self._task.target:
                rows = self._task.pos.ids
            elif parent.predicate in background.predicates() and background.is_table(parent.predicate):
                rows = background.table(parent.predicate)
            if rows is not None and len(rows):
                values = np.ravel(commonest(rows[:, [subterm.position]], MOST_CONSTANTS))
                terms = (background.symbols.terms[value] for value in values)
                found |= dict.fromkeys(each for each in terms if not items_of(each))
        return found


def _priced(literals: Iterable[Struct], extra: float = 0) -> Choices:
    distinct = list(dict.fromkeys(literals))
    return [(literal, extra + price_of_choice(len(distinct))) for literal in distinct]


def _swapped(term: Struct, only_next: bool = False) -> Iterator[Struct]:
    for first, second in combinations(range(len(term.args)), 2):
        if term.args[first] != term.args[second] and (second == first + 1 or not only_next):
            args = list(term.args)
            args[first], args[second] = args[second], args[first]
            yield Struct(term.name, tuple(args))


def _look_alikes(name: str) -> list[str]:
    return [other for family in _LOOK_ALIKES if name in family for other in family if other != name]


def _context(subterm: Subterm) -> object:
    parent = subterm.parent
    return (parent.predicate, subterm.position) if isinstance(parent, Struct) else CONS


def _is_evaluated(subterm: Subterm) -> bool:
    """Whether it is an operand of arithmetic."""
    parent = subterm.parent
    if not isinstance(parent, Struct) or parent.name in ("succ", "plus"):
        return False
    if parent.name == "is":
        return subterm.position == 1
    return parent.predicate in ARITHMETIC or (parent.name in _OPERATORS and parent.name != "-")
