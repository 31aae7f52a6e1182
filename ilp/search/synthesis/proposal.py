"""Programs that compute some arguments of the positives from the others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import islice
from math import inf

from ilp.logic.terms import Predicate, Row, Term
from ilp.relations.window import spread
from ilp.search.listings import Listing
from ilp.search.problem import Problem
from ilp.search.shapes import bundle
from ilp.search.standings import Standings
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.drafts import Draft
from ilp.search.synthesis.expressions import ATOM, Expression, Lambda, RowSet, Values
from ilp.search.synthesis.sequences import gatherings, likeliest_listing
from ilp.search.synthesis.solver import Solver
from ilp.search.synthesis.toolbox import Toolbox
from ilp.work.events import Progress, Run
from ilp.work.meter import SECOND, Meter

FIRST_EXAMPLES = 24
MOST_EXAMPLES = 300
"""That expressions are sought on at first, and that they are checked on."""
COUNTEREXAMPLES = 8
FIRST_BANK, MOST_BANK = 100, 400_000
BANK_GROWTH = 4
DEDUCING = 0.0003 * SECOND
"""For each way to split the outputs, times the size of the bank."""
NO_BOUND = 120


def propose_functions(problem: Problem, standings: Standings, outputs: tuple[int, ...], run: Run) -> None:
    rows = problem.task.pos.take(spread(problem.pos, MOST_EXAMPLES))
    pairs = [
        (tuple(arg for p, arg in enumerate(row) if p not in outputs), bundle([row[p] for p in outputs]))
        for row in rows
    ]
    if problem.has_endless_values or len({wanted for _, wanted in pairs}) > 1:
        _propose(problem, standings, _Examples(problem, outputs, pairs), run)


def propose_lists(problem: Problem, standings: Standings, run: Run) -> None:
    """Programs for a target whose positives are the items of a list for each input."""
    if listing := likeliest_listing(problem):
        pairs = list(listing.lists.items())[:MOST_EXAMPLES]
        _propose(problem, standings, _Examples(problem, listing.outputs, pairs, listing), run)


def _propose(problem: Problem, standings: Standings, examples: _Examples, run: Run) -> None:
    """Ever cheaper programs, from an ever larger bank."""
    run.emit(Progress("Trying to compute the outputs"))
    tools, size, bound = Toolbox(problem, Meter(run), examples.gathered), FIRST_BANK, NO_BOUND
    rows = spread(len(examples.wanted), FIRST_EXAMPLES).tolist()
    parameters, bank, wanted = examples.bank(tools, rows)
    while size <= MOST_BANK and not run.over:
        tools.meter.allow(inf)
        has_more = bank.grow_to(size)
        solver, wrong = Solver(bank), 0
        for solve, share in (
            (solver.whole, 3), (partial(solver.by_cases, depth=0), 1 / 4), (solver.by_cases, 1 / 2),
        ):  # fmt: skip
            tools.meter.allow(share * DEDUCING * size)
            if found := solve(wanted, bound):
                function = Lambda(parameters, found)
                program = Draft(problem, examples.outputs, examples.listing)
                program.add_function(function)
                standings.consider(program.verdict(standings.judge))
                wrong = examples.wrong(function) & ~sum(1 << row for row in rows)
                if wrong and len(rows) < 3 * FIRST_EXAMPLES:
                    break
                bound, wrong = found.cost, 0
        if wrong:
            rows += islice((row for row in range(len(examples.wanted)) if wrong >> row & 1), COUNTEREXAMPLES)
            parameters, bank, wanted = examples.bank(tools, rows)
            continue
        if not has_more and size > MOST_BANK // 100:
            return
        size *= BANK_GROWTH
        if bound < NO_BOUND:
            run.give_way()


class _Examples:
    """Columns of inputs and wanted values. Several outputs are wanted as one term."""

    def __init__(
        self,
        problem: Problem,
        outputs: tuple[int, ...],
        pairs: Sequence[tuple[Row, Term]],
        listing: Listing | None = None,
    ) -> None:
        self.outputs, self.listing = outputs, listing
        self.inputs: list[Values] = list(zip(*(inputs for inputs, _ in pairs), strict=True))
        self.wanted: Values = tuple(wanted for _, wanted in pairs)
        places = [place for place in range(problem.task.target.arity) if place not in outputs]
        self._types = [problem.language.head.types[place] for place in places]
        self._lists = [list(gatherings(problem, place)) if problem.may_invent else [] for place in places]

    @property
    def gathered(self) -> set[Predicate]:
        """The tables that are read as lists."""
        return {each.table for lists in self._lists for each in lists} if self.listing else set()

    def bank(self, tools: Toolbox, rows: Sequence[int]) -> tuple[tuple[Expression, ...], Bank, Values]:
        """The inputs of those examples, a new bank on them, and their wanted values."""
        *columns, wanted = (tuple(column[row] for row in rows) for column in (*self.inputs, self.wanted))
        inputs, given = tuple(map(Expression, columns)), list[Expression]()
        for each, kind, lists in zip(inputs, self._types, self._lists, strict=True):
            given += (gathered(each) for gathered in lists)
            # A key only names its example, so there is nothing to compute from it.
            if lists and (kind in tools.keys or each.sort == ATOM):
                given += tools.attributes(each, kind)
            elif not lists or not self.listing:
                given.append(each)
        return inputs, Bank(tools, given, wanted), wanted

    def wrong(self, function: Lambda) -> RowSet:
        return ~function(*self.inputs).right_on(self.wanted) & (1 << len(self.wanted)) - 1
