"""The portfolio's Datalog program: rounds of ever longer clauses, without and with invented relations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, distinct_ids, distinct_rows
from ilp.logic.terms import Struct, Var
from ilp.objective.score import TIE
from ilp.relations.bindings import Bindings, Solver
from ilp.relations.kernel import KeyIndex
from ilp.relations.window import spread
from ilp.search.datalog.bodies import Body, Labels, literal
from ilp.search.datalog.contexts import Consistent, ContextSearch
from ilp.search.datalog.inventions import invented_tables
from ilp.search.datalog.programs import Ground, ProgramChooser, cost_of, invented_by
from ilp.search.datalog.sources import Fact, Source, given_tables
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.work.events import Progress, Run
from ilp.work.meter import SECOND, Meter

MOST_BINDINGS = 10_000
"""Of one body."""
MOST_POSITIVES = 2_000
MOST_NEGATIVES = 50_000
"""That are looked at."""
PASSES = 6
ROUND = 2 * SECOND
"""The most work for a round of the first pass."""

KEPT_A_SEED = 16
"""The consistent clauses that are generalised."""
SHORT = 3
"""Clauses of up to so many literals are sought around settled positives too."""
FEW_DERIVED = 3
"""A clause that derives so few positives settles none."""
FEW_SEEDS = 3
ROUNDS = ((3, 30, FEW_SEEDS), (3, 30, 24), (5, 20, 24), (8, 40, 24))
"""The most literals, the beam's width and the seeds. With converses and closures, one literal fewer."""
FIRST_ARGUMENTS = 80
"""With a positive, and as many without, whose examples are looked at."""
MOST_KEPT = 100
"""Datalog clauses that a round hands on."""


def propose_datalog(problem: Problem, standings: Standings, run: Run) -> None:
    """Passes of ever wider beams. Each starts its joins from another argument of the head."""
    tables, meter = given_tables(problem), Meter(run)
    # Indexing large tables cannot be paused, so its work is counted before it is done.
    meter.arrays(rows=2 * sum(table.rows.size for table in tables) + problem.task.mentioned().size)
    if not tables or meter.over:
        return
    run.emit(Progress("Trying joins around each example"))
    for number, start in zip(range(PASSES), cycle(_starts(problem))):
        _Rounds(problem, standings, start, meter).search(tables, 2**number)


def _starts(problem: Problem) -> list[int]:
    """The places of the head, first those that name an example or have the most values."""
    language, positives = problem.language, problem.task.pos.ids

    def merit(place: int) -> tuple[bool, bool, int]:
        is_input = place not in language.head.outputs
        return language.head.types[place] in language.keys, is_input, len(distinct_ids(positives[:, place]))

    return sorted(range(positives.shape[1]), key=merit, reverse=True)


