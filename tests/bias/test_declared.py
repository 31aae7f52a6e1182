"""A complete Aleph or Popper bias is the language, and the rest of it is honoured or named."""

import pytest

import ilp
from ilp.logic.printer import format_clause
from ilp.task.declarations import format_language
from ilp.task.inference import infer_language

pytestmark = pytest.mark.slow


def unary(name, things):
    return "".join(f"{name}({thing}).\n" for thing in things)


def examples(pos, neg=()):
    return unary("pos", pos) + unary("neg", neg)


@pytest.fixture
def load(tmp_path):
    def load(program, bias=None, **keywords):
        (tmp_path / "bk.pl").write_text(program)
        if bias:
            (tmp_path / "bias.pl").write_text(bias)
        return ilp.load(tmp_path, **keywords)

    return load


def rules(task, **options):
    with task.background:
        theory = ilp.learn(task, **options)
    return sorted(format_clause(clause.bare()) for clause in theory.clauses), " ".join(theory.notes)


GOOD = examples(["good(a)", "good(b)", "good(c)"], ["good(d)", "good(e)", "good(f)"])
HEAD = ":- modeh(1,good(+t)).\n"
LEAKY = (
    HEAD
    + ":- modeb(1,leak(+t)). :- modeb(1,red(+t)). :- modeb(1,big(+t)).\n"
    + "".join(f":- determination(good/1,{name}/1).\n" for name in ("leak", "red", "big"))
    + unary("leak", "abc")
    + unary("red", "abcd")
    + unary("big", "abce")
    + "inside(L,(A,B)) :- !, ( inside(L,A) ; inside(L,B) ).\ninside(L,L).\n"
    + GOOD
)


@pytest.mark.parametrize("options", [{}, {"search": "greedy"}], ids=str)
@pytest.mark.parametrize(
    "refusal",
    ["prune((_:-Body)) :- inside(leak(_),Body).", "false :- hypothesis(_,Body,_), inside(leak(_),Body)."],
)
def test_prune_and_constraints_refuse_clauses(load, refusal, options):
    assert rules(load(LEAKY + refusal), **options)[0] == ["good(A) :- big(A), red(A)."]


def test_a_constraint_may_call_the_target(load):
    program = LEAKY + "leak(z). big(z). leak(y). red(y).\naleph_false :- good(y).\naleph_false :- good(z).\n"
    assert rules(load(program))[0] == ["good(A) :- big(A), red(A)."]


def test_negation_needs_a_mode(load):
    program = unary("red", "def") + GOOD + HEAD
    assert rules(load(program + ":- modeb(1,red(+t)).\n"))[0] == []
    negated = program + ":- modeb(1,not(red(+t))). :- determination(good/1,(not)/1).\n"
    assert rules(load(negated)) == (["good(A) :- \\+ red(A)."], "")
    assert rules(load(negated), negation=False)[0] == []


@pytest.mark.parametrize(("recall", "found"), [(1, []), (2, ["good(A) :- has(A,B), red(B)."])])
def test_recall_bounds_the_answers_that_a_clause_may_rest_on(load, recall, found):
    parts = "".join(f"has({thing},{thing}{n}).\n" for thing in "abcdef" for n in (1, 2))
    modes = HEAD + f":- modeb({recall},has(+t,-p)). :- modeb(1,red(+p)).\n"
    learned, notes = rules(load(modes + parts + unary("red", ["a2", "b2", "c2"]) + GOOD))
    assert (learned, "recall" in notes) == (found, not found)


PARCELS = unary("bulky", "abcd") + unary("light", "efgh") + unary("bulky", "y") + unary("light", "z")
SENT = [f"send({thing},van)" for thing in "abcd"] + [f"send({thing},bike)" for thing in "efgh"]
MISSENT = [f"send({thing},bike)" for thing in "abcd"] + [f"send({thing},van)" for thing in "efgh"]


@pytest.mark.parametrize("neg", [MISSENT, ()], ids=["negatives", "positives only"])
@pytest.mark.parametrize("place", ["#way", "-way"])
def test_a_class_in_the_head(load, place, neg):
    modes = f":- modeh(1,send(+parcel,{place})). :- modeb(1,bulky(+parcel)). :- modeb(1,light(+parcel)).\n"
    learned, _ = rules(load(modes + PARCELS + examples(SENT, neg)))
    assert learned == ["send(A,bike) :- light(A).", "send(A,van) :- bulky(A)."]


