"""The routes that are worth following from an example, the shortest first."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ilp.language.database.entities import Entity, Field, Join, Route, are_distinct
from ilp.language.features.candidates import MOST_LINKS, USUAL_ROUTES
from ilp.language.features.space import MOST_RELATED

FEW_PARENTS = 12
MANY_CHILDREN = 50
"""A key with so few values, or so many rows for each, is a category such as a country."""
LEAST_FAMILY = 1.5
"""The rows that a parent must have on average, for it to matter that they are held out together."""

MOST_REREAD = 4
"""Times that the examples may read each row along a route, on average."""


def single_routes(root: Entity, start: Route) -> list[Route]:
    """`start`, and the routes that go on from it to at most one row."""
    routes, reached = [start], set[Entity]()
    for route in routes:
        if len(route) - len(start) < MOST_LINKS - bool(start):
            for link in _onward(root, route):
                if link.is_single and (len(routes) < USUAL_ROUTES or link.target not in reached):
                    routes.append((*route, link))
                    reached.add(link.target)
    return routes


def many_routes(root: Entity, effort: float) -> dict[Route, float]:
    """The routes that end with a link to several rows, each with the rows that an example reaches."""
    found, reached = dict[Route, float](), set[Entity]()
    pending = single_routes(root, ())
    while pending:
        route = pending.pop(0)
        if len(route) == MOST_LINKS:
            continue
        for link in _onward(root, route):
            if not link.is_single and (len(found) < effort * USUAL_ROUTES or link.target not in reached):
                longer = (*route, link)
                if rows := _affordable_rows(root, longer):
                    found[longer] = rows
                    reached.add(link.target)
                    pending += single_routes(root, longer)
        pending.sort(key=len)
    return found


def names_parent(entity: Entity, field: Field) -> bool:
    """Whether a table's column refers to things that have few rows each, so new rows will bring others."""
    is_reference = any(link.is_single and field is own for link in entity.links for own, _ in link.pairs)
    things = len(field.column.values)
    return is_reference and things > max(FEW_PARENTS, entity.size / MANY_CHILDREN)


def families(root: Entity, rows: NDArray[np.intp]) -> NDArray[np.intp] | None:
    """The number of the parent that each row shares with others, by the finest such key."""
    best = None
    for link in root.links:
        if link.is_single and all(names_parent(root, own) for own, _ in link.pairs[:1]):
            keys = np.where(link.source_keys[rows] < 0, -1 - rows, link.source_keys[rows])
            _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
            is_fit = sizes.mean() >= LEAST_FAMILY and sizes.max() <= len(rows) / FEW_PARENTS
            if is_fit and (best is None or len(sizes) > best.max() + 1):
                best = groups
    return best


def _affordable_rows(root: Entity, route: Route) -> float:
    """The rows that an example reaches on average, or 0 if they are too many.

    A route to an example's own parts reads each once. One through a hub reads the same for every example.
    """
    visits = np.ones(root.size)
    for link in route:
        visits = link.visits(visits)
    most = max(MOST_RELATED * root.size, MOST_REREAD * route[-1].target.size)
    return float(visits.sum()) / root.size if visits.sum() <= most or len(route) == 1 else 0


def _onward(root: Entity, route: Route) -> Iterator[Join]:
    """It never comes back to a table, but for one step to the example's boss or siblings, say."""
    visited = [root, *(link.target for link in route)]
    for link in visited[-1].links:
        if not route:
            yield link
        elif link.undoes(route[-1]):
            if len(route) == 1 and route[0].is_single and not are_distinct(link.target_keys):
                yield link
        elif len(set(visited)) == len(visited) and (link.target not in visited or len(route) == 1):
            yield link
