"""What each type is for: naming an example, measuring, or classifying."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from ilp.logic.rows import Ids, among, distinct_rows
from ilp.logic.terms import Term
from ilp.task.bias import Marker, Mode
from ilp.task.inference.columns import COMPOUND, FLOAT, LIST, UNKNOWN, Listing, Values
from ilp.task.inference.types import Types

MANY = 8
"""Fewer values than this say too little about how a column is used."""
NEGATIVES_LOOKED_AT = 10_000


@dataclass
class Roles:
    types: Types
    head: Mode
    examples: Listing
    positives: Ids
    negatives: Ids | None
    modes: Sequence[Mode]
    tables: Sequence[tuple[Mode, Listing]]
    """Each mode whose answers are all known, with them."""

    @cached_property
    def keys(self) -> frozenset[str]:
        """The subject's type, if the background describes each of its values apart from the others."""
        name, values = str(self.head.types[self.types.subject]), self.examples.columns[self.types.subject]
        if self._is_linked(name) or values.shapes or (values.all_numbers and not self._names_things(name)):
            return frozenset()
        described = [(mode, table) for mode, table in self.tables if name in mode.types]
        if any(len(mode.types) > 1 and mode.types[0] != name for mode, _ in described):
            return frozenset()
        for mode, table in described:
            if any(self._joins_examples(str(mode.types[p]), table, p) for p in range(1, len(mode.types))):
                return frozenset()
        return frozenset([name] if described else [])

    @cached_property
    def numeric(self) -> frozenset[str]:
        return frozenset(
            name
            for name, values in self.types.values.items()
            if len(values.numbers) > max(2, len(values) * 2 / 3) and not self._names_things(name)
        )

    def constants(self) -> dict[str, tuple[Term, ...] | None]:
        found: dict[str, tuple[Term, ...] | None] = {}
        for name, values in self.types.values.items():
            if values.shapes and len(values.by_kind[COMPOUND]) == len(values):
                if LIST in values.shapes:
                    found[name] = ((),)
                elif name not in self.head.types:
                    found[name] = None
            elif self._is_category(name, values):
                unknown = (values.ids == values.lexicon.unknown).any()
                found[name] = tuple(term for term in values.terms if term != UNKNOWN) if unknown else None
        return found

    def directed_head(self) -> Mode:
        """The head with a direction for each place: an output where the positives show a function."""
        markers = self.head.markers
        loose = [place for place, marker in enumerate(markers) if marker == "?"]
        if "-" in markers or len(markers) < 2 or not loose:
            output = None
        else:
            lists = [bool(column.shapes) for column in self.examples.columns]
            loose.sort(
                key=lambda place: (not self._is_varied(place), lists[place] and sum(lists) == 1, -place)
            )
            output = next((place for place in loose if self._is_output(place, place == loose[0])), None)
        directed: list[Marker] = [
            m if m != "?" else "-" if p == output else "+" for p, m in enumerate(markers)
        ]
        return replace(self.head, markers=tuple(directed))

    def _is_varied(self, place: int) -> bool:
        """Whether most negatives differ from a positive at this place alone, as wrong answers do."""
        if self.negatives is None or not len(self.negatives):
            return False
        some = self.negatives[:: len(self.negatives) // NEGATIVES_LOOKED_AT + 1]
        wrong, right = (np.delete(rows, place, axis=1) for rows in (some, self.positives))
        return bool(among(wrong, right).mean() > 1 / 2)

    def _is_output(self, place: int, usual: bool) -> bool:
        inputs = [column for other, column in enumerate(self.examples.columns) if other != place]
        count = len(self.positives)
        names = [str(name) for other, name in enumerate(self.head.types) if other != place]
        space = prod(len(self.types.values[name]) for name in names)
        # Inputs drawn from an endless type never repeat; from a small one they must have had the chance to.
        listed = {name for mode, _ in self.tables for name in mode.types} - self.numeric
        endless = any(column.shapes for column in inputs) or listed.isdisjoint(names)
        if self.head.types[place] in self.keys or not (
            (endless and usual) or count * (count - 1) >= 6 * space
        ):
            return False
        return count <= space and len(distinct_rows(np.delete(self.positives, place, axis=1))) == count

    def _joins_examples(self, name: str, table: Listing, place: int) -> bool:
        """Whether this column holds things that examples share, as authors do papers or people towns."""
        column = table.columns[place]
        if len(column) < MANY or (len(column.numbers) and name not in self.types.identifiers):
            return False
        owners = len(distinct_rows(table.rows[:, [0, place]])) / len(column)
        if not self.examples.columns[self.types.subject].all_integers:
            return owners > 1
        # Numbered states of a game share its moves and squares, but each of those with many others.
        return name not in self.head.types and 1 < owners < min(MANY, len(table.columns[0]) / 2)

    def _is_linked(self, name: str) -> bool:
        """Whether something relates two of its values. A rule that only tests may hold of none."""
        listed = [mode for mode, _ in self.tables]
        modes = (self.head, *listed, *(mode for mode in self.modes if mode.outputs))
        return any(mode.types.count(name) > 1 for mode in modes)

    def _names_things(self, name: str) -> bool:
        """An identifier of the examples, or of parts that each have one row that lists them."""
        if name in self.types.identifiers:
            return True
        values = self.types.values[name]
        if len(values.by_kind[FLOAT]) or (values.all_numbers and len(values) < 0.9 * np.ptp(values.numbers)):
            return False
        listed = (
            column
            for mode, table in self.tables
            if len(mode.types) > 1 and mode.types.count(name) == 1
            for other, column in zip(mode.types[1:], table.columns[1:], strict=True)
            if other == name
        )
        return any(len(column.cells) == len(column) >= max(MANY, 0.9 * len(values)) for column in listed)

    def _is_category(self, name: str, values: Values) -> bool:
        if not len(values) or name in self.keys or self._names_things(name):
            return False
        if values.all_numbers:
            return len(values.by_kind[FLOAT]) == 0 or len(values) <= 2 * MANY
        if name not in self.head.types or self.keys or values.within(self.types.items) >= 0.5:
            return True
        # A value in the head would single out examples, unless many of them share each one.
        is_subject = name == self.head.types[self.types.subject]
        return not self._is_linked(name) and not is_subject and len(self.positives) >= 2 * len(values)
