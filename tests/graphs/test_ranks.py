"""Ranked answers, and the measures of rank."""

import json
import random
from pathlib import Path
from statistics import mean

import pytest

import ilp

STORED = Path(__file__).with_name("clauses_with_confidences.pl")


def plain_ranks(scores, asked, true):
    """For each end of each fact, the ranks that it shares."""
    for fact in asked:
        for given in (0, 1):
            rivals = [c for pair, c in scores.items() if pair[given] == fact[given] and pair not in true]
            if fact not in scores:
                yield [float("inf")]
                continue
            above = sum(c > scores[fact] for c in rivals)
            yield range(above + 1, above + rivals.count(scores[fact]) + 2)


@pytest.mark.parametrize("seed", range(3))
def test_ranks_are_filtered_and_ties_are_shared(seed):
    rng = random.Random(seed)
    pairs = [(a, b) for a in range(14) for b in range(14)]
    true = rng.sample(pairs, 60)
    answers = [(pair, rng.choice([0.1, 0.2, 0.5, 1])) for pair in rng.choices(pairs, k=300)]
    text = "".join(f"predicted_r({a},{b},{c}).\n" for (a, b), c in answers)
    graph = ilp.Graph(ilp.Background({"r": true[:20]}), test={"r": true[20:40]}, valid={"r": true[40:]})
    ranks = list(plain_ranks(dict(sorted(answers, key=lambda each: each[1])), true[20:40], set(true)))
    total = ilp.score_graph(text, graph).total
    assert total.mrr == pytest.approx(mean(mean(1 / k for k in tied) for tied in ranks))
    for most, share in total.hits.items():
        assert share == pytest.approx(mean(mean(k <= most for k in tied) for tied in ranks))


def test_a_relation_without_rules_earns_nothing():
    graph = ilp.Graph(ilp.Background({"r": [(1, 2)]}), test={"r": [(1, 3)], "s": [(1, 2)]})
    assert ilp.score_graph("predicted_r(1,3,1).", graph).total.mrr == 0.5


def test_validation_facts_are_no_rivals(write, tmp_path):
    for name, text in {"train": "a r b\n", "valid": "a r c\n", "test": "a r d\n"}.items():
        write(f"{name}.txt", text)
    assert (
        ilp.score_graph("predicted_r(a,c,1).\npredicted_r(a,d,0.5).", ilp.load_graph(tmp_path)).total.mrr == 1
    )


def test_scores_do_not_depend_on_the_processes(graph, rules):
    assert ilp.score_graph(rules, graph, jobs=2) == ilp.score_graph(rules, graph)


def test_a_goal_gives_the_new_answers_of_swipl_in_order(graph, rules, swipl, cli, folder, write):
    goal = "forall((predicted_father(A,kid0_1,C), \\+ father(A,kid0_1)), format('~w~n', [C]))"
    expected = list(map(float, swipl(goal, graph.background.source(), rules).split()))
    found = ilp.predict_graph(rules, graph, goal="father(Who,kid0_1)", top=100)
    assert expected and [each.confidence for each in found] == expected
    for each in found:
        assert each.path and all(edge.args in known_pairs(graph, edge) for edge in each.path)
    printed = cli(
        "predict", write("rules.pl", str(rules)), folder, "--goal", "father(_,kid0_1)", "--top", 1, "--json"
    )
    assert json.loads(printed.stdout)["predictions"] == [found.facts[0].as_dict()]


def known_pairs(graph, edge):
    terms = graph.background.symbols.terms
    return {(terms[a], terms[b]) for a, b in graph.known[edge.predicate]}


def test_stored_clauses_that_each_give_a_confidence_still_run(cli):
    scores = json.loads(cli("test", STORED, "kb/family/graph", "--json").stdout)
    assert (scores["predicted"], scores["right"]) == (4, 4)
    listed = cli("predict", STORED, "kb/family/graph").stdout
    assert "brother(ian,julia).   % clause 1, confidence 0.857\n" in listed
    assert (
        "sister(julia,ian)"
        in cli("explain", STORED, "kb/family/graph", "--goal", "brother(ian,julia)").stdout
    )
    assert (
        "path: sister(julia,ian)"
        in cli("predict", STORED, "kb/family/graph", "--goal", "brother(ian,_)").stdout
    )


def test_rules_run_on_a_graph_that_lacks_a_rare_relation():
    pairs = [(n, n + 1000) for n in range(500)]
    facts = {"r": pairs[:400] + pairs[-6:], "s": pairs[:450], "rare": pairs[-6:]}
    rules = ilp.learn_graph(ilp.Graph(ilp.Background(facts)))
    assert ("rare", 2) in rules.needs
    other = ilp.Graph(ilp.Background({"r": pairs[:2], "s": pairs[:3]}))
    found = ilp.predict_graph(rules, other, goal="r(2,_)")
    assert [each.fact.args for each in found] == [(2, 1002)]
    assert found.notes[1:] == ("The input lacks these rare relations, so they are taken as empty: rare/2.",)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_tiny_graphs_of_any_shape_give_rules_that_run(seed):
    rng = random.Random(seed)
    entities = range(rng.choice([1, 2, 4, 9]))
    facts = {
        name: [(rng.choice(entities), rng.choice(entities)) for _ in range(rng.choice([1, 2, 6, 30]))]
        for name in "rst"[: rng.randint(1, 3)]
    }
    graph = ilp.Graph(ilp.Background(facts), test={"r": [(0, 77)]})
    with graph.background:
        rules = ilp.learn_graph(
            graph, **rng.choice([{}, {"use": ["r"]}, {"max_body": 1}, {"max_clauses": 1}])
        )
        assert len(rules.rules) == len(facts)
        if rules:
            scores = ilp.score_graph(rules, graph)
            assert scores.total.mrr == 0 and not any("threw" in note for note in scores.notes)


def test_explain_spells_an_entity_as_predict_does(cli, write):
    graph = write("kg.nt", "<x://v/a> <x://v/r> <x://v/b> .\n")
    rules = write("rules.pl", "predicted_r(A,B,1) :- r(B,A).\n")
    printed = cli("explain", rules, graph, "--target", "all", "--goal", "r(b,a)").stdout
    assert printed.startswith("predicted_r('x://v/b','x://v/a',1) holds.")
