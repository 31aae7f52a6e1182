import numpy as np
import pytest

from ilp import Background, Task
from ilp.relations import extension
from ilp.relations.sources import Relations


@pytest.mark.parametrize("body", ["on(A,C), leads(B,C)", "leads(B,C), on(A,C)"])
def test_a_join_is_followed_from_either_end_without_pairing_the_domains(body, monkeypatch):
    monkeypatch.setattr(extension, "MAX_CELLS", 0)
    facts = {"on": [(n, f"job{n % 5}") for n in range(20)], "leads": [(n, f"job{n}") for n in range(5)]}
    with Background(facts) as background:
        [clause] = background.engine.parse(f"asks(A,B) :- {body}.")
        people, relations = (
            background.symbols.intern_all(range(20)),
            Relations(Task("asks", background, [(0, 0)])),
        )
        rows, is_whole = extension.extension(clause, [people, people], relations, (), 100)
    assert is_whole
    assert sorted(np.take(background.symbols.terms, rows).astype(int).tolist()) == [
        [n, n % 5] for n in range(20)
    ]
