"""Shared by the experiments: one trial, and the command that repeats it and writes a table and a plot."""

import argparse
import csv
import os
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure
from worlds import World, family, graph

import ilp

WORLDS = {"uncle": (family, 120), "path": (graph, 45)}
"""Each with its usual size."""

Row = dict[str, object]
"""`task`, `method` and `x`, with what `trial` measures."""
MEASURES = {"f1": "F1 on an unseen world", "literals": "literals", "seconds": "CPU seconds"}


def trial(task: ilp.Task, unseen: World, **keywords: object) -> Row:
    """Learn, and score the rules on every pair of another world. Time is Python's and Prolog's together."""
    before = sum(os.times()[:4])
    with task.background:
        theory = ilp.learn(task, time_limit=60, **keywords)
    seconds = sum(os.times()[:4]) - before
    test = unseen.task()
    with test.background:
        f1 = ilp.test(theory, test, mistakes=0).f1
    return {"f1": f1, "literals": sum(clause.size for clause in theory.clauses), "seconds": seconds}


def main(
    description: str,
    trials: Callable[[object, int], Iterator[Row]],
    axis: str,
    points: Sequence[object],
    plotted: Sequence[str],
    scale: str = "linear",
) -> None:
    """Run `trials(x, seed)` for each of `points` and each repeat."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0, help="of the first repeat (default: 0)")
    parser.add_argument("--repeats", type=int, default=3, help="worlds to average over (default: 3)")
    parser.add_argument("--at", nargs="+", type=type(points[0]), default=points, metavar="X", help=axis)
    parser.add_argument("--out", type=Path, default=Path("results"), help="the folder (default: results)")
    args = parser.parse_args()
    runs = defaultdict(list)
    for x in args.at:
        for seed in range(args.seed, args.seed + args.repeats):
            for row in trials(x, seed):
                runs[row["task"], row["method"], x].append(row)
    args.out.mkdir(parents=True, exist_ok=True)
    stem = args.out / Path(parser.prog).stem
    _table(runs, axis, stem.with_suffix(".csv"))
    _plot(runs, axis, plotted, scale).savefig(stem.with_suffix(".svg"))
    print(f"Wrote {stem}.csv and {stem}.svg")


def worlds(name: str, seed: int, size: int | None = None) -> tuple[World, World, random.Random]:
    """One to learn from and one to test on, and a source of randomness for the rest of the trial."""
    make, usual = WORLDS[name]
    rng = random.Random(seed)
    return make(size or usual, rng), make(usual, random.Random(f"unseen {seed}")), rng


def _table(runs: dict, axis: str, path: Path) -> None:
    rows = [["task", "method", axis, "mean F1", "least F1", "literals", "CPU seconds"]]
    for key in sorted(runs, key=lambda key: key[:2]):
        f1, literals, seconds = ([row[measure] for row in runs[key]] for measure in MEASURES)
        rows.append(
            [
                *map(str, key),
                f"{fmean(f1):.3f}",
                f"{min(f1):.3f}",
                f"{fmean(literals):.1f}",
                f"{fmean(seconds):.2f}",
            ]
        )
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _plot(runs: dict, axis: str, plotted: Sequence[str], scale: str) -> Figure:
    """A panel for each task and measure: each method's mean, in a band from its least to its greatest."""
    tasks, methods, points = (list(dict.fromkeys(column)) for column in zip(*runs, strict=True))
    figure = Figure((4.4 * len(tasks), 3 * len(plotted)), layout="constrained")
    for panels, measure in zip(
        figure.subplots(len(plotted), len(tasks), squeeze=False), plotted, strict=True
    ):
        for axes, task in zip(panels, tasks, strict=True):
            for method, marker in zip(methods, "os^Dv", strict=False):
                values = [[row[measure] for row in runs[task, method, x]] for x in points]
                axes.plot(points, list(map(fmean, values)), marker=marker, label=method)
                axes.fill_between(points, list(map(min, values)), list(map(max, values)), alpha=0.12)
            axes.set(title=task, xlabel=axis, ylabel=MEASURES[measure], xscale=scale)
            axes.set_xticks(points, [f"{x:,}" for x in points])
            axes.minorticks_off()
            axes.set_ylim(0, 1.04 if measure == "f1" else None)
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.3)
    figure.axes[0].legend(frameon=False)
    return figure
