"""What rules answer for a table's rows: by arrays where those are sure to agree, and else in Prolog."""

from __future__ import annotations

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.evaluation.counting import consult
from ilp.evaluation.first_answers import FirstAnswers
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask, among
from ilp.logic.terms import Term
from ilp.program.emit import emit
from ilp.program.plan.nodes import PlanError
from ilp.program.plan.running import planned_answers
from ilp.program.program import Program
from ilp.program.reading import check_calls
from ilp.task.database import Database
from ilp.task.slices import slices
from ilp.task.table import Column
from ilp.task.task import Task


@dataclass(frozen=True)
class Classified:
    """Each has an entry for each row."""

    answers: Column
    clause: NDArray[np.integer]
    """The target's clause that answered, from 0, or -1 where none did."""
    stuck: Mask


def classify(
    program: Program, database: Database, rows: NDArray[np.intp], *, in_prolog: bool = False
) -> Classified:
    """The first answers for those rows of the root table."""
    if program.target.arity != 2:
        message = f"rules for a table define name(Row, Class), but these define {program.target}"
        raise InputError(message, program.file)
    if not in_prolog:
        with suppress(PlanError):
            return Classified(*planned_answers(program, database, rows), np.zeros(len(rows), np.bool_))
    names, answers, clauses, stuck = database.root_table.row_names, list[Term | None](), [], []
    for batch, background in slices(database, program.clauses, program.target, rows):
        with (
            background,
            consult(background.engine, program.text or emit(program), program.target) as consulted,
        ):
            check_calls(program, background)
            ids = background.symbols.intern_all([names[row] for row in batch.tolist()])
            found = FirstAnswers.of(consulted, np.column_stack([ids, ids]), (1,))
        pairs = zip(found.answers[:, 1].tolist(), found.clause.tolist(), strict=True)
        answers += [background.symbols.terms[answer] if clause >= 0 else None for answer, clause in pairs]
        clauses.append(found.clause)
        stuck.append(found.stuck)
    return Classified(Column.of("", answers), np.concatenate(clauses), np.concatenate(stuck))


def classify_examples(program: Program, task: Task, *, in_prolog: bool = False) -> FirstAnswers:
    assert task.database
    rows = task.rows_named(task.pos.ids[:, 0])
    if (rows < 0).any():
        raise InputError(
            f"the table has no row {task.pos[int(rows.argmin())][0]}, which is among the examples"
        )
    rows, first = np.unique(rows, return_index=True)
    found, expected = classify(program, task.database, rows, in_prolog=in_prolog), task.pos.ids[first]
    labels = np.append(task.background.symbols.intern_all(found.answers.values), np.int32(0))[
        found.answers.codes
    ]
    answers = np.column_stack([expected[:, 0], np.where(found.clause >= 0, labels, expected[:, 1])])
    return FirstAnswers(
        expected, answers, found.clause, among(answers, task.pos.ids) & (found.clause >= 0), found.stuck
    )


def classes_met(
    program: Program, first: FirstAnswers, terms: list[Term]
) -> dict[tuple[Clause, Term], dict[Term, int]]:
    """As `Program.classes_met`."""
    met: dict[tuple[Clause, Term], dict[Term, int]] = defaultdict(dict)
    cases = zip(
        first.clause.tolist(), first.answers[:, 1].tolist(), first.expected[:, 1].tolist(), strict=True
    )
    own = program.own
    for (clause, answer, label), count in sorted(Counter(cases).items()):
        if clause >= 0:
            met[own[clause], terms[answer]][terms[label]] = count
    return dict(met)
