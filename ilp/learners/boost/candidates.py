"""How a scorecard for a relation lists the tuples that it could score, when an argument is unbound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ilp.language.calls import MOST_CATEGORIES
from ilp.learners.attributes.wording import Wording, any_of
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, conjunction
from ilp.logic.rows import distinct_ids
from ilp.logic.terms import Struct, Var
from ilp.search.problem import Problem


@dataclass(frozen=True)
class TypedWording(Wording):
    problem: Problem

    def generator(self, columns: Sequence[str]) -> tuple[Struct, tuple[Clause, ...]]:
        """Any tuple over the arguments' types may score, even one of which no clause holds."""
        kinds = [str(kind) for kind in self.problem.language.head.types]
        names = {kind: self.helper(f"any_{number}") for number, kind in enumerate(dict.fromkeys(kinds), 1)}
        goals = (Struct(names[kind], (each,)) for kind, each in zip(kinds, self.subject, strict=True))
        return conjunction(*goals), tuple(c for kind, name in names.items() for c in self._lister(kind, name))

    def _lister(self, kind: str, name: str) -> Iterator[Clause]:
        """From the facts if they have the type, so that it lists new ones too; or else from the examples."""
        value = Var(0)
        head = Struct(name, (value,))
        yield Clause(head, (Struct("nonvar", (value,)), CUT))
        goals = list(self._columns(kind, value))
        values = self.problem.language.values.get(kind, np.empty(0, np.int32))
        if not goals and len(values) <= MOST_CATEGORIES:
            terms = self.problem.relations.symbols.terms
            goals = [Struct("=", (value, terms[number])) for number in values.tolist()]
        yield Clause(head, (any_of(goals, value) if goals else Struct("instantiation_error", (value,)),))

    def _columns(self, kind: str, value: Var) -> Iterator[Struct]:
        """Calls that together give every value of the type that the facts have, the fullest first."""
        background = self.problem.task.background
        columns = {
            (mode.predicate, place): distinct_ids(background.table(mode.predicate)[:, place])
            for mode in self.problem.language.modes
            if not mode.meaning and background.is_table(mode.predicate)
            for place, own in enumerate(mode.types)
            if own == kind
        }
        listed, fresh = np.empty(0, np.int32), map(Var, count(1))
        for (predicate, place), values in sorted(columns.items(), key=lambda entry: -len(entry[1])):
            if not np.isin(values, listed).all():
                listed = np.union1d(listed, values)
                args = (value if each == place else next(fresh) for each in range(predicate.arity))
                yield Struct(predicate.name, tuple(args))
