"""A `--standalone` file run on new data: its copy of the background lends its rules, but never its facts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause
from ilp.logic.terms import Predicate, Struct, variables
from ilp.task.background import Background

_SETTINGS = {"op", "use_module", "ensure_loaded", "set_prolog_flag"}
_READS_STATE = {"recorded", "nb_getval", "b_getval", "nb_current", "flag", "get_flag"}
_BASE_VALUES = (0, 1, ())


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
