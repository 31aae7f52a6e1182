"""The edits that change a constant to one which the examples suggest, where no list would have it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from ilp.language.calls import MOST_CONSTANTS, commonest
from ilp.language.prices import price_of_choice
from ilp.language.thresholds import threshold
from ilp.logic.builtins import COMPARISONS, CONTROL
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjunction
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Real, Struct, Term, Var, is_finite
from ilp.search.edits.edit import Edit
from ilp.search.edits.sites import TRUE, Site, Subterm, fresh_variable, items_of, sites, subterms
from ilp.search.edits.trials import Trials, note

NOTES_AN_EXAMPLE = 12
NEARBY = 10
"""A whole number is also moved by up to so much."""
DIGITS = 10
"""Of a number that was solved for. Beyond them lie the errors of rounding."""

_EQUATIONS = frozenset(Predicate(name, 2) for name in ("is", "=:=", "=\\="))


def constant_edits(trials: Trials, wrong: Ids, right: Ids) -> Iterator[Edit]:
    """The edits of each constant that might mend the `wrong` examples. Thresholds also heed the `right`."""
    for site in sites(trials.clauses):
        if not site.is_nested:
            yield from _of_head(trials, site, wrong)
        for position, goal in enumerate(site.goals):
            for constant in _constants(goal):
                if trials.meter.over:
                    return
                if goal.predicate in COMPARISONS:
                    values = _thresholds(trials, site, position, constant, wrong, right)
                elif goal.predicate in _EQUATIONS:
                    values = _solutions(trials, site, position, constant, wrong)
                else:
                    values = _bindings(trials, site, position, constant, wrong)
                for others in (values, list(_nearby(constant.term))):
                    edit = partial(site.edit, position, position + 1, choice=price_of_choice(len(others)))
                    yield from (edit([constant.replaced(each)]) for each in others if each != constant.term)


def _constants(literal: Struct) -> list[Subterm]:
    parts = () if literal.predicate in CONTROL else subterms(literal)
    return [each for each in parts if not isinstance(each.term, Var) and not items_of(each.term)]


def _of_head(trials: Trials, site: Site, wrong: Ids) -> Iterator[Edit]:
    clause, free = site.clause, fresh_variable(site.clause)
    for constant in _constants(clause.head):
        if trials.meter.over:
            return
        probe = Edit(site.place, 1, (Clause(constant.replaced(free), (*clause.body, note(free))),))
        values = _commonest(trials, trials.notes(probe, 1, wrong, NOTES_AN_EXAMPLE).values)
        for head in (constant.replaced(each) for each in values if each != constant.term):
            added = (Clause(head, clause.body),)
            yield Edit(site.place, 1, added, price_of_choice(len(values)), (clause.head,), (head,))


def _bindings(trials: Trials, site: Site, position: int, constant: Subterm, wrong: Ids) -> list[Term]:
    """The values that a variable takes in the constant's place."""
    free = fresh_variable(site.clause)
    probe = site.edit(position, position + 1, [constant.replaced(free), note(free)])
    return _commonest(trials, trials.notes(probe, 1, wrong, NOTES_AN_EXAMPLE).values)


def _commonest(trials: Trials, values: Ids) -> list[Term]:
    ids = commonest(values[values[:, 0] >= 0], MOST_CONSTANTS).ravel()
    return [trials.engine.symbols.terms[each] for each in ids]


def _solutions(trials: Trials, site: Site, position: int, constant: Subterm, wrong: Ids) -> list[Term]:
    """The numbers that would make an equation hold, the commonest first."""
    values, counts = np.unique(_roots(trials, site, position, constant, wrong), return_counts=True)
    return [_number(each) for each in values[np.argsort(-counts, kind="stable")[:MOST_CONSTANTS]]]


def _thresholds(
    trials: Trials, site: Site, position: int, constant: Subterm, wrong: Ids, right: Ids
) -> list[Term]:
    """A round number in each gap beside a wrong example's value. No other gap can hold the best threshold."""
    suspects = np.unique(_roots(trials, site, position, constant, wrong))
    if not len(suspects):
        return []
    values = np.union1d(suspects, _roots(trials, site, position, constant, right))
    values = np.concatenate([values[:1] - 1, values, values[-1:] + 1])
    places = np.searchsorted(values, suspects)
    found: list[Term] = []
    for gap in np.union1d(places - 1, places):
        below, above = values[gap], values[gap + 1]
        if below < above:  # A strict comparison may take one end of the gap, and the other kind the other.
            found += [threshold(below, above), _number(-threshold(-above, -below))]
    return list(dict.fromkeys(found))


def _roots(trials: Trials, site: Site, position: int, constant: Subterm, rows: Ids) -> list[float]:
    """For each call of a comparison or an equation, the constant's value at which its sides would be equal.

    One step of the secant method finds that, where the sides are linear in the constant.
    """
    if not isinstance(constant.term, int | float) or not len(rows):
        return []
    here, further = (Struct("-", constant.replaced(constant.term + step).args) for step in (0, 1))
    root, error = fresh_variable(site.clause), fresh_variable(site.clause, 1)
    step = Struct("/", (Struct("float", (here,)), Struct("-", (further, here))))
    solved = conjunction(Struct("is", (root, Struct("-", (constant.term, step)))), note(root))
    guarded = Struct("catch", (solved, Struct("error", (error, fresh_variable(site.clause, 2))), TRUE))
    probe = site.edit(position, position, [guarded])
    found = [trials.notes(probe, 1, rows, NOTES_AN_EXAMPLE, places).values for places in {(), trials.outputs}]
    terms = (trials.engine.symbols.terms[each] for each in np.concatenate(found).ravel())
    return [float(f"{term:.{DIGITS}g}") for term in terms if isinstance(term, float) and is_finite(term)]


def _number(value: float) -> int | float:
    return int(value) if float(value).is_integer() and abs(value) < 2**53 else Real(value)


def _nearby(term: Term) -> Iterable[Term]:
    """The numbers that a slip of the pen may have turned into this one."""
    if not isinstance(term, int):
        return [Real(term * 10), Real(term / 10)] if isinstance(term, float) else []
    scaled = [term * 10, term * 2, *(term // factor for factor in (2, 10) if term % factor == 0)]
    return dict.fromkeys([*range(term - NEARBY, term + NEARBY + 1), *scaled])
