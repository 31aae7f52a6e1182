"""Tasks from Python and from plain Prolog files, with Aleph's declarations."""

import numpy as np
import pytest

from ilp.errors import InputError
from ilp.formats.prolog import load_prolog
from ilp.logic.rows import distinct_rows
from ilp.logic.terms import Predicate
from ilp.task.background import Background
from ilp.task.bias import Limits, Mode
from ilp.task.task import Task

KIN = "parent(ann,bob). parent(bob,cy).\nmale(bob).\n"


@pytest.fixture
def load(write):
    return lambda text, target=None: load_prolog([write("task.pl", text)], target)


def test_examples_from_several_files_are_joined(write):
    first = write("a.pl", KIN + "pos(f(a)). neg(f(b)). pos(f(a)).")
    task = load_prolog([first, write("b.pl", "pos(f([c])).")])
    assert (task.target, list(task.pos), list(task.neg)) == (("f", 1), [("a",), (("c",),)], [("b",)])
    assert list(map(str, task.usable())) == ["parent/2", "male/1"] and not task.notices


def test_examples_defined_by_rules(load):
    task = load(
        KIN + "pos(f(X)) :- male(X).\nneg(f(X)) :- parent(X,_), \\+ pos(f(X)).\nleak(X) :- pos(f(X))."
    )
    assert (list(task.pos), list(task.neg)) == ([("bob",)], [("ann",)])
    assert Predicate("leak", 1) not in task.usable()


def test_the_target_and_what_depends_on_it_are_not_background(load):
    task = load(KIN + "g(X,Z) :- parent(X,Y), parent(Y,Z).\nh(X) :- i(X).\ni(X) :- \\+ g(X,_).", "g")
    assert list(task.pos) == [("ann", "cy")] and task.neg is None
    assert list(map(str, task.usable())) == ["parent/2", "male/1"]
    assert task.notices == ("Left out of the background for depending on g/2: h/1, i/1.",)


def test_a_target_with_a_built_in_s_name(load):
    assert list(load("length([],0). length([a],1). p(a).", "length/2").pos) == [((), 0), (("a",), 1)]
    assert load("pos(sort([],[])). p(X) :- sort(X,X).").usable() == {}


def test_pos_mode_and_set_may_be_ordinary_predicates(load):
    task = load("pos(1). neg(-1). mode(car, fast). set(a, b). t(1).", "t/1")
    assert list(map(str, task.usable())) == ["mode/2", "neg/1", "pos/1", "set/2"] and task.neg is None


def test_target_chooses_among_examples(load):
    task = load("pos(f(a)). pos(g(b)). neg(g(c)).", "g/1")
    assert (list(task.pos), list(task.neg)) == ([("b",)], [("c",)]) and "f/1" in task.notices[0]


def test_contradictions_are_kept_and_named(load):
    task = load("pos(f(a)). pos(f(b)). neg(f(b)).")
    assert len(task.pos) == 2 and task.notices[0].startswith("f(b) is given as both")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (KIN, None, "no examples.*--target.*parent/2"),
        ("", None, "no examples"),
        ("neg(f(a)).", None, "no positive examples"),
        (KIN, "parnet/2", "did you mean parent/2"),
        (KIN, "parent/3", "did you mean parent/2"),
        (KIN, "zzz", "the input has parent/2, male/1"),
        ("p(1). p(1,2).", "p", "could be p/1 or p/2"),
        (":- dynamic p/1.", "p/1", "no examples"),
        ("pos(f(a)).\npos(f(Bob)).", None, r"task.pl:2: the example pos\(f\(_\)\) has a variable"),
        ("pos(f(a)).\nneg(f(a,b)).", None, "task.pl:2: this example is of f/2"),
        ("pos(f(a)).\n\npos(f(b)).\npos(g(a)).", None, "task.pl:4: this example is of g/1"),
        ("pos(f(a)).\npos(7).", None, "task.pl:2: .*not a goal"),
        ("pos(f(a)). neg(f(a)).", None, "every positive"),
        ("m(L) :- numlist(1,99999,L), repeat.", "m/1", "endless"),
        ("m(X,[X|_]).", "m/2", "variables"),
        ("pos(f(a)).\n:- modeb(0, p(+a)).", None, "task.pl:2: a mode's recall"),
        ("pos(f(a)).\ndetermination(f/1, p).", None, "task.pl:2: a determination"),
        ("pos(f(a)).\n:- set(minacc, 80).", None, "task.pl:2: minacc"),
    ],
)
def test_bad_tasks(load, text, target, message):
    with pytest.raises(InputError, match=message):
        load(text, target)


