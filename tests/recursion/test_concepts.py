"""Random hidden concepts, through the whole learner and scored on unseen examples."""

import pytest

from scripts.recursive_concepts import trial


@pytest.mark.parametrize("name", ["map", "take", "all", "bare-select", "bare-in-tree", "tree-size"])
def test_concept_is_learned(name):
    accuracy, theory = trial(name, seed=0)
    assert accuracy >= 0.99, str(theory)
