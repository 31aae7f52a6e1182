"""Textbook FOIL, with and without negation, against the default search, under a closed world."""

from harness import WORLDS, main, trial, worlds

METHODS = {
    "default": {},
    "greedy": {"search": "greedy"},
    "greedy without negation": {"search": "greedy", "negation": False},
}


def trials(size, seed):
    for name in WORLDS:
        world, unseen, _ = worlds(name, seed, size)
        for method, keywords in METHODS.items():
            yield {"task": name, "method": method} | trial(world.task(), unseen, seed=seed, **keywords)


if __name__ == "__main__":
    main(__doc__, trials, "people or nodes", [15, 45, 135], ["f1", "literals"], "log")
