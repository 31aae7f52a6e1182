"""Runs many small computations side by side, so that their questions to Prolog share batches."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping
from typing import TypeAlias, TypeVar

from ilp.search.recursion.expressions import Column, Expression, Operation, Value

T = TypeVar("T")
Question: TypeAlias = tuple[Operation, list[tuple[Value, ...]]]
Waiting: TypeAlias = Generator[Question, None, T]
"""A computation that yields whenever it needs answers."""


def side_by_side(computations: Iterable[Waiting[T]]) -> list[T]:
    running = dict(enumerate(computations))
    results: dict[int, T] = {}
    while running:
        wanted: dict[Operation, list[tuple[Value, ...]]] = defaultdict(list)
        for number, computation in list(running.items()):
            try:
                operation, keys = next(computation)
                wanted[operation] += keys
            except StopIteration as end:
                results[number] = end.value
                del running[number]
        for operation, keys in wanted.items():
            operation.fetch(keys)
    return [results[number] for number in range(len(results))]


def evaluate(expression: Expression, given: Mapping[Expression, Column], length: int) -> Waiting[Column]:
    """The column of `expression`, from those of the variables that it depends on."""
    operation = expression.operation
    if operation is None:
        return given[expression]
    args = []
    for arg in expression.args:
        args.append(given[arg] if arg in given else (yield from evaluate(arg, given, length)))
    keys: list[tuple[Value, ...]] = list(zip(*args, strict=True)) if args else [()] * length
    results = operation.results[expression.place]
    try:
        return list(map(results.__getitem__, keys))
    except KeyError:
        yield operation, keys
        return list(map(results.__getitem__, keys))
