"""A relation is judged by the goals that it proves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.evaluation.arranging import Places
from ilp.evaluation.confusion import Confusion
from ilp.evaluation.counting import MOST_ENUMERATED, Consulted, Proofs
from ilp.evaluation.joined import JoinedRules
from ilp.evaluation.kinds.scorer import Counted, Scorer, covered_counts, unsettled_note
from ilp.evaluation.results import Evaluation, Mistake
from ilp.evaluation.scores import tuple_scores
from ilp.evaluation.wording import negatives_counted
from ilp.logic.rows import Ids, Mask
from ilp.phrases import quantity
from ilp.program.program import Counts, Reading
from ilp.program.theory import Theory
from ilp.search.curves import Curves, Ranking
from ilp.search.options import Options
from ilp.task.closed_world import ClosedWorld, closed_world

GIVEN = "Negatives: those given."
CLOSED = "Negatives: none were given, so every other tuple over the arguments' types counts (a closed world)."
_READINGS = {
    "closed world": "Closed world: every other tuple over the arguments' types was taken as negative.",
    "positives only": "Positives only: the best rules found prove other tuples too, which were taken as "
    "unlabelled. If the positives are complete, use --closed-world.",
}


class RelationScorer(Scorer):
    def counted(self, options: Options) -> Counted:
        task = self.task
        world = closed_world(task) if task.neg is None else None
        with self._arranged(options, world) as (program, needs, rules):
            prover = rules if options.coverage == "prolog" else JoinedRules(task, program, rules)
            pos = prover.proofs(task.pos.ids)
            proved = pos.outcomes == PROVED
            reading: Reading = "given negatives"
            others = task.pos.ids[:0] if task.neg is None else task.neg.ids
            negatives, sampled_from = len(others), 0
            if world:
                reading = "positives only" if program.from_sample else "closed world"
                suspects = self._suspects(world, rules, proved, options.seed, frozenset[int]().union(*needs))
                others, negatives, sampled_from = suspects
            theory = self._theory(program, reading, pos, prover.proofs(others), proved, negatives)
            theory = self._with_computed(replace(theory, sampled_from=sampled_from), rules)
            if task.test:
                cases = Counts(*map(len, task.test))
                theory = replace(
                    theory, tested=(cases, covered_counts(*(rules.proofs(each.ids) for each in task.test)))
                )
        return Counted(theory, needs, task.background)

    def evaluation(self, seed: int, world: ClosedWorld | None = None) -> Evaluation:
        if self.task.neg is None:
            return self.closed_world(world or closed_world(self.task), seed)
        return self.given(self.task.neg.ids)

    @staticmethod
    def coverage(theory: Theory) -> Iterator[str]:
        examples, covered = theory.examples, theory.covered
        positives, others = quantity(examples.pos, "positive"), negatives_counted(theory, examples.neg)
        yield f"They prove {covered.pos:,} of {positives} and {covered.neg:,} of {others}."
        if theory.reading in _READINGS:
            yield _READINGS[theory.reading]
        if theory.sampled_from:
            yield f"The sample is random, from {theory.sampled_from:,} tuples in all."

    @staticmethod
    def test_figures(cases: Counts, covered: Counts) -> str:
        figures = f"{covered.pos:,} of {quantity(cases.pos, 'positive')}"
        if cases.neg:
            figures += f" and {covered.neg:,} of {quantity(cases.neg, 'negative')}"
        return f"{figures} proved"

    def given(self, negatives: Ids) -> Evaluation:
        with self._consult() as program:
            pos, neg = program.proofs(self.task.pos.ids), program.proofs(negatives)
            result = self._relation(pos, neg, negatives, len(negatives), GIVEN)
            return self._ranked(result, program, negatives, 1)

    def closed_world(
        self, world: ClosedWorld, seed: int, part: tuple[Callable[[Ids], Mask], int] | None = None
    ) -> Evaluation:
        """`part` picks some of the world's negatives, and says how many those are."""
        said = CLOSED
        with self._consult() as program:
            pos = program.proofs(self.task.pos.ids)
            rows, _, sampled_from = self._suspects(world, program, pos.outcomes == PROVED, seed)
            rows, total = (rows[part[0](rows)], part[1]) if part else (rows, world.size - len(self.task.pos))
            stands_for = total / max(1, len(rows))
            if sampled_from:
                why = (
                    "They are too many to score"
                    if self._is_too_large(world)
                    else "The rules cannot list their answers"
                )
                said += f" {why}, so this is a random sample of the {total:,}."
                total = len(rows)
            result = self._relation(pos, program.proofs(rows), rows, total, said)
            return self._ranked(result, program, rows, stands_for)

    def _suspects(
        self, world: ClosedWorld, rules: Consulted, proved: Mask, seed: int, needed: Places = frozenset()
    ) -> tuple[Ids, int, int]:
        """The negatives to run, how many they stand for, and of how many these are a sample, or 0."""
        positives, rng = self.task.pos.ids, np.random.default_rng(seed)
        total = world.size - len(positives)
        suspects = (
            None if self._is_too_large(world) else rules.suspects(world, positives[proved], rng, needed)
        )
        if suspects is not None:
            return suspects, total, 0
        sample = world.sample(MOST_ENUMERATED, rng)
        return sample, len(sample), total

    def _is_too_large(self, world: ClosedWorld) -> bool:
        """Whether the rules would have to score every one of too many tuples."""
        return bool(self.rules.scorer) and world.size - len(self.task.pos) > MOST_ENUMERATED

    def _ranked(
        self, result: Evaluation, program: Consulted, negatives: Ids, stands_for: float
    ) -> Evaluation:
        if not self.rules.scorer:
            return result
        scores = tuple_scores(self.rules, program, np.concatenate([self.task.pos.ids, negatives]))
        is_positive = np.arange(len(scores)) < len(self.task.pos)
        curves = Curves.of(scores, is_positive, np.where(is_positive, 1, stands_for))
        return replace(result, ranking=Ranking({1: curves}) if curves else None)

    def _relation(self, pos: Proofs, neg: Proofs, negatives: Ids, total: int, said: str) -> Evaluation:
        """There are `total` negatives, and those that are not among `negatives` are known to fail."""

        def confusion(tp: int, fp: int) -> Confusion:
            stuck = pos.count(STUCK), neg.count(STUCK)
            return Confusion(tp, fp, total - fp - stuck[1], len(pos.outcomes) - tp - stuck[0], *stuck)

        whole, positives = confusion(pos.count(), neg.count()), self.task.pos.ids
        mistakes = [
            *(
                Mistake("false negative", self._goal(row))
                for row in positives[self._first(pos.outcomes == FAILED)]
            ),
            *(
                Mistake("false positive", self._goal(negatives[row]), self._culprits(neg, row))
                for row in self._first(neg.outcomes == PROVED)
            ),
            *(Mistake("stuck", self._goal(row)) for row in positives[self._first(pos.outcomes == STUCK)]),
            *(Mistake("stuck", self._goal(row)) for row in negatives[self._first(neg.outcomes == STUCK)]),
        ]
        return Evaluation(
            self.task.target,
            "relation",
            said,
            whole,
            **whole.measures(),
            clauses=self._clauses(lambda number, _: confusion(pos.of_clause(number), neg.of_clause(number))),
            mistakes=tuple(mistakes),
            wrong=whole.fp + whole.fn + whole.stuck,
            notes=unsettled_note(whole.stuck),
        )

    def _culprits(self, proofs: Proofs, row: int) -> tuple[int, ...]:
        start, end = proofs.rows.searchsorted([row, row + 1])
        return tuple(sorted((proofs.clauses[start:end] + 1).tolist()))
