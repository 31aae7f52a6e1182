"""Learn every relation of some knowledge graphs, and report how their test files rank, and the time taken.

Times are those of the whole `ilp learn` and `ilp test` processes. The measures are those of `ilp test`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ilp.phrases import figure

COLUMNS = ("Graph", "MRR", "Hits@1", "Hits@10", "Precision", "Recall", "Rules", "Learn s", "Test s")
MEASURES = ("mrr", "hits@1", "hits@10", "precision", "recall")


def ilp(*arguments: object) -> tuple[str, str]:
    """What it prints, and the seconds that it takes."""
    started = time.monotonic()
    done = subprocess.run([sys.executable, "-m", "ilp", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout, f"{time.monotonic() - started:.0f}"


def row(graph: Path, options: list[str]) -> list[str]:
    known = [file for name in ("facts.txt", "train.txt") if (file := graph / name).exists()]
    rules, learning = ilp("learn", *known, "--target", "all", *options)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "rules.pl")).write_text(rules, encoding="utf-8")
        printed, testing = ilp("test", file, graph, "--json")
    scores, count = json.loads(printed), rules.count("\n% derives ")
    return [graph.name, *(figure(scores[name]) for name in MEASURES), f"{count:,}", learning, testing]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `ilp learn`.")
    parser.add_argument("folder", type=Path, help="a graph's folder with a test.txt, or a folder of them")
    args, options = parser.parse_known_args()
    graphs = sorted(file.parent for file in args.folder.rglob("test.txt"))
    if not graphs:
        parser.error(f"there is no test.txt under {args.folder}")
    print(f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
    for graph in graphs:
        print(f"| {' | '.join(row(graph, options))} |", flush=True)


if __name__ == "__main__":
    main()
