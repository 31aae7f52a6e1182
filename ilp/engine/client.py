"""What Python asks of Prolog, always about many rows at once."""

from __future__ import annotations

import contextlib
import itertools
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.engine.knowledge import Knowledge, absolute
from ilp.engine.session import Reply, Session
from ilp.engine.wire import ROWS_A_REQUEST, decode_ids, encode_goal, pack_rows, packed_pieces
from ilp.errors import IlpError
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_atom
from ilp.logic.rows import Ids, Rows, Symbols
from ilp.logic.terms import Predicate, String, Struct, Term

OK, ERROR, LIMIT, NONGROUND = range(4)
FAILED, PROVED, STUCK = range(3)

INFERENCES = 1_000_000
"""The limit on one goal. A background earns `INFERENCES_A_FACT` more for each fact."""
INFERENCES_A_FACT = 5
PROBE_INFERENCES = 20_000
PATIENCE = 8
"""After this many rows of a batch have reached the limit, the rest are given up."""

_MANY = 20_000
"""Fewer rows are not worth preparing ahead."""
_MOST_KEPT = 4
_STATUS = {"error": ERROR, "limit": LIMIT, "nonground": NONGROUND}
_FATAL = {"hung": "hangs", "died": "crashes Prolog"}


class Answers(NamedTuple):
    owner: Ids
    """For each answer, the input row that it belongs to, ascending."""
    outputs: Ids
    """For each answer, the ids at the places that were not bound."""
    status: NDArray[np.int8]
    """For each input row. One that is not OK has no answers."""


class Scratch(str):
    """The name of the module that holds a loaded program. It stands for that program in any request."""

    __slots__ = ()


Program: TypeAlias = "str | Sequence[Clause]"
_Call: TypeAlias = tuple[Predicate, tuple[int, ...]]


