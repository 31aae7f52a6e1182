"""Models of many columns."""

import copy
import pickle

import numpy as np
import pytest

import ilp
from ilp.sklearn import PerceptronClassifier


@pytest.mark.slow
def test_they_pickle_print_and_load(swipl):
    rows = np.random.default_rng(0).integers(1, 9, (8, 1200))
    model = PerceptronClassifier(epochs=3).fit(rows, ["a", "b"] * 4)
    expected = model.predict(rows).tolist()
    assert pickle.loads(pickle.dumps(copy.deepcopy(model))).predict(rows).tolist() == expected
    assert ilp.predict(model.to_prolog(), rows).prediction.tolist() == expected
    assert swipl.answers("class(_,_)", model.to_facts(rows), model.to_prolog()) == {
        f"class({number},{label})" for number, label in enumerate(expected, 1)
    }
