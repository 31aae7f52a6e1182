"""From a user's keywords to `Options`. Each is honoured by the chosen learner or refused, never ignored."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ilp.api.registry import LEARNERS, LIMITS, SEARCH, TABLES, WITH_THE_USER, Setting
from ilp.errors import InputError
from ilp.formats.names import fold
from ilp.formats.tables.selection import relations_named
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_atom, format_term
from ilp.logic.rows import distinct_ids
from ilp.logic.terms import Predicate, is_finite
from ilp.phrases import flag, quantity
from ilp.program.emit import call_pattern
from ilp.program.theory import Theory
from ilp.search.options import Options
from ilp.task.bias import Limits
from ilp.task.database import Database
from ilp.task.kind import Kind
from ilp.task.large import Drawing
from ilp.task.table import are_classes
from ilp.task.task import Task

_STEERING = {"search": "greedy", "coverage": "prolog", "constants": False}
"""With any of these, a classifier's search knows nothing of weights."""
_SHARED = (
    Setting("search", str, "", ("auto", "greedy")),
    Setting("coverage", str, "", ("auto", "prolog")),
    Setting("negation", bool, ""),
    Setting("recursion", bool, ""),
    Setting("constants", bool, ""),
    Setting("invention", bool, ""),
    Setting("closed_world", bool, ""),
    Setting("balanced", bool, ""),
    Setting("classes", bool, ""),
    Setting("labels_after", float, ""),
    Setting("loss", str, "", ("squared", "absolute")),
    Setting("questions", int, ""),
    Setting("min_precision", float, ""),
    *(Setting(name, int, "") for name in sorted(LIMITS - {"min_precision"})),
)
_KINDS: Mapping[type, tuple[type, str]] = {
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    bool: (bool, "True or False"),
    str: (str, "text"),
}
NOT_FOR_NUMBERS = frozenset(
    {"balanced", "classes", "threshold", "search", "closed_world", "start", "mode", "constants", "coverage"}
    | {"min_precision", "min_positives", "max_negatives"}
)
_CONFLICTS = {
    "oracle": ("revise", "search", "loss", "closed_world"),
    "revise": (
        "start",
        "search",
        "loss",
        "before",
        "balanced",
        "min_precision",
        "min_positives",
        "max_negatives",
    ),
}
_MAY_BE_ZERO = {"max_body", "max_depth", "max_negatives"}


def check_keywords(learner: str, *, time_limit: float, seed: int, **keywords: Any) -> dict[str, Any]:
    """The keywords that ask for something, once each is known to suit the learner. Needs no task."""
    if not isinstance(time_limit, numbers.Real) or not time_limit > 0:
        raise InputError(f"--time-limit must be a number of seconds above 0, not {time_limit!r}")
    if not isinstance(seed, numbers.Integral) or seed < 0:
        raise InputError(f"--seed must be a whole number from 0 up, not {seed!r}")
    if learner not in LEARNERS:
        raise InputError(f"unknown learner {learner!r}: choose from {', '.join(LEARNERS)}")
    settings = {setting.name: setting for setting in (*_SHARED, *LEARNERS[learner].settings)}
    given = {}
    for name, value in keywords.items():
        if value is None or (name in SEARCH | TABLES and value == getattr(Options(), name, ())):
            continue
        if name == "effort":
            given[name] = _effort(value)
            continue
        if name not in _accepted(learner):
            raise InputError(_refusal(learner, name))
        if name in settings:
            _check_value(settings[name], value)
        given[name] = value
    _check_together(given)
    return given


def _check_together(given: Mapping[str, Any]) -> None:
    if "oracle" in given and not callable(given["oracle"]):
        raise InputError(f"oracle must be a function of a goal's text, not {given['oracle']!r}")
    if "questions" in given and "oracle" not in given:
        raise InputError("--questions goes with --ask, or in Python with oracle=")
    for name, others in _CONFLICTS.items():
        if name in given and (unfit := [other for other in others if other in given]):
            raise InputError(f"{_flag(name)} does not go with {_flag(unfit[0])}")


def refuse_with_the_user(keywords: Mapping[str, Any], what: str) -> None:
    """Refuse the options that need a single run on a single target."""
    if unfit := sorted(name for name in WITH_THE_USER if keywords.get(name) is not None):
        raise InputError(f"{_flag(unfit[0])} does not go with {what}")


def _effort(value: object) -> float:
    if value == "max":
        return math.inf
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not float(value) >= 1:
        raise InputError(f"--effort must be a number from 1 up, or max, not {value!r}")
    return float(value)


