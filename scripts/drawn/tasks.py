"""A drawn task, and its examples as its true program labels them."""

import random
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Drawn(NamedTuple):
    """The target is `f`. A function's last argument is its output."""

    background: str
    answer: str
    """The true program. It may call the background and Prolog's libraries."""
    size: int
    """Its steps, tests and heads."""
    cases: Sequence[str]
    """The arguments of each goal that may be an example; for a function, all but the output."""
    examples: int
    """Of each sign, to learn from."""
    near_miss: Callable[[str, random.Random], str] | None = None
    """For a function, it makes a wrong output from a right one."""
    unseen: "Drawn | None" = None
    """Another world to test on. Without it, the cases that are no examples serve."""


def swipl(program: str, goal: str) -> list[str]:
    """The lines that a goal prints, in a fresh process."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "task.pl")).write_text(
            f":- style_check(-discontiguous).\n{program}", encoding="utf-8"
        )
        command = ["swipl", "-q", "-g", goal, "-t", "halt", str(file)]
        return subprocess.run(
            command, capture_output=True, text=True, stdin=subprocess.DEVNULL
        ).stdout.splitlines()


def answers(task: Drawn, rules: str) -> list[str]:
    """For each case: a function's distinct outputs as a list, `true` or `false`, or `stuck`."""
    cases = "".join(
        f"case(f({each}{',X' if task.near_miss else ''}),{'X' if task.near_miss else '_'}).\n"
        for each in task.cases
    )
    run = "findall(X,G,All), list_to_set(All,R)" if task.near_miss else "(G -> R = true ; R = false)"
    bounded = (
        f"catch(call_with_inference_limit(({run}),2000000,Limit),_,fail), Limit \\== inference_limit_exceeded"
    )
    goal = f"forall(case(G,X), (({bounded} -> writeq(R) ; write(stuck)), nl))"
    return swipl(f"{task.background}\n{rules}\n{cases}", goal)
