"""`learn/1` at a real swipl prompt."""

import re

import pytest

FACTS = "edge(a,'Zoë'). edge('Zoë',c). edge(c,d). edge(d,e).\n"
FACTS += "back('Zoë',a). back(c,'Zoë'). back(d,c). back(e,d).\n"


def test_learned_clauses_are_defined(cli, kb):
    done = cli("swipl", kb / "path/path.pl", stdin="learn(path/2).\naggregate_all(count, path(_,_), N).\n")
    assert "path(Start,End) :- edge(Start,End)." in done.stdout
    assert "N = 10" in done.stdout
    assert "Warning" not in done.stderr and "ERROR" not in done.stderr


def test_facts_are_replaced_and_brought_back_and_mistakes_lose_nothing(cli, tmp_path):
    (tmp_path / "facts.pl").write_text(":- encoding(utf8).\n" + FACTS, encoding="utf-8")
    queries = [
        "learn(bak/2)",
        "assertz(link(y,x)), forall(edge(A,B), assertz(link(A,B)))",
        "learn(back/2, [exclude([edge/2]), negation(false)]), once(clause(back(_,_), First))",
        "learn(back/2, [use([edge])]), once(clause(back(_,_), Second))",
        "unlearn(back/2), aggregate_all(count, clause(back(_,_), true), Facts)",
    ]
    done = cli("swipl", tmp_path / "facts.pl", stdin="".join(f"{query}.\n" for query in queries))
    assert "did you mean back/2" in done.stderr
    assert "Second = edge(" in done.stdout and "Facts = 4" in done.stdout
    assert re.search(r"back\((\w+),(\w+)\) :- link\(\2,\1\)", done.stdout)


@pytest.mark.slow
@pytest.mark.parametrize(
    "definition",
    [
        ":- table size(_,max).\nsize(X,N) :- weight(X,N).\nsize(_,-1).",
        ":- table size(_,lattice(most/3)).\nmost(A,B,C) :- C is max(A,B).\n"
        "size(_,-1).\nsize(X,N) :- weight(X,N).",
        ":- table size(_,po('>'/2)).\nsize(_,-1).\nsize(X,N) :- weight(X,N).",
        ":- nb_setval(unit,1), recordz(base,0).\n"
        "size(X,N) :- weight(X,W), nb_getval(unit,U), recorded(base,B), N is W*U+B.",
        ":- set_prolog_flag(prefer_rationals,true).\nsize(X,N) :- weight(X,W), N is W/7*7, integer(N).",
        ":- thread_local unit/1.\n:- assertz(unit(1)).\nsize(X,N) :- weight(X,W), unit(U), N is W*U.",
    ],
)
def test_the_learner_gets_what_was_declared(cli, write, definition):
    facts = "".join(f"weight(e{n},{n}).\n" for n in range(12))
    examples = "".join(f"{'pos' if n < 6 else 'neg'}(small(e{n})).\n" for n in range(12))
    queries = "learn(small/1, [use([size])]).\nfindall(W, (weight(X,W), once(small(X))), Ws).\n"
    done = cli("swipl", write("task.pl", f"{facts}{examples}{definition}\n"), stdin=queries)
    assert "Ws = [0, 1, 2, 3, 4, 5]" in done.stdout, done.stdout + done.stderr


def test_alephs_declarations_are_the_bias(cli, write):
    text = """:- use_module(library(aleph)).
        :- modeh(1, ripe(+fruit)), modeb(1, colour(+fruit, #hue)).
        :- determination(ripe/1, colour/2).
        :- begin_bg. soft(a). soft(b). soft(c).
        colour(a,red). colour(b,red). colour(c,red). colour(d,green). colour(e,green). :- end_bg.
        :- begin_in_pos. ripe(a). ripe(b). ripe(c). :- end_in_pos.
        :- begin_in_neg. ripe(d). ripe(e). :- end_in_neg.
    """
    done = cli("swipl", write("task.pl", text), stdin="learn(ripe/1).\n")
    assert "ripe(Fruit) :- colour(Fruit,red)." in done.stdout and "ERROR" not in done.stderr, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        "invention(true), trace(false), closed_world(false), balanced(false)",
        "use([(likes)/2, person]), trace, max_body = 1",
        "standalone(true), output('rules.pl'), learner(id3), prune(false)",
    ],
)
def test_every_form_of_option_is_taken(cli, write, options):
    text = """:- op(700,xfx,likes).
        al likes jazz. bo likes folk. cy likes jazz.
        person(al). person(bo). person(cy). person(di). person(ed).
        pos(fan(al)). pos(fan(bo)). pos(fan(cy)). neg(fan(di)). neg(fan(ed)).
    """
    task = write("task.pl", text)
    queries = f"learn(fan/1, [{options}]).\nfindall(X, (person(X), once(fan(X))), Fans).\n"
    done = cli("swipl", task, stdin=queries, cwd=task.parent)
    assert "Fans = [al, bo, cy]" in done.stdout and "Warning" not in done.stderr, done.stderr
    assert task.with_name("rules.pl").exists() == ("output" in options)
