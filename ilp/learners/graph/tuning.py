"""Every number in the search on graphs that was chosen by trial, on validation facts, with its reason.

Work is counted in proofs, one for each way that a body holds, so that results do not depend on the machine.
"""

# Effort.

PROOFS_A_SECOND = 3_500_000
MOST_SECONDS = 120
"""A longer time limit buys no more work: larger samples gained next to nothing."""
SHARE_OF_FACTS = 0.7
"""A relation's part of the work grows with this power of its facts, since fixed costs favour none."""
MOST_PROOFS = 40_000_000
"""For one relation. It bounds the memory."""
PROOFS_A_BATCH = 1_000_000
PROOFS_FOR_ALL_FACTS = 200_000_000
MOST_PROOFS_A_QUERY = 8_000
"""A large graph gets cheaper rules, so that Prolog ranks the ends of a tenth of its facts in a minute."""

# Paths.

LONGEST_PATH = 6
PROPOSING = 0.05
"""The share of the work for finding the paths of each length."""
WALKS = (200_000, 1_500_000)
"""The least and the most for that."""
SAMPLED_FACTS = 3_000
FEWEST_FACTS = 20
"""Longer paths are not sought once the walks from fewer facts than this use up the work."""
FAN_OUT = 10
"""Beyond its first edge, a walk takes so many edges of each label. Paths through hubs are too dear anyway."""
PATHS_A_LENGTH = 2_000
PRICING_WALKS = 200
PROOFS_A_LOOKUP = 0.3
PROOFS_A_RULE = 10
"""What Prolog spends on a path before it finds anything."""
MERIT_A_STEP = 0.2
"""Each further edge multiplies the paths that could fit by chance, and most only repeat a shorter one."""

# Entities.

NAMED_RULES_A_FACT = 0.4
MOST_NAMED = 6_500
"""Rules for one relation, and adjustments for one end. Prolog tries every such rule on each query."""
UNSEEN_ENTITIES = 20
"""Added to those that meet a condition, so that a rule does not look exact on two or three."""
LABELS_AN_END = 12
"""For adjustments. Prolog tests each on every answer."""
FACTS_FOR_NAME = 3
"""A rule or adjustment names an entity only on the strength of so many."""

# Fitting.

FOLDS = 10
"""A query has a tenth of its entity's facts held back."""
UNLINKED = 0.33
"""The share of queries that are asked again with every edge between the pair held back. Facts often go
missing together, and a rule that only reverses an edge would otherwise leave the others no weight."""
EMPTY = 0.25
FEWEST_EMPTY = 500
"""Queries about entities with no such fact, as a share of the others. They teach when to give no answer."""
PRICE_OF_EDGE = 0.5
"""The lasso's penalty. It grows with the square of a path's length, so the shortest of equals wins."""
PRICE_OF_NAME = 1.5
RIDGE = 1
"""Times the price."""
STEPS = 25
LEAST_POINTS = 0.03
