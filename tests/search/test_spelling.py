"""How a task is spelled does not change what is learned. Each theory is run in a fresh swipl."""

import random
from itertools import product

import pytest

import ilp
from tests.search import worlds


def respelled(relations, rng, integers):
    """The same facts under other names, and the new name of each person."""
    people = sorted({row[0] for row in relations["age"]})
    numbers = rng.sample(range(100, 100 + len(people)), len(people))
    names = {old: new if integers else f"x{new}" for old, new in zip(people, numbers, strict=True)}
    labels = rng.sample([f"r{letter}" for letter in "abcdefg"], len(relations))
    rows = ([tuple(names.get(cell, cell) for cell in row) for row in own] for own in relations.values())
    return dict(zip(labels, rows, strict=True)), names


def answers(swipl, facts, rules, goal, things):
    arity = goal.count(",") + 1
    calls = [worlds.goal("t", row) for row in product(things, repeat=arity)]
    asked = "".join(f"ask({call}).\n" for call in calls)
    found = set(
        swipl("forall((ask(G), \\+ \\+ G), (print(G), nl))", worlds.facts(facts), asked, rules).split()
    )
    return {row for row, call in zip(product(things, repeat=arity), calls, strict=True) if call in found}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_order_names_and_a_world_written_out_change_nothing(swipl, seed):
    rng, concept = random.Random(seed), worlds.concept(seed)
    people, relations = worlds.world(seed, 48)
    truth = answers(swipl, relations, str(concept), concept.head, people)
    facts, names = respelled(relations, rng, integers=seed % 3 == 0)
    order = rng.sample(range(concept.arity), concept.arity)
    things = list(names.values())
    pos = {tuple(names[row[place]] for place in order) for row in truth}
    neg = sorted(set(product(things, repeat=concept.arity)) - pos) if rng.random() < 0.5 else None
    with ilp.Background(facts) as background:
        theory = ilp.learn(ilp.Task(f"t/{concept.arity}", background, sorted(pos), neg))
    assert answers(swipl, facts, theory.text, concept.head, things) == pos
    assert sum(len(clause.body) for clause in theory.clauses) <= len(concept.body)


@pytest.mark.parametrize("place", range(3))
def test_a_formula_may_compute_any_argument(swipl, place):
    rng = random.Random(place)

    def row(hours, rate, off=0):
        inputs = [hours, rate]
        return (*inputs[:place], hours * rate + 25 + off, *inputs[place:])

    cases = [(rng.randint(2, 40), rng.randint(10, 90)) for _ in range(15)]
    pos, neg = [row(*case) for case in cases], [row(*case, rng.choice([-7, 3])) for case in cases]
    with ilp.Background() as background:
        theory = ilp.learn(ilp.Task("bill/3", background, pos, neg))
    right, wrong = (worlds.goal("bill", row(100, 3, off)) for off in (0, 1))
    assert swipl.holds(f"{right}, \\+ {wrong}", theory)


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_grammar_may_have_its_string_in_either_place(swipl, is_turned):
    def row(text):
        return ([], list(text)) if is_turned else (list(text), [])

    pos = [row("a" * size + "b" * size) for size in range(1, 5)]
    with ilp.Background(program="a([a|T],T).\nb([b|T],T).\n") as background:
        theory = ilp.learn(ilp.Task("s/2", background, pos, [row("a"), row("aab")]), standalone=True)
    right, wrong = (worlds.goal("s", row("a" * 7 + "b" * size)) for size in (7, 6))
    assert swipl.holds(f"{right}, \\+ {wrong}", theory)
