"""The events that a `listener` gets, under their public name."""

from ilp.work.events import Candidate, ClauseFound, Event, Notice, Progress, Step

__all__ = ["Candidate", "ClauseFound", "Event", "Notice", "Progress", "Step"]
