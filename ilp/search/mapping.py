"""A function that is mapped over a list. Its examples come from pairing the items of inputs and outputs."""

from collections.abc import Callable
from dataclasses import replace

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Term, Var, cons
from ilp.program.invention import Invention
from ilp.search.judge import Judge, Verdict
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.task.bias import Bias, Mode
from ilp.task.inference import infer_language
from ilp.task.task import Task
from ilp.work.events import Run

Solver = Callable[[Problem, Callable[[Verdict], None], Run], None]

MOST_PAIRED = 200
"""The positives whose items are paired."""


def propose_mappings(problem: Problem, standings: Standings, output: int, solve: Solver, run: Run) -> None:
    """`solve` learns the function on the items, and gives each new best program to its listener."""
    task, pairs = problem.task, _item_pairs(problem, output)
    if not pairs or task.bias.strict or not problem.language.recursion:
        return
    name = problem.new_predicate("item", 2)
    bias = Bias(
        head=Mode(name.name, ("+", "-") if output else ("-", "+"), (None, None)),
        predicates=frozenset(mode.predicate for mode in problem.language.declared.modes),
        negation=problem.language.negation,
        names_constants=task.bias.names_constants,
        limits=task.bias.limits,
    )
    items = Task(name, task.background, pairs, bias=bias)

    def propose(found: Verdict) -> None:
        verdict = None if found.fit.missed else _mapped(problem, standings.judge, name.name, found)
        standings.consider(verdict and replace(verdict, outputs=(output,)))

    solve(Problem(items, infer_language(items), problem.options), propose, run)


def _mapped(problem: Problem, judge: Judge, name: str, found: Verdict) -> Verdict | None:
    """The program that applies the one `found` to each item."""
    task, inventions, steps = problem.task, found.inventions, found.clauses
    if len(steps) > 2 or any(step.is_recursive for step in steps):  # Else it is shorter written in place.
        inventions += (Invention(steps, f"what {task.target.name} does to each item", found.tabled),)
        call = Struct(name, (Var(0), Var(1)))
        steps = (Clause(call, (call,)),)
    if inventions and not problem.may_invent:
        return None
    base = Clause(Struct(task.target.name, ((), ())))
    clauses = (base, *(_over_list(task.target.name, step) for step in steps))
    as_function = task.neg is None and not task.is_closed
    return judge.whole_program(clauses, False, inventions, as_function=as_function)


def _over_list(name: str, step: Clause) -> Clause:
    step = step.canonical()
    rests = Var(len(step.variables)), Var(len(step.variables) + 1)
    return Clause(Struct(name, tuple(map(cons, step.head.args, rests))), (*step.body, Struct(name, rests)))


def _item_pairs(problem: Problem, output: int) -> list[tuple[Term, ...]]:
    """The items in the same places of two lists, if the one at `output` follows from the other."""
    pairs: dict[Term, tuple[Term, ...]] = {}
    for row in problem.task.pos.take(slice(MOST_PAIRED)):
        match row:
            case (tuple(first), tuple(second)) if len(first) == len(second):
                for pair in zip(first, second, strict=True):
                    if pairs.setdefault(pair[1 - output], pair) != pair:
                        return []
            case _:
                return []
    return list(pairs.values())
