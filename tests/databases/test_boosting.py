"""A scorecard over a database gives one answer in Prolog and in SQL."""

import random

import pytest

import ilp


@pytest.mark.slow
@pytest.mark.parametrize("classes", [("no", "yes"), ("low", "it's mid", "top")], ids=["two", "three"])
def test_sql_and_the_probabilities_agree_with_the_answers(store, classes):
    rng = random.Random(0)
    payments = [(n, rng.randrange(150), rng.randrange(100)) for n in range(600)]
    customers = []
    for number in range(150):
        age = rng.choice([None, *range(20, 70)])
        merit = (
            sum(amount for _, who, amount in payments if who == number) + 3 * (age or 40) + rng.gauss(0, 40)
        )
        customers.append(
            (number, age, classes[min(len(classes) - 1, int(max(0, merit) * len(classes) / 700))])
        )
    store.run(
        "CREATE TABLE customer (id INTEGER PRIMARY KEY, age INTEGER, tier TEXT)",
        "CREATE TABLE payment (id INTEGER PRIMARY KEY, who INTEGER REFERENCES customer (id), amount INTEGER)",
    )
    store.insert("customer", customers)
    store.insert("payment", payments)
    task = ilp.load(store.place, target="customer.tier")
    theory = ilp.learn(task, "boost", balanced=True, max_clauses=15)
    frame = ilp.predict(theory, task, probabilities=True)
    assert dict(store.run(ilp.to_sql(theory, task))) == dict(
        zip(frame["id"], frame["prediction"], strict=True)
    )
    assert frame[[f"probability_{each}" for each in classes]].sum(axis=1).round(4).eq(1).all()
    assert ilp.test(theory, task).auc > 0.9
