"""Histories, windows and earlier labels; and estimates that hold on later dates."""

import csv
import random
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

import ilp

pytestmark = pytest.mark.slow

START = date(2022, 1, 1)


def history(rng, customers=60, events=(10, 40)):
    """By customer, (day, kind, amount) on different days."""
    return {
        f"c{rng.randrange(10**6)}": [
            (day, rng.choice(["call", "order", "order", "refund"]), rng.randrange(1, 99))
            for day in sorted(rng.sample(range(400), rng.randint(*events)))
        ]
        for _ in range(customers)
    }


def tables(rng, label, write=lambda day: START + timedelta(day), names=("day", "asked"), **sizes):
    """A log and monthly questions, with no table of customers. `label` gets past (age, kind, amount)."""
    log, questions = (
        [("customer_id", names[0], "kind", "amount")],
        [("id", "customer_id", names[1], "answer")],
    )
    for customer, events in history(rng, **sizes).items():
        log += [(customer, write(day), *rest) for day, *rest in events]
        for now in range(100, 400, 31):
            if past := [(now - day, *rest) for day, *rest in events if day < now]:
                questions.append((len(questions), customer, write(now), "yes" if label(past) else "no"))
    return {"event": log, "question": questions}


def within(past, low, high):
    return [each for each in past if low < each[0] <= high]


CONCEPTS = {
    "window": lambda past: len(within(past, 0, 30)) >= 3,
    "latest row": lambda past: past[-1][1] == "refund",
    "first row": lambda past: past[0][2] > 60,
    "time since": lambda past: any(age <= 45 for age, kind, _ in past if kind == "call"),
    "share": lambda past: sum(kind == "order" for _, kind, _ in past) / len(past) > 0.6,
    "change": lambda past: len(within(past, 0, 30)) < len(within(past, 30, 60)),
}


def accuracy_on_new(theory, place):
    return ilp.test(theory, ilp.load(place, target="question.answer")).accuracy


@pytest.mark.parametrize("concept", CONCEPTS)
def test_parts_of_a_history_are_learned(folder, concept):
    old, new = (folder(**tables(random.Random(seed), CONCEPTS[concept])) for seed in (1, 2))
    theory = ilp.learn(ilp.load(old, target="question.answer"), before="question.asked")
    assert accuracy_on_new(theory, new) >= 0.98, theory


def test_a_long_history_is_read(folder):
    def label(past):
        return sum(kind == "refund" for _, kind, _ in within(past, 0, 30)) >= 7

    old, new = (folder(**tables(random.Random(n), label, customers=40, events=(300, 390))) for n in (1, 2))
    theory = ilp.learn(ilp.load(old, target="question.answer"), before="question.asked")
    assert accuracy_on_new(theory, new) == 1, theory
    assert "=< 30" in str(theory)


def seconds(day):
    return int(datetime(2022, 1, 1, 9, tzinfo=UTC).timestamp()) + 86_400 * day


@pytest.mark.parametrize(
    ("write", "names"),
    [
        (int, ("event_day", "cutoff_day")),
        (int, ("dayID", "dayID")),
        (seconds, ("ts", "asked_at")),
        (lambda d: 1000 * seconds(d), ("time", "date")),
    ],
    ids=["day counts", "called ids", "seconds", "milliseconds"],
)
def test_numbers_are_times(folder, store, write, names):
    old, new = (tables(random.Random(seed), CONCEPTS["window"], write, names) for seed in (1, 2))
    theory = ilp.learn(ilp.load(folder(**old), target="question.answer"), before=f"question.{names[1]}")
    store.run(
        f'CREATE TABLE event (customer_id TEXT, "{names[0]}" BIGINT, kind TEXT, amount INTEGER)',
        f'CREATE TABLE question (id INTEGER PRIMARY KEY, customer_id TEXT, "{names[1]}" BIGINT, answer TEXT)',
    )
    for name, rows in new.items():
        store.insert(name, rows[1:])
    assert dict(store.run(ilp.to_sql(theory, store.place))) == {
        row[0]: row[-1] for row in new["question"][1:]
    }


def frauds(seed):
    """A sale is a fraud if one of the customer's was, at least 20 days before; or else now and then."""
    rng, rows = random.Random(seed), [("sale_id", "customer_id", "day", "amount", "fraud")]
    for customer, events in history(rng, customers=120, events=(6, 12)).items():
        first = None
        for day, _, amount in events:
            is_fraud = (first is not None and day - first >= 20) or amount > 90
            first = day if is_fraud and first is None else first
            rows.append((len(rows), customer, START + timedelta(day), amount, "yes" if is_fraud else "no"))
    return rows


