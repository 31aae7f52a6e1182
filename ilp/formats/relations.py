"""Finding the relation that `--target` names."""

from collections.abc import Iterable
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.text import choose
from ilp.logic.terms import Predicate


def choose_predicate(wanted: str, predicates: Iterable[Predicate], source: str | Path | None) -> Predicate:
    """`wanted` is a name or name/arity. A name may itself hold a slash, as Freebase's do."""
    known = list(predicates)
    stem, _, arity = wanted.rpartition("/")
    if arity.isdigit() and all(predicate.name != wanted for predicate in known):
        full = {str(predicate): predicate for predicate in known}
        return full[
            choose(wanted if wanted in full else stem.strip("'") + "/" + arity, full, "relation", source)
        ]
    name = choose(wanted, dict.fromkeys(predicate.name for predicate in known), "relation", source)
    first, *others = (predicate for predicate in known if predicate.name == name)
    if others:
        raise InputError(f"{wanted} could be {first} or {others[0]}: give its arity", source)
    return first
