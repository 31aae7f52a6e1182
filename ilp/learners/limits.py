"""Hold finished clauses to the user's limits, and remember which limits stood in the way."""

from collections.abc import Iterable

from ilp.logic.clauses import variable_depths
from ilp.logic.terms import Struct, Var
from ilp.phrases import flag
from ilp.task.bias import Limits


class LimitCheck:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._met: set[str] = set()

    def allow(self, **measures: float) -> bool:
        """Whether each measure is within the limit of its name."""
        broken = self._limits.broken(**measures)
        self._met.update(broken)
        return not broken

    def notes(self) -> list[str]:
        return [
            f"The limit {flag(name)} {getattr(self._limits, name)} ruled out some clauses."
            for name in sorted(self._met)
        ]


def depth(body: Iterable[Struct], inputs: Iterable[Var]) -> int:
    """The most literals between a variable and the head."""
    return max(variable_depths(body, inputs).values(), default=0)
