"""Inductive logic programming on SWI-Prolog. Importing starts nothing: each name loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ilp.api.graph_scores import score_graph as score_graph
    from ilp.api.graphs import learn_graph as learn_graph
    from ilp.api.learning import learn as learn
    from ilp.api.predicting import predict as predict
    from ilp.api.predicting import to_sql as to_sql
    from ilp.api.several import learn_several as learn_several
    from ilp.api.studies import cross_validate as cross_validate
    from ilp.api.studies import why_not as why_not
    from ilp.errors import EngineError as EngineError
    from ilp.errors import IlpError as IlpError
    from ilp.errors import InputError as InputError
    from ilp.evaluation.missing import predict_graph as predict_graph
    from ilp.evaluation.scoring import test as test
    from ilp.explanation.proofs import explain as explain
    from ilp.formats import load as load
    from ilp.formats import load_all as load_all
    from ilp.formats import schema as schema
    from ilp.formats.graphs import load_graph as load_graph
    from ilp.program.theory import Theory as Theory
    from ilp.report.page import html_report as html_report
    from ilp.task.background import Background as Background
    from ilp.task.graph import Graph as Graph
    from ilp.task.task import Task as Task

__version__ = "0.1.0"

_HOMES = {
    "Background": "ilp.task.background",
    "EngineError": "ilp.errors",
    "IlpError": "ilp.errors",
    "InputError": "ilp.errors",
    "Task": "ilp.task.task",
    "Theory": "ilp.program.theory",
    "learn": "ilp.api.learning",
    "load": "ilp.formats",
    "schema": "ilp.formats",
    "load_all": "ilp.formats",
    "cross_validate": "ilp.api.studies",
    "explain": "ilp.explanation.proofs",
    "html_report": "ilp.report.page",
    "predict": "ilp.api.predicting",
    "to_sql": "ilp.api.predicting",
    "test": "ilp.evaluation.scoring",
    "why_not": "ilp.api.studies",
    "Graph": "ilp.task.graph",
    "learn_graph": "ilp.api.graphs",
    "learn_several": "ilp.api.several",
    "load_graph": "ilp.formats.graphs",
    "predict_graph": "ilp.evaluation.missing",
    "score_graph": "ilp.api.graph_scores",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'ilp' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
