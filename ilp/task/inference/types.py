"""Group columns into types: two columns have one type when a join between them can mean something."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from ilp.logic.rows import distinct_ids
from ilp.logic.terms import CONS
from ilp.task.inference.columns import ATOM, COMPOUND, FLOAT, INTEGER, ITEMS, LIST, Listing, Values
from ilp.task.inference.identifiers import identifier_columns, is_property_of, subject_place

Link = tuple[Values, Values]


class Types:
    """The named types of a task. Columns with a declared type keep it and draw the others to it."""

    def __init__(
        self,
        head: Listing,
        relations: Sequence[Listing],
        declared: Mapping[Values, str],
        mixed: Collection[Values],
    ) -> None:
        """A `mixed` column holds values of several types, and so joins none of them."""
        self._mixed = mixed
        self.lexicon = head.columns[0].lexicon
        self.values: dict[str, Values] = {}
        self.identifiers: set[str] = set()
        """Types of integers that name things."""
        self._parts = self.lexicon.column(
            *(c.by_kind[COMPOUND] for r in (head, *relations) for c in r.columns)
        ).parts()
        self.items = self._parts.get(ITEMS, self.lexicon.column())
        """The atoms and numbers in lists."""
        self._of: dict[Values, str] = dict(declared)
        for name in dict.fromkeys(declared.values()):
            self.values[name] = self.lexicon.union(c for c in declared if declared[c] == name)
        self.subject = subject_place(head, relations)
        named = identifier_columns(head, self.subject, relations)
        self._infer(head, relations, named)
        # A declared type that also holds a quantity of the head is no identifier.
        if named and self._of[named[0]] not in (self._of[c] for c in head.columns if c not in named):
            self.identifiers.add(self._of[named[0]])

    @property
    def inside_terms(self) -> set[str]:
        """The types of what lists and other compounds hold, which a pattern reaches with no literal."""
        return {self._of[column] for column in self._parts.values()}

    def of(self, column: Values) -> list[str]:
        """The column's type. A set of numbers such as `small/1` has each type that holds them."""
        if column in self._of:
            return [self._of[column]]
        if column in self._mixed:
            return [name for name, values in self.values.items() if column.shared(values)]
        quantities = self.quantities()
        found = [name for name in quantities if column.shared(self.values[name])]
        holders = [self.values[name] for name in quantities]
        ids = [name for name in self.identifiers if is_property_of(column, self.values[name], holders)]
        if ids:
            found = [name for name in found if column.within(self.values[name]) >= 0.9]
        return ids + found or quantities or [self.add("number", column)]

    def of_outputs(self, column: Values) -> list[str]:
        """The known types that a rule's answers belong to."""
        numbers = self.lexicon.column(*column.by_kind[INTEGER:COMPOUND])
        quantities = [name for name in self.quantities() if numbers.shared(self.values[name])]
        return [name for name, values in self.values.items() if name in quantities or _alike(column, values)]

    def quantities(self) -> list[str]:
        return [n for n, values in self.values.items() if len(values.numbers) and n not in self.identifiers]

    def add(self, name: str, values: Values) -> str:
        """A new type, under this name or a numbered one."""
        names = (f"{name}_{number}" if number > 1 else name for number in range(1, len(self.values) + 2))
        name = next(free for free in names if free not in self.values)
        self.values[name] = values
        return name

    def is_like_data(self, outputs: Values) -> bool:
        """False for what a constructor makes of the wrong type, like `[1|2]` or a label for a branch."""
        known = {holder for holder, _ in self._parts}
        for slot, part in outputs.parts().items():
            if slot[0] == (CONS, 2):
                return False
            if slot[0] not in known:
                continue
            if slot not in self._parts:
                return False
            own, atoms = self._of[self._parts[slot]], self.lexicon.column(part.by_kind[ATOM])
            if not part.sorts <= self._parts[slot].sorts | self.values[own].sorts:
                return False
            if any(atoms.shared(held) for name, held in self.values.items() if name != own):
                return False
        return True

    def _infer(self, head: Listing, relations: Sequence[Listing], named: Sequence[Values]) -> None:
        typed = [r for r in relations if len(r.columns) > 1 or not r.columns[0].all_numbers]
        owners = {
            column: relation
            for relation in (head, *typed)
            for column in relation.columns
            if column not in self._mixed
        }
        columns = list(dict.fromkeys([*owners, *self._of, *self._parts.values()]))
        if all(column in self._of for column in columns):
            return
        for group in _groups(columns, _links(columns, head, relations, named)):
            known = list(dict.fromkeys(self._of[column] for column in group if column in self._of))
            free = [column for column in group if column not in self._of]
            if not known:
                values = self.lexicon.union(self._listed(column, owners) for column in group)
                values = values or self.lexicon.union(group)
                label = (
                    "item"
                    if self.items in group and not values.all_numbers
                    else _name(group, values, owners, named)
                )
                self._of.update(dict.fromkeys(group, self.add(label, values)))
                continue
            for column in free:
                name = self._of[column] = max(known, key=lambda n: column.likeness(self.values[n]))
                self.values[name] = self.lexicon.union([self.values[name], self._listed(column, owners)])

    def _listed(self, column: Values, owners: Mapping[Values, Listing]) -> Values:
        """The examples need not be complete for subterms, so those stay out of the closed world."""
        return column if column in owners else self.lexicon.column(*column.by_kind[:COMPOUND])


