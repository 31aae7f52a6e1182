"""The operations that a task offers: its predicates in each direction, and the shapes of its terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ilp.engine.client import OK
from ilp.learners.foil.recursion.expressions import Budget, Operation, Solutions, Types
from ilp.logic.rows import Symbols
from ilp.logic.terms import CONS, Predicate, Row, Struct, Term, cons
from ilp.task.bias import Language, Mode
from ilp.task.task import Task

ROUND_TRIP, QUESTION, NEW_TERM = 3000, 40, 200
"""The work of a batch, of each call in it, and of each term that it brings back."""
MOST_FUNCTORS = 6


def split(term: Term) -> tuple[Predicate | None, Sequence[Term]]:
    """The functor and the arguments; an atomic term has neither."""
    if isinstance(term, Struct):
        return term.predicate, term.args
    if isinstance(term, tuple) and term:
        return Predicate(CONS, 2), (term[0], term[1:])
    return None, ()


def build(functor: Predicate, args: Sequence[Term]) -> Term:
    return cons(*args) if functor == (CONS, 2) else Struct(functor.name, tuple(args))


class Goal(Operation):
    """A predicate that Prolog answers, called with the `bound` places given."""

    def __init__(
        self, task: Task, predicate: Predicate, types: Sequence[Types], bound: tuple[int, ...], budget: Budget
    ) -> None:
        free = tuple(place for place in range(predicate.arity) if place not in bound)
        super().__init__([types[place] for place in bound], [types[place] for place in free], budget)
        self.background, self.predicate, self.bound, self.free = task.background, predicate, bound, free
        info = task.background.predicates().get(predicate)
        self.is_table = info is not None and info.kind == "facts"

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        self.budget.spend(ROUND_TRIP + QUESTION * len(inputs))
        rows = np.array(inputs, np.int32).reshape(len(inputs), len(self.bound))
        known = len(self.background.symbols)
        answers = self.background.engine.answers(self.predicate, self.bound, rows)
        self.budget.spend(QUESTION * len(answers.owner) + NEW_TERM * (len(self.background.symbols) - known))
        found: list[list[Sequence[int]]] = [[] for _ in inputs]
        for owner, outputs in zip(answers.owner.tolist(), answers.outputs.tolist(), strict=True):
            found[owner].append(outputs)
        return [rows if ok else None for rows, ok in zip(found, answers.status == OK, strict=True)]

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        args = dict(zip(self.bound + self.free, [*inputs, *outputs], strict=True))
        return Struct(self.predicate.name, tuple(args[place] for place in sorted(args)))


class Destructor(Operation):
    """`Whole = functor(Parts...)`, with the whole given."""

    is_pattern = True

    def __init__(
        self, functor: Predicate, whole: Types, parts: Sequence[Types], symbols: Symbols, budget: Budget
    ) -> None:
        super().__init__([whole], parts, budget)
        self.functor, self.symbols = functor, symbols

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        terms = (split(self.symbols.terms[whole]) for (whole,) in inputs)
        return [[list(map(self.symbols.intern, args))] if f == self.functor else [] for f, args in terms]

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return Struct("=", (inputs[0], build(self.functor, outputs)))


class Constructor(Operation):
    """`Whole = functor(Parts...)`, with the parts given."""

    is_pattern = True

    def __init__(
        self, functor: Predicate, whole: Types, parts: Sequence[Types], symbols: Symbols, budget: Budget
    ) -> None:
        super().__init__(parts, [whole], budget)
        self.functor, self.symbols = functor, symbols

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        self.budget.spend(QUESTION * len(inputs))
        terms = self.symbols.terms
        return [[[self.symbols.intern(build(self.functor, [terms[i] for i in row]))]] for row in inputs]

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return Struct("=", (outputs[0], build(self.functor, inputs)))


class Constant(Operation):
    """`Variable = term`."""

    is_pattern = True

    def __init__(self, term: Term, types: Types, symbols: Symbols, budget: Budget) -> None:
        super().__init__([], [types], budget)
        self.term, self.id = term, symbols.intern(term)

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        return [[[self.id]]]

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return Struct("=", (outputs[0], self.term))


class Signature:
    """The types of the target's places, and every operation on them."""

    def __init__(
        self, task: Task, language: Language, examples: Sequence[Row], budget: Budget, negation: bool
    ) -> None:
        self.negation = negation
        self.task, self.language, self.budget = task, language, budget
        self.symbols = task.background.symbols
        self._seen: dict[str, list[Term]] = defaultdict(list)
        for place, name in enumerate(language.head.types):
            self._seen[str(name)] += [row[place] for row in examples]
        self._named = {str(name) for mode in (language.head, *language.modes) for name in mode.types}
        self._kinds = {name: set(map(_kind, terms)) for name, terms in self._seen.items()}
        self._typed = task.bias.head is not None and None not in task.bias.head.types
        self.head = tuple(self._types(str(name)) for name in language.head.types)
        self.operations: list[Operation] = [goal for mode in language.modes for goal in self._goals(mode)]
        self.operations += self._comparisons()
        for name, terms in self._seen.items():
            if self._open(name):
                self.operations += self._patterns(self._types(name), terms, depth=2)
        self.has_patterns = any(isinstance(operation, Destructor) for operation in self.operations)

    def takes_constants(self, types: Types, term: Term) -> bool:
        """Whether a rule may equate a variable of these types with `term`."""
        if (
            self.task.bias.predicates is None
            and self.task.bias.constants is None
            and not self.task.bias.modes
        ):
            return not types & self.language.keys
        allowed = (self.language.constants.get(name, ()) for name in types)
        return any(terms is None or term in terms for terms in allowed)

    def _types(self, name: str) -> Types:
        # Types that nobody declared are only a guess, so terms of one kind may also meet.
        kinds = self._kinds.get(name, set()) - {"<atom>"}
        return frozenset({name} if self._typed else {name, *kinds})

    def _open(self, name: str) -> bool:
        """Whether rules may look inside terms of a type: not if the user chose predicates that do."""
        bias = self.task.bias
        chosen = bias.predicates is not None or bias.modes
        return not (chosen and any(name in mode.types for mode in self.language.modes))

    def _goals(self, mode: Mode) -> Iterator[Goal]:
        types = [self._types(str(name)) for name in mode.types]
        either = [place for place, marker in enumerate(mode.markers) if marker == "?"]
        for count in range(min(len(either), 2) + 1):
            for free in combinations(either, count):
                bound = tuple(sorted({*mode.inputs, *either} - {*free}))
                if bound or not either or self._is_single(mode.predicate):
                    yield Goal(self.task, mode.predicate, types, bound, self.budget)

    def _is_single(self, predicate: Predicate) -> bool:
        info = self.task.background.predicates().get(predicate)
        return info is not None and info.clauses == 1

    def _comparisons(self) -> Iterator[Goal]:
        numbers = frozenset(self.language.numeric)
        if self.task.bias.predicates is None and self.task.bias.numeric is None and not self.task.bias.modes:
            numbers |= {"<number>"}
        if numbers:
            for name in ("=<", "<"):
                yield Goal(self.task, Predicate(name, 2), [numbers, numbers], (0, 1), self.budget)

    def _patterns(self, types: Types, terms: list[Term], depth: int) -> Iterator[Operation]:
        """Destructors, constructors and constants for `terms`, and for the terms inside them."""
        parts, leaves = _shapes(terms)
        if len(parts) > MOST_FUNCTORS:
            return
        for term in _landmarks(leaves, in_structure=bool(parts)):
            if parts or self.takes_constants(types, term):
                yield Constant(term, types, self.symbols, self.budget)
        for functor, columns in parts.items() if depth else ():
            inner = [types if column is None else self._inner_types(column) for column in columns]
            yield Destructor(functor, types, inner, self.symbols, self.budget)
            yield Constructor(functor, types, inner, self.symbols, self.budget)
            for part_types, column in zip(inner, columns, strict=True):
                if column is not None:
                    yield from self._patterns(part_types, column, depth - 1)

    def _inner_types(self, terms: list[Term]) -> Types:
        """A part of a term has no declared type. It fits any that is not known to hold another kind."""
        kinds = set(map(_kind, terms))
        return frozenset(kinds | {name for name in self._named if self._kinds.get(name, kinds) & kinds})


