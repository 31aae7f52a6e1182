"""Sequential covering, the outer loop of every rule learner here, and tidying up after it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ilp.logic.rows import Mask
from ilp.work.events import Run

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


def without_idle(members: Sequence[Rule], is_idle: Callable[[Rule, list[Rule]], bool]) -> list[Rule]:
    """Each is dropped, the last first, if it `is_idle` beside the others that remain."""
    kept = list(members)
    for each in reversed(members):
        others = [other for other in kept if other is not each]
        if is_idle(each, others):
            kept = others
    return kept
