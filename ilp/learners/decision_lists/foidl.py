"""FOIDL (Mooney and Califf 1995): a decision list whose clauses are grown top-down by gain.

Literals come from the inputs that are still wrong: each background fact about such an input and its
right output suggests literals, with its terms as variables or as constants.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ilp.learners.decision_lists.covering import ClauseSearch, ListBuilder, benefit
from ilp.learners.decision_lists.function import Function, Trial
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask
from ilp.logic.terms import Row, Struct, Term, Var
from ilp.program.program import Program
from ilp.search.gain import foil_gain
from ilp.search.options import Options
from ilp.task.bias import Mode
from ilp.task.task import Task
from ilp.work.events import Candidate, Run, Step

UNBOUND = 1000
"""The paper's u: how many wrong answers an unbound output stands for."""
WIDTH = 4
MAX_WEAK = 2
"""Literals in a clause that have no gain but bring a new variable."""
PATIENCE = 2
"""Searches in a row that weak literals must fail to improve before they become a last resort."""
MAX_BODY = 6
SAMPLE = 150
"""Bindings that suggest literals."""
LITERALS = 100
"""How many of the most suggested literals are scored, fewer where an input has several bindings."""


def learn(task: Task, options: Options, run: Run) -> Program:
    decisions = ListBuilder(Function(task), options, run)
    return decisions.learn(_TopDownSearch(decisions, options.seed))


@dataclass(frozen=True)
class _Partial:
    trial: Trial
    types: dict[Var, str | None]
    pos: int
    neg: int
    gain: float = 0
    weak: int = 0
    unused: frozenset[Var] = frozenset()
    """The new variables of the last literal, if it is weak."""


class _Literal(NamedTuple):
    goal: Struct
    new: dict[Var, str | None]
    """Its new variables, with their types."""
    plain: bool
    """Every output is a new variable."""


