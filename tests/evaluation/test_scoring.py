import json

import pytest

import ilp
from ilp.evaluation.confusion import ClassMatrix, Confusion
from ilp.phrases import figure

FATHERS_TOO = "uncle(X,Y) :- male(X), parent(G,X), parent(G,P), parent(P,Y).\n"
PAST = """
past([g,o], [w,e,n,t]) :- !.
past(W, P) :- last(W, e), !, append(W, [d], P).
past(W, P) :- append(W, [e,d], P).
"""
VERBS = {"go": "went", "bake": "baked", "walk": "walked", "run": "ran"}
ANIMALS = "name,legs,kind\nrex,4,dog\ntom,4,cat\ntweety,2,bird\npolly,2,bird\nnemo,0,fish\n"
KINDS = "kind(R,bird) :- legs(R,2), !.\nkind(R,dog) :- legs(R,4).\n"


def test_measures_follow_their_definitions():
    assert Confusion(tp=6, fp=2, tn=8, fn=4).measures() == pytest.approx(
        {"accuracy": 0.7, "balanced_accuracy": 0.7, "precision": 0.75, "recall": 0.6, "f1": 2 / 3}
    )
    assert Confusion(tn=3).precision is None
    assert Confusion(tp=1, tn=1, stuck_pos=1, stuck_neg=1).accuracy == 0.5
    assert (figure(0.99999), figure(1), figure(None)) == ("0.999", "1.000", "-")


def test_class_measures_are_means_over_the_classes():
    matrix = ClassMatrix(("a", "b", "c"), ((3, 1, 0, 0, 0), (0, 2, 0, 0, 0), (1, 1, 2, 0, 0)))
    measures = matrix.measures()
    assert measures["accuracy"] == 0.7
    assert measures["precision"] == pytest.approx((3 / 4 + 2 / 4 + 1) / 3)
    assert measures["balanced_accuracy"] == pytest.approx((3 / 4 + 1 + 2 / 4) / 3)
    assert ClassMatrix(("no", "yes"), ((5, 1, 0, 0), (2, 3, 0, 0))).confusion() == Confusion(3, 1, 5, 2)


def test_counts_and_mistakes_are_those_of_plain_swipl(uncle, swipl, kb):
    result = ilp.test(FATHERS_TOO, uncle)
    derived = swipl.answers("uncle(_,_)", kb / "family/family.pl", FATHERS_TOO)
    true = {f"uncle({a},{b})" for a, b in uncle.pos}
    mistakes = result.as_dict()["mistakes"]
    assert {m["goal"] for m in mistakes if m["fault"] == "false positive"} == derived - true
    assert {m["goal"] for m in mistakes if m["fault"] == "false negative"} == true - derived
    assert result.confusion == Confusion(18, 7, 29 * 29 - 31 - 7, 13)
    assert "closed world" in str(result)


def test_each_clause_is_scored(path, path_rules):
    result = ilp.test(path_rules + "path(2,X) :- edge(X,2).", path)
    assert result.negatives == "Negatives: those given."
    assert [each.confusion.tp for each in result.clauses] == [6, 4, 0]
    assert result.clauses[2].confusion.fp == 2
    assert all(mistake.clauses for mistake in result.mistakes)


def test_rules_may_be_a_module(path, path_rules):
    assert ilp.test(":- module(mine,\n  [path/2]).\n" + path_rules, path).accuracy == 1


def test_a_world_too_large_to_list_is_counted_exactly():
    edges = [(n, n + 1) for n in range(999)]
    task = ilp.Task("two", ilp.Background({"edge": edges}), [(n, n + 2) for n in range(990)])
    cells = ilp.test("two(A,B) :- edge(A,C), edge(C,B).", task).confusion
    assert cells == Confusion(tp=990, fp=8, tn=1000**2 - 998)


def test_stuck_goals_are_counted_apart(path):
    cells = ilp.test(
        "path(X,Y) :- edge(X,Y).\npath(1,Y) :- path(1,Y).\npath(4,_) :- _ is foo + 1.", path
    ).confusion
    assert cells == Confusion(tp=6, fp=0, tn=17, fn=1, stuck_pos=3, stuck_neg=3)


