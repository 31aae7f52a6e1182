"""Recursion on a term, with a clause for each constructor.

The smallest example that has a constructor with no clause yet says which to seek next. Each candidate is run
as part of the program, on all the examples that need no other clause.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from math import inf, prod
from typing import NamedTuple, TypeAlias, cast

from ilp.logic.terms import Term, Var, weight
from ilp.relations.window import spread
from ilp.search.problem import Problem
from ilp.search.shapes import bundle
from ilp.search.standings import Standings
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.constructors import Case, Constructor, Grammar, Recur
from ilp.search.synthesis.drafts import Draft
from ilp.search.synthesis.expressions import YES, Expression, Lambda, Value, Values, sort_of
from ilp.search.synthesis.guards import guards_of, joined_guards
from ilp.search.synthesis.operations import KNOWN, NOT, constant
from ilp.search.synthesis.toolbox import Toolbox
from ilp.work.events import Run
from ilp.work.meter import SECOND, Meter

FIRST_CANDIDATES, MOST_CANDIDATES = 40, 10_000
"""The size of each constructor's bank."""
CANDIDATES_GROWTH = 4
MOST_AT_ONCE = 3
"""Constructors whose clauses are sought together, since no example has fewer."""
MOST_CONSTRUCTORS = 12
MOST_RUN = 100
"""The smallest examples of each sign, on which candidates are run."""
HEAVIEST = 120
"""A larger example is left to the final check."""
TRIES_A_CANDIDATE = 4
UNUSED = 3
"""What a candidate is held back by, for each child whose result it ignores."""
GUARDING = 0.002 * SECOND
"""The work for tests, times the size of the bank."""

_Bodies: TypeAlias = "dict[Constructor, Expression]"


class _Example(NamedTuple):
    inputs: Values
    wanted: Value
    constructors: frozenset[Constructor]


def propose_structural(problem: Problem, standings: Standings, outputs: tuple[int, ...], run: Run) -> None:
    """With no `outputs`, the program is a test that holds of the positives and not of the negatives."""
    labelled = [
        (problem.task.pos, YES),
        *([] if outputs or not problem.task.neg else [(problem.task.neg, None)]),
    ]
    examples = [
        (
            tuple(arg for place, arg in enumerate(row) if place not in outputs),
            bundle([row[p] for p in outputs]) if outputs else truth,
        )
        for rows, truth in labelled
        for row in sorted(rows.take(spread(len(rows), 10 * MOST_RUN)), key=weight)[:MOST_RUN]
        if weight(row) <= HEAVIEST
    ]
    if len({wanted for _, wanted in examples}) < 2:
        return
    tools, recur = Toolbox(problem, Meter(run)), Recur(problem.task.target, outputs)
    searches = [_Search(tools, examples, place, recur) for place in range(len(examples[0][0]))]
    searches, size = [each for each in searches if each.recurs], FIRST_CANDIDATES
    while searches and size <= MOST_CANDIDATES and not run.over:
        for search in searches:
            if bodies := search.completed({}, size, TRIES_A_CANDIDATE * size):
                standings.consider(search.draft(problem, bodies).verdict(standings.judge))
                return
        size *= CANDIDATES_GROWTH
        if size > MOST_CANDIDATES // 10:
            run.give_way()


