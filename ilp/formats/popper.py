"""Popper's tasks: Prolog background and examples, with a bias written in ASP."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ilp.errors import InputError
from ilp.formats import separate
from ilp.formats.sources import Sources
from ilp.formats.text import MAX_NESTING, library, read_text
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.bias import Bias, Limits, Marker, Mode
from ilp.task.inference.declared import undeclared
from ilp.task.task import Task

_Value: TypeAlias = "str | tuple[_Value, ...]"
_MARKERS: dict[_Value, Marker] = {"in": "+", "out": "-"}
_DECLARATIONS = (
    *("head_pred/2", "body_pred/2", "type/2", "direction/2", "enable_recursion/0", "enable_negation/0"),
    *("enable_pi/0", "max_body/1", "max_vars/1", "max_clauses/1"),
    *("magic_value/2", "magic_value_type/1", "magic_type/1", "magic_value_all/0"),
)
_GROUNDING_SECONDS = 20
_ONE_VARIABLE = re.compile(
    r":-(?:clause\(\w+\)[,;])?#count\{\w+:(?:clause_var\(\w+,\w+\),)?var_type\(\w+,\w+,([a-z]\w*)\)\}(?:!=|>)1"
)
_COMMENT = re.compile(r"%\*.*?\*%|%[^\n]*", re.S)
_STATEMENT = re.compile(r"\S.*?(?<!\.)\.(?!\.)", re.S)


class _BiasFacts(NamedTuple):
    facts: Mapping[str, list[tuple[_Value, ...]]]
    keys: frozenset[str]
    unused: tuple[str, ...]
    is_higher_order: bool


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    if not sources.files:
        return separate.read(sources, targets)
    if not sources.programs or len(sources.files) > 1:
        raise InputError("a Popper task is one bias file with its bk.pl and exs.pl", sources.files[-1])
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:  # clingo loads and grounds while Prolog does
        grounding = pool.submit(_ground, sources.files[0], min(sources.seconds, _GROUNDING_SECONDS))
        tasks = separate.read(sources, targets)
    return [_with_bias(task, grounding.result(), sources.files[0], chosen=bool(targets)) for task in tasks]


def _ground(path: Path, seconds: float) -> _BiasFacts:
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
    atoms = _atoms(program, path, seconds)
    unused = [f"the constraints on lines {listing(lines)}"] if lines else []
    facts = {name.partition("/")[0]: atoms.pop(name, []) for name in _DECLARATIONS}
    is_higher_order = atoms.pop("body_pred/3", None) is not None
    # What the bias's own rules read has had its effect. A rule that needs Popper's atoms derives none.
    heads = re.findall(r"(?:^|\.\s)\s*([a-z]\w*)[^.]*?:-", program, re.M)
    read = set(re.findall(r"[a-z]\w*", " ".join(re.findall(r":-(.*?)(?<!\.)\.(?!\.)", program, re.S))))
    stated = dict.fromkeys([*(name.partition("/")[0] for name in atoms), *heads])
    unused += [name for name in stated if name not in read and name not in facts]
    unused += [name for name in atoms if name.partition("/")[0] in facts]
    return _BiasFacts(facts, frozenset(keys), tuple(unused), is_higher_order)


def _check_nesting(text: str, path: Path) -> None:
    depth = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        if depth > MAX_NESTING:
            raise InputError(f"terms are nested deeper than the limit of {MAX_NESTING}", path)


def _atoms(program: str, path: Path, seconds: float) -> dict[str, list[tuple[_Value, ...]]]:
    if stray := re.search(r"[^\x00-\x7f]", re.sub(r'"[^"\n]*"', "", program)):
        line = program.count("\n", 0, program.index(stray[0])) + 1
        raise InputError(f"ASP allows {stray[0]!r} only in comments and strings", path, line)
    if find_spec("clingo") is None:
        library("clingo", "popper")  # It says what to install.
    command = [sys.executable, "-P", str(Path(__file__).with_name("asp_grounder.py")), *_DECLARATIONS]
    try:
        done = subprocess.run(command, input=program.encode(), capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise InputError(
            f"its rules derive too much: grounding took over {seconds:g} seconds", path
        ) from None
    if done.returncode:
        raise InputError("its rules derive too much: grounding needs over 1 GiB of memory", path)
    reply = json.loads(done.stdout)
    if message := reply.get("error"):
        raise _grounding_error(message, path)
    return {name: [tuple(map(_value, atom)) for atom in atoms] for name, atoms in reply["atoms"].items()}


def _grounding_error(message: str, path: Path) -> InputError:
    found = re.match(r"<\w+>:(\d+):[\d:-]+ error: (.*)", message)
    cause = found[2] if found else message
    if unsafe := re.search(r"'(\w+)' is unsafe", message):
        cause = f"{unsafe[1]} is a variable that nothing binds: a name in a bias starts with a small letter"
    return InputError(cause, path, int(found[1]) if found else None)


def _value(decoded: Any) -> _Value:
    return tuple(map(_value, decoded)) if isinstance(decoded, list) else str(decoded)


def _with_bias(task: Task, declared: _BiasFacts, path: Path, *, chosen: bool) -> Task:
    """`chosen` says that the user named the target."""
    if task.bias.head or task.bias.modes:
        notice = f"The modeh and modeb declarations are used in place of {path.name}."
        return task.replace(notices=(*task.notices, notice))

    def number(value: _Value) -> int:
        if not (isinstance(value, str) and value.isdigit()):
            raise InputError(f"{value} stands where a count is expected", path)
        return int(value)

    def limit(name: str) -> int | None:
        return number(declared.facts[name][-1][0]) if declared.facts[name] else None

    heads, listed = (
        [Predicate(str(name), number(arity)) for name, arity in declared.facts[kind]]
        for kind in ("head_pred", "body_pred")
    )
    if heads and task.target not in heads and not chosen:
        raise InputError(f"its head_pred is {listing(heads)}, but the examples are of {task.target}", path)
    body = [predicate for predicate in listed if predicate != task.target]
    recursion = bool(declared.facts["enable_recursion"]) or task.target in listed
    types, directions = _by_predicate(declared.facts["type"]), _by_predicate(declared.facts["direction"])
    head = _modes(task.target, types, directions)
    invention = bool(declared.facts["enable_pi"])
    counts_clauses = recursion or invention
    bias = Bias(
        head=head[0] if head else None,
        modes=tuple(mode for predicate in body for mode in _modes(predicate, types, directions)),
        predicates=frozenset(body) or None,
        recursion=recursion,
        invention=invention or None,
        limits=Limits(limit("max_body"), limit("max_vars"), limit("max_clauses") if counts_clauses else None),
        keys=declared.keys,
    )
    if body:
        negation = bool(declared.facts["enable_negation"]) or None
        bias = replace(bias, strict=True, negation=negation, constants={}, numeric=frozenset())
        bias = _with_magic_values(bias, task.target, body, declared, path)
    notices = list(task.notices)
    if declared.is_higher_order:
        bias = replace(bias, strict=False, recursion=True, negation=bool(declared.facts["enable_negation"]))
        notices.append(
            f"In {path.name}, higher-order calls are not supported. "
            "In their place, rules may recurse and take terms apart."
        )
    if declared.facts["max_clauses"] and not counts_clauses:
        notices.append(
            f"In {path.name}, max_clauses is not applied: as in Popper, it needs recursion or invention."
        )
    if undefined := [predicate for predicate in body if not task.background.defines(predicate)]:
        notices.append(f"Declared but not defined, so not used: {listing(undefined)}.")
    if declared.unused:
        notices.append(
            f"In {path.name}, these are not supported, and have no effect: {listing(declared.unused)}."
        )
    return task.replace(bias=bias, notices=notices)


def _with_magic_values(
    bias: Bias, target: Predicate, body: Sequence[Predicate], declared: _BiasFacts, path: Path
) -> Bias:
    """The bias with constants allowed where MagicPopper's declarations offer them."""
    facts = declared.facts
    kinds = {str(kind) for (kind,) in (*facts["magic_value_type"], *facts["magic_type"])}
    places = {(str(name), str(place)) for name, place in facts["magic_value"]}
    arguments = [(each.name, str(place)) for each in (target, *body) for place in range(each.arity)]
    if strays := sorted(places.difference(arguments)):
        raise InputError(f"magic_value({','.join(strays[0])}) names no argument; they count from 0", path)
    if facts["magic_value_all"]:
        places = set(arguments)
    if not places and not kinds:
        return bias

    def is_magic(mode: Mode, place: int) -> bool:
        return (mode.name, str(place)) in places or mode.types[place] in kinds

    def with_constants(mode: Mode) -> Iterator[Mode]:
        choices: list[tuple[Marker, ...]] = [
            (marker, "#") if is_magic(mode, place) else (marker,) for place, marker in enumerate(mode.markers)
        ]
        return (replace(mode, markers=markers) for markers in product(*choices) if set(markers) != {"#"})

    # A head names a constant by its type, so an argument with no declared type gets one.
    head = bias.head or undeclared(target)
    magic = [place for place in range(target.arity) if is_magic(head, place)]
    types = tuple(
        kind or (f"{target.name}_{place}" if place in magic else None)
        for place, kind in enumerate(head.types)
    )
    with_modes = {mode.predicate for mode in bias.modes}
    modes = (*bias.modes, *(undeclared(each) for each in body if each not in with_modes))
    return replace(
        bias,
        head=replace(head, types=types),
        modes=tuple(variant for mode in modes for variant in with_constants(mode)),
        constants=dict.fromkeys(str(types[place]) for place in magic),
    )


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
