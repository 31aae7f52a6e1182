"""From a learner's hypothesis to a theory: print it, run that text in Prolog, and comment what it covers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.evaluation import wording
from ilp.evaluation.counting import MOST_ENUMERATED, Consulted, Proofs, consult
from ilp.evaluation.first_answers import FirstAnswers
from ilp.evaluation.unbound import Arranger, Places, outputs
from ilp.logic.builtins import RESERVED
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask, Rows, among
from ilp.logic.terms import Predicate
from ilp.program.emit import call_pattern, declare_encoding, emit, grouped, renamed, substitute_name
from ilp.program.theory import Counts, Hypothesis, Reading, Theory
from ilp.search.options import Options
from ilp.task.closed_world import ClosedWorld, closed_world
from ilp.task.flat_modes import unflattened
from ilp.task.task import Task

_UNCOVERED_SHOWN = 10


def finish(
    task: Task,
    hypothesis: Hypothesis,
    options: Options = Options(),  # noqa: B008
    *,
    standalone: bool = False,
    remarks: Sequence[str] = (),
) -> Theory:
    """The theory that users get. With `standalone`, its text begins with the background.

    `remarks` go into its notes and under the heading of its text.
    """
    engine = task.background.engine
    target = emitted_name(task)
    hypothesis = replace(
        hypothesis, clauses=tuple(unflattened(c, task.bias.modes) for c in hypothesis.clauses)
    )
    hypothesis = grouped(renamed(hypothesis, task.target, target) if target != task.target else hypothesis)
    uses = engine.ask("ilp_measure", "name_uses", *target).result
    text_of = partial(emit, target, imported="imported" in uses, operator="operator" in uses)
    hypothesis = replace(hypothesis, reading=_reading(task, hypothesis))
    world = None
    if hypothesis.reading in ("closed world", "positives only"):
        world = closed_world(task)

    arranger = Arranger(task, target, hypothesis, options, world)
    hypothesis, needs = arranger.arranged(text_of(arranger.draft()))
    with consult(engine, text_of(hypothesis), target) as rules:
        theory = _counted(task, hypothesis, rules, world, frozenset().union(*needs), options.seed)

    renaming = []
    if target != task.target:
        renaming = [
            f"{task.target} is built in and cannot be redefined safely, so the rules define {target}."
        ]
    text = text_of(
        hypothesis,
        remarks=[*wording.coverage(theory, of_table=task.table is not None), *renaming, *remarks],
        comments=list(_comments(theory, needs)),
    )
    if standalone:
        text = task.background.source(without=[task.target]) + "\n" + text
    return replace(theory, text=declare_encoding(text), notes=(*hypothesis.notes, *renaming, *remarks))


def emitted_name(task: Task) -> Predicate:
    """The target, or another name where redefining a built-in would break Prolog or the background."""
    target, background = task.target, task.background
    predicates = background.predicates()
    called = target not in predicates and any(target in info.calls for info in predicates.values())
    if target in RESERVED or (called and background.defines(target)):
        return substitute_name(target, predicates)
    return target


def _reading(task: Task, hypothesis: Hypothesis) -> Reading:
    if task.neg and hypothesis.reading != "function":
        return "given negatives"
    unstated = task.neg is None and hypothesis.reading == "given negatives"
    return "closed world" if unstated else hypothesis.reading


def _counted(
    task: Task, hypothesis: Hypothesis, rules: Consulted, world: ClosedWorld | None, needed: Places, seed: int
) -> Theory:
    """A theory with its figures and no text yet."""
    negatives = sampled_from = 0
    if hypothesis.reading == "function":
        first = FirstAnswers.of(rules, task.pos.ids, outputs(rules.target, hypothesis))
        (pos, neg), proved = _right_and_wrong(first), among(task.pos.ids, first.answers[first.right])
    else:
        pos = rules.proofs(task.pos.ids)
        proved = pos.outcomes == PROVED
        others = task.pos.ids[:0] if task.neg is None else task.neg.ids
        negatives = len(others)
        if world is not None:
            others, negatives, sampled_from = _negatives(world, rules, task.pos.ids, proved, needed, seed)
        neg = rules.proofs(others)
    return Theory(
        rules.target,
        hypothesis,
        text="",
        examples=Counts(len(task.pos), negatives),
        covered=_covered(pos, neg),
        covered_by_clause=tuple(_by_clause(hypothesis.clauses, rules.target, pos, neg)),
        uncovered=tuple(task.pos.take(np.flatnonzero(~proved)[:_UNCOVERED_SHOWN])),
        sampled_from=sampled_from,
        tested=_tested(*task.test, hypothesis, rules) if task.test else None,
    )


def _negatives(
    world: ClosedWorld, rules: Consulted, pos: Ids, proved: Mask, needed: Places, seed: int
) -> tuple[Ids, int, int]:
    """The rows to run, how many negatives they stand for, and of how many these are a sample, or 0."""
    rng, total = np.random.default_rng(seed), world.size - len(pos)
    suspects = rules.suspects(world, pos[proved], rng, needed)
    if suspects is not None:
        return suspects, total, 0
    sample = world.sample(MOST_ENUMERATED, rng)
    return sample, len(sample), total


def _tested(pos: Rows, neg: Rows, hypothesis: Hypothesis, rules: Consulted) -> tuple[Counts, Counts]:
    if hypothesis.reading == "function":
        first = FirstAnswers.of(rules, pos.ids, outputs(rules.target, hypothesis))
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


def _by_clause(
    clauses: Sequence[Clause], target: Predicate, pos: Proofs, neg: Proofs
) -> Iterator[Counts | None]:
    number = -1
    for clause in clauses:
        number += clause.head.predicate == target
        counted = clause.head.predicate == target and not _only_lists(clause)
        stuck = pos.stuck_in_clause(number) + neg.stuck_in_clause(number)
        yield Counts(pos.of_clause(number), neg.of_clause(number), stuck) if counted else None


def _only_lists(clause: Clause) -> bool:
    """It runs only for an unbound argument, so never for an example."""
    return bool(clause.body) and clause.body[0].predicate == ("var", 1)


def _comments(theory: Theory, needs: Sequence[Places]) -> Iterator[str]:
    listing = any(_only_lists(clause) for clause in theory.clauses if clause.head.predicate == theory.target)
    previous = None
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
        else:
            yield "helper: covers no example by itself" if predicate != previous else ""
        previous = predicate
