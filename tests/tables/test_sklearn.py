import pickle
import subprocess
import sys
from contextlib import suppress
from unittest import SkipTest

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    estimator_checks_generator,
)

from ilp.sklearn import (
    BoostClassifier,
    BoostRegressor,
    FoilClassifier,
    FoilRegressor,
    ID3Classifier,
    PerceptronClassifier,
)

pytestmark = pytest.mark.slow

each = pytest.mark.parametrize("kind", [ID3Classifier, PerceptronClassifier, FoilClassifier, BoostClassifier])


@pytest.fixture
def loans(kb):
    frame = pd.read_csv(kb / "loans/loans.csv")
    return frame.drop(columns="decision"), frame["decision"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        ID3Classifier(),
        PerceptronClassifier(),
        FoilClassifier(max_body=2),
        BoostClassifier(max_clauses=10),
        FoilRegressor(),
        BoostRegressor(max_clauses=20),
    ],
    ids=repr,
)
def test_estimator_checks(estimator):
    seen = set()
    for copy, check in estimator_checks_generator(estimator):
        name = getattr(check, "func", check).__name__
        # Rule learners are slow on noise, so they skip the repeats of a check with other array types.
        is_repeat = name in seen and not isinstance(estimator, ID3Classifier | PerceptronClassifier)
        # Folds are dealt by rows, so a row of weight 2 is not quite two rows.
        if not is_repeat and "sample_weight_equivalence" not in name:
            with suppress(SkipTest):
                check(copy)
        seen.add(name)
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@each
def test_pipelines_and_cross_validation(kind, loans):
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame.drop(columns="job")), kind())
    assert cross_val_score(pipeline, *loans, cv=3).mean() > 0.85


@each
def test_pickle_keeps_predictions_and_prolog(kind, loans):
    fitted = kind().fit(*loans)
    copy = pickle.loads(pickle.dumps(fitted))
    assert (copy.predict(loans[0]) == fitted.predict(loans[0])).all()
    assert copy.to_prolog() == fitted.to_prolog()
    assert "decision(" in copy.to_prolog()


@each
def test_polars_and_single_rows_give_the_same(kind, loans, kb):
    frame = pl.read_csv(kb / "loans/loans.csv")
    wanted = kind().fit(*loans).predict(loans[0])
    fitted = kind().fit(frame.drop("decision"), frame["decision"])
    assert (fitted.predict(frame.drop("decision")) == wanted).all()
    assert [fitted.predict(frame.drop("decision")[row])[0] for row in range(9)] == wanted[:9].tolist()


@pytest.mark.parametrize("has_words", [False, True])
def test_a_row_of_odd_cells_gives_the_facts_that_it_gives_in_a_batch(has_words):
    training = pd.DataFrame({"big": [1, 2] * 5, "single": np.float32([0.1, 0.2] * 5), "real": [0.5, 2] * 5})
    later = pd.DataFrame(
        {
            "big": [2**60 + 1, 3, 20240305],
            "single": np.float32([0.1, 2, np.nan]),
            "real": [2.0, np.nan, -0.25],
        }
    )
    if has_words:
        training["word"], later["word"] = ["red", "Blue"] * 5, ["red", " BLUE", None]
    model = PerceptronClassifier().fit(training, ["a", "b"] * 5)
    for place in range(len(later)):
        twice = model.to_facts(later.iloc[[place, place]]).splitlines()
        assert model.to_facts(later.iloc[[place]]).splitlines() == [
            line for line in twice if "(2" not in line
        ]


@pytest.mark.parametrize("kind", [FoilClassifier, ID3Classifier])
def test_a_column_that_no_rule_reads_is_not_converted(kind, loans):
    X, y = loans
    fitted = kind().fit(X.assign(spare=1), y)
    assert (fitted.predict(X.assign(spare="text")) == fitted.predict(X.assign(spare=1))).all()


@each
def test_bad_data_is_named(kind, loans):
    X, y = loans
    with pytest.raises(ValueError, match="only one class"):
        kind().fit(X, ["same"] * len(X))
    with pytest.raises(ValueError, match="no rows"):
        kind().fit(X[:0], y[:0])
    with pytest.raises(ValueError, match=r"missing|NaN"):
        kind().fit(X, y.mask(y.index == 3))
    with pytest.raises(ValueError, match="column debt must hold numbers, but row 1 has 'lots'"):
        kind().fit(X, y).predict(X.assign(debt="lots"))


@pytest.mark.parametrize("labels", [["b", "a"], [10, 9], [True, False], ["9", "10"]])
def test_the_decision_function_is_for_the_second_class(labels):
    X, y = np.array([[0.0], [1.0]]), np.array(labels)
    fitted = PerceptronClassifier().fit(X, y)
    assert fitted.classes_[(fitted.decision_function(X) > 0).astype(int)].tolist() == labels


def test_fitting_and_predicting_need_no_prolog(root):
    script = """
import sys
from ilp.sklearn import BoostClassifier, FoilClassifier, ID3Classifier, PerceptronClassifier
for kind in (ID3Classifier, PerceptronClassifier, FoilClassifier):
    fitted = kind().fit([["a"], ["b"], ["a"]] * 3, ["p", "n", "p"] * 3)
    print(fitted.predict([["b"]])[0], "class(" in fitted.to_prolog(), fitted.to_facts([["b"]]).strip())
assert "pyswip" not in sys.modules
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=root, env={"PATH": ""}, capture_output=True, text=True
    )
    assert done.stdout == "n True x0(1,b).\n" * 3, done.stderr


@pytest.mark.parametrize("kind", [FoilClassifier, BoostClassifier])
def test_class_and_sample_weights_move_the_answers(kind):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 10, (600, 2))
    y = rng.random(600) < np.where(X[:, 0] > 6, 0.35, 0.03)
    plain, by_class = kind().fit(X, y), kind(class_weight={False: 1, True: 6}).fit(X, y)
    by_row = kind().fit(X, y, sample_weight=np.where(y, 6, 1))
    assert plain.predict(X).mean() < 0.1 and (by_class.predict(X) == (X[:, 0] > 6)).mean() > 0.9
    assert np.array_equal(by_class.predict_proba(X), by_row.predict_proba(X))


def test_boosted_probabilities_are_those_of_its_prolog(loans, swipl):
    X, y = loans
    model = BoostClassifier().fit(X, y)
    goal = f"forall((between(1,{len(X)},R), predicted_decision(R,{model.classes_[1]},P)), writeln(P))"
    found = swipl(goal, model.to_facts(X), model.to_prolog()).split()
    assert np.allclose(np.array(found, float), model.predict_proba(X)[:, 1])


def test_classes_that_look_alike_are_kept_apart_with_a_warning():
    with pytest.warns(UserWarning, match="differ only in case or spaces"):
        fitted = ID3Classifier().fit([[1], [2], [3]], ["yes", "Yes ", "no"])
    assert len(fitted.classes_) == 3
