"""The routes that are worth following from an example, the shortest first."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ilp.language.derived.entities import Entity, Field, Join, Route, are_distinct
from ilp.language.derived.scope import Scope

MOST_LINKS = 3
"""In one route."""
USUAL_ROUTES = 24
"""From one row or argument. Beyond these, a route is followed only to a table that none has reached."""
FEW_PARENTS = 12
MANY_CHILDREN = 50
"""A key with so few values, or so many rows for each, is a category such as a country."""
LEAST_FAMILY = 1.5
"""The rows that a parent must have on average, for it to matter that they are held out together."""

MOST_REREAD = 4
"""Times that the examples may read each row along a route, on average."""
MOST_RELATED = 100
"""Rows an example, on average, along a route through a hub. Prolog reads them all for each answer."""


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


def many_routes(examples: Scope, effort: float = 1) -> list[Route]:
    """The routes that end with a link to several rows."""
    root = examples.viewpoint.root
    usual = effort * USUAL_ROUTES * max(1, len(root.arguments))
    found, reached = list[Route](), set[Entity]()
    pending = single_routes(root, ())
    while pending:
        route = pending.pop(0)
        if len(route) == MOST_LINKS:
            continue
        for link in _onward(root, route):
            is_wanted = not link.is_single and (len(found) < usual or link.target not in reached)
            if is_wanted and _is_affordable(examples, longer := (*route, link)):
                found.append(longer)
                reached.add(link.target)
                pending += single_routes(root, longer)
        pending.sort(key=len)
    return found


def names_parent(entity: Entity, field: Field) -> bool:
    """Whether a table's column refers to things that have few rows each, so new rows will bring others."""
    is_reference = any(link.is_single and field is own for link in entity.links for own, _ in link.pairs)
    things = len(field.column.values)
    return is_reference and entity.row is not None and things > max(FEW_PARENTS, entity.size / MANY_CHILDREN)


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


def is_shared(route: Route) -> bool:
    """Whether it passes a row that several examples lead to, so that its rows are no one example's own."""
    return any(link.is_single and not are_distinct(link.source_keys) for link in route)


def _is_affordable(examples: Scope, route: Route) -> bool:
    """A route to an example's own parts reads each once.

    One through a hub reads the same rows for every example.
    """
    own_share = route[-1].target.size / max(1, examples.viewpoint.root.size)
    reached = examples.size_at(route) / max(1, examples.examples)
    return 0 < reached <= max(MOST_RELATED, MOST_REREAD * own_share) or (len(route) == 1 and reached > 0)


def _comes_back(link: Join, entity: Entity) -> bool:
    """To the very fact that it leaves."""
    return link.target is entity and link.is_single and link.pairs[0][0] is link.pairs[0][1]


def _onward(root: Entity, route: Route) -> Iterator[Join]:
    """It never comes back to a table, but for one step to the example's boss or siblings, say."""
    visited = [root, *(link.target for link in route)]
    for link in visited[-1].links:
        if not route:
            yield link
        elif visited[-1].row is None:  # In Prolog, the variable that a fact was found by is already followed.
            if not link.leaves_as_entered(route[-1]) and not _comes_back(link, visited[-1]):
                yield link
        elif link.undoes(route[-1]):
            if len(route) == 1 and route[0].is_single and not are_distinct(link.target_keys):
                yield link
        elif len(set(visited)) == len(visited) and (link.target not in visited or len(route) == 1):
            yield link
