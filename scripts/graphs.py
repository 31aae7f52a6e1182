"""Learn every relation of some knowledge graphs, and report time, precision and recall on their test files.

A prediction is a fact that the rules derive from the known facts and that is not one of them.
Precision is the share of predictions that are in test.txt, and recall the share of test.txt predicted.
Time is that of the whole `ilp learn` process, which includes scoring the test file once.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ilp.evaluation.layout import figure

COLUMNS = ("Graph", "Rules", "Wall s", "CPU s", "Test facts", "Predictions", "Right", "Precision", "Recall")


def ilp(*arguments: object) -> str:
    done = subprocess.run([sys.executable, "-m", "ilp", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(graph: Path, options: list[str]) -> list[str]:
    started, used = time.monotonic(), cpu_seconds()
    rules = ilp("learn", graph, "--target", "all", *options)
    times = [f"{time.monotonic() - started:.1f}", f"{cpu_seconds() - used:.1f}"]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "rules.pl")).write_text(rules, encoding="utf-8")
        scores = json.loads(ilp("test", file, graph, "--json"))
    counts = [f"{scores[name]:,}" for name in ("test", "predicted", "right")]
    measures = [figure(scores[name]) for name in ("precision", "recall")]
    return [graph.name, str(rules.count("\n% derives ")), *times, *counts, *measures]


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
