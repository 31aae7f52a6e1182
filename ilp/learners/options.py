"""Settings shared by the learners."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ilp.logic.clauses import Clause
from ilp.logic.terms import Predicate
from ilp.task.bias import Language, Limits

if TYPE_CHECKING:
    from ilp.task.task import Task


@dataclass(frozen=True)
class Options:
    seed: int = 0
    search: Literal["auto", "greedy"] = "auto"
    coverage: Literal["auto", "prolog"] = "auto"
    negation: bool = True
    recursion: bool = True
    limits: Limits = field(default_factory=Limits)
    """Each one that is set overrides the input's own."""
    use: frozenset[Predicate] | None = None
    exclude: frozenset[Predicate] = frozenset()
    start: tuple[Clause, ...] = ()
    """Rules that the user already has. They are kept, and learning covers the rest."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Those of one learner only, such as ID3's `criterion`."""

    def language(self, task: Task) -> Language:
        """The task's complete bias under these options."""
        from ilp.task.inference import infer_language

        return infer_language(
            task, use=self.use, exclude=self.exclude, limits=self.limits, recursion=self.recursion
        )
