"""A learning task: a target, its examples, a background and a bias."""

from __future__ import annotations

import copy
import difflib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import ERROR, NONGROUND, OK
from ilp.errors import InputError
from ilp.logic.printer import format_term
from ilp.logic.rows import Ids, Rows, among, distinct_rows, row_keys
from ilp.logic.terms import Predicate, Struct
from ilp.phrases import NextStep, listing
from ilp.task.background import Background
from ilp.task.base_cases import BaseCases, base_cases
from ilp.task.bias import Bias
from ilp.task.database import Database
from ilp.task.expectations import Expectations
from ilp.task.kind import Kind
from ilp.task.large import Drawing
from ilp.task.predicates import PredicateInfo
from ilp.task.table import Table
from ilp.task.tuples import ground_rows, split_indicator


class Task:
    """`pos` and `neg` are distinct rows in the background's numbering.

    With no `pos`, the target's own answers in the background are the positives.
    With no `neg`, the world is closed.
    """

    def __init__(
        self,
        target: str | Predicate,
        background: Background,
        pos: Rows | Iterable[object] | None = None,
        neg: Rows | Iterable[object] | None = None,
        *,
        bias: Bias = Bias(),  # noqa: B008
        database: Database | None = None,
        test: tuple[Rows, Rows] | None = None,
        notices: Sequence[str] = (),
        known_false: Ids | None = None,
        reread: Callable[[Expectations], Task] | None = None,
        base: BaseCases | None = None,
        redraw: Callable[[Drawing | None], Task] | None = None,
    ) -> None:
        if not isinstance(background, Background):
            raise InputError(f"the background must be an ilp.Background, not a {type(background).__name__}")
        self.background, self.bias = background, bias
        self.database = database
        """The tables that it was read from, if any."""
        if pos is None:
            self.target = find_target(target, background.predicates())
            positives = _own_answers(self.target, background)
        else:
            self.target, positives = ground_rows(target, pos, background.symbols)
        if base is None and pos is not None:
            signs = frozenset(EXAMPLE_SIGNS).difference(background.predicates())
            base = base_cases(self.target, background, positives, signs)
        self.base = base or BaseCases()
        """Chosen once, with all the positives at hand, so that no fold keeps a held-out one."""
        self.pos = Rows(positives, background.symbols)
        self.neg = None if neg is None else self._rows(neg)
        self.known_false = known_false
        """Set by `closed`: the negatives that had been listed. None if the positives may be a sample."""
        self.reread = reread
        """Gives the task that its tables pose when they are read as some rules expect."""
        self.redraw = redraw
        """Set if its examples stand for all of a large database's. It gives another sample, or them all."""
        self.test = test and (test[0].renumbered(background.symbols), test[1].renumbered(background.symbols))
        found = (
            *background.notices(),
            *notices,
            *self.base.notices,
            *self._left_out(),
            *self._contradictions(),
        )
        self.notices = tuple(dict.fromkeys(found))

    def _rows(self, rows: Rows | Iterable[object]) -> Rows:
        return Rows(ground_rows(self.target, rows, self.background.symbols)[1], self.background.symbols)

    def __repr__(self) -> str:
        negatives = "closed world" if self.neg is None else f"{len(self.neg)} negatives"
        return f"<Task {self.target}: {len(self.pos)} positives, {negatives}>"

    @property
    def table(self) -> Table | None:
        """The one whose rows are to get a class or a number."""
        database = self.database
        return database.root_table if database and database.root is not None else None

    @property
    def kind(self) -> Kind:
        """A function is declared as in `modeh(1, past(+word, -word))`."""
        if self.table is not None:
            return Kind.NUMBERS if self.neg is None else Kind.CLASSES
        return Kind.FUNCTION if self.is_declared_function and self.neg is None else Kind.RELATION

    @property
    def is_declared_function(self) -> bool:
        """Whether its mode allows one answer, and the positives bear that out."""
        head = self.bias.head
        return head is not None and head.recall == 1 and self.is_functional(head.outputs)

    @property
    def outputs(self) -> tuple[int, ...]:
        """The places that it would compute as a function: those that `modeh` marks, or else the last."""
        return (self.bias.head and self.bias.head.outputs) or (self.target.arity - 1,)

    def drawn(self, drawing: Drawing | None) -> Task:
        """The task with that sample, if its database is large. With no `drawing`, it has all the rows."""
        sample = self.database and self.database.sample
        if self.redraw is None or (sample and sample.drawing == drawing):
            return self
        task = self.redraw(drawing)
        return task.replace(bias=replace(task.bias, excluded=task.bias.excluded | self.bias.excluded))

    def rows_named(self, names: Ids) -> NDArray[np.intp]:
        """The place in `table` of the row that has each of these names, or -1."""
        assert self.table is not None
        own = self.background.symbols.intern_all(self.table.row_names)
        places = np.full(len(self.background.symbols), -1)
        places[own] = np.arange(len(own))
        return places[names]

    def is_functional(self, outputs: tuple[int, ...]) -> bool:
        """Whether few inputs have a second output among the positives, as `dream` has two past tenses."""
        inputs = np.delete(self.pos.ids, outputs, axis=1)
        return 0 < len(outputs) < self.target.arity and len(distinct_rows(inputs)) >= 0.9 * len(inputs)

    def has_one_output_each(self) -> bool:
        """Whether it is given as a function is: by positives alone."""
        return self.neg is None and self.is_functional(self.outputs)

    def closed(self) -> Task:
        """The task whose positives are complete. Any listed negatives only add their values to its world."""
        if self.kind.is_of_rows or self.is_closed:
            return self
        return self.replace(neg=None, known_false=self.pos.ids[:0] if self.neg is None else self.neg.ids)

    @property
    def is_closed(self) -> bool:
        """Whether the user said that every other tuple is negative."""
        return self.neg is None and self.known_false is not None

    def mentioned(self) -> Ids:
        """Every tuple that the examples name."""
        others = self.known_false if self.neg is None else self.neg.ids
        return self.pos.ids if others is None else np.concatenate([self.pos.ids, others])

    def usable(self) -> Mapping[Predicate, PredicateInfo]:
        """The background less the target and what depends on it, which would leak the answers or loop."""
        predicates = self.background.predicates()
        banned = {self.target} | {sign for sign in EXAMPLE_SIGNS if sign not in predicates}
        return {
            p: info for p, info in predicates.items() if p != self.target and banned.isdisjoint(info.calls)
        }

    def tables(self) -> dict[Predicate, Ids]:
        """The rows of each usable predicate that is a table."""
        return {p: self.background.table(p) for p in self.usable() if self.background.is_table(p)}

    def background_text(self, needs: Collection[Predicate], without: Collection[Predicate]) -> str:
        """As Prolog, for rules with those needs. A Python function that they do not reach is left out."""
        if self.redraw:
            return self.drawn(None).background_text(needs, without)
        if self.table is not None and self.database is not None:
            with self.database.background(needs) as whole:
                return whole.source(without)
        known = self.background.predicates()
        reached = set(needs).union(*(known[each].calls for each in needs if each in known))
        return self.background.source([*without, *set(self.background.functions) - reached])

    def keepsake(self, needs: Collection[Predicate]) -> Callable[[], Background]:
        """A function that gives the background for rules with those needs, such as the parts of dates."""
        if redraw := self.redraw:
            return cache(lambda: redraw(None).keepsake(needs)())
        if self.table is not None and self.database is not None:
            return cache(partial(self.database.background, needs))
        return self.background.keepsake()

    def replace(self, **changes: Any) -> Task:
        """A copy with some fields changed. It shares the background and its worker."""
        if unknown := changes.keys() - vars(self).keys():
            raise TypeError(f"a task has no field {min(unknown)!r}")
        if changes.keys() & {"target", "background", "pos", "neg", "database", "test"}:
            changes = {"reread": None} | changes
        if changes.keys() & {"target", "background", "pos", "database"}:
            changes = {"redraw": None} | changes
        if changes.get("target", self.target) != self.target:
            changes = {"base": None} | changes
        if changes.keys() & {"target", "background"}:
            return Task(**vars(self) | changes)
        task = copy.copy(self)
        vars(task).update(changes)
        task.notices = tuple(dict.fromkeys(task.notices))
        for name in ("pos", "neg"):
            if changes.get(name) is not None:
                setattr(task, name, self._rows(changes[name]))
        return task

    def with_examples(self, pos: Iterable[object] = (), neg: Iterable[object] = ()) -> Task:
        """A task with these examples too. One that it had with the other sign changes its sign.

        As in a file, the first negatives end a closed world, unless that was asked for.
        """
        if self.table is not None:
            raise InputError("the examples of a table are its rows: add rows, and load it again")
        more_pos, more_neg = self._rows(pos).ids, self._rows(neg).ids
        if len(both := more_pos[among(more_pos, more_neg)]):
            goal = Struct(self.target.name, Rows(both, self.background.symbols)[0])
            raise InputError(f"{format_term(goal)} is given as both positive and negative")

        def updated(own: Ids, added: Ids, removed: Ids) -> Ids:
            return distinct_rows(own[~among(own, removed)], added)

        symbols = self.background.symbols
        task = self.replace(pos=Rows(updated(self.pos.ids, more_pos, more_neg), symbols))
        if self.neg is not None:
            return task.replace(neg=Rows(updated(self.neg.ids, more_neg, more_pos), symbols))
        if self.known_false is not None:
            return task.replace(known_false=updated(self.known_false, more_neg, more_pos))
        return task.replace(neg=Rows(more_neg, symbols)) if len(more_neg) else task

    def _left_out(self) -> list[str]:
        usable = self.usable()
        names = [str(p) for p in self.background.predicates() if p not in usable and p != self.target]
        return (
            [f"Left out of the background for depending on {self.target}: {', '.join(names)}."]
            if names
            else []
        )

    def _contradictions(self) -> list[str]:
        if self.neg is None or not len(self.pos) or not len(self.neg):
            return []
        keys = row_keys(np.vstack([self.pos.ids, self.neg.ids]))
        ordered = np.sort(keys)
        both = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(both):
            return []
        first = format_term(Struct(self.target.name, self.pos[int(np.isin(keys, both).argmax())]))
        if len(both) == len(self.pos):
            raise InputError(f"every positive example is also a negative one, such as {first}")
        others = f" and {len(both) - 1} more are" if len(both) > 1 else " is"
        cause = f"{first}{others} given as both positive and negative, so no rules can be exact."
        return [NextStep(f"{cause} Keep one sign.")]


