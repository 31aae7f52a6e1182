"""Sets of examples as rows of 64-bit words."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Mask

Bits: TypeAlias = NDArray[np.uint64]


def word_count(size: int) -> int:
    return max(1, -(-size // 64))


def pack(mask: Mask, words: int | None = None) -> Bits:
    """The last axis of `mask` as bits."""
    packed = np.packbits(mask, axis=-1, bitorder="little")
    padded = np.zeros((*mask.shape[:-1], 8 * (words or word_count(mask.shape[-1]))), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def unpack(bits: Bits, size: int) -> Mask:
    return np.unpackbits(bits.view(np.uint8), axis=-1, count=size, bitorder="little").view(np.bool_)


def size_of(bits: Bits) -> int:
    return int.from_bytes(bits.tobytes()).bit_count()
