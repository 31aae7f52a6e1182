"""A number that follows from the others by a formula, with factors and an offset that no fact holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import reduce
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.language.refinement.frame import Frame
from ilp.language.refinement.parts import Part, Refinements
from ilp.language.refinement.variables import Variable, support
from ilp.logic.rows import Floats, Mask
from ilp.logic.terms import Real, Struct, Term, Var
from ilp.relations.bits import pack
from ilp.relations.sources import Relations
from ilp.relations.window import spread
from ilp.work.meter import Meter

MOST_TERMS = 3
"""In one sum."""
FORMULA_EXAMPLES = 200
"""That a formula is fitted to."""
MOST_QUANTITIES = 6
"""That a formula is made from."""
MOST_DIGITS = 6
"""Of a factor."""
ROUNDING = 1e-10
"""The share of the outputs' squares that floats may leave unexplained."""
MOST_CLOSE = 20
"""Sums of one size whose factors are rounded."""
LEAST_RANGE = 200
"""The outputs must span so many times the margin, or any formula would fit."""


class ExactSum(NamedTuple):
    terms: list[tuple[float, tuple[int, ...]]]
    """Each is a factor, and the places of the inputs that it multiplies."""
    margin: float
    fits: Mask
    """Whether it comes within the margin of each output."""


def formulas(
    root: Frame, relations: Relations, prices: Callable[[Part], float], meter: Meter
) -> Iterator[Refinements]:
    """For each number in the head that follows from others, the sum of the fewest products that gives it."""
    looked_up = [
        place
        for place, variable in enumerate(root.variables)
        if all(relations.is_table(literal.predicate) for literal in support([variable], ()))
    ]
    numbers = dict(zip(looked_up, relations.numbers(root.columns[looked_up]), strict=True))
    rows = spread(root.positives, FORMULA_EXAMPLES)
    varying = [
        place for place, each in numbers.items() if np.isfinite(each[rows]).all() and np.ptp(each[rows])
    ]
    for output in (place for place in varying if not root.variables[place].depth):
        inputs = [place for place in varying if not root.variables[place].sources >> output & 1][
            :MOST_QUANTITIES
        ]
        decimals = decimals_in(relations.symbols.terms[each] for each in root.columns[output, rows].tolist())
        found = exact_sum([numbers[place] for place in inputs], numbers[output], rows, decimals, meter)
        if found is None:
            continue
        terms = [(factor, [root.variables[inputs[n]] for n in product]) for factor, product in found.terms]
        # With one plain term it computes nothing, so a join says the same.
        if [factor for factor, _ in terms] != [1] or len(terms[0][1]) != 1:
            part = _goals(root.variables[output].var, terms, found.margin)
            never = np.zeros(1, np.bool_)
            yield Refinements(
                pack(found.fits)[None], np.array([prices(part)]), never, never, [part].__getitem__
            )


def exact_sum(
    inputs: Sequence[Floats], outputs: Floats, rows: NDArray[np.integer], decimals: int, meter: Meter
) -> ExactSum | None:
    """The sum of the fewest products of the inputs that gives those rows' outputs, but for rounding."""
    products = [
        each for power in (1, 0, 2) for each in combinations_with_replacement(range(len(inputs)), power)
    ]
    ones = np.ones(len(outputs))
    design = np.column_stack(
        [np.prod([ones, *(inputs[place] for place in each)], axis=0) for each in products]
    )
    for chosen in _close_sums(design[rows], outputs[rows], decimals, meter):
        if fitted := _fitted(design[rows][:, chosen], outputs[rows], decimals):
            factors, margin = fitted
            terms = [(factor, products[each]) for factor, each in zip(factors, chosen, strict=True)]
            return ExactSum(terms, margin, np.abs(design[:, chosen] @ factors - outputs) <= margin)
    return None


def _close_sums(design: Floats, outputs: Floats, decimals: int, meter: Meter) -> Iterator[list[int]]:
    """The sets of columns, smallest first, of which some sum comes as near the outputs as their rounding."""
    scales = np.linalg.norm(design, axis=0)
    design = design / np.where(scales > 0, scales, 1)
    gram, moments, total = design.T @ design, design.T @ outputs, outputs @ outputs
    allowed = len(outputs) * 100.0**-decimals * bool(decimals) + ROUNDING * total
    # Each constant fits one example for nothing, so there must be several more.
    for size in range(1, min(MOST_TERMS, design.shape[1], len(np.unique(outputs)) // 2) + 1):
        sets = np.array(list(combinations(range(design.shape[1]), size)))
        matrices = gram[sets[:, :, None], sets[:, None, :]] + ROUNDING / 100 * np.eye(size)
        factors = np.linalg.solve(matrices, moments[sets, None])[..., 0]
        meter.arrays(steps=2, rows=10 * len(sets))
        yield from sets[total - (factors * moments[sets]).sum(axis=1) <= allowed][:MOST_CLOSE].tolist()


def decimals_in(numbers: Iterable[Term]) -> int:
    """The most decimal places that any of them is written with."""
    return max(0, *(-int(Decimal(repr(each)).normalize().as_tuple().exponent) for each in numbers))


def _fitted(design: Floats, outputs: Floats, decimals: int) -> tuple[list[float], float] | None:
    """The roundest factors that fit, and how far off an output may be. Whole numbers must be exact."""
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


def _goals(output: Var, terms: Sequence[tuple[float, Sequence[Variable]]], margin: float) -> Part:
    """The formula's goals. With a margin, they compute the output if that is unbound, and else check it."""
    terms = sorted(terms, key=_as_written)
    formula = sum_term([(factor, [each.var for each in product]) for factor, product in terms])
    computes = Struct("is", (output, formula))
    if margin:
        checks = Struct("=<", (Struct("abs", (Struct("-", (output, formula)),)), Real(margin)))
        computes = Struct(";", (Struct("->", (Struct("var", (output,)), computes)), checks))
    return (*support((each for _, product in terms for each in product), ()), computes)


def sum_term(terms: Sequence[tuple[float, Sequence[Term]]]) -> Term:
    first, *others = sorted(terms, key=_as_written)
    formula = _term(*first)
    for factor, product in others:
        formula = Struct("+" if factor > 0 else "-", (formula, _term(abs(factor), product)))
    return formula


def _as_written(term: tuple[float, Sequence[object]]) -> tuple[bool, bool]:
    """What is subtracted comes last, and a constant after the products."""
    return term[0] < 0, not term[1]


def _term(factor: float, product: Sequence[Term]) -> Term:
    number: Term = int(factor) if factor.is_integer() else Real(factor)
    parts: list[Term] = [*([number] if factor != 1 or not product else []), *product]
    return reduce(lambda left, right: Struct("*", (left, right)), parts)
