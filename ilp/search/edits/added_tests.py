"""The edits that add a test. The refiner proposes them, on the values that a clause's variables take.

Prolog runs the program on some examples and notes those values, so it does not matter how the clause is
reached: through helpers, a recursion or a negation. Each row of values is then an example to the refiner.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from ilp.language.refinement.parts import Refinements, joined
from ilp.language.refinement.reach import Reach
from ilp.language.refinement.refiner import Refiner
from ilp.language.refinement.tests import TestTables
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.logic.clauses import Clause, rename
from ilp.logic.goals import CUT, called_goals, map_goals
from ilp.logic.rows import Ids, Mask, distinct_ids
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.relations.bits import unpack
from ilp.relations.window import Window
from ilp.search.edits.edit import Edit
from ilp.search.edits.sites import Goals, Site, fresh_variable, sites
from ilp.search.edits.trials import COMPUTED, Examples, Notes, Trials, note
from ilp.search.problem import Problem
from ilp.task.bias import Mode
from ilp.task.flat_modes import written_out
from ilp.work.meter import SECOND

NOTES_AN_EXAMPLE = 24
MOST_ROWS = 1500
"""Of values, that the refiner is given for one place in a clause."""
DROPPING = 0.5
"""The price of also dropping a test, where another takes its place."""
REFINER_WORK = 0.003 * SECOND
"""For setting a refiner up, beside what it counts itself."""
FAIL = Struct("fail")


class AddedTests:
    def __init__(self, problem: Problem, reach: Reach) -> None:
        self._problem, self._reach = problem, reach
        self._tables: TestTables = {}

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        problem = self._problem
        language = replace(problem.language, recursion=False)
        return Vocabulary(language, problem.relations, problem.prices, self._reach.doubts_guesses)

    def beside(self, trials: Trials, examples: Examples, others: Ids, most: int) -> Iterator[Edit]:
        """For each conjunction, the `most` promising further tests. They differ on `others` if not sooner."""
        for site in sites(trials.clauses):
            for position in _positions(site):
                if not trials.meter.over:
                    yield from self._at(site, position, trials, examples, others, most)

    def instead(self, trials: Trials, examples: Examples, others: Ids, most: int) -> Iterator[Edit]:
        """Likewise, the tests to put in place of each test."""
        for site in sites(trials.clauses):
            for dropped in _droppable(site):
                rest = site.without(dropped)
                old = tuple(site.goals[position] for position in dropped)
                if not trials.meter.over:
                    found = self._at(rest, _positions(rest)[-1], trials, examples, others, most)
                    yield from (edit._replace(old=old, choice=edit.choice + DROPPING) for edit in found)

    def as_clauses(self, trials: Trials, examples: Examples, others: Ids, most: int) -> Iterator[Edit]:
        """Likewise, the tests that would each make a further clause of the target."""
        head = Struct(trials.target.name, tuple(map(Var, range(trials.target.arity))))
        [site] = sites([Clause(head)])
        if not trials.meter.over:
            found = self._at(
                replace(site, place=len(trials.clauses), is_new=True), 0, trials, examples, others, most
            )
            yield from found

    def _at(
        self, site: Site, position: int, trials: Trials, examples: Examples, others: Ids, most: int
    ) -> Iterator[Edit]:
        known = site.known_before(position)
        if not known:
            return
        probe = site.edit(position, position, [note(*known)])
        rows = np.concatenate([examples.rows, others])
        unbound = trials.outputs if (examples.checks == COMPUTED).any() else ()
        notes = trials.notes(probe, len(known), rows, NOTES_AN_EXAMPLE, unbound)
        typed = self._typed(site.clause, known, notes.values)
        values = notes.values[:, [known.index(variable) for variable in typed]]
        kept = np.flatnonzero((values >= 0).all(axis=1))
        if not typed or not len(kept):
            return
        trials.meter.spend(REFINER_WORK)
        notes = _thinned(Notes(notes.owner[kept], values[kept]))

        as_it_is, blocked = (site.edit(position, position, goals) for goals in ([], [FAIL]))
        is_wrong, is_wrong_if_blocked = examples.errors(trials.marks([as_it_is, blocked], examples))
        unlabelled = np.zeros(len(others), np.bool_)
        needs_it = np.concatenate([~is_wrong & is_wrong_if_blocked, unlabelled])
        is_wrong = np.concatenate([is_wrong, unlabelled])

        is_needed = needs_it[notes.owner] if needs_it[notes.owner].any() else np.ones(len(notes.owner), bool)
        order = np.argsort(~is_needed, kind="stable")
        window = Window(notes.values[is_needed], notes.values[~is_needed])
        refiner, found = self._refinements(list(typed.values()), window, trials)
        passes = unpack(found.covers, len(window))[:, np.argsort(order)]
        trials.meter.arrays(cells=passes.size / 2)
        for row in _promising(passes, found, notes.owner, needs_it, is_wrong, most):
            goals = self._written(refiner.clause([found.build(row)]), list(typed), site.clause)
            yield site.edit(position, position, goals, max(1.0, float(found.costs[row])))

    def _typed(self, clause: Clause, known: Sequence[Var], values: Ids) -> dict[Var, str]:
        """The variables that mostly have a value, each with the type that its goals or its values show."""
        language, declared = self._problem.language, self._problem.prices.types_in(clause)
        typed = {}
        for variable, column in zip(known, values.T, strict=True):
            seen = distinct_ids(column[column >= 0])
            if 2 * np.count_nonzero(column >= 0) < len(column) or not len(seen):
                continue
            shared = {kind: int(np.isin(seen, ids).sum()) for kind, ids in language.values.items()}
            kind = declared.get(variable)
            if kind is None or shared.get(kind) == 0:
                kind = max(shared, key=shared.__getitem__) if any(shared.values()) else kind
            if kind is not None:
                typed[variable] = kind
        return typed

    def _refinements(self, types: list[str], window: Window, trials: Trials) -> tuple[Refiner, Refinements]:
        """The tests of rows that have these types."""
        problem = self._problem
        head = Mode("row of values", tuple(["?" for _ in types]), tuple(types))
        with problem.task.background.engine.probing():
            refiner = Refiner.of(
                self._vocabulary, window, self._reach, trials.meter, problem.limits, self._tables, head
            )
            return refiner, joined([group for _, group in refiner.refine(())], window.words)

    def _written(self, tested: Clause, own: Sequence[Var], clause: Clause) -> Goals:
        """The refiner's body in the clause's own variables and fresh ones, and with no hidden predicate."""
        names: dict[Var, Term] = {each: fresh_variable(clause, n) for n, each in enumerate(tested.variables)}
        names.update(zip(variables(tested.head), own, strict=True))
        hidden = {mode.predicate: mode for mode in self._problem.language.modes if mode.meaning}

        def real(goal: Struct) -> Struct:
            return written_out(hidden[goal.predicate], goal.args) if goal.predicate in hidden else goal

        return tuple(map_goals(rename(goal, names), real) for goal in tested.body)


def _positions(site: Site) -> list[int]:
    """Where a test may go: before the first recursive call, and at the end or else before the first cut."""
    end = site.goals.index(CUT) if CUT in site.goals else len(site.goals)
    own = site.clause.head.predicate
    recursive = [n for n, goal in enumerate(site.goals[:end]) if goal.predicate == own]
    return [*recursive[:1], end]


def _droppable(site: Site) -> Iterator[tuple[int, ...]]:
    """The positions of each test: a goal, or two that are joined, whose new variables nothing else has."""
    everywhere = list(variables((site.clause.head, *site.clause.body)))
    calls = {site.clause.head.predicate, CUT.predicate}
    plain = [
        n for n, goal in enumerate(site.goals) if calls.isdisjoint(g.predicate for g in called_goals([goal]))
    ]
    for group in (*combinations(plain, 1), *combinations(plain, 2)):
        own = list(variables(tuple(site.goals[position] for position in group)))
        new = [set(variables(site.goals[n])).difference(site.known_before(n)) for n in group]
        is_joined = len(group) == 1 or not new[0].isdisjoint(variables(site.goals[group[1]]))
        if is_joined and all(own.count(each) == everywhere.count(each) for each in set().union(*new)):
            yield group


def _thinned(notes: Notes) -> Notes:
    """At most `MOST_ROWS` of the notes: the first few of each example."""
    ranks = np.arange(len(notes.owner)) - np.searchsorted(notes.owner, notes.owner)
    kept = np.sort(np.argsort(ranks, kind="stable")[:MOST_ROWS])
    return Notes(notes.owner[kept], notes.values[kept])


def _promising(
    passes: Mask, tests: Refinements, owner: Ids, needs_it: Mask, is_wrong: Mask, most: int
) -> list[int]:
    """The tests that should mend most examples and spoil fewest, the cheapest first.

    A proof may need any one of an example's rows, as in a join, or all of them, as in a recursion. So they
    are ranked in both ways.
    """
    if not len(passes):
        return []
    examples, starts = np.unique(owner, return_index=True)
    stake = needs_it[examples].astype(np.float32) - is_wrong[examples]
    rankings = []
    for holds in (np.logical_or, np.logical_and):
        losses = (~holds.reduceat(passes, starts, axis=1)).astype(np.float32) @ stake
        rankings.append(np.lexsort((tests.costs, losses))[:most])
    return list(dict.fromkeys(np.column_stack(rankings).ravel().tolist()))[:most]
