"""A label for two things, which follows from the labels along a walk between them by a small invented table.

The shortest examples give the table's first rows, and each longer one may add a row.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import permutations, product
from typing import NamedTuple, TypeAlias

import numpy as np

from ilp.formats.text import MAX_CELLS
from ilp.language.calls import MOST_CONSTANTS
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, distinct_ids
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.program.invention import Invention
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import Relation
from ilp.relations.window import spread
from ilp.search.judge import Judge
from ilp.search.problem import Problem
from ilp.search.shapes import arrange
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.work.events import Run
from ilp.work.meter import Meter

LONGEST_WALK = 12
MOST_WALKED = 5_000
"""The positives whose walks are found."""
FEWEST_WALKED = 1 / 2
"""The share of them that must have one."""
TABLE_ROW = 0.4
"""The price in literals of one row, which is the choice of one label."""
A, B, C, FIRST, SECOND, LABEL = map(Var, range(6))

Labels: TypeAlias = tuple[int, ...]
Table: TypeAlias = dict[tuple[int, int], int]
Splits: TypeAlias = Callable[[int], Iterable[int]]
"""Where a walk of some length is cut in two, so that the parts' labels combine."""


class _Reading(NamedTuple):
    """A relation of three arguments as an edge: the places of its start, its end and its label."""

    predicate: Predicate
    places: tuple[int, ...]

    def call(self, start: Term, end: Term, label: Term) -> Struct:
        return arrange(self.predicate.name, self.places, (start, end, label))


def propose_walks(problem: Problem, standings: Standings, run: Run) -> None:
    meter, head, relations = Meter(run), problem.language.head, problem.relations
    tables = [
        mode for mode in problem.language.modes if len(mode.types) == 3 and relations.is_table(mode.predicate)
    ]
    for mode, own, theirs in product(
        tables if len(head.types) == 3 else (), permutations(range(3)), permutations(range(3))
    ):
        kinds = {*(head.types[place] for place in own[:2]), *(mode.types[place] for place in theirs[:2])}
        positives = problem.task.pos.ids[spread(problem.pos, MOST_WALKED)][:, own]
        edges = relations.table(mode.predicate)[:, theirs]
        if own[0] > own[1] or len(kinds) > 1 or meter.over or len(distinct_ids(edges[:, 2])) > MOST_CONSTANTS:
            continue
        walks = _walks(positives, edges, meter)
        if len(walks) >= FEWEST_WALKED * len(positives):
            target, link = _Reading(head.predicate, own), _Reading(mode.predicate, theirs)
            for splits, first, second in (
                (lambda length: [length - 1], target, link),
                (lambda _: [1], link, target),
                (lambda length: range(1, length), target, target),
            ):
                if table := _filled(walks, splits, meter):
                    standings.consider(
                        _verdict(problem, standings.judge, target, link, (first, second), table)
                    )


def _walks(positives: Ids, edges: Ids, meter: Meter) -> list[tuple[Labels, int]]:
    """The labels along a shortest walk for each positive that has one, with its own label."""
    onward = Relation.of_table(edges, (0,))
    owners, ends, labels = np.arange(len(positives)), positives[:, 0], np.empty((len(positives), 0), np.int32)
    found: dict[int, tuple[Labels, int]] = {}
    seen = KeyIndex(2)
    for _ in range(LONGEST_WALK):
        groups = onward.groups(ends[:, None])
        if meter.over or onward.counts[groups].sum() > MAX_CELLS / LONGEST_WALK:
            break
        rows, steps = onward.join(groups)
        known = len(seen)
        numbers, firsts = np.unique(
            seen.add(np.column_stack([owners[rows], steps[:, 0]]).astype(np.int32)), return_index=True
        )
        rows, steps = rows[firsts[numbers >= known]], steps[firsts[numbers >= known]]
        owners, ends, labels = owners[rows], steps[:, 0], np.column_stack([labels[rows], steps[:, 1]])
        meter.arrays(steps=2, rows=len(rows))
        for row in np.flatnonzero(ends == positives[owners, 1]).tolist():
            found[int(owners[row])] = tuple(labels[row].tolist()), int(positives[owners[row], 2])
        going = ~np.isin(owners, list(found))
        owners, ends, labels = owners[going], ends[going], labels[going]
    return list(found.values())


def _filled(walks: Sequence[tuple[Labels, int]], splits: Splits, meter: Meter) -> Table:
    """Again and again, the rows that the shortest walks without a label ask for most often."""
    table: Table = {}
    while not meter.over:

        @cache
        def label_of(labels: Labels) -> int | None:
            if len(labels) == 1:
                return labels[0]
            return next((table[pair] for pair in pairs_in(labels) if pair in table), None)

        def pairs_in(labels: Labels) -> Iterator[tuple[int, int]]:
            for place in splits(len(labels)):
                first, second = label_of(labels[:place]), label_of(labels[place:])
                if first is not None and second is not None:
                    yield first, second

        asked = [
            (len(labels), pair, own)
            for labels, own in walks
            if label_of(labels) is None
            for pair in pairs_in(labels)
        ]
        meter.python(4 * len(walks))
        if not asked:
            break
        shortest = min(length for length, _, _ in asked)
        votes = Counter((pair, own) for length, pair, own in asked if length == shortest)
        for (pair, own), _ in votes.most_common():
            table.setdefault(pair, own)
    return table


def _verdict(
    problem: Problem,
    judge: Judge,
    target: _Reading,
    link: _Reading,
    parts: tuple[_Reading, _Reading],
    table: Table,
) -> Verdict | None:
    name, terms = problem.new_predicate("combines", 3).name, problem.relations.symbols.terms
    rows = tuple(
        Clause(Struct(name, tuple(terms[each] for each in (*pair, label))))
        for pair, label in sorted(table.items())
    )
    base = Clause(target.call(A, B, LABEL), (link.call(A, B, LABEL),))
    body = (parts[0].call(A, C, FIRST), parts[1].call(C, B, SECOND), Struct(name, (FIRST, SECOND, LABEL)))
    combines = Invention(rows, "how the labels of two walks combine", price=TABLE_ROW * len(rows))
    return judge.whole_program([base, Clause(base.head, body)], True, [combines])
