"""Why a clause that the user expected was not learned."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ilp.errors import InputError
from ilp.evaluation.layout import aligned
from ilp.evaluation.results import Evaluation
from ilp.evaluation.scoring import score
from ilp.explanation.obstacles import coverage_obstacles, obstacles
from ilp.language.prices import Prices
from ilp.logic.clauses import Clause, folded
from ilp.logic.printer import format_clause
from ilp.logic.subsumption import is_variant, subsumes
from ilp.logic.terms import Predicate
from ilp.objective.score import Fit, Objective
from ilp.phrases import quantity
from ilp.program.emit import emit
from ilp.program.program import Program
from ilp.program.theory import Theory
from ilp.search.options import Options
from ilp.task.bias import Language
from ilp.task.closed_world import closed_world
from ilp.task.flat_modes import flattened
from ilp.task.inference import infer_language
from ilp.task.kind import Kind
from ilp.task.task import Task
from ilp.work.events import Candidate, Step

Cause = Literal["learned", "excluded", "useless", "subsumed", "outscored", "tied", "missed", "other learner"]
_EXAMPLES_SHOWN = 5
_MOST_DROPPED = 20


@dataclass(frozen=True)
class Rival:
    """A theory, as FOIL's search weighs it."""

    clauses: tuple[Clause, ...]
    fit: Fit
    rule_bits: float
    error_bits: float


@dataclass(frozen=True)
class Diagnosis:
    expected: tuple[Clause, ...]
    cause: Cause
    verdict: str
    obstacles: tuple[str, ...]
    """The modes, types and limits that exclude it."""
    coverage: Evaluation | None
    """Of the expected clauses, beside the learned base cases if they need them. None if they cannot run."""
    learned: Rival
    alternative: Rival | None
    """The best theory found that keeps the expected clauses."""

    def __repr__(self) -> str:
        parts = [
            [format_clause(clause) for clause in self.expected],
            [self.verdict, *(f"  - {obstacle}" for obstacle in self.obstacles)],
            list(self._coverage_lines()),
            _listed("Learned", self.learned),
        ]
        if self.alternative:
            parts += [_listed("With yours kept", self.alternative), self._comparison(self.alternative)]
        return "\n\n".join("\n".join(part) for part in parts if part)

    def _coverage_lines(self) -> Iterator[str]:
        if not self.coverage:
            return
        whole, yours = self.coverage.confusion, self.coverage.clauses[-len(self.expected) :]
        positives, negatives = quantity(whole.positives, "positive"), quantity(whole.negatives, "negative")
        for number, each in enumerate(yours, 1):
            name, own = "It" if len(yours) == 1 else f"Your clause {number}", each.confusion
            if self.coverage.scored_as == "relation":
                yield f"{name} covers {own.tp:,} of {positives} and {own.fp:,} of {negatives}."
            else:
                yield f"{name} answers {own.tp:,} of {self.coverage.examples()} rightly, {own.fp:,} wrongly."
        numbers = {each.number for each in yours}
        wrong = [m for m in self.coverage.mistakes if m.fault == "stuck" or numbers & set(m.clauses)]
        yield from (f"  {replace(mistake, clauses=())}" for mistake in wrong[:_EXAMPLES_SHOWN])
        yield from (self.coverage.negatives, *self.coverage.notes)

    def _comparison(self, alternative: Rival) -> list[str]:
        rows: list[tuple[str | int, ...]] = [
            ("", "missed", "wrongly proved", "bits: rules", "errors", "in all")
        ]
        for name, rival in (("learned", self.learned), ("with yours", alternative)):
            bits = (rival.rule_bits, rival.error_bits, rival.rule_bits + rival.error_bits)
            rows.append((name, rival.fit.missed, rival.fit.wrong, *(f"{each:.1f}" for each in bits)))
        return aligned(rows)


