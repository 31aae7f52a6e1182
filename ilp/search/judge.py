"""Turns the clauses that a window suggests into a theory that has been measured on the evidence."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.logic.clauses import Clause, is_fact
from ilp.logic.rows import among, distinct_rows
from ilp.logic.terms import Predicate
from ilp.program.emit import trial_text
from ilp.program.invention import Invention
from ilp.program.program import Program
from ilp.search import tuning
from ilp.search.covering import without_idle
from ilp.search.description import Fit
from ilp.search.directions import forwards
from ilp.search.evidence import Evidence
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.selection import Selector, fewest_bits, fewest_errors, fit_of, union
from ilp.search.window import Window, spread


@dataclass(frozen=True)
class Verdict:
    theory: tuple[Found, ...]
    fit: Fit
    tabled: bool = False
    outputs: tuple[int, ...] = ()
    """The arguments that it was built to compute, if any."""
    as_function: bool = False
    """It was judged by those outputs, on the examples' own inputs alone."""
    is_formula: bool = False
    """It gives each output, though perhaps only to within the examples' rounding."""
    inventions: tuple[Invention, ...] = ()
    """Each after those that it calls. The fit's cost includes them."""

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return tuple(each.clause for each in self.theory)


class Judge:
    def __init__(self, problem: Problem, evidence: Evidence) -> None:
        self._problem, self._evidence = problem, evidence
        self._verdicts: dict[object, Verdict | None] = {}

    def choose(
        self, theories: Sequence[Sequence[Found]], spare: Sequence[Found], searched: Window
    ) -> Verdict:
        """The best theory from these clauses. The limits on coverage are applied here, to true counts."""
        problem, evidence = self._problem, self._evidence
        offered = {each.clause: each for theory in (*theories, spare) for each in theory}
        window, measured = evidence.measure(list(offered.values()))
        given = [each for each in measured if each.clause in problem.given]
        usable = [each for each in measured if each not in given and self._usable(each, window)]
        chosen = [{each.clause for each in theory} for theory in theories]
        starts = [[each for each in usable if each.clause in clauses] for clauses in chosen]
        general = [each for each in usable if not is_fact(each.clause) and not each.clause.is_recursive]
        plain = self._best(general, given, [[c for c in start if c in general] for start in starts], window)
        if not any(each.clause.is_recursive for each in (*usable, *given)):
            return plain
        promised = self._best(usable, given, starts, window)
        if not any(each.clause.is_recursive for each in promised.theory):
            return plain
        bases = [each for each in usable if not each.clause.is_recursive and not window.counts(each.cover)[1]]
        cheapest = sorted(bases, key=lambda each: each.cost)[: tuning.SPARE]
        run = self._run_best(promised, plain.fit, cheapest, given, searched)
        suspects = [each for each in promised.theory if each.clause.is_recursive and each not in given]
        if suspects and (run is None or (promised.fit.exact and not run.fit.exact)):
            problem.banned.add(
                min(suspects, key=lambda each: window.counts(each.cover)[0]).clause.canonical()
            )
        if any(each.clause.is_recursive for each in given):
            return run or replace(plain, tabled=True)
        return run if run and evidence.code.better(run.fit, plain.fit) else plain

    def as_it_is(self, theory: Sequence[Found]) -> Verdict:
        """These clauses on the evidence, less any that break a limit or prove no positive of their own."""
        window, measured = self._evidence.measure(theory)
        kept = without_idle(
            [each for each in measured if self._usable(each, window)],
            lambda each, others: not window.counts(each.cover & ~union(others, window))[0],
        )
        return Verdict(tuple(kept), fit_of(kept, window))

    def confirmed(self, verdict: Verdict) -> Verdict:
        """A theory that is exact on the judged examples, with its errors on all of them."""
        if not verdict.fit.exact or verdict.tabled:
            return verdict
        missed, wrong = self._evidence.errors(verdict.clauses)
        return replace(verdict, fit=Fit(verdict.fit.cost, len(missed), len(wrong)))

    def run(
        self, clauses: Sequence[Clause], tabled: bool, examples: Window, inventions: Sequence[Invention] = ()
    ) -> Fit | None:
        """The fit when Prolog runs the program, scaled up to the evidence; None if a goal sticks."""
        task, code = self._problem.task, self._evidence.code
        text, trial = self._trial(clauses, tabled, inventions)
        engine = task.background.engine
        # A program that loops is slow to refute, so it gets a few examples first.
        for rows in (examples.examples[:: max(1, len(examples) // tuning.SAMPLE)], examples.examples):
            outcomes = engine.prove(text, trial, rows)
            if (outcomes == STUCK).any():
                return None
        missed = np.count_nonzero(outcomes[examples.is_positive] != PROVED) * code.pos / len(examples.pos)
        wrong = float(np.count_nonzero(outcomes[~examples.is_positive] != FAILED))
        if not self._evidence.implicit:
            wrong *= code.neg / max(1, len(examples.neg))
        elif wrong:
            # Near misses say that it goes beyond the positives; only a uniform sample says how far.
            uniform = self._evidence.uniform_negatives
            wrong += (
                int(np.count_nonzero(engine.prove(text, trial, uniform) != FAILED)) * code.neg / len(uniform)
            )
        written = (*clauses, *(clause for each in inventions for clause in each.clauses))
        return Fit(sum(map(self._problem.prices.clause, written)), round(missed), round(wrong))

    def whole_program(
        self,
        clauses: Sequence[Clause],
        tabled: bool,
        searched: Window,
        inventions: Sequence[Invention] = (),
        *,
        as_function: bool = False,
    ) -> Verdict | None:
        """For clauses that only Prolog can count. A function is judged on the positives' inputs alone."""
        problem, examples = self._problem, self.trial_examples(searched)
        written = len(clauses) + sum(len(each.clauses) for each in inventions)
        if not problem.limits.within(max_clauses=written) or not all(map(problem.limits.allows, clauses)):
            return None
        fit = self.run(
            clauses, tabled, Window(examples.pos, examples.neg[:0]) if as_function else examples, inventions
        )
        if fit is None or not problem.limits.allows_coverage(self._evidence.code.pos - fit.missed, fit.wrong):
            return None
        theory = (Found(each, np.empty(0, np.uint64), problem.prices.clause(each)) for each in clauses)
        return Verdict(tuple(theory), fit, tabled, as_function=as_function, inventions=tuple(inventions))

    def unexplained(self, verdict: Verdict, outputs: tuple[int, ...]) -> int:
        """Of a few positives, those whose inputs the theory does not take to just the listed outputs."""
        if verdict.is_formula:
            return 0
        problem = self._problem
        positives = problem.task.pos.ids
        examples = positives[spread(len(positives), tuning.SAMPLE)]
        inputs = tuple(place for place in range(positives.shape[1]) if place not in outputs)
        head = problem.language.head.with_inputs(inputs)
        clauses = [
            c if verdict.outputs or verdict.inventions else forwards(c, problem.language, head)
            for c in verdict.clauses
        ]
        if not clauses or None in clauses:
            return len(examples)
        text, trial = self._trial(filter(None, clauses), verdict.tabled, verdict.inventions)
        engine = problem.task.background.engine
        with engine.probing():
            answers = engine.answers(trial, inputs, examples[:, inputs], text)
        derived = examples[answers.owner]
        derived[:, outputs] = answers.outputs
        is_listed = among(derived, positives)
        return len(examples) - len(np.setdiff1d(answers.owner[is_listed], answers.owner[~is_listed]))

    def trial_examples(self, searched: Window) -> Window:
        some, sample = self._evidence.some, self._evidence.sample
        pos = distinct_rows(some(searched.pos, tuning.RUN_ON), some(sample.pos, tuning.RUN_ON))
        return Window(pos, distinct_rows(some(searched.neg, tuning.RUN_ON), some(sample.neg, tuning.RUN_ON)))

    def _trial(
        self, clauses: Iterable[Clause], tabled: bool, inventions: Sequence[Invention]
    ) -> tuple[str, Predicate]:
        problem = self._problem
        program = Program.of(problem.task.target, (*clauses, *problem.helpers), tabled=tabled)
        return trial_text(program.with_inventions(inventions))

    def _usable(self, found: Found, window: Window) -> bool:
        pos, neg = window.counts(found.cover)
        problem, code = self._problem, self._evidence.code
        pos_in_all, neg_in_all = pos * problem.pos / code.pos, neg * problem.neg / max(1, code.neg)
        return pos > 0 and bool(problem.limits.allows_coverage(pos_in_all, neg_in_all))

    def _best(
        self, usable: list[Found], given: list[Found], starts: list[list[Found]], window: Window
    ) -> Verdict:
        code, most = self._evidence.code, self._problem.language.limits.max_clauses
        selector = Selector(usable, window, given, most)
        short, exact = (selector.best(loss, starts) for loss in (fewest_bits(code), fewest_errors))
        if code.pos + code.neg >= tuning.FEW_EXAMPLES and not selector.best(code.sceptical_bits, [short]):
            short = []
        theory = short
        plain = selector.best(code.strict_bits, [short])
        for rival in (plain, exact) if fit_of(exact, window).exact else (plain,):
            if short or rival is exact:
                theory = rival if code.better(fit_of(rival, window), fit_of(theory, window)) else theory
        if most is not None and len(theory) >= most:
            self._problem.limits.met.add("max_clauses")
        return Verdict(tuple(theory), fit_of(theory, window))

    def _run_best(
        self, promised: Verdict, rival: Fit, bases: list[Found], given: list[Found], searched: Window
    ) -> Verdict | None:
        """Run a recursive theory, with more base clauses if it needs them; drop each that it can spare.

        Runs are slow, so an inexact theory that is long, or errs more than its plain `rival`, is left alone.
        """
        key = (frozenset(clause.canonical() for clause in promised.clauses), promised.fit, searched)
        if key in self._verdicts:
            return self._verdicts[key]
        examples, code = self.trial_examples(searched), self._evidence.code

        def verdict(theory: Iterable[Found]) -> Verdict | None:
            ordered = tuple(sorted(dict.fromkeys(theory), key=lambda each: each.clause.is_recursive))
            tabled = any(each.clause.is_recursive for each in ordered)
            fit = self.run([each.clause for each in ordered], tabled, examples)
            return (
                None
                if fit is None
                else Verdict(ordered, replace(fit, wrong=max(fit.wrong, promised.fit.wrong)), tabled)
            )

        best = verdict(promised.theory)
        if best is None or not best.fit.exact or len(best.theory) > 2:
            best = verdict((*promised.theory, *bases))
            errs_less = best is not None and code.better(replace(best.fit, cost=rival.cost), rival)
            is_short = best is not None and len(best.theory) <= tuning.MOST_CLAUSES + tuning.SPARE
            spared = best.theory if best and ((errs_less and is_short) or promised.fit.exact or given) else ()
            for clause in sorted(spared, key=lambda c: (c in promised.theory, -c.cost)):
                assert best is not None
                shorter = (
                    None if clause in given else verdict(each for each in best.theory if each is not clause)
                )
                if shorter and (shorter.fit.missed <= best.fit.missed or code.better(shorter.fit, best.fit)):
                    best = shorter
        most = self._problem.language.limits.max_clauses
        if best and most is not None and len(best.theory) > most:
            best = None
        if best and not best.tabled and any(is_fact(each.clause) for each in best.theory):
            best = None
        self._verdicts[key] = best
        return best
