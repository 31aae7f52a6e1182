"""Rules that predict the missing facts of one relation in a knowledge graph.

Unknown pairs are not negatives, so a rule need not be exact. Its worth is

    known - min_precision * derived - cost

over the pairs that no earlier rule derives, and covering takes the worthiest rule until none has any.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ilp.coverage.bindings import Bindings, Solver, TooLargeError
from ilp.coverage.kernel import KeyIndex
from ilp.coverage.relations import Relations
from ilp.learners.graph.edges import ANY, Edges
from ilp.learners.graph.rules import ENDS, NONE, Condition, PathRule
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct
from ilp.search.events import Run
from ilp.search.gain import foil_gain
from ilp.search.options import Options
from ilp.search.prices import price_of_choice
from ilp.task.task import Task

_MIN_PRECISION = 0.6
_MIN_POSITIVES = 2
_MAX_BODY = 4
_LONGEST_PATH = 3
_FACTS_A_LITERAL = 0.5
"""The known facts that each literal of a rule must earn."""
_FEW_PAIRS = 100_000
_PAIRS_A_FACT = 30
"""A path that derives more than this, and more than a few pairs, is too vague to refine."""


def find_bodies(task: Task, edges: Edges, options: Options, run: Run) -> list[tuple[Struct, ...]]:
    """Bodies over the variables `ENDS`, in the order that covering chose them."""
    search = _PathSearch(task, edges, options)
    queue = []
    for number, (start, pairs) in enumerate(search.starts(np.random.default_rng(options.seed), run)):
        queue.append((-float(len(task.pos)), number, start, pairs))
    bodies: list[tuple[Struct, ...]] = []
    # Worth seldom rises as pairs get covered, so a start is refined again only when it leads the queue.
    while queue and not run.over and len(bodies) != options.limits.max_clauses:
        _, number, start, pairs = heapq.heappop(queue)
        pairs = pairs[search.derived.find(pairs) < 0]
        worth, rule, derived = search.refine(start, pairs)
        if worth <= 0:
            continue
        if not queue or worth >= -queue[0][0]:
            bodies.append(search.body(rule))
            search.derived.add(derived)
        heapq.heappush(queue, (-worth, number, start, pairs))
    return bodies


class _PathSearch:
    def __init__(self, task: Task, edges: Edges, options: Options) -> None:
        self.task, self.edges, self.own_label = task, edges, edges.label(task.target)
        limits = options.limits
        self.max_body = _MAX_BODY if limits.max_body is None else limits.max_body
        self.min_precision = _MIN_PRECISION if limits.min_precision is None else limits.min_precision
        self.min_positives = limits.min_positives or _MIN_POSITIVES
        self.facts, self.derived = KeyIndex(2), KeyIndex(2)
        self.facts.add(task.pos.ids)
        self.degrees = [
            np.bincount(column, minlength=len(task.background.symbols)) for column in task.pos.ids.T
        ]

    def body(self, rule: PathRule) -> tuple[Struct, ...]:
        return rule.body(self.edges, self.own_label, self.task.background.symbols)

    def starts(self, rng: np.random.Generator, run: Run) -> Iterator[tuple[PathRule, Ids]]:
        """Rules with no condition yet, each with all the pairs that it derives."""
        solver, most = Solver(Relations(self.task)), max(_FEW_PAIRS, _PAIRS_A_FACT * len(self.facts))
        longest = min(self.max_body, _LONGEST_PATH)
        for rule in map(PathRule, self.edges.promising_paths(self.task.target, self.facts, longest, rng)):
            if run.over:
                return
            try:
                found = solver.solve(Bindings(np.zeros(1, np.int32), {}), self.body(rule), ENDS).distinct()
            except TooLargeError:
                continue
            if len(found) <= most:
                yield rule, np.column_stack([found.values[end] for end in ENDS])
        entities = self.edges.leaving.index.keys[:, 0]
        if len(entities) ** 2 <= most:
            pairs = np.column_stack([np.repeat(entities, len(entities)), np.tile(entities, len(entities))])
            yield PathRule(()), pairs[pairs[:, 0] != pairs[:, 1]]

    def refine(self, rule: PathRule, pairs: Ids) -> tuple[float, PathRule, Ids]:
        """Add the condition of most gain, again and again, and keep the worthiest stage."""
        known = self.facts.find(pairs) >= 0
        best = (self._worth(rule, known), rule, pairs)
        while rule.size < self.max_body and known.sum() * (1 - self.min_precision) > best[0] and known.any():
            gain, condition, holds = max(self._candidates(rule, pairs, known), key=lambda each: each[0])
            if gain <= 0:
                break
            rule = replace(rule, conditions=(*rule.conditions, condition))
            pairs, known = pairs[holds], known[holds]
            if (worth := self._worth(rule, known)) > best[0]:
                best = (worth, rule, pairs)
        return best

    def _worth(self, rule: PathRule, known: Mask) -> float:
        if not rule.binds_both_ends or known.sum() < self.min_positives:
            return 0
        constants = sum(constant >= 0 for _, _, constant in rule.conditions)
        cost = _FACTS_A_LITERAL * (rule.size + constants * price_of_choice(len(self.edges.leaving.index)))
        return float(known.sum() - self.min_precision * len(known) - cost)

    def _candidates(self, rule: PathRule, pairs: Ids, known: Mask) -> Iterator[tuple[float, Condition, Mask]]:
        """For each end: that it has no other fact of the target, and the best edge for it to have."""
        for end in (0, 1):
            found = [(self.own_label + end, NONE, self.degrees[end][pairs[:, end]] == known)]
            if (condition := self._best_condition(rule, end, pairs, known)) is not None:
                holds = self.edges.meets(pairs[:, end], condition)
                holds[known] &= (self._self_evident(end, pairs[known]) != condition).all(axis=0)
                label, constant = self.edges.conditions.keys[condition].tolist()
                found.append((label, constant, holds))
            for label, constant, holds in found:
                counts = (int(mask.sum()) for mask in (known & holds, ~known & holds, known, ~known))
                yield foil_gain(*counts), (end, label, constant), holds

    def _best_condition(self, rule: PathRule, end: int, pairs: Ids, known: Mask) -> int | None:
        """By FOIL's gain, counting all conditions on one end at once."""
        meeting, size = self.edges.meeting, len(self.edges.conditions)
        uses = np.bincount(pairs[:, end])
        entities = np.flatnonzero(uses).astype(np.int32)
        hits = np.bincount(pairs[known, end], minlength=len(uses))
        owners, met = meeting.join(meeting.groups(entities[:, None]))
        circular = self._self_evident(end, pairs[known])
        barred = np.bincount(circular[circular >= 0], minlength=size)
        pos, derived = (
            np.bincount(met[:, 0], each[entities][owners], size) - barred for each in (hits, uses)
        )
        allowed = pos >= self.min_positives
        if not rule.path:
            allowed &= self.edges.conditions.keys[:, 1] != ANY
        if not len(choices := np.flatnonzero(allowed)):
            return None
        gains = pos[choices] * np.log2(pos[choices] / derived[choices] / known.mean())
        return int(choices[gains.argmax()])

    def _self_evident(self, end: int, facts: Ids) -> NDArray[np.int32]:
        """For each fact, the two conditions, or -1, that its end meets only by that very fact."""
        label, others = np.full(len(facts), self.own_label + end, np.int32), facts[:, 1 - end]
        alone = self.degrees[end][facts[:, end]] == 1
        constants = (others, np.where(alone, ANY, others))
        named, unnamed = (self.edges.conditions.find(np.column_stack([label, each])) for each in constants)
        return np.stack([named, np.where(alone, unnamed, -1)])