def _links(
    columns: Sequence[Values], head: Listing, relations: Sequence[Listing], named: Sequence[Values]
) -> Iterator[Link]:
    yield from _sharing(columns, ATOM)
    shapes: dict[Hashable, Values] = {}
    yield from ((shapes.setdefault(shape, column), column) for column in columns for shape in column.shapes)
    yield from ((named[0], column) for column in named)
    quantities = [column for column in columns if column not in named and len(column.numbers)]
    yield from _sharing([column for column in quantities if not len(column.by_kind[FLOAT])], INTEGER)
    yield from _similar_ranges(quantities)
    for relation in relations:
        if relation.is_arithmetic:
            yield from ((relation.columns[0], column) for column in relation.columns)
    numbers = [column for column in head.columns if column in quantities and column.all_integers]
    yield from ((numbers[0], column) for column in numbers)


def _sharing(columns: Sequence[Values], kind: int) -> Iterator[Link]:
    """Columns with a value of this kind in common."""
    last_seen = np.zeros(len(columns[0].lexicon.kinds) if columns else 0, np.int32)
    for number, column in enumerate(columns, 1):
        ids = column.by_kind[kind]
        yield from ((columns[other - 1], column) for other in distinct_ids(last_seen[ids]).tolist() if other)
        last_seen[ids] = number


def _similar_ranges(columns: Sequence[Values]) -> Iterator[Link]:
    """Measurements seldom repeat, but those that can be compared cover much the same range."""
    low, high = (np.array([column.numbers[end] for column in columns]) for end in (0, -1))
    for number, column in enumerate(columns):
        common = np.minimum(high, high[number]) - np.maximum(low, low[number])
        whole = np.maximum(high, high[number]) - np.minimum(low, low[number])
        similar = np.flatnonzero((2 * common >= whole)[:number])
        yield from ((column, columns[other]) for other in similar.tolist())


def _groups(columns: Sequence[Values], links: Iterable[Link]) -> list[list[Values]]:
    leader = {column: column for column in columns}

    def find(column: Values) -> Values:
        while leader[column] is not column:
            leader[column] = leader[leader[column]]
            column = leader[column]
        return column

    for one, other in links:
        leader[find(other)] = find(one)
    groups: dict[Values, list[Values]] = {}
    for column in columns:
        groups.setdefault(find(column), []).append(column)
    return list(groups.values())


def _alike(one: Values, other: Values) -> bool:
    atoms = np.isin(one.by_kind[ATOM], other.by_kind[ATOM]).any()
    return bool(atoms) or any(shape in other.shapes for shape in one.shapes)


def _name(
    group: Sequence[Values], values: Values, owners: Mapping[Values, Listing], named: Sequence[Values]
) -> str:
    """Only for the reader: a table that lists the type, what it holds, or an attribute that gives it."""
    head = next(iter(owners.values()))
    tables = [(column, owners[column]) for column in group if owners.get(column, head) is not head]
    for column, table in tables:
        if len(table.columns) == 1 and len(column) == len(values) > 1:
            return table.predicate.name
    if named and named[0] in group:
        return "id"
    if LIST in values.shapes:
        return LIST
    if len(values.numbers) * 2 > len(values):
        return "number"
    attributes = (t for column, t in tables if t.columns[-1] is column and t.columns[0] not in group)
    names = (table.predicate.name for table in attributes if not table.predicate.name.startswith("$"))
    return "thing" if head.columns[0] in group else next(names, "value")
