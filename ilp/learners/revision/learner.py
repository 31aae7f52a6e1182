"""Sets a revision up: how the rules are judged, and what is said of each change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ilp.learners.revision.draft import Draft
from ilp.learners.revision.search import Revision
from ilp.learners.revision.source import Source
from ilp.logic.rows import Floats, Mask, Rows, row_keys
from ilp.logic.terms import Struct
from ilp.program.answers import Answer
from ilp.program.changes import Change
from ilp.program.program import Program
from ilp.relations.window import FIRST_WINDOW
from ilp.search.edits.edit import NO_EDIT
from ilp.search.edits.trials import COMPUTED, HOLDS, Examples, Trials, trials_of
from ilp.search.evidence import Evidence
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.task.inference import infer_language
from ilp.task.task import Task
from ilp.work.events import Run
from ilp.work.meter import Meter


class Revised(NamedTuple):
    draft: Draft
    changes: tuple[Change, ...]
    outputs: tuple[int, ...]
    """The places that the rules were asked to compute, if they were judged as a function."""


def revise(
    task: Task, program: Program, source: Source, outputs: tuple[int, ...], options: Options, run: Run
) -> Revised:
    """The best revision of the program. With `outputs`, it is known to be a function."""
    problem = Problem(task, infer_language(task).with_views(), options)
    engine, meter = task.background.engine, Meter(run)
    with ExitStack() as stack:

        def trials(program: Program) -> Trials:
            return stack.enter_context(trials_of(program, engine, meter, source.directives, source.tables))

        plain = trials(program)
        plain.outputs = outputs or _seeming_outputs(problem, plain)
        tabling = None
        if program.target not in source.tabled and not plain.outputs and problem.language.recursion:
            tabling = trials(replace(program, tabled=frozenset([program.target])))
        examples, weights = _judged(problem, plain.outputs)
        best = Revision(problem, examples, weights, plain, tabling).best(run)
    return Revised(best, tuple(_changes(best, examples, task, source.lines)), plain.outputs)


def _seeming_outputs(problem: Problem, trials: Trials) -> tuple[int, ...]:
    """The outputs of a function that is given by positives alone, unless the rules only test them."""
    outputs = problem.language.head.outputs
    if not problem.is_function_of(outputs):
        return ()
    window = Evidence(problem).window(FIRST_WINDOW)
    examples = Examples.of(window.pos, window.neg)
    is_wrong = examples.errors(trials.own_marks(examples))
    tests_well = all(
        2 * is_wrong[side].sum() <= side.sum() for side in (window.is_positive, ~window.is_positive)
    )
    return () if tests_well and not len(trials.answers([NO_EDIT], window.pos, outputs)) else outputs


def _judged(problem: Problem, outputs: tuple[int, ...]) -> tuple[Examples, Floats]:
    """The examples that drafts are judged on, and how many each stands for."""
    window, weights = Evidence(problem).weighed_window()
    examples = Examples.of(window.pos, window.neg, COMPUTED if outputs else HOLDS)
    if not outputs:
        return examples, weights
    # An input that has several outputs can give only one of them first.
    _, inputs, counts = np.unique(
        row_keys(np.delete(window.pos, outputs, axis=1)), return_inverse=True, return_counts=True
    )
    examples.checks[np.flatnonzero(counts[inputs] > 1)] = HOLDS
    are_implied = problem.task.neg is None or problem.task.kind.is_of_rows
    kept = slice(len(window.pos) if are_implied else None)
    return examples.take(kept), weights[kept]


def _changes(best: Draft, examples: Examples, task: Task, lines: Sequence[int]) -> Iterator[Change]:
    """One for each edit, but that an edit of what the last one wrote makes one change with it."""

    def listed(which: Mask) -> tuple[Answer, ...]:
        some = examples.take(which).in_turns()
        goals = (Struct(task.target.name, row) for row in Rows(some.rows, task.background.symbols))
        return tuple(map(Answer, goals, some.is_positive.tolist()))

    for steps in _runs(best.history()[1:]):
        start, first, last = steps[0].parent, steps[0].edit, steps[-1].edit
        assert start is not None
        why = (
            listed(start.errors & ~steps[-1].errors & ~best.errors),
            listed(~start.errors & steps[-1].errors & best.errors),
        )
        if steps[0].is_tabled and not start.is_tabled:
            yield Change(None, None, (), (), None, *(why if first == NO_EDIT else ((), ())))
        if first != NO_EDIT:
            before = start.clauses[first.place] if first.removed else None
            origin = start.origins[first.place] if first.removed else None
            line = None if origin is None else lines[origin]
            yield Change(before, last.added[0] if last.added else None, first.old, last.new, line, *why)
            yield from (Change(None, clause) for clause in first.added[1:])


def _runs(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """The drafts in groups, each of which edits one goal or one new clause again and again."""
    runs: list[list[Draft]] = []
    for draft in drafts:
        edit, last = draft.edit, runs[-1][-1].edit if runs else NO_EDIT
        is_same_clause = bool(last.added and edit.removed and edit.added) and edit.place == last.place
        if is_same_clause and (not runs[-1][0].edit.removed or (edit.old and edit.old == last.new)):
            runs[-1].append(draft)
        else:
            runs.append([draft])
    return runs
