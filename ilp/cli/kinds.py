"""What the rules are about: named targets, or a whole graph. A command chooses once, and asks no more."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ilp.cli.examining import sources_of
from ilp.errors import InputError

if TYPE_CHECKING:
    from ilp.explanation.proofs import Explanation
    from ilp.program.theory import Theory
    from ilp.report.progress import Console
    from ilp.task.task import Task
ALL = "all"


class Output(NamedTuple):
    text: str | Iterable[str]
    """For the output file, or standard output. It may come in pieces."""
    notes: list[str]
    """For standard error."""


class Learned(NamedTuple):
    text: str
    """Empty if there are no rules."""
    summary: list[str]
    tasks: Sequence[Task]
    theory: Theory | None = None
    """That of a single target, of which a report or a tree can be drawn."""


class Scores(Protocol):
    def as_dict(self) -> dict[str, Any]: ...


class Kind(Protocol):
    """A module with these functions."""

    def learn(self, args: argparse.Namespace, console: Console, stack: ExitStack) -> Learned:
        """The backgrounds that it opens are left open, on the `stack`."""

    def test(self, args: argparse.Namespace) -> Scores: ...

    def predict(self, args: argparse.Namespace) -> Output: ...

    def explain(self, args: argparse.Namespace) -> Explanation: ...


def kind_to_learn(args: argparse.Namespace) -> Kind:
    return _kind(_wants_all(args))


def kind_of_rules(args: argparse.Namespace) -> Kind:
    from ilp.program.reading import is_for_graph

    sources_of(args)
    is_learned_for_graph = is_for_graph(args.rules)
    if is_learned_for_graph and set(args.targets) - {ALL}:
        raise InputError("these rules are for a whole graph: leave out --target", args.rules)
    return _kind(is_learned_for_graph or _wants_all(args))


def _kind(is_graph: bool) -> Kind:
    kind: Kind = import_module("ilp.cli.whole_graph" if is_graph else "ilp.cli.named_targets")
    return kind


def _wants_all(args: argparse.Namespace) -> bool:
    """Outside graphs, `all` is a name like any other. In one, `all/2` names the relation."""
    if ALL not in args.targets:
        return False
    from ilp.formats.detect import detect
    from ilp.formats.graphs import is_graph

    if not is_graph(detect(args.inputs, args.targets)):
        return False
    if set(args.targets) != {ALL}:
        raise InputError("--target all takes every relation, so it stands alone")
    return True
