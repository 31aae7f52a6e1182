"""`revise=` mends the slips that people make, and leaves the rest of their text alone."""

import random
from itertools import permutations

import pytest

import ilp

PARCELS = range(80)
WEIGHTS = {f"p{n}": 1 + 7 * n % 40 for n in PARCELS}
ZONES = {f"p{n}": ["city", "country", "island"][n % 3] for n in PARCELS}
FRAGILE = [f"p{n}" for n in PARCELS if n % 9 < 4]
FACTS = "".join(
    [
        *(f"weight({name},{weight}).\n" for name, weight in WEIGHTS.items()),
        *(f"zone({name},{zone}).\n" for name, zone in ZONES.items()),
        *(f"fragile({name}).\n" for name in FRAGILE),
        *(f"urgent(p{n}).\n" for n in PARCELS if n % 7 < 3),
    ]
)
POST = """\
% Our rules for the post.
by_post(Parcel) :-
    light(Parcel),      % the scales decide
    \\+ fragile(Parcel).
by_post(Parcel) :- zone(Parcel, island), urgent(Parcel).

light(Thing) :- weight(Thing, Kilos), Kilos =< 20.
"""
SORT = """\
isort([], []).
isort([X|Xs], Sorted) :- isort(Xs, Rest), insert(X, Rest, Sorted).

insert(X, [Y|Ys], [Y|Zs]) :- X > Y, !, insert(X, Ys, Zs).
insert(X, Ys, [X|Ys]).
"""
COUNT = "count([], 0).\ncount([_|Tail], N) :- count(Tail, M), N is M + 1.\n"


@pytest.fixture(scope="module")
def post():
    holds = [
        name
        for n, name in enumerate(WEIGHTS)
        if (WEIGHTS[name] <= 20 and name not in FRAGILE) or (ZONES[name] == "island" and n % 7 < 3)
    ]
    with ilp.Background(program=FACTS) as background:
        yield ilp.Task("by_post/1", background, holds, [name for name in WEIGHTS if name not in holds])


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        ("=< 20", "=< 33"),
        ("=< 20", ">= 20"),
        ("=< 20", "> 20"),
        ("island", "city"),
        ("urgent(Parcel)", "fragile(Parcel)"),
        ("urgent(Parcel)", "urgnet(Parcel)"),
        ("weight(Thing, Kilos)", "weight(Kilos, Thing)"),
        ("\\+ fragile(Parcel)", "fragile(Parcel)"),
        ("weight(Thing, Kilos), Kilos =< 20", "Kilos =< 20, weight(Thing, Kilos)"),
        ("\\+ fragile(Parcel)", "\\+ fragile(Percel)"),
        (", urgent(Parcel)", ""),
        (", Kilos =< 20", ""),
        ("Kilos =< 20", "Kilos =< 20, urgent(Thing)"),
        ("by_post(Parcel) :- zone(Parcel, island), urgent(Parcel).\n", ""),
        ("\nlight(Thing)", "by_post(Parcel) :- zone(Parcel, city).\nlight(Thing)"),
    ],
)
def test_one_slip_takes_one_change(post, swipl, right, slip):
    slipped = POST.replace(right, slip)
    theory = ilp.learn(post, revise=slipped)
    assert swipl.answers("by_post(_)", FACTS, theory) == swipl.answers("by_post(_)", FACTS, POST)
    assert theory.is_exact
    [change] = theory.changes
    assert change.forced_by
    assert not change.spoils
    assert str(change.forced_by[0].goal) in "\n".join(theory.advice)
    assert "% the scales decide" in str(theory)
    assert len(set(slipped.splitlines()) - set(str(theory).splitlines())) <= 1


def test_only_the_goal_at_fault_is_written_anew(post):
    theory = ilp.learn(post, revise=POST.replace("=< 20", "=< 33"))
    assert str(theory) == POST
    [change] = theory.changes
    assert change.line == 7
    wrong = {name for name in WEIGHTS if 20 < WEIGHTS[name] <= 33 and name not in FRAGILE} - {
        n for (n,) in post.pos
    }
    assert {(each.goal.args[0], each.holds) for each in change.forced_by} == {(name, False) for name in wrong}


def test_rules_that_fit_come_back_as_they_are(post):
    theory = ilp.learn(post, revise=POST)
    assert (str(theory), theory.changes, theory.is_exact) == (POST, (), True)
    assert len(theory.query("distinct(P, by_post(P))")) == len(post.pos)


def test_two_slips_take_two_changes(post, swipl):
    theory = ilp.learn(post, revise=POST.replace("=< 20", "=< 12").replace("island", "country"))
    assert len(theory.changes) == 2
    assert swipl.answers("by_post(_)", FACTS, theory) == swipl.answers("by_post(_)", FACTS, POST)


@pytest.mark.parametrize(
    ("seed", "rules"), [(0, POST), (1, POST.replace("\\+ fragile", "fragile"))], ids=["", "slip"]
)
@pytest.mark.slow
def test_wrong_labels_are_not_chased(post, swipl, seed, rules):
    rng = random.Random(seed)
    noisy = post.with_examples(pos=rng.sample(list(post.neg), 2), neg=rng.sample(list(post.pos), 2))
    theory = ilp.learn(noisy, revise=rules)
    assert swipl.answers("by_post(_)", FACTS, theory) == swipl.answers("by_post(_)", FACTS, POST)
    assert not theory.is_exact


