"""Slips of the pen are named, and what only looks like one is left in peace."""

import pytest

import ilp
from ilp.report.summary import summary_lines

pytestmark = pytest.mark.slow

PARENTS = [("ann", "bob"), ("ann", "cat"), ("bob", "laura"), ("bob", "eve"), ("cat", 7), ("laura", "8")]
CHILDREN = [(child, parent) for parent, child in PARENTS]
TEXT = "parent(ann,bob).\npos(child(bob,ann)).\n"


def notices(tmp_path, line):
    (tmp_path / "task.pl").write_text(f"{TEXT}{line}\n")
    task = ilp.load(tmp_path / "task.pl")
    with task.background:
        return task.notices


@pytest.mark.parametrize("fact", ["parent(Carl,bob).", "male(Carl). male(Dan).", "age(Carl,_,3)."])
def test_a_capitalised_name_in_a_fact_is_named_once(tmp_path, fact):
    [notice] = notices(tmp_path, fact)
    assert "task.pl:3: Carl is a variable" in notice
    assert notice.endswith("write 'Carl'")


@pytest.mark.parametrize(
    "clause",
    [
        "same(Term,Term).",
        "any(X,_Other,_).",
        "first([Head|Tail],Head).",
        "done([],Rest).",
        "male('Carl').",
        "likes(Anyone,X) :- parent(X,_).",
        "pos(ann,1,2). position(bob,3). net(parent(ann,bob)).",
    ],
)
def test_ordinary_prolog_gets_no_notice(tmp_path, clause):
    assert not notices(tmp_path, clause)


@pytest.mark.parametrize(
    ("fact", "sign"),
    [
        ("negative(child(ann,bob)).", "neg"),
        ("neq(child(ann,bob)).", "neg"),
        ("pos(child,bob,ann).", "pos"),
        ("pos(child(bob,ann),1).", "pos"),
    ],
)
def test_an_example_in_the_wrong_form_is_named(tmp_path, fact, sign):
    [notice] = notices(tmp_path, fact)
    assert f"an example is written {sign}(child(...))" in notice


def test_halt_as_a_fact_is_refused(tmp_path):
    with pytest.raises(ilp.InputError, match=r"task\.pl:3: halt"):
        notices(tmp_path, "halt.")


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        ("luara", "laura"),
        ("Laura", "laura"),
        ("eve ", "eve"),
        ("7", "7"),
        (8, "'8'"),
        ("zed", None),
        (9, None),
    ],
)
def test_a_misspelt_value_in_an_example_gets_a_suggestion(value, meant):
    with ilp.Background({"parent": PARENTS}) as background:
        theory = ilp.learn(ilp.Task("child/2", background, [*CHILDREN, (value, "bob")]), max_clauses=1)
    suggested = [note.partition("did you mean ")[2] for note in theory.notes if "did you mean" in note]
    assert suggested == ([f"{meant}?"] if meant else [])


@pytest.mark.parametrize(
    "arguments", [{"facts": "p(a)."}, {"facts": ["a.pl"]}, {"facts": ""}, {"program": ["p(a)."]}]
)
def test_a_background_in_the_wrong_argument_is_an_input_error(arguments):
    with pytest.raises(ilp.InputError, match="files="):
        ilp.Background(**arguments)


@pytest.mark.parametrize("stray", ["unknown", "50", "?", 7])
def test_a_word_among_numbers_leaves_them_their_thresholds(stray, swipl):
    ages = {f"p{number}": 3 * number for number in range(20)}
    old = [name for name, age in ages.items() if age > 30]
    with ilp.Background({"age": [*ages.items(), ("odd", stray)]}) as background:
        theory = ilp.learn(ilp.Task("old/1", background, old, ages.keys() - set(old)), standalone=True)
    assert swipl.answers("old(_)", theory) == {f"old({name})" for name in old}


def test_an_unknown_procedure_is_named_without_our_module():
    with ilp.Background({"parent": PARENTS}) as background:
        told = str(ilp.explain("child(X,Y) :- G =.. [parnt,Y,X], G.", background, "child(bob,ann)"))
    assert "Unknown procedure: parnt/2" in told


def test_a_search_that_was_cut_short_does_not_blame_the_background():
    with ilp.Background({"parent": PARENTS}) as background:
        task = ilp.Task("child/2", background, CHILDREN)
        lines = list(summary_lines(task, ilp.learn(task, time_limit=1e-9)))
    assert lines[0] == "Nothing was learned for child/2." and len(lines) == 3
    assert lines[2].startswith("Next step: The search reached its time limit before it found a rule.")
