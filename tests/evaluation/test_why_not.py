import pytest

import ilp
from ilp.api.keywords import configure
from ilp.explanation.obstacles import obstacles
from ilp.task.inference import infer_language

RECURSIVE = "path(X,Y) :- edge(X,Z), path(Z,Y)"
OWNERS = """
:- modeh(1, rich(+person)).
:- modeb(*, owns(+person, -thing)).
:- modeb(1, gold(+thing)).
:- modeb(1, knows(+person, +person)).
:- determination(rich/1, owns/2).
:- determination(rich/1, gold/1).
:- determination(rich/1, knows/2).
owns(ann,ring). owns(bob,hat). gold(ring). knows(ann,bob). tall(ann).
pos(rich(ann)). neg(rich(bob)).
"""


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    file = tmp_path_factory.mktemp("why") / "rich.pl"
    file.write_text(OWNERS)
    task = ilp.load(file)
    with task.background:
        yield task


def found(task, text, **keywords):
    options = configure(task, 0, keywords)
    task = options.applied_to(task)
    language = infer_language(task)
    return " ".join(obstacles(task.background.engine.parse(text)[0], task, language, options))


@pytest.mark.parametrize(
    ("body", "keywords", "reason"),
    [
        ("gold(X)", {}, "X has type person, where the mode gold(+thing) takes thing"),
        ("knows(X,Y), owns(Y,_)", {}, "needs Y as an input"),
        ("tall(X)", {}, "bias leaves out tall/1"),
        ("ownz(X,_)", {}, "no input defines ownz/2"),
        ("owns(X,ring)", {}, "a mode with #thing in that place allows it"),
        ("owns(X,Y), X \\= Y", {}, "compares the types person and thing"),
        ("owns(X,Y), gold(Y)", {"max_body": 1}, "2 literals, and the limit is --max-body 1"),
        ("owns(X,Y), gold(Y)", {"max_vars": 1}, "--max-vars 1"),
        ("owns(X,Y), gold(Y)", {"max_depth": 0}, "--max-depth 0"),
        ("owns(X,Y), gold(Y)", {"exclude": ["gold"]}, "--exclude leaves out gold/1"),
        ("owns(X,Y), gold(Y)", {"use": ["owns"]}, "--use does not list gold/1"),
        ("\\+ owns(X,_)", {"negation": False}, "--no-negation"),
        ("( owns(X,_) ; knows(X,X) )", {}, "several clauses"),
    ],
)
def test_the_mode_type_or_limit_is_named(rich, body, keywords, reason):
    assert reason in found(rich, f"rich(X) :- {body}.", **keywords)


def test_the_order_of_literals_is_no_obstacle(rich):
    assert found(rich, "rich(X) :- gold(Y), owns(X,Y).") == ""


def test_a_recursive_clause_is_measured_with_its_base(path):
    diagnosis = ilp.why_not(RECURSIVE, path, recursion=False)
    assert diagnosis.cause == "excluded"
    assert "--no-recursion" in diagnosis.obstacles[0]
    assert diagnosis.coverage.clauses[-1].confusion.tp >= 4


@pytest.mark.slow
def test_a_better_theory_is_shown_with_its_bits(path):
    diagnosis = ilp.why_not("path(X,Y) :- edge(X,Z), edge(W,Z), edge(W,Y)", path)
    assert diagnosis.cause == "outscored"
    assert (diagnosis.learned.fit.wrong, diagnosis.alternative.fit.wrong) == (0, 2)
    assert diagnosis.learned.error_bits == 0 < diagnosis.alternative.error_bits
    assert "path(3,2)   % false positive" in str(diagnosis)


def test_greedy_search_is_shown_where_it_turned_off(run, kb):
    _, out, _ = run(
        "why-not", "--clause", RECURSIVE, kb / "path/path.pl", kb / "path/negatives.pl", "--search", "greedy"
    )
    assert "the search missed it" in out
    assert "chose `path(A,_) :- \\+ edge(_,A)` (gain 4.75)" in out


@pytest.mark.parametrize(
    ("clause", "keywords", "cause"),
    [
        ("path(P,Q) :- edge(P,Q)", {}, "learned"),
        ("path(X,Y) :- edge(X,Y), edge(Y,_)", {}, "subsumed"),
        ("path(X,Y) :- edge(Y,X)", {}, "useless"),
        ("path(X,Y) :- edge(X,_), edge(_,Y)", {"min_precision": 0.9}, "excluded"),
        ("path(X,Y) :- arc(X,Y)", {}, "excluded"),
    ],
)
def test_other_causes(path, clause, keywords, cause):
    assert ilp.why_not(clause, path, **keywords).cause == cause


def test_the_clause_must_be_for_the_target(path):
    with pytest.raises(ilp.InputError, match="path/2"):
        ilp.why_not("route(X,Y) :- edge(X,Y)", path)
