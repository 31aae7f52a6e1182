"""A user's own query, with its answers as Python values."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import Any

from ilp.engine.client import Engine
from ilp.errors import IlpError, InputError
from ilp.logic.terms import String, Struct, substitute, to_python, to_term

GOALS = 10
"""A query may do the work of so many goals of a search."""


def solutions(
    engine: Engine, module: str, goal: str, given: Mapping[str, object], limit: int | None
) -> list[dict[str, Any]]:
    """For each distinct answer, in Prolog's order, the value of each variable that is not `given`."""
    if not isinstance(goal, str):
        raise InputError(f"a goal must be Prolog text, not a {type(goal).__name__}")
    if limit is not None and not (isinstance(limit, numbers.Integral) and limit > 0):
        raise InputError(f"limit must be a whole number above 0, not {limit!r}")
    term, named = engine.read_named(goal.strip().removeprefix("?-"))
    if not isinstance(term, str | Struct):
        raise InputError(f"{goal} is not a goal")
    if unknown := [name for name in given if name not in named]:
        raise InputError(f"the goal has no variable {unknown[0]}")
    term = substitute(term, {named[name]: to_term(value) for name, value in given.items()})
    asked = {name: each for name, each in named.items() if name not in given and not name.startswith("_")}
    most, inferences = "infinite" if limit is None else int(limit), engine.inferences * GOALS
    before = engine.functions.latest
    match engine.call("ilp_solutions", "solutions", module, tuple(asked.values()), term, most, inferences):
        case Struct("found", (tuple(rows),)):
            return [dict(zip(asked, to_python(row), strict=True)) for row in rows]
        case Struct("error", (String(text),)):
            if (raised := engine.functions.latest) and raised is not before:
                raise IlpError(str(raised)) from raised.error
            raise InputError(f"{goal} throws an error: {text}")
    raise InputError(f"{goal} loops or has endless answers; limit=N stops at the first N")
