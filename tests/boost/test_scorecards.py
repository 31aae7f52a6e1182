"""Scorecards for relations, judged in plain swipl."""

import math
import random
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import ilp
from ilp.program.scorecard import weighted_clauses


def people(seed, count):
    """The log-odds rise with each of five signs and with each fall."""
    rng = random.Random(seed)
    names = [f"p{n}" for n in range(count)]
    facts = {f"sign{n}": [name for name in names if rng.random() < 0.4] for n in range(5)}
    facts["visit"] = [(rng.choice(names), f"v{n}", rng.choice(["fall", "flu"])) for n in range(3 * count)]
    odds = dict.fromkeys(names, -3.5)
    for name in [
        *(each for n in range(5) for each in facts[f"sign{n}"]),
        *(v[0] for v in facts["visit"] if v[2] == "fall"),
    ]:
        odds[name] += 0.9
    pos = {name for name in names if rng.random() < 1 / (1 + math.exp(-odds[name]))}
    return ilp.Task(
        "frail/1", ilp.Background({"person": names, **facts}), sorted(pos), sorted(set(names) - pos)
    )


def probabilities(swipl, task, theory):
    lines = swipl("forall(predicted_frail(X,P), (print(X-P), nl))", task.background.source(), theory)
    return {name: float(number) for name, number in (line.split("-", 1) for line in lines.split())}


@pytest.fixture(scope="module")
def task():
    return people(0, 600)


@pytest.fixture(scope="module")
def theory(task):
    return ilp.learn(task, "boost")


@pytest.fixture(scope="module")
def unseen(theory, swipl):
    task = people(1, 2000)
    return task, probabilities(swipl, task, theory), {row[0] for row in task.pos}


def test_it_is_a_short_list_with_the_heaviest_first(theory):
    weights = [abs(each.weight) for each in weighted_clauses(theory)]
    assert weights == sorted(weights, reverse=True) and 5 < len(weights) < len(theory.clauses) <= 200


def test_probabilities_are_calibrated_on_unseen_examples(unseen):
    _, found, pos = unseen
    ordered = sorted(found, key=found.get)
    for start in range(0, 2000, 500):
        part = ordered[start : start + 500]
        assert sum(map(found.get, part)) / 500 == pytest.approx(len(pos.intersection(part)) / 500, abs=0.08)


def test_the_target_holds_above_the_threshold(theory, unseen, swipl):
    task, found, _ = unseen
    expected = {f"frail({name})" for name, chance in found.items() if chance > 0.5}
    assert swipl.answers("frail(_)", task.background.source(), theory) == expected


def test_test_gives_the_areas_that_scikit_learn_does(theory, unseen):
    task, found, pos = unseen
    truth, scores, result = [name in pos for name in found], list(found.values()), ilp.test(theory, task)
    assert result.auc == pytest.approx(roc_auc_score(truth, scores)) and result.auc > 0.78
    assert result.average_precision == pytest.approx(average_precision_score(truth, scores))
    assert result.as_dict()["auc"] == result.auc and "AUC" in str(result)
    assert theory.estimate.auc == pytest.approx(result.auc, abs=0.05)


def test_a_fact_that_is_given_twice_adds_its_weight_once(task, theory, swipl):
    twice = "\n:- forall(sign0(X), assertz(sign0(X))).\n"
    doubled = swipl(
        "forall(predicted_frail(X,P), (print(X-P), nl))",
        ":- dynamic sign0/1.\n" + task.background.source() + twice,
        theory,
    )
    assert doubled == swipl(
        "forall(predicted_frail(X,P), (print(X-P), nl))", task.background.source(), theory
    )


def test_explain_lists_the_weights_that_add_up_to_the_probability(task, theory, swipl):
    top, *fired = ilp.explain(theory, task, "frail(p3)").lines
    total = sum(float(line.text.split()[0]) for line in fired)
    assert 1 / (1 + math.exp(-total)) == pytest.approx(probabilities(swipl, task, theory)["p3"])
    assert top.text.startswith("predicted_frail(p3,") and len(fired) < len(weighted_clauses(theory))


def test_predict_ranks_new_facts_by_their_probability(theory, unseen):
    task, found, _ = unseen
    facts = list(ilp.predict(theory, task.background))
    assert [each.confidence for each in facts] == sorted((p for p in found.values() if p > 0.5), reverse=True)


