"""Sequential covering, the outer loop of every rule learner here."""

from collections.abc import Callable
from typing import TypeVar

from ilp.logic.rows import Mask
from ilp.search.events import Run

Rule = TypeVar("Rule")


def cover(remaining: Mask, find: Callable[[Mask], tuple[Rule, Mask] | None], run: Run) -> list[Rule]:
    """While positives remain, `find` a rule for some of them and set aside those that it covers."""
    rules: list[Rule] = []
    while remaining.any() and not run.over:
        found = find(remaining)
        if found is None or not (found[1] & remaining).any():
            break
        rules.append(found[0])
        remaining = remaining & ~found[1]
    return rules
