"""Whether rules are judged as a function, by their first answer, and which places are then outputs."""

from ilp.evaluation.rules import Rules
from ilp.logic.goals import CUT
from ilp.logic.rows import distinct_rows
from ilp.task.task import Task


def function_outputs(rules: Rules, task: Task, function: bool | None) -> tuple[int, ...] | None:
    """The places to leave unbound if the rules are to be judged by their first answer."""
    if task.table is not None:
        return (1,)
    if function is None:
        decision_list = any(CUT in clause.body for clause in rules.own) and _one_output_each(task)
        function = rules.outputs is not None or decision_list or declares_function(task)
    return (rules.outputs or output_places(task)) if function else None


def declares_function(task: Task) -> bool:
    """As `modeh(1, past(+word, -word))` does."""
    head = task.bias.head
    return head is not None and head.recall == 1 and "-" in head.markers and _one_output_each(task)


def _one_output_each(task: Task) -> bool:
    """No negatives are listed, and few inputs have a second output, as `dream` has `dreamed` and `dreamt`."""
    inputs = [place for place in range(task.target.arity) if place not in output_places(task)]
    distinct = len(distinct_rows(task.pos.ids[:, inputs]))
    return task.neg is None and bool(inputs) and distinct >= 0.9 * len(task.pos)


def output_places(task: Task) -> tuple[int, ...]:
    """Those that `modeh` marks, or else the last."""
    markers = task.bias.head.markers if task.bias.head else ()
    return tuple(place for place, marker in enumerate(markers) if marker == "-") or (task.target.arity - 1,)