@pytest.mark.parametrize("base", [-3.0, 0.5])
def test_predict_lists_every_pair_that_passes(swipl, base):
    facts = "".join(f"on(e{n},j{n % 4}).\n" for n in range(9)) + "leads(e1,j1).\nleads(e2,j0).\n"
    facts += "person(A) :- on(A,_).\n"
    rules = f"""
asks(A,B) :- predicted_asks(A,B,P), P > 0.5.
predicted_asks(A,B,P) :-
    person(A), person(B), aggregate_all(sum(W),asks_points(A,B,W),T), P is 1 / (1 + exp(-T)).
asks_points(A,B,2.0) :- once((on(A,C), leads(B,C))).
asks_points(A,B,1.5) :- once((on(A,C), on(B,C))).
asks_points(A,A,-1.0) :- person(A).
asks_points(_,_,{base}).
"""
    listed = {str(each.fact) for each in ilp.predict(rules, ilp.Background(program=facts))}
    assert listed and listed == set(swipl("forall(asks(A,B), (print(asks(A,B)), nl))", facts, rules).split())


def test_the_report_draws_the_curves_and_the_weights(task, theory):
    page = ilp.html_report(theory, task)
    for part in (
        'aria-label="ROC curve"',
        'aria-label="Precision against recall"',
        '<table class="scorecard">',
    ):
        assert part in page
    heaviest = theory.scorecard[0]
    assert f"<td>{heaviest.condition}</td>" in page and re.search(rf"% +\{heaviest.points}  ", str(theory))


@pytest.mark.parametrize(
    ("options", "threshold"), [({"threshold": 0.2}, "> 0.2."), ({"balanced": True}, "> 0.4")]
)
def test_the_threshold_moves_and_the_limits_hold(task, options, threshold):
    theory = ilp.learn(task, "boost", max_clauses=8, max_body=2, negation=False, **options)
    rules = [each.clause for each in weighted_clauses(theory) if each.clause.body]
    assert threshold in str(theory) and "\\+" not in str(theory)
    assert 0 < len(rules) <= 8 and max(clause.size for clause in rules) <= 3


def test_a_rare_table_may_be_missing_from_later_data(swipl):
    names = [f"p{n}" for n in range(60)]
    facts = {"person": names, "old": names[:45], "hurt": names[40:50]}
    theory = ilp.learn(
        ilp.Task("frail/1", ilp.Background(facts), names[40:50], names[:40] + names[50:]), "boost"
    )
    assert not swipl.holds("frail(ann)", "person(ann). old(ann).", theory)
    assert swipl.holds("frail(ann)", theory, "person(ann). old(ann). hurt(ann).")
    later = ilp.Task("frail/1", ilp.Background({"person": ["ann", "bo"], "old": ["ann"]}), ["bo"], ["ann"])
    assert ilp.test(theory, later).confusion.stuck == 0


def test_a_closed_world_of_pairs(kb):
    task = ilp.load(kb / "family/family.pl", kb / "family/sister.pl")
    assert ilp.test(ilp.learn(task, "boost"), task).auc > 0.98


def test_labels_that_no_test_divides_give_nothing():
    names = [f"p{n}" for n in range(80)]
    facts = {"person": names, "low": names[:40], "high": names[40:]}
    theory = ilp.learn(ilp.Task("frail/1", ilp.Background(facts), names[::2], names[1::2]), "boost")
    assert not theory and "chance" in theory.notes[0]


@pytest.mark.parametrize(
    "options", [{"threshold": 1.5}, {"threshold": 0.3, "balanced": True}, {"min_precision": 0.9}]
)
def test_options_that_cannot_be_honoured_are_refused(task, options):
    with pytest.raises(ilp.InputError, match=r"--threshold|--min-precision"):
        ilp.learn(task, "boost", **options)


def test_many_examples_of_one_noisy_test_get_a_few_clauses():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(10, size=(20_000, 6))).add_prefix("x")
    frame["label"] = np.where((frame.x0 > 5) ^ (rng.random(len(frame)) < 0.05), "yes", "no")
    theory = ilp.learn(ilp.load(frame, target="label"), "boost")
    assert len(weighted_clauses(theory)) <= 7
    assert theory.covered.pos > 0.94 * len(frame)
