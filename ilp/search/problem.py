"""What every stage of the default search shares."""

from __future__ import annotations

import copy
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ilp.language.coincidence import Coincidences
from ilp.language.limits import LimitCheck
from ilp.language.prices import Prices
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Rows, distinct_ids
from ilp.logic.terms import Predicate, Struct
from ilp.objective.score import Objective
from ilp.program.invention import Invention, unused
from ilp.relations.columns import ColumnCoverage
from ilp.relations.query import QueryCoverage
from ilp.relations.window import spread
from ilp.search.listings import listings
from ilp.search.options import Options
from ilp.search.shapes import are_texts
from ilp.task.bias import Language
from ilp.task.closed_world import closed_world
from ilp.task.flat_modes import unflattened
from ilp.task.task import Task

_HANDFUL = 40
_LOOKED_AT = 16
"""The positives that show what kinds of term the examples have."""


class Problem:
    def __init__(self, task: Task, language: Language, options: Options) -> None:
        self.task, self.language, self.options = task, language, options
        self.rng = np.random.default_rng(options.seed)
        columns = ColumnCoverage(task)
        self.relations = columns.relations
        used = (self.relations.predicates.get(mode.predicate) for mode in language.modes)
        by_query = options.coverage == "prolog" or any(info and info.changes_database for info in used)
        self.coverage = QueryCoverage(task) if by_query else columns
        self.given = tuple(clause for clause in options.start if clause.head.predicate == task.target)
        """The user's own clauses for the target, which every theory keeps."""
        self.helpers = tuple(clause for clause in options.start if clause not in self.given)
        self.world = closed_world(task) if task.neg is None else None
        self.pos = len(task.pos)
        self.neg = self.world.size - self.pos if self.world else len(task.neg or ())
        self.listings = list(listings(task))
        is_unlabelled = task.neg is None and not task.is_closed
        self.objective = Objective.of(language, self.pos, self.neg, is_unlabelled, bool(self.listings))
        self.prices = Prices(task, language)
        self.coincidences = Coincidences(
            task, language, self.domains, 1 if self.has_every_label else self.sparseness
        )
        self.limits = LimitCheck(task, language)
        self.banned: set[Clause] = set()
        """Recursive clauses that did not do in Prolog what looking up promised."""
        self.invented: dict[Predicate, tuple[Invention, ...]] = {}
        """The tables that have been made up, each with the definitions that it takes."""

    def outcomes(self, clause: Clause, examples: Ids) -> NDArray[np.int8]:
        """FAILED, PROVED or STUCK for each example. A recursive literal is looked up in the positives."""
        if any(helper.head.predicate in clause.calls for helper in self.helpers):
            return self.task.background.engine.prove([clause, *self.helpers], self.task.target, examples)
        outcomes: NDArray[np.int8] = self.coverage.outcomes([clause], examples)[0]
        return outcomes

    def cost(self, clause: Clause, positives: float) -> float:
        """What a clause that covers so many positives adds to a program's cost, in literals."""
        clause = unflattened(clause, self.language.views)
        return self.prices.in_theory(clause, positives) + self.coincidences.price(clause)

    @property
    def counts_by_columns(self) -> bool:
        return isinstance(self.coverage, ColumnCoverage)

    @cached_property
    def _sample(self) -> Rows:
        return self.task.pos.take(spread(self.pos, _LOOKED_AT))

    @property
    def has_compound_terms(self) -> bool:
        """Whether the examples have any, other than lists."""
        return any(isinstance(term, Struct) for row in self._sample for term in row)

    @cached_property
    def has_texts(self) -> bool:
        """Whether the examples have any, and none is a name that a table lists."""
        columns = filter(are_texts, zip(*self._sample, strict=True))
        values = [value for column in columns for value in column]
        items = (item for value in values if isinstance(value, tuple) for item in value)
        names = [each for each in (*values, *items) if isinstance(each, str) and len(each) > 1]
        ids, relations = list(map(self.relations.symbols.intern, names)), self.relations
        called = {mode.predicate for mode in (*self.language.modes, *self.language.unlinked)}
        tables = map(relations.table, filter(relations.is_table, called))
        return bool(values) and not (ids and any(np.isin(ids, table).any() for table in tables))

    @cached_property
    def has_endless_values(self) -> bool:
        """Whether the examples are terms, or numbers or texts that rules make, and so in no table."""
        rows = self._sample
        kinds = {type(term) for row in rows for term in row}
        if not kinds.isdisjoint((Struct, tuple)):
            return True
        called = {mode.predicate for mode in set(self.language.modes).difference(self.language.views)}
        tables = list(map(self.relations.table, filter(self.relations.is_table, called)))
        if len(tables) == len(called):
            outputs = {type(row[place]) for row in rows for place in self.language.head.outputs}
            is_made = bool(outputs) and (self.has_texts or outputs == {int})
            return is_made and not any(np.isin(rows.ids, table).any() for table in tables)
        return kinds == {int} or not any(np.isin(rows.ids, table).mean() > 1 / 4 for table in tables)

    @property
    def sparseness(self) -> float:
        """How far the examples are a handful of tuples over a fixed world of things, from 0 to 1.

        Numbers and terms come from no fixed world, and many examples are guide enough themselves.
        """
        types = self.language.head.types
        is_fixed = not self.has_endless_values and self.language.numeric.isdisjoint(types)
        if len(types) < 2 or not is_fixed or self.has_every_label:
            return 0
        return 1 / (1 + (max(self.pos, self.neg) / _HANDFUL) ** 4)

    @cached_property
    def has_every_label(self) -> bool:
        """Whether the world is closed, or the examples list each tuple over their arguments' values."""
        if self.world:
            return True
        sizes = list(map(len, self.domains))
        return len(sizes) > 1 and self.pos + self.neg >= prod(sizes)

    @cached_property
    def domains(self) -> Sequence[Ids]:
        """Each argument's values, in the closed world or else in the examples."""
        return (
            self.world.domains if self.world else [distinct_ids(column) for column in self.task.mentioned().T]
        )

    @property
    def seeming_outputs(self) -> tuple[int, ...]:
        """The places that users will expect rules to compute, if any."""
        is_function = self.task.is_declared_function or self.has_endless_values
        return self.language.head.outputs if is_function else ()

    def is_function_of(self, outputs: Sequence[int]) -> bool:
        """Whether a program that computes these places is judged on the examples' own inputs alone.

        Among things that tables list, unique inputs may only be a sparse sample of a relation.
        """
        are_numbers = all(isinstance(self.task.pos[0][place], int | float) for place in outputs)
        return bool(outputs) and self.objective.unlabelled and (self.has_endless_values or are_numbers)

    @property
    def may_invent(self) -> bool:
        """Under a complete bias, only if that asks for it."""
        bias = self.task.bias
        return not bias.strict if bias.invention is None else bias.invention

    def new_predicate(self, suffix: str, arity: int, others: Collection[Predicate] = ()) -> Predicate:
        """A name to invent. It starts with the target's, so that several rules files load together."""
        background, target = self.task.background, self.task.target
        return unused(f"{target.name}_{suffix}", arity, lambda p: p in others or p in background.predicates())

    def narrowed(self, **changes: Any) -> Problem:
        """The same examples and prices, for a search in a part of the language."""
        other = copy.copy(self)
        other.language = replace(self.language, **changes)
        return other
