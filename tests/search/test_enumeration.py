"""The exhaustive search against a naive one, and the standings that rank what it proposes."""

import random
from itertools import combinations, product

import pytest

import ilp
from ilp.search.enumeration.search import Enumeration
from ilp.search.evidence import Evidence
from ilp.search.judge import Judge
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.task.inference import infer_language
from ilp.work.events import Run

THINGS = [f"t{number}" for number in range(16)]
PLAIN = Options(negation=False, constants=False, recursion=False)


def world(rng):
    facts = {name: {tuple(rng.sample(THINGS, 2)) for _ in range(22)} for name in "pq"}
    return facts | {"u": {(thing,) for thing in rng.sample(THINGS, 8)}}


def literals(facts, variables):
    arities = {name: len(next(iter(rows))) for name, rows in facts.items()}
    return [(name, args) for name, arity in arities.items() for args in product(variables, repeat=arity)]


def proved(body, facts):
    """The pairs (A, B) of which the body holds, by trying each fact for each literal."""
    bindings = [{}]
    for name, args in body:
        longer = ((binding, row) for binding in bindings for row in facts[name])
        bindings = [new for binding, row in longer if (new := matched(dict(binding), args, row)) is not None]
    choices = ([[each[name]] if name in each else THINGS for name in "AB"] for each in bindings)
    return {pair for choice in choices for pair in product(*choice)}


def matched(binding, args, row):
    return (
        binding if all(binding.setdefault(*pair) == pair[1] for pair in zip(args, row, strict=True)) else None
    )


def is_linked(body):
    reached = {"A"}
    for _ in body:
        reached.update(*(args for _, args in body if reached.intersection(args)))
    return "B" in reached and all(reached.issuperset(args) for _, args in body)


def drawn_task(seed):
    rng = random.Random(seed)
    facts = world(rng)
    while True:
        body = rng.sample(literals(facts, "ABCD"), 3)
        if is_linked(body) and 6 <= len(positives := proved(body, facts)) <= 120:
            return facts, positives


def enumerated(facts, positives):
    pos, neg = sorted(positives), sorted(set(product(THINGS, repeat=2)) - positives)
    background = ilp.Background({name: sorted(rows) for name, rows in facts.items()})
    task = PLAIN.applied_to(ilp.Task("t/2", background, pos, neg))
    problem = Problem(task, infer_language(task), PLAIN)
    standings = Standings(problem, Judge(problem, Evidence(problem)))
    Enumeration(problem, standings).search(Run(time_limit=60))
    return problem, standings


@pytest.mark.parametrize("seed", range(12))
def test_it_finds_a_clause_as_short_as_a_naive_search_does(seed):
    facts, positives = drawn_task(seed)
    bodies = (body for size in (1, 2) for body in combinations(literals(facts, "ABCD"), size))
    shortest = next((len(b) for b in bodies if is_linked(b) and proved(b, facts) == positives), 3)
    best = enumerated(facts, positives)[1].best
    [clause] = best.clauses
    assert best.fit.exact and len(clause.body) <= shortest


def test_the_order_of_the_proposals_does_not_change_the_winner():
    problem, standings = enumerated(*drawn_task(3))
    verdicts = list(standings)
    assert len(verdicts) > 1
    for seed in range(5):
        again = Standings(problem, standings.judge)
        for verdict in random.Random(seed).sample(verdicts, len(verdicts)):
            again.consider(verdict)
        assert again.best is standings.best


@pytest.mark.slow
@pytest.mark.long
def test_two_different_things_are_compared_by_two_calls(write, swipl):
    rng = random.Random(0)
    background = "queen(Board,X,Y) :- nth1(X,Board,Y).\ngap(A,B,Gap) :- Gap is abs(A-B).\n"
    boards = {True: [], False: []}
    while len(boards[False]) < 30:
        board = rng.sample(range(1, 8), 7)
        clashes = any(abs(board[i] - board[j]) == j - i for j in range(7) for i in range(j))
        boards[clashes] += [board] * (board not in boards[clashes])
    examples = [f"pos(clash({each}))." for each in boards[True][:30]]
    examples += [f"neg(clash({each}))." for each in boards[False]]
    task = ilp.load(write("task.pl", background + "\n".join(examples)))
    with task.background:
        rules = str(ilp.learn(task))
    assert swipl.holds("\\+ clash([1,5,8,6,3,7,2,4]), clash([1,3,5,2,4,6,9,7,12])", background, rules)
