"""Measure how many seeded slips `revise=` mends.

    python scripts/revisions.py FOLDER ... [--only PATTERN] [--seed N]

A FOLDER is like kb/, with .expected files, or has a folder for each task with bk.pl, exs.pl, test.pl and the
true program in test_answer.pl. Each program that fits its examples gets one slip that they show. It counts
as mended if at most two changes make it fit again, and plain swipl then finds it as right as the true one:
as accurate on test.pl, or with the same answers to the queries of the .expected file.
"""

import argparse
import random
import re
import shlex
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmark import accuracy_on_test
from slips import Slips

import ilp
from ilp.logic.printer import format_clause
from ilp.task.inference import infer_language
from ilp.task.task import Task

MOST_CHANGES = 2


class Known(NamedTuple):
    name: str
    load: Callable[[], Task]
    rules: str
    behaviour: Callable[[Task, str], object]
    """What plain swipl finds of some rules, beyond the examples."""


def known_programs(folder: Path) -> Iterator[Known]:
    for answer in sorted(folder.glob("*/test_answer.pl")):
        home = answer.parent
        load = partial(ilp.load, home / "bk.pl", home / "exs.pl")
        yield Known(
            home.name,
            load,
            answer.read_text("utf-8"),
            lambda _, text, home=home: accuracy_on_test(home, text),
        )
    for expected in sorted(folder.glob("*/*.expected")):
        rules = expected.read_text("utf-8")
        command = shlex.split(re.findall(r"^% ilp learn (.*)", rules, re.MULTILINE)[0])
        inputs = [expected.parent / word for word in " ".join(command).split("--")[0].split()]
        target = command[command.index("--target") + 1] if "--target" in command else None
        if "--before" not in command:
            queries = re.findall(r"^% \?- (.*)\.$", rules, re.MULTILINE)
            name = f"{expected.parent.name}/{expected.stem}"
            yield Known(name, partial(ilp.load, *inputs, target=target), rules, partial(answers, queries))


def answers(queries: list[str], task: Task, rules: str) -> str:
    """The sorted answers to each query, or else to the target with nothing bound."""
    goals = queries or [f"functor(Goal,'{task.target.name}',{task.target.arity}), call(Goal)"]
    shown = (
        "catch(call_with_inference_limit(setof(G, G, All), 50000000, _), _, fail) -> print(All) ; print(none)"
    )
    main = "".join(f":- G = ({goal}), ({shown}), nl.\n" for goal in goals)
    with tempfile.TemporaryDirectory() as scratch:
        background = task.background_text((), without=[task.target])
        (file := Path(scratch, "all.pl")).write_text(f"{background}\n{rules}\n{main}", "utf-8")
        command = ["swipl", "-q", "-g", "halt", str(file)]
        said = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout
    return re.sub(r"_G?\d+", "_", said)


def errors(task: Task, rules: str) -> int:
    """On the examples. Positives alone with one output each are a function's."""
    is_function = task.neg is None and bool(infer_language(task).head.outputs)
    try:
        return ilp.test(rules, task, function=True if is_function else None, mistakes=0).wrong
    except ilp.InputError:  # They call what is not defined, or join columns that have nothing in common.
        return len(task.pos)


def attempt(known: Known, seed: int, limit: float) -> tuple[str, str, float] | None:
    """The kind of slip, the outcome and the seconds; or None if the examples cannot show a slip."""
    task = known.load()
    with task.background as background:
        engine = background.engine
        if errors(task, known.rules):
            return None
        heading = "".join(
            known.rules[each.start : each.end] + "\n" for each in engine.directives(known.rules)
        )
        for kind, clauses in Slips(
            engine.parse(known.rules), task, random.Random(f"{seed} {known.name}")
        ).drawn():
            slipped = heading + "".join(f"{format_clause(clause)}\n" for clause in clauses)
            if errors(task, slipped):
                started = time.monotonic()
                theory = ilp.learn(task, revise=slipped, time_limit=limit)
                seconds = time.monotonic() - started
                outcome = judged(known, task, theory)
                if outcome != "mended":
                    true = engine.parse(known.rules)
                    print("   true:", *(each for each in true if each not in clauses))
                    print("   slip:", *(each for each in clauses if each not in true))
                    print(*(f"   {change.lines()[0]}\n" for change in theory.changes), end="", sep="")
                return kind, outcome, seconds
    return None


def judged(known: Known, task: Task, theory: ilp.Theory) -> str:
    if errors(task, str(theory)):
        return "still errs"
    if len(theory.changes) > MOST_CHANGES:
        return "too many changes"
    found, true = (known.behaviour(task, rules) for rules in (str(theory), known.rules))
    return "mended" if found == true or (isinstance(true, float) and found > true) else "fits, but differs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--only", action="append", metavar="PATTERN")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=60, help="seconds for one revision")
    args = parser.parse_args()
    results = []
    for known in (each for folder in args.folders for each in known_programs(folder)):
        if any(fnmatch(known.name, pattern) for pattern in args.only or ["*"]):
            result = attempt(known, args.seed, args.limit)
            said = "{:16} {:20} {:5.1f} s".format(*result) if result else "left out"
            print(f"{known.name:32} {said}", flush=True)
            results += [result] if result else []
    for outcome, count in Counter(outcome for _, outcome, _ in results).most_common():
        print(f"{outcome}: {count} of {len(results)}")
    for kind, count in Counter(kind for kind, _, _ in results).most_common():
        print(f"  {kind}: {sum(each[:2] == (kind, 'mended') for each in results)} of {count} mended")
    print(f"median {median(seconds for _, _, seconds in results):.1f} s")


if __name__ == "__main__":
    main()
