"""The label is never a feature, and new data is held against the training data."""

import random
import shutil

import pandas as pd
import pytest

import ilp

pytestmark = pytest.mark.slow

ROWS = 120


def coin_tosses():
    rng = random.Random(0)
    return [
        (n, rng.randrange(20, 70), rng.choice(["open", "paused", "gone", "gone"])) for n in range(1, ROWS + 1)
    ]


def is_chance(theory):
    return theory.covered.pos < 0.75 * theory.examples.pos


@pytest.mark.parametrize(
    "selected",
    [
        "state AS label",
        "state = 'gone' AS label",
        "CASE state WHEN 'gone' THEN 1 ELSE 0 END AS label, upper(state) AS shown",
    ],
)
def test_a_views_label_is_not_read_from_where_it_comes_from(store, selected):
    store.run(
        "CREATE TABLE member (member_id INTEGER PRIMARY KEY, age INTEGER, state TEXT)",
        "CREATE VIEW inner_one AS SELECT * FROM member",
        "CREATE VIEW beside AS SELECT member_id, state AS other_name FROM member",
        f"CREATE VIEW training AS SELECT m.member_id, {selected} FROM inner_one AS m WHERE age > 22",
    )
    store.insert("member", coin_tosses())
    task = ilp.load(store.place, target="training.label")
    assert is_chance(ilp.learn(task)) and "member.state" in " ".join(task.notices)


@pytest.mark.parametrize("store", ["postgres"], indirect=True)
@pytest.mark.parametrize("target", ["member.state", "member_old.state"])
def test_inherited_tables_do_not_give_each_other_the_label(store, target):
    store.run(
        "CREATE TABLE member (member_id INTEGER PRIMARY KEY, age INTEGER, state TEXT)",
        "CREATE TABLE member_old (PRIMARY KEY (member_id)) INHERITS (member)",
    )
    store.insert("member_old", coin_tosses())
    assert is_chance(ilp.learn(ilp.load(store.place, target=target)))


def test_predictions_and_copies_of_the_label_are_no_features(folder, cli, tmp_path):
    members, rng = coin_tosses(), random.Random(1)
    visits = [(n, *rng.choice(members)[::2]) for n in range(400)]
    tables = folder(
        member=[("member_id", "age", "state"), *members], visit=[("id", "member_id", "state"), *visits]
    )
    rules = tmp_path / "rules.pl"
    rules.write_text("state(M,S) :- visit_member_id(V,M), visit_state(V,S), !.\nstate(_,gone).\n")
    assert (
        cli("predict", rules, tables, "--target", "member.state", "-o", tables / "scored.csv").returncode == 0
    )
    assert is_chance(ilp.learn(ilp.load(tables, target="member.state")))
    assert is_chance(ilp.learn(ilp.load(tables / "scored.csv", target="state")))


@pytest.fixture(scope="module")
def rules(kb):
    return str(ilp.learn(ilp.load(kb / "clinic", target="at_risk"), before="assessed"))


@pytest.fixture
def clinic(kb):
    return {file.stem: pd.read_csv(file) for file in (kb / "clinic").glob("*.csv")}


def with_first(value):
    return lambda cells: cells.astype(object).where(cells.index > 0, value)


@pytest.mark.parametrize("command", ["predict", "test", "sql"])
@pytest.mark.parametrize(
    ("column", "change", "cause"),
    [
        ("patient_id", lambda cells: "P" + cells.astype(str), "no value in common"),
        ("patient_id", lambda cells: cells + 5000, "no value in common"),
        ("patient_id", with_first("P1"), "held only numbers"),
        ("day", lambda cells: cells.str.replace("-", "年", n=1), "cannot be read as a date"),
        ("day", with_first("2025-02-30"), "cannot be read as a date"),
        ("day", with_first("soon"), "cannot be read as a date"),
        ("reason", None, "lacks: visit.reason"),
        (None, None, "need the table visit"),
    ],
)
def test_new_data_that_would_be_misread_is_refused(rules, clinic, command, column, change, cause):
    visit = clinic.pop("visit")
    if column:
        clinic["visit"] = (
            visit.assign(**{column: change(visit[column])}) if change else visit.drop(columns=column)
        )
    run = {
        "predict": ilp.predict,
        "sql": ilp.to_sql,
        "test": lambda rules, tables: ilp.test(rules, ilp.load(tables, target="at_risk")),
    }[command]
    with pytest.raises(ilp.InputError, match=cause):
        run(rules, clinic)


def test_a_new_row_with_no_related_rows_is_answered(rules, clinic):
    clinic["patient"] = clinic["patient"].head(1).assign(patient_id=9999)
    assert ilp.predict(rules, clinic)["prediction"].tolist() == ["no"]


@pytest.mark.parametrize("name", ["patient_test", "arrivals"])
def test_a_table_with_the_targets_columns_stands_in_for_it(rules, clinic, name):
    expected = ilp.predict(rules, clinic)["prediction"].tolist()
    clinic[name] = clinic.pop("patient").drop(columns="at_risk")
    assert ilp.predict(rules, clinic)["prediction"].tolist() == expected
    assert f'FROM "{name}" AS "patient"' in ilp.to_sql(rules, clinic)


def test_a_folder_is_learned_from_its_training_part_and_answered_for_its_test_part(kb, clinic, tmp_path):
    shutil.copy(kb / "clinic/visit.csv", tmp_path)
    clinic["patient"][:120].to_csv(tmp_path / "patient_train.csv", index=False)
    clinic["patient"][120:150].to_csv(tmp_path / "patient_test.csv", index=False)
    theory = ilp.learn(ilp.load(tmp_path, target="at_risk"), before="assessed")
    assert (
        ilp.predict(theory, tmp_path)["prediction"].tolist() == clinic["patient"]["at_risk"][120:150].tolist()
    )


def test_rules_do_not_count_the_rows_of_a_table_that_only_asks(folder):
    asked = [
        (f"{p}-{m}", p, f"2024-{m:02}-15", "yn"[m - p % 6 > 3])
        for p in range(60)
        for m in range(1 + p % 6, 13)
    ]
    people = [("person_id", "town"), *((p, "ab"[p % 5 > 1]) for p in range(60))]
    task = ilp.load(
        folder(asked=[("id", "person_id", "day", "label"), *asked], person=people), target="label"
    )
    assert "aggregate_all" not in str(ilp.learn(task, before="day"))


@pytest.mark.parametrize("has_whole_checksum", [True, False])
def test_edited_rules_give_no_probabilities(rules, clinic, has_whole_checksum):
    rules = rules if has_whole_checksum else rules.replace("met_by(", "unknown(")
    assert "probability_yes" in ilp.predict(rules + "% a remark\n", clinic, probabilities=True)
    with pytest.raises(ilp.InputError, match="edited by hand"):
        ilp.predict(rules.replace(">= 3", ">= 2"), clinic, probabilities=True)
