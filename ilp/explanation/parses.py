"""Why a learned parser gives a tree: the control rule behind each reduction, up to the first that differs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ilp.engine.client import Engine
from ilp.errors import InputError
from ilp.learners.chill.derivations import BELOW, CONTROL, NOTHING, Situation, choices, derivation
from ilp.logic.goals import conjuncts
from ilp.logic.printer import format_term
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.program.program import Program
from ilp.task.kind import Kind


class ParseStep(NamedTuple):
    text: str
    rule: int | None
    """None where the parser does not take this step."""
    tests: tuple[Struct, ...] = ()


def control_predicate(program: Program) -> Predicate | None:
    """Of a parser, its control rules."""
    found = (each for each in program.calls if each.name.endswith(f"_{CONTROL}") and each.arity == 6)
    return next(found, None) if program.kind is Kind.FUNCTION else None


def parse_steps(engine: Engine, module: str, control: Predicate, goal: Struct) -> list[ParseStep]:
    """The parser's reductions. If the goal gives another tree, they end with the step that it needed."""
    words, wanted = goal.args
    if not isinstance(words, tuple) or any(variables(words)):
        return []
    found = engine.first_answers(module, goal.predicate, (0,), engine.symbols.intern_all([words])[None])
    if not len(found.owner):
        return []
    (tree,) = Rows(found.outputs, engine.symbols)[0]
    try:
        own = list(_choices(words, tree))
        right = own if any(variables(wanted)) else list(_choices(words, wanted))
    except InputError:  # It is no tree of these words.
        return []
    steps = []
    for (situation, functor), (_, needed) in zip(own, right, strict=False):
        if functor is not None:
            steps.append(_step(engine, module, control, situation, functor))
        if functor != needed:
            instead = "no reduction here" if needed is None else _reduction(situation, needed)
            return [*steps, ParseStep(f"the goal needs {instead}", None)]
    return steps


def _choices(words: tuple[Term, ...], tree: Term) -> Iterator[tuple[Situation, Term | None]]:
    return choices(words, derivation(words, tree), range(1, len(words) + 1))


def _step(engine: Engine, module: str, control: Predicate, situation: Situation, functor: Term) -> ParseStep:
    first, second, last, *around = situation.items
    args = (functor, situation.arity, tuple(around[:BELOW]), (first, second), last, tuple(around[BELOW:]))
    fired: Any = engine.call("ilp_explain", "fired", module, Struct(control.name, args))
    number, _, body = fired[0].args if fired else (0, None, "true")
    return ParseStep(_reduction(situation, functor), number, () if body == "true" else conjuncts(body))


def _reduction(situation: Situation, functor: Term) -> str:
    first, second, last, _, _, following, *_ = situation.items
    children = [first, second][: situation.arity - 1] + [Var(0)] * (situation.arity - 3) + [last]
    shown = ", ".join(format_term(each, {Var(0): "_"}) for each in children)
    place = "at the end" if following == NOTHING else f"before {format_term(following)}"
    return f"{format_term(functor)} from {shown}, {place}"
