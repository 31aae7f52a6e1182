"""A `--standalone` file holds all of its background, and lends none of its facts to new data."""

import pytest

import ilp

EXAMPLES = [("bob", "ann"), ("cat", "ann"), ("dan", "bob")]
OLD = "mother(ann,bob). mother(ann,cat). father(bob,dan).\n"
PARENT = "parent(X,Y) :- mother(X,Y).\nparent(X,Y) :- father(X,Y).\n"


def standalone(program):
    with ilp.Background(program=program) as background:
        return str(ilp.learn(ilp.Task("child/2", background, EXAMPLES), standalone=True, use=["parent"]))


def predicted(rules, program):
    with ilp.Background(program=program) as background:
        return {found.fact.args for found in ilp.predict(rules, background)}


@pytest.mark.parametrize(
    "helpers", [PARENT, ":- table parent/2.\n" + PARENT + "parent(X,Y) :- parent(X,Y).\n"]
)
def test_its_rules_run_on_the_new_facts(helpers):
    rules = standalone(OLD + helpers)
    assert predicted(rules, "mother(sue,tom). father(tom,vic).") == {("tom", "sue"), ("vic", "tom")}


@pytest.mark.parametrize("new", ["mother(sue,tom).", "mum(sue,tom)."])
def test_facts_that_the_new_data_lacks_are_not_filled_in(new):
    with pytest.raises(ilp.InputError, match=r"father/2.* no input defines"):
        predicted(standalone(OLD + PARENT), new)


@pytest.mark.parametrize(
    "store",
    [
        ":- forall(member(P,{}), recordz(k,P)).\nparent(X,Y) :- recorded(k,X-Y).",
        "init :- nb_setval(k,{}).\n:- initialization(init).\nparent(X,Y) :- nb_getval(k,L), member(X-Y,L).",
        ":- flag(k,_,1).\nparent(X,Y) :- get_flag(k,1), member(X-Y,{}).",
    ],
)
def test_it_holds_what_directives_stored(swipl, store):
    rules = standalone(store.format("[ann-bob,ann-cat,bob-dan]"))
    assert swipl.answers("child(_,_)", rules) == {f"child({child},{parent})" for child, parent in EXAMPLES}


def test_what_cannot_be_written_is_refused():
    with pytest.raises(ilp.InputError, match="stores under kids cannot be written"):
        standalone(OLD + PARENT + ":- trie_new(T), nb_setval(kids,T).")
