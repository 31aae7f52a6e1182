"""A program for people to read: its variables named, and each rule as a sentence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT
from ilp.logic.printer import plain_text
from ilp.logic.terms import Struct, Term
from ilp.program.program import Program
from ilp.program.scorecard import WeightedClause, points_predicate, subject_size, weighted_clauses
from ilp.prose.comparisons import with_dates
from ilp.prose.glossary import Glossary
from ilp.prose.names import with_names
from ilp.prose.sentences import Sentence, sentence_for
from ilp.task.kind import Kind

_Program = TypeVar("_Program", bound=Program)


class ScorecardRow(NamedTuple):
    points: str
    label: str
    """The class that gets them, where there are more than two."""
    condition: str


class Reteller:
    def __init__(self, program: Program, glossary: Glossary) -> None:
        self._program, target = program, program.target
        outputs = program.output_places
        is_of_rows = glossary.database is not None and glossary.database.root is not None
        computes = is_of_rows or program.kind is not Kind.RELATION or bool(program.regression)
        if program.outputs and (examples := glossary.examples.get(target)) is not None:
            inputs = [
                tuple(row[n] for n in range(len(row)) if n not in outputs) for row in examples[:1000].tolist()
            ]
            computes = computes or len(set(inputs)) == len(inputs)
        self._outputs = outputs if computes else ()
        self._glossary = replace(
            glossary,
            target=target if self._outputs == (target.arity - 1,) else None,
            helpers={each: program.invented.get(each, "") for each in program.calls if each != target},
        )
        # A scorecard's long clauses are each told in its table and in a comment.
        self._named, self._adding = cache(self._with_names), cache(self._sentence_adding)

    def named(self, program: _Program) -> _Program:
        """The program with clauses that are equal to its own, but have names and dates."""
        return replace(program, clauses=tuple(map(self._named, program.clauses)))

    def _with_names(self, clause: Clause) -> Clause:
        return with_names(with_dates(clause, self._glossary), self._glossary, self._outputs_of(clause))

    def _outputs_of(self, clause: Clause) -> tuple[int, ...]:
        if clause.head.predicate == self._program.target:
            return self._outputs
        return (len(clause.head.args) - 1,) if self._glossary.target and len(clause.head.args) > 1 else ()

    def sentences(self) -> Iterator[Sentence | None]:
        """One for each clause, or None where it is plumbing, has a remark, or its predicate has a meaning."""
        program = self._program
        plumbing, points = program.listing_clauses(), points_predicate(program)
        weighted = {each.clause: each for each in weighted_clauses(program)}
        has_cut = set[object]()
        for clause in program.clauses:
            predicate = clause.head.predicate
            is_inner = program.kind.is_of_rows and predicate.arity > 2  # as a perceptron's sums are
            if clause in plumbing or clause.canonical() in program.remarks or predicate in program.invented:
                yield None
            elif predicate == points:
                yield self._adding(weighted[clause])
            elif predicate == program.target and points and clause.body:
                yield self._deciding(clause)
            elif predicate == program.target or (clause.body and not points and not is_inner):
                yield self._sentence(clause, is_fallback=predicate in has_cut)
            else:
                yield None
            if CUT in clause.body and clause not in plumbing:
                has_cut.add(predicate)

    def scorecard(self) -> tuple[ScorecardRow, ...]:
        """A row for each weighted clause, if the program has any."""
        rows = []
        for each in weighted_clauses(self._program):
            label = "" if each.label is None else plain_text(each.label)
            rows.append(
                ScorecardRow(self._points(each.weight), label, self._adding(each).condition or "always")
            )
        return tuple(rows)

    def scorecard_heading(self) -> str:
        """What the points are for, and what they add up to."""
        program = self._program
        subject = self._adding(weighted_clauses(program)[0]).subject
        total = f"the {program.target.name}" if program.regression else "the log-odds"
        for clause in program.own:
            match clause.body:
                case (Struct(_, (_, label, _)), Struct(">", _), *_) if program.kind is Kind.CLASSES:
                    total += f" of {plain_text(label)}"
        return f"The scorecard for {subject}. Each condition that holds adds its points to {total}."

    def _sentence(self, clause: Clause, *, is_fallback: bool = False) -> Sentence:
        outputs = self._outputs_of(clause)
        return sentence_for(self._named(clause), self._glossary, outputs, is_fallback=is_fallback)

    def _about_subject(self, clause: Clause, *outputs: Term) -> Sentence:
        """The sentence for a clause with the same body, whose head is the target's."""
        program, named = self._program, self._named(clause)
        subject = named.head.args[: subject_size(program)]
        answer = outputs[: program.target.arity - len(subject)]
        return sentence_for(
            Clause(Struct(program.target.name, (*subject, *answer)), named.body),
            self._glossary,
            self._outputs,
        )

    def _sentence_adding(self, weighted: WeightedClause) -> Sentence:
        sentence = self._about_subject(weighted.clause, weighted.weight)
        label = "" if weighted.label is None else f" towards {plain_text(weighted.label)}"
        unit = "" if self._program.regression else " points"
        subject = sentence.subject[0].upper() + sentence.subject[1:]
        verb = "get" if " and " in subject else "gets"
        return replace(sentence, conclusion=f"{subject} {verb} {self._points(weighted.weight)}{unit}{label}")

    def _deciding(self, clause: Clause) -> Sentence:
        """The sentence for a clause that gives the answer from the points."""
        match clause.body:
            case (Struct(_, (*_, label, _)), Struct(">", (_, threshold)), *_):
                conclusion = self._about_subject(Clause(clause.head), label).conclusion
                return Sentence(conclusion, (f"the probability that the points give is above {threshold}",))
        answer = "the sum of its points" if self._program.regression else "the class with the most points"
        return Sentence(self._about_subject(Clause(clause.head), answer).conclusion)

    def _points(self, weight: float) -> str:
        return f"{weight:+}" if self._program.regression else f"{weight:+.3f}"
