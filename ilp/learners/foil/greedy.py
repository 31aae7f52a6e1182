"""FOIL as in the textbook (Quinlan 1990): cover the positives with clauses grown by the best gain."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ilp.coverage.columns import ColumnCoverage
from ilp.coverage.extension import extension
from ilp.coverage.query import QueryCoverage
from ilp.coverage.relations import Relations
from ilp.engine.client import FAILED, PROVED
from ilp.learners.covering import cover
from ilp.learners.events import Candidate, ClauseFound, Run, Step
from ilp.learners.foil.literals import VariableTypes, candidate_literals, constant_fillers, recursive_literals
from ilp.learners.foil.regress import Regress
from ilp.learners.information import foil_gain
from ilp.learners.options import Options
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause, format_predicate
from ilp.logic.rows import Ids, Mask, distinct_rows
from ilp.logic.subsumption import subsumes
from ilp.logic.terms import Struct, Term, Var
from ilp.logic.theory import Hypothesis
from ilp.task.closed_world import ClosedWorld
from ilp.task.inference import infer_language
from ilp.task.task import Task

MAX_BODY = 8
"""Unless a limit is given. Without one, literals of no gain could be added for ever."""
WORLD_SAMPLE = 20_000
"""Negatives drawn from a closed world. A smaller world is used whole."""
SHOWN = 8
"""Candidates in a `Step`."""

Refinement = tuple[Clause, VariableTypes]


def learn(task: Task, options: Options, run: Run) -> Hypothesis:
    return Foil(task, options, run).learn()


class Foil:
    def __init__(self, task: Task, options: Options, run: Run) -> None:
        self.task, self.options, self.run = task, options, run
        self.language = infer_language(
            task, use=options.use, exclude=options.exclude, limits=options.limits, recursion=options.recursion
        )
        self.limits = self.language.limits
        self.coverage = QueryCoverage(task) if options.coverage == "prolog" else ColumnCoverage(task)
        self.regress = Regress(task, self.language)
        self.constants = constant_fillers(task, self.language)
        self.rng = np.random.default_rng(options.seed)
        self.world = ClosedWorld(task, self.language) if task.neg is None else None
        self.neg = self.world.sample(WORLD_SAMPLE, self.rng) if self.world else task.neg.ids  # type: ignore[union-attr]
        self.theory = list(options.start)
        self.recursion = self.language.recursion
        self.notes: list[str] = []

    def learn(self) -> Hypothesis:
        cover(self.unproved(), self.next_clause, self.run)
        if any(clause.is_recursive for clause in self.theory) and not self.notes:
            # Recursive literals were looked up in the positives, which may only have vouched for each other.
            self.recursion = False
            cover(self.unproved(), self.next_clause, self.run)
        return Hypothesis(
            self.program(),
            "closed world" if self.world else "given negatives",
            tabled=self.regress.needs_tabling(self.theory),
            notes=tuple(self.notes),
        )

    def next_clause(self, remaining: Mask) -> tuple[Clause, Mask] | None:
        if self.limits.max_clauses is not None and len(self.theory) >= self.limits.max_clauses:
            self.notes.append(f"The limit of {self.limits.max_clauses} clauses left positives uncovered.")
            return None
        if (clause := self.grow(self.task.pos.ids[remaining])) is None:
            return None
        self.theory.append(clause)
        covered = self.coverage.outcomes([clause], self.task.pos.ids)[0] == PROVED
        if self.language.recursion and not self.recursion:
            covered = ~self.unproved()
        pos, neg = self.covered(clause, self.task.pos.ids[remaining], self.neg)
        self.run.emit(ClauseFound(clause, len(pos), len(neg), int((remaining & ~covered).sum())))
        return clause, covered

    def grow(self, pos: Ids) -> Clause | None:
        """From the empty body, add the literal of highest gain until no negative is covered."""
        clause, types = self.most_general(pos)
        pos, neg = self.covered(clause, pos, self.neg)
        while not self.is_accurate(pos, neg) or not self.is_accurate(
            pos, neg := self.missed_negatives(clause)
        ):
            ranked = sorted(self.scored(clause, types, pos, neg), key=lambda each: -round(each[0].gain, 9))
            best = list(islice((each for each in ranked if self.helps(clause, types, *each)), SHOWN))
            if self.run.over:
                return None
            if not best:
                self.explain_dead_end(clause, len(neg))
                return None
            if self.run.tracing:
                self.run.emit(Step(clause, len(pos), len(neg), tuple(candidate for candidate, _ in best)))
            clause, types = best[0][0].clause, {**types, **best[0][1]}
            pos, neg = self.covered(clause, pos, neg)
        return clause

    def scored(
        self, clause: Clause, types: VariableTypes, pos: Ids, neg: Ids
    ) -> Iterator[tuple[Candidate, VariableTypes]]:
        refinements = self.refinements(clause, types)
        examples = np.concatenate([pos, neg])
        while (batch := list(islice(refinements, 1 + 200_000 // len(examples)))) and not self.run.over:
            outcomes = self.coverage.outcomes([refined for refined, _ in batch], examples)
            for (refined, new), row in zip(batch, outcomes, strict=True):
                # A goal that is stuck counts against the clause either way.
                p, n = int((row[: len(pos)] == PROVED).sum()), int((row[len(pos) :] != FAILED).sum())
                if p >= (self.limits.min_positives or 1):
                    yield Candidate(refined, p, n, foil_gain(p, n, len(pos), len(neg))), new

    def refinements(self, clause: Clause, types: VariableTypes) -> Iterator[Refinement]:
        if len(clause.body) >= (self.limits.max_body or MAX_BODY):
            return
        for literal, new in candidate_literals(
            clause, types, self.language, self.options.negation, self.constants
        ):
            yield Clause(clause.head, (*clause.body, literal)), new
        for literal, new in recursive_literals(clause, types, self.language) if self.recursion else ():
            if self.regress.is_safe(clause, literal):
                yield Clause(clause.head, (*clause.body, literal)), new

    def helps(self, clause: Clause, types: VariableTypes, candidate: Candidate, new: VariableTypes) -> bool:
        """A literal without gain is worth adding only for a new variable that no earlier literal gives."""
        return candidate.gain > 1e-9 or (bool(new) and not subsumes(candidate.clause, clause))

    def is_accurate(self, positives: Ids, negatives: Ids) -> bool:
        pos, neg = len(positives), len(negatives)
        most, least = self.limits.max_negatives, self.limits.min_precision
        if most is None and least is None:
            return neg == 0
        return (most is None or neg <= most) and (least is None or pos >= least * (pos + neg))

    def most_general(self, pos: Ids) -> Refinement:
        """The bare head. A `#` place gets the constant of the first positive."""
        mode, terms = self.language.head, self.task.background.symbols.terms
        args: list[Term] = [terms[pos[0, i]] if m == "#" else Var(i) for i, m in enumerate(mode.markers)]
        types = {arg: str(name) for arg, name in zip(args, mode.types, strict=True) if isinstance(arg, Var)}
        return Clause(Struct(mode.name, tuple(args))), types

    def covered(self, clause: Clause, pos: Ids, neg: Ids) -> tuple[Ids, Ids]:
        on_pos, on_neg = (self.coverage.outcomes([clause], rows)[0] for rows in (pos, neg))
        return pos[on_pos == PROVED], neg[on_neg != FAILED]

    def missed_negatives(self, clause: Clause) -> Ids:
        """Negatives that the clause covers in a world too large to list: a sample misses the rare ones."""
        if not self.world or len(self.neg) + len(self.task.pos) >= self.world.size:
            return self.neg[:0]
        most, domains = len(self.task.pos) + WORLD_SAMPLE, self.world.domains
        rows, complete = extension(clause, domains, Relations(self.task), self.language.modes, most)
        rows = rows[self.world.is_negative(rows)][:WORLD_SAMPLE]
        if not complete:
            rows = distinct_rows(np.concatenate([rows, self.world.near_misses(WORLD_SAMPLE, self.rng)]))
        return self.covered(clause, rows[:0], rows)[1]

    def program(self) -> tuple[Clause, ...]:
        """Base cases first, after the rules that the user gave."""
        given = len(self.options.start)
        return (*self.theory[:given], *sorted(self.theory[given:], key=lambda clause: clause.is_recursive))

    def unproved(self) -> Mask:
        if not self.theory:
            return np.ones(len(self.task.pos), bool)
        text = _program_text(self.task, self.program(), self.regress.needs_tabling(self.theory))
        return np.asarray(
            self.task.background.engine.prove(text, self.task.target, self.task.pos.ids) != PROVED
        )

    def explain_dead_end(self, clause: Clause, neg: int) -> None:
        longest, limits = self.limits.max_body or MAX_BODY, self.limits
        binding = {
            f"at most {longest} body literals": len(clause.body) >= longest,
            f"at most {limits.max_vars} variables": limits.max_vars,
            f"a depth of at most {limits.max_depth}": limits.max_depth,
            f"at least {limits.min_positives} positives a clause": limits.min_positives,
        }
        within = " and ".join(text for text, applies in binding.items() if applies)
        self.notes.append(
            f"Greedy search stopped at {format_clause(clause, width=10**6)[:-1]}, which covers {neg} negatives: "
            f"no literal helps{f' with {within}' if within else ''}."
        )


def _program_text(task: Task, clauses: Sequence[Clause], tabled: bool) -> str:
    directives = [f":- table {format_predicate(task.target)}."] if tabled else []
    return "\n".join([*directives, *map(format_clause, clauses)])
