"""Random hidden concepts, through the whole learner and scored on unseen examples."""

import random

import pytest

import ilp
from scripts.recursive_concepts import trial


@pytest.mark.slow
@pytest.mark.parametrize("name", ["map", "take", "all", "bare-select", "bare-in-tree", "tree-size"])
def test_concept_is_learned(name):
    accuracy, theory = trial(name, seed=0)
    assert accuracy >= 0.99, str(theory)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_marker_deep_in_long_lists_is_found_in_any_order_of_examples(seed):
    rng = random.Random(seed)

    def example(gap):
        items = rng.sample(range(1000, 10**6), 200)
        place = rng.randrange(150, 190)
        items[place] = 777
        return items, items[place + gap]

    pos, neg = ([example(gap) for _ in range(10)] for gap in (1, 2))
    with ilp.Background({}, "head([H|_],H).\ntail([_|T],T).\n") as background:
        theory = ilp.learn(ilp.Task("after/2", background, pos, neg))
    assert "after([777,A|_],A)." in [str(c.bare()) for c in theory.clauses] and len(theory.clauses) == 2
