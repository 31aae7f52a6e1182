"""The arguments that several commands share."""

import argparse
from pathlib import Path
from typing import Any

from ilp.api.registry import LEARNERS, LIMITS, SEARCH, TABLES
from ilp.phrases import flag

_SETTINGS = {setting.name: setting for learner in LEARNERS.values() for setting in learner.settings}


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """`args.inputs` and `args.targets`, a list, for `load_all`."""
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="Prolog files, tables, a database or its URL, or a task in another format",
    )
    parser.add_argument(
        "--target",
        dest="targets",
        action="append",
        default=[],
        metavar="NAME/ARITY|[TABLE.]COLUMN",
        help="the relation or column to learn (default: that of the examples)",
    )


def add_learning(parser: argparse.ArgumentParser) -> None:
    """The options that `learning_keywords` turns into keywords of `ilp.learn`."""
    add = parser.add_argument_group("learning").add_argument
    add("--learner", choices=LEARNERS, default="foil", help="default: foil")
    add("--time-limit", type=float, default=600, metavar="SECONDS", help="for the search (default: 600)")
    add("--effort", type=_effort, metavar="N|max", help="N times the usual work, or until the time limit")
    add("--seed", type=int, default=0, metavar="N", help="for sampling and ties (default: 0)")
    add("--search", choices=("auto", "greedy"), help="greedy is textbook FOIL")
    add("--coverage", choices=("auto", "prolog"), help="prolog counts every candidate by query")
    add("--closed-world", action="store_true", default=None, help="the positives are complete, not a sample")
    add("--balanced", action="store_true", default=None, help="each class counts the same, however rare")
    add("--loss", choices=("squared", "absolute"), help="predict a number: its mean (default) or its median")
    add("--classes", action="store_true", default=None, help="the target's numbers are classes, not amounts")
    add(
        "--before",
        type=_names,
        action="extend",
        metavar="TABLE.COLUMN",
        help="an example sees only the rows that are dated before its own value in this column",
    )
    add(
        "--timeless",
        type=_names,
        action="extend",
        metavar="TABLE,...",
        help="under --before, these tables, columns or predicates may be read whole",
    )
    add(
        "--labels-after",
        type=float,
        metavar="DAYS",
        help="under --before, a row's label is known so long after its date, and later examples may read it",
    )
    add("--start", type=Path, metavar="RULES", help="keep these rules and learn the rest")
    add("--mode", metavar="NAME(+,-)", help="the arguments that the rules are given (+) and compute (-)")
    _add_limits(parser)
    _add_settings(parser)


def add_working_together(parser: argparse.ArgumentParser) -> None:
    """The options of `ilp learn` alone, with which the user takes part."""
    add = parser.add_argument_group("asking and mending").add_argument
    add("--ask", action="store_true", help="ask about the cases that would decide between rival rules")
    add("--questions", type=int, metavar="N", help="the most that --ask puts (default: 20)")
    add("--answers", type=Path, metavar="FILE", help="a new file for them (default: TARGET_answers.pl)")
    add("--revise", type=Path, metavar="RULES", help="change these rules as little as the examples demand")


def learning_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """Keywords for `ilp.learn`. They pickle."""
    names = ("learner", "time_limit", "effort", "seed", *sorted(LIMITS | SEARCH | TABLES), *_SETTINGS)
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _effort(text: str) -> float | str:
    """A number, or else the text, which the API takes or refuses."""
    try:
        return float(text)
    except ValueError:
        return text


def _add_limits(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("limits on the rules").add_argument
    add("--max-body", type=int, metavar="N", help="literals in a clause's body")
    add("--max-vars", type=int, metavar="N", help="variables in a clause")
    add("--max-clauses", type=int, metavar="N", help="clauses in all")
    add("--max-depth", type=int, metavar="N", help="literals between a variable and the head")
    add("--min-precision", type=float, metavar="P", help="of each clause, from 0 to 1")
    add("--min-positives", type=int, metavar="N", help="that each clause must cover")
    add("--max-negatives", type=int, metavar="N", help="that each clause may cover")
    for option, purpose in (
        ("--use", "use only these predicates, tables or columns"),
        ("--exclude", "never use these"),
    ):
        add(option, type=_names, action="extend", metavar="NAME[/ARITY],...", help=purpose)
    add("--no-negation", dest="negation", action="store_false", default=None, help="no \\+ and no \\=")
    add("--no-recursion", dest="recursion", action="store_false", default=None, help="no recursive clauses")
    add("--no-invention", dest="invention", action="store_false", default=None, help="no new predicates")
    add(
        "--no-constants",
        dest="constants",
        action="store_false",
        default=None,
        help="no constants or thresholds",
    )


def _add_settings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("settings of single learners").add_argument
    for name, setting in _SETTINGS.items():
        owners = [key for key, learner in LEARNERS.items() if any(s.name == name for s in learner.settings)]
        purpose = f"{', '.join(owners)}: {setting.help}"
        if setting.kind is bool:
            add(flag(name), action=argparse.BooleanOptionalAction, help=purpose)
        elif setting.choices:
            add(flag(name), choices=setting.choices, help=purpose)
        else:
            add(flag(name), type=setting.kind, metavar="N", help=purpose)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
