"""`induce` on its own. Programs are judged by what they answer in a fresh swipl."""

import random

import pytest

import ilp
from ilp.logic.goals import is_negation
from ilp.logic.printer import format_clause
from ilp.program.emit import trial_text
from ilp.search.evidence import Evidence
from ilp.search.judge import Judge
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.search.recursion.induction import induce
from ilp.search.recursion.proposal import directions
from ilp.search.standings import Standings
from ilp.task.bias import Limits
from ilp.task.inference import infer_language
from ilp.work.events import Run


def induced(path, run=None, **settings):
    return induced_for(Options(**settings).applied_to(ilp.load(path)), run)


def induced_for(task, run=None):
    with task.background:
        problem = Problem(task, infer_language(task), Options())
        for outputs in directions(problem):
            found = []
            standings = Standings(problem, Judge(problem, Evidence(problem)))
            induce(problem, standings, outputs, found.append, run or Run(time_limit=20))
            if found:
                return found[-1]
        return None


def text(hypothesis):
    return "\n".join(map(format_clause, hypothesis.clauses)) + "\n"


@pytest.fixture
def write(tmp_path):
    def file(background, pos, neg=()):
        examples = [f"pos({goal})." for goal in pos] + [f"neg({goal})." for goal in neg]
        (tmp_path / "task.pl").write_text("\n".join([background, *examples, ""]))
        return tmp_path / "task.pl"

    return file


def lists(count, seed=0, least=1):
    rng = random.Random(seed)
    return [rng.sample(range(30), rng.randint(least, 7)) for _ in range(count)]


def test_member_is_the_textbook_program(kb):
    assert text(induced(kb / "patterns/member.pl")) == "member(A,[A|_]).\nmember(A,[_|B]) :- member(A,B).\n"


def test_positives_alone_are_read_as_a_function(kb):
    assert induced(kb / "recursion/sum.pl").kind == "function"


@pytest.mark.slow
@pytest.mark.long
def test_only_a_walk_over_facts_is_tabled(kb):
    assert induced(kb / "recursion/reachable.pl").tabled
    assert not induced(kb / "recursion/backwards.pl").tabled


def test_a_descent_with_no_end_gets_a_guard(write, swipl):
    background = "down(N,M) :- M is N-1.\nadd(X,Y,Z) :- Z is X+Y."
    found = induced(write(background, [f"f({n},{n * (n + 1) // 2})" for n in (2, 4, 5, 7, 10, 13)]))
    assert swipl.answers("f(100, _)", background, text(found)) == {"f(100,5050)"}
    assert not swipl.holds("f(-9, _)", background, text(found))


def test_terms_that_double_at_each_step_do_not_fill_the_memory(write, swipl):
    background = "down(N,M) :- succ(M,N).\ntimes(X,Y,Z) :- Z is X*Y."
    pos = ["f(2,2)", "f(3,6)", "f(5,120)", "f(7,5040)", "f(25,15511210043330985984000000)"]
    found = induced(write(background, pos))
    assert swipl.answers("f(6, _)", background, text(found)) == {"f(6,720)"}


def test_a_guard_may_test_the_result_of_the_call(write, swipl):
    found = induced(write("", [f"f({xs},{max(xs)})" for xs in lists(12)]))
    assert swipl.answers("f([3,41,7,40,2,5,6,1,9], _)", text(found)) == {"f([3,41,7,40,2,5,6,1,9],41)"}


def test_several_base_clauses(write, swipl):
    pos = [[*xs[:2], (77, 88)[n % 2], *xs[2:]] for n, xs in enumerate(lists(14))]
    pos = [random.Random(n).sample(xs, len(xs)) for n, xs in enumerate(pos)]
    neg = [[*xs[:1], 60 + 3 * n, *xs[1:]] for n, xs in enumerate(lists(14, seed=1))]
    found = induced(write("", [f"f({xs})" for xs in pos], [f"f({xs})" for xs in neg]))
    goal = "member(N, [55,77,88]), f([40,41,42,43,44,45,46,47,48,N,49])"
    assert {answer.split(",")[0] for answer in swipl.answers(goal, text(found))} == {"member(77", "member(88"}


def test_two_declared_outputs(write, swipl):
    pos = [f"f({xs},{xs[::2]},{xs[1::2]})" for xs in lists(8)]
    found = induced(write(":- modeh(1, f(+list,-list,-list)).", pos))
    assert swipl.answers("f([a,b,c,d,e], _, _)", text(found)) == {"f([a,b,c,d,e],[a,c,e],[b,d])"}


@pytest.mark.slow
@pytest.mark.long
def test_wrong_labels_do_not_change_the_program(write):
    right = [f"f({xs},{xs[-1]})" for xs in lists(50, least=2)]
    wrong = [f"f({xs},{xs[0]})" for xs in lists(50, seed=1, least=2)]
    found = induced(write("", right[:43] + wrong[43:], wrong[:43] + right[43:]))
    assert text(found) == "f([A],A).\nf([_|A],B) :- f(A,B).\n"


def test_without_negation(write):
    path = write("even(N) :- N mod 2 =:= 0.", [f"f({xs},{[x for x in xs if x % 2 == 0]})" for xs in lists(6)])
    assert any(is_negation(goal) for clause in induced(path).clauses for goal in clause.body)
    assert "\\" not in text(induced(path, negation=False))


@pytest.mark.parametrize(
    ("limits", "measure"),
    [
        (Limits(max_clauses=1), lambda clauses: len(clauses) <= 1),
        (Limits(max_body=0), lambda clauses: not any(clause.body for clause in clauses)),
        (Limits(max_vars=1), lambda clauses: all(len(clause.variables) <= 1 for clause in clauses)),
        (Limits(min_positives=9), lambda clauses: False),
    ],
)
def test_limits_are_kept(kb, limits, measure):
    found = induced(kb / "patterns/member.pl", limits=limits)
    assert found is None or measure(found.clauses)


def test_patterns_without_recursion(kb):
    assert text(induced(kb / "patterns/second.pl", recursion=False)) == "second([_,A|_],A).\n"
    found = induced(kb / "patterns/member.pl", recursion=False)
    assert found and not any(clause.is_recursive for clause in found.clauses)


def test_nothing_where_no_recursion_is_plausible(write):
    assert induced(write("q(a). q(b). q(c).", ["t(a)"], ["t(b)", "t(c)"])) is None
    parents = " ".join(f"parent(p{n},p{n + 1})." for n in range(20))
    assert induced(write(parents, [f"child(p{n + 1},p{n})" for n in range(0, 20, 2)])) is None


def test_stops_when_the_run_is_over(kb):
    assert induced(kb / "recursion/quicksort.pl", Run(time_limit=0)) is None


def test_quicksort_from_tables_with_positives_withheld(shared):
    whole = ilp.load(shared / "data/foil6/qs44.d")
    with whole.background as background:
        task = whole.replace(pos=whole.pos.take(sorted(random.Random(0).sample(range(65), 30))))
        found = induced_for(task)
        program, trial = trial_text(found)
        answers = background.engine.answers(trial, (0,), whole.pos.ids[:, :1], program)
    assert answers.outputs[:, 0].tolist() == whole.pos.ids[:, 1].tolist()


def test_a_complete_table_is_not_judged_by_its_trivial_rows(kb):
    assert len(induced(kb / "lists/append.pl").clauses) == 2