def _listed(title: str, rival: Rival) -> list[str]:
    hidden = Program((), rival.clauses).listing_clauses()
    clauses = [clause for clause in rival.clauses if clause not in hidden]
    shown = [line for clause in clauses[:20] for line in format_clause(clause).splitlines()]
    more = [f"and {len(clauses) - 20:,} more clauses"] if len(clauses) > 20 else []
    return [f"{title}:", *(f"  {line}" for line in [*shown, *more] or ["nothing"])]


def diagnose(
    expected: Sequence[Clause],
    task: Task,
    theory: Theory,
    learner: str,
    options: Options,
    complete: Callable[[Sequence[Clause]], Theory] | None,
) -> Diagnosis:
    """`theory` is what `learner` learned. `complete` learns the rest of a theory around some clauses."""
    if not expected or any(clause.head.predicate != task.target for clause in expected):
        raise InputError(
            f"give clauses for the target, {task.target}: the search invents no other predicates"
        )
    language = infer_language(task)
    found = [
        text
        for clause in (expected if learner == "foil" else ())
        for text in obstacles(flattened(clause, language.modes), task, language, options)
    ]
    judge = _Judge(task, theory, language, options.seed)
    if missing := [p for c in expected for p in sorted(c.calls) if not judge.can_call(p)]:
        reasons = tuple(found or [f"No input defines {missing[0]}."])
        return Diagnosis(
            tuple(expected), "excluded", _VERDICTS["excluded"], reasons, None, judge.learned, None
        )

    coverage = judge.run([*judge.bases_for(expected), *expected])
    scores = [each.confusion for each in coverage.clauses[-len(expected) :]]
    found += [text for each in scores for text in coverage_obstacles(each, language, options)]
    alternative, cause = None, _plain_cause(expected, theory, bool(found), any(each.tp for each in scores))
    if cause is None:
        alternative = judge.best_with(
            expected, theory.clauses, *([complete(expected).clauses] if complete else [])
        )
        cause = judge.winner(alternative) if learner == "foil" else "other learner"
    verdict = [_VERDICTS[cause].format(learner=learner)]
    if cause in ("missed", "tied"):
        verdict += [*list(_turning_points(expected, theory))[-2:], *_stops(theory)]
    reasons = tuple(dict.fromkeys(found)) if cause == "excluded" else ()
    return Diagnosis(
        tuple(expected), cause, "\n".join(verdict), reasons, coverage, judge.learned, alternative
    )


_VERDICTS: dict[Cause, str] = {
    "learned": "It was learned.",
    "excluded": "The search could not choose it (`ilp bias` prints the modes and types in force):",
    "useless": "It covers no positive example, so no theory gains by it.",
    "subsumed": "A more general clause was learned, which proves all that yours does.",
    "outscored": "Nothing excludes it, but the learned theory scores better.",
    "tied": "Nothing excludes it: it ties with what was learned, and only other examples could decide.",
    "missed": "It scores better than what was learned, but the search missed it. Keep it with --start.",
    "other learner": "The {learner} learner compares no whole theories. The bits below are FOIL's measure.",
}


def _plain_cause(expected: Sequence[Clause], theory: Theory, excluded: bool, useful: bool) -> Cause | None:
    wanted, got = list(map(folded, expected)), list(map(folded, theory.clauses))
    if all(any(is_variant(one, other) for other in got) for one in wanted):
        return "learned"
    if excluded:
        return "excluded"
    if not useful:
        return "useless"
    return "subsumed" if all(any(subsumes(other, one) for other in got) for one in wanted) else None


def _turning_points(expected: Sequence[Clause], theory: Theory) -> Iterator[str]:
    """The steps at which the search left a way that still led to an expected clause."""

    def leads_there(clause: Clause) -> bool:
        return any(subsumes(clause, folded(each)) for each in expected)

    steps = [event for event in theory.events if isinstance(event, Step) and event.candidates]
    for step in steps:
        chosen, *others = step.candidates
        if leads_there(step.clause) and not leads_there(chosen.clause):
            if way := next((other for other in others if leads_there(other.clause)), None):
                yield f"The way to yours was {_scored(way)}, but the search chose {_scored(chosen)}."
            else:
                yield f"The search chose {_scored(chosen)}; none of the next best led to yours."


