import json
import subprocess
import sys

import pytest

import ilp
from ilp.errors import InputError
from ilp.logic.goals import CUT
from ilp.logic.printer import format_term
from ilp.work.events import ClauseFound

ARITHMETIC = """
even(N) :- 0 is N mod 2.
half(N, M) :- M is N // 2.
triple(N, M) :- M is 3 * N.
next(N, M) :- M is N + 1.
"""
PLURALS = [(word, word + "s") for word in ["cat", "dog", "pen", "book", "tree", "car", "hat", "lamp", "cup"]]
PLURALS += [(word, word + "es") for word in ["box", "fox", "tax", "mix"]] + [("ox", "oxen")]


@pytest.fixture(scope="module", params=["foidl", "bufoidl"])
def learner(request):
    return request.param


@pytest.fixture(scope="module")
def plurals():
    """Words are atoms here, and the background is not split/3."""
    with ilp.Background(program="glue(A, B, C) :- atom_concat(A, B, C), A \\== '', B \\== ''.") as background:
        yield ilp.Task("plural/2", background, pos=PLURALS)


@pytest.fixture(scope="module")
def past(kb, learner):
    task = ilp.load(kb / "verbs" / "split.pl", kb / "verbs" / "verbs.pl")
    with task.background:
        yield task, ilp.learn(task, learner)


@pytest.mark.slow
def test_each_training_verb_gets_exactly_its_past_tense(past, kb, swipl):
    task, theory = past
    verbs = format_term(tuple(verb for verb, _ in task.pos))
    goal = f"forall((member(V, {verbs}), past(V, P)), (print([V,P]), nl))"
    assert swipl(goal, kb / "verbs" / "split.pl", theory).split() == list(map(format_term, task.pos))
    assert theory.reading == "function"
    assert all(CUT in clause.body for clause in theory.clauses)


def test_a_wrong_output_does_not_fall_through_to_the_general_rule(past, kb, swipl):
    pairs = "go-goed, go-went, cry-cryed, cry-cried, chop-choped, chop-chopped, smoke-smokeed, smoke-smoked"
    goal = f"forall((member(V-P, [{pairs}]), atom_chars(V, A), atom_chars(P, B), past(A, B)), writeln(P))"
    assert swipl(goal, kb / "verbs" / "split.pl", past[1]).split() == ["went", "cried", "chopped", "smoked"]


def test_ilp_test_scores_by_the_first_answer(past, kb, cli, tmp_path):
    (tmp_path / "rules.pl").write_text(str(past[1]))
    words = [("knock", "knocked"), ("smoke", "smoked"), ("worry", "worried"), ("sing", "sang")]
    facts = "".join(f"pos(past({format_term(tuple(a))},{format_term(tuple(b))})).\n" for a, b in words)
    (tmp_path / "unseen.pl").write_text(facts)
    done = cli("test", tmp_path / "rules.pl", kb / "verbs" / "split.pl", tmp_path / "unseen.pl", "--json")
    assert json.loads(done.stdout)["accuracy"] == 0.75


def test_other_background_and_atoms_as_words(plurals, learner, swipl):
    events = []
    theory = ilp.learn(plurals, learner, standalone=True, trace=True, listener=events.append)
    goal = "forall((member(W, [desk, wax, ox]), plural(W, P)), writeln(P))"
    assert swipl(goal, theory).split() == ["desks", "waxes", "oxen"]
    assert [event.pos for event in events if isinstance(event, ClauseFound)] == [9, 4]
    assert str(theory) == str(ilp.learn(plurals, learner, standalone=True))


