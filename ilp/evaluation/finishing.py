"""From a learner's program to a theory: print it, run that text in Prolog, and comment what it covers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.evaluation import wording
from ilp.evaluation.arranging import Arranger, Places
from ilp.evaluation.classify import classes_met, classify_examples
from ilp.evaluation.counting import MOST_ENUMERATED, Consulted, Proofs, consult
from ilp.evaluation.first_answers import FirstAnswers
from ilp.logic.rows import Ids, Mask, Rows, among
from ilp.program.columns import with_layout
from ilp.program.emit import call_pattern, declare_encoding, emit, emitted_name
from ilp.program.needs import with_hidden_needs
from ilp.program.program import Counts, Program, Reading
from ilp.program.scorecard import points_predicate
from ilp.program.theory import Theory
from ilp.search.options import Options
from ilp.task.closed_world import ClosedWorld, closed_world
from ilp.task.flat_modes import unflattened
from ilp.task.kind import Kind
from ilp.task.task import Task

_UNCOVERED_SHOWN = 10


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
    background = task.background
    program = _as_emitted(task, learned)
    needs: Sequence[Places] = [frozenset()] * len(program.clauses)
    if task.table is not None:
        theory, context = _classifier(task, replace(program, text=emit(program))), None
    else:
        is_closed = _reading(task, program) in ("closed world", "positives only")
        world, context = closed_world(task) if is_closed else None, background
        if not program.scorer:  # A scorecard lists its own candidates.
            program, needs = Arranger(task, program, options, world).arranged()
        program = with_hidden_needs(program, background, background)
        with consult(background.engine, emit(program, background), program.target) as rules:
            theory = _counted(task, program, rules, world, frozenset().union(*needs), options.seed)

    if program.learned_for:
        renaming = (
            f"{task.target} is built in and cannot be redefined safely, so the rules define {program.target}."
        )
        remarks = [renaming, *remarks]
    text = emit(
        theory,
        context,
        remarks=[*wording.coverage(theory), *remarks],
        comments=list(_comments(theory, needs)),
        standalone=standalone,
    )
    if standalone:
        text = task.background_text(theory.needs, without=[task.target]) + "\n" + text
    return replace(theory, text=declare_encoding(text), notes=(*program.notes, *remarks))


def _as_emitted(task: Task, program: Program) -> Program:
    hidden = [mode for mode in task.bias.modes if mode.meaning]
    clauses = tuple(unflattened(clause, hidden) for clause in program.clauses)
    program = replace(program, clauses=clauses)
    if (name := emitted_name(task)) != task.target:
        program = replace(program.renaming_target(name.name), learned_for=task.target)
    return with_layout(program, task).grouped()


def _reading(task: Task, program: Program) -> Reading:
    if program.kind is Kind.FUNCTION:
        return "function"
    if task.neg is not None:
        return "given negatives"
    return "positives only" if program.from_sample else "closed world"


def _counted(
    task: Task, program: Program, rules: Consulted, world: ClosedWorld | None, needed: Places, seed: int
) -> Theory:
    """A theory with its figures and no text yet."""
    negatives = sampled_from = 0
    if program.kind is Kind.FUNCTION:
        first = FirstAnswers.of(rules, task.pos.ids, program.output_places)
        (pos, neg), proved = _right_and_wrong(first), among(task.pos.ids, first.answers[first.right])
    else:
        pos = rules.proofs(task.pos.ids)
        proved = pos.outcomes == PROVED
        others = task.pos.ids[:0] if task.neg is None else task.neg.ids
        negatives = len(others)
        if world is not None:
            others, negatives, sampled_from = _negatives(
                world, rules, task.pos.ids, proved, needed, seed, bool(program.scorer)
            )
        neg = rules.proofs(others)
    theory = _theory(task, program, pos, neg, proved, negatives)
    return replace(
        theory, sampled_from=sampled_from, tested=_tested(*task.test, program, rules) if task.test else None
    )


def _classifier(task: Task, program: Program) -> Theory:
    """A row has one answer, so one call settles all its classes."""
    first = classify_examples(program, task)
    program = replace(program, classes_met=classes_met(program, first, task.background.symbols.terms))
    proved = among(task.pos.ids, first.answers[first.right])
    return _theory(task, program, *_right_and_wrong(first), proved, len(task.neg or ()))


def _theory(task: Task, program: Program, pos: Proofs, neg: Proofs, proved: Mask, negatives: int) -> Theory:
    return Theory(
        **replace(program, covered_by_clause=tuple(_by_clause(program, pos, neg))).fields(),
        reading=_reading(task, program),
        examples=Counts(len(task.pos), negatives),
        covered=_covered(pos, neg),
        uncovered=tuple(task.pos.take(np.flatnonzero(~proved)[:_UNCOVERED_SHOWN])),
    )


def _negatives(
    world: ClosedWorld, rules: Consulted, pos: Ids, proved: Mask, needed: Places, seed: int, is_scored: bool
) -> tuple[Ids, int, int]:
    """The rows to run, how many negatives they stand for, and of how many these are a sample, or 0."""
    rng, total = np.random.default_rng(seed), world.size - len(pos)
    is_too_slow = is_scored and total > MOST_ENUMERATED  # It would have to score every tuple.
    suspects = None if is_too_slow else rules.suspects(world, pos[proved], rng, needed)
    if suspects is not None:
        return suspects, total, 0
    sample = world.sample(MOST_ENUMERATED, rng)
    return sample, len(sample), total


def _tested(pos: Rows, neg: Rows, program: Program, rules: Consulted) -> tuple[Counts, Counts]:
    if program.kind is Kind.FUNCTION:
        first = FirstAnswers.of(rules, pos.ids, program.output_places)
        return Counts(len(pos), 0), _covered(*_right_and_wrong(first))
    return Counts(len(pos), len(neg)), _covered(rules.proofs(pos.ids), rules.proofs(neg.ids))


def _right_and_wrong(first: FirstAnswers) -> tuple[Proofs, Proofs]:
    """A function's first answers, with an outcome for each distinct input."""
    wrong = (first.clause >= 0) & ~first.right
    right_outcomes = np.where(first.right, PROVED, FAILED).astype(np.int8)
    wrong_outcomes = np.select([wrong, first.stuck], [PROVED, STUCK], FAILED).astype(np.int8)
    return (
        Proofs(right_outcomes, np.flatnonzero(first.right), first.clause[first.right]),
        Proofs(wrong_outcomes, np.flatnonzero(wrong), first.clause[wrong]),
    )


def _covered(pos: Proofs, neg: Proofs) -> Counts:
    return Counts(pos.count(), neg.count(), pos.count(STUCK) + neg.count(STUCK))


def _by_clause(program: Program, pos: Proofs, neg: Proofs) -> Iterator[Counts | None]:
    numbers, listing = count(), program.listing_clauses()
    for clause in program.clauses:
        number = next(numbers) if clause.head.predicate == program.target else None
        if number is None or clause in listing:
            yield None
        else:
            stuck = pos.stuck_in_clause(number) + neg.stuck_in_clause(number)
            yield Counts(pos.of_clause(number), neg.of_clause(number), stuck)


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
            yield wording.POINTS if predicate != previous else ""
        elif predicate == theory.scorer:
            yield "the probability, from the sum of the points"
        else:
            yield "helper: covers no example by itself" if predicate != previous else ""
        previous = predicate
