import pytest

from ilp import Background, Task
from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.relations.query import QueryCoverage

PROGRAM = """
edge(1,2). edge(2,3).
loops(X) :- X > 1, loops(X).
throws(X) :- X > 1, atom_length(_, _).
swallows(X) :- X > 1, catch(loops(X), _, fail).
endless(X, Y) :- between(X, inf, Y).
prints(X) :- write(X).
"""


@pytest.fixture
def task():
    with Background(program=PROGRAM) as background:
        yield Task("t/2", background, [(1, 2), (2, 3), (1, 3)], [(3, 1)])


def outcomes(task, text, coverage=None):
    clauses = task.background.engine.parse(text)
    return (coverage or QueryCoverage(task)).outcomes(clauses, task.pos.ids).tolist()


def test_many_clauses_in_one_call(task):
    assert outcomes(task, "t(X,Y) :- edge(X,Y). t(1,_). t(X,Y) :- \\+ (edge(X,Z), edge(Z,Y)).") == [
        [PROVED, PROVED, FAILED],
        [PROVED, FAILED, PROVED],
        [PROVED, PROVED, FAILED],
    ]


def test_each_coverage_looks_recursion_up_in_its_own_positives(task):
    other = Task("t/2", task.background, [(1, 3), (1, 2)], [])
    recursive = "t(X,Y) :- edge(X,Z), t(Z,Y)."
    mine, theirs = QueryCoverage(task), QueryCoverage(other)
    for _ in range(2):
        assert outcomes(task, recursive, mine) == [[FAILED, FAILED, PROVED]]
        assert outcomes(other, recursive, theirs) == [[FAILED, FAILED]]


@pytest.mark.parametrize("name", ["loops", "throws", "swallows"])
def test_a_goal_that_is_stuck_is_not_false_under_a_negation(task, name):
    assert outcomes(task, f"t(X,_) :- \\+ {name}(X).") == [[PROVED, STUCK, PROVED]]
    assert list(task.background.engine.troubles()) == [(name, 1)]


def test_the_predicate_at_fault_is_named(task):
    assert outcomes(task, "t(X,_) :- endless(X,Z), Z < 0. t(X,_) :- prints(X).") == [
        [STUCK] * 3,
        [PROVED] * 3,
    ]
    assert set(task.background.engine.troubles()) == {("endless", 2), ("prints", 1)}
