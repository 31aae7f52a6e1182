"""What a finished search leaves to be questioned."""

from collections.abc import Callable
from typing import NamedTuple

from ilp.logic.rows import Ids
from ilp.program.program import Program
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict


class Outcome(NamedTuple):
    problem: Problem
    standings: Standings
    best: Verdict
    program: Program
    """The best, as the learner returns it."""
    as_program: Callable[[Verdict], Program]
    """Writes out any other proposal in the same way."""
    labelled: Ids
    """The tuples that the user has called true or false."""
    doubt: float
    """How easily the best may fit by chance, from 0 to 1."""
