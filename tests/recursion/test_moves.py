"""The graph of proofs against its plain twin: Prolog running each program."""

import random

import pytest

import ilp
from ilp.engine.client import PROVED
from ilp.logic.printer import format_clause
from ilp.search.recursion.expressions import Budget
from ilp.search.recursion.moves import Moves
from ilp.search.recursion.probe import SkeletonProber
from ilp.search.recursion.problem import Specification
from ilp.search.recursion.programs import Guarded, to_clauses
from ilp.search.recursion.proofs import ProofGraph
from ilp.search.recursion.signature import Signature
from ilp.search.recursion.skeletons import Skeletons
from ilp.search.recursion.unrolling import Unroller
from ilp.task.inference import infer_language
from ilp.work.events import Run


@pytest.mark.parametrize("name", ["recursion/evens", "patterns/member", "recursion/backwards"])
def test_counts_are_prologs(kb, name):
    task, rng = ilp.load(kb / f"{name}.pl"), random.Random(0)
    with task.background as background:
        budget = Budget(Run(), heaviest=100)
        budget.limit = 10**9
        signature = Signature(task, infer_language(task), list(task.pos), budget)
        unroller = Unroller(
            Specification(signature, (0,) if "member" in name else (1,), task.pos.ids, task.neg.ids)
        )
        skeletons = Skeletons(unroller)
        offered = [*skeletons.single(2), *skeletons.single(3), *skeletons.pairs(4, ())]
        passed = SkeletonProber(unroller, skeletons.bases(1)).passing(offered)[0]
        proofs = ProofGraph(unroller, passed.bases[:1], passed.skeleton)
        proofs.grow(10**6)
        moves = Moves(proofs, size=2)
        program = tuple(map(Guarded, moves.rules))
        counts = moves.as_tests(program, range(len(program)))
        tests = [(number, rule, test) for number, (rule, test) in enumerate(moves.moves) if test]
        for number, rule, test in rng.sample(tests, min(25, len(tests))):
            clauses = to_clauses(tuple(Guarded(r, (test,) * (r is rule)) for r, _ in program))
            outcomes = (
                background.engine.prove(clauses, task.target, rows.ids) for rows in (task.pos, task.neg)
            )
            proved = [sum(outcome == PROVED) for outcome in outcomes]
            assert [counts.pos[number], counts.neg[number]] == proved, list(map(format_clause, clauses))
