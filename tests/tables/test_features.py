"""ID3 and the perceptron on relational tasks."""

import random

import pytest

import ilp

pytestmark = pytest.mark.parametrize("learner", ["id3", "perceptron"])


def family(people=150):
    rng = random.Random(1)
    parent = {(f"p{rng.randrange(child // 3, child // 2)}", f"p{child}") for child in range(8, people)}
    grand = {(a, c) for a, b in parent for other, c in parent if b == other}
    female = [f"p{n}" for n in range(people) if rng.random() < 0.5]
    return ilp.Background(facts={"parent": parent, "female": female}), parent, grand, set(female)


def goals(name, pairs):
    return {f"{name}({a},{b})" for a, b in pairs}


def test_a_closed_world_is_learned_exactly_and_answers_open_queries(swipl, learner):
    background, parent, grand, female = family()
    wanted = parent | {(a, b) for a, b in grand if a in female}
    theory = ilp.learn(ilp.Task("carer/2", background, pos=wanted), learner, standalone=True)
    assert theory.reading == "closed world"
    assert "carer_feature_1(" in str(theory) and "needs mode" not in str(theory)
    assert swipl.answers("carer(_,_)", theory) == goals("carer", wanted)


@pytest.mark.slow
def test_a_sample_of_the_positives_is_not_outvoted(swipl, learner):
    background, _, grand, _ = family(200)
    task = ilp.Task("grand/2", background, pos=sorted(grand)[::5])
    theory = ilp.learn(task, learner, standalone=True, max_body=2)
    assert theory.reading == "positives only"
    assert swipl.answers("grand(_,_)", theory) == goals("grand", grand)


def test_continuous_arguments_of_a_foil6_target(swipl, tmp_path, learner):
    rows = [(x / 2, y) for x in range(1, 13) for y in range(1, 7)]
    pos, neg = ([f"{x},{y}" for x, y in rows if (x > 3.2 and y < 4) == sign] for sign in (True, False))
    lines = ["X: continuous.", "Y: continuous.", "", "good(X,Y)", *pos, ";", *neg, "."]
    (tmp_path / "good.d").write_text("\n".join(lines) + "\n")
    theory = ilp.learn(ilp.load(tmp_path / "good.d"), learner)
    assert (theory.covered.pos, theory.covered.neg) == (len(pos), 0)
    assert swipl.holds("good(5.25, 2), \\+ good(5.25, 6), \\+ good(1, 1)", theory)


def test_no_feature_means_nothing_learned(learner):
    task = ilp.Task("t/1", ilp.Background(facts={"p": ["a", "b", "c", "d"]}), pos=["a"], neg=["b", "c", "d"])
    theory = ilp.learn(task, learner)
    assert not theory
    assert any("feature" in note for note in theory.notes)


@pytest.mark.slow
def test_trains(swipl, shared, learner):
    folder = shared / "bench/tasks/trains3"
    theory = ilp.learn(ilp.load(folder), learner, standalone=True)
    tests = "".join(sorted((folder / "test.pl").read_text().splitlines(keepends=True)))
    goal = "aggregate_all(count, (pos(G), once(G) ; neg(G), \\+ G), N), write(N)"
    assert int(swipl(goal, theory, tests)) >= 0.97 * (tests.count("pos(") + tests.count("neg("))
