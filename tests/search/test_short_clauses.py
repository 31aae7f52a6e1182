"""No guess hides a short rule, and the summary says how far the search can be trusted."""

import random

import pytest

import ilp
from ilp.logic.printer import format_clause
from tests.search import worlds

pytestmark = pytest.mark.slow


def learn(target, facts, pos, neg=None, program="", **options):
    with ilp.Background(facts, program) as background:
        return ilp.learn(ilp.Task(target, background, pos, neg), **options)


def rules(theory):
    return sorted(format_clause(clause.bare()) for clause in theory.clauses)


def joined(left, right):
    return sorted({(a, d) for a, b in left for c, d in right if b == c})


ADD = "add(X,Y,Z) :- Z is X+Y.\none(1).\n"
EITHER_WAY = ("A,C", "C,A")


@pytest.mark.parametrize("neg", [None, [(3, 9), (5, 2), (8, 8)]])
def test_a_rule_that_computes_beats_one_that_only_tests(neg):
    pos = [(n, n + 1) for n in (9, 12, 15, 20, 23, 31, 40, 44, 57)]
    theory = learn("t/2", {}, pos, neg, ADD)
    assert rules(theory) in ([f"t(A,B) :- one(C), add({each},B)."] for each in EITHER_WAY)


def test_three_computed_literals():
    pos = [(n, (n + 1) ** 2) for n in (2, 5, 7, 10, 13, 20)]
    theory = learn("t/2", {}, pos, [(5, 25), (7, 50)], ADD + "times(X,Y,Z) :- Z is X*Y.\n")
    assert rules(theory) in ([f"t(A,B) :- one(C), add({each},D), times(D,D,B)."] for each in EITHER_WAY)


@pytest.mark.filterwarnings("ignore:in the background")
def test_a_literal_with_endless_answers_may_still_end_a_clause():
    pipes = [(f"n{n}", f"j{n}_{k}", f"j{n}_{k + 1}") for n in range(8) for k in range(4)]
    pipes += [(f"n{n}", f"j{n}_4", f"j{n}_0") for n in range(4)] + [
        (f"n{n}", f"j{n}_4", f"out{n}") for n in range(4, 8)
    ]
    program = "reach(N,A,B) :- pipe(N,A,B).\nreach(N,A,B) :- pipe(N,A,C), reach(N,C,B).\n"
    names = [f"n{n}" for n in range(8)]
    assert rules(learn("t/1", {"pipe": pipes}, names[:4], names[4:], program)) == ["t(A) :- reach(A,B,B)."]


def test_a_rule_that_only_checks_membership():
    rng = random.Random(0)
    rows = [(rng.sample(range(9), 4), rng.randrange(9)) for _ in range(40)]
    pos, neg = ([row for row in rows if (row[1] in row[0]) == sign] for sign in (True, False))
    assert rules(learn("t/2", {}, pos, neg, "has(L,X) :- memberchk(X,L).")) == ["t(A,B) :- has(A,B)."]


def test_an_interval():
    ages = [(f"p{n}", n) for n in range(90)]
    theory = learn("t/1", {"age": ages}, [name for name, age in ages if 18 <= age <= 65])
    assert [sorted(goal.name for goal in clause.body) for clause in theory.clauses] == [["=<", ">", "age"]]
    assert (theory.covered.pos, theory.covered.neg) == (48, 0)


def test_a_name_is_used_where_nothing_else_fits():
    people, facts = worlds.world(1, 60)
    fans = random.Random(0).sample(people[10:], 25)
    facts["likes"] = [pair for pair in facts["likes"] if pair[1] != "p7"] + [(fan, "p7") for fan in fans]
    assert rules(learn("t/1", facts, fans)) == ["t(A) :- likes(A,p7)."]
    assert "p7" not in str(learn("t/1", facts, fans, constants=False))


@pytest.mark.parametrize("name", [int, "p{}".format], ids=["integers", "atoms"])
def test_a_name_is_not_memorised(name):
    def pairs(*numbers):
        return [(name(a), name(b)) for a, b in numbers]

    facts = {
        "knows": pairs((11, 12), (12, 13), (13, 14), (15, 11)),
        "trusts": pairs((11, 12), (13, 11), (14, 15)),
    }
    theory = learn("t/2", facts, pairs((11, 12)), pairs((12, 13), (14, 15), (13, 11), (11, 13), (15, 12)))
    assert rules(theory) == ["t(A,B) :- knows(A,B), trusts(A,B)."]


def test_a_closed_world_is_never_read_as_a_sample():
    _, facts = worlds.world(2, 120)
    sample = joined(facts["parent"], facts["parent"])[::2]
    readings = [learn("t/2", facts, sample, closed_world=closed).reading for closed in (False, True)]
    assert readings == ["positives only", "closed world"]


def test_a_closed_world_overrules_a_few_listed_negatives():
    people, facts = worlds.world(3)
    pos = joined(facts["parent"], facts["likes"])
    theory = learn("t/2", facts, pos, [("p1", "nobody")], closed_world=True)
    assert (theory.examples.neg, theory.covered.neg) == ((len(people) + 1) ** 2 - len(pos), 0)


def test_nothing_learned_blames_no_limit_that_refused_nothing():
    people, facts = worlds.world(4, 200)
    theory = learn("t/1", {"tall": facts["tall"]}, people[::2], people[1::2], max_depth=3, max_vars=4)
    said = " ".join(theory.notes)
    assert not theory and "limit" not in said and "No single clause of up to 3 calls is exact" in said


def test_the_numbering_of_examples_gives_nothing_away():
    """The positives come first, as people often list them."""
    rng = random.Random(0)
    scenes = [
        [rng.sample(["red", "big", "round", "tall"], rng.randint(1, 3)) for _ in "ab"] for _ in range(90)
    ]
    holds = [any({"red", "big", "round"} <= set(piece) for piece in scene) for scene in scenes]
    scenes = [
        scene for sign in (True, False) for scene, own in zip(scenes, holds, strict=True) if own == sign
    ]
    facts = {"piece": [(n, 1000 + 2 * n + k) for n in range(90) for k in (0, 1)]}
    for name in ("red", "big", "round", "tall"):
        facts[name] = [(1000 + 2 * n + k,) for n in range(90) for k in (0, 1) if name in scenes[n][k]]
    examples = [(n,) for n in range(90)]
    [rule] = rules(learn("t/1", facts, examples[: sum(holds)], examples[sum(holds) :]))
    assert all(f"{name}(B)" in rule for name in ("red", "big", "round"))


def test_a_wide_table_after_a_wide_table_is_not_tried_in_every_way(tmp_path):
    windows = "".join(f"window({','.join(map(str, range(n, n + 9)))}).\n" for n in range(60))
    modes = f":- modeh(1,t(+n)). :- modeb(*,window(+n{',-n' * 8})).\n"
    examples = "".join(f"{'pos' if n * n % 7 < 3 else 'neg'}(t({n})).\n" for n in range(30))
    (tmp_path / "t.pl").write_text(modes + windows + examples)
    notes = " ".join(ilp.learn(ilp.load(tmp_path / "t.pl"), time_limit=60).notes)
    assert "heuristic" in notes and "up to 3" not in notes
