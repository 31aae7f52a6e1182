"""What a function, or a classifier, answers first when its outputs are left unbound."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import OK
from ilp.evaluation.confusion import Confusion
from ilp.evaluation.counting import Consulted
from ilp.logic.rows import Ids, Mask, among, distinct_rows, row_keys
from ilp.logic.terms import Predicate
from ilp.relations.window import spread

FIRST_ASKED = 16


@dataclass(frozen=True)
class FirstAnswers:
    """Each array has an entry for each distinct input."""

    expected: Ids
    answers: Ids
    clause: NDArray[np.integer]
    """The clause that answered, from 0, or -1 where none did."""
    right: Mask
    stuck: Mask

    @classmethod
    def of(cls, program: Consulted, positives: Ids, outputs: Sequence[int]) -> FirstAnswers:
        engine, arity = program.engine, program.target.arity
        bound = tuple(place for place in range(arity) if place not in outputs)
        expected = positives[np.sort(np.unique(row_keys(positives[:, bound]), return_index=True)[1])]
        engine.call("ilp_measure", "number_clauses", (program.module, *program.target))
        numbered = Predicate("ilp_numbered", arity + 1)
        found = engine.first_answers(program.module, numbered, bound, expected[:, bound])
        answers, clause = expected.copy(), np.full(len(expected), -1)
        answers[found.owner[:, None], sorted(outputs)] = found.outputs[:, :-1]
        clause[found.owner] = [engine.symbols.terms[number] for number in found.outputs[:, -1].tolist()]
        return cls(expected, answers, clause, among(answers, positives) & (clause >= 0), found.status != OK)

    def confusion(self, answered: Mask, positive: Mask | None = None) -> Confusion:
        """Of the answers at `answered`. With no class to call `positive`, a wrong one is also a miss."""
        own = np.ones_like(answered) if positive is None else positive
        hit, ended = answered & self.right, ~self.stuck
        tn, fn = ~own & ~answered & ended, own & ~hit & ended
        cells = (hit, answered & ~hit, tn, fn, own & self.stuck, ~own & self.stuck)
        return Confusion(*(int(cell.sum()) for cell in cells))


def count_computed(program: Consulted, positives: Ids, outputs: Sequence[int]) -> tuple[int, int]:
    """How many distinct inputs were asked, and how many get only positives as answers, and at least one.

    All are asked, unless a few show that the rules throw or loop, which is slow to find out.
    """
    bound = tuple(place for place in range(program.target.arity) if place not in outputs)
    every_input = distinct_rows(positives[:, bound])
    for inputs in (every_input[spread(len(every_input), FIRST_ASKED)], every_input):
        found = program.engine.answers(program.target, bound, inputs, program.module)
        if (found.status != OK).any():
            break
    right, wrong = found.tally(among(found.rows(bound, inputs), positives))
    return len(inputs), int(((right > 0) & (wrong == 0)).sum())
