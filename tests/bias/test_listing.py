"""Rules that give the same answers however they are called are tables."""

import pytest

import ilp
from ilp.logic.terms import Predicate

FACTS = "q(a,1). q(a,2). q(b,2). kids(a,[b,c]).\n"


@pytest.mark.parametrize(
    ("rule", "is_table"),
    [
        ("p(X,Y) :- kids(X,L), member(Y,L).", True),
        ("p(X,Y) :- q(X,N), q(Y,N), X \\== Y.", True),
        ("p(X,Y) :- q(X,Y), \\+ kids(X,_).", True),
        ("p(X,N) :- kids(X,_), aggregate_all(count, q(X,_), N).", True),
        ("p(X,Y) :- q(X,N), ( N > 1 -> Y = big ; Y = small ).", True),
        ("p(X,Y) :- q(X,Y), !.", False),
        ("p(X,Y) :- \\+ kids(X,_), q(X,Y).", False),
        ("p(X,Y) :- X \\= a, q(X,Y).", False),
        ("p(X,Y) :- kids(X,L), memberchk(Y,L).", False),
        ("p(X,Y) :- ( q(X,Y) -> true ; kids(X,Y) ).", False),
        ("p(X,N) :- aggregate_all(count, q(X,_), N), kids(X,_).", False),
        ("p(X,Y) :- q(X,_), between(1,inf,Y).", False),
        ("p(X,_) :- q(X,_).", False),
        (":- table p(_,min).\np(X,Y) :- q(X,Y).", False),
    ],
)
def test_which_rules_are_tables(rule, is_table):
    with ilp.Background(program=FACTS + rule) as background:
        assert background.is_table(Predicate("p", 2)) == is_table


@pytest.mark.slow
def test_rules_that_scan_are_listed_once_and_still_explained():
    records = "".join(f"person(p{n},[p{n // 2}]).\n" for n in range(2, 6000))
    program = records + "parent(X,Y) :- person(Y,L), member(X,L).\n"
    pos = [(f"p{n // 4}", f"p{n}") for n in range(4, 6000)]
    with ilp.Background(program=program) as background:
        task = ilp.Task("grand/2", background, pos)
        theory = ilp.learn(task)
        assert (theory.covered.pos, theory.covered.neg, theory.covered.stuck) == (len(pos), 0, 0)
        assert "person(p8,[p4])" in str(ilp.explain(theory, task, "grand(p2,p8)"))
        background.close()
        assert ilp.test(theory, task).accuracy == 1
