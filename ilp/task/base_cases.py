"""Which of the target's own clauses in the background are base cases, to be kept among the learned rules."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ilp.engine.client import PROVED
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Rows, among
from ilp.logic.terms import Predicate, Struct, variables
from ilp.phrases import quantity
from ilp.task.background import Background

MOST_FACTS = 10
"""More facts of the target than this are a table of its answers."""


class BaseCases(NamedTuple):
    clauses: tuple[Clause, ...] = ()
    notices: tuple[str, ...] = ()
    """Of the clauses that are not kept."""


def base_cases(
    target: Predicate, background: Background, positives: Ids, answers: frozenset[Predicate]
) -> BaseCases:
    """The target's clauses, less those that would give the examples away. `answers` hold the examples."""
    predicates = background.predicates()
    if target not in predicates:
        return BaseCases()
    if predicates[target].kind == "facts":
        own, facts = [], background.table(target)
    else:
        own = background.engine.clauses_of(target)
        rows = [clause.head.args for clause in own if _is_fact(clause)]
        facts = Rows.of(rows, target.arity, background.symbols).ids
    notices = []

    others = facts[~among(facts, positives)]
    are_the_examples = 2 * (len(facts) - len(others)) > len(positives)
    if len(others) and (are_the_examples or len(others) > MOST_FACTS):
        count = quantity(len(others), "fact")
        notices.append(f"Not used: the background's {count} of {target} beyond the positives.")
        others = others[:0]
    kept = [Clause(Struct(target.name, row)) for row in Rows(others, background.symbols)]

    rules = [clause for clause in own if not _is_fact(clause)]
    leaks = answers | {p for p, info in predicates.items() if p != target and info.calls & {target, *answers}}
    if any(rule.calls & leaks for rule in rules):
        why = "they call the examples, or a predicate that depends on the target"
    elif rules and np.all(background.engine.prove([*kept, *rules], target, positives) == PROVED):
        why = "they prove every positive already"
    else:
        return BaseCases(tuple(c for c in own or kept if c in rules or c in kept), tuple(notices))
    return BaseCases((), (*notices, f"The background's rules for {target} are not kept, since {why}."))


def _is_fact(clause: Clause) -> bool:
    return not clause.body and not any(variables(clause.head))
