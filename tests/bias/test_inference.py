"""Types, keys and roles from tables of facts. None of this may start Prolog."""

import random

import pytest

from ilp import Background, Task
from ilp.logic.terms import Predicate
from ilp.search.options import Options
from ilp.task.bias import Bias, Limits, Mode
from ilp.task.inference import infer_language


class Inferred:
    def __init__(self, target, facts, pos, neg=None, bias=Bias(), **keywords):  # noqa: B008
        background = Background(facts)
        self.language = infer_language(
            Options(**keywords).applied_to(Task(target, background, pos, neg, bias=bias))
        )
        assert background.engine.pid is None
        self.head = self.language.head.types

    def all(self, name):
        return [mode.types for mode in self.language.modes if mode.name == name]

    def __getitem__(self, name):
        [types] = self.all(name)
        return types


def mode(name, markers, *types):
    return Mode(name, tuple(markers), types or (None,) * len(markers))


@pytest.fixture(params=range(8))
def rng(request):
    return random.Random(request.param)


FAMILY = {
    "parent": [("ann", "bob"), ("ann", "cat"), ("bob", "dan")],
    "male": ["bob", "dan"],
    "female": ["ann", "cat"],
    "eyes": [("ann", "blue"), ("bob", "blue"), ("cat", "?"), ("dan", "green")],
    "job": [("ann", "?"), ("bob", "cook")],
}


def test_disjoint_parts_of_one_type():
    found = Inferred("sister/2", FAMILY, [("cat", "bob")])
    person = found.head[0]
    assert found.head == found["parent"] == (person, person)
    assert found["male"] == found["female"] == (person,)
    assert not found.language.keys and person not in found.language.constants
    assert found.language.head.markers == ("+", "+") and found.language.recursion
    assert {marker for each in found.language.modes for marker in each.markers} == {"?"}


def test_the_unknown_mark_joins_nothing_and_is_no_constant():
    found = Inferred("sister/2", FAMILY, [("cat", "bob")])
    assert found["eyes"][1] != found["job"][1]
    assert set(found.language.constants[found["eyes"][1]]) == {"blue", "green"}


