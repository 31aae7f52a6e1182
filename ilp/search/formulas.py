"""A number that follows from the others by a formula, with factors and an offset that no fact holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import combinations, combinations_with_replacement, count
from itertools import product as pairings
from typing import NamedTuple

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Predicate, Real, Struct, Term, Var
from ilp.relations.window import spread
from ilp.search.judge import Judge, Verdict
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.work.events import Run
from ilp.work.meter import Meter

MOST_TERMS = 3
"""In one sum."""
FORMULA_EXAMPLES = 200
"""That a formula is fitted to."""
MOST_QUANTITIES = 6
"""That a formula is made from."""
MOST_DIGITS = 6
"""Of a factor."""
LEAST_RANGE = 200
"""The outputs must span so many times the margin, or any formula would fit."""


class _Quantity(NamedTuple):
    variable: Var
    goals: tuple[Struct, ...]
    """They look it up, unless it is one of the head's."""
    values: Floats


Product = tuple[_Quantity, ...]
"""The empty one is the offset's."""


def propose_formulas(problem: Problem, standings: Standings, run: Run) -> None:
    """Proposes, for each number in the head, the sum of the fewest products of up to two quantities."""
    task = problem.task
    if task.bias.strict or not task.bias.names_constants:
        return
    examples, meter = task.pos.ids[spread(problem.pos, FORMULA_EXAMPLES)], Meter(run)
    numbers = problem.relations.numbers(examples.T)
    places = np.flatnonzero(np.isfinite(numbers).all(axis=1)).tolist()
    for size in range(1, MOST_TERMS + 1):
        for place in list(places):
            if found := _formula(problem, examples, place, size, meter):
                standings.consider(_verdict(problem, standings.judge, place, *found))
                places.remove(place)


def _formula(
    problem: Problem, examples: Ids, place: int, size: int, meter: Meter
) -> tuple[Clause, float] | None:
    """A clause that computes this place as a sum of so many terms, and how far off its outputs may be."""
    task, outputs = problem.task, problem.relations.numbers(examples[:, place])
    # Each constant fits one example for nothing, so there must be several more.
    if len(np.unique(outputs)) < 2 * size:
        return None
    quantities = list(_quantities(problem, examples, place))[:MOST_QUANTITIES]
    products = [each for power in (1, 0, 2) for each in combinations_with_replacement(quantities, power)]
    decimals = max(_decimals(task.background.symbols.terms[each]) for each in examples[:, place].tolist())
    for chosen in filter(any, combinations(products, size)):
        meter.arrays(steps=2)
        if meter.over:
            return None
        if fitted := _fitted(chosen, outputs, decimals):
            if fitted[0] == [1] and len(chosen[0]) == 1:
                return None  # It computes nothing, so a plain join says the same.
            return _clause(task.target, place, chosen, *fitted), fitted[1]
    return None


def _verdict(problem: Problem, judge: Judge, place: int, clause: Clause, margin: float) -> Verdict | None:
    is_open = problem.task.neg is None and not problem.task.is_closed
    verdict = judge.whole_program([clause], False, as_function=is_open)
    # A first answer would differ from a rounded output, so it is then counted as a relation.
    return verdict and replace(verdict, outputs=(place,), as_function=is_open and not margin, is_formula=True)


def _quantities(problem: Problem, examples: Ids, output: int) -> Iterator[_Quantity]:
    """The numbers among the inputs, and those that a table gives for one of them."""
    relations, fresh = problem.relations, count(examples.shape[1])
    pairs = {mode.predicate for mode in problem.language.modes if len(mode.types) == 2}
    for place, column in enumerate(examples.T):
        if place == output:
            continue
        found = [_Quantity(Var(place), (), relations.numbers(column))]
        for predicate, key in pairings(sorted(filter(relations.is_table, pairs)), (0, 1)):
            relation = relations.get(predicate, (key,))
            if relation.functional:
                values = relations.numbers(relation.only_answers(relation.groups(column[:, None]))[:, 0])
                value = Var(next(fresh))
                args = (value, Var(place)) if key else (Var(place), value)
                found.append(_Quantity(value, (Struct(predicate.name, args),), values))
        yield from (each for each in found if np.isfinite(each.values).all() and np.ptp(each.values))


def _decimals(number: Term) -> int:
    return max(0, -int(Decimal(repr(number)).normalize().as_tuple().exponent))


def _fitted(products: Sequence[Product], outputs: Floats, decimals: int) -> tuple[list[float], float] | None:
    """The roundest factors that fit, and how far off an output may be. Whole numbers must be exact."""
    design = np.column_stack(
        [np.prod([np.ones(len(outputs)), *(q.values for q in each)], axis=0) for each in products]
    )
    best = np.linalg.lstsq(design, outputs)[0]
    noise = float(f"{1e-9 * np.abs(outputs).max():.0e}")
    for margin in (noise, max(noise, 10.0**-decimals)) if decimals else (0,):
        if np.ptp(outputs) > LEAST_RANGE * margin:
            for digits in range(1, MOST_DIGITS + 1):
                factors = [float(f"{factor:.{digits}g}") for factor in best]
                is_whole = all(factor.is_integer() for factor in factors)
                if (
                    np.abs(design @ factors - outputs).max() <= margin
                    and (margin or is_whole)
                    and all(factors)
                ):
                    return factors, margin
    return None


def _clause(
    target: Predicate, place: int, products: Sequence[Product], factors: Sequence[float], margin: float
) -> Clause:
    """The formula's clause. With a margin, it computes the output if that is unbound, and else checks it."""
    output = Var(place)
    terms = sorted(zip(factors, products, strict=True), key=lambda term: (term[0] < 0, not term[1]))
    formula = _term(*terms[0])
    for factor, product in terms[1:]:
        formula = Struct("+" if factor > 0 else "-", (formula, _term(abs(factor), product)))
    goals = list(dict.fromkeys(goal for product in products for each in product for goal in each.goals))
    computes = Struct("is", (output, formula))
    if margin:
        checks = Struct("=<", (Struct("abs", (Struct("-", (output, formula)),)), Real(margin)))
        computes = Struct(";", (Struct("->", (Struct("var", (output,)), computes)), checks))
    return Clause(Struct(target.name, tuple(map(Var, range(target.arity)))), (*goals, computes))


def _term(factor: float, product: Product) -> Term:
    number: Term = int(factor) if factor.is_integer() else Real(factor)
    parts: list[Term] = [
        *([number] if factor != 1 or not product else []),
        *(each.variable for each in product),
    ]
    return reduce(lambda left, right: Struct("*", (left, right)), parts)
