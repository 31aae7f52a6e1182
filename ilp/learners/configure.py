"""From a user's keywords to `Options`. Each is honoured by the chosen learner or refused."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ilp.errors import InputError
from ilp.learners.options import Options
from ilp.learners.registry import LEARNERS, LIMITS, SEARCH
from ilp.logic.clauses import Clause
from ilp.logic.terms import Predicate
from ilp.task.bias import Limits
from ilp.task.task import Task

_DEFAULTS = {"search": "auto", "coverage": "auto", "negation": True, "recursion": True}


def configure(task: Task, learner: str, seed: int, keywords: Mapping[str, Any]) -> Options:
    if learner not in LEARNERS:
        raise InputError(f"unknown learner {learner!r}: choose from {', '.join(LEARNERS)}")
    given = {k: v for k, v in keywords.items() if v is not None and v != _DEFAULTS.get(k)}
    settings = {setting.name for setting in LEARNERS[learner].settings}
    for name in given.keys() - LEARNERS[learner].honours - settings:
        raise InputError(f"the {learner} learner has no option {name}")
    search = {name: value for name, value in given.items() if name in SEARCH}
    for name in search.keys() & {"use", "exclude"}:
        search[name] = _predicates(task, search[name])
    if "start" in search:
        search["start"] = _clauses(task, search["start"])
    limits = Limits(**{name: value for name, value in given.items() if name in LIMITS})
    return Options(seed, limits=limits, settings={k: v for k, v in given.items() if k in settings}, **search)


def _predicates(task: Task, names: Iterable[str | Predicate]) -> frozenset[Predicate]:
    wanted = {str(name) for name in names}
    return frozenset(p for p in task.background.predicates() if {p.name, str(p)} & wanted)


def _clauses(task: Task, rules: str | Path) -> tuple[Clause, ...]:
    engine = task.background.engine
    return tuple(engine.read_clauses(rules) if isinstance(rules, Path) else engine.parse(rules))
