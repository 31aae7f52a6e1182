"""Refinements counted by Prolog. Any program will do, but each candidate costs a query."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ilp.coverage.bits import pack
from ilp.engine.client import PROVED, STUCK
from ilp.learners.foil.description import body_cost
from ilp.learners.foil.effort import Meter, Reach
from ilp.learners.foil.literals import VariableTypes, candidate_literals, constant_fillers, recursive_literals
from ilp.learners.foil.problem import Problem
from ilp.learners.foil.refinement.parts import Opening, Part, Refinements
from ilp.learners.foil.refinement.table_tests import may_name
from ilp.learners.foil.refinement.thresholds import cuts, threshold
from ilp.learners.foil.window import Window
from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Var, variables

QUERY = 400
"""The work of one candidate on one example, set low so that this route searches as far as the other."""
MOST_VALUES = 32


class QueryRefiner:
    """A clause is a single part here, and each refinement is a literal, or one with its follower."""

    def __init__(self, problem: Problem, window: Window, reach: Reach, meter: Meter) -> None:
        self._problem, self._window, self._meter = problem, window, meter
        self._language, self._most_pairs = problem.language, int(reach.work / 10_000)
        head = {Var(place): str(kind) for place, kind in enumerate(self._language.head.types)}
        self._head = Struct(self._language.head.name, tuple(head))
        self._constants = constant_fillers(problem.task, self._language)
        self._types: dict[Part, VariableTypes] = {(): head}
        self._known: dict[Part, Refinements] = {}

    def refine(self, parts: Sequence[Part]) -> Iterator[tuple[tuple[Part, ...], Refinements]]:
        body = self.clause(parts).body
        if body not in self._known:
            self._known[body] = self._explore(body)
        yield (), self._known[body]

    def clause(self, parts: Sequence[Part]) -> Clause:
        """Several parts are refinements of the empty clause, so their new variables have to be kept apart."""
        body: list[Struct] = []
        types = dict(self._types[()])
        for part in parts:
            shift = len(types) - len(self._head.args)
            fresh = {var: Var(var.id + 1000 * shift) for var in variables(part) if var not in self._head.args}
            body += Clause(self._head, part).substitute(fresh).body
            types |= {fresh.get(var, var): kind for var, kind in self._types[part].items()}
        self._types.setdefault(tuple(body), types)
        return Clause(self._head, tuple(body))

    def _explore(self, body: Part) -> Refinements:
        singles = list(self._extensions(body, set(self._types[body])))
        opening = [each for each in singles if len(self._types[each]) > len(self._types[body])]
        bodies = list(singles)
        for each in opening:
            followers = self._extensions(each, self._types[each].keys() - self._types[body].keys())
            bodies += islice(followers, max(8, self._most_pairs // len(opening)))
        outcomes = self._problem.coverage.outcomes(
            [Clause(self._head, b) for b in bodies], self._window.examples
        )
        self._meter.charge(10 * len(bodies), QUERY * outcomes.size)
        covers = pack((outcomes == PROVED) & ~(outcomes == STUCK).any(axis=1, keepdims=True))
        costs = np.array([body_cost(each[len(body) :]) for each in bodies])
        recursive = np.array([Clause(self._head, each).is_recursive for each in bodies], np.bool_)
        openings = [Opening(each, covers[singles.index(each)], 1) for each in opening]
        return Refinements(covers, costs, recursive, bodies.__getitem__, openings).useful(
            self._window.positives
        )

    def _extensions(self, body: Part, using: set[Var]) -> Iterator[Part]:
        clause, types, language = Clause(self._head, body), self._types[body], self._language
        literals = [
            *candidate_literals(clause, types, language, self._problem.options.negation, self._constants)
        ]
        if language.recursion:
            literals += recursive_literals(clause, types, language)
        added: list[tuple[Part, VariableTypes]] = [((literal,), new) for literal, new in literals]
        added += [(test, {}) for var, kind in types.items() for test in self._value_tests(var, kind)]
        for test, new in sorted(added, key=lambda each: len(each[1])):
            if not using.isdisjoint(variables(test)):
                self._types[body + test] = {**types, **new}
                yield body + test

    def _value_tests(self, var: Var, kind: str) -> Iterator[Part]:
        relations, examples = self._problem.relations, self._window.examples
        own = examples[:, var.id] if var.id < examples.shape[1] else examples[:0, 0]
        values = np.union1d(self._language.values.get(kind, own), own)
        if kind in self._language.constants:
            for value in values[may_name(self._language, relations, kind, values)][:MOST_VALUES]:
                yield (Struct("=", (var, relations.symbols.terms[value])),)
        if kind in self._language.numeric:
            numbers = relations.numbers(values)
            guard = (Struct("number", (var,)),) if np.isnan(numbers).any() else ()
            for gap in cuts(numbers, MOST_VALUES):
                yield from ((*guard, Struct(name, (var, threshold(*gap)))) for name in ("=<", ">"))
