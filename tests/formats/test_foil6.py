import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ilp.errors import InputError
from ilp.formats import foil6_syntax, load, load_all
from ilp.formats.foil6 import text_tasks
from ilp.formats.tables.cells import name_term
from ilp.logic.terms import Predicate
from ilp.task.bias import Mode

TASK = """*N: *0, 1, 2,
    3.
#Colour: *red, Dark Blue, a\\,b, 007.
Weight: continuous.

next(N,N) #-
0,1
1,2
3,^
;
1,0
.
*item(N,Colour,Weight) #--/-#-
0,red,1.5
1,Dark Blue,?
2,a\\,b,2.0
3,007,.5
.
*shade(N,Colour)
0,?
1,red
.
*sum(N,N,N)
1,2,3
2,2,^
.

next
2,3: +
2,0: -
.
"""
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def contents(task):
    return (
        list(task.pos),
        list(task.neg),
        [list(rows) for rows in task.test],
        task.background.source(),
        task.bias,
    )


def test_tuples(write, facts):
    task = load(write("t.d", TASK))
    assert (task.target, list(task.pos), list(task.neg)) == (("next", 2), [(0, 1), (1, 2)], [(1, 0)])
    assert [list(rows) for rows in task.test] == [[(2, 3)], [(2, 0)]]
    assert facts(task) == {
        "item": {(0, "red", 1.5), (1, "Dark Blue", "?"), (2, "a,b", 2), (3, "007", 0.5)},
        "shade": {(1, "red")},
        "sum": {(1, 2, 3)},
    }


def test_declarations_become_the_bias(write):
    bias = load(write("t.d", TASK)).bias
    assert bias.head == Mode("next", ("+", "-"), ("N", "N"))
    assert [mode.markers for mode in bias.modes if mode.name == "item"] == [("+", "-", "-"), ("-", "+", "-")]
    assert bias.constants == {"N": (0,), "Colour": ("red",)}
    assert (bias.numeric, bias.orders) == ({"Weight"}, {"N": (0, 1, 2, 3)})
    assert bias.domains["Colour"] == ("red", "Dark Blue", "a,b", "007")
    assert bias.partial == {("shade", 2), ("sum", 3)}


def test_unordered_types_cannot_justify_recursion():
    recursion = [
        text_tasks(f"{mark}T: a, b.\n\np(T)\na\n.", "t")[0].bias.recursion for mark in ("#", "", "*")
    ]
    assert recursion == [False, None, None]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", "\n \n") + "\n",
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.rstrip(),
        lambda text: text.rstrip(".\n"),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: text.replace("\n", " | a comment, (with: marks.)\n| another\n"),
        lambda text: re.sub(r"(?<!\\),", " , ", text),
        lambda text: text.replace("2,\n", "2\n", 1),
        lambda text: text.replace("\n0,1\n", "\n0,1.\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_files_as_people_save_them(change, write):
    assert contents(load(write("changed.d", change(TASK)))) == contents(load(write("t.d", TASK)))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\n1,2\n", "\n1\n", 8, "1 of the 2 values of next"),
        ("\n0,1\n1,2\n", "\n0\n1,1,2\n", 7, "1 of the 2 values of next"),
        ("\n1,2\n", "\n1,9\n", 8, "9 is not declared in type N"),
        ("\n1,2\n", "\n1,red\n", 8, "red is not declared in type N"),
        ("red,1.5", "red,heavy", 14, "heavy is not a number"),
        ("    3.", "    3", 1, "needs a full stop"),
        ("    3.", "    3, 1.", 1, "1 is listed twice"),
        ("*sum(N,N,N)", "*sum(N,N,M)", 23, "type M is not declared"),
        ("*sum(N,N,N)", "*sum()", 23, "from 1 to"),
        ("*sum(N,N,N)", f"*sum({'N,' * 1001})", 23, "from 1 to 1000"),
        ("*sum(N,N,N)", "*shade(N,N)", 23, "given twice"),
        ("(N,N) #-", "(N,N) #--", 6, "one character for each"),
        ("1,red\n.\n", "1,red\n", 22, "full stop must end the tuples of shade"),
        ("2,3: +", "2,3", 29, "ends with `: +`"),
        ("\nnext\n", "\nprevious\n", 28, "found previous"),
    ],
)
def test_faults_are_located(old, new, line, cause, write, refusal):
    error = refusal(write("t.d", TASK.replace(old, new)))
    assert (error.line, cause in error.message) == (line, True), error


