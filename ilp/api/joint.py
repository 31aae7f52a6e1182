"""Several targets as one program, in which no two define each other.

Each target is learned with the others' tuples as background, less those whose rules already lead to it.
One that others call, and that has no exact rules of its own, stays as facts.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

import numpy as np

from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate
from ilp.program.standalone import with_copy
from ilp.program.theory import JointTheory, Theory
from ilp.task.closed_world import closed_world
from ilp.task.task import Task

_Theories = dict[Predicate, Theory]
_LEAST_SECONDS = 0.01
_SECONDS_TO_REORDER = 20
_NEGATIVES = 20_000


def learn_jointly(
    tasks: Sequence[Task],
    learn: Callable[..., Theory],
    *,
    time_limit: float = 600,
    standalone: bool = False,
    first: Mapping[Predicate, Theory] | None = None,
    **keywords: Any,
) -> JointTheory:
    """`learn` is `ilp.learn`, and gets the keywords. The time limit is for all targets together.

    `first` has theories that were already learned, each with all the other targets as background.
    """
    solver = _Solver({task.target: task for task in tasks}, learn, keywords, time.monotonic() + time_limit)
    for target, theory in (first or {}).items():
        solver.tried[target][frozenset()] = theory
    theories = solver.runnable(solver.best_definitions())
    text = solver.text(theories)
    if standalone and text:
        defined = [target for target, theory in theories.items() if theory and theory.target == target]
        needs = [predicate for theory in theories.values() for predicate in theory.needs]
        text = with_copy(text, tasks[0].background_text(needs, without=defined))
    facts = tuple(task.target for task in tasks if task.target not in theories)
    note = (
        f"Kept as facts: {', '.join(map(str, facts))}. Other rules call them, and no exact rules were "
        "found for them that avoid a circle. --standalone puts them in the output."
    )
    parts = theories.values()
    return JointTheory(
        tuple(theory.target for theory in parts),
        tuple(clause for theory in parts for clause in theory.clauses),
        tabled=frozenset[Predicate]().union(*(theory.tabled for theory in parts)),
        relies_on=frozenset[Predicate]().union(*(theory.relies_on for theory in parts)),
        covered_by_clause=tuple(counts for theory in parts for counts in theory.covered_by_clause),
        text=text,
        notes=(note,) if facts else (),
        home=tasks[0].keepsake([each for theory in parts for each in theory.needs]),
        theories=theories,
        facts=facts,
    )


class _Solver:
    def __init__(
        self,
        tasks: Mapping[Predicate, Task],
        learn: Callable[..., Theory],
        keywords: dict[str, Any],
        deadline: float,
    ) -> None:
        self.tasks, self.learn, self.keywords, self.deadline = tasks, learn, keywords, deadline
        self.tried: dict[Predicate, dict[frozenset[Predicate], Theory]] = {target: {} for target in tasks}

    def best_definitions(self) -> _Theories:
        """A target that lost out by coming late is tried first, in case the others can do without it."""
        order, started = list(self.tasks), time.monotonic()
        best = self._define(order)
        # Other orders mostly repeat searches that failed, so they may at most double the time.
        now = time.monotonic()
        self.deadline = min(self.deadline, now + max(now - started, _SECONDS_TO_REORDER))
        for target in self.tasks:
            if (
                not best[target].is_exact
                and self._dependents(target, best)
                and time.monotonic() < self.deadline
            ):
                other_order = [target, *(other for other in order if other != target)]
                other = self._define(other_order)
                if sum(theory.is_exact for theory in other.values()) > sum(
                    theory.is_exact for theory in best.values()
                ):
                    order, best = other_order, other
        return {target: best[target] for target in self.tasks}

    def runnable(self, theories: _Theories) -> _Theories:
        """Less the targets that must stay as facts, for the rest to prove together what they proved apart."""
        kept = dict(theories)
        for target, theory in theories.items():
            if not theory.is_exact and any(target in self._calls(other, kept[other]) for other in kept):
                del kept[target]
        while broken := next((target for target in kept if self._differs_together(target, kept)), None):
            called = self._calls(broken, kept[broken])
            kept = {target: theory for target, theory in kept.items() if target not in called}
        return kept

    def text(self, theories: _Theories) -> str:
        """Callees first: a built-in must be redefined before a clause calls it."""
        calls = {t: sorted(self._calls(t, theory) & theories.keys()) for t, theory in theories.items()}
        return "\n".join(theories[t].text for t in TopologicalSorter(calls).static_order() if theories[t])

    def _define(self, order: Sequence[Predicate]) -> _Theories:
        theories: _Theories = {}
        for target in order:
            theories[target] = self._attempt(target, self._dependents(target, theories))
        return theories

    def _attempt(self, target: Predicate, banned: frozenset[Predicate]) -> Theory:
        tried = self.tried[target]
        for earlier, theory in tried.items():
            if not banned & self._calls(target, theory) and (theory.is_exact or earlier <= banned):
                return theory
        waiting = sum(not attempts for attempts in self.tried.values())
        share = (self.deadline - time.monotonic()) / (waiting or 2)
        exclude = [*(self.keywords.get("exclude") or ()), *self._leading_to(target, banned)]
        keywords = self.keywords | {"exclude": exclude or None, "time_limit": max(share, _LEAST_SECONDS)}
        tried[banned] = self.learn(self.tasks[target], **keywords)
        if tried[banned].interrupted:
            self.deadline = 0
        return tried[banned]

    def _leading_to(self, target: Predicate, banned: frozenset[Predicate]) -> list[Predicate]:
        """The banned targets, and the background rules that call them."""
        known = self.tasks[target].background.predicates()
        return [predicate for predicate, info in known.items() if predicate in banned or info.calls & banned]

    def _calls(self, target: Predicate, theory: Theory) -> set[Predicate]:
        """The other targets that its rules call, directly or through the background."""
        known = self.tasks[target].background.predicates()
        called = {predicate for clause in theory.clauses for predicate in clause.calls}
        called |= {other for predicate in called if predicate in known for other in known[predicate].calls}
        return called & self.tasks.keys() - {target}

    def _dependents(self, target: Predicate, theories: _Theories) -> frozenset[Predicate]:
        """Those whose exact rules lead to it. Inexact ones give way to facts, so they close no circle."""
        calls = {other: self._calls(other, theory) for other, theory in theories.items() if theory.is_exact}
        found = {target}
        while more := {other for other in calls.keys() - found if calls[other] & found}:
            found |= more
        return frozenset(found - {target})

    def _differs_together(self, target: Predicate, theories: _Theories) -> bool:
        """Rules that are right on their own examples may be called with others, or with unbound arguments."""
        theory, task = theories[target], self.tasks[target]
        if not self._calls(target, theory) & theories.keys():
            return False
        prove, rows = task.background.engine.prove, _examples(task)
        return bool(
            (prove(self.text(theories), theory.target, rows) != prove(theory.text, theory.target, rows)).any()
        )


def _examples(task: Task) -> Ids:
    if task.neg is not None:
        return np.concatenate([task.pos.ids, task.neg.ids])
    world, rng = closed_world(task), np.random.default_rng(0)
    return np.concatenate([task.pos.ids, world.sample(_NEGATIVES, rng), world.near_misses(_NEGATIVES, rng)])
