"""`learn/1` at a real swipl prompt."""

FACTS = "edge(a,'Zoë'). edge('Zoë',c). edge(c,d). edge(d,e).\n"
FACTS += "back('Zoë',a). back(c,'Zoë'). back(d,c). back(e,d).\n"


def test_learned_clauses_are_defined(cli, kb):
    done = cli("swipl", kb / "path/path.pl", stdin="learn(path/2).\naggregate_all(count, path(_,_), N).\n")
    assert "path(A,B) :- edge(A,B)." in done.stdout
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
    assert "back(A,B) :- link(B,A)" in done.stdout
