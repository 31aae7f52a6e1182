"""The constructors of a term that the target recurs on, and what a clause for each may use."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import chain
from typing import Any, TypeAlias, cast

from ilp.logic.terms import CONS, Predicate, Struct, Term, weight
from ilp.search.shapes import build, bundle, split
from ilp.search.synthesis.drafts import target_goal
from ilp.search.synthesis.expressions import YES, Expression, Lambda, Operation, Value, Values, sort_of
from ilp.search.synthesis.loops import EACH, Loop
from ilp.search.synthesis.operations import Argument, Item
from ilp.search.synthesis.writing import USUAL_HELPER, ClauseWriter

Constructor: TypeAlias = "Predicate | str"
"""A functor, a name as a functor with no arguments, or the sort of some leaves."""
MOST_NAMES = 3
"""Leaves with more different names are told apart by their sort alone."""
PROBES = 48
"""The made-up calls on which expressions are told apart."""


@dataclass(frozen=True)
class Recur(Operation):
    """A call of the target. Its values are supplied."""

    target: Predicate
    outputs: tuple[int, ...]

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        output = bundle([clause.fresh() for _ in self.outputs]) if self.outputs else YES
        clause.goals.append(target_goal(self.target, self.outputs, list(map(clause.term, args)), output))
        return output


class Member(Operation):
    """Any item of a list."""

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        text = "h([X|_],X). h([_|A],X) :- h(A,X)."
        name = clause.helpers.named("member", "any item of a list", text, USUAL_HELPER)
        clause.goals.append(Struct(name, (clause.term(args[0]), item := clause.fresh())))
        return item


@dataclass(frozen=True)
class Shaped(Operation):
    """That a term has a constructor."""

    constructor: Constructor

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        term, constructor = clause.term(args[0]), self.constructor
        if isinstance(constructor, str):
            clause.goals.append(Struct(constructor, (term,)))
        elif constructor.arity:
            clause.equate(term, build(constructor, [clause.fresh() for _ in range(constructor.arity)]))
        else:
            clause.equate(term, () if constructor == _EMPTY else constructor.name)
        return YES


_EMPTY = Predicate("[]", 0)


class Grammar:
    """The constructors of some terms, and the places in each that hold such terms again."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.subterms = list(dict.fromkeys(terms))
        self.inner: dict[Predicate, dict[int, bool]] = defaultdict(dict)
        """For each functor, the places that recur, and whether each holds a list of terms."""
        while self._grow():
            pass
        names = {term for term in self.subterms if isinstance(term, str)}
        self._has_few_names = len(names) <= MOST_NAMES

    def constructor(self, term: Term) -> Constructor:
        if functor := split(term)[0]:
            return functor
        if term == () or (isinstance(term, str) and self._has_few_names):
            return Predicate(term, 0) if isinstance(term, str) else _EMPTY
        return sort_of(term)

    def children(self, term: Term) -> list[Term]:
        functor, args = split(term)
        places = self.inner.get(functor, {}) if functor else {}
        return [
            child
            for place, is_many in places.items()
            for child in (_listed(args[place]) if is_many else [args[place]])
        ]

    def within(self, term: Term) -> list[Term]:
        """The term, its children, theirs, and so on."""
        return [term, *chain.from_iterable(map(self.within, self.children(term)))]

    def constructors_in(self, term: Term) -> frozenset[Constructor]:
        return frozenset(map(self.constructor, self.within(term)))

    def _grow(self) -> bool:
        """Take in each part with a known functor, and all others at its place. Whether any were new."""
        known = {split(term)[0] for term in self.subterms} - {None}
        for functor, args in map(split, self.subterms):
            for place, arg in enumerate(args):
                assert functor
                if split(arg)[0] in known or (functor.name == CONS and place == 1):
                    self.inner[functor].setdefault(place, False)
                elif any(split(item)[0] in known for item in _listed(arg)):
                    self.inner[functor].setdefault(place, True)
        before = len(self.subterms)
        self.subterms = list(
            dict.fromkeys((*self.subterms, *chain.from_iterable(map(self.children, self.subterms))))
        )
        return len(self.subterms) > before


class Case:
    """The clause for one constructor. Its expression may use the inputs, and the results for the children."""

    def __init__(
        self, rows: Sequence[Values], place: int, grammar: Grammar, recur: Recur, answers: Values
    ) -> None:
        """`rows` are inputs whose term at `place` has the constructor. Results may be like the `answers`."""
        rng = random.Random(0)
        # Large terms tell no more expressions apart than small ones, and take far longer.
        probes = rng.choices(nsmallest(2 * PROBES, dict.fromkeys(rows), key=_size), k=PROBES)
        answers = tuple(nsmallest(PROBES // 2, dict.fromkeys(answers), key=_size))
        self.inputs = [Expression(column) for column in zip(*probes, strict=True)]
        whole, constructor = self.inputs[place], grammar.constructor(cast(Term, rows[0][place]))
        self.shape = Expression(whole.values, 0, Shaped(constructor), (whole,))
        self._places = grammar.inner.get(constructor, {}) if isinstance(constructor, Predicate) else {}
        self._is_test, self.results = not recur.outputs, list[Expression]()
        for inner, is_many in self._places.items():
            assert isinstance(constructor, Predicate)
            part = (
                Item(inner, rest=bool(inner)) if constructor.name == CONS else Argument(constructor, inner)
            )(whole)
            made_up = [
                tuple(rng.choices(answers, k=rng.randrange(4))) if is_many else rng.choice(answers)
                for _ in probes
            ]
            result = self._result(recur, place, part, is_many)
            self.results.append(
                replace(result, values=tuple(self._passed(each, is_many) for each in made_up), cost=0)
            )

    def value(self, body: Expression, row: Values, place: int, run: Callable[[Values], Value]) -> Value:
        """What the clause gives for some inputs, if `run` answers its recursive calls."""
        args, results = split(cast(Term, row[place]))[1], list[Value]()
        for inner, is_many in self._places.items():
            children = _listed(args[inner]) if is_many else [args[inner]]
            found = tuple(run((*row[:place], child, *row[place + 1 :])) for child in children)
            results.append(self._passed(found if is_many else found[0], is_many))
        return Lambda((*self.inputs, *self.results), body)(*((value,) for value in (*row, *results))).values[
            0
        ]

    def _passed(self, found: Any, is_many: bool) -> Value:
        """What the clause sees of its results for a place. Of many tests, that is whether any holds."""
        if is_many and self._is_test:
            return YES if YES in found else None
        return None if is_many and None in found else cast(Value, found)

    def _result(self, recur: Recur, place: int, part: Expression, is_many: bool) -> Expression:
        def call(inputs: Sequence[Expression], child: Expression) -> Expression:
            return Expression((), 0, recur, (*inputs[:place], child, *inputs[place + 1 :]))

        if not is_many:
            return call(self.inputs, part)
        if self._is_test:
            return call(self.inputs, Expression((), 0, Member(), (part,)))
        item, *others = inputs = [Expression(()) for _ in self.inputs]
        step = Lambda(tuple(inputs), call([*others[:place], item, *others[place:]], item))
        return Expression((), 0, Loop(EACH, step), (part, *self.inputs[:place], *self.inputs[place + 1 :]))


def _listed(term: Term) -> tuple[Term, ...]:
    return term if isinstance(term, tuple) else ()


def _size(value: Any) -> int:
    return 0 if value is None else weight(value)
