"""Rules to be examined, learned or hand-written: from a theory, a file or Prolog text."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from ilp.errors import InputError
from ilp.evaluation.measure import emitted_name
from ilp.formats.text import read_text
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT
from ilp.logic.terms import Predicate, Struct, Var
from ilp.phrases import listing
from ilp.program.emit import HEADING, declare_encoding
from ilp.program.theory import Theory
from ilp.task.background import Background
from ilp.task.task import Task

RulesLike: TypeAlias = "Theory | str | os.PathLike[str]"
"""A `str` is Prolog text if it has a bracket or a line break and is no file's name."""

_HEADING = re.compile(f"^{re.escape(HEADING)}(.+)/(\\d+), learned by ilp", re.MULTILINE)
_MODULE = re.compile(r"^:-\s*module\(.*?\]\s*\)\s*\.", re.MULTILINE | re.DOTALL)
_FUNCTION = "% The target was read as a function"


@dataclass(frozen=True)
class Rules:
    text: str
    clauses: tuple[Clause, ...]
    target: Predicate
    """What the text defines, which differs from a task's target where that is a built-in."""
    outputs: tuple[int, ...] | None = None
    """The places that a learned function computes: empty if unknown, None if it is no learned function."""
    file: Path | None = None
    notes: tuple[str, ...] = ()

    @property
    def own(self) -> list[Clause]:
        """The target's clauses. They are numbered from 1 wherever they are shown."""
        return [clause for clause in self.clauses if clause.head.predicate == self.target]


def read_rules(rules: RulesLike, source: Task | Background) -> Rules:
    """With a task, they must define its target. Otherwise their main predicate is the target."""
    if not isinstance(source, Task | Background):
        raise InputError(f"an ilp.Task or an ilp.Background is needed, not a {type(source).__name__}")
    background = source.background if isinstance(source, Task) else source
    whole, file = rules_text(rules)
    try:
        # A module's header would take the rules out of the scratch module that they are run in.
        text = _MODULE.sub(
            lambda header: "\n" * header[0].count("\n"), _less_old_background(whole, background)
        )
        with background.engine.program(text):  # so that a fault in a directive is located too
            clauses = tuple(background.engine.parse(text))
    except InputError as error:
        raise InputError(error.message, file, error.line) from None
    defined = dict.fromkeys(clause.head.predicate for clause in clauses)
    if isinstance(source, Task):
        target = source.target if source.target in defined else emitted_name(source)
    else:
        target = _main_predicate(text, clauses, background, file)
    if target not in defined and not isinstance(rules, Theory):
        found = f"; they define {listing(defined)}" if defined else ""
        raise InputError(f"the rules have no clause for {target}{found}", file)
    outputs: tuple[int, ...] | None = () if _FUNCTION in text else None
    if isinstance(rules, Theory) and outputs is not None:
        outputs = rules.hypothesis.outputs
    hidden = [p for p in defined if p != target and p in background.predicates()]
    notes = [f"The rules' own {listing(hidden)} is used in place of the input's."] if hidden else []
    return Rules(text, clauses, target, outputs, file, tuple(notes))


def rules_text(rules: RulesLike) -> tuple[str, Path | None]:
    if not isinstance(rules, Theory | str | os.PathLike):
        raise InputError(f"rules must be a theory, a file or Prolog text, not a {type(rules).__name__}")
    if isinstance(rules, Theory) or (
        isinstance(rules, str) and re.search(r"[(\n]|:-", rules) and not os.path.isfile(rules)
    ):
        return str(rules), None
    return read_text(file := Path(rules).expanduser()), file


def _less_old_background(text: str, background: Background) -> str:
    """A standalone file's copy of the training data must not stand in for the data that it is run on."""
    heading = _HEADING.search(text)
    if not heading or not text[: heading.start()].strip():
        return text
    rules = text[heading.start() :]
    if all(clause.calls.isdisjoint(background.predicates()) for clause in background.engine.parse(rules)):
        return text
    return declare_encoding(rules)


def _main_predicate(
    text: str, clauses: Sequence[Clause], background: Background, file: Path | None
) -> Predicate:
    """The one in the heading, or else the first that no other calls."""
    if heading := _HEADING.search(text):
        return Predicate(str(background.engine.read_term(heading[1])), int(heading[2]))
    if not clauses:
        raise InputError("there are no rules here", file)
    called = {goal for clause in clauses for goal in sorted(clause.calls) if goal != clause.head.predicate}
    best = min(clauses, key=lambda clause: (clause.head.predicate in called, not clause.body))
    return best.head.predicate


def plumbing(clauses: Sequence[Clause]) -> set[Clause]:
    """The clauses that only list the values of an unbound argument, and say nothing of the target."""
    first = {clause: clause.body[0].predicate for clause in clauses if clause.body}
    listers = {clause.head.predicate for clause, goal in first.items() if goal == ("nonvar", 1)}
    return {
        clause for clause, goal in first.items() if goal == ("var", 1) or clause.head.predicate in listers
    }


def answer_in_head(clause: Clause) -> Clause:
    """`p(X,Y) :- q(X), !, Y = a` as `p(X,a) :- q(X), !`: the same, when asked for its output."""
    match clause.body:
        case (*rest, Struct("=", (Var() as output, value))) if rest[-1:] == [CUT]:
            return Clause(clause.head, tuple(rest)).substitute({output: value})
    return clause


def check_calls(rules: Rules, background: Background) -> None:
    """Refuse rules that would only throw, or that could read the answers from the background."""
    defined = {rules.target, *(clause.head.predicate for clause in rules.clauses)}
    outside = [
        p for p in dict.fromkeys(p for c in rules.clauses for p in sorted(c.calls)) if p not in defined
    ]
    known = background.predicates()
    directives = "".join(re.findall(r"^:-.*", rules.text, re.MULTILINE))
    if not re.search("dynamic|use_module|consult|ensure_loaded|include|\\[", directives) and (
        missing := [predicate for predicate in outside if not background.defines(predicate)]
    ):
        raise InputError(f"the rules call {listing(missing)}, which no input defines", rules.file)
    answers = {rules.target} & known.keys() | {Predicate("pos", 1), Predicate("neg", 1)} - known.keys()
    if leaks := [p for p in outside if p in answers or (p in known and known[p].calls & answers)]:
        raise InputError(f"the rules call {listing(leaks)}, which reads the examples themselves", rules.file)
