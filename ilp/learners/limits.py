"""Hold finished clauses to the user's limits, and remember which limits stood in the way."""

from collections.abc import Iterable

from ilp.logic.terms import Struct, Var, variables
from ilp.task.bias import Limits


class LimitCheck:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._met: set[str] = set()

    def allow(self, **measures: float) -> bool:
        """Whether each measure is within the limit of its name."""
        broken = {
            name
            for name, value in measures.items()
            if (limit := getattr(self._limits, name)) is not None
            if (value > limit if name.startswith("max") else value < limit)
        }
        self._met |= broken
        return not broken

    def notes(self) -> list[str]:
        return [
            f"The limit --{name.replace('_', '-')} {getattr(self._limits, name)} ruled out some clauses."
            for name in sorted(self._met)
        ]


def depth(body: Iterable[Struct], inputs: Iterable[Var]) -> int:
    """The most literals between a variable and the head."""
    depths = dict.fromkeys(inputs, 0)
    for literal in body:
        level = 1 + max((depths.get(variable, 0) for variable in variables(literal)), default=0)
        depths = dict.fromkeys(variables(literal), level) | depths
    return max(depths.values(), default=0)
