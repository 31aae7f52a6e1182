import pytest

from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate


@pytest.fixture
def ask():
    """`ask(background, "p/2", (0,), [("a",)])` gives the status and the list of answers for each input."""

    def ask(background, indicator, bound=(), inputs=((),), program=None):
        name, arity = indicator.rsplit("/", 1)
        ids = Rows.of(inputs, len(bound), background.symbols).ids
        found = background.engine.answers(Predicate(name, int(arity)), bound, ids, program)
        outputs = Rows(found.outputs, background.symbols)
        return [(status, list(outputs.take(found.owner == row))) for row, status in enumerate(found.status)]

    return ask


@pytest.fixture
def prove():
    def prove(background, program, name, rows):
        ids = Rows.of(rows, len(rows[0]), background.symbols).ids
        return background.engine.prove(program, Predicate(name, ids.shape[1]), ids).tolist()

    return prove


@pytest.fixture
def table():
    return lambda background, name, arity: list(
        Rows(background.table(Predicate(name, arity)), background.symbols)
    )
