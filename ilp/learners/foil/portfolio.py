"""The default search: several searches propose theories, and one description length chooses among them.

- `floor` tries every clause of up to three literals, so that no guess can hide a short rule.
- `beam` covers the positives with clauses of any length, grown by gain as in FOIL.
- `recursion` builds recursive programs from sparse examples.
- `counting` tests counts and sums of related facts.
- `datalog` joins the facts around each example, with any recursion and with invented relations.
- `conjunction` builds one long clause from the parts that all the positives have.
- `grammar`, `mapping` and `formulas` read strings, map a function over a list, and fit numbers.

Where that leaves many errors, `noise` validates rules of its own, and the theory that should err less wins.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ilp.engine.client import PROVED
from ilp.learners.foil.beam.rounds import BeamSearch
from ilp.learners.foil.choice import Choice
from ilp.learners.foil.floor.search import Floor
from ilp.learners.foil.recursion.proposal import are_endless, propose_program
from ilp.learners.foil.unlabelled import reconsidered
from ilp.logic.clauses import Clause
from ilp.phrases import quantity
from ilp.program.estimate import Estimate
from ilp.program.program import Program
from ilp.search import tuning
from ilp.search.estimates import by_length
from ilp.search.events import ClauseFound, Event, Progress, Run, share_of_time
from ilp.search.evidence import Evidence
from ilp.search.judge import Judge, Verdict
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.search.window import Window
from ilp.task.inference import infer_language
from ilp.task.kind import Kind
from ilp.task.task import Task

if TYPE_CHECKING:
    from ilp.learners.foil.noise import ValidatedTheory

RUNNERS_UP = 24


def learn(task: Task, options: Options, run: Run) -> Program:
    problem = Problem(task, infer_language(task), options)
    portfolio = Portfolio(problem, run)
    best = portfolio.search()
    if not run.over:
        best = reconsidered(best, problem, portfolio.judge, lambda opened: Portfolio(opened, run).search())
    if run.tracing:
        for event in _story(best, problem, portfolio.window):
            run.emit(event)
    return Program.of(
        task.target,
        best.clauses + problem.helpers,
        tabled=best.tabled,
        kind=Kind.FUNCTION if best.as_function else Kind.RELATION,
        outputs=best.outputs if best.as_function else (),
        from_sample=task.neg is None and not task.is_closed and best.fit.wrong > 0,
        notes=() if run.over or portfolio.has_read_words else tuple(_notes(problem, best, portfolio)),
        estimate=portfolio.estimate(best),
    ).with_inventions(best.inventions)


def find_clauses(task: Task, options: Options, run: Run) -> list[Clause]:
    """Good clauses without recursion, to serve as features: the best theory's, then those with most gain."""
    portfolio = Portfolio(
        Problem(task, infer_language(task), replace(options, is_auxiliary=True)).narrowed(recursion=False),
        run,
    )
    best = [clause for clause in portfolio.search().clauses if not clause.is_recursive]
    others = portfolio.beam.workspace.runners_up(RUNNERS_UP) if portfolio.beam else []
    return list(dict.fromkeys((*best, *others)))


