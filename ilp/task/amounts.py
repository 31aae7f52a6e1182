"""Relations whose last argument is an amount that the others go with, such as a house's price."""

import numpy as np

from ilp.logic.terms import is_finite
from ilp.task.inference import infer_language
from ilp.task.table import Column, is_measurement
from ilp.task.task import Task

FEWEST_AMOUNTS = 30
"""With fewer examples, nothing could show that rules come near the numbers."""


def ends_with_amount(task: Task) -> bool:
    """Whether positives alone give one of many numbers for each input, and those are no ids."""
    last = task.target.arity - 1
    if task.table or task.is_closed or len(task.pos) < FEWEST_AMOUNTS or task.outputs != (last,):
        return False
    if not task.has_one_output_each():
        return False
    ids, codes = np.unique(task.pos.ids[:, last], return_inverse=True)
    values = tuple(task.background.symbols.terms[each] for each in ids.tolist())
    if not all(map(is_finite, values)):
        return False
    if not is_measurement(Column(task.target.name, codes.astype(np.int32), values, numeric=True)):
        return False
    language = infer_language(task)
    return language.head.types[last] in language.numeric
