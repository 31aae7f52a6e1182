"""The learners by name, and the options that each honours. A learner's code loads only when it is chosen."""

from collections.abc import Mapping
from typing import NamedTuple


class Setting(NamedTuple):
    """An option of some learners only: a Python keyword, a `--flag`, and a key of `Options.settings`."""

    name: str
    kind: type
    """`str`, `int`, `float` or `bool`; a `bool` gets both `--flag` and `--no-flag`."""
    help: str
    choices: tuple[str, ...] = ()


class Learner(NamedTuple):
    module: str
    """Has `learn(task, options, run) -> Program`."""
    honours: frozenset[str] = frozenset()
    """Names from the sets below. Any other that a user sets is refused."""
    settings: tuple[Setting, ...] = ()
    learns_functions: bool = False
    """Its rules are judged by their first answer, and it needs no negatives."""


LIMITS = frozenset(
    {"max_body", "max_vars", "max_clauses", "max_depth", "min_precision", "min_positives", "max_negatives"}
)
SEARCH = frozenset(
    {
        "search",
        "coverage",
        "negation",
        "recursion",
        "constants",
        "invention",
        "closed_world",
        "use",
        "exclude",
        "start",
        "mode",
    }
)
TABLES = frozenset({"balanced", "classes", "before", "timeless", "labels_after", "loss"})
"""For predicting a class or a number. A relation has no `before`."""
WITH_THE_USER = frozenset({"oracle", "questions", "revise"})
"""For one run on one target, which asks for examples or mends the user's rules."""
_CLASSIFYING = TABLES - {"loss"}

# On a relational task, these steer the search for features. What is built on top would break the others.
_FEATURE_SEARCH = frozenset(
    {
        "max_depth",
        "coverage",
        "recursion",
        "constants",
        "closed_world",
        "use",
        "exclude",
        "max_body",
        "max_vars",
    }
)

LEARNERS: Mapping[str, Learner] = {
    "foil": Learner("ilp.learners.foil", LIMITS | SEARCH | TABLES | WITH_THE_USER),
    # Each entry stands apart, and lists only what its learner really honours.
    "boost": Learner(
        "ilp.learners.boost.learner",
        _FEATURE_SEARCH - {"recursion"} | TABLES | {"max_clauses", "negation"},
        (Setting("threshold", float, "the probability above which the target holds (default: 0.5)"),),
    ),
    # -
    "id3": Learner(
        "ilp.learners.id3",
        _FEATURE_SEARCH | _CLASSIFYING,
        (
            Setting(
                "criterion",
                str,
                "information gain, gain ratio or the most even split",
                ("gain", "ratio", "even"),
            ),
            Setting(
                "split", str, "one child a value, or one value against the rest", ("auto", "values", "binary")
            ),
            Setting("prune", bool, "cut back the tree (default: from 50 rows)"),
            Setting("tree_depth", int, "the most tests between the root and a leaf"),
            Setting("textbook", bool, "one child a value, of numbers too, and no pruning"),
        ),
    ),
    # -
    "perceptron": Learner(
        "ilp.learners.perceptron",
        _FEATURE_SEARCH | _CLASSIFYING,
        (
            Setting("rule", str, "how weights change", ("perceptron", "hebb")),
            Setting("rate", float, "the learning rate (default: 1)"),
            Setting("epochs", int, "the most passes over the rows (default: 20 to 1000, by their number)"),
            Setting("init", str, "the starting weights", ("zero", "random")),
            Setting("shuffle", bool, "show the rows in a seeded random order (default)"),
            Setting("keep", str, "the weights to give without convergence", ("best", "averaged", "pocket")),
        ),
    ),
    # -
    "chill": Learner(
        "ilp.learners.chill.learner", frozenset({"use", "exclude", "invention"}), learns_functions=True
    ),
    # -
    "golem": Learner("ilp.learners.golem.learner", LIMITS | SEARCH - {"search"}),
    # -
    "foidl": Learner(
        "ilp.learners.decision_lists.foidl",
        LIMITS | SEARCH - {"search", "coverage", "closed_world"},
        learns_functions=True,
    ),
    # -
    "bufoidl": Learner(
        "ilp.learners.decision_lists.bufoidl",
        LIMITS | SEARCH - {"search", "coverage", "closed_world"},
        learns_functions=True,
    ),
}
