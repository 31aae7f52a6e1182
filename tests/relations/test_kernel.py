"""The compiled kernel gives exactly what its NumPy twin gives."""

import numpy as np
import pytest

from ilp.relations import numpy_kernel as twin
from ilp.relations.bits import pack, unpack, word_count

compiled = pytest.importorskip("ilp.relations.compiled_kernel")
seeds = pytest.mark.parametrize("seed", range(12))


def ids(rng, high, *shape):
    return rng.integers(-1, high, shape).astype(np.int32)


@seeds
@pytest.mark.parametrize("apart", [1, 300_000_000])
def test_keys_are_numbered_in_order_of_arrival(seed, apart):
    rng, width = np.random.default_rng(seed), seed % 6
    indexes, numbers = (compiled.KeyIndex(width), twin.KeyIndex(width)), {}
    for size in (0, 5, 700, 40):
        keys, probes = apart * ids(rng, 6, size, width), apart * ids(rng, 7, 50, width)
        added = [numbers.setdefault(tuple(key), len(numbers)) for key in keys.tolist()]
        for index in indexes:
            assert index.add(keys).tolist() == added
            assert index.find(probes).tolist() == [numbers.get(tuple(key), -1) for key in probes.tolist()]
            assert list(map(tuple, index.keys.tolist())) == list(numbers)


@seeds
def test_look_up_tests_and_project(seed):
    rng, width, examples = np.random.default_rng(seed), 1 + seed % 3, 1 + 37 * seed
    owner = np.sort(rng.integers(examples, size=3 * examples)).astype(np.int32)
    if seed % 4 == 3:
        owner = np.unique(owner)
    columns, keys = ids(rng, 4, 5, len(owner)), ids(rng, 4, 30, width)
    tuples = rng.integers(5, size=(7, width)).astype(np.int32)
    holds = rng.random((len(np.unique(keys, axis=0)) + 1, 150)) < (0.02, 0.6)[seed % 2]
    holds[-1] = False
    truth = rng.random((4, len(owner))) < 0.6
    results = []
    for kernel in (compiled, twin):
        index = kernel.KeyIndex(width)
        index.add(keys)
        looked_up = kernel.look_up_tests(index, pack(holds), columns, tuples, owner, word_count(examples))
        results.append(
            [each.tolist() for each in (*looked_up, *kernel.project(truth, owner, word_count(examples)))]
        )
    assert results[0] == results[1]
    some = unpack(twin.project(truth, owner, word_count(examples))[0], examples)
    assert some.tolist() == [[row[owner == example].any() for example in range(examples)] for row in truth]


@seeds
def test_count_and_conjunctions(seed):
    rng = np.random.default_rng(seed)
    covers, positive = rng.random((40, 90)) < 0.55, np.arange(90) < 70
    costs, negatives = (
        np.sort(rng.choice([0.5, 1, 1.5], 40)),
        rng.permutation(np.arange(70, 90, dtype=np.int32)),
    )
    results = []
    for kernel in (compiled, twin):
        assert kernel.count(pack(covers), pack(positive)).tolist() == covers[:, :70].sum(axis=1).tolist()
        search = kernel.Conjunctions(pack(covers), costs, pack(positive), negatives, 5, 4000)
        for most in (1, 2, 3):
            search.search(most)
        results.append((search.found, search.steps))
    assert results[0] == results[1]
    assert search.found
    assert not any(covers[list(found)].all(axis=0)[70:].any() for found in search.found)


def test_tally():
    rng = np.random.default_rng(0)
    bins, weights = rng.integers(0, 8, (50, 5), np.uint8), rng.random((50, 2))
    rows = np.flatnonzero(rng.random(50) < 0.6).astype(np.int32)
    columns = np.array([0, 3, 4], np.int32)
    sums = twin.tally(bins, rows, columns, weights, 8)
    assert sums[1, 2].tolist() == pytest.approx(weights[rows][bins[rows, 3] == 2].sum(axis=0).tolist())
    assert np.array_equal(compiled.tally(bins, rows, columns, weights, 8), sums)


