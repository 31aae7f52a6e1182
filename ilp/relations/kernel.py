"""The compiled kernel where it was built, else its NumPy twin."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING or find_spec("ilp.relations.compiled_kernel") is None:
    from ilp.relations.numpy_kernel import (
        Conjunctions,
        KeyIndex,
        count,
        look_up_tests,
        project,
        rows_within,
        tally,
    )
else:
    from ilp.relations.compiled_kernel import (
        Conjunctions,
        KeyIndex,
        count,
        look_up_tests,
        project,
        rows_within,
        tally,
    )

__all__ = ["Conjunctions", "KeyIndex", "count", "look_up_tests", "project", "rows_within", "tally"]