def drawing_for(keywords: Mapping[str, Any], *, is_for_folds: bool = False) -> Drawing | None:
    """The sample of a large database that suits those options. None if they need all its rows.

    Rare classes are favoured only where weights make up for it. Folds and precision are judged without any.
    """
    if keywords.get("revise") is not None:
        return None
    learner = keywords.get("learner", "foil")
    is_steered = any(keywords.get(name) == value for name, value in _STEERING.items())
    is_weighed = (
        learner == "boost" or (learner == "foil" and not is_steered) or bool(keywords.get("balanced"))
    )
    favours_rare = is_weighed and not is_for_folds and keywords.get("min_precision") is None
    excluded = frozenset(map(fold, _texts(keywords.get("exclude") or ())))
    return Drawing(bool(keywords.get("before")), favours_rare, excluded)


def configure(task: Task, seed: int, given: Mapping[str, Any], learner: str = "foil") -> Options:
    """`given` comes from `check_keywords`."""
    search = {name: value for name, value in given.items() if name in SEARCH | TABLES}
    for name in ("use", "exclude"):
        if name in search:
            search[name] = _predicates(task, name, search[name])
    if task.database:
        _check_read(task.database, given)
    before, timeless = (_texts(search.pop(name, ())) for name in ("before", "timeless"))
    if before and task.table is None:
        raise InputError("--before is for predicting a column of a table: give --target TABLE.COLUMN")
    if timeless and not before:
        raise InputError("--timeless goes with --before")
    labels_after = search.pop("labels_after", None)
    if labels_after is not None and not before:
        raise InputError("--labels-after goes with --before")
    if before:
        from ilp.formats.tables.dating import timeline_of

        narrowed = Options(exclude=search.get("exclude", frozenset())).applied_to(task)
        search["timeline"] = timeline_of(narrowed, before, timeless, labels_after)
    if task.kind is Kind.NUMBERS and "loss" not in _accepted(learner):
        search["classes"] = _takes_classes(task, learner)
    elif "loss" in search or (task.kind is Kind.NUMBERS and "classes" not in search):
        search.setdefault("loss", "squared")
        _check_numbers(task, given)
    if "start" in search:
        search["start"] = _clauses(task, search["start"])
    if "mode" in search:
        search["mode"] = _markers(task, search["mode"])
    limits = Limits(**{name: value for name, value in given.items() if name in LIMITS})
    shared = LIMITS | SEARCH | TABLES | WITH_THE_USER
    settings = {name: value for name, value in given.items() if name not in shared}
    effort = settings.pop("effort", 1)
    return Options(seed, effort=effort, limits=limits, settings=settings, **search)


def _takes_classes(task: Task, learner: str) -> bool:
    """True, unless the label's numbers are no classes for a learner that knows nothing else."""
    assert task.table and task.table.label
    if not are_classes(label := task.table.label):
        raise InputError(
            f"column {label.name} holds {len(label.values):,} different numbers, and the {learner} learner "
            "has no regression: use the default learner or boost, or group them into a few ranges"
        )
    return True


def _check_numbers(task: Task, given: Mapping[str, Any]) -> None:
    """Refuse a regression on what is no number, or with options that are for something else."""
    if unfit := sorted(given.keys() & NOT_FOR_NUMBERS):
        other = "; with --classes, each number is a class" if task.table and "loss" not in given else ""
        raise InputError(f"{_flag(unfit[0])} does not go with predicting a number{other}")
    if task.target.arity < 2 or (task.table is None and task.neg):
        raise InputError("--loss is for positive examples alone, each with some inputs and then a number")
    terms = task.background.symbols.terms
    for number in distinct_ids(task.pos.ids[:, -1]).tolist():
        if not is_finite(terms[number]):
            odd = format_term(terms[number])
            raise InputError(
                f"to predict {task.target.name} as a number, it must hold only numbers, not {odd}"
            )


def _markers(task: Task, mode: object) -> tuple[str, ...]:
    if task.kind.is_of_rows:
        raise InputError("--mode is for a relation; a table's rules always compute the label")
    target = task.target
    found = re.fullmatch(r"\s*(.*?)\s*\(([-+,\s]*)\)\s*", str(mode))
    markers = tuple(each.strip() for each in found[2].split(",")) if found else ()
    is_named = found and found[1] in (target.name, format_atom(target.name))
    if not is_named or len(markers) != target.arity or not set(markers) <= {"+", "-"}:
        example = call_pattern(target, ["+"] * (target.arity - 1) + ["-"])
        raise InputError(
            f"--mode must give + or - for each argument of {target}, as in {example}, not {mode!r}"
        )
    return markers