def test_sums_by_test():
    tallies = np.random.default_rng(0).random((3, 4, 8, 2))
    kinds, bins, number = np.array([0, 1, 2, 0], np.int32), np.arange(8)[:, None], np.arange(8)
    at_most = np.where(number, (bins > 0) & (bins <= number), bins == 0)
    flagged = (bins >> number & 1) == 1
    passing = [(at_most, bins > number), (bins == number, bins != number), (flagged, ~flagged)]
    expected = np.einsum("tcbw,cbn->wtcn", tallies, np.array([np.hstack(passing[kind]) for kind in kinds]))
    assert twin.sums_by_test(tallies, kinds) == pytest.approx(expected)
    assert np.array_equal(compiled.sums_by_test(tallies, kinds), twin.sums_by_test(tallies, kinds))


@pytest.mark.parametrize("kernel", [twin, compiled])
def test_best_gap_lies_between_ranks_that_the_rows_have(kernel):
    ranks, worth = np.array([0, 2, 2, 5, 6, 7, 3], np.int32), np.array([1, 2, -1, -1, 0.5, 9, 9])
    rows = np.arange(6, dtype=np.int32)
    assert kernel.best_gap(ranks, 7, rows, worth, 1) == (2, 5)
    assert kernel.best_gap(ranks, 7, rows, worth, -1) == (5, 6)
    assert kernel.best_gap(ranks, 7, rows[1:3], worth, 1) == (-1, -1)
    assert kernel.best_gap(ranks, 7, rows[:0], worth, 1) == (-1, -1)


@pytest.mark.parametrize("seed", range(20))
def test_best_gap_agrees_with_its_twin(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([3, 64, 200]))
    ranks, worth = rng.integers(0, size + 1, 300, np.int32), rng.integers(-1, 2, 300) / 3
    rows = np.flatnonzero(rng.random(300) < rng.random()).astype(np.int32)
    for sign in (1, -1):
        assert compiled.best_gap(ranks, size, rows, worth, sign) == twin.best_gap(
            ranks, size, rows, worth, sign
        )


@pytest.mark.parametrize("kernel", [twin, compiled])
def test_best_gain_weighs_each_test_by_its_worth(kernel):
    gradients, curvatures = np.array([3.0, 2, 0, 2]), np.array([1.0, 1, 1, 1])
    assert kernel.best_gain(gradients, curvatures, np.ones(4), 0, 2, 1) == (0, 9)
    assert kernel.best_gain(gradients, curvatures, np.array([0.4, 1, 1, 1]), 0, 2, 1) == (1, 4)
    assert kernel.best_gain(gradients, curvatures, np.array([0.0, 0, 1, 0]), 0, 2, 1) == (0, 0)


@pytest.mark.parametrize("kernel", [twin, compiled])
def test_rows_within(kernel):
    values, rows = np.array([3, np.nan, 1, 2, np.inf, 2]), np.array([4, 3, 2, 1, 0], np.int32)
    assert [each.tolist() for each in kernel.rows_within(values, rows, 2, 3)] == [[3, 0], [4, 2, 1]]
    assert [each.tolist() for each in kernel.rows_within(values, rows[:0], 2, 3)] == [[], []]


@pytest.mark.parametrize("seed", range(5))
def test_project_bits(seed):
    rng = np.random.default_rng(seed)
    owner = np.sort(rng.integers(0, rng.choice([3, 100, 190]), rng.choice([1, 64, 300]))).astype(np.int32)
    truth, mask = rng.random((9, len(owner))) < rng.random((9, 1)), rng.random(len(owner)) < 0.7
    for kernel in (twin, compiled):
        found = kernel.project_bits(pack(truth), pack(mask), owner, 3)
        assert np.array_equal(found, twin.project(truth & mask, owner, 3)[0])


@pytest.mark.parametrize("width", [0, 1, 3])
def test_join(width):
    rng = np.random.default_rng(width)
    counts = rng.integers(0, 4, 9).astype(np.int32)
    given = counts, np.cumsum(counts) - counts, ids(rng, 50, counts.sum(), width), ids(rng, 9, 30)
    rows, found = twin.join(*given)
    assert rows.tolist() == [
        place for place, group in enumerate(given[3]) if group >= 0 for _ in range(counts[group])
    ]
    assert all(map(np.array_equal, compiled.join(*given), (rows, found)))
