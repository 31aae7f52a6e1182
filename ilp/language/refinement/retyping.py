"""Joins that inference ruled out although the values would allow them, as between ids and quantities."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product

import numpy as np

from ilp.task.bias import Language, Mode

MOST_RETYPINGS = 8
"""Of one mode."""


def retyped_modes(language: Language, modes: Sequence[Mode]) -> Iterator[Mode]:
    """The modes with other types that share values with their own. Declared types and keys stay."""
    declared = language.declared
    fixed = {kind for mode in (*declared.modes, declared.head) if mode for kind in mode.types}
    guessed = [kind for kind in language.values if kind not in fixed and kind not in language.keys]
    alike: dict[str | None, list[str]] = {kind: [] for kind in guessed}
    for one, other in combinations(guessed, 2):
        if np.isin(language.values[one], language.values[other], kind="table").any():
            alike[one].append(other)
            alike[other].append(one)
    for mode in modes:
        choices = [[kind, *alike.get(kind, ())] for kind in mode.types]
        for types in islice(product(*choices), 1, 1 + MOST_RETYPINGS):
            if (other_mode := replace(mode, types=types)) not in modes:
                yield other_mode
