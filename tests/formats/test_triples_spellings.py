"""A graph is the same however its file was saved."""

from unicodedata import normalize

import pytest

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
    ],
    ids=["quoted with tabs", "quoted with commas", "accents apart"],
)
def test_the_same_facts(write, text):
    facts = read_graph([write("train.txt", text)]).facts
    assert {p: list(rows) for p, rows in facts.items()} == {
        Predicate("aîné", 2): [("zoé", "léa"), ("léa", "max")]
    }
