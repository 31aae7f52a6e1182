"""Hypotheses become text that a fresh swipl consults cleanly, and whose comments are true."""

import random
import re
from itertools import product

import pytest

import ilp
from ilp.evaluation import counting, joined
from ilp.evaluation.finishing import finish
from ilp.logic.terms import Predicate
from ilp.program.program import Counts, Program
from ilp.search.options import Options
from ilp.task.kind import Kind

KIN = """
parent(ann,bob). parent(ann,cat). parent(ann,dot). parent(bob,eve). parent(bob,fay). parent(cat,gil).
female(ann). female(cat). female(dot). female(eve). female(fay).
"""
SISTERS = [("cat", "bob"), ("cat", "dot"), ("dot", "bob"), ("dot", "cat"), ("eve", "fay"), ("fay", "eve")]
PEOPLE = ["ann", "bob", "cat", "dot", "eve", "fay", "gil"]


def finished(background, target, rules, pos, neg=None, *, options=None, standalone=False, **hypothesis):
    with ilp.Background(program=background) as knowledge:
        task = ilp.Task(target, knowledge, pos, neg)
        clauses = tuple(knowledge.engine.parse(rules))
        return finish(
            task, Program.of(task.target, clauses, **hypothesis), options or Options(), standalone=standalone
        )


def goals(name, rows):
    return {f"{name}({','.join(map(str, row))})" for row in rows}


@pytest.mark.parametrize("test", ["A \\= B", "\\+ A = B", "A \\== B", "differs(A,B)"])
def test_tests_follow_their_binders(test, swipl):
    background = KIN + "differs(X,Y) :- X \\== Y."
    rules = f"sister(A,B) :- {test}, female(A), parent(C,A), parent(C,B)."
    theory = finished(background, "sister/2", rules, SISTERS)
    assert swipl.answers("sister(_,_)", background, theory) == goals("sister", SISTERS)
    assert "mode" not in theory.text
    assert (theory.covered, theory.examples) == (Counts(6, 0), Counts(6, theory.examples.neg))


@pytest.mark.parametrize(
    "rules",
    [
        "t(A,B) :- e(A,C), e(C,B).\nt(A,B) :- e(B,A), \\+ odd(A), A \\= B.\nt(A,A).",
        "t(A,B) :- size(A,S), size(B,T), S > T, odd(B).",
        "t(A,B) :- e(A,B), !.\nt(A,_) :- odd(A).",
        "t(A,B) :- e(A,B).\nt(A,B) :- e(A,C), t(C,B).",
        "t(A,B) :- e(A,B).\nt(A,B) :- t(A,C), t(C,B).",
        "t(A,B) :- h(A,C), h(B,C), \\+ h(A,B).\nh(A,B) :- e(A,B).\nh(A,B) :- e(B,A).",
    ],
)
def test_many_examples_over_tuples_are_counted_as_prolog_counts_them(rules, monkeypatch):
    monkeypatch.setattr(joined, "FEWEST_JOINED", 10)
    monkeypatch.setattr(joined, "CONFIRMED", 1)
    rng = random.Random(0)
    pairs = rng.sample(list(product(range(30), repeat=2)), 900)
    sizes = [(each, rng.choice([1, 2.5, 7, "unknown"])) for each in range(30)]
    facts = {"e": rng.sample(pairs, 50), "odd/1": range(1, 30, 2), "size": sizes}
    with ilp.Background(facts) as background:
        task = ilp.Task("t/2", background, pairs[:300], pairs[300:])
        program = Program.of(task.target, tuple(background.engine.parse(rules)))
        by_joins, in_prolog = (finish(task, program, Options(coverage=each)) for each in ("auto", "prolog"))
    assert by_joins.text == in_prolog.text
    assert by_joins.covered.pos > 0


def test_tables_are_chained_unless_that_slows_the_examples():
    rules = "t(A,B) :- parent(C,B), parent(A,D), A \\= B, parent(D,C)."
    theory = finished(KIN + "parent(eve,hal).", "t/2", rules, [("ann", "hal")])
    assert "t(A,B) :- parent(A,C), parent(C,D), parent(D,B), A \\= B." in [
        str(c.bare()) for c in theory.clauses
    ]
    crowd = "".join(f"kind({n},thing).\n" for n in range(500)) + "link(1,a). link(2,b)."
    rules = "t(A,B) :- link(C,B), kind(C,D), kind(A,D)."
    assert "t(A,B) :- link(C,B), " in finished(crowd, "t/2", rules, [(7, "a")], [(7, "c")]).text