def test_extra_values_are_dropped_with_a_notice(write):
    task = load(write("t.d", TASK.replace("\n1,2\n", "\n1,2,3\n")))
    assert list(task.pos) == [(0, 1), (1, 2)]
    assert "t.d:8" in task.notices[0]


def test_several_targets_share_one_background(write):
    path = write("t.d", TASK.replace("*sum", "sum"))
    first, second = load_all(path)
    assert (first.target.name, second.target.name, first.background) == ("next", "sum", second.background)
    assert Predicate("sum", 3) in first.usable()
    assert "sum/3" in load(path).notices[-1]
    assert load(path, target="SHADE").target == ("shade", 2)


def test_a_relation_named_after_part_of_prolog_is_renamed(facts):
    [task] = text_tasks("N: 1, 2.\n\np(N)\n1\n.\n*<(N,N)\n1,2\n.\n", "t")
    assert facts(task) == {"<_rel": {(1, 2)}}
    assert "called <_rel" in task.notices[0]


names = st.text("abZé01.,()[]:;|\\-' ", min_size=1, max_size=12).map(lambda name: " ".join(name.split()))
long_names = st.text("xy", min_size=1, max_size=3).flatmap(
    lambda s: st.integers(0, 70).map(lambda n: "x" * n + s)
)


@seeded
@given(st.lists((names | long_names).filter(bool), min_size=1, max_size=40, unique=True), st.data())
def test_any_tuples_are_read_back(constants, data):
    arity = data.draw(st.integers(1, 3))
    rows = data.draw(st.lists(st.tuples(*[st.sampled_from(constants)] * arity), min_size=1, unique=True))

    def line(values):
        return ",".join(re.sub(r"[.,():;|\\]", r"\\\g<0>", value) for value in values) + "\n"

    text = f"T: {line(constants)}.\n\np({line('T' * arity).strip()})\n{''.join(map(line, rows))}.\n"
    assert list(text_tasks(text, "t")[0].pos) == [tuple(map(name_term, row)) for row in rows]


@seeded
@given(
    st.lists(st.tuples(st.integers(0, len(TASK)), st.sampled_from(["", *"\n.,;:|\\()*#?^ x"])), max_size=4)
)
def test_a_damaged_file_loads_or_gives_an_input_error(edits):
    text = TASK
    for place, replacement in edits:
        text = text[:place] + replacement + text[place + 1 :]
    try:
        assert all(len(task.pos) for task in text_tasks(text, "t"))
    except InputError as error:
        assert error.message


def test_a_file_of_many_stretches(monkeypatch):
    monkeypatch.setattr(foil6_syntax, "_STRETCH", 100)
    rows = [(f"c{n}", f"c{n * 7 % 3000}") for n in range(3000)]
    text = f"T: {', '.join(name for name, _ in rows)}.\n\np(T,T)\n" + "".join(f"{a},{b}\n" for a, b in rows)
    assert list(text_tasks(text, "t")[0].pos) == rows
    with pytest.raises(InputError, match="t:3004: c3000 is not declared"):
        text_tasks(text + "c1,c3000\n", "t")


def test_every_shared_file_loads(shared):
    tasks = {path: load_all(path) for path in (shared / "data/foil6").rglob("*.d")}
    [crx] = tasks[shared / "data/foil6/crx.d"]
    assert (len(crx.pos) + len(crx.neg), sum(map(len, crx.test))) == (490, 200)
    assert all(tasks.values())
