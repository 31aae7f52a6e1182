"""What `ilp learn` says when it is done."""

from collections import Counter
from collections.abc import Iterator

from ilp.evaluation import wording
from ilp.evaluation.confusion import ClassMatrix
from ilp.evaluation.finishing import coverage
from ilp.evaluation.kinds import scorer_of
from ilp.logic.printer import format_term, plain_text
from ilp.logic.terms import Struct
from ilp.phrases import quantity
from ilp.program.scorecard import weighted_clauses
from ilp.program.theory import Theory
from ilp.task.task import Task

_SHOWN = 5


def summary_lines(task: Task, theory: Theory) -> Iterator[str]:
    scorer = scorer_of(theory)
    if theory:
        yield f"Learned {_size(theory)}."
        yield from (f"Invented {each}: {meaning}." for each, meaning in theory.invented.items())
        yield from coverage(theory)
        if theory.classes_met:
            yield from _training_matrix(task, theory).lines(2 * _SHOWN)
        yield from wording.outlook(theory)
        if theory.tested:
            stuck = f"; {count:,} stuck" if (count := theory.tested[1].stuck) else ""
            yield f"On the input's test cases: {scorer.test_figures(*theory.tested)}{stuck}."
    else:
        yield f"Nothing was learned for {task.target}."
        if not theory.notes:
            yield from _reason(task, theory)
    yield from theory.advice
    yield from theory.notes
    if theory and theory.model is not None:
        from ilp.report.tree import tree_preview

        yield from tree_preview(theory.model)
    if theory.uncovered:
        goals = [format_term(Struct(task.target.name, row)) for row in theory.uncovered[:_SHOWN]]
        more = theory.examples.pos - theory.covered.pos - len(goals)
        yield scorer.missed_heading if theory else "Not covered:"
        yield from (f"  {goal if len(goal) < 200 else goal[:200] + '...'}" for goal in goals)
        if more:
            yield f"  and {more:,} more"


def _size(theory: Theory) -> str:
    if weighted := weighted_clauses(theory):
        size = quantity(sum(bool(each.clause.body) for each in weighted), "weighted clause")
        probability = f"; {theory.scorer} gives its probability" if theory.scorer else ""
        return f"{size} for {theory.target}{probability}"
    helpers = theory.covered_by_clause.count(None)
    besides = f", with {quantity(helpers, 'helper clause')}" if helpers else ""
    return f"{quantity(len(theory.clauses) - helpers, 'clause')} for {theory.target}{besides}"


def _training_matrix(task: Task, theory: Theory) -> ClassMatrix:
    cases: list[tuple[str, str | int, int]] = []
    unanswered = Counter(label for _, label in task.pos)
    for (_, answer), counts in theory.classes_met.items():
        cases += [(plain_text(label), plain_text(answer), count) for label, count in counts.items()]
        unanswered -= Counter(counts)
    return ClassMatrix.of([*cases, *((plain_text(label), -2, count) for label, count in unanswered.items())])


def _reason(task: Task, theory: Theory) -> Iterator[str]:
    if not task.usable():
        yield "The background has no predicate that a rule could call."
    elif not any(note.endswith(wording.BEFORE_A_RULE) for note in theory.notes):
        yield "No clause that was tried told the positives from the other tuples. More background may help."