class _TopDownSearch(ClauseSearch):
    def __init__(self, decisions: ListBuilder, seed: int) -> None:
        super().__init__(decisions, seed)
        self._patience = PATIENCE

    def __call__(self, wrong: Mask) -> list[Trial]:
        found = self._specialise(wrong, 0, 1)
        if self._patience > 0 or not found:
            # Among so many more clauses, some fit two inputs by chance.
            better = self._specialise(wrong, MAX_WEAK, max([2, *(benefit(trial, wrong) for trial in found)]))
            self._patience = PATIENCE if better else self._patience - 1
            found += better
        return found

    def _specialise(self, wrong: Mask, max_weak: int, to_beat: int) -> list[Trial]:
        """Add literals to a beam of clauses. Returns the acceptable ones whose benefit exceeds `to_beat`."""
        types = {Var(place): name for place, name in enumerate(self.function.language.head.types)}
        beam = [_Partial(self.function.start, types, *_counts(self.function.start, wrong))]
        found: list[Trial] = []
        best, stale = to_beat, 0
        for _ in range(self.decisions.limits.max_body or MAX_BODY):
            states = [new for state in beam for new in self._refinements(state, wrong, max_weak, best)]
            stale += 1
            for trial in (state.trial for state in states):
                if (score := benefit(trial, wrong)) > to_beat and self.decisions.accepts(trial, wrong):
                    found.append(trial)
                    best, stale = max(best, score), 0 if score > best else stale
            if best > 1 and stale > MAX_WEAK:
                break
            beam = _beam([state for state in states if state.neg and state.pos > best])
        return found

    def _refinements(self, state: _Partial, wrong: Mask, max_weak: int, to_beat: int) -> list[_Partial]:
        states = []
        for literal, new, plain in self._literals(state, wrong, to_beat):
            # Nothing but a weak literal may come between a weak one and the use of its variables.
            due = not state.unused or not state.unused.isdisjoint(literal.args)
            may_be_weak = plain and state.weak < max_weak and state.trial.fan_out == 1
            if self.run.over or not (due or may_be_weak):
                continue
            trial = self.function.run((*state.trial.body, literal))
            if not trial or not self.decisions.fits(trial):
                continue
            pos, neg = _counts(trial, wrong)
            gain = foil_gain(pos, neg, state.pos, state.neg)
            if gain > 0 and due:
                states.append(_Partial(trial, state.types | new, pos, neg, state.gain + gain, state.weak))
            elif may_be_weak:
                states.append(
                    _Partial(trial, state.types | new, pos, neg, state.gain, state.weak + 1, frozenset(new))
                )
        states.sort(key=lambda new: -new.gain)
        if self.run.tracing and states:
            best = [Candidate(self._clause(s), s.pos, s.neg, s.gain - state.gain) for s in states[:5]]
            self.run.emit(Step(self._clause(state), state.pos, state.neg, tuple(best)))
        return states

    def _clause(self, state: _Partial) -> Clause:
        return Clause(self.function.head, state.trial.body)

    def _literals(self, state: _Partial, wrong: Mask, to_beat: int) -> list[_Literal]:
        """The literals that hold for the most wrong inputs."""
        rows = self._solved_rows(state, wrong)
        # The sample's count of `to_beat` inputs, less a margin for chance unless it holds them all.
        share = len({case for case, _ in rows}) / max(state.pos, 1)
        least = to_beat if share == 1 else max(1, 0.7 * share * to_beat)
        support: dict[tuple[Mode, Row], set[int]] = defaultdict(set)
        for mode in self.function.calls.modes:
            for case, args in self._suggestions(mode, state, rows):
                support[mode, args].add(case)
        literals: dict[Struct, _Literal] = {}
        for (mode, args), cases in sorted(support.items(), key=lambda item: -len(item[1])):
            if len(cases) <= least or len(literals) >= max(10, LITERALS / state.trial.fan_out**2):
                break
            literal = Struct(mode.name, args)
            typed = zip(args, mode.types, strict=True)
            new = {arg: name for arg, name in typed if isinstance(arg, Var) and arg not in state.types}
            trivial = mode.name == "=" and (new or args[0] == args[1])
            runs = self.function.calls.lookup(literal, state.trial.variables) is not None
            if runs and not trivial and literal not in state.trial.body:
                literals[literal] = _Literal(literal, new, 0 < len(new) == mode.markers.count("-"))
        return list(literals.values())

    def _solved_rows(self, state: _Partial, wrong: Mask) -> list[tuple[int, dict[Var, Term]]]:
        """Bindings of some wrong inputs, with the right outputs filled in."""
        cases = sorted(state.trial.hits[wrong[state.trial.hits]].tolist())
        count = max(20, int(SAMPLE / state.trial.fan_out))
        chosen = set(self.random.sample(cases, min(count, len(cases))))
        rows = []
        for case, values in state.trial.bindings:
            if case in chosen:
                for example in self.function.examples[case]:
                    row = dict(zip(state.trial.variables, values, strict=True))
                    if all(
                        row.setdefault(Var(place), example[place]) == example[place]
                        for place in self.function.outputs
                    ):
                        rows.append((case, row))
        return rows

    def _suggestions(
        self, mode: Mode, state: _Partial, rows: list[tuple[int, dict[Var, Term]]]
    ) -> Iterator[tuple[int, Row]]:
        """Arguments for literals of `mode`: each output is a new variable, an old one or a constant."""
        calls = self.function.calls
        fitting = [[v for v, own in state.types.items() if own == name] for name in mode.types]
        outputs = [place for place in range(len(mode.types)) if place not in mode.inputs]
        new = {place: Var(number) for number, place in enumerate(outputs, 1 + max(v.id for v in state.types))}
        for choice in product(*(fitting[place] for place in mode.inputs)):
            if self.run.over:
                return
            inputs = [tuple([row[variable] for variable in choice]) for _, row in rows]
            ways: list[list[Term]] = [[] for _ in mode.types]
            for place, variable in zip(mode.inputs, choice, strict=True):
                ways[place] = [variable]
            for (case, row), facts in zip(
                rows, calls.answers(mode.predicate, mode.inputs, inputs), strict=True
            ):
                for fact in facts or ():
                    if calls.outgrows(mode, fact, self.function.examples[case][0]):
                        continue
                    for place, variable in new.items():
                        old: list[Term] = [variable, *(v for v in fitting[place] if row[v] == fact[place])]
                        ways[place] = [] if mode.markers[place] == "#" else old
                        if calls.allows(mode, place, fact[place]):
                            ways[place].append(fact[place])
                    yield from ((case, args) for args in product(*ways))


def _counts(trial: Trial, wrong: Mask) -> tuple[int, int]:
    """The wrong inputs that the clause could still mend, and its implicit negatives.

    A wrong answer to an input that is wrong already costs nothing, unless it hides the right one.
    """
    pos = int(wrong[trial.hits].sum())
    if trial.unbound:
        return pos, UNBOUND * trial.unbound * len(trial.misses)
    return pos, int((~wrong[trial.misses] | np.isin(trial.misses, trial.hits)).sum())


def _beam(states: list[_Partial]) -> list[_Partial]:
    """The best of each kind. Gain alone would keep only the clauses that bind their outputs at once."""
    kinds: dict[tuple[int, bool], dict[frozenset[Struct], _Partial]] = defaultdict(dict)
    for state in sorted(states, key=lambda state: (-state.gain, len(state.trial.bindings))):
        kinds[state.trial.unbound, bool(state.unused)].setdefault(frozenset(state.trial.body), state)
    return [state for kind in kinds.values() for state in list(kind.values())[:WIDTH]]
