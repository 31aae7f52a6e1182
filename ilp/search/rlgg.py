"""The relative least general generalisation of examples, under ij-determinacy (Muggleton and Feng 1990).

The rlgg is the lgg of the clauses `example :- everything that the background proves`, which is far too
long. So only determinate literals are built: those with one solution in each example, given the terms
before them. A term is known by its column, the values that it takes in the examples.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from ilp.language.ground_calls import Calls, group
from ilp.logic.clauses import Clause
from ilp.logic.lgg import Generaliser, arguments, parts
from ilp.logic.printer import format_clause
from ilp.logic.terms import Row, Struct, Term, variables
from ilp.task.bias import Mode
from ilp.work.events import Event

MAX_LITERALS = 600
MAX_CALLS = 2000
"""Of one mode at one depth."""
BOUND_REACHED = (
    f"A generalisation reached its bound of {MAX_LITERALS} literals, or {MAX_CALLS} calls of one predicate, "
    "and was cut short. Lower --max-depth or leave predicates out with --exclude."
)


@dataclass(frozen=True)
class Generalised(Event):
    """A bottom-up step: `clause` is the rlgg of so many `examples`, and covers `pos` and `neg`."""

    clause: Clause
    examples: int
    pos: int
    neg: int

    def __str__(self) -> str:
        size = f"{len(self.clause.body)} literals"
        text = format_clause(self.clause) if len(self.clause.body) <= 10 else size
        return f"generalising {self.examples} examples covers {self.pos}+ {self.neg}-: {text}"


@dataclass
class _Known:
    term: Term
    types: set[str | None]
    part_of: str | None = None
    """An element has no type of its own: it fits any but its container's."""

    def fits(self, type_name: str | None) -> bool:
        return type_name in self.types or (not self.types and type_name != self.part_of)


class Rlgg:
    """`clause` is the rlgg of `examples`. Without `patterns`, each argument is a variable or a constant."""

    def __init__(self, examples: Sequence[Row], calls: Calls, depth: int, *, patterns: bool) -> None:
        self._examples, self._calls, self._patterns = examples, calls, patterns
        self._generaliser = Generaliser()
        self._known: dict[Row, _Known] = {}
        self._body: dict[Struct, None] = {}
        self.truncated = False
        head = self._generalise(calls.language.head, examples)
        self._learn_terms(calls.language.head, head, examples)
        for level in range(depth + 1):
            self._deepen(new_variables=level < depth)
        self.clause = Clause(head, tuple(self._body))

    def _deepen(self, *, new_variables: bool) -> None:
        """Add the determinate literals whose inputs are the terms so far."""
        known = dict(self._known)
        old = {variable for entry in known.values() for variable in variables(entry.term)}
        for mode in self._calls.modes:
            for facts in self._determinate_facts(mode, known):
                literal = self._generalise(mode, facts)
                used = set(variables(literal))
                if literal in self._body or not used or not (new_variables or used <= old):
                    continue
                if len(self._body) == MAX_LITERALS:
                    self.truncated = True
                    return
                self._body[literal] = None
                self._learn_terms(mode, literal, facts)

    def _determinate_facts(self, mode: Mode, known: dict[Row, _Known]) -> Iterator[Sequence[Row]]:
        """Each choice of one fact an example that makes a literal."""
        fitting = [[column for column, entry in known.items() if entry.fits(name)] for name in mode.types]
        choices = list(islice(product(*(fitting[place] for place in mode.inputs)), MAX_CALLS))
        self.truncated |= len(choices) == MAX_CALLS
        count = len(self._examples)
        inputs = [tuple([column[n] for column in choice]) for choice in choices for n in range(count)]
        answers = self._calls.answers(mode.predicate, mode.inputs, inputs)
        outputs = [place for place in range(len(mode.markers)) if place not in mode.inputs]
        for start in range(0, len(answers), count):
            solutions = [facts for facts in answers[start : start + count] if facts]
            if len(solutions) == count:
                for facts in self._pinned(mode, solutions, outputs, fitting):
                    if self._admissible(mode, facts):
                        yield facts

    def _pinned(
        self, mode: Mode, solutions: Sequence[Sequence[Row]], places: list[int], fitting: list[list[Row]]
    ) -> Iterator[Sequence[Row]]:
        """A call with many solutions is determinate once known terms or constants fill enough `places`."""
        if all(len(facts) == 1 for facts in solutions):
            yield [facts[0] for facts in solutions]
            return
        for number, place in enumerate(places):
            by_value = [group(facts, [place]) for facts in solutions]
            constants = [v * len(solutions) for v in by_value[0] if self._calls.allows(mode, place, v[0])]
            for column in (*fitting[place], *constants):
                if all((value,) in groups for value, groups in zip(column, by_value, strict=True)):
                    narrowed = [groups[value,] for value, groups in zip(column, by_value, strict=True)]
                    yield from self._pinned(mode, narrowed, places[number + 1 :], fitting)

    def _admissible(self, mode: Mode, facts: Sequence[Row]) -> bool:
        pairs = list(zip(facts, self._examples, strict=True))
        if any(fact[n] != facts[0][n] for fact in facts for n, m in enumerate(mode.markers) if m == "#"):
            return False
        if mode.predicate == self._calls.task.target:
            return all(self._descends(mode, fact, example) for fact, example in pairs)
        return not any(self._calls.outgrows(mode, fact, example) for fact, example in pairs)

    def _descends(self, mode: Mode, call: Row, example: Row) -> bool:
        """Whether no input of a recursive call grows and one shrinks, so that the recursion ends."""
        orders = self._calls.language.orders
        sizes = [
            (_size(call[n], order), _size(example[n], order))
            for n in mode.inputs
            for order in [orders.get(mode.types[n] or "", ())]
        ]
        return all(new <= old for new, old in sizes) and any(new < old for new, old in sizes)

    def _generalise(self, mode: Mode, facts: Sequence[Row]) -> Struct:
        columns = zip(*facts, strict=True)
        return Struct(mode.name, tuple(self._term(mode, n, column) for n, column in enumerate(columns)))

    def _term(self, mode: Mode, place: int, column: Row) -> Term:
        if column in self._known and mode.markers[place] != "#":
            return self._known[column].term
        constants = self._calls.allows(mode, place, column[0])
        if self._patterns or (constants and len(set(column)) == 1):
            return self._generaliser.lgg(column, constants=constants)
        return self._generaliser.variable(column)

    def _learn_terms(self, mode: Mode, literal: Struct, facts: Sequence[Row]) -> None:
        for term, column, name in zip(literal.args, zip(*facts, strict=True), mode.types, strict=True):
            if not self._body or any(variables(term)):
                self._learn(term, column, name, None)

    def _learn(self, term: Term, column: Row, name: str | None, part_of: str | None) -> None:
        """Record a term and its parts."""
        entry = self._known.setdefault(column, _Known(term, set(), part_of))
        entry.types |= {name} - {None}
        for part, values in zip(parts(term) if any(variables(term)) else (), arguments(column), strict=False):
            is_tail = isinstance(column[0], tuple) and values[0] == column[0][1:]
            self._learn(part, values, name if is_tail else None, name)


def _size(term: Term, order: Sequence[Term] = ()) -> int:
    if term in order:
        return order.index(term)
    if isinstance(term, Struct | tuple):
        return sum(1 + _size(part) for part in (term.args if isinstance(term, Struct) else term))
    return abs(term) if isinstance(term, int) else 0
