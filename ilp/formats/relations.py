"""The names of relations: which one `--target` means, and which ones Prolog will not accept."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.names import choose
from ilp.logic.builtins import RESERVED
from ilp.logic.terms import Predicate
from ilp.task.tuples import split_indicator

_SUFFIX = "_rel"


def legal(name: str, arity: int) -> Predicate:
    """Relations such as `</2` and `atom/1` are part of Prolog's language, so they get another name."""
    return Predicate(name + _SUFFIX if Predicate(name, arity) in RESERVED else name, arity)


def renamings(predicates: Iterable[Predicate]) -> list[str]:
    """A notice for each that `legal` renamed."""
    originals = {new: Predicate(new.name.removesuffix(_SUFFIX), new.arity) for new in predicates}
    return [
        f"{old} is part of Prolog, so the relation is called {new.name}."
        for new, old in originals.items()
        if old in RESERVED
    ]


def choose_predicate(wanted: str, known: Collection[Predicate], source: str | Path | None) -> Predicate:
    """`wanted` is a name or name/arity. A name may itself hold a slash, as Freebase's do."""
    names = dict.fromkeys(predicate.name for predicate in known)
    name, arity = (wanted, None) if wanted in names else split_indicator(wanted)
    if name not in names and name + _SUFFIX in names:
        name += _SUFFIX
    name = choose(name, names, "relation", source)
    named = [predicate for predicate in known if predicate.name == name]
    matches = [predicate for predicate in named if arity in (None, predicate.arity)]
    if len(matches) != 1:
        raise InputError(f"for {wanted}, did you mean {' or '.join(map(str, named))}?", source)
    return matches[0]
