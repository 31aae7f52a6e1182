"""A theory names the others that fit as well, and says nothing where nothing is in doubt."""

import pickle

import pytest

import ilp
from ilp.learners import foil


def admissions(unlabelled=10):
    """A badge and training each fit every example. Some people who are no example have only one of them."""
    badge, trained = ([f"p{n}" for n in (*range(30), *range(s, s + unlabelled))] for s in (60, 80))
    facts = "".join([*(f"badge({each}).\n" for each in badge), *(f"trained({each}).\n" for each in trained)])
    people = [f"p{n}" for n in range(60)]
    return facts, ilp.Task("admit/1", ilp.Background(program=facts), people[:30], people[30:])


def test_a_rival_fits_every_example_and_its_example_tells_the_two_apart(swipl):
    facts, task = admissions()
    theory = ilp.learn(task)
    [rival] = theory.rivals
    assert {str(each) for program in (theory, rival) for each in program.needs} == {"badge/1", "trained/1"}
    assert ilp.test(str(rival), task).wrong == 0
    assert swipl.holds(rival.example, facts, rival) == (rival.rival_proves is not None)
    assert swipl.holds(rival.example, facts, theory) == (rival.theory_proves is not None)
    assert (rival.rival_proves is None) != (rival.theory_proves is None)
    assert str(rival.example) in " ".join(theory.advice)
    assert pickle.loads(pickle.dumps(theory)).rivals[0].example == rival.example


def test_theories_that_agree_on_every_case_are_no_rivals():
    theory = ilp.learn(admissions(unlabelled=0)[1])
    assert theory.is_exact
    assert (theory.rivals, theory.advice) == ((), ())


@pytest.mark.parametrize(("exceptions", "rivals"), [(0, 1), (3, 0)])
def test_a_rival_is_checked_on_all_the_examples(exceptions, rivals):
    people = [f"p{n}" for n in range(6000)]
    trained = [*people[:3000], *people[5000 : 5000 + exceptions]]
    background = ilp.Background({"badge": [*people[:3000], "new"], "trained": trained})
    assert len(ilp.learn(ilp.Task("admit/1", background, people[:3000], people[3000:])).rivals) == rivals


def test_a_rival_may_test_another_column_for_another_value():
    staff = range(50)
    dept = [(f"e{n}", "sales" if n < 20 or n == 45 else ["it", "hr"][n % 2]) for n in staff]
    site = [(f"e{n}", "leeds" if n < 20 or n == 46 else ["york", "hull", "bath"][n % 3]) for n in staff]
    names = [name for name, _ in dept]
    theory = ilp.learn(
        ilp.Task("bonus/1", ilp.Background({"dept": dept, "site": site}), names[:20], names[20:40])
    )
    assert {each.name for program in (theory, theory.rivals[0]) for each in program.needs} == {"dept", "site"}
    assert theory.rivals[0].example.args[0] in ("e45", "e46")


@pytest.mark.parametrize(("unlabelled", "is_in_doubt"), [(95, False), (52, True), (58, True)])
def test_a_threshold_is_in_doubt_only_if_a_case_lies_in_its_gap(unlabelled, is_in_doubt):
    weights = [*range(20, 51, 2), *range(60, 91, 2)]
    background = ilp.Background({"weight": [*((f"p{each}", each) for each in weights), ("new", unlabelled)]})
    heavy, light = ([f"p{each}" for each in weights if (each > 55) is side] for side in (True, False))
    theory = ilp.learn(ilp.Task("heavy/1", background, heavy, light))
    assert [rival.example.args for rival in theory.rivals] == [("new",)] * is_in_doubt


def test_a_made_up_number_puts_no_threshold_in_doubt():
    task = ilp.Task("hot/1", ilp.Background(), list(range(60, 91, 2)), list(range(20, 51, 2)))
    theory = ilp.learn(task)
    assert theory.is_exact
    assert not theory.rivals


def test_the_rival_of_a_function_gives_another_answer(swipl):
    background = "first([X|_],X).\nleast(L,X) :- min_list(L,X).\n"
    lists = [[1, 5, 9], [2, 7, 4], [3, 8], [4, 9, 6, 7], [0, 3, 2], [5, 6, 8], [2, 9, 3], [6, 9, 7]]
    task = ilp.Task("pick/2", ilp.Background(program=background), [(each, each[0]) for each in lists])
    theory = ilp.learn(task, time_limit=30)
    assert theory.rivals
    for rival in theory.rivals:
        for program, answer in ((theory, rival.theory_proves), (rival, rival.rival_proves)):
            inputs = ilp.logic.printer.format_term(rival.example.args[0])
            said = swipl(f"(pick({inputs},X) -> writeq(X) ; write(none))", background, program)
            assert said == (str(answer.args[1]) if answer else "none")
        assert rival.theory_proves != rival.rival_proves


def test_seeking_rivals_changes_no_theory_and_repeats(monkeypatch):
    first, second = (ilp.learn(admissions()[1]) for _ in range(2))
    assert [(str(each), each.example) for each in first.rivals] == [
        (str(e), e.example) for e in second.rivals
    ]
    monkeypatch.setattr(foil, "rivals_of", lambda *_: ())
    assert str(ilp.learn(admissions()[1])) == str(first)


@pytest.mark.parametrize(
    "files", [("family/family.pl", "family/sister.pl"), ("path/path.pl", "path/negatives.pl")]
)
def test_a_well_posed_task_has_none(kb, files):
    assert ilp.learn(ilp.load(*(kb / name for name in files))).rivals == ()
