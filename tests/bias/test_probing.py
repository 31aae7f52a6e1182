"""Modes for predicates with rules, and languages printed as declarations."""

import pytest

import ilp
from ilp import Background, Task
from ilp.errors import InputError
from ilp.logic.terms import Struct
from ilp.task.bias import Bias, Mode
from ilp.task.declarations import format_language
from ilp.task.inference import infer_language

LISTS = """
head([H|_], H).  tail([_|T], T).  empty([]).  zero(0).
prepend(X, Xs, Ys) :- append([X], Xs, Ys).
even(N) :- 0 is N mod 2.
geq(A, B) :- A >= B.
up(A, B) :- succ(A, B).
down(A, B) :- succ(B, A).
above(A, B) :- between(A, inf, B).
loops(X) :- loops(X).
throws(X) :- atom_length(_, X).
"""
DROPS = [([4, 7, 2], 1, [7, 2]), ([5, 1, 8, 3], 2, [8, 3]), ([6, 9], 2, [])]


def shown(language):
    return {
        f"{mode.name}({','.join(map(''.join, zip(mode.markers, mode.types, strict=True)))})"
        for mode in language.modes
    }


@pytest.fixture(scope="module")
def lists():
    with Background(program=LISTS) as background:
        yield background


def test_only_safe_and_useful_patterns_are_offered(lists):
    language = infer_language(Task("drop/3", lists, DROPS))
    assert language.head == Mode("drop", ("+", "+", "-"), ("list", "number", "list"))
    assert shown(language) == {
        "head(+list,-number)",
        "tail(+list,-list)",
        "empty(?list)",
        "zero(?number)",
        "prepend(+number,+list,-list)",
        "prepend(-number,-list,+list)",
        "even(+number)",
        "geq(+number,+number)",
        "up(+number,-number)",
        "down(+number,-number)",
        "above(+number,+number)",
    }
    assert set(lists.engine.troubles()) == {("loops", 1), ("throws", 1)}


def test_arithmetic_is_not_offered_on_atoms():
    with Background(program="head([H|_], H).  even(N) :- 0 is N mod 2.") as background:
        assert shown(infer_language(Task("t/1", background, [(["a", "b"],), (["c"],)]))) == {
            "head(+list,-item)"
        }


def test_directions_without_types_and_library_predicates(lists):
    modes = (Mode("tail", ("+", "-"), (None, None)), Mode("last", ("?", "?"), (None, None)))
    modes += (Mode("undefined", ("+",), ("list",)),)
    bias = Bias(modes=modes, predicates=frozenset(mode.predicate for mode in modes))
    language = infer_language(Task("drop/3", lists, DROPS, bias=bias))
    assert shown(language) == {"tail(+list,-list)", "last(+list,-number)"}


def test_states_are_probed_beyond_the_examples():
    program = """
    up(w(X,Y), w(X,Z)) :- Y < 9, Z is Y + 1.
    down(w(X,Y), w(X,Z)) :- Y > 0, Z is Y - 1.
    at_top(w(_,9)).
    """
    with Background(program=program) as background:
        language = infer_language(Task("t/2", background, [(Struct("w", (0, 0)), Struct("w", (5, 0)))]))
    assert shown(language) == {"up(+thing,-thing)", "down(+thing,-thing)", "at_top(+thing)"}


@pytest.mark.parametrize(
    ("program", "pos", "modes"),
    [
        pytest.param(
            "node(t(L,V,R), L, V, R).",
            [("a", Struct("t", (Struct("t", ("nil", "b", "nil")), "a", "nil")))],
            {"node(+value,-value,-thing,-value)", "node(-value,+value,+thing,+value)"},
            id="constructors take only what the data has in each place",
        ),
        pytest.param(
            "head([H|_], H).",
            [([[1, 2], [3]], [1, 2, 3])],
            {"head(+list,-list)", "head(+list,-number)"},
            id="lists of lists",
        ),
        pytest.param(
            "shout(A, B) :- upcase_atom(A, B).",
            [("a", "b"), ("b", "c")],
            {"shout(+thing,-thing)"},
            id="new atoms keep the type that they were made from",
        ),
        pytest.param(
            "inverse(X, Y) :- Y is 12 // X.",
            [(0, 1), (2, 6), (3, 4), (4, 3)],
            {"inverse(+number,-number)"},
            id="a predicate that throws on one input is kept",
        ),
        pytest.param(
            "slow(X, Y) :- Y is X + 1, numlist(1, 30000, L), sum_list(L, _).",
            [(1, 2)],
            {"slow(+number,-number)"},
            id="a slow predicate is kept",
        ),
    ],
)
def test_modes_of_awkward_rules(program, pos, modes):
    with Background(program=program) as background:
        assert shown(infer_language(Task("t/2", background, pos))) == modes


def test_rules_that_list_their_answers_are_typed_like_tables(kb):
    task = ilp.load(
        *(kb / "family" / f"{name}.pl" for name in ("family", "marriages", "sibling_rules", "uncle"))
    )
    with task.background:
        language = infer_language(task)
    assert {"brother(?thing,?thing)", "sister(?thing,?thing)"} <= shown(language)


AWKWARD = """
'Has Part'('Ann Lee', 'O''Hara'). 'Has Part'(bob, table).
dynamic(bob, 3). dynamic('Ann Lee', 5). dynamic(cy, 9). mod(table, '?'). mod('O''Hara', x).
pos(table(bob)). neg(table(cy)).
"""


@pytest.mark.parametrize(
    "text", [AWKWARD.replace("(table(", "(is("), LISTS + "pos(t([1,2,4],2)). pos(t([3],3))."]
)
def test_printed_declarations_load_back_to_the_same_language(text, tmp_path, cli):
    source, declared = tmp_path / "task.pl", tmp_path / "declared.pl"
    source.write_text(text + "\n:- set(max_vars, 5). :- set(minacc, 0.8). :- set(clauselength, 4).")
    assert cli("bias", source, "-o", declared).returncode == 0
    languages = []
    for files in ([source], [source, declared]):
        task = ilp.load(*files)
        with task.background:
            languages.append(infer_language(task))
    assert languages[0] == languages[1]
    assert declared.read_text() == format_language(languages[1])


@pytest.mark.parametrize("setting", ["set(keys, id)", "set(constants, [f(1)])", "set(max_vars, 0)"])
def test_a_bad_setting_is_located(setting, tmp_path):
    (source := tmp_path / "task.pl").write_text(f"p(a). pos(t(a)).\n:- {setting}.\n")
    with pytest.raises(InputError, match=r"task\.pl:2: .*set\("):
        ilp.load(source)


def test_a_test_of_list_items_needs_no_helper_to_reach_them():
    with Background(program="even(N) :- N mod 2 =:= 0.") as background:
        language = infer_language(Task("t/1", background, [([2, 4, 8],), ([6, 1],)]))
    assert shown(language) == {"even(+number)"}
