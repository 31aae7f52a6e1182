"""Labelled examples with their features, ready for a learner that tests one value at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ilp.language.features.candidates import Survey
from ilp.language.features.kinds import (
    Branching,
    Condition,
    Feature,
    Flag,
    Lookup,
    aggregates_in,
    is_ordered,
    passing,
)
from ilp.language.features.space import Space
from ilp.language.features.values import Reached
from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.sampling import even_sample, later_periods
from ilp.relations.window import Window, spread
from ilp.search.features.offer import offered_features
from ilp.search.features.screening import Future, Screen
from ilp.task.table import FALSE, TRUE, Column
from ilp.work.events import Progress, Run
from ilp.work.meter import SECOND, Meter

MOST_AT_ONCE = 50_000
"""Examples whose features are computed together."""
FEWEST_AT_ONCE = 200
"""Examples that are looked at, however many rows they reach."""
SCREENED = 2_000
"""The examples on which features are chosen."""
SCREENED_ROWS = 200_000
"""The related rows that those may have."""
MOST_ROWS = 2_000_000
"""Related to the examples whose features are computed together."""
REFINING = 1.5 * SECOND
"""For the search for conditions inside aggregates."""


@dataclass(frozen=True)
class FeatureTable:
    space: Space
    examples: Ids
    classes: Ids
    gains: Mapping[Feature, float]
    """The features on offer, the simplest first, each with the bits that it tells of some of the examples."""
    flags: Mapping[Flag, Mask] = field(default_factory=dict)
    """The examples of which each flag holds."""
    groups: NDArray[np.intp] | None = None
    """Examples with the same number are about one thing, and so are held out together."""
    stands_for: Floats | None = None
    """For each example, how many it was drawn from, if they are a sample."""
    times: Floats | None = None
    """Of the examples, if the rules are for later ones."""
    known_from: Floats | None = None
    """The times at which their labels were known, if those are later."""
    targets: Floats | None = None
    """The numbers to predict, if any. The classes are then their ranges."""

    @classmethod
    def of(
        cls,
        space: Space,
        examples: Ids,
        classes: Ids,
        rng: np.random.Generator,
        run: Run,
        refining: float = REFINING,
        times: Floats | None = None,
    ) -> FeatureTable:
        if space.related > 1:
            run.emit(Progress("counting related rows"))
        most = np.clip(SCREENED_ROWS / max(1, space.related), FEWEST_AT_ONCE, SCREENED)
        sample, meter = _screened(classes, times, int(most), rng), Meter(run)
        survey = Survey(space, Window(examples[sample], examples[:0]), meter)
        future = None
        if times is not None:
            periods = later_periods(times[sample])
            future = Future(classes[sample], periods[0] if periods else np.zeros(len(sample), np.bool_))
        gains = offered_features(survey, Screen(classes[sample]), future, meter, refining)
        return cls(space, examples, classes, gains, times=times)

    def __len__(self) -> int:
        return len(self.examples)

    @cached_property
    def capacity(self) -> int:
        """How many examples can have all their features in memory together."""
        return int(np.clip(MOST_ROWS / max(1, self.space.related), FEWEST_AT_ONCE, MOST_AT_ONCE))

    def best(self, most: int) -> list[Feature]:
        """The examples' own columns, and so many of the other features."""
        own = [each for each in self.gains if each in self.space.columns]
        others = (each for each in self.gains if each not in self.space.columns)
        return [*own, *sorted(others, key=lambda each: -self.gains[each])[:most]]

    def values(self, features: Sequence[Feature], places: NDArray[np.integer]) -> Floats:
        """Features by examples, for the examples at those places."""
        values = np.empty((len(features), len(places)))
        by_rows: dict[Branching | None, list[int]] = {}
        for number, feature in enumerate(features):
            if isinstance(feature, Flag) and feature in self.flags:
                values[number] = np.where(self.flags[feature][places], 1, np.nan)
            else:
                by_rows.setdefault(next((each.rows for each in aggregates_in(feature)), None), []).append(
                    number
                )
        for start in range(0, len(places), self.capacity):
            batch = slice(start, start + self.capacity)
            reached = Reached.of(self.space.relations, self.examples[places[batch]], remembers=False)
            for numbers in by_rows.values():
                for number in numbers:
                    values[number, batch] = reached.values(features[number])
                reached.forget()
        return values

    def passing(self, tests: Sequence[Condition]) -> Mask:
        """Tests by examples."""
        values = self.values([test.feature for test in tests], np.arange(len(self)))
        return np.array(
            [passing(row, test.operator, test.value) for test, row in zip(tests, values, strict=True)]
        )

    def columns(self, named: Mapping[str, Feature], places: NDArray[np.integer]) -> Iterator[Column]:
        """The features as the columns of a table."""
        own = self.space.columns
        derived = [each for each in named.values() if each not in own]
        values = dict(zip(derived, self.values(derived, places), strict=True))
        for name, feature in named.items():
            if feature in own:
                yield own[feature].take(self.examples[places, 0])
            elif is_ordered(feature):
                yield Column.of_numbers(name, values[feature])
            else:
                terms = tuple(feature.domain.terms) if isinstance(feature, Lookup) else (FALSE, TRUE)
                codes = np.nan_to_num(values[feature], nan=-1).astype(np.int32)
                yield Column(name, codes, terms, numeric=False).take(np.arange(len(codes)))

    def notes(self, used: Sequence[Feature]) -> Iterator[str]:
        """What users should know of rules with these features."""
        return self.space.notes(used, self.examples[spread(len(self), self.capacity)])


def _screened(classes: Ids, times: Floats | None, most: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """The places of the examples that features are chosen on. For a forecast, these are later ones."""
    places = np.arange(len(classes))
    if times is not None and len(classes) > most:
        known = np.nan_to_num(times, nan=-np.inf)
        places = np.flatnonzero(known >= np.sort(known)[min(len(known) // 2, len(known) - most)])
    return places[even_sample(classes[places], most, rng)]
