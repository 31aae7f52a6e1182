"""Functions and nested conditions, judged by running the emitted rules on unseen inputs."""

import random

import pytest

import ilp


def digits(rng, least=3):
    return [rng.randrange(10) for _ in range(rng.randint(least, 9))]


def learned(write, text, **keywords):
    task = ilp.load(write("task.pl", text))
    with task.background:
        return ilp.learn(task, **keywords)


@pytest.mark.parametrize(
    "function",
    [
        lambda items: [7, *items[::-1]],
        lambda items: items[::2],
        lambda items: [each for item in items for each in (item, item)],
    ],
    ids=["stages", "places", "copies"],
)
def test_a_list_function_gives_the_one_right_output_for_new_lists(function, write, swipl):
    rng = random.Random(1)
    lists = [digits(rng) for _ in range(16)]
    theory = learned(write, "".join(f"pos(f({each},{function(each)})).\n" for each in lists[:11]))
    assert "They compute argument 2, as in f(+,-)." in str(theory)
    goals = (f"findall(X,f({each},X),[{function(each)}])" for each in (*lists[11:], list(range(15))))
    assert swipl.holds(",".join(goals), str(theory))


def test_a_mode_sets_the_direction(write, swipl):
    pairs = [([1, 2, 3], [3, 2, 1, 0]), ([5, 8], [8, 5, 0]), ([4, 9, 6, 7], [7, 6, 9, 4, 0]), ([2], [2, 0])]
    theory = learned(write, "".join(f"pos(f({a},{b})).\n" for a, b in pairs), mode="f(-,+)")
    assert theory.outputs == (0,) and theory.is_exact
    assert swipl.holds("findall(X,f(X,[1,5,3,8,9,0]),[[9,8,3,5,1]])", str(theory))


@pytest.mark.parametrize("mode", ["g(+,-)", "f(+)", "f(+,?)", "f"])
def test_a_mode_that_does_not_suit_the_target_is_refused(mode, write):
    with pytest.raises(ilp.InputError, match=r"as in f\(\+,-\)"):
        learned(write, "pos(f(a,b)).\nlink(a,b).\n", mode=mode)


def test_lists_may_be_facts_of_place_and_value(write, swipl):
    rng = random.Random(2)
    lists = [digits(rng) for _ in range(8)]
    facts = [f"in(l{n},{p},{v})." for n, each in enumerate(lists) for p, v in enumerate(each, 1)]
    facts += [f"pos(f(l{n},{p},{v}))." for n, each in enumerate(lists) for p, v in enumerate(sorted(each), 1)]
    new = "in(new,1,40). in(new,2,15). in(new,3,22)."
    assert swipl.holds("findall(P-V,f(new,P,V),[1-15,2-22,3-40])", new, str(learned(write, "\n".join(facts))))


def test_an_evaluator_has_a_clause_for_each_constructor(write, swipl):
    rng = random.Random(3)

    def drawn(depth):
        if not depth or rng.random() < 0.3:
            return f"num({(number := rng.randrange(10))})", number
        (left, one), (right, other) = drawn(depth - 1), drawn(depth - 1)
        return rng.choice([(f"add({left},{right})", one + other), (f"mul({left},{right})", one * other)])

    theory = learned(write, "".join("pos(eval({},{})).\n".format(*drawn(3)) for _ in range(30)))
    assert swipl.holds("findall(X,eval(mul(add(num(20),num(1)),num(11)),X),[231])", str(theory))


@pytest.mark.slow
@pytest.mark.parametrize("quote", ["'", '"'], ids=["atoms", "strings"])
def test_texts_are_taken_apart_with_no_background(quote, write, swipl):
    dates = ["1/12/1990", "23/4/2001", "7/7/1985", "30/10/2020", "15/1/1972"]
    pairs = ((each, "{2}-{1}".format(*each.split("/"))) for each in dates)
    theory = learned(write, "".join(f"pos(f({quote}{a}{quote},{quote}{b}{quote})).\n" for a, b in pairs))
    assert swipl.holds("findall(X,f('9/11/476',X),['476-11'])".replace("'", quote), str(theory))


@pytest.mark.slow
@pytest.mark.parametrize("beside", ["", "[1,2],"], ids=["alone", "beside a list"])
@pytest.mark.long
def test_names_that_tables_list_are_not_spelled(beside, write):
    names = [(f"{kind}_{n}", kind) for kind in ("good", "bad") for n in range(6)]
    facts = [f"size({name},{n % 3}). pos(f({name},{beside}{kind}))." for n, (name, kind) in enumerate(names)]
    assert "_chars" not in str(learned(write, "\n".join(facts)))


@pytest.mark.slow
def test_the_last_argument_is_computed_though_the_inverse_is_shorter(write, swipl):
    words = ["red fox", "old oak tree", "sea", "deep blue lake", "high hill", "a b c"]
    theory = learned(write, "".join(f"pos(f('{each}','{each.title()}')).\n" for each in words))
    assert swipl.holds("findall(X,f('one two three four',X),['One Two Three Four'])", str(theory))


def test_a_constant_function_gives_its_output(write, swipl):
    rng = random.Random(4)
    lists = [digits(rng) for _ in range(8)]
    text = "".join(f"pos(f({each},[9,3,4,0])). neg(f({each},[3,4,0])).\n" for each in lists)
    assert swipl.holds("findall(X,f([5],X),[[9,3,4,0]])", str(learned(write, text)))


def test_lists_of_one_item_as_facts_with_numbers_for_names(write, swipl):
    rng = random.Random(5)
    lists = [rng.sample(range(20, 90), rng.randint(3, 6)) for _ in range(9)]
    facts = [f"in({n},{p},{v})." for n, each in enumerate(lists) for p, v in enumerate(each, 1)]
    facts += [f"pos(f({n},1,{max(each) - min(each)}))." for n, each in enumerate(lists)]
    new = "in(50,1,40). in(50,2,15). in(50,3,22)."
    assert swipl.holds("findall(P-V,f(50,P,V),[1-25])", new, str(learned(write, "\n".join(facts))))


@pytest.mark.slow
def test_a_test_on_terms_may_hold_if_either_part_does(write, swipl):
    rng = random.Random(6)

    def drawn(depth, true):
        if not depth or rng.random() < 0.3:
            return f"v({(name := rng.choice('pqrs'))})", name in true
        (left, one), (right, other) = drawn(depth - 1, true), drawn(depth - 1, true)
        return rng.choice([(f"and({left},{right})", one and other), (f"or({left},{right})", one or other)])

    lines = {"true_in(Model,Name) :- memberchk(Name,Model).": None}
    for true in (rng.sample("pqrs", rng.randint(1, 3)) for _ in range(80)):
        formula, holds = drawn(2, true)
        lines[f"{'pos' if holds else 'neg'}(sat([{','.join(true)}],{formula}))."] = None
    theory = learned(write, "\n".join(lines))
    formula = "and(or(v(a),or(v(b),v(c))),or(and(v(a),v(b)),v(d)))"
    assert swipl.holds(f"sat([c,d],{formula}), \\+ sat([a,c],{formula})", next(iter(lines)), str(theory))
