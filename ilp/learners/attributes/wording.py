"""How a classifier's tests and answers are said in Prolog: about a table's row, or a relation's tuple."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count

import numpy as np

from ilp.language.features.kinds import Feature, words
from ilp.language.features.space import Space
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, called_goals, is_test
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.program.program import Model, Program
from ilp.task.database import Database
from ilp.task.kind import Kind
from ilp.task.table import FALSE, Table
from ilp.task.task import Task

_SUBJECT = 1_000_000
"""Above the id of any other variable in a clause."""
_LONGEST_CHAIN = 32


@dataclass(frozen=True)
class Wording:
    target: Predicate
    taken: Collection[str]
    """The background's names, which helpers avoid."""

    @property
    def subject(self) -> tuple[Var, ...]:
        """The variables that stand for what is classified. Others may be numbered from 0."""
        return tuple(Var(_SUBJECT + place) for place in range(self.target.arity))

    def answer(self, label: Term) -> Struct | None:
        """The head that gives this class; None where failing gives it."""
        raise NotImplementedError

    def cell(self, column: str, value: Term) -> Struct:
        raise NotImplementedError

    def generator(self, columns: Sequence[str]) -> tuple[Struct, tuple[Clause, ...]]:
        """A goal that gives each subject once, for a program that reads `columns`, and its definition."""
        raise NotImplementedError

    def listing(self, bodies: Iterable[Sequence[Struct]]) -> tuple[tuple[Clause, ...], tuple[Clause, ...]]:
        """What must come before rules with these bodies and after, for them to answer for every subject."""
        return (), ()

    def definitions(self, columns: Sequence[str]) -> tuple[Clause, ...]:
        """Of those columns that the background lacks."""
        return ()

    def program(self, clauses: Iterable[Clause], model: Model, notes: Iterable[str]) -> Program:
        return Program.of(self.target, clauses, kind=Kind.CLASSES, model=model, notes=tuple(notes))

    def helper(self, suffix: str) -> str:
        name = f"{self.target.name}_{suffix}"
        while name in self.taken:
            name += "_"
        return name

    def _each(self, goal: Struct, columns: Sequence[str]) -> Clause:
        cells = [self.cell(column, Var(number)) for number, column in enumerate(columns)]
        return Clause(goal, (any_of(cells, self.subject[0] if len(self.subject) == 1 else self.subject),))


@dataclass(frozen=True)
class RowWording(Wording):
    """`label(Row, Class)` from `column(Row, Value)`."""

    table: Table
    rows: Predicate | None = None
    """The relation that lists the rows, which a table has where there are several."""
    space: Space | None = None
    features: Mapping[str, Feature] = field(default_factory=dict)
    """By the name of its column. All but the table's own need a definition."""

    @classmethod
    def of(cls, source: Task | Table) -> "RowWording":
        database = source.database if isinstance(source, Task) else Database.of(source)
        assert database and database.root_table.label
        table, taken = database.root_table, {predicate.name for predicate in database.known}
        if isinstance(source, Task):
            taken.update(predicate.name for predicate in source.background.predicates())
        return cls(database.root_table.label.predicate, taken, table, database.row_predicate(table.name))

    @property
    def is_related(self) -> bool:
        return self.rows is not None

    def deriving(self, space: Space, features: Iterable[Feature]) -> "RowWording":
        named: dict[str, Feature] = {}
        for each in features:
            name = space.columns[each].name if each in space.columns else self.helper("_".join(words(each)))
            numbered = (f"{name}_{number}" for number in count(2))
            named[name if name not in named else next(n for n in numbered if n not in named)] = each
        return replace(self, space=space, features=named)

    def derived(self, column: str) -> list[Clause]:
        """The clauses that define a column for a row that is bound. One of the table's own has none."""
        feature = self.features.get(column)
        if self.space is None or feature is None or feature in self.space.columns:
            return []
        return self.space.definition(column, feature)

    def definitions(self, columns: Sequence[str]) -> tuple[Clause, ...]:
        """Each binds its row first, or an aggregate would be taken over all the rows together."""
        clauses = (clause for column in columns for clause in self.derived(column))
        rows = self.rows.name if self.rows else "nonvar"
        return tuple(Clause(c.head, (Struct(rows, c.head.args[:1]), *c.body)) for c in clauses)

    @property
    def subject(self) -> tuple[Var, ...]:
        return (Var(_SUBJECT),)

    def answer(self, label: Term) -> Struct:
        return Struct(self.target.name, (*self.subject, label))

    def cell(self, column: str, value: Term) -> Struct:
        return Struct(column, (*self.subject, value))

    def generator(self, columns: Sequence[str]) -> tuple[Struct, tuple[Clause, ...]]:
        if self.rows:
            return Struct(self.rows.name, self.subject), ()
        goal = Struct(self.helper("row"), self.subject)
        given = Clause(goal, (Struct("nonvar", self.subject), CUT))
        naming = self._naming_every_row(columns)
        return goal, (given, self._each(goal, naming)) if naming else (given,)

    def listing(self, bodies: Iterable[Sequence[Struct]]) -> tuple[tuple[Clause, ...], tuple[Clause, ...]]:
        head = self.answer(Var(0))
        each, generator = self.generator([goal.name for body in bodies for goal in called_goals(body)])
        return (Clause(head, (Struct("var", self.subject), CUT, each, head)),), generator

    def _naming_every_row(self, columns: Sequence[str]) -> list[str]:
        """`columns`, and as many more as it takes for each row to have a cell in one of them."""
        read, naming, named = set(columns), [], np.zeros(len(self.table), bool)
        for column in sorted(self.table.features, key=lambda column: column.name not in read):
            known = column.codes >= 0
            if column.name in read or (known & ~named).any():
                naming.append(column.name)
                named |= known
        return naming


@dataclass(frozen=True)
class TupleWording(Wording):
    """`target(A, B, ...)` from Boolean features, each a clause over the same arguments."""

    features: Mapping[str, Clause]

    def answer(self, label: Term) -> Struct | None:
        return None if label == FALSE else Struct(self.target.name, self.subject)

    def cell(self, column: str, value: Term) -> Struct:
        return Struct(column, self.subject)

    def generator(self, columns: Sequence[str]) -> tuple[Struct, tuple[Clause, ...]]:
        goal = Struct(self.helper("candidate"), self.subject)
        given = Clause(goal, (Struct("ground", (self.subject,)), CUT))
        listing = [name for name in columns if _binds_its_head(self.features[name])]
        return goal, (given, self._each(goal, listing)) if listing else (given,)

    def definitions(self, columns: Sequence[str]) -> tuple[Clause, ...]:
        used = [(name, clause) for name, clause in self.features.items() if name in columns]
        return tuple(Clause(Struct(name, clause.head.args), clause.body) for name, clause in used)


def any_of(goals: Sequence[Struct], witness: Term) -> Struct:
    """Each value that any of them gives the witness, once."""
    return Struct("distinct", (witness, _disjunction(goals)))


def _disjunction(goals: Sequence[Struct]) -> Struct:
    """`A ; B ; ...`. Many goals are bracketed in halves, so that the term stays shallow."""
    if len(goals) > _LONGEST_CHAIN:
        half = len(goals) // 2
        return Struct(";", (_disjunction(goals[:half]), _disjunction(goals[half:])))
    return reduce(lambda rest, goal: Struct(";", (goal, rest)), reversed(goals))


def _binds_its_head(clause: Clause) -> bool:
    binders = tuple(literal for literal in clause.body if not is_test(literal) and literal.name != "=")
    return set(variables(clause.head)) <= set(variables(binders))