class Engine:
    """One background in its own SWI-Prolog process, which starts on first use."""

    def __init__(self, symbols: Symbols, knowledge: Knowledge) -> None:
        self.symbols = symbols
        self._knowledge = knowledge
        self._session = Session(symbols, self._prepare)
        self._notices: list[str] = []
        self._inferences = INFERENCES
        self._programs: dict[str, str] = {}
        self._numbers = itertools.count(1)
        self._ahead: list[Ids] = []
        self._troubles: dict[Predicate, str] = {}
        self._loops: Counter[_Call | None] = Counter()
        self._fatal: set[_Call] = set()
        self._thread_state = threading.local()

    def _prepare(self) -> None:
        self._ahead = []
        self._notices = self._knowledge.load(self._session)
        self._inferences = INFERENCES + INFERENCES_A_FACT * self._session.ask("ilp_kb:fact_count").result
        for goal in self._programs.values():
            self._session.ask(goal)

    def start(self, ahead: Sequence[Ids] = ()) -> None:
        """Start and load the worker without waiting, and send it rows that `prove` will be asked about."""
        threading.Thread(target=self._warm_up, args=(ahead, self._session.closings), daemon=True).start()

    def _warm_up(self, ahead: Sequence[Ids], closings: int) -> None:
        steps: list[Callable[[], object]] = [self._session.open]
        steps += [partial(self._send_ahead, rows) for rows in ahead if len(rows) > _MANY]
        for predicate, rows in self._knowledge.facts.items():
            if len(rows) > _MANY:
                steps.append(partial(self.call, "ilp_facts", "index_facts", *predicate))
        # The next request meets the same error, in a thread that can report it.
        with contextlib.suppress(IlpError, OSError):
            for step in steps:
                with self._session.lock:
                    if self._session.closings == closings:
                        step()

    def _send_ahead(self, rows: Ids) -> None:
        kept = self._ahead
        if self._kept_key(rows) is None and len(kept) < _MOST_KEPT:
            for blocks in packed_pieces(rows):
                self._session.ask(encode_goal("ilp_rows:keep_blocks", len(kept), raw=blocks))
            kept.append(rows)

    def _kept_key(self, rows: Ids) -> int | None:
        return next((key for key, kept in enumerate(self._ahead) if np.array_equal(kept, rows)), None)

    def close(self) -> None:
        """End the worker. A later request starts another."""
        self._session.close()

    @property
    def pid(self) -> int | None:
        """The worker's process id, while there is one."""
        return self._session.pid

    def notices(self) -> Sequence[str]:
        """What the user should know of how the files loaded."""
        self._session.open()
        return self._notices

    def place(self, file: Term, line: Term) -> tuple[str | None, int | None]:
        """A file and line that Prolog reported, ready for an `InputError`."""
        return self._session.place(file, line)

    def troubles(self) -> Mapping[Predicate, str]:
        """The background predicates that have looped, thrown or printed, each with a phrase that says which."""
        return dict(self._troubles)

    @contextlib.contextmanager
    def probing(self) -> Iterator[None]:
        """Calls inside use a small limit and record no troubles."""
        before, self._thread_state.probing = self._probing, True
        try:
            yield
        finally:
            self._thread_state.probing = before

    @property
    def _probing(self) -> bool:
        return getattr(self._thread_state, "probing", False)

    @contextlib.contextmanager
    def until(self, out_of_time: Callable[[], bool]) -> Iterator[None]:
        """Once `out_of_time()`, a long request ends early: its remaining goals count as having hit the limit."""
        before, self._session.out_of_time = self._session.out_of_time, out_of_time
        try:
            yield
        finally:
            self._session.out_of_time = before

    def call(self, module: str, name: str, *args: Term) -> Term:
        """Run `module:name(Args..., Result)` once, from `prolog/<module>.pl`."""
        result: Term = self.ask(module, name, *args).result
        return result

    def ask(self, module: str, name: str, *args: Term, rows: Ids | None = None) -> Reply:
        """`call`, in bulk. `rows` arrives as a last argument, for `ilp_rows:block/2`, and `send_ids/1` fills the reply's data."""
        raw = "" if rows is None else pack_rows(rows)
        return self._ask(encode_goal(f"{format_atom(module)}:{format_atom(name)}", *args, raw=raw))

    def _ask(self, goal: str, retries: int = 2) -> Reply:
        reply = self._session.ask(goal, retries)
        if not self._probing and reply.cut != "hurried":
            for name, arity, text in reply.troubles:
                self._troubles.setdefault(Predicate(name, arity), text.text)
        return reply

    @contextlib.contextmanager
    def program(self, program: Program) -> Iterator[str]:
        """Load `program` into a scratch module that sees the background, and give that module's name."""
        if isinstance(program, Scratch):
            yield program
            return
        module = Scratch(f"ilp_program_{next(self._numbers)}")
        if isinstance(program, str):
            source = Struct("text", (String(program),))
        else:
            source = Struct("clauses", (tuple((clause.head, *clause.body) for clause in program),))
        goal = encode_goal("ilp_program:open_program", module, source)
        with self._session.lock:
            self._session.ask(goal)
            self._programs[module] = goal
        try:
            yield module
        except KeyboardInterrupt:  # Cleaning up would wait for the request that was interrupted.
            del self._programs[module]
            raise
        finally:
            if self._programs.pop(module, None) and self._session.pid:
                self._session.ask(encode_goal("ilp_program:close_program", module))

    def prove(self, program: Program, target: Predicate, rows: Ids) -> NDArray[np.int8]:
        """FAILED, PROVED or STUCK for each row, with `program` in place of any definition of `target`."""
        with self.program(program) as module:
            marks = self.over_rows("ilp_prove", "prove", (module, *target), rows=rows)
        return decode_ids(marks).astype(np.int8)

    def over_rows(self, module: str, name: str, *args: Term, rows: Ids) -> bytes:
        """All that `module:name(Args..., Inferences, Blocks, Done)` sends, run on any number of rows."""
        goal = partial(encode_goal, f"{module}:{name}", *args, self.inferences)
        with self._session.lock:
            kept = self._ahead
            if (key := self._kept_key(rows)) is not None:
                data = self._ask(goal(raw=f"kept({key})")).data
                if self._ahead is kept:  # Or else a new worker has taken over, without the rows.
                    return data
            return b" ".join(self._ask(goal(raw=blocks)).data for blocks in packed_pieces(rows))

    def answers(
        self, predicate: Predicate, bound: tuple[int, ...], inputs: Ids, program: Program | None = None
    ) -> Answers:
        """All distinct answers for each row of `inputs`, which holds ids for the `bound` places.

        The predicate is the background's, a library's or a built-in, or else `program`'s if one is given.
        """
        if program is None:
            return self._answers("user", predicate, bound, inputs, "all")
        with self.program(program) as module:
            return self._answers(module, predicate, bound, inputs, "all")

    def all_answers(self, predicate: Predicate) -> Answers:
        """The answers of one call with nothing bound, under a limit that leaves room for a whole relation."""
        return self._answers("user", predicate, (), np.empty((1, 0), np.int32), "all", scale=50)

    def first_answers(
        self, program: Program, target: Predicate, bound: tuple[int, ...], inputs: Ids
    ) -> Answers:
        """The first answer of `program`, if any, for each row of `inputs`."""
        with self.program(program) as module:
            return self._answers(module, target, bound, inputs, "first")

    def _answers(
        self,
        module: str,
        predicate: Predicate,
        bound: tuple[int, ...],
        inputs: Ids,
        wanted: str,
        scale: int = 1,
    ) -> Answers:
        key = (predicate, bound) if module == "user" else None
        patience = PATIENCE if key else len(inputs)
        status = np.full(len(inputs), LIMIT, np.int8)
        data = []
        for start in range(0, len(inputs), ROWS_A_REQUEST):
            if key in self._fatal or patience <= 0:
                break
            # A call that has often looped gets the small limit, or thousands of batches would each wait for it.
            limit = PROBE_INFERENCES if self._loops[key] >= 2 * PATIENCE else self.inferences * scale
            piece = slice(start, start + ROWS_A_REQUEST)
            settings = ((module, *predicate), bound, wanted, limit, patience)
            reply = self._ask(
                encode_goal("ilp_prove:answers", *settings, raw=pack_rows(inputs[piece], start)), 0
            )
            data.append(reply.data)
            status[piece] = OK
            for row, word in reply.result:
                status[row] = _STATUS[word]
            loops = min(patience, sum(word == "limit" for _, word in reply.result))
            patience -= loops
            if key and reply.cut in _FATAL:  # Each further try would cost a worker.
                self._fatal.add(key)
                self._troubles[predicate] = _FATAL[reply.cut]
            elif key and not reply.cut and not self._probing:
                self._loops[key] += loops
        found = decode_ids(b"".join(data)).reshape(-1, 1 + predicate.arity - len(bound))
        return Answers(found[:, 0].copy(), found[:, 1:].copy(), status)

    @property
    def inferences(self) -> int:
        """The limit on one goal."""
        self._session.open()
        return PROBE_INFERENCES if self._probing else self._inferences

    def read_clauses(self, path: str | Path) -> list[Clause]:
        """The clauses of a file, which is read with the background's operators but not run."""
        return _clauses(self.ask("ilp_read", "file_clauses", self._file(path)).result)

    def parse(self, text: str) -> list[Clause]:
        return _clauses(self.ask("ilp_read", "text_clauses", String(text)).result)

    def read_term(self, text: str) -> Term:
        return self.call("ilp_read", "text_term", String(text))

    def read_facts(self, path: str | Path) -> dict[Predicate, Rows]:
        """The rows of a file that holds only ground facts, repeats included. It is read, not loaded."""
        reply = self.ask("ilp_read", "send_facts", self._file(path))
        flat, predicates = decode_ids(reply.data), [Predicate(name, arity) for name, arity, _ in reply.result]
        # Each fact is its predicate's number, negated, and then its ids.
        return {
            predicate: Rows(
                flat[np.flatnonzero(flat == ~n)[:, None] + 1 + np.arange(predicate.arity)], self.symbols
            )
            for n, predicate in enumerate(predicates)
        }

    def _file(self, path: str | Path) -> str:
        file = absolute(path)
        self._session.file_names[file] = str(path)
        return file


def _clauses(found: Any) -> list[Clause]:
    literals = [[Struct(goal) if isinstance(goal, str) else goal for goal in goals] for goals in found]
    return [Clause(head, tuple(body)).canonical() for head, *body in literals]
