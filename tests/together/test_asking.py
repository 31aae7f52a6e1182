"""`oracle=` and `--ask`: the answers lead to the right rules, and are never lost."""

import os
import re
import signal
import subprocess
import sys

import pytest

import ilp
from ilp.engine.client import PROVED
from ilp.learners import foil
from ilp.logic.rows import Rows
from ilp.search.options import Options
from ilp.search.questions.inquiry import Inquiry
from ilp.work.events import Run

BADGE, TRAINED = ([f"p{n}" for n in (*range(30), *range(start, start + 10))] for start in (60, 80))
FACTS = "".join([*(f"badge({each}).\n" for each in BADGE), *(f"trained({each}).\n" for each in TRAINED)])
EXAMPLES = "".join(f"{'pos' if n < 30 else 'neg'}(admit(p{n})).\n" for n in range(60))
CHAIN = ("tree(t{0},r{0}).\n", "soil(r{0},s{0}).\n", "spring(s{0},w{0}).\n")


@pytest.fixture
def admissions(write):
    return write("task.pl", FACTS + EXAMPLES)


def oracle_of(task, rules, asked=None):
    """It answers as the rules do."""
    engine, symbols = task.background.engine, task.background.symbols

    def oracle(goal):
        if asked is not None:
            asked.append(goal)
        row = Rows.of([engine.read_term(goal).args], task.target.arity, symbols).ids
        return bool(engine.prove(rules, task.target, row)[0] == PROVED)

    return oracle


@pytest.mark.parametrize("truth", ["badge(X)", "trained(X)", "badge(X), trained(X)", "badge(X) ; trained(X)"])
def test_few_questions_find_whichever_rival_is_true(admissions, swipl, truth):
    task, rules, asked = ilp.load(admissions), f"admit(X) :- {truth}.", []
    theory = ilp.learn(task, oracle=oracle_of(task, rules, asked))
    assert swipl.answers("admit(_)", FACTS, theory) == swipl.answers("admit(_)", FACTS, rules)
    assert [str(each.goal) for each in theory.answers] == asked
    assert len(set(asked)) == len(asked) <= 6
    assert not theory.rivals
    assert len(task.pos) == 30


def test_a_theory_from_an_earlier_search_competes(admissions):
    task = ilp.load(admissions)
    first = foil.search(task, Options(), Run(60))
    survivors = Inquiry(first, task.pos.ids[:0], Run(60)).survivors()
    out_of_time = foil.search(task, Options(earlier=tuple(survivors)), Run(0))
    assert out_of_time.best.fit.exact and out_of_time.program.clauses == first.program.clauses


def test_things_that_no_facts_link_are_not_asked_about():
    parents = [(f"f{family}_{n}", f"f{family}_{n + 1}") for family in range(12) for n in range(4)]
    pos, neg = ([(f"f{family}_0", f"f{family}_{n}") for family in range(3)] for n in (2, 3))
    task, asked = ilp.Task("above/2", ilp.Background({"parent": parents}), pos=pos, neg=neg), []
    ilp.learn(task, oracle=oracle_of(task, "above(A,B) :- parent(A,C), parent(C,B).", asked), questions=5)
    assert asked and all(re.fullmatch(r"above\((f\d+)_\d,\1_\d\)", goal) for goal in asked)


def test_the_questions_are_bounded(admissions):
    task = ilp.load(admissions)
    assert len(ilp.learn(task, oracle=lambda _: True, questions=1).answers) == 1


def test_a_case_that_the_oracle_cannot_judge_is_not_asked_again(admissions):
    asked = []
    theory = ilp.learn(ilp.load(admissions), oracle=asked.append, questions=5)
    assert len(set(asked)) == 5
    assert theory.answers == ()


@pytest.mark.slow
def test_a_function_is_asked_about_inputs_that_no_example_has(swipl):
    background = "first([X|_],X).\nleast(L,X) :- min_list(L,X).\n"
    lists = [[1, 5, 9], [2, 7, 4], [3, 8], [4, 9, 6, 7], [0, 3, 2], [5, 6, 8], [2, 9, 3], [6, 9, 7]]
    task = ilp.Task("pick/2", ilp.Background(program=background), [(each, each[0]) for each in lists])
    theory = ilp.learn(task, oracle=oracle_of(task, "pick(L,X) :- min_list(L,X)."), questions=6)
    assert swipl.answers("pick([7,8,1,4],_)", background, theory) == {"pick([7,8,1,4],1)"}


