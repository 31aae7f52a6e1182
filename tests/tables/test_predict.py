import csv
import io

import pandas as pd
import pytest

import ilp
from ilp.errors import InputError
from tests.tables.predicting import predict_table


@pytest.fixture(scope="module")
def rules(kb):
    return ilp.learn(ilp.load(kb / "loans/loans.csv", target="decision"), "id3", standalone=True)


@pytest.fixture
def predict(tmp_path):
    def run(rules, text, target=None):
        (tmp_path / "new.csv").write_text(text, encoding="utf-8")
        return list(csv.reader(io.StringIO(predict_table(rules, tmp_path / "new.csv", target))))

    return run


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["id3", "perceptron", "foil"])
def test_the_command_adds_a_column(cli, kb, tmp_path, learner):
    theory = ilp.learn(ilp.load(kb / "loans/loans.csv", target="decision"), learner)
    (tmp_path / "rules.pl").write_text(str(theory))
    done = cli("predict", tmp_path / "rules.pl", "kb/loans/applicants.csv")
    given = (kb / "loans/applicants.csv").read_text().splitlines()
    added = ["prediction", "grant", "review", "refuse", "grant"]
    assert done.stdout.splitlines() == [f"{row},{cell}" for row, cell in zip(given, added, strict=True)]


def test_a_standalone_files_training_rows_are_not_used(rules, predict):
    rows = predict(rules, "id,income,debt\n" + "".join(f"a{n},80,1\n" for n in range(1, 20)))
    assert {row[-1] for row in rows[1:]} == {"grant"}
    with pytest.raises(InputError, match="lacks: debt"):
        predict(rules, "id,income\na1,80\n")


def test_cells_come_back_as_written_and_formulas_as_text(rules, predict):
    text = 'id,Income,debt,=note,prediction\n007,"$1,200",-2.50,=1+1,x\n008,?,30,@SUM(A1),-y\n'
    assert predict(rules, text) == [
        ["id", "Income", "debt", "'=note", "prediction", "new_prediction"],
        ["007", "$1,200", "-2.50", "'=1+1", "x", "grant"],
        ["008", "?", "30", "'@SUM(A1)", "'-y", "refuse"],
    ]


def test_columns_that_no_rule_reads_come_back_as_written(rules, predict):
    rows = predict(rules, "id,spare,income,debt,odd\na,-2.50,80,1,-\nb,,80,1,-1e3\nc,0.10,80,1,4\n")
    assert [(row[1], row[4]) for row in rows[1:]] == [("-2.50", "-"), ("", "-1e3"), ("0.10", "4")]


def test_hand_written_rules_may_leave_rows_unanswered(predict):
    rows = predict("kind(R, '=big') :- size(R, S), S > 5.", "size,kind\n9,a\n1,b\n")
    assert rows == [["size", "kind", "prediction"], ["9", "a", "'=big"], ["1", "b", ""]]


def test_columns_named_like_built_ins(tmp_path, predict):
    (tmp_path / "train.csv").write_text("length,other,sort\n1,k,a\n2,k,a\n8,k,b\n9,k,b\n")
    theory = ilp.learn(ilp.load(tmp_path / "train.csv", target="sort"), "id3")
    assert [row[-1] for row in predict(theory, "length,other\n7,k\n0,k\n")] == ["prediction", "b", "a"]


@pytest.mark.parametrize(
    ("program", "text", "target", "message"),
    [
        (None, "income,debt\n50,3\n50,lots\n", None, "column debt must hold numbers, but row 2 has 'lots'"),
        (None, "income,debt\n50,3\n", "job", "predict decision, not job"),
        ("kind(R, C) :- kind(R, C), a(R, _).", "a,b\nx,y\n", None, "never ends"),
        ("kind(R, C) :- a(R, C).\na(1, z).", "a,b\nx,y\n", None, "would hide"),
        ("good(R) :- a(R, x).", "a,b\nx,y\n", None, "define good/1"),
    ],
)
def test_mistakes_are_named(rules, predict, program, text, target, message):
    with pytest.raises(InputError, match=message):
        predict(program or rules, text, target)


@pytest.mark.parametrize("name", ["left", "length"])
@pytest.mark.parametrize("is_database", [False, True])
def test_a_label_of_truth_values_is_predicted_as_such(tmp_path, name, is_database):
    frame = pd.DataFrame({"id": range(60), "size": [1, 2, 3] * 20}).assign(**{name: lambda t: t["size"] > 2})
    others = {"note": pd.DataFrame({"thing_id": range(60), "colour": ["red", "blue"] * 30})}
    data = {"thing": frame, **others} if is_database else frame
    ilp.learn(ilp.load(data, target=name), "id3").save(tmp_path / "rules.pl")
    predicted = ilp.predict(tmp_path / "rules.pl", data)["prediction"]
    assert predicted.dtype == bool and (predicted == frame[name]).all()
