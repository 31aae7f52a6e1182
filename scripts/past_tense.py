"""Learn the English past tense from random verbs, and test it on the others in plain swipl.

    python scripts/past_tense.py WORDS.tsv [--learner foidl bufoidl] [--train 500] [--splits 5]

WORDS.tsv has a heading line, then a verb and its past tense on each line. The only background is split/3.
"""

import argparse
import csv
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ilp.logic.printer import format_term

HERE = Path(__file__).resolve().parent
SPLIT = HERE.parent / "kb" / "verbs" / "split.pl"
Verbs = list[list[str]]


def examples(verbs: Verbs) -> str:
    return "".join(f"pos(past({format_term(tuple(a))},{format_term(tuple(b))})).\n" for a, b in verbs)


def trial(train: Verbs, test: Verbs, learner: str, seed: int) -> tuple[float, float, int]:
    """Accuracy on `test`, seconds spent learning, and clauses learned."""
    with tempfile.TemporaryDirectory() as folder:
        seen, unseen, rules = (Path(folder, name) for name in ("train.pl", "test.pl", "rules.pl"))
        seen.write_text(":- modeh(1, past(+word, -word)).\n" + examples(train), "utf-8")
        unseen.write_text(":- encoding(utf8).\n" + examples(test), "utf-8")
        start = time.monotonic()
        learn = [sys.executable, "-m", "ilp", "learn", SPLIT, seen, "--learner", learner, "-o", rules]
        output([*learn, "--seed", seed])
        seconds = time.monotonic() - start
        judge = ["swipl", "-q", "-g", "judge", "-t", "halt", HERE / "past_tense.pl", SPLIT, rules, unseen]
        right, clauses = map(int, output(judge).split())
    return right / len(test), seconds, clauses


def output(command: list[object]) -> str:
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", type=argparse.FileType(encoding="utf-8-sig"))
    parser.add_argument("--learner", nargs="+", default=["foidl", "bufoidl"])
    parser.add_argument("--train", type=int, default=500, help="verbs to learn from")
    parser.add_argument("--splits", type=int, default=5)
    args = parser.parse_args()
    verbs = [row for row in csv.reader(args.words, delimiter="\t") if row][1:]
    if len(verbs) <= args.train or any(len(row) != 2 for row in verbs):
        parser.error(f"the list needs more than {args.train} lines, each of two words with a tab between")
    for learner in args.learner:
        accuracies = []
        for seed in range(args.splits):
            shuffled = random.Random(seed).sample(verbs, len(verbs))
            accuracy, seconds, clauses = trial(shuffled[: args.train], shuffled[args.train :], learner, seed)
            accuracies.append(accuracy)
            print(f"{learner} split {seed}: {accuracy:.1%} in {seconds:.1f} s, {clauses} clauses", flush=True)
        print(f"{learner} mean: {statistics.mean(accuracies):.1%}")


if __name__ == "__main__":
    main()
