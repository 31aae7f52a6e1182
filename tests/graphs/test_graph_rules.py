"""Rules for a whole graph, judged by a fresh swipl."""

import json
import random
import re

import pytest

import ilp
from ilp.logic.printer import format_atom, format_clause

pytestmark = pytest.mark.slow

NAMES = ("member", "clause", "sort", "limit", "predicate_property")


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
    every = derived(swipl, graph.background.source(), rules)
    predictions = ilp.predict_graph(rules, graph)
    listed = {(p.fact.args[0], p.fact.name, p.fact.args[1]): p.confidence for p in predictions}
    assert listed == pytest.approx({t: sure for t, sure in every.items() if t not in known and sure >= 0.5})
    assert [p.confidence for p in predictions] == sorted(listed.values(), reverse=True)
    total = ilp.score_graph(rules, graph).total
    assert (total.predicted, total.right, total.test) == (len(listed), len(listed.keys() & test), len(test))
    assert total.precision > 0.9 and total.recall > 0.8 and total.mrr > 0.95
    least = sorted(listed.values())[len(listed) // 2]
    surer = ilp.score_graph(rules, graph, min_confidence=least).total
    assert 0 < surer.predicted <= sum(sure >= least for sure in listed.values()) < len(listed)


@pytest.mark.parametrize("seed", [None, 0])
def test_each_rules_counts_are_those_of_swipl(seed, graph, swipl):
    graph = graph if seed is None else blocks_graph(seed)
    rules = ilp.learn_graph(graph)
    goals, expected = [], []
    for relation, found in rules.rules.items():
        name, own = format_atom(relation.name), format_atom(f"rule_for_{relation.name}")
        goals.append(
            f"forall(clause({own}(Id,_,_,_,_), _), (findall(A-B, ({own}(Id,A,B,_,_), once({name}(A,_))), L),"
            f" sort(L, S), include([X-Y]>>{name}(X,Y), S, K), length(K, Known), length(S, All),"
            " format('~w ~w~n', [Known, All])))"
        )
        expected += [f"{rule.known} {rule.derived}" for rule in found]
        assert all(abs(rule.clause.head.args[3] - rule.confidence) <= 0.001 for rule in found)
    assert swipl(", ".join(goals), graph.background.source(), rules).splitlines() == expected


@pytest.mark.parametrize("seed", [None, 0, 1])
def test_no_rule_reads_the_fact_that_it_predicts(seed, graph, swipl):
    graph = graph if seed is None else blocks_graph(seed)
    rules = ilp.learn_graph(graph)
    assert any(own in rule.clause.calls for own, found in rules.rules.items() for rule in found)
    names = [format_atom(relation.name) for relation, found in rules.rules.items() if found]
    same_without = (
        f"forall((member(R, [{','.join(names)}]), F =.. [R,A,B], F), (atom_concat(predicted_, R, P),"
        " findall(C, call(P,A,B,C), With), retract(F), findall(C, call(P,A,B,C), Without), assertz(F),"
        " With == Without))"
    )
    dynamic = "".join(f":- dynamic({name}/2).\n" for name in names)
    assert swipl.holds(same_without, dynamic + graph.background.source(), rules)


def test_answers_are_the_same_from_either_end_and_come_surest_first(swipl):
    graph = blocks_graph(2)
    goal = (
        "forall(member(P, [predicted_r, predicted_s, predicted_t]), ("
        " findall(A-B-C, (between(0,23,A), call(P,A,B,C)), One), msort(One, Same), Same \\== [],"
        " findall(A-B-C, (between(0,23,B), call(P,A,B,C)), Other), msort(Other, Same),"
        " forall(between(0,23,B), (findall(C, call(P,_,B,C), Cs), sort(0, @>=, Cs, Cs)))))"
    )
    assert swipl.holds(goal, graph.background.source(), ilp.learn_graph(graph))


def best_answer(facts, goal):
    graph = ilp.Graph(ilp.Background(facts))
    return ilp.predict_graph(ilp.learn_graph(graph), graph, goal=goal).facts[0]


def test_a_symmetric_relation_is_completed_from_itself():
    pairs = [(n, n + 100) for n in range(30)]
    graph = ilp.Graph(ilp.Background({"near": pairs + [(b, a) for a, b in pairs[3:]]}))
    rules = ilp.learn_graph(graph)
    assert {p.fact.args for p in ilp.predict_graph(rules, graph)} == {(100, 0), (101, 1), (102, 2)}


def test_a_path_of_five_edges():
    feeds = [((chain, step), (chain, step + 1)) for chain in range(12) for step in range(5)]
    best = best_answer(
        {"feeds": feeds, "source": [((n, 0), (n, 5)) for n in range(1, 12)]}, "source([0,0],_)"
    )
    assert best.fact.args[1] == (0, 5) and [edge.args for edge in best.path] == feeds[:5]


def test_a_rule_may_name_an_entity():
    """No path leads from a speaker to a country."""
    speaks = [(f"p{n}", f"tongue{n % 3}") for n in range(60)]
    lives = [(f"p{n}", f"land{n % 3}") for n in range(1, 60)]
    graph = ilp.Graph(ilp.Background({"speaks": speaks, "lives": lives}))
    rules = ilp.learn_graph(graph, max_body=2)
    best = ilp.predict_graph(rules, graph, goal="lives(p0,_)").facts[0]
    assert format_clause(best.rule) == "lives(A,land0) :- speaks(A,tongue0)." and best.confidence > 0.5


def test_an_entity_may_be_related_to_itself():
    kinds = [(f"e{n}", "school" if n % 2 else "firm") for n in range(40)]
    campuses = [(f"e{n}", f"e{n}") for n in range(3, 40, 2)]
    assert best_answer({"kind": kinds, "campus": campuses}, "campus(e1,_)").fact.args == ("e1", "e1")


def test_weak_rules_count_together():
    """The right answer alone has all three links. Each of them also leads to two wrong ones."""
    rng, facts = random.Random(0), {"r": [(n, n + 100) for n in range(5, 80)]}
    for name in "pqs":
        facts[name] = [(n, other) for n in range(80) for other in (n + 100, *rng.sample(range(100, 180), 2))]
    graph = ilp.Graph(ilp.Background(facts), test={"r": [(n, n + 100) for n in range(5)]})
    rules = ilp.learn_graph(graph, max_body=1)
    assert max(rule.confidence for rule in rules.rules["r", 2]) < 0.4
    assert ilp.score_graph(rules, graph).total.mrr == 1


def test_a_second_value_is_not_predicted_where_each_has_one():
    """People live where their friend does, unless they are known to live elsewhere."""
    lives = [(f"p{n}", f"town{n // 2}") for n in range(40)]
    friends = [(f"p{n}", f"p{n ^ 1}") for n in range(40)] + [
        (f"p{n}", f"p{(n + 7) % 40}") for n in range(2, 40)
    ]
    graph = ilp.Graph(ilp.Background({"lives": lives[1:], "friend": friends}))
    rules = ilp.learn_graph(graph, max_body=3)
    assert [p.fact.args for p in ilp.predict_graph(rules, graph) if p.fact.name == "lives"] == [lives[0]]


def test_random_facts_give_no_confident_prediction():
    rng = random.Random(0)
    graph = ilp.Graph(ilp.Background({"r": [(rng.randrange(200), rng.randrange(200)) for _ in range(400)]}))
    rules = ilp.learn_graph(graph)
    assert not rules or not ilp.predict_graph(rules, graph).facts


def test_relations_may_have_the_names_of_built_ins(swipl):
    pairs = [(n, n + 100) for n in range(20)]
    graph = ilp.Graph(ilp.Background({name: pairs[skip:] for skip, name in enumerate(NAMES)}))
    assert swipl.holds(
        "predicted_sort(0, 100, _), predicted_sort(_, 100, _)", ilp.learn_graph(graph, standalone=True)
    )


def test_test_facts_play_no_part_in_learning(folder, rules):
    assert str(ilp.learn_graph(ilp.load_graph(folder / "train.txt"))) == str(rules)


def test_limits_hold(graph):
    limited = ilp.learn_graph(graph, max_body=1, max_clauses=1, min_precision=0.8, exclude=["wife"])
    assert limited and all(len(found) <= 1 for found in limited.rules.values())
    for (rule,) in filter(None, limited.rules.values()):
        assert rule.confidence >= 0.8 and len(rule.clause.calls) <= 2 and ("wife", 2) not in rule.clause.calls
    late = ilp.learn_graph(graph, time_limit=1e-9)
    assert not late and "cut short" in late.notes[-1]


def test_an_interrupt_keeps_the_finished_relations(graph, rules):
    def interrupt(event):
        raise KeyboardInterrupt

    partial = ilp.learn_graph(graph, listener=interrupt)
    assert partial and set(partial.clauses) < set(rules.clauses) and "cut short" in partial.notes[-1]


def test_the_commands(cli, folder, graph, rules, tmp_path, swipl):
    file, total = tmp_path / "rules.pl", ilp.score_graph(rules, graph).total
    learned = cli("learn", folder, "--target", "all", "--standalone", "-o", file)
    assert learned.returncode == 0 and f"{total.right} of {total.predicted} predictions" in learned.stderr
    assert file.read_text().startswith(str(rules))
    assert swipl.holds("predicted_wife(mum0, _, _)", file)
    scores = json.loads(cli("test", file, folder, "--json").stdout)
    assert (scores["precision"], scores["recall"]) == (total.precision, total.recall)
    goal = "predicted_wife(mum0,B,C)"
    assert "husband('Dad 0',mum0)" in cli("explain", file, folder, "--goal", goal).stdout
    listed = cli("predict", file, folder).stdout
    assert listed == str(ilp.predict_graph(rules, graph))
    line = listed.splitlines()[0]
    explained = cli("explain", file, folder, "--goal", line).stdout
    assert f"{line.partition('.')[0]}   % confidence {line.split()[-1]}," in explained
    assert "no rule" in cli("explain", file, folder, "--goal", "wife(mum0,mum1)").stdout


def test_a_standalone_file_is_run_on_the_graph_given(graph, triples):
    other = ilp.Graph(
        ilp.Background({r: [("x", "y")] if r == "wife" else [(r, r)] for _, r, _ in triples[0]})
    )
    found = ilp.predict_graph(ilp.learn_graph(graph, standalone=True), other, goal="husband(y,_)")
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
        (lambda g: ilp.predict_graph("predicted_wife(a,b,1).", g, top=0), "1 or more"),
        (
            lambda g: ilp.predict_graph("predicted_wife(a,b,1).", g, goal="wife(Mum,_)"),
            "begins with a capital",
        ),
        (lambda g: ilp.predict_graph("predicted_wife(a,b,1).", g, goal="wive(mum0,_)"), "did you mean wife"),
        (lambda g: ilp.predict_graph("predicted_wife(a,b,1).", g, goal="wife(mumm0,_)"), "did you mean mum0"),
        (lambda g: ilp.predict_graph("predicted_wife(a,b,1).", g, goal="wife(mum0)"), "two arguments"),
    ],
)
def test_refusals(graph, call, message):
    with pytest.raises(ilp.InputError, match=re.escape(message)):
        call(graph)
