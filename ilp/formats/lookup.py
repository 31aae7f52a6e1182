"""Look up many names at once, straight from a file's bytes: a hash table probed with array operations."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids

Places: TypeAlias = NDArray[np.intp]
ABSENT = -1
_LONGEST = 64
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Tokens:
    """The pieces of a text between its commas and newlines. The text ends with one of those."""

    def __init__(self, text: str, separator: str = ",") -> None:
        self.data = text.encode() + bytes(_LONGEST + 8)
        characters = np.frombuffer(self.data, np.uint8)
        self.ends = np.flatnonzero((characters == ord(separator)) | (characters == ord("\n")))
        self.starts = np.concatenate([[0], self.ends + 1])[:-1]
        self.ends_line = characters[self.ends] == ord("\n")

    def texts(self, which: Places) -> list[str]:
        spans = zip(self.starts[which].tolist(), self.ends[which].tolist(), strict=True)
        return [self.data[start:end].decode() for start, end in spans]

    def words(self, which: Places, width: int) -> NDArray[np.uint64]:
        """A row for each token: its first `width` times eight bytes, padded with zeros."""
        at_any_byte = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        starts = self.starts[which, None] + 8 * np.arange(width)
        return np.asarray(at_any_byte[starts] & _MASKS[(self.ends[which, None] - starts).clip(0, 8)])


class NameTable:
    """Open addressing with linear probing. Very long names are left out, and so are never found."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        names = Tokens("\n".join([*ids, ""]), separator="\n")
        lengths = names.ends - names.starts
        held = np.flatnonzero(lengths < _LONGEST)
        self._width = int(lengths[held].max(initial=0)) // 8 + 1  # so every name ends in a zero
        self._bits = (3 * len(held) + 1).bit_length()
        words, values = names.words(held, self._width), np.fromiter(ids.values(), np.int32, len(ids))[held]
        owners = np.full(1 << self._bits, ABSENT, np.int32)
        pending, slots = np.arange(len(held)), self._slots(words)
        while len(pending):
            free = owners[slots] == ABSENT
            owners[slots[free]] = pending[free]
            lost = owners[slots] != pending
            pending, slots = pending[lost], (slots[lost] + 1) % len(owners)
        # An empty slot points at one more entry, which holds ABSENT.
        self._owners = owners
        self._words = np.concatenate([words, np.zeros((1, self._width), np.uint64)])
        self._values = np.append(values, np.int32(ABSENT))

    def find(self, tokens: Tokens, which: Places) -> Ids:
        words = tokens.words(which, self._width)
        found = np.empty(len(which), np.int32)
        pending, slots = np.arange(len(which)), self._slots(words)
        while len(pending):
            found[pending] = owners = self._owners[slots]
            other = np.flatnonzero((owners != ABSENT) & (self._words[owners] != words).any(axis=1))
            pending, words, slots = pending[other], words[other], (slots[other] + 1) % len(self._owners)
        return self._values[found]

    def _slots(self, words: NDArray[np.uint64]) -> Places:
        mixed = np.zeros(len(words), np.uint64)
        for word in words.T:
            mixed = (mixed ^ word) * _GOLDEN
            mixed = (mixed ^ (mixed >> np.uint64(32))) * _GOLDEN
        return (mixed >> np.uint64(64 - self._bits)).astype(np.intp)
