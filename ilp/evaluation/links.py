"""Rules for a graph as Prolog text, and what Prolog derives from that text.

The rules for relation `r/2` define `predicted_r(Subject, Object, Confidence)`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import OK
from ilp.errors import InputError
from ilp.evaluation.counting import Consulted, consult
from ilp.evaluation.layout import figure
from ilp.learners.graph.rules import ENDS
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause
from ilp.logic.rows import Ids, among, row_keys
from ilp.logic.terms import Predicate, Real, Struct, Term
from ilp.phrases import quantity
from ilp.task.graph import Graph

HEADING = "% Rules for a graph's missing facts, learned by ilp."
PREFIX = "predicted_"
EXPLANATION = f"""\
% {PREFIX}r(A,B,Confidence) predicts r(A,B) from the other known facts; the first answer is the surest.
% A rule's confidence is the share of known facts among the pairs that it derives.
"""


def head_of(relation: Predicate) -> Predicate:
    return Predicate(PREFIX + relation.name, 3)


@dataclass(frozen=True)
class MeasuredRule:
    """Prolog derived `derived` pairs with the clause, and `known` of them are facts of the graph."""

    relation: Predicate
    body: tuple[Struct, ...]
    known: int
    derived: int

    @property
    def confidence(self) -> float:
        return self.known / self.derived

    @property
    def clause(self) -> Clause:
        return _clause(self.relation, self.body, Real(figure(self.confidence)))

    def __str__(self) -> str:
        others = quantity(self.derived - self.known, "other pair")
        return f"% derives {quantity(self.known, 'known fact')} and {others}\n{format_clause(self.clause)}\n"


@dataclass(frozen=True)
class GraphRules:
    """`str(rules)` is Prolog that runs beside the graph's facts. With no rule, it is false."""

    rules: Mapping[Predicate, tuple[MeasuredRule, ...]]
    """For each relation, the surest first."""
    text: str
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        return any(self.rules.values())

    def __str__(self) -> str:
        return self.text


def measure(
    graph: Graph, relation: Predicate, bodies: Sequence[tuple[Struct, ...]]
) -> tuple[tuple[MeasuredRule, ...], int]:
    """The rules, surest first, and the calls that got stuck.

    The text is run with each clause's number where its confidence will stand.
    """
    draft = "".join(format_clause(_clause(relation, body, n)) + "\n" for n, body in enumerate(bodies))
    with consult(graph.background.engine, draft, head_of(relation)) as program:
        rows, numbers, stuck = derive(program, graph)
    known = among(rows[:, :2], graph.known[relation])
    rules = [
        MeasuredRule(relation, body, int(known[numbers == number].sum()), int((numbers == number).sum()))
        for number, body in enumerate(bodies)
    ]
    return tuple(sorted((rule for rule in rules if rule.known), key=lambda rule: -rule.confidence)), stuck


def _clause(relation: Predicate, body: tuple[Struct, ...], last: Term) -> Clause:
    return Clause(Struct(head_of(relation).name, (*ENDS, last)), body)


def derive(program: Consulted, graph: Graph) -> tuple[Ids, NDArray[np.float64], int]:
    """The distinct answers with each entity as subject, their last arguments, and the calls stuck."""
    found = program.engine.answers(program.target, (0,), graph.entities[:, None], program.module)
    ids, inverse = np.unique(found.outputs[:, 1], return_inverse=True)
    values = [graph.background.symbols.terms[number] for number in ids]
    if not all(isinstance(value, int | float) for value in values):
        raise InputError(f"the last argument of {program.target} must be a number, its confidence")
    rows = np.column_stack([graph.entities[found.owner], found.outputs])
    return rows, np.array(values, np.float64)[inverse], int((found.status != OK).sum())


def new_links(program: Consulted, graph: Graph, relation: Predicate) -> tuple[Ids, NDArray[np.float64], int]:
    """As `derive`, but only the surest answer for each pair that is not a known fact."""
    rows, confidences, stuck = derive(program, graph)
    order = np.argsort(-confidences, kind="stable")
    order = order[~among(rows[order, :2], graph.known.get(relation, rows[:0, :2]))]
    order = order[np.sort(np.unique(row_keys(rows[order, :2]), return_index=True)[1])]
    return rows[order], confidences[order], stuck


def stuck_note(stuck: int) -> Iterator[str]:
    if stuck:
        yield f"{quantity(stuck, 'call')} threw or hit a limit in Prolog, and so predicted nothing."
