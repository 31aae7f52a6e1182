"""The additions that the refiner cannot see, because it knows neither the program's own predicates nor a
variable that has no value yet: a missing call, a cut, a base case, and a twin of a clause.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from ilp.language.prices import NEGATION, PATTERN, price_of_choice
from ilp.logic.builtins import ARITHMETIC
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, called_goals, is_test, negation
from ilp.logic.terms import Predicate, Struct, Term, Var, cons, substitute, variables
from ilp.relations.window import spread
from ilp.search.edits.edit import Clauses, Edit, loose_variables
from ilp.search.edits.rewrites import Rewriter
from ilp.search.edits.sites import Site, fresh_variable, items_of, sites, subterms
from ilp.search.problem import Problem

MOST_TUPLES = 20_000
"""Of variables, that are looked at for one predicate."""
MOST_BASES = 1500
"""That are tried for one predicate."""
COMMON_LEAVES = 4
"""The examples' commonest constants and unary functors, which a base case may have."""

_BUILT_INS = [Predicate(name, 2) for name in ("=", "\\=", "<", "=<", "succ", "member", "length")]
"""Those that are tried even if the program has no call of them."""


def added_calls(problem: Problem, clauses: Clauses, callable_: Sequence[Predicate]) -> Iterator[Edit]:
    """A cut; a call of one of the program's own predicates; and any call that ties up a loose variable.

    Those that tie up most come first.
    """
    own = {clause.head.predicate for clause in clauses}
    built_ins = _BUILT_INS if problem.task.bias.is_open else []
    has_cuts = any(CUT in clause.body for clause in clauses)
    calls: list[tuple[Site, Struct, set[Term]]] = []
    for site in sites(clauses):
        if has_cuts and site.goals and not site.is_nested and CUT not in site.goals:
            yield from (site.edit(n, n, [CUT]) for n in range(len(site.goals) + 1))
        if not site.clause.variables:
            continue
        loose = _unconnected(site.clause)
        for predicate in (*callable_, *built_ins):
            is_free = predicate in own or predicate in built_ins
            goals = _calls(problem, site, predicate)
            calls += [(site, goal, loose) for goal in goals if is_free or not loose.isdisjoint(goal.args)]

    calls.sort(key=lambda call: (-len(call[2].intersection(call[1].args)), len(call[1].args)))
    for site, goal, loose in calls:
        for position in _positions(site, goal, loose):
            yield site.edit(position, position, [goal], 1 + (goal.predicate in built_ins) * NEGATION)
        if goal.predicate in own and problem.language.negation:
            end = site.goals.index(CUT) if CUT in site.goals else len(site.goals)
            yield site.edit(end, end, [negation(goal)], 1 + NEGATION)


def _unconnected(clause: Clause) -> set[Term]:
    """The variables that occur once, and those that are read where nothing can have bound them."""
    found: set[Term] = set(loose_variables(clause))
    bound = set(variables(clause.head))
    for goal in clause.body:
        read = goal.args[1:] if goal.name == "is" else goal.args
        if goal.predicate in ARITHMETIC or is_test(goal):
            found.update(set(variables(read)) - bound)
        bound.update(variables(goal))
    in_body = set(variables(tuple(goal for goal in called_goals(clause.body) if not is_test(goal))))
    return found | set(variables(clause.head)) - in_body


def _calls(problem: Problem, site: Site, predicate: Predicate) -> Iterator[Struct]:
    """Its calls on distinct variables of the clause and at most one new one. A table's types must suit."""
    types = problem.prices.types_in(site.clause)
    modes = [
        mode for mode in (*problem.language.modes, *problem.language.unlinked) if mode.predicate == predicate
    ]
    is_typed = bool(modes) and problem.relations.is_table(predicate)
    choices: list[Term] = [*site.clause.variables, fresh_variable(site.clause)]
    if predicate == site.clause.head.predicate:  # A recursion may pass on a part of a pattern.
        parts = (each.term for each in subterms(site.clause.head) if each.parent is not site.clause.head)
        choices += [part for part in dict.fromkeys(parts) if items_of(part)]
    for args in islice(permutations(choices, predicate.arity), MOST_TUPLES):
        suits = (
            all(types.get(v, kind) == kind for v, kind in zip(args, m.types, strict=True)) for m in modes
        )
        if not is_typed or any(suits):
            yield Struct(predicate.name, args)


def _positions(site: Site, goal: Struct, loose: set[Term]) -> list[int]:
    """Where a call may go: as soon as its other variables are bound, and after each loose one is."""
    firsts = {each: n + 1 for n, other in reversed(list(enumerate(site.goals))) for each in variables(other)}
    needed = [firsts.get(each, 0) for each in variables(goal) if each not in loose and each not in site.outer]
    ready = max(needed, default=0)
    after = [firsts[each] for each in variables(goal) if each in firsts]
    return sorted({ready, *(position for position in after if position > ready)})


def base_cases(problem: Problem, clauses: Clauses) -> Iterator[Edit]:
    """Each small fact, as the first clause of a predicate that calls itself."""
    x, y, anything = Var(0, "X"), Var(1, "Y"), Var(2)
    shapes: list[Term] = [x, y, anything, (), 0, 1, (x,), cons(x, anything), *_common_leaves(problem, x)]
    for predicate in dict.fromkeys(clause.head.predicate for clause in clauses if clause.is_recursive):
        place = next(n for n, clause in enumerate(clauses) if clause.head.predicate == predicate)
        facts = []
        for args in islice(product(dict.fromkeys(shapes), repeat=predicate.arity), MOST_TUPLES):
            uses = Counter(variables(args))
            if uses[x] != 1 and uses[y] != 1 and uses[x] >= uses[y]:
                apart = (substitute(arg, {anything: Var(2 + n)}) for n, arg in enumerate(args))
                facts.append(Clause(Struct(predicate.name, tuple(apart))))
            elif uses[x] == 1 and not uses[y] and x not in args:
                facts.append(Clause(Struct(predicate.name, args)).with_names({}))
        facts.sort(key=problem.prices.clause)
        yield from (Edit(place, 0, (fact,), problem.prices.clause(fact)) for fact in facts[:MOST_BASES])


def _common_leaves(problem: Problem, variable: Var) -> list[Term]:
    """The constants at the ends of the examples' terms, and their unary functors around the variable."""
    positives, counts = problem.task.pos, Counter[Term]()
    waiting = [term for row in positives.take(spread(len(positives), 50)) for term in row]
    while waiting:
        term = waiting.pop()
        waiting += items_of(term)
        if isinstance(term, Struct) and len(term.args) == 1:
            counts[Struct(term.name, (variable,))] += 1
        elif isinstance(term, str):
            counts[term] += 1
    return [term for term, _ in counts.most_common(COMMON_LEAVES)]


def twins(rewriter: Rewriter, clauses: Clauses) -> Iterator[Edit]:
    """A further clause after each, which is the same but for one rewrite."""
    for edit in rewriter.edits():
        if edit.added:
            yield Edit(
                edit.place + 1, 0, edit.added, 1 + PATTERN + edit.choice + price_of_choice(len(clauses))
            )
