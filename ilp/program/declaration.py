"""The directive at the end of a rules file that says what its clauses cannot. Comments carry no meaning.

    :- _ = learned([(path)/2], [kind(relation), covers([c1f3a20=6/6, c907d4e=4/4])]).

It does nothing when consulted, so any number of rules files load together. Each clause's counts are filed
under a checksum of its text, so that moving a clause keeps them and editing it drops them.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ilp.logic.clauses import Clause
from ilp.logic.printer import format_predicate, format_term
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.program.checksums import checksum
from ilp.program.program import Counts, Program
from ilp.program.regression import Regression
from ilp.task.column_type import ColumnType
from ilp.task.kind import Kind
from ilp.task.table import number_term

_WIDTH = 100


def format_declaration(program: Program) -> str:
    """With lines broken only between items, since a name may hold anything."""
    targets = [format_predicate(target) for target in program.targets]
    items = _enclosed(":- _ = learned([", targets, "]") + _enclosed("[", list(_properties(program)), "]).")
    lines = [items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f", {item}"
        else:
            lines[-1:] = [f"{lines[-1]},", f"       {item}"]
    return "\n".join(lines)


def as_declaration(directive: Term) -> Struct | None:
    """The `learned/2` term, if the directive is one of these."""
    match directive:
        case Struct("=", (Var(), Struct("learned", (tuple(), tuple())) as declaration)):
            return declaration
    return None


def properties_of(declaration: Struct) -> tuple[Term, ...]:
    properties = declaration.args[1]
    assert isinstance(properties, tuple)
    return properties


def declared(program: Program, declaration: Struct) -> Program:
    """The program, which was read from text, with what a declaration there says of it."""
    assert isinstance(declaration.args[0], tuple)
    targets = [predicate for term in declaration.args[0] if (predicate := _predicate(term))]
    is_first = not program.targets
    program = replace(program, targets=(*program.targets, *targets))
    for item in properties_of(declaration):
        match item:
            case Struct("covers", (tuple(entries),)):
                program = _with_counts(program, entries)
            case Struct("kind", (str(name),)) if is_first and name in tuple(Kind):
                program = replace(program, kind=Kind(name))
            case Struct("outputs", (tuple(places),)) if is_first:
                program = replace(program, outputs=tuple(p - 1 for p in places if isinstance(p, int)))
            case Struct("regression", ("squared" | "absolute" as loss, int() | float() as mean)) if is_first:
                program = replace(program, regression=Regression(loss, mean))
            case Struct("learned_for", (term,)) if is_first:
                program = replace(program, learned_for=_predicate(term))
            case Struct("optional", (term,)) if predicate := _predicate(term):
                program = replace(program, optional=program.optional | {predicate})
            case Struct("relies_on", (term,)) if predicate := _predicate(term):
                program = replace(program, relies_on=program.relies_on | {predicate})
            case Struct("invented", (term, str(meaning))) if predicate := _predicate(term):
                program = replace(program, invented={**program.invented, predicate: meaning})
            case Struct("table", (str(name),)) if is_first:
                program = replace(program, table=name)
            case Struct("key", (str(table), str(name))):
                program = replace(program, keys={**program.keys, table: name})
            case Struct("column", (str(name), term)) if column_type := ColumnType.of_term(term):
                program = replace(program, column_types={**program.column_types, name: column_type})
    program = replace(program, classes_met=dict(program.classes_met) | _classes_met(program, declaration))
    if is_first and program.classes_met and _was_edited(program, declaration):
        return replace(program, classes_met={})
    return program


def _was_edited(program: Program, declaration: Struct) -> bool:
    """Whether a classifier's clauses are no longer those that met the training rows.

    A change to any of them changes which rows reach the others. Format 2 has no checksum of them all, so
    there the clauses that have counts must at least be present and in order.
    """
    counted = []
    for item in properties_of(declaration):
        match item:
            case Struct("met_by", (key,)):
                return key != checksum(*program.clauses_used)
            case Struct("met", (key, _, _)):
                counted.append(key)
    present = [key for key in map(checksum, program.own) if key in counted]
    return list(dict.fromkeys(counted)) != list(dict.fromkeys(present))


def _properties(program: Program) -> Iterator[str]:
    yield f"kind({program.kind})"
    if program.outputs:
        yield f"outputs({format_term(tuple(place + 1 for place in program.outputs))})"
    if program.regression:
        constant = number_term(float(program.regression.constant))
        yield format_term(Struct("regression", (program.regression.loss, constant)))
    if program.learned_for:
        yield f"learned_for({format_predicate(program.learned_for)})"
    yield from (f"optional({format_predicate(each)})" for each in sorted(program.optional))
    yield from (f"relies_on({format_predicate(each)})" for each in sorted(program.relies_on))
    for predicate, meaning in program.invented.items():
        yield f"invented({format_predicate(predicate)}, {format_term(meaning)})"
    if program.table is not None:
        yield format_term(Struct("table", (program.table,)))
    yield from (format_term(Struct("key", pair)) for pair in program.keys.items())
    for (clause, answer), counts in program.classes_met.items():
        yield format_term(Struct("met", (checksum(clause), answer, tuple(counts.items()))))
    if program.classes_met:
        yield f"met_by({checksum(*program.clauses_used)})"
    for name, column_type in program.column_types.items():
        yield format_term(Struct("column", (name, column_type.as_term())))
    if program.kind in (Kind.RELATION, Kind.FUNCTION) and not program.regression:
        counted = zip(program.clauses, program.covered_by_clause, strict=False)
        if entries := [f"{checksum(c)}={n.pos}/{n.pos + n.neg}" for c, n in counted if n is not None]:
            yield from _enclosed("covers([", entries, "])")


def _with_counts(program: Program, entries: tuple[Term, ...]) -> Program:
    recorded = {}
    for entry in entries:
        match entry:
            case Struct("=", (key, Struct("/", (int(right), int(covered))))):
                recorded[key] = Counts(right, covered - right)
    before = program.covered_by_clause or (None,) * len(program.clauses)
    counts = (recorded.get(checksum(c), old) for c, old in zip(program.clauses, before, strict=True))
    return replace(program, covered_by_clause=tuple(counts))


def _classes_met(program: Program, declaration: Struct) -> dict[tuple[Clause, Term], dict[Term, int]]:
    """As `Program.classes_met`."""
    recorded = defaultdict[Term, dict[Term, dict[Term, int]]](dict)
    for item in properties_of(declaration):
        match item:
            case Struct("met", (key, answer, tuple(entries))):
                recorded[key][answer] = dict(_class_counts(entries))
    if not recorded:
        return {}
    pairs = ((clause, recorded[checksum(clause)]) for clause in program.own)
    return {(clause, answer): counts for clause, answers in pairs for answer, counts in answers.items()}


def _class_counts(entries: tuple[Term, ...]) -> Iterator[tuple[Term, int]]:
    for entry in entries:
        match entry:
            case (label, int(count)):
                yield label, count


def _enclosed(opening: str, items: list[str], closing: str) -> list[str]:
    items = [opening + items[0], *items[1:]]
    return [*items[:-1], items[-1] + closing]


def _predicate(term: Term) -> Predicate | None:
    match term:
        case Struct("/", (str(name), int(arity))):
            return Predicate(name, arity)
    return None
