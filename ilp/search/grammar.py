"""Grammars: the examples are a list and what is left of it, and the background's predicates read lists too.

Each way to read a positive as a sequence of such calls is a candidate rule. A stretch that is itself a
positive may be read by the target, which gives recursion at any place and with any number of calls.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import log2
from typing import TypeAlias

import numpy as np

from ilp.engine.client import OK
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask, Rows
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.objective.score import CHANCE_BITS
from ilp.relations.bits import pack
from ilp.relations.window import Window, spread
from ilp.search.judge import Judge
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.selection import Selector, fewest_errors
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.work.events import Progress, Run

Words: TypeAlias = tuple[Term, ...]
Symbols: TypeAlias = tuple[Predicate, ...]
"""The right-hand side of a rule."""

MOST_STRINGS = 2_000
"""Of each sign, that are parsed."""
MOST_SYMBOLS = 6
MOST_PARSES = 200
"""In one rule of a grammar, and the shortest ways to read one string that are kept."""


def propose_grammars(problem: Problem, standings: Standings, run: Run) -> None:
    if problem.task.target.arity == 2:
        for rest in (1, 0):
            standings.consider(_grammar(problem, standings.judge, rest, run))


def _grammar(problem: Problem, judge: Judge, rest: int, run: Run) -> Verdict | None:
    """The likeliest rules, if the argument at the place `rest` always ends the other."""
    task = problem.task
    pos = _strings(task.pos, rest)
    if not all(pos):
        return None
    neg = [each for each in _strings(task.neg, rest) if each] if task.neg else []
    parser = _StringParser(problem, [each for each in (*pos, *neg) if each], {each for each in pos if each})
    if not parser.symbols:
        return None
    run.emit(Progress("Trying a grammar"))
    wrong = {rule for each in neg if not run.over for rule in parser.readings(each)}
    readings = [[r for r in parser.readings(each) if r not in wrong] for each in pos if each and not run.over]
    rules = sorted(
        _likeliest(readings, parser, partial(_clause, task.target, rest)),
        key=lambda rule: task.target in rule,
    )

    def verdict(rules: Sequence[Symbols]) -> Verdict | None:
        is_left_recursive = any(rule[0] == task.target for rule in rules)
        found = judge.whole_program([_clause(task.target, rest, rule) for rule in rules], is_left_recursive)
        return found and replace(found, outputs=(0, 1), reads=True)

    best = verdict(rules) if rules else None
    # The target also reads stretches that are no examples, so a rule may only unroll the others.
    if any(task.target in each for each in rules):
        for rule in sorted(rules, key=len, reverse=True):
            others = [each for each in rules if each != rule]
            if best and others and (shorter := verdict(others)) and shorter.fit.missed <= best.fit.missed:
                best, rules = shorter, others
    return best


def _strings(rows: Rows, rest: int) -> list[Words | None]:
    """What each example reads; None unless its argument at `rest` ends the other."""
    some = rows.take(spread(len(rows), MOST_STRINGS))
    return [_read(row[1 - rest], row[rest]) for row in some]


def _read(whole: Term, rest: Term) -> Words | None:
    if isinstance(whole, tuple) and isinstance(rest, tuple) and whole[len(whole) - len(rest) :] == rest:
        return whole[: len(whole) - len(rest)]
    return None


class _StringParser:
    """A chart of what each predicate reads at the start of each ending of the strings."""

    def __init__(self, problem: Problem, strings: Sequence[Words], positives: set[Words]) -> None:
        self._target, self._background = problem.task.target, problem.task.background
        self._positives = positives if problem.language.recursion else set()
        self.literal_bits = problem.objective.writing_bits + CHANCE_BITS
        endings = list(dict.fromkeys(each[start:] for each in strings for start in range(len(each))))
        self._steps: dict[Words, list[tuple[Predicate, int]]] = defaultdict(list)
        self.symbols: dict[Predicate, float] = {}
        """For each predicate that reads, the bits that say which of its strings was read."""
        usable = {mode.predicate for mode in problem.language.declared.modes if not mode.meaning}
        for predicate in sorted(each for each in usable if each.arity == 2 and each != self._target):
            self._add(predicate, endings)

    def _add(self, predicate: Predicate, endings: Sequence[Words]) -> None:
        """Unless it gives anything but a shorter ending, or reads whatever is there, as `tail` does."""
        engine, symbols = self._background.engine, self._background.symbols
        with engine.probing():
            found = engine.answers(predicate, (0,), symbols.intern_all([*endings, ("$no word",)])[:, None])
        owners, rests = found.owner.tolist(), [symbols.terms[each] for each in found.outputs[:, 0].tolist()]
        if not owners or len(endings) in owners or (found.status != OK).any():
            return
        read = [_read(endings[owner], rest) for owner, rest in zip(owners, rests, strict=True)]
        if all(read):
            for owner, words in zip(owners, read, strict=True):
                self._steps[endings[owner]].append((predicate, len(words or ())))
            with engine.probing():
                listed = engine.answers(predicate, (1,), np.array([[symbols.intern(())]], np.int32))
            self.symbols[predicate] = log2(max(len(listed.owner), len(set(read))))

    def readings(self, string: Words) -> list[Symbols]:
        """The shortest, found from the end of the string backwards."""
        from_place: dict[int, list[Symbols]] = {len(string): [()]}
        for start in reversed(range(len(string))):
            inner = (n for n in range(1, min(len(string) - start + 1, len(string))))
            own = [(self._target, n) for n in inner if string[start : start + n] in self._positives]
            steps = (*self._steps.get(string[start:], ()), *own)
            longer = {(symbol, *rest) for symbol, n in steps for rest in from_place[start + n]}
            fitting = sorted(
                (each for each in longer if len(each) <= MOST_SYMBOLS), key=lambda r: (len(r), r)
            )
            from_place[start] = fitting[:MOST_PARSES]
        return from_place[0]

    def bits_a_use(self, rule: Symbols) -> float:
        """A rule that allows fewer strings makes each likelier. The target counts as a choice of two."""
        return sum(self.symbols.get(symbol, 1) for symbol in rule)


def _likeliest(
    readings: Sequence[Sequence[Symbols]], parser: _StringParser, clause: Callable[[Symbols], Clause]
) -> list[Symbols]:
    """The cheapest rules that read all the strings. A rule costs its literals, and the bits of each use."""
    strings: dict[Symbols, Mask] = defaultdict(lambda: np.zeros(len(readings), np.bool_))
    for number, rules in enumerate(readings):
        for rule in rules:
            strings[rule][number] = True
    found: dict[Found, Symbols] = {}
    for rule, is_read in strings.items():
        uses = int(is_read.sum())
        bits = uses * (parser.bits_a_use(rule) - log2(uses / len(readings)))
        found[Found(clause(rule), pack(is_read), 1 + len(rule) + bits / parser.literal_bits)] = rule
    numbers = np.arange(len(readings), dtype=np.int32)[:, None]
    selector = Selector(list(found), Window(numbers, numbers[:0]), (), None)
    return [found[each] for each in selector.best(fewest_errors)]


def _clause(target: Predicate, rest: int, rule: Symbols) -> Clause:
    def call(symbol: Predicate, start: int, end: int) -> Struct:
        is_turned = symbol == target and rest == 0
        return Struct(symbol.name, (Var(end), Var(start)) if is_turned else (Var(start), Var(end)))

    body = tuple(call(symbol, place, place + 1) for place, symbol in enumerate(rule))
    return Clause(call(target, 0, len(rule)), body)
