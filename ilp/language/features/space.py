"""What the examples are, and what features can say of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from ilp.language.features.goals import Body
from ilp.language.features.kinds import Comparison, Condition, Domain, Feature, Timing
from ilp.language.limits import LimitCheck
from ilp.language.refinement.parts import Part
from ilp.language.refinement.reach import Reach
from ilp.language.refinement.refiner import Refiner
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.logic.clauses import Clause, folded
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Var
from ilp.relations.window import Window
from ilp.task.database import MOST_RELATED
from ilp.task.table import FALSE, TRUE, Column
from ilp.work.meter import Meter


class Space:
    """For the examples of a relation. Those of a database have a subclass."""

    is_relation = True
    """A rule does not rest on those before it, and class 0 is what no rule proves."""
    reach = Reach.wide()
    most_related: float = MOST_RELATED

    def __init__(self, vocabulary: Vocabulary, limits: LimitCheck) -> None:
        self.vocabulary, self.relations, self.limits = vocabulary, vocabulary.relations, limits
        head = vocabulary.language.head
        self.head = Struct(head.name, tuple(map(Var, range(len(head.types)))))
        self.columns: Mapping[Feature, Column] = {}
        """The features that are columns of the examples' own table, and are seen whole."""
        self._domains: dict[str, Domain | None] = {}

    @property
    def related(self) -> float:
        """About how many rows an example reaches along its widest route."""
        own = set(self.vocabulary.language.head.types)
        calls = (call for call in self.vocabulary.producers if own.issuperset(call.input_types))
        return max((call.relation.fan_out for call in calls), default=1)

    @property
    def longest(self) -> float:
        """The same for the histories that are too long to be `related`, or else 1."""
        return 1

    def timing(self, goals: Part) -> Timing | None:
        """That of the rows which the goals lead to, if examples see only earlier ones."""
        return None

    def domain(self, kind: str) -> Domain | None:
        """That of a type which features may test."""
        if kind not in self._domains:
            language, relations = self.vocabulary.language, self.relations
            ids = language.values.get(kind, np.empty(0, np.int32))
            domain = partial(Domain, kind, terms=relations.symbols.terms, numbers=relations.numbers, ids=ids)
            if kind in language.numeric and len(ids) and not np.isnan(relations.numbers(ids)).any():
                self._domains[kind] = domain("quantity")
            else:
                self._domains[kind] = domain("category") if language.constants.get(kind, ()) is None else None
        return self._domains[kind]

    def rows_named(self, call: Predicate) -> str | None:
        """What the answers of a call are called. None if rules may only join through them."""
        return call.name

    def may_repeat(self, call: Predicate) -> bool:
        return self.relations.may_repeat(call)

    def body(self) -> Body:
        # A table's rows are too many to backtrack over.
        return Body(self.head, self.may_repeat, unrolls=self.is_relation)

    def written(self, clause: Clause) -> Clause:
        """The clause as users see it."""
        return folded(clause)

    def clause(self, tests: Iterable[Condition], name: str | None = None) -> Clause:
        """The clause about an example that holds where it passes all the tests."""
        body = self.body()
        for test in tests:
            body.test(test)
        return self.written(Clause(Struct(name or self.head.name, self.head.args), tuple(body.goals)))

    def definition(self, name: str, feature: Feature) -> list[Clause]:
        """The clauses of `name(Example..., Value)`."""
        if isinstance(feature, Comparison):
            bodies = {
                truth: self.clause([Condition(feature, "=", truth == TRUE)]).body for truth in (TRUE, FALSE)
            }
            return [Clause(Struct(name, (*self.head.args, truth)), body) for truth, body in bodies.items()]
        body = self.body()
        head = Struct(name, (*self.head.args, body.variable(feature)))
        return [self.written(Clause(head, tuple(body.goals)))]

    def notes(self, used: Sequence[Feature], examples: Ids) -> Iterator[str]:
        """What users should know of rules with these features."""
        return iter(())

    def refiner(self, window: Window, meter: Meter) -> Refiner:
        return Refiner.of(self.vocabulary, window, self.reach, meter, self.limits, {})