def test_selective_joins_go_before_one_that_pairs_everybody():
    facts = "".join(f"site(e{n},s{n % 3}). on(e{n},j{n // 5}).\n" for n in range(300))
    facts += "".join(f"leads(e{5 * n},j{n}).\n" for n in range(60))
    rules = "asks(A,B) :- site(A,C), site(B,C), on(A,D), leads(B,D)."
    [clause] = finished(facts, "asks/2", rules, [("e3", "e0")], [("e1", "e0")]).clauses
    assert [goal.name for goal in clause.body][:2] != ["site", "site"]
    assert sorted(goal.name for goal in clause.body) == ["leads", "on", "site", "site"]


def test_an_impure_call_keeps_the_pattern_that_was_tried(swipl):
    background = KIN + "eldest(P,C) :- parent(P,C), !."
    theory = finished(background, "t/1", "t(A) :- eldest(A,B), female(B).", ["bob"], ["ann", "cat", "dot"])
    assert theory.covered == Counts(1, 0)
    assert "t(A) :- eldest(A,B), female(B)." in theory.text
    assert "needs mode t(+)" in theory.text
    assert not swipl.holds("t(ann)", background, theory)


def test_a_negation_keeps_its_own_variables(swipl):
    rules = "t(A) :- \\+ parent(C,A), parent(A,C), \\+ (female(E), parent(E,E)), \\+ female(f(E))."
    theory = finished(KIN, "t/1", rules, ["ann"], PEOPLE[1:])
    assert swipl.answers("t(_)", KIN, theory) == {"t(ann)"}


def test_a_guard_stays_before_the_call_that_it_guards(swipl):
    background = "ratio(A,B,C) :- C is A/B. whole(2). whole(3)."
    rules = "t(A,B) :- B \\= 0, ratio(A,B,C), whole(C)."
    theory = finished(background, "t/2", rules, [(4, 2), (9, 3)], [(4, 0), (5, 1)])
    assert rules in theory.text
    assert "needs mode t(+,+)" in theory.text
    assert not swipl.holds("t(4,0)", background, theory)


def test_a_table_of_the_whole_type_generates_a_negated_argument(swipl):
    background = KIN + "".join(f"person({name})." + "\n" for name in PEOPLE)
    arguments = (background, "male/1", "male(A) :- \\+ female(A).", ["bob", "gil"])
    assert swipl.answers("male(_)", background, finished(*arguments)) == {"male(bob)", "male(gil)"}
    excluded = finished(*arguments, options=Options(exclude=frozenset({Predicate("person", 1)})))
    assert "person(" not in excluded.text
    assert "needs mode male(+)" in excluded.text


def test_the_comment_gives_the_least_mode(swipl):
    background = "components([H|T],H,T)."
    rules = "member(A,B) :- components(B,A,_). member(A,B) :- components(B,_,C), member(A,C)."
    theory = finished(background, "member/2", rules, [(1, [1]), (2, [1, 2]), (1, [1, 2])], [(3, [1, 2])])
    assert theory.text.count("needs mode member(?,+)") == 2
    assert swipl.answers("member(_,[a,b])", background, theory) == {"member(a,[a,b])", "member(b,[a,b])"}


def test_recursion_over_tables_is_tabled_and_ends_on_cycles(swipl):
    rules = "path(A,B) :- edge(A,B). path(A,B) :- A \\= B, edge(A,C), path(C,B)."
    theory = finished("edge(1,2). edge(2,3).", "path/2", rules, [(1, 2), (2, 3), (1, 3)])
    assert ":- table path/2." in theory.text
    assert theory.covered_by_clause == (Counts(2, 0), Counts(1, 0))
    assert swipl.answers("path(_,_)", "edge(a,b). edge(b,a).", theory) == {"path(a,b)", "path(b,a)"}


