"""First-order decision lists (Mooney and Califf 1995): what FOIDL and BUFOIDL have in common.

Clauses are learned from the most general up, and each goes in front of those before it. A clause may
answer wrongly where the list is still wrong, since a later exception will come first.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from random import Random

import numpy as np

from ilp.language.limits import LimitCheck
from ilp.learners.decision_lists.function import Body, Function, Trial
from ilp.logic.clauses import Clause, variable_depths
from ilp.logic.rows import Mask
from ilp.logic.terms import Struct, Var
from ilp.program.program import Program
from ilp.search.covering import cover
from ilp.search.options import Options
from ilp.task.kind import Kind
from ilp.work.events import ClauseFound, Notice, Progress, Run


def effect(trial: Trial, wrong: Mask) -> tuple[int, int]:
    """How many inputs the clause would mend, and how many it would break."""
    mended = np.setdiff1d(trial.hits, trial.misses, assume_unique=True)
    return int(wrong[mended].sum()), int((~wrong[trial.misses]).sum())


def benefit(trial: Trial, wrong: Mask) -> int:
    mended, broken = effect(trial, wrong)
    return mended - broken


class ClauseSearch(ABC):
    """How a learner finds the next clause."""

    def __init__(self, decisions: ListBuilder, seed: int) -> None:
        self.decisions, self.function, self.run = decisions, decisions.function, decisions.run
        self.random = Random(seed)

    @abstractmethod
    def __call__(self, wrong: Mask) -> list[Trial]:
        """Acceptable clauses for the inputs that the list gets `wrong`."""


class ListBuilder:
    def __init__(self, function: Function, options: Options, run: Run) -> None:
        self.function, self.run, self.limits = function, run, function.language.limits
        self.clauses = self._given = options.start
        self.wrong: Mask = np.array([bool(examples) for examples in function.examples])
        if options.start:
            self.wrong = function.wrong_after(options.start, self.wrong)
        self._check = LimitCheck(function.task, function.language)

    def learn(self, search: ClauseSearch) -> Program:
        if several := sum(len(examples) > 1 for examples in self.function.examples):
            self.run.emit(Notice(f"Inputs with several outputs: {several}. The list gives one for each."))
        # A clause may break a few inputs, exceptions to an exception, which the next round mends.
        while cover(self.wrong, lambda _: self._add_clause(search), self.run):
            pass
        notes = [] if self.run.over else self._add_exceptions()
        if self.wrong.any():
            self._drop_beyond_limits()
            notes += self._check.notes()
        return Program.of(
            self.function.task.target,
            self.clauses,
            kind=Kind.FUNCTION,
            outputs=self.function.outputs,
            notes=tuple(notes),
        )

    def fits(self, trial: Trial) -> bool:
        """Whether the body is within the limits on size. The cut and what follows it do not count."""
        depths = variable_depths(trial.body, map(Var, self.function.inputs))
        return self._check.within(
            max_body=len(trial.body),
            max_vars=len(trial.variables),
            max_depth=max(depths.values(), default=0),
        )

    def accepts(self, trial: Trial, wrong: Mask) -> bool:
        mended, broken = effect(trial, wrong)
        return (
            not trial.unbound
            and mended - broken >= 2
            and self.fits(trial)
            and bool(self._check.allows_coverage(mended, broken))
            and self._check.meets_constraints(Clause(self.function.head, trial.body))
        )

    def pruned(self, trial: Trial, wrong: Mask) -> Trial:
        """Drop literals, the last first, while the clause mends no fewer inputs and breaks no more."""
        mended, broken = effect(trial, wrong)
        for literal in reversed(trial.body):
            shorter = self.forward(tuple(other for other in trial.body if other != literal))
            if shorter and not shorter.unbound and not self.run.over:
                new_mended, new_broken = effect(shorter, wrong)
                if new_mended >= mended and new_broken <= broken:
                    trial, mended, broken = shorter, new_mended, new_broken
        return trial

    def forward(self, body: Body) -> Trial | None:
        """Run those literals that can run from the inputs."""
        return self.function.run(self.function.calls.in_running_order(body, self.function.start.variables))

    def _add_clause(self, search: ClauseSearch) -> tuple[Clause, Mask] | None:
        self.run.emit(Progress(f"{len(self.clauses)} clauses, {self.wrong.sum()} inputs still wrong"))
        if not self._check.within(max_clauses=len(self.clauses) + 1):
            return None
        trials = self._ranked(search(self.wrong), self.wrong)
        if not self.clauses:
            # The largest rule is not always the default: it may be easier to state as an exception.
            trials[:2] = sorted(trials[:2], key=lambda trial: -self._benefit_with_next(trial, search))
        for trial in trials:
            clause = self.function.clause(trial.body)
            wrong = self.function.wrong_after((clause,), self.wrong)
            if wrong.sum() < self.wrong.sum():
                mended, broken = self.wrong & ~wrong, wrong & ~self.wrong
                self.clauses, self.wrong = (clause, *self.clauses), wrong
                self.run.emit(ClauseFound(clause, int(mended.sum()), int(broken.sum()), int(wrong.sum())))
                return clause, mended
        return None

    def _ranked(self, trials: list[Trial], wrong: Mask) -> list[Trial]:
        """The best few that mend different inputs."""
        distinct: dict[frozenset[int], Trial] = {}
        for trial in sorted(trials, key=lambda trial: (-benefit(trial, wrong), len(trial.body)))[:20]:
            trial = self.pruned(trial, wrong)
            distinct.setdefault(frozenset(trial.hits[wrong[trial.hits]].tolist()), trial)
        return sorted(distinct.values(), key=lambda trial: (-benefit(trial, wrong), len(trial.body)))

    def _benefit_with_next(self, trial: Trial, search: ClauseSearch) -> int:
        wrong = self.function.wrong_after((self.function.clause(trial.body),), self.wrong)
        return benefit(trial, self.wrong) + max((benefit(t, wrong) for t in search(wrong)), default=0)

    def _drop_beyond_limits(self) -> None:
        """Drop each clause that answers wrongly more than the limits allow, for want of exceptions."""
        if self.limits.min_precision is None and self.limits.max_negatives is None:
            return
        is_open, kept = np.ones_like(self.wrong), []
        for clause in self.clauses:
            right = is_open & ~self.function.wrong_after((clause,), np.ones_like(is_open))
            wrong = is_open & self.function.wrong_after((clause,), np.zeros_like(is_open))
            if clause in self._given or self._check.allows_coverage(right.sum(), wrong.sum()):
                kept.append(clause)
                is_open &= ~(right | wrong)
        self.clauses = tuple(kept)

    def _add_exceptions(self) -> list[str]:
        """List the inputs that no rule explains at the top, one clause each."""
        if not self.clauses:
            return ["No clause over this background computes the outputs of two or more inputs."]
        head, allows = self.function.language.head, self.function.calls.allows
        listed = 0
        for case in np.flatnonzero(self.wrong).tolist():
            for example in self.function.examples[case][:1]:
                if all(
                    allows(head, place, value) for place, value in enumerate(example)
                ) and self._check.within(min_positives=1, max_clauses=len(self.clauses) + 1):
                    body = tuple(Struct("=", (Var(place), value)) for place, value in enumerate(example))
                    self.clauses = (self.function.clause(body), *self.clauses)
                    self.wrong[case] = False
                    listed += 1
        return [f"Inputs that follow no rule, listed first as exceptions: {listed}."] if listed else []
