"""A logic program: what every learner returns, and every command reads."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol, Self

from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Predicate, Struct, Term
from ilp.program.estimate import Estimate
from ilp.program.invention import Invention
from ilp.program.regression import ErrorEstimate, Regression
from ilp.task.column_type import ColumnType
from ilp.task.kind import Kind
from ilp.task.table import Table

Reading = Literal["given negatives", "closed world", "positives only", "function"]
"""What counted as negative."""

SCORE_PREFIX = "predicted_"
RULE_PREFIX = "rule_for_"
"""Before a graph's relation, it names the weighted rules for that."""


class Model(Protocol):
    """A classifier's own structure, such as a tree or weights."""

    def predict(self, table: Table) -> Ids | Floats:
        """Each row's number, or its class by its place among the classes."""


@dataclass(frozen=True)
class Counts:
    """Examples that Prolog proved. `stuck` goals threw or hit a limit and are in neither count."""

    pos: int
    neg: int
    stuck: int = 0

    @property
    def precision(self) -> float | None:
        return self.pos / (self.pos + self.neg) if self.pos or self.neg else None


@dataclass(frozen=True)
class CountedClause:
    """A clause that derives `derived` examples, of which `known` are true."""

    clause: Clause
    known: int
    derived: int

    @property
    def confidence(self) -> float:
        return self.known / self.derived if self.derived else 0.0


