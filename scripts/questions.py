"""Measure how much questions teach, beside more random examples.

    python scripts/questions.py FOLDER [PATTERN ...] [--seed N] [--limit SECONDS]

FOLDER has a folder for each task, with bk.pl, exs.pl, test.pl and the true program in test_answer.pl; a
test_bk.pl is used for testing if there is one. Each task is cut to four examples of each sign. One curve then
adds the answers that the true program gives to `oracle=`, and the other adds examples drawn from the rest of
exs.pl, the two signs in turn. The last point of the first curve is the theory that asking gave. Each other
is a plain run on those examples. Prolog runs each theory's text on test.pl.
"""

import argparse
import random
import statistics
import time
from fnmatch import fnmatch
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
from benchmark import accuracy_on_test

import ilp
from ilp.engine.client import PROVED
from ilp.logic.rows import Rows

EACH_SIGN = 4
COUNTS = {"start": (0,), "ask": (5, 10, 15), "random": (5, 10, 15, 30)}


def curves(folder: Path, seed: int, limit: float, points: list[tuple[str, int]]) -> tuple[list[float], int]:
    """The accuracy at each point, which is a curve and a number of further examples; and the answers."""
    whole = ilp.load(folder / "bk.pl", folder / "exs.pl")
    with whole.background as background:
        rng = random.Random(f"{seed} {folder.name}")
        pos, neg = (rng.sample(list(rows), len(rows)) for rows in (whole.pos, whole.neg))
        start = whole.replace(pos=pos[:EACH_SIGN], neg=neg[:EACH_SIGN])
        in_turn = zip_longest(
            ([row, True] for row in pos[EACH_SIGN:]), ([row, False] for row in neg[EACH_SIGN:])
        )
        drawn = list(filter(None, chain.from_iterable(in_turn)))
        answer = (folder / "test_answer.pl").read_text("utf-8")

        def oracle(goal: str) -> bool:
            row = Rows.of([background.engine.read_term(goal).args], whole.target.arity, background.symbols)
            return bool(np.all(background.engine.prove(answer, whole.target, row.ids) == PROVED))

        known: dict[object, float] = {}

        def accuracy(more: list) -> float:
            if (key := repr(more)) not in known:
                signs = ([row for row, holds in more if holds is sign] for sign in (True, False))
                theory = ilp.learn(start.with_examples(*signs), time_limit=limit)
                known[key] = accuracy_on_test(folder, str(theory))
            return known[key]

        more = {"start": [], "ask": [], "random": drawn}
        if any(curve == "ask" for curve, _ in points):
            theory = ilp.learn(start, oracle=oracle, questions=max(COUNTS["ask"]), time_limit=limit)
            more["ask"] = [[each.goal.args, each.holds] for each in theory.answers]
            known[repr(more["ask"])] = accuracy_on_test(folder, str(theory))
        return [accuracy(more[curve][:count]) for curve, count in points], len(more["ask"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=60, help="seconds for each search")
    parser.add_argument(
        "--only", choices=COUNTS, action="append", help="the curves to measure (default: all)"
    )
    parser.add_argument("--ends", action="store_true", help="measure only the last point of each curve")
    args = parser.parse_args()
    points = [(curve, count) for curve in args.only or COUNTS for count in COUNTS[curve][-args.ends :]]
    print(f"{'task':32}" + "".join(f"{f'{curve[:4]} {n}':>8}" for curve, n in points) + "   asked  seconds")
    results = []
    for folder in sorted(path.parent for path in args.folder.glob("*/test_answer.pl")):
        if any(fnmatch(folder.name, pattern) for pattern in args.patterns):
            started = time.monotonic()
            accuracies, asked = curves(folder, args.seed, args.limit, points)
            results.append(accuracies)
            figures = "".join(f"{each:8.3f}" for each in accuracies)
            print(f"{folder.name:32}{figures}{asked:8}{time.monotonic() - started:9.0f}", flush=True)
    columns = list(zip(*results, strict=True))
    print(f"{f'mean of {len(results)}':32}" + "".join(f"{statistics.mean(each):8.3f}" for each in columns))
    print(f"{'at least 0.99':32}" + "".join(f"{sum(x >= 0.99 for x in each):8}" for each in columns))


if __name__ == "__main__":
    main()
