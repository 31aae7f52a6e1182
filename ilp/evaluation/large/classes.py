"""A classifier's figures, from a database's counts of the rows that have each label and each answer."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ilp.evaluation.confusion import ClassMatrix, Confusion
from ilp.evaluation.kinds.classes import classes_said
from ilp.evaluation.large.answers import classified, probabilities_of, row_names, unlabelled
from ilp.evaluation.results import ClauseScore, Evaluation, Mistake
from ilp.formats.tables.column_types import value_column
from ilp.logic.clauses import Clause, answer_in_head
from ilp.logic.printer import plain_text
from ilp.logic.terms import Struct, Term, Var
from ilp.program.probabilities import DIGITS, has_probabilities
from ilp.program.program import Counts, Program
from ilp.program.sql.streams import Streams
from ilp.program.theory import Theory
from ilp.search.curves import Curves, Ranking
from ilp.task.database import Database

_NO_ANSWER = -1


class ClassCounts:
    def __init__(self, program: Program, database: Database, *, with_ranking: bool = False) -> None:
        self._program, self._table = program, database.root_table
        assert self._table.label
        self._type = self._table.column(self._table.label.heading).type
        self._streams = Streams(program, database)
        self._cases = Counter[tuple[Term, int]]()
        """By a label and the place of an answer, the rows that have both."""
        self._labels: dict[str, Term] = {}
        """By their text in the database."""
        self._scored: dict[Term, Counter[tuple[float, bool]]] = defaultdict(Counter)
        """By class, the rows that have each probability of it, and have that label or another."""
        self._count(with_ranking and has_probabilities(program))
        if not self._cases:
            raise unlabelled(self._table)
        self._sizes = Counter[Term]()
        for (label, _), rows in self._cases.items():
            self._sizes[label] += rows

    def _count(self, is_ranked: bool) -> None:
        classes = self._streams.scored_classes if is_ranked else []
        for batch in self._streams.class_counts(with_scores=bool(classes)):
            cells, spellings, places, *scores, counts = zip(*batch, strict=True)
            labels = value_column("", cells, self._type).cells()
            known = [(row, label) for row, label in enumerate(labels) if label is not None]
            for row, label in known:
                self._cases[label, _NO_ANSWER if places[row] is None else places[row]] += counts[row]
                self._labels[spellings[row]] = label
            if is_ranked:
                found = classified(self._streams, places)
                for own, shares in probabilities_of(self._program, found, classes, scores).items():
                    rounded = np.round(shares, DIGITS).tolist()  # So that there are only so many.
                    for row, label in known:
                        self._scored[own][rounded[row], label == own] += counts[row]

    def _answered(self) -> Iterator[tuple[Term, int, Term, int]]:
        """A label, a clause, the answer that it gives, and the rows that have all three."""
        for (label, place), rows in self._cases.items():
            if place != _NO_ANSWER:
                _, [answer], clause = self._streams.answers[place]
                yield label, clause, answer, rows

    def theory(self, sampled: Theory) -> Theory:
        """The theory, with these counts in place of the sample's."""
        own, met = sampled.own, defaultdict[tuple[Clause, Term], dict[Term, int]](dict)
        right, wrong = Counter[int](), Counter[int]()
        for label, clause, answer, rows in sorted(self._answered(), key=lambda case: (case[1], str(case))):
            classes = met[own[clause], answer]
            classes[label] = classes.get(label, 0) + rows
            (right if answer == label else wrong)[clause] += rows
        rows = self._sizes.total()
        return replace(
            sampled.with_clause_counts([Counts(right[n], wrong[n]) for n in range(len(own))]),
            classes_met=dict(met),
            class_sizes=dict(self._sizes),
            examples=Counts(rows, rows * (len(self._sizes) - 1)),
            covered=Counts(right.total(), wrong.total()),
        )

    def evaluation(self, most_mistakes: int | None) -> Evaluation:
        answered = [
            (plain_text(label), plain_text(answer), rows) for label, _, answer, rows in self._answered()
        ]
        silent = [(plain_text(label), -2, self._cases[label, _NO_ANSWER]) for label in self._sizes]
        rarest = min(self._sizes, key=lambda label: (self._sizes[label], plain_text(label)))
        matrix = replace(ClassMatrix.of([*answered, *silent]), rarest=plain_text(rarest))
        wrong = self._sizes.total() - sum(
            rows for label, _, answer, rows in self._answered() if label == answer
        )
        return Evaluation(
            self._program.target,
            "classes",
            classes_said(matrix),
            matrix.confusion(),
            **matrix.measures(),
            clauses=tuple(
                ClauseScore(n + 1, c, self._of_clause(n, c)) for n, c in enumerate(self._program.own)
            ),
            mistakes=tuple(self._mistakes(wrong if most_mistakes is None else most_mistakes)),
            wrong=wrong,
            matrix=matrix,
            outputs=(1,),
            ranking=self._ranking(matrix),
        )

    def _of_clause(self, number: int, clause: Clause) -> Confusion:
        """As `FirstAnswers.confusion`."""
        named, rows = answer_in_head(clause).head.args[1], self._sizes.total()
        own = [(label, answer, n) for label, place, answer, n in self._answered() if place == number]
        right, given = sum(n for label, answer, n in own if label == answer), sum(n for *_, n in own)
        if isinstance(named, Var):
            return Confusion(right, given - right, 0, rows - right)
        return Confusion(
            right, given - right, rows - self._sizes[named] - given + right, self._sizes[named] - right
        )

    def _ranking(self, matrix: ClassMatrix) -> Ranking | None:
        curves = {}
        for label, cases in self._scored.items():
            place = matrix.classes.index(name) if (name := plain_text(label)) in matrix.classes else None
            if place is not None and matrix.positive in (None, place):
                scores, is_own = map(np.array, zip(*cases, strict=True))
                curves[place] = Curves.of(scores, is_own, np.array(list(cases.values()), np.float64))
        known = {place: each for place, each in sorted(curves.items()) if each}
        return Ranking(known) if known else None

    def _mistakes(self, most: int) -> Iterator[Mistake]:
        """So many wrong answers, and then so many rows that have none."""
        answers, name = self._streams.answers, self._program.target.name
        wrong = [(label, n) for label, n in self._cases if n != _NO_ANSWER and answers[n].outputs[0] != label]
        for cases in (wrong, [(label, n) for label, n in self._cases if n == _NO_ANSWER]):
            if not most or not cases:
                continue
            places = {text: [n for label, n in cases if label == own] for text, own in self._labels.items()}
            found = self._streams.misclassified({text: own for text, own in places.items() if own}, most)
            names = row_names(self._table, [row for row, *_ in found])
            for row, (_, spelling, place) in zip(names, found, strict=True):
                goal = Struct(name, (row, self._labels[spelling]))
                if place is None:
                    yield Mistake("no answer", goal)
                else:
                    _, [answer], clause = answers[place]
                    yield Mistake("wrong answer", goal, (clause + 1,), Struct(name, (row, answer)))
