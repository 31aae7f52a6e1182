"""Clauses from the facts around one example, as in example-guided synthesis (Thakkar et al. 2021).

A context is a set of facts that leads on from the example's values. With a variable for each value it is
a clause that proves the example, so no literal is ever tried in vain.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ilp.search.datalog.bodies import Arguments, Atom, Body, Derived, Labels
from ilp.search.datalog.sources import Fact, Source
from ilp.work.meter import Meter

ALIKE_FACTS = 4
"""Around an example, the facts that would add the same literal. Further ones seldom lead elsewhere."""


class Consistent(NamedTuple):
    """A clause that derives no negative."""

    head: tuple[int, ...]
    body: Body


class _Context(NamedTuple):
    facts: frozenset[tuple[Source, Fact]]
    variables: dict[int, int]
    """For each value."""
    body: Body
    head: Arguments
    tally: Derived


class ContextSearch:
    def __init__(self, place: int, start: Body, labels: Labels, target: Source | None, meter: Meter) -> None:
        """`start` binds the head's variable at `place`. Clauses may call `target`, the positives."""
        self._place = place
        self._start, self._labels, self._target, self._meter = start, labels, target, meter

    def around(self, seed: Fact, tables: Sequence[Source], longest: int, width: int) -> Iterator[Consistent]:
        """A beam by precision. Contexts that do not reach the whole seed yet have places of their own."""
        beam = [_Context(frozenset(), {seed[self._place]: 0}, self._start, (), Derived(0, 0))]
        for _ in range(longest):
            seen: set[frozenset[tuple[Source, Fact]]] = set()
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
        tables: Sequence[Source],
        seen: set[frozenset[tuple[Source, Fact]]],
    ) -> Iterator[_Context]:
        known = context.variables
        roles = {value: -1 - place for place, value in enumerate(seed)} | known
        values = list(roles if context.facts else known)
        for table in tables:
            for fact in self._unlike(table, values, roles):
                facts = context.facts | {(table, fact)}
                if (
                    facts in seen
                    or len(facts) == len(context.facts)
                    or (table is self._target and fact == seed)
                ):
                    continue
                variables = dict(known)
                atom = table, tuple([variables.setdefault(value, len(variables)) for value in fact])
                self._meter.python(2)
                if body := context.body.then(atom):
                    seen.add(facts)
                    head = tuple(map(variables.get, seed))
                    yield _Context(facts, variables, body, head, body.tally(head, self._labels))

    def _unlike(self, table: Source, values: Sequence[int], roles: Mapping[int, int]) -> list[Fact]:
        """The facts that have one of the values, but only a few of those that add the same literal."""
        near = dict.fromkeys([fact for value in values for fact in table.around(value)])
        self._meter.python(0, items=len(values) + 2 * len(near))
        alike: dict[tuple[int | None, ...], list[Fact]] = {}
        for fact in near:
            alike.setdefault(tuple(map(roles.get, fact)), []).append(fact)
        return [fact for facts in alike.values() for fact in facts[:ALIKE_FACTS]]

    def generalised(self, clause: Consistent, price: Callable[[Consistent], float]) -> Consistent:
        """The clause without the literals and joins that no negative needs, unless it then costs more."""
        for head, atoms in _more_general(clause):
            other = self._solved(head, atoms)
            is_consistent = other and not other.body.tally(other.head, self._labels).wrong
            if other and is_consistent and price(other) <= price(clause):
                return self.generalised(other, price)
        return clause

    def _solved(self, head: tuple[int, ...], atoms: list[Atom]) -> Consistent | None:
        """The clause with each literal after one that it joins; None if a head variable is unbound."""
        numbers, body = {head[self._place]: 0}, self._start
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
    return (context.tally.wrong + 1) / context.tally.right, len(context.body.bindings)


def _more_general(clause: Consistent) -> Iterator[tuple[tuple[int, ...], list[Atom]]]:
    head, atoms, fresh = clause.head, list(clause.body.atoms), clause.body.width
    for place in reversed(range(len(atoms))):
        yield head, atoms[:place] + atoms[place + 1 :]
    uses = Counter(variable for _, args in atoms for variable in args) + Counter(head)
    for place, (table, args) in enumerate(atoms):
        for position in (each for each, variable in enumerate(args) if uses[variable] > 1):
            loosened = table, (*args[:position], fresh, *args[position + 1 :])
            yield head, [*atoms[:place], loosened, *atoms[place + 1 :]]
