"""New data that lacks a relation on which the rules rely is refused."""

import pytest

import ilp

POS, NEG = [(f"e{n}",) for n in range(8)], [(f"e{n}",) for n in range(8, 16)]
ITEMS = "".join(f"item(e{n}).\n" for n in range(16))


def facts(name):
    return "".join(f"{name}(e{n},{'x' if n < 8 else 'y'}).\n" for n in range(16))


@pytest.mark.parametrize(
    ("name", "rules", "learner"),
    [
        ("kind", "", "foil"),
        ("kind", "", "boost"),
        ("member", "", "foil"),
        ("kind", "marked(X) :- kind(X,x).\n", "foil"),
    ],
)
def test_by_every_command(name, rules, learner):
    task = ilp.Task("good/1", ilp.Background(program=ITEMS + rules + facts(name)), POS, NEG)
    text = str(ilp.learn(task, learner, use=["marked" if rules else name]))
    assert ilp.test(text, task).accuracy == 1
    new = ilp.Task("good/1", ilp.Background(program=ITEMS + rules), POS, NEG)
    for run in (ilp.test, ilp.predict, lambda *both: ilp.explain(*both, "good(e1)")):
        with pytest.raises(ilp.InputError, match=f"{name}/2, which no input defines"):
            run(text, new)


def test_what_a_background_rule_called_may_go_with_that_rule():
    task = ilp.Task("good/1", ilp.Background(program="marked(X) :- kind(X,x).\n" + facts("kind")), POS, NEG)
    text = str(ilp.learn(task, use=["marked"]))
    assert [each.fact.args for each in ilp.predict(text, ilp.Background({"marked": ["new"]}))] == [("new",)]


def test_a_directive_excuses_only_what_it_declares():
    background = ilp.Background({"item": ["a"]})
    assert len(ilp.predict(":- dynamic bad/1.\ngood(X) :- item(X), \\+ bad(X).", background)) == 1
    with pytest.raises(ilp.InputError, match="worse/1"):
        ilp.predict(":- dynamic bad/1.\ngood(X) :- item(X), \\+ worse(X).", background)


@pytest.mark.parametrize("name", ["lies_in", "subset"])
def test_a_small_relation_of_a_graph_from_which_much_follows(name):
    born = [(f"p{n}", f"town{n % 4}") for n in range(300)]
    known = {"born": born, "citizen": [(f"p{n}", f"land{n % 4}") for n in range(290)]}
    towns = {name: [(f"town{n}", f"land{n}") for n in range(4)]}
    rules = str(ilp.learn_graph(ilp.Graph(ilp.Background(known | towns))))
    with pytest.raises(ilp.InputError, match=f"{name}/2, which no input defines"):
        ilp.predict_graph(rules, ilp.Graph(ilp.Background(known)))


def test_new_triples_need_no_fact_of_the_target(cli, write):
    rules, new = write("rules.pl", "below(A,B) :- above(B,A).\n"), write("train.txt", "a\tabove\tb\n")
    assert cli("predict", rules, new).stdout.startswith("below(b,a).")
    assert "above/2" in cli("predict", rules, write("facts.txt", "a\tbeside\tb\n")).stderr