def test_each_clause_is_counted_alone_and_helpers_are_gathered(swipl):
    rules = "t(A) :- female(A). busy(A) :- parent(A,_). t(A) :- busy(A). busy(gil)."
    theory = finished(KIN, "t/1", rules, ["ann", "cat", "dot", "zed"], ["bob", "yan"])
    assert theory.covered_by_clause == (Counts(3, 0), Counts(2, 1), None, None)
    assert (theory.covered, theory.uncovered) == (Counts(3, 1), (("zed",),))
    assert "% covers 2 positives, 1 negative\nt(A) :- busy(A)." in theory.text
    assert swipl.holds("t(bob)", KIN, theory)


def test_a_cut_hides_later_clauses_and_nothing_moves_around_it():
    rules = "sex(A,B) :- A \\= ann, female(A), !, B = f.\nsex(_,m)."
    theory = finished(KIN, "sex/2", rules, [("cat", "f"), ("bob", "m")], [("cat", "m"), ("ann", "m")])
    assert theory.covered_by_clause == (Counts(1, 0), Counts(1, 1))
    assert rules.splitlines()[0] in theory.text


def test_a_function_is_scored_by_its_first_answer():
    rules = "child(cat,gil) :- !. child(A,B) :- parent(A,B)."
    pos = [("cat", "gil"), ("ann", "bob"), ("bob", "fay"), ("dot", "eve")]
    theory = finished(KIN, "child/2", rules, pos, kind=Kind.FUNCTION)
    assert (theory.covered, theory.covered_by_clause) == (Counts(2, 1), (Counts(1, 0), Counts(1, 1)))
    assert theory.uncovered == (("bob", "fay"), ("dot", "eve"))
    assert "needs mode child(+,?)" in theory.text


def test_goals_that_loop_or_throw_are_counted_apart():
    background = "ok(1). ok(4). bad(2) :- throw(oops). bad(3) :- repeat, fail. bad(4) :- throw(late)."
    theory = finished(background, "t/1", "t(A) :- ok(A). t(A) :- bad(A).", [1, 2, 4], [3, 5])
    assert (theory.covered, theory.covered_by_clause) == (Counts(2, 0, 2), (Counts(2, 0), Counts(0, 0, 1)))
    assert "2 goals threw or hit a limit" in theory.text


def test_a_clause_that_never_ends_alone_hides_no_other():
    rules = "t(A,A,A). t(A,_,_) :- loops(A). t(0,_,_)."
    theory = finished("loops(X) :- loops(X).", "t/3", rules, [(0, 0, 0)], [])
    assert theory.covered_by_clause == (Counts(1, 0), Counts(0, 0, 1), Counts(1, 0))
    assert "hits a limit on 1 more" in theory.text


@pytest.mark.parametrize(
    ("name", "extra", "defined"),
    [
        ("sort", "", "sort"),
        ("length", "", "length"),
        ("succ", "", "succ"),
        ("table", "", "table"),
        ("last", ":- use_module(library(lists)).", "last"),
        ("last", ":- last([1],_).", "last"),
        ("length", "size(L,N) :- length(L,N).", "learned_length"),
        ("last", "final(L,X) :- last(L,X). learned_last(a,b).", "learned_last_2"),
        ("is", "", "learned_is"),
        ("Has a", "", "'Has a'"),
    ],
)
def test_a_target_named_like_a_built_in_loads(name, extra, defined, swipl):
    background = f"{extra}\nedge(a,b). edge(b,c)."
    rules = f"'{name}'(A,B) :- edge(A,B). '{name}'(A,B) :- edge(A,C), '{name}'(C,B)."
    theory = finished(background, Predicate(name, 2), rules, [("a", "b"), ("b", "c"), ("a", "c")])
    assert theory.covered == Counts(3, 0)
    assert swipl(f"findall(X, {defined}(a,X), Xs), msort(Xs,S), print(S)", background, theory) == "[b,c]"
    assert any(defined in note for note in theory.notes) == defined.startswith("learned")


def test_any_atom_survives_in_a_standalone_program(swipl):
    names = ["Ann Lee", "O'Hara", "Zoë", "007", "[]", "a\nb", "%", "\\"]
    with ilp.Background(facts={"likes": [(n, name) for n, name in enumerate(names)]}) as background:
        task = ilp.Task("Zoë's/1", background, range(len(names)), [99])
        text = " ".join(f"'Zoë''s'(A) :- likes(A,{quoted})." for quoted in QUOTED)
        theory = finish(task, Program.of(task.target, tuple(background.engine.parse(text))), standalone=True)
    assert theory.covered_by_clause == (Counts(1, 0),) * len(names)
    assert swipl("findall(X, 'Zoë''s'(X), Xs), print(Xs)", theory) == "[0,1,2,3,4,5,6,7]"
    assert theory.text.startswith(":- encoding(utf8).\n")


