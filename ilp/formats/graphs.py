"""A whole knowledge graph, from triples or from Prolog facts."""

import os

from ilp.errors import InputError
from ilp.formats.detect import detect
from ilp.formats.sources import Sources
from ilp.formats.triples import read_graph
from ilp.task.background import Background
from ilp.task.graph import Graph


def is_graph(sources: Sources) -> bool:
    return sources.format == "triples" or not (sources.files or sources.urls)


def load_graph(*inputs: str | os.PathLike[str]) -> Graph:
    """The graph in some files or a folder, with the facts of a `test` file held out."""
    if not inputs or not all(isinstance(given, str | os.PathLike) for given in inputs):
        raise InputError(
            "give the files or folder of a graph; for tuples, use ilp.Graph(ilp.Background(...))"
        )
    sources = detect(inputs, ["all"])
    if not is_graph(sources):
        raise InputError("a graph is read from triples or Prolog facts only", sources.first)
    if not sources.files:
        return Graph(Background(files=sources.programs))
    triples = read_graph(sources.files)
    return Graph(triples.background(sources.programs), triples.test, triples.valid, notices=triples.notices)
