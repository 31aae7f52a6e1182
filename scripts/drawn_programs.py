"""Draws true programs at random, learns each from its examples alone, and runs the rules on unseen ones.

A task is right if the rules answer 99 in 100 unseen cases as the true program does. A function must give
that output and no other.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from drawn import sequences, trees, worlds
from drawn.tasks import Drawn, answers

FAMILIES = {
    each.__name__: each
    for each in (
        sequences.lists, sequences.listed, sequences.strings, sequences.characters, trees.trees,
        worlds.positions, worlds.scenes, worlds.graphs, worlds.logs,
    )
}  # fmt: skip
LARGEST = 12
FEWEST_OF_A_SIGN = 11


class Labelled(NamedTuple):
    task: Drawn
    examples: str
    unseen: Drawn
    truths: list[str]


class Result(NamedTuple):
    name: str
    size: int
    accuracy: float
    seconds: float


def labelled(task: Drawn, rng: random.Random) -> Labelled | None:
    """None if the program hardly ever answers, or nearly always answers alike."""
    truths = dict(zip(task.cases, answers(task, task.answer), strict=True))
    if task.near_miss:
        outputs = {case: truth[1:-1] for case, truth in truths.items() if truth not in ("[]", "stuck")}
        seen, others = list(outputs)[: task.examples], list(outputs)[task.examples :][:100]
        if len(others) < 30 or len({outputs[case] for case in seen}) < task.examples / 3:
            return None
        lines = [f"pos(f({case},{outputs[case]}))." for case in seen]
        if rng.random() < 0.5:
            lines += [f"neg(f({case},{task.near_miss(outputs[case], rng)}))." for case in seen]
        return Labelled(
            task, "\n".join(lines), task._replace(cases=others), [truths[case] for case in others]
        )
    signs = {
        sign: [case for case in truths if truths[case] == truth]
        for sign, truth in (("pos", "true"), ("neg", "false"))
    }
    if task.unseen is None or min(map(len, signs.values())) < FEWEST_OF_A_SIGN:
        return None
    lines = [f"{sign}(f({case}))." for sign, cases in signs.items() for case in cases[: task.examples]]
    return Labelled(task, "\n".join(lines), task.unseen, answers(task.unseen, task.answer))


def drawn(family: str, name: str, seed: int) -> Labelled:
    rng = random.Random(f"{name} {seed}")
    while True:
        task = FAMILIES[family](rng)
        if task.size <= LARGEST and (found := labelled(task, rng)):
            return found


def accuracy(given: list[str], truths: list[str]) -> float:
    """For a relation, the mean over its two signs."""
    groups: dict[bool, list[bool]] = {}
    for answer, truth in zip(given or ["stuck"] * len(truths), truths, strict=True):
        groups.setdefault(truth == "false", []).append(answer == truth)
    return sum(sum(each) / len(each) for each in groups.values()) / len(groups)


def run(family: str, number: int, args: argparse.Namespace) -> Result:
    name = f"{family}-{number}"
    task, examples, unseen, truths = drawn(family, name, args.seed)
    (folder := args.keep / name).mkdir(parents=True, exist_ok=True)
    files = {"bk.pl": task.background, "exs.pl": examples, "answer.txt": task.answer, "rules.pl": ""}
    for file, text in files.items():
        (folder / file).write_text(text + "\n", encoding="utf-8")
    start = time.monotonic()
    command = [
        sys.executable,
        "-m",
        "ilp",
        "learn",
        "bk.pl",
        "exs.pl",
        "-o",
        "rules.pl",
        "--time-limit",
        args.limit,
    ]
    subprocess.run(command, cwd=folder, capture_output=True)
    seconds, rules = time.monotonic() - start, (folder / "rules.pl").read_text(encoding="utf-8")
    result = Result(name, task.size, accuracy(answers(unseen, rules), truths), seconds)
    print(f"{name:16}size {result.size:<4}{result.accuracy:.3f}{seconds:7.1f} s", flush=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(FAMILIES), help=", ".join(FAMILIES))
    parser.add_argument("--each", type=int, default=10, help="tasks of each family")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", default="60", help="seconds for one task")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the tasks and the rules")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        args.keep = args.keep or Path(scratch)
        tasks = [(family, number) for family in args.families for number in range(args.each)]
        results = list(pool.map(lambda task: run(*task, args), tasks))
    for family in (*args.families, ""):
        own = [each for each in results if each.name.startswith(family)]
        right, seconds = sum(each.accuracy >= 0.99 for each in own), median(each.seconds for each in own)
        print(f"{family or 'all':12}{right} of {len(own)} right, median {seconds:.1f} s")


if __name__ == "__main__":
    main()
