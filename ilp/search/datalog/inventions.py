"""Relations that rules often want and backgrounds often lack: unions, converses and closures."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, islice

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.printer import format_atom
from ilp.logic.rows import Ids, distinct_rows
from ilp.logic.terms import Struct, Var
from ilp.program.invention import Invention
from ilp.relations.kernel import KeyIndex
from ilp.search.datalog.sources import Source, given_tables
from ilp.search.problem import Problem
from ilp.work.meter import Meter

MOST_FACTS = 100_000
"""Of a closure, and of a table that anything is invented from."""

A, B, C = map(Var, range(3))
_ITSELF = Struct("$itself", (C, B))
"""A closure's recursive call, until the closure has a name."""

MOST_STEPS_AT_ONCE = 1 << 24
"""Pairs that one round of a closure may make."""
MOST_INVENTED = 6
"""Unions, and links that get a converse and a closure. Each is one more table for every join."""


def invented_tables(problem: Problem, meter: Meter) -> list[Source]:
    """Those that the background suggests. The problem notes what a program that calls one must define."""
    tables = _Inventor(problem, meter).tables(given_tables(problem)) if problem.may_invent else []
    for table in tables:
        problem.invented[table.predicate] = tuple(each.invention for each in table.invented if each.invention)
    return tables


class _Inventor:
    def __init__(self, problem: Problem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        self._made: list[Source] = []
        self._words: dict[Source, str] = {}

    def tables(self, given: Sequence[Source]) -> list[Source]:
        """Less any with the facts of a simpler one."""
        given = [
            table
            for table in given
            if table.predicate in self._problem.relations.predicates and len(table.rows) <= MOST_FACTS
        ]
        alike = (pair for pair in combinations(given, 2) if pair[0].types == pair[1].types)
        widest = sorted(alike, key=lambda pair: pair[0].predicate.arity != 2)
        unions = [self._union(*pair) for pair in islice(widest, MOST_INVENTED)]
        links = [each for each in (*given, *unions) if each.types[:1] == each.types[1:]][:MOST_INVENTED]
        links += [self._either_way(each) for each in links]
        if self._problem.language.recursion:
            for link in links:
                self._add_closure(link)
        distinct = {_content(source): source for source in reversed((*given, *self._made))}
        return [source for source in self._made if distinct[_content(source)] is source]

    def _union(self, one: Source, other: Source) -> Source:
        args = tuple(map(Var, range(one.predicate.arity)))
        bodies = [[_call(each, *args)] for each in (one, other)]
        word, meaning = f"{self._word(one)}_or_{self._word(other)}", f"{_name(one)} or {_name(other)}"
        return self._add(word, meaning, (one, other), distinct_rows(one.rows, other.rows), bodies)

    def _either_way(self, link: Source) -> Source:
        facts = distinct_rows(link.rows, link.rows[:, ::-1])
        bodies = [[_call(link, A, B)], [_call(link, B, A)]]
        return self._add(
            f"{self._word(link)}_either_way", f"{_name(link)} in either direction", [link], facts, bodies
        )

    def _add_closure(self, link: Source) -> None:
        onward, reached = self._problem.relations.get(link.predicate, (0,)), KeyIndex(2)
        reached.add(link.rows)
        done = 0
        while done < len(reached) <= MOST_FACTS:
            latest, done = reached.keys[done:], len(reached)
            groups = onward.groups(latest[:, 1:])
            if onward.counts[groups].sum() > MOST_STEPS_AT_ONCE:
                return
            starts, ends = onward.join(groups)
            reached.add(np.column_stack([latest[starts, 0], ends]))
            self._meter.arrays(rows=len(ends))
        if done == len(reached):
            word, meaning = f"{self._word(link)}_chain", f"one or more steps of {_name(link)}"
            self._add(
                word, meaning, [link], reached.keys, [[_call(link, A, B)], [_call(link, A, C), _ITSELF]]
            )

    def _add(
        self,
        word: str,
        meaning: str,
        parts: Sequence[Source],
        facts: Ids,
        bodies: list[list[Struct]],
    ) -> Source:
        types = parts[0].types
        predicate = self._problem.new_predicate(word, len(types), [each.predicate for each in self._made])
        head = Struct(predicate.name, tuple(map(Var, range(len(types)))))
        clauses = tuple(
            Clause(head, tuple(body)).renaming(_ITSELF.predicate, predicate.name) for body in bodies
        )
        invention = Invention(clauses, meaning, is_tabled=clauses[-1].is_recursive)
        self._problem.relations.add_table(predicate, facts)
        self._made.append(table := Source(self._problem, predicate, types, invention, parts))
        self._words[table] = word
        self._meter.arrays(rows=len(facts))
        return table

    def _word(self, table: Source) -> str:
        return self._words.get(table, table.predicate.name)


def _call(table: Source, *args: Var) -> Struct:
    return Struct(table.predicate.name, args)


def _name(table: Source) -> str:
    return format_atom(table.predicate.name)


def _content(source: Source) -> tuple[int, bytes]:
    """Equal for two sources with the same facts."""
    return source.predicate.arity, source.rows[np.lexsort(source.rows.T)].tobytes()
