"""Prolog tasks as other systems lay them out, and as newcomers mistype them."""

import pytest

import ilp
from ilp.formats import load

FACTS, POS, NEG = "leads(u1,u2).\nleads(u3,u4).\n", "boss(u1).\nboss(u3).\n", "boss(u2).\nboss(u4).\n"
EXAMPLES = ([("u1",), ("u3",)], [("u2",), ("u4",)])


def examples(task):
    return list(task.pos), list(task.neg)


@pytest.mark.parametrize("target", [None, "boss/1"])
@pytest.mark.parametrize("names", [("pos.pl", "neg.pl"), ("boss_positives.pl", "Negative-examples.pl")])
def test_bare_facts_in_a_file_for_each_sign(write, names, target):
    files = write("bk.pl", FACTS), write(names[0], POS), write(names[1], "% wrong\n" + NEG)
    assert examples(load(*files, target=target)) == examples(load(files[0].parent, target=target)) == EXAMPLES


def test_negatives_beside_other_kinds_of_positives(write):
    negatives = write("neg.pl", NEG)
    assert examples(load(write("a.pl", FACTS + POS), negatives, target="boss/1")) == EXAMPLES
    assert examples(load(write("b.pl", FACTS + "pos(boss(u1)). pos(boss(u3))."), negatives)) == EXAMPLES


def test_a_popper_bias_applies_to_them(write):
    pytest.importorskip("clingo")
    write("bk.pl", FACTS), write("pos.pl", POS), write("neg.pl", NEG)
    task = load(write("bias.pl", "head_pred(boss,1).\nbody_pred(leads,2).\n").parent)
    assert examples(task) == EXAMPLES and task.bias.strict


def test_background_that_is_named_like_examples_stays_background(write):
    task = load(write("word_pos.pl", "tag(dog,noun).\n"), write("task.pl", "pos(thing(dog)).\n"))
    assert ("tag", 2) in task.background.predicates()


def test_a_boostsrl_folder(write, cli, tmp_path, facts):
    write("train/train_facts.txt", '// staff\nleads(u1, Bob). /* old */ leads(u3,"New, hire").\r\n')
    (
        write("train/train_pos.txt", POS),
        write("train/train_neg.txt", NEG),
        write("train/train_bk.txt", "mode: x"),
    )
    write("test/test_facts.txt", "leads(u7,u8).\n"), write("test/test_pos.txt", "boss(u7).\n")
    write("test/test_neg.txt", "boss(u8).\n")
    task = load(tmp_path)
    assert (examples(task), facts(task)) == (EXAMPLES, {"leads": {("u1", "Bob"), ("u3", "New, hire")}})
    rules = write("rules.pl", str(ilp.learn(task)))
    assert "on 1 positive and 1 negative" in cli("test", rules, tmp_path).stdout


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("t.pl", "p(a).\nIsOpen(door).\n", 2, "starts with a small letter or is in quotes, unlike IsOpen"),
        ("t.pl", "p(a).\npos(has-leak(a)).\n", 2, "has-leak has a hyphen"),
        ("t.pl", "pos(t(a,[])).\nneg(t(a,[b(_)])).\n", 2, "put a constant in place of _"),
        ("t.pl", "metarule([P],[P,a],[]).\n:- learn([t(a)],[]).\n", None, "Metagol"),
        ("t_facts.txt", "p(a).\nq(f(a)).\n", 2, "expected a fact"),
    ],
)
def test_a_slip_is_named(write, refusal, name, text, line, cause):
    error = refusal(write(name, text))
    assert (error.line, cause in error.message) == (line, True), error


def test_a_hyphen_is_named_even_after_other_facts(write):
    task = load(write("t.pl", "p(1).\np(2).\nwall-type(1,thin).\nwall-type(2,thin).\npos(t(1)).\n"))
    [notice] = task.notices
    assert "t.pl:3: the name wall-type has a hyphen" in notice


def test_a_capital_in_a_bias_is_named(write, refusal):
    pytest.importorskip("clingo")
    write("bk.pl", "p(a).\n"), write("exs.pl", "pos('Ring'(a)).\n")
    assert "Ring is a variable" in refusal(write("bias.pl", "head_pred(Ring,1).\n").parent).message


@pytest.mark.parametrize(
    ("facts", "cause"),
    [("n(0). n(0.0). n(0.5). n(1).", "cannot tell"), ("n(1). e(1,'?'). e(2,a).", "lose facts")],
)
def test_converting_to_foil6_refuses_to_change_the_meaning(write, cli, facts, cause):
    done = cli("convert", write("t.pl", f"{facts} pos(t(1)). neg(t(0)). neg(t(2))."), "--to", "foil6")
    assert done.returncode == 2 and cause in done.stderr
