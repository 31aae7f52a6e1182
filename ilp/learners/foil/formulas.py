"""A number that follows from the others by a formula, with factors and an offset that no fact holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Real, Struct, Term, Var
from ilp.search import tuning
from ilp.search.judge import Judge, Verdict
from ilp.search.problem import Problem
from ilp.search.window import Window, spread


class _Quantity(NamedTuple):
    variable: Var
    goals: tuple[Struct, ...]
    """They look it up, unless it is one of the head's."""
    values: Floats


Product = tuple[_Quantity, ...]
"""The empty one is the offset's."""


def propose_formula(problem: Problem, judge: Judge, window: Window) -> Verdict | None:
    """For the head's last argument: the sum of the fewest products of up to two quantities."""
    task, last = problem.task, problem.task.target.arity - 1
    examples = task.pos.ids[spread(problem.pos, tuning.FORMULA_EXAMPLES)]
    outputs = problem.relations.numbers(examples[:, last])
    is_allowed = not task.bias.strict and task.bias.names_constants and not problem.given
    if not last or not is_allowed or not np.isfinite(outputs).all():
        return None
    quantities = list(_quantities(problem, examples[:, :last]))[: tuning.MOST_QUANTITIES]
    products = [each for size in (1, 0, 2) for each in combinations_with_replacement(quantities, size)]
    decimals = max(_decimals(task.background.symbols.terms[each]) for each in examples[:, last].tolist())
    # Each constant fits one example for nothing, so there must be several more.
    for size in range(1, min(tuning.LONGEST, len(np.unique(outputs)) // 2) + 1):
        for chosen in combinations(products, size):
            if any(chosen) and (fitted := _fitted(chosen, outputs, decimals)):
                clause = _clause(task.target.name, last, chosen, *fitted)
                is_open = task.neg is None and not task.is_closed
                verdict = judge.whole_program([clause], False, window, as_function=is_open)
                # A first answer would differ from a rounded output, so it is then counted as a relation.
                return verdict and replace(
                    verdict, outputs=(last,), as_function=is_open and not fitted[1], is_formula=True
                )
    return None


def _quantities(problem: Problem, inputs: Ids) -> Iterator[_Quantity]:
    """The numbers among the inputs, and those that a table gives for one of them."""
    relations, fresh = problem.relations, inputs.shape[1] + 1
    pairs = {mode.predicate for mode in problem.language.modes if len(mode.types) == 2}
    for place, column in enumerate(inputs.T):
        found = [_Quantity(Var(place), (), relations.numbers(column))]
        for predicate in sorted(filter(relations.is_table, pairs)):
            if (relation := relations.get(predicate, (0,))).functional:
                values = relations.numbers(relation.only_answers(relation.groups(column[:, None]))[:, 0])
                goal = Struct(predicate.name, (Var(place), Var(fresh := fresh + 1)))
                found.append(_Quantity(Var(fresh), (goal,), values))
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
        for digits in (
            range(1, tuning.MOST_DIGITS + 1) if np.ptp(outputs) > tuning.LEAST_RANGE * margin else ()
        ):
            factors = [float(f"{factor:.{digits}g}") for factor in best]
            is_whole = all(factor.is_integer() for factor in factors)
            if np.abs(design @ factors - outputs).max() <= margin and (margin or is_whole) and all(factors):
                return factors, margin
    return None


def _clause(
    name: str, last: int, products: Sequence[Product], factors: Sequence[float], margin: float
) -> Clause:
    """With a margin, it computes the output if that is unbound, and else checks it."""
    output = Var(last)
    terms = sorted(zip(factors, products, strict=True), key=lambda term: (term[0] < 0, not term[1]))
    formula = _term(*terms[0])
    for factor, product in terms[1:]:
        formula = Struct("+" if factor > 0 else "-", (formula, _term(abs(factor), product)))
    goals = list(dict.fromkeys(goal for product in products for each in product for goal in each.goals))
    computes = Struct("is", (output, formula))
    if margin:
        checks = Struct("=<", (Struct("abs", (Struct("-", (output, formula)),)), Real(margin)))
        computes = Struct(";", (Struct("->", (Struct("var", (output,)), computes)), checks))
    return Clause(Struct(name, tuple(map(Var, range(last + 1)))), (*goals, computes))


def _term(factor: float, product: Product) -> Term:
    number: Term = int(factor) if factor.is_integer() else Real(factor)
    parts: list[Term] = [
        *([number] if factor != 1 or not product else []),
        *(each.variable for each in product),
    ]
    return reduce(lambda left, right: Struct("*", (left, right)), parts)
