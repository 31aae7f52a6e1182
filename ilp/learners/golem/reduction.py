"""Golem's negative-based reduction: cut a long rlgg down to the literals that the negatives need.

In a determinate clause each literal, with the earlier ones that bind its variables, is a test of its own.
So Prolog runs each such chain once, and any subset of the body is judged by intersecting the results.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ilp.engine.client import FAILED, PROVED
from ilp.language.ground_calls import Calls
from ilp.language.limits import LimitCheck
from ilp.logic.clauses import Clause
from ilp.logic.lgg import parts, rebuilt
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.relations.query import QueryCoverage
from ilp.search.gain import foil_gain


class Reducer:
    """Runs clauses on the examples that guide the search."""

    def __init__(self, coverage: QueryCoverage, pos: Ids, neg: Ids, limits: LimitCheck) -> None:
        self._coverage, self._limits, self.pos, self.neg = coverage, limits, pos, neg

    def add_negatives(self, neg: Ids) -> None:
        self.neg = np.unique(np.concatenate([self.neg, neg]), axis=0)

    def covered(self, clauses: Sequence[Clause]) -> tuple[Mask, Mask]:
        """A row for each clause. A goal that throws or loops counts against the clause."""
        outcomes = self._coverage.outcomes(clauses, np.concatenate([self.pos, self.neg]))
        return outcomes[:, : len(self.pos)] == PROVED, outcomes[:, len(self.pos) :] != FAILED

    def accepts(self, clause: Clause) -> bool:
        pos, neg = self.covered([clause])
        return self.tolerates(pos[0], neg[0])

    def tolerates(self, pos: Mask, neg: Mask) -> bool:
        return self._limits.is_accurate(int(pos.sum()), int(neg.sum()))


def reduce(clause: Clause, inputs: Collection[Var], calls: Calls, judge: Reducer) -> Clause:
    """The few literals that keep `clause` tolerable, and that bind its outputs from `inputs`."""
    clause = _select(clause, _needed(clause, inputs, judge))
    outputs = set(variables(clause.head)).intersection(variables(clause.body)).difference(inputs)
    for literal in reversed(clause.body):
        body = calls.in_running_order((other for other in clause.body if other != literal), inputs)
        if outputs.issubset(variables(body)) and judge.accepts(Clause(clause.head, body)):
            clause = Clause(clause.head, body)
    return _with_plain_patterns(clause.canonical(), judge)


def _needed(clause: Clause, inputs: Collection[Var], judge: Reducer) -> set[int]:
    """The chains that bind the outputs, then those of most gain until enough negatives are out."""
    chains, binders = _chains(clause, inputs)
    pos, neg = judge.covered([*(_select(clause, chain) for chain in chains), Clause(clause.head)])
    kept = {
        n for variable in variables(clause.head) if variable in binders for n in chains[binders[variable]]
    }
    while True:
        p, n = (np.logical_and.reduce(masks[[-1, *kept]]) for masks in (pos, neg))
        if judge.tolerates(p, n):
            return kept
        counts = enumerate(zip((pos & p).sum(axis=1).tolist(), (neg & n).sum(axis=1).tolist(), strict=True))
        before = int(p.sum()), int(n.sum())
        gains = {number: foil_gain(*after, *before) for number, after in counts if after[1] < before[1]}
        if not gains:  # Some literal is not determinate on the negatives.
            return set(range(len(chains)))
        kept |= chains[max(gains, key=lambda number: (gains[number], -len(chains[number] - kept)))]


def _chains(clause: Clause, inputs: Collection[Var]) -> tuple[list[set[int]], dict[Var, int]]:
    """For each literal, itself and those that it needs; and the literal that first binds each variable."""
    chains: list[set[int]] = []
    binders: dict[Var, int] = {}
    for number, literal in enumerate(clause.body):
        own = [variable for variable in variables(literal) if variable not in inputs]
        chains.append({number}.union(*(chains[binders[variable]] for variable in own if variable in binders)))
        binders = dict.fromkeys(own, number) | binders
    return chains, binders


def _select(clause: Clause, numbers: Collection[int]) -> Clause:
    return Clause(clause.head, tuple(clause.body[number] for number in sorted(numbers)))


def _with_plain_patterns(clause: Clause, judge: Reducer) -> Clause:
    """Replace a pattern by a variable where its parts are used nowhere else and no negative needs it."""
    for pattern in _patterns((*clause.head.args, *(arg for literal in clause.body for arg in literal.args))):
        variable = Var(len(clause.variables))
        head, *body = (
            Struct(goal.name, _replaced(goal.args, pattern, variable)) for goal in (clause.head, *clause.body)
        )
        plainer = Clause(head, tuple(body))
        if set(variables(pattern)).isdisjoint(plainer.variables) and judge.accepts(plainer):
            return _with_plain_patterns(plainer.canonical(), judge)
    return clause


def _patterns(terms: Sequence[Term]) -> Iterator[Term]:
    for term in terms:
        if not isinstance(term, Var) and any(variables(term)):
            yield term
            yield from _patterns(parts(term))


def _replaced(terms: Sequence[Term], old: Term, new: Var) -> tuple[Term, ...]:
    return tuple(new if term == old else rebuilt(term, _replaced(parts(term), old, new)) for term in terms)