def test_declarations_as_directives_and_facts(load):
    task = load(
        KIN + "pos(f(ann)).\n"
        ":- modeh(1, f(+person)).\n"
        "modeb(*, parent(+person, -person)).\n"
        ":- mode(2, male(#person)), modeb(1, (+number) =< (#number)), modeb(1, absent(+person)).\n"
        ":- set(clauselength, 4), set(i, 2), set(noise, 3), set(nodes, 9), set(nodes, 99).\n"
        "set(minpos, 2). set(minacc, 0.5).\n"
    )
    assert task.bias.head == Mode("f", ("+",), ("person",), 1)
    assert set(task.bias.modes) == {
        Mode("parent", ("+", "-"), ("person", "person")),
        Mode("male", ("#",), ("person",), 2),
        Mode("=<", ("+", "#"), ("number", "number"), 1),
    }
    assert task.bias.limits == Limits(
        max_body=3, max_depth=2, max_negatives=3, min_positives=2, min_precision=0.5
    )
    assert list(map(str, task.usable())) == ["parent/2", "male/1"]
    undefined, ignored = task.notices
    assert "absent/1" in undefined and ignored.count("nodes") == 1


def test_determinations_name_what_may_be_called(load):
    bias = load(KIN + "pos(f(ann)). determination(f/1, male/1). determination(other/1, parent/2).").bias
    assert (bias.predicates, bias.recursion) == ({("male", 1)}, False)


def test_our_own_settings_as_facts(load):
    task = load("pos(f(a)). set(numeric, [age]).")
    assert task.bias.numeric == {"age"} and not task.usable()


def test_aleph_s_one_file_layout(load):
    task = load(
        ":- use_module(library(aleph)).\n:- aleph.\n:- aleph_set(i, 2).\n:- begin_bg.\np(a).\n:- end_bg.\n"
        ":- begin_in_pos.\nf(a).\nf(b).\n:- end_in_pos.\n:- begin_in_neg.\nf(c).\n:- end_in_neg.\nq(a).\n"
    )
    assert (list(task.pos), list(task.neg), task.notices) == ([("a",), ("b",)], [("c",)], ())
    assert list(map(str, task.usable())) == ["p/1", "q/1"] and task.bias.limits.max_depth == 2


def test_a_task_from_python():
    background = Background({"parent": np.array([[1, 2], [2, 3]]), "male/1": {2}})
    task = Task("grandparent", background, pos=[(1, 3), (1, 3)], neg=[[1, 2]])
    assert (task.target, list(task.pos), list(task.neg)) == (("grandparent", 2), [(1, 3)], [(1, 2)])
    changed = task.replace(pos=[(2, 2)], neg=None)
    assert (list(changed.pos), changed.neg, changed.background, len(task.neg)) == (
        [(2, 2)],
        None,
        background,
        1,
    )
    assert list(Task("male", background).pos) == [(2,)]
    with pytest.raises(InputError, match="3 values where 2"):
        Task("g/2", background, pos=[(1, 2, 3)])
    with pytest.raises(InputError, match="p/ARITY"):
        Background({"p": []})


def test_distinct_rows_keeps_first_occurrences():
    rng = np.random.default_rng(0)
    for arity in (1, 2, 7):
        rows = rng.choice(np.array([0, 5, 2**31 - 1], np.int32), (300, arity))
        assert list(map(tuple, distinct_rows(rows))) == list(dict.fromkeys(map(tuple, rows)))