def _texts(names: object) -> list[str]:
    return list(
        map(str, [names] if isinstance(names, str | Predicate) or not isinstance(names, Iterable) else names)
    )


def _check_read(database: Database, given: Mapping[str, Any]) -> None:
    excluded, used = ({fold(name) for name in _texts(given.get(option, ()))} for option in ("exclude", "use"))
    database.check_read([t for t in database.unread if fold(t) in excluded or (used and fold(t) not in used)])


def with_base_cases(task: Task, learner: str, options: Options) -> tuple[Options, list[str]]:
    """The options with the target's own clauses among the rules to start from, and a notice of that."""
    base = task.base.clauses
    if not base:
        return options, []
    subject = f"the background's {quantity(len(base), 'clause')} for {task.target}"
    if "start" not in LEARNERS[learner].honours:
        raise InputError(
            f"the {learner} learner cannot keep {subject}: use foil, or rename the predicate there"
        )
    start = (*(clause for clause in base if clause not in options.start), *options.start)
    return replace(options, start=start), [f"The rules keep {subject}."]


def _accepted(learner: str) -> frozenset[str]:
    return LEARNERS[learner].honours | {setting.name for setting in LEARNERS[learner].settings}


def _flag(name: str) -> str:
    if name == "oracle":
        return "--ask"
    return flag(f"no_{name}" if name in ("negation", "recursion", "constants", "invention") else name)


def _refusal(learner: str, name: str) -> str:
    if others := [other for other in LEARNERS if name in _accepted(other)]:
        return f"the {learner} learner cannot honour {_flag(name)}; it is for {', '.join(others)}"
    return f"unknown option {name!r}{_suggestion(name, _accepted(learner))}"


def _suggestion(name: str, known: Iterable[str]) -> str:
    near = get_close_matches(name, sorted(known))
    return f"; did you mean {' or '.join(near)}?" if near else ""


def _check_value(setting: Setting, value: Any) -> None:
    kind, wanted = _KINDS[setting.kind]
    fits = isinstance(value, kind)
    if setting.choices:
        fits, wanted = value in setting.choices, " or ".join(setting.choices)
    elif setting.name == "min_precision":
        fits, wanted = fits and 0 <= value <= 1, "a number from 0 to 1"
    elif setting.name == "labels_after":
        fits, wanted = fits and 0 <= value < math.inf, "a number of days from 0 up"
    elif setting.name in LIMITS or setting.name == "questions":
        least = 0 if setting.name in _MAY_BE_ZERO else 1
        fits, wanted = fits and value >= least, f"a whole number from {least} up"
    if not fits:
        raise InputError(f"{_flag(setting.name)} must be {wanted}, not {value!r}")


def _predicates(task: Task, option: str, names: str | Iterable[str | Predicate]) -> frozenset[Predicate]:
    """A bare name stands for every arity. Of tables, it may also be `table` or `table.column`."""
    declared = (mode.predicate for mode in task.bias.modes)
    known = {task.target, *task.background.predicates(), *declared, *(task.bias.predicates or ())}
    found: set[Predicate] = set()
    unread = set(map(fold, task.database.unread if task.database else ()))
    for name in _texts(names):
        matches = {predicate for predicate in known if name in (predicate.name, str(predicate))}
        if task.database:
            matches |= relations_named(task.database, name, with_views=option == "exclude")
        if not matches and fold(name) not in unread:
            tables = task.database.tables.values() if task.database else ()
            columns = (f"{table.name}.{column.name}" for table in tables for column in table.source)
            hint = _suggestion(name, [*map(str, known), *columns])
            raise InputError(f"{_flag(option)} names {name}, which is not in the background{hint}")
        found |= matches
    return frozenset(found)


def _clauses(task: Task, rules: str | Path | Theory | Iterable[Clause]) -> tuple[Clause, ...]:
    """From a file, Prolog text, an earlier theory or clauses."""
    file = rules if isinstance(rules, Path) else None
    if isinstance(rules, Path):
        clauses = tuple(task.background.engine.read_clauses(rules))
    elif isinstance(rules, str):
        clauses = tuple(task.background.engine.parse(rules))
    else:
        clauses = rules.clauses if isinstance(rules, Theory) else tuple(rules)
    defined = {clause.head.predicate for clause in clauses}
    if task.target not in defined:
        raise InputError(f"the rules to start from have no clause for {task.target}", file)
    if clashes := _listed(defined & task.background.predicates().keys() - {task.target}):
        raise InputError(f"the rules to start from redefine the background's {clashes}", file)
    return clauses


def _listed(predicates: Collection[Predicate]) -> str:
    return ", ".join(map(str, sorted(predicates)))
