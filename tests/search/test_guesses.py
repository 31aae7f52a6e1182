"""What the data packs into one place, and what inference guesses, hides no rule."""

import random
from itertools import product

import pytest

import ilp
from ilp.logic.printer import format_clause


def learn(tmp_path, facts, cases, **options):
    examples = [f"{'pos' if holds else 'neg'}({goal})." for goal, holds in cases]
    (tmp_path / "task.pl").write_text("\n".join([*facts, *examples, ""]))
    return ilp.learn(ilp.load(tmp_path / "task.pl"), standalone=True, **options)


def test_attributes_in_one_table_have_their_own_types(swipl, tmp_path):
    rng = random.Random(0)
    users = {f"u{n}": (rng.choice(["clerk", "auditor", "chief"]), rng.randint(1, 5)) for n in range(60)}
    docs = {f"d{n}": (rng.choice(["draft", "final"]), rng.randint(1, 5)) for n in range(60)}
    facts = [f"user({u},role,{role}). user({u},rank,{rank})." for u, (role, rank) in users.items()]
    facts += [f"doc({d},state,{state}). doc({d},level,{level})." for d, (state, level) in docs.items()]
    pairs = list(product(users, docs))
    cases = [(f"may({u},{d})", users[u][0] == "auditor" or users[u][1] > docs[d][1]) for u, d in pairs]
    rng.shuffle(cases)
    theory = learn(tmp_path, facts, cases[:300])
    assert "$" not in theory.text and "user(A,role,auditor)" in theory.text
    assert swipl.holds(", ".join(goal if holds else f"\\+ {goal}" for goal, holds in cases[300:400]), theory)


def test_a_pattern_in_the_head_joins_with_the_background(swipl, tmp_path):
    rng = random.Random(0)
    towns = [f"t{n}" for n in range(20)]
    roads = {tuple(rng.sample(towns, 2)) for _ in range(120)}
    ports = set(rng.sample(towns, 8))
    facts = [*(f"road({a},{b})." for a, b in sorted(roads)), *(f"port({town})." for town in sorted(ports))]
    cases = [(f"ok(trip({a},{b}))", (a, b) in roads or {a, b} <= ports) for a, b in product(towns, repeat=2)]
    rng.shuffle(cases)
    theory = learn(tmp_path, facts, cases[:250])
    assert all(clause.head.args[0].name == "trip" for clause in theory.clauses)
    assert swipl.holds(", ".join(goal if holds else f"\\+ {goal}" for goal, holds in cases[250:]), theory)


def test_a_value_that_only_the_head_has_can_be_named(tmp_path):
    users = [f"u{n}" for n in range(40)]
    facts = [f"chief({user})." for user in users[::3]] + [f"clerk({user})." for user in users[1::3]]
    may = {"read": users[1::3], "write": users[::3]}
    theory = learn(tmp_path, facts, [(f"may({a},{u})", u in may[a]) for a in may for u in users])
    assert sorted(format_clause(clause.bare()) for clause in theory.clauses) == [
        "may(read,A) :- clerk(A).",
        "may(write,A) :- chief(A).",
    ]


def test_the_number_of_an_example_is_no_quantity(tmp_path):
    rng, facts = random.Random(1), []
    for scene in range(20):
        blues = 1 if scene < 10 else [0, 2, 2, 3][scene % 4]
        for number, colour in enumerate(["blue"] * blues + ["red"] * rng.randint(1, 3)):
            piece = f"p{scene}_{number}"
            facts += [
                f"piece({scene},{piece}).",
                f"{colour}({piece}).",
                f"column({piece},{rng.randint(0, 9)}).",
            ]
    theory = learn(tmp_path, sorted(facts), [(f"good({scene})", scene < 10) for scene in range(20)])
    assert theory.is_exact and "column" not in str(theory.clauses)


def test_a_recursion_starts_from_the_value_that_has_a_name(tmp_path):
    facts = ["zero(0).", *(f"next({n},{n + 1})." for n in range(20))]
    theory = learn(tmp_path, facts, [(f"even({n})", n % 2 == 0) for n in range(21)])
    assert theory.is_exact and format_clause(theory.clauses[0]) in ("even(0).", "even(A) :- zero(A).")


@pytest.mark.parametrize("effort", [0, -1, "most", True])
def test_an_effort_that_is_none_is_refused(tmp_path, effort):
    with pytest.raises(ilp.InputError, match="--effort must be"):
        learn(tmp_path, ["p(a)."], [("t(a)", True), ("t(b)", False)], effort=effort)


def test_the_most_effort_ends_once_nothing_can_be_shorter(tmp_path):
    theory = learn(
        tmp_path, ["p(a). p(c). q(b)."], [("t(a)", True), ("t(c)", True), ("t(b)", False)], effort="max"
    )
    assert any(note.startswith("No clause of fewer calls") for note in theory.notes)


@pytest.mark.slow
def test_a_long_exact_theory_of_few_examples_is_called_doubtful(tmp_path):
    # Five clauses of three literals, each with two positives.
    facts, cases = [], []
    for rule in range(5):
        for number, lacking in enumerate([None, None, 0, 1, 2]):
            thing = f"x{rule}_{number}"
            facts += [f"p{rule}_{part}({thing})." for part in range(3) if part != lacking]
            cases.append((f"t({thing})", lacking is None))
    theory = learn(tmp_path, facts, cases, negation=False)
    assert (theory.covered.pos, theory.covered.neg) == (10, 0)
    assert any("may fit by chance; --effort 4" in note for note in theory.notes)


def test_rules_that_ignore_a_guessed_output_are_not_said_to_compute_it(tmp_path):
    rng = random.Random(0)
    cases = [(score, rng.randrange(20)) for score in rng.sample(range(1000), 80)]
    goals = [(f"good({score},{visits})", score > 500) for score, visits in cases]
    theory = learn(tmp_path, [], goals, time_limit=3)
    assert theory.covered.pos == theory.examples.pos and theory.covered.neg == 0
    assert theory.outputs == () and "Called as" not in theory.text
