"""One worker process and the bytes that pass to and from it. Imports nothing heavy."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable

from ilp.errors import EngineError

_HERE = os.path.dirname(os.path.abspath(__file__))
_INSTALLED = os.path.join(os.path.dirname(_HERE), "prolog")
PROLOG_DIRECTORY = (
    _INSTALLED
    if os.path.isdir(_INSTALLED)
    else os.path.join(os.path.dirname(os.path.dirname(_HERE)), "prolog")
)
"""Inside the package when installed, beside it in a checkout."""

_END = b"\0"
_spares: list["Worker"] = []


class WorkerDied(EngineError):
    """The worker ended without a reply."""


class Worker:
    """A running worker. It ends when stopped, when collected, and when this process does."""

    def __init__(self) -> None:
        server = os.path.join(PROLOG_DIRECTORY, "ilp_server.pl")
        (their_input, self._requests), (self._replies, their_output) = os.pipe(), os.pipe()
        (their_control, self._control), (self._errors, their_errors) = os.pipe(), os.pipe()
        (self._calls, their_calls), (their_results, self._results) = os.pipe(), os.pipe()
        self.function_files = (f"/dev/fd/{their_calls}", f"/dev/fd/{their_results}")
        """Where the worker writes its calls of Python functions, and reads their results."""
        self.owner = os.getpid()
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                os.path.join(_HERE, "worker.py"),
                server,
                str(self.owner),
                str(their_control),
            ],
            pass_fds=[their_control, their_calls, their_results],
            stdin=their_input,
            stdout=their_output,
            stderr=their_errors,
            env=os.environ | {"LC_ALL": "C.UTF-8"},  # Prolog decodes file names by the locale.
            start_new_session=True,  # Ctrl-C at the terminal must not reach it.
        )
        for pipe in (their_input, their_output, their_control, their_errors, their_calls, their_results):
            os.close(pipe)
        self.stop = weakref.finalize(self, _stop, self._process, self.owner)
        # The pipes outlive `stop`, since another thread may be waiting on them.
        ours = (self._requests, self._replies, self._control, self._errors, self._calls, self._results)
        weakref.finalize(self, _close, *ours).atexit = False
        self._parts = [b""]
        self._ready = select.poll()
        self._ready.register(self._replies, select.POLLIN)
        self._ready.register(self._calls, select.POLLIN)
        self._call = b""
        self.answer: Callable[[bytes], bytes] | None = None
        """Gives the result for a call of a Python function."""

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, request: bytes) -> None:
        self._write(self._requests, request)

    def _write(self, pipe: int, text: bytes) -> None:
        rest = memoryview(text)
        try:
            while rest:
                rest = rest[os.write(pipe, rest) :]
        except BrokenPipeError:
            raise self._death() from None

    def hurry(self, request: int) -> None:
        """Have the worker skip the remaining bounded goals of that request."""
        with contextlib.suppress(BrokenPipeError):
            os.write(self._control, b"%d\n" % request)

    def receive(self, seconds: float) -> bytes | None:
        """The next reply, or None if it is not complete after about that long."""
        deadline = time.monotonic() + seconds
        while not self._parts[-1].endswith(_END):
            left = deadline - time.monotonic()
            if left < 0 or not (ready := dict(self._ready.poll(left * 1000))):
                return None
            if self._replies not in ready:
                self._serve_calls()
                continue
            self._parts.append(os.read(self._replies, 1 << 16))
            if not self._parts[-1]:
                raise self._death()
        parts, self._parts = self._parts, [b""]
        return b"".join(parts)[:-1]

    def _serve_calls(self) -> None:
        *calls, self._call = (self._call + os.read(self._calls, 1 << 16)).split(b"\n")
        for call in calls:
            assert self.answer
            self._write(self._results, self.answer(call))

    def _death(self) -> WorkerDied:
        said = os.read(self._errors, 1 << 16).decode(errors="replace").strip()
        if said:  # Only a worker that is still starting has a standard error.
            raise EngineError(
                f"SWI-Prolog did not start ({said.splitlines()[-1].strip()}). "
                "Install it so that `swipl` runs; `ilp doctor` says what is wrong."
            )
        return WorkerDied(f"SWI-Prolog ended with status {self._process.wait()}")


def _stop(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if (
        os.getpid() == owner and process.returncode is None
    ):  # A forked child leaves its parent's worker alone.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # With whatever the background has started.
        process.wait()


def _close(*pipes: int) -> None:
    for pipe in pipes:
        os.close(pipe)


def keep_spare() -> None:
    if not _spares:
        _spares.append(Worker())


def take_worker() -> Worker:
    with contextlib.suppress(IndexError):
        if (spare := _spares.pop()).owner == os.getpid():
            return spare
    return Worker()
