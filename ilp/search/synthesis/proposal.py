"""Programs that compute some arguments of the positives from the others."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import islice
from math import inf

from ilp.relations.window import spread
from ilp.search.problem import Problem
from ilp.search.shapes import bundle
from ilp.search.standings import Standings
from ilp.search.synthesis.bank import Bank, Toolbox
from ilp.search.synthesis.drafts import Draft
from ilp.search.synthesis.expressions import Expression, Lambda, RowSet, Values
from ilp.search.synthesis.solver import Solver, StepSolver
from ilp.work.events import Progress, Run
from ilp.work.meter import SECOND, Meter

FIRST_EXAMPLES = 24
MOST_EXAMPLES = 300
"""That expressions are sought on at first, and that they are checked on."""
COUNTEREXAMPLES = 8
FIRST_BANK, MOST_BANK = 100, 400_000
BANK_GROWTH = 4
STEP_SHARE = 8
"""A loop's step gets a bank that is so many times smaller."""
DEDUCING = 0.0003 * SECOND
"""For each way to split the outputs, times the size of the bank."""
NO_BOUND = 120


def propose_functions(problem: Problem, standings: Standings, outputs: tuple[int, ...], run: Run) -> None:
    """Ever cheaper programs, from an ever larger bank."""
    examples = _Examples(problem, outputs)
    if len(set(examples.wanted)) < 2 and not problem.has_endless_values:
        return
    run.emit(Progress("Trying to compute the outputs"))
    tools, size, bound = Toolbox(problem, Meter(run)), FIRST_BANK, NO_BOUND
    rows = spread(len(examples.wanted), FIRST_EXAMPLES).tolist()
    bank, wanted = examples.bank(tools, rows)
    while size <= MOST_BANK and not run.over:
        tools.meter.allow(inf)
        has_more = bank.grow_to(size)
        solver, wrong = Solver(bank, StepSolver(tools, max(FIRST_BANK, size // STEP_SHARE))), 0
        for solve in (solver.whole, partial(solver.by_cases, depth=0), solver.by_cases):
            tools.meter.allow(DEDUCING * size)
            if found := solve(wanted, bound):
                function = Lambda(tuple(bank.inputs), found)
                program = Draft(problem, outputs)
                program.add_function(function)
                standings.consider(program.verdict(standings.judge))
                wrong = examples.wrong(function) & ~sum(1 << row for row in rows)
                if wrong and len(rows) < 3 * FIRST_EXAMPLES:
                    break
                bound, wrong = found.cost, 0
        if wrong:
            rows += islice((row for row in range(len(examples.wanted)) if wrong >> row & 1), COUNTEREXAMPLES)
            bank, wanted = examples.bank(tools, rows)
            continue
        if not has_more and size > MOST_BANK // 100:
            return
        size *= BANK_GROWTH
        if bound < NO_BOUND:
            run.give_way()


class _Examples:
    """Some positives, as columns of inputs and wanted values. Several outputs are wanted as one term."""

    def __init__(self, problem: Problem, outputs: tuple[int, ...]) -> None:
        rows = list(problem.task.pos.take(spread(problem.pos, MOST_EXAMPLES)))
        columns = list(zip(*rows, strict=True))
        self.inputs: list[Values] = [column for place, column in enumerate(columns) if place not in outputs]
        self.wanted: Values = tuple(bundle([row[place] for place in outputs]) for row in rows)

    def bank(self, tools: Toolbox, rows: Sequence[int]) -> tuple[Bank, Values]:
        """A new bank on those examples, and their wanted values."""
        *inputs, wanted = (tuple(column[row] for row in rows) for column in (*self.inputs, self.wanted))
        return Bank(tools, list(map(Expression, inputs)), wanted), wanted

    def wrong(self, function: Lambda) -> RowSet:
        return ~function(*self.inputs).right_on(self.wanted) & (1 << len(self.wanted)) - 1