def test_a_no_leaves_a_closed_world_closed(swipl):
    facts = "".join(f"thing(t{n}).\n" for n in range(12)) + "red(t0). red(t1). red(t2). red(t3).\n"
    facts += "big(t0). big(t1). big(t2). big(t3). big(t4). small(t5). small(t6). small(t7).\n"
    task = ilp.Task("apple/1", ilp.Background(program=facts), ["t0", "t1", "t2", "t3"])
    theory = ilp.learn(task, oracle=lambda _: False, questions=1)
    assert [each.holds for each in theory.answers] == [False]
    assert (theory.reading, theory.examples.neg) == ("closed world", 8)
    assert swipl.answers("apple(_)", facts, theory) == {f"apple(t{n})" for n in range(4)}


def test_a_no_counts_in_a_task_of_positives_alone_and_again_from_its_file(cli, write, swipl):
    facts = "".join(fact.format(n) for fact in CHAIN for n in range(200))
    facts += "".join(f"red(t{n}).\n" for n in range(12))
    facts += "".join(f"pure(w{n}).\n" for n in (*range(11), *range(50, 150)))
    task = write("task.pl", facts + "".join(f"pos(apple(t{n})).\n" for n in range(11)))
    assert swipl.holds("apple(t11)", facts, cli("learn", task, "--no-constants").stdout)
    asked = cli("learn", task, "--no-constants", "--ask", stdin="n\n" * 20, cwd=task.parent)
    again = cli("learn", task, "apple_answers.pl", "--no-constants", cwd=task.parent)
    assert swipl.answers("apple(_)", facts, asked.stdout) == {f"apple(t{n})" for n in range(11)}
    assert again.stdout == asked.stdout


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"oracle": "yes"}, "must be a function"),
        ({"oracle": lambda _: 1}, "must return True, False"),
        ({"oracle": lambda _: "no"}, "must return True, False"),
        ({"questions": 3}, "goes with --ask"),
        ({"oracle": bool, "questions": 0}, "from 1 up"),
        ({"oracle": bool, "learner": "golem"}, "cannot honour --ask"),
        ({"oracle": bool, "closed_world": True}, "does not go with --closed-world"),
    ],
)
def test_what_cannot_be_honoured_is_refused(admissions, keywords, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.learn(ilp.load(admissions), **keywords)


def test_other_kinds_of_run_refuse_to_ask(admissions, kb):
    with pytest.raises(ilp.InputError, match="cross-validation"):
        ilp.cross_validate(ilp.load(admissions), oracle=bool)
    with pytest.raises(ilp.InputError, match="table's column"):
        ilp.learn(ilp.load(kb / "office/office.csv"), oracle=bool)


def test_answers_come_from_a_pipe_and_never_overwrite_a_file(admissions, cli, swipl):
    folder = admissions.parent
    (folder / "admit_answers.pl").write_text("mine")
    done = cli("learn", admissions, "--ask", stdin="perhaps\n\nn\n", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "Is admit(" in done.stderr
    assert "Is admit(" not in done.stdout
    assert (folder / "admit_answers.pl").read_text() == "mine"
    saved = folder / "admit_answers2.pl"
    assert len(swipl.answers("neg(_)", admissions, saved)) == 31
    assert cli("learn", admissions, saved).stdout == done.stdout
    refused = cli("learn", admissions, "--ask", "--answers", saved)
    assert (refused.returncode, "is there already" in refused.stderr) == (2, True)


def test_no_answer_makes_no_file(admissions, cli):
    done = cli("learn", admissions, "--ask", cwd=admissions.parent)
    assert (done.returncode, list(admissions.parent.iterdir())) == (0, [admissions])


@pytest.mark.slow
def test_the_right_output_may_be_typed(cli, write):
    task = write("task.pl", "".join(f"pos(twice({n},{2 * n})).\n" for n in (3, 8, 15, 40)) + "even(0).\n")
    done = cli("learn", task, "--ask", "--questions", 1, "--time-limit", 5, stdin="= 1234\n", cwd=task.parent)
    saved = (task.parent / "twice_answers.pl").read_text()
    assert ",1234))." in saved.splitlines()[-1], done.stderr
    assert saved.splitlines()[-1].startswith("pos(")


def test_ctrl_c_at_a_question_keeps_the_answers_and_gives_the_rules(admissions, root):
    command = [sys.executable, "-m", "ilp", "learn", admissions, "--ask"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        command, cwd=admissions.parent, env=os.environ | {"PYTHONPATH": str(root)}, **pipes
    ) as run:
        run.stdin.write(b"n\n")
        run.stdin.flush()
        said = b""
        while b"2. Is" not in said and (more := run.stderr.read1()):
            said += more
        assert "neg(admit(" in (admissions.parent / "admit_answers.pl").read_text()
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 0
        assert b"admit(" in run.stdout.read()
