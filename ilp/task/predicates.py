"""What is known of a background predicate, from the goals that its clauses can reach."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ilp.logic.builtins import PURE, TYPE_CHECKS, UPDATES
from ilp.logic.terms import Predicate

_Qualified: TypeAlias = tuple[str, str, int]


@dataclass(frozen=True)
class PredicateInfo:
    kind: Literal["facts", "rules"]
    """`facts` are ground unit clauses and nothing else."""
    clauses: int
    calls: frozenset[Predicate] = frozenset()
    """All that it can reach through the background, built-ins included."""
    pure: bool = True
    """Which arguments are bound makes no difference to what is true: no cut, and no test of an argument."""
    steadfast: bool = True
    """If a call has answers, then a call with more arguments bound has just those of them that match."""
    changes_database: bool = False
    size: int = 0
    """Bytes of its clauses and of all those that it can reach."""


def analyse(descriptions: Iterable[Any]) -> dict[Predicate, PredicateInfo]:
    """The predicates that a rule can call, from the terms that `ilp_inspect:predicates/1` gives."""
    described = [description.args for description in descriptions]
    calls, open_calls, sizes = {}, {}, {}
    for module, name, arity, _, _, (_, size), (called, called_open) in described:
        key = (module, name, arity)
        calls[key], open_calls[key], sizes[key] = called, called_open, size
    found = {}
    for module, name, arity, visible, kind, (clauses, _), _ in described:
        if visible == "true":
            key = (module, name, arity)
            reached, open_built_in = _reachable(key, calls), _built_in(_reachable(key, open_calls))
            found[Predicate(name, arity)] = PredicateInfo(
                kind,
                clauses,
                frozenset(Predicate(name, arity) for _, name, arity in reached),
                pure=open_built_in <= PURE,
                steadfast=open_built_in <= PURE | TYPE_CHECKS,
                changes_database=not _built_in(reached).isdisjoint(UPDATES),
                size=sum(sizes.get(each, 0) for each in {key, *reached}),
            )
    return found


def _built_in(called: set[_Qualified]) -> set[Predicate]:
    return {Predicate(name, arity) for module, name, arity in called if module == "system"}


def _reachable(start: _Qualified, calls: dict[_Qualified, tuple[_Qualified, ...]]) -> set[_Qualified]:
    reached: set[_Qualified] = set()
    waiting = list(calls[start])
    while waiting:
        if (callee := waiting.pop()) not in reached:
            reached.add(callee)
            waiting.extend(calls.get(callee, ()))
    return reached
