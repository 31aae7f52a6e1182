"""The examples of a task, grouped by their inputs, for one direction of the target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import zip_longest
from typing import TypeAlias

from ilp.learners.foil.recursion.expressions import OTHER, STUCK, TRUE, Expression, Value, one
from ilp.learners.foil.recursion.operations import Signature, split
from ilp.learners.foil.recursion.programs import Head
from ilp.logic.rows import Ids
from ilp.logic.terms import Struct, Term

Node: TypeAlias = tuple[Value, ...]
"""The inputs of a call of the target."""
DEEPEST = 250


@dataclass(eq=False)
class Query:
    """A call of the target, with the outputs that it should and should not give."""

    inputs: Node
    terms: Sequence[Term]
    """Every term, by id."""
    pos: list[Value] = field(default_factory=list)
    neg: list[Value] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.may_lead = cache(self._may_lead)

    @cached_property
    def depth(self) -> int:
        """How deep a recursion may go: as far as the example's terms can be counted down."""
        return min(DEEPEST, 2 + sum(map(extent, self._terms([*self.inputs, *(self.pos + self.neg)[:1]]))))

    @property
    def bulk(self) -> int:
        return sum(map(extent, self._terms(self.inputs)))

    def _terms(self, values: Sequence[Value]) -> list[Term]:
        return [self.terms[term_id] for value in values for term_id in value if term_id >= 0]

    @cached_property
    def _outputs(self) -> list[Term]:
        return self._terms(self.pos + self.neg)

    @cached_property
    def _largest(self) -> float:
        numbers = list(_numbers((1, *self._terms(self.inputs), *self._outputs)))
        return max(numbers) if min(numbers) >= 0 else sum(map(abs, numbers))

    def _may_lead(self, value: Value) -> bool:
        """Whether a deeper call's output could grow into an example's. Ignoring the rest keeps proofs few."""
        if value in (STUCK, OTHER):
            return False
        term = self.terms[min(value)]
        if isinstance(term, int | float):
            return abs(term) <= self._largest
        if isinstance(term, tuple):
            return any(isinstance(whole, tuple) and _is_subsequence(term, whole) for whole in self._outputs)
        return any(weight(term) <= weight(whole) for whole in self._outputs)


class Problem:
    """A head and its queries, smallest first, those with a positive and those without in turn."""

    def __init__(self, signature: Signature, output: int | None, pos: Ids, neg: Ids) -> None:
        self.signature, self.budget = signature, signature.budget
        places = tuple(place for place in range(len(signature.head)) if place != output)
        gives = frozenset() if output is None else signature.head[output]
        inputs = tuple(Expression(signature.head[place]) for place in places)
        self.head = Head(
            signature.task.target.name, places, output, inputs, (Expression(gives), Expression(gives))
        )
        self._by_inputs: dict[Node, Query] = {}
        self._queries(pos, neg)
        queries = sorted(self._by_inputs.values(), key=lambda query: query.bulk)
        self.positive = [query for query in queries if query.pos]
        self.depth = max(query.depth for query in self.positive)
        turns = zip_longest(self.positive, (query for query in queries if not query.pos))
        self.queries = [query for turn in turns for query in turn if query]

    def _queries(self, pos: Ids, neg: Ids) -> list[Query]:
        """The queries that hold these examples."""
        found = []
        for rows, positive in ((pos, True), (neg, False)):
            for row in rows.tolist():
                inputs = tuple(one(row[place]) for place in self.head.places)
                query = self._by_inputs.setdefault(inputs, Query(inputs, self.signature.symbols.terms))
                output = TRUE if self.head.output is None else one(row[self.head.output])
                if output not in (outputs := query.pos if positive else query.neg):
                    outputs.append(output)
                found.append(query)
        return list(dict.fromkeys(found))

    def insist(self, pos: Ids, neg: Ids) -> None:
        """Move examples to the front, where every search meets them."""
        self.queries = list(dict.fromkeys(self._queries(pos, neg) + self.queries))


def weight(term: Term) -> int:
    """Symbols in a term."""
    if isinstance(term, tuple):
        return 1 + sum(map(weight, term))
    return 1 + sum(map(weight, split(term)[1]))


def extent(term: Term) -> int:
    """A number's magnitude, a list's length, and the sum of both over other terms."""
    if isinstance(term, int):
        return abs(term)
    if isinstance(term, tuple):
        return len(term) + sum(extent(item) for item in term if isinstance(item, tuple))
    if isinstance(term, Struct):
        nested = any(isinstance(arg, Struct) for arg in term.args)
        return 1 + sum(extent(arg) for arg in term.args if not (nested and isinstance(arg, int)))
    return 0


def _numbers(term: Term) -> Iterator[float]:
    if isinstance(term, int | float):
        yield term
    for part in term if isinstance(term, tuple) else split(term)[1]:
        yield from _numbers(part)


def _is_subsequence(part: Sequence[Term], whole: Sequence[Term]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)
