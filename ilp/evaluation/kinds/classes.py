"""A classifier is a function from a table's rows. It runs beside only the facts that it can reach."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from ilp.evaluation.classify import Classified, classes_met, classify_examples
from ilp.evaluation.confusion import ClassMatrix, Confusion
from ilp.evaluation.first_answers import FirstAnswers
from ilp.evaluation.kinds.functions import FunctionScorer
from ilp.evaluation.kinds.scorer import Counted
from ilp.evaluation.results import Evaluation
from ilp.evaluation.scores import class_probabilities
from ilp.logic.clauses import Clause, answer_in_head
from ilp.logic.printer import plain_text
from ilp.logic.terms import Var
from ilp.phrases import quantity
from ilp.program.probabilities import has_probabilities
from ilp.program.theory import Theory
from ilp.search.curves import Ranking, ranking_of
from ilp.search.options import Options
from ilp.task.closed_world import ClosedWorld
from ilp.task.table import Column

CLASSES = "A row is scored by its first answer: every class but its own counts as negative."


class ClassScorer(FunctionScorer):
    missed_heading: ClassVar = "Misclassified:"

    def counted(self, options: Options) -> Counted:
        """A row has one answer, so one call settles all its classes."""
        task, program = self.task, self.rules
        first = classify_examples(program, task, in_prolog=options.coverage == "prolog")
        program = replace(program, classes_met=classes_met(program, first, task.background.symbols.terms))
        theory = self._answering(program, "given negatives", first, len(task.neg or ()))
        terms, sizes = task.background.symbols.terms, Counter(task.pos.ids[:, 1].tolist())
        theory = replace(theory, class_sizes={terms[label]: size for label, size in sizes.items()})
        return Counted(theory, [frozenset()] * len(program.clauses), None)

    def evaluation(self, seed: int, world: ClosedWorld | None = None) -> Evaluation:
        calls = classify_examples(self.rules, self.task)
        return self._with_classes(self._evaluated(calls), calls)

    @staticmethod
    def coverage(theory: Theory) -> Iterator[str]:
        rows = quantity(theory.examples.pos, "training row")
        yield f"They classify {theory.covered.pos:,} of {rows} correctly."

    def _with_classes(self, result: Evaluation, calls: FirstAnswers) -> Evaluation:
        assert self.task.table and self.task.table.label
        symbols, actual, predicted = self.task.background.symbols, calls.expected[:, 1], calls.answers[:, 1]
        seen = {*map(symbols.intern, self.task.table.label.values), *actual.tolist()}
        classes = sorted(
            seen | set(predicted[calls.clause >= 0].tolist()), key=lambda n: plain_text(symbols.terms[n])
        )
        columns = [
            *((predicted == n) & (calls.clause >= 0) for n in classes),
            (calls.clause < 0) & ~calls.stuck,
        ]
        counts = [
            [int((column & (actual == n)).sum()) for column in (*columns, calls.stuck)] for n in classes
        ]
        names = tuple(plain_text(symbols.terms[n]) for n in classes)
        matrix = ClassMatrix(names, tuple(map(tuple, counts)), _rarest(self.task.table.label))

        def of_clause(number: int, clause: Clause) -> Confusion:
            label = answer_in_head(clause).head.args[1]
            own = None if isinstance(label, Var) else actual == symbols.find(label)
            return calls.confusion(calls.clause == number, own)

        ranking = self._class_ranking(calls, classes, matrix.positive)
        result = replace(
            result, scored_as="classes", negatives=classes_said(matrix), matrix=matrix, ranking=ranking
        )
        return replace(
            result, confusion=matrix.confusion(), clauses=self._clauses(of_clause), **matrix.measures()
        )

    def _class_ranking(self, calls: FirstAnswers, classes: list[int], positive: int | None) -> Ranking | None:
        if not has_probabilities(self.rules) or calls.stuck.any() or not self.task.database:
            return None
        terms, rows = self.task.background.symbols.terms, self.task.rows_named(calls.expected[:, 0])
        pairs = zip(calls.answers[:, 1].tolist(), calls.clause.tolist(), strict=True)
        answers = Column.of("", [terms[answer] if clause >= 0 else None for answer, clause in pairs])
        found = class_probabilities(
            self.rules, self.task.database, rows, Classified(answers, calls.clause, calls.stuck)
        )
        scores = np.column_stack([found.get(terms[each], np.zeros(len(rows))) for each in classes])
        actual = (calls.expected[:, 1:] == np.array(classes)).argmax(axis=1)
        return ranking_of(scores, actual, np.ones(len(rows)), positive)


def classes_said(matrix: ClassMatrix) -> str:
    """Sentences on how a classifier is scored."""
    if matrix.positive is None:
        return f"{CLASSES} Precision, recall and F1 are means over the classes."
    return f"{CLASSES} Precision, recall and F1 are those of class {matrix.classes[matrix.positive]}."


def _rarest(label: Column) -> str:
    """In the whole table, so that it is the same in every fold."""
    return plain_text(label.values[int(np.bincount(label.codes[label.codes >= 0]).argmin())])
