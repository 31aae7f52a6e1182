"""Runs many edits of one program in one request, and gives each up as soon as it errs too often."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import FAILED, PATIENCE, PROVED, Engine
from ilp.engine.connection import PROBE_INFERENCES
from ilp.engine.wire import decode_ids
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Predicate, Struct, Term
from ilp.program.program import Program
from ilp.search.edits.edit import NO_EDIT, Clauses, Edit
from ilp.work.meter import SECOND, Meter

Marks = NDArray[np.int8]

REFUTED, HOLDS, COMPUTED = range(3)
"""The checks on an example: it is not proved; it is; it is the first answer for its inputs."""
NOT_RUN = -1
"""The mark beside FAILED, PROVED and STUCK for an example that came after its edit was given up."""

EDITS_A_REQUEST = 64
WORK_A_REQUEST = 0.5 * SECOND
FEW_LOOPS = 3
INFERENCE_WORK = 100
TABLED_WORK = 600
"""One inference; and one of a program that has tables, whose upkeep Prolog does not count."""
EDIT_WORK = 250_000
"""Making one edit, and sending it."""


class Examples(NamedTuple):
    rows: Ids
    checks: Marks

    @classmethod
    def of(cls, pos: Ids, neg: Ids, check: int = HOLDS) -> Examples:
        checks = np.repeat(np.array([check, REFUTED], np.int8), [len(pos), len(neg)])
        return cls(np.concatenate([pos, neg]), checks)

    @property
    def is_positive(self) -> Mask:
        return np.asarray(self.checks != REFUTED)

    def take(self, which: Mask | NDArray[np.integer] | slice) -> Examples:
        return Examples(self.rows[which], self.checks[which])

    def followed_by(self, others: Examples) -> Examples:
        return Examples(
            np.concatenate([self.rows, others.rows]), np.concatenate([self.checks, others.checks])
        )

    def in_turns(self) -> Examples:
        """The same examples, a positive and a negative in turn while both last."""
        is_positive = self.is_positive
        ranks = np.where(is_positive, is_positive.cumsum(), (~is_positive).cumsum())
        return self.take(np.argsort(ranks, kind="stable"))

    def errors(self, marks: Marks) -> Mask:
        """Where the marks, of one program or of several, do not pass the checks."""
        return np.asarray(marks != np.where(self.is_positive, PROVED, FAILED))


class Notes(NamedTuple):
    owner: Ids
    """For each note, the example whose proof made it, ascending."""
    values: Ids
    """An id for each noted term, or -1 if it was not ground."""


@dataclass
class Trials:
    """The edits of `clauses`. Make it with `trials_of`."""

    engine: Engine
    module: str
    target: Predicate
    outputs: tuple[int, ...]
    clauses: Clauses
    tables: tuple[Term, ...]
    meter: Meter
    limit: int = PROBE_INFERENCES
    """The inferences that one goal may make."""

    def marks(
        self, edits: Sequence[Edit], examples: Examples, allowed: int | None = None, loops: int = FEW_LOOPS
    ) -> Marks:
        """A row of marks for each edit. It is given up after over `allowed` errors, or so many `loops`."""
        size = len(examples.rows)
        marks = np.full((len(edits), size), NOT_RUN, np.int8)
        settings = (
            self.outputs,
            tuple(examples.checks.tolist()),
            size if allowed is None else allowed,
            loops,
        )
        # Work is checked between requests, so each has fewer edits if a loop would cost more.
        step = max(1, min(EDITS_A_REQUEST, int(WORK_A_REQUEST / (self.limit * self._inference_work))))
        for start in range(0, len(edits), step):
            if start and self.meter.over:
                break
            batch = edits[start : start + step]
            flat, at = self._ask("marks", batch, settings, examples.rows), 0
            for row in marks[start : start + len(batch)]:
                count = flat[at]
                row[:count] = flat[at + 1 : at + 1 + count]
                at += 1 + count
        return marks

    def fit_limit(self, examples: Examples, least: int, factor: int) -> None:
        """Let a goal take so many times what the program takes at most. Many edits loop, at that price."""
        self.limit = self.engine.inferences
        taken = self._request("effort", (self.outputs, tuple(examples.checks.tolist())), examples.rows)
        self.limit = min(self.engine.inferences, max(least, factor * int(taken.max(initial=0))))

    def own_marks(self, examples: Examples, patient: bool = False) -> Marks:
        """The marks of the program as it is."""
        marks: Marks = self.marks([NO_EDIT], examples, loops=PATIENCE if patient else FEW_LOOPS)[0]
        return marks

    def answers(self, edits: Sequence[Edit], rows: Ids, unbound: tuple[int, ...], most: int = 1) -> Ids:
        """The first answers with those places unbound, each as the edit's number, the row's, and a tuple."""
        return self._ask("answers", edits, (unbound, most), rows).reshape(-1, 2 + self.target.arity)

    def notes(self, edit: Edit, width: int, rows: Ids, most: int, unbound: tuple[int, ...] = ()) -> Notes:
        """The values of the `width` terms that the edit's `note` meets, up to `most` times for each row."""
        self.meter.spend(EDIT_WORK)
        found = self._request("notes", (_as_term(edit), unbound, most), rows).reshape(-1, 1 + width)
        return Notes(found[:, 0], found[:, 1:])

    @property
    def _inference_work(self) -> float:
        return TABLED_WORK if self.tables else INFERENCE_WORK

    def _ask(self, name: str, edits: Sequence[Edit], settings: tuple[Term, ...], rows: Ids) -> Ids:
        self.meter.spend(EDIT_WORK * len(edits))
        return self._request(name, (tuple(map(_as_term, edits)), *settings), rows)

    def _request(self, name: str, args: tuple[Term, ...], rows: Ids) -> Ids:
        target = Struct("/", tuple(self.target))
        program = Struct("program", (self.module, target, _lists(self.clauses), self.tables, self.limit))
        reply = self.engine.ask("ilp_trials", name, program, *args, rows=rows)
        self.meter.prolog(len(self.clauses))
        self.meter.spend(reply.result * self._inference_work)
        return decode_ids(reply.data)


@contextmanager
def trials_of(
    program: Program, engine: Engine, meter: Meter, directives: str = "", tables: Sequence[Term] = ()
) -> Iterator[Trials]:
    """The trials of a program's edits. Its own text may have `directives`, and `tables` with modes."""
    specs = (*tables, *(Struct("/", tuple(predicate)) for predicate in sorted(program.tabled)))
    with engine.program(directives or ()) as module:
        yield Trials(engine, module, program.target, program.outputs, program.clauses, specs, meter)


def note(*terms: Term) -> Struct:
    """The goal that records these terms for `Trials.notes`."""
    return Struct(":", ("ilp_trials", Struct("note", (terms,))))


def _as_term(edit: Edit) -> Struct:
    return Struct("edit", (edit.place, edit.removed, _lists(edit.added)))


def _lists(clauses: Sequence[Clause]) -> Term:
    return tuple((clause.head, *clause.body) for clause in clauses)
