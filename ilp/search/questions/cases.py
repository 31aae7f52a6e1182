"""Cases: tuples of the target that are no examples, on which theories may disagree."""

from __future__ import annotations

from functools import cached_property
from math import prod
from random import Random

import numpy as np

from ilp.logic.rows import Ids, Mask, Rows, distinct_ids, distinct_rows
from ilp.logic.terms import Row
from ilp.relations.kernel import KeyIndex
from ilp.relations.window import spread
from ilp.search.problem import Problem
from ilp.search.questions.links import Links
from ilp.search.questions.made_up import MadeUp

MOST_MODELS = 60
"""The examples whose terms are copied and changed."""
LONGEST_WALK = 3
BORROWED = 0.25
"""The share of new arguments that are taken whole from another example."""
MOST_CHANGES = 3
"""That lead from an example to a case that is drawn freely."""


class Cases:
    """An argument is **listed** if tables have its values. The values of any other are made up."""

    def __init__(self, problem: Problem, known: Ids, *, walks: bool = False) -> None:
        """`known` are the tuples that are no cases. With `walks`, it follows the links between things."""
        self._problem, self._known = problem, KeyIndex(known.shape[1])
        self._known.add(known)
        self._symbols, self._mentioned = problem.relations.symbols, problem.task.mentioned()
        self._rng = np.random.default_rng(problem.options.seed)
        self._random = Random(problem.options.seed)
        self._domains = [self._domain(place) for place in range(problem.task.target.arity)]
        self.made_up_places = tuple(place for place, values in enumerate(self._domains) if values is None)
        self._listed = {place: values for place, values in enumerate(self._domains) if values is not None}
        self._links = Links(problem, self._rng) if walks and len(self._listed) > 1 else None
        self._must_connect = (
            self._links is not None
            and self._links.are_connected(self._mentioned[:, list(self._listed)]).all()
        )

    def _domain(self, place: int) -> Ids | None:
        """The values of a listed argument. Plain names count as listed, since no others can be made."""
        language, relations = self._problem.language, self._problem.relations
        kind, seen = language.head.types[place], distinct_ids(self._mentioned[:, place])
        is_listed = np.zeros(len(seen), np.bool_)
        for mode in language.modes:
            if kind in mode.types and mode not in language.views and relations.is_table(mode.predicate):
                is_listed |= np.isin(seen, relations.table(mode.predicate))
        terms = (self._symbols.terms[each] for each in seen[:MOST_MODELS])
        if is_listed.mean() > 1 / 2 or all(isinstance(term, str) and " " not in term for term in terms):
            return distinct_ids(np.append(seen, language.values.get(str(kind), seen)))
        return None

    def unknown(self, rows: Ids) -> Ids:
        """The distinct rows that are cases. If links join the things of each example, they must here too."""
        rows = distinct_rows(rows)
        if self._links and self._must_connect:
            rows = rows[self._links.are_connected(rows[:, list(self._listed)])]
        return rows[self._known.find(rows) < 0]

    def are_well_typed(self, rows: Ids) -> Mask:
        """Whether each listed argument has one of its values."""
        fits = np.ones(len(rows), np.bool_)
        for column, domain in zip(rows.T, self._domains, strict=True):
            if domain is not None:
                fits &= np.isin(column, domain)
        return fits

    def drawn(self, count: int) -> Ids:
        """About so many cases of any kind, or all that there are."""
        listed = list(self._listed.values())
        if not self.made_up_places and prod(map(len, listed)) <= count + len(self._known):
            rows = np.stack(np.meshgrid(*listed, indexing="ij"), axis=-1).reshape(-1, len(listed))
            return self.unknown(rows[self._rng.permutation(len(rows))])[:count]
        rows = self._some(self._mentioned, count)
        for place, domain in enumerate(self._domains):
            for _ in range(1 if domain is not None else MOST_CHANGES):
                is_changed = self._rng.random(count) < (1 if domain is not None else 1 / 2)
                rows[is_changed, place] = self._others(rows[is_changed, place], place)
        return self.unknown(rows)

    def near(self, sources: Ids, count: int) -> Ids:
        """About so many cases that are one change away from one of these tuples."""
        if not len(sources):
            return sources
        rows, arity = self._some(sources, count), sources.shape[1]
        types = self._problem.language.head.types
        pairs = [(i, j) for i in range(arity) for j in range(i) if types[i] == types[j]]
        steps = self._rng.integers(arity + bool(pairs) + bool(self.made_up_places), size=count)
        for place in range(arity):
            rows[steps == place, place] = self._others(rows[steps == place, place], place)
        for row in np.flatnonzero(steps >= arity):
            if pairs and steps[row] == arity:
                first, second = self._random.choice(pairs)
                rows[row, [first, second]] = rows[row, [second, self._random.choice([first, first, second])]]
            else:
                rows[row] = self._ids(self._made_up.changed_throughout(self._terms(rows[row])))
        return self.unknown(rows[self.are_well_typed(rows)])

    def linked(self, count: int) -> Ids:
        """About so many cases, in each of which the listed arguments are a short walk from one of them."""
        links, listed = self._links, self._listed
        if links is None:
            return self._problem.task.pos.ids[:0]
        rows = self._some(self._problem.task.pos.ids, count)
        anchor = max(listed, key=lambda place: len(listed[place]))
        rows[:, anchor] = np.where(
            self._rng.random(count) < 1 / 2, rows[:, anchor], self._others(rows[:, anchor], anchor)
        )
        for place in listed.keys() - {anchor}:
            reached = rows[:, anchor]
            for step in range(1, LONGEST_WALK + 1):
                reached = links.step(reached)
                is_taken = np.isin(reached, listed[place]) & (reached != rows[:, anchor])
                is_taken &= self._rng.random(count) < 1 / step
                rows[is_taken, place] = reached[is_taken]
        return self.unknown(rows)

    def unseen_arguments(self, rows: Ids) -> Ids:
        """For each row, how many of its arguments were made up. Such a one may not be well formed."""
        seen = self._mentioned
        is_unseen = [~np.isin(rows[:, place], seen[:, place]) for place in self.made_up_places]
        return np.asarray(np.sum([np.zeros(len(rows)), *is_unseen], axis=0), np.int32)

    def _some(self, rows: Ids, count: int) -> Ids:
        return rows[self._rng.integers(len(rows), size=count)]

    def _others(self, values: Ids, place: int) -> Ids:
        """Another value of the argument for each of these."""
        if (domain := self._domains[place]) is not None:
            return self._rng.choice(domain, len(values))
        changed = self._ids(tuple(self._made_up.changed(term, place) for term in self._terms(values)))
        borrowed = self._some(self._mentioned, len(values))[:, place]
        return np.where(self._rng.random(len(values)) < BORROWED, borrowed, changed)

    def _terms(self, ids: Ids) -> Row:
        return tuple(self._symbols.terms[each] for each in ids.tolist())

    def _ids(self, terms: Row) -> Ids:
        return self._symbols.intern_all(terms)

    @cached_property
    def _made_up(self) -> MadeUp:
        examples = self._mentioned
        models = Rows(examples[spread(len(examples), MOST_MODELS)], self._symbols)
        return MadeUp(models, range(examples.shape[1]), self._random)
