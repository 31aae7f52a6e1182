"""The operations that a task offers: its predicates in each direction, and the shapes of its terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

from ilp.logic.builtins import ARITHMETIC, COMPARISONS, UNIFY
from ilp.logic.terms import Predicate, Row, Term
from ilp.search.recursion.expressions import Budget, Operation, Types
from ilp.search.recursion.operations import Constant, Constructor, Destructor, Facts, PrologCall
from ilp.search.shapes import kind, shapes, split
from ilp.task.bias import Language, Mode
from ilp.task.task import Task

MOST_FUNCTORS = 6
"""Terms with more in one place are not taken apart."""
ONE_IN = 4
"""A value that more than one example in so many has may end a recursion."""
MOST_NAMES = 8
"""Predicates such as `zero/1` that may supply terms as well as test them."""


class Signature:
    """The types of the target's places, and every operation on them."""

    def __init__(self, task: Task, language: Language, examples: Sequence[Row], budget: Budget) -> None:
        self.task, self.language, self.budget = task, language, budget
        self.symbols = task.background.symbols
        self._seen: dict[str, list[Term]] = defaultdict(list)
        for place, name in enumerate(language.head.types):
            self._seen[str(name)] += [row[place] for row in examples]
        self._named = {str(name) for mode in (language.head, *language.modes) for name in mode.types}
        self._kinds = {name: set(map(kind, terms)) for name, terms in self._seen.items()}
        self.structured = any(split(term)[0] for row in examples for term in row)
        self.keys = frozenset() if self.structured else language.keys
        """Types that name examples, along which nothing recurs."""
        self._undeclared = not task.bias.strict and not task.bias.constants_by_mode
        self._typed = task.bias.head is not None and None not in task.bias.head.types
        self.head = tuple(self._types(str(name)) for name in language.head.types)
        # Of two operations that agree the first is used, and a pattern is the shortest way to say a thing.
        opened = (
            () if task.bias.strict else ((self._types(name), terms) for name, terms in self._seen.items())
        )
        self.operations = [pattern for types, terms in opened for pattern in self._patterns(types, terms, 2)]
        patterns = [mode for mode in language.views if UNIFY in mode.calls]
        self.operations += [
            goal for mode in language.modes if mode not in patterns for goal in self._goals(mode)
        ]
        self.operations += self._comparisons()
        self.functions = [operation for operation in self.operations if operation.gives]
        self.has_patterns = any(isinstance(operation, Destructor) for operation in self.operations)

    @property
    def wants_plain_rules(self) -> bool:
        """Whether rules without recursion are sought here too. Otherwise the beam knows them better."""
        return self.has_patterns or (self.computes and not self.language.recursion)

    @property
    def computes(self) -> bool:
        """Whether the examples have structure, or numbers from which a rule makes other numbers."""
        numbers = {name for name, kinds in self._kinds.items() if kinds == {"<number>"}} - self.keys
        return self.structured or any(
            not o.is_table and len(o.takes) == 1 == len(o.gives) and numbers & o.takes[0] & o.gives[0]
            for o in self.operations
        )

    def takes_constants(self, types: Types, term: Term) -> bool:
        """Whether a rule may equate a variable of these types with `term`."""
        if self._undeclared and self.task.bias.constants is None and (self.structured or term in (0, 1)):
            return not types & self.keys
        allowed = (self.language.constants.get(name, ()) for name in types)
        return any(terms is None or term in terms for terms in allowed)

    def takes_thresholds(self, types: Types) -> bool:
        is_open = self._undeclared and self.task.bias.numeric is None and self.structured
        return self.task.bias.names_constants and (is_open or not types.isdisjoint(self.language.numeric))

    @cached_property
    def _few_names(self) -> bool:
        """Whether predicates such as `zero/1` are few enough to supply terms as well as to test them."""
        background = self.task.background
        tables = filter(background.is_table, {mode.predicate for mode in self.language.modes})
        return sum(background.table(predicate).size == 1 for predicate in tables) <= MOST_NAMES

    def _types(self, name: str) -> Types:
        # Types that nobody declared are only a guess, so terms of one kind may also meet.
        kinds = self._kinds.get(name, set()) - {"<atom>"}
        return frozenset({name} if self._typed else {name, *kinds})

    def _goals(self, mode: Mode) -> Iterator[PrologCall]:
        types = [self._types(str(name)) for name in mode.types]
        is_table = self.task.background.is_table(mode.predicate)
        is_name = is_table and len(self.task.background.table(mode.predicate)) == 1
        either = [place for place, marker in enumerate(mode.markers) if marker == "?"]
        for count in range(min(len(either), 2) + 1):
            for free in combinations(either, count):
                bound = tuple(sorted({*mode.inputs, *either} - {*free}))
                if bound or not either or (is_name and self._few_names):
                    goal = (Facts if is_table else PrologCall)(
                        self.task, mode.predicate, types, bound, self.budget
                    )
                    goal.is_table |= self._is_view(mode.predicate)
                    yield goal

    def _is_view(self, predicate: Predicate) -> bool:
        """Whether its rules only join tables, as parent/2 does father/2 and mother/2."""
        known = self.task.background.predicates()
        calls = known[predicate].calls if predicate in known and not self.structured else frozenset()
        return bool(calls & known.keys()) and calls.isdisjoint(ARITHMETIC - COMPARISONS)

    def _comparisons(self) -> Iterator[PrologCall]:
        numbers = frozenset(self.language.numeric)
        if self.computes and self._undeclared and self.task.bias.numeric is None:
            numbers |= {"<number>"}
        if numbers:
            for name in ("=<", "<"):
                yield PrologCall(self.task, Predicate(name, 2), [numbers, numbers], (0, 1), self.budget)

    def _patterns(self, types: Types, terms: list[Term], depth: int) -> Iterator[Operation]:
        """Destructors, constructors and constants for `terms`, and for the terms inside them."""
        parts, leaves = shapes(terms)
        if len(parts) > MOST_FUNCTORS:
            return
        declared = self.task.bias.constants or {}
        named = [term for name in sorted(types) for term in declared.get(name) or ()]
        for term in dict.fromkeys(_landmarks(leaves, in_structure=bool(parts)) + named[:MOST_NAMES]):
            if term == () or (parts and self.task.bias.names_constants) or self.takes_constants(types, term):
                yield Constant(term, types, self.symbols, self.budget)
        if depth:
            for functor, columns in parts.items():
                inner = [types if column is None else self._inner_types(column) for column in columns]
                yield Destructor(functor, types, inner, self.symbols, self.budget)
                yield Constructor(functor, types, inner, self.symbols, self.budget)
                for part_types, column in zip(inner, columns, strict=True):
                    if column is not None:
                        yield from self._patterns(part_types, column, depth - 1)

    def _inner_types(self, terms: list[Term]) -> Types:
        """A part of a term has no declared type. It fits any that is not known to hold another kind."""
        kinds = set(map(kind, terms))
        return frozenset(kinds | {name for name in self._named if self._kinds.get(name, kinds) & kinds})


def _landmarks(leaves: list[Term], in_structure: bool) -> list[Term]:
    """The constants at which a recursion may end: `[]` and its like, 0 and 1, or a very common value."""
    common = Counter(leaves).most_common(2)
    if in_structure:
        return [term for term, _ in common]
    found = [term for term, count in common if count > max(2, len(leaves) / ONE_IN)]
    return list(dict.fromkeys([*found, *([0, 1] if any(isinstance(term, int) for term in leaves) else [])]))
