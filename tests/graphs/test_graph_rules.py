"""Rules for a whole graph, judged by a fresh swipl."""

import json
import random
import re

import pytest

import ilp
from ilp.logic.printer import format_atom, format_clause


def derived(swipl, facts, rules):
    """The highest confidence of each triple."""
    goal = (
        "forall((current_predicate(P/3), atom_concat(predicted_, R, P), call(P, A, B, C)),"
        " format('~w\\t~w\\t~w\\t~w~n', [A, R, B, C]))"
    )
    lines = (line.split("\t") for line in swipl(goal, facts, rules).splitlines())
    return {tuple(triple): float(sure) for *triple, sure in sorted(lines, key=lambda line: float(line[3]))}


def blocks_graph(seed):
    """Dense blocks with holes and self-loops, which call for constants and for the target's own facts."""
    rng, facts = random.Random(seed), {}
    for relation in ("r", "s", "t"):
        sides = [(rng.sample(range(24), 8), rng.sample(range(24), 8)) for _ in range(2)]
        pairs = {(a, b) for left, right in sides for a in left for b in right}
        facts[relation] = [pair for pair in sorted(pairs) if rng.random() < 0.85]
    return ilp.Graph(ilp.Background(facts))


def test_held_out_facts_are_predicted_as_swipl_would(graph, rules, triples, swipl):
    known, test = map(set, triples)
    new = {t: sure for t, sure in derived(swipl, graph.background.source(), rules).items() if t not in known}
    total = ilp.score_graph(rules, graph).total
    assert (total.predicted, total.right, total.test) == (len(new), len(new.keys() & test), len(test))
    assert total.precision > 0.9 and total.recall > 0.8
    predictions = ilp.predict_graph(rules, graph)
    assert {(p.fact.args[0], p.fact.name, p.fact.args[1]): p.confidence for p in predictions} == new
    assert [p.confidence for p in predictions] == sorted(new.values(), reverse=True)
    for p in predictions:
        assert rules.rules[p.fact.predicate][p.clause - 1].clause.head.args[2] == p.confidence
    least = sorted(new.values())[len(new) // 2]
    surer = ilp.score_graph(rules, graph, min_confidence=least).total
    assert surer.predicted == sum(sure >= least for sure in new.values()) < len(new)


def test_each_confidence_is_what_swipl_counts(graph, rules, swipl):
    relations = [relation for relation, found in rules.rules.items() for _ in found]
    every = [rule for found in rules.rules.values() for rule in found]
    assert all(format_clause(rule.clause) in str(rules) for rule in every)
    text = "".join(
        format_clause(rule.clause).replace(format_atom(rule.clause.head.name), f"rule{n}", 1) + "\n"
        for n, rule in enumerate(every)
    )
    goals = [
        f"setof(A-B, C^rule{n}(A,B,C), S), include([X-Y]>>{format_atom(relations[n].name)}(X,Y), S, K),"
        " length(K, Known), length(S, All), format('~w ~w~n', [Known, All])"
        for n, rule in enumerate(every)
    ]
    counts = swipl(", ".join(f"\\+ \\+ ({goal})" for goal in goals), graph.background.source(), text)
    assert counts.splitlines() == [f"{rule.known} {rule.derived}" for rule in every]
    assert all(abs(rule.clause.head.args[2] - rule.known / rule.derived) <= 0.001 for rule in every)


@pytest.mark.parametrize("seed", [None, 0, 1])
def test_no_rule_reads_the_fact_that_it_predicts(seed, graph, swipl):
    graph = graph if seed is None else blocks_graph(seed)
    rules = ilp.learn_graph(graph, min_precision=0.3)
    assert any(own in rule.clause.calls for own, found in rules.rules.items() for rule in found)
    names = [format_atom(relation.name) for relation, found in rules.rules.items() if found]
    same_without = (
        f"forall((member(R, [{','.join(names)}]), F =.. [R,A,B], F), (atom_concat(predicted_, R, P),"
        " findall(C, call(P,A,B,C), With), retract(F), findall(C, call(P,A,B,C), Without), assertz(F),"
        " sort(With, Same), sort(Without, Same)))"
    )
    dynamic = "".join(f":- dynamic({name}/2).\n" for name in names)
    assert swipl.holds(same_without, dynamic + graph.background.source(), rules)


def test_a_symmetric_relation_is_completed_from_itself():
    pairs = [(n, n + 100) for n in range(30)]
    graph = ilp.Graph(ilp.Background({"near": pairs + [(b, a) for a, b in pairs[3:]]}))
    rules = ilp.learn_graph(graph)
    assert str(rules).endswith("predicted_near(A,B,0.947) :- near(B,A), A \\= B.\n")
    assert {p.fact.args for p in ilp.predict_graph(rules, graph)} == {(100, 0), (101, 1), (102, 2)}


def test_a_second_value_is_not_predicted_where_each_has_one():
    """People live where their friend does, unless they are known to live elsewhere."""
    lives = [(f"p{n}", f"town{n // 2}") for n in range(40)]
    friends = [(f"p{n}", f"p{n ^ 1}") for n in range(40)] + [
        (f"p{n}", f"p{(n + 7) % 40}") for n in range(2, 40)
    ]
    graph = ilp.Graph(ilp.Background({"lives": lives[1:], "friend": friends}))
    rules = ilp.learn_graph(graph, max_body=3)
    assert "\\+ (lives(A," in str(rules)
    assert [p.fact.args for p in ilp.predict_graph(rules, graph) if p.fact.name == "lives"] == [lives[0]]


def test_random_facts_do_not_explain_themselves():
    rng = random.Random(0)
    graph = ilp.Graph(ilp.Background({"r": [(rng.randrange(200), rng.randrange(200)) for _ in range(400)]}))
    rules = ilp.learn_graph(graph)
    assert not rules and "No rule was precise enough for r" in rules.notes[-1]


def test_test_facts_play_no_part_in_learning(folder, rules):
    assert str(ilp.learn_graph(ilp.load_graph(folder / "train.txt"))) == str(rules)


def test_limits_hold(graph):
    limited = ilp.learn_graph(graph, max_body=1, max_clauses=1, min_precision=0.8, exclude=["wife"])
    assert limited and all(len(found) <= 1 for found in limited.rules.values())
    for (rule,) in filter(None, limited.rules.values()):
        assert rule.confidence >= 0.8 and rule.clause.size == 3 and ("wife", 2) not in rule.clause.calls
    late = ilp.learn_graph(graph, time_limit=1e-9)
    assert not late and "cut short" in late.notes[-1]


def test_an_interrupt_keeps_the_finished_relations(graph, rules):
    def interrupt(event):
        raise KeyboardInterrupt

    partial = ilp.learn_graph(graph, listener=interrupt)
    assert partial and str(rules).startswith(str(partial)) and "cut short" in partial.notes[-1]


def test_the_commands(cli, folder, graph, rules, tmp_path, swipl):
    file, total = tmp_path / "rules.pl", ilp.score_graph(rules, graph).total
    learned = cli("learn", folder, "--target", "all", "--standalone", "-o", file)
    assert learned.returncode == 0 and f"{total.right} of {total.predicted} predictions" in learned.stderr
    assert file.read_text().endswith(str(rules).partition(")]).")[2])
    assert swipl.holds("predicted_wife(mum0, _, _)", file)
    scores = json.loads(cli("test", file, folder, "--json").stdout)
    assert (scores["precision"], scores["recall"]) == (total.precision, total.recall)
    goal = "predicted_wife(mum0,B,C)"
    assert "husband('Dad 0',mum0)" in cli("explain", file, folder, "--goal", goal).stdout
    assert cli("predict", file, folder).stdout == str(ilp.predict_graph(rules, graph))


def test_a_standalone_file_is_run_on_the_graph_given(graph, triples):
    other = ilp.Graph(
        ilp.Background({r: [("x", "y")] if r == "wife" else [(r, r)] for _, r, _ in triples[0]})
    )
    found = ilp.predict_graph(ilp.learn_graph(graph, standalone=True), other)
    assert [(p.fact.name, p.fact.args) for p in found] == [("husband", ("y", "x"))]


def test_hand_written_rules(graph):
    found = ilp.predict_graph("predicted_spouse(A,B,1) :- wife(A,B) ; husband(A,B).", graph)
    assert len(found) == len(graph.known["wife", 2]) + len(graph.known["husband", 2])
    looping = ilp.predict_graph("predicted_wife(mum0,B,1) :- predicted_wife(mum0,B,1).", graph)
    assert "1 call threw or hit a limit" in looping.notes[-1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: ilp.learn_graph(g, learner="id3"), "search of its own"),
        (lambda g: ilp.learn_graph(g, max_vars=3), "search of its own"),
        (lambda g: ilp.learn_graph(g, jobs=0), "jobs must be"),
        (lambda g: ilp.learn_graph(g, jobs=2, scheduler="127.0.0.1:1"), "not both"),
        (lambda g: ilp.learn_graph(g, use=["wife"], exclude=["wife"]), "no relation"),
        (lambda g: ilp.learn_graph(g.background), "ilp.Graph is needed"),
        (lambda g: ilp.Graph(ilp.Background({"one": ["a"]})), "two arguments"),
        (lambda g: ilp.score_graph("wife(A,B) :- husband(B,A).", g), "predicted_RELATION/3"),
        (lambda g: ilp.score_graph("predicted_wife(A,B,1) :- absent(A,B).", g), "absent/2"),
        (lambda g: ilp.score_graph("predicted_wife(A,B,high) :- husband(B,A).", g), "must be a number"),
        (lambda g: ilp.score_graph("predicted_wife(a,b,1).", ilp.Graph(g.background)), "no test facts"),
        (lambda g: ilp.predict_graph("predicted_wife(a,b,1).", g, min_confidence=80), "from 0 to 1"),
    ],
)
def test_refusals(graph, call, message):
    with pytest.raises(ilp.InputError, match=re.escape(message)):
        call(graph)
