import random

import pytest

from ilp.logic.clauses import Clause
from ilp.logic.goals import negation
from ilp.logic.subsumption import is_variant, match, subsumes
from ilp.logic.terms import Real, Struct, Var, cons

X, Y, Z, W = map(Var, range(4))


def goal(name, *args):
    return Struct(name, args)


def clause(*body, head=(X, Y)):
    return Clause(goal("t", *head), body)


@pytest.mark.parametrize(
    ("general", "specific"),
    [
        (clause(), clause(goal("p", X))),
        (clause(goal("p", X, Z)), clause(goal("p", X, Y))),
        (clause(goal("p", X, Z)), clause(goal("p", X, "a"))),
        (clause(goal("p", X, Z), goal("p", Z, Y)), clause(goal("p", X, X), head=(X, X))),
        (clause(head=(X, cons(X, Z))), clause(head=("a", ("a", "b")))),
        (clause(goal("=", X, Y)), clause(goal("=", Y, X), goal("p", X))),
        (clause(negation(goal("p", X, Z))), clause(negation(goal("p", X, W)), goal("q", Y))),
    ],
)
def test_strictly_more_general(general, specific):
    assert subsumes(general, specific)
    assert not subsumes(specific, general)
    assert not is_variant(general, specific)


def test_a_variable_local_to_a_negation_is_not_instantiated():
    childless, not_parent_of = clause(negation(goal("p", X, Z))), clause(negation(goal("p", X, Y)))
    assert not subsumes(childless, not_parent_of)


def test_equivalent_clauses_need_not_be_variants():
    short, long = clause(goal("p", X, Z)), clause(goal("p", X, Z), goal("p", X, W))
    assert subsumes(short, long) and subsumes(long, short)
    assert not is_variant(short, long) and not is_variant(long, short)


def test_an_integer_does_not_match_a_float():
    assert match(goal("p", 1), goal("p", Real(1)), {}) is None
    assert match(goal("p", X, X), goal("p", 1, 1), {}) == {X: 1}


@pytest.mark.parametrize("seed", range(30))
def test_renaming_and_shuffling_give_a_variant_and_substituting_a_specialisation(seed):
    rng = random.Random(seed)
    names = [Var(number) for number in range(6)]
    original = clause(*(goal(rng.choice("pq"), *rng.choices(names, k=2)) for _ in range(7)))
    renamed = original.substitute(dict(zip(names, rng.sample(names, 6), strict=True)))
    assert is_variant(original, Clause(renamed.head, tuple(rng.sample(renamed.body, 7))))
    assert subsumes(original, original.substitute({name: rng.choice([*names, "a"]) for name in names}))
