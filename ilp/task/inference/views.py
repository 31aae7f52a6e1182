"""Hidden predicates for what the data packs into one place: a term's arguments, and a table's attributes."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import distinct_rows
from ilp.logic.terms import CONS, Predicate, Struct, Term, Var
from ilp.task.bias import Marker, Mode
from ilp.task.flat_modes import flat_mode
from ilp.task.inference.columns import ATOM, Listing, Values

MOST_FUNCTORS = 12
"""In one column. With more, they are names rather than shapes."""
MOST_ATTRIBUTES = 48
FEWEST_THINGS = 8
"""That an attribute describes, on average. Fewer have unlike values by chance."""


class Attribute(NamedTuple):
    """One attribute of a table such as `has(Thing, Attribute, Value)`."""

    mode: Mode
    listing: Listing
    mixed: Values
    """The table's column of values, which has those of all its attributes."""


def pattern_modes(listings: Sequence[Listing]) -> list[Mode]:
    """A mode that takes a term apart, as `+T = move(-X, -Y)`, for each functor in the data."""
    columns = [
        column
        for listing in listings
        for column in listing.columns
        if 0 < len(column.shapes) <= MOST_FUNCTORS
    ]
    functors = (shape for column in columns for shape in column.shapes if isinstance(shape, Predicate))
    modes = []
    for name, arity in dict.fromkeys(functors):
        if name != CONS and arity:
            goal = Struct("=", (Var(0), Struct(name, tuple(map(Var, range(1, arity + 1))))))
            markers: list[Marker] = ["+"]
            markers += ["-"] * arity
            modes.append(flat_mode(goal, [(marker, None) for marker in markers], None))
    return modes


def attributes(table: Listing) -> list[Attribute]:
    """The attributes of a table whose values are of a different kind for each. Most tables have none."""
    if len(table.columns) == 3:
        for thing, name, value in permutations(range(3)):
            names = table.columns[name]
            if 2 <= len(names.by_kind[ATOM]) == len(names) <= MOST_ATTRIBUTES:
                found = list(_split(table, thing, name, value))
                if _are_unlike(table, thing, [each.listing for each in found]):
                    return found
    return []


def _split(table: Listing, thing: int, name: int, value: int) -> Iterator[Attribute]:
    lexicon = table.columns[name].lexicon
    for number, term in zip(table.columns[name].ids.tolist(), table.columns[name].terms, strict=True):
        args: dict[int, Term] = {thing: Var(0), name: term, value: Var(1)}
        goal = Struct(table.predicate.name, tuple(args[place] for place in range(3)))
        mode = flat_mode(goal, [("?", None), ("?", None)], None)
        rows = table.rows[table.rows[:, name] == number][:, [thing, value]]
        yield Attribute(
            mode, Listing.of(mode.predicate, np.ascontiguousarray(rows), lexicon), table.columns[value]
        )


def _are_unlike(table: Listing, thing: int, listings: Sequence[Listing]) -> bool:
    """Whether they describe the same things, and most pairs of them have no value in common."""
    described = sum(len(distinct_rows(listing.rows[:, :1])) for listing in listings)
    things = len(table.columns[thing])
    if described < max(1.5 * things, len(listings) * max(FEWEST_THINGS, things / 4)):
        return False
    values = [listing.columns[1] for listing in listings]
    if all(len(column) == len(column.cells) for column in values):  # They only name the thing's parts.
        return False
    overlaps = [bool(one.shared(other)) for one, other in combinations(values, 2)]
    return 2 * sum(overlaps) < len(overlaps)
