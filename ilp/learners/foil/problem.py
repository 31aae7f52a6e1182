"""What every stage of the default search shares."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ilp.coverage.columns import ColumnCoverage
from ilp.coverage.query import QueryCoverage
from ilp.learners.foil.description import Code
from ilp.learners.options import Options
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.task.bias import Language
from ilp.task.closed_world import ClosedWorld
from ilp.task.task import Task


class Problem:
    def __init__(self, task: Task, language: Language, options: Options) -> None:
        self.task, self.language, self.options = task, language, options
        self.rng = np.random.default_rng(options.seed)
        columns = ColumnCoverage(task)
        self.relations = columns.relations
        used = (self.relations.predicates.get(mode.predicate) for mode in language.modes)
        self.by_query = options.coverage == "prolog" or any(info and info.changes_database for info in used)
        self.coverage = QueryCoverage(task) if self.by_query else columns
        self.given = tuple(clause for clause in options.start if clause.head.predicate == task.target)
        """The user's own clauses for the target, which every theory keeps."""
        self.helpers = tuple(clause for clause in options.start if clause not in self.given)
        self.world = ClosedWorld(task, language) if task.neg is None else None
        self.pos = len(task.pos)
        self.neg = self.world.size - self.pos if self.world else len(task.neg or ())
        self.code = Code.of(language, self.pos, self.neg, closed_world=self.world is not None)
        self.limits_met: set[str] = set()
        """The limits that have refused a clause."""
        self.banned: set[Clause] = set()
        """Recursive clauses that did not do in Prolog what looking up promised."""

    def outcomes(self, clause: Clause, examples: Ids) -> NDArray[np.int8]:
        """FAILED, PROVED or STUCK for each example. A recursive literal is looked up in the positives."""
        if any(helper.head.predicate in clause.calls for helper in self.helpers):
            return self.task.background.engine.prove([clause, *self.helpers], self.task.target, examples)
        outcomes: NDArray[np.int8] = self.coverage.outcomes([clause], examples)[0]
        return outcomes

    def accepts(self, pos: ArrayLike, neg: ArrayLike) -> Mask:
        """Whether clauses with this coverage are within the user's limits."""
        limits = self.language.limits
        broken = {
            "min_positives": np.less(pos, limits.min_positives or 0),
            "max_negatives": np.greater(
                neg, np.inf if limits.max_negatives is None else limits.max_negatives
            ),
            "min_precision": np.less(pos, (limits.min_precision or 0) * np.add(pos, neg) - 1e-9),
        }
        self.limits_met.update(name for name, is_broken in broken.items() if is_broken.any())
        return np.asarray(~np.logical_or.reduce(list(broken.values())))
