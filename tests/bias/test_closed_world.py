from itertools import product

import numpy as np
import pytest

from ilp import Background, Task
from ilp.logic.rows import Rows
from ilp.task.bias import Bias, Mode
from ilp.task.closed_world import ClosedWorld
from ilp.task.inference import infer_language


def world_of(facts, target, pos, **keywords):
    task = Task(target, Background(facts), pos, **keywords)
    return ClosedWorld(task, infer_language(task)), lambda ids: list(Rows(ids, task.background.symbols))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_small_world_is_listed_whole_over_the_argument_types(rng):
    facts = {"owns": [("ann", "rex"), ("bob", "tib")], "person": ["ann", "bob", "cy"]}
    world, rows = world_of(facts, "feeds/2", [("ann", "rex")])
    assert world.size == 6
    expected = set(product(["ann", "bob", "cy"], ["rex", "tib"])) - {("ann", "rex")}
    assert sorted(rows(world.sample(100, rng))) == sorted(expected)
    assert len(set(rows(world.sample(3, rng))) & expected) == 3


def test_a_large_world_stays_implicit_and_its_rare_negatives_are_near_misses(rng):
    people = [f"p{number}" for number in range(3010)]
    pos = list(zip(people[::2], people[1::2], strict=True))
    world, rows = world_of({"person": people}, "sister/2", pos)
    assert world.size == 3010**2
    sample, near = rows(world.sample(5000, rng)), rows(world.near_misses(500, rng))
    assert (len(set(sample)), len(set(near))) == (5000, 500)
    assert not set(pos) & {*sample, *near}
    assert any(x == y for x, y in near) and any((y, x) in pos for x, y in near)
    assert 0.45 < np.mean([int(x[1:]) < 1505 for x, _ in sample]) < 0.55


def test_a_world_too_large_to_number(rng):
    things = [f"t{number}" for number in range(2000)]
    pos = [tuple(things[start : start + 7]) for start in range(50)]
    world, rows = world_of({"thing": things}, "t/7", pos)
    assert world.size == 2000**7
    negatives = rows(world.sample(100, rng)) + rows(world.near_misses(100, rng))
    assert len(set(negatives) - set(pos)) == 200


def test_a_world_of_positives_has_no_negatives(rng):
    world, _ = world_of({"p": ["a", "b"]}, "t/1", ["a", "b"])
    assert len(world.sample(10, rng)) == len(world.near_misses(10, rng)) == 0


def test_declared_domains_bound_the_world_even_where_their_types_are_compatible(rng):
    bias = Bias(
        head=Mode("t", ("?",), ("small",)),
        modes=(Mode("p", ("?",), ("large",)),),
        domains={"small": (1, 2, 3), "large": (3, 4, 5)},
    )
    world, rows = world_of({"p": [3, 4]}, "t/1", [3], bias=bias)
    assert sorted(rows(world.sample(10, rng))) == [(1,), (2,)]
