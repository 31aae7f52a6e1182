"""Loading means consulting, and bad files are refused with their place."""

import random

import pytest

from ilp.engine.client import OK, PROVED
from ilp.errors import InputError
from ilp.logic.printer import format_term
from ilp.logic.terms import Predicate, Struct
from ilp.task.background import Background

FEATURES = r"""
:- use_module(library(clpfd)).
:- use_module(lib/shapes).
:- include(lib/more).
:- op(700, xfx, likes).
:- dynamic counter/1, empty/2.
:- discontiguous p/1.
:- table reach/2, cheapest(_, min).
ann likes bob.
p(1). p(2).
text("string").
:- set_prolog_flag(double_quotes, codes).
text("ab").
p(3).
:- if(fail).
p(4). p(5).
:- else.
p(6).
:- endif.
p(X) :- included(X).
p(7).
edge(a,b). edge(b,a).
reach(X,Y) :- edge(X,Y).
reach(X,Y) :- reach(X,Z), edge(Z,Y).
cheapest(a, 2). cheapest(a, 1).
greeting --> [hello], who.
who --> [world].
said(X) :- phrase(greeting, X).
double(X, Y) :- p(X), integer(X), Y #= 2*X.
sign(X, S), X > 0 => S = positive.
sign(_, S) => S = other.
signs(S) :- member(X, [1, 0]), sign(X, S).
safe(X) :- catch(atom_length(_, X), _, X = caught).
succ(zero, one).
last(mine, own).
:- assertz(counter(1)).
:- initialization(assertz(counter(2))).
term_expansion(twice(X), [copy(X), copy(f(X))]).
before(1). twice(a). after(1).
"""
SHAPES = ":- module(shapes, [shape/1]).\nshape(X) :- edge(X).\nedge(square).\nedge(circle).\n"
QUERIES = (
    "likes/2 p/1 text/1 reach/2 cheapest/2 said/1 double/2 signs/1 safe/1 succ/2 last/2 counter/1 empty/2"
)


def test_the_program_and_its_source_are_what_swipl_consults(write, ask, swipl):
    write("lib/shapes.pl", SHAPES)
    write("lib/more.pl", "included(x).\nincluded(y).\n")
    path = write("main.pl", FEATURES)
    background = Background(files=[path])
    assert background.notices() == []
    assert [file.name for file in background.loaded_files()] == ["main.pl", "shapes.pl", "more.pl"]
    ours, goals = set(), []
    for indicator in [*QUERIES.split(), "shape/1", "copy/1", "after/1"]:
        name, arity = indicator.split("/")
        [(status, rows)] = ask(background, indicator)
        assert status == OK
        ours |= {format_term((name, *row)).replace(" ", "") for row in rows}
        goals.append(f"({name})/{arity}")
    listed = ",".join(goals)
    goal = f"forall((member(N/A, [{listed}]), functor(G,N,A), G, G =.. L), (print(L), nl))"
    assert ours == set(swipl(goal, path).split()) == set(swipl(goal, background.source()).split())


def test_runs_of_facts_between_other_clauses_keep_their_order(ask):
    rng = random.Random(0)
    forms = ["p({}).", "p({}).", "p(X) :- X = {}.", "q(0). p({}). % c", "/* é */ p(\n{}\n)."]
    lines = [(rng.choice(forms) if n % 700 < 40 else forms[0]).format(n) for n in range(2100)]
    background = Background(program="\r\n".join(lines))
    assert ask(background, "p/1") == [(OK, [(n,) for n in range(2100)])]
    assert background.predicates()[Predicate("p", 1)].clauses == 2100


def test_what_is_known_of_each_predicate():
    background = Background(
        program=r"""
        z(1). open(_).
        chain(X) :- plain(X).
        plain(X) :- z(Y), X is Y+1.
        cuts(X) :- z(X), !.
        differs(X, Y) :- X \== Y.
        hidden(L) :- findall(X, plain(X), L).
        mapped(L) :- maplist([X]>>z(X), L).
        passed(X) :- twice(z, X).
        twice(G, X) :- call(G, X).
        counts(X) :- memo(X).
        memo(X) :- assertz(seen(X)).
        pos(t(a)). modeb(1, z(+a)).
        """
    )
    found = {predicate.name: info for predicate, info in background.predicates().items()}
    assert list(found)[2:] == "chain plain cuts differs hidden mapped passed twice counts memo".split()  # noqa: SIM905
    assert [name for name, info in found.items() if info.kind == "facts"] == ["z"]
    assert {name for name, info in found.items() if info.pure} == {
        "z",
        "open",
        "chain",
        "plain",
        "mapped",
        "hidden",
    }
    assert {name for name, info in found.items() if info.changes_database} == {"counts", "memo"}
    callers = {name for name, info in found.items() if Predicate("z", 1) in info.calls}
    assert callers == {"chain", "plain", "cuts", "hidden", "mapped", "passed"}


