"""The target's own clauses in the background."""

import pytest

import ilp

LINKS = "".join(f"link({chain}{n},{chain}{n + 1}).\n" for chain in "abc" for n in range(4))
EXITS = "door(a4). door(b4).\n"
POS = [(f"{chain}{n}",) for chain in "ab" for n in range(4)]
NEG = [(f"c{n}",) for n in range(5)]


def task_with(own, pos=POS):
    return ilp.Task("safe/1", ilp.Background(program=LINKS + EXITS + own), pos, NEG)


@pytest.mark.parametrize("own", ["safe(X) :- door(X).", "safe(a4). safe(b4).", "safe(X) :- door(X), !."])
def test_they_are_kept_and_the_recursion_is_learned(swipl, own):
    theory = ilp.learn(task_with(own), exclude=["door"])
    longer = "link(z,a0). link(y,z).\n" + LINKS + EXITS
    assert swipl.holds("safe(y), safe(a4), \\+ safe(c0)", longer, theory)
    assert any(note.startswith("The rules keep") for note in theory.notes)


def test_a_recursion_from_scattered_examples(swipl):
    program = "size([],0).\nnext(X,Y) :- integer(X), Y is X+1.\n"
    pos = [(list(word), len(word)) for word in ("a", "ab", "cba", "ddef", "qw")]
    task = ilp.Task(
        "size/2", ilp.Background(program=program), pos, [(["a"], 2), (["a", "b"], 1), (list("abc"), 4)]
    )
    theory = ilp.learn(task)
    assert len(theory.clauses) == 2
    assert swipl.answers("size([1,2,3,4,5,6],_)", program.partition("\n")[2], theory) == {
        "size([1,2,3,4,5,6],6)"
    }


def test_they_are_not_repeated_when_a_theory_is_learned_on():
    task = task_with("safe(X) :- door(X).")
    first = ilp.learn(task)
    assert ilp.learn(task, start=first).clauses == first.clauses


@pytest.mark.parametrize(
    ("own", "notice"),
    [
        ("".join(f"safe({name}).\n" for (name,) in POS), None),
        ("".join(f"safe({name}).\n" for (name,) in POS) + "safe(a4).", "1 fact of safe/1 beyond"),
        ("".join(f"safe(x{n}).\n" for n in range(11)), "11 facts of safe/1 beyond"),
        ("safe(X) :- door(X).\nsafe(X) :- link(X,Y), safe(Y).", "prove every positive"),
        ("safe(X) :- pos(safe(X)).", "call the examples"),
    ],
)
def test_those_that_give_the_answers_away_are_not(own, notice):
    task = task_with(own)
    assert task.base.clauses == ()
    assert [notice in each for each in task.notices] == ([True] if notice else [])


def test_no_fold_keeps_a_held_out_positive():
    task = task_with("safe(a0). safe(b0).")
    assert task.replace(pos=POS[1:4]).base.clauses == ()


def test_a_converted_task_has_them_too(cli, write):
    examples = "".join(f"pos(safe({name})).\n" for (name,) in POS)
    done = cli(
        "convert", write("task.pl", f"{LINKS}{EXITS}{examples}safe(X) :- door(X).\n"), "--to", "prolog"
    )
    assert "safe(A) :- door(A)." in done.stdout


def test_a_learner_that_cannot_keep_them_refuses():
    with pytest.raises(ilp.InputError, match="id3 learner cannot keep the background's 1 clause"):
        ilp.learn(task_with("safe(X) :- door(X)."), "id3")
