"""Classes of words that play alike in the trees. A rule that tests one invents a predicate for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

import numpy as np
from scipy.cluster.hierarchy import linkage

from ilp.learners.chill.derivations import NOTHING, Situation, is_phrase
from ilp.logic.terms import Struct, Term

_MOST_WORDS = 2_000
_MOST_CONTEXTS = 1_000
_SPLITS = 60
_MOST_MEMBERS = 60
"""A larger class is too long to read, and mostly holds the words that are like no others."""


def word_classes(reductions: Mapping[tuple[Situation, Term | None], int]) -> list[tuple[Term, ...]]:
    """The upper branches of Ward's clustering of the words, by the reductions that they are seen in."""
    uses = Counter[tuple[Term, object]]()
    for (situation, functor), count in reductions.items():
        first, second, last, below, _, following, _, _ = map(_kind, situation.items)
        if functor is not None:
            neighbours = ((first, below, second), (second, first, None), (last, None, following))
            for place, (word, left, right) in enumerate(neighbours):
                for context in ((functor, place), ("left", left), ("right", right)):
                    uses[word, context] += count * (context[1] is not None)
    totals, contexts = Counter[Term](), Counter[object]()
    for (word, seen_in), count in uses.items():
        totals[word] += count * (word != NOTHING and not is_phrase(word))
        contexts[seen_in] += count
    words = [word for word, count in totals.most_common(_MOST_WORDS) if count]
    if len(words) < 3:
        return []
    common = [context for context, _ in contexts.most_common(_MOST_CONTEXTS)]
    profiles = np.sqrt(
        [[uses.get((word, context), 0) / totals[word] for context in common] for word in words]
    )
    branches = linkage(profiles, "ward")[:, :2].astype(int)
    members = [[number] for number in range(len(words))]
    for left, right in branches:
        members.append(sorted(members[left] + members[right]))
    upper = (members[branch] for branch in branches[::-1][:_SPLITS].ravel())
    return [tuple(words[number] for number in each) for each in upper if 1 < len(each) <= _MOST_MEMBERS]


def _kind(item: Term) -> Term:
    """A word, or a phrase without its first word."""
    return (
        Struct(item.name, (item.args[0], NOTHING)) if isinstance(item, Struct) and is_phrase(item) else item
    )