@pytest.mark.parametrize(
    ("right", "slip"),
    [("X > Y", "X < Y"), ("insert(X, Rest,", "insert(X, Xs,"), ("isort([], []).\n", ""), ("X > Y, ", "")],
)
def test_a_function_with_a_helper_and_a_cut(swipl, right, slip):
    lists = [list(each) for size in (2, 3) for each in permutations([4, 1, 7, 3], size)]
    task = ilp.Task("isort/2", ilp.Background(), [(each, sorted(each)) for each in lists])
    theory = ilp.learn(task, revise=SORT.replace(right, slip))
    assert len(theory.changes) == 1
    assert swipl.answers("isort([5,9,2,8,6],_)", theory) == {"isort([5,9,2,8,6],[2,5,6,8,9])"}


@pytest.mark.parametrize(("right", "slip"), [("M + 1", "M + 75"), ("M + 1", "M - 1"), ("[], 0", "[], 1")])
def test_arithmetic(right, slip):
    task = ilp.Task("count/2", ilp.Background(), [(["a"] * n, n) for n in (1, 2, 3, 5, 8)])
    theory = ilp.learn(task, revise=COUNT.replace(right, slip))
    assert theory.clauses == tuple(task.background.engine.parse(COUNT))


@pytest.mark.parametrize("rules", ["", "path(X,Y) :- path(X,Z), edge(Z,Y).\n"], ids=["missing", "looping"])
def test_a_recursion_over_a_cycle_is_tabled(swipl, rules):
    facts = "edge(1,2). edge(2,3). edge(3,1). edge(3,4). edge(4,5). edge(6,7). edge(7,8). edge(8,9).\n"
    pairs = [(a, b) for a in (1, 2, 3) for b in range(1, 6)] + [
        (4, 5),
        (6, 7),
        (6, 8),
        (6, 9),
        (7, 8),
        (7, 9),
        (8, 9),
    ]
    task = ilp.Task("path/2", ilp.Background(program=facts), pairs)
    theory = ilp.learn(task, revise="path(X,Y) :- edge(X,Y).\n" + rules)
    assert swipl.answers("path(_,_)", facts, theory) == {f"path({a},{b})" for a, b in pairs}


def test_directives_and_grammar_rules_stay(swipl):
    rules = ":- use_module(library(dcg/basics)).\nbig(L) :- phrase((whites, items(N)), L), N > 5.\n"
    rules += "items(0) --> [].\nitems(N) --> [_], items(M), { N is M + 1 }.\n"
    lists = [["a"] * n for n in range(12)]
    theory = ilp.learn(ilp.Task("big/1", ilp.Background(), lists[3:], lists[:3]), revise=rules)
    assert str(theory).splitlines()[::2] == rules.splitlines()[::2]
    assert [swipl.holds(goal, theory) for goal in ("big([a,b])", "big([a,b,c])")] == [False, True]


def test_a_decision_list_over_a_table(kb, cli, write):
    rules = write(
        "rules.pl",
        "decision(Loan,refuse) :- debt(Loan,Debt), Debt > 35, !.\n"
        "decision(Loan,grant) :- income(Loan,Income), Income > 40, !.\n"
        "decision(_,review).\n",
    )
    table, mended = kb / "loans/loans.csv", rules.with_name("mended.pl")
    done = cli("learn", table, "--target", "decision", "--revise", rules, "-o", mended)
    assert "Line 1: changed Debt > 35" in done.stderr
    assert ilp.test(mended, ilp.load(table, target="decision")).wrong == 0
    assert mended.read_text().splitlines()[1:] == rules.read_text().splitlines()[1:]
    assert "is an input" in cli("learn", table, "--target", "decision", "--revise", rules, "-o", rules).stderr


def test_a_learned_theory_is_revised_for_new_examples(kb):
    table = ilp.load(kb / "loans/loans.csv", target="decision")
    learned = ilp.learn(table)
    assert repr(ilp.learn(table, revise=learned)) == repr(learned)
    background = ilp.Background({"weight": list(WEIGHTS.items())})

    def task(most):
        sides = (
            [name for name, kilos in WEIGHTS.items() if (kilos <= most) is side] for side in (True, False)
        )
        return ilp.Task("light/1", background, *sides)

    revised = ilp.learn(task(27), revise=ilp.learn(task(12)))
    assert (len(revised.changes), revised.is_exact) == (1, True)
    assert "12" not in str(revised).partition(":- _ =")[0]


def test_a_standalone_revision_runs_alone_and_on_new_data(post, swipl):
    theory = ilp.learn(post, revise=POST.replace("island", "city"), standalone=True)
    assert swipl.answers("by_post(_)", theory) == swipl.answers("by_post(_)", FACTS, POST)
    others = ilp.Background(program="weight(q,1). zone(q,city). fragile(r). urgent(r).")
    assert theory.query("by_post(P)", others) == [{"P": "q"}]


def test_the_options_narrow_the_edits(post):
    theory = ilp.learn(post, revise=POST.replace(", urgent(Parcel)", ""), exclude="urgent", time_limit=2)
    assert "urgent" not in str(theory)


@pytest.mark.parametrize(
    ("rules", "keywords", "message"),
    [
        ("other(X) :- fragile(X).", {}, "no clause for by_post/1"),
        (POST, {"start": POST}, "does not go with --start"),
        (POST, {"learner": "golem"}, "cannot honour --revise"),
        (POST, {"oracle": bool}, "does not go with --revise"),
    ],
)
def test_refusals(post, rules, keywords, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.learn(post, revise=rules, **keywords)


def test_a_syntax_error_has_its_file_and_line(post, write):
    rules = write("rules.pl", POST.replace("Kilos =< 20", "Kilos =< "))
    with pytest.raises(ilp.InputError, match=r"rules\.pl:7"):
        ilp.learn(post, revise=rules)
