"""Popper's folder: `bk.pl`, `exs.pl` and `bias.pl`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ilp.errors import InputError
from ilp.formats.writers.export import Export
from ilp.logic.printer import format_term
from ilp.logic.terms import Predicate, Struct
from ilp.phrases import listing
from ilp.task.bias import Language, Mode

_LIMITS = ("max_body", "max_vars", "max_clauses")
_DEFAULT_VARIABLES = 6
_MOST_CONSTANTS = 200


def write(export: Export) -> dict[str, str]:
    task, language = export.task, export.language
    names = dict.fromkeys(mode.name for mode in (language.head, *export.modes))
    if illegal := [name for name in names if name != _identifier(name, ())]:
        raise InputError(
            "a name in Popper's bias starts with a small letter and has only letters, digits and _; "
            f"rename or --exclude {listing(illegal)}"
        )
    export.lacks("Popper", limits=_LIMITS)
    constants = list(_constant_predicates(export))
    modes = [*export.modes, *(mode for mode, _ in constants)]
    return {
        "bk.pl": export.background() + "".join(f"{format_term(fact)}.\n" for _, fact in constants),
        "exs.pl": export.facts(task.pos, "pos") + export.facts(export.negatives(), "neg"),
        "bias.pl": "".join(f"{statement}.\n" for statement in _bias(language, modes)),
    }


def _constant_predicates(export: Export) -> Iterator[tuple[Mode, Struct]]:
    """Popper's rules hold no constants, so each becomes a predicate that is true of it alone."""
    taken = {predicate.name for predicate in (*export.task.background.predicates(), export.task.target)}
    for kind, constants in export.constants().items():
        if len(constants) > _MOST_CONSTANTS:
            export.notices.append(
                f"The {len(constants):,} constants of {kind} are too many to write as predicates."
            )
            continue
        for constant in constants:
            taken.add(
                name := _identifier(
                    f"{kind}_{'nil' if constant in ((), '[]') else format_term(constant)}", taken
                )
            )
            yield Mode(name, ("-",), (kind,)), Struct(name, (constant,))


def _bias(language: Language, modes: Sequence[Mode]) -> Iterator[str]:
    head = language.head
    by_predicate: dict[Predicate, list[Mode]] = {head.predicate: [head]}
    types: dict[str | None, str] = {}
    for mode in modes:
        by_predicate.setdefault(mode.predicate, []).append(mode)
    for kind in dict.fromkeys(kind for mode in (head, *modes) for kind in mode.types):
        types[kind] = _identifier(str(kind), types.values())
    for name, arity in by_predicate:
        yield f"{'head' if (name, arity) == head.predicate else 'body'}_pred({name},{arity})"
    for (name, _), own in by_predicate.items():
        if len({mode.types for mode in own}) == 1:
            yield f"type({name},{_tuple(types[kind] for kind in own[0].types)})"
    if any(mode.inputs for mode in modes):
        yield from _directions(by_predicate)
    yield from ["enable_recursion"] if language.recursion else []
    limits = {name: getattr(language.limits, name) for name in _LIMITS}
    if limits["max_vars"] is None and head.predicate.arity >= _DEFAULT_VARIABLES:
        limits["max_vars"] = head.predicate.arity + 2
    yield from (f"{name}({value})" for name, value in limits.items() if value is not None)
    for key in sorted(language.keys & types.keys()):
        yield f":- clause(C), #count{{V : var_type(C,V,{types[key]})}} != 1"


def _directions(by_predicate: Mapping[Predicate, Sequence[Mode]]) -> Iterator[str]:
    """Popper takes one for each predicate: that which needs least."""
    for (name, _), modes in by_predicate.items():
        markers = min(modes, key=lambda mode: len(mode.inputs)).markers
        yield f"direction({name},{_tuple('in' if marker == '+' else 'out' for marker in markers)})"


def _tuple(items: Iterable[str]) -> str:
    listed = list(items)
    return f"({','.join(listed)}{',' if len(listed) == 1 else ''})"


def _identifier(text: str, taken: Collection[str]) -> str:
    name = re.sub(r"\W", "_", text.replace("'", ""), flags=re.ASCII)
    name = name[:1].lower() + name[1:]
    name = name if re.match("[a-z]", name) and name != "not" else f"t_{name}"
    while name in taken:
        name += "_"
    return name
