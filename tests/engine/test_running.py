"""Answers and proofs, also from a background that misbehaves."""

import random

import numpy as np
import pytest

from ilp.engine.client import ERROR, FAILED, LIMIT, NONGROUND, OK, PROVED, STUCK
from ilp.errors import InputError
from ilp.logic.rows import Rows, Symbols
from ilp.logic.terms import Predicate
from ilp.task.background import Background

PROGRAM = """
edge(1,2). edge(1,3). edge(1,2). edge(2,3). edge(3,1).
target(9).
loops(X) :- X == 2, loops(X).
loops(_).
throws(X) :- X > 0.
prints(X) :- format("~w~n", [X]).
complains(X) :- format(user_error, "~w~n", [X]).
endless(X) :- between(1, inf, X).
grows(0). grows(s(X)) :- grows(X).
swallows(X) :- catch(loops(X), _, true).
hides(X) :- system:catch(user:loops(X), _, true).
recovers(X) :- catch(throws(X), error(_, _), true).
halts(_) :- halt.
reads(X) :- read(X).
closes(_) :- told.
open_ended(f(_)).
cyclic(X) :- X = f(X).
odd(N) :- N > 0, M is N-1, even(M).
"""


@pytest.fixture(scope="module")
def background():
    with Background(program=PROGRAM) as background:
        yield background


def test_answers_are_distinct_and_in_order(background, ask):
    assert ask(background, "edge/2", (0,), [1, 7, 3]) == [(OK, [(2,), (3,)]), (OK, []), (OK, [(1,)])]
    assert ask(background, "edge/2", (1, 0), [(2, 1), (1, 2)]) == [(OK, [()]), (OK, [])]
    assert ask(background, "edge/2", (0,), []) == []


def test_library_and_built_in_predicates(background, ask):
    assert ask(background, "append/3", (2,), [["a"]]) == [(OK, [((), ("a",)), (("a",), ())])]
    assert ask(background, "succ/2", (0,), [1, "a"]) == [(OK, [(2,)]), (ERROR, [])]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "inputs", "statuses", "trouble"),
    [
        ("loops", [1, 2, 3], [OK, LIMIT, OK], "loops"),
        ("swallows", [1, 2], [OK, LIMIT], "loops"),
        ("hides", [1, 2], [OK, LIMIT], "loops"),
        ("throws", [1, "a"], [OK, ERROR], "throws an error (Arithmetic"),
        ("halts", [1], [ERROR], "halt"),
        ("prints", [1], [OK], "prints"),
        ("complains", [1], [OK], "prints"),
        ("recovers", ["a"], [OK], None),
        ("closes", [1], [OK], None),
        ("endless", None, [LIMIT], "endless"),
        ("grows", None, [LIMIT], "endless"),
        ("reads", None, [OK], None),
        ("open_ended", None, [NONGROUND], None),
        ("cyclic", None, [NONGROUND], None),
    ],
)
def test_misbehaviour_is_bounded_and_named(background, ask, name, inputs, statuses, trouble):
    background.predicates()
    worker = background.engine.pid
    found = ask(background, f"{name}/1", (0,), inputs) if inputs else ask(background, f"{name}/1")
    assert [status for status, _ in found] == statuses
    assert all(status == OK or not answers for status, answers in found)
    said = background.engine.troubles().get(Predicate(name, 1))
    assert trouble in said if trouble else said is None
    assert background.engine.pid == worker


def test_probing_records_nothing_and_many_limits_give_up_the_batch(ask):
    background = Background(program="loop(X) :- X < 50, loop(X).\nloop(_).")
    with background.engine.probing():
        assert {status for status, _ in ask(background, "loop/1", (0,), range(100))} == {LIMIT}
    assert background.engine.troubles() == {}


def test_a_predicate_that_loops_now_and_then_still_answers(ask):
    background = Background(program="loop(X) :- X mod 10 =:= 0, loop(X).\nloop(_).")
    statuses = [status for status, _ in ask(background, "loop/1", (0,), range(400))]
    assert statuses == [OK if n % 10 else LIMIT for n in range(400)]


def test_text_may_declare_its_encoding(background, prove):
    text = ":- encoding(utf8).\nt('Zoë')."
    assert prove(background, text, "t", [("Zoë",)]) == [PROVED] and len(background.engine.parse(text)) == 1


