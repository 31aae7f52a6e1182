"""The learners by name, and the options that each honours. A learner's code loads only when it is chosen."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """An option of some learners only: a Python keyword, a `--flag`, and a key of `Options.settings`."""

    name: str
    kind: type
    """`str`, `int`, `float` or `bool`; a `bool` gets both `--flag` and `--no-flag`."""
    help: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Learner:
    module: str
    """Has `learn(task, options, run) -> Hypothesis`."""
    honours: frozenset[str] = frozenset()
    """Names from `LIMITS` and `SEARCH`. Any other that a user sets is refused."""
    settings: tuple[Setting, ...] = ()


LIMITS = frozenset(
    {"max_body", "max_vars", "max_clauses", "max_depth", "min_precision", "min_positives", "max_negatives"}
)
SEARCH = frozenset({"search", "coverage", "negation", "recursion", "use", "exclude", "start"})

LEARNERS: Mapping[str, Learner] = {
    "foil": Learner("ilp.learners.foil", LIMITS | SEARCH),
    # Each entry stands apart, and lists only what its learner really honours.
    "id3": Learner("ilp.learners.id3"),
    # -
    "perceptron": Learner("ilp.learners.perceptron"),
    # -
    "golem": Learner("ilp.learners.golem"),
    # -
    "foidl": Learner("ilp.learners.foidl"),
    # -
    "bufoidl": Learner("ilp.learners.bufoidl"),
}
