"""Time against size, from all the true pairs under a closed world."""

from harness import WORLDS, main, trial, worlds


def trials(size, seed):
    for name in WORLDS:
        world, unseen, _ = worlds(name, seed, size)
        yield {"task": name, "method": "default"} | trial(world.task(), unseen, seed=seed)


if __name__ == "__main__":
    main(__doc__, trials, "people or nodes", [100, 1_000, 10_000, 100_000], ["seconds"], "log")
