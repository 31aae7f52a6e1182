"""The compiled kernel where it was built, else its NumPy twin."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING or find_spec("ilp.relations.compiled_kernel") is None:
    from ilp.relations import numpy_kernel as _kernel
else:
    from ilp.relations import compiled_kernel as _kernel

Conjunctions = _kernel.Conjunctions
KeyIndex = _kernel.KeyIndex
best_gain = _kernel.best_gain
best_gap = _kernel.best_gap
count = _kernel.count
join = _kernel.join
look_up_tests = _kernel.look_up_tests
project = _kernel.project
project_bits = _kernel.project_bits
rows_within = _kernel.rows_within
sums_by_test = _kernel.sums_by_test
tally = _kernel.tally
