"""`ilp foil6`: FOIL6's command line. Standard output stays Prolog, so the test summary is a comment."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ilp.errors import InputError

if TYPE_CHECKING:
    from ilp.program.theory import JointTheory
    from ilp.task.task import Task
    from ilp.work.events import Event

_SOURCE = "<stdin>"
_WITHOUT_MEANING = {
    "s": "negatives are sampled as the search needs them, and all are checked",
    "m": "there is no fixed cap on bindings",
    "w": "the search looks ahead instead of counting weak literals",
    "l": "the beam widens by itself",
    "t": "the search keeps a beam instead of checkpoints",
    "f": "the search keeps a beam instead of checkpoints",
    "g": "determinate literals need no threshold",
    "A": "FOIL6 ignores it too",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", action="store_true", help="no negated relations and no \\=")
    add("-N", action="store_true", help="no negated relations")
    add(
        "-v",
        type=int,
        default=1,
        metavar="LEVEL",
        help="0: no list of wrong cases; 2 and up: trace the search",
    )
    add("-V", type=int, metavar="N", help="variables in a clause")
    add("-d", type=int, metavar="N", help="depth of variables")
    add("-a", type=float, metavar="PERCENT", help="least accuracy of a clause")
    for flag in _WITHOUT_MEANING:
        add(f"-{flag}", metavar="X", help="no meaning here")
    add("-u", action="store_true", help="no meaning here")
    add("--time-limit", type=float, default=600, metavar="SECONDS", help="for all targets (default: 600)")
    add("--standalone", action="store_true", help="include the background with the rules")


def run(args: argparse.Namespace) -> int:
    from ilp.api.joint import learn_jointly
    from ilp.api.learning import learn

    for flag, reason in {**_WITHOUT_MEANING, "u": "FOIL6 ignores it too"}.items():
        if getattr(args, flag):
            print(f"-{flag} has no meaning here: {reason}.", file=sys.stderr)
    tasks = _read_tasks(args.N)
    with tasks[0].background:
        program = learn_jointly(tasks, learn, **_keywords(args, tasks))
        sys.stdout.write(str(program))
        for task in tasks:
            sys.stdout.writelines(f"{line}\n" for line in _test_summary(task, program, args.v > 0))
    notes = [note for theory in program.theories.values() for note in theory.notes]
    notes += [
        f"Nothing was learned for {target}." for target, theory in program.theories.items() if not theory
    ]
    for note in dict.fromkeys([*notes, *program.notes]):
        print(note, file=sys.stderr)
    return 0 if program else 1


def _read_tasks(never_negate: bool) -> list[Task]:
    from ilp.formats.foil6 import text_tasks
    from ilp.formats.text import MAX_BYTES, decode

    if sys.stdin.isatty():
        raise InputError("the task comes on standard input: ilp foil6 < task.d")
    if len(data := sys.stdin.buffer.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise InputError(f"is larger than the limit of {MAX_BYTES >> 30} GiB", _SOURCE)
    tasks = text_tasks(decode(data, _SOURCE), _SOURCE)
    if not never_negate:
        return tasks
    return [task.replace(bias=replace(task.bias, partial=frozenset(task.usable()))) for task in tasks]


def _keywords(args: argparse.Namespace, tasks: list[Task]) -> dict[str, Any]:
    if args.a is not None and not 0 <= args.a <= 100:
        raise InputError("-a takes a percentage from 0 to 100")
    return {
        "time_limit": args.time_limit,
        "standalone": args.standalone,
        "negation": not args.n,
        "max_vars": None if args.V is None else max(args.V, *(task.target.arity for task in tasks)),
        "max_depth": args.d,
        "min_precision": None if args.a is None else args.a / 100,
        "trace": args.v > 1,
        "listener": _trace if args.v > 1 else None,
    }


def _trace(event: Event) -> None:
    from ilp.report.trace import trace_lines

    sys.stderr.writelines(f"{line}\n" for line in trace_lines(event))


def _test_summary(task: Task, program: JointTheory, list_cases: bool) -> Iterator[str]:
    """Scored by running the rules. A goal that loops or throws is an error whatever its sign."""
    from ilp.engine.client import FAILED, PROVED
    from ilp.logic.printer import format_atom, format_term

    if task.test is None:
        return
    theory = program.theories.get(task.target)
    yield f"\n% Test relation {format_atom(task.target.name)}"
    errors = 0
    for sign, rows, right in zip("+-", task.test, (PROVED, FAILED), strict=True):
        if theory is None or theory:
            target = task.target if theory is None else theory.target
            wrong = rows.take(task.background.engine.prove(str(program), target, rows.ids) != right)
        else:
            wrong = rows.take(slice(None if sign == "+" else 0))
        errors += len(wrong)
        yield from (f"%     ({sign})\t{','.join(map(format_term, row))}" for row in wrong if list_cases)
    yield f"% Summary: {errors} error{'' if errors == 1 else 's'} in {sum(map(len, task.test))} trials"
