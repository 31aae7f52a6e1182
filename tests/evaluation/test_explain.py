import random

import pytest

import ilp

TABLED = ":- table path/2.\npath(X,Y) :- path(X,Z), edge(Z,Y).\npath(X,Y) :- edge(X,Y).\n"


def outline(explanation):
    return [(line.depth, line.kind, line.text) for line in explanation.lines]


def test_a_proof_goes_down_to_facts(path, path_rules):
    assert str(ilp.explain(path_rules, path, (1, 6))).splitlines() == [
        "path(1,6) holds.",
        "",
        "path(1,6)   % by clause 2",
        "├─ edge(1,3)   % fact",
        "└─ path(3,6)   % by clause 1",
        "   └─ edge(3,6)   % fact",
    ]


def test_background_rules_are_opened_and_variables_filled(uncle):
    explanation = ilp.explain(
        "uncle(A,B) :- brother(A,C), parent(C,B), \\+ female(A).", uncle, "uncle(frank,Who)"
    )
    assert explanation.goal == "uncle(frank,laura)"
    assert {(3, "builtin", "frank \\== carl"), (1, "absent", "\\+ female(frank)")} <= set(
        outline(explanation)
    )


def test_a_failure_shows_each_clauses_furthest_literal_and_bindings(path):
    rules = (
        "path(X,Y) :- edge(X,Z), edge(Z,W), edge(W,Y).\npath(5,Y) :- edge(Y,_).\npath(X,_) :- \\+ edge(X,_)."
    )
    explanation = ilp.explain(rules, path, "path(1,4)")
    assert not explanation
    assert [line.remark for line in explanation.lines if not line.depth] == [
        "clause 1 stops at literal 3 with X = 1, Y = 4, Z = 3, W = 6",
        "clause 2: its head does not match",
        "clause 3 stops at literal 1 with X = 1",
    ]
    assert outline(explanation)[3:5] == [(1, "failed", "edge(6,4)"), (2, "known", "edge(6,5)")]
    assert outline(explanation)[-2:] == [(1, "failed", "\\+ edge(1,_)"), (2, "fact", "edge(1,2)")]


def test_a_default_is_explained_by_the_rules_above_it(path):
    rules = (
        "place(X,C) :- var(X), !, edge(X,_), place(X,C).\n"
        "place(X,C) :- edge(X,Y), Y > 5, !, C = near.\nplace(_,far)."
    )
    lines = outline(ilp.explain(rules, path.background, "place(1,C)"))
    assert [kind for _, kind, _ in lines] == ["rule", "clause", "passed", "failed"]
    assert lines[-1][2].endswith("> 5")
    assert "clause" not in [kind for _, kind, _ in outline(ilp.explain(rules, path.background, "place(3,C)"))]


def test_rules_may_use_the_operators_of_a_library_that_they_load():
    rules = ":- use_module(library(clpfd)).\nbig(X) :- size(X,S), S #> 3."
    with ilp.Background({"size": [("a", 5), ("b", 1)]}) as background:
        assert [bool(ilp.explain(rules, background, f"big({x})")) for x in "ab"] == [True, False]


def test_cuts_keep_their_meaning(path):
    rules = "path(X,Y) :- edge(X,_), !, Y = out.\npath(_,end).\n"
    assert ilp.explain(rules, path, "path(1,end)").lines[-1].remark == "clause 2: never reached"
    assert ilp.explain(rules, path, "path(5,end)").lines[0].remark == "by clause 2"


@pytest.mark.parametrize(("body", "remark"), [("path(X,Y)", "loops"), ("X < a", "throws an error")])
def test_a_stuck_goal_names_its_literal(path, body, remark):
    explanation = ilp.explain(f"path(X,Y) :- edge(X,Y), {body}.", path, "path(1,2)")
    assert explanation.verdict == "stuck"
    assert next(line for line in explanation.lines if line.kind == "stuck").remark.startswith(remark)


def test_tabled_proofs_on_cyclic_graphs_are_shortest_walks():
    rng = random.Random(1)
    edges = {(rng.randrange(25), rng.randrange(25)) for _ in range(50)}
    distances, frontier = {}, {0}
    for distance in range(1, 26):
        frontier = {b for a, b in edges if a in frontier and b not in distances}
        distances |= dict.fromkeys(frontier, distance)
    assert max(distances.values()) > 2
    with ilp.Background({"edge": edges}) as background:
        for node in range(25):
            explanation = ilp.explain(TABLED, background, (0, node))
            assert bool(explanation) == (node in distances)
            if explanation:
                assert sum(line.kind == "fact" for line in explanation.lines) == distances[node]


def test_a_very_deep_proof_is_shown(path_rules):
    with ilp.Background({"edge": [(n, n + 1) for n in range(1500)]}) as background:
        assert (
            ilp.explain(":- table path/2.\n" + path_rules, background, (0, 600)).lines[-1].text
            == "edge(599,600)"
        )
        assert ilp.explain(path_rules, background, (0, 1500)).lines[-1].kind == "omitted"


@pytest.mark.parametrize(
    ("goal", "message"),
    [("pth(1,2)", "did you mean path/2"), ("path(1,", "(?i)syntax"), ("X", "single call")],
)
def test_bad_goals_are_refused(path, path_rules, goal, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.explain(path_rules, path, goal)


def test_the_command_needs_no_examples(run):
    files = {"rules.pl": "likes(X,Y) :- knows(X,Y).", "data.pl": "knows('Zoë','O''Hara')."}
    status, out, _ = run("explain", "rules.pl", "data.pl", "--goal", "likes('Zoë',X)", files=files)
    assert (status, out.splitlines()[0]) == (0, "likes('Zoë','O\\'Hara') holds.")
