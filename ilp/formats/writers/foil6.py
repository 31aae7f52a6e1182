"""FOIL6's `.d`, which holds tuples only."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from ilp.engine.client import OK
from ilp.errors import InputError
from ilp.formats.foil6_syntax import OUTSIDE, UNKNOWN
from ilp.formats.tables.cells import float_term, name_term
from ilp.formats.writers.export import Export
from ilp.logic.printer import format_term
from ilp.logic.rows import Ids, distinct_ids
from ilp.logic.terms import Predicate, Term
from ilp.task.bias import Mode

_LONGEST = 199
_PER_LINE = 10


def write(export: Export) -> dict[str, str]:
    task, language = export.task, export.language
    if not task.target.arity:
        raise InputError(f"FOIL6 has no relations without arguments, such as {task.target}")
    if export.task.base.clauses:
        export.notices.append("Not written, since FOIL6 cannot say them: the target's own clauses.")
    export.lacks("a .d file", tests=True, thresholds=True)
    modes: dict[Predicate, list[Mode]] = {}
    for mode in export.modes:
        modes.setdefault(mode.predicate, []).append(mode)
    called = (
        [p for p in task.usable() if p.arity and p not in export.exclude]
        if task.bias.predicates is None
        else []
    )
    tables = {predicate: _tuples(export, predicate) for predicate in dict.fromkeys([*modes, *called])}
    head, tests = language.head, [rows.ids for rows in task.test or ()]
    examples = [task.pos.ids, *([] if task.neg is None else [task.neg.ids])]
    typed = [(head, ids) for ids in examples + tests] + [(own[0], tables[p]) for p, own in modes.items()]
    values = _values_by_type(export, typed)
    continuous = {name for name in language.numeric & values.keys() if _is_continuous(export, values[name])}
    if task.neg is None and continuous & set(head.types):
        examples.append(export.negatives().ids)
    _check_read_back(values, continuous)
    if unknown := [p for p, ids in tables.items() if p.arity <= 2 and _holds_unknown(export, ids)]:
        raise InputError(f"FOIL6 takes {UNKNOWN} for a missing value, so {unknown[0]} would lose facts")
    names = _Names(export)
    text = "".join(_types(export, values, continuous, names)) + "\n"
    own_modes = [mode for mode in task.bias.modes if mode.predicate == task.target]
    text += _header(head, own_modes or ([head] if "-" in head.markers else []))
    text += ";\n".join(map(names.lines, examples)) + ".\n"
    text += "".join(f"*{_header(own[0], own)}{names.lines(tables[p])}.\n" for p, own in modes.items())
    if tests:
        text += f"\n{_name(head.name)}\n{names.lines(tests[0], ': +')}{names.lines(tests[1], ': -')}.\n"
    return {"": text}


def _tuples(export: Export, predicate: Predicate) -> Ids:
    background = export.task.background
    if background.is_table(predicate):
        return background.table(predicate)
    _, rows, [status] = background.engine.all_answers(predicate)
    if status != OK:
        raise InputError(
            f"FOIL6 takes only tuples, and those of {predicate} cannot be listed: it needs bound arguments "
            f"or has endless answers. Leave it out with --exclude {predicate}"
        )
    return rows


def _values_by_type(export: Export, typed: Sequence[tuple[Mode, Ids]]) -> dict[str, list[Term]]:
    """Each type's order, declared constants and theory constants, and then what its columns hold."""
    terms, language = export.task.background.symbols.terms, export.language
    constants, values = export.constants(), dict[str, dict[Term, None]]()
    for mode, ids in typed:
        for name, column in zip(map(str, mode.types), ids.T, strict=True):
            if name not in values:
                declared = (language.orders, export.task.bias.domains, constants)
                values[name] = dict.fromkeys(term for by_type in declared for term in by_type.get(name, ()))
            values[name].update(dict.fromkeys(terms[number] for number in distinct_ids(column).tolist()))
    return {name: [term for term in held if term != UNKNOWN] for name, held in values.items()}


def _is_continuous(export: Export, values: Sequence[Term]) -> bool:
    """Integers that we only guessed to be quantities stay discrete, where FOIL6 can recurse on them."""
    declared = export.task.bias.numeric is not None or any(isinstance(value, float) for value in values)
    return declared and all(isinstance(value, int | float) for value in values)


def _check_read_back(values: Mapping[str, list[Term]], continuous: Collection[str]) -> None:
    """Terms must come back equal just where they were equal, although a continuous type makes 2.0 into 2."""
    becomes: dict[Term, Term | None] = {}
    was: dict[Term | None, Term] = {}
    for kind, terms in values.items():
        for term in terms:
            text = term if isinstance(term, str) else format_term(term)
            is_quantity = kind in continuous and isinstance(term, int | float)
            read = float_term(float(str(term))) if is_quantity else name_term(text)
            if (other := was.setdefault(read, term)) != term:
                raise InputError(f"FOIL6 cannot tell {format_term(term)} from {format_term(other)}")
            if becomes.setdefault(term, read) != read:
                raise InputError(f"in FOIL6, {text} would be a number in one type and a name in another")


def _holds_unknown(export: Export, ids: Ids) -> bool:
    return any(
        export.task.background.symbols.terms[number] == UNKNOWN for number in distinct_ids(ids).tolist()
    )


class _Names(dict[Term, str]):
    """Each constant as it is written."""

    def __init__(self, export: Export) -> None:
        self._terms = export.task.background.symbols.terms

    def __missing__(self, term: Term) -> str:
        name = self[term] = _name(term if isinstance(term, str) else format_term(term))
        return name

    def lines(self, ids: Ids, ending: str = "") -> str:
        names = {number: self[self._terms[number]] for number in distinct_ids(ids).tolist()}
        return "".join(f"{','.join(map(names.__getitem__, row))}{ending}\n" for row in ids.tolist())


def _types(
    export: Export, values: Mapping[str, list[Term]], continuous: set[str], names: _Names
) -> Iterator[str]:
    language, constants = export.language, export.constants()
    for kind, terms in values.items():
        if kind in continuous:
            yield f"{_name(kind)}: continuous.\n"
            continue
        theory = set(constants.get(kind, ()))
        listed = [("*" if term in theory else "") + names[term] for term in terms]
        lines = (", ".join(listed[start : start + _PER_LINE]) for start in range(0, len(listed), _PER_LINE))
        prefix = "*" if kind in language.orders else "" if language.recursion else "#"
        yield f"{prefix}{_name(kind)}: " + ",\n    ".join(lines) + ".\n"


def _header(typed: Mode, modes: Sequence[Mode]) -> str:
    keys = dict.fromkeys("".join("#" if marker == "+" else "-" for marker in mode.markers) for mode in modes)
    restriction = " " + "/".join(keys) if keys and all("#" in key for key in keys) else ""
    return f"{_name(typed.name)}({','.join(_name(str(kind)) for kind in typed.types)}){restriction}\n"


def _name(text: str) -> str:
    if text[:1] in "*#" or text in (OUTSIDE, "continuous") or text != " ".join(text.split()):
        raise InputError(f"FOIL6 has no way to write the name {text!r}")
    if len(text.encode()) > _LONGEST:
        raise InputError(f"FOIL6 takes names of up to {_LONGEST} bytes, and this is longer: {text[:40]}...")
    return re.sub(r"[\\,():|]|^[.;]|\.(?![0-9])", r"\\\g<0>", text)
