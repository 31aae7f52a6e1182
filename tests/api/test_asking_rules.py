"""Queries, Python functions as background, saved theories, and tasks that grow."""

import gc
import pickle
import time

import pytest

import ilp
from ilp.logic.terms import Predicate

WORDS = ["level", "noon", "stats", "civic", "apple", "house", "radar", "paper", "table", "mouse"]
PALINDROMES = [word for word in WORDS if word == word[::-1]]


def palindromes(**functions):
    background = ilp.Background({"word": WORDS}, functions={f"{name}/2": f for name, f in functions.items()})
    return ilp.Task("palindrome/1", background, PALINDROMES, [w for w in WORDS if w not in PALINDROMES])


def test_a_query_gives_python_values():
    facts = {"owns": [("it's", [1, 2.5]), ("bo", []), ("it's", "x). halt")]}
    with ilp.Background(facts, program=":- op(700,xfx,has). X has Y :- owns(X,Y).") as background:
        assert background.query("Who has What", Who="it's") == [{"What": [1, 2.5]}, {"What": "x). halt"}]
        assert background.query("owns(Who,_Any)") == [{"Who": "it's"}, {"Who": "bo"}]
        assert (background.query("owns(bo,[])."), background.query("owns(al,_)")) == ([{}], [])
        assert background.query("between(1,inf,N)", limit=2) == [{"N": 1}, {"N": 2}]
        [answer] = background.query('X = f(a,[1]), Y = "text", var(Z)')
        assert (str(answer["X"]), answer["X"].name, answer["Y"], answer["Z"]) == (
            "f(a,[1])",
            "f",
            "text",
            None,
        )


@pytest.mark.parametrize(
    ("goal", "keywords", "message"),
    [
        ("ownz(X)", {}, "Unknown procedure: ownz/1"),
        ("owns(X", {}, "syntax error"),
        ("owns(X)", {"Y": 1}, "no variable Y"),
        ("owns(X)", {"limit": 0}, "limit must be"),
        ("halt", {}, "it called halt"),
        ("3", {}, "not a goal"),
        pytest.param("repeat, fail", {}, "loops or has endless answers", marks=pytest.mark.slow),
    ],
)
def test_a_bad_query_says_why_and_harms_nothing(goal, keywords, message):
    with ilp.Background({"owns": ["al"]}) as background:
        with pytest.raises(ilp.InputError, match=message):
            background.query(goal, **keywords)
        assert background.query("owns(X)") == [{"X": "al"}]


def test_a_theory_answers_beside_its_own_background_or_another(kb, tmp_path):
    theory = ilp.learn(ilp.load(kb / "path/path.pl"), standalone=True)
    gc.collect()
    assert sorted(each["To"] for each in theory.query("path(3,To)")) == [5, 6]
    assert theory.query("path(1,To)", ilp.Background({"edge": [(1, 9)]})) == [{"To": 9}]
    with pytest.raises(ilp.InputError, match="edge/2, which no input defines"):
        theory.query("path(1,To)", ilp.Background({"road": [(1, 9)]}))

    theory.save(tmp_path / "path.pl")
    loaded = ilp.Theory.load(tmp_path / "path.pl")
    assert str(loaded) == str(theory) and loaded.query("path(3,5)") == [{}]
    assert pickle.loads(pickle.dumps(theory)).query("path(3,5)") == [{}]


def test_a_theory_keeps_no_worker_running(kb):
    task = ilp.load(kb / "path/path.pl")
    theory, engine = ilp.learn(task), task.background.engine
    assert theory.home() is task.background
    del task
    gc.collect()
    assert theory.home().engine is not engine and theory.home().engine.pid is None


def test_rules_for_tables_answer_with_the_parts_of_dates(kb):
    theory = ilp.learn(ilp.load(kb / "clinic", target="patient.at_risk"), before="patient.assessed")
    assert theory.query("at_risk(11,Answer)") == [{"Answer": "yes"}]