QUOTED = ["'Ann Lee'", "'O''Hara'", "'Zoë'", "'007'", "'[]'", "'a\\nb'", "'%'", "'\\\\'"]


def test_an_empty_theory_still_runs(swipl):
    theory = finished(KIN, "sister/2", "", SISTERS)
    assert not theory
    assert len(theory.uncovered) == len(SISTERS)
    assert not swipl.holds("sister(_,_)", KIN, theory)


def test_a_world_of_billions_is_counted_exactly():
    people = 60_000
    parents = [(child // 2, child) for child in range(2, people)]
    siblings = [(child, child ^ 1) for child in range(2, people)]
    with ilp.Background(facts={"parent": parents}) as background:
        task = ilp.Task("sibling/2", background, siblings)
        rules = background.engine.parse("sibling(A,B) :- parent(C,A), parent(C,B).")
        theory = finish(task, Program.of(task.target, tuple(rules)))
    assert theory.examples.neg > 3e9
    assert (theory.covered, theory.sampled_from) == (Counts(people - 2, people - 2), 0)


def test_a_figure_from_a_sample_says_so():
    rows = [(n, n + 1, n + 2) for n in range(300)]
    theory = finished("", "t/3", "t(A,B,C) :- A < B, B < C.", rows)
    assert theory.sampled_from > 10**7
    assert theory.text.count("sampled negatives") == 2
    assert theory.examples.neg == counting.MOST_ENUMERATED
    assert theory.covered.neg / theory.examples.neg == pytest.approx(1 / 6, abs=0.02)


LITERALS = [
    *(
        "e(A,B)",
        "e(B,A)",
        "e(A,C), e(C,B)",
        "e(C,A), e(C,B)",
        "u(A)",
        "u(B)",
        "first(A,B)",
        "first(A,C), u(C)",
    ),
    *("\\+ u(A)", "\\+ e(B,_)", "\\+ e(A,B)", "A \\= B", "A = B", "A < B", "apart(A,B)", "twin(A,B)"),
]
RULES = "first(X,Y) :- e(X,Y), !.\napart(X,Y) :- X \\== Y.\ntwin(X,Y) :- e(Z,X), e(Z,Y), X \\== Y.\n"


@pytest.mark.parametrize("seed", range(12))
def test_comments_and_modes_agree_with_swipl(seed, swipl, monkeypatch):
    """On random clauses, with the world small enough to enumerate but counted as a large one."""
    monkeypatch.setattr(counting, "MOST_ENUMERATED", 60)
    rng = random.Random(seed)
    pairs = list(product(range(12), repeat=2))
    edges = sorted({*rng.sample(pairs, 25), *((n, (n + 1) % 12) for n in range(12))})
    background = "".join(f"e{edge}.\n" for edge in edges) + "u(1). u(2). u(5). u(7). u(8).\n" + RULES
    rules = f"t(A,B) :- {', '.join(rng.sample(LITERALS, rng.randint(1, 3)))}."
    every = "between(0,11,A), between(0,11,B)"
    truth = swipl(
        f"forall(({every}, once(t(A,B))), writeln(A-B))", background, ":- style_check(-singleton).\n" + rules
    )
    proved = {tuple(map(int, line.split("-"))) for line in truth.split()}
    pos = {*sorted(proved)[::2], *((n, n) for n in range(12))}
    theory = finished(background, "t/2", rules, pos)

    assert theory.covered.pos == len(proved & pos)
    assert theory.sampled_from or theory.covered.neg == len(proved - pos)
    mode = re.search(r"mode t\((.),(.)\)", theory.text) or "???"
    first, second = (
        "".join(f"between(0,11,{v})," for v, m in [("A", mode[1]), ("B", mode[2])] if m == w) for w in "+?"
    )
    assert set(
        swipl(f"forall(({first} t(A,B), {second} true), writeln(A-B))", background, theory).split()
    ) == set(truth.split())
