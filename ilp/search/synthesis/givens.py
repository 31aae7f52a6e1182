"""What a bank starts from: the parts of its inputs, and the constants that the examples suggest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ilp.logic.terms import String, Struct, Term
from ilp.search.shapes import split
from ilp.search.synthesis.expressions import Expression, Operation, Value, Values
from ilp.search.synthesis.operations import Argument, Build, Fixed, Item, constant
from ilp.search.synthesis.toolbox import LONGEST_PATTERN

SMALL_NUMBERS = range(11)
MOST_LANDMARKS = 6
LANDMARK = 3
"""The rarity of a constant that most examples have."""


def parts_of(whole: Expression, depth: int) -> Iterator[Expression]:
    """What patterns find in its values."""
    patterns: list[Operation] = []
    longest = max((len(value) for value in whole.values if isinstance(value, tuple)), default=0)
    for skipped in range(min(longest, 1 if whole.cost else LONGEST_PATTERN)):
        patterns += [Item(skipped), Item(skipped + 1, rest=True)]
    for functor in dict.fromkeys(value.predicate for value in whole.values if isinstance(value, Struct)):
        patterns += [Argument(functor, place) for place in range(functor.arity)]
    for pattern in patterns:
        yield (part := pattern(whole))
        if depth > 1 and pattern.cost == 1 and not (isinstance(pattern, Item) and pattern.rest):
            yield from parts_of(part, depth - 1)


def constants_for(parts: Sequence[Expression], outputs: Values) -> Iterator[Expression]:
    """Small numbers, the empty list, and the landmarks of the inputs' parts and of the outputs."""
    wholes = (part for part in parts if not isinstance(part.operation, Item))
    marks = list(landmarks([*wholes, Expression(outputs)]))
    for term in dict.fromkeys((*SMALL_NUMBERS, *marks, ())):
        expression = constant(term, len(parts[0].values))
        if term in marks:
            expression.rarity = min(expression.rarity, LANDMARK)
        yield expression


def landmarks(columns: Iterable[Expression]) -> Iterator[Term]:
    """The items and the marks of punctuation that most examples have. A letter is one only by chance."""
    for column in columns:
        counts = Counter(piece for value in column.values for piece in dict.fromkeys(_pieces(value)))
        common = counts.most_common(MOST_LANDMARKS)
        yield from (piece for piece, count in common if 2 * count > column.known.bit_count() > 1)


def constructors(values: Iterable[Value]) -> Iterator[Operation]:
    """What builds these terms: their commonest functors, and their commonest names."""
    counts, pending = Counter[Operation](), [value for value in values if value is not None]
    while pending:
        functor, parts = split(term := pending.pop())
        pending += parts
        if functor or not isinstance(term, int | float):
            counts[Build(*functor) if functor else Fixed(term)] += 1
    return (each for each, _ in counts.most_common(2 * MOST_LANDMARKS))


def _pieces(value: Value) -> Iterable[Term]:
    if isinstance(value, tuple):
        return (item for item in value if not isinstance(item, tuple | Struct) and not _is_letter(item))
    if isinstance(value, String):
        return (String(mark) for mark in value.text if not mark.isalnum())
    return (mark for mark in value if not mark.isalnum()) if isinstance(value, str) else ()


def _is_letter(item: Term) -> bool:
    return isinstance(item, str) and len(item) == 1 and item.isalnum()
