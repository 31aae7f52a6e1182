"""The default search on made-up data. Every theory is judged by a fresh swipl."""

import random
from itertools import pairwise, product
from math import factorial

import pytest

import ilp
from ilp.language.limits import size_of_clause
from ilp.language.thresholds import threshold
from ilp.logic.clauses import folded, independent_parts
from ilp.logic.printer import format_clause
from ilp.relations import bindings
from ilp.relations.columns import ColumnCoverage

pytestmark = pytest.mark.slow


def family(size=240, seed=1):
    rng, people = random.Random(seed), [f"p{number}" for number in range(size)]
    quarter = size // 4
    parent = [
        (people[(child // quarter - 1) * quarter + 2 * couple + sex], people[child])
        for child in range(quarter, size)
        for couple in [rng.randrange(quarter // 2)]
        for sex in (0, 1)
    ]
    return people, {"parent": parent, "male": people[::2], "female": people[1::2]}


def joined(left, right):
    return sorted({(a, d) for a, b in left for c, d in right if b == c})


def learn(target, facts, pos, neg=None, program="", **options):
    with ilp.Background(facts=facts, program=program) as background:
        return ilp.learn(ilp.Task(target, background, pos=pos, neg=neg), standalone=True, **options)


def rules(theory):
    return sorted(format_clause(clause.bare()) for clause in theory.clauses)


def pairs(swipl, name, theory):
    return {tuple(line[len(name) + 1 : -1].split(",")) for line in swipl.answers(f"{name}(_,_)", theory)}


GRANDPARENT = ["t(A,B) :- parent(A,C), parent(C,B)."]


@pytest.fixture(scope="module")
def kin():
    people, facts = family()
    pos, rng = joined(facts["parent"], facts["parent"]), random.Random(0)
    neg = sorted(
        {(rng.choice(people), rng.choice(people)) for _ in range(500)}.union(facts["parent"]) - set(pos)
    )
    return facts, pos, neg


@pytest.mark.parametrize("coverage", ["auto", "prolog"])
def test_lookahead_finds_a_chain_on_either_route(kin, swipl, coverage):
    theory = learn("t/2", *kin, coverage=coverage)
    assert rules(theory) == GRANDPARENT
    assert pairs(swipl, "t", theory) == set(kin[1])


@pytest.mark.parametrize("flipped", ["positive", "negative"])
def test_one_wrong_label_does_not_spoil_the_rule(kin, flipped):
    facts, pos, neg = kin
    pos, neg = (pos[1:], [*neg, pos[0]]) if flipped == "positive" else ([*pos, neg[7]], neg[:7] + neg[8:])
    assert rules(learn("t/2", facts, pos, neg)) == GRANDPARENT


def test_a_fifth_of_the_positives_is_enough(kin):
    facts, pos, _ = kin
    theory = learn("t/2", facts, random.Random(2).sample(pos, len(pos) // 5))
    assert (rules(theory), theory.reading) == (GRANDPARENT, "positives only")


def test_rare_negatives_of_a_large_closed_world_decide_the_rule(swipl):
    _, facts = family(2000)
    children, women = {}, set(facts["female"])
    for parent, child in facts["parent"]:
        children.setdefault(parent, []).append(child)
    sisters = {
        (a, b) for brood in children.values() for a, b in product(brood, brood) if a != b and a in women
    }
    assert pairs(swipl, "t", learn("t/2", facts, sorted(sisters))) == sisters


def test_rare_noisy_positives_still_get_a_rule():
    rng, rows = random.Random(3), [f"r{number}" for number in range(6000)]
    facts = {name: rng.sample(rows, 900) for name in ("a", "b", "c")}
    pos = [row for row in sorted(set(facts["a"]) & set(facts["b"])) if rng.random() < 0.35]
    theory = learn("t/1", facts, pos, sorted(set(rows) - set(pos)))
    assert [{goal.name for goal in clause.body} for clause in theory.clauses] == [{"a", "b"}]


def test_random_labels_are_not_memorised():
    rng, rows = random.Random(4), [f"r{number}" for number in range(300)]
    theory = learn("t/1", {name: rng.sample(rows, 150) for name in "abcdef"}, rows[:150], rows[150:])
    assert not theory
    assert any("No clause" in note for note in theory.notes)


@pytest.mark.long
def test_parity_needs_literals_that_gain_nothing_alone(swipl):
    rows = {"r" + "".join(bits): bits for bits in product("01", repeat=6)}
    facts = {f"b{place}": [row for row, bits in rows.items() if bits[place] == "1"] for place in range(6)}
    odd = [row for row, bits in rows.items() if bits[:3].count("1") % 2]
    theory = learn("t/1", facts, odd, sorted(rows.keys() - odd))
    assert (len(theory.clauses), swipl.answers("t(_)", theory)) == (4, {f"t({row})" for row in odd})


@pytest.mark.parametrize(
    "graph", ["ab bc ca dd ee ff gd ch hi ja kj", "ab bc cd de eg ef fc hi ij", "ab bc ca cd ef fe"]
)
def test_reachability_on_a_cyclic_graph_terminates(swipl, graph):
    edges = [tuple(edge) for edge in graph.split()]
    reach = set(edges)
    while not reach.issuperset(longer := joined(reach, edges)):
        reach.update(longer)
    theory = learn("t/2", {"edge": edges}, sorted(reach))
    assert ([clause.is_recursive for clause in theory.clauses], pairs(swipl, "t", theory)) == (
        [False, True],
        reach,
    )


def test_examples_may_not_prove_each_other_in_a_circle(swipl):
    _, facts = family(80)
    facts["sibling"] = [
        (a, b) for a, b in joined([(c, p) for p, c in facts["parent"]], facts["parent"]) if a != b
    ]
    pos = joined(facts["sibling"], facts["parent"])
    theory = learn("t/2", facts, pos)
    assert (pairs(swipl, "t", theory), len(theory.clauses)) == (set(pos), 1)


@pytest.mark.parametrize(
    ("limit", "holds"),
    [
        ({"max_body": 1}, lambda theory: all(len(clause.body) <= 1 for clause in theory.clauses)),
        ({"max_clauses": 1}, lambda theory: len(theory.clauses) == 1),
        ({"min_positives": 33}, lambda theory: all(each.pos >= 33 for each in theory.covered_by_clause)),
    ],
)
def test_a_limit_is_honoured_and_named(kb, limit, holds):
    theory = ilp.learn(ilp.load(kb / "parcels/parcels.pl", kb / "parcels/route.pl"), **limit)
    assert holds(theory)
    assert any(f"--{next(iter(limit)).replace('_', '-')}" in note for note in theory.notes)


@pytest.mark.long
def test_limits_on_errors_depth_and_negation(kb):
    def run(examples, **options):
        return ilp.learn(ilp.load(kb / "parcels/parcels.pl", kb / f"parcels/{examples}.pl"), **options)

    assert run("insured", max_negatives=0).covered.neg == 0
    assert all(c.pos >= 0.95 * (c.pos + c.neg) for c in run("insured", min_precision=0.95).covered_by_clause)
    assert all(len(clause.variables) <= 3 for clause in run("too_heavy", max_vars=3).clauses)
    shallow = run("too_heavy", max_depth=1, time_limit=5)
    assert max(size_of_clause(clause)["max_depth"] for clause in shallow.clauses) == 1
    assert shallow.is_exact or any("--max-depth 1" in note for note in shallow.notes)
    assert "\\" not in str(run("by_post", negation=False))


def test_the_users_rules_are_kept_with_their_helpers(kb, swipl):
    start = "insured(P) :- remote(P).\nremote(P) :- zone(P, island)."
    theory = ilp.learn(ilp.load(kb / "parcels/parcels.pl", kb / "parcels/insured.pl"), start=start)
    assert rules(theory) == [
        "insured(A) :- fragile(A).",
        "insured(A) :- remote(A).",
        "remote(A) :- zone(A,island).",
    ]


def test_tracing_does_not_change_the_result(kb):
    task = ilp.load(kb / "parcels/parcels.pl", kb / "parcels/route.pl")
    assert str(ilp.learn(task)) == str(ilp.learn(task, trace=True))


def test_a_join_past_the_memory_budget_is_done_in_pieces(kin, monkeypatch):
    facts, pos, neg = kin
    with ilp.Background(facts=facts) as background:
        task = ilp.Task("t/2", background, pos=pos, neg=neg)
        clauses = background.engine.parse(GRANDPARENT[0])
        monkeypatch.setattr(bindings, "MAX_CELLS", 40)
        coverage = ColumnCoverage(task)
        assert coverage.outcomes(clauses, task.pos.ids).all()
        assert not coverage.outcomes(clauses, task.neg.ids).any()


@pytest.mark.parametrize(
    ("below", "above", "cut"),
    [(17, 18, 17), (10, 30, 20), (0.61, 0.79, 0.7), (-3.2, -3.1, -3.15), (1, 1 + 2e-16, 1)],
)
def test_thresholds_are_round_and_inside_their_gap(below, above, cut):
    assert float(threshold(below, above)) == cut


def test_equalities_fold_and_parts_come_apart():
    with ilp.Background() as background:
        (clause,) = background.engine.parse("t(A,B) :- p(A,C), q(A,D), C = B, r(D), \\+ (p(D,E), E = x).")
    assert [len(part) for part in independent_parts(clause)] == [2, 3]
    assert format_clause(folded(clause).bare()) == "t(A,B) :- p(A,B), q(A,C), r(C), \\+ p(C,x)."


def test_a_handful_of_examples_with_a_contradiction_still_gets_a_rule():
    assert rules(learn("t/1", {"q": list("aceg")}, list("aceg"), list("bdaf"))) == ["t(A) :- q(A)."]


@pytest.mark.parametrize("coverage", ["auto", "prolog"])
def test_a_threshold_on_the_examples_themselves(coverage):
    assert rules(learn("t/1", {}, range(12), range(12, 30), coverage=coverage)) == ["t(A) :- A =< 11."]


def test_background_that_changes_the_database_is_counted_by_query(swipl):
    program = ":- dynamic seen/1.\nnoted(X) :- member(X, [a,c,e]), assertz(seen(X))."
    assert swipl.answers("t(_)", learn("t/1", {}, list("ace"), list("bdf"), program)) == {
        "t(a)",
        "t(c)",
        "t(e)",
    }


def test_one_odd_constant_does_not_turn_a_chain_into_a_recursion():
    people = [[], *"bcdefghijk"]
    parent = list(pairwise(people))
    assert rules(learn("t/2", {"parent": parent}, list(zip(people, people[2:], strict=False)))) == GRANDPARENT


def test_a_function_of_a_few_numbers_is_not_judged_on_a_closed_world(swipl):
    program = "dec(A,B) :- succ(B,A).\ntimes(A,B,C) :- C is A*B."
    theory = learn("t/2", {}, [(n, factorial(n)) for n in (2, 3, 4, 5, 7, 8, 9, 11)], program=program)
    assert (theory.reading, swipl.answers("t(6,_)", theory)) == ("function", {"t(6,720)"})


def test_a_few_easy_negatives_do_not_license_a_sweeping_rule(kin):
    facts, pos, _ = kin
    childless = [(child, parent) for parent, child in facts["parent"][-12::2]]
    assert rules(learn("t/2", facts, pos[::60], childless)) == GRANDPARENT


def test_a_relation_that_fits_both_ways_is_read_left_to_right():
    people, facts = family(80)
    couples = list(zip(people[:60:2], people[1:60:2], strict=True))
    facts = {"wed": couples + [pair[::-1] for pair in couples], "likes": list(pairwise(people[::-3]))}
    theory = learn("t/2", facts, joined(facts["wed"], facts["likes"]))
    assert rules(theory) == ["t(A,B) :- wed(A,C), likes(C,B)."]