class Portfolio:
    def __init__(self, problem: Problem, run: Run) -> None:
        self._problem, self._run = problem, run
        self._evidence = Evidence(problem)
        self.judge = Judge(problem, self._evidence)
        self.choice = Choice(problem, self._evidence, self.judge)
        self.window = self._evidence.window(tuning.FIRST_WINDOW)
        self.floor = Floor(problem, self._evidence, self.window, run)
        self.beam: BeamSearch | None = None
        self.has_read_words = False
        """An exact grammar ended the search before any other began."""
        self._validated: ValidatedTheory | None = None
        self._tried_programs = self._tried_joins = self._tried_counts = False

    def search(self) -> Verdict:
        grammar = self._grammar()
        if grammar and grammar.fit.exact:  # Any shorter theory would peek at the words and not read them.
            self.has_read_words = True
            return grammar
        self.choice.consider(grammar)
        for _ in self._steps():
            if self._run.over or self._is_settled():
                break
        if self.may_have_missed() and self._is_doubtful():
            self.floor.must_beat(self.choice.described(self.choice.best))
            patience = self._problem.options.patience * (tuning.SECOND_OPINION if self._is_noisy() else 1)
            self._try_short_clauses(patience * tuning.FLOOR_MORE)
        self._try_formula()
        best, validated = self.choice.best, self._validated
        return (
            validated.verdict
            if validated and self._errs_often() and validated.beats(best, self._problem)
            else best
        )

    def estimate(self, best: Verdict) -> Estimate | None:
        """There is none for a function, for the user's own clauses, or where no negative is known."""
        code, fit = self._evidence.code, best.fit
        if self._validated and best is self._validated.verdict:
            return self._validated.estimate
        is_sample = code.unlabelled and fit.wrong > 0
        if not best.theory or best.as_function or self._problem.given or is_sample or not code.neg:
            return None
        sizes, bits = np.array([code.pos, code.neg]), fit.cost * (code.literal_bits + tuning.CHANCE_BITS)
        return by_length(sizes, sizes - [fit.missed, fit.wrong], bits)

    def _steps(self) -> Iterator[None]:
        """Each step leaves its theories with `choice`. The order only saves time."""
        problem = self._problem
        self._try_short_clauses(tuning.FLOOR_FIRST)
        yield
        if are_endless(problem):
            self._try_mapping()
            yield
            self._try_programs()
            yield
        for _ in self._first_beam():
            best = self.choice.best
            if not best.fit.exact or (len(best.theory) > 1 and not best.tabled):
                self._try_programs()
            yield
            self._try_joins()
            yield
            best = self.choice.best
            if self._errs_often() and self._may_validate():
                self._validate()
                yield
            elif not best.fit.exact or (
                self._is_doubtful() and not any(c.is_recursive for c in best.clauses)
            ):
                self._try_counts()
                yield
        if self._is_noisy():
            return
        if self.beam and self.beam.misled:
            yield from self._beam(problem.narrowed(recursion=False))
        if self._may_memorise():
            yield from self._beam(problem.narrowed(constants={}, numeric=frozenset()))

    def _try_short_clauses(self, work: float) -> None:
        for clause in self.floor.search(work) if not self._problem.given else ():
            self.choice.consider(self.judge.confirmed(self.judge.choose([[clause]], [], self.window)))

    def _beam(self, problem: Problem) -> Iterator[None]:
        self.beam = BeamSearch(problem, self._evidence, self.judge, self.choice, self._run)
        for _ in self.beam.rounds():
            self.window = self.beam.workspace.window
            yield

    def _first_beam(self) -> Iterator[None]:
        """Its first round leaves time for validated rules, which are quick to find."""
        rounds = self._beam(self._problem)
        with share_of_time(self._run, 0.5 if self._may_validate() else 1):
            next(rounds)
        yield
        yield from rounds

    def _try_programs(self) -> None:
        if not self._tried_programs:
            self._tried_programs = True
            self.choice.consider(propose_program(self._problem, self.judge, self.window, self._run))

    def _grammar(self) -> Verdict | None:
        if self._problem.task.target.arity != 2 or not are_endless(self._problem):
            return None
        from ilp.learners.foil.grammar import propose_grammar

        return propose_grammar(self._problem, self.judge, self.window, self._run)

    def _try_formula(self) -> None:
        """Last, since a user who gives arithmetic in the background wants the rules to use it."""
        best, last = self.choice.best, self._problem.task.pos[0][-1]
        is_computed = best.fit.exact and any(clause.is_recursive for clause in best.clauses)
        if isinstance(last, int | float) and not is_computed and not self._run.over:
            from ilp.learners.foil.formulas import propose_formula

            self.choice.consider(propose_formula(self._problem, self.judge, self.window))

    def _try_mapping(self) -> None:
        from ilp.learners.foil.mapping import propose_mapping

        def search(items: Problem) -> Verdict:
            return Portfolio(items, self._run).search()

        self.choice.consider(propose_mapping(self._problem, self.judge, self.window, search))

    def _try_joins(self) -> None:
        """Once: Datalog on few examples, a closed world or clean links, and one long clause on many."""
        problem = self._problem
        if self._tried_joins or problem.given or problem.options.is_auxiliary:
            return
        self._tried_joins = True
        are_many = not problem.world and problem.pos + problem.neg > tuning.FEW_EXAMPLES
        has_cases = len(self.choice.best.theory) > 1
        if not are_many or self._is_clean_link(has_cases):
            self._try_datalog()
        if are_many:
            self._try_conjunction(has_cases)

    def _is_clean_link(self, has_cases: bool) -> bool:
        types = self._problem.language.head.types
        is_clean = self._problem.has_every_label or (has_cases and not self.choice.best.fit.wrong)
        return len(types) == 2 and types[0] == types[1] and is_clean

    def _try_datalog(self) -> None:
        bound = self._evidence.code.price_of_exactness(self.choice.doubted(self.choice.best))
        if not are_endless(self._problem) and bound > tuning.SMALLEST:
            from ilp.learners.foil.datalog.proposal import propose_datalog

            self.choice.consider(propose_datalog(self._problem, self.judge, self.window, bound, self._run))

    def _try_conjunction(self, has_cases: bool) -> None:
        fit = self.choice.best.fit
        is_disjunction = has_cases and fit.is_nearly_exact(self._evidence.code.pos)
        if not is_disjunction and (not fit.exact or fit.cost > tuning.MOST_STEPS):
            from ilp.learners.foil.conjunction import propose_conjunction

            self.choice.consider(propose_conjunction(self._problem, self.judge, self.window, self._run))

    def _try_counts(self) -> None:
        if self._tried_counts or not self.beam or self._problem.given:
            return
        from ilp.learners.foil.counting import propose_counts
        from ilp.learners.foil.flattening import may_count

        if may_count(self._problem):
            self._tried_counts = True
            own = () if self.choice.best.inventions else self.choice.best.clauses
            found = [*own, *self.beam.workspace.runners_up(RUNNERS_UP)]
            self.choice.consider(propose_counts(self._problem, self._evidence, self.judge, found, self._run))

    def _may_validate(self) -> bool:
        """What a closed world leaves out may be only unknown, unless the user asks to weigh it."""
        problem = self._problem
        has_negatives = problem.neg > 0 and (problem.world is None or problem.options.balanced)
        is_enough = (
            problem.pos + problem.neg > tuning.FEW_EXAMPLES and min(problem.pos, problem.neg) >= tuning.FOLDS
        )
        return has_negatives and is_enough and not problem.given and not problem.options.is_auxiliary

    def _validate(self) -> None:
        from ilp.learners.foil.noise import validated_theory

        if self._validated is None:
            self._tried_counts = True
            self._validated = validated_theory(self._problem, self._evidence, self.judge, self._run)
            if not self._evidence.code.errs_often(self._validated.verdict.fit):
                self.choice.consider(self._validated.verdict)
            if self.beam and self._is_noisy():
                self.beam.stopping.expect_noise()

    def _errs_often(self) -> bool:
        """More often than wrong labels would explain. Up to there, description length judges well."""
        return self._evidence.code.errs_often(self.choice.best.fit)

    def _is_noisy(self) -> bool:
        """Whether validation found signal among many examples, and yet every theory errs often."""
        code = self._evidence.code
        has_signal = self._validated is not None and bool(self._validated.verdict.theory)
        return has_signal and self._errs_often() and min(code.pos, code.neg) > 2 * tuning.FEW_EXAMPLES

    def _is_settled(self) -> bool:
        """An exact theory is final if it is the shortest clause, or a recursion that computes outputs."""
        best = self.choice.best
        if not best.fit.exact or not self.choice.explains_outputs:
            return False
        if self.choice.doubted(best) != best.fit and not self._tried_joins:
            return False
        if any(clause.is_recursive for clause in best.clauses):
            return bool(best.outputs) and (best.as_function or not self._problem.world)
        return len(best.theory) == 1 and not self._floor_could_beat(best)

    def may_have_missed(self) -> bool:
        """Whether a short clause that the floor did not reach could beat the best theory."""
        return self.floor.tried < self.floor.longest and self._floor_could_beat(self.choice.best)

    def _floor_could_beat(self, best: Verdict) -> bool:
        """Whether a head with one more literal than the floor has tried would be clearly shorter."""
        return not best.fit.exact or best.fit.cost > self.floor.tried + 2 + tuning.MARGIN

    def _is_doubtful(self) -> bool:
        """Whether the best theory is inexact, or has too few examples for its length to be sure of."""
        fit = self.choice.best.fit
        return not fit.exact or self._problem.pos < tuning.SPARSE * fit.cost

    def _may_memorise(self) -> bool:
        """Whether the best theory's constants each serve so few examples that they may fit by chance."""
        return (
            tuning.MEMORISING * sum(map(self._problem.prices.constants_in, self.choice.best.clauses))
            >= self._problem.pos
        )


