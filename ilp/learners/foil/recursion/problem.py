"""The examples of a task, grouped by their inputs, for one direction of the target."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import zip_longest
from typing import TypeAlias

from ilp.learners.foil.recursion.expressions import OTHER, STUCK, TRUE, Expression, Value, one
from ilp.learners.foil.recursion.programs import Head
from ilp.learners.foil.recursion.shapes import extent, is_subsequence, numbers_in, weight
from ilp.learners.foil.recursion.signature import Signature
from ilp.logic.rows import Ids
from ilp.logic.terms import Term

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
        return min(
            DEEPEST, 2 + self.bulk + sum(extent(o) for o in self._outputs[:1] if not isinstance(o, int))
        )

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
        numbers = list(numbers_in((1, *self._terms(self.inputs), *self._outputs)))
        return max(numbers) if min(numbers) >= 0 else sum(map(abs, numbers))

    def _may_lead(self, value: Value) -> bool:
        """Whether a deeper call's output could grow into an example's. Ignoring the rest keeps proofs few."""
        if value in (STUCK, OTHER):
            return False
        term = self.terms[min(value)]
        if isinstance(term, int | float):
            return abs(term) <= self._largest
        if isinstance(term, tuple):
            return any(isinstance(whole, tuple) and is_subsequence(term, whole) for whole in self._outputs)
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
