"""The portfolio's Datalog program: rounds of ever longer clauses, without and with invented relations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ilp.learners.foil.datalog.contexts import Consistent, ContextSearch
from ilp.learners.foil.datalog.inventions import Inventor
from ilp.learners.foil.datalog.joins import Labels, Solved
from ilp.learners.foil.datalog.programs import Ground, ProgramChooser, cost_of, invented_by
from ilp.learners.foil.datalog.tables import Fact, FactTable
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids
from ilp.logic.terms import Struct, Var
from ilp.search import tuning
from ilp.search.events import Progress, Run
from ilp.search.judge import Judge, Verdict
from ilp.search.meter import Meter
from ilp.search.problem import Problem
from ilp.search.window import Window, spread


def propose_datalog(problem: Problem, judge: Judge, window: Window, bound: float, run: Run) -> Verdict | None:
    """Only a program that costs less than `bound` is of use."""
    tables, meter = _given_tables(problem), Meter(run)
    if not tables:
        return None
    run.emit(Progress("Trying joins around each example"))
    meter.allow(min(tuning.DATALOG, tuning.WORK_PER_LITERAL * bound))
    program = _Rounds(problem, meter).best(tables, bound)
    clauses = sorted((each.clause for each in program), key=lambda clause: clause.is_recursive)
    inventions = [table.invention for table in invented_by(program) if table.invention]
    return judge.whole_program(clauses, clauses[-1].is_recursive, window, inventions) if clauses else None


def _given_tables(problem: Problem) -> list[FactTable]:
    """Those that may be called in any way; none if they are too large."""
    relations = problem.relations
    free = (
        mode for mode in problem.language.modes if not mode.meaning and not mode.places("#") and mode.types
    )
    types = {mode.predicate: mode.types for mode in free if relations.is_table(mode.predicate)}
    if problem.pos + sum(len(relations.table(each)) for each in types) > tuning.MOST_DATALOG_FACTS:
        return []
    return [FactTable(each, types[each], _facts(relations.table(each))) for each in sorted(types)]


def _facts(rows: Ids) -> list[Fact]:
    return list(map(tuple, rows.tolist()))


class _Rounds:
    """Of many first arguments it looks at some, with all their examples."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        task, world = problem.task, problem.world
        domains = problem.domains
        own = np.unique(task.pos.ids[:, 0])
        others = np.setdiff1d(domains[0], own)
        firsts = np.concatenate([each[spread(len(each), tuning.FIRST_ARGUMENTS)] for each in (own, others)])
        pos, neg = (
            each and _facts(each.ids[np.isin(each.ids[:, 0], firsts)]) for each in (task.pos, task.neg)
        )
        self._pos: list[Fact] = list(pos or ())
        self._bits = {fact: 1 << number for number, fact in enumerate(self._pos)}
        labels = Labels(self._pos, None if world else list(neg or ()), list(map(len, domains)))
        # A call of the target can be looked up only if the positives are complete.
        may_look_up = problem.has_every_label and problem.language.recursion
        self._own = [FactTable(task.target, (), _facts(task.pos.ids))] if may_look_up else []
        start = Solved((), 1, [(value,) for value in firsts.tolist()], meter)
        self._search = ContextSearch(start, labels, next(iter(self._own), None), meter)
        self._chooser = ProgramChooser(len(self._pos), meter)
        self._pool: dict[object, Ground] = {}
        self._met: set[Consistent] = set()

    def best(self, given: Sequence[FactTable], bound: float) -> list[Ground]:
        program: list[Ground] = []
        for tables, longest, width in self._plan(given):
            if self._chooser.derived(program) == self._chooser.everything:
                bound = min(bound, cost_of(program))
            cheapest = min((cost_of([_using(each)]) for each in tables if each.invention), default=0)
            if self._meter.over or (longest := min(longest, int(bound - cheapest - 1 - tuning.EQUALITY))) < 1:
                continue
            for seed in self._seeds(program if longest > tuning.LONGEST else []):
                self._add(list(self._search.around(seed, tables, longest, width)))
            self._meter.limit += tuning.FIRST_LOOK  # Whatever was found is worth choosing from.
            program = self._chooser.best(self._shortlist(), program)
        return program

    def _plan(self, given: Sequence[FactTable]) -> Iterator[tuple[list[FactTable], int, int]]:
        invented = None
        for longest, width in tuning.DATALOG_ROUNDS:
            yield [*given, *self._own], longest, width
            if invented is None and self._problem.may_invent:
                invented = Inventor(self._problem, self._meter).tables(given)
            # A union has few facts beside a closure, so it can afford a longer clause.
            if unions := [each for each in invented or () if len(each.parts) > 1]:
                yield [*given, *unions], longest, width
            if invented:
                yield [*given, *invented], longest - 1, width

    def _seeds(self, program: Sequence[Ground]) -> list[Fact]:
        """The positives that no clause of the program derives together with several others."""
        settled = self._chooser.derived([each for each in program if each.reach.bit_count() > tuning.LONGEST])
        left = [fact for fact, bit in self._bits.items() if not bit & settled]
        return [left[place] for place in spread(len(left), tuning.MOST_SEEDS)]

    def _add(self, found: Sequence[Consistent]) -> None:
        """The best few for one seed. An invention's cost may be shared, so it is not counted here."""
        merits = {each: len(set(each.body.values(each.head))) / (1 + len(each.body.atoms)) for each in found}
        for each in sorted(merits, key=lambda each: -merits[each])[: tuning.SAMPLE]:
            if each not in self._met:
                self._met.add(each)
                ground = self._ground(self._search.generalised(each))
                key = ground.outright, ground.steps, ground.invented
                is_better = key not in self._pool or ground.cost < self._pool[key].cost
                if is_better and self._problem.limits.allows(ground.clause):
                    self._pool[key] = ground

    def _shortlist(self) -> list[Ground]:
        """Those that derive the most for their cost, and the best for each positive."""
        ranked = sorted(self._pool.values(), key=lambda each: -each.reach.bit_count() / each.cost)
        kept, outright = ranked[: tuning.MOST_KEPT], 0
        for each in ranked:
            kept += [each] if each.outright & ~outright and each not in kept else []
            outright |= each.outright
        return kept

    def _ground(self, found: Consistent) -> Ground:
        """A positive that is not looked at is taken as derived."""
        head, body = found
        calls = [body.values(args) for table, args in body.atoms if table in self._own]
        instances = {
            (self._bits.get(fact, 0), sum({self._bits.get(each, 0) for each in needed}))
            for fact, *needed in zip(body.values(head), *calls, strict=True)
        }
        self._meter.python(10 * len(body.atoms), items=3 * len(body.solutions))
        outright = sum(bit for bit, needed in instances if not needed)
        steps = sorted((bit, needed) for bit, needed in instances if bit and not bit & (outright | needed))
        literals = (Struct(table.predicate.name, tuple(map(Var, args))) for table, args in body.atoms)
        clause = Clause(Struct(self._problem.task.target.name, tuple(map(Var, head))), tuple(literals))
        invented = dict.fromkeys(each for table, _ in body.atoms for each in table.invented)
        cost = self._problem.prices.clause(clause) + self._problem.coincidences.price(clause)
        return Ground(clause, cost, tuple(invented), outright, tuple(steps))


def _using(table: FactTable) -> Ground:
    return Ground(Clause(Struct(table.predicate.name)), 0, table.invented, 0, ())
