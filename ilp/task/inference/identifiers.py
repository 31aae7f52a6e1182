"""Which columns of integers name things rather than measure them.

Example 7 and a score of 7 are the same term, so overlap says nothing. What tells them apart is that
a column of identifiers looks like a sample of all the identifiers, while a quantity bunches at the
low end or fills the range of an arithmetic table.
"""

from collections.abc import Sequence

import numpy as np

from ilp.task.inference.columns import Listing, Values


def subject_place(head: Listing, relations: Sequence[Listing]) -> int:
    """The argument that the examples are about: the one whose values begin the most facts, or vary most."""
    tables = [table for table in relations if len(table.columns) > 1 and not table.is_arithmetic]

    def facts_about(place: int) -> float:
        if head.columns[place].shapes:  # A term says what it has to say itself.
            return len(head.columns[place])
        likenesses = ((table, head.columns[place].likeness(table.columns[0])) for table in tables)
        return sum(len(table.rows) * likeness for table, likeness in likenesses if likeness >= 0.25)

    return max(range(len(head.columns)), key=lambda place: (facts_about(place), len(head.columns[place])))


def identifier_columns(head: Listing, subject: int, relations: Sequence[Listing]) -> list[Values]:
    """The columns that hold what the examples' subject names, if that is an identifier."""
    if not (named := head.columns[subject]).all_integers:
        return []
    lexicon = named.lexicon
    scales = [lexicon.union(relation.columns) for relation in relations if relation.is_arithmetic]
    tables = [r for r in relations if len(r.columns) > 1 and not r.is_arithmetic]
    anchors = _anchors(named, tables, relations, scales)
    if not anchors:
        return []
    ids = lexicon.union([named, *anchors])
    if any(ids.within(scale) == 1 and scale.within(ids) >= 0.8 for scale in scales):
        return []  # The examples are about the numbers themselves.
    found = dict.fromkeys([named, *anchors])
    for _ in range(2):  # The far end of a link may bring in identifiers that no example mentions.
        for table in (head.led_by(subject), *tables):
            for place, column in enumerate(table.columns):
                if column not in found and _identifies(table, place, ids, scales, found):
                    found[column] = None
        ids = lexicon.union(found)
    if any(sum(column in found for column in table.columns) > 1 for table in tables):
        # In a graph, an argument of the head that resembles no quantity may be a few of the nodes.
        quantities = [column for table in tables for column in table.columns if column not in found]
        for column in head.columns:
            unlike = all(column.likeness(quantity) < 0.3 for quantity in quantities)
            if unlike and column.within(ids) == 1 and not _on_scale(column, scales):
                found[column] = None
    return list(found)


def is_property_of(column: Values, ids: Values, quantities: Sequence[Values]) -> bool:
    """Whether a unary table lists identifiers, as `terminal/1` does and `int/1` or `five/1` do not."""
    if not column.all_integers or column.within(ids) < (0.5 if len(column) > 4 else 1):
        return False
    if not any(column.within(quantity) >= 0.5 for quantity in quantities):
        return len(column) > 1 or not quantities
    return len(column) > 1 and column.within(ids) >= 0.9 and _is_sample(column, ids) and not _is_run(column)


def _anchors(
    named: Values, tables: Sequence[Listing], relations: Sequence[Listing], scales: Sequence[Values]
) -> list[Values]:
    """The columns that describe most of the examples."""
    firsts = [table.columns[0] for table in tables if table.columns[0].all_integers]
    covering = [column for column in firsts if named.within(column) >= 0.8]
    unexplained = [column for column in covering if not _on_scale(column, scales)]
    if covering:
        return unexplained or [min(covering, key=len)]
    others = [column for table in tables for column in table.columns if column.all_integers]
    alike = [column for column in others if min(named.within(column), column.within(named)) >= 0.5]
    if _on_scale(named, scales):
        return []
    if alike or scales:
        return [column for column in alike if column in firsts or not _on_scale(column, scales)]
    properties = [r.columns[0] for r in relations if len(r.columns) == 1 and r.columns[0].all_integers]
    described = [column for column in (*firsts, *properties) if len(column) > 1 and column.shared(named)]
    numbered = len(named) >= 0.5 * (named.numbers[-1] - named.numbers[0])
    return [named] if described and (numbered or firsts) else []


def _identifies(
    table: Listing, place: int, ids: Values, scales: Sequence[Values], found: dict[Values, None]
) -> bool:
    column = table.columns[place]
    if not column.all_integers:
        return False
    inside = column.within(ids)
    if place == 0:
        if _on_scale(column, scales) and not (inside == 1 and _is_sample(column, ids)):
            return False
        return inside >= 0.5 and (_span(column, ids) >= 0.25 or _is_sample(column, ids))
    if table.columns[0] in found and column.likeness(table.columns[0]) == 1:
        return True
    if _on_scale(column, scales) or any(column.likeness(s) > column.likeness(ids) for s in scales):
        return False
    if table.columns[0] not in found and not _is_sample(column, ids):
        return False  # It bunches at one end, as a small count does.
    if ids.within(column) >= 0.5 or (inside >= 0.3 and _span(column, ids) >= 0.6 and len(column) > 2):
        return True
    return table.columns[0] in found and _is_hierarchy(table, place)


def _on_scale(column: Values, scales: Sequence[Values]) -> bool:
    return any(column.within(scale) == 1 for scale in scales)


def _span(column: Values, ids: Values) -> float:
    """The share of the identifiers that lie between the column's least and greatest."""
    low = ids.numbers.searchsorted(column.numbers[0])
    return float(ids.numbers.searchsorted(column.numbers[-1], side="right") - low) / len(ids)


def _is_sample(column: Values, ids: Values) -> bool:
    """Could so many random draws all fall within this span?"""
    return bool(len(column) * _span(column, ids) ** (len(column) - 1) >= 0.05)


def _is_run(column: Values) -> bool:
    steps = np.diff(column.numbers)
    return bool((steps == steps[0]).all())


def _is_hierarchy(table: Listing, place: int) -> bool:
    """Links to lower numbers only, as from employees to bosses numbered from the top. Ages go both ways."""
    below, above = table.columns[0], table.columns[place]
    numbers = below.lexicon.numbers
    descends = (numbers[above.cells] < numbers[below.cells]).all()
    return bool(descends) and len(above) >= 5 and above.within(below) >= 0.8
