"""The same families, with `brother` and `sister` once as tuples and once as Prolog rules."""

import random

from harness import main, trial, worlds
from worlds import family


def trials(size, seed):
    _, unseen, _ = worlds("uncle", seed)
    for method in ("tuples", "rules"):
        world = family(size, random.Random(seed), intensional=method == "rules")
        yield {"task": "uncle", "method": method} | trial(world.task(), unseen, seed=seed)


if __name__ == "__main__":
    main(__doc__, trials, "people", [100, 1_000, 10_000], ["f1", "seconds"], "log")
