"""Cross-validation: learn without each fold in turn, and score the rules on that fold."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any

import numpy as np

from ilp.engine.client import PROVED
from ilp.evaluation.confusion import ALL_MEASURES, ClassMatrix, Confusion
from ilp.evaluation.counting import consult
from ilp.evaluation.folds import Folds, WorldFolds
from ilp.evaluation.kinds import scorer_for
from ilp.evaluation.kinds.relations import CLOSED, RelationScorer
from ilp.evaluation.layout import aligned
from ilp.evaluation.number_results import ERROR_MEASURES, NumberEvaluation
from ilp.evaluation.results import Evaluation
from ilp.logic.rows import Ids, Rows
from ilp.phrases import figure
from ilp.program.reading import read_program
from ilp.program.regression import error_figure
from ilp.program.scorecard import weighted_clauses
from ilp.program.theory import Theory
from ilp.task.task import Task

_RETRIES = 3
_COUNTEREXAMPLES = 5_000
_MISTAKES_KEPT = 20


@dataclass(frozen=True)
class Fold:
    theory: Theory
    scores: Evaluation


@dataclass(frozen=True)
class CrossValidation:
    folds: tuple[Fold, ...]
    notices: tuple[str, ...] = ()
    """About the input."""

    def mean(self, measure: str) -> float | None:
        """Over the folds where it is defined."""
        return fmean(values) if (values := self._values(measure)) else None

    def std(self, measure: str) -> float | None:
        """The sample standard deviation over those folds."""
        return stdev(values) if len(values := self._values(measure)) > 1 else None

    @property
    def accuracy(self) -> float | None:
        return self.mean("accuracy")

    @property
    def accuracy_std(self) -> float | None:
        return self.std("accuracy")

    @property
    def confusion(self) -> Confusion:
        """Summed over the folds."""
        return sum((fold.scores.confusion for fold in self.folds), Confusion())

    @property
    def matrix(self) -> ClassMatrix | None:
        """Of a classifier, summed over the folds."""
        matrices = [fold.scores.matrix for fold in self.folds if fold.scores.matrix]
        return ClassMatrix.of(case for each in matrices for case in each.cases()) if matrices else None

    @property
    def notes(self) -> tuple[str, ...]:
        said = [
            f"Nothing was learned for fold {n}." for n, fold in enumerate(self.folds, 1) if not fold.theory
        ]
        said += [
            note
            for fold in self.folds
            for note in fold.theory.notes
            if re.search("limit|Warning|later rows", note)
        ]
        if stuck := self.confusion.stuck:
            said.append(f"Goals that threw or hit a limit, and so were not right: {stuck:,}.")
        return tuple(dict.fromkeys((*self.notices, *said)))

    def _values(self, measure: str) -> list[float]:
        return [value for fold in self.folds if (value := fold.scores.measures().get(measure)) is not None]

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        first = self.folds[0].scores
        result: dict[str, Any] = {"target": str(first.target), "scored_as": first.scored_as}
        for name in dict.fromkeys(name for fold in self.folds for name in fold.scores.measures()):
            result |= {name: self.mean(name), f"{name}_std": self.std(name)}
        if matrix := self.matrix:
            result |= {"by_class": matrix.by_class(), "baseline": matrix.baseline()}
        folds = [f.scores.cells() | f.scores.measures() | {"rules": str(f.theory)} for f in self.folds]
        totals = {name: sum(fold.scores.cells()[name] for fold in self.folds) for name in first.cells()}
        return result | totals | {"negatives": first.negatives, "folds": folds, "notes": list(self.notes)}

    def __repr__(self) -> str:
        first = self.folds[0].scores
        is_number = isinstance(first, NumberEvaluation)
        titles = ERROR_MEASURES if is_number else ALL_MEASURES
        show = error_figure if is_number else lambda _, value: figure(value)
        counts = ["examples"] if is_number else ["tp", "fp", "fn", "tn"]
        names = [name for name in titles if self._values(name)]
        rows: list[list[str | int]] = [["fold", *counts, *map(titles.__getitem__, names), "clauses"]]
        for number, fold in enumerate(self.folds, 1):
            cells, measures = fold.scores.cells(), fold.scores.measures()
            figures = (show(name, measures.get(name)) for name in names)
            rows.append([number, *(cells[name] for name in counts), *figures, _clauses_in(fold)])
        for label, summary in (("mean", self.mean), ("std", self.std)):
            rows.append([label, *[""] * len(counts), *(show(name, summary(name)) for name in names), ""])
        heading = f"{len(self.folds)}-fold cross-validation of {first.target}."
        classes = ["", *matrix.lines()] if (matrix := self.matrix) else []
        said = "Scored as a regression, beside each fold's own constant." if is_number else first.negatives
        return "\n".join([heading, said, *self.notes, "", *aligned(rows), *classes])


def _clauses_in(fold: Fold) -> int:
    return len(weighted_clauses(fold.theory) or fold.theory.own)


@dataclass(frozen=True)
class Plan:
    """All that a process needs to run any fold."""

    folds: Folds
    learn: Callable[[Task], Theory]
    outputs: tuple[int, ...]
    """Of a function, or of a table's label."""
    seed: int


def run_fold(plan: Plan, fold: int) -> Fold:
    world, held_out = plan.folds.large_world, plan.folds.held_out(fold)
    theory = _learn(plan, fold)
    rules = read_program(theory, held_out)
    if plan.outputs:
        return Fold(theory, scorer_for(held_out, rules, plan.outputs, _MISTAKES_KEPT).evaluation(plan.seed))
    scorer = RelationScorer(held_out, rules, _MISTAKES_KEPT)
    if world:
        part = (lambda rows: world.of(rows) == fold, world.negatives[fold])
        scores = scorer.closed_world(world.world, plan.seed, part)
    else:
        assert held_out.neg is not None
        scores = scorer.given(held_out.neg.ids)
    if plan.folds.task.neg is None:
        said = scores.negatives if world else CLOSED
        scores = replace(scores, negatives=f"{said} These too are dealt into the folds.")
    return Fold(theory, scores)


def _learn(plan: Plan, fold: int) -> Theory:
    """A large world's sample may lack the few negatives that decide a rule, so proved ones join it."""
    rng = np.random.default_rng([plan.seed, fold])
    training, world = plan.folds.training(fold, rng), plan.folds.large_world
    for retries_left in reversed(range(_RETRIES + 1)):
        theory = plan.learn(training)
        if theory.interrupted:
            raise KeyboardInterrupt
        if not (world and theory and retries_left and training.neg) or theory.covered.neg or theory.scorer:
            break
        wrong = _counterexamples(theory, training, world, fold, rng)
        if not len(wrong):
            break
        training = training.replace(neg=Rows(np.vstack([training.neg.ids, wrong]), training.neg.symbols))
    return theory


def _counterexamples(
    theory: Theory, training: Task, world: WorldFolds, fold: int, rng: np.random.Generator
) -> Ids:
    none = training.pos.ids[:0]
    with consult(training.background.engine, theory.text, theory.target) as program:
        suspects = program.suspects(world.world, none, rng)
        rows = world.outside(fold, none if suspects is None else suspects)
        return rng.permutation(rows[program.proofs(rows).outcomes == PROVED])[:_COUNTEREXAMPLES]
