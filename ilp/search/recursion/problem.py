"""The examples of a task, grouped by their inputs, for one direction of the target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import zip_longest
from typing import TypeAlias

from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Term, weight
from ilp.search.recursion.expressions import MOST_CALLS, OTHER, STUCK, TRUE, Expression, Value, one
from ilp.search.recursion.operations import Constructor, Destructor
from ilp.search.recursion.programs import Head
from ilp.search.recursion.signature import Signature
from ilp.search.shapes import BUNDLE, bundle, extent, is_subsequence, numbers_in, split

Node: TypeAlias = tuple[Value, ...]
"""The inputs of a call of the target."""

LONGEST_LIST = 1000
"""An example with a list may have a call for each item, up to so many."""
MOST_OUTPUTS = 40
"""Told apart for one call."""
INSISTED = 2
"""Of each sign, the examples that a wrong program sends to the front of its graph."""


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
            self.most_calls,
            2 + self.bulk + sum(extent(o) for o in self._outputs[:1] if not isinstance(o, int)),
        )

    @cached_property
    def most_calls(self) -> int:
        """Enough to walk along a long list."""
        items = sum(len(term) for term in self._terms(self.inputs) if isinstance(term, tuple))
        return max(MOST_CALLS, min(2 + items, LONGEST_LIST))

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
        return any(self._fits_in(self.terms[min(value)], whole) for whole in self._outputs)

    def _fits_in(self, term: Term, whole: Term) -> bool:
        if isinstance(term, int | float):
            return abs(term) <= self._largest
        if isinstance(term, tuple):
            return isinstance(whole, tuple) and is_subsequence(term, whole)
        if isinstance(term, Struct) and term.name == BUNDLE:
            return all(any(self._fits_in(arg, part) for part in split(whole)[1]) for arg in term.args)
        return weight(term) <= weight(whole)


class Specification:
    """A head and its queries, smallest first, those with a positive and those without in turn."""

    def __init__(self, signature: Signature, free: tuple[int, ...], pos: Ids, neg: Ids) -> None:
        self.signature, self.budget, self.symbols = signature, signature.budget, signature.symbols
        bound = tuple(place for place in range(len(signature.head)) if place not in free)
        parts = [signature.head[place] for place in free]
        gives = parts[0] if len(parts) == 1 else frozenset({BUNDLE} if parts else ())
        inputs = tuple(Expression(signature.head[place]) for place in bound)
        self.head = Head(
            signature.task.target.name, bound, free, inputs, (Expression(gives), Expression(gives))
        )
        self.bundling = [
            kind(Predicate(BUNDLE, len(parts)), gives, parts, self.symbols, self.budget)
            for kind in (Destructor, Constructor)
            if len(parts) > 1
        ]
        """The operations that take several outputs apart and put them together."""
        self._by_inputs: dict[Node, Query] = {}
        queries = _small_and_varied(self._queries(pos, neg))
        self.positive = [query for query in queries if query.pos]
        turns = zip_longest(self.positive, (query for query in queries if not query.pos))
        self.queries = [query for turn in turns for query in turn if query]

    def output(self, ids: Sequence[int]) -> Value:
        """The value of a call whose outputs are these terms."""
        if len(ids) < 2:
            return one(ids[0]) if ids else TRUE
        return one(self.symbols.intern(bundle([self.symbols.terms[term_id] for term_id in ids])))

    def _queries(self, pos: Ids, neg: Ids) -> list[Query]:
        """The queries that hold these examples."""
        found = []
        for rows, positive in ((pos, True), (neg, False)):
            for row in rows.tolist():
                inputs = tuple(one(row[place]) for place in self.head.bound)
                query = self._by_inputs.get(inputs) or Query(inputs, self.symbols.terms)
                self._by_inputs[inputs] = query
                output = self.output([row[place] for place in self.head.free])
                if output not in (outputs := query.pos if positive else query.neg):
                    outputs.append(output)
                found.append(query)
        return list(dict.fromkeys(found))

    def smallest(self, pos: Ids, neg: Ids) -> list[Query]:
        """The queries of the smallest few of these examples, of each sign."""
        missed, wrong = self._queries(pos, neg[:0]), self._queries(pos[:0], neg)
        return _small_and_varied(missed)[:INSISTED] + _small_and_varied(wrong)[:INSISTED]


def _small_and_varied(queries: list[Query]) -> list[Query]:
    """Smallest first, but each waits its turn among those of its size: a table has many trivial rows."""
    seen: Counter[tuple[int, bool]] = Counter()
    rank = {}
    for query in queries:
        rank[query] = query.bulk + seen[query.bulk, bool(query.pos)]
        seen[query.bulk, bool(query.pos)] += 1
    return sorted(queries, key=rank.__getitem__)
