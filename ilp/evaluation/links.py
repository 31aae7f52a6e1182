"""A graph's rules, learned or hand-written, loaded in Prolog, and what it derives from them.

They define `predicted_r(Subject, Object, Confidence)` for relation `r/2`, either by weighted rules, as in
`ilp.program.ranker`, or by clauses that each give a confidence.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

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

CONFIDENT = 0.5
"""By default, weighted rules predict the facts that are likelier than not."""
_PROPOSING_PATHS = 10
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
    module: str
    stuck: int = 0
    """The calls so far that threw or hit a limit."""

    @property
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

        Weighted rules are too slow to ask about every pair, so they are asked about those that one of the
        best rules, with that much precision, derives.
        """
        if self.is_weighted(relation):
            least = CONFIDENT if least is None else least
            precise = (rules_predicate(relation).name, Real(least), _PROPOSING_PATHS)
            proposed = self._answers("ilp proposed", precise, np.empty((1, 0), np.int32), 2).outputs
            links = self.answers(relation, (0, 1), proposed[~among(proposed, self.graph.facts_of(relation))])
        else:
            links = self.answers(relation, (0,), self.graph.entities[:, None])
        return links.surest(least=least)

    def answers(self, relation: Predicate, bound: tuple[int, ...], given: Ids) -> Links:
        """With each row of `given` at the `bound` ends: the surest answer for each pair that is not known."""
        engine = self.graph.background.engine
        found = self._counted(engine.answers(score_predicate(relation), bound, given, self.module))
        pairs = np.empty((len(found.owner), 2), np.int32)
        pairs[:, bound] = given[found.owner]
        pairs[:, [end for end in (0, 1) if end not in bound]] = found.outputs[:, :-1]
        confidences = self._numbers(found.outputs[:, -1], relation)
        order = np.argsort(-confidences, kind="stable")
        order = order[~among(pairs[order], self.graph.facts_of(relation))]
        order = order[np.sort(np.unique(row_keys(pairs[order]), return_index=True)[1])]
        return Links(pairs[order], confidences[order])

    def levels(self, relation: Predicate, given_end: int, given: Ids) -> tuple[Ids, Ids, Floats]:
        """Each answer's place in `given`, its entity, and how many different confidences are above its."""
        found = self._answers("ilp levels", (score_predicate(relation).name, given_end), given[:, None], 2)
        return found.owner, found.outputs[:, 0], self._numbers(found.outputs[:, 1], relation)

    def best_rules(self, relation: Predicate, pairs: Ids) -> list[int]:
        """For each pair, the number of the first rule that gives it points, or of its surest clause."""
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
def running(program: Program, graph: Graph) -> Iterator[GraphRules]:
    engine, text = graph.background.engine, f"{program.text}\n{_QUERIES.read_text(encoding='utf-8')}"
    with engine.program(text) as module, engine.allowing(_LIMITS_A_GOAL):
        yield GraphRules(graph, program, module)


def predicted_relations(program: Program) -> list[Predicate]:
    return [scored_relation(p) for p in program.calls if p.name.startswith(SCORE_PREFIX) and p.arity == 3]


def check_confidence(least: float | None) -> None:
    if least is not None and not 0 <= least <= 1:
        raise InputError(f"--min-confidence must be a number from 0 to 1, not {least!r}")


def stuck_note(stuck: int) -> Iterator[str]:
    if stuck:
        yield f"{quantity(stuck, 'call')} threw or hit a limit in Prolog, and so predicted nothing."
