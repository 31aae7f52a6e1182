"""How many examples a rule takes: a few positives, alone or with three times as many negatives."""

from harness import WORLDS, main, trial, worlds


def trials(positives, seed):
    for name in WORLDS:
        world, unseen, rng = worlds(name, seed)
        pos = rng.sample(world.true, min(positives, len(world.true)))
        for method, neg in (
            ("with negatives", world.false_pairs(3 * len(pos), rng)),
            ("positives only", None),
        ):
            yield {"task": name, "method": method} | trial(world.task(pos, neg), unseen, seed=seed)


if __name__ == "__main__":
    main(__doc__, trials, "positives", [4, 8, 16, 32, 64], ["f1"], "log")
