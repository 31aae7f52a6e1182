"""Coverage by Prolog query. It runs any program, and is the reference for the other route."""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import STUCK
from ilp.engine.wire import pack_rows
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, String, Struct, Term, Verbatim, variables
from ilp.task.task import Task

SUSPECTS = 8
"""Examples that are run again to find which predicate is at fault."""


class QueryCoverage:
    """Recursive literals are looked up in the task's positives."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._key = uuid4().hex
        """Names the positives, which the worker keeps until others replace them or it restarts."""
        self._examined: set[frozenset[Predicate]] = set()

    def outcomes(self, clauses: Sequence[Clause], examples: Ids) -> NDArray[np.int8]:
        """FAILED, PROVED or STUCK, with a row for each clause and a column for each example."""
        outcomes = np.empty((len(clauses), len(examples)), np.int8)
        if not outcomes.size:
            return outcomes
        lookup = Struct("stored", (self._key,)) if any(clause.is_recursive for clause in clauses) else "none"
        programs = tuple((clause.head, *clause.body) for clause in clauses)
        results = self._call("outcomes", programs, examples, lookup)
        if results == "missing":
            results = self._call("outcomes", programs, examples, self._positives())
        assert isinstance(results, tuple)
        for clause, row, result in zip(clauses, outcomes, results, strict=True):
            match result:
                case (String(digits), printed):
                    row[:] = np.frombuffer(digits.encode(), np.int8) - ord("0")
                    if (stuck := row == STUCK).any() or printed == "true":
                        self._find_culprit(clause, examples[stuck] if stuck.any() else examples)
        return outcomes

    def _find_culprit(self, clause: Clause, examples: Ids) -> None:
        """Put the clause's last calls to the engine, which notes any that loops, throws or prints."""
        background = self._task.background
        rules = (p for p, info in background.predicates().items() if info.kind == "rules")
        suspects = clause.calls.intersection(rules).difference(
            background.engine.troubles(), [self._task.target]
        )
        if not suspects or suspects in self._examined:
            return
        self._examined.add(suspects)
        lookup = self._positives() if clause.is_recursive else "none"
        program = (clause.head, *clause.body)
        goals = self._call(
            "last_calls", program, examples[:SUSPECTS], lookup, tuple(map(tuple, sorted(suspects)))
        )
        if isinstance(goals, tuple):
            for goal in goals:
                if isinstance(goal, Struct) and goal.predicate not in background.engine.troubles():
                    bound = tuple(place for place, arg in enumerate(goal.args) if not any(variables(arg)))
                    inputs = np.array(
                        [[background.symbols.intern(goal.args[place]) for place in bound]], np.int32
                    )
                    background.engine.answers(goal.predicate, bound, inputs)

    def _positives(self) -> Term:
        return Struct("rows", (self._key, self._task.target.arity, Verbatim(pack_rows(self._task.pos.ids))))

    def _call(self, name: str, clauses: Term, examples: Ids, lookup: Term, *more: Term) -> Term:
        engine = self._task.background.engine
        blocks = Verbatim(pack_rows(examples))
        return engine.call("ilp_query", name, clauses, blocks, lookup, engine.inferences, *more)
