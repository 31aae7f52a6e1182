"""A background's Prolog flags hold for its goals, and disturb nothing else."""

import pytest

import ilp

WEIGHTS = "".join(f"weight(e{n},{n}.25).\n" for n in range(12)) + "half(X,H) :- weight(X,W), H is W/2.\n"
POS, NEG = [(f"e{n}",) for n in range(6)], [(f"e{n}",) for n in range(6, 12)]


@pytest.mark.parametrize(
    "flag", ["iso,true", "protect_static_code,true", "autoload,false", "float_format,'~0f'"]
)
def test_learning_and_explaining(swipl, flag):
    with ilp.Background(program=f":- set_prolog_flag({flag}).\n{WEIGHTS}") as background:
        task = ilp.Task("light/1", background, POS, NEG)
        theory = ilp.learn(task, standalone=True, use=["half"])
        assert "weight(e1,1.25)" in str(ilp.explain(theory, task, "light(e1)"))
        assert ilp.explain(theory, task, "light(e9)").verdict == "fails"
    assert swipl.answers("weight(X,_), light(X)", theory) == swipl.answers(
        "weight(X,_), light(X)", WEIGHTS, "light(X) :- weight(X,W), W < 6."
    )


@pytest.mark.parametrize(("flag", "answer"), [("iso,true", "2.0"), ("iso,false", "2")])
def test_the_flag_decides_what_goals_answer(flag, answer):
    with ilp.Background(program=f":- set_prolog_flag({flag}).\nq(X) :- X is 4/2.") as background:
        assert [str(each).split(".   %")[0] for each in ilp.predict("p(X) :- q(X).", background)] == [
            f"p({answer})"
        ]


def test_a_graph_under_iso(write):
    facts = "".join(f"r({n},{n + 1}).\n" for n in range(30)) + "".join(
        f"s({n + 1},{n}).\n" for n in range(29)
    )
    graph = ilp.load_graph(write("g.pl", f":- set_prolog_flag(iso,true).\n{facts}"))
    rules = ilp.learn_graph(graph)
    assert ilp.predict_graph(rules, graph, goal="s(_,29)").facts[0].fact.args == (30, 29)
    assert (30, 29) in [each.fact.args for each in ilp.predict_graph(rules, graph)]
