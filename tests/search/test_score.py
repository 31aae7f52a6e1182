"""The prices, the score and the selection of clauses, each on its own."""

import random
from itertools import permutations
from math import comb, log2

import numpy as np
import pytest

import ilp
from ilp.language.prices import CHOICE_BITS, NEGATION, Prices
from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct
from ilp.objective.score import Fit, Objective
from ilp.relations.bits import pack
from ilp.relations.window import Window
from ilp.search.pool import Found
from ilp.search.selection import Selector, fewest_errors, fit_of
from ilp.task.inference import infer_language

BALANCED = Objective(200, 200, unlabelled=False, rare=False, writing_bits=2)
CLOSED = Objective(196, 10_000, unlabelled=True, rare=True, writing_bits=2)


@pytest.fixture(scope="module")
def price():
    people = [f"p{n}" for n in range(60)]
    facts = {
        "knows": [(people[n], people[(7 * n + 1) % 60]) for n in range(60)],
        "colour": [(name, f"c{n % 3}") for n, name in enumerate(people)],
        "town": [(name, f"t{n % 15}") for n, name in enumerate(people)],
    }
    with ilp.Background(facts) as background:
        task = ilp.Task("t/1", background, people[:20], people[20:])
        prices = Prices(task, infer_language(task))
        yield lambda body, covers=1000: prices.in_theory(*background.engine.parse(f"t(A) :- {body}."), covers)


def test_the_head_and_each_literal_cost_one(price):
    assert (price("knows(A,_)"), price("knows(A,B), knows(B,_)")) == (2, 3)
    assert price("knows(A,B), \\+ knows(B,A)") == pytest.approx(3 + NEGATION)


def test_a_constant_costs_more_the_more_it_was_chosen_from(price):
    assert 2 < price("colour(A,c1)") < price("town(A,t1)") < price("knows(A,p7)")
    assert price("town(A,t1)") - price("colour(A,c1)") == pytest.approx(log2(16 / 4) / CHOICE_BITS)


def test_a_name_costs_more_than_a_literal(price):
    assert price("knows(A,p7)") > price("knows(A,B), knows(B,_)")


def test_a_constant_that_serves_one_example_is_dear(price):
    assert price("colour(A,c1)", covers=1) > price("knows(A,B), knows(B,C), knows(C,_)", covers=1)


@pytest.mark.parametrize("errors", [1, 10, 100])
def test_errors_cost_about_the_bits_that_list_them(errors):
    listing = log2(comb(400, errors))
    assert listing <= BALANCED.error_bits(errors, 0) == BALANCED.error_bits(0, errors) <= listing + 5


def test_one_wrong_label_among_many_buys_no_clause():
    assert CLOSED.prefers(Fit(3, 1, 0), Fit(7, 0, 0))
    assert not CLOSED.prefers(Fit(7, 0, 0), Fit(3, 1, 0))


def test_one_exception_among_a_few_chosen_examples_buys_one():
    assert BALANCED.on(20, 20).prefers(Fit(9, 0, 0), Fit(5, 1, 0))


def test_many_missed_positives_buy_a_long_exact_theory():
    assert BALANCED.prefers(Fit(60, 0, 0), Fit(3, 80, 0))


@pytest.mark.parametrize("objective", [BALANCED, CLOSED], ids=["balanced", "closed"])
def test_preference_is_an_order_and_more_of_anything_never_wins(objective):
    rng = random.Random(0)
    fits = [Fit(rng.randint(2, 30), *(rng.choice([0, 0, 1, 5, 40]) for _ in "ab")) for _ in range(25)]
    fits += [Fit(2, 1, 4), Fit(3, 0, 4), Fit(8, 0, 0)]
    beats = {(one, other) for one, other in permutations(fits, 2) if objective.prefers(one, other)}
    assert all((a, d) in beats for a, b in beats for c, d in beats if b == c)
    for fit in fits:
        for cost, missed, wrong in ((1, 0, 0), (0, 1, 0), (0, 0, 1)):
            assert objective.prefers(fit, Fit(fit.cost + cost, fit.missed + missed, fit.wrong + wrong))


@pytest.mark.parametrize("cost", [1, 7.5, 15, 60])
def test_the_cost_of_an_exact_program_follows_from_its_score(cost):
    assert BALANCED.exact_cost(BALANCED.score(Fit(cost, 0, 0))) == pytest.approx(cost)


def test_what_a_search_finds_in_random_labels_scores_worse_than_nothing():
    assert BALANCED.prefers(Fit(0, 200, 0), Fit(3, 85, 85))


def selector(covers, pos, neg, kept=(), most=None):
    """`covers` has each clause's cost and examples by its name. Positives are numbered first."""
    window = Window(np.zeros((pos, 1), np.int32), np.zeros((neg, 1), np.int32))
    found = {
        name: Found(Clause(Struct(name)), pack(np.isin(np.arange(pos + neg), list(examples))), cost)
        for name, (cost, examples) in covers.items()
    }
    others = [each for name, each in found.items() if name not in kept]
    return Selector(others, window, [found[name] for name in kept], most), window


def names(theory):
    return "".join(sorted(each.clause.head.name for each in theory))


def test_selection_trades_the_greedy_first_choice_for_a_smaller_theory():
    covers = {"a": (3, range(2, 10)), "b": (3, range(6)), "c": (3, range(6, 12))}
    assert names(selector(covers, 12, 12)[0].best(fewest_errors)) == "bc"


def test_selection_keeps_the_users_clauses_and_the_limit():
    covers = {"a": (9, [0]), "b": (3, range(8)), "c": (3, range(8, 12))}
    assert names(selector(covers, 12, 12, kept="a", most=2)[0].best(fewest_errors)) == "ab"


def test_selection_by_bits_accepts_an_error_that_exactness_refuses():
    covers = {"a": (2, range(201)), "b": (12, range(200))}
    chooser, window = selector(covers, 200, 200)
    assert fit_of(chooser.best(BALANCED.scores), window) == Fit(2, 0, 1)
    assert fit_of(chooser.best(fewest_errors), window) == Fit(12, 0, 0)
