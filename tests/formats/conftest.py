import pytest

from ilp.errors import InputError
from ilp.formats import load


@pytest.fixture
def refusal():
    """The error that loading gives."""

    def attempt(*inputs, target=None):
        with pytest.raises(InputError) as caught:
            load(*inputs, target=target)
        return caught.value

    return attempt


@pytest.fixture
def facts():
    """A task's background facts, as sets of tuples by name."""

    def tables(task):
        background = task.background
        terms = background.symbols.terms
        return {
            predicate.name: {tuple(terms[n] for n in row) for row in background.table(predicate).tolist()}
            for predicate in background.predicates()
        }

    return tables
