"""Functions and nested conditions, judged by running the emitted rules on unseen inputs."""

import random

import pytest

import ilp
from ilp.logic.printer import format_term
from ilp.search.synthesis.schemes import AN_ITEM, ANY_LIST, ANYTHING, LISTS, NUMBERS, SCHEMES


def digits(rng, least=3):
    return [rng.randrange(10) for _ in range(rng.randint(least, 9))]


def learned(write, text, **keywords):
    task = ilp.load(write("task.pl", text))
    with task.background:
        return ilp.learn(task, **keywords)


def test_each_scheme_computes_in_prolog_what_it_does_in_python(swipl):
    rng = random.Random(0)

    def drawn(sort):
        if sort in (ANY_LIST, NUMBERS):
            return tuple(rng.randrange(4) for _ in range(rng.randrange(5)))
        if sort == LISTS:
            return tuple(drawn(NUMBERS) for _ in range(rng.randrange(4)))
        return rng.randrange(4 if sort in (AN_ITEM, ANYTHING) else 6)

    program, checks = [], []
    for scheme in SCHEMES:
        program.append(scheme.text.replace("h(", f"h_{scheme.name}(").replace("g(", f"g_{scheme.name}("))
        for args in ([drawn(sort) for sort in scheme.takes] for _ in range(25)):
            value, given = scheme.value(*args), ",".join(map(format_term, args))
            answers = format_term(() if value is None else (value,))
            checks.append(f"check(h_{scheme.name}({given},X),X,{answers}).")
    wrong = "wrong(G) :- check(G,X,Right), findall(X,G,Found), Found \\== Right."
    assert swipl.answers("wrong(_)", "\n".join([*program, *checks, wrong])) == set()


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
