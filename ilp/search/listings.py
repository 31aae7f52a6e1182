"""Targets whose positives are the items of lists, as in `out(List,Place,Value)`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from ilp.logic.rows import Rows, distinct_rows
from ilp.logic.terms import Row, Term
from ilp.task.task import Task

MOST_FACTS = 20_000


class Listing(NamedTuple):
    """The target as the items of a list for each of its inputs."""

    outputs: tuple[int, int]
    """The target's places that hold an item's place and its value."""
    first: int
    lists: dict[Row, tuple[Term, ...]]


def listings(task: Task) -> Iterator[Listing]:
    """Each way to read the positives as lists with no gaps. An input that has only negatives gets `[]`."""
    if task.target.arity < 3 or len(task.pos) > MOST_FACTS:
        return
    for order, value in permutations(range(task.target.arity), 2):
        if not task.is_functional((value,)) or type(task.pos[0][order]) is not int:
            continue
        inputs = [place for place in range(task.target.arity) if place not in (order, value)]
        lists = by_key([(tuple(row[p] for p in inputs), row[order], row[value]) for row in task.pos])
        first = min((place for items in lists.values() for place in items), default=None)
        if first in (0, 1) and all(max(items) - first + 1 == len(items) for items in lists.values()):
            mentioned = Rows(distinct_rows(task.mentioned()[:, inputs]), task.background.symbols)
            yield Listing((order, value), first, {row: in_order(lists.get(row, {})) for row in mentioned})


def by_key(rows: Sequence[tuple[Row, Term, Term]]) -> dict[Row, dict[int, Term]]:
    """For each key, the value at each place. It is empty unless every place is a whole number."""
    found: dict[Row, dict[int, Term]] = defaultdict(dict)
    for key, place, value in rows:
        if type(place) is not int:
            return {}
        found[key][place] = value
    return found


def in_order(items: Mapping[int, Term]) -> tuple[Term, ...]:
    return tuple(items[place] for place in sorted(items))
