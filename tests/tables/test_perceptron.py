import math
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from ilp.errors import InputError
from ilp.learners import perceptron
from ilp.learners.attributes.wording import RowWording
from ilp.learners.perceptron import train, units
from ilp.learners.perceptron.inputs import Inputs
from ilp.work.events import Run
from tests.frames import to_table


def truth_table(function, n, words=(0, 1)):
    rows = list(product((0, 1), repeat=n))
    columns = {f"x{place}": [words[row[place]] for row in rows] for place in range(n)}
    return to_table(columns | {"label": [int(function(*row)) for row in rows]}, "label")


def fit(table, seed=0, **settings):
    """The model, its note, and how many rows it gets wrong."""
    found = perceptron.classifier(
        table, RowWording.of(table), perceptron.PerceptronSettings(**settings), Run(), seed
    )
    return found.model, " ".join(found.notes), int((found.model.predict(table) != table.label.codes).sum())


def parity(*bits):
    return sum(bits) % 2


def test_the_rule_step_by_step():
    # OR from zero weights, in the order 00 01 10 11, worked by hand.
    model, note, _ = fit(truth_table(lambda a, b: a or b, 2), shuffle=False, rate=0.5)
    [unit] = model.units
    assert (unit.label, unit.errors, unit.weights.tolist(), unit.threshold) == (
        1,
        (1, 2, 1, 0),
        [0.5, 0.5],
        0,
    )
    assert note == "The perceptron converged in 4 epochs."


@pytest.mark.parametrize("settings", [{}, {"init": "random", "rate": 0.1}])
@pytest.mark.parametrize("words", [(0, 1), ("off", "on"), (0.1, 0.7)])
@pytest.mark.parametrize(
    "function",
    [lambda a, b, c, d, e: a and c and not e, lambda *bits: sum(bits) >= 3, lambda *bits: sum(bits[:4]) >= 2],
)
def test_conjunctions_and_m_of_n_are_learned(function, words, settings):
    model, _, wrong = fit(truth_table(function, 5, words), **settings)
    assert (model.units[0].outcome, model.units[0].errors[-1], wrong) == ("converged", 0, 0)


@pytest.mark.parametrize("settings", [{}, {"init": "random", "rate": 0.1}, {"shuffle": False}])
@pytest.mark.parametrize("words", [(0, 1), ("off", "on"), (0.1, 0.7)])
@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_parity_is_found_not_separable(n, words, settings):
    model, note, _ = fit(truth_table(parity, n, words), **settings)
    assert "the data is not linearly separable" in note
    assert model.units[0].kept in ("pocket", "averaged")


def test_the_verdict_agrees_with_linear_programming():
    rows = np.array([(*bits, 1) for bits in product((0, 1), repeat=3)])
    for number in range(1, 255, 3):
        signs = np.array([1 if number >> place & 1 else -1 for place in range(8)])
        separable = linprog(np.zeros(4), -signs[:, None] * rows, -np.ones(8), bounds=(None, None)).success
        model, _, _ = fit(truth_table(lambda a, b, c, n=number: n >> (4 * a + 2 * b + c) & 1, 3))
        assert model.units[0].outcome == ("converged" if separable else "cycled")


def test_the_epoch_limit_claims_nothing_about_the_data():
    model, note, _ = fit(truth_table(lambda *bits: all(bits), 5), epochs=2)
    assert "did not converge in 2 epochs" in note and "separable" not in note
    assert len(model.units[0].errors) == 2


@pytest.mark.parametrize("keep", ["pocket", "averaged", "best"])
def test_noise_gives_good_weights_not_the_last(keep):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 400))
    table = to_table({"x": x, "y": 1000 * y + 5e4, "label": (x > y) ^ (rng.random(400) < 0.1)}, "label")
    model, _, wrong = fit(table, keep=keep, epochs=30)
    assert wrong < 60 < min(model.units[0].errors)


def test_the_seed_decides_a_random_start():
    table = truth_table(lambda a, b: a and b, 2)
    one, same, other = (fit(table, seed, init="random")[0].units[0].weights.tolist() for seed in (1, 1, 2))
    assert one == same != other


def test_the_unit_furthest_above_its_threshold_wins(messy):
    frame, labels = messy(0)
    table = to_table(frame.assign(label=labels), "label")
    model, _, _ = fit(table, epochs=5)
    assert [unit.label for unit in model.units] == list(model.classes)
    inputs = Inputs.of(model.encoders, table)
    dense = np.zeros((len(table), inputs.width))
    np.add.at(dense, (np.arange(len(table))[:, None], inputs.places), inputs.values)
    margins = np.column_stack([dense[:, :-1] @ unit.weights - unit.threshold for unit in model.units])
    assert (model.predict(table) == margins.argmax(axis=1)).all()


@pytest.mark.parametrize("function", [lambda a, b: a and b, lambda a, b: a or b, lambda a, b: a and not b])
def test_hebb_learns_the_simple_gates_in_one_pass(function):
    model, _, wrong = fit(truth_table(function, 2), rule="hebb")
    assert (model.units[0].errors, wrong) == ((0,), 0)


def test_the_compiled_epoch_equals_the_plain_one(messy, monkeypatch):
    if train.epoch is train.plain_epoch:
        pytest.skip("the extension is not built")
    frame, labels = messy(1)
    table = to_table(frame.assign(label=labels), "label")
    for keep in ("pocket", "averaged"):
        compiled = fit(table, epochs=8, rate=0.3, keep=keep)[0]
        with monkeypatch.context() as patch:
            patch.setattr(train, "epoch", train.plain_epoch)
            plain = fit(table, epochs=8, rate=0.3, keep=keep)[0]
        for one, other in zip(compiled.units, plain.units, strict=True):
            assert one.errors == other.errors
            assert [*one.weights, one.threshold] == pytest.approx([*other.weights, other.threshold])


def test_an_infinite_number_is_refused():
    with pytest.raises(InputError, match="column x holds an infinite"):
        fit(to_table({"x": [1.0, math.inf], "label": ["a", "b"]}, "label"))


@pytest.mark.parametrize("settings", [{"rate": 0}, {"rate": math.nan}, {"epochs": 0}, {"rule": "oja"}])
def test_bad_settings(settings):
    with pytest.raises(InputError):
        perceptron.PerceptronSettings(**settings)


def test_gates_built_by_hand():
    for bits in product((0, 1), repeat=4):
        assert units.and_unit(4)(*bits) == all(bits)
        assert units.or_unit(4)(*bits) == any(bits)
        assert units.m_of_n(3, 4)(*bits) == (sum(bits) >= 3)
    assert [units.not_unit()(bit) for bit in (0, 1)] == [1, 0]


def test_the_network_computes_every_function_xor_included():
    rows = list(product((0, 1), repeat=3))
    for outputs in product((0, 1), repeat=8):
        table = dict(zip(rows, outputs, strict=True))
        network = units.and_or_network(lambda *row, table=table: table[row], 3)
        assert tuple(network(*row) for row in rows) == outputs
    assert [units.and_or_network(parity, 2)(*row) for row in product((0, 1), repeat=2)] == [0, 1, 1, 0]


def test_outputs():
    def unit(output):
        return units.Unit((2, -1), 1, output)

    assert [unit(output)(1, 1) for output in (units.step, units.linear, units.gaussian)] == [0, 0, 1]
    assert [unit(output)(2, 1) for output in (units.step, units.linear, units.gaussian)] == [
        1,
        2,
        math.exp(-4),
    ]
