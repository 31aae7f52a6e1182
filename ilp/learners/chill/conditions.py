"""What a control rule may ask of a situation: each test's values for the search, and its goal for Prolog."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ilp.engine.client import OK
from ilp.learners.chill.derivations import NOTHING, PHRASE, Situation, is_phrase
from ilp.logic.clauses import rename
from ilp.logic.goals import conjunction, conjuncts, negation
from ilp.logic.rows import Mask, Rows
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.models.weighted.splits import Indicator, Measure, Split
from ilp.task.task import Task

ITEMS = tuple(map(Var, range(8)))
"""As in a `Situation`."""
ARITY, _ITEM, _OTHER = Var(8), Var(9), Var(10)
ANYTHING = Var(11)
"""Each occurrence stands for a variable of its own."""
_ANY_PHRASE = Struct(PHRASE, (ANYTHING, ANYTHING))
_PAIRED = (0, 2, 3, 5)
"""The items that a relation between words may link: the first and last child, and their neighbours."""
_COST_OF_WORD, _COST_OF_CLASS = 1.2, 1.5
"""A class from the background costs 1, since only that can hold words that no example has."""
_MOST_PROPERTIES = 150


class Property(NamedTuple):
    goal: Struct
    """About `_ITEM`, and for a relation between two words, `_OTHER`."""
    members: Collection[Term]
    cost: float = 1


_AT_AN_END = Property(Struct("=", (_ITEM, NOTHING)), {NOTHING})


def class_property(name: str, members: Collection[Term]) -> Property:
    return Property(Struct(name, (_ITEM,)), set(members), _COST_OF_CLASS)


def background_properties(task: Task, words: Sequence[Term]) -> tuple[list[Property], list[Property]]:
    """Those of a word, such as `tag(Word,noun)`, and of two, such as `takes(Verb,Preposition)`."""
    singles, pairs = defaultdict[Struct, set[Term]](set), defaultdict[Struct, set[Term]](set)
    is_word, known = [Struct("\\=", (_ITEM, each)) for each in (_ANY_PHRASE, NOTHING)], set(words)
    for predicate, info in sorted(task.usable().items()):
        guard = () if info.kind == "facts" else is_word  # A rule might throw on anything else.
        if task.bias.admits({predicate}):
            for place in range(predicate.arity):
                for word, others in _answers(task, predicate, place, words):
                    for named in (None, *range(len(others))):
                        rest = [value if n == named else ANYTHING for n, value in enumerate(others)]
                        goal = Struct(predicate.name, (*rest[:place], _ITEM, *rest[place:]))
                        singles[conjunction(*guard, goal)].add(word)
                    if not guard and (place, predicate.arity) == (0, 2) and others[0] in known:
                        pairs[Struct(predicate.name, (_ITEM, _OTHER))].add((word, others[0]))
    telling = (each for each in singles.items() if each[1] != known)
    largest = sorted(telling, key=lambda each: -len(each[1]))[:_MOST_PROPERTIES]
    return [Property(*each) for each in largest], [Property(*each) for each in pairs.items()]


def _answers(
    task: Task, predicate: Predicate, place: int, words: Sequence[Term]
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """None at all if the call throws or loops on some word."""
    symbols, engine = task.background.symbols, task.background.engine
    with engine.probing():
        found = engine.answers(predicate, (place,), symbols.intern_all(words)[:, None])
    if (found.status == OK).all():
        yield from zip(
            (words[owner] for owner in found.owner.tolist()), Rows(found.outputs, symbols), strict=True
        )


def arity_test(arity: int) -> Split:
    return Split(0, "=", arity)


class Conditions:
    """The search splits on `measures`, and `goals` says a split in Prolog."""

    def __init__(
        self, situations: Sequence[Situation], properties: Sequence[Property], relations: Sequence[Property]
    ) -> None:
        numbers: dict[Term, int] = {}
        codes = [[numbers.setdefault(item, len(numbers)) for item in each.items] for each in situations]
        self._codes, self._items = np.array(codes), list(numbers)
        self.measures: list[Measure | Indicator] = [
            Measure(np.array([each.arity for each in situations], np.float64), True, True, 1)
        ]
        self._meanings: list[Struct | tuple[Var, Sequence[Term]]] = [(ARITY, ())]

        phrases = [item for item in self._items if isinstance(item, Struct) and is_phrase(item)]
        self._add_patterns({each: Struct(PHRASE, (each.args[0], ANYTHING)) for each in phrases}, 1)
        for goal, members, cost in (_AT_AN_END, *properties):
            holds = np.array([item in members for item in self._items])
            for place, item in enumerate(ITEMS):
                self._add_flag(rename(goal, {_ITEM: item}), holds[self._codes[:, place]], cost)
        for goal, members, cost in relations:
            for one, other in permutations(_PAIRED, 2):
                holds = np.array([(each.items[one], each.items[other]) in members for each in situations])
                self._add_flag(rename(goal, {_ITEM: ITEMS[one], _OTHER: ITEMS[other]}), holds, cost)
        self._add_patterns({item: item for item in self._items if not is_phrase(item)}, _COST_OF_WORD)
        self._add_patterns(
            {each: Struct(PHRASE, (ANYTHING, each.args[1])) for each in phrases}, _COST_OF_WORD
        )

    def _add_flag(self, goal: Struct, holds: Mask, cost: float) -> None:
        if holds.any():
            self.measures.append(Indicator(holds, cost, may_negate=True))
            self._meanings.append(goal)

    def _add_patterns(self, pattern_of: Mapping[Term, Term], cost: float) -> None:
        """Either the phrases have one each, or all the other items do."""
        numbers = {pattern: number for number, pattern in enumerate(dict.fromkeys(pattern_of.values()))}
        values = np.array([numbers[pattern_of[x]] if x in pattern_of else np.nan for x in self._items])
        for place, item in enumerate(ITEMS):
            self.measures.append(Measure(values[self._codes[:, place]], False, True, cost))
            self._meanings.append((item, list(numbers)))

    def goals(self, split: Split) -> tuple[Struct, ...]:
        meaning, operator = self._meanings[split.measure], split.operator
        if isinstance(meaning, Struct):
            if operator == "known":
                return conjuncts(meaning)
            return (Struct("\\=", meaning.args) if meaning.name == "=" else negation(meaning),)
        variable, patterns = meaning
        if variable == ARITY:
            return () if operator == "known" else (Struct(operator, (ARITY, int(split.low))),)
        if operator in ("known", "missing"):
            must_be_phrase = is_phrase(patterns[0]) == (operator == "known")
            return (Struct("=" if must_be_phrase else "\\=", (variable, _ANY_PHRASE)),)
        return (Struct(operator, (variable, patterns[int(split.low)])),)
