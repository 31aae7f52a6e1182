"""The examples that one round of search works on."""

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids
from ilp.relations.bits import Bits, pack, size_of, word_count

FIRST_WINDOW = 400
"""The search starts on so many: gains are clear by then, and more would only slow it."""
LARGEST_WINDOW = 20_000
"""Also the largest closed world that is simply written out, and the most goals that are followed."""


class Window:
    """Positives, then negatives. A cover is a set of positions in `examples`."""

    def __init__(self, pos: Ids, neg: Ids) -> None:
        self.pos, self.neg = pos, neg
        self.examples = np.concatenate([pos, neg])
        self.words = word_count(len(self))
        self.is_positive = np.arange(len(self)) < len(pos)
        self.positives, self.negatives = pack(self.is_positive), pack(~self.is_positive)
        self.everything = self.positives | self.negatives

    def __len__(self) -> int:
        return len(self.examples)

    def counts(self, cover: Bits) -> tuple[int, int]:
        return size_of(cover & self.positives), size_of(cover & self.negatives)


def spread(size: int, most: int) -> NDArray[np.intp]:
    """Up to `most` positions in a list of this size, evenly from the first to the last."""
    return np.linspace(0, size - 1, min(size, most)).round().astype(np.intp)
