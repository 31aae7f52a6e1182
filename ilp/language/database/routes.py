"""The routes that are worth following from an example, the shortest first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.language.database.entities import Entity, Field, Join, Route, are_distinct
from ilp.language.features.candidates import USUAL_ROUTES
from ilp.logic.rows import Floats
from ilp.task.database import MOST_LINKS, MOST_RELATED, MOST_REREAD

FEW_PARENTS = 12
MANY_CHILDREN = 50
"""A key with so few values, or so many rows for each, is a category such as a country."""
LEAST_FAMILY = 1.5
"""The rows that a parent must have on average, for it to matter that they are held out together."""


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


class Extent(NamedTuple):
    rows: float
    """That an example reaches along a route, on average."""
    is_long: bool
    """They are too many to be read for each example apart."""


def many_routes(root: Entity, effort: float) -> dict[Route, Extent]:
    """The routes that end with a link to several rows. A long one is followed only if it is a history."""
    found, reached = dict[Route, Extent](), set[Entity]()
    pending = single_routes(root, ())
    while pending:
        route = pending.pop(0)
        if len(route) == MOST_LINKS:
            continue
        for link in _onward(root, route):
            if not link.is_single and (len(found) < effort * USUAL_ROUTES or link.target not in reached):
                longer = (*route, link)
                extent = _extent(root, longer)
                if extent.rows and (not extent.is_long or _is_history(root, longer)):
                    found[longer] = extent
                    reached.add(link.target)
                    pending += single_routes(root, longer)
        pending.sort(key=len)
    return found


def lead_of(route: Route) -> int:
    """The number of links before the first that leads to several rows."""
    return next(place for place, link in enumerate(route) if not link.is_single)


def names_parent(entity: Entity, field: Field) -> bool:
    """Whether a table's column refers to things that have few rows each, so new rows will bring others."""
    is_reference = any(link.is_single and field is own for link in entity.links for own, _ in link.pairs)
    things = len(field.column.values)
    return is_reference and things > max(FEW_PARENTS, entity.size / MANY_CHILDREN)


def families(root: Entity, rows: NDArray[np.intp], *, only_new: bool) -> NDArray[np.intp] | None:
    """The number of the parent that each row shares with others, by the finest such key.

    With `only_new`, the key must lead most of the table's other rows to other parents.
    """
    best = None
    for link in root.links:
        if link.is_single and all(names_parent(root, own) for own, _ in link.pairs[:1]):
            keys = np.where(link.source_keys[rows] < 0, -1 - rows, link.source_keys[rows])
            _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
            is_fit = sizes.mean() >= LEAST_FAMILY and sizes.max() <= len(rows) / FEW_PARENTS
            if only_new:
                is_new = ~np.isin(np.delete(link.source_keys, rows), keys)
                is_fit = is_fit and 2 * is_new.sum() > len(is_new)
            if is_fit and (best is None or len(sizes) > best.max() + 1):
                best = groups
    return best


def _extent(root: Entity, route: Route) -> Extent:
    """A route to an example's own parts reads each once. One through a hub reads them for every example."""
    visits = np.ones(root.size)
    for link in route:
        visits = link.visits(visits)
    return Extent(float(visits.sum()) / root.size, len(route) > 1 and _are_too_many(visits, root))


def _is_history(root: Entity, route: Route) -> bool:
    """Whether its rows are dated, and few enough if examples that share them read them together."""
    lead, visits = lead_of(route), np.ones(root.size)
    for place, link in enumerate(route):
        visits = link.visits(np.minimum(visits, 1) if place == lead else visits)
    return any(link.dated_by for link in route[lead:]) and not _are_too_many(visits, root)


def _are_too_many(visits: Floats, root: Entity) -> bool:
    return bool(visits.sum() > max(MOST_RELATED * root.size, MOST_REREAD * len(visits)))


def _onward(root: Entity, route: Route) -> Iterator[Join]:
    """It never comes back to a table, but for one step to the example's boss or siblings, say."""
    visited = [root, *(link.target for link in route)]
    for link in visited[-1].links:
        if root.ways is not None and tuple(each.step for each in (*route, link)) not in root.ways:
            continue
        if not route:
            yield link
        elif link.undoes(route[-1]):
            if len(route) == 1 and route[0].is_single and not are_distinct(link.target_keys):
                yield link
        elif len(set(visited)) == len(visited) and (link.target not in visited or len(route) == 1):
            yield link
