"""How well a graph's rules, learned or hand-written, predict and rank its test facts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ilp.evaluation.confusion import ratio
from ilp.evaluation.layout import aligned
from ilp.evaluation.links import GraphRules, stuck_note
from ilp.evaluation.ranks import HITS, RankSums, rank_ends
from ilp.logic.rows import among
from ilp.logic.terms import Predicate
from ilp.phrases import figure, quantity
from ilp.task.graph import Graph

_DEFINITIONS = (
    "A prediction is a confident fact that is not known. Precision is the share of predictions that are test "
    "facts, so a true one that no file lists counts as wrong. Recall is the share of test facts predicted.",
    "Each test fact's subject and object are ranked among the answers that no file lists as true. MRR is the "
    "mean of 1/rank, and hits@N the share of ranks up to N. Tied answers share their ranks.",
)


@dataclass(frozen=True)
class LinkScore:
    """A measure is None where there is nothing to measure it on."""

    predicted: int = 0
    test: int = 0
    right: int = 0
    ranks: RankSums = field(default_factory=RankSums)

    def __add__(self, other: LinkScore) -> LinkScore:
        counts = (self.predicted + other.predicted, self.test + other.test, self.right + other.right)
        return LinkScore(*counts, self.ranks + other.ranks)

    @property
    def precision(self) -> float | None:
        return ratio(self.right, self.predicted)

    @property
    def recall(self) -> float | None:
        return ratio(self.right, self.test)

    @property
    def mrr(self) -> float | None:
        return ratio(self.ranks.reciprocals, self.ranks.queries)

    @property
    def hits(self) -> dict[int, float | None]:
        """At 1, 3 and 10."""
        sums = (self.ranks.hits_1, self.ranks.hits_3, self.ranks.hits_10)
        return {most: ratio(each, self.ranks.queries) for most, each in zip(HITS, sums, strict=True)}

    def as_dict(self) -> dict[str, Any]:
        counts = {"predicted": self.predicted, "test": self.test, "right": self.right}
        hits = {f"hits@{most}": share for most, share in self.hits.items()}
        return counts | {"precision": self.precision, "recall": self.recall, "mrr": self.mrr} | hits

    def __repr__(self) -> str:
        return (
            f"{self.right:,} of {quantity(self.predicted, 'prediction')} are among the "
            f"{quantity(self.test, 'test fact')}: "
            f"precision {figure(self.precision)}, recall {figure(self.recall)}, MRR {figure(self.mrr)}."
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

    def __repr__(self) -> str:
        named = [*((relation.name, score) for relation, score in self.relations.items()), ("all", self.total)]
        rows = [
            [name, *(each if isinstance(each, int) else figure(each) for each in score.as_dict().values())]
            for name, score in named
        ]
        heading = ["relation", "predicted", "test facts", "right", "precision", "recall", "MRR"]
        return "\n".join([*self.notes, "", *aligned([[*heading, *(f"hits@{n}" for n in HITS)], *rows])])


def link_score(rules: GraphRules, relation: Predicate, least: float | None) -> LinkScore:
    unseen = rules.graph.unseen_facts_of(relation)
    if relation not in rules.relations:
        return LinkScore(test=len(unseen), ranks=RankSums(2 * len(unseen)))
    ranks = rank_ends(rules, relation, unseen, 0) + rank_ends(rules, relation, unseen, 1)
    new = rules.confident(relation, least).pairs
    return LinkScore(len(new), len(unseen), int(among(unseen, new).sum()), ranks)


def score_notes(graph: Graph, stuck: int) -> Iterator[str]:
    yield from _DEFINITIONS
    if repeated := sum(len(facts) - len(graph.unseen_facts_of(each)) for each, facts in graph.test.items()):
        yield f"Left out for being known already: {quantity(repeated, 'test fact')}."
    yield from stuck_note(stuck)