@pytest.mark.parametrize("states", [9, 60, 500])
@pytest.mark.parametrize("successor", [True, False])
def test_example_ids_are_kept_apart_from_scores(rng, states, successor):
    ids, top = range(1, states + 1), 100 if states != 9 and successor else min(states // 3, 100)
    score = {state: rng.randint(0, top) for state in ids}
    facts = {
        "score": list(score.items()),
        "turn": [(state, rng.choice(["red", "blue"])) for state in ids],
        "over": rng.sample(ids, states // 3),
        **{f"int_{number}": [number] for number in range(top + 1)},
        **({"after": [(number, number + 1) for number in range(top)]} if successor else {}),
    }
    train = rng.sample(ids, states * 7 // 10)
    found = Inferred(
        "goal/2", facts, [(s, score[s]) for s in train], [(s, rng.randint(0, top)) for s in train[:1]]
    )
    state, number = found.head
    assert found.language.keys == {state} and found.language.numeric == {number}
    assert found["score"] == (state, number) and found["turn"][0] == state
    assert found["int_2"] == (number,)
    assert state not in found.language.constants and number in found.language.constants
    assert states == 9 or (state,) in found.all("over")


@pytest.mark.parametrize("nodes", [8, 200])
def test_nodes_of_a_graph_are_neither_keys_nor_quantities(rng, nodes):
    edges = {tuple(rng.sample(range(nodes), 2)) for _ in range(2 * nodes)}
    facts = {"edge": sorted(edges), "colour": [(node, rng.choice("rgb")) for node in range(nodes)]}
    found = Inferred("hub/1", facts, rng.sample(range(nodes), nodes // 2))
    [node] = found.head
    assert found["edge"] == (node, node) and found["colour"][0] == node
    assert not found.language.keys and not found.language.numeric and node not in found.language.constants


def test_numbered_people_have_bosses_and_ages(rng):
    people = range(1, 1001)
    boss = {person: rng.randint(max(1, person // 20), max(1, person // 10)) for person in people[1:]}
    facts = {"boss": list(boss.items()), "age": [(person, rng.randint(18, 90)) for person in people]}
    found = Inferred("skip/2", facts, [(p, boss[boss[p]]) for p in people[50:]])
    person, years = found["age"]
    assert found.head == found["boss"] == (person, person)
    assert found.language.numeric == {years} != {person}


def test_head_columns_that_overlap_little(rng):
    parent = [(child // 3, child) for child in range(1, 400)]
    found = Inferred("great/2", {"parent": parent}, [(child // 27, child) for child in range(27, 400)])
    assert len({*found.head, *found["parent"]}) == 1 and not found.language.numeric


def test_numbers_as_the_subject_take_thresholds():
    found = Inferred("big/1", {"after": [(n, n + 1) for n in range(20)]}, range(12, 21), range(12))
    assert found["after"] == found.head * 2
    assert found.language.numeric == set(found.head) and not found.language.keys


def test_numbered_examples_with_only_properties_take_no_thresholds(rng):
    facts = {name: rng.sample(range(40), 20) for name in ("red", "round")}
    found = Inferred("ripe/1", facts, range(20), range(20, 40))
    assert found["red"] == found["round"] == found.head
    assert not found.language.numeric and not found.language.constants


def test_parts_take_no_constants_but_their_attributes_do(rng):
    cars = [(f"t{number // 3}", f"c{number}") for number in range(60)]
    facts = {"has": cars, "shape": [(car, rng.choice(["u", "v"])) for _, car in cars]}
    found = Inferred("east/1", facts, ["t0", "t1"], ["t2"])
    assert found.language.keys == set(found.head)
    assert set(found.language.constants) == {found["shape"][1]}


def test_examples_that_share_things_are_no_keys(rng):
    wrote = [(f"a{author}", f"paper{paper}") for paper in range(40) for author in rng.sample(range(30), 3)]
    assert not Inferred("student/1", {"wrote": wrote}, [wrote[0][0]], [wrote[1][0]]).language.keys


def test_people_who_share_a_town_are_no_keys():
    lives = [(f"p{number}", f"town{number % 10}") for number in range(300)]
    assert not Inferred("lucky/1", {"lives": lives, "mayor": ["p1"]}, ["p11"], ["p12"]).language.keys


def test_measurements_are_comparable_when_their_ranges_are(rng):
    people = [f"p{number}" for number in range(30)]
    facts = {
        "height": [(person, rng.uniform(1.2, 2)) for person in people],
        "reach": [(person, rng.uniform(1.3, 2.1)) for person in people],
        "pay": [(person, rng.uniform(1000, 9000)) for person in people],
    }
    found = Inferred("rides/1", facts, people[:9], people[9:])
    assert found["height"] == found["reach"] != found["pay"]
    assert found.language.numeric == {found["height"][1], found["pay"][1]}
    assert not found.language.constants


def test_a_function_has_an_output_wherever_it_stands():
    parent = [(f"p{child // 2}", f"p{child}") for child in range(1, 60)]
    assert Inferred("father/2", {"parent": parent}, parent).language.head.markers == ("-", "+")
    assert Inferred("father/2", {"parent": parent}, parent[::20]).language.head.markers == ("+", "+")
    assert Inferred("last/2", {}, [([1, 2], 2), ([3], 3)]).language.head.markers == ("+", "-")


def test_declarations_are_honoured_and_completed():
    bias = Bias(
        head=mode("sister", "+-", "person", "person"),
        modes=(mode("parent", "-+"), mode("eyes", "+#", "person", "colour")),
        recursion=False,
        limits=Limits(max_body=3, max_vars=5),
    )
    found = Inferred("sister/2", FAMILY, [("cat", "bob")], bias=bias, limits=Limits(max_body=2))
    assert found.language.head == bias.head and not found.language.recursion
    assert found.language.limits == Limits(max_body=2, max_vars=5)
    assert {mode("parent", "-+", "person", "person"), bias.modes[1], mode("male", "?", "person")} <= set(
        found.language.modes
    )


def test_complete_aleph_modes_leave_nothing_to_add():
    facts = {"age": [("a", 1), ("b", 5), ("c", 9)]}
    bias = Bias(mode("old", "+", "person"), (mode("age", "+-", "person", "years"),), constants_by_mode=True)
    language = Inferred("old/1", facts, ["c"], ["a"], bias=bias).language
    assert not (language.constants or language.numeric or language.recursion)


def test_use_exclude_and_recursion_off():
    use, exclude = {Predicate("parent", 2), Predicate("male", 1)}, {Predicate("male", 1)}
    language = Inferred(
        "sister/2", FAMILY, [("cat", "bob")], use=use, exclude=exclude, recursion=False
    ).language
    assert [each.name for each in language.modes] == ["parent"] and not language.recursion


def test_declared_types_that_share_a_constant_are_compatible():
    bias = Bias(
        head=mode("t", "?", "odd"),
        modes=(mode("p", "??", "low", "tag"),),
        constants={"low": (0,)},
        domains={"odd": (1, 3), "low": (0, 1), "tag": ("x",)},
    )
    found = Inferred("t/1", {"p": [(1, "x")]}, [1], bias=bias)
    assert found["p"] == ("odd", "tag") and found.language.constants == {"odd": (0,)}


def test_declared_identifiers_are_not_quantities():
    bias = Bias(modes=(mode("lives", "??", "person", "city"),), identifiers=frozenset({"city"}))
    language = Inferred("t/1", {"lives": [("a", 5), ("b", 70), ("c", 9)]}, ["a"], bias=bias).language
    assert not language.numeric and not language.constants
