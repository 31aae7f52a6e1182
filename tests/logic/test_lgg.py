from random import Random

import pytest

from ilp.logic.lgg import Generaliser, arguments, parts
from ilp.logic.printer import format_term
from ilp.logic.terms import Real, Struct, Var, substitute


def f(*args):
    return Struct("f", args)


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        (("a", "a"), "a"),
        ((1, Real(1.0)), "_0"),
        ((f("a", "a", "b"), f("c", "c", "b")), "f(_0,_0,b)"),
        ((f("a", "b"), f("b", "a")), "f(_0,_1)"),
        ((f("a"), f("a", "b")), "_0"),
        (((1, 2), (3, 2)), "[_0,2]"),
        (((1, 2), (1, 3, 4)), "[1,_0|_1]"),
        (((1, 2), (1, 3, 4), (1,)), "[1|_0]"),
        (((), (1,)), "_0"),
    ],
)
def test_known_generalisations(terms, expected):
    assert format_term(Generaliser().lgg(terms)) == expected


def test_without_constants_only_the_shape_stays():
    assert format_term(Generaliser().lgg((("a", "b"), ("a", "c")), constants=False)) == "[_0,_1]"


def random_term(random, depth):
    if not depth or random.random() < 0.2:
        return random.choice("ab")
    args = tuple(random_term(random, depth - 1) for _ in range(random.randint(1, 2)))
    return args if random.random() < 0.7 else f(*args)


def columns(pattern, terms):
    if isinstance(pattern, Var):
        yield pattern, terms
    for part, column in zip(parts(pattern), arguments(terms), strict=True):
        yield from columns(part, column)


def test_the_lgg_is_general_enough_and_no_more():
    random = Random(0)
    for _ in range(500):
        terms = tuple(random_term(random, 3) for _ in range(random.randint(2, 3)))
        lgg = Generaliser().lgg(terms)
        values = dict(columns(lgg, terms))
        for number, term in enumerate(terms):
            assert substitute(lgg, {variable: column[number] for variable, column in values.items()}) == term
        assert len(set(values.values())) == len(values)
        assert all(len(set(column)) > 1 and not arguments(column) for column in values.values())
