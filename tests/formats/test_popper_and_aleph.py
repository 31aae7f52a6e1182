import pytest

from ilp.formats import load
from ilp.task.bias import Bias, Limits, Mode

BK = "has(t1,c1). has(t2,c2). red(c1). blue(c2).\n"
EXAMPLES = "pos(f(t1)).\nneg(f(t2)).\n"
BIAS = """% Céline's bias. :- not(a constraint).
head_pred(f,1). body_pred(has,2). max_vars(4).
colour(red;blue).
body_pred(C,1) :- colour(C).
type(C,(car,)) :- colour(C).
type(f,(train,)). type(has,(train,car)). direction(has,(in,out)).
:-
    clause(C),
    #count{V : var_type(C,V,train)} != 1.
:- not body_var(_,1..2).
"""


@pytest.fixture
def folder(write):
    write("p/bk.pl", BK)
    return write("p/exs.pl", EXAMPLES).parent


def loaded(*inputs, target=None):
    task = load(*inputs, target=target)
    task.background.close()
    return task


def test_popper_bias_is_grounded(folder, write):
    pytest.importorskip("clingo")
    task = loaded(write("p/bias.pl", BIAS).parent)
    assert (list(task.pos), list(task.neg)) == ([("t1",)], [("t2",)])
    assert task.bias.predicates == {("has", 2), ("red", 1), ("blue", 1)}
    assert {Mode("has", ("+", "-"), ("train", "car")), Mode("red", ("?",), ("car",))} < set(task.bias.modes)
    assert (task.bias.keys, task.bias.recursion, task.bias.limits) == ({"train"}, False, Limits(max_vars=4))
    [notice] = task.notices
    assert "lines 10" in notice
    assert loaded(*folder.iterdir()).bias == task.bias
    assert loaded(write("p/bias.pl", BIAS + "enable_recursion.").parent).bias.recursion


def test_popper_folder_without_a_bias(folder):
    assert loaded(folder).bias == Bias()


@pytest.mark.parametrize(
    ("extra", "line", "cause"),
    [
        ("body_pred(a,1) body_pred(b,1).", 11, "syntax error"),
        ("body_pred(é,1).", 11, "only in comments"),
        ("max_body(many).", None, "a count"),
        ("a(" * 5000 + "b" + ")" * 5000 + ".", None, "nested deeper"),
    ],
    ids=range(4),
)
def test_faults_in_a_popper_bias(extra, line, cause, folder, write, refusal):
    pytest.importorskip("clingo")
    path = write("p/bias.pl", BIAS + extra)
    error = refusal(folder)
    assert (error.file, error.line, cause in error.message) == (path, line, True), error


ALEPH = """:- set(clauselength,3), set(nodes,9), set(noise,1).
:- modeh(1,f(+train)).
:- modeb(*,has(+train,-car)).
:- modeb(1,(+car) = (#car)).
:- modeb(1,missing(+car)).
:- [cars].
has(t1,c1).
long(t1).
has(t2,c2).
"""


@pytest.fixture
def stem(write):
    write("a/cars.pl", "red(c1).")
    write("a/t.f", "f(t1).")
    write("a/t.n", "f(t2).")
    return write("a/t.b", ALEPH).with_suffix("")


@pytest.mark.parametrize("spelling", ["{}", "{}.b", "{}.f", "{.parent}"])
def test_aleph(spelling, stem):
    task = loaded(spelling.format(stem))
    assert (list(task.pos), list(task.neg)) == ([("t1",)], [("t2",)])
    assert task.bias.modes == (
        Mode("has", ("+", "-"), ("train", "car")),
        Mode("=", ("+", "#"), ("car", "car"), 1),
    )
    assert task.bias.limits == Limits(max_body=2, max_negatives=1)
    assert {"has", "red"} <= {predicate.name for predicate in task.usable()}
    assert [word for notice in task.notices for word in ("missing/1", "nodes") if word in notice] == [
        "missing/1",
        "nodes",
    ]


def test_a_fold_brings_its_own_negatives(stem, write):
    write("a/fold.n", "f(t4).")
    task = loaded(stem, write("a/fold.f", "f(t3)."))
    assert (list(task.pos), list(task.neg)) == ([("t3",)], [("t4",)])


def test_aleph_faults(stem, write, refusal):
    write("a/t.n", "g(t2).")
    assert "g/1" in refusal(stem).message
    write("a/t.f", "f(t1).\nf(t2")
    assert refusal(stem).line == 2
    stem.with_suffix(".f").unlink()
    assert ".f file" in refusal(stem).message


def test_aleph_in_one_file(write):
    sections = {"bg": BK, "in_pos": "f(t1).", "in_neg": "f(t2)."}
    text = ":- use_module(library(aleph)).\n:- aleph.\n:- aleph_set(i,2).\n:- modeh(1,f(+train)).\n"
    text += "".join(f":- begin_{name}.\n{body}\n:- end_{name}.\n" for name, body in sections.items())
    task = loaded(write("t.pl", text))
    assert (list(task.pos), list(task.neg), task.bias.limits.max_depth) == ([("t1",)], [("t2",)], 2)
