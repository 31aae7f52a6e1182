"""From a learner's program to a theory: print it, run that text in Prolog, and comment what it covers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ilp.evaluation import wording
from ilp.evaluation.comments import clause_comments, scorecard_table
from ilp.evaluation.kinds import scorer_for, scorer_of
from ilp.phrases import quantity
from ilp.program.columns import with_layout
from ilp.program.emit import declare_encoding, emit, emitted_name
from ilp.program.program import Program
from ilp.program.retelling import Reteller
from ilp.program.standalone import with_copy
from ilp.program.theory import Theory
from ilp.prose.comparisons import with_plain_comparisons
from ilp.prose.glossary import Glossary
from ilp.search.options import Options
from ilp.task.flat_modes import unflattened
from ilp.task.kind import Kind
from ilp.task.task import Task


def finish(
    task: Task,
    learned: Program,
    options: Options = Options(),  # noqa: B008
    *,
    standalone: bool = False,
    remarks: Sequence[str] = (),
) -> Theory:
    """The theory that users get. With `standalone`, its text has a copy of the background.

    `remarks` go into its notes and under the heading of its text.
    """
    program = _as_emitted(task, learned)
    outputs = program.output_places if program.kind is Kind.FUNCTION else ()
    theory, needs, context = scorer_for(task, program, outputs).counted(options)
    if task.redraw:
        from ilp.evaluation.large.counting import counted_on_all

        theory, said = counted_on_all(program, theory, task, options)
        remarks = [said, *remarks]
    if program.learned_for:
        renaming = (
            f"{task.target} is built in and cannot be redefined safely, so the rules define {program.target}."
        )
        remarks = [renaming, *remarks]
    reteller = Reteller(theory, Glossary.of(task))
    theory = replace(
        reteller.named(theory), sentences=tuple(reteller.sentences()), scorecard=reteller.scorecard()
    )
    heading = [*coverage(theory), *remarks, *scorecard_table(theory, reteller)]
    text = emit(theory, context, remarks=heading, comments=list(clause_comments(theory, needs)))
    if standalone:
        text = with_copy(text, task.background_text(theory.needs, without=[task.target]))
    return replace(
        theory,
        text=declare_encoding(text),
        notes=(*program.notes, *remarks),
        home=task.keepsake(theory.needs),
    )


def coverage(theory: Theory) -> Iterator[str]:
    """Sentences on what the whole theory proves, and on what was counted as negative."""
    yield from scorer_of(theory).coverage(theory)
    yield from wording.direction(theory)
    if theory.covered.stuck:
        yield f"{quantity(theory.covered.stuck, 'goal')} threw or hit a limit, and counted as not proved."


def _as_emitted(task: Task, program: Program) -> Program:
    hidden = [mode for mode in task.bias.modes if mode.meaning]
    clauses = (unflattened(clause, hidden) for clause in program.clauses)
    program = replace(program, clauses=tuple(map(with_plain_comparisons, clauses)))
    if (name := emitted_name(task)) != task.target:
        program = replace(program.renaming_target(name.name), learned_for=task.target)
    return with_layout(program, task).grouped()
