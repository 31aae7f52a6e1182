"""Runs a graph's weighted rules by arrays. Of pairs that are not known, it says what Prolog would."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from ilp.learners.graph.edges import Edges
from ilp.learners.graph.firing import Batches, Firings, RuleSet
from ilp.learners.graph.recognising import EndTest, Recognised, Recogniser, UnknownFormError
from ilp.learners.graph.rules import Named
from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Predicate
from ilp.program.migration import earlier_helpers
from ilp.program.program import Program
from ilp.program.ranker import HELPER_PREFIX, helpers_text, rules_predicate
from ilp.task.background import Background
from ilp.task.graph import Graph

_DIGITS = 9
"""Of a sum of points. Beyond them lie the errors of rounding, which would break ties."""


class Scored(NamedTuple):
    """Answers to some queries."""

    owner: Ids
    """The query's place among them, ascending."""
    entity: Ids
    confidence: Floats


class ArrayRanker:
    """One relation's rules."""

    def __init__(self, found: Recognised, own_label: int, edges: Edges) -> None:
        paths = [each for each in found.rules if not isinstance(each.body, Named)]
        named = [each for each in found.rules if isinstance(each.body, Named)]
        table = np.array([each.body for each in named], np.int32).reshape(-1, 4)
        places = {each.number: place for place, each in enumerate(found.rules)}
        self._edges, self._ceiling = edges, found.ceiling
        self._rule_set = cache(lambda end: RuleSet(edges, [each.body for each in paths], table, end))
        self._points = np.array([each.points for each in (*paths, *named)], np.float64)
        self._precisions = np.array([each.precision for each in (*paths, *named)])
        self._places = np.array([places[each.number] for each in (*paths, *named)])
        self._numbers = np.array([each.number for each in found.rules])
        self._adjusted = [_adjustments(found.ends[end], own_label ^ end, edges) for end in (0, 1)]

    def answers(self, given_end: int, given: Ids, least_precision: float = -np.inf) -> Iterator[Scored]:
        """A batch at a time, those to which a rule of that much precision gives points."""
        may_propose = (self._points > 0) & (self._precisions >= least_precision)
        if not may_propose.any():
            return
        for batch, firings in self._firings(given_end, given):
            is_answer = firings.rules @ may_propose > 0
            owner, entity = np.divmod(firings.keys[is_answer], self._edges.entities)
            points = (firings.rules @ self._points)[is_answer]
            points += self._adjusted[given_end][given[batch]][owner] + self._adjusted[1 - given_end][entity]
            confidence = self._ceiling * special.expit(points.round(_DIGITS))
            yield Scored((owner + batch.start).astype(np.int32), entity.astype(np.int32), confidence)

    def first_rules(self, pairs: Ids) -> Ids:
        """For each pair, which must be an answer, the number of the first rule that gives it points."""
        given, owners = np.unique(pairs[:, 0], return_inverse=True)
        places = np.where(self._points > 0, self._places, len(self._places))
        numbers = np.zeros(len(pairs), np.int32)
        for batch, firings in self._firings(0, given):
            own = (owners >= batch.start) & (owners < batch.stop)
            keys = (owners[own] - batch.start) * self._edges.entities + pairs[own, 1]
            held = firings.rules[firings.keys.searchsorted(keys)]
            numbers[own] = self._numbers[np.minimum.reduceat(places[held.indices], held.indptr[:-1])]
        return numbers

    def _firings(self, given_end: int, given: Ids) -> Iterator[tuple[slice, Firings]]:
        rules, batches = self._rule_set(given_end), Batches(len(given))
        for batch in batches:
            firings = rules.fire(given[batch], rules.first_edges(given[batch]))
            batches.spent += firings.proofs + len(given[batch])
            yield batch, firings


def _adjustments(tests: Sequence[EndTest], own_label: int, edges: Edges) -> Floats:
    """The points that each entity gets at one end."""
    points = np.zeros(edges.entities)
    for test in tests:
        if test.label is not None:
            starts, ends = edges.directed[test.label].T
            points[starts[starts != ends] if test.label == own_label ^ 1 else starts] += test.points
        else:
            points[slice(None) if test.entity is None else test.entity] += test.points
    return points


def array_rankers(
    program: Program, graph: Graph, relations: Sequence[Predicate]
) -> dict[Predicate, ArrayRanker]:
    """For those of the relations whose clauses are as the learner writes them, whatever their points."""
    clauses = defaultdict[Predicate, list[Clause]](list)
    for clause in program.clauses:
        clauses[clause.head.predicate].append(clause)
    weighted = [relation for relation in relations if rules_predicate(relation) in clauses]
    if not weighted or not _has_usual_helpers(program):
        return {}
    absent = sorted({*program.optional, *weighted} - graph.background.predicates().keys())
    symbols, found = graph.background.symbols, {}
    edges = Edges({**graph.known, **{each: graph.facts_of(each) for each in absent}})
    for relation in weighted:
        with suppress(UnknownFormError):
            found[relation] = Recogniser(clauses, edges, symbols).of(relation)
    edges.entities = len(symbols.terms)  # Rules and test facts may name some that no known fact has.
    return {relation: ArrayRanker(each, edges.labels[relation], edges) for relation, each in found.items()}


def _has_usual_helpers(program: Program) -> bool:
    own = [each.canonical() for each in program.clauses if each.head.name.startswith(HELPER_PREFIX)]
    with Background() as bare:
        texts = (helpers_text(), earlier_helpers(helpers_text()))
        return any(own == [each.canonical() for each in bare.engine.parse(text)] for text in texts)
