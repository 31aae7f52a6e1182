"""Arrays say what Prolog says of weighted rules, and leave it every clause that they do not know."""

import random
import re

import numpy as np
import pytest

import ilp
from ilp.evaluation.completion import link_score
from ilp.evaluation.links import read_graph_rules, running
from ilp.program.migration import earlier_helpers


def drawn_graph(seed):
    """Dense blocks with holes and loops. One test fact has an entity that no known fact has."""
    rng, known, test = random.Random(seed), {}, {}
    for relation in "rst":
        sides = [(rng.sample(range(20), 7), rng.sample(range(20), 7)) for _ in range(2)]
        pairs = sorted({(a, b) for left, right in sides for a in left for b in right})
        rng.shuffle(pairs)
        known[relation], test[relation] = pairs[20:], [*pairs[:10], (pairs[0][0], "new"), ("new", 1)]
    return ilp.Graph(ilp.Background(known), test=test)


def verdicts(text, graph, in_prolog):
    with running(read_graph_rules(text, graph), graph, in_prolog=in_prolog) as rules:
        found = {}
        for relation in rules.relations:
            links = rules.confident(relation, 0)
            numbers = rules.best_rules(relation, links.pairs)
            for pair, confidence, number in zip(
                links.pairs.tolist(), links.confidences, numbers, strict=True
            ):
                found[relation, *pair, number] = confidence
            score = link_score(rules, relation, 0.4)
            found[relation, "mrr"], found[relation, "confident"] = score.mrr, score.predicted
        return found, [relation.name for relation in rules.arrays]


@pytest.mark.parametrize("seed", range(3))
def test_confidences_rules_and_ranks_are_those_of_prolog(seed):
    graph = drawn_graph(seed)
    with graph.background:
        text = str(ilp.learn_graph(graph, max_body=3))
        text += "rule_for_r(named(9001),A,nobody,0.5,2.5) :- s(A,3).\n"
        text += "rule_for_r(named(9002),A,A,1,-1) :- t(4,A).\n"
        found, by_arrays = verdicts(":- discontiguous(rule_for_r/5).\n" + text, graph, in_prolog=False)
        assert by_arrays == ["r", "s", "t"] and len(found) > 100
        expected = verdicts(text, graph, in_prolog=True)[0]
    assert found.keys() == expected.keys()
    for key, value in found.items():
        # Prolog's rounding may break a tie between two equal sums of different points.
        assert value == pytest.approx(expected[key], abs=0.002 if key[-1] == "mrr" else 1e-12)


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        (r"(rule_for_father\(path\(\d+\).*:-\s+)", r"\1A \\= B, ", {"father"}),
        (r"(rule_for_father\(path.*), A \\== B", r"\1", {"father"}),
        (r"subject_of_son\(_,_,", "subject_of_son(_,mum1,", {"son"}),
        (r"ranked_answer\(rule_for_son,", "ranked_answer(rule_for_daughter,", {"son"}),
        (r"Most > 0", "Most > 1", None),
    ],
)
def test_a_clause_of_another_form_is_left_to_prolog(graph, rules, old, new, left):
    text, changes = re.subn(old, new, str(rules), count=1)
    assert changes
    with running(read_graph_rules(text, graph), graph) as loaded:
        names = {relation.name for relation in loaded.relations}
        assert {relation.name for relation in loaded.arrays} == names - (left or names)


def test_stored_rules_with_the_earlier_helpers_run_by_arrays(graph, rules):
    text = earlier_helpers(str(rules))
    with running(read_graph_rules(text, graph), graph) as loaded:
        assert text != str(rules) and len(loaded.arrays) == len(loaded.relations)


@pytest.mark.slow
def test_most_missing_facts_of_a_small_dense_graph_are_confident():
    rng = np.random.default_rng(0)
    kinds, known, test = rng.integers(3, size=14), {}, {}
    for name in "abcdefghijkl":
        chances = rng.choice([0.05, 0.9], (3, 3))[kinds][:, kinds]
        pairs = rng.permutation(np.argwhere(rng.random(chances.shape) < chances)).tolist()
        known[name], test[name] = pairs[len(pairs) // 8 :], pairs[: len(pairs) // 8]
    graph = ilp.Graph(ilp.Background(known), test=test)
    with graph.background:
        total = ilp.score_graph(ilp.learn_graph(graph, max_body=2), graph).total
    assert total.recall > 0.5 and total.precision > 0.4
