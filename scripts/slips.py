"""Slips that people make in Prolog, drawn at random. They share no code with the edits that mend them."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from ilp.logic.builtins import CONTROL
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, conjunction, conjuncts, is_negation, negation
from ilp.logic.rows import Rows
from ilp.logic.terms import CONS, Real, Struct, Term, Var, cons
from ilp.task.task import Task

COMPARISONS = ["<", "=<", ">", ">="]
OPERATORS = ["+", "-", "*"]
Program = list[Clause]


class Slips:
    """Each method in `KINDS` lists every program that has one slip of its kind."""

    KINDS = (
        "constant",
        "comparison",
        "operator",
        "predicate",
        "variable",
        "argument_order",
        "negation",
        "missing_goal",
        "extra_goal",
        "missing_clause",
        "extra_clause",
    )

    def __init__(self, clauses: Program, task: Task, rng: Random) -> None:
        self.clauses, self.task, self.rng = clauses, task, rng
        self.background = list(task.usable())

    def drawn(self) -> Iterator[tuple[str, Program]]:
        """The kinds in a random order, and a few slips of each."""
        for kind in self.rng.sample(self.KINDS, len(self.KINDS)):
            found = [each for each in getattr(self, kind)() if each != self.clauses]
            yield from ((kind, each) for each in self.rng.sample(found, min(len(found), 4)))

    def constant(self) -> Iterator[Program]:
        def others(term: Term, parent: Term, place: int, _: Clause) -> Sequence[Term]:
            if isinstance(term, int):
                step = max(1, round(abs(term) * self.rng.uniform(0.1, 0.5)))
                return [term + step, term - step]
            if isinstance(term, float):
                return [Real(round(term * self.rng.uniform(0.5, 1.5), 2))]
            return self._column(parent, place) if isinstance(term, str) else []

        return self._in_terms(others)

    def comparison(self) -> Iterator[Program]:
        return self._in_goals(lambda goal, _: [[each] for each in _renamed(goal, COMPARISONS)])

    def operator(self) -> Iterator[Program]:
        return self._in_terms(lambda term, *_: _renamed(term, OPERATORS))

    def predicate(self) -> Iterator[Program]:
        known = [*self.background, *(clause.head.predicate for clause in self.clauses)]

        def others(goal: Struct, _: Clause) -> list[list[Struct]]:
            alike = [each.name for each in dict.fromkeys(known) if each.arity == len(goal.args)]
            return [[Struct(name, goal.args)] for name in alike] if goal.predicate in known else []

        return self._in_goals(others)

    def variable(self) -> Iterator[Program]:
        def others(term: Term, _: Term, __: int, clause: Clause) -> Sequence[Term]:
            return [each for each in clause.variables if each.name] if isinstance(term, Var) else []

        return self._in_terms(others)

    def argument_order(self) -> Iterator[Program]:
        def swaps(goal: Struct, _: Clause) -> Iterator[list[Struct]]:
            for second in range(len(goal.args) if goal.predicate not in CONTROL else 0):
                for first in range(second):
                    args = list(goal.args)
                    args[first], args[second] = args[second], args[first]
                    yield [Struct(goal.name, tuple(args))]

        return self._in_goals(swaps)

    def negation(self) -> Iterator[Program]:
        return self._in_goals(
            lambda goal, _: [conjuncts(goal.args[0]) if is_negation(goal) else [negation(goal)]]
        )

    def missing_goal(self) -> Iterator[Program]:
        return self._in_goals(lambda *_: [[]])

    def extra_goal(self) -> Iterator[Program]:
        for place, clause in enumerate(self.clauses):
            for goal in self._random_goals(clause):
                yield self._with(place, Clause(clause.head, (*clause.body, goal)))

    def missing_clause(self) -> Iterator[Program]:
        for place, clause in enumerate(self.clauses):
            if sum(each.head.predicate == clause.head.predicate for each in self.clauses) > 1:
                yield self._with(place)

    def extra_clause(self) -> Iterator[Program]:
        """A clause's head, with the first of its goals and another."""
        for place, clause in enumerate(self.clauses):
            start = Clause(clause.head, clause.body[:1])
            for goal in self._random_goals(start):
                yield self._with(place, clause, Clause(start.head, (*start.body, goal)))

    def _random_goals(self, clause: Clause) -> Iterator[Struct]:
        """Calls of the background on the clause's variables."""
        own = [each for each in clause.variables if each.name]
        for predicate in self.background:
            if 0 < predicate.arity <= len(own):
                yield Struct(predicate.name, tuple(self.rng.sample(own, predicate.arity)))

    def _column(self, parent: Term, place: int) -> list[Term]:
        """The other names that stand at this place, in the facts, the examples or the program."""
        if not isinstance(parent, Struct):
            return []
        background, rows = self.task.background, []
        if parent.predicate == self.task.target:
            rows = list(self.task.pos)
        elif parent.predicate in self.background and background.is_table(parent.predicate):
            rows = list(Rows(background.table(parent.predicate), background.symbols))
        goals = (goal for clause in self.clauses for goal in (clause.head, *called_goals(clause.body)))
        rows += [goal.args for goal in goals if goal.predicate == parent.predicate]
        return sorted({row[place] for row in rows if isinstance(row[place], str)})

    def _with(self, place: int, *clauses: Clause) -> Program:
        return [*self.clauses[:place], *clauses, *self.clauses[place + 1 :]]

    def _in_goals(self, others: Callable) -> Iterator[Program]:
        """Each goal, inside negations too, replaced by each list of goals that `others` gives."""

        def bodies(goals: tuple[Struct, ...], clause: Clause) -> Iterator[tuple[Struct, ...]]:
            for place, goal in enumerate(goals):
                inner = bodies(conjuncts(goal.args[0]), clause) if is_negation(goal) else ()
                for new in (
                    *others(goal, clause),
                    *([Struct(goal.name, (conjunction(*b),))] for b in inner if b),
                ):
                    yield (*goals[:place], *new, *goals[place + 1 :])

        for place, clause in enumerate(self.clauses):
            yield from (self._with(place, Clause(clause.head, body)) for body in bodies(clause.body, clause))

    def _in_terms(self, others: Callable) -> Iterator[Program]:
        """Each term of each clause replaced by each that `others` gives."""

        def changed(term: Term, clause: Clause) -> Iterator[Term]:
            parts = term.args if isinstance(term, Struct) else term if isinstance(term, tuple) else ()
            for place, part in enumerate(parts):
                for new in (*others(part, term, place, clause), *changed(part, clause)):
                    args = (*parts[:place], new, *parts[place + 1 :])
                    if isinstance(term, tuple):
                        yield args
                    else:
                        yield cons(*args) if term.name == CONS else Struct(term.name, args)

        for place, clause in enumerate(self.clauses):
            for head, *body in changed((clause.head, *clause.body), clause):
                yield self._with(place, Clause(head, tuple(body)))


def _renamed(term: Term, family: list[str]) -> list[Struct]:
    is_one = isinstance(term, Struct) and term.name in family and len(term.args) == 2
    return [Struct(name, term.args) for name in family] if is_one else []
