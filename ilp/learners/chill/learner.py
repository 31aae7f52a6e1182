"""CHILL (Zelle and Mooney 1993): learn when each operator of a shift-reduce parser should fire.

The parser that the examples suggest may reduce anything at any time. Their derivations show the situations
in which each reduction is right and wrong, and FOIL's covering finds rules that tell those apart.
The reductions to one functor share their rules, which may test the arity.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from typing import TypeAlias

import numpy as np

from ilp.errors import InputError
from ilp.learners.chill.conditions import Conditions, Property, background_properties, class_property
from ilp.learners.chill.derivations import Reduction, Situation, choices, derivations, longest_unary_chain
from ilp.learners.chill.program import RULES_REMARK, control_clause, fixed_clauses, operator_clauses, stem_for
from ilp.learners.chill.word_classes import word_classes
from ilp.learners.weighted.covering import Coverer
from ilp.learners.weighted.splits import Conjunction, Splitter
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_term, plain_text
from ilp.logic.terms import Struct, Term
from ilp.phrases import listing, quantity
from ilp.program.invention import Invention
from ilp.program.program import Program
from ilp.search.events import Progress, Run
from ilp.search.meter import Meter
from ilp.search.options import Options
from ilp.task.kind import Kind
from ilp.task.task import Task

_PRICE_A_ROOT = 0.008
"""What each test must win, in situations, for the square root of the sentences. A few are fitted exactly."""

_Examples: TypeAlias = Mapping[tuple[Situation, Term | None], int]
"""How often each situation calls for a reduction to each functor, or for none."""


@dataclass(frozen=True)
class _Control:
    rules: list[tuple[Clause, str]]
    """Each with its record in words."""
    classes: list[Invention]
    gain: int
    """Its right reductions, less its wrong ones."""

    @property
    def merit(self) -> tuple[int, int]:
        """Of two that are as good, the shorter wins. Each word of a class counts as a literal."""
        size = sum(clause.size for clause, _ in self.rules) + sum(len(each.clauses) for each in self.classes)
        return self.gain, -size


def learn(task: Task, options: Options, run: Run) -> Program:
    sentences, stem = derivations(task), stem_for(task)
    operators = sorted({step for _, steps in sentences for step in steps if step}, key=str)
    if not operators:
        raise InputError("every tree is a single word, so there is no parser to learn")
    arities = sorted({each.arity for each in operators})
    examples = Counter(choice for words, steps in sentences for choice in choices(words, steps, arities))
    vocabulary = list(dict.fromkeys(word for words, _ in sentences for word in words))
    search = _ControlSearch(
        examples,
        operators,
        *background_properties(task, vocabulary),
        _PRICE_A_ROOT * sqrt(len(sentences)),
        stem,
    )
    control = search.control((), run)
    if task.bias.invention is not False and not run.over:
        control = max(control, search.control(word_classes(examples), run), key=lambda each: each.merit)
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
    examples: _Examples
    operators: Sequence[Reduction]
    properties: Sequence[Property]
    relations: Sequence[Property]
    price: float
    stem: str

    def control(self, classes: Sequence[Sequence[Term]], run: Run) -> _Control:
        """With those of the classes that its rules test."""
        named = {f"{self.stem}class{number}": words for number, words in enumerate(classes, 1)}
        properties = [*self.properties, *(class_property(name, words) for name, words in named.items())]
        conditions = Conditions([situation for situation, _ in self.examples], properties, self.relations)
        splitter = Splitter(conditions.measures, np.arange(len(self.examples)), Meter(run), negation=True)
        rules, gain = [], 0
        for functor, rule, right, wrong in self._decision_list(splitter, run):
            clause = control_clause(
                functor, (goal for each in rule for goal in conditions.goals(each)), self.stem
            )
            rules.append((clause, f"right in {quantity(right, 'situation')}, wrong in {wrong:,}"))
            gain += right - wrong
        tested = {each.name for clause, _ in rules for each in clause.calls}
        used = [_invention(name, words) for name, words in named.items() if name in tested]
        return _Control(rules, used, gain)

    def _decision_list(self, splitter: Splitter, run: Run) -> Iterator[tuple[Term, Conjunction, int, int]]:
        """Each rule with how often it is right and wrong. The rarest functor comes first."""
        weights = np.array(list(self.examples.values()), np.float64)
        arities = np.array([situation.arity for situation, _ in self.examples])
        wanted = {
            functor: np.array([each == functor for _, each in self.examples])
            for functor in dict.fromkeys(each.functor for each in self.operators)
        }
        left = np.arange(len(weights), dtype=np.int32)
        for functor, is_right in sorted(wanted.items(), key=lambda each: weights[each[1]].sum()):
            run.emit(Progress(f"rules for {format_term(functor)}"))
            is_possible = np.isin(arities, [each.arity for each in self.operators if each.functor == functor])
            rules = Coverer(splitter, weights, is_right, self.price).rules(left[is_possible[left]], (), inf)
            for rule in (*rules, ()):  # The last may need no test.
                taken = splitter.passing(rule, left[is_possible[left]])
                right, wrong = (int(weights[taken][is_right[taken] == each].sum()) for each in (True, False))
                if right > wrong:
                    yield functor, rule, right, wrong
                    left = np.setdiff1d(left, taken, assume_unique=True)


def _invention(name: str, words: Sequence[Term]) -> Invention:
    clauses = tuple(Clause(Struct(name, (word,))) for word in words)
    return Invention(clauses, f"words like {listing(map(plain_text, words), 5)}")
