"""Invented predicates, formulas and grammars: when they appear, and how they are shown."""

import random
import shutil

import pytest

import ilp
from ilp.report.summary import summary_lines

pytestmark = pytest.mark.slow


@pytest.fixture
def legs(kb):
    return ilp.load(kb / "invention/two_legs.pl")


def test_an_invention_is_named_and_explained_everywhere(legs):
    theory = ilp.learn(legs)
    assert "% invented: ferry or rail\ntwo_legs_ferry_or_rail(A," in str(theory) and not theory.notes
    assert "invented two_legs_ferry_or_rail/2 (ferry or rail)." in next(summary_lines(legs, theory))
    assert "two_legs_ferry_or_rail(ash,bay)" in str(ilp.explain(theory, legs, "two_legs(ash,cove)"))
    assert "Invented: ferry or rail" in ilp.html_report(theory, legs)


def test_invention_can_be_turned_off(legs):
    theory = ilp.learn(legs, invention=False)
    assert theory.is_exact and list(theory.calls) == [theory.target]


def test_a_name_that_the_background_has_is_avoided(kb, tmp_path, swipl):
    (other := tmp_path / "other.pl").write_text("two_legs_ferry_or_rail(moon,mars).\n")
    theory = ilp.learn(ilp.load(kb / "invention/two_legs.pl", other), standalone=True)
    assert theory.is_exact and swipl.answers("two_legs_ferry_or_rail(_,_)", theory) == {
        "two_legs_ferry_or_rail(moon,mars)"
    }


def test_a_union_that_is_used_once_is_not_worth_inventing():
    rail, ferry = [("a", "b"), ("b", "c"), ("d", "e")], [("c", "d"), ("e", "f"), ("f", "a")]
    theory = ilp.learn(ilp.Task("leg/2", ilp.Background({"rail": rail, "ferry": ferry}), rail + ferry))
    assert theory.is_exact and not theory.invented


@pytest.mark.parametrize("asked", [True, False])
def test_poppers_bias_must_ask_for_invention(kb, tmp_path, asked):
    pytest.importorskip("clingo")
    bias = "head_pred(two_legs,2). body_pred(rail,2). body_pred(ferry,2).\n" + "enable_pi.\n" * asked
    (tmp_path / "bias.pl").write_text(bias)
    theory = ilp.learn(ilp.load(kb / "invention/two_legs.pl", tmp_path / "bias.pl"))
    assert bool(theory.invented) == asked


def test_a_closure_ends_on_other_cycles(kb, swipl):
    theory = ilp.learn(ilp.load(kb / "invention/deadlock.pl"))
    found = swipl.answers("deadlock(_,_)", "waits(x,y). waits(y,x). waits(y,z).", theory)
    assert found == {"deadlock(x,x)", "deadlock(x,y)", "deadlock(y,x)", "deadlock(y,y)"}


def test_a_formula_allows_for_the_rounding_of_its_examples(swipl):
    rng = random.Random(0)
    pairs = [
        (radius, round(3.1416 * radius**2, 2)) for radius in (round(rng.uniform(1, 20), 1) for _ in range(12))
    ]
    theory = ilp.learn(ilp.Task("area/2", ilp.Background(), pairs))
    assert swipl.holds("area(10,314.16), \\+ area(10,314.5), area(2,A), abs(A - 12.566) < 0.001", theory)


@pytest.mark.long
def test_numbers_that_follow_no_formula_get_none():
    rng = random.Random(1)
    pairs = [(n, rng.randrange(1000)) for n in range(12)]
    assert ("is", 2) not in ilp.learn(ilp.Task("f/2", ilp.Background(), pairs)).needs


def test_alephs_lazy_predicates_work_out_their_constants(tmp_path):
    (tmp_path / "t.pl").write_text(
        ":- modeh(1,tall(+cm)). :- modeb(1,above(+cm,#cm)). :- lazy_evaluate(above/2).\n"
        "above([_,Negatives],Bar) :- !, max_list(Negatives,Most), Bar is Most + 1.\n"
        "above(X,Bar) :- number(Bar), X >= Bar.\n"
        "pos(tall(190)). pos(tall(185)). pos(tall(201)). neg(tall(150)). neg(tall(172)).\n"
    )
    assert str(ilp.learn(ilp.load(tmp_path / "t.pl")).clauses[0].bare()) == "tall(A) :- above(A,173)."


