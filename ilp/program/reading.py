"""A program from a file or from Prolog text, be it learned or hand-written."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from ilp.engine.client import Directive
from ilp.errors import InputError
from ilp.formats.sources import is_database
from ilp.formats.text import read_text
from ilp.logic.terms import Predicate, Struct
from ilp.phrases import listing
from ilp.program.declaration import as_declaration, declared
from ilp.program.emit import declare_encoding, emitted_name
from ilp.program.migration import declaration_in_comments, span_of_unmarked_copy
from ilp.program.needs import check_needs, optional_notes
from ilp.program.program import SCORE_PREFIX, Program
from ilp.program.spelling import with_numbers_unquoted
from ilp.program.standalone import helpers_in, span_of_copy
from ilp.task.background import Background
from ilp.task.kind import Kind
from ilp.task.task import EXAMPLE_SIGNS, Task

RulesLike: TypeAlias = "Program | str | os.PathLike[str]"
"""A `str` is Prolog text if it has a bracket or a line break and is no file's name."""


def read_program(rules: RulesLike, source: Task | Background) -> Program:
    """With a task, the rules must define its target, and that comes first among the program's."""
    if not isinstance(source, Task | Background):
        raise InputError(f"an ilp.Task or an ilp.Background is needed, not a {type(source).__name__}")
    background = source.background if isinstance(source, Task) else source
    if isinstance(source, Task) and source.table is not None and not background.has_text:
        program = _read(rules, None)  # Its own worker would first load every table.
    else:
        program = with_numbers_unquoted(_read(rules, background), background)
    file = program.file
    if isinstance(source, Task):
        target = source.target if source.target in program.calls else emitted_name(source)
        program = replace(program, targets=tuple(dict.fromkeys((target, *program.targets))))
    elif not program.targets:
        program = replace(program, targets=(_main_predicate(program, file),))
    if (
        program.target not in program.calls
        and program.kind is not Kind.GRAPH
        and not isinstance(rules, Program)
    ):
        found = f"; they define {listing(program.calls)}" if program.calls else ""
        raise InputError(f"the rules have no clause for {program.target}{found}", file)
    hidden = [p for p in program.calls if p != program.target and p in background.predicates()]
    notes = [f"The rules' own {listing(hidden)} is used in place of the input's."] if hidden else []
    return replace(program, notes=(*notes, *optional_notes(program, background)))


def read_for_tables(rules: RulesLike) -> Program:
    """Before the tables that it will be run on are read, since it says how to read them."""
    program = _read(rules, None)
    if program.kind is not Kind.GRAPH and not program.clauses:
        raise InputError("there are no rules here", program.file)
    return replace(program, targets=program.targets or (_main_predicate(program, program.file),))


def _read(rules: RulesLike, background: Background | None) -> Program:
    """Without a background, it is for tables, whose facts replace any that the rules came with."""
    text, file = rules_text(rules)
    try:
        return replace(_loaded(text, background) if background else _loaded_for_tables(text), file=file)
    except InputError as error:
        raise InputError(error.message, file, error.line) from None


def _loaded(text: str, reader: Background, *, has_input: bool = False) -> Program:
    program = _parsed(text, reader, has_input=has_input)
    with reader.engine.program(program.text):  # so that a fault in a directive is located too
        return program


@lru_cache(maxsize=4)
def _loaded_for_tables(text: str) -> Program:
    """Starting Prolog takes far longer than to predict a few rows."""
    with Background() as reader:
        return _loaded(text, reader, has_input=True)


def declared_kind(rules: RulesLike) -> Kind:
    """It can be asked before the input is loaded."""
    text, _ = rules_text(rules)
    with suppress(InputError), Background() as bare:  # A fault is reported when they are read with the input.
        for directive in bare.engine.directives(text):
            if declaration := as_declaration(directive.goal):
                return declared(Program(()), declaration).kind
        return _parsed(text, bare).kind
    return Kind.RELATION


def is_for_graph(rules: RulesLike) -> bool:
    text, _ = rules_text(rules)
    return SCORE_PREFIX in text and "graph" in text and declared_kind(rules) is Kind.GRAPH


def rules_text(rules: RulesLike) -> tuple[str, Path | None]:
    if not isinstance(rules, Program | str | os.PathLike):
        raise InputError(f"rules must be a theory, a file or Prolog text, not a {type(rules).__name__}")
    if isinstance(rules, Program):
        return rules.text, rules.file
    if isinstance(rules, str) and re.search(r"[(\n]|:-", rules) and not os.path.isfile(rules):
        return rules, None
    file = Path(rules).expanduser()
    if is_database(file):
        raise InputError("is a database: the rules come first, and then the input", file)
    return read_text(file), file


def check_calls(program: Program, background: Background) -> None:
    """Refuse rules that would only throw, or that could read the answers from the background."""
    known = background.predicates()
    check_needs(program, background)
    answers = {program.target} & known.keys() | set(EXAMPLE_SIGNS) - known.keys()
    if leaks := [p for p in program.needs if p in answers or (p in known and known[p].calls & answers)]:
        raise InputError(
            f"the rules call {listing(leaks)}, which reads the examples themselves", program.file
        )


def _parsed(text: str, background: Background, *, has_input: bool = False) -> Program:
    engine = background.engine
    directives = engine.directives(text)
    declarations = [(each.start, found) for each in directives if (found := as_declaration(each.goal))]
    if not declarations and (old := declaration_in_comments(text, engine.parse, engine.read_term)):
        declarations = [old]
    text = _without_module_header(text, directives)

    def program_of(text: str) -> Program:
        program = Program((), tuple(engine.parse(text)), text=text)
        for _, declaration in declarations:
            program = declared(program, declaration)
        return program

    if declarations and (span := span_of_copy(directives) or span_of_unmarked_copy(*declarations[0])):
        start, end = span
        copy = text[start:end]

        def with_only(helpers: str) -> Program:
            blank_lines = "\n" * (copy.count("\n") - helpers.count("\n"))  # Faults keep their line numbers.
            return program_of(declare_encoding(text[:start] + helpers + blank_lines + text[end:]))

        alone = with_only("")
        if alone.kind.is_of_rows or alone.kind is Kind.GRAPH:
            return alone
        if has_input or background.predicates().keys() - set(alone.targets):
            return with_only(helpers_in(copy, alone.needs, background))
    return program_of(text)


def _without_module_header(text: str, directives: list[Directive]) -> str:
    """It would take the rules out of the scratch module that they are run in."""
    for start, end, goal in directives:
        if isinstance(goal, Struct) and goal.predicate == ("module", 2):
            return text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    return text


def _main_predicate(program: Program, file: Path | None) -> Predicate:
    """The first that no other calls."""
    if not program.clauses:
        raise InputError("there are no rules here", file)
    called = {callee for caller, callees in program.calls.items() for callee in callees - {caller}}
    best = min(program.clauses, key=lambda clause: (clause.head.predicate in called, not clause.body))
    return best.head.predicate
