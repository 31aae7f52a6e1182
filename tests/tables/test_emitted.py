"""The emitted text, run in a fresh swipl, against Python's own predictions."""

import pandas as pd
import pytest

import ilp
from ilp.errors import InputError
from ilp.formats.tables.sheets import read_table
from ilp.learners.id3.program import FLAT_LEAVES
from ilp.sklearn import FoilClassifier, ID3Classifier, PerceptronClassifier

ESTIMATORS = [
    ID3Classifier(),
    ID3Classifier(prune=False),
    ID3Classifier(prune=False, split="binary", criterion="ratio"),
    ID3Classifier(criterion="even", prune=False),
    ID3Classifier(textbook=True),
    PerceptronClassifier(epochs=10),
    PerceptronClassifier(rule="hebb"),
    FoilClassifier(time_limit=1),
]
LEARNERS = ["id3", "perceptron", "foil"]


def answers(swipl, generator, *sources):
    """Every `row class` that the goal gives, repeats included."""
    return sorted(swipl(f"forall(({generator}), format('~w ~w~n', [R, C]))", *sources).splitlines())


def assert_prolog_agrees(swipl, estimator, frame, unbound):
    wanted = sorted(f"{row} {label}" for row, label in enumerate(estimator.predict(frame), 1))
    sources = estimator.to_facts(frame), estimator.to_prolog()
    rows, goal = f"between(1, {len(frame)}, R)", f"'{estimator.target_}'(R, C)"
    classes = ", ".join(f"'{label}'" for label in estimator.classes_)
    assert answers(swipl, f"{rows}, {goal}", *sources) == wanted
    assert answers(swipl, f"{rows}, member(C, [{classes}]), {goal}", *sources) == wanted
    if unbound:
        empty = {str(row) for row, gaps in enumerate(frame.isna().all(axis=1), 1) if gaps}
        named = [line for line in wanted if line.split()[0] not in empty]
        assert answers(swipl, goal, *sources) == named
        assert answers(swipl, f"member(C, [{classes}]), {goal}", *sources) == named


@pytest.mark.slow
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_one_answer_a_row_and_the_same_as_pythons(swipl, messy, estimator, classes):
    frame, labels = messy(classes, 200, classes)
    estimator.fit(frame, labels)
    assert_prolog_agrees(swipl, estimator, frame, unbound=True)
    unseen, _ = messy(9, colours=("red", "Zoë", "never seen"))
    assert_prolog_agrees(swipl, estimator, unseen.assign(flag=None), unbound=False)


def test_a_big_tree_is_cut_into_predicates(messy):
    estimator = ID3Classifier(prune=False).fit(*messy(4, 200, 4))
    assert len(estimator.model_.root.leaves()) > FLAT_LEAVES
    assert "label_branch_1(" in estimator.to_prolog()


@pytest.mark.parametrize("estimator", [ID3Classifier(), PerceptronClassifier()], ids=repr)
@pytest.mark.parametrize("name", ["credit.a.arff", "iris.arff"])
def test_agreement_on_public_tables(swipl, shared, estimator, name):
    table = read_table(shared / "data/tables" / name)
    frame = pd.DataFrame({column.name: column.cells() for column in table.features})
    labels = frame.pop(frame.columns[-1])
    assert_prolog_agrees(swipl, estimator.fit(frame[::2], labels[::2]), frame, unbound=False)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("target", ["length", "is", "distinct"])
def test_columns_named_like_built_ins(swipl, learner, target):
    rows = [(a, b, c) for a in "xy" for b in (1, 2, 7, 8) for c in "uv"] * 2
    frame = pd.DataFrame(rows, columns=["sort", "call", "name"])
    frame = frame.assign(member=frame["sort"], forall="k", **{f"{target}_row": "k", "=": "k"})
    frame[target] = ["p" if a == "x" and b > 5 and c == "u" else "n" for a, b, c in rows]
    theory = ilp.learn(ilp.load(frame, target=target), learner, standalone=True)
    assert (theory.covered.pos, theory.covered.neg) == (len(rows), 0)
    assert any("sort_column/2" in note for note in theory.notes)
    wanted = sorted(f"{row} {label}" for row, label in enumerate(frame[target], 1))
    assert answers(swipl, f"{theory.target.name}(R, C)", theory) == wanted


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,y\nx,p\nz,p\n", "only one class"),
        ("a,y\n", "no rows"),
        ("a,b\nx,p\nz,q\n", "column"),
        ("a,y\nx,\nz,\n", "no row has a value"),
    ],
)
def test_bad_tables(tmp_path, learner, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        ilp.learn(ilp.load(tmp_path / "t.csv", target="y"), learner)


@pytest.mark.parametrize("learner", LEARNERS)
def test_only_the_examples_rows_are_learned_from(learner):
    frame = pd.DataFrame({"a": list("xxxyyy" + "x" * 9 + "y"), "y": [*"pppnnn", *"n" * 9, None]})
    task = ilp.load(frame, target="y")
    theory = ilp.learn(task.replace(pos=task.pos.take(slice(6)), neg=task.neg.take(slice(6))), learner)
    assert (theory.covered.pos, theory.covered.neg) == (6, 0)


@pytest.mark.parametrize("learner", LEARNERS)
def test_an_excluded_column_is_not_read(kb, learner):
    task = ilp.load(kb / "loans/loans.csv", target="decision")
    assert "debt(" not in str(ilp.learn(task, learner, exclude=["debt"], time_limit=0.5))


def test_a_limit_on_clauses_is_refused_for_a_tree(kb):
    with pytest.raises(InputError, match="no clause search"):
        ilp.learn(ilp.load(kb / "office/office.csv"), "id3", max_body=2)


def test_foil_keeps_to_max_clauses_over_all_classes(kb):
    theory = ilp.learn(ilp.load(kb / "loans/loans.csv", target="decision"), max_clauses=2)
    assert len(theory.model.rules) == 1
    assert any("--max-clauses" in note for note in theory.notes)


def test_foil_keeps_the_rules_it_starts_from(kb):
    task = ilp.load(kb / "loans/loans.csv", target="decision")
    theory = ilp.learn(task, start="decision(R,refuse) :- debt(R,D), D > 21.")
    assert "> 21" in str(theory.own[1]) and theory.covered.pos == 90
