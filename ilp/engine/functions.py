"""Python functions as background predicates. Prolog calls back into this process for each answer."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any, NamedTuple

from ilp.engine.wire import decode_term
from ilp.errors import InputError
from ilp.logic.printer import format_term
from ilp.logic.terms import Predicate, String, Struct, Term, to_python, to_term


class Function(NamedTuple):
    code: Callable[..., Any]
    inputs: int
    """It is a test if these are all the predicate's arguments, and else its result is the last."""

    @classmethod
    def of(cls, predicate: Predicate, code: object) -> Function:
        if not callable(code):
            raise InputError(f"functions: {predicate} must be a Python function, not {code!r}")
        fitting = [
            count for count in (predicate.arity - 1, predicate.arity) if count >= 0 and _takes(code, count)
        ]
        if not fitting:
            raise InputError(
                f"functions: the function for {predicate} must take all its arguments and return a bool, "
                "or take all but the last and return that"
            )
        return cls(code, fitting[0])

    def answers(self, inputs: tuple[Term, ...], is_test: bool) -> tuple[tuple[Term, ...], ...]:
        """The outputs of each answer. None is no answer, and a set or an iterator has several."""
        result = self.code(*map(to_python, inputs))
        if is_test:
            return ((),) if result else ()
        if isinstance(result, Set):
            result = iter(sorted(result, key=repr))  # Its order differs from run to run.
        values = result if isinstance(result, Iterator) else [] if result is None else [result]
        return tuple((to_term(value),) for value in values)


def _takes(code: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(code).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # Some built-ins do not tell.
        return True
    return True


class Raised(NamedTuple):
    predicate: Predicate
    goal: Struct
    """The call, with only the arguments that the function got."""
    error: Exception

    def __str__(self) -> str:
        """The call, and the traceback from the function's own frame on."""
        frames = self.error.__traceback__
        while frames and frames.tb_next and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        lines = traceback.format_exception(type(self.error), self.error, frames)
        return f"{self.goal} raised an exception:\n{''.join(lines).rstrip()}"


class FunctionServer:
    """Answers a worker's calls, and remembers how they went."""

    def __init__(self, functions: Mapping[Predicate, Function]) -> None:
        self._functions = functions
        self.latest: Raised | None = None
        self._first: dict[Predicate, Raised] = {}
        self._answered: set[Predicate] = set()

    def broken(self) -> Mapping[Predicate, Raised]:
        """The functions that have raised an exception on every call, each with its first."""
        return {predicate: each for predicate, each in self._first.items() if predicate not in self._answered}

    def result(self, call: bytes) -> bytes:
        """The reply to one line from `ilp_python`."""
        match decode_term(call.decode()):
            case (serial, str(name), int(arity), tuple(inputs)):
                return f"{serial}-{format_term(self._outcome(Predicate(name, arity), inputs))}.\n".encode()
        raise AssertionError(f"not a call: {call!r}")

    def _outcome(self, predicate: Predicate, inputs: tuple[Term, ...]) -> Term:
        function = self._functions[predicate]
        try:
            answers = function.answers(inputs, is_test=function.inputs == predicate.arity)
        except Exception as error:  # It is the user's own code, so it may raise anything.
            self.latest = Raised(predicate, Struct(predicate.name, inputs), error)
            self._first.setdefault(predicate, self.latest)
            return Struct("raised", (String(f"{type(error).__name__}: {error}"),))
        self._answered.add(predicate)
        return Struct("answers", (answers,))
