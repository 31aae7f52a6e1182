"""The default search: several searches take turns at proposing programs, and one score ranks them all.

- `enumeration` tries every clause, cheapest first, so that no guess can hide a short rule.
- `beam` covers the positives with clauses of any length, grown by gain as in FOIL.
- `recursion` builds recursive programs from sparse examples.
- `datalog` joins the facts around each example, with any recursion and with invented relations.
- `grammar` parses examples into calls.
- `synthesis` builds expressions that compute some arguments from the others.

Where the best errs often, `validation` finds what a literal is worth on held-out examples, and ranks again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from ilp.language.prices import MEMORISING
from ilp.logic.clauses import Clause
from ilp.models.estimates import by_length
from ilp.objective.score import CHANCE_BITS, MOST_FITTED, WRONG_LABELS
from ilp.program.estimate import Estimate
from ilp.relations.sampling import FEW_EXAMPLES, FOLDS
from ilp.relations.window import Window
from ilp.search.beam.rounds import FIRST_ROUND, BeamSearch
from ilp.search.enumeration.search import Enumeration
from ilp.search.evidence import Evidence
from ilp.search.judge import Judge
from ilp.search.options import Options
from ilp.search.patience import Patience
from ilp.search.problem import Problem
from ilp.search.recursion.proposal import directions, propose_programs
from ilp.search.schedule import Proposer, run_in_turns
from ilp.search.standings import Standings
from ilp.search.subtasks import propose_complement, propose_folded, propose_narrower
from ilp.search.verdict import Verdict
from ilp.task.bias import Mode
from ilp.task.inference import infer_language
from ilp.task.task import Task
from ilp.work.events import Run
from ilp.work.meter import SECOND, Meter

if TYPE_CHECKING:
    from ilp.models.validation import ValidatedTheory

RUNNERS_UP = 24
"""The beam's clauses with most gain, which serve as features."""
QUICK_LOOK = 0.15 * SECOND
"""The first turn of a search that finishes most tasks, or gives them up, within it."""
FIRST_FUNCTION = 1 * SECOND
FIRST_RECURSION = 3 * SECOND
"""The first turn of the likeliest direction of a function on terms, which no other search can build."""
FIRST_LIST = 6 * SECOND
"""Where the positives are the items of lists. Clauses about single items fit those by chance."""

# Shares of the work, beside 1 for any other search. They follow how often more work pays.
TERMS_SHARE = 12
DATALOG_SHARE = 6
BEAM_SHARE = 4
ENUMERATION_SHARE = 3
COMPLEMENT_SHARE = 3
DIRECTION_SHARE = 2
INVENTION_SHARE = 4
NEARLY_EXACT_SHARE = 0.5


def find_clauses(task: Task, options: Options, run: Run) -> list[Clause]:
    """Good clauses without recursion, to serve as features: the best theory's, then those with most gain."""
    problem = Problem(task, infer_language(task), replace(options, is_auxiliary=True))
    portfolio = Portfolio(problem.narrowed(recursion=False))
    best = [clause for clause in portfolio.search(run).clauses if not clause.is_recursive]
    return list(dict.fromkeys((*best, *portfolio.runners_up())))


def _solve(problem: Problem, listener: Callable[[Verdict], None], run: Run) -> None:
    """Search a subtask, and tell the listener of each new best program."""
    portfolio = Portfolio(problem)
    portfolio.standings.listeners.append(listener)
    portfolio.search(run)