def _kind(term: Term) -> str:
    if isinstance(term, Struct):
        return f"<{term.predicate}>"
    return "<list>" if isinstance(term, tuple) else "<number>" if isinstance(term, int | float) else "<atom>"


def _shapes(terms: list[Term]) -> tuple[dict[Predicate, list[list[Term] | None]], list[Term]]:
    """Each functor's arguments (None where they are of the terms' own type), and that type's atomic terms."""
    columns: dict[Predicate, list[list[Term] | None]] = {}
    leaves: list[Term] = []
    while terms:
        by_functor: dict[Predicate, list[Sequence[Term]]] = defaultdict(list)
        for term in terms:
            functor, args = split(term)
            by_functor[functor].append(args) if functor else leaves.append(term)
        own, terms = {*columns, *by_functor}, []
        for functor, rows in by_functor.items():
            found = [list(column) for column in zip(*rows, strict=True)]
            if functor not in columns:
                columns[functor] = [None if _is_own(functor, n, c, own) else [] for n, c in enumerate(found)]
            for known, column in zip(columns[functor], found, strict=True):
                (terms if known is None else known).extend(column)
    return columns, leaves


def _is_own(functor: Predicate, place: int, column: list[Term], own: set[Predicate]) -> bool:
    return place == 1 if functor == (CONS, 2) else any(split(term)[0] in own for term in column)


def _landmarks(leaves: list[Term], in_structure: bool) -> list[Term]:
    """The constants at which a recursion may end: `[]` and its like, 0 and 1, or a very common value."""
    common = Counter(leaves).most_common(2)
    if in_structure:
        return [term for term, _ in common]
    found = [term for term, count in common if count >= max(3, len(leaves) / 3)]
    return list(dict.fromkeys([*found, *([0, 1] if any(isinstance(term, int) for term in leaves) else [])]))