class _Search:
    """For a recursion on the input at one place."""

    def __init__(
        self, tools: Toolbox, examples: Sequence[tuple[Values, Value]], place: int, recur: Recur
    ) -> None:
        self._tools, self._place, self._recur = tools, place, recur
        self._grammar = grammar = Grammar([cast(Term, inputs[place]) for inputs, _ in examples])
        own = [
            _Example(inputs, wanted, grammar.constructors_in(cast(Term, inputs[place])))
            for inputs, wanted in examples
        ]
        self._examples = sorted(own, key=lambda each: weight(cast(Term, each.inputs[place])))
        self._answers = tuple(wanted for _, wanted in examples)
        self._rows: dict[Constructor, list[Values]] = defaultdict(list)
        for inputs, _ in examples:
            for term in grammar.within(cast(Term, inputs[place])):
                self._rows[grammar.constructor(term)].append((*inputs[:place], term, *inputs[place + 1 :]))
        self._case, self._bank = cache(self._new_case), cache(self._new_bank)
        self._candidates = cache(self._find_candidates)

    @property
    def recurs(self) -> bool:
        return bool(self._grammar.inner) and len(self._rows) <= MOST_CONSTRUCTORS

    def completed(self, bodies: _Bodies, size: int, tries: int) -> _Bodies | None:
        """The clauses so far, with one for each other constructor, from banks of this size.

        Few examples let many clauses fit, so each is tried, with ever fewer `tries` for the clauses after it.
        """
        lacking = [missing for each in self._examples if (missing := each.constructors - bodies.keys())]
        if not lacking:
            return bodies
        new = [each for each in self._rows if each in min(lacking, key=len)]
        if len(new) > MOST_AT_ONCE:
            return None
        examples = [
            each
            for each in self._examples
            if each.constructors <= {*bodies, *new} and each.constructors - bodies.keys()
        ]
        tried = (bodies | dict(zip(new, each, strict=True)) for each in self._tuples(new, size, tries))
        fitting = (each for each in tried if self._fits(each, examples))
        for rank, each in enumerate(islice(fitting, tries // 2), 1):
            if whole := self.completed(each, size, tries // rank):
                return whole
        return None

    def draft(self, problem: Problem, bodies: _Bodies) -> Draft:
        """Base clauses come first. A constructor that the user has a clause for gets none."""
        draft = Draft(problem, self._recur.outputs)
        place = [each for each in range(problem.task.target.arity) if each not in self._recur.outputs][
            self._place
        ]
        given = {
            self._grammar.constructor(arg)
            for clause in problem.given
            if not isinstance(arg := clause.head.args[place], Var)
        }
        for constructor in sorted(bodies, key=lambda each: len(self._case(each).results)):
            if constructor not in given and bodies[constructor].known:
                case = self._case(constructor)
                shape = [case.shape] if len(bodies) > 1 else []
                draft.add_function(Lambda(tuple(case.inputs), bodies[constructor]), shape)
        return draft

    def _tuples(
        self, constructors: Sequence[Constructor], size: int, most: int
    ) -> Iterator[tuple[Expression, ...]]:
        """A candidate for each, in order of the product of their ranks, up to the `most`."""
        lists = [self._candidates(each, size) for each in constructors]
        ranks: list[tuple[int, ...]] = [()]
        for candidates in lists:
            ranks = [
                (*some, rank)
                for some in ranks
                for rank in range(1, min(len(candidates), most // prod(some)) + 1)
            ]
        for chosen in sorted(ranks, key=prod):
            if self._tools.meter.over:
                return
            yield tuple(candidates[rank - 1] for candidates, rank in zip(lists, chosen, strict=True))

    def _fits(self, bodies: _Bodies, examples: Sequence[_Example]) -> bool:
        @cache
        def run(row: Values) -> Value:
            self._tools.meter.python(8)
            constructor = self._grammar.constructor(cast(Term, row[self._place]))
            return self._case(constructor).value(bodies[constructor], row, self._place, run)

        return all(run(each.inputs) == each.wanted for each in examples)

    def _new_case(self, constructor: Constructor) -> Case:
        return Case(self._rows[constructor], self._place, self._grammar, self._recur, self._answers)

    def _new_bank(self, constructor: Constructor) -> Bank:
        case = self._case(constructor)
        return Bank(self._tools, case.inputs, self._answers if self._recur.outputs else (), case.results)

    def _find_candidates(self, constructor: Constructor, size: int) -> list[Expression]:
        """Those that use every child's result come first."""
        bank, results = self._bank(constructor), self._case(constructor).results
        bank.grow_to(size)
        if self._recur.outputs:
            sorts = {sort_of(each).split()[0] for each in self._answers if each is not None}
            found = [each for each in bank.expressions if each.sort.split()[0] in sorts and not each.stuck]
        else:
            always = KNOWN(constant(YES, bank.size))
            self._tools.meter.allow(GUARDING * size)
            guards = joined_guards(guards_of(bank), bank.size)
            self._tools.meter.allow(inf)
            found = [always, NOT(always), *(each.test() for each in guards)]
        return sorted(
            found, key=lambda each: each.cost + sum(UNUSED for result in results if not _uses(each, result))
        )


def _uses(expression: Expression, part: Expression) -> bool:
    return expression is part or any(_uses(arg, part) for arg in expression.args)