def _looked_at(column: Ids, domain: Ids) -> Ids:
    """Some of the values that the positives have in this column, and some of those that they lack."""
    own = distinct_ids(column)
    affordable = np.clip(MOST_POSITIVES * len(own) // len(column), 1, FIRST_ARGUMENTS)
    others = np.setdiff1d(domain, own)
    return np.concatenate([own[spread(len(own), affordable)], others[spread(len(others), FIRST_ARGUMENTS)]])


class _Rounds:
    """It looks at some values of the argument at `start`, with all their examples."""

    def __init__(self, problem: Problem, standings: Standings, start: int, meter: Meter) -> None:
        self._problem, self._standings, self._meter = problem, standings, meter
        task, world = problem.task, problem.world
        domains = problem.domains
        firsts = _looked_at(task.pos.ids[:, start], domains[start])
        listed = task.pos.ids, task.neg.ids if task.neg else task.pos.ids[:0]
        pos, neg = (rows[np.isin(rows[:, start], firsts)] for rows in listed)
        if not world:
            pos, neg = pos[spread(len(pos), MOST_POSITIVES)], neg[spread(len(neg), MOST_NEGATIVES)]
        self._pos = KeyIndex(task.target.arity)
        self._pos.add(pos)
        self._labels = labels = Labels(pos, None if world else neg, list(map(len, domains)))
        self._target = Source(problem, task.target, problem.language.head.types)
        self._own = [self._target] if problem.language.recursion else []
        bindings = Bindings(np.arange(len(firsts), dtype=np.int32), {Var(0): firsts})
        values = Body((), bindings, Solver(problem.relations, MOST_BINDINGS), meter)
        self._search = ContextSearch(start, values, labels, next(iter(self._own), None), meter)
        self._chooser = ProgramChooser(
            problem.objective.on(len(pos), round(problem.neg * len(pos) / problem.pos)), meter
        )
        self._pool: dict[object, Ground] = {}
        self._met: set[Consistent] = set()

    def search(self, given: Sequence[Source], scale: int) -> None:
        program: list[Ground] = []
        for tables, longest, width, seeds in self._plan(given):
            if self._meter.run.over:
                return
            cheapest = min((cost_of([_using(each)]) for each in tables if each.invention), default=0)
            longest = min(longest, int(self._standings.ceiling - cheapest - 1 - TIE))
            if longest < 1:
                continue
            self._meter.allow(scale * ROUND)
            for seed in self._seeds(program if longest > SHORT else [], seeds):
                self._add(list(self._search.around(seed, tables, longest, scale * width)))
            self._meter.allow(scale * ROUND)  # Whatever was found is worth choosing from.
            program = self._proposed(program)

    def _proposed(self, last: list[Ground]) -> list[Ground]:
        """The best program from the pool. Recursive clauses that prove negatives when run are dropped."""
        program = self._chooser.best(self._shortlist(), last)
        if not program or program == last:
            return program
        clauses = sorted((each.clause for each in program), key=lambda clause: clause.is_recursive)
        inventions = [table.invention for table in invented_by(program) if table.invention]
        verdict = self._standings.judge.whole_program(clauses, clauses[-1].is_recursive, inventions)
        self._standings.consider(verdict)
        if clauses[-1].is_recursive and (verdict is None or verdict.fit.wrong):
            self._pool = {key: each for key, each in self._pool.items() if not each.clause.is_recursive}
            self._own = []
            return self._proposed([])
        return program

    def _plan(self, given: Sequence[Source]) -> Iterator[tuple[list[Source], int, int, int]]:
        invented = None
        for longest, width, seeds in ROUNDS:
            yield [*given, *self._own], longest, width, seeds
            if invented is None:
                invented = invented_tables(self._problem, self._meter)
            # A union has few facts beside a closure, so it can afford a longer clause.
            if unions := [each for each in invented or () if len(each.parts) > 1]:
                yield [*given, *unions], longest, width, seeds
            if invented:
                yield [*given, *invented], longest - 1, width, seeds
            self._meter.run.give_way()

    def _seeds(self, program: Sequence[Ground], most: int) -> list[Fact]:
        """The positives that no clause of the program derives together with several others."""
        settled = self._chooser.derived([each for each in program if each.reach.bit_count() > FEW_DERIVED])
        left = [
            self._target.fact(row)
            for number, row in enumerate(self._pos.keys.tolist())
            if not settled >> number & 1
        ]
        # A positive that repeats a value gives only clauses that repeat a variable.
        general = [fact for fact in left if len(set(fact)) == len(fact)]
        left = general if general and most <= FEW_SEEDS else left
        return [left[place] for place in spread(len(left), most)]

    def _add(self, found: Sequence[Consistent]) -> None:
        """The best few for one seed. An invention's cost may be shared, so it is not counted here."""
        merits = {
            each: each.body.tally(each.head, self._labels).right / (1 + len(each.body.atoms))
            for each in found
        }
        for each in sorted(merits, key=lambda each: -merits[each])[:KEPT_A_SEED]:
            if each not in self._met:
                self._met.add(each)
                ground = self._ground(self._search.generalised(each, self._coincidence))
                key = ground.outright, ground.steps, ground.invented
                is_better = key not in self._pool or ground.cost < self._pool[key].cost
                if is_better and self._problem.limits.allows(ground.clause):
                    self._pool[key] = ground

    def _shortlist(self) -> list[Ground]:
        """The clauses that derive the most for their cost, and the best for each positive."""
        ranked = sorted(self._pool.values(), key=lambda each: -each.reach.bit_count() / each.cost)
        kept, outright = ranked[:MOST_KEPT], 0
        for each in ranked:
            kept += [each] if each.outright & ~outright and each not in kept else []
            outright |= each.outright
        return kept

    def _clause(self, found: Consistent) -> Clause:
        head = Struct(self._problem.task.target.name, tuple(map(Var, found.head)))
        return Clause(head, tuple(map(literal, found.body.atoms)))

    def _coincidence(self, found: Consistent) -> float:
        self._meter.python(5)
        return self._problem.coincidences.price(self._clause(found))

    def _ground(self, found: Consistent) -> Ground:
        """A positive that is not looked at is taken as derived."""
        head, body = found
        goals = [head, *(args for table, args in body.atoms if table in self._own)]
        numbers = distinct_rows(np.column_stack([self._pos.find(body.values(args)) for args in goals]))
        instances = {(_bits([own]), _bits(needed)) for own, *needed in numbers.tolist()}
        self._meter.python(10 * len(body.atoms), items=3 * len(numbers))
        outright = sum(bit for bit, needed in instances if not needed)
        steps = sorted((bit, needed) for bit, needed in instances if bit and not bit & (outright | needed))
        clause = self._clause(found)
        invented = dict.fromkeys(each for table, _ in body.atoms for each in table.invented)
        cost = self._problem.cost(clause, len(instances))
        return Ground(clause, cost, tuple(invented), outright, tuple(steps))


def _bits(numbers: Sequence[int]) -> int:
    """A bit for each of these positives. A negative number is one that is not looked at."""
    return sum({1 << number for number in numbers if number >= 0})


def _using(table: Source) -> Ground:
    return Ground(Clause(Struct(table.predicate.name)), 0, table.invented, 0, ())
