"""FOIL against ID3 and the perceptron, which take clauses as features, on the same examples."""

from harness import WORLDS, main, trial, worlds


def trials(size, seed):
    for name in WORLDS:
        world, unseen, rng = worlds(name, seed, size)
        neg = world.false_pairs(3 * len(world.true), rng)
        for learner in ("foil", "id3", "perceptron"):
            yield {"task": name, "method": learner} | trial(
                world.task(neg=neg), unseen, seed=seed, learner=learner
            )


if __name__ == "__main__":
    main(__doc__, trials, "people or nodes", [45, 135, 405], ["f1", "literals"], "log")
