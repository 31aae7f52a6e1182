"""The command line. A command's module loads only when it is run, so start-up stays short."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from ilp import __version__
from ilp.errors import IlpError, without_password

# Each has a module here with `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "learn": "learn rules from examples and background knowledge",
    "test": "score rules on examples",
    "predict": "list what rules derive, or classify a table",
    "explain": "show why a goal holds or fails",
    "why-not": "say why a rule that you expected was not learned",
    "cv": "cross-validate a learner",
    "bias": "print the types and modes that learning would use, as declarations to edit",
    "schema": "print the keys that join some tables, as SQL to edit",
    "sql": "print a classifier's rules as one SELECT",
    "convert": "write a task for another system",
    "foil6": "stand in for FOIL6, reading its format and flags",
    "swipl": "start the Prolog prompt with learn/1 loaded",
    "doctor": "check that SWI-Prolog and the optional parts work",
}
BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are small, and idle threads spin.
    args = _parse(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as the rules declare, whatever the locale
    try:
        status: int = _command(args.command).run(args)
        sys.stdout.flush()
    except IlpError as error:
        print(f"ilp: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("ilp: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Or Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except OSError as error:
        print(f"ilp: {without_password(str(error))}", file=sys.stderr)
        return BAD_INPUT
    return status


class _DiscreetParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_password(message))


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = _parser(arguments[0] if arguments else None)
    args, rest = parser.parse_known_args(arguments or ["--help"])
    if rest and ("inputs" not in args or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:  # argparse alone takes no inputs after an option
        args.inputs += rest
    args.arguments = arguments[1:]
    return args


def _command(name: str) -> ModuleType:
    return import_module(f"ilp.cli.{name.replace('-', '_')}")


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = _DiscreetParser(prog="ilp", description="Learn Prolog rules from examples.")
    parser.add_argument("--version", action="version", version=f"ilp {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if name == chosen:
            _command(name).add_arguments(command)
            _add_opposites(command)
    return parser


def _add_opposites(parser: argparse.ArgumentParser) -> None:
    """Let each switch be set to its default too, as `--invention` and `--no-trace` do, unlisted."""
    for action in list(parser._actions):
        if action.nargs == 0 and isinstance(action.const, bool):
            name = action.option_strings[-1].removeprefix("--")
            opposite = name.removeprefix("no-") if name.startswith("no-") else f"no-{name}"
            settings = {"dest": action.dest, "const": action.default, "default": action.default}
            parser.add_argument(f"--{opposite}", action="store_const", help=argparse.SUPPRESS, **settings)
