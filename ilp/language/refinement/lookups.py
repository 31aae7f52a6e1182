"""Running calls on a frame: determinate ones to widen it, the others to give it more rows."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import nullcontext
from math import log2
from typing import NamedTuple

import numpy as np

from ilp.language.calls import MOST_FAN_OUT, Call
from ilp.language.limits import LimitCheck
from ilp.language.refinement.frame import MOST_CELLS, MOST_COLUMNS, Frame
from ilp.language.refinement.parts import Part
from ilp.language.refinement.variables import Variable, Variables, support
from ilp.language.refinement.vocabulary import Vocabulary, head_inputs
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Var
from ilp.relations.sampling import FEW_EXAMPLES
from ilp.relations.sources import NULL
from ilp.relations.window import Window
from ilp.work.meter import Meter

MOST_OPENED = 32
"""Tuples of columns that a heuristic search gives to one call that has several answers."""


class Opened(NamedTuple):
    """A part and its frame, extended by a literal that brings new variables."""

    part: Part
    frame: Frame
    cost: float
    """Of the literals that were added."""
    is_direct: bool
    """No determinate literal comes before it."""
    is_negatable: bool


class Choice(NamedTuple):
    call: Call
    places: list[int]
    extra: float


class Lookups:
    def __init__(
        self, vocabulary: Vocabulary, variables: Variables, window: Window, meter: Meter, limits: LimitCheck
    ) -> None:
        self.vocabulary, self.variables, self.window, self.meter = vocabulary, variables, window, meter
        self._head_inputs = head_inputs(vocabulary.language.head)
        self._limits = limits
        self._ranks: dict[str, Ids] = {}
        self.is_complete = vocabulary.is_complete
        """False once some literal has been left untried for its size."""

    def groups(self, call: Call, frame: Frame, tuples: Ids) -> tuple[Mask, Ids]:
        """The tuples of columns on which the call is usable, and for those, each row's group of answers."""
        usable = self._may_recurse(call, frame, tuples) if call.recursive else np.ones(len(tuples), np.bool_)
        tuples, relation = tuples.compress(usable, axis=0), call.relation
        keys = call.values(frame.columns, tuples, call.keyed)
        groups = self.look_up(call, keys).reshape(len(tuples), len(frame.owner))
        if call.recursive:
            groups[self._calls_itself(call, frame, tuples)] = NULL
        if call.by_prolog:
            certain = ~relation.doubtful[groups].any(axis=1)
            usable[usable], groups = certain, groups[certain]
        return usable, groups

    def look_up(self, call: Call, keys: Ids) -> Ids:
        """Each key's group of answers. A tentative call gets few inferences, and its errors go unreported."""
        relation, relations = call.relation, self.vocabulary.relations
        known, terms = len(relation.index), len(relations.symbols)
        with relations.task.background.engine.probing() if call.is_tentative else nullcontext():
            groups = relation.groups(keys)
        self.meter.arrays(cells=keys.size)
        if asked := len(relation.index) - known:
            answers, new_terms = int(relation.counts[known:].sum()), len(relations.symbols) - terms
            self.meter.prolog(asked + answers / 4, terms=new_terms, requests=1)
        return groups

    def widen(
        self, frame: Frame, depth: int, most: int, evenly: bool = False, cells: int = MOST_CELLS
    ) -> None:
        """Offer the columns that cost up to `depth` literals: all that cost one, and `most` dearer ones.

        With `evenly`, each cost gets `most`, so that long computations are reached.
        """
        room = limit = min(MOST_COLUMNS, cells // max(1, len(frame.owner)))
        for extra in range(depth):
            if extra == 1 or (extra and evenly):
                room = min(limit, len(frame.variables) + most)
            found = self._determinate(frame, extra, min(limit, 2 * most * (extra + 1 if evenly else 1)))
            for call, places, values in found:
                if len(frame.variables) >= room:
                    frame.complete = False
                    break
                inputs = [frame.variables[place] for place in places]
                if self._is_shallow(inputs):
                    frame.offer(self.variables.apply(call, inputs)[1], values, places)
                    self.meter.arrays(steps=1 / 2, words=2 * values.size)
            if not found or not (frame.complete or evenly) or self.meter.over:
                return
        frame.complete = False

    def openings(self, frame: Frame, part: Part, bound: Collection[Var], rows: float) -> Iterator[Opened]:
        """The part with each literal that has several answers, cheapest first, up to so many rows."""
        return self._opened(frame, part, bound, rows, self.choices(frame))

    def choices(self, frame: Frame) -> list[Choice]:
        """The calls on the frame that have several answers, cheapest first."""
        choices = []
        for call in self.vocabulary.producers:
            if frame.has_new(call.input_types) and not call.relation.functional:
                tuples, extras, _ = frame.tuples(call.input_types, MOST_OPENED)
                for places, extra in zip(tuples.tolist(), extras.tolist(), strict=True):
                    if not self._is_hub(call, [frame.variables[place] for place in places]):
                        choices.append(Choice(call, places, extra))

        def order(choice: Choice) -> tuple[bool, float]:
            cost = self.vocabulary.surcharge(choice.call) + choice.extra
            return choice.extra > 0, cost + log2(choice.call.relation.fan_out) / 2

        return sorted(choices, key=order)

    def all_openings(
        self, frame: Frame, part: Part, bound: Collection[Var], rows: float, is_expected: bool
    ) -> Iterator[Opened]:
        """The part with each literal that brings variables: those that inference expected, or the others."""
        vocabulary, choices = self.vocabulary, list[Choice]()
        for call in vocabulary.producers:
            if frame.has_new(call.input_types) and is_expected != bool(vocabulary.surcharge(call)):
                self.is_complete &= frame.ways(call.input_types) <= MOST_COLUMNS
                tuples = frame.tuples(call.input_types, MOST_COLUMNS)[0]
                if frame.linked is not None:
                    tuples = tuples[frame.linking(tuples)]
                choices += [Choice(call, places, 0) for places in tuples.tolist()]
        if is_expected and not part:
            choices += [Choice(call, [], 0) for call in vocabulary.generators]
        choices.sort(key=lambda choice: choice.call.relation.fan_out > MOST_FAN_OUT)
        return self._opened(frame, part, bound, rows, choices)

    def _opened(
        self, frame: Frame, part: Part, bound: Collection[Var], rows: float, choices: list[Choice]
    ) -> Iterator[Opened]:
        most_rows = min(rows, MOST_CELLS // len(frame.variables))
        return filter(None, (self.opened(frame, part, bound, choice, most_rows) for choice in choices))

    def opened(
        self,
        frame: Frame,
        part: Part,
        bound: Collection[Var],
        choice: Choice,
        rows: float,
        kept: int | None = None,
    ) -> Opened | None:
        """The part with one such call, unless no positive has an answer or there are over so many rows.

        Its frame has the first `kept` columns of this one.
        """
        call, places, extra = choice
        inputs = [frame.variables[place] for place in places]
        if self.meter.over or not self._is_shallow(inputs):
            return None
        usable, groups = self.groups(call, frame, np.array([places], np.int32))
        counts = call.relation.counts[groups.ravel()]
        if not usable[0] or not counts[: frame.positive_rows].any():
            return None
        if counts.sum() > rows:
            self.is_complete = False
            return None
        parents, values = call.relation.join(groups[0])
        extended = frame.take(parents, kept)
        literal, outputs = self.variables.apply(call, inputs, bound)
        for variable, column in zip(outputs, values.T, strict=True):
            extended.add(variable, column)
        self.meter.arrays(steps=2, words=extended.columns.size)
        longer, cost = (*part, *support(inputs, bound), literal), self.vocabulary.cost(call) + extra
        return Opened(longer, extended, cost, not extra, outputs[0].negatable)

    def _determinate(self, frame: Frame, extra: int, most: int) -> list[tuple[Call, list[int], Ids]]:
        """Functions of columns that cost `extra`, with their values: first those that most positives have."""
        positive_rows = frame.positive_rows
        found: list[tuple[float, int, int, tuple[Call, list[int], Ids]]] = []
        for call in self.vocabulary.producers:
            if not frame.has_new(call.input_types) or not call.relation.functional:
                continue
            if (
                self.vocabulary.surcharge(call) or self.meter.over
            ):  # A column is paid for as one plain literal.
                continue
            if not len(tuples := frame.tuples(call.input_types, most, extra)[0]):
                continue
            usable, groups = self.groups(call, frame, tuples)
            defined = np.count_nonzero(call.relation.counts.take(groups[:, :positive_rows]), axis=1)
            if call.relation.functional:  # Rules may only now have shown a second answer.
                wanted = np.flatnonzero(defined)
                self.meter.arrays(steps=0, cells=groups.size * len(call.outputs) / 2)
                columns = zip(
                    tuples[usable][wanted].tolist(), call.relation.only_answers(groups[wanted]), strict=True
                )
                # Taking from each predicate in turn keeps one from filling the frame.
                for turn, (share, each) in enumerate(
                    zip(defined[wanted] / positive_rows, columns, strict=True)
                ):
                    found.append((-round(share, 1), turn, len(found), (call, *each)))
        return [each[-1] for each in sorted(found)]

    def _is_shallow(self, inputs: list[Variable]) -> bool:
        return self._limits.within(max_depth=1 + max((each.depth for each in inputs), default=0))

    def _is_hub(self, call: Call, inputs: list[Variable]) -> bool:
        """Going from a shared value, such as a colour, to all that have it only mixes unrelated examples."""
        if all(each.depth == 0 for each in inputs) and len(self.window.pos) <= FEW_EXAMPLES:
            return False
        if any(each.type in self.vocabulary.language.keys for each in inputs):
            return False
        return call.relation.fan_out > max(MOST_FAN_OUT, 2 * len(call.relation.index))

    def _may_recurse(self, call: Call, frame: Frame, tuples: Ids) -> Mask:
        """A call's inputs come from the head's inputs, and differ from them by a step or by a swap."""
        wanted = np.array(self._head_inputs)
        given = tuples[:, [call.inputs.index(place) for place in self._head_inputs]]
        sources = np.array([each.sources for each in frame.variables], object)[given]
        from_inputs = ((sources & ~sum(1 << place for place in self._head_inputs)) == 0).all(axis=1)
        stepped = ((given != wanted) & ((sources >> wanted.astype(object)) & 1 != 0)).any(axis=1)
        swapped = (given != wanted).any(axis=1) & (np.sort(given, axis=1) == wanted).all(axis=1)
        allowed: Mask = from_inputs & (stepped | swapped)
        kinds = [frame.variables[place].type for place in self._head_inputs]
        if all(kind in self.vocabulary.language.orders for kind in kinds):
            allowed[allowed] = self._descends(frame, given[allowed], kinds)
        return allowed

    def _descends(self, frame: Frame, given: Ids, kinds: list[str]) -> Mask:
        """Whether some argument is always earlier than the head's, in the order declared for its type."""
        descends = np.zeros(len(given), np.bool_)
        for places, place, kind in zip(given.T, self._head_inputs, kinds, strict=True):
            if kind not in self._ranks:
                symbols = self.vocabulary.relations.symbols
                order = [symbols.intern(term) for term in self.vocabulary.language.orders[kind]]
                self._ranks[kind] = np.full(max(order, default=0) + 2, -1, np.int32)
                self._ranks[kind][order] = np.arange(len(order))
            before, after = (self._ranks[kind].take(frame.columns[at], mode="clip") for at in (place, places))
            descends |= ((after < before) | (frame.columns[places] == NULL)).all(axis=1)
        return descends

    def _calls_itself(self, call: Call, frame: Frame, tuples: Ids) -> Mask:
        same = [frame.columns[tuples[:, call.inputs.index(p)]] == frame.columns[p] for p in self._head_inputs]
        return np.asarray(np.all(same, axis=0))