def _story(best: Verdict, problem: Problem, window: Window) -> Iterator[Event]:
    """How each clause of the final theory was grown. The rounds that led nowhere are left out."""
    if len(window) < problem.pos + problem.neg:
        yield Progress(f"The counts below are on samples of about {len(window):,} examples.")
    remaining = window.is_positive.copy()
    for found in best.theory:
        yield from found.steps
        covered = problem.outcomes(found.clause, window.examples) == PROVED
        pos, neg = int((covered & remaining).sum()), int((covered & ~window.is_positive).sum())
        remaining &= ~covered
        yield ClauseFound(found.clause, pos, neg, int(remaining.sum()))


def _notes(problem: Problem, best: Verdict, portfolio: Portfolio) -> Iterator[str]:
    """How far the search can be trusted. It blames only the limits that refused something."""
    if not best.fit.exact:
        yield from problem.limits.notes()
    if not best.theory:
        if not problem.language.modes:
            yield "No background predicate can be used in a rule."
        else:
            yield "No clause that was tried tells the examples apart well enough to be worth its length."
    floor = portfolio.floor
    if not problem.given and (not best.fit.exact or portfolio.may_have_missed()):
        if floor.tried:
            length = quantity(floor.tried, "literal")
            yield f"Every clause of up to {length} was tried; the search for longer ones is heuristic."
        else:
            yield "The language is too large to try every clause, even of 1 literal; the search is heuristic."
