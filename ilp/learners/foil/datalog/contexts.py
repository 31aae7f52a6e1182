"""Clauses from the facts around one example, as in example-guided synthesis (Thakkar et al. 2021).

A context is a set of facts that leads on from the example's values. With a variable for each value it is
a clause that proves the example, so no literal is ever tried in vain.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ilp.learners.foil.datalog.joins import Arguments, Atom, Derived, Labels, Solved
from ilp.learners.foil.datalog.tables import Fact, FactTable
from ilp.search import tuning
from ilp.search.meter import Meter


class Consistent(NamedTuple):
    """A clause that derives no negative."""

    head: tuple[int, ...]
    body: Solved


class _Context(NamedTuple):
    facts: frozenset[tuple[FactTable, Fact]]
    variables: dict[int, int]
    """For each value."""
    body: Solved
    head: Arguments
    tally: Derived


class ContextSearch:
    def __init__(self, start: Solved, labels: Labels, target: FactTable | None, meter: Meter) -> None:
        """`start` binds the head's first variable. Clauses may call `target`, which holds the positives."""
        self._start, self._labels, self._target, self._meter = start, labels, target, meter

    def around(
        self, seed: Fact, tables: Sequence[FactTable], longest: int, width: int
    ) -> Iterator[Consistent]:
        """A beam by precision. Contexts that do not reach the whole seed yet have places of their own."""
        beam = [_Context(frozenset(), {seed[0]: 0}, self._start, (), Derived(0, 0))]
        for _ in range(longest):
            seen: set[frozenset[tuple[FactTable, Fact]]] = set()
            whole, partial = list[_Context](), list[_Context]()
            for context in beam:
                if self._meter.over:
                    return
                for longer in self._extended(context, seed, tables, seen):
                    head = tuple(each for each in longer.head if each is not None)
                    is_whole = len(head) == len(seed) and any(0 in args for _, args in longer.body.atoms)
                    if is_whole and not longer.tally.wrong:
                        yield Consistent(head, longer.body)
                    else:
                        (whole if is_whole else partial).append(longer)
            beam = [each for group in (whole, partial) for each in sorted(group, key=_promise)[:width]]

    def _extended(
        self,
        context: _Context,
        seed: Fact,
        tables: Sequence[FactTable],
        seen: set[frozenset[tuple[FactTable, Fact]]],
    ) -> Iterator[_Context]:
        known = context.variables
        values = dict.fromkeys((*known, *seed) if context.facts else known)
        for table in tables:
            patterns = Counter[tuple[Atom, Arguments]]()
            near = dict.fromkeys(fact for value in values for fact in table.naming.get(value, ()))
            self._meter.python(len(near), items=len(values))
            for fact in near:
                facts = context.facts | {(table, fact)}
                if (
                    facts in seen
                    or len(facts) == len(context.facts)
                    or (table is self._target and fact == seed)
                ):
                    continue
                variables = dict(known)
                atom = table, tuple([variables.setdefault(value, len(variables)) for value in fact])
                head = tuple(map(variables.get, seed))
                patterns[atom, head] += 1
                if patterns[atom, head] <= tuning.ALIKE_FACTS and (body := context.body.then(atom)):
                    seen.add(facts)
                    yield _Context(facts, variables, body, head, body.tally(head, self._labels))

    def generalised(self, clause: Consistent) -> Consistent:
        """Without the literals, and the equalities between values, that it needs for no negative."""
        for head, atoms in _more_general(clause):
            if (other := self._solved(head, atoms)) and not other.body.tally(other.head, self._labels).wrong:
                return self.generalised(other)
        return clause

    def _solved(self, head: tuple[int, ...], atoms: list[Atom]) -> Consistent | None:
        """With each literal after one that it joins, if the head's variables are all bound."""
        numbers, body = {head[0]: 0}, self._start
        if not all(any(variable in args for _, args in atoms) for variable in head):
            return None
        while atoms:
            table, args = atom = next((a for a in atoms if not numbers.keys().isdisjoint(a[1])), atoms[0])
            atoms = [each for each in atoms if each is not atom]
            longer = body.then((table, tuple([numbers.setdefault(each, len(numbers)) for each in args])))
            if longer is None:
                return None
            body = longer
        return Consistent(tuple(numbers[variable] for variable in head), body)


def _promise(context: _Context) -> tuple[float, int]:
    return (context.tally.wrong + 1) / context.tally.right, len(context.body.solutions)


def _more_general(clause: Consistent) -> Iterator[tuple[tuple[int, ...], list[Atom]]]:
    head, atoms, fresh = clause.head, list(clause.body.atoms), clause.body.width
    for place in reversed(range(len(atoms))):
        yield head, atoms[:place] + atoms[place + 1 :]
    uses = Counter(variable for _, args in atoms for variable in args) + Counter(head)
    for place, (table, args) in enumerate(atoms):
        for position in (each for each, variable in enumerate(args) if uses[variable] > 1):
            loosened = table, (*args[:position], fresh, *args[position + 1 :])
            yield head, [*atoms[:place], loosened, *atoms[place + 1 :]]
