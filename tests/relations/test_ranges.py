"""Aggregates over runs of sorted rows are those over the rows one by one."""

import numpy as np
import pytest

from ilp.relations.ranges import Chains, Series


@pytest.mark.parametrize("seed", range(4))
def test_runs_give_what_plain_loops_do(seed):
    rng = np.random.default_rng(seed)
    size = [0, 30, 700, 9000][seed]
    groups, placed = rng.integers(0, 4, size), rng.integers(0, 1000, size)
    shipped, values, is_taken = (
        placed + rng.integers(0, 40, size),
        rng.normal(size=size),
        rng.random(size) < 0.7,
    )
    wanted, now = rng.integers(-1, 5, 25), rng.integers(0, 1100, 25)

    chains = Chains(groups, [placed, shipped])
    order = chains.order
    ranges = chains.ranges(wanted).narrowed(lambda o, row: shipped[order[row]] < now[o], keeps_start=True)
    ranges = ranges.narrowed(lambda o, row: now[o] - placed[order[row]] <= 600, keeps_start=False)
    series = Series(is_taken[order], values[order])

    seen = [
        is_taken & (groups == g) & (shipped < t) & (t - placed <= 600)
        for g, t in zip(wanted, now, strict=True)
    ]
    for function, plain in {"count": len, "sum": sum, "min": min, "max": max}.items():
        empty = 0 if function in ("count", "sum") else np.nan
        expected = [plain(values[own]) if own.any() else empty for own in seen]
        assert ranges.reduced(function, series).tolist() == pytest.approx(expected, nan_ok=True)