def test_a_small_limit_does_not_break_autoloading(ask):
    background = Background(program="size(N) :- list_to_rbtree([a-1], T), rb_size(T, N).")
    with background.engine.probing():
        assert ask(background, "size/1") == [(OK, [(1,)])]


def test_a_limit_under_negation_is_not_failure(background, prove):
    assert prove(background, "t(X) :- \\+ loops(X).", "t", [(1,), (2,)]) == [FAILED, STUCK]
    assert prove(background, "t(X) :- \\+ throws(X).", "t", [(0,), ("a",)]) == [PROVED, STUCK]


def test_a_program_shadows_the_background_and_leaves_no_trace(background, prove, ask):
    rows = [(9,), (1,)]
    assert prove(background, "target(1).", "target", rows) == [FAILED, PROVED]
    assert prove(background, background.engine.parse("target(1)."), "target", rows) == [FAILED, PROVED]
    assert prove(background, "", "target", rows) == prove(background, [], "target", rows) == [FAILED, FAILED]
    assert ask(background, "target/1") == [(OK, [(9,)])]


def test_background_rules_reach_the_program(background, prove):
    program = "even(0).\neven(N) :- N > 0, M is N-1, odd(M)."
    assert prove(background, program, "even", [(4,), (3,)]) == [PROVED, FAILED]


def test_tabled_programs_do_not_share_tables(background, prove):
    program = ":- table path/2.\npath(X,Y) :- edge(X,Y).\n"
    rows = [(2, 2), (1, 9)]
    assert prove(background, program + "path(X,Y) :- path(X,Z), edge(Z,Y).", "path", rows) == [PROVED, FAILED]
    assert prove(background, program, "path", rows) == [FAILED, FAILED]


@pytest.mark.parametrize("name", ["member", "succ", "sort", "length"])
def test_a_target_named_like_a_built_in(background, prove, name):
    rows = [("a", "b"), ((), ())]
    text = f":- redefine_system_predicate({name}(_,_)).\n" * (name in ("sort", "length")) + f"{name}(a,b)."
    assert prove(background, text, name, rows) == [PROVED, FAILED]
    assert prove(background, background.engine.parse(text), name, rows) == [PROVED, FAILED]
    assert prove(background, "", name, rows) == [FAILED, FAILED]


def test_a_program_calls_the_background_s_version_of_a_built_in(prove):
    background = Background(program="succ(a, b).\nlast(b, c).")
    text = "t(X) :- succ(X, Y), last(Y, _)."
    assert prove(background, text, "t", [("a",), (1,)]) == [PROVED, FAILED]
    assert prove(background, background.engine.parse(text), "t", [("a",), (1,)]) == [PROVED, FAILED]
    assert prove(background, "succ(1, 5).", "succ", [("a", "b"), (1, 5)]) == [FAILED, PROVED]


def test_a_program_that_swipl_would_refuse(background, prove):
    with pytest.raises(InputError, match="2: sort/2 is built into Prolog"):
        prove(background, "a.\nsort(a,b).", "sort", [("a", "b")])
    with pytest.raises(InputError, match="syntax error"):
        prove(background, "t(X) :- .", "t", [(1,)])


def test_first_answers(background):
    inputs = Rows.of([1, 7], 1, background.symbols).ids
    found = background.engine.first_answers("f(X,Y) :- edge(X,Y).", Predicate("f", 2), (0,), inputs)
    assert found.owner.tolist() == [0] and list(Rows(found.outputs, background.symbols)) == [(2,)]


@pytest.mark.parametrize("ahead", [False, True])
def test_a_large_proof_shared_by_threads_is_right_in_every_row(ahead):
    rng = random.Random(1)
    edges = {(rng.randrange(200), rng.randrange(200)) for _ in range(600)}
    background = Background({"edge": edges}, symbols=Symbols([*range(200), "bad"]))
    rows = np.array([(a, b) for a in range(200) for b in range(200)], np.int32)
    rows[30_000] = 200
    if ahead:
        background.start([rows])
    program = "two(A,B) :- A >= 0, edge(A,C), edge(C,B)."
    two = {(a, d) for a, b in edges for c, d in edges if b == c}
    expected = [STUCK if a == 200 else int((a, b) in two) for a, b in rows.tolist()]
    for _ in range(2):
        assert background.engine.prove(program, Predicate("two", 2), rows).tolist() == expected
