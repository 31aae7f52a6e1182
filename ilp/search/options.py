"""Settings shared by the learners."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Predicate
from ilp.program.regression import LossName
from ilp.task.bias import Limits, Marker, Mode
from ilp.task.table_task import as_classes
from ilp.task.timeline import Timeline

if TYPE_CHECKING:
    from ilp.search.verdict import Verdict
    from ilp.task.task import Task


@dataclass(frozen=True)
class Options:
    seed: int = 0
    search: Literal["auto", "greedy"] = "auto"
    coverage: Literal["auto", "prolog"] = "auto"
    negation: bool = True
    recursion: bool = True
    constants: bool = True
    invention: bool = True
    closed_world: bool = False
    balanced: bool = False
    """Each class counts the same, however rare."""
    loss: LossName | None = None
    """The last argument is a number, and the rules are to come near it."""
    classes: bool = False
    """Each value of a table's label is a class, though they are numbers."""
    row_weights: Floats | None = field(default=None, compare=False)
    """What each row of a table counts for. All are above 0."""
    timeline: Timeline | None = None
    """What each example may see, if that is only the past."""
    limits: Limits = field(default_factory=Limits)
    """Each one that is set overrides the input's own."""
    use: frozenset[Predicate] | None = None
    exclude: frozenset[Predicate] = frozenset()
    start: tuple[Clause, ...] = ()
    """Rules that the user already has. They are kept, and learning covers the rest."""
    refuted: Ids | None = field(default=None, compare=False)
    """Tuples that the user says are false, of a task that is otherwise given by its positives alone."""
    earlier: tuple[Verdict, ...] = field(default=(), compare=False)
    """Theories that were found on fewer of the same examples. They compete with those of this search."""
    seeks_rivals: bool = False
    mode: tuple[Marker, ...] = ()
    """For each argument of the target, whether it is given or computed."""
    effort: float = 1
    """How many times the usual work the search may do."""
    patience: float = 1
    """The share of the usual work that may go into improving on a first theory."""
    is_auxiliary: bool = False
    """The search serves another learner, so it skips validation, Datalog and long conjunctions."""
    is_subtask: bool = False
    """The search is on a changed task, so it poses no further one and does not validate."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """Those of one learner only, such as ID3's `criterion`."""

    def applied_to(self, task: Task) -> Task:
        """The task with its bias narrowed by these options. Learners and counts read only that."""
        bias = task.bias
        given = {name: value for name, value in vars(self.limits).items() if value is not None}
        bias = replace(bias, limits=replace(bias.limits, **given), excluded=bias.excluded | self.exclude)
        if self.use is not None:
            bias = replace(
                bias, predicates=self.use if bias.predicates is None else self.use & bias.predicates
            )
        if self.mode:
            head = bias.head or Mode(task.target.name, self.mode, (None,) * len(self.mode))
            bias = replace(bias, head=replace(head, markers=self.mode, recall=1))
        if not self.negation:
            bias = replace(bias, negation=False)
        if not self.recursion:
            bias = replace(bias, recursion=False)
        if not self.invention:
            bias = replace(bias, invention=False)
        if not self.constants:
            bias = replace(bias, constants={}, names_constants=False)
        task = task.replace(bias=bias)
        if self.classes:
            task = as_classes(task)
        elif self.loss and task.table:
            task = task.replace(neg=None)
        if self.timeline:
            task = task.replace(notices=(*task.notices, *self.timeline.notices))
        return task.closed() if self.closed_world else task
