"""What `ilp learn` says when it is done: what was learned, how good it is, and what to do next."""

from collections import Counter
from collections.abc import Iterator

from ilp.evaluation import wording
from ilp.evaluation.confusion import ClassMatrix
from ilp.evaluation.finishing import coverage
from ilp.evaluation.kinds import scorer_of
from ilp.logic.printer import format_term, plain_text
from ilp.logic.terms import Struct
from ilp.phrases import NextStep, figure, listing, quantity
from ilp.program.scorecard import weighted_clauses
from ilp.program.theory import Theory
from ilp.report.next_step import usual_step
from ilp.task.task import Task

LINES = 8
"""Details are added only up to so many, but no note is ever left out. Two more say how to run the rules."""
_MISSED_WIDTH = 80
_INVENTIONS = 2


def summary_lines(task: Task, theory: Theory) -> Iterator[str]:
    matrix = _training_matrix(theory) if theory.classes_met else None
    step: str | None = next((note for note in theory.notes if isinstance(note, NextStep)), None)
    outcome = list(_learned(theory, matrix) if theory else _nothing(task, theory))
    notes = [*theory.advice, *(note for note in theory.notes if note is not step)]
    ending = [f"Next step: {step}"] if (step := step or usual_step(task, theory, matrix)) else []
    room = LINES - sum(line.count("\n") + 1 for line in (*outcome, *notes, *ending))
    details = [*_missed(task, theory)][: max(room, 0)]
    if theory and theory.model is not None:
        from ilp.report.tree import tree_preview

        details += tree_preview(theory.model, room - len(details))
    yield from (*outcome, *notes, *details, *ending)


def _learned(theory: Theory, matrix: ClassMatrix | None) -> Iterator[str]:
    invented = listing((f"{each} ({meaning})" for each, meaning in theory.invented.items()), _INVENTIONS)
    yield f"Learned {_size(theory)}{f', and invented {invented}' if invented else ''}."
    first, *others = coverage(theory)
    if matrix and not theory.is_exact:
        recalls = {name: each["recall"] for name, each in matrix.by_class().items() if each["rows"]}
        worst = min(recalls, key=recalls.__getitem__)
        balanced = figure(matrix.measures()["balanced_accuracy"])
        first += (
            f" Balanced accuracy is {balanced}; the lowest recall is {figure(recalls[worst])}, of {worst}."
        )
    yield first
    if others:
        yield " ".join(others)
    if outlook := " ".join(wording.outlook(theory)):
        yield outlook
    if theory.tested:
        stuck = f"; {count:,} stuck" if (count := theory.tested[1].stuck) else ""
        yield f"On the input's test cases: {scorer_of(theory).test_figures(*theory.tested)}{stuck}."


def _nothing(task: Task, theory: Theory) -> Iterator[str]:
    yield f"Nothing was learned for {task.target}."
    if theory.notes:
        return
    if task.usable():
        yield "No clause that was tried told the positives from the other tuples."
    else:
        yield "The background has no predicate that a rule could call."


def _size(theory: Theory) -> str:
    if weighted := weighted_clauses(theory):
        size = quantity(sum(bool(each.clause.body) for each in weighted), "weighted clause")
        probability = f"; {theory.scorer} gives its probability" if theory.scorer else ""
        return f"{size} for {theory.target}{probability}"
    own = len(theory.clauses) - theory.covered_by_clause.count(None)
    return f"{quantity(own, 'clause')} for {theory.target}"


def _missed(task: Task, theory: Theory) -> Iterator[str]:
    """A line with the first examples that the rules miss, if they miss any."""
    shown: list[str] = []
    for row in theory.uncovered:
        goal = format_term(Struct(task.target.name, row))
        if shown and sum(map(len, (*shown, goal))) > _MISSED_WIDTH:
            break
        shown.append(goal if len(goal) <= 2 * _MISSED_WIDTH else f"{goal[: 2 * _MISSED_WIDTH]}...")
    if shown:
        more = theory.examples.pos - theory.covered.pos - len(shown)
        heading = scorer_of(theory).missed_heading if theory else "Not covered:"
        yield f"{heading} {', '.join(shown)}{f' and {more:,} more' if more else ''}."


def _training_matrix(theory: Theory) -> ClassMatrix:
    cases: list[tuple[str, str | int, int]] = []
    unanswered = Counter(theory.class_sizes)
    for (_, answer), counts in theory.classes_met.items():
        cases += [(plain_text(label), plain_text(answer), count) for label, count in counts.items()]
        unanswered -= Counter(counts)
    return ClassMatrix.of([*cases, *((plain_text(label), -2, count) for label, count in unanswered.items())])
