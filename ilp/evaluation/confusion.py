"""A confusion matrix and the measures read off it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ilp.evaluation.layout import aligned
from ilp.phrases import figure
from ilp.task.table import affirmative

MEASURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
}
"""Each with the name that users read."""
ALL_MEASURES = MEASURES | {"auc": "AUC", "average_precision": "average precision"}
"""For rules that give scores."""


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def mean_of_known(*values: float | None) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


@dataclass(frozen=True)
class Confusion:
    """A stuck goal threw or hit a limit. It is in none of the four cells, and is never counted as right.

    A measure is None where there is nothing to measure it on.
    """

    tp: int = 0
    fp: int = 0
    tn: int = 0
    fn: int = 0
    stuck_pos: int = 0
    stuck_neg: int = 0

    def __add__(self, other: Confusion) -> Confusion:
        return Confusion(**{name: count + getattr(other, name) for name, count in asdict(self).items()})

    @property
    def stuck(self) -> int:
        return self.stuck_pos + self.stuck_neg

    @property
    def positives(self) -> int:
        return self.tp + self.fn + self.stuck_pos

    @property
    def negatives(self) -> int:
        return self.tn + self.fp + self.stuck_neg

    @property
    def accuracy(self) -> float | None:
        return ratio(self.tp + self.tn, self.positives + self.negatives)

    @property
    def precision(self) -> float | None:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return ratio(self.tp, self.positives)

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.tp, self.tp + self.fp + self.positives)

    @property
    def balanced_accuracy(self) -> float | None:
        return mean_of_known(self.recall, ratio(self.tn, self.negatives))

    def measures(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in MEASURES}

    def cells(self) -> dict[str, int]:
        return {"tp": self.tp, "fp": self.fp, "tn": self.tn, "fn": self.fn, "stuck": self.stuck}


@dataclass(frozen=True)
class ClassMatrix:
    """`counts[actual][predicted]`. Each row has two more cells: no answer, and stuck."""

    classes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]
    rarest: str = ""

    @classmethod
    def of(cls, cases: Iterable[tuple[str, str | int, int]]) -> ClassMatrix:
        """From counts of an actual and a predicted class.

        In place of the second, -2 is no answer and -1 stuck.
        """
        counts = Counter[tuple[str, str | int]]()
        for actual, predicted, count in cases:
            counts[actual, predicted] += count
        classes = tuple(sorted({name for pair in counts for name in pair if isinstance(name, str)}))
        columns: tuple[str | int, ...] = (*classes, -2, -1)
        return cls(classes, tuple(tuple(counts[actual, each] for each in columns) for actual in classes))

    def cases(self) -> Iterator[tuple[str, str | int, int]]:
        columns: tuple[str | int, ...] = (*self.classes, -2, -1)
        for actual, row in zip(self.classes, self.counts, strict=True):
            yield from ((actual, predicted, count) for predicted, count in zip(columns, row, strict=True))

    def by_class(self) -> dict[str, dict[str, Any]]:
        each = {name: self.of_class(place) for place, name in enumerate(self.classes)}
        return {
            name: {"rows": one.positives, "precision": one.precision, "recall": one.recall, "f1": one.f1}
            for name, one in each.items()
        }

    def baseline(self) -> dict[str, Any]:
        """How always answering the commonest class would do."""
        sizes = list(map(sum, self.counts))
        return {
            "class": self.classes[sizes.index(max(sizes))],
            "accuracy": ratio(max(sizes), sum(sizes)),
            "balanced_accuracy": ratio(1, sum(size > 0 for size in sizes)),
        }

    def lines(self) -> list[str]:
        """The scores of each class, the commonest first, and the baseline."""
        scores = sorted(self.by_class().items(), key=lambda pair: -pair[1]["rows"])
        rows: list[Sequence[str | int]] = [("class", "rows", "precision", "recall", "F1")]
        rows += [(n, s["rows"], *(figure(s[m]) for m in ("precision", "recall", "f1"))) for n, s in scores]
        own, plain = self.measures(), self.baseline()
        return [
            *aligned(rows),
            f"Accuracy is {figure(own['accuracy'])}, "
            f"and balanced accuracy {figure(own['balanced_accuracy'])}. "
            f"The majority baseline, always {plain['class']}, gets {figure(plain['accuracy'])} "
            f"and {figure(plain['balanced_accuracy'])}.",
        ]

    def of_class(self, place: int) -> Confusion:
        """That class against the rest."""
        own, others = self.counts[place], self.counts[:place] + self.counts[place + 1 :]
        fp, stuck_neg = sum(row[place] for row in others), sum(row[-1] for row in others)
        tn, fn = sum(map(sum, others)) - fp - stuck_neg, sum(own[:-1]) - own[place]
        return Confusion(own[place], fp, tn, fn, own[-1], stuck_neg)

    @property
    def positive(self) -> int | None:
        """Of two classes, the one that counts as positive: one that says yes, or else the rarer."""
        if len(self.classes) != 2:
            return None
        rarer = self.rarest if self.rarest in self.classes else max(self.classes)
        return self.classes.index(affirmative(self.classes) or rarer)

    def confusion(self) -> Confusion:
        """Of the positive class, or summed over all."""
        places = range(len(self.classes)) if self.positive is None else [self.positive]
        return sum(map(self.of_class, places), Confusion())

    def measures(self) -> dict[str, Any]:
        """Without a positive class, precision, recall and F1 are means over the classes."""
        each = [self.of_class(place) for place in range(len(self.classes))]
        averaged = each if self.positive is None else [each[self.positive]]
        means = {name: mean_of_known(*(getattr(one, name) for one in averaged)) for name in MEASURES}
        return means | {
            "accuracy": ratio(sum(one.tp for one in each), sum(map(sum, self.counts))),
            "balanced_accuracy": mean_of_known(*(one.recall for one in each)),
        }