def test_names_that_prolog_and_our_own_code_use(table):
    names = ["resource", "member", "forall", "succ", "term_id", "blame", "main", "nb_getval", "format"]
    background = Background(program="".join(f"{name}(a, b).\n" for name in names))
    assert [predicate.name for predicate in background.predicates()] == names
    assert all(table(background, name, 2) == [("a", "b")] for name in names)
    assert background.source().count("(a,b).") == len(names)


def test_only_files_that_may_have_modes_get_aleph_s_operators(write, table):
    assert table(Background(program="cell(# - wall)."), "cell", 1) == [(Struct("-", ("#", "wall")),)]
    write("bias.pl", ":- modeb(1, p(#a, ?b)).")
    assert Background(files=[write("a.pl", ":- include(bias).\np(1, 2).")]).predicates()


def test_facts_files_and_program_combine(write, table, swipl):
    background = Background({"p": [1]}, ":- forall(p(X), assertz(q(X))).", [write("a.pl", "p(2).")])
    assert table(background, "q", 1) == [(1,), (2,)]
    assert swipl.answers("p(_)", background.source()) == {"p(1)", "p(2)"}
    assert "p(" not in background.source(without=[Predicate("p", 1)])


def test_python_facts_named_like_built_ins(prove, swipl):
    background = Background({name: [("a", "b")] for name in ("member", "succ", "sort", "length", "Odd name")})
    rule = "t(A) :- member(A,B), succ(A,B), sort(A,B), length(A,B), 'Odd name'(A,B)."
    assert prove(background, rule, "t", [("a",)]) == [PROVED]
    assert swipl.answers("t(_)", background.source(), rule) == {"t(a)"}
    with pytest.raises(InputError, match="rename"):
        Background({"atom": ["a"]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_odd_file_names(write, table, encoding):
    write("Zoë's [x].pl", "name(wrong).")
    path = write("Zoë's [x]", "name('Zoë').\r\nname(b).\r\nr :- true.\r\nname(c).".encode(encoding))
    assert table(Background(files=[path]), "name", 1) == [("Zoë",), ("b",), ("c",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p(1).\n" * 300 + "p(a b).\np(4).\n", "301: syntax error: Operator expected"),
        ("p(1).\np(2)", "2: syntax error: Unexpected end of file"),
        ("p(1).\np('a).\n", "2: syntax error"),
        ("p(1).\np(2),\np(3).\n", "2: a clause ends with a comma"),
        ("p(1).\n:- halt.\n", "2: halt is called"),
        ("p(1).\n:- initialization(main).\nmain :- catch(halt(0), _, true).\n", "2: halt is called"),
        (":- module(m, []).\n:- halt.\n", "2: halt is called"),
        (":- system:halt.\n", " SWI-Prolog ended"),
        ("p(1).\n:- [absent].\n", "2: cannot find absent"),
        ("p(1).\n:- include(absent).\n", "2: cannot find absent"),
        ("p(1).\np(2).\nlength(a, 1).\n", "3: length/2 is built into Prolog"),
        ("p(1).\nq :- 7.\n", "2: "),
        ("p(1).\r% note\rp(2).\r", " its lines end in CR"),
        ("p(1).\n:- throw(oops).\n", "2: .*oops"),
        ("p(1).\np('Zoë x').\n".encode("latin-1"), "2: this is not UTF-8"),
        ("p(1).\np(" + "f(" * 200_000 + "a" + ")" * 200_001 + ".\n", ".*nested over 10,000"),
    ],
    ids=range(16),
)
def test_bad_files_are_located(write, text, message):
    with pytest.raises(InputError, match=f"bad.pl:{message}"):
        Background(files=[write("bad.pl", text)]).predicates()


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.pl: cannot read this file: no such file"):
        Background(files=[tmp_path / "absent.pl"])
    with pytest.raises(InputError, match="not a folder"):
        Background(files=[tmp_path])


def test_directives_that_swipl_only_warns_of_are_notices(table):
    background = Background(program=":- fail.\n:- no_such_thing.\n:- writeln(hello).\np(1).")
    failed, unknown = background.notices()
    assert (
        failed == "<program>:1: this directive failed"
        and "<program>:2" in unknown
        and "no_such_thing" in unknown
    )
    assert table(background, "p", 1) == [(1,)]


def test_consultable(write):
    def consultable(text, **more):
        return Background(files=[write("a.pl", text)], **more).consultable(Predicate("t", 1))

    assert consultable("p(1). pos(t(1)). modeb(1, p(+a)).")
    assert not any(map(consultable, ["t(1).", ":- modeb(1, p(+a)).", "modeb(1, p(#a)).", "modeb(1, p(?a))."]))
    assert not consultable("p(1).", facts={"q": [1]})