def _scored(candidate: Candidate) -> str:
    return f"`{format_clause(candidate.clause, 10**6)[:-1]}` (gain {candidate.gain:.2f})"


def _stops(theory: Theory) -> list[str]:
    return [note for note in theory.notes if "limit" in note or "interrupted" in note]


class _Judge:
    """Runs theories in Prolog, and weighs them as FOIL's search does."""

    def __init__(self, task: Task, theory: Theory, language: Language, seed: int) -> None:
        self._task, self._theory, self._seed = task, theory, seed
        self._world = closed_world(task) if task.neg is None else None
        scores = self.run(theory.clauses, theory.text)
        cells = scores.confusion
        negatives = cells.positives if scores.outputs else cells.negatives
        self._objective = Objective.of(
            language, cells.positives, negatives, unlabelled=task.neg is None and not task.is_closed
        )
        self._prices = Prices(task, language)
        self.learned = self._rival(theory.clauses, scores)

    def can_call(self, predicate: Predicate) -> bool:
        return predicate == self._task.target or self._task.background.defines(predicate)

    def bases_for(self, expected: Sequence[Clause]) -> list[Clause]:
        if not all(clause.is_recursive for clause in expected):
            return []
        return [clause for clause in self._theory.clauses if not clause.is_recursive]

    def run(self, clauses: Sequence[Clause], text: str = "") -> Evaluation:
        """Recursion is tabled, so that a clause is judged by its meaning and not by its goals' order."""
        task, learned = self._task, self._theory
        rules = Program.of(
            learned.target if text else task.target,
            clauses,
            tabled=any(clause.is_recursive for clause in clauses),
            outputs=learned.outputs,
        ).grouped()
        rules = replace(rules, text=text or emit(rules))
        function = learned.kind is Kind.FUNCTION
        return score(rules, task, function=function, mistakes=200, seed=self._seed, world=self._world)

    def best_with(self, expected: Sequence[Clause], *theories: Sequence[Clause]) -> Rival:
        """The expected clauses beside those of one of `theories`, less any that they make needless."""
        best = None
        for theory in theories:
            others = [clause for clause in theory if not any(is_variant(clause, e) for e in expected)]
            rival = self._weighed([*expected, *others])
            droppable = [clause for clause in others if clause.head.predicate == self._task.target]
            for clause in reversed(droppable if len(droppable) <= _MOST_DROPPED else ()):
                shorter = self._weighed([kept for kept in rival.clauses if kept is not clause])
                rival = shorter if self._objective.prefers(shorter.fit, rival.fit) else rival
            best = rival if best is None or self._objective.prefers(rival.fit, best.fit) else best
        assert best
        return best

    def winner(self, alternative: Rival) -> Cause:
        if self._objective.prefers(alternative.fit, self.learned.fit):
            return "missed"
        return "outscored" if self._objective.prefers(self.learned.fit, alternative.fit) else "tied"

    def _weighed(self, clauses: Sequence[Clause]) -> Rival:
        return self._rival(clauses, self.run(clauses))

    def _rival(self, clauses: Sequence[Clause], scores: Evaluation) -> Rival:
        cells, objective = scores.confusion, self._objective
        missed, wrong = cells.fn + cells.stuck_pos, cells.fp + cells.stuck_neg
        hidden = Program((), tuple(clauses)).listing_clauses()
        fit = Fit(
            sum(self._prices.clause(c) for c in clauses if c not in hidden),
            *((scores.wrong, 0) if scores.outputs else (missed, wrong)),
        )
        error_bits = round(float(objective.data_bits(fit.missed, fit.wrong)), 6)
        return Rival(tuple(clauses), fit, float(objective.program_bits(fit.cost, fit.exact)), error_bits)