@dataclass(frozen=True, repr=False)
class Program:
    """`str(program)` is runnable Prolog, once it has been printed or read. With no clause it is false."""

    targets: tuple[Predicate, ...]
    """The predicates that it is for. Any others that it defines are their helpers."""
    clauses: tuple[Clause, ...] = ()
    """In running order."""
    kind: Kind = Kind.RELATION
    outputs: tuple[int, ...] = ()
    """The places that it is meant to compute, if they are known."""
    tabled: frozenset[Predicate] = frozenset()
    """Those whose recursion could loop on cyclic data."""
    invented: Mapping[Predicate, str] = field(default_factory=dict)
    """The helpers that a search made up, each with its meaning in words."""
    remarks: Mapping[Clause, str] = field(default_factory=dict, compare=False)
    """Comments for the helpers' clauses, where a learner has its own."""
    optional: frozenset[Predicate] = frozenset()
    """Tables of so few facts that other data may have none. They are then taken as empty."""
    relies_on: frozenset[Predicate] = frozenset()
    """What the data must define though no clause shows it: see `with_hidden_needs`."""
    covered_by_clause: tuple[Counts | None, ...] = ()
    """Beside `clauses`, once they have been counted on the training examples; None for a helper."""
    regression: Regression | None = None
    estimate: Estimate | ErrorEstimate | None = field(default=None, compare=False)
    column_types: Mapping[str, ColumnType] = field(default_factory=dict)
    """How to read each column of a table that it is run on."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """Of several tables, for each that it reads, the column that names its rows."""
    table: str | None = None
    """Of several tables, the one whose rows it classifies."""
    classes_met: Mapping[tuple[Clause, Term], Mapping[Term, int]] = field(default_factory=dict)
    """For a classifier's clause and an answer that it gave in training, the true classes of those rows."""
    learned_for: Predicate | None = None
    """The task's own target, if that is a built-in and the program defines another name."""
    from_sample: bool = False
    """The positives were read as a sample, so that other tuples are unlabelled rather than negative."""
    model: Model | None = field(default=None, compare=False)
    notes: tuple[str, ...] = ()
    """For the user: a limit that cut the search short, say, or why nothing was learned."""
    advice: tuple[str, ...] = ()
    """Lines that the summary always has, and the rules file does not."""
    rivals: tuple[Rival, ...] = field(default=(), compare=False)
    """Other theories that fit about as well and disagree with it on some case, the nearest first."""
    text: str = ""
    file: Path | None = None

    def fields(self) -> dict[str, Any]:
        """For making a subclass of it."""
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self)}

    def with_inventions(self, inventions: Sequence[Invention]) -> Self:
        return replace(
            self,
            clauses=(*self.clauses, *(clause for each in inventions for clause in each.clauses)),
            tabled=self.tabled | {each.predicate for each in inventions if each.is_tabled},
            invented={**self.invented, **{each.predicate: each.meaning for each in inventions}},
        )

    @classmethod
    def of(
        cls, target: Predicate, clauses: Iterable[Clause] = (), *, tabled: bool = False, **others: Any
    ) -> Self:
        """For one target."""
        return cls((target,), tuple(clauses), tabled=frozenset([target] if tabled else []), **others)

    @property
    def target(self) -> Predicate:
        """The first, and usually the only one."""
        return self.targets[0]

    @property
    def scorer(self) -> Predicate | None:
        """Its predicate that gives the target's scores, if it has one."""
        scorer = score_predicate(self.target)
        return scorer if scorer in self.calls else None

    @property
    def output_places(self) -> tuple[int, ...]:
        """Those that it computes if it is run as a function: by default the last."""
        return self.outputs or (self.target.arity - 1,)

    @property
    def own(self) -> list[Clause]:
        """The target's clauses. They are numbered from 1 wherever they are shown."""
        return [clause for clause in self.clauses if clause.head.predicate == self.target]

    @property
    def clauses_used(self) -> list[Clause]:
        """The target's clauses and those of all the helpers that it can reach, in order."""
        used, pending = {self.target}, [self.target]
        while pending:
            new = self.calls.get(pending.pop(), frozenset()) - used
            used |= new
            pending += new
        return [clause for clause in self.clauses if clause.head.predicate in used]

    @cached_property
    def calls(self) -> Mapping[Predicate, frozenset[Predicate]]:
        """The call graph: each predicate that it defines, in order, with those that its clauses call."""
        graph: dict[Predicate, set[Predicate]] = {}
        for clause in self.clauses:
            graph.setdefault(clause.head.predicate, set()).update(clause.calls)
        return {predicate: frozenset(called) for predicate, called in graph.items()}

    @property
    def needs(self) -> list[Predicate]:
        """What it calls and does not define."""
        called = frozenset[Predicate]().union(*self.calls.values())
        return sorted(called - self.calls.keys() - set(self.targets))

    @property
    def rules(self) -> Mapping[Predicate, tuple[CountedClause, ...]]:
        """For each target, or each relation of a graph, its clauses with their counts."""
        is_graph = self.kind is Kind.GRAPH
        counted: dict[Predicate, list[CountedClause]] = {
            scored_relation(target) if is_graph else target: [] for target in self.targets
        }
        for clause, counts in zip(self.clauses, self.covered_by_clause, strict=False):
            if counts is not None:
                head = clause.head.predicate
                target = Predicate(head.name.removeprefix(RULE_PREFIX), 2) if is_graph else head
                counted[target].append(CountedClause(clause, counts.pos, counts.pos + counts.neg))
        return {target: tuple(clauses) for target, clauses in counted.items()}

    def grouped(self) -> Self:
        """Each predicate's clauses together, as `swipl` wants them, and otherwise in their order."""
        order = {predicate: place for place, predicate in enumerate(self.calls)}
        return replace(self, clauses=tuple(sorted(self.clauses, key=lambda c: order[c.head.predicate])))

    def renaming_target(self, name: str) -> Self:
        old, new = self.target, Predicate(name, self.target.arity)
        clauses = [clause.renaming(old, name) for clause in self.clauses]
        if not old.name.isidentifier():  # The search's own tests keep their meaning, though one has its name.
            clauses = [
                Clause(each.head, before.body) for each, before in zip(clauses, self.clauses, strict=True)
            ]
        tabled = frozenset(new if predicate == old else predicate for predicate in self.tabled)
        return replace(self, targets=(new, *self.targets[1:]), clauses=tuple(clauses), tabled=tabled)

    def listing_clauses(self) -> set[Clause]:
        """Those that only list the values of an unbound argument, and say nothing of the target."""
        first = {clause: clause.body[0].predicate for clause in self.clauses if clause.body}
        listers = {clause.head.predicate for clause, goal in first.items() if goal == ("nonvar", 1)}
        return {c for c, goal in first.items() if goal == ("var", 1) or c.head.predicate in listers}

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.clauses)) or "% There are no rules."


@dataclass(frozen=True, kw_only=True, repr=False)
class Rival(Program):
    """A theory that fits about as well as the chosen one, with a case that would decide between them.

    Of a relation, only one of the two proves the case. Of a function, which has `outputs`, these are their
    first answers for the same inputs, and None stands for no answer.
    """

    theory_proves: Struct | None
    rival_proves: Struct | None

    @property
    def example(self) -> Struct:
        """A ground goal that is no example yet, and of which the two say different things."""
        example = self.rival_proves or self.theory_proves
        assert example is not None
        return example


def score_predicate(relation: Predicate) -> Predicate:
    """`predicted_NAME(Arguments..., Score)` gives the score of `NAME(Arguments...)`."""
    return Predicate(SCORE_PREFIX + relation.name, relation.arity + 1)


def scored_relation(scorer: Predicate) -> Predicate:
    return Predicate(scorer.name.removeprefix(SCORE_PREFIX), scorer.arity - 1)
