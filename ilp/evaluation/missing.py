"""The missing facts of a graph: all the confident ones, or the likeliest answers to one question."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ilp.errors import InputError
from ilp.evaluation.links import GraphRules, Links, check_confidence, read_graph_rules, running, stuck_note
from ilp.evaluation.predict import Prediction, Predictions
from ilp.formats.names import choose
from ilp.formats.rdf import local_name
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjuncts, is_test
from ilp.logic.printer import format_term, plain_text
from ilp.logic.rows import Rows, among
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.phrases import quantity
from ilp.program.program import SCORE_PREFIX, score_predicate
from ilp.program.ranker import rules_predicate
from ilp.program.reading import RulesLike
from ilp.task.graph import Graph

_TOP = 10


def predict_graph(
    rules: RulesLike,
    graph: Graph,
    *,
    goal: str | Struct | None = None,
    top: int | None = None,
    min_confidence: float | None = None,
) -> Predictions:
    """The confident facts that are not known, the surest first. Rules are numbered within each relation.

    With a `goal` such as `"r(a,_)"`, its `top` ten answers however unsure, each with its best rule and path.
    """
    check_confidence(min_confidence)
    if top is not None and top < 1:
        raise InputError(f"--top must be 1 or more, not {top}")
    with running(read_graph_rules(rules, graph), graph, in_prolog=goal is not None) as loaded:
        if goal is not None:
            return _answers(loaded, read_goal(loaded, goal), top or _TOP, min_confidence)
        facts = [
            prediction
            for relation in loaded.relations
            for prediction in _predictions(loaded, relation, loaded.confident(relation, min_confidence))
        ]
    facts.sort(key=lambda prediction: -(prediction.confidence or 0))
    said = f"The rules derive {quantity(len(facts), 'fact')} beyond the known ones."
    return Predictions(tuple(facts[:top]), (said, *stuck_note(loaded.stuck), *loaded.program.notes))


def _predictions(rules: GraphRules, relation: Predicate, links: Links) -> Iterator[Prediction]:
    pairs, numbers = (
        Rows(links.pairs, rules.graph.background.symbols),
        rules.best_rules(relation, links.pairs),
    )
    for pair, number, confidence in zip(pairs, numbers, links.confidences.tolist(), strict=True):
        yield Prediction(Struct(relation.name, pair), number, confidence)


def read_goal(rules: GraphRules, goal: str | Struct) -> Struct:
    """`r(A,B)`, with names spelled as in the graph. It may be given as `predicted_r(A,B,C)`."""
    graph = rules.graph
    term = rules.read_term(goal) if isinstance(goal, str) else goal
    if isinstance(term, Struct) and term.name.startswith(SCORE_PREFIX) and len(term.args) == 3:
        term = Struct(term.name.removeprefix(SCORE_PREFIX), term.args[:2])
    if not isinstance(term, Struct) or len(term.args) != 2 or len(conjuncts(term)) > 1:
        raise InputError(f"the goal must be one relation with two arguments, such as 'r(a,_)', not {goal}")
    name = choose(
        term.name, dict.fromkeys(each.name for each in (*graph.known, *rules.relations)), "relation"
    )
    return Struct(name, tuple(arg if isinstance(arg, Var) else _entity(graph, arg) for arg in term.args))


def _entity(graph: Graph, given: Term) -> Term:
    symbols = graph.background.symbols
    if symbols.find(given) is not None:
        return given
    entities: dict[str, Term] = {
        plain_text(symbols.terms[number]): symbols.terms[number] for number in graph.entities.tolist()
    }
    iris = [name for name in entities if "/" in name or "#" in name]
    if len(alike := [name for name in iris if local_name(name) == plain_text(given)]) == 1:
        return entities[alike[0]]
    return entities[choose(plain_text(given), entities, "entity")]


def _answers(rules: GraphRules, goal: Struct, top: int, least: float | None) -> Predictions:
    relation, symbols = goal.predicate, rules.graph.background.symbols
    bound = tuple(end for end, arg in enumerate(goal.args) if not isinstance(arg, Var))
    if not bound:
        raise InputError("the goal must give a subject or an object; quote a name that begins with a capital")
    if relation not in rules.relations:
        return Predictions((), (f"There are no rules for {relation.name}.",))
    given = symbols.intern_all([goal.args[end] for end in bound])[None]
    links = rules.answers(relation, bound, given)
    best = links.surest(least=least, most=top)
    facts = tuple(_with_reason(rules, each) for each in _predictions(rules, relation, best))
    shown = format_term(goal, {arg: "_" for arg in goal.args if isinstance(arg, Var)})
    said = f"The rules give {quantity(len(links.pairs), 'new answer')} to {shown}."
    if known := int(np.count_nonzero(among(rules.graph.facts_of(relation)[:, bound], given))):
        said += f" Left out for being known already: {known:,}."
    return Predictions(facts, (said, *stuck_note(rules.stuck), *rules.program.notes))


def _with_reason(rules: GraphRules, prediction: Prediction) -> Prediction:
    relation, pair = prediction.fact.predicate, prediction.fact.args
    if rules.is_weighted(relation):
        firings, ends = rules.firings(rules_predicate(relation), None, *pair, None, None), slice(1, 3)
    else:
        firings, ends = rules.firings(score_predicate(relation), *pair, None), slice(2)
    if not firings:
        return prediction
    best = max(firings, key=lambda firing: firing.worth)
    body = best.clause.body
    if rules.is_weighted(relation):  # Every path has the same tests, that it visits no entity twice.
        body = tuple(literal for literal in body if literal.name != "\\==")
    rule = Clause(Struct(relation.name, best.clause.head.args[ends]), body)
    path = tuple(literal for literal in best.proof if not is_test(literal))
    return replace(prediction, clause=best.number, rule=rule, path=path)
