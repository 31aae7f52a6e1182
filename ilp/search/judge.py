"""Turns the clauses that a window suggests into a theory that has been measured on the evidence."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.language.directions import forwards
from ilp.logic.clauses import Clause, called_by, is_fact
from ilp.logic.goals import computed_by
from ilp.logic.rows import Ids, among, distinct_rows
from ilp.logic.terms import Predicate
from ilp.objective.score import Fit
from ilp.program.emit import trial_text
from ilp.program.invention import Invention
from ilp.program.program import Program
from ilp.relations.window import FIRST_WINDOW, LARGEST_WINDOW, Window, spread
from ilp.search.covering import without_idle
from ilp.search.evidence import Evidence
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.selection import Selector, fewest_errors, fit_of, union
from ilp.search.verdict import Verdict
from ilp.task.flat_modes import flattened

ASKED = 16
"""The positives whose outputs are asked for."""
FIRST_RUN = 16
"""The examples that show whether a program loops."""
MOST_TRIMMED = 10
"""An inexact recursive theory of more clauses is not run without each in turn."""
SPARE_BASES = 4
"""The cheapest consistent clauses, which a recursion may turn out to need."""
RUN_ON = 200
"""Of each sign, when Prolog has to run a recursive program."""


class Judge:
    def __init__(self, problem: Problem, evidence: Evidence) -> None:
        self._problem, self.evidence = problem, evidence
        self.window = evidence.window(FIRST_WINDOW)
        """The examples that every search starts from."""
        self.asked = problem.task.pos.ids[spread(problem.pos, ASKED)]
        """The positives whose outputs a function is asked to compute."""
        self._verdicts: dict[object, Verdict | None] = {}
        self._trials: dict[Window, Window] = {}

    def choose(
        self, theories: Sequence[Sequence[Found]], spare: Sequence[Found], searched: Window
    ) -> Verdict:
        """The best theory from these clauses. The limits on coverage are applied here, to true counts."""
        problem, evidence = self._problem, self.evidence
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
        cheapest = sorted(bases, key=lambda each: each.cost)[:SPARE_BASES]
        run = self._run_best(promised, plain.fit, cheapest, given, searched)
        suspects = [each for each in promised.theory if each.clause.is_recursive and each not in given]
        if suspects and (run is None or (promised.fit.exact and not run.fit.exact)):
            problem.banned.add(
                min(suspects, key=lambda each: window.counts(each.cover)[0]).clause.canonical()
            )
        if any(each.clause.is_recursive for each in given):
            return run or replace(plain, tabled=True)
        return run if run and evidence.objective.prefers(run.fit, plain.fit) else plain

    def as_it_is(self, theory: Sequence[Found]) -> Verdict:
        """These clauses on the evidence, less any that break a limit or prove no positive of their own."""
        window, measured = self.evidence.measure(theory)
        kept = without_idle(
            [each for each in measured if self._usable(each, window)],
            lambda each, others: not window.counts(each.cover & ~union(others, window))[0],
        )
        return Verdict(tuple(kept), fit_of(kept, window))

    def confirmed(self, verdict: Verdict) -> Verdict:
        """A theory that is exact on the judged examples, with its errors on all of them."""
        if not verdict.fit.exact or verdict.tabled:
            return verdict
        missed, wrong = self.evidence.errors(verdict.clauses)
        return replace(verdict, fit=Fit(verdict.fit.cost, len(missed), len(wrong)))

    def refutes(self, verdict: Verdict) -> bool:
        """Whether a program that seemed exact proves one of the negatives that it was not run on."""
        others = self.evidence.sample.neg[:LARGEST_WINDOW]
        is_unchecked = verdict.fit.exact and not verdict.as_function and len(others) > RUN_ON
        return is_unchecked and self.covered_share(verdict, others) > 0

    def run(
        self, clauses: Sequence[Clause], tabled: bool, examples: Window, inventions: Sequence[Invention] = ()
    ) -> Fit | None:
        """The fit when Prolog runs the program, scaled up to the evidence; None if a goal sticks."""
        task, objective = self._problem.task, self.evidence.objective
        text, trial = self._trial(clauses, tabled, inventions)
        engine = task.background.engine
        # A program that loops is slow to refute, so it first gets one example that takes it long.
        few = examples.examples[:: max(1, len(examples) // FIRST_RUN)]
        with engine.probing():
            slow = few[engine.prove(text, trial, few) == STUCK]
        for rows in filter(len, (slow[:1], slow[1:], examples.examples)):
            outcomes = engine.prove(text, trial, rows)
            if (outcomes == STUCK).any():
                return None
        missed = (
            np.count_nonzero(outcomes[examples.is_positive] != PROVED) * objective.pos / len(examples.pos)
        )
        wrong = float(np.count_nonzero(outcomes[~examples.is_positive] != FAILED))
        if not self.evidence.implicit:
            wrong *= objective.neg / max(1, len(examples.neg))
        elif wrong:
            # Near misses say that it goes beyond the positives; only a uniform sample says how far.
            uniform = self.evidence.uniform_negatives
            wrong += (
                int(np.count_nonzero(engine.prove(text, trial, uniform) != FAILED))
                * objective.neg
                / len(uniform)
            )
        spelt_out = (
            *clauses,
            *(clause for each in inventions if each.price is None for clause in each.clauses),
        )
        cost = sum(self._problem.cost(clause, objective.pos / len(clauses)) for clause in spelt_out)
        cost += sum(each.price or 0 for each in inventions)
        return Fit(cost, round(missed), round(wrong))

    def whole_program(
        self,
        clauses: Sequence[Clause],
        tabled: bool,
        inventions: Sequence[Invention] = (),
        *,
        as_function: bool = False,
    ) -> Verdict | None:
        """The verdict on clauses that only Prolog can count; for a function, on the positives' inputs."""
        problem, examples = self._problem, self.trial_examples(self.window)
        learned = [clause for clause in clauses if clause not in problem.given]
        written = len(clauses) + sum(len(each.clauses) for each in inventions)
        if not problem.limits.within(max_clauses=written) or not all(map(problem.limits.allows, learned)):
            return None
        fit = self.run(
            clauses, tabled, Window(examples.pos, examples.neg[:0]) if as_function else examples, inventions
        )
        if fit is None or not problem.limits.allows_coverage(
            self.evidence.objective.pos - fit.missed, fit.wrong
        ):
            return None
        theory = (Found(each, np.empty(0, np.uint64), problem.prices.clause(each)) for each in clauses)
        return Verdict(tuple(theory), fit, tabled, as_function=as_function, inventions=tuple(inventions))

    def again(self, earlier: Verdict) -> Verdict | None:
        """The verdict here on a theory that was found on other examples, and written out."""
        problem = self._problem
        clauses = [flattened(clause, problem.language.views) for clause in earlier.clauses]
        as_function = earlier.as_function and problem.is_function_of(earlier.outputs)
        verdict = self.whole_program(clauses, earlier.tabled, earlier.inventions, as_function=as_function)
        return verdict and replace(verdict, outputs=earlier.outputs, reads=earlier.reads, lists=earlier.lists)

    def with_inventions(self, verdict: Verdict) -> Verdict:
        """The theory with the definitions of the invented tables that it calls, and their cost."""
        problem = self._problem
        called = sorted(problem.invented.keys() & called_by(verdict.clauses))
        if verdict.inventions or not called:
            return verdict
        inventions = tuple(dict.fromkeys(each for table in called for each in problem.invented[table]))
        cost = sum(problem.cost(clause, problem.pos) for each in inventions for clause in each.clauses)
        return replace(verdict, inventions=inventions, fit=replace(verdict.fit, cost=verdict.fit.cost + cost))

    def with_given(self, verdict: Verdict) -> Verdict | None:
        """The theory together with the user's own clauses, which every theory keeps."""
        given = self._problem.given
        if set(given) <= set(verdict.clauses):
            return verdict
        known = {clause.canonical() for clause in given}
        clauses = (*given, *(clause for clause in verdict.clauses if clause.canonical() not in known))
        tabled = verdict.tabled or any(clause.is_recursive for clause in given)
        whole = self.whole_program(clauses, tabled, verdict.inventions, as_function=verdict.as_function)
        return whole and replace(whole, outputs=verdict.outputs)

    def with_outputs(self, verdict: Verdict) -> Verdict:
        """The theory with the argument that its formulas give as its output.

        It is a function, unless negatives are known or its answers would differ from rounded examples.
        """
        places = {
            clause.head.args.index(output)
            for clause in verdict.clauses
            for goal in clause.body
            if (output := computed_by(goal)) is not None and output in clause.head.args
        }
        if verdict.outputs or len(places) != 1:
            return verdict
        language, outputs = self._problem.language, tuple(places)
        head = language.head.with_inputs(set(range(len(language.head.types))) - places)
        ordered = [forwards(clause, language, head) for clause in verdict.clauses]
        if not all(ordered):
            return verdict
        theory = tuple(
            replace(each, clause=clause)
            for each, clause in zip(verdict.theory, ordered, strict=True)
            if clause
        )
        if self._problem.is_function_of(outputs) and not _has_margin(verdict.clauses):
            verdict = replace(verdict, fit=replace(verdict.fit, wrong=0), as_function=True)
        return replace(verdict, theory=theory, outputs=outputs)

    def computed_share(self, verdict: Verdict, outputs: tuple[int, ...]) -> float:
        """The share of some positives whose inputs the theory takes to a listed output.

        One counts for less if it also gets others, since it is then only narrowed down.
        """
        if verdict.reads:
            return 1
        problem, examples = self._problem, self.asked
        inputs = tuple(place for place in range(examples.shape[1]) if place not in outputs)
        clauses = list(verdict.clauses)
        if not verdict.outputs and not verdict.inventions:
            head = problem.language.head.with_inputs(inputs)
            clauses = list(filter(None, (forwards(clause, problem.language, head) for clause in clauses)))
        if not clauses:
            return 0
        text, trial = self._trial(clauses, verdict.tabled, verdict.inventions)
        engine = problem.task.background.engine
        with engine.probing():
            answers = engine.answers(trial, inputs, examples[:, inputs], text)
        is_listed = among(answers.rows(inputs, examples[:, inputs]), problem.task.pos.ids)
        if _has_margin(clauses):  # The examples are rounded, and its answers are not.
            is_listed = np.bincount(answers.owner)[answers.owner] == 1
        listed, others = answers.tally(is_listed)
        return float(((listed > 0) / np.sqrt(1 + others)).mean())

    def covered_share(self, verdict: Verdict, rows: Ids) -> float:
        """The share of the tuples that the theory does not refute."""
        if not verdict.theory or not len(rows):
            return 0
        if all(len(each.cover) and not each.clause.is_recursive for each in verdict.theory):
            outcomes = [self._problem.outcomes(clause, rows) for clause in verdict.clauses]
        else:
            text, trial = self._trial(verdict.clauses, verdict.tabled, verdict.inventions)
            outcomes = [self._problem.task.background.engine.prove(text, trial, rows)]
        return float(np.any(np.not_equal(outcomes, FAILED), axis=0).mean())

    def trial_examples(self, searched: Window) -> Window:
        """The examples that Prolog runs programs on. They stay the same, so that the counts compare."""
        if searched not in self._trials:
            some, sample = self.evidence.some, self.evidence.sample
            pos = distinct_rows(some(searched.pos, RUN_ON), some(sample.pos, RUN_ON))
            neg = distinct_rows(some(searched.neg, RUN_ON), some(sample.neg, RUN_ON))
            self._trials[searched] = Window(pos, neg)
        return self._trials[searched]

    def _trial(
        self, clauses: Iterable[Clause], tabled: bool, inventions: Sequence[Invention]
    ) -> tuple[str, Predicate]:
        problem = self._problem
        program = Program.of(problem.task.target, (*clauses, *problem.helpers), tabled=tabled)
        return trial_text(program.with_inventions(inventions))

    def _usable(self, found: Found, window: Window) -> bool:
        pos, neg = window.counts(found.cover)
        problem, objective = self._problem, self.evidence.objective
        pos_in_all, neg_in_all = pos * problem.pos / objective.pos, neg * problem.neg / max(1, objective.neg)
        return pos > 0 and bool(problem.limits.allows_coverage(pos_in_all, neg_in_all))

    def _best(
        self, usable: list[Found], given: list[Found], starts: list[list[Found]], window: Window
    ) -> Verdict:
        objective, most = self.evidence.objective, self._problem.language.limits.max_clauses
        selector = Selector(usable, window, given, most)
        # The score is hard to descend, so its search also starts from the theories of easier losses.
        rough = [selector.best(loss, starts) for loss in (objective.lenient_scores, fewest_errors)]
        theory = selector.best(objective.scores, [*starts, *rough])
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
        examples, objective = self.trial_examples(searched), self.evidence.objective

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
            errs_less = best is not None and objective.prefers(replace(best.fit, cost=rival.cost), rival)
            is_short = best is not None and len(best.theory) <= MOST_TRIMMED
            spared = best.theory if best and ((errs_less and is_short) or promised.fit.exact or given) else ()
            for clause in sorted(spared, key=lambda c: (c in promised.theory, -c.cost)):
                assert best is not None
                shorter = (
                    None if clause in given else verdict(each for each in best.theory if each is not clause)
                )
                if shorter and (
                    shorter.fit.missed <= best.fit.missed or objective.prefers(shorter.fit, best.fit)
                ):
                    best = shorter
        most = self._problem.language.limits.max_clauses
        if best and most is not None and len(best.theory) > most:
            best = None
        if best and not best.tabled and any(is_fact(each.clause) for each in best.theory):
            best = None
        self._verdicts[key] = best
        return best


def _has_margin(clauses: Iterable[Clause]) -> bool:
    return any(goal.name == ";" and computed_by(goal) for clause in clauses for goal in clause.body)
