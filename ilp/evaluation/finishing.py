"""From a learner's program to a theory: print it, run that text in Prolog, and comment what it covers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ilp.evaluation import wording
from ilp.evaluation.arranging import Places
from ilp.evaluation.kinds import scorer_for, scorer_of
from ilp.phrases import quantity
from ilp.program.columns import with_layout
from ilp.program.emit import call_pattern, declare_encoding, emit, emitted_name
from ilp.program.program import Program
from ilp.program.scorecard import points_predicate
from ilp.program.theory import Theory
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
    """The theory that users get. With `standalone`, its text begins with the background.

    `remarks` go into its notes and under the heading of its text.
    """
    program = _as_emitted(task, learned)
    outputs = program.output_places if program.kind is Kind.FUNCTION else ()
    theory, needs, context = scorer_for(task, program, outputs).counted(options)
    if program.learned_for:
        renaming = (
            f"{task.target} is built in and cannot be redefined safely, so the rules define {program.target}."
        )
        remarks = [renaming, *remarks]
    text = emit(
        theory,
        context,
        remarks=[*coverage(theory), *remarks],
        comments=list(_comments(theory, needs)),
        standalone=standalone,
    )
    if standalone:
        text = task.background_text(theory.needs, without=[task.target]) + "\n" + text
    return replace(theory, text=declare_encoding(text), notes=(*program.notes, *remarks))


def coverage(theory: Theory) -> Iterator[str]:
    """Sentences on what the whole theory proves, and on what was counted as negative."""
    yield from scorer_of(theory).coverage(theory)
    yield from wording.direction(theory)
    if theory.covered.stuck:
        yield f"{quantity(theory.covered.stuck, 'goal')} threw or hit a limit, and counted as not proved."


def _as_emitted(task: Task, program: Program) -> Program:
    hidden = [mode for mode in task.bias.modes if mode.meaning]
    clauses = tuple(unflattened(clause, hidden) for clause in program.clauses)
    program = replace(program, clauses=clauses)
    if (name := emitted_name(task)) != task.target:
        program = replace(program.renaming_target(name.name), learned_for=task.target)
    return with_layout(program, task).grouped()


def _comments(theory: Theory, needs: Sequence[Places]) -> Iterator[str]:
    listing = not theory.listing_clauses().isdisjoint(theory.own)
    previous, points = None, points_predicate(theory)
    for clause, counts, needed in zip(theory.clauses, theory.covered_by_clause, needs, strict=True):
        predicate = clause.head.predicate
        if counts is not None:
            mode = call_pattern(
                predicate, ["+" if place in needed else "?" for place in range(predicate.arity)]
            )
            yield wording.clause_coverage(theory, counts) + (
                f"; needs mode {mode}" if needed and not listing else ""
            )
        elif predicate == theory.target:
            yield "only lists the values of an unbound argument"
        elif clause.canonical() in theory.remarks:
            yield theory.remarks[clause.canonical()]
        elif predicate in theory.invented:
            yield f"invented: {theory.invented[predicate]}" if predicate != previous else ""
        elif predicate == points:
            yield wording.points(theory) if predicate != previous else ""
        elif predicate == theory.scorer:
            yield "the probability, from the sum of the points"
        else:
            yield "helper: covers no example by itself" if predicate != previous else ""
        previous = predicate
