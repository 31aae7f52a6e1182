import json

import pytest

import ilp


def facts(predictions):
    return [(p.fact.args, p.clause, p.confidence) for p in predictions]


def test_only_new_facts_are_listed_by_their_most_confident_clause():
    background = ilp.Background({"weak": list("abcdef"), "strong": list("abe")})
    task = ilp.Task("good", background, pos=list("abc"), neg=["d"])
    predictions = ilp.predict("good(X) :- weak(X).\ngood(X) :- strong(X).", task)
    assert facts(predictions) == [(("e",), 2, 1), (("f",), 1, 0.75)]


def test_rules_that_cannot_enumerate_are_run_on_the_known_values():
    background = ilp.Background({"thing": list("abcd"), "broken": ["d"]})
    rules = "good(X) :- \\+ broken(X), thing(X)."
    assert [p.fact.args for p in ilp.predict(rules, ilp.Task("good", background, ["a", "b"]))] == [("c",)]
    with pytest.raises(ilp.InputError, match="cannot list its answers"):
        ilp.predict("good(_).", background)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("t(X,Y) :- X \\= Y, edge(X,Y).", {(1, 2), (2, 3)}),
        ("t(X,Y) :- X < Y, edge(X,Y).", {(1, 2), (2, 3)}),
        ("t(X,Y) :- X == Y, edge(X,Y).", {(3, 3)}),
        ("t(X,Y) :- \\+ edge(_,X), edge(X,Y).", {(1, 2)}),
        ("t(X,Y) :- \\+ edge(Z,X), edge(X,Z), edge(Z,Y).", {(1, 3)}),
        ("t(X,Y) :- X \\= Y, edge(X,Y).\nt(X,Y) :- edge(X,Z), Z \\= X, t(Z,Y).", {(1, 2), (2, 3), (1, 3)}),
    ],
)
def test_a_test_written_before_its_binder_hides_no_fact(rules, expected):
    with ilp.Background({"edge": [(1, 2), (2, 3), (3, 3)]}) as background:
        assert {p.fact.args for p in ilp.predict(rules, background)} == expected


def test_a_test_that_nothing_binds_is_not_taken_for_no_facts():
    with pytest.raises(ilp.InputError, match="cannot list its answers"):
        ilp.predict("good(X) :- \\+ broken(X).", ilp.Background({"broken": ["d"]}))


def test_confidence_in_a_closed_world_is_called_a_lower_bound():
    background, rules = ilp.Background({"thing": list("abcd")}), "good(X) :- thing(X)."
    for neg in (None, ["d"]):
        notes = ilp.predict(rules, ilp.Task("good", background, ["a"], neg)).notes
        assert ("lower bound" in notes[1]) == (neg is None)


def test_a_function_predicts_only_its_first_answer():
    background = ilp.Background({"animal": ["cat", "dog", "hen", "owl"], "wings": ["hen", "owl"]})
    task = ilp.Task("legs", background, [("cat", 4), ("hen", 2)])
    predictions = ilp.predict("legs(X,2) :- wings(X), !.\nlegs(_,4).", task)
    assert {p.fact.args for p in predictions} == {("owl", 2), ("dog", 4)}


def test_new_data_gets_the_confidence_recorded_in_learning(run, kb, swipl):
    run("learn", kb / "path/path.pl", "-o", "rules.pl")
    _, out, err = run("predict", "rules.pl", "new.pl", files={"new.pl": "edge(a,'Zoë'). edge('Zoë',c)."})
    assert swipl.answers("path(_,_)", out) == {"path(a,'Zoë')", "path('Zoë',c)", "path(a,c)"}
    assert "derive 3 facts" in err
    listed = json.loads(run("predict", "rules.pl", "new.pl", "--json")[1])["predictions"]
    assert listed[-1] == {"fact": "path(a,c)", "clause": 2, "confidence": 1}
    assert run("predict", "rules.pl", "new.pl", "-o", "new.pl")[0] == 2


def test_a_table_gets_a_column(run):
    files = {
        "kind.pl": "kind(R,bird) :- legs(R,2), !.\nkind(_,dog).\n",
        "new.csv": "name,legs\nrex,4\npolly,2\n",
    }
    _, out, _ = run("predict", "kind.pl", "new.csv", files=files)
    assert [line.split(",")[-1] for line in out.splitlines()[1:]] == ["dog", "bird"]