class Portfolio:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._judge = Judge(problem, Evidence(problem))
        self.standings = Standings(problem, self._judge)
        self._patience = Patience(problem, self.standings)
        self._beam = BeamSearch(problem, self.standings)
        self._validated: ValidatedTheory | None = None
        self.tried = 0
        """Every clause of up to this many calls has been tried."""
        self._has_more = False

    @property
    def window(self) -> Window:
        return self._beam.workspace.window if self._beam.workspace else self._judge.window

    def search(self, run: Run) -> Verdict:
        self._has_more = run_in_turns(list(self._proposers()), self._patience, run)
        if self._validated and self._needs_validation():
            return self._validated.winner(self.standings, self._problem)
        return self.standings.best

    def runners_up(self) -> list[Clause]:
        return self._beam.workspace.runners_up(RUNNERS_UP) if self._beam.workspace else []

    def _proposers(self) -> Iterator[Proposer]:
        """The proposers in the order of their first turns, which only saves time."""
        problem, standings = self._problem, self.standings
        # Its first round leaves time for validated rules, which are quick to find.
        rounds = partial(self._beam.search, first_time=0.5 if self._may_validate() else 1)
        beam = Proposer(rounds, FIRST_ROUND, share=BEAM_SHARE)
        if problem.given:  # It alone seeks just what the user's clauses leave.
            yield beam
        yield Proposer(self._grammars, QUICK_LOOK)
        yield Proposer(
            Enumeration(problem, standings, on_finishing=self._note_tried).search,
            QUICK_LOOK,
            share=ENUMERATION_SHARE,
        )
        places = directions(problem)
        recursions = [
            Proposer(partial(propose_programs, problem, standings, outputs), share=DIRECTION_SHARE)
            for outputs in places
        ]
        functions = [
            Proposer(partial(self._functions, outputs), share=DIRECTION_SHARE)
            for outputs in places
            if problem.task.bias.is_open and problem.task.is_functional(outputs)
        ]
        if problem.has_endless_values:
            structures = places if problem.task.bias.is_open and problem.language.recursion else []
            for rank, outputs in enumerate(structures):
                search = partial(self._structures, outputs)
                if rank == 0 and problem.has_compound_terms:
                    yield Proposer(search, FIRST_RECURSION, share=TERMS_SHARE)
                else:
                    yield Proposer(search, QUICK_LOOK, share=DIRECTION_SHARE)
            if functions:
                yield functions.pop(0)._replace(opening=FIRST_FUNCTION, share=TERMS_SHARE)
            yield recursions.pop(0)._replace(opening=FIRST_RECURSION, share=TERMS_SHARE)
        if problem.task.bias.is_open and problem.may_invent and problem.language.recursion:
            yield Proposer(self._lists, FIRST_LIST, share=TERMS_SHARE)
        if not problem.given:
            yield beam
        yield from functions
        if self._may_validate():
            yield Proposer(self._validate, inf)
        if problem.language.recursion or problem.has_endless_values:
            yield from recursions
        if not problem.options.is_auxiliary:
            yield Proposer(self._labelled_walks, QUICK_LOOK)
            yield Proposer(self._datalog, QUICK_LOOK, share=DATALOG_SHARE)
        yield Proposer(self._nearly_exact_clauses, share=NEARLY_EXACT_SHARE)
        yield Proposer(self._beam_without_constants)
        if not problem.options.is_auxiliary:
            yield Proposer(partial(propose_complement, problem, standings, _solve), share=COMPLEMENT_SHARE)
            yield Proposer(self._beam_with_inventions, share=INVENTION_SHARE)
            yield Proposer(partial(propose_folded, problem, standings, _solve))
        yield Proposer(partial(propose_narrower, problem, standings, _solve))

    def _note_tried(self, length: int) -> None:
        self.tried = max(self.tried, length)
        self._patience.exhausted_below = self.tried + 2

    def _nearly_exact_clauses(self, run: Run) -> None:
        """It waits while the best program is exact, since few clauses that err could then beat it."""
        run.wait_until(lambda: not self.standings.best.fit.exact)
        Enumeration(self._problem, self.standings, may_miss=WRONG_LABELS).search(run)

    def _beam_without_constants(self, run: Run) -> None:
        """It waits until the best theory's constants serve so few examples that they may fit by chance."""
        problem = self._problem

        def may_memorise() -> bool:
            constants = sum(map(problem.prices.constants_in, self.standings.best.clauses))
            return MEMORISING * constants >= problem.pos

        run.wait_until(may_memorise)
        BeamSearch(problem.narrowed(constants={}, numeric=frozenset()), self.standings).search(run)

    # The searches below are imported when their turn comes, since most tasks are solved before it does.

    def _functions(self, outputs: tuple[int, ...], run: Run) -> None:
        from ilp.search.synthesis.proposal import propose_functions

        propose_functions(self._problem, self.standings, outputs, run)

    def _lists(self, run: Run) -> None:
        if self._problem.listings:
            from ilp.search.synthesis.proposal import propose_lists

            propose_lists(self._problem, self.standings, run)

    def _structures(self, outputs: tuple[int, ...], run: Run) -> None:
        from ilp.search.synthesis.structures import propose_structural

        propose_structural(self._problem, self.standings, outputs, run)

    def _grammars(self, run: Run) -> None:
        if self._problem.has_endless_values:
            from ilp.search.grammar import propose_grammars

            propose_grammars(self._problem, self.standings, run)

    def _labelled_walks(self, run: Run) -> None:
        if (
            self._problem.language.recursion
            and self._problem.may_invent
            and not self.standings.best.fit.exact
        ):
            from ilp.search.datalog.walks import propose_walks

            propose_walks(self._problem, self.standings, run)

    def _datalog(self, run: Run) -> None:
        from ilp.search.datalog.proposal import propose_datalog

        propose_datalog(self._problem, self.standings, run)

    def _beam_with_inventions(self, run: Run) -> None:
        """It waits while the best program is exact and short, or its errors look like noise."""
        problem = self._problem
        run.wait_until(lambda: self.standings.ceiling > MOST_FITTED and not self._patience.suspects_noise)
        from ilp.search.datalog.inventions import invented_tables

        tables = invented_tables(problem, Meter(run)) if problem.counts_by_columns else []
        modes = [Mode(each.predicate.name, tuple(["?" for _ in each.types]), each.types) for each in tables]
        if modes:
            wider = problem.narrowed(modes=(*problem.language.modes, *modes), recursion=False)
            BeamSearch(wider, self.standings).search(run)

    def _validate(self, run: Run) -> None:
        run.wait_until(self._needs_validation)
        from ilp.models.validation import validated_theory

        self._validated = validated_theory(self._problem, self._judge, run)
        if not self.standings.objective.errs_often(self._validated.verdict.fit):
            self.standings.consider(self._validated.verdict)

    def _may_validate(self) -> bool:
        """What a closed world leaves out may be only unknown, unless the user asks to weigh it."""
        problem = self._problem
        has_negatives = problem.neg > 0 and (problem.world is None or problem.options.balanced)
        is_enough = problem.pos + problem.neg > FEW_EXAMPLES and min(problem.pos, problem.neg) >= FOLDS
        is_whole_task = not problem.options.is_subtask and not problem.options.is_auxiliary
        return has_negatives and is_enough and not problem.given and is_whole_task

    def _needs_validation(self) -> bool:
        """Whether the best theory errs too often for the score to judge it, or seems to be fitting noise."""
        best = self.standings.best
        if self.standings.objective.errs_often(best.fit):
            return True
        if best.fit.exact or not self._patience.suspects_noise:
            return False
        from ilp.models.validation import is_credible

        return not is_credible(best, self._problem)

    def estimate(self, best: Verdict) -> Estimate | None:
        """There is none for a function, for the user's own clauses, or where no negative is known."""
        objective, fit = self.standings.objective, best.fit
        if self._validated and best is self._validated.verdict:
            return self._validated.estimate
        is_sample = objective.unlabelled and fit.wrong > 0
        if not best.theory or best.as_function or self._problem.given or is_sample or not objective.neg:
            return None
        literals = fit.cost - sum(map(self._problem.coincidences.price, best.clauses))
        sizes = np.array([objective.pos, objective.neg])
        bits = literals * (objective.writing_bits + CHANCE_BITS)
        return by_length(sizes, sizes - [fit.missed, fit.wrong], bits)

    @property
    def doubt(self) -> float:
        """How easily the best program may fit by chance, from 0 to 1."""
        return self._patience.doubt

    @property
    def may_gain_by_effort(self) -> bool:
        """Whether the searches stopped with more to try, and with errors that do not look like noise."""
        return self._has_more and not self._patience.is_exact and not self._patience.suspects_noise

    @property
    def may_have_memorised(self) -> bool:
        """Whether the searches stopped with more to try, at a long program that compresses nothing."""
        is_long = self._patience.doubt == 1 and self.standings.best.fit.cost > MOST_FITTED
        return self._has_more and (is_long or self._patience.may_be_memorised)
