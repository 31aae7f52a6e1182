"""Popper's tasks: Prolog background and examples, with a bias written in ASP."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ilp.errors import InputError
from ilp.formats.detect import Sources
from ilp.formats.prolog import load_prolog
from ilp.formats.text import MAX_NESTING, library, read_text
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.bias import Bias, Limits, Marker, Mode
from ilp.task.task import Task

_Value: TypeAlias = "str | tuple[_Value, ...]"
_MARKERS: dict[_Value, Marker] = {"in": "+", "out": "-"}
_DECLARATIONS = {"head_pred": 2, "body_pred": 2, "type": 2, "direction": 2, "enable_recursion": 0}
_DECLARATIONS |= {"max_body": 1, "max_vars": 1, "max_clauses": 1}
_WITHOUT_MEANING = ("enable_pi", "bad_body", "functional", "irreflexive")
_ONE_VARIABLE = re.compile(
    r":-(?:clause\(\w+\)[,;])?#count\{\w+:(?:clause_var\(\w+,\w+\),)?var_type\(\w+,\w+,([a-z]\w*)\)\}(?:!=|>)1"
)
_COMMENT = re.compile(r"%\*.*?\*%|%[^\n]*", re.S)
_STATEMENT = re.compile(r"\S.*?(?<!\.)\.(?!\.)", re.S)


class _Declared(NamedTuple):
    facts: Mapping[str, list[tuple[_Value, ...]]]
    keys: frozenset[str]
    unused: tuple[str, ...]


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    wanted: Sequence[str | None] = targets or [None]
    if not sources.files:
        return [load_prolog(sources.programs, target) for target in wanted]
    if not sources.programs or len(sources.files) > 1:
        raise InputError("a Popper task is one bias file with its bk.pl and exs.pl", sources.files[-1])
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:  # clingo loads and grounds while Prolog does
        grounding = pool.submit(_ground, sources.files[0])
        tasks = [load_prolog(sources.programs, target) for target in wanted]
    return [_with_bias(task, grounding.result(), sources.files[0]) for task in tasks]


def _ground(path: Path) -> _Declared:
    """Constraints speak of Popper's own search, so they are set aside before grounding."""
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), read_text(path))
    _check_nesting(text, path)
    keys, lines, kept, done = set(), [], [], 0
    for statement in _STATEMENT.finditer(text):
        if statement[0].startswith(":-"):
            if key := _ONE_VARIABLE.fullmatch("".join(statement[0].split())[:-1]):
                keys.add(key[1])
            else:
                line = text.count("\n", 0, statement.start()) + 1
                lines.append(line)
            kept += [text[done : statement.start()], "\n" * statement[0].count("\n")]
            done = statement.end()
    program = "".join(kept) + text[done:]
    facts = _facts(program, path)
    unused = [f"the constraints on lines {listing(lines)}"] if lines else []
    unused += [name for name in _WITHOUT_MEANING if re.search(rf"^\s*{name}\b", program, re.M)]
    return _Declared(facts, frozenset(keys), tuple(unused))


def _check_nesting(text: str, path: Path) -> None:
    depth = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        if depth > MAX_NESTING:
            raise InputError(f"terms are nested deeper than the limit of {MAX_NESTING}", path)


def _facts(program: str, path: Path) -> dict[str, list[tuple[_Value, ...]]]:
    if stray := re.search(r"[^\x00-\x7f]", re.sub(r'"[^"\n]*"', "", program)):
        line = program.count("\n", 0, program.index(stray[0])) + 1
        raise InputError(f"ASP allows {stray[0]!r} only in comments and strings", path, line)
    messages: list[str] = []
    control = library("clingo", "popper").Control(
        ["--warn=none"], logger=lambda _, text: messages.append(text)
    )
    try:
        control.add("base", [], program)
        control.ground([("base", [])])
    except RuntimeError as error:
        found = re.match(r"<\w+>:(\d+):[\d:-]+ error: (.*)", messages[0] if messages else str(error))
        raise InputError(found[2] if found else str(error), path, int(found[1]) if found else None) from None
    atoms = control.symbolic_atoms
    return {
        name: [tuple(map(_value, atom.symbol.arguments)) for atom in atoms.by_signature(name, arity)]
        for name, arity in _DECLARATIONS.items()
    }


def _value(symbol: Any) -> _Value:
    text = str(symbol)
    return tuple(map(_value, symbol.arguments)) if text.startswith("(") else text.strip('"')


def _with_bias(task: Task, declared: _Declared, path: Path) -> Task:
    def number(value: _Value) -> int:
        if not (isinstance(value, str) and value.isdigit()):
            raise InputError(f"{value} stands where a count is expected", path)
        return int(value)

    def limit(name: str) -> int | None:
        return number(declared.facts[name][-1][0]) if declared.facts[name] else None

    body = [Predicate(str(name), number(arity)) for name, arity in declared.facts["body_pred"]]
    body = [predicate for predicate in body if predicate != task.target]
    types, directions = _by_predicate(declared.facts["type"]), _by_predicate(declared.facts["direction"])
    head = _modes(task.target, types, directions)
    bias = Bias(
        head=head[0] if head else None,
        modes=tuple(mode for predicate in body for mode in _modes(predicate, types, directions)),
        predicates=frozenset(body) or None,
        recursion=bool(declared.facts["enable_recursion"]),
        limits=Limits(limit("max_body"), limit("max_vars"), limit("max_clauses")),
        keys=declared.keys,
    )
    notices = list(task.notices)
    if undefined := [predicate for predicate in body if not task.background.defines(predicate)]:
        notices.append(f"Declared but not defined, so not used: {listing(undefined)}.")
    if declared.unused:
        notices.append(f"In {path.name}, these steer only Popper's own search: {listing(declared.unused)}.")
    return task.replace(bias=bias, notices=notices)


_Tuples: TypeAlias = Mapping[Predicate, list[tuple[_Value, ...]]]


def _by_predicate(facts: list[tuple[_Value, ...]]) -> _Tuples:
    found = defaultdict(list)
    for name, value in facts:
        places = value if isinstance(value, tuple) else (value,)  # `(t)` for `(t,)` is a common slip
        found[Predicate(str(name), len(places))].append(places)
    return dict(found)


def _modes(predicate: Predicate, types: _Tuples, directions: _Tuples) -> list[Mode]:
    if predicate not in types and predicate not in directions:
        return []
    unstated = [("",) * predicate.arity]
    return [
        Mode(
            predicate.name,
            tuple(_MARKERS.get(way, "?") for way in ways),
            tuple(str(t) or None for t in names),
        )
        for names in types.get(predicate, unstated)
        for ways in directions.get(predicate, unstated)
    ]
