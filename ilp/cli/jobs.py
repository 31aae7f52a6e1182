"""Where independent pieces of work run: `--jobs` and `--scheduler`."""

import argparse
from typing import Any


def add_jobs(parser: argparse.ArgumentParser, pieces: str) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--jobs",
        type=job_count,
        default=1,
        metavar="N",
        help=f"processes to run {pieces} in; -1 is one a core",
    )
    add("--scheduler", metavar="ADDRESS", help=f"run {pieces} on this Dask cluster")


def job_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {"jobs": args.jobs, "scheduler": args.scheduler}


def job_count(text: str) -> int:
    if text != "-1" and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"jobs must be 1 or more, or -1 for all cores, not {text}")
    return int(text)
