"""Textbook FOIL: its gains, its rules as plain swipl runs them, and its limits."""

import random

import pytest

import ilp
from ilp import Background, Task
from ilp.learners.greedy.regress import Regress
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause
from ilp.search.gain import entropy, foil_gain
from ilp.task.inference import infer_language
from ilp.work.events import Step

ROUTES = pytest.mark.parametrize("coverage", ["auto", "prolog"])


def greedy(task, **keywords):
    events = []
    with task.background:
        theory = ilp.learn(task, search="greedy", listener=events.append, trace=True, **keywords)
    return theory, [event for event in events if isinstance(event, Step)]


def rules(theory):
    return [format_clause(clause.bare()) for clause in theory.clauses]


def chosen(step):
    best = step.candidates[0]
    return format_clause(best.clause), best.pos, best.neg, round(best.gain, 2)


@pytest.fixture
def path(kb):
    return ilp.load(kb / "path" / "path.pl", kb / "path" / "negatives.pl")


@pytest.fixture(scope="module")
def numbers():
    program = """
    edge(1,2). edge(2,3). edge(3,4).  ring(1,2). ring(2,1).  same(1,1). same(2,2).
    up(X,Y) :- Y is X + 2.
    down(X,Y) :- X > 0, Y is X - 1.
    """
    with Background(program=program) as background:
        yield Task("t/2", background, [(1, 2), (2, 3), (1, 4), (4, 1)])


def test_information():
    assert entropy([9, 5]) == pytest.approx(0.940, abs=5e-4)
    assert entropy([[2, 2, 2, 2], [0, 0, 0, 0], [7, 0, 0, 0]]).tolist() == [2, 0, 0]
    assert foil_gain(6, 0, 10, 20) == pytest.approx(9.51, abs=5e-3)
    assert foil_gain(0, 3, 10, 20) == 0


@ROUTES
def test_path_step_by_step(path, coverage):
    theory, steps = greedy(path, negation=False, coverage=coverage)
    assert chosen(steps[0]) == ("path(A,B) :- edge(A,B).", 6, 0, 9.51)
    assert chosen(steps[1]) == ("path(A,_) :- edge(A,_).", 4, 10, 3.11)
    assert rules(theory) == ["path(A,B) :- edge(A,B).", "path(A,B) :- edge(A,C), path(C,B)."]


@ROUTES
def test_negation_leads_it_astray(path, coverage):
    _, steps = greedy(path, coverage=coverage)
    assert chosen(steps[1]) == ("path(A,_) :- \\+ edge(_,A).", 3, 3, 4.75)


@ROUTES
def test_member_through_a_rule(kb, swipl, coverage):
    theory, _ = greedy(ilp.load(kb / "member" / "member.pl"), negation=False, coverage=coverage)
    assert not theory.tabled
    found = swipl.answers("member(_,[x,y,z,w,v])", "components([H|T],H,T).", theory)
    assert found == {f"member({item},[x,y,z,w,v])" for item in "xyzwv"}


@pytest.mark.parametrize("seed", range(3))
def test_recursion_on_a_graph_with_cycles_is_tabled_and_exact(seed, swipl):
    rng = random.Random(seed)
    edges = {(0, 1), (1, 2), (2, 0), *((rng.randrange(node), node) for node in range(3, 14))}
    paths = set(edges)
    for _ in range(14):
        paths |= {(a, d) for a, b in paths for c, d in edges if b == c}
    theory, _ = greedy(Task("path/2", Background({"edge": sorted(edges)}), sorted(paths)), negation=False)
    facts = "".join(f"edge({a},{b}).\n" for a, b in edges)
    assert theory.tabled
    assert swipl.answers("path(_,_)", facts, theory) == {f"path({a},{b})" for a, b in paths}


@pytest.mark.parametrize(
    ("body", "safe", "tabled"),
    [
        ("edge(X,Z), t(Z,Y)", True, False),
        ("edge(Z,Y), edge(W,Z), t(X,W)", True, False),
        ("ring(X,Z), t(Z,Y)", True, True),
        ("edge(X,Z), edge(W,Z), t(W,Y)", False, True),
        ("same(X,Z), t(Z,Y)", False, True),
        ("edge(X,Y), t(Y,X)", True, False),
        ("t(Y,X)", False, True),
        ("down(X,Z), t(Z,Y)", True, False),
        ("up(X,Z), t(Z,Y)", False, True),
    ],
)
def test_regress(numbers, body, safe, tabled):
    [clause] = numbers.background.engine.parse(f"t(X,Y) :- {body}.")
    regress = Regress(numbers, infer_language(numbers))
    assert regress.is_safe(Clause(clause.head, clause.body[:-1]), clause.body[-1]) == safe
    assert regress.needs_tabling([clause]) == tabled


@ROUTES
def test_a_recursive_target_named_like_a_built_in(path, coverage):
    task = Task("sort/2", path.background, path.pos, path.neg)
    theory, _ = greedy(task, negation=False, coverage=coverage)
    assert (len(theory.clauses), theory.covered.pos, theory.covered.neg) == (2, 10, 0)


def test_a_symmetric_target_does_not_define_itself():
    pos = [("a", "b"), ("b", "a"), ("c", "d"), ("d", "c")]
    theory, _ = greedy(Task("knows/2", Background({"person": list("abcd")}), pos))
    assert not theory and "Greedy search stopped" in " ".join(theory.notes)


def test_rare_negatives_of_a_large_world_decide_the_rule():
    children = [(f"c{number // 4 + 2000}", f"c{number}") for number in range(2400)]
    pos = [(f"c{a}", f"c{b}") for a in range(2400) for b in range(a - a % 4, a - a % 4 + 4) if a != b]
    theory, _ = greedy(Task("sibling/2", Background({"parent": children}), pos))
    assert rules(theory) == ["sibling(A,B) :- parent(C,A), parent(C,B), A \\= B."]


def test_constants_come_from_declared_modes(tmp_path):
    (source := tmp_path / "task.pl").write_text("""
    :- modeh(1, ripe(+fruit)). :- modeb(1, colour(+fruit, #colour)).
    :- modeb(1, days(+fruit, -days)). :- modeb(1, atleast(+days, #int)).
    colour(a,red). colour(b,red). colour(c,red). colour(d,green).
    days(a,9). days(b,7). days(c,2). days(d,9).
    atleast(X,Y) :- X >= Y.
    pos(ripe(a)). pos(ripe(b)). neg(ripe(c)). neg(ripe(d)).
    """)
    theory, _ = greedy(ilp.load(source), negation=False)
    assert rules(theory) == ["ripe(A) :- colour(A,red), days(A,B), atleast(B,7)."]


@pytest.mark.parametrize(
    ("limit", "named"),
    [
        ({"max_body": 1}, "--max-body 1"),
        ({"max_clauses": 1}, "--max-clauses 1"),
        ({"max_vars": 2}, "--max-vars 2"),
        ({"min_positives": 5}, "--min-positives 5"),
    ],
)
def test_a_limit_is_honoured_and_named(path, limit, named):
    theory, _ = greedy(path, negation=False, **limit)
    assert rules(theory) == ["path(A,B) :- edge(A,B)."]
    assert named in " ".join(theory.notes)


def test_least_precision_allows_negatives(path):
    theory, _ = greedy(
        path, negation=False, recursion=False, min_precision=0.25, start="path(X,Y) :- edge(X,Y)."
    )
    assert rules(theory) == ["path(A,B) :- edge(A,B).", "path(A,_) :- edge(A,_)."]