def test_earlier_labels_are_read_only_once_they_are_known(folder):
    old, new = (folder(sale=frauds(seed)) / "sale.csv" for seed in (1, 2))
    task = ilp.load(old, target="fraud")
    assert "earlier_fraud" not in str(ilp.learn(task, before="day"))
    theory = ilp.learn(task, before="day", labels_after=20)
    assert "earlier_fraud" in str(theory)
    assert ilp.test(theory, ilp.load(new, target="fraud")).accuracy == 1, theory

    # Labels that are not yet known change no answer.
    rows = frauds(2)
    recent = START + timedelta(380)
    flipped = [rows[0], *((*row[:-1], "yes" if row[2] > recent else row[-1]) for row in rows[1:])]
    answers = (
        ilp.predict(theory, path)["prediction"].tolist() for path in (new, folder(sale=flipped) / "sale.csv")
    )
    assert next(answers) == next(answers)
    with pytest.raises(ilp.InputError, match="earlier rows' labels"):
        ilp.predict(theory, folder(sale=[row[:-1] for row in rows]) / "sale.csv")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"labels_after": 3}, "goes with --before"), ({"before": "day", "labels_after": -1}, "from 0 up")],
)
def test_a_wrong_delay_is_refused(folder, keywords, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.learn(ilp.load(folder(sale=frauds(1)) / "sale.csv", target="fraud"), **keywords)


@pytest.mark.parametrize("learner", ["foil", "boost"])
def test_the_estimate_holds_when_a_pattern_fades(folder, learner):
    """Each month has its own lucky code, which random folds would reward."""
    rng, rows = random.Random(0), [("id", "asked", "code", "size", "won")]
    for month in range(16):
        lucky = set(rng.sample(range(6), 3))
        for _ in range(300):
            code, size = rng.randrange(6), rng.randrange(100)
            won = rng.random() < 0.1 + 0.5 * (code in lucky) + 0.3 * (size > 50)
            rows.append((len(rows), START + timedelta(30 * month), f"k{code}", size, "ny"[won]))
    early, late = rows[: 1 + 12 * 300], [rows[0], *rows[1 + 12 * 300 :]]
    theory = ilp.learn(ilp.load(folder(t=early) / "t.csv", target="won"), learner, before="asked")
    assert theory.estimate.is_of_later
    assert theory.estimate.auc < ilp.test(theory, ilp.load(folder(t=late) / "t.csv", target="won")).auc + 0.07
    assert "asked_number" not in str(theory).partition("]).")[2]


def test_folds_follow_time_under_before(kb):
    result = ilp.cross_validate(ilp.load(kb / "shop", target="churn.left"), folds=2, before="churn.asked")
    assert any("period of churn.asked" in note for note in result.notes)
    assert result.folds[0].theory.examples.pos < result.folds[1].theory.examples.pos


@pytest.mark.parametrize("learner", ["foil", "boost"])
def test_probabilities_are_the_same_in_sql_by_arrays_and_in_swipl(store, kb, learner, swipl):
    store.run(
        "CREATE TABLE event (customer_id INTEGER, day DATE, kind TEXT, amount INTEGER)",
        'CREATE TABLE churn (id INTEGER PRIMARY KEY, customer_id INTEGER, asked DATE, "left" TEXT)',
    )
    for name in ("event", "churn"):
        _, *rows = csv.reader((kb / "shop" / f"{name}.csv").read_text().splitlines())
        store.insert(name, [[cell or None for cell in row] for row in rows])
    theory = ilp.learn(
        ilp.load(store.place, target="churn.left"), learner, before="churn.asked", standalone=True
    )
    frame = ilp.predict(theory, store.place, probabilities=True)
    found = sorted(store.run(ilp.to_sql(theory, store.place, probabilities=True)))
    assert [row[1] for row in found] == frame["prediction"].tolist()
    shares = np.array([row[2:] for row in found], float)
    assert np.abs(shares - frame[["probability_no", "probability_yes"]].to_numpy()).max() < 1e-5
    if theory.scorer:
        printed = swipl("forall((between(1900,2000,R), predicted_left(R,yes,P)), writeln(P))", str(theory))
        assert list(map(float, printed.split())) == pytest.approx(shares[1899:2000, 1].tolist())


def test_a_copy_of_the_label_is_not_reached_through_a_shared_id(folder):
    rng = random.Random(0)
    left = {f"c{n}": rng.choice(["yes", "no"]) for n in range(100)}
    rows = [
        ("customer_id", "size", "left"),
        *((c, rng.randrange(9), v) for c, v in left.items() for _ in "ab"),
    ]
    task = ilp.load(folder(question=rows, export=rows), target="question.left")
    assert any("repeat the label: export.left" in notice for notice in task.notices)
    assert "export_left" not in str(ilp.learn(task))
