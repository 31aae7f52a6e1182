"""Predicting a number, for a table and for a relation."""

import json
import sqlite3

import numpy as np
import pandas as pd
import pytest

import ilp

pytestmark = pytest.mark.slow


def houses(seed, count=500):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": range(1, count + 1),
            "area": rng.integers(30, 200, count),
            "town": rng.choice(["york", "bath"], count),
        }
    )
    noise = rng.normal(0, 10, count)
    return frame.assign(price=(100 + 200 * (frame.area > 120) + 80 * (frame.town == "bath") + noise).round(1))


def as_facts(frame):
    return "".join(
        f"{c}(h{i},{v}).\n" for c in frame.columns[1:] for i, v in zip(frame.id, frame[c], strict=True)
    )


@pytest.mark.parametrize("learner", ["foil", "boost"])
def test_swipl_arrays_and_sql_give_the_same_good_numbers(learner, swipl):
    new, theory = houses(2), ilp.learn(ilp.load(houses(1), target="price"), learner)
    printed = swipl(
        "forall((between(1,500,N), atom_concat(h,N,H), price(H,P)), writeln(P))",
        as_facts(new.drop(columns="price")) + str(theory).replace(":- encoding(utf8).", ""),
    )
    numbers = np.array(printed.split(), float)
    assert np.abs(numbers - new.price).mean() < 9
    assert ilp.predict(theory, new)["prediction"].tolist() == pytest.approx(numbers.tolist())
    connection = sqlite3.connect(":memory:")
    new.to_sql("house", connection, index=False)
    query = ilp.to_sql(theory, {"house": new})
    assert [number for _, number in connection.execute(query)] == pytest.approx(numbers.tolist())

    scores = ilp.test(theory, ilp.load(new, target="price"))
    assert scores.mae == pytest.approx(np.abs(numbers - new.price).mean())
    assert scores.r2 == pytest.approx(1 - ((numbers - new.price) ** 2).mean() / new.price.var(ddof=0))
    assert scores.baseline.rmse == pytest.approx(
        np.sqrt(((theory.regression.constant - new.price) ** 2).mean())
    )
    assert theory.estimate.errors.mae == pytest.approx(scores.mae, rel=0.2)


def test_the_default_is_a_short_list():
    assert len(ilp.learn(ilp.load(houses(1), target="price")).own) == 1 + 4


@pytest.mark.parametrize("learner", ["foil", "boost"])
def test_the_loss_chooses_the_mean_or_the_median(learner):
    frame = houses(1, 1500)
    frame["price"] += 1000 * (np.arange(len(frame)) % 10 == 0)
    task = ilp.load(frame, target="price")
    mean, median = (
        (ilp.predict(ilp.learn(task, learner, loss=loss), houses(2))["prediction"] - houses(2).price).mean()
        for loss in ("squared", "absolute")
    )
    assert mean == pytest.approx(100, abs=20)
    assert median == pytest.approx(0, abs=8)


@pytest.mark.parametrize("learner", ["foil", "boost"])
@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_the_unit_does_not_matter(learner, scale):
    old, new = (ilp.load(f.assign(price=f.price * scale), target="price") for f in (houses(1), houses(2)))
    assert ilp.test(ilp.learn(old, learner), new).mae < 9 * scale


@pytest.mark.parametrize("learner", ["foil", "boost"])
def test_noise_gets_the_constant(learner):
    frame = houses(1).assign(price=np.random.default_rng(6).normal(50, 5, 500).round(2))
    theory = ilp.learn(ilp.load(frame, target="price"), learner)
    assert set(ilp.predict(theory, frame)["prediction"]) == {theory.regression.constant}
    assert any("constant" in note for note in theory.notes)


def test_an_exact_formula_is_kept():
    frame = houses(1).assign(rooms=lambda f: f.id % 7 + 1, price=lambda f: f.area * f.rooms + 25)
    theory = ilp.learn(ilp.load(frame, target="price"))
    assert theory.is_exact
    assert ilp.predict(theory, frame.assign(area=1000, rooms=9))["prediction"].tolist() == [9025] * 500


def test_a_database_gives_aggregates():
    rng = np.random.default_rng(0)
    order = pd.DataFrame({"customer_id": rng.integers(1, 401, 2000), "total": rng.integers(1, 50, 2000)})
    spent = order.groupby("customer_id").total.sum().reindex(range(1, 401), fill_value=0)
    customer = pd.DataFrame(
        {"customer_id": range(1, 401), "worth": (spent + rng.normal(0, 5, 400)).round(1).values}
    )
    task = ilp.load({"customer": customer, "order": order}, target="customer.worth")
    assert ilp.cross_validate(task, "boost", folds=2).mean("r2") > 0.95