def test_a_computation_of_several_steps(learner, swipl):
    pos = [(n, 3 * n + 1 if n % 2 else n // 2) for n in range(1, 40)]
    with ilp.Background(program=ARITHMETIC) as background:
        theory = ilp.learn(ilp.Task("collatz/2", background, pos=pos), learner, standalone=True)
    assert len(theory.clauses) == 2
    assert swipl("collatz(1001, A), collatz(1000, B), print(A-B)", theory) == "3004-500"


def test_several_inputs_and_an_output_that_is_an_input(learner, swipl):
    pos = [(a, b, max(a, b)) for a in range(7) for b in range(7)]
    with ilp.Background(program="less(A, B) :- A < B.") as background:
        theory = ilp.learn(ilp.Task("larger/3", background, pos=pos), learner, standalone=True)
    assert len(theory.clauses) == 2
    assert swipl("larger(50, 90, A), larger(70, 20, B), print(A-B)", theory) == "90-70"


def test_constant_outputs_from_facts(learner, swipl):
    kinds = ["sparrow"] * 9 + ["penguin"] * 4 + ["dog"] * 6 + ["cat"] * 6 + ["cow"] * 5
    moves = {"sparrow": "flies", "penguin": "swims"}
    facts = {"kind": [(f"a{n}", kind) for n, kind in enumerate([*kinds, "penguin", "horse"])]}
    pos = [(f"a{n}", moves.get(kind, "walks")) for n, kind in enumerate(kinds)]
    with ilp.Background(facts=facts) as background:
        theory = ilp.learn(ilp.Task("moves/2", background, pos=pos), learner, standalone=True)
    assert swipl("moves(a30, A), moves(a31, B), print(A-B)", theory) == "swims-walks"


def test_modeh_chooses_the_outputs(learner, tmp_path, swipl):
    facts = "".join(f"pos(both({n + 1}, {n}, {3 * n})).\n" for n in range(2, 12))
    (tmp_path / "task.pl").write_text(":- modeh(1, both(-n, +n, -n)).\n" + ARITHMETIC + facts)
    task = ilp.load(tmp_path / "task.pl")
    with task.background:
        theory = ilp.learn(task, learner, standalone=True)
    assert swipl.answers("both(_, 100, _)", theory) == {"both(101,100,300)"}


def test_given_negatives_restrain_inputs_that_have_no_positive(learner):
    pos, neg = [(n, n // 2) for n in range(2, 30, 2)], [(n, n // 2) for n in range(1, 30, 2)]
    with ilp.Background(program=ARITHMETIC) as background:
        theory = ilp.learn(ilp.Task("halved/2", background, pos=pos, neg=neg), learner)
    assert (theory.covered.pos, theory.covered.neg) == (len(pos), 0)


@pytest.mark.parametrize(
    ("limit", "clauses"),
    [({"max_clauses": 1}, 1), ({"max_clauses": 2}, 2), ({"min_positives": 2}, 2), ({"min_positives": 5}, 1)],
)
def test_a_limit_is_honoured_and_named(limit, clauses, plurals, learner):
    theory = ilp.learn(plurals, learner, **limit)
    assert len(theory.clauses) == clauses
    assert next(iter(limit)).replace("_", "-") in " ".join(theory.notes)


def test_max_body_counts_the_literals_before_the_cut(plurals, learner):
    assert max(clause.body.index(CUT) for clause in ilp.learn(plurals, learner, max_body=1).clauses) == 1


def test_starting_rules_stay_below_their_exceptions(plurals, learner):
    theory = ilp.learn(plurals, learner, start="plural(A, B) :- glue(A, s, B).")
    assert [CUT in clause.body for clause in theory.clauses] == [True, True, False]
    assert theory.covered.pos == len(PLURALS)


def test_examples_alone_are_not_a_theory(plurals, learner):
    theory = ilp.learn(plurals, learner, exclude=["glue"])
    assert not theory
    assert "No clause" in " ".join(theory.notes)


def test_a_target_without_inputs_is_refused(plurals, learner):
    with pytest.raises(InputError, match="has no input"):
        ilp.learn(ilp.Task("noun/1", plurals.background, pos=["cat", "dog"]), learner)


def test_the_past_tense_script_scores_unseen_words(root, tmp_path):
    words = "".join(f"{a}{b}k\t{a}{b}ked\n" for a in "bcdfg" for b in "aeiou")
    (tmp_path / "words.tsv").write_text("present\tpast\n" + words)
    arguments = [tmp_path / "words.tsv", "--train", "15", "--splits", "1", "--learner", "bufoidl"]
    done = subprocess.run(
        [sys.executable, root / "scripts" / "past_tense.py", *arguments], capture_output=True, text=True
    )
    assert "bufoidl mean: 100.0%" in done.stdout, done.stderr
