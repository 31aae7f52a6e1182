"""FOIL as in the textbook (Quinlan 1990): cover the positives with clauses grown by the best gain."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ilp.language.limits import LimitCheck
from ilp.learners.greedy.examples import Covered, Tally
from ilp.learners.greedy.literals import (
    VariableTypes,
    candidate_literals,
    constant_fillers,
    recursive_literals,
)
from ilp.learners.greedy.regress import Regress
from ilp.logic.clauses import Clause, folded
from ilp.logic.printer import format_clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.subsumption import subsumes
from ilp.logic.terms import Struct, Term, Var
from ilp.program.program import Program
from ilp.search.covering import cover
from ilp.search.gain import foil_gain
from ilp.search.options import Options
from ilp.task.inference import infer_language
from ilp.task.task import Task
from ilp.work.events import Candidate, ClauseFound, Run, Step

MAX_BODY = 8
"""Unless a limit is given. Without one, literals of no gain could be added for ever."""
SHOWN = 8
"""Candidates in a `Step`."""


def learn(task: Task, options: Options, run: Run) -> Program:
    return Foil(task, options, run).learn()


class Foil:
    def __init__(self, task: Task, options: Options, run: Run) -> None:
        self.task, self.options, self.run = task, options, run
        self.language = infer_language(task)
        self.limits = self.language.limits
        self.max_body = MAX_BODY if self.limits.max_body is None else self.limits.max_body
        self.check = LimitCheck(task, self.language)
        self.examples = Tally(task, self.language, options, self.check)
        self.regress = Regress(task, self.language)
        self.constants = constant_fillers(task, self.language)
        self.theory = list(options.start)
        self.checking = False
        """The second pass, which runs the theory in Prolog and adds no recursion."""
        self.notes: list[str] = []

    def learn(self) -> Program:
        cover(~self.proved(), self.next_clause, self.run)
        if any(clause.is_recursive for clause in self.theory) and not self.notes:
            # Recursive literals were looked up in the positives, which may only have vouched for each other.
            self.checking = True
            cover(~self.proved(), self.next_clause, self.run)
        return Program.of(
            self.task.target,
            self.program(),
            tabled=self.regress.needs_tabling(self.theory),
            notes=(*self.examples.notes(), *self.notes),
        )

    def next_clause(self, remaining: Mask) -> tuple[Clause, Mask] | None:
        if self.limits.max_clauses is not None and len(self.theory) >= self.limits.max_clauses:
            self.notes.append(f"Greedy search stopped at --max-clauses {self.limits.max_clauses}.")
            return None
        if (grown := self.grow(self.task.pos.ids[remaining])) is None:
            return None
        clause, (pos, neg) = grown
        self.theory.append(clause)
        covered = self.proved() if self.checking else self.examples.positives(clause)
        self.run.emit(ClauseFound(clause, len(pos), len(neg), int((remaining & ~covered).sum())))
        return clause, covered

    def grow(self, positives: Ids) -> tuple[Clause, Covered] | None:
        """From the empty body, add the literal of highest gain until no negative is covered."""
        clause, types = self.most_general(positives)
        covered = self.examples.covered(clause, Covered(positives, self.examples.negatives))
        while not (self.examples.is_accurate(covered) and self.check.meets_constraints(clause)):
            ranked = sorted(self.scored(clause, types, covered), key=lambda each: -round(each[0].gain, 9))
            best = list(islice((each for each in ranked if _helps(clause, *each)), SHOWN))
            if self.run.over:
                return None
            if not best:
                self.notes.append(self.dead_end(clause, covered))
                return None
            if self.run.tracing:
                self.run.emit(Step(clause, *covered.counts, tuple(candidate for candidate, _ in best)))
            winner, new = best[0]
            clause, types = winner.clause, {**types, **new}
            covered = self.examples.covered(clause, covered)
        return clause, covered

    def scored(
        self, clause: Clause, types: VariableTypes, covered: Covered
    ) -> Iterator[tuple[Candidate, VariableTypes]]:
        literals = dict(self.literals(clause, types)) if len(clause.body) < self.max_body else {}
        refined = [Clause(clause.head, (*clause.body, literal)) for literal in literals]
        counts = self.examples.counts(refined, covered, self.run)
        for candidate, new, (p, n) in zip(refined, literals.values(), counts, strict=False):
            is_allowed = self.check.allows if self.check.is_accurate(p, n) else self.check.may_grow
            if p >= (self.limits.min_positives or 1) and is_allowed(candidate):
                yield Candidate(candidate, p, n, foil_gain(p, n, *covered.counts)), new

    def literals(self, clause: Clause, types: VariableTypes) -> Iterator[tuple[Struct, VariableTypes]]:
        yield from candidate_literals(clause, types, self.language, self.constants)
        if self.language.recursion and not self.checking:
            calls = recursive_literals(clause, types, self.language)
            yield from ((call, new) for call, new in calls if self.regress.is_safe(clause, call))

    def most_general(self, positives: Ids) -> tuple[Clause, VariableTypes]:
        """The bare head. A `#` place gets the constant of the first positive."""
        mode, terms = self.language.head, self.task.background.symbols.terms
        args: list[Term] = [
            terms[positives[0, i]] if m == "#" else Var(i) for i, m in enumerate(mode.markers)
        ]
        types = {arg: str(name) for arg, name in zip(args, mode.types, strict=True) if isinstance(arg, Var)}
        return Clause(Struct(mode.name, tuple(args))), types

    def program(self) -> tuple[Clause, ...]:
        """Base cases first, after the rules that the user gave."""
        given = len(self.options.start)
        return (*self.theory[:given], *sorted(self.theory[given:], key=lambda clause: clause.is_recursive))

    def proved(self) -> Mask:
        if not self.theory:
            return np.zeros(len(self.task.pos), bool)
        return self.examples.proved(self.program(), self.regress.needs_tabling(self.theory))

    def dead_end(self, clause: Clause, covered: Covered) -> str:
        limits = {
            "--max-body": self.max_body if len(clause.body) >= self.max_body else None,
            "--max-vars": self.limits.max_vars,
            "--max-depth": self.limits.max_depth,
            "--min-positives": self.limits.min_positives,
        }
        met = ", ".join(f"{flag} {value}" for flag, value in limits.items() if value is not None)
        return (
            f"Greedy search stopped at {format_clause(clause, width=10**6)[:-1]}, which still covers "
            f"{len(covered.neg)} of the negatives: no literal helps{met and f' within {met}'}."
        )


def _helps(clause: Clause, candidate: Candidate, new: VariableTypes) -> bool:
    """A literal without gain is worth adding only for a new variable that no earlier literal gives."""
    return candidate.gain > 1e-9 or (bool(new) and not subsumes(folded(candidate.clause), folded(clause)))
