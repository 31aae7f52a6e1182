"""Time ilp beside other learners, as whole processes, and score each one's rules on unseen examples.

    python scripts/benchmark.py TASKS RESULTS \\
        --learner 'ilp=ilp learn {task} -o {out} --time-limit {limit}' \\
        --learner 'popper=run-popper {task} {out} {limit}'

TASKS has a folder for each task: its training files, test.pl, and test_bk.pl or bk.pl to test beside.
A learner sees only the training files, as {task} (the stem, for an Aleph task), and writes Prolog to
{out}. RESULTS gets NAME.tsv for each learner. The report compares the first name with all others there,
so `--learner ilp` with no command only reports.
"""

import argparse
import csv
import os
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import astuple, dataclass, fields
from fnmatch import fnmatch
from pathlib import Path
from statistics import geometric_mean, mean

SCORER = Path(__file__).with_name("score.pl")
GRACE = 30
"""Seconds past the limit after which a learner is killed."""
LEVEL = 0.01
SLOW = 5


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_mb: float
    accuracy: float
    literals: float
    stuck: float


def run(command: str, task: Path, limit: float, rules: Path) -> Result:
    rules.write_text("")
    with tempfile.TemporaryDirectory() as scratch, rules.with_suffix(".log").open("w") as log:
        training = Path(scratch, task.name)
        training.mkdir()
        for file in task.iterdir():
            if not file.name.startswith("test"):
                (training / file.name).symlink_to(file)
        given = training / "train" if (training / "train.b").exists() else training
        words = [word.format(task=given, out=rules, limit=f"{limit:g}") for word in shlex.split(command)]
        start = time.monotonic()
        child = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0)
        deadline = threading.Timer(limit + GRACE, os.killpg, (child.pid, signal.SIGKILL))
        deadline.start()
        usage = os.wait4(child.pid, 0)[2]
        seconds = time.monotonic() - start
        deadline.cancel()
    return Result(round(seconds, 2), usage.ru_maxrss // 1024, *score(task, rules))


def score(task: Path, rules: Path) -> tuple[float, ...]:
    background = task / ("test_bk.pl" if (task / "test_bk.pl").exists() else "bk.pl")
    command = ["swipl", str(SCORER), "--", str(background), str(rules), str(task / "test.pl")]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return tuple(map(float, done.stdout.splitlines()[-1].split()))


def accuracy_on_test(task: Path, rules: str) -> float:
    """That of some Prolog text."""
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, "rules.pl")).write_text(rules, "utf-8")
        return score(task, file)[0]


def measure(name: str, command: str, tasks: list[Path], limit: float, folder: Path) -> None:
    (folder / name).mkdir(parents=True, exist_ok=True)
    with (folder / f"{name}.tsv").open("w", buffering=1) as file:
        print("task", *(field.name for field in fields(Result)), sep="\t", file=file)
        for task in tasks:
            result = run(command, task, limit, folder / name / f"{task.name}.pl")
            print(task.name, *astuple(result), sep="\t", file=file)
            print(f"{name} {task.name:32} {result.accuracy:.3f} {result.seconds:7.2f} s", flush=True)


def read(path: Path) -> dict[str, Result]:
    with path.open() as file:
        return {task: Result(*map(float, rest)) for task, *rest in list(csv.reader(file, delimiter="\t"))[1:]}


def compare(ours: dict[str, Result], name: str, theirs: dict[str, Result]) -> None:
    pairs = {task: (ours[task], theirs[task]) for task in ours if task in theirs}
    if not pairs:
        return
    level = {task: (a, b) for task, (a, b) in pairs.items() if a.accuracy >= b.accuracy - LEVEL}
    ratios = [b.seconds / a.seconds for a, b in level.values() if b.seconds >= SLOW]
    slower = [task for task, (a, b) in level.items() if a.seconds > b.seconds]
    exact = [(a.literals, b.literals) for a, b in pairs.values() if a.accuracy == b.accuracy == 1]
    accuracies = [mean(each.accuracy for each in side) for side in zip(*pairs.values(), strict=True)]
    print(f"\nBeside {name}, on {len(pairs)} tasks")
    print("  mean balanced accuracy: {:.3f} against {:.3f}".format(*accuracies))
    print(f"  seconds in all: {sum(a.seconds for a, _ in pairs.values()):.0f} against", end=" ")
    print(f"{sum(b.seconds for _, b in pairs.values()):.0f}")
    print(f"  less accurate on: {', '.join(sorted(pairs.keys() - level.keys())) or 'none'}")
    print(f"  level but slower on: {', '.join(slower) or 'none'}")
    if ratios:
        print(
            f"  {geometric_mean(ratios):.1f} times as fast on {len(ratios)} level tasks of {SLOW} s or more"
        )
    if exact:
        print(
            "  literals where both are exact: {:.0f} against {:.0f}".format(
                *map(sum, zip(*exact, strict=True))
            )
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--learner", action="append", required=True, metavar="NAME[=COMMAND]")
    parser.add_argument("--only", nargs="+", default=["*"], metavar="PATTERN")
    parser.add_argument("--limit", type=float, default=60, help="seconds for one task")
    args = parser.parse_args()
    tasks = [t for t in sorted(args.tasks.resolve().iterdir()) if any(fnmatch(t.name, p) for p in args.only)]
    learners = [each.partition("=") for each in args.learner]
    for name, _, command in learners:
        if command:
            measure(name, command, tasks, args.limit, args.results.resolve())
    results = {path.stem: read(path) for path in sorted(args.results.glob("*.tsv"))}
    ours = results.pop(learners[0][0])
    print(f"\nOn {len(ours)} tasks: mean balanced accuracy {mean(r.accuracy for r in ours.values()):.3f}")
    print(f"  {sum(r.accuracy >= 0.99 for r in ours.values())} at 0.99 or more")
    print(f"  {sum(r.stuck > 0 for r in ours.values())} with a goal that loops or throws")
    for name, theirs in results.items():
        compare(ours, name, theirs)


if __name__ == "__main__":
    main()
