"""`ilp convert`, `ilp foil6`, and several targets."""

import re

import pytest

from ilp.api.joint import learn_jointly
from ilp.api.learning import learn
from ilp.formats import load, load_all


@pytest.mark.parametrize(
    ("to", "name"), [("prolog", "t.pl"), ("foil6", "t.d"), ("aleph", "t"), ("popper", "t")]
)
def test_a_converted_task_loads_as_the_same_one(to, name, cli, kb, tmp_path, facts):
    if to == "popper":
        pytest.importorskip("clingo")
    done = cli("convert", kb / "family/sister.d", "--to", to, "-o", tmp_path / name)
    assert done.returncode == 0, done.stderr
    original, converted = load(kb / "family/sister.d"), load(tmp_path / name)
    with converted.background:
        assert (set(converted.pos), facts(converted)) == (set(original.pos), facts(original))
    assert len(converted.neg or ()) == (29 * 29 - 14 if to in ("aleph", "popper") else 0)


def test_prolog_output_loads_in_plain_swipl(cli, kb, swipl):
    text = cli("convert", kb / "family/sister.d", "--to", "prolog").stdout
    assert swipl.answers("pos(sister(wendy,_))", text) == {"pos(sister(wendy,xavier))"}


def test_odd_names_and_the_answers_of_rules_reach_a_d_file(cli, write, facts):
    source = write(
        "t.pl", "q('a, b'). q('x.y|z'). q(';'). r(X) :- q(X), X \\== ';'. pos(p('a, b')). neg(p(';'))."
    )
    task = load(write("t.d", cli("convert", source, "--to", "foil6").stdout))
    assert facts(task) == {"q": {("a, b",), ("x.y|z",), (";",)}, "r": {("a, b",), ("x.y|z",)}}


@pytest.mark.parametrize(
    ("program", "to", "cause"),
    [
        ("pos(p(1)). neg(p(2)). big(X) :- X > 1.", "foil6", "--exclude big/1"),
        ("pos(p(1)). neg(p('1')).", "foil6", "cannot tell"),
        ("pos(p('*a')). neg(p(b)).", "foil6", "no way to write"),
        ("pos('P'(a)). neg('P'(b)).", "popper", "small letter"),
    ],
)
def test_what_a_format_cannot_say_is_refused(program, to, cause, cli, write, tmp_path):
    done = cli("convert", write("t.pl", program), "--to", to, "-o", tmp_path / "out")
    assert (done.returncode, cause in done.stderr, (tmp_path / "out").exists()) == (2, True, False), (
        done.stderr
    )


def test_convert_never_overwrites_its_input(cli, write):
    write("p/exs.pl", "pos(p(a)). neg(p(b)).")
    background = write("p/bk.pl", "q(a). % mine")
    done = cli("convert", background.parent, "--to", "popper", "-o", background.parent)
    assert (done.returncode, background.read_text()) == (2, "q(a). % mine")


def test_foil6_prints_rules_and_a_test_summary(cli, kb, swipl):
    task = (kb / "family/sister.d").read_text().replace("tessa,nora: -", "tessa,nora: +")
    done = cli("foil6", "-s10", "-m", "500", "-u", "-V9", "-a90", "--standalone", stdin=task)
    assert swipl.answers("sister(nora,_)", done.stdout) == {"sister(nora,laura)", "sister(nora,martin)"}
    assert done.stdout.endswith("(+)\ttessa,nora\n% Summary: 1 error in 5 trials\n")
    assert re.findall(r"^-(.) has no meaning", done.stderr, re.MULTILINE) == ["s", "m", "u"]


def test_foil6_flags_for_negation(cli):
    people = [f"p{n}" for n in range(20)]
    task = "\n".join([f"#P: {', '.join(people)}.\n\nf(P)", *people[:10], ".\n*m(P)", *people[10:], "."])
    assert ["\\+ m(" in cli("foil6", *flags, stdin=task).stdout for flags in ([], ["-N"], ["-n"])] == [
        True,
        False,
        False,
    ]


def test_foil6_locates_a_fault(cli):
    done = cli("foil6", stdin="T: a.\n\np(T)\nb\n")
    assert (done.returncode, done.stderr) == (2, "ilp: <stdin>:4: b is not declared in type T\n")


def family(write, **relations):
    people = sorted({name for rows in relations.values() for row in rows for name in row})
    blocks = [
        f"{name.replace('_', '*')}(P,P)\n" + "".join(f"{a},{b}\n" for a, b in rows) + ".\n"
        for name, rows in relations.items()
    ]
    return load_all(write("t.d", f"#P: {', '.join(people)}.\n\n{''.join(blocks)}"))


COUPLES = [(f"m{n}", f"w{n}") for n in range(12)]
REVERSED = [(woman, man) for man, woman in COUPLES]


def test_of_two_targets_that_define_each_other_one_stays_as_facts(write, swipl):
    tasks = family(write, husband=COUPLES, wife=REVERSED)
    with tasks[0].background:
        program = learn_jointly(tasks, learn, standalone=True)
    assert (list(program.theories), program.facts) == ([("husband", 2)], (("wife", 2),))
    assert "wife/2" in program.notes[0]
    assert swipl.answers("husband(_,_)", program) == {f"husband({a},{b})" for a, b in COUPLES}
    assert swipl.answers("wife(_,_)", program) == {f"wife({a},{b})" for a, b in REVERSED}


def test_no_target_stays_as_facts_when_another_order_defines_all(write, swipl):
    tasks = family(write, wife=REVERSED, husband=COUPLES, _early=COUPLES[:6], _late=COUPLES[6:])
    with tasks[0].background:
        program = learn_jointly(tasks, learn, standalone=True)
    assert (program.facts, all(program.theories.values())) == ((), True)
    assert len(swipl.answers("wife(X,Y), husband(Y,X)", program)) == 12
