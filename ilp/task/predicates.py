"""What is known of a background predicate, from the goals that its clauses can reach."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ilp.logic.terms import Predicate

_Qualified: TypeAlias = tuple[str, str, int]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CHANGES_DATABASE = _names("""
    abolish assert asserta assertz consult erase flag gensym load_files nb_setval b_setval recorda recordz
    retract retractall set_flag
""")
# Built-ins and library predicates whose answers are the same in every binding pattern that does not throw.
_PURE = _names(r"""
    , ; | true fail false = is < > =< >= =:= =\= succ plus between length functor arg =.. dif phrase
    atom_codes atom_chars atom_length atom_concat char_code sub_atom number_codes maplist foldl >>
    member append nth0 nth1 last reverse select permutation nextto sum_list sumlist max_list min_list numlist
    #= #\= #< #> #=< #>= in ins
""")


@dataclass(frozen=True)
class PredicateInfo:
    kind: Literal["facts", "rules"]
    """`facts` are ground unit clauses and nothing else."""
    clauses: int
    calls: frozenset[Predicate] = frozenset()
    """All that it can reach through the background, built-ins included."""
    pure: bool = True
    """Which arguments are bound makes no difference to what is true: no cut, negation or test of terms."""
    changes_database: bool = False


def analyse(descriptions: Iterable[Any]) -> dict[Predicate, PredicateInfo]:
    """The predicates that a rule can call, from the terms that `ilp_inspect:predicates/1` gives."""
    described = [description.args for description in descriptions]
    calls = {(module, name, arity): called for module, name, arity, *_, called in described}
    found = {}
    for module, name, arity, visible, kind, clauses, _ in described:
        if visible == "true":
            reached = _reachable((module, name, arity), calls)
            built_in = {name for module, name, _ in reached if module == "system"}
            found[Predicate(name, arity)] = PredicateInfo(
                kind,
                clauses,
                frozenset(Predicate(name, arity) for _, name, arity in reached),
                pure=built_in <= _PURE,
                changes_database=not built_in.isdisjoint(_CHANGES_DATABASE),
            )
    return found


def _reachable(start: _Qualified, calls: dict[_Qualified, tuple[_Qualified, ...]]) -> set[_Qualified]:
    reached: set[_Qualified] = set()
    waiting = list(calls[start])
    while waiting:
        if (callee := waiting.pop()) not in reached:
            reached.add(callee)
            waiting.extend(calls.get(callee, ()))
    return reached
