"""What Python asks of Prolog, always about many rows at once."""

from __future__ import annotations

from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.engine.connection import PROBE_INFERENCES, Connection, Source
from ilp.engine.knowledge import Knowledge, absolute
from ilp.engine.wire import ROWS_A_REQUEST, decode_ids, encode_goal, pack_rows
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask, Rows, Symbols
from ilp.logic.terms import Predicate, String, Struct, Term, Var

OK, ERROR, LIMIT, NONGROUND = range(4)
FAILED, PROVED, STUCK = range(3)

PATIENCE = 200
"""After this many rows of a batch have reached the limit, the rest are given up."""
_PROBE_PATIENCE = 8
_FULL_LIMITS = 16
"""A call that has looped this often gets the small limit, or thousands of batches would each wait for it."""

_STATUS = {"error": ERROR, "limit": LIMIT, "nonground": NONGROUND}
_FATAL = {"hung": "hangs", "died": "crashes Prolog"}


class Answers(NamedTuple):
    owner: Ids
    """For each answer, the input row that it belongs to, ascending."""
    outputs: Ids
    """For each answer, the ids at the places that were not bound."""
    status: NDArray[np.int8]
    """For each input row. One that is not OK has no answers."""

    def rows(self, bound: tuple[int, ...], inputs: Ids) -> Ids:
        """Each answer as a whole tuple, with the input that it belongs to."""
        rows = np.empty((len(self.owner), len(bound) + self.outputs.shape[1]), np.int32)
        rows[:, bound] = inputs[self.owner]
        rows[:, [place for place in range(rows.shape[1]) if place not in bound]] = self.outputs
        return rows

    def tally(self, is_right: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each input row, how many of its answers are right, and how many are not."""
        size = len(self.status)
        return np.bincount(self.owner[is_right], None, size), np.bincount(self.owner[~is_right], None, size)


class Directive(NamedTuple):
    start: int
    end: int
    """Its first character, and the one after its full stop."""
    goal: Term


_Call: TypeAlias = tuple[Predicate, tuple[int, ...], Term]


class Engine(Connection):
    """Proofs, answers and Prolog's reader, for one background."""

    def __init__(self, symbols: Symbols, knowledge: Knowledge) -> None:
        super().__init__(symbols, knowledge)
        self._loops: Counter[_Call | None] = Counter()
        self._fatal: set[_Call] = set()
        self._listings: dict[Predicate, Ids | None] = {}

    def prove(self, program: Source, target: Predicate, rows: Ids) -> NDArray[np.int8]:
        """FAILED, PROVED or STUCK for each row, with `program` in place of any definition of `target`."""
        with self.program(program) as module:
            marks = self.over_rows("ilp_prove", "prove", (module, *target), rows=rows)
        return decode_ids(marks).astype(np.int8)

    def answers(
        self, predicate: Predicate, bound: tuple[int, ...], inputs: Ids, program: Source | None = None
    ) -> Answers:
        """All distinct answers for each row of `inputs`, which holds ids for the `bound` places.

        The predicate is the background's, a library's or a built-in, or else `program`'s if one is given.
        """
        return self._answers(program, predicate, bound, inputs)

    def all_answers(self, predicate: Predicate, program: Source | None = None) -> Answers:
        """The answers of one call with nothing bound, under a limit that leaves room for a whole relation."""
        return self._answers(program, predicate, (), np.empty((1, 0), np.int32), scale=50)

    def listing(self, predicate: Predicate, inferences: int, *, remember: bool) -> Ids | None:
        """A background predicate's answers with nothing bound, or None if they cannot all be had.

        With `remember`, the worker may answer later calls of the predicate from them.
        """
        if predicate not in self._listings:
            if self._session.out_of_time():
                return None
            goal = encode_goal("ilp_listing:list_answers", *predicate, inferences, str(remember).lower())
            reply = self._ask(goal, retries=0)
            self._listings[predicate] = None
            if reply.result != "none":
                self._listings[predicate] = decode_ids(reply.data).reshape(reply.result, predicate.arity)
                self._repeat_on_restart(goal)
        return self._listings[predicate]

    def define(self, clause: Clause) -> None:
        """Add to the background a predicate of this one clause, unless that was done before."""
        goal = encode_goal("ilp_program:define", (clause.head, *clause.body))
        if goal not in self._lasting:
            self._ask(goal)
            self._repeat_on_restart(goal)

    def has_listed(self, predicate: Predicate) -> bool:
        return predicate in self._listings

    def first_answers(
        self, program: Source, target: Predicate, bound: tuple[int, ...], inputs: Ids
    ) -> Answers:
        """The first answer of `program`, if any, for each row of `inputs`."""
        return self._answers(program, target, bound, inputs, wanted="first")

    def have_answers(
        self, predicate: Predicate, bound: tuple[int, ...], inputs: Ids, aliased: tuple[int, ...] = ()
    ) -> Answers:
        """An answer with no outputs for each row that has any. The `aliased` places share one variable."""
        return self._answers(None, predicate, bound, inputs, wanted=Struct("some", (aliased,)))

    def _answers(
        self,
        program: Source | None,
        predicate: Predicate,
        bound: tuple[int, ...],
        inputs: Ids,
        wanted: Term = "all",
        scale: int = 1,
    ) -> Answers:
        call = (predicate, bound, wanted) if program is None else None
        patience = len(inputs) if call is None else _PROBE_PATIENCE if self._probing else PATIENCE
        status, data = np.full(len(inputs), LIMIT, np.int8), []
        with nullcontext("user") if program is None else self.program(program) as module:
            for start in range(0, len(inputs), ROWS_A_REQUEST):
                if call in self._fatal or patience <= 0 or (call and self._session.out_of_time()):
                    break
                limit = self.inferences * scale if self._loops[call] < _FULL_LIMITS else PROBE_INFERENCES
                piece = slice(start, start + ROWS_A_REQUEST)
                settings = ((module, *predicate), bound, wanted, limit, patience)
                goal = encode_goal("ilp_prove:answers", *settings, raw=pack_rows(inputs[piece], start))
                reply = self._ask(goal, retries=0)
                data.append(reply.data)
                status[piece] = OK
                for row, word in reply.result:
                    status[row] = _STATUS[word]
                loops = sum(word == "limit" for _, word in reply.result)
                patience -= loops
                if call:
                    self._remember(call, loops, reply.cut)
        outputs = 0 if isinstance(wanted, Struct) else predicate.arity - len(bound)
        found = decode_ids(b"".join(data)).reshape(-1, 1 + outputs)
        return Answers(found[:, 0].copy(), found[:, 1:].copy(), status)

    def _remember(self, call: _Call, loops: int, cut: str | None) -> None:
        if cut in _FATAL:  # Each further try would cost a worker.
            self._fatal.add(call)
            self._troubles[call[0]] = _FATAL[cut]
        elif not cut and not self._probing:
            self._loops[call] += loops

    def read_clauses(self, path: str | Path) -> list[Clause]:
        """The clauses of a file, which is read with the background's operators but not run."""
        return _clauses(self.ask("ilp_read", "file_clauses", self._file(path)).result)

    def sees(self, module: str, predicate: Predicate) -> bool:
        """Whether a body in the module can call it. `system` sees only the built-ins and the libraries."""
        return self.call("ilp_inspect", "defined", module, *predicate) == "true"

    def inferences_made(self) -> int:
        """So far. Unlike the time taken, it is the same however busy the machine is."""
        return int(self.ask("ilp_measure", "inferences_made").result)

    def clauses_of(self, predicate: Predicate) -> list[Clause]:
        """The background's clauses for it, in order."""
        return _clauses(self.ask("ilp_inspect", "definition", *predicate).result)

    def parse(self, text: str) -> list[Clause]:
        return _clauses(self.ask("ilp_read", "text_clauses", String(text)).result)

    def directives(self, text: str) -> list[Directive]:
        found = self.ask("ilp_read", "text_directives", String(text)).result
        return [Directive(*each) for each in found]

    def read_term(self, text: str) -> Term:
        return self.read_named(text)[0]

    def read_named(self, text: str) -> tuple[Term, dict[str, Var]]:
        """The one term in the text, and its variables by their names."""
        term, names = self.ask("ilp_read", "text_term", String(text)).result
        return term, dict(pair.args for pair in names)

    def read_facts(self, path: str | Path) -> dict[Predicate, Rows]:
        """The rows of a file that holds only ground facts, repeats included. It is read, not loaded."""
        reply = self.ask("ilp_read", "send_facts", self._file(path))
        flat, predicates = decode_ids(reply.data), [Predicate(name, arity) for name, arity, _ in reply.result]
        # Each fact is its predicate's number, negated, and then its ids.
        starts = (np.flatnonzero(flat == ~number)[:, None] + 1 for number in range(len(predicates)))
        found = zip(predicates, starts, strict=True)
        return {p: Rows(flat[start + np.arange(p.arity)], self.symbols) for p, start in found}

    def _file(self, path: str | Path) -> str:
        file = absolute(path)
        self._session.file_names[file] = str(path)
        return file


def _clauses(found: Any) -> list[Clause]:
    """From `[Names, Head|Goals]` for each, where `Names` has `Name = Variable` for those that have one."""
    clauses = []
    for names, *goals in found:
        head, *body = (Struct(goal) if isinstance(goal, str) else goal for goal in goals)
        named = {variable: name for name, variable in (pair.args for pair in names)}
        clauses.append(Clause(head, tuple(body)).with_names(named).canonical())
    return clauses
