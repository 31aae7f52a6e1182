"""Declarations that were written for Aleph, Popper's variants and Soufflé."""

import pytest

import ilp
from ilp.logic.terms import Predicate, Real

ALEPH = ":- modeh(1, p(+t)).\n:- modeb(1, q(+t)).\nq(a).\npos(p(a)).\nneg(p(b)).\n"


@pytest.mark.parametrize("is_present", [False, True])
@pytest.mark.parametrize(
    "loading",
    ["use_module(lib/aleph)", "['lib/aleph.pl']", "ensure_loaded('lib/aleph')", "consult([lib/aleph])"],
)
def test_a_copy_of_aleph_is_not_loaded(write, loading, is_present):
    if is_present:
        write("lib/aleph.pl", ":- module(aleph, [modeh/2]).\nmodeh(_, _).\ninduce.\n")
    task = ilp.load(write("task.pl", f":- {loading}.\n{ALEPH}"))
    assert [str(each) for each in task.background.predicates()] == ["q/1"]
    assert task.bias.strict and not task.notices


def test_the_users_own_file_of_that_name_is_loaded(write):
    write("aleph.pl", "letter(aleph).\n")
    assert ("letter", 1) in ilp.load(write("task.pl", f":- [aleph].\n{ALEPH}")).background.predicates()


@pytest.mark.parametrize("setting", [":- set(clauselength, 2 * 2).", "set(clauselength, 5 - 1)."])
def test_a_setting_may_be_a_sum(write, setting):
    assert ilp.load(write("task.pl", f"{setting}\n{ALEPH}")).bias.limits.max_body == 3


def popper_task(write, bias):
    write("t/bk.pl", "".join(f"colour(e{n},{('red', 'blue', 'green')[n % 3]}).\n" for n in range(18)))
    write("t/exs.pl", "".join(f"{'neg' if n % 3 else 'pos'}(ripe(e{n})).\n" for n in range(18)))
    return ilp.load(write("t/bias.pl", f"head_pred(ripe,1).\nbody_pred(colour,2).\n{bias}").parent)


@pytest.mark.parametrize(
    "bias",
    [
        "magic_value(colour,1).",
        "magic_value_all.",
        "type(ripe,(fruit,)). type(colour,(fruit,hue)). direction(colour,(in,out)). magic_value_type(hue).",
    ],
)
def test_magic_values_let_rules_name_constants(write, bias):
    task = popper_task(write, bias)
    assert str(ilp.learn(task).clauses[0].bare()) == "ripe(A) :- colour(A,red)." and not task.notices


@pytest.mark.slow
def test_without_them_rules_name_none_and_other_lines_are_named(write):
    task = popper_task(write, "max_magic(2). type(colour,(a,b),ho). body_pred(map,3,ho).")
    assert not ilp.learn(task)
    assert "higher-order calls are not supported" in task.notices[0]
    assert task.notices[1].endswith("not supported, and have no effect: max_magic, type/3.")


def test_a_magic_value_must_name_an_argument(write):
    with pytest.raises(ilp.InputError, match=r"bias\.pl.*magic_value\(colour,2\)"):
        popper_task(write, "magic_value(colour,2).")


@pytest.mark.parametrize(("switch", "most"), [("", None), ("enable_pi.", 2), ("enable_recursion.", 2)])
def test_max_clauses_binds_with_recursion_or_invention(write, switch, most):
    assert popper_task(write, f"max_clauses(2). {switch}").bias.limits.max_clauses == most


def souffle_task(write, program, facts="1\t02\n"):
    write("s/size.facts", facts)
    write("s/big.expected", "1\n")
    write("s/lib/types.dl", ".type Shared <: number\n")
    return ilp.load(write("s/main.dl", program).parent)


@pytest.mark.parametrize(
    ("program", "row"),
    [
        (".type A <: unsigned .type B <: A .type C = B | A\n.decl size(x: symbol, n: C)", ("1", 2)),
        ('#include "lib/types.dl"\n.decl size(x: symbol, n: Shared)', ("1", 2)),
        (".symbol_type S\n.number_type N\n.decl size(x: S, n: N) brie", ("1", 2)),
        (".decl other, size(x: number /* (a, b) */, // c: symbol,\n n: float)", (1, Real(2))),
        (".type P = [a: number]\n.type Q = None {} | Some {n: number}\n.decl size(x: P, n: Q)", ("1", "02")),
        ('.decl r(x: symbol, n: number)\n.input r(IO=file, filename="size.facts")', ("1", 2)),
        ("// .decl size(x: symbol, n: symbol)\nsize(X, N)\n", (1, "02")),
    ],
)
def test_souffles_types(write, program, row):
    background = souffle_task(write, program).background
    (found,) = background.table(Predicate("size", 2))
    assert tuple(background.symbols.terms[each] for each in found) == row


@pytest.mark.parametrize(
    ("facts", "cause"), [("1\t2\n3\tx\n", "2: 'x' .* number"), ("1\n", r"1: .*\.decl has 2")]
)
def test_facts_that_break_their_declaration_are_refused(write, facts, cause):
    with pytest.raises(ilp.InputError, match=rf"size\.facts:{cause}"):
        souffle_task(write, ".decl size(x: symbol, n: number)", facts)


def test_a_declared_relation_may_be_empty(write):
    task = souffle_task(write, ".decl size(x: symbol, n: number)", facts="")
    assert ilp.test("big(X) :- \\+ size(X,_).", task).recall == 1