EXAMPLE_SIGNS = (Predicate("pos", 1), Predicate("neg", 1))


def find_target(target: str | Predicate, known: Collection[Predicate]) -> Predicate:
    """The one of `known` that `name/arity`, or a name alone, means."""
    name, arity = split_indicator(target) if isinstance(target, str) else target
    named = [predicate for predicate in known if predicate.name == name]
    matches = [predicate for predicate in named if arity in (None, predicate.arity)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"the target {name} could be {' or '.join(map(str, matches))}: say which")
    names = difflib.get_close_matches(name.lower(), {predicate.name.lower() for predicate in known})
    if near := named or [
        predicate for close in names for predicate in known if predicate.name.lower() == close
    ]:
        raise InputError(f"unknown target {target}: did you mean {' or '.join(map(str, near))}?")
    raise InputError(f"unknown target {target}: the input has {listing(known, most=12) or 'no predicates'}")


def _own_answers(target: Predicate, background: Background) -> Ids:
    if background.predicates()[target].kind == "facts":
        rows = background.table(target)
    else:
        _, rows, [status] = background.engine.all_answers(target)
        if status != OK:
            causes = {
                NONGROUND: "has answers with variables",
                ERROR: background.engine.troubles().get(target),
            }
            cause = causes.get(status, "loops or has endless answers")
            raise InputError(
                f"{target} {cause} when called with unbound arguments, so its answers "
                "cannot be the examples: give pos(...) facts instead"
            )
    if not len(rows):
        raise InputError(f"no examples: {target} has no answers in the background")
    return rows
