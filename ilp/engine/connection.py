"""A loaded worker: starting it ahead of need, calling our Prolog modules, and scratch programs."""

from __future__ import annotations

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from ilp.engine.functions import FunctionServer, Raised
from ilp.engine.knowledge import Knowledge
from ilp.engine.session import Reply, Session
from ilp.engine.wire import encode_goal, pack_rows, packed_pieces
from ilp.errors import IlpError
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_atom
from ilp.logic.rows import Ids, Symbols
from ilp.logic.terms import Predicate, String, Struct, Term

INFERENCES = 1_000_000
"""The limit on one goal. A background earns `INFERENCES_A_FACT` more for each fact."""
INFERENCES_A_FACT = 5
PROBE_INFERENCES = 20_000

_MANY = 20_000
"""Fewer rows are not worth preparing ahead."""
_MOST_KEPT = 4


class Scratch(str):
    """The name of the module that holds a loaded program. It stands for that program in any request."""

    __slots__ = ()


Source: TypeAlias = "str | Sequence[Clause]"


class Connection:
    """One background in its own SWI-Prolog process, which starts on first use."""

    def __init__(self, symbols: Symbols, knowledge: Knowledge) -> None:
        self.symbols = symbols
        self._knowledge = knowledge
        self.functions = FunctionServer(knowledge.functions)
        self._session = Session(symbols, self._prepare)
        self._notices: list[str] = []
        self._inferences, self._factor = INFERENCES, 1
        self._lasting: list[str] = []
        self._programs: dict[str, str] = {}
        self._finished: list[str] = []
        self._numbers = itertools.count(1)
        self._ahead: dict[int, Ids] = {}
        self._troubles: dict[Predicate, str] = {}
        self._exceptions: dict[Predicate, Raised] = {}
        self._thread_state = threading.local()

    def _prepare(self) -> None:
        self._ahead = {}
        self._notices = self._knowledge.load(self._session, self.functions)
        self._inferences = INFERENCES + INFERENCES_A_FACT * self._session.ask("ilp_kb:fact_count").result
        for goal in (*self._lasting, *self._programs.values()):
            self._session.ask(goal)

    def _repeat_on_restart(self, goal: str) -> None:
        """Have any new worker run `goal` too, since its effect lasts."""
        self._lasting.append(goal)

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
        kept, key = self._ahead, next(self._numbers)
        if self._kept_key(rows) is None and len(kept) < _MOST_KEPT:
            for blocks in packed_pieces(rows):
                self._session.ask(encode_goal("ilp_rows:keep_blocks", key, raw=blocks))
            kept[key] = rows

    def _kept_key(self, rows: Ids) -> int | None:
        return next((key for key, kept in self._ahead.items() if np.array_equal(kept, rows)), None)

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
        """The background predicates that have looped, thrown or printed, each with a phrase for it.

        A Python function that has never returned is among them, even if it was only probed.
        """
        return dict.fromkeys(self.functions.broken(), "raises an exception on every call") | self._troubles

    def exceptions(self) -> Sequence[Raised]:
        """Those of Python functions that caused the troubles."""
        return list((dict(self.functions.broken()) | self._exceptions).values())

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
        """Once `out_of_time()`, a long request ends early: its remaining goals count as limited."""
        before, self._session.out_of_time = self._session.out_of_time, out_of_time
        try:
            yield
        finally:
            self._session.out_of_time = before

    @contextlib.contextmanager
    def allowing(self, factor: int) -> Iterator[None]:
        """Inside, a goal may make so many times the usual inferences."""
        before, self._factor = self._factor, factor
        try:
            yield
        finally:
            self._factor = before

    @property
    def inferences(self) -> int:
        """The limit on one goal."""
        self._session.open()
        return PROBE_INFERENCES if self._probing else self._inferences * self._factor

    def call(self, module: str, name: str, *args: Term) -> Term:
        """Run `module:name(Args..., Result)` once, from `prolog/<module>.pl`."""
        result: Term = self.ask(module, name, *args).result
        return result

    def ask(self, module: str, name: str, *args: Term, rows: Ids | None = None) -> Reply:
        """`call` in bulk: `rows` is a last argument for `block/2`, and `send_ids/1` fills the data."""
        raw = "" if rows is None else pack_rows(rows)
        return self._ask(encode_goal(f"{format_atom(module)}:{format_atom(name)}", *args, raw=raw))

    def _ask(self, goal: str, retries: int = 2) -> Reply:
        before = self.functions.latest
        reply = self._session.ask(goal, retries)
        if not self._probing and reply.cut != "hurried":
            if reply.troubles and (raised := self.functions.latest) and raised is not before:
                self._exceptions.setdefault(raised.predicate, raised)
            for name, arity, text in reply.troubles:
                self._troubles.setdefault(Predicate(name, arity), text.text)
        return reply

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

    @contextlib.contextmanager
    def program(self, program: Source) -> Iterator[str]:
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
            while self._finished:
                self._session.ask(encode_goal("ilp_program:close_program", self._finished.pop()))
            self._session.ask(goal)
            self._programs[module] = goal
        try:
            yield module
        finally:
            # Freeing its tables takes time, and is wasted if no other program follows.
            del self._programs[module]
            self._finished.append(module)
