"""A column of one of several tables is classified as over one table, with what related rows say."""

import csv
import io
import json
import random
import shutil
from datetime import date, timedelta

import pytest

import ilp

pytestmark = pytest.mark.slow

BEFORE = {"before": "patient.assessed"}


@pytest.fixture(scope="module")
def clinic(kb):
    return ilp.load(kb / "clinic", target="patient.at_risk")


@pytest.fixture(scope="module")
def rules(clinic, tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "rules.pl"
    path.write_text(str(ilp.learn(clinic, **BEFORE)))
    return path


def shop(folder, concept, seed):
    """300 customers, their orders and the orders' lines.

    `concept` gets a customer, with all that is theirs.
    """
    rng, prices = random.Random(seed), {f"p{n}": 5 + 3 * n for n in range(20)}
    customers, orders, lines = [], [], []
    for number in range(300):
        joined = date(2024, 1, 1) + timedelta(rng.randrange(366))
        own = {
            "joined": joined,
            "limit": rng.randrange(50, 900),
            "orders": [],
            "prices": [],
            "age": rng.randrange(18, 80),
        }
        for _ in range(rng.randrange(8)):
            due = joined + timedelta(rng.randrange(200))
            order = {"due": due, "sent": due + timedelta(rng.randrange(-9, 9)), "paid": rng.randrange(5, 200)}
            own["orders"].append(order := order | {"way": rng.choice(["web", "shop", "phone"])})
            orders.append((len(orders), number, *order.values()))
            for product in rng.sample(sorted(prices), rng.randint(1, 3)):
                lines.append((len(orders) - 1, product))
                own["prices"].append(prices[product])
        customers.append((number, joined, own["limit"], own["age"], "yes" if concept(own) else "no"))
    return folder(
        customer=[("customer_id", "joined", "limit", "age", "label"), *customers],
        orders=[("order_id", "customer_id", "due", "sent", "paid", "way"), *orders],
        line=[("order_id", "product_id"), *lines],
        product=[("product_id", "price"), *prices.items()],
    )


def paid(customer):
    return [order["paid"] for order in customer["orders"]]


CONCEPTS = {
    "count under a condition": lambda c: sum(order["way"] == "web" for order in c["orders"]) >= 2,
    "count over a threshold": lambda c: sum(each > 120 for each in paid(c)) >= 2,
    "sum under a condition": lambda c: sum(o["paid"] for o in c["orders"] if o["way"] == "shop") > 130,
    "sum through three joins": lambda c: sum(c["prices"]) > 300,
    "least": lambda c: min(paid(c), default=0) > 50,
    "mean and a cell": lambda c: c["age"] > 40 and sum(paid(c)) > 100 * len(paid(c)),
    "sum against a cell": lambda c: sum(paid(c)) > c["limit"],
    "sum under a condition against a cell": lambda c: (
        sum(o["paid"] for o in c["orders"] if o["way"] != "web") > c["limit"]
    ),
    "two dates of a related row": lambda c: sum(o["sent"] > o["due"] for o in c["orders"]) >= 2,
    "difference of dates": lambda c: any((o["due"] - c["joined"]).days <= 30 for o in c["orders"]),
    "part of a date": lambda c: c["joined"].isoweekday() > 5,
}


@pytest.mark.parametrize("name", CONCEPTS)
def test_the_language(folder, swipl, name):
    theory = ilp.learn(ilp.load(shop(folder, CONCEPTS[name], 0), target="label"), standalone=True)
    assert theory.is_exact and len(theory.clauses) == 3, theory.clauses
    assert len(swipl.answers("label(_,_)", theory)) == 300
    assert ilp.test(theory, ilp.load(shop(folder, CONCEPTS[name], 1), target="label")).accuracy > 0.97


def test_one_table_gets_comparisons_and_dates_too(folder):
    rng = random.Random(0)
    days = [(date(2024, 1, 1) + timedelta(rng.randrange(300)), rng.randrange(30)) for _ in range(200)]
    rows = [(day, day + timedelta(wait), "yes" if wait > 14 else "no") for day, wait in days]
    tables = folder(t=[("asked", "answered", "slow"), *rows])
    theory = ilp.learn(ilp.load(tables, target="t.slow"))
    assert theory.is_exact and len(theory.own) == 3
    assert ilp.predict(theory, {"asked": ["2030-12-25"] * 2, "answered": ["2031-01-20", "2031-01-02"]})[
        "prediction"
    ].tolist() == ["yes", "no"]


def test_random_labels_give_no_rule(folder):
    rng = random.Random(0)
    theory = ilp.learn(ilp.load(shop(folder, lambda _: rng.random() < 0.3, 0), target="label"), balanced=True)
    assert len(theory.model.rules) == 0


@pytest.mark.parametrize("learner", ["foil", "id3", "perceptron"])
def test_each_row_gets_exactly_one_answer(clinic, swipl, learner):
    theory = ilp.learn(clinic, learner, standalone=True, **BEFORE)
    assert theory.examples.pos == 156 and theory.covered.pos >= 150
    assert (
        swipl("findall(P, at_risk(P,_), Ps), msort(Ps, Sorted), numlist(1, 160, Sorted), write(once)", theory)
        == "once"
    )
    assert len(swipl.answers("at_risk(_,yes)", theory)) + len(swipl.answers("at_risk(_,no)", theory)) == 160


@pytest.mark.parametrize("learner", ["foil", "id3", "perceptron"])
def test_balanced_rules_find_the_rare_class(folder, learner):
    rng = random.Random(0)
    task = ilp.load(
        shop(folder, lambda c: rng.random() < (0.3 if c["age"] > 60 else 0.01), 0), target="label"
    )
    plain, balanced = (
        ilp.test(ilp.learn(task, learner, use=["age"], balanced=b), task) for b in (False, True)
    )
    assert balanced.recall > 0.75 > plain.recall


def test_later_rows_are_hidden_or_else_mentioned(clinic, rules, kb, tmp_path):
    assert any("--before patient.assessed" in note for note in ilp.learn(clinic).notes)
    copy = shutil.copytree(kb / "clinic", tmp_path / "clinic")
    patients = list(csv.DictReader((copy / "patient.csv").open()))
    with (copy / "visit.csv").open("a") as visits:
        visits.writelines(
            f"{9000 + n},{p['patient_id']},{p['assessed']},fall,50\n" for n, p in enumerate(patients * 3)
        )
    assert ilp.predict(rules, copy).equals(ilp.predict(rules, kb / "clinic"))
    assert ilp.learn(ilp.load(copy, target="at_risk"), **BEFORE).own == ilp.learn(clinic, **BEFORE).own


def test_a_later_date_in_an_earlier_row_is_hidden(folder):
    members = [("member_id", "joined", "left"), *((n, "2024-06-01", "yn"[n % 2]) for n in range(80))]
    loans = [
        ("member_id", "lent", "back"),
        *((n, "2024-05-01", ("2024-07-01", "2024-09-01")[n % 2]) for n in range(80)),
    ]
    task = ilp.load(folder(member=members, loan=[*loans, *loans[1:]]), target="left")
    assert ilp.learn(task).is_exact and not ilp.learn(task, before="member.joined").is_exact


@pytest.mark.parametrize(
    ("name", "cause"),
    [("visit.day", "example's own"), ("ward.name", "needs dates"), ("asessed", "did you mean")],
)
def test_before_needs_a_date_of_the_example(clinic, name, cause):
    with pytest.raises(ilp.InputError, match=cause):
        ilp.learn(clinic, before=name)


@pytest.mark.parametrize("learner", ["foil", "id3"])
@pytest.mark.parametrize(
    ("name", "gone"), [("visit", "visit_"), ("visit.reason", "reason"), ("visit.patient_id", "visit_")]
)
def test_what_is_excluded_is_never_read(clinic, learner, name, gone):
    assert gone not in str(ilp.learn(clinic, learner, exclude=[name]))


def test_a_users_own_rules_are_attributes(kb, tmp_path):
    (program := tmp_path / "more.pl").write_text(
        "fell(P,V) :- visit_patient_id(V,P), reason(V,fall),"
        " assessed_number(P,T), visit_day_number(V,D), D < T.\n"
    )
    theory = ilp.learn(ilp.load(kb / "clinic", program, target="at_risk"))
    assert "fell(Patient,_)" in str(theory) and theory.is_exact


def test_predict_prints_the_table_also_without_its_label(rules, kb, cli, tmp_path):
    copy = shutil.copytree(kb / "clinic", tmp_path / "clinic")
    given = list(csv.reader((copy / "patient.csv").open()))
    (copy / "patient.csv").write_text("".join(",".join(row[:-1]) + "\n" for row in given))
    header, *rows = csv.reader(io.StringIO(cli("predict", rules, copy, "--probabilities").stdout))
    assert header == [*given[0][:-1], "prediction", "probability_no", "probability_yes"]
    assert [row[:5] for row in rows[:156]] == given[1:157]
    assert all(
        float(row[5]) + float(row[6]) == pytest.approx(1) and (float(row[6]) > 0.9) == (row[4] == "yes")
        for row in rows
    )
    assert "ilp predict" in cli("test", rules, copy).stderr


def test_frames_in_and_a_frame_out(rules, kb):
    pandas = pytest.importorskip("pandas")
    frames = {file.stem: pandas.read_csv(file) for file in (kb / "clinic").glob("*.csv")}
    frames["patient"] = frames["patient"].iloc[[9, 2]]
    predicted = ilp.predict(rules, frames, probabilities=True)
    assert predicted.index.tolist() == [9, 2] and predicted["prediction"].equals(
        predicted["at_risk"].rename("prediction")
    )


def test_a_key_that_the_rules_rely_on_must_stay_one(rules, kb, tmp_path):
    copy = shutil.copytree(kb / "clinic", tmp_path / "clinic")
    with (copy / "patient.csv").open("a") as patients:
        patients.write("1,1,70,2025-01-01,\n")
    with pytest.raises(ilp.InputError, match="key of patient"):
        ilp.predict(rules, copy)


def test_scores_are_for_each_class_beside_the_baseline(folder, cli, tmp_path):
    loans = [("loan_id", "branch_id", "status"), *((n, 1, "bad" if n < 5 else "good") for n in range(50))]
    (rules := tmp_path / "rules.pl").write_text("status(_,good).\n")
    scores = json.loads(
        cli("test", rules, folder(loan=loans, branch=[("branch_id", "x"), (1, 2)]), "--json").stdout
    )
    assert (scores["positive_class"], scores["f1"], scores["balanced_accuracy"]) == ("bad", 0, 0.5)
    assert scores["baseline"] == {"class": "good", "accuracy": 0.9, "balanced_accuracy": 0.5}
    assert scores["by_class"]["good"]["recall"] == 1


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_explain_shows_the_rows_counted(clinic, rules, kb, answer):
    patients = {row["patient_id"]: row for row in csv.DictReader((kb / "clinic/patient.csv").open())}
    visits = csv.DictReader((kb / "clinic/visit.csv").open())
    falls = [v for v in visits if v["reason"] == "fall" and v["day"] < patients[v["patient_id"]]["assessed"]]
    who = next(v["patient_id"] for v in falls if patients[v["patient_id"]]["at_risk"] == answer)
    shown = [
        line.text
        for line in ilp.explain(rules, clinic, f"at_risk({who},yes)").lines
        if "reason(" in line.text[:13]
    ]
    assert shown == [f"visit_reason({v['visit_id']},fall)" for v in falls if v["patient_id"] == who]


def rows_of(folds, fold, part):
    return {row for row, _ in getattr(folds, part)(fold, *([None] if part == "training" else [])).pos}


def test_folds_by_group_and_by_time(clinic, monkeypatch):
    from ilp.api import studies

    plans, run_fold = [], studies.run_fold
    monkeypatch.setattr(studies, "run_fold", lambda plan, fold: plans.append(plan) or run_fold(plan, fold))
    cell = {
        name: dict(zip(clinic.table.row_names, clinic.table.column(name).cells(), strict=True))
        for name in ("ward_id", "assessed")
    }
    assert (
        ilp.cross_validate(clinic, folds=2, fold_group="ward_id", **BEFORE).matrix.baseline()["class"] == "no"
    )
    for fold in range(2):
        trained, held = (
            {cell["ward_id"][row] for row in rows_of(plans[-1].folds, fold, part)}
            for part in ("training", "held_out")
        )
        assert trained.isdisjoint(held) and len(trained | held) == 4
    ilp.cross_validate(clinic, folds=3, fold_time="patient.assessed", **BEFORE)
    for fold in range(3):
        trained, held = (
            {cell["assessed"][row] for row in rows_of(plans[-1].folds, fold, part)}
            for part in ("training", "held_out")
        )
        assert max(trained) < min(held)


def test_a_file_is_read_alike_in_batches(folder, monkeypatch):
    from ilp.formats.tables import delimited

    rows = [("id", "size", "ok"), *((n, n % 7, "yn"[n % 2]) for n in range(200)), ("Total", 594, "")]
    rows.insert(120, rows[0])
    whole = ilp.load(folder(t=rows), target="ok")
    monkeypatch.setattr(delimited, "_ROWS_A_BATCH", 60)
    batched = ilp.load(folder(t=rows), target="ok")
    assert (batched.background.source(), batched.notices) == (whole.background.source(), whole.notices)
    rows[150] = (1, 2)
    with pytest.raises(ilp.InputError) as caught:
        ilp.load(folder(t=rows), target="ok")
    assert caught.value.line == 151