def test_the_targets_own_facts_never_answer_for_the_rules():
    background = ilp.Background(program="e(1,2). e(2,3). p(1,2). p(2,3). p(1,3). known(X,Y) :- p(X,Y).")
    task = ilp.Task("p/2", background)
    assert ilp.test("p(X,Y) :- e(X,Z), p(Z,Y).", task).confusion.tp == 0
    with pytest.raises(ilp.InputError, match="known/2, which reads the examples"):
        ilp.test("p(X,Y) :- known(X,Y).", task)


def test_a_decision_list_is_scored_by_its_first_answer():
    task = ilp.Task("past/2", ilp.Background(), [(list(a), list(b)) for a, b in VERBS.items()])
    result = ilp.test(PAST, task)
    assert (result.scored_as, result.accuracy) == ("function", 0.75)
    assert list(map(str, result.mistakes)) == [
        "past([r,u,n],[r,a,n])   % wrong answer past([r,u,n],[r,u,n,e,d]), by clause 3"
    ]
    assert ilp.test("past(W,P) :- append(W,[e,d],P).\n" + PAST, task).accuracy == 0.25
    assert ilp.test(PAST, task, function=False).scored_as == "relation"


def test_a_table_is_scored_row_by_row(run):
    _, out, _ = run(
        "test", "kind.pl", "animals.csv", "--json", files={"kind.pl": KINDS, "animals.csv": ANIMALS}
    )
    result = json.loads(out)
    assert result["classes"] == ["bird", "cat", "dog", "fish"]
    assert result["matrix"] == [[2, 0, 0, 0], [0, 0, 1, 0], [0, 0, 1, 0], [0, 0, 0, 0]]
    assert (result["accuracy"], result["balanced_accuracy"]) == (0.6, 0.5)
    assert [m["fault"] for m in result["mistakes"]] == ["wrong answer", "no answer"]


def test_json_and_the_target_come_from_the_rules(run, path_rules):
    data = "edge(1,2). edge(2,3). path(1,2). path(2,3). path(1,3)."
    status, out, _ = run(
        "test", "rules.pl", "data.pl", "--json", files={"rules.pl": path_rules, "data.pl": data}
    )
    result = json.loads(out)
    assert [status, *(result[key] for key in ("tp", "fp", "tn", "fn", "accuracy"))] == [0, 3, 0, 6, 0, 1]


def test_a_standalone_files_old_data_is_not_used(run, kb):
    run("learn", kb / "path/path.pl", "--standalone", "-o", "rules.pl")
    new = "edge(a,b). edge(b,c). pos(path(a,c)). neg(path(1,2))."
    result = json.loads(run("test", "rules.pl", "new.pl", "--json", files={"new.pl": new})[1])
    assert (result["tp"], result["tn"]) == (1, 1)
    assert (
        "path(1,5) holds"
        in run("explain", "rules.pl", "no.pl", "--goal", "path(1,5)", files={"no.pl": ""})[1]
    )


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("path(X,Y) :- edge(X,Y).\npath(X,Y) :- edge(X,,Y).", "rules.pl:2: syntax error"),
        ("route(X,Y) :- edge(X,Y).", "rules.pl: the rules have no clause for path/2; they define route/2"),
        ("path(X,Y) :- ( edge(X,Y) ; arc(X,Y) ).", "rules.pl: the rules call arc/2, which no input defines"),
        ("path(X,Y) :- pos(path(X,Y)).", "reads the examples"),
        ("path(X,Y) :- edge(X,Y).\n:- halt.", "rules.pl:2: "),
        ("% nothing\n", "rules.pl: there are no rules here"),
    ],
)
def test_bad_rules_are_refused(run, kb, rules, message):
    status, out, err = run("test", "rules.pl", kb / "path/path.pl", files={"rules.pl": rules})
    assert (status, out) == (2, "")
    assert message.lower() in err.lower()
