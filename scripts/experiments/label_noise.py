"""Wrong labels: some of the positives trade places with as many negatives."""

from harness import WORLDS, main, trial, worlds


def trials(percent, seed):
    for name in WORLDS:
        world, unseen, rng = worlds(name, seed)
        true, false = rng.sample(world.true, len(world.true)), world.false_pairs(3 * len(world.true), rng)
        swapped = round(len(true) * percent / 100)
        pos, neg = false[:swapped] + true[swapped:], true[:swapped] + false[swapped:]
        for method, search in (("default", "auto"), ("greedy", "greedy")):
            yield {"task": name, "method": method} | trial(
                world.task(pos, neg), unseen, seed=seed, search=search
            )


if __name__ == "__main__":
    main(__doc__, trials, "% of positives swapped", [0, 10, 20, 30], ["f1", "literals"])
