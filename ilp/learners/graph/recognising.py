"""The reverse of writing weighted rules: from clauses back to paths, named rules and tests of one end."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ilp.learners.graph.edges import Edges
from ilp.learners.graph.rules import SAME, LabelPath, Named, Pattern, edge_pattern, path_pattern
from ilp.logic.builtins import NOT_IDENTICAL
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, conjuncts
from ilp.logic.rows import Symbols
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.program.ranker import HELPER_PREFIX, defined_for


class UnknownFormError(Exception):
    """A clause is not as the learner writes it, so only Prolog can say what it means."""


class Rule(NamedTuple):
    body: LabelPath | Named
    number: int
    precision: float
    points: float


class EndTest(NamedTuple):
    """The end has an edge with the label, or is the entity. With neither, it always holds."""

    points: float
    label: int | None = None
    entity: int | None = None


class Recognised(NamedTuple):
    """In the order of the clauses."""

    rules: list[Rule]
    ends: tuple[list[EndTest], list[EndTest]]
    ceiling: float


class Recogniser:
    def __init__(self, clauses: Mapping[Predicate, Sequence[Clause]], edges: Edges, symbols: Symbols) -> None:
        self._clauses, self._edges, self._symbols = clauses, edges, symbols

    def of(self, relation: Predicate) -> Recognised:
        defined = defined_for(relation)
        scorers, rules, subjects, objects = (self._clauses.get(each, ()) for each in defined)
        if not (rules and subjects and objects):
            raise UnknownFormError
        found = list(map(self._rule, rules))
        if min(len({each.body for each in found}), len({each.number for each in found})) < len(found):
            raise UnknownFormError
        own = self._label(relation)
        ends = [self._test(each, own) for each in subjects], [self._test(each, own ^ 1) for each in objects]
        return Recognised(found, ends, _ceiling(scorers, [each.name for each in defined[1:]]))

    def _rule(self, clause: Clause) -> Rule:
        identity, subject, object_, precision, points = clause.head.args
        if isinstance(precision, int | float) and isinstance(points, int | float):
            match identity:
                case Struct("path", (int(number),)):
                    return Rule(self._path(subject, object_, clause.body), number, precision, points)
                case Struct("named", (int(number),)):
                    return Rule(self._named(subject, object_, clause.body), number, precision, points)
        raise UnknownFormError

    def _path(self, subject: Term, object_: Term, body: Sequence[Struct]) -> LabelPath:
        labels, reached = [], subject
        for goal in called_goals(body):
            if goal.predicate != NOT_IDENTICAL:
                label, reached = self._step(goal, reached)
                labels.append(label)
        if not labels:
            raise UnknownFormError
        _check(Pattern((subject, object_), tuple(body)), path_pattern(tuple(labels), self._edges))
        return tuple(labels)

    def _named(self, subject: Term, object_: Term, body: Sequence[Struct]) -> Named:
        end = int(isinstance(subject, Var))
        other, named = (subject, object_) if end else (object_, subject)
        if len(body) != 1 or not isinstance(other, Var):
            raise UnknownFormError
        label, far_end = self._step(body[0], other)
        return Named(end, SAME if named == other else self._entity(named), label, self._entity(far_end))

    def _test(self, clause: Clause, own_label: int) -> EndTest:
        entity, other, points = clause.head.args
        if not isinstance(points, int | float) or not isinstance(other, Var) or other == entity:
            raise UnknownFormError
        if not clause.body:
            return EndTest(points, entity=None if isinstance(entity, Var) else self._entity(entity))
        label, _ = self._step(next(iter(called_goals(clause.body)), clause.head), entity)
        _check(Pattern((entity, other), clause.body), edge_pattern(label, own_label, self._edges))
        return EndTest(points, label=label)

    def _step(self, goal: Struct, start: Term) -> tuple[int, Term]:
        """The label and the far end of the edge that the goal follows from there."""
        label = self._label(goal.predicate)
        if start not in goal.args:
            raise UnknownFormError
        is_backwards = goal.args[0] != start
        return label + is_backwards, goal.args[not is_backwards]

    def _label(self, relation: Predicate) -> int:
        if relation not in self._edges.labels or relation in self._clauses:
            raise UnknownFormError
        return self._edges.labels[relation]

    def _entity(self, term: Term) -> int:
        if any(variables(term)):
            raise UnknownFormError
        return self._symbols.intern(term)


def _ceiling(scorers: Sequence[Clause], parts: Sequence[str]) -> float:
    match scorers:
        case [Clause(Struct(_, answer), (Struct(name, (_, _, _, float(ceiling), *_)) as goal,))]:
            is_open = len({each for each in answer if isinstance(each, Var)}) == len(answer)
            if is_open and name == f"{HELPER_PREFIX}answer" and goal.args == (*parts, ceiling, *answer):
                return ceiling
    raise UnknownFormError


def _check(found: Pattern, written: Pattern) -> None:
    """Refuse any difference but in the variables' names and the brackets."""

    def plain(pattern: Pattern) -> Clause:
        goals = tuple(goal for each in pattern.body for goal in conjuncts(each))
        return Clause(Struct("", pattern.arguments), goals).canonical()

    if plain(found) != plain(written):
        raise UnknownFormError
