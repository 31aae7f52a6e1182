"""Limits on precision and coverage bind a list's default too."""

import re

import numpy as np
import pandas as pd
import pytest

import ilp
from ilp.report.summary import summary_lines
from ilp.sklearn import FoilClassifier

pytestmark = pytest.mark.slow


def frame(seed, rows=1500):
    """A small region is nearly all late, and a large one only mostly."""
    rng = np.random.default_rng(seed)
    load, wind = rng.integers(0, 20, (2, rows))
    road = rng.choice(["a", "b"], rows)
    chance = np.select([(load >= 18) & (road == "a"), wind >= 14], [0.99, 0.65], 0.03)
    late = np.where(rng.random(rows) < chance, "yes", "no")
    return pd.DataFrame({"load": load, "wind": wind, "road": road, "late": late})


def test_each_class_is_as_precise_as_was_asked_and_other_rows_get_none():
    task = ilp.load(frame(0), target="late")
    theory = ilp.learn(task, min_precision=0.9)
    found = ilp.predict(theory, frame(1))
    for label in ("yes", "no"):
        said = found[found.prediction == label]
        assert len(said) > 50 and (said.late == label).mean() > 0.85
    assert found.prediction.isna().sum() > 300
    recalls = [
        ((found.prediction == label) & (found.late == label)).sum() / (found.late == label).sum()
        for label in ("yes", "no")
    ]
    said = re.search(r"Balanced accuracy is (\S+);", " ".join(summary_lines(task, theory)))
    assert float(said[1]) == pytest.approx(sum(recalls) / 2, abs=0.05)


@pytest.mark.parametrize("rows", [30, 400])
@pytest.mark.parametrize("limit", [{"min_precision": 0.95}, {"max_negatives": 1}, {"min_positives": 28}])
def test_no_clause_breaks_a_limit(rows, limit):
    theory = ilp.learn(ilp.load(frame(2, rows), target="late"), **limit)
    counts = [each for each in theory.covered_by_clause if each]
    assert counts or "No rule for any class keeps within the limits." in theory.notes
    for each in counts:
        assert each.precision >= limit.get("min_precision", 0)
        assert each.neg <= limit.get("max_negatives", rows) and each.pos >= limit.get("min_positives", 0)


def test_an_estimator_gives_unanswered_rows_the_commonest_class():
    train, new = frame(0), frame(1)
    said = (
        FoilClassifier(min_precision=0.9)
        .fit(train.drop(columns="late"), train.late)
        .predict(new.drop(columns="late"))
    )
    assert set(said) == {"yes", "no"} and (new.late[said == "yes"] == "yes").mean() > 0.85


@pytest.mark.parametrize("learner", ["foidl", "bufoidl"])
def test_the_general_rule_of_a_function(learner):
    background = ilp.Background({"up": [(n, n + 100) for n in range(20)], "low": list(range(5))})
    task = ilp.Task("f/2", background, [(n, n + 100 if n < 5 or n % 2 else n + 500) for n in range(20)])
    free = ilp.learn(task, learner, min_positives=2)
    assert free.covered.neg > 0
    assert ilp.learn(task, learner, min_positives=2, min_precision=0.9).covered.neg == 0
