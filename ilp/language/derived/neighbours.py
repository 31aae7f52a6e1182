"""How many neighbours two arguments of a relation share, and how many only one of them has."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from ilp.language.derived.attributes import TRUE, Aggregate, Cell, Condition, Match
from ilp.language.derived.entities import Field, Route


def neighbour_counts(routes: Sequence[Route]) -> Iterator[Aggregate]:
    """Along the same way from both arguments, or along any single fact from each."""
    ends = [
        Cell(route, field)
        for route in routes
        for field in route[-1].target.arguments
        if field is not route[-1].pairs[0][1] and not field.column.numeric
    ]
    for (place, own), (other_place, other) in permutations(enumerate(ends), 2):
        if _start(own) is _start(other) or not _are_of_one_kind(own, other):
            continue
        is_same_way = _way(own) == _way(other)
        if place < other_place and (is_same_way or len(own.route) == len(other.route) == 1):
            yield Aggregate("count", own.route, None, (Condition(Match(own, other), "=", TRUE),))
        if is_same_way:
            yield Aggregate("count", own.route, None, (Condition(Match(own, other), "missing"),))


def _start(cell: Cell) -> Field:
    return cell.route[0].pairs[0][0]


def _way(cell: Cell) -> tuple[object, ...]:
    """All of it but the argument that it starts from."""
    return cell.route[0].pairs[0][1], cell.route[1:], cell.field


def _are_of_one_kind(own: Cell, other: Cell) -> bool:
    return any(link.pairs == ((own.field, other.field),) for link in own.route[-1].target.links)
