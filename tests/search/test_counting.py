"""Counts and sums over a Prolog background, with nothing declared."""

import random

import pytest

import ilp

rng = random.Random(1)
PEOPLE = [f"p{n}" for n in range(90)]
VISITS = [
    (rng.choice(PEOPLE), f"v{n}", rng.choice(["fall", "flu", "cut"]), rng.randint(5, 200)) for n in range(450)
]
LAYOUTS = {
    "one wide fact": {"visit": VISITS},
    "a fact for each value": {
        "visit": [visit[:2] for visit in VISITS],
        "fall": [name for _, name, reason, _ in VISITS if reason == "fall"],
        "cost": [(name, cost) for _, name, _, cost in VISITS],
    },
}


def falls(person):
    return [cost for who, _, reason, cost in VISITS if (who, reason) == (person, "fall")]


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "concept", [lambda p: len(falls(p)) >= 3, lambda p: sum(falls(p)) > 200], ids=["count", "sum"]
)
def test_an_aggregate_under_a_condition(layout, concept, swipl):
    pos, background = list(filter(concept, PEOPLE)), ilp.Background({"person": PEOPLE, **LAYOUTS[layout]})
    theory = ilp.learn(
        ilp.Task("frail/1", background, pos, [p for p in PEOPLE if p not in pos]), standalone=True
    )
    assert len(theory.clauses) == 1 and "aggregate_all" in str(theory)
    assert swipl.answers("frail(_)", theory) == {f"frail({person})" for person in pos}


@pytest.mark.slow
def test_a_fact_that_is_proved_twice_counts_once(swipl):
    ties = sorted({tuple(rng.sample(PEOPLE, 2)) for _ in range(200)})
    ties += [(b, a) for a, b in ties[::2]]
    pos = [p for p in PEOPLE if len({other for tie in ties if p in tie for other in tie}) > 5]
    background = ilp.Background({"person": PEOPLE, "tie": ties}, "knows(A,B) :- tie(A,B) ; tie(B,A).")
    theory = ilp.learn(ilp.Task("popular/1", background, pos), standalone=True)
    assert len(theory.clauses) == 1
    assert swipl.answers("popular(_)", theory) == {f"popular({person})" for person in pos}


def test_a_count_beside_a_join_in_a_large_closed_world(swipl):
    people = [f"p{n}" for n in range(200)]
    parents = sorted({(rng.choice(people[:70]), child) for child in people[70:] for _ in range(2)})
    pos = [(a, b) for a, b in parents if sum(a == other for other, _ in parents) >= 5]
    theory = ilp.learn(ilp.Task("one_of_many/2", ilp.Background({"parent": parents}), pos), standalone=True)
    assert swipl.answers("one_of_many(_,_)", theory) == {f"one_of_many({a},{b})" for a, b in pos}
