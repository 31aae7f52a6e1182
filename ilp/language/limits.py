"""The one judge of what a clause may be and cover. It remembers which limits have refused something."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ilp.engine.client import PROVED
from ilp.language.directions import forwards
from ilp.logic.clauses import Clause, folded, variable_depths
from ilp.logic.goals import called_goals
from ilp.logic.rows import Mask, distinct_rows
from ilp.logic.scheduling import bound_after, bound_places
from ilp.logic.terms import Predicate, Struct, Var, variables
from ilp.phrases import NextStep, flag
from ilp.relations.query import QueryCoverage
from ilp.task.bias import Language, Limits, Mode
from ilp.task.flat_modes import unflattened
from ilp.task.task import Task

_DECLARATIONS = {
    "prune": "The input's prune/1 refused some clauses.",
    "constraint": "The input's `false :- ...` constraints refused some clauses.",
    "error": "The input's prune/1 or constraints threw an error or looped, and were not applied there.",
    "outputs": "Some clauses were refused for not computing the head's declared outputs.",
    "recall": "Some clauses were refused for needing more answers than a mode's recall allows.",
}


class LimitWatch:
    """The limits that are numbers."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.met: set[str] = set()
        """The limits, and the kinds of declaration, that have refused a clause."""
        self._has_limits = limits != Limits()

    def within(self, **measures: float) -> bool:
        """Whether each measure is within the limit of its name."""
        broken = self.limits.broken(**measures)
        self.met.update(broken)
        return not broken

    @property
    def may_refuse(self) -> bool:
        """Whether it might refuse any one clause."""
        return self.limits != Limits(max_clauses=self.limits.max_clauses)

    def may_write(self, clause: Clause) -> bool:
        """Whether it is within the limits on size."""
        return not self._has_limits or self.within(**size_of_clause(clause))

    def allows(self, clause: Clause) -> bool:
        """Whether the clause may stand in a theory as it is."""
        return self.may_write(clause)

    def allows_coverage(self, pos: ArrayLike, neg: ArrayLike) -> Mask:
        """Whether clauses that cover so many examples are within the limits."""
        allowed = np.ones(np.shape(pos), np.bool_)
        if self._has_limits:
            for name, is_broken in broken_by_coverage(self.limits, pos, neg).items():
                if is_broken.any():
                    self.met.add(name)
                    allowed &= ~is_broken
        return allowed

    def notes(self) -> Iterator[str]:
        names = sorted(self.met - _DECLARATIONS.keys())
        if met := [f"{flag(name)} {getattr(self.limits, name)}" for name in names]:
            yield NextStep(f"These limits cut the search short: {', '.join(met)}. Try looser ones.")
        yield from (note for name, note in _DECLARATIONS.items() if name in self.met)


