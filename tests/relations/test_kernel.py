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
def test_keys_are_numbered_in_order_of_arrival(seed):
    rng, width = np.random.default_rng(seed), seed % 6
    indexes, numbers = (compiled.KeyIndex(width), twin.KeyIndex(width)), {}
    for size in (0, 5, 700, 40):
        keys, probes = ids(rng, 6, size, width), ids(rng, 7, 50, width)
        added = [numbers.setdefault(tuple(key), len(numbers)) for key in keys.tolist()]
        for index in indexes:
            assert index.add(keys).tolist() == added
            assert index.find(probes).tolist() == [numbers.get(tuple(key), -1) for key in probes.tolist()]
            assert list(map(tuple, index.keys.tolist())) == list(numbers)


@seeds
def test_look_up_tests_and_project(seed):
    rng, width, examples = np.random.default_rng(seed), 1 + seed % 3, 1 + 37 * seed
    owner = np.sort(rng.integers(examples, size=3 * examples)).astype(np.int32)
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


@pytest.mark.parametrize("is_denied", [False, True])
def test_rows_within(is_denied):
    values, rows = np.array([3, np.nan, 1, 2, np.inf, 2]), np.array([4, 3, 2, 1, 0], np.int32)
    for kernel in (twin, compiled):
        assert kernel.rows_within(values, rows, 2, 3, is_denied).tolist() == (
            [4, 2, 1] if is_denied else [3, 0]
        )
        assert not len(kernel.rows_within(values, rows[:0], 2, 3, is_denied))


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