def test_a_classification_tree_may_deny_its_tests(load):
    modes = ":- set(tree_type,classification). :- set(dependent,2).\n"
    modes += ":- modeh(1,send(+parcel,-way)). :- modeb(1,bulky(+parcel)). :- determination(send/2,bulky/1).\n"
    learned, _ = rules(load(modes + PARCELS + examples(SENT)))
    assert learned == ["send(A,bike) :- \\+ bulky(A).", "send(A,van) :- bulky(A)."]


LISTS = ["[r]", "[g]", "[r,g]", "[g,b]", "[b,r,g]", "[g,g,r]", "[b,b]", "[r,b,g,b]"]
HOLDS = examples(
    [f"holds({items},{item})" for items in LISTS for item in "rgb" if item in items],
    [f"holds({items},{item})" for items in LISTS for item in "rgb" if item not in items],
)
MEMBER = ["holds([A|_],A).", "holds([_|A],B) :- holds(A,B)."]


def test_terms_inside_a_body_mode(load):
    task = load(":- mode(*,holds(+bag,+item)). :- modeb(1,(+bag = [-item|-bag])).\n" + HOLDS)
    printed = format_language(infer_language(task))
    assert rules(task)[0] == rules(load(printed + HOLDS))[0] == MEMBER


def test_terms_inside_the_head_mode(load):
    firsts = [f"first({items},{items[1]})" for items in LISTS]
    program = ":- modeh(1,first([+item|+bag],+item)).\n" + examples(
        firsts, ["first([r,g],g)", "first([g],b)"]
    )
    assert rules(load(program))[0] == ["first([A|_],A)."]


def test_a_declared_output_is_computed(load):
    program = "add(X,Y,Z) :- integer(X), integer(Y), Z is X+Y.\n"
    program += examples(["sum(10,3,1,14)", "sum(20,6,2,28)", "sum(7,4,5,16)"], ["sum(20,6,2,11)"])
    bias = "head_pred(sum,4). body_pred(add,3). direction(sum,(in,in,in,out)). direction(add,(in,in,out))."
    assert rules(load(program, bias))[0] == ["sum(A,B,C,D) :- add(A,B,E), add(C,E,D)."]


def test_popper_offers_no_constant_and_negation_only_on_request(load):
    program = "colour(a,red). colour(b,red). colour(c,red). colour(d,blue). colour(e,blue). colour(f,blue).\n"
    program += unary("broken", "def") + GOOD
    bias = "head_pred(good,1). body_pred(colour,2). body_pred(broken,1).\n"
    assert rules(load(program, bias))[0] == []
    assert rules(load(program, bias + "enable_negation.\n"))[0] == ["good(A) :- \\+ broken(A)."]


def test_the_target_as_a_body_pred_asks_for_recursion(load):
    program = "head([H|_],H).\ntail([_|T],T).\n" + HOLDS
    bias = "head_pred(holds,2). body_pred(holds,2). body_pred(head,2). body_pred(tail,2).\n"
    assert rules(load(program, bias))[0] == [
        "holds(A,B) :- head(A,B).",
        "holds(A,B) :- tail(A,C), holds(C,B).",
    ]


def test_the_rest_of_a_popper_bias_is_named(load):
    bias = "head_pred(good,1). body_pred(P,1) :- test(P). test(red). test(big). "
    bias += "max_clauses(1). allow_singletons.\n"
    learned, notes = rules(load(unary("red", "ab") + unary("big", "bc") + GOOD, bias))
    assert len(learned) == 2
    assert "allow_singletons" in notes and "max_clauses" in notes and "test" not in notes


def test_examples_of_another_predicate_than_the_head_pred_are_refused(load):
    with pytest.raises(ilp.InputError, match="head_pred is other/1, but the examples are of good/1"):
        load(unary("red", "abc") + GOOD, "head_pred(other,1). body_pred(red,1).")


def test_grounding_keeps_to_the_time_limit(load):
    bias = "head_pred(good,1). body_pred(red,1). n(1..2000). triple(A,B,C) :- n(A), n(B), n(C)."
    with pytest.raises(ilp.InputError, match="grounding took over 1 seconds"):
        load(unary("red", "abc") + GOOD, bias, time_limit=1)
