"""The variables of the clauses under construction, each named after how it is made."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from ilp.language.calls import Call
from ilp.logic.terms import Struct, Var
from ilp.task.bias import Mode


@dataclass(frozen=True, eq=False, slots=True)
class Variable:
    var: Var
    type: str
    sources: int
    """A bit for each argument of the head that it derives from."""
    determinate: bool = True
    """It has at most one value for an example, so all parts of a clause can share it."""
    recursive: bool = False
    negatable: bool = True
    depth: int = 0
    literal: Struct | None = None
    inputs: tuple[Variable, ...] = ()


class Variables:
    """Asking twice for the same call on the same inputs gives the same variables."""

    def __init__(self, head: Mode, partial: Collection[object]) -> None:
        self._all = [Variable(Var(place), str(kind), 1 << place) for place, kind in enumerate(head.types)]
        self.head = tuple(self._all)
        self._partial = partial
        self._made: dict[object, tuple[Struct, tuple[Variable, ...]]] = {}
        self._copies: dict[tuple[Var, object], Var] = {}

    def __getitem__(self, var: Var) -> Variable:
        return self._all[var.id]

    def apply(
        self, call: Call, inputs: Sequence[Variable], taken: Collection[Var] | None = None
    ) -> tuple[Struct, tuple[Variable, ...]]:
        """The literal and its new variables. They avoid `taken`, which is None for a function."""
        inputs, attempt = tuple(inputs), None if taken is None else 0
        while True:
            key = (call.mode.predicate, call.inputs, call.outputs, call.constants, inputs, attempt)
            if key not in self._made:
                self._made[key] = self._make(call, inputs, functional=taken is None)
            made = self._made[key]
            if attempt is None or not taken or not made[1] or made[1][0].var not in taken:
                return made
            attempt += 1

    def copy(self, var: Var, tag: object) -> Var:
        """A variable like `var`, apart from it."""
        if (var, tag) not in self._copies:
            self._copies[var, tag] = fresh = Var(len(self._all))
            self._all.append(replace(self[var], var=fresh, determinate=False, literal=None, inputs=()))
        return self._copies[var, tag]

    def _make(
        self, call: Call, inputs: tuple[Variable, ...], functional: bool
    ) -> tuple[Struct, tuple[Variable, ...]]:
        names = [Var(len(self._all) + number) for number in range(len(call.outputs))]
        literal = call.literal([each.var for each in inputs], names)
        sources = 0
        for each in inputs:
            sources |= each.sources
        determinate = functional and all(each.determinate for each in inputs)
        recursive = call.recursive or any(each.recursive for each in inputs)
        negatable = call.mode.predicate not in self._partial and all(each.negatable for each in inputs)
        depth = 1 + max((each.depth for each in inputs), default=0)
        shared = (sources, determinate, recursive, negatable and not recursive, depth, literal, inputs)
        outputs = tuple(
            Variable(name, str(call.mode.types[place]), *shared)
            for name, place in zip(names, call.outputs, strict=True)
        )
        self._all += outputs
        return literal, outputs


def support(wanted: Iterable[Variable], bound: Collection[Var]) -> tuple[Struct, ...]:
    """The literals that make `wanted` from the variables already `bound`, in running order."""
    literals: dict[Struct, None] = {}
    for variable in wanted:
        if variable.literal is not None and variable.var not in bound:
            literals.update(dict.fromkeys((*support(variable.inputs, bound), variable.literal)))
    return tuple(literals)
