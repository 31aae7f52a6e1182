"""What a user sees on standard error during a run: one live status line on a terminal, and the trace."""

from __future__ import annotations

import os
import threading
import time
from typing import TextIO

from ilp.report.trace import trace_lines
from ilp.work.events import ClauseFound, Event, Progress

_QUIET_SECONDS = 1.0  # short runs show nothing
_REDRAW_SECONDS = 0.2
_ERASE = "\r\x1b[K"


class Console:
    """A context manager, and a listener for `ilp.learn`."""

    def __init__(self, stream: TextIO, *, trace: bool = False) -> None:
        self._stream, self._trace = stream, trace
        self._started = time.monotonic()
        self._status, self._found = "Reading the input", ""
        self._lock, self._done = threading.Lock(), threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)
        self._drawn = False

    def __enter__(self) -> Console:
        if self._stream.isatty() and os.environ.get("TERM") != "dumb":
            self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._print([])

    def __call__(self, event: Event) -> None:
        if isinstance(event, Progress):
            self._status = event.message
        elif isinstance(event, ClauseFound):
            self._found = f" ({event.remaining:,} positives left)"
        if self._trace:
            self._print(list(trace_lines(event)))

    def _print(self, lines: list[str]) -> None:
        with self._lock:
            self._stream.write(_ERASE * self._drawn + "".join(line + "\n" for line in lines))
            self._stream.flush()
            self._drawn = False

    def _tick(self) -> None:
        self._done.wait(_QUIET_SECONDS)
        while not self._done.wait(_REDRAW_SECONDS):
            line = f"{time.monotonic() - self._started:4.0f} s  {self._status}{self._found}"
            width = os.get_terminal_size(self._stream.fileno()).columns or 80
            with self._lock:
                if not self._done.is_set():
                    self._stream.write(_ERASE + line.splitlines()[0][: width - 1])
                    self._stream.flush()
                    self._drawn = True
