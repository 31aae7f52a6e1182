"""Completing a graph with rules, learned or hand-written: the new facts, and their score on held-out ones."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np

from ilp.errors import InputError
from ilp.evaluation.confusion import ratio
from ilp.evaluation.counting import Consulted, consult
from ilp.evaluation.layout import aligned, figure
from ilp.evaluation.links import new_links, stuck_note
from ilp.evaluation.predict import Prediction, Predictions
from ilp.logic.rows import Ids, Rows, among
from ilp.logic.terms import Predicate, Struct
from ilp.phrases import quantity
from ilp.program.program import SCORE_PREFIX, score_predicate, scored_relation
from ilp.program.reading import RulesLike, check_calls, read_program
from ilp.task.graph import Graph

_DEFINITIONS = (
    "A prediction is a derived fact that is not known. Precision is the share of predictions that are test "
    "facts, so a true one that no file lists counts as wrong. Recall is the share of test facts predicted."
)


@dataclass(frozen=True)
class LinkScore:
    """A measure is None where there is nothing to measure it on."""

    predicted: int = 0
    test: int = 0
    right: int = 0

    def __add__(self, other: LinkScore) -> LinkScore:
        return LinkScore(self.predicted + other.predicted, self.test + other.test, self.right + other.right)

    @property
    def precision(self) -> float | None:
        return ratio(self.right, self.predicted)

    @property
    def recall(self) -> float | None:
        return ratio(self.right, self.test)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"precision": self.precision, "recall": self.recall}

    def __str__(self) -> str:
        return (
            f"{self.right:,} of {quantity(self.predicted, 'prediction')} are among the "
            f"{quantity(self.test, 'test fact')}: "
            f"precision {figure(self.precision)}, recall {figure(self.recall)}."
        )


@dataclass(frozen=True)
class GraphScores:
    relations: Mapping[Predicate, LinkScore]
    notes: tuple[str, ...]

    @property
    def total(self) -> LinkScore:
        return sum(self.relations.values(), LinkScore())

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        relations = {relation.name: score.as_dict() for relation, score in self.relations.items()}
        return self.total.as_dict() | {"relations": relations, "notes": list(self.notes)}

    def __str__(self) -> str:
        named = [*((relation.name, score) for relation, score in self.relations.items()), ("all", self.total)]
        rows = [[name, *astuple(each), figure(each.precision), figure(each.recall)] for name, each in named]
        heading = ["relation", "predicted", "test facts", "right", "precision", "recall"]
        return "\n".join([*self.notes, "", *aligned([heading, *rows])])


def score_graph(rules: RulesLike, graph: Graph, *, min_confidence: float = 0) -> GraphScores:
    """Precision and recall on the graph's test facts, of the predictions at least this confident."""
    scores, stuck, repeated = {}, 0, 0
    text, relations = read_graph_rules(rules, graph, min_confidence)
    if not graph.test:
        raise InputError("the graph has no test facts: put a test.txt beside its train.txt")
    with graph.background.engine.program(text) as module:
        for relation in dict.fromkeys([*graph.known, *graph.test, *relations]):
            new = none = np.empty((0, 2), np.int32)
            if relation in relations:
                program = Consulted(graph.background.engine, module, score_predicate(relation))
                rows, confidences, troubled = new_links(program, graph, relation)
                new, stuck = rows[confidences >= min_confidence, :2], stuck + troubled
            test = graph.test.get(relation, none)
            unseen = test[~among(test, graph.known.get(relation, none))]
            repeated += len(test) - len(unseen)
            scores[relation] = LinkScore(len(new), len(unseen), int(among(unseen, new).sum()))
    notes = [_DEFINITIONS]
    if repeated:
        notes.append(f"Left out for being known already: {quantity(repeated, 'test fact')}.")
    return GraphScores(scores, (*notes, *stuck_note(stuck)))


def predict_graph(rules: RulesLike, graph: Graph, *, min_confidence: float = 0) -> Predictions:
    """The derived facts that are not known, the surest first. Clauses are numbered within each relation."""
    facts: list[Prediction] = []
    stuck = 0
    text, relations = read_graph_rules(rules, graph, min_confidence)
    for relation in relations:
        # Afresh for each, since `proofs` numbers the clauses of one predicate a module.
        with consult(graph.background.engine, text, score_predicate(relation)) as program:
            rows, confidences, troubled = new_links(program, graph, relation)
            pairs, stuck = Rows(rows[:, :2], graph.background.symbols), stuck + troubled
            facts += [
                Prediction(Struct(relation.name, pair), clause, confidence)
                for pair, clause, confidence in zip(
                    pairs, _first_clauses(program, rows), confidences.tolist(), strict=True
                )
                if confidence >= min_confidence
            ]
    facts.sort(key=lambda prediction: -(prediction.confidence or 0))
    said = f"The rules derive {quantity(len(facts), 'fact')} beyond the known ones."
    return Predictions(tuple(facts), (said, *stuck_note(stuck)))


def _first_clauses(program: Consulted, rows: Ids) -> list[int]:
    proofs = program.proofs(rows)
    first = np.zeros(len(rows), int)
    proved, places = np.unique(proofs.rows, return_index=True)
    first[proved] = proofs.clauses[places] + 1
    return list(first.tolist())


def read_graph_rules(rules: RulesLike, graph: Graph, least: float = 0) -> tuple[str, list[Predicate]]:
    """Their text, and the relations that they predict."""
    if not isinstance(graph, Graph):
        raise InputError(
            f"an ilp.Graph is needed, such as ilp.load_graph gives, not a {type(graph).__name__}"
        )
    if not 0 <= least <= 1:
        raise InputError(f"--min-confidence must be a number from 0 to 1, not {least!r}")
    program = read_program(rules, graph.background)
    relations = [
        scored_relation(p) for p in program.calls if p.name.startswith(SCORE_PREFIX) and p.arity == 3
    ]
    if not relations:
        raise InputError(
            f"rules for a graph define {SCORE_PREFIX}RELATION/3, and there are none here", program.file
        )
    check_calls(program, graph.background)
    return program.text, relations
