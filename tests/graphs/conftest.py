import random

import pytest


def kinship(seed=0, families=14):
    """Triples of some invented families."""
    rng, triples = random.Random(seed), []
    for family in range(families):
        father, mother = f"Dad {family}", f"mum{family}"
        children = {f"kid{family}_{n}": rng.choice(["son", "daughter"]) for n in range(rng.randint(3, 4))}
        triples += [(father, "husband", mother), (mother, "wife", father)]
        for child, kind in children.items():
            triples += [(child, kind, father), (child, kind, mother)]
            triples += [(father, "father", child), (mother, "mother", child)]
            triples += [(child, "sibling of", other) for other in children if other != child]
    rng.shuffle(triples)
    return triples


@pytest.fixture(scope="session")
def triples():
    """Known ones, and a tenth held out."""
    every = kinship()
    return every[len(every) // 10 :], every[: len(every) // 10]


@pytest.fixture(scope="session")
def folder(triples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    for name, part in zip(("train.txt", "test.txt"), triples, strict=True):
        (folder / name).write_text("".join("\t".join(triple) + "\n" for triple in part))
    return folder


@pytest.fixture(scope="session")
def graph(folder):
    import ilp

    graph = ilp.load_graph(folder)
    with graph.background:
        yield graph


@pytest.fixture(scope="session")
def rules(graph):
    import ilp

    return ilp.learn_graph(graph)
