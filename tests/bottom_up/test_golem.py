from itertools import product
from random import Random

import pytest

import ilp
from ilp.logic.printer import format_clause
from ilp.search import rlgg
from ilp.work.events import ClauseFound


def texts(theory):
    return [format_clause(clause.bare()) for clause in theory.clauses]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("member", ["member(A,[A|_]).", "member(A,[_|B]) :- member(A,B)."]),
        ("last", ["last([A],A).", "last([_|A],B) :- last(A,B)."]),
        ("append", ["append([],A,A).", "append([A|B],C,[A|D]) :- append(B,C,D)."]),
        ("reverse", ["reverse([],[]).", "reverse([A|B],C) :- reverse(B,D), append(D,[A],C)."]),
    ],
)
def test_list_programs_have_patterns_in_their_heads(name, expected, kb):
    task = ilp.load(kb / "lists" / f"{name}.pl")
    with task.background:
        for seed in (1, 2):
            assert texts(ilp.learn(task, "golem", seed=seed)) == expected


@pytest.fixture(scope="module")
def machines():
    """A machine works if its engine is new and its engine's maker is local, or if it is red and small."""
    random = Random(0)
    facts = {name: [] for name in ("engine", "colour", "size", "age", "maker")}
    facts["local"] = [("m0",), ("m1",)]
    pos, neg = [], []
    for number in range(200):
        machine, engine = f"x{number}", f"e{number}"
        colour, size = random.choice(["red", "blue", "grey"]), random.choice(["small", "large"])
        age, maker = random.choice(["new", "old"]), f"m{random.randrange(4)}"
        for name, row in zip(
            facts,
            [(machine, engine), (machine, colour), (machine, size), (engine, age), (engine, maker)],
            strict=False,
        ):
            facts[name].append(row)
        works = (age == "new" and maker < "m2") or (colour, size) == ("red", "small")
        (pos if works else neg).append((machine,))
    with ilp.Background(facts=facts) as background:
        yield ilp.Task("works/1", background, pos=pos, neg=neg)


def test_determinate_chains_and_constants(machines, swipl):
    events = []
    theory = ilp.learn(machines, "golem", standalone=True, trace=True, listener=events.append)
    assert swipl.answers("works(_)", theory) == {f"works({name})" for (name,) in machines.pos}
    assert sorted(len(clause.body) for clause in theory.clauses) == [2, 4]
    assert set(theory.clauses) <= {event.clause for event in events if isinstance(event, ClauseFound)}
    assert any("generalising 2 examples" in str(event) for event in events)
    assert str(theory) == str(ilp.learn(machines, "golem", standalone=True))


@pytest.mark.parametrize(
    "limit", [{"max_body": 2}, {"max_vars": 1}, {"max_clauses": 1}, {"min_positives": 900}]
)
def test_a_limit_is_honoured_and_named(limit, machines):
    theory = ilp.learn(machines, "golem", **limit)
    assert len(theory.clauses) <= limit.get("max_clauses", 99)
    assert all(len(clause.body) <= limit.get("max_body", 99) for clause in theory.clauses)
    assert all(len(clause.variables) <= limit.get("max_vars", 99) for clause in theory.clauses)
    assert theory.covered.pos < len(machines.pos)
    assert next(iter(limit)).replace("_", "-") in " ".join(theory.notes)


def test_excluded_predicates_and_starting_rules(machines):
    start = "works(A) :- colour(A,red), size(A,small)."
    theory = ilp.learn(machines, "golem", start=start, exclude=["colour", "size"])
    assert texts(theory)[0] == start
    assert (len(theory.clauses), theory.covered.pos) == (2, len(machines.pos))


def test_max_negatives_tolerates_a_wrong_label(machines):
    noisy = machines.replace(pos=list(machines.pos)[1:], neg=[*machines.neg, machines.pos[0]])
    assert ilp.learn(noisy, "golem").covered.neg == 0
    theory = ilp.learn(noisy, "golem", max_negatives=1)
    assert (len(theory.clauses), theory.covered.pos, theory.covered.neg) == (2, len(noisy.pos), 1)


def test_growth_is_bounded_with_a_message(machines, monkeypatch):
    monkeypatch.setattr(rlgg, "MAX_LITERALS", 3)
    assert rlgg.BOUND_REACHED in ilp.learn(machines, "golem").notes


def test_recursion_can_be_turned_off(kb):
    task = ilp.load(kb / "lists" / "member.pl")
    with task.background:
        theory = ilp.learn(task, "golem", recursion=False)
    assert theory.clauses
    assert not any(clause.is_recursive for clause in theory.clauses)


def test_a_symmetric_relation_is_not_defined_by_itself():
    pos = [(a, b) for a, b in product(range(20), repeat=2) if a + b == 19]
    with ilp.Background(facts={"small": [(n,) for n in range(5)]}) as background:
        theory = ilp.learn(ilp.Task("partner/2", background, pos=pos), "golem")
    assert not theory
    assert "determinate" in " ".join(theory.notes)


def test_noisy_drug_data(shared):
    task = ilp.load(shared / "bench" / "tasks" / "noisy-alzheimer_amine")
    with task.background:
        theory = ilp.learn(task, "golem", max_clauses=3)
    assert theory.covered.pos > 30
    assert theory.covered.neg == 0
