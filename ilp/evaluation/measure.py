"""What a hypothesis covers, as counted by Prolog running its text."""

from __future__ import annotations

from ilp.engine.client import PROVED
from ilp.evaluation.emit import emit
from ilp.logic.theory import Counts, Hypothesis, Theory
from ilp.task.task import Task


def finish(task: Task, hypothesis: Hypothesis, *, standalone: bool = False) -> Theory:
    """Print the hypothesis, run that text in Prolog, and count what it proves."""
    text = emit(task.target, hypothesis)
    examples = Counts(len(task.pos), len(task.neg or ()))
    if not hypothesis.clauses:
        return Theory(task.target, hypothesis, "", examples, Counts(0, 0), notes=hypothesis.notes)
    prove = task.background.engine.prove
    pos = int((prove(text, task.target, task.pos.ids) == PROVED).sum())
    neg = int((prove(text, task.target, task.neg.ids) == PROVED).sum()) if task.neg else 0
    if standalone:
        text += "\n" + task.background.source(without=[task.target])
    return Theory(task.target, hypothesis, text, examples, Counts(pos, neg), notes=hypothesis.notes)
