"""CHILL (Zelle and Mooney 1993): learn when each operator of a shift-reduce parser should fire.

The parser that the examples suggest may reduce anything at any time. Their derivations show the situations
in which each reduction is right and wrong, and FOIL's covering finds rules that tell those apart.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from typing import TypeAlias

import numpy as np

from ilp.errors import InputError
from ilp.learners.chill.conditions import Property, background_properties, class_property
from ilp.learners.chill.covering import ChoiceTable
from ilp.learners.chill.derivations import Derivation, Reduction, choices, derivations, longest_unary_chain
from ilp.learners.chill.program import RULES_REMARK, control_clause, fixed_clauses, operator_clauses, stem_for
from ilp.learners.chill.word_classes import word_classes
from ilp.logic.clauses import Clause
from ilp.logic.printer import plain_text
from ilp.logic.terms import Struct, Term
from ilp.phrases import listing, quantity
from ilp.program.invention import Invention
from ilp.program.program import Program
from ilp.search.options import Options
from ilp.task.kind import Kind
from ilp.task.task import Task
from ilp.work.events import Run, share_of_time

_PRICE_A_ROOT = 0.008
"""What each test must win, in situations, for the square root of the sentences. A few are fitted exactly."""

_HELD_OUT = 5
"""One sentence in so many shows whether invented classes pay."""

_Sentence: TypeAlias = tuple[tuple[Term, ...], Derivation]


@dataclass(frozen=True)
class _Control:
    rules: list[tuple[Clause, str]]
    """Each with its record in words."""
    classes: list[Invention]
    held_out_gain: int
    """Its right reductions there, less its wrong ones."""

    @property
    def merit(self) -> tuple[int, int]:
        """Of two that are as good, the shorter wins. Each word of a class counts as a literal."""
        size = sum(clause.size for clause, _ in self.rules) + sum(len(each.clauses) for each in self.classes)
        return self.held_out_gain, -size


def learn(task: Task, options: Options, run: Run) -> Program:
    sentences, stem = derivations(task), stem_for(task)
    operators = sorted({step for _, steps in sentences for step in steps if step}, key=str)
    if not operators:
        raise InputError("every tree is a single word, so there is no parser to learn")
    vocabulary = list(dict.fromkeys(word for words, _ in sentences for word in words))
    search = _ControlSearch(operators, *background_properties(task, vocabulary), stem, run)
    with share_of_time(run, 0.6):
        invents = task.bias.invention is not False and search.classes_pay(sentences, options.seed)
    control = search.control(sentences, (), invents=invents)
    if not control.rules:
        return Program.of(task.target)

    (first, record), *others = control.rules
    chain = max(longest_unary_chain(steps) for _, steps in sentences)
    remarked = [*fixed_clauses(task, stem), *operator_clauses(operators, chain, stem)]
    remarked += [(first, f"{RULES_REMARK}\n{record}"), *others]
    return Program.of(
        task.target,
        (clause for clause, _ in remarked),
        kind=Kind.FUNCTION,
        outputs=(1,),
        remarks={clause.canonical(): remark for clause, remark in remarked},
        notes=(f"The parser has {quantity(len(control.rules), 'control rule')}.",),
    ).with_inventions(control.classes)


@dataclass(frozen=True)
class _ControlSearch:
    operators: Sequence[Reduction]
    properties: Sequence[Property]
    relations: Sequence[Property]
    stem: str
    run: Run

    def classes_pay(self, sentences: Sequence[_Sentence], seed: int) -> bool:
        """They fit the examples better in any case, since they were made from them."""
        shuffled, size = Random(seed).sample(sentences, len(sentences)), len(sentences) // _HELD_OUT
        plain, inventive = (
            self.control(shuffled[size:], shuffled[:size], invents=each) for each in (False, True)
        )
        return inventive.merit > plain.merit

    def control(
        self, sentences: Sequence[_Sentence], held_out: Sequence[_Sentence], *, invents: bool
    ) -> _Control:
        arities = sorted({each.arity for each in self.operators})
        examples, unseen = (
            Counter(choice for words, steps in part for choice in choices(words, steps, arities))
            for part in (sentences, held_out)
        )
        found = word_classes(examples) if invents else []
        classes = {f"{self.stem}class{number}": words for number, words in enumerate(found, 1)}
        properties = [*self.properties, *(class_property(name, words) for name, words in classes.items())]
        table = ChoiceTable([*examples.items(), *unseen.items()], properties, self.relations, self.run)
        training, testing = np.split(np.arange(len(table.weights), dtype=np.int32), [len(examples)])

        rules = list(table.decision_list(training, self.operators, _PRICE_A_ROOT * sqrt(len(sentences))))
        clauses = [
            control_clause(
                functor, (goal for each in tests for goal in table.conditions.goals(each)), self.stem
            )
            for functor, tests, _ in rules
        ]
        records = [
            f"right in {quantity(right, 'situation')}, wrong in {wrong:,}"
            for right, wrong in table.records(rules, training)
        ]
        tested = {each.name for clause in clauses for each in clause.calls}
        return _Control(
            list(zip(clauses, records, strict=True)),
            [_invention(name, words) for name, words in classes.items() if name in tested],
            sum(right - wrong for right, wrong in table.records(rules, testing)),
        )


def _invention(name: str, words: Sequence[Term]) -> Invention:
    clauses = tuple(Clause(Struct(name, (word,))) for word in words)
    return Invention(clauses, f"words like {listing(map(plain_text, words), 5)}")
