"""Why a graph's rules predict a fact."""

from __future__ import annotations

from collections.abc import Iterator

from ilp.errors import InputError
from ilp.evaluation.links import Firing, GraphRules, read_graph_rules, running
from ilp.evaluation.missing import read_goal
from ilp.explanation.proofs import Explanation, Line, explain_loaded, goal_text
from ilp.logic.goals import is_negation, is_test
from ilp.logic.rows import Rows, among
from ilp.logic.terms import Real, Struct, Term, Var, variables
from ilp.phrases import figure
from ilp.program.program import SCORE_PREFIX, score_predicate
from ilp.program.ranker import defined_for
from ilp.program.reading import RulesLike
from ilp.task.graph import Graph

_MOST_RULES = 20


def explain_graph(rules: RulesLike, graph: Graph, goal: str) -> Explanation:
    """A fact that is not known is explained as a prediction. Any other goal is proved as it stands."""
    with running(read_graph_rules(rules, graph), graph) as loaded:
        term = loaded.read_term(goal)
        if isinstance(term, Struct) and term.predicate in loaded.relations and not any(variables(term)):
            term = _as_asked(graph, read_goal(loaded, goal))
        if isinstance(term, Struct) and _is_weighted_goal(loaded, term):
            return _points(loaded, term)
        return explain_loaded(graph.background, loaded.module, loaded.program, term)


def _as_asked(graph: Graph, fact: Struct) -> Struct:
    """The fact if it is known, and else the goal that predicts it."""
    pair = graph.background.symbols.intern_all(fact.args)[None]
    if among(pair, graph.facts_of(fact.predicate)).any():
        return fact
    return Struct(score_predicate(fact.predicate).name, (*fact.args, Var(0)))


def _is_weighted_goal(rules: GraphRules, goal: Struct) -> bool:
    return any(score_predicate(each) == goal.predicate for each in filter(rules.is_weighted, rules.relations))


def _points(rules: GraphRules, goal: Struct) -> Explanation:
    """For the goal's surest answer."""
    background, ends = rules.graph.background, goal.args[:2]
    bound = tuple(end for end, arg in enumerate(ends) if not any(variables(arg)))
    if not bound:
        raise InputError("the goal must give a subject or an object; quote a name that begins with a capital")
    given = background.symbols.intern_all([ends[end] for end in bound])[None]
    found = background.engine.first_answers(rules.module, goal.predicate, bound, given)
    if not len(found.owner):
        line = Line(0, "absent", goal_text(goal), "no rule with points above 0 holds of it")
        return Explanation(goal_text(goal), "stuck" if found.status.any() else "fails", (line,))
    *open_ends, confidence = Rows(found.outputs, background.symbols)[0]
    assert isinstance(confidence, int | float)
    pair = tuple(ends[end] if end in bound else open_ends[0] for end in (0, 1))
    fact = Struct(goal.name.removeprefix(SCORE_PREFIX), pair)
    answer = goal_text(Struct(goal.name, (*pair, Real(figure(confidence)))))
    return Explanation(answer, "holds", tuple(_lines(rules, fact, figure(confidence))))


def _lines(rules: GraphRules, fact: Struct, confidence: str) -> Iterator[Line]:
    _, weighted, subjects, objects = defined_for(fact.predicate)
    fired = sorted(rules.firings(weighted, None, *fact.args, None, None), key=lambda each: -abs(each.worth))
    ends = {
        "subject": rules.firings(subjects, *fact.args, None),
        "object": rules.firings(objects, *fact.args[::-1], None),
    }
    total = sum(each.worth for firings in (fired, *ends.values()) for each in firings)
    yield Line(0, "rule", goal_text(fact), f"confidence {confidence}, from {total:+.3f} points in all")
    for each in fired[:_MOST_RULES]:
        path = ", ".join(goal_text(literal) for literal in each.proof if not is_test(literal))
        yield Line(1, "passed", f"{each.worth:+.3f}  {path}", f"clause {each.number}")
    if rest := fired[_MOST_RULES:]:
        yield Line(1, "omitted", f"{sum(each.worth for each in rest):+.3f}  ...", f"{len(rest):,} more rules")
    adjustments = [(end, each) for end, firings in ends.items() for each in firings]
    start = sum(each.worth for _, each in adjustments if _is_unconditional(each))
    yield Line(1, "passed", f"{start:+.3f}  always", "for every answer")
    for end, each in adjustments:
        if not _is_unconditional(each):
            yield Line(1, "passed", f"{each.worth:+.3f}  {_adjustment(each)}", f"for the {end}")


def _is_unconditional(firing: Firing) -> bool:
    return not firing.proof and isinstance(firing.clause.head.args[0], Var)


def _adjustment(firing: Firing) -> str:
    if not firing.proof:
        return f"it is {goal_text(firing.clause.head.args[0])}"
    return ", ".join(goal_text(_without_double_negation(literal)) for literal in firing.proof)


def _without_double_negation(literal: Struct) -> Term:
    inner = literal.args[0] if is_negation(literal) else None
    return inner.args[0] if isinstance(inner, Struct) and is_negation(inner) else literal
