"""What fits a small closed world far more easily than its length says."""

from collections.abc import Sequence
from functools import cached_property

from ilp.logic.builtins import INEQUALITIES
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, is_negation
from ilp.logic.rows import Ids, distinct_ids
from ilp.logic.terms import Term, Var, variables
from ilp.task.bias import Language
from ilp.task.task import Task

SMALL_WORLD = 200
"""Among more positives, a coincidence is too unlikely to need a price."""
UNCONNECTED = 9
"""In a small closed world, for a head whose arguments the body does not join: a product fits many."""
NAMING = 3
"""There too, for a constant that names one thing, since the rule then says nothing of other data."""


class Coincidences:
    """A table with every label has few independent ones: a cross product fits many by fitting a few."""

    def __init__(self, task: Task, language: Language, domains: Sequence[Ids], weight: float) -> None:
        self._task, self._language = task, language
        self._weight = weight if len(task.pos) <= SMALL_WORLD else 0
        self._varying = [place for place, domain in enumerate(domains) if len(domain) > 1]

    def price(self, clause: Clause) -> float:
        if not self._weight:
            return 0
        # Examples that a key tells apart are each a world of their own, and no table.
        is_like_target = len(clause.head.args) == self._task.target.arity
        is_unconnected = is_like_target and not self._language.keys and _is_unconnected(clause, self._varying)
        return self._weight * (UNCONNECTED * is_unconnected + NAMING * self._names_in(clause))

    def _names_in(self, clause: Clause) -> int:
        """Constants that single out one thing. To exclude a thing by name counts twice."""
        goals = [clause.head, *called_goals(clause.body), *called_goals(filter(is_negation, clause.body))]
        demanded = {clause.head.args[place] for place in self._language.head.places("#")}
        atoms = [arg for goal in goals for arg in goal.args if isinstance(arg, str) and arg not in demanded]
        return sum(atom in self._names for atom in atoms)

    @cached_property
    def _names(self) -> set[Term]:
        """The values of keys, and those that a predicate of their own gives without naming them.

        Where the bias expects no constants, they are dear enough already.
        """
        background, found = self._task.background, set[Term]()
        types = {mode.predicate: mode.types for mode in self._language.modes}
        for predicate in filter(background.is_table, types):
            table = background.table(predicate)
            columns = zip(table.T, types[predicate], strict=False)
            if table.size == 1 or min(table.shape) > 1:
                for column, kind in columns:
                    if kind in self._language.constants and len(distinct_ids(column)) == len(column):
                        found.update(background.symbols.terms[number] for number in column.tolist())
        return found


def _is_unconnected(clause: Clause, places: Sequence[int]) -> bool:
    """Whether no chain of literals joins the head's variables, so that it covers a cross product."""
    args = tuple(clause.head.args[place] for place in places)
    own = [arg for arg in args if isinstance(arg, Var)]
    if len(own) < len(list(variables(args))):  # A pattern says how its parts are related.
        return False
    links = [set(variables(g)) for g in clause.body if not is_negation(g) and g.predicate not in INEQUALITIES]
    reached = set(own[:1])
    while joined := [link for link in links if link & reached and not link <= reached]:
        reached = reached.union(*joined)
    return not reached.issuperset(own)
