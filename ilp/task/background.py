"""Background knowledge: tuples from Python, Prolog text and Prolog files."""

from __future__ import annotations

import copy
import os
import weakref
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ilp.engine.client import Engine
from ilp.engine.functions import Function
from ilp.engine.knowledge import Knowledge, absolute
from ilp.engine.queries import solutions
from ilp.engine.wire import decode_ids
from ilp.errors import InputError
from ilp.logic.builtins import PROTECTED, RESERVED
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_atom, format_predicate, format_term
from ilp.logic.rows import Ids, Rows, Symbols, distinct_rows
from ilp.logic.terms import Predicate, Struct, Var
from ilp.phrases import listing
from ilp.task.predicates import PredicateInfo, analyse
from ilp.task.tuples import FactTables, split_indicator

LISTING_INFERENCES = 50_000
"""For listing a predicate's answers. It earns one more for each byte of the clauses that it reads."""


class Background:
    """What rules may call. Its Prolog worker starts on first use, and ends with it or on leaving a `with`.

    `facts` maps a name, or `name/arity`, to rows. They are loaded first, then `files`, then `program`.
    `functions` maps `name/arity` to a Python function, which gives the last argument or tests them all.
    `redefines` names the built-ins, such as `length/2`, that the files may define.
    `is_untyped` says that the facts come from a text in which `12` and `'12'` would be one name.
    """

    def __init__(
        self,
        facts: Mapping[str, Any] | Mapping[Predicate, Any] | Mapping[str | Predicate, Any] | None = None,
        program: str = "",
        files: Sequence[str | Path] | str | Path = (),
        *,
        functions: Mapping[str, Callable[..., Any]] | Mapping[Predicate, Callable[..., Any]] | None = None,
        symbols: Symbols | None = None,
        redefines: Collection[Predicate] = (),
        is_untyped: bool = False,
    ) -> None:
        if not (facts is None or hasattr(facts, "items")):
            raise InputError(
                f"facts must map names to rows, not be a {type(facts).__name__}: "
                "give Prolog text as program=, and paths as files="
            )
        if not isinstance(program, str):
            raise InputError(
                f"program must be Prolog text, not a {type(program).__name__}: give paths as files="
            )
        self.symbols = Symbols() if symbols is None else symbols
        self.program, self.is_untyped = program, is_untyped
        self.files = (files,) if isinstance(files, str | os.PathLike) else tuple(files)
        self._given = FactTables((facts or {}).items(), self.symbols)
        self._fetched: dict[Predicate, Ids] = {}
        self._views: dict[Predicate, Ids] = {}
        paths = {absolute(file): os.fspath(file) for file in self.files}
        self._knowledge = Knowledge(
            self._given, paths, program, tuple(redefines), self._checked(functions or {})
        )
        self._predicates: Mapping[Predicate, PredicateInfo] | None = None
        if not self.has_text:
            self._predicates = {p: PredicateInfo("facts", size) for p, size in self._given.sizes().items()}

    def _checked(self, functions: Mapping[Any, Any]) -> dict[Predicate, Function]:
        if not hasattr(functions, "items"):
            raise InputError('functions must map names to Python functions, as in {"size/2": len}')
        checked = {}
        for key, code in functions.items():
            name, arity = key if isinstance(key, Predicate) else split_indicator(str(key))
            if arity is None:
                raise InputError(f"functions: name {key} as {key}/ARITY, counting any result as an argument")
            if (predicate := Predicate(name, arity)) in RESERVED or predicate in self._given:
                raise InputError(f"functions: {predicate} is taken, by facts or by Prolog itself: rename it")
            checked[predicate] = Function.of(predicate, code)
        return checked

    @property
    def functions(self) -> Collection[Predicate]:
        """The predicates that are Python functions."""
        return self._knowledge.functions.keys()

    def query(self, goal: str, *, limit: int | None = None, **given: object) -> list[dict[str, Any]]:
        """Each distinct answer to a goal in Prolog, as the Python values of its variables by their names.

        Keywords give values to variables, as in `query("parent(X, Y)", X="ann")`. A goal that holds and has
        no variable left gives one empty answer. `limit` stops at so many answers.
        """
        return solutions(self.engine, "user", goal, given, limit)

    def keepsake(self) -> Callable[[], Background]:
        """A function that gives this background, or a copy once it is gone. It keeps no worker running."""
        original, spare = weakref.ref(self), copy.copy(self)
        return lambda: original() or spare

    def with_program(self, text: str) -> Background:
        """Another background, which also has this Prolog text."""
        facts = {predicate: Rows(ids, self.symbols) for predicate, ids in self._given.items()}
        return Background(
            facts,
            f"{self.program}\n{text}",
            self.files,
            functions={predicate: each.code for predicate, each in self._knowledge.functions.items()},
            symbols=self.symbols,
            redefines=self._knowledge.redefines,
            is_untyped=self.is_untyped,
        )

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.symbols, self._knowledge)

    def start(self, ahead: Sequence[Ids] = ()) -> None:
        """Start and load the worker without waiting, and send it the examples that it will prove."""
        self.engine.start(ahead)

    def close(self) -> None:
        """End the worker. Using the background again starts another."""
        self.engine.close()

    def __enter__(self) -> Background:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "engine"}

    @property
    def has_text(self) -> bool:
        """Whether any of it is Prolog text or code, which only the worker can read."""
        return bool(self.files or self.program or self.functions)

    def predicates(self) -> Mapping[Predicate, PredicateInfo]:
        """The user's predicates in source order, less those that hold examples and declarations."""
        if self._predicates is None:
            self._predicates = analyse(self.engine.ask("ilp_inspect", "predicates").result)
        return self._predicates

    def defines(self, predicate: Predicate) -> bool:
        """Whether a rule can call it, be it the user's, a library's or built in."""
        return predicate in self.predicates() or self.engine.sees("user", predicate)

    def add_view(self, definition: Clause, rows: Ids) -> None:
        """Add a hidden table, with the rows that its definition gives."""
        self.engine.define(definition)
        self._views[definition.head.predicate] = rows

    def is_table(self, predicate: Predicate) -> bool:
        """Whether every call of it can be answered from `table`: it is facts, or pure rules that list."""
        info = self.predicates().get(predicate)
        if info is None:
            return predicate in self._views
        return info.kind == "facts" or (info.pure and self._is_static and self.listing(predicate) is not None)

    def table(self, predicate: Predicate) -> Ids:
        """The distinct rows, in source order, of a predicate that `is_table`."""
        rows = self.listing(predicate)
        if rows is None:
            raise ValueError(f"{predicate} cannot list its answers, so it is no table")
        return rows

    def listing(self, predicate: Predicate) -> Ids | None:
        """Its answers with nothing bound, if they are ground and come within a budget that suits its data."""
        if predicate in self._views:
            return self._views[predicate]
        info = self.predicates()[predicate]
        if info.kind == "facts":
            if not self.has_text:  # Text may add to the facts that were given.
                return self._given[predicate]
            if predicate not in self._fetched:
                reply = self.engine.ask("ilp_facts", "send_table", *predicate)
                rows = decode_ids(reply.data).reshape(reply.result, predicate.arity)
                self._fetched[predicate] = distinct_rows(rows)
            return self._fetched[predicate]
        if info.changes_database:
            return None
        if not self.engine.has_listed(predicate):
            # Callees first: once listed they are indexed, and this predicate's joins over them are quick.
            for callee in sorted(info.calls & self.predicates().keys()):
                callee_info = self.predicates()[callee]
                if callee_info.kind == "rules" and predicate not in callee_info.calls:
                    self.is_table(callee)
        inferences = LISTING_INFERENCES + info.size
        return self.engine.listing(predicate, inferences, remember=info.pure and self._is_static)

    @cached_property
    def _is_static(self) -> bool:
        """Whether no literal of a rule can change what the predicates answer."""
        return not any(info.changes_database for p, info in self.predicates().items() if p.arity)

    def notices(self) -> Sequence[str]:
        """What the user should know of how the text loaded, such as a directive that failed."""
        return self.engine.notices() if self.has_text else ()

    def place_of_example(self, example: Struct) -> tuple[str | None, int | None]:
        """The file and line of a positive one, if its text gives it."""
        return self.engine.place(*self.engine.ask("ilp_facts", "example_place", example).result)

    def loaded_files(self) -> list[Path]:
        """`files`, and all that they include or load."""
        nested = self.engine.ask("ilp_inspect", "loaded_files").result if self.has_text else ()
        return [Path(file) for file in dict.fromkeys([*self._knowledge.files, *nested])]

    def read_files_under(self, root: str) -> None:
        """Before it is first used on another machine, which has copies of `loaded_files()` under `root`."""
        files = {root + path: name for path, name in self._knowledge.files.items()}
        self._knowledge = replace(self._knowledge, files=files)

    def consultable(self, target: Predicate) -> bool:
        """Whether plain `swipl` loads `files` and then rules for `target` as we do, and without complaint."""
        if (
            self._knowledge.facts
            or self.program
            or self.functions
            or target in self.predicates()
            or self.notices()
        ):
            return False
        return not self.files or self.engine.call("ilp_inspect", "plain_prolog") == "true"

    def source(self, without: Collection[Predicate] = ()) -> str:
        """The background as one Prolog text, less examples, declarations and the predicates `without`."""
        if functions := [each for each in self.functions if each not in without]:
            raise InputError(
                f"{listing(functions)} is Python code, which no Prolog text can hold: write it in Prolog, "
                "or exclude it, or run the rules from Python beside this background"
            )
        if self.has_text:
            return str(self.engine.ask("ilp_source", "source_text", tuple(map(tuple, without))).result.text)
        kept = {predicate: rows for predicate, rows in self._given.items() if predicate not in without}
        # A redefinition must precede every clause that could call the built-in.
        heads = [Struct(p.name, (Var(0),) * p.arity) for p in kept if p in PROTECTED]
        lines = [f":- redefine_system_predicate({format_term(head, {Var(0): '_'})}).\n" for head in heads]
        return "".join([*lines, *(self._facts_text(predicate, rows) for predicate, rows in kept.items())])

    def _facts_text(self, predicate: Predicate, rows: Ids) -> str:
        if not len(rows):
            return f":- dynamic({format_predicate(predicate)}).\n"
        name = format_atom(predicate.name)
        if not predicate.arity:
            return f"{name}.\n"
        return Rows(rows, self.symbols).written(f"{name}(", ").\n")
