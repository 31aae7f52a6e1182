"""Which column is the relation, which file is held out, and what an entity's name means."""

import pytest

import ilp
from ilp.explanation.ranked import explain_graph
from ilp.logic.terms import Predicate

FACTS = [(f"n{n}", "next", f"n{n + 1}") for n in range(12)] + [
    (f"n{n + 1}", "prev", f"n{n}") for n in range(12)
]
REVERSE = "predicted_r(A,B,1) :- r(B,A)."


def triples_of(graph):
    terms = graph.background.symbols.terms
    return {(terms[a], p.name, terms[b]) for p, rows in graph.known.items() for a, b in rows}


def lines(form, facts=FACTS):
    return "".join(form.format(h=h, r=r, t=t, n=n) + "\n" for n, (h, r, t) in enumerate(facts))


@pytest.mark.parametrize(
    ("name", "header", "form"),
    [
        ("g.csv", "Subject,Predicate,Object\n", "{h},{r},{t}"),
        ("g.csv", ",head,relation,tail\n", "{n},{h},{r},{t}"),
        ("g.tsv", "\thead\trelation\ttail\n", "{n}\t{h}\t{r}\t{t}"),
        ("g.csv", "id;source;target;type\n", "{n};{h};{t};{r}"),
        ("g.csv", ":START_ID,:END_ID,:TYPE\n", "{h},{t},{r}"),
        ("g.tsv", "tail\trel\thead\n", "{t}\t{r}\t{h}"),
        ("g.csv", "h,r,t,\n,,,\n", "{h},{r},{t},"),
        ("g.csv", "", "{h},{t},{r}"),
        ("g.tsv", "", "{r}\t{h}\t{t}"),
        ("train.txt", "", "{h} {t} {r}"),
    ],
)
def test_columns_in_any_order(write, name, header, form):
    file = write(name, header + lines(form))
    assert triples_of(ilp.load_graph(file)) == set(FACTS)
    assert set(ilp.load(file, target="next").pos) == {(h, t) for h, r, t in FACTS if r == "next"}


def test_a_small_test_file_has_the_order_of_the_training_file(write):
    write("g/test.txt", "n0\tn5\tnext\n")
    graph = ilp.load_graph(write("g/train.txt", lines("{h}\t{t}\t{r}")).parent)
    assert list(graph.test) == [Predicate("next", 2)]
    assert "In train.txt, the relations are read from column 3." in graph.notices


def test_an_order_that_the_values_leave_open_is_refused_unless_the_target_tells(write):
    file = write("g.tsv", "".join(f"user{n}\tfilm{n % 20}\t{('saw', 'liked')[n % 2]}\n" for n in range(60)))
    with pytest.raises(ilp.InputError, match=r"g\.tsv.*add a header"):
        ilp.load_graph(file)
    assert ("user0", "film0") in ilp.load(file, target="saw").pos


def test_a_table_whose_class_is_also_a_heading_stays_a_table(write):
    file = write("mail.csv", "from,to,spam\n" + "a,b,spam\nb,c,ham\nc,a,ham\n" * 3)
    assert ilp.load(file, target="spam").table is not None


def test_a_column_of_weights_is_refused(write):
    with pytest.raises(ilp.InputError, match=r"g\.csv:1: .*not 4 fields"):
        ilp.load_graph(write("g.csv", "head,relation,tail,weight\na,r,b,0.1\n"))


@pytest.mark.parametrize(
    ("first", "second", "is_held_out"),
    [
        ("cars.tsv", "crash_test.tsv", False),
        ("staff.tsv", "web-dev.tsv", False),
        ("kg_train.tsv", "kg_test.tsv", True),
        ("kg.tsv", "kg.test.tsv", True),
        ("kg.tsv", "test.tsv", True),
    ],
)
def test_a_file_is_held_out_only_beside_its_training_part(write, first, second, is_held_out):
    graph = ilp.load_graph(write(first, "a\tr\tb\n"), write(second, "b\tr\tc\n"))
    assert (("b", "r", "c") not in triples_of(graph)) == is_held_out
    assert any(second in notice for notice in graph.notices) == is_held_out


@pytest.mark.parametrize("form", ["{h}\t{r}\t{t}", "{h} {r} {t} ."])
@pytest.mark.parametrize("extra", ["word", "007", "-1"])
def test_one_more_entity_changes_no_other(write, form, extra):
    text = lines(form, [(n, "r", n + 1) for n in range(5)])
    separator = form[3]
    before = triples_of(ilp.load_graph(write("a.txt", text)))
    after = triples_of(ilp.load_graph(write("b.txt", text + separator.join([extra, "r", "1\n"]))))
    assert (0, "r", 1) in before and after == before | {(extra, "r", 1)}


def test_stored_rules_that_quote_numbers_give_the_same_answers(write):
    graph = ilp.load_graph(write("g.tsv", "ann\tr\t12\nbob\t5\t34\n"))
    rules = "% it's stored\npredicted_r(A,'12',0.5) :- '5'(A,'34')."
    assert [each.fact.args for each in ilp.predict_graph(rules, graph)] == [("bob", 12)]


@pytest.mark.parametrize(
    ("relation", "head", "tail"),
    [
        ("_part_of", "0042", "0017"),
        ("7", "0042", "x"),
        ("/film/actor", "/m/01", "/m/02"),
        ("LivesIn", "Ann", "Oslo"),
        ("near to", "Paris, Texas", "O'Hare (airport)"),
    ],
)
def test_a_goal_in_the_spelling_of_the_file(write, relation, head, tail):
    file = write("g.tsv", f"{tail}\t{relation}\t{head}\n42\t{relation}\tother\n")
    graph, rules = ilp.load_graph(file), f"'predicted_{relation}'(A,B,1) :- '{relation}'(B,A)."
    for goal in (f"{relation}({head},_)", f"{relation}(X, {tail})."):
        assert [each.fact.args for each in ilp.predict_graph(rules, graph, goal=goal)] == [(head, tail)]
    assert explain_graph(rules, graph, f"{relation}({head},{tail})").verdict == "holds"
    task = ilp.load(file, target=relation)
    assert ilp.explain(f"'{relation}'(_,_).", task, f"{relation}({head},{tail})").verdict == "holds"


def test_blank_nodes_of_two_files_stay_apart(write):
    files = [write(f"{who}/g.ttl", f"<{who}> <has> _:x, [] . _:x <is> <{who}> .") for who in ("a", "b")]
    found = triples_of(ilp.load_graph(*files))
    owned = {(h, t) for h, r, t in found if r == "has"}
    assert len({node for _, node in owned}) == 4
    assert all((t, h) in owned for h, r, t in found if r == "is")


@pytest.mark.parametrize(("prefix", "stem"), [("<#>", "#"), ("<>", ""), ("<people/>", "people/")])
def test_relative_prefixes(write, prefix, stem):
    graph = ilp.load_graph(write("g.ttl", f"@prefix : {prefix} .\n:a :r :b .\n"))
    assert triples_of(graph) == {(f"{stem}a", "r", f"{stem}b")}
    (found,) = ilp.predict_graph(REVERSE, graph, goal="r(b,_)")
    assert found.fact.args == (f"{stem}b", f"{stem}a")
