"""Facts and examples as Python users give them, checked and numbered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ilp.engine.wire import MAX_DEPTH
from ilp.errors import InputError
from ilp.logic.builtins import RESERVED
from ilp.logic.rows import Ids, Rows, Symbols, distinct_rows
from ilp.logic.terms import Predicate, Struct, Term, Var

_TOO_DEEP = f"a value is nested more than {MAX_DEPTH} deep"


def split_indicator(text: str) -> tuple[str, int | None]:
    """The name in `name/arity` or `name`, unquoted, and the arity if there is one."""
    name, slash, arity = (part.strip() for part in text.rpartition("/"))
    if not (slash and name and arity.isdecimal()):
        name, arity = text, ""
    if len(name) > 2 and name[0] == name[-1] == "'":
        name = name[1:-1].replace("''", "'")
    return name, int(arity) if arity else None


def ground_rows(key: str | Predicate, rows: Any, symbols: Symbols) -> tuple[Predicate, Ids]:
    """The predicate that `key` names and its distinct rows. Without an arity, the first row gives it."""
    name, arity = split_indicator(key) if isinstance(key, str) else key
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
        raise InputError(f"{key}: a list of tuples is expected, not {rows!r}")
    if isinstance(rows, Rows):
        if arity not in (None, rows.arity):
            raise InputError(f"{key}: its rows have {rows.arity} values")
        return Predicate(name, rows.arity), distinct_rows(rows.renumbered(symbols).ids)
    if hasattr(rows, "to_numpy"):  # Iterating over a data frame would give its column names.
        rows = np.asarray(rows, object)
    listed = rows.tolist() if isinstance(rows, np.ndarray) else list(rows)
    if isinstance(rows, set | frozenset):  # Their order differs from run to run.
        listed.sort(key=repr)
    if arity is None:
        if not listed:
            raise InputError(f"{key} has no rows to tell its arity by: name it as {key}/ARITY")
        arity = len(listed[0]) if isinstance(listed[0], tuple | list) else 1
    known = len(symbols)
    try:
        ids = Rows.of(listed, arity, symbols).ids
        _check(symbols.terms[known:])
    except (InputError, RecursionError) as error:
        raise InputError(f"{name}/{arity}: {error if isinstance(error, InputError) else _TOO_DEEP}") from None
    return Predicate(name, arity), distinct_rows(ids)


def _check(terms: Sequence[Term]) -> None:
    for _ in range(MAX_DEPTH):
        if not terms:
            return
        if Var in set(map(type, terms)):
            raise InputError("a row has a variable, and must be ground")
        compounds = (term for term in terms if isinstance(term, tuple | Struct))
        terms = [part for term in compounds for part in (term if isinstance(term, tuple) else term.args)]
    raise InputError(_TOO_DEEP)


@runtime_checkable
class Unnumbered(Protocol):
    """Tuples that get their ids only if they are read, since a large database's would take long."""

    def __len__(self) -> int: ...

    def ids(self, symbols: Symbols) -> Ids: ...


class FactTables(Mapping[Predicate, Ids]):
    """The distinct rows of each predicate."""

    def __init__(self, facts: Iterable[tuple[str | Predicate, Any]], symbols: Symbols) -> None:
        self._symbols = symbols
        self._tables: dict[Predicate, Ids | Unnumbered] = {}
        for key, rows in facts:
            if isinstance(key, Predicate) and not isinstance(rows, Rows) and isinstance(rows, Unnumbered):
                self._tables[key] = rows
                continue
            predicate, ids = ground_rows(key, rows, symbols)
            if predicate in RESERVED:
                message = f"{predicate} is part of Prolog's own language and cannot hold facts: rename it"
                raise InputError(message)
            self._tables[predicate] = distinct_rows(self[predicate], ids) if predicate in self else ids

    def __getitem__(self, predicate: Predicate) -> Ids:
        rows = self._tables[predicate]
        if not isinstance(rows, np.ndarray):
            rows = self._tables[predicate] = distinct_rows(rows.ids(self._symbols))
        return rows

    def __contains__(self, predicate: object) -> bool:
        return predicate in self._tables

    def __iter__(self) -> Iterator[Predicate]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def sizes(self) -> dict[Predicate, int]:
        return {predicate: len(rows) for predicate, rows in self._tables.items()}
