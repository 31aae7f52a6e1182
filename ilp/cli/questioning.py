"""`ilp learn --ask`: questions to standard error, answers from standard input, and a file that keeps them."""

from __future__ import annotations

import argparse
import itertools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from ilp.api.asking import Answered
from ilp.errors import InputError
from ilp.logic.printer import format_term
from ilp.logic.terms import Struct, Term, variables
from ilp.program.answers import POSITIVES_ALONE, Answer
from ilp.report.progress import Console
from ilp.search.shapes import kind
from ilp.task.inference import infer_language
from ilp.task.task import Task
from ilp.work.events import Event

_REPLIES = {"y": True, "yes": True, "n": False, "no": False, "?": None, "": None, "don't know": None}
_STOPS = ("q", "quit")


class AnswerFile:
    """A new file, which is made at the first answer. Each answer is on the disk before the next question."""

    def __init__(self, task: Task, path: Path | None, outputs: Sequence[Path]) -> None:
        """It keeps clear of the run's other `outputs`, which are written later."""
        self._task, self._wanted = task, path
        self._outputs = {each.resolve() for each in outputs}
        self.path: Path | None = None

    def add(self, answer: Answer) -> None:
        try:
            is_new = self.path is None
            self.path = self.path or self._created()
            with self.path.open("a", encoding="utf-8") as file:
                file.write(f"{self._heading() if is_new else ''}{answer}\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", error.filename) from error

    def _created(self) -> Path:
        names = (path for path in self._names() if path.resolve() not in self._outputs)
        while True:
            with suppress(FileExistsError):
                (path := next(names)).touch(exist_ok=False)
                return path

    def _names(self) -> Iterator[Path]:
        stem = re.sub(r"\W+", "_", self._task.target.name)[:60]
        first = self._wanted or Path(f"{stem}_answers.pl")
        yield first
        yield from (first.with_stem(f"{first.stem}{number}") for number in itertools.count(2))

    def _heading(self) -> str:
        task = self._task
        lines = [
            "% Answers to the questions of `ilp learn --ask`. Give this file as a further input.",
            ":- encoding(utf8).",
            ":- multifile pos/1, neg/1.",
            ":- discontiguous pos/1, neg/1.",
        ]
        if task.neg is None:
            lines += ["", "% The task lists no other negatives, and is read as if it listed none."]
            lines += [f":- multifile {POSITIVES_ALONE}.", f"{POSITIVES_ALONE.name}."]
        return "\n".join([*lines, "", ""])


class Questioner:
    """The oracle and the listener of one run. It shows a search's progress, but not over a question."""

    def __init__(self, task: Task, file: AnswerFile, trace: bool) -> None:
        self._task, self._file, self._trace = task, file, trace
        self._showing = ExitStack()
        self._console: Console | None = None
        self._numbers = itertools.count(1)

    def close(self) -> None:
        self._showing.close()
        self._console = None

    def listen(self, event: Event) -> None:
        if isinstance(event, Answered):
            is_first = self._file.path is None
            self._file.add(event.answer)
            if is_first:
                _say(f"   Each answer is saved in {self._file.path}.")
        else:
            self._console = self._console or self._showing.enter_context(
                Console(sys.stderr, trace=self._trace)
            )
            self._console(event)

    def ask(self, goal: str) -> bool | str | None:
        """The user's reply, as an oracle gives it."""
        self.close()
        number = next(self._numbers)
        if number == 1:
            _say(self._instructions())
        while True:
            reply = _read(f"{number}. Is {goal} true? ")
            if reply.lower() in _STOPS:
                raise EOFError
            if reply.lower() in _REPLIES:
                return _REPLIES[reply.lower()]
            if corrected := self._corrected(goal, reply):
                return format_term(corrected)
            _say(f"   That was not understood. {self._instructions()}")

    def _output(self) -> int | None:
        """The place that the target seems to compute, if it is one alone."""
        outputs = infer_language(self._task).head.outputs
        return outputs[0] if len(outputs) == 1 else None

    def _instructions(self) -> str:
        place = self._output()
        value = "" if place is None else f", or = and the right value of argument {place + 1}"
        return f"Answer y or n{value}. Enter skips a question, and q stops."

    def _corrected(self, goal: str, reply: str) -> Struct | None:
        """The goal with the output that the reply gives, if it gives one."""
        place, engine = self._output(), self._task.background.engine
        if place is None:
            return None
        try:
            asked, value = engine.read_term(goal), engine.read_term(reply.removeprefix("="))
        except InputError:
            return None
        if any(variables(value)) or not (reply.startswith("=") or self._is_like_an_output(value, place)):
            return None
        assert isinstance(asked, Struct)
        return Struct(asked.name, (*asked.args[:place], value, *asked.args[place + 1 :]))

    def _is_like_an_output(self, value: Term, place: int) -> bool:
        """A new word is more likely a mistyped yes or no."""
        outputs = [row[place] for row in self._task.pos]
        return value in outputs if isinstance(value, str) else kind(value) in map(kind, outputs)


def without_asking(arguments: Sequence[str], answers: Path | None) -> list[str]:
    """The arguments that would repeat the run from its saved answers."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--ask", action="store_true")
    parser.add_argument("--questions")
    parser.add_argument("--answers")
    return [*parser.parse_known_args(arguments)[1], *([str(answers)] if answers else [])]


def _read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    try:
        line = sys.stdin.readline() if sys.stdin else ""
    except KeyboardInterrupt:
        _say("")
        raise
    if not line or not sys.stdin.isatty():  # Nothing has echoed a line end.
        _say(line.strip())
    if not line:
        raise EOFError
    return line.strip()


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
