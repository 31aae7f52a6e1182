"""When a recursive literal cannot regress for ever (Quinlan 1990).

Some argument of the call must be reached from the same argument of the head by steps that go one way:
through a table without cycles, or through rules that make a term smaller. One step through a table
with cycles is allowed too, for tabling makes that terminate.
"""

from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Term
from ilp.task.bias import Language
from ilp.task.task import Task


class Link(NamedTuple):
    """From one argument of a predicate to another."""

    predicate: Predicate
    start: int
    end: int


Path = frozenset[Link]


class Regress:
    def __init__(self, task: Task, language: Language) -> None:
        self._task, self._language = task, language
        self._pairs: dict[Link, Ids | None] = {}
        self._acyclic: dict[Path, bool] = {}

    def is_safe(self, clause: Clause, call: Struct) -> bool:
        """Whether `call` may follow the clause's body."""
        paths = (path for place in range(len(call.args)) for path in self._paths(clause, call, place))
        return any(len(path) == 1 or self._is_acyclic(path) for path in paths)

    def needs_tabling(self, clauses: Sequence[Clause]) -> bool:
        """False if there is one argument that every recursive call moves the same way, without cycles."""
        calls = [(c, goal) for c in clauses for goal in c.body if goal.predicate == self._task.target]
        if not calls:
            return False
        for place in range(self._task.target.arity):
            paths = [next(self._paths(clause, call, place), None) for clause, call in calls]
            if all(paths) and self._is_acyclic(frozenset(link for path in paths if path for link in path)):
                return False
        return True

    def _paths(self, clause: Clause, call: Struct, place: int) -> Iterator[Path]:
        reached: dict[Term, Path] = {clause.head.args[place]: frozenset()}
        for literal in clause.body:
            for start, end in permutations(range(len(literal.args)), 2):
                link = Link(literal.predicate, start, end)
                source, target = literal.args[start], literal.args[end]
                if source in reached and target not in reached and self._steps(link) is not None:
                    reached[target] = reached[source] | {link}
        if path := reached.get(call.args[place]):
            yield path

    def _steps(self, link: Link) -> Ids | None:
        """The pairs of values that a link joins, if it is one that recursion may follow."""
        if link not in self._pairs:
            self._pairs[link] = None
            for mode in self._language.modes:
                name = str(mode.types[link.start]) if mode.predicate == link.predicate else None
                if name and name == mode.types[link.end]:
                    pairs = self._listed(link) if self._is_table(link) else None
                    if pairs is None and set(mode.inputs) <= {link.start} and name in self._language.values:
                        pairs = self._computed(link, name)
                    if pairs is not None and self._follows_order(pairs, name):
                        self._pairs[link] = pairs
        return self._pairs[link]

    def _is_table(self, link: Link) -> bool:
        return self._task.background.is_table(link.predicate)

    def _listed(self, link: Link) -> Ids:
        return self._task.background.table(link.predicate)[:, [link.start, link.end]]

    def _computed(self, link: Link, name: str) -> Ids | None:
        """A rule may lead on for ever, unless it stays among the known values or shrinks them."""
        values = self._language.values[name]
        answers = self._task.background.engine.answers(link.predicate, (link.start,), values[:, None])
        pairs = np.column_stack(
            [values[answers.owner], answers.outputs[:, link.end - (link.end > link.start)]]
        )
        terms = self._task.background.symbols.terms
        shrinks = all(_size(terms[new]) < _size(terms[old]) for old, new in pairs.tolist())
        return pairs if shrinks or np.isin(pairs[:, 1], values).all() else None

    def _follows_order(self, pairs: Ids, name: str) -> bool:
        if order := self._language.orders.get(name):
            rank = {self._task.background.symbols.intern(term): place for place, term in enumerate(order)}
            return all(rank.get(new, 0) < rank.get(old, 0) for old, new in pairs.tolist())
        return bool((pairs[:, 0] != pairs[:, 1]).any())

    def _is_acyclic(self, path: Path) -> bool:
        if path not in self._acyclic:
            steps = (pairs for link in path if (pairs := self._steps(link)) is not None)
            self._acyclic[path] = _is_acyclic(pair for pairs in steps for pair in pairs.tolist())
        return self._acyclic[path]


def _is_acyclic(edges: Iterable[Sequence[int]]) -> bool:
    graph: TopologicalSorter[int] = TopologicalSorter()
    for edge in edges:
        graph.add(*edge)
    try:
        graph.prepare()
    except CycleError:
        return False
    return True


def _size(term: Term) -> int:
    """A natural number, so that it cannot shrink for ever."""
    if isinstance(term, tuple | Struct):
        return 1 + sum(1 + _size(part) for part in (term if isinstance(term, tuple) else term.args))
    return abs(term) if isinstance(term, int) else 0
