import csv
import os
import runpy
import sys

import pytest

pytest.importorskip("matplotlib")


@pytest.fixture
def folder(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "scripts/experiments")
    return root / "scripts/experiments"


@pytest.mark.slow
def test_an_experiment_writes_its_table_and_plot(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(
        sys, "argv", ["intensional.py", "--repeats", "1", "--at", "100", "--out", os.fspath(tmp_path)]
    )
    runpy.run_path(folder / "intensional.py", run_name="__main__")
    with (tmp_path / "intensional.csv").open() as file:
        scores = {row["method"]: float(row["mean F1"]) for row in csv.DictReader(file)}
    assert scores == {"rules": 1, "tuples": 1}
    assert "<svg" in (tmp_path / "intensional.svg").read_text()


def test_the_worlds_are_seeded_and_true(folder, swipl, path_rules):
    worlds = runpy.run_path(folder / "harness.py")["worlds"]
    uncle = (
        "uncle(A,B) :- brother(A,C), parent(C,B).\nuncle(A,B) :- husband(A,C), sister(C,D), parent(D,B).\n"
    )
    for name, rules in (("uncle", uncle), ("path", path_rules)):
        world = worlds(name, 7)[0]
        assert world == worlds(name, 7)[0] != worlds(name, 8)[0]
        derived = swipl.answers(f"{name}(_,_)", world.task().background.source(), rules)
        assert derived == {f"{name}({a},{b})" for a, b in world.true}
