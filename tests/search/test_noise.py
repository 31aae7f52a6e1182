"""Rules for noisy relations: what validation keeps, and what it must not."""

import random
import re

import numpy as np
import pytest

import ilp
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause
from ilp.models.estimates import by_length
from ilp.report.summary import summary_lines

pytestmark = pytest.mark.slow


def molecules(seed, count, label, **bias):
    """Each has 4 to 14 atoms. `label` gets its elements and a random generator."""
    rng = random.Random(seed)
    elements = {f"m{n}": rng.choices("cnoh", k=rng.randint(4, 14)) for n in range(count)}
    atoms = [(m, f"{m}_{n}", element) for m, own in elements.items() for n, element in enumerate(own)]
    marks = {f"mark{n}": [m for m in elements if rng.random() < 0.4] for n in range(6)}
    pos = [m for m, own in elements.items() if label(own, rng)]
    background = ilp.Background({"molecule": list(elements), "part": atoms, **marks})
    return ilp.Task("active/1", background, pos, [m for m in elements if m not in pos])


def weakly_carbon(elements, rng):
    return rng.random() < (0.78 if elements.count("c") >= 3 else 0.25)


@pytest.fixture(scope="module")
def weak():
    task = molecules(0, 300, weakly_carbon)
    return task, ilp.learn(task)


def test_a_weak_count_gives_a_rule_and_an_honest_estimate(weak):
    task, theory = weak
    assert re.search(r"aggregate_all\(count,part\(Molecule,_,c\)", str(theory))
    unseen = ilp.test(theory, molecules(1, 2000, weakly_carbon)).balanced_accuracy
    assert unseen > 0.72
    assert abs(theory.estimate.balanced_accuracy - unseen) < theory.estimate.margin
    assert re.search("On unseen examples.*majority baseline", " ".join(summary_lines(task, theory)))


def test_every_literal_and_clause_does_some_work(swipl):
    task = molecules(
        2, 400, lambda own, rng: ({"n", "o"} <= set(own[:5]) or own.count("h") > 3) != (rng.random() < 0.15)
    )
    clauses = list(ilp.learn(task).clauses)

    def proved(*theory):
        return swipl.answers(
            "molecule(M), once(active(M))", task.background.source(), "\n".join(map(format_clause, theory))
        )

    for clause in clauses:
        others = [each for each in clauses if each is not clause]
        assert not others or proved(*others) < proved(*clauses)
        for place, literal in enumerate(clause.body):
            if literal.name not in ("aggregate_all", "molecule", "part"):
                shorter = Clause(clause.head, (*clause.body[:place], *clause.body[place + 1 :]))
                assert proved(shorter) > proved(clause)


@pytest.mark.long
def test_random_labels_almost_always_give_nothing():
    tasks = (molecules(seed, 120, lambda _, rng: rng.random() < 0.5) for seed in range(6))
    assert sum(bool(ilp.learn(task, balanced=bool(n % 2))) for n, task in enumerate(tasks)) <= 1


def test_balanced_finds_the_rule_that_is_right_less_than_half_the_time():
    task = molecules(3, 600, lambda own, rng: rng.random() < (0.42 if own.count("c") >= 3 else 0.04))
    assert ilp.test(ilp.learn(task, balanced=True), task).balanced_accuracy > 0.72


def test_limits_on_coverage_hold_of_whole_clauses(weak):
    theory = ilp.learn(weak[0], max_negatives=12, min_precision=0.7, max_body=4)
    assert theory and all(each.neg <= 12 and each.precision >= 0.7 for each in theory.covered_by_clause)


def test_the_neighbours_that_two_arguments_share_are_counted(swipl):
    rng = random.Random(4)
    likes = {f"p{n}": set(rng.sample(range(30), 8)) for n in range(60)}
    pairs = sorted({tuple(rng.sample(sorted(likes), 2)) for _ in range(500)})
    pos = [(a, b) for a, b in pairs if len(likes[a] & likes[b]) >= 3]
    background = ilp.Background({"likes": [(p, f"film{n}") for p, own in likes.items() for n in own]})
    theory = ilp.learn(ilp.Task("alike/2", background, pos, sorted(set(pairs) - set(pos))), standalone=True)
    assert len(theory.clauses) == 1
    found = swipl(f"forall((member(B,[{','.join(likes)}]), alike(p0,B)), writeln(B))", theory).split()
    assert set(found) == {b for b in likes if len(likes["p0"] & likes[b]) >= 3}


def test_rules_for_new_things_do_not_tell_the_old_ones_apart():
    """Each sequence has its own share of positives, which its letters would give away."""
    rng = random.Random(5)
    letters = {f"s{n}": rng.choices("abcdef", k=60) for n in range(16)}
    pos, neg = [], []
    for name in list(letters)[:12]:
        lean = rng.uniform(-0.25, 0.25)
        for place, letter in enumerate(letters[name]):
            (pos if rng.random() < lean + (0.72 if letter in "ab" else 0.3) else neg).append((name, place))
    facts = {
        "at": [(name, *each) for name, own in letters.items() for each in enumerate(own)],
        "oily": ["a", "b"],
    }
    text = str(ilp.learn(ilp.Task("helix/2", ilp.Background(facts), pos, neg)))
    assert re.search(r"at\(\w+,\w+,\w+\)", text)
    assert "aggregate_all" not in text and "at(_" not in text


def test_a_fit_on_a_handful_says_so():
    background = ilp.Background({"big": ["a", "b", "d"], "red": ["a", "b", "c"], "thing": list("abcde")})
    task = ilp.Task("good/1", background, ["a", "b"], ["c", "d", "e"])
    assert any("too few examples" in line for line in summary_lines(task, ilp.learn(task)))


def test_the_bound_from_length_tightens_with_examples():
    few, many = (by_length(np.array([n, n]), np.array([0.9 * n, 0.9 * n]), 20) for n in (100, 10_000))
    assert 0.5 < few.accuracy < 0.87 < many.accuracy < 0.9
