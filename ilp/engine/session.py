"""Requests to one background's worker: the shared numbering, and recovery when the worker hangs or dies."""

from __future__ import annotations

import contextlib
import linecache
import os
import re
import threading
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from ilp.engine.process import Worker, WorkerDied, take_worker
from ilp.engine.wire import decode_lines, decode_term, encode_terms
from ilp.errors import EngineError, InputError
from ilp.logic.rows import Symbols
from ilp.logic.terms import String, Struct, Term

_POLL_SECONDS = 0.5
_SYMBOLS_A_REQUEST = 50_000


class Reply(NamedTuple):
    result: Any
    """A term, of the shape that the goal's PlDoc gives."""
    data: bytes
    """What the goal sent in bulk."""
    troubles: Any
    """`(name, arity, String)` for each background predicate that misbehaved."""
    cut: str | None = None
    """Why bounded goals were skipped, if any were: "hurried", "hung" or "died"."""


class _Hung(Exception):
    """The bounded goal with this serial number did not end."""


class Session:
    """Runs goals in a worker, one at a time, from any thread. `prepare` loads each new worker."""

    def __init__(self, symbols: Symbols, prepare: Callable[[], None]) -> None:
        self.symbols = symbols
        self.out_of_time: Callable[[], bool] = lambda: False
        self.file_names: dict[str, str] = {}
        """Files as the user named them, by their absolute paths."""
        self.closings = 0
        self._prepare = weakref.WeakMethod(
            prepare
        )  # So that the worker ends as soon as its owner is dropped.
        self._closing = False
        self._lock, self._lock_owner = threading.RLock(), os.getpid()
        self._preparing = False
        self._worker: Worker | None = None
        self._agreed = self._requests = 0
        self._unanswered = False

    @property
    def pid(self) -> int | None:
        return self._worker.pid if self._worker else None

    @property
    def lock(self) -> threading.RLock:
        if self._lock_owner != os.getpid():  # After a fork, no thread is left to release the old one.
            self._lock, self._lock_owner, self._preparing = threading.RLock(), os.getpid(), False
        return self._lock

    def close(self) -> None:
        """End the worker at once, even if another thread is waiting for it."""
        self._closing = True
        self.closings += 1
        self._discard()
        with self.lock:
            self._discard()
            self._closing = False

    def _discard(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def open(self) -> Worker:
        """The worker, loaded and ready for a request."""
        with self.lock:
            if self._worker and self._worker.owner != os.getpid():
                self._discard()
            if self._worker and self._unanswered:
                self._finish_interrupted(self._worker)
            return self._worker or self._start()

    def ask(self, goal: str, retries: int = 2) -> Reply:
        """Run `Module:Goal` with one more argument, for its result.

        If a bounded goal hangs, a new worker repeats the request without it, `retries` times;
        after that, without any from there on.
        """
        skipped: list[int] = []
        cutoff: int | None = None
        cut, deaths = None, 0
        with self.lock:
            while True:
                worker = self.open()
                try:
                    if reply := self._exchange(worker, f"{skipped},{cutoff or 'none'},{goal}"):
                        return reply._replace(cut=cut) if cut else reply
                except _Hung as hung:
                    self._discard()
                    cut = "hung"
                    skipped.append(hung.args[0])
                    cutoff = skipped[-1] if len(skipped) > retries or self.out_of_time() else None
                except WorkerDied:
                    self._discard()
                    if self._preparing or self._closing or cutoff == 1:
                        raise
                    # The first death may have been an earlier goal's doing, or a kill from outside.
                    if (deaths := deaths + 1) > 1:
                        cutoff, cut = 1, "died"

    def _start(self) -> Worker:
        worker = self._worker = take_worker()
        self._agreed, self._unanswered, self._preparing = 0, False, True
        try:
            if prepare := self._prepare():
                prepare()
        except BaseException:
            self._discard()
            raise
        finally:
            self._preparing = False
        return worker

    def _finish_interrupted(self, worker: Worker) -> None:
        """Ctrl-C left a reply unread. Waiting briefly for it is cheaper than loading again."""
        worker.hurry(self._requests)
        with contextlib.suppress(WorkerDied):
            reply = worker.receive(1.0)
            self._unanswered = reply is None or b"\1stalled(" in reply
        if self._unanswered:
            self._discard()

    def _exchange(self, worker: Worker, request: str) -> Reply | None:
        """None if the request must be repeated, since another thread has numbered new terms meanwhile."""
        while len(self.symbols) - self._agreed > _SYMBOLS_A_REQUEST:
            self._round_trip(worker, "[],none,ilp_kb:symbol_count")
        data, lines, outcome, hurried = self._round_trip(worker, request)
        result, troubles = self._result(decode_term(outcome.decode()))
        if lines:
            terms = decode_lines(lines.decode())
            if len(self.symbols) != self._agreed:
                return None
            self.symbols.extend(terms)
            self._agreed += len(terms)
        return Reply(result, data, troubles, "hurried" if hurried else None)

    def _round_trip(self, worker: Worker, request: str) -> tuple[bytes, bytes, bytes, bool]:
        if self._closing:
            raise EngineError("the background was closed")
        new = self.symbols.terms[self._agreed : self._agreed + _SYMBOLS_A_REQUEST]
        self._requests += 1
        text = f"request({self._requests},{self._agreed},{encode_terms(new)},{request}).\n"
        try:
            encoded = text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{text[error.start]!a} is not a Unicode character") from None
        self._unanswered = True
        try:
            worker.send(encoded)
        except KeyboardInterrupt:  # Half a request cannot be taken back.
            self._discard()
            raise
        hurried = False
        while (reply := worker.receive(_POLL_SECONDS)) is None:
            if not self._preparing and self.out_of_time():
                worker.hurry(self._requests)
                hurried = True
        self._agreed += len(new)
        self._unanswered = False
        data, lines, outcome = reply.split(b"\1")
        return data, lines, outcome, hurried

    def _result(self, outcome: Term) -> tuple[Term, Term]:
        match outcome:
            case Struct("ok", (result, troubles)):
                return result, troubles
            case Struct("refused", (String(message), file, line)):
                raise InputError(message + _likely_slip(message, file, line), *self.place(file, line))
            case Struct("stalled", (Struct("goal", (serial,)),)):
                raise _Hung(serial)
            case Struct("stalled", (Struct("directive", (file, line)),)):
                self._discard()
                raise InputError("a directive is still running after 20 seconds", *self.place(file, line))
            case Struct("error", (String(message),)):
                raise EngineError(f"Prolog raised an error: {message}")
        raise EngineError("Prolog's reply holds a term with no Python form, such as a dict")

    def place(self, file: Term, line: Term) -> tuple[str | None, int | None]:
        """Prolog's file and line as the user knows them."""
        number = line if isinstance(line, int) and line > 0 else None
        if not isinstance(file, str) or file == "none":
            return ("<text>" if number else None), number
        if file in self.file_names or os.path.isabs(file):
            return self.file_names.get(file, file), number
        return "<program>", number


def _likely_slip(message: str, file: Term, line: Term) -> str:
    """What Prolog's own words for a syntax error do not tell a newcomer."""
    if message.startswith("syntax error") and isinstance(file, str) and isinstance(line, int):
        linecache.checkcache(file)
        unquoted = re.sub(r"""'[^']*'|"[^"]*"|%.*""", "", linecache.getline(file, line))
        if name := re.search(r"\b([A-Z]\w*)\(", unquoted):
            return f": a predicate's name starts with a small letter or is in quotes, unlike {name[1]}"
    return ""
