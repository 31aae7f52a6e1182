"""Weighted rules for a graph as a program. For relation `r/2`:

predicted_r(Subject, Object, Confidence)                  adds up the points of the other three
rule_for_r(Id, Subject, Object, Precision, Points)        Id is path(N) or named(N)
subject_of_r(Subject, Object, Points)
object_of_r(Object, Subject, Points)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ilp.logic.builtins import NOT_IDENTICAL
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjuncts
from ilp.logic.terms import Predicate, Real, Struct, Term, Var
from ilp.phrases import figure, quantity
from ilp.program.emit import declare_encoding, emit
from ilp.program.needs import with_hidden_needs
from ilp.program.program import RULE_PREFIX, SCORE_PREFIX, Counts, Program, score_predicate
from ilp.program.standalone import with_copy
from ilp.prose.glossary import Glossary
from ilp.prose.sentences import sentence_for
from ilp.task.background import Background
from ilp.task.graph import Graph
from ilp.task.kind import Kind

HELPER_PREFIX = "ranked_"
_END_PREFIXES = ("subject_of_", "object_of_")
_TOLD = 10
"""Of a relation's rules, so many have a sentence. It may have thousands."""
_RARE = 0.01
"""A relation with under this share of the facts may be missing from another graph of the same kind."""
_EXPLANATION = (
    f"{SCORE_PREFIX}r(A,B,Confidence) ranks the answers to r(A,B) from the known facts, the surest first.",
    f"It adds up the points of {RULE_PREFIX}r(Id,A,B,Precision,Points), {_END_PREFIXES[0]}r(A,B,Points) and",
    f"{_END_PREFIXES[1]}r(B,A,Points). Counts are of the pairs whose subject has a known fact of r.",
)


class PointsRule(NamedTuple):
    arguments: tuple[Term, Term]
    body: tuple[Struct, ...]
    points: float
    known: int = 0
    derived: int = 0


@dataclass(frozen=True)
class Ranker:
    relation: Predicate
    rules: tuple[PointsRule, ...]
    subject: tuple[PointsRule, ...]
    object: tuple[PointsRule, ...]
    """The adjustments for each end."""
    offset: float
    """The points that every answer starts with."""
    ceiling: float
    """The greatest confidence."""

    def clauses(self) -> Iterator[tuple[Clause, Counts | None]]:
        scorer, rules, *ends = (each.name for each in defined_for(self.relation))
        answer = tuple(map(Var, range(3)))
        yield (
            Clause(
                Struct(scorer, answer),
                (Struct(f"{HELPER_PREFIX}answer", (rules, *ends, _rounded(self.ceiling), *answer)),),
            ),
            None,
        )
        for number, rule in enumerate(sorted(self.rules, key=lambda each: -each.points), 1):
            kind = "path" if rule.arguments == answer[:2] else "named"
            precision = Real(figure(rule.known / max(rule.derived, 1)))
            head = Struct(rules, (Struct(kind, (number,)), *rule.arguments, precision, _rounded(rule.points)))
            yield Clause(head, rule.body), Counts(rule.known, rule.derived - rule.known)
        start = PointsRule((Var(0), Var(1)), (), self.offset / 2)
        for name, adjustments in zip(ends, (self.subject, self.object), strict=True):
            for each in (start, *adjustments):
                yield Clause(Struct(name, (*each.arguments, _rounded(each.points))), each.body), None


def _rounded(points: float) -> Real:
    return Real(round(points, 3) + 0.0)


def helpers_text() -> str:
    """The clauses that add up the points."""
    return Path(__file__).with_suffix(".pl").read_text(encoding="utf-8")


def rules_predicate(relation: Predicate) -> Predicate:
    return Predicate(RULE_PREFIX + relation.name, 5)


def defined_for(relation: Predicate) -> list[Predicate]:
    ends = (Predicate(prefix + relation.name, 3) for prefix in _END_PREFIXES)
    return [score_predicate(relation), rules_predicate(relation), *ends]


def graph_program(graph: Graph, rankers: Sequence[Ranker], *, standalone: bool) -> Program:
    counted = [each for ranker in rankers for each in ranker.clauses()]
    program = Program(
        tuple(map(score_predicate, graph.known)),
        tuple(clause for clause, _ in counted),
        Kind.GRAPH,
        covered_by_clause=tuple(counts for _, counts in counted),
    )
    with Background() as bare:
        program = with_hidden_needs(replace(program, optional=_rare(program, graph)), graph.background, bare)
    text = emit(program, remarks=_EXPLANATION, comments=list(_comments(counted, Glossary(graph.background))))
    if rankers:
        text += "\n" + helpers_text()
    if standalone:
        text = with_copy(text, graph.background.source())
    return replace(program, text=declare_encoding(text))


def _rare(program: Program, graph: Graph) -> frozenset[Predicate]:
    """The relations that have few facts, and from which no precise rule derives many."""
    few = _RARE * sum(map(len, graph.known.values()))
    rare = {each for each in program.needs if each in graph.known and len(graph.known[each]) < few}
    for clause, counts in zip(program.clauses, program.covered_by_clause, strict=True):
        if counts and counts.pos >= max(few, counts.neg):
            rare -= clause.calls
    return frozenset(rare)


def _sentence(rule: Clause, glossary: Glossary) -> str:
    """A line that says what the rule says, if it is among its relation's heaviest."""
    match rule.head:
        case Struct(name, (Struct(_, (int(number),)), subject, object_, _, float(points))) if number <= _TOLD:
            head = Struct(name.removeprefix(RULE_PREFIX), (subject, object_))
            # Every rule keeps its entities apart, which goes without saying.
            body = tuple(
                goal for each in rule.body for goal in conjuncts(each) if goal.predicate != NOT_IDENTICAL
            )
            return (
                f"{'More' if points > 0 else 'Less'} likely: {sentence_for(Clause(head, body), glossary)}\n"
            )
    return ""


def _comments(counted: Sequence[tuple[Clause, Counts | None]], glossary: Glossary) -> Iterator[str]:
    before = ""
    for clause, counts in counted:
        name = clause.head.name
        if counts:
            derived = f"derives {quantity(counts.pos, 'known fact')} and {quantity(counts.neg, 'other pair')}"
            yield _sentence(clause, glossary) + derived
        elif name == before:
            yield ""
        elif name.startswith(SCORE_PREFIX):
            yield f"The missing facts of {name.removeprefix(SCORE_PREFIX)}."
        else:
            yield f"Points for what the {name.partition('_')[0]} is like."
        before = name
