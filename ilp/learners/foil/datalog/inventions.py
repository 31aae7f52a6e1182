"""Relations that rules often want and backgrounds often lack: unions, converses and closures."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, islice

from ilp.learners.foil.datalog.tables import Fact, FactTable
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_atom
from ilp.logic.terms import Struct, Var
from ilp.program.invention import Invention
from ilp.search import tuning
from ilp.search.meter import Meter
from ilp.search.problem import Problem

A, B, C = map(Var, range(3))
_ITSELF = Struct("$itself", (C, B))
"""A closure's recursive call, until the closure has a name."""


class Inventor:
    def __init__(self, problem: Problem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        self._made: list[FactTable] = []
        self._words: dict[FactTable, str] = {}

    def tables(self, given: Sequence[FactTable]) -> list[FactTable]:
        """Less any with the facts of a simpler one."""
        alike = (pair for pair in combinations(given, 2) if pair[0].types == pair[1].types)
        widest = sorted(alike, key=lambda pair: pair[0].predicate.arity != 2)
        unions = [self._union(*pair) for pair in islice(widest, tuning.MOST_INVENTED)]
        links = [each for each in (*given, *unions) if each.types[:1] == each.types[1:]][
            : tuning.MOST_INVENTED
        ]
        links += [self._either_way(each) for each in links]
        if self._problem.language.recursion:
            for link in links:
                self._add_closure(link)
        distinct = {frozenset(each.facts): each for each in reversed((*given, *self._made))}
        return [each for each in self._made if distinct[frozenset(each.facts)] is each]

    def _union(self, one: FactTable, other: FactTable) -> FactTable:
        args = tuple(map(Var, range(one.predicate.arity)))
        bodies = [[_call(each, *args)] for each in (one, other)]
        word, meaning = f"{self._word(one)}_or_{self._word(other)}", f"{_name(one)} or {_name(other)}"
        return self._add(word, meaning, (one, other), {*one.facts, *other.facts}, bodies)

    def _either_way(self, link: FactTable) -> FactTable:
        facts = {*link.facts, *(fact[::-1] for fact in link.facts)}
        bodies = [[_call(link, A, B)], [_call(link, B, A)]]
        return self._add(
            f"{self._word(link)}_either_way", f"{_name(link)} in either direction", [link], facts, bodies
        )

    def _add_closure(self, link: FactTable) -> None:
        onward, reached = link.by((0,)), set(link.facts)
        latest = set(reached)
        while latest and len(reached) <= tuning.MOST_DATALOG_FACTS:
            longer: list[Fact] = [
                (start, step[1]) for start, end in latest for step in onward.get((end,), ())
            ]
            self._meter.python(items=len(longer))
            latest = set(longer) - reached
            reached |= latest
        if not latest:
            word, meaning = f"{self._word(link)}_chain", f"one or more steps of {_name(link)}"
            self._add(word, meaning, [link], reached, [[_call(link, A, B)], [_call(link, A, C), _ITSELF]])

    def _add(
        self,
        word: str,
        meaning: str,
        parts: Sequence[FactTable],
        facts: Iterable[Fact],
        bodies: list[list[Struct]],
    ) -> FactTable:
        types = parts[0].types
        predicate = self._problem.new_predicate(word, len(types), [each.predicate for each in self._made])
        head = Struct(predicate.name, tuple(map(Var, range(len(types)))))
        clauses = tuple(
            Clause(head, tuple(body)).renaming(_ITSELF.predicate, predicate.name) for body in bodies
        )
        invention = Invention(clauses, meaning, is_tabled=clauses[-1].is_recursive)
        self._made.append(table := FactTable(predicate, types, sorted(facts), invention, parts))
        self._words[table] = word
        self._meter.python(items=2 * len(table.facts))
        return table

    def _word(self, table: FactTable) -> str:
        return self._words.get(table, table.predicate.name)


def _call(table: FactTable, *args: Var) -> Struct:
    return Struct(table.predicate.name, args)


def _name(table: FactTable) -> str:
    return format_atom(table.predicate.name)