def test_results_print_as_prolog_or_as_tables(kb):
    task = ilp.load(kb / "path/path.pl")
    theory = ilp.learn(task)
    assert repr(theory).splitlines() == list(map(repr, theory.clauses))
    assert repr(theory.clauses[0].body) == "(edge(Start,End),)"
    results = [
        ilp.test(theory, task),
        ilp.explain(theory, task, "path(1,5)"),
        ilp.predict(theory, task.background),
    ]
    assert [repr(each) for each in results] == [str(each) for each in results]
    assert not any("Struct(" in repr(each) or "=" in repr(each) for each in results)


def test_a_task_takes_more_examples():
    task = ilp.Task("big/1", ilp.Background({"size": [("a", 1), ("b", 9)]}), ["a"], ["b"])
    grown = task.with_examples(pos=["b", "c"], neg=["d"])
    assert (list(grown.pos), list(grown.neg)) == ([("a",), ("b",), ("c",)], [("d",)])
    assert (len(task.pos), len(task.neg)) == (1, 1)
    with pytest.raises(ilp.InputError, match=r"big\(e\) is given as both"):
        task.with_examples(["e"], ["e"])


def test_functions_give_values_tests_and_several_answers():
    functions = {"size/2": len, "long/1": lambda w: len(w) > 4, "letter/2": set, "half/2": lambda n: None}
    functions["pair/3"] = lambda one, other: (each for each in ([one, other], [other, one]))
    with ilp.Background(functions=functions, program="short(W) :- \\+ long(W).") as background:
        assert background.query("size('Zoë',N), short('Zoë')") == [{"N": 3}]
        assert background.query("letter(noon,L)") == [{"L": "n"}, {"L": "o"}]
        assert background.query("pair(1,[a],P)") == [{"P": [1, ["a"]]}, {"P": [["a"], 1]}]
        assert background.query("half(4,_)") == []


def test_rules_call_a_function_and_cannot_then_stand_alone():
    task = palindromes(backwards=lambda word: word[::-1], size=len)
    theory = ilp.learn(task)
    assert theory.query("member(W,[abba,abc]), palindrome(W)") == [{"W": "abba"}]
    with pytest.raises(ilp.InputError, match="backwards/2 is Python code"):
        ilp.learn(task, standalone=True)


def test_a_function_that_the_rules_do_not_call_is_left_out_of_the_copy(swipl):
    background = ilp.Background({"word": WORDS, "even": PALINDROMES}, functions={"size/2": len})
    theory = ilp.learn(palindromes().replace(background=background), standalone=True)
    assert len(swipl.answers("palindrome(_)", theory)) == len(PALINDROMES)


@pytest.mark.parametrize("fails_for", [WORDS, ["radar"]])
def test_an_exception_comes_with_its_traceback(fails_for):
    def backwards(word):
        return word[:: -1 // (word not in fails_for)]

    task = palindromes(backwards=backwards)
    with pytest.warns(UserWarning, match=r"(?s)backwards/2.*Traceback.*in backwards.*ZeroDivisionError"):
        ilp.learn(task)
    with pytest.raises(ilp.IlpError, match=r"backwards\(radar\) raised") as caught:
        task.background.query("backwards(radar,_)")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.slow
def test_a_slow_function_is_no_hang():
    with ilp.Background(functions={"slow/2": lambda n: time.sleep(n) or n}) as background:
        assert background.engine.have_answers(
            Predicate("slow", 2), (0,), background.symbols.intern_all([4])[:, None]
        ).owner.size


@pytest.mark.parametrize(
    ("functions", "message"),
    [
        ({"size": len}, "size/ARITY"),
        ({"size/3": len}, "must take all its arguments"),
        ({"size/2": 3}, "must be a Python function"),
        ({"word/1": bool}, "is taken"),
        ([len], "must map names"),
    ],
)
def test_bad_functions_are_refused(functions, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.Background({"word": WORDS}, functions=functions)