def test_a_grammar_takes_the_narrowest_words_that_fit(swipl):
    words = {
        "pet": "cat dog hen goat pony",
        "tool": "saw axe file plane adze",
        "feed": "feed stroke walk wash",
        "use": "lift grind oil lend",
    }
    program = "".join(f"{kind} --> [{word}].\n" for kind, own in words.items() for word in own.split())
    program += "noun --> pet ; tool.\nverb --> feed ; use.\nthe --> [the].\n"
    pos = [
        ([v, "the", n], [])
        for verbs, nouns in (("feed", "pet"), ("use", "tool"))
        for v in words[verbs].split()
        for n in words[nouns].split()
    ]
    theory = ilp.learn(ilp.Task("order/2", ilp.Background(program=program), pos[1:]), standalone=True)
    assert swipl.holds("order([feed,the,cat],[]), \\+ order([feed,the,saw],[])", theory)


def test_souffles_declarations_keep_numbered_symbols_apart_from_numbers(tmp_path):
    (tmp_path / "age.facts").write_text("1\t30\n2\t41\n")
    (tmp_path / "old.expected").write_text("2\n")
    (tmp_path / "p.dl").write_text(
        ".type Years <: number\n.decl age(who: symbol, n: Years)\n.decl old(who: symbol)\n"
    )
    task = ilp.load(tmp_path)
    assert task.is_closed and list(task.pos) == [("2",)] and "age('1',30)." in task.background.source()


def test_a_ragged_line_of_facts_is_named(kb, tmp_path):
    folder = shutil.copytree(kb / "datalog/points_to", tmp_path / "task")
    (folder / "copy.facts").write_text("a\tb\nc d\n")
    with pytest.raises(ilp.InputError, match=r"copy\.facts:2.*1 field"):
        ilp.load(folder)


def test_a_constant_is_found_deep_in_long_lists(swipl):
    rng = random.Random(0)
    pos, neg = [], []
    for _ in range(8):
        items = rng.sample(range(100, 10**6), 400)
        items[place := rng.randrange(300, 398)] = 7
        pos.append((items, items[place + 1]))
        neg += [(items, items[rng.randrange(300)]), (items, items[place + 2])]
    theory = ilp.learn(ilp.Task("after/2", ilp.Background(), pos, neg))
    assert swipl.answers("after([5000,7,3000,4000],_)", theory) == {"after([5000,7,3000,4000],3000)"}


def test_a_facts_file_of_prolog_is_still_prolog(kb, tmp_path):
    family = shutil.copy(kb / "family/family.pl", tmp_path / "family.facts")
    assert ilp.learn(ilp.load(family, kb / "family/sister.pl")).is_exact


@pytest.mark.parametrize("stride", [1, 2])
def test_listed_negatives_do_not_stop_invention(legs, stride):
    towns = sorted({town for pair in legs.pos for town in pair})
    others = [(a, b) for a in towns for b in towns if (a, b) not in list(legs.pos)]
    assert ilp.learn(ilp.Task("two_legs/2", legs.background, list(legs.pos), others[::stride])).invented


def test_an_invented_converse_combines_with_constants(write, swipl):
    lamps = [(2, 2, "red"), (4, 1, "red"), (3, 5, "red"), (5, 4, "red"), (1, 3, "blue"), (4, 4, "blue")]
    facts = [f"next({n},{n + 1})." for n in range(6)] + [
        f"lamp(g{n},{x},{y},{c})." for n, (x, y, c) in enumerate(lamps)
    ]
    examples = [
        f"{'pos' if abs(u - x) == abs(v - y) == 1 and colour == 'red' else 'neg'}(lit(g{n},{u},{v}))."
        for n, (x, y, colour) in enumerate(lamps)
        for u in range(7)
        for v in range(7)
    ]
    task = ilp.load(write("task.pl", "\n".join(facts + examples)))
    with task.background:
        rules = str(ilp.learn(task))
    background = "\n".join([*facts, "lamp(new,5,1,red). lamp(other,3,3,blue)."])
    assert swipl.holds("setof(X-Y,lit(new,X,Y),[4-0,4-2,6-0,6-2]), \\+ lit(other,2,2)", background, rules)
