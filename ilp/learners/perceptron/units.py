"""Units and networks built by hand. Boolean inputs and outputs are 0 and 1."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from ilp.errors import InputError

Output = Callable[[float], float]
"""A unit's output, from its net input less its threshold."""


def step(excess: float) -> float:
    return int(excess > 0)


def linear(excess: float) -> float:
    return excess


def gaussian(excess: float) -> float:
    return math.exp(-excess * excess)


@dataclass(frozen=True)
class Unit:
    weights: tuple[float, ...]
    threshold: float
    output: Output = step

    def __call__(self, *inputs: float) -> float:
        if len(inputs) != len(self.weights):
            raise InputError(f"the unit takes {len(self.weights)} inputs, not {len(inputs)}")
        net = sum(weight * value for weight, value in zip(self.weights, inputs, strict=True))
        return self.output(net - self.threshold)


@dataclass(frozen=True)
class Network:
    """Two layers: every hidden unit sees the inputs, and `top` sees the hidden units."""

    hidden: tuple[Unit, ...]
    top: Unit

    def __call__(self, *inputs: float) -> float:
        return self.top(*(unit(*inputs) for unit in self.hidden))


def m_of_n(m: int, n: int) -> Unit:
    """Fires when at least `m` of its `n` inputs do."""
    return Unit((1,) * n, m - 0.5)


def and_unit(n: int = 2) -> Unit:
    return m_of_n(n, n)


def or_unit(n: int = 2) -> Unit:
    return m_of_n(1, n)


def not_unit() -> Unit:
    return Unit((-1,), -0.5)


def matching(pattern: Sequence[int]) -> Unit:
    """The AND of each input or its negation: fires for this pattern alone."""
    return Unit(tuple(1 if bit else -1 for bit in pattern), sum(pattern) - 0.5)


def and_or_network(function: Callable[..., object], n: int) -> Network:
    """Any Boolean function of `n` inputs: an AND for each true row of its table, and an OR of those."""
    hidden = tuple(matching(row) for row in product((0, 1), repeat=n) if function(*row))
    return Network(hidden, or_unit(len(hidden)))
