"""A regression's figures, from a database's sums of the errors of each answer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import sqrt

import numpy as np

from ilp.evaluation.confusion import Confusion
from ilp.evaluation.kinds.numbers import regression_said, silent_note
from ilp.evaluation.large.answers import row_names, unlabelled
from ilp.evaluation.number_results import ClauseErrors, NumberEvaluation
from ilp.evaluation.results import Mistake
from ilp.logic.rows import Floats
from ilp.logic.terms import Struct
from ilp.program.program import Counts, Program
from ilp.program.regression import Errors
from ilp.program.sql.streams import Streams
from ilp.program.theory import Theory
from ilp.task.database import Database
from ilp.task.table import number_term

_ROWS, _INEXACT, _SIZES, _SQUARES, _PLAIN_SIZES, _PLAIN_SQUARES, _OFFSETS = range(7)
"""The sums, as `Streams.error_sums` gives them. The last three are of the constant."""
_NO_CLAUSE = -1


class NumberCounts:
    def __init__(self, program: Program, database: Database) -> None:
        self._program, self._table = program, database.root_table
        self._streams = streams = Streams(program, database, is_regression=True)
        self._constant = program.regression.constant if program.regression else streams.mean_label()
        self._by_clause: dict[int, Floats] = defaultdict(lambda: np.zeros(_OFFSETS + 1))
        for place, *sums in streams.error_sums(self._constant):
            clause = _NO_CLAUSE if place is None else streams.answers[place].clause
            self._by_clause[clause] += np.array(sums, np.float64)
        if not self._by_clause:
            raise unlabelled(self._table)
        self._all: Floats = np.sum(list(self._by_clause.values()), axis=0)
        self._rows, self._silent = int(self._all[_ROWS]), int(self._by_clause[_NO_CLAUSE][_ROWS])

    def theory(self, sampled: Theory) -> Theory:
        """The theory, with these counts in place of the sample's."""
        counts = [Counts(int(self._by_clause[number][_ROWS]), 0) for number in range(len(sampled.own))]
        return replace(
            sampled.with_clause_counts(counts),
            examples=Counts(self._rows, 0),
            covered=Counts(self._rows - self._silent, 0),
            errors=(_errors(self._all, _SIZES, _SQUARES), _errors(self._all, _PLAIN_SIZES, _PLAIN_SQUARES)),
        )

    def evaluation(self, most_mistakes: int | None) -> NumberEvaluation:
        wrong = int(self._all[_INEXACT])
        return NumberEvaluation(
            self._program.target,
            "numbers",
            regression_said(self._constant),
            Confusion(tp=self._rows - self._silent, fn=self._silent),
            *(None,) * 5,
            clauses=(),
            mistakes=tuple(self._mistakes(wrong if most_mistakes is None else min(wrong, most_mistakes))),
            wrong=wrong,
            outputs=(1,),
            notes=silent_note(self._silent),
            errors=_errors(self._all, _SIZES, _SQUARES),
            baseline=_errors(self._all, _PLAIN_SIZES, _PLAIN_SQUARES),
            by_clause=tuple(self._clauses()),
            truth=np.empty(0),
            predicted=np.empty(0),
        )

    def _clauses(self) -> Iterator[ClauseErrors]:
        for number, clause in enumerate(self._program.own):
            if rows := int((sums := self._by_clause[number])[_ROWS]):
                mean = self._constant + float(sums[_OFFSETS]) / rows
                yield ClauseErrors(number + 1, clause, rows, mean, _errors(sums, _SIZES, _SQUARES))

    def _mistakes(self, most: int) -> Iterator[Mistake]:
        found, name = (
            self._streams.largest_errors(self._constant, most) if most else [],
            self._program.target.name,
        )
        for row, (_, truth, place, answer) in zip(
            row_names(self._table, [n for n, *_ in found]), found, strict=True
        ):
            goal = Struct(name, (row, number_term(truth)))
            if place is None:
                yield Mistake("no answer", goal)
            else:
                clause = self._streams.answers[place].clause + 1
                yield Mistake("wrong answer", goal, (clause,), Struct(name, (row, number_term(answer))))


def _errors(sums: Floats, sizes: int, squares: int) -> Errors:
    means = (sums / sums[_ROWS]).tolist()
    variance = means[_PLAIN_SQUARES] - means[_OFFSETS] ** 2
    return Errors(means[sizes], sqrt(means[squares]), 1 - means[squares] / variance if variance > 0 else None)
