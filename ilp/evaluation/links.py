"""A graph's rules, learned or hand-written, loaded in Prolog, and what it derives from them.

They define `predicted_r(Subject, Object, Confidence)` for relation `r/2`, either by weighted rules, as in
`ilp.program.ranker`, or by clauses that each give a confidence.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ilp.engine.client import OK, Answers
from ilp.errors import InputError
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjuncts
from ilp.logic.rows import Floats, Ids, among, row_keys
from ilp.logic.terms import Predicate, Real, Struct, Term, Var
from ilp.phrases import quantity
from ilp.program.program import SCORE_PREFIX, Program, score_predicate, scored_relation
from ilp.program.ranker import rules_predicate
from ilp.program.reading import RulesLike, check_calls, read_program
from ilp.program.spelling import read_spelled_goal
from ilp.task.graph import Graph, check_graph

if TYPE_CHECKING:
    from ilp.evaluation.link_arrays import ArrayRanker

CONFIDENT = 0.5
"""By default, weighted rules predict the facts that are likelier than not."""
_QUERIES_A_BATCH = 500
_QUERIES = Path(__file__).with_suffix(".pl")
_LIMITS_A_GOAL = 50
"""One goal runs all of a relation's rules, perhaps through the graph's greatest hub."""


class Links(NamedTuple):
    """The surest first."""

    pairs: Ids
    confidences: Floats

    def surest(self, *, least: float | None, most: int | None = None) -> Links:
        count = len(self.pairs) if least is None else np.count_nonzero(self.confidences >= least)
        return Links(self.pairs[:count][:most], self.confidences[:count][:most])


class Firing(NamedTuple):
    """A clause that holds of a pair."""

    number: int
    clause: Clause
    proof: tuple[Struct, ...]
    """The body, with the bindings of its first proof."""

    @property
    def worth(self) -> float:
        """Its points, or its confidence. Where its body works that out, 0."""
        last = self.clause.head.args[-1]
        return last if isinstance(last, int | float) else 0


@dataclass
class GraphRules:
    graph: Graph
    program: Program
    stack: ExitStack
    """Prolog keeps the rules until it closes."""
    in_prolog: bool
    """Prolog runs even those that arrays could."""
    stuck: int = 0
    """The calls so far that threw or hit a limit."""

    @cached_property
    def module(self) -> str:
        engine = self.graph.background.engine
        text = f"{self.program.text}\n{_QUERIES.read_text(encoding='utf-8')}"
        module = self.stack.enter_context(engine.program(text))
        self.stack.enter_context(engine.allowing(_LIMITS_A_GOAL))
        return module

    @cached_property
    def arrays(self) -> dict[Predicate, ArrayRanker]:
        """For the relations whose many answers need no Prolog."""
        if self.in_prolog:
            return {}
        from ilp.evaluation.link_arrays import array_rankers

        return array_rankers(self.program, self.graph, self.relations)

    @cached_property
    def relations(self) -> list[Predicate]:
        """Those that it predicts."""
        return predicted_relations(self.program)

    def read_term(self, goal: str) -> Term:
        """The goal, in Prolog's spelling or in that of the graph's file."""
        return read_spelled_goal(goal, self.graph.background, [*self.graph.known, *self.relations])

    def is_weighted(self, relation: Predicate) -> bool:
        return rules_predicate(relation) in self.program.calls

    def confident(self, relation: Predicate, least: float | None) -> Links:
        """The pairs that are not known, the surest first.

        Of weighted rules, one with that much precision must hold too. Many weak ones repeat each other.
        """
        subjects = self.graph.entities
        if not self.is_weighted(relation):
            return self.answers(relation, (0,), subjects[:, None]).surest(least=least)
        least = CONFIDENT if least is None else least
        if relation not in self.arrays:
            precise = (rules_predicate(relation).name, Real(least))
            proposed = self._answers("ilp proposed", precise, np.empty((1, 0), np.int32), 2).outputs
            unknown = proposed[~among(proposed, self.graph.facts_of(relation))]
            return self.answers(relation, (0, 1), unknown).surest(least=least)
        pairs, confidences = [np.empty((0, 2), np.int32)], [np.empty(0)]
        for found in self.arrays[relation].answers(0, subjects, least):
            is_sure = found.confidence >= least
            pairs.append(np.column_stack([subjects[found.owner[is_sure]], found.entity[is_sure]]))
            confidences.append(found.confidence[is_sure])
        return self._new(relation, np.concatenate(pairs), np.concatenate(confidences))

    def answers(self, relation: Predicate, bound: tuple[int, ...], given: Ids) -> Links:
        """With each row of `given` at the `bound` ends: the surest answer for each pair that is not known."""
        engine = self.graph.background.engine
        found = self._counted(engine.answers(score_predicate(relation), bound, given, self.module))
        pairs = np.empty((len(found.owner), 2), np.int32)
        pairs[:, bound] = given[found.owner]
        pairs[:, [end for end in (0, 1) if end not in bound]] = found.outputs[:, :-1]
        return self._new(relation, pairs, self._numbers(found.outputs[:, -1], relation))

    def _new(self, relation: Predicate, pairs: Ids, confidences: Floats) -> Links:
        order = np.argsort(-confidences, kind="stable")
        order = order[~among(pairs[order], self.graph.facts_of(relation))]
        order = order[np.sort(np.unique(row_keys(pairs[order]), return_index=True)[1])]
        return Links(pairs[order], confidences[order])

    def levels(self, relation: Predicate, given_end: int, given: Ids) -> Iterator[tuple[Ids, Floats]]:
        """In batches, each given entity with each of its answers; and levels, which rise as confidence falls.

        The pairs are in the order of `given`, and then of their levels.
        """
        if relation in self.arrays:
            for owner, entity, confidence in self.arrays[relation].answers(given_end, given):
                levels = np.unique(-confidence, return_inverse=True)[1]
                order = np.argsort(owner * np.int64(len(levels)) + levels)
                yield np.column_stack([given[owner], entity])[order], levels[order].astype(np.float64)
            return
        settings = (score_predicate(relation).name, given_end)
        for batch in np.array_split(given, 1 + len(given) // _QUERIES_A_BATCH):
            found = self._answers("ilp levels", settings, batch[:, None], 2)
            pairs = np.column_stack([batch[found.owner], found.outputs[:, 0]])
            surest = np.sort(np.unique(row_keys(pairs), return_index=True)[1])
            yield pairs[surest], self._numbers(found.outputs[surest, 1], relation)

    def best_rules(self, relation: Predicate, pairs: Ids) -> list[int]:
        """For each pair, the number of the first rule that gives it points, or of its surest clause."""
        if relation in self.arrays:
            return list(self.arrays[relation].first_rules(pairs).tolist())
        if self.is_weighted(relation):
            found = self._answers("ilp first rule", (rules_predicate(relation).name,), pairs, 1)
        else:
            found = self._answers("ilp surest clause", (score_predicate(relation).name,), pairs, 1)
        numbers = np.zeros(len(pairs), int)
        numbers[found.owner] = self._numbers(found.outputs[:, 0], relation)
        return list(numbers.tolist())

    def firings(self, predicate: Predicate, *args: Term | None) -> list[Firing]:
        """In the order of its clauses. None stands for an argument that is left open."""
        goal = Struct(predicate.name, tuple(Var(n) if arg is None else arg for n, arg in enumerate(args)))
        reply: Any = self.graph.background.engine.call("ilp_explain", "fired", self.module, goal)
        clauses = [clause for clause in self.program.clauses if clause.head.predicate == predicate]
        return [
            Firing(number, clauses[number - 1], () if body == "true" else conjuncts(body))
            for number, _, body in (each.args for each in reply)
        ]

    def _answers(self, name: str, settings: tuple[Term, ...], given: Ids, outputs: int) -> Answers:
        background = self.graph.background
        inputs = np.hstack([np.tile(background.symbols.intern_all(settings), (len(given), 1)), given])
        query, bound = Predicate(name, inputs.shape[1] + outputs), tuple(range(inputs.shape[1]))
        return self._counted(background.engine.answers(query, bound, inputs, self.module))

    def _counted(self, found: Answers) -> Answers:
        self.stuck += int((found.status != OK).sum())
        return found

    def _numbers(self, ids: Ids, relation: Predicate) -> Floats:
        distinct, inverse = np.unique(ids, return_inverse=True)
        values = [self.graph.background.symbols.terms[number] for number in distinct.tolist()]
        if not all(isinstance(value, int | float) for value in values):
            raise InputError(
                f"the last argument of {score_predicate(relation)} must be a number, its confidence"
            )
        return np.array(values, np.float64)[inverse]


def read_graph_rules(rules: RulesLike, graph: Graph) -> Program:
    check_graph(graph)
    program = read_program(rules, graph.background)
    if not predicted_relations(program):
        raise InputError(
            f"rules for a graph define {SCORE_PREFIX}RELATION/3, and there are none here", program.file
        )
    check_calls(program, graph.background)
    return program


@contextmanager
def running(program: Program, graph: Graph, *, in_prolog: bool = False) -> Iterator[GraphRules]:
    with ExitStack() as stack:
        yield GraphRules(graph, program, stack, in_prolog)


def predicted_relations(program: Program) -> list[Predicate]:
    return [scored_relation(p) for p in program.calls if p.name.startswith(SCORE_PREFIX) and p.arity == 3]


def check_confidence(least: float | None) -> None:
    if least is not None and not 0 <= least <= 1:
        raise InputError(f"--min-confidence must be a number from 0 to 1, not {least!r}")


def stuck_note(stuck: int) -> Iterator[str]:
    if stuck:
        yield f"{quantity(stuck, 'call')} threw or hit a limit in Prolog, and so predicted nothing."
