"""What it costs to cover tuples that no example labels (Tenenbaum's size principle).

A dozen negatives rule out little, so the shortest rule that fits them is often far too general. But the
positives are unlikely to have been drawn from a small corner of what the true rule covers.
"""

from functools import cached_property
from math import log2, prod

import numpy as np

from ilp.logic.rows import Ids, among, distinct_ids, distinct_rows
from ilp.search.judge import Judge
from ilp.search.problem import Problem
from ilp.search.verdict import Verdict

MOST_TUPLES = 2000
"""The unlabelled tuples that a program is run on."""


class Generality:
    """The world is every tuple over the things of the head's types."""

    def __init__(self, problem: Problem, judge: Judge) -> None:
        self._problem, self._judge = problem, judge
        self._bits: dict[Verdict, float] = {}
        self.draws = problem.pos * problem.sparseness
        """The number of independent draws that the positives count as."""

    def bits(self, verdict: Verdict) -> float:
        """The bits that pick each positive from what the program covers, or if missed, from the world."""
        if not self._unlabelled:
            return 0
        if verdict not in self._bits:
            positives, missed = self._problem.pos, verdict.fit.missed / self._judge.evidence.objective.pos
            covered = self._unlabelled * self._judge.covered_share(verdict, self._sample)
            inside, outside = (log2(1 + size / positives) for size in (covered, self._unlabelled))
            self._bits[verdict] = self.draws * ((1 - missed) * inside + missed * outside)
        return self._bits[verdict]

    @cached_property
    def _unlabelled(self) -> int:
        """How many tuples of the world have no label, if that matters."""
        problem = self._problem
        if self.draws < 1:
            return 0
        return max(0, prod(map(len, self._domains)) - problem.pos - problem.neg)

    @cached_property
    def _sample(self) -> Ids:
        domains = self._domains
        if self._unlabelled <= MOST_TUPLES:
            rows = np.stack(np.meshgrid(*domains, indexing="ij"), axis=-1).reshape(-1, len(domains))
        else:
            rng = np.random.default_rng(self._problem.options.seed)
            rows = distinct_rows(np.column_stack([rng.choice(domain, MOST_TUPLES) for domain in domains]))
        return rows[~among(rows, self._problem.task.mentioned())]

    @cached_property
    def _domains(self) -> list[Ids]:
        """The values of each place. A key has only those in the examples: no others could be drawn."""
        language = self._problem.language
        return [
            seen
            if kind in language.keys
            else distinct_ids(np.append(seen, language.values.get(str(kind), seen)))
            for kind, seen in zip(language.head.types, self._problem.domains, strict=True)
        ]
