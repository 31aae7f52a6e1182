"""Which column of a file of triples holds the relation: as its header says, or else as its values show."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ilp.errors import InputError
from ilp.formats.names import fold


class Order(NamedTuple):
    """The place of each part on a line."""

    head: int
    relation: int
    tail: int


USUAL = Order(0, 1, 2)
_BY_RELATION = (Order(1, 0, 2), USUAL, Order(0, 2, 1))
_HEADINGS = tuple(
    re.compile(rf"[:~?]?(?:{names})(?: ?(?:id|name|entity|node|type|label))?")
    for names in (
        r"head|subject|subj|source|src|from|start|h|s|(?:entity|node|e) ?1",
        r"relation(?:ship)?|rel|predicate|pred|property|edge|label|type|r|p",
        r"tail|object|obj|target|dst|destination|to|end|t|o|(?:entity|node|e) ?2",
    )
)
_TIMES_FEWER = 4
"""A column with so many times fewer values than the middle one looks more like the relations."""
_FEW_RELATIONS = 10


def order_in_header(cells: Sequence[str]) -> Order | None:
    """The order that a header gives, or None if the cells are no header. They may name other columns too."""
    places = [[n for n, cell in enumerate(cells) if names.fullmatch(fold(cell))] for names in _HEADINGS]
    if any(len(found) != 1 for found in places):
        return None
    return Order(*(found[0] for found in places))


def order_in_values(fields: Sequence[str], targets: Collection[str]) -> Order | None:
    """The order that the values of some triples show, or None if they show none.

    Heads and tails have names in common, and relations have few names, which are their own.
    """
    columns = [set(fields[place::3]) for place in range(3)]
    with_target = [place for place in range(3) if not columns[place].isdisjoint(targets)]
    if USUAL.relation in with_target:
        return USUAL
    if len(with_target) == 1 and len(columns[with_target[0]]) < len(columns[USUAL.relation]):
        return _BY_RELATION[with_target[0]]
    order = min(USUAL, *_BY_RELATION, key=lambda each: len(columns[each.relation]))
    heads, relations, tails = (columns[place] for place in order)
    if heads.isdisjoint(tails):
        return None
    if relations.isdisjoint(heads) and relations.isdisjoint(tails):
        return order
    is_numbered = all(map(str.isdigit, relations))  # Relations and entities may each be numbered from 0.
    return order if is_numbered and _TIMES_FEWER * len(relations) < min(len(heads), len(tails)) else None


def check_usual_order(fields: Sequence[str], file: Path) -> None:
    """Refuse triples whose values show no order, if the middle column is an unlikely one for relations."""
    first, middle, last = (len(set(fields[place::3])) for place in range(3))
    if middle > max(_FEW_RELATIONS, _TIMES_FEWER * min(first, last)):
        other = "last" if last <= first else "first"
        raise InputError(
            f"the middle column has {middle:,} names and the {other} only {min(first, last):,}, so either "
            "may be the relation: add a header that names the columns head, relation and tail",
            file,
        )


def reordered(fields: list[str], order: Order, width: int = 3) -> list[str]:
    """The head, relation and tail of each line, from `width` fields a line."""
    if order == USUAL and width == 3:
        return fields
    triples = [""] * (len(fields) // width * 3)
    for part, place in enumerate(order):
        triples[part::3] = fields[place::width]
    return triples
