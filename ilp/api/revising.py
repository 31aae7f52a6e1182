"""`revise=`: read the user's rules, have them mended, and count the mended text in Prolog."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from ilp.errors import InputError
from ilp.evaluation.confusion import Confusion
from ilp.evaluation.finishing import finish
from ilp.evaluation.kinds import function_outputs, scorer_for
from ilp.evaluation.results import Evaluation
from ilp.learners.revision.learner import Revised, revise
from ilp.learners.revision.source import Source
from ilp.logic.printer import format_clause
from ilp.logic.terms import Row
from ilp.objective.score import WRONG_LABELS
from ilp.phrases import quantity
from ilp.program.columns import read_as_expected
from ilp.program.declaration import as_declaration, format_declaration
from ilp.program.emit import declare_encoding
from ilp.program.program import Counts, Program, Reading
from ilp.program.reading import check_calls, read_program, rules_text
from ilp.program.retelling import Reteller
from ilp.program.standalone import with_copy
from ilp.program.theory import Theory
from ilp.prose.glossary import Glossary
from ilp.search.options import Options
from ilp.task.kind import Kind
from ilp.task.task import Task
from ilp.work.events import Run

_MISTAKES = 10


class Reviser:
    """Rules that `ilp` wrote are written anew, since their comments hold counts. Others keep their text."""

    def __init__(self, task: Task, rules: Any) -> None:
        if not isinstance(rules, Program | str | PathLike) and isinstance(rules, Sequence):
            rules = "".join(f"{format_clause(clause)}\n" for clause in rules) or "\n"
        text, file = rules_text(rules)  # Once, since it may be a pipe.
        self._task, self._given = task, read_program(Program((), text=text, file=file), task)
        given, engine = self._given, task.background.engine
        if given.scorer or given.regression or task.kind is Kind.NUMBERS:
            raise InputError(
                "--revise is for rules that prove or classify, not for scores or numbers", given.file
            )
        if not given.own:
            raise InputError(f"the rules have no clause for {task.target}", given.file)
        self._was_learned = any(as_declaration(each.goal) for each in engine.directives(given.text))
        if self._was_learned:
            self._task = read_as_expected(task, given)
        self._source = Source(given.text if self._was_learned else text, engine)

    def search(self, options: Options, run: Run) -> Revised:
        task, given = self._task, replace(self._given, tabled=frozenset())
        if given.target != task.target:
            raise InputError(
                f"{task.target} is built in: rename it in the examples as in the rules", given.file
            )
        return revise(task, given, self._source, function_outputs(given, task), options, run)

    def finish(
        self, revised: Revised, options: Options, *, standalone: bool, remarks: Sequence[str]
    ) -> Theory:
        task, draft = self._task, revised.draft
        text = self._source.revised(draft.clauses, draft.origins, task.target if draft.is_tabled else None)
        program = read_program(text, task)
        tabled = self._source.tabled | ({task.target} if draft.is_tabled else set())
        program = replace(program, file=self._given.file, tabled=tabled)
        if revised.outputs and task.table is None:
            program = replace(program, kind=Kind.FUNCTION, outputs=revised.outputs)
        if task.table is None:
            check_calls(program, task.background)
        if self._was_learned:
            blank = replace(program, text="", file=None, estimate=None, covered_by_clause=(), classes_met={})
            options = replace(options, start=program.clauses)
            theory = finish(task, blank, options, standalone=standalone, remarks=remarks)
        else:
            theory = self._counted(program, revised.outputs, options.seed)
            if standalone:
                # Only a file that has a declaration is searched for a copy, when it is read with new data.
                copy = task.background_text(program.needs, without=list(program.calls))
                text = with_copy(f"{text}\n{format_declaration(theory)}\n", copy)
            theory = replace(
                theory,
                text=declare_encoding(text),
                file=None,
                home=task.keepsake(program.needs),
                sentences=tuple(Reteller(theory, Glossary.of(task)).sentences()),
                notes=(*program.notes, *remarks),
            )
        return replace(
            theory, changes=revised.changes, advice=tuple(_advice(revised, len(task.pos), bool(remarks)))
        )

    def _counted(self, program: Program, outputs: tuple[int, ...], seed: int) -> Theory:
        """The rules with what their own text covers."""
        task = self._task
        if task.table:
            program = replace(program, kind=Kind.CLASSES)
        result = scorer_for(task, program, outputs, _MISTAKES).evaluation(seed)
        whole, own = result.confusion, iter(result.clauses)
        by_clause = [
            _counts(next(own).confusion) if clause.head.predicate == task.target else None
            for clause in program.clauses
        ]
        reading: Reading = "closed world" if task.neg is None else "given negatives"
        examples, covered = Counts(whole.positives, whole.negatives), _counts(whole)
        if outputs:
            reading = "given negatives" if task.table else "function"
            inputs = len(task.pos) if task.table else whole.positives
            right = inputs - result.wrong
            answered_wrongly = sum(each.confusion.fp for each in result.clauses)
            examples, covered = Counts(len(task.pos), 0), Counts(right, answered_wrongly, whole.stuck)
        fields = replace(program, covered_by_clause=tuple(by_clause)).fields()
        return Theory(
            **fields, reading=reading, examples=examples, covered=covered, uncovered=_uncovered(result, task)
        )


def _counts(confusion: Confusion) -> Counts:
    return Counts(confusion.tp, confusion.fp, confusion.stuck)


def _uncovered(result: Evaluation, task: Task) -> tuple[Row, ...]:
    rows = (each.goal.args for each in result.mistakes if each.fault != "false positive")
    positives = set(task.pos) if result.mistakes else set()
    return tuple(row for row in rows if row in positives)[:_MISTAKES]


def _advice(revised: Revised, positives: int, was_stopped: bool) -> Iterator[str]:
    if revised.changes:
        yield f"Made {quantity(len(revised.changes), 'change')} to the rules:"
        yield from (line for change in revised.changes for line in change.lines())
    elif not revised.draft.error_count:
        yield "The rules already fit, and nothing was changed."
    if revised.draft.error_count and not was_stopped:
        further = "further " if revised.changes else ""
        is_far = revised.draft.error_count > WRONG_LABELS * positives
        cause = "learn afresh, or with more background" if is_far else "some labels may be wrong"
        yield f"No {further}change that was tried mends more than chance would: {cause}."
