"""A search's events, sorted into the story of each clause."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import isclose

from ilp.search.gain import foil_gain
from ilp.work.events import Candidate, ClauseFound, Step


@dataclass(frozen=True)
class Story:
    steps: tuple[Step, ...]
    found: ClauseFound | None

    @property
    def path(self) -> list[tuple[int, int]]:
        """The positives and negatives covered at the start and after each step."""
        chosen = (step.candidates[0] for step in self.steps if step.candidates)
        return [(self.steps[0].pos, self.steps[0].neg), *((each.pos, each.neg) for each in chosen)]

    @property
    def pruned(self) -> bool:
        """Whether the clause that was kept is shorter than the one that was grown."""
        grown = self.steps[-1].candidates
        return self.found is not None and bool(grown) and self.found.clause.size < grown[0].clause.size


def stories(events: Iterable[object]) -> list[Story]:
    told, steps = [], list[Step]()
    for event in events:
        if isinstance(event, Step):
            if steps and not event.clause.body and event.clause.canonical() == steps[0].clause.canonical():
                told.append(Story(tuple(steps), None))
                steps = []
            steps.append(event)
        elif isinstance(event, ClauseFound) and steps:
            told.append(Story(tuple(steps), event))
            steps = []
    if steps:
        told.append(Story(tuple(steps), None))
    return told


def follows_formula(step: Step, candidate: Candidate) -> bool:
    """Whether the gain shown is the textbook's for the counts shown."""
    expected = float(foil_gain(candidate.pos, candidate.neg, step.pos, step.neg))
    return candidate.pos > 0 and isclose(candidate.gain, expected, abs_tol=0.005)
