import json
import os
import random
from itertools import product

import numpy as np
import pytest

import ilp
from ilp.api.parallel import run_all
from ilp.evaluation.folds import split
from ilp.relations.sampling import deal

TABLE = "part,size,colour,ok\n" + "".join(
    f"{'abc'[n % 3]},{'big' if n % 4 else 'small'},c{n % 5},{'yes' if n % 4 else 'no'}\n" for n in range(24)
)


def test_folds_are_even_and_stratified():
    strata = np.array([0] * 23 + [1] * 7 + [2] * 3)
    folds = deal(strata, 5, np.random.default_rng(0))
    for members in (folds, *(folds[strata == stratum] for stratum in range(3))):
        assert np.ptp(np.bincount(members, minlength=5)) <= 1


def test_a_closed_world_is_dealt_so_that_no_held_out_tuple_is_trained_on(path):
    folds, tested = split(path.replace(neg=None), 3, seed=0), []
    for fold in range(3):
        training, held_out = folds.training(fold, np.random.default_rng(0)), folds.held_out(fold)
        assert {*training.pos, *training.neg}.isdisjoint({*held_out.pos, *held_out.neg})
        assert set(training.neg).isdisjoint(path.pos)
        tested += [*held_out.pos, *held_out.neg]
    assert sorted(tested) == list(product(range(1, 7), repeat=2))


@pytest.fixture(scope="module")
def siblings():
    """90,000 pairs, of which a few hundred decide the rule."""
    parent = [(f"m{n // 3}", f"c{n}") for n in range(300)]
    pos = [(a, b) for p, a in parent for q, b in parent if p == q and a != b]
    with ilp.Background({"parent": parent}) as background:
        yield ilp.Task("sibling", background, pos)


def test_a_large_world_is_dealt_without_being_listed(siblings):
    folds = split(siblings, 3, seed=0)
    world = folds.large_world
    everything = world.world.sample(10**6, np.random.default_rng(0))
    assert np.bincount(world.of(everything)).tolist() == world.negatives
    training = folds.training(1, np.random.default_rng(0))
    assert 1 not in world.of(training.neg.ids)
    assert set(training.neg).isdisjoint(siblings.pos)
    result = ilp.cross_validate(siblings, folds=2)
    assert (result.accuracy, result.confusion.tn) == (1, len(everything))


@pytest.mark.slow
def test_recursion_cannot_read_held_out_answers():
    """The target's facts are in the background, and are symmetric and otherwise random."""
    rng = random.Random(0)
    pairs = {tuple(rng.sample(range(14), 2)) for _ in range(30)}
    background = ilp.Background({"node": range(14), "friend": pairs | {(b, a) for a, b in pairs}})
    result = ilp.cross_validate(ilp.Task("friend/2", background), folds=2, time_limit=1)
    assert result.mean("balanced_accuracy") < 0.65


@pytest.mark.slow
def test_results_depend_on_the_seed_and_not_on_jobs(path):
    serial = ilp.cross_validate(path, folds=3, seed=3)
    assert serial.as_dict() == ilp.cross_validate(path, folds=3, seed=3, jobs=2).as_dict()
    assert not np.array_equal(split(path, 3, seed=3).of_pos, split(path, 3, seed=4).of_pos)


def test_a_worker_that_dies_is_reported():
    with pytest.raises(ilp.EngineError, match="worker process died"):
        list(run_all(lambda _, status: os._exit(status), None, [1, 1], jobs=2))


def test_a_functions_inputs_are_never_in_both_parts():
    rows = [(word, word + ending) for word in "abcdef" for ending in ("ed", "t")]
    folds = split(ilp.Task("past", ilp.Background(), rows), 3, seed=0, outputs=(1,), close=False)
    inputs = [{word for word, _ in folds.held_out(fold).pos} for fold in range(3)]
    assert sorted(word for words in inputs for word in words) == list("abcdef")


def test_mean_and_spread_of_a_table(run):
    result = json.loads(
        run(
            "cv",
            "t.csv",
            "--target",
            "ok",
            "--learner",
            "id3",
            "--folds",
            2,
            "--json",
            files={"t.csv": TABLE},
        )[1]
    )
    assert (result["accuracy"], result["accuracy_std"]) == (1, 0)
    assert [(fold["tp"], fold["tn"]) for fold in result["folds"]] == [(9, 3), (9, 3)]


def test_folds_from_a_column_which_is_no_feature(run):
    table = "part,x,ok\n" + "a,1,yes\nb,1,no\nc,1,yes\n" * 3 + "a,2,no\nb,2,yes\nc,2,no\n"
    arguments = ("cv", "t.csv", "--target", "ok", "--learner", "id3", "--fold-column", "part", "--json")
    folds = json.loads(run(*arguments, files={"t.csv": table})[1])["folds"]
    assert [sum(fold[cell] for cell in ("tp", "fp", "tn", "fn")) for fold in folds] == [4, 4, 4]
    assert not any("part(" in fold["rules"] for fold in folds)


def test_folds_from_files(run, kb):
    files = {"a.pl": "pos(path(1,2)). neg(path(2,1)).", "b.f": "path(4,2). path(6,5).", "b.n": "path(5,6)."}
    inputs = (kb / "path/path.pl", kb / "path/negatives.pl")
    folds = json.loads(run("cv", *inputs, "--fold", "a.pl", "--fold", "b", "--json", files=files)[1])["folds"]
    assert [(fold["tp"] + fold["fn"], fold["tn"] + fold["fp"]) for fold in folds] == [(1, 1), (2, 1)]


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        (1, "at least 2 folds"),
        (11, "there are 10"),
        ([[(1, 2)], [(9, 9)]], r"path\(9,9\), in fold 2, is not an example"),
        ([[(1, 2)], [(1, 2)]], "in an earlier fold too"),
    ],
)
def test_impossible_folds_are_refused(path, folds, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.cross_validate(path, folds=folds)


def test_rules_with_scores_get_the_areas_under_their_curves(kb):
    result = ilp.cross_validate(ilp.load(kb / "loans/loans.csv", target="decision"), folds=2)
    assert result.as_dict()["auc"] == result.mean("auc") > 0.85
    assert "average precision" in str(result)
