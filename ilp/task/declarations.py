"""A language as declarations that users can edit and load again, and the settings that those need."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ilp.errors import InputError
from ilp.logic.printer import format_atom, format_term
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.task.bias import Bias, Language, Limits, Mode

ALEPH_LIMITS = {
    "clauselength": "max_body",
    "i": "max_depth",
    "minacc": "min_precision",
    "minpos": "min_positives",
    "noise": "max_negatives",
}
"""Aleph's keys of `set/2`, and the limit that each sets."""
SETTINGS = (
    "constants",
    "numeric",
    "keys",
    "orders",
    "partial",
    "strict",
    "negation",
    "max_vars",
    "max_clauses",
)
"""The keys of `set/2` that go beyond Aleph's."""


def format_language(language: Language) -> str:
    """Prolog directives that, loaded beside the task in place of its own bias, give this language."""
    head = language.head
    recursive = [head] if language.recursion else []
    callees = dict.fromkeys(p for mode in (*language.modes, *recursive) for p in sorted(mode.calls))
    sections = {
        "+ must be bound, - may be new, # is a constant, ? is any of these.": [
            format_mode("modeh", head),
            *(format_mode("modeb", mode) for mode in (*language.modes, *recursive)),
        ],
        "What a body may call. The target itself allows recursion.": [
            f"determination({_indicator(head.predicate)}, {_indicator(callee)})" for callee in callees
        ],
        "Types that take constants, take thresholds, or name an example; then any limits.": [
            f"set({key}, {format_term(value)})" for key, value in _settings(language)
        ],
    }
    return "\n".join(f"% {title}\n" + "".join(f":- {d}.\n" for d in body) for title, body in sections.items())


def with_setting(bias: Bias, key: str, value: Term) -> Bias:
    """The bias after `set(key, value)`, for a key in `SETTINGS`."""
    match key, value:
        case "max_vars" | "max_clauses", int(count) if count > 0:
            return replace(bias, limits=replace(bias.limits, **{key: count}))
        case "max_vars" | "max_clauses", _:
            raise InputError(f"set({key}, _) takes a positive integer")
        case "strict", "true" | "false":
            return replace(bias, strict=value == "true")
        case "negation", "true" | "false":
            return replace(bias, negation=value == "true")
        case "strict" | "negation", _:
            raise InputError(f"set({key}, _) takes true or false")
        case "constants", tuple(items):
            return replace(bias, constants=dict(_listing(key, item) for item in items))
        case "orders", tuple(items):
            return replace(
                bias, orders={name: order or () for name, order in (_listing(key, i) for i in items)}
            )
        case "numeric", tuple(items) if all(isinstance(item, str) for item in items):
            return replace(bias, numeric=frozenset(map(str, items)))
        case "keys", tuple(items) if all(isinstance(item, str) for item in items):
            return replace(bias, keys=frozenset(map(str, items)))
        case "partial", tuple(items):
            return replace(bias, partial=frozenset(map(_predicate, items)))
    raise InputError(f"set({key}, _) takes a list of {'predicates' if key == 'partial' else 'types'}")


def aleph_limits(limits: Limits) -> Iterator[tuple[str, float]]:
    for key, name in ALEPH_LIMITS.items():
        if (value := getattr(limits, name)) is not None:
            yield key, value + (name == "max_body")  # Aleph counts the head.


def _settings(language: Language) -> Iterator[tuple[str, Term]]:
    yield "constants", _listings(language.constants)
    yield "numeric", tuple(sorted(language.numeric))
    yield "keys", tuple(sorted(language.keys))
    if language.declared.strict:
        yield "strict", "true"
    if language.negation == language.declared.strict:
        yield "negation", "true" if language.negation else "false"
    if language.orders:
        yield "orders", _listings(language.orders)
    if language.partial:
        yield "partial", tuple(Struct("/", predicate) for predicate in sorted(language.partial))
    yield from aleph_limits(language.limits)
    yield from ((key, most) for key in ("max_vars", "max_clauses") if (most := getattr(language.limits, key)))


def _listings(by_type: Mapping[str, tuple[Term, ...] | None]) -> Term:
    return tuple(name if terms is None else Struct(name, (terms,)) for name, terms in sorted(by_type.items()))


def _listing(key: str, item: Term) -> tuple[str, tuple[Term, ...] | None]:
    match item:
        case str(name):
            return name, None
        case Struct(name, (tuple(terms),)):
            return name, terms
    raise InputError(f"in set({key}, _), {format_term(item)} is neither a type nor like colour([red,blue])")


def _predicate(item: Term) -> Predicate:
    match item:
        case Struct("/", (str(name), int(arity))):
            return Predicate(name, arity)
    raise InputError(f"in set(partial, _), {format_term(item)} is not like parent/2")


def format_mode(declaration: str, mode: Mode) -> str:
    places = [marker + _operand(str(name)) for marker, name in zip(mode.markers, mode.types, strict=True)]
    if mode.meaning is None:
        goal = f"{format_atom(mode.name)}({', '.join(places)})"
    else:
        names = {Var(number): f"({place})" for number, place in enumerate(places)}
        goal = format_term(mode.meaning.body[0], names)
    return f"{declaration}({mode.recall or '*'}, {goal})"


def _indicator(predicate: Predicate) -> str:
    return f"{_operand(predicate.name)}/{predicate.arity}"


def _operand(name: str) -> str:
    """In brackets where the name might be an operator."""
    text = format_term(Struct("=", (name, 0))).removesuffix(" = 0")
    return f"({text})" if text.startswith("'") else text
