"""Learning by asking: put the most telling case to an oracle, add the answer, and learn again."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ilp.errors import InputError
from ilp.learners import foil
from ilp.logic.printer import format_term
from ilp.logic.rows import Ids, Rows, distinct_rows
from ilp.logic.terms import Struct, variables
from ilp.phrases import quantity
from ilp.program.answers import Answer
from ilp.search.options import Options
from ilp.search.questions.inquiry import Inquiry
from ilp.task.task import Task
from ilp.work.events import Event, Progress, Run

Oracle = Callable[[str], "bool | str | None"]
"""Says whether a ground goal is true, or None if it does not know. Text is the true goal in its place."""
NewRun = Callable[[], AbstractContextManager[Run]]
"""Gives a run with the whole time limit, which Ctrl-C ends."""

QUESTIONS = 20
"""The most that are asked, unless the user says otherwise."""
PATIENCE_BETWEEN = 0.25
"""The share of the usual patience that a search gets while someone waits for the next question."""

_AGREED = "The theories that fit agree on every case that was tried."
_ENDED = "The questions were ended early."
_ENOUGH = "A larger --questions would ask more."


@dataclass(frozen=True)
class Answered(Event):
    answer: Answer


class Interview(NamedTuple):
    task: Task
    options: Options
    """Both have the answers."""
    answers: tuple[Answer, ...]
    ending: str
    """A sentence on why no more was asked."""

    def summary(self, has_rivals: bool) -> str:
        """The last search is longer than the others, and may yet find a rival."""
        added = f"Added {quantity(len(self.answers), 'answer')}." if self.answers else "No answer was added."
        return added if has_rivals and self.ending == _AGREED else f"{added} {self.ending}"


def interview(
    task: Task,
    options: Options,
    oracle: Oracle,
    most: int,
    new_run: NewRun,
    listener: Callable[[Event], None],
) -> Interview:
    """Ask until the theories agree, `most` questions have been put, or the oracle or Ctrl-C ends it.

    An answer that the best theory foresaw leaves it the best, and only removes rivals. Any other, and the
    last that a committee can ask for, starts a new search, in which the surviving theories compete.
    """
    answers: list[Answer] = []
    skipped, inquiry, confirmed = task.pos.ids[:0], None, 0
    ending = _ENOUGH
    for _ in range(most):
        signs = [answer.holds for answer in answers]
        row = inquiry.question(signs, confirmed) if inquiry else None
        if inquiry is None or row is None:
            inquiry = _inquiry(task, options, skipped, new_run)
            if inquiry is None:
                ending = _ENDED
                break
            row = inquiry.question(signs, confirmed)
        if row is None:
            ending = _AGREED
            break
        goal = Struct(task.target.name, Rows(row[None], task.background.symbols)[0])
        try:
            given = _answers(goal, oracle(format_term(goal)), task)
        except (EOFError, KeyboardInterrupt):
            ending = _ENDED
            break
        for answer in given:
            listener(Answered(answer))
            task, options = with_answer(task, options, answer)
        answers += given
        inquiry.record(row, given[0].holds if given else None)
        options = replace(options, earlier=tuple(inquiry.survivors()))
        if not given:
            skipped = np.concatenate([skipped, row[None]])
        elif len(given) == 1 and inquiry.foresees(row, given[0].holds):
            confirmed += 1
        else:
            inquiry, confirmed = None, 0
    return Interview(task, options, tuple(answers), ending)


def with_answer(task: Task, options: Options, answer: Answer) -> tuple[Task, Options]:
    """The task and options with one more example. A task of positives alone stays one."""
    if answer.holds:
        return task.with_examples(pos=[answer.goal.args]), options
    if task.neg is not None or task.is_closed:
        return task.with_examples(neg=[answer.goal.args]), options
    row = Rows.of([answer.goal.args], task.target.arity, task.background.symbols).ids
    refuted = row if options.refuted is None else distinct_rows(options.refuted, row)
    return task, replace(options, refuted=refuted)


def _inquiry(task: Task, options: Options, skipped: Ids, new_run: NewRun) -> Inquiry | None:
    """The committee of a new search, or None after Ctrl-C."""
    with new_run() as run:
        outcome = foil.search(task, replace(options, patience=PATIENCE_BETWEEN), run)
    if run.interrupted:
        return None
    with new_run() as run:
        run.emit(Progress("Choosing a question"))
        inquiry = Inquiry(outcome, skipped, run)
    return None if run.interrupted else inquiry


def _answers(goal: Struct, reply: object, task: Task) -> list[Answer]:
    """The examples that the oracle's reply gives."""
    if reply is None:
        return []
    if isinstance(reply, bool | np.bool_):
        return [Answer(goal, bool(reply))]
    true = task.background.engine.read_term(reply) if isinstance(reply, str) and reply.strip() else None
    if not isinstance(true, Struct) or true.predicate != task.target or any(variables(true)):
        raise InputError(
            f"the oracle must return True, False, None or a ground goal of {task.target}, "
            f"but for {format_term(goal)} it returned {reply!r}"
        )
    return [Answer(true, True)] if true == goal else [Answer(goal, False), Answer(true, True)]
