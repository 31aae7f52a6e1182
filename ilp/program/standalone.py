"""The copy of the background in a `--standalone` file. On new data it lends its rules, never its facts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ilp.engine.client import Directive
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause
from ilp.logic.terms import Predicate, Struct, Var, variables
from ilp.program.emit import ENCODING, declare_encoding
from ilp.task.background import Background

_SETTINGS = {"op", "use_module", "ensure_loaded", "set_prolog_flag"}
_READS_STATE = {"recorded", "nb_getval", "b_getval", "nb_current", "flag", "get_flag"}
_BASE_VALUES = (0, 1, ())
_MARK = "copy_of_background"
_PRECEDES_RULES = re.compile(r"^:- (?!dynamic|discontiguous|multifile|table)", re.MULTILINE)


def with_copy(rules: str, background: str) -> str:
    """The text of both. The rules come first, unless a directive of the background may bear on them."""
    rules = rules.removeprefix(ENCODING)
    copy = f":- _ = {_MARK}(begins).\n{background}:- _ = {_MARK}(ends).\n"
    return declare_encoding(f"{copy}\n{rules}" if _PRECEDES_RULES.search(background) else f"{rules}\n{copy}")


def span_of_copy(directives: Iterable[Directive]) -> tuple[int, int] | None:
    """Where the copy begins and ends in the text that has these directives, if it has one."""
    marks = {}
    for each in directives:
        match each.goal:
            case Struct("=", (Var(), Struct(name, (end,)))) if name == _MARK:
                marks[end] = each
    if marks.keys() == {"begins", "ends"}:
        return marks["begins"].start, marks["ends"].end
    return None


def helpers_in(copy: str, needs: Iterable[Predicate], background: Background) -> str:
    """The text of the rules in `copy` that lead from `needs` to what the new background defines."""
    definitions: dict[Predicate, list[Clause]] = defaultdict(list)
    for clause in background.engine.parse(copy):
        definitions[clause.head.predicate].append(clause)
    kept: dict[Predicate, list[Clause]] = {}
    wanted = list(needs)
    while wanted:
        predicate = wanted.pop()
        clauses = definitions.pop(predicate, [])
        if clauses and predicate not in background.predicates() and not _hold_data(clauses):
            kept[predicate] = clauses
            wanted += (called for clause in clauses for called in sorted(clause.calls))
    if not kept:
        return ""
    settings = (
        copy[start:end] for start, end, goal in background.engine.directives(copy) if _applies(goal, kept)
    )
    return "\n".join([*settings, *(format_clause(c) for clauses in kept.values() for c in clauses), ""])


def _hold_data(clauses: Sequence[Clause]) -> bool:
    """Any ground fact is data, unless it is the base of a recursion, as `len([],0)` is."""
    facts = [c.head for c in clauses if not c.body and not any(variables(c.head))]
    are_bases = any(c.is_recursive for c in clauses) and all(a in _BASE_VALUES for f in facts for a in f.args)
    reads_state = any(called.name in _READS_STATE for clause in clauses for called in clause.calls)
    return reads_state or (bool(facts) and not are_bases)


def _applies(directive: object, kept: Collection[Predicate]) -> bool:
    match directive:
        case Struct("table", (Struct("as", (spec, _)),)):
            return _applies(Struct("table", (spec,)), kept)
        case Struct("table" | "meta_predicate", (Struct("/", (str(name), int(arity))),)):
            return Predicate(name, arity) in kept
        case Struct("table" | "meta_predicate", (Struct() as head,)):
            return head.predicate in kept
    return isinstance(directive, Struct) and directive.name in _SETTINGS
