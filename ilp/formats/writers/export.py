"""What the writers share: a task with its bias completed, and a list of what did not carry over."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from ilp.logic.printer import format_atom, format_clause
from ilp.logic.rows import Rows, distinct_rows
from ilp.logic.terms import Predicate, Term
from ilp.phrases import listing
from ilp.task.bias import Mode
from ilp.task.closed_world import ClosedWorld, closed_world
from ilp.task.inference import infer_language
from ilp.task.task import Task

MOST_NEGATIVES = 200_000


class Export:
    def __init__(self, task: Task, exclude: Collection[Predicate] = ()) -> None:
        self.task, self.exclude = task.replace(bias=replace(task.bias, excluded=frozenset(exclude))), exclude
        self.language = infer_language(self.task)
        self.notices: list[str] = []

    @cached_property
    def world(self) -> ClosedWorld:
        return closed_world(self.task)

    @cached_property
    def modes(self) -> list[Mode]:
        """The body's, less equality, which FOIL6 and Popper say in their own ways."""
        return [mode for mode in self.language.modes if mode.predicate != ("=", 2)]

    def background(self) -> str:
        """As Prolog, less what depends on the target, and of the target only its base cases."""
        usable, background = self.task.usable(), self.task.background
        text = background.source(without=[p for p in background.predicates() if p not in usable])
        return text + "".join(f"{format_clause(clause)}\n" for clause in self.task.base.clauses)

    def negatives(self) -> Rows:
        """Listed one by one, for a system that does not close the world."""
        if self.task.neg is not None:
            return self.task.neg
        rng, count = np.random.default_rng(0), self.world.size - len(self.task.pos)
        rows = self.world.sample(MOST_NEGATIVES, rng)
        if count > MOST_NEGATIVES:
            near = self.world.near_misses(MOST_NEGATIVES // 2, rng)
            rows = distinct_rows(near, rows)[:MOST_NEGATIVES]
            self.notices.append(
                f"Of the closed world's {count:,} negatives, a sample of {len(rows):,} is written."
            )
        return Rows(rows, self.task.pos.symbols)

    def facts(self, rows: Rows, wrapper: str = "") -> str:
        """Examples, each inside `wrapper` if there is one."""
        before, after = (f"{wrapper}(", ")") if wrapper else ("", "")
        return rows.written(f"{before}{format_atom(self.task.target.name)}(", f"){after}.\n")

    def constants(self) -> dict[str, tuple[Term, ...]]:
        """By type, those that rules may name."""
        language, terms = self.language, self.task.background.symbols.terms
        places = (
            place for m in (language.head, *language.modes) for place in zip(m.markers, m.types, strict=True)
        )
        allowed = {str(name): None for marker, name in places if marker == "#"} | dict(language.constants)
        return {
            name: tuple(terms[number] for number in language.values.get(name, ()))
            if listed is None
            else listed
            for name, listed in allowed.items()
        }

    def lacks(
        self, system: str, *, tests: bool = False, thresholds: bool = False, limits: Collection[str] = ()
    ) -> None:
        """Note what the task has and the system cannot say. The keywords are what it can."""
        lost = [
            name
            for name, value in vars(self.language.limits).items()
            if value is not None and name not in limits
        ]
        lost += ["the test cases"] if self.task.test and not tests else []
        lost += ["numeric thresholds"] if self.language.numeric and not thresholds else []
        if lost:
            self.notices.append(f"Not written, since {system} cannot say them: {listing(lost)}.")
