"""How a shift-reduce parser builds each example, and the choices that it faces on the way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ilp.errors import InputError
from ilp.logic.printer import format_term
from ilp.logic.terms import Struct, Term
from ilp.phrases import quantity
from ilp.task.task import Task

NOTHING: Term = ()
"""What the parser sees beyond either end of the sentence. As a functor, it stands for a list."""
PHRASE = "phrase"
CONTROL = "reduces"
"""How the name of the control rules ends. They have six arguments."""
BELOW, AHEAD = 2, 3
"""The items under a reduction's children, and the words to come, that its rules may test."""


class Reduction(NamedTuple):
    functor: Term
    arity: int


Derivation: TypeAlias = list[Reduction | None]
"""None shifts a word."""


class Situation(NamedTuple):
    """A state, as seen when some items on the stack might be reduced.

    An item is a word, `phrase(Functor, FirstWord)` or NOTHING.
    """

    items: tuple[Term, ...]
    """The first child, the second and the last; those below, nearest first; and the words to come."""
    arity: int


def derivations(task: Task) -> list[tuple[tuple[Term, ...], Derivation]]:
    """Each example's words, and the operators that build its tree."""
    if task.target.arity != 2:
        raise InputError(f"a parser is learned from examples such as parse(Words,Tree), not of {task.target}")
    found = []
    for words, tree in task.pos:
        try:
            if not isinstance(words, tuple) or not words or NOTHING in words:
                raise InputError("its first argument must be a list of one or more words")
            found.append((words, derivation(words, tree)))
        except InputError as error:
            example = Struct(task.target.name, (words, tree))
            place = task.background.place_of_example(example)
            raise InputError(f"{error.message}, in {format_term(example)}", *place) from None
    return found


def derivation(words: tuple[Term, ...], tree: Term) -> Derivation:
    steps: Derivation = []
    shifted, pending = 0, list[Term | Reduction]([tree])
    while pending:
        node = pending.pop()
        children = node.args if isinstance(node, Struct) else node if isinstance(node, tuple) else ()
        if isinstance(node, Reduction):
            steps.append(node)
        elif words[shifted : shifted + 1] == (node,):
            steps.append(None)
            shifted += 1
        elif children:
            pending += [Reduction(node.name if isinstance(node, Struct) else NOTHING, len(children))]
            pending += reversed(children)
        else:
            word = (
                f"word {shifted + 1} is {format_term(words[shifted])}"
                if words[shifted:]
                else "no word is left"
            )
            raise InputError(f"the tree has the leaf {format_term(node)} where {word}")
    if shifted < len(words):
        raise InputError(f"the tree lacks the last {quantity(len(words) - shifted, 'word')}")
    return steps


def choices(
    words: Sequence[Term], steps: Derivation, arities: Sequence[int]
) -> Iterator[tuple[Situation, Term | None]]:
    """Each situation that the parser meets, with the functor to reduce to, or None if it must not reduce.

    It tries the smallest arity first, so it never asks about one above that of the right reduction.
    """
    stack, ahead = [NOTHING] * BELOW, [*words, *[NOTHING] * AHEAD]
    for step in [*steps, None]:
        for arity in (each for each in arities if each <= (step.arity if step else len(stack) - BELOW)):
            children, below = stack[-arity:], stack[-arity - BELOW : -arity]
            second = children[1] if arity > 1 else NOTHING
            situation = Situation((children[0], second, children[-1], *below[::-1], *ahead[:AHEAD]), arity)
            yield situation, step.functor if step and step.arity == arity else None
        if step:
            stack[-step.arity :] = [Struct(PHRASE, (step.functor, first_word(stack[-step.arity])))]
        else:
            stack.append(ahead.pop(0))


def is_phrase(item: Term) -> bool:
    return isinstance(item, Struct) and item.predicate == (PHRASE, 2)


def first_word(item: Term) -> Term:
    return item.args[1] if isinstance(item, Struct) and is_phrase(item) else item


def longest_unary_chain(steps: Derivation) -> int:
    """The most reductions of one item in a row."""
    runs, breaks = Counter[int](), 0
    for step in steps:
        if step and step.arity == 1:
            runs[breaks] += 1
        else:
            breaks += 1
    return max(runs.values(), default=0)
