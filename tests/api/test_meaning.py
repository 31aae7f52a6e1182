"""What a task means in the hard cases, from `ilp.learn` to a fresh swipl."""

import subprocess
import sys
from itertools import permutations

import pytest

import ilp
from ilp.learners import foil
from ilp.program.program import Program

pytestmark = pytest.mark.slow

PARENTS = [(f"p{child // 2}", f"p{child}") for child in range(2, 64)]
GRANDPARENTS = [(a, c) for a, b in PARENTS for other, c in PARENTS if b == other]
FACTS = "".join(f"parent({a},{b}).\n" for a, b in PARENTS)
ANSWERS = {f"grandparent({a},{b})" for a, b in GRANDPARENTS}


def learned(target="grandparent/2", pos=GRANDPARENTS, neg=None, program=FACTS, files=(), **keywords):
    with ilp.Background(program=program, files=files) as background:
        return ilp.learn(ilp.Task(target, background, pos, neg), **keywords)


def test_the_target_and_what_depends_on_it_are_not_background(swipl):
    program = FACTS + "grandparent(A,C) :- parent(A,B), parent(B,C).\ngrandchild(A,B) :- grandparent(B,A)."
    theory = learned(pos=None, program=program, standalone=True)
    assert [clause.calls for clause in theory.clauses] == [{("parent", 2)}]
    assert any("grandchild/2" in note for note in theory.notes)
    assert swipl.answers("grandparent(_,_)", theory) == ANSWERS
    assert swipl.holds("grandchild(p4,p1)", theory)


def test_the_world_is_closed_first():
    theory = learned()
    assert (theory.reading, theory.covered.neg) == ("closed world", 0)
    assert "Closed world" in theory.text


def test_a_sample_of_the_positives_is_read_as_positives_only(swipl):
    theory = learned(pos=GRANDPARENTS[::3])
    assert "Positives only" in theory.text
    assert "% covers 20 positives, 40 unlabelled tuples" in theory.text
    assert swipl.answers("grandparent(_,_)", FACTS, theory) == ANSWERS


def test_impure_background_is_run_as_prolog_runs_it(swipl):
    program = FACTS + "eldest(P,C) :- parent(P,C), !.\n" + "".join(f"tall(p{n}).\n" for n in range(0, 64, 3))
    pos = [f"p{n}" for n in range(1, 32) if 2 * n % 3 == 0]
    neg = [f"p{n}" for n in range(1, 32) if 2 * n % 3]
    theory = learned("proud/1", pos, neg, program, exclude=["parent"])
    proved = swipl(
        f"forall((member(X,[{','.join(pos + neg)}]), once(proud(X))), writeln(X))", program, theory
    )
    assert proved.split() == pos
    assert (theory.covered.pos, theory.covered.neg) == (len(pos), 0)


def test_a_limit_is_not_false_under_a_negation():
    program = "odd(X) :- X mod 2 =:= 1, !.\nodd(X) :- odd(X)."
    with pytest.warns(UserWarning, match="odd/1 loops"):
        theory = learned("even/1", range(0, 12, 2), range(1, 12, 2), program)
    assert not any(("odd", 1) in clause.calls for clause in theory.clauses)


def test_a_target_called_sort_is_learned(swipl):
    theory = learned("sort/2")
    assert swipl.answers("sort(_,_)", FACTS, theory) == {
        goal.replace("grandparent", "sort") for goal in ANSWERS
    }


def test_odd_atoms_survive_and_two_tasks_stay_apart(swipl):
    names = ["Ann Lee", "O'Hara", "Zoë", "007"]
    pairs = list(permutations(names, 2))
    with ilp.Background({"likes": pairs[:5]}) as first, ilp.Background({"likes": pairs[5:]}) as second:
        tasks = [
            ilp.Task("t/2", first, [(b, a) for a, b in pairs[:5]]),
            ilp.Task("t/2", second, pairs[5:]),
        ]
        one, other = (ilp.learn(task, standalone=True) for task in tasks)
    assert (one.covered.pos, one.covered.neg, other.covered.pos, other.covered.neg) == (5, 0, 7, 0)
    assert swipl.holds("t('O''Hara','Ann Lee'), t('Zoë','Ann Lee'), t('007','Ann Lee'), \\+ t(7,_)", one)
    assert not swipl.holds("t('O''Hara','Ann Lee')", other)


def test_the_time_limit_gives_the_best_so_far_and_says_so(monkeypatch):
    def slow(task, options, run):
        run.deadline = 0
        return Program.of(
            task.target, tuple(task.background.engine.parse("grandparent(A,_) :- parent(A,B), parent(B,_)."))
        )

    monkeypatch.setattr(foil, "learn", slow)
    theory = learned()
    assert theory.covered.pos == len(GRANDPARENTS)
    assert "time limit" in theory.text
    assert any("time limit" in note for note in theory.notes)


def test_rules_to_start_from_are_kept():
    theory = learned(pos=[*GRANDPARENTS, ("p9", "p9")], start="grandparent(p9,p9).")
    assert (len(theory.clauses), theory.covered.pos, theory.covered.neg) == (2, 61, 0)
    assert "grandparent(p9,p9)." in theory.text


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"max_bodi": 3}, "did you mean max_body"),
        ({"max_body": "3"}, "whole number"),
        ({"learner": "c45"}, "foil"),
    ],
)
def test_a_wrong_keyword_is_refused(keywords, message):
    with ilp.Background({"parent": PARENTS}) as background, pytest.raises(ilp.InputError, match=message):
        ilp.learn(ilp.Task("grandparent/2", background, GRANDPARENTS), **keywords)


def test_importing_loads_nothing_heavy(root):
    code = "import sys, ilp, ilp.cli.learn; print({'numpy', 'pyswip', 'subprocess'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True) == "set()\n"