def test_whole_numbers_are_amounts_unless_they_are_few_or_called_classes():
    frame = houses(1).assign(price=lambda f: f.area // 8)
    assert ilp.learn(ilp.load(frame, target="price")).regression
    assert ilp.learn(ilp.load(frame, target="price"), classes=True).classes_met
    assert ilp.learn(ilp.load(frame.rename(columns={"price": "size_class"}), target="size_class")).classes_met
    few = ilp.load(frame.assign(price=frame.area // 50), target="price")
    assert ilp.learn(few).classes_met
    assert ilp.test(ilp.learn(few, loss="squared"), few).r2 > 0.99


@pytest.mark.parametrize(
    ("target", "keywords", "message"),
    [
        ("price", {"classes": True}, "too many to be classes"),
        ("price", {"learner": "id3"}, "no regression"),
        ("price", {"balanced": True}, "does not go with predicting a number"),
        ("town", {"loss": "squared"}, "only numbers"),
        ("price", {"loss": "huber"}, "squared or absolute"),
    ],
)
def test_what_is_no_regression_is_refused(target, keywords, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.learn(ilp.load(houses(1), target=target), **keywords)


@pytest.mark.parametrize("learner", ["foil", "boost"])
def test_a_relations_noisy_number(learner, tmp_path, swipl):
    (tmp_path / "old.pl").write_text(as_facts(houses(1)) + "dear(H) :- price(H,P), P > 250.\n")
    theory = ilp.learn(ilp.load(tmp_path / "old.pl", target="price/2"), learner)
    assert "dear" not in str(theory)
    new = houses(2)
    printed = swipl(
        "forall((between(1,500,N), atom_concat(h,N,H), once(price(H,P))), writeln(P))",
        as_facts(new.drop(columns="price")) + str(theory).replace(":- encoding(utf8).", ""),
    )
    assert np.abs(np.array(printed.split(), float) - new.price).mean() < 9


def test_a_relations_exact_number_is_still_computed(tmp_path):
    (tmp_path / "t.pl").write_text(as_facts(houses(1, 80).assign(price=lambda f: 3 * f.area + 7)))
    theory = ilp.learn(ilp.load(tmp_path / "t.pl", target="price/2"))
    assert theory.is_exact
    assert not theory.regression


@pytest.mark.parametrize("learner", ["foil", "boost"])
def test_every_command_covers_it(cli, tmp_path, learner):
    houses(1).to_csv(tmp_path / "t.csv", index=False)

    def run(*words):
        done = cli(*words, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    said = run(
        "learn", "t.csv", "--target", "price", "--learner", learner, "-o", "r.pl", "--report", "r.html"
    )
    assert "A regression for the mean" in said
    assert "Predicted against true values" in (tmp_path / "r.html").read_text()
    scores = json.loads(run("test", "r.pl", "t.csv", "--json"))
    assert scores["mae"] < 9 < scores["constant_mae"]
    assert "constant's RMSE" in run("cv", "t.csv", "--target", "price", "--learner", learner, "--folds", "2")
    assert "(1,york)" in run("explain", "r.pl", "t.csv", "--goal", "price(1,X)")
    assert "not a class" in cli("sql", "r.pl", "t.csv", "--probabilities", cwd=tmp_path).stderr


def test_stored_rules_that_compute_a_column_still_derive_facts(cli, tmp_path):
    (tmp_path / "db").mkdir()
    (tmp_path / "db/product.csv").write_text("product_id,price\n1,3\n2,7\n")
    lines = "".join(f"{n},{n % 2 + 1},{n},{n * (3, 7)[n % 2] if n < 30 else ''}\n" for n in range(1, 31))
    (tmp_path / "db/orders.csv").write_text("order_id,product_id,qty,total\n" + lines)
    (tmp_path / "r.pl").write_text(
        ":- _ = learned([(total)/2], [kind(function), outputs([2]), key(product,product_id)]).\n"
        "total(A,B) :- qty(A,C), product_id(A,D), product(D,E), B is C * E.\n"
    )
    assert cli("predict", "r.pl", "db", cwd=tmp_path).stdout.startswith("total(30,90).")
    assert ilp.test(tmp_path / "r.pl", ilp.load(tmp_path / "db", target="orders.total")).accuracy == 1
