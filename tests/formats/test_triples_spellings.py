"""A graph is the same however its file was saved."""

from unicodedata import normalize

import pytest

import ilp
from ilp.formats.triples import read_graph
from ilp.logic.terms import Predicate

TRIPLES = [("zoé", "aîné", "léa"), ("léa", "aîné", "max")]


def lines(triples, form="{}\t{}\t{}\n"):
    return "".join(form.format(*triple) for triple in triples)


@pytest.mark.parametrize(
    "text",
    [
        lines(TRIPLES, '"{}"\t"{}"\t"{}"\n'),
        lines(TRIPLES, '"{}","{}","{}"\n'),
        lines(TRIPLES[:1]) + normalize("NFD", lines(TRIPLES[1:])),
        lines(TRIPLES, '"{}" "{}" "{}"\n'),
        lines(TRIPLES, '"{}"\t"{}"\t"{}" .\n'),
        lines(TRIPLES, "{}\t{}\t{}.\n"),
        lines(TRIPLES, "{}\t{}\t{}\t.\n"),
        lines(TRIPLES, "{} {} {} .\n"),
    ],
)
def test_the_same_facts(write, text):
    facts = read_graph([write("train.txt", text)]).facts
    assert {p: list(rows) for p, rows in facts.items()} == {
        Predicate("aîné", 2): [("zoé", "léa"), ("léa", "max")]
    }


def facts_of(graph):
    terms = graph.background.symbols.terms
    return {p.name: [(terms[a], terms[b]) for a, b in rows] for p, rows in graph.known.items()}


def test_a_dot_that_only_some_names_end_in_is_kept(write):
    graph = ilp.load_graph(write("kg.tsv", "a\tworks\tAcme Inc.\nb\tworks\tBolt\n"))
    assert facts_of(graph) == {"works": [("a", "Acme Inc."), ("b", "Bolt")]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kg.nt", '<x:/a> <x:/v#knows> _:b .\n# c\n_:b <x:/v#name> "Zoe\\u0301"@fr .\n'),
        ("kg.ttl", '@prefix v: <x:/v#> .\n<x:/a> v:knows _:b .\n_:b v:name "Zoé" .'),
    ],
)
def test_rdf(write, name, text):
    assert facts_of(ilp.load_graph(write(name, text))) == {
        "knows": [("x:/a", "_:b")],
        "name": [("_:b", "Zoé")],
    }


def test_rdf_relations_that_share_a_local_name_stay_apart(write):
    graph = ilp.load_graph(write("kg.ttl", "<a> <x:/one#r> [ <x:/two#r> 1 ] ."))
    assert facts_of(graph) == {"x:/two#r": [("_:kg1", 1)], "x:/one#r": [("a", "_:kg1")]}


def test_a_goal_may_give_an_iri_by_its_local_name(write):
    graph = ilp.load_graph(write("kg.nt", "<x://v/a> <x://v/r> <x://v/b> .\n"))
    (found,) = ilp.predict_graph("predicted_r(A,B,1) :- r(B,A).", graph, goal="r(b,_)")
    assert found.fact.args == ("x://v/b", "x://v/a")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("kg.nt", "<a> <r> <b> .\n<a> <r> .\n", "kg.nt:2: this is not N-Triples"),
        ("kg.ttl", "\n\n<a> v:r <b> .", "kg.ttl:3: this is not Turtle"),
        ("kg.tsv", "<f>\t<a>\t<r>\t<b>\n", "kg.tsv:1: .* not 4 fields"),
        ("kg.txt", '<a> <r> <b> .\n<a> <r> "b c" .\n', "kg.txt:2: .* in .nt"),
        ("kg.tsv", "a\tr\nb\tr\tc\n", "kg.tsv:1: expected a head"),
        ("kg.owl", "<rdf/>", "save it as Turtle"),
    ],
)
def test_what_is_no_graph_is_refused_with_its_cause(write, name, text, message):
    with pytest.raises(ilp.InputError, match=message):
        ilp.load_graph(write(name, text))
