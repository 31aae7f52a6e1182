"""Any term comes back from Prolog as it went."""

import math
import random

import numpy as np
import pytest

from ilp.engine.wire import MAX_DEPTH
from ilp.errors import InputError
from ilp.logic.clauses import Clause
from ilp.logic.goals import negation
from ilp.logic.rows import Symbols
from ilp.logic.terms import Predicate, Real, String, Struct, Var, Verbatim, cons
from ilp.task.background import Background

ATOMS = [
    *[
        "Ann Lee",
        "O'Hara",
        "Zoë",
        "007",
        "",
        " ",
        "[]",
        "{}",
        "|",
        ",",
        ".",
        "!",
        ";",
        "_",
        "_x",
        "X",
        "-",
        "-1",
    ],
    *[
        "a\\",
        "a\nb",
        "\0",
        "\1",
        "\x7f",
        "\x85",
        "\xa0",
        "\u2028",
        "\ufeff",
        '"',
        "`",
        "%",
        "/*",
        "end_of_file",
    ],
    *[
        "日本語",
        "é",
        "Émile",
        "😀",
        "→",
        "x→",
        "a.b",
        "dynamic",
        "\\+",
        "1e5",
        "1r3",
        "$VAR",
        "\\x41\\",
        "e\u0301",
        "٣",
    ],
]
NUMBERS = [0, -1, 2**63, -(2**200), *map(Real, (1.0, -2.5, 1e22, 1e-7, 0.1, 5e-324, math.inf, -math.inf))]


@pytest.fixture(scope="module")
def background():
    with Background(program="same(X, X).\nwrap(X, f(X)).\n") as background:
        yield background


def random_term(rng, depth):
    kind = rng.randrange(6 if depth else 3)
    if kind < 3:
        return rng.choice([ATOMS, NUMBERS, [String(text) for text in ATOMS]][kind])
    parts = tuple(random_term(rng, depth - 1) for _ in range(rng.randint(1, 3)))
    if kind == 3:
        return parts[1:]
    return cons(parts[0], "tail") if kind == 4 else Struct(rng.choice([*ATOMS, "+", "=", "is", ":-"]), parts)


def test_terms_survive_both_ways(background, ask):
    rng = random.Random(0)
    terms = [*ATOMS, *NUMBERS, *(random_term(rng, 3) for _ in range(1500))]
    answers = ask(background, "wrap/2", (0,), [(term,) for term in terms])
    assert [found for _, found in answers] == [[(Struct("f", (term,)),)] for term in terms]


def test_atoms_from_a_file_are_those_from_python(table):
    source = Background({"name": [(atom,) for atom in ATOMS]}).source()
    assert table(Background(program=source), "name", 1) == [(atom,) for atom in ATOMS]


def test_a_known_term_keeps_its_id(background, ask):
    terms = [(term,) for term in [*ATOMS, *NUMBERS, 1, (1, 2), ()]]
    ask(background, "same/2", (0,), terms)
    assert len(set(background.symbols.terms)) == len(background.symbols)


def test_huge_integer_and_not_a_number(background, ask):
    [(_, [(huge,)]), (_, [(nan,)])] = ask(background, "wrap/2", (0,), [10**5000, math.nan])
    assert huge.args[0] - 10**5000 == 0 and math.isnan(nan.args[0])


def test_terms_without_a_python_form_stay_text_and_survive_a_restart(table, prove):
    deep = "s(" * 10_000 + "0" + ")" * 10_000
    background = Background(program=f"odd(1r3). odd(f()). odd(t{{a:1}}). odd({deep}).")
    rows = table(background, "odd", 1)
    assert rows[:3] == [(Verbatim("1r3"),), (Verbatim("f()"),), (Verbatim("t{a:1}"),)]
    background.close()
    assert prove(background, "t(X) :- odd(X).", "t", rows) == [1, 1, 1, 1]


def test_python_values_that_prolog_cannot_hold_are_refused():
    nested = "a"
    for _ in range(5 * MAX_DEPTH):
        nested = [nested]
    for value, message in [(nested, "nested"), (None, "no Prolog form"), (Var(0), "variable")]:
        with pytest.raises(InputError, match=message):
            Background({"p": [(value, 1)]})
    with pytest.raises(InputError, match="not a Unicode character"):
        Background({"p": ["\ud800"]}, program="q.").predicates()


def test_ids_beyond_one_character(ask):
    background = Background({"p": [(20_000, 69_999)]}, symbols=Symbols(range(70_000)))
    assert ask(background, "p/2", (0,), [20_000]) == [(0, [(69_999,)])]
    assert background.table(Predicate("p", 2)).tolist() == [[20_000, 69_999]]


def test_clauses_are_read_with_their_variables(background):
    a, b = Var(0), Var(1)
    assert background.engine.parse(":- table p/2.\np(X, [Y|X]) :- q(Y), \\+ (r(X), s(Y)), !.") == [
        Clause(
            Struct("p", (a, cons(b, a))),
            (Struct("q", (b,)), negation(Struct("r", (a,)), Struct("s", (b,))), Struct("!")),
        )
    ]
    assert background.engine.read_term("f(X, _, X)") == Struct("f", (a, b, a))


@pytest.mark.parametrize("text", ["f(", "a. b.", "f(a b)", ""])
def test_bad_term(background, text):
    with pytest.raises(InputError):
        background.engine.read_term(text)


def test_read_facts(background, write):
    found = background.engine.read_facts(write("x.f", "% c\np(a,1).\nq([b]).\np(c,2).\nz.\n"))
    assert {str(p): list(rows) for p, rows in found.items()} == {
        "p/2": [("a", 1), ("c", 2)],
        "q/1": [(("b",),)],
        "z/0": [()],
    }
    assert found[Predicate("p", 2)].ids.dtype == np.int32
    for text, message in [
        ("p(a).\np(X).\n", r"x\.f:2: p\(_\) is not a fact"),
        ("\np(a b).", r"x\.f:2: syntax"),
    ]:
        with pytest.raises(InputError, match=message):
            background.engine.read_facts(write("x.f", text))