class LimitCheck(LimitWatch):
    def __init__(self, task: Task, language: Language) -> None:
        super().__init__(language.limits)
        self._task, self._language = task, language
        self._refusals: dict[Clause, str | None] = {}

    @property
    def may_refuse(self) -> bool:
        bias = self._task.bias
        return super().may_refuse or bias.strict or bias.has_constraints or "#" in self._language.head.markers

    def may_grow(self, clause: Clause) -> bool:
        """False if the clause is refused together with all its refinements."""
        if self._has_limits and not self.may_write(folded(clause)):
            return False
        if places := self._language.head.places("#"):
            head = folded(clause).head
            if any(isinstance(head.args[place], Var) for place in places):
                return False
        return not self._task.bias.has_constraints or self._refusal(clause) != "prune"

    def allows(self, clause: Clause) -> bool:
        return self.may_grow(clause) and self.meets_constraints(clause)

    def meets_constraints(self, clause: Clause) -> bool:
        """Whether the bias's own constraints, outputs and recalls let the clause stand."""
        return self._refusal(clause) is None

    def is_accurate(self, pos: int, neg: int) -> bool:
        """Whether a clause needs no more literals: it covers no negative, unless a limit allows some."""
        if self.limits.max_negatives is None and self.limits.min_precision is None:
            return neg == 0
        broken = broken_by_coverage(self.limits, pos, neg)
        return not broken["max_negatives"] and not broken["min_precision"]

    def _refusal(self, clause: Clause) -> str | None:
        bias = self._task.bias
        if not (bias.has_constraints or bias.strict):
            return None
        if clause not in self._refusals:
            self._refusals[clause] = refusal = self._find_refusal(folded(clause))
            if refusal:
                self.met.add(refusal)
        return self._refusals[clause]

    def _find_refusal(self, clause: Clause) -> str | None:
        if self._task.bias.has_constraints:
            real = unflattened(clause, self._language.modes)
            verdict = self._task.background.engine.call("ilp_aleph", "refusal", real.head, real.body)
            if verdict == "error":
                self.met.add("error")
            elif verdict != "none":
                return str(verdict)
        if not self._task.bias.strict:
            return None
        declared_outputs = self._language.declared.head and self._language.declared.head.outputs
        if declared_outputs and forwards(clause, self._language) is None:
            return "outputs"
        return None if self._is_recalled(clause) else "recall"

    def _is_recalled(self, clause: Clause) -> bool:
        """Whether some positive is proved from just the first answers that the modes recall, as in Aleph."""
        if clause.calls.isdisjoint(self._recalled):
            return True
        fresh = max((var.id for var in clause.variables), default=0) + 1
        body: list[Struct] = []
        for literal in clause.body:
            given = set(bound_places(literal, bound_after(body, variables(clause.head))))
            modes = [mode for mode in self._language.modes if mode.predicate == literal.predicate]
            modes = [mode for mode in modes if given.issuperset(mode.inputs)]
            if not modes or not all(mode in self._recalled.get(literal.predicate, ()) for mode in modes):
                body.append(literal)
                continue
            mode = max(modes, key=lambda mode: (len(mode.inputs), mode.recall))
            args = tuple(
                a if place in mode.inputs else Var(fresh + place) for place, a in enumerate(literal.args)
            )
            first_answers = Struct("recalled", (mode.recall or 0, Struct(literal.name, args)))
            body += [Struct(":", ("ilp_aleph", first_answers)), Struct("=", (args, literal.args))]
            fresh += len(args)
        outcomes = QueryCoverage(self._task).outcomes([Clause(clause.head, tuple(body))], self._task.pos.ids)
        return bool((outcomes == PROVED).any())

    @cached_property
    def _recalled(self) -> dict[Predicate, list[Mode]]:
        """The modes whose recall may leave out an answer."""
        background, found = self._task.background, dict[Predicate, list[Mode]]()
        for mode in self._language.modes:
            if mode.recall is None or len(mode.inputs) == len(mode.markers):
                continue
            if background.is_table(mode.predicate):
                table = background.table(mode.predicate)
                if len(distinct_rows(table[:, mode.inputs])) == len(table):
                    continue
            elif mode.predicate not in background.predicates():
                continue
            elif "#" in mode.markers and not mode.outputs:
                continue  # A test against a constant, such as gteq(+charge,#float), need not list any.
            found.setdefault(mode.predicate, []).append(mode)
        return found


def size_of_clause(clause: Clause) -> dict[str, int]:
    """Its measures, under the names of the limits on them."""
    goals, inputs = list(called_goals(clause.body)), set(variables(clause.head))
    depths = variable_depths(goals, inputs).values()
    # A goal with no input would hide a chain, until it is put after those that lead to it.
    goals.sort(key=lambda goal: inputs.isdisjoint(variables(goal)))
    chained = variable_depths(goals, inputs).values()
    deepest = max((*depths, *chained), default=0)
    return {"max_body": clause.size - 1, "max_vars": len(depths), "max_depth": deepest}


def broken_by_coverage(limits: Limits, pos: ArrayLike, neg: ArrayLike) -> dict[str, Mask]:
    """Which of the clauses with these counts break each limit on coverage."""
    most_negatives = np.inf if limits.max_negatives is None else limits.max_negatives
    least_for_precision = (limits.min_precision or 0) * np.add(pos, neg) - 1e-9
    return {
        "min_positives": np.asarray(np.less(pos, limits.min_positives or 0)),
        "max_negatives": np.asarray(np.greater(neg, most_negatives)),
        "min_precision": np.asarray(np.less(pos, least_for_precision)),
    }
