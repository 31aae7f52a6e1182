"""One self-contained HTML page about some rules. It has no script and loads nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import chain, zip_longest
from typing import Any

from markupsafe import Markup

from ilp.errors import IlpError
from ilp.evaluation.number_results import NumberEvaluation
from ilp.evaluation.results import Evaluation, Mistake
from ilp.evaluation.scoring import score, test
from ilp.evaluation.wording import outlook
from ilp.explanation.proofs import Line, background_for, explain_in
from ilp.learners.id3 import NodeGains, Tree
from ilp.learners.perceptron import Perceptron
from ilp.logic.printer import format_term
from ilp.logic.terms import Struct, Var
from ilp.program.columns import read_as_expected
from ilp.program.program import Program
from ilp.program.reading import RulesLike, read_program
from ilp.program.retelling import Reteller
from ilp.program.scorecard import weighted_clauses
from ilp.program.theory import Theory
from ilp.prose.glossary import Glossary
from ilp.report.cards import cards, templates
from ilp.report.schema_chart import HEADER, LINE, schema_diagram
from ilp.report.search_story import follows_formula, stories
from ilp.report.trace import addition_text, clause_text
from ilp.task.large import Drawing
from ilp.task.task import Task

MOST_ERRORS = 24
MOST_STORIES = 30
_CLOSEST_CLAUSES, _PROOF_LINES, _DEEPEST = 4, 120, 14
_CHARTED_CLAUSES, _CHARTED_PATHS, _CHARTED_UNITS, _CHARTED_WEIGHTS = 20, 6, 10, 16


@dataclass
class ProofNode:
    line: Line
    children: list[ProofNode] = field(default_factory=list)


@dataclass(frozen=True)
class Error:
    mistake: Mistake
    goal: str
    answer: str | None
    proof: list[ProofNode]
    hidden: int
    """Clauses that got less far than those shown."""


def require_charts() -> None:
    if not find_spec("matplotlib"):
        raise IlpError("a report needs matplotlib: `pip install matplotlib`, or the extra [report]")


def html_report(rules: RulesLike, task: Task, *, scores: Evaluation | None = None) -> str:
    """The page for `rules` on the task's examples. A theory learned with `trace=True` also shows its search.

    `scores` spares running the rules again, if `ilp.test` already has.
    """
    require_charts()
    from ilp.report import charts

    program, theory = read_program(rules, task), rules if isinstance(rules, Theory) else None
    task = read_as_expected(task, program)
    if task.redraw:
        task, scores = _with_sample(program, task, scores or test(rules, task, mistakes=0))
    if scores is None:
        scores = (
            score(program, task, mistakes=MOST_ERRORS)
            if theory is not None
            else test(rules, task, mistakes=MOST_ERRORS)
        )
    hidden, numbers = program.listing_clauses(), scores if isinstance(scores, NumberEvaluation) else None
    counts = {
        each.number: (each.confusion.tp, each.confusion.fp)
        for each in scores.clauses
        if each.clause not in hidden
    }
    widest = sorted(sorted(counts, key=lambda number: -sum(counts[number]))[:_CHARTED_CLAUSES])
    names = ("positives", "negatives") if scores.scored_as == "relation" else ("right", "wrong")
    reteller = Reteller(program, Glossary.of(task))
    scorecard = reteller.scorecard()
    told = stories(theory.events if theory is not None else ())
    paths = {f"search {number}": story.path for number, story in enumerate(told[:_CHARTED_PATHS], 1)}
    return (
        templates()
        .get_template("page.html")
        .render(
            theory=theory,
            program=program,
            scores=scores,
            plumbing=hidden,
            relation=scores.scored_as == "relation",
            notes=dict.fromkeys((*(theory.notes if theory is not None else ()), *scores.notes)),
            cards=list(cards(reteller.named(program), list(reteller.sentences()), counts)),
            rule_count=len([each for each in program.own if each not in hidden]),
            diagram=task.database and schema_diagram(task.database, program.needs),
            HEADER=HEADER,
            LINE=LINE,
            coverage_chart=counts
            and charts.coverage_chart({f"clause {n}": counts[n] for n in widest}, names),
            numbers=numbers,
            prediction_chart=numbers and charts.prediction_chart(numbers.truth, numbers.predicted),
            curve_charts=_curve_charts(scores),
            outlook=list(outlook(theory)) if theory is not None else [],
            weighted=sum(bool(each.clause.body) for each in weighted_clauses(program)),
            scorecard=scorecard,
            scorecard_heading=scorecard and reteller.scorecard_heading(),
            uncharted=len(counts) - len(widest),
            errors=list(_errors(program, task, scores)),
            stories=told[:MOST_STORIES],
            untold=len(told[MOST_STORIES:]),
            search_chart=paths and charts.search_chart(paths),
            clause_text=clause_text,
            addition_text=addition_text,
            follows_formula=follows_formula,
            **_model(theory),
        )
    )


def _with_sample(program: Program, task: Task, scores: Evaluation) -> tuple[Task, Evaluation]:
    """A sample of a large database, and the scores on all its rows with that sample's mistakes and dots."""
    if not (task.database and task.database.sample):
        task = read_as_expected(task.drawn(Drawing(is_forecast=True, favours_rare=False)), program)
    shown = score(program, task, mistakes=MOST_ERRORS)
    if isinstance(scores, NumberEvaluation) and isinstance(shown, NumberEvaluation):
        scores = replace(scores, truth=shown.truth, predicted=shown.predicted)
    return task, replace(scores, mistakes=shown.mistakes)


def _curve_charts(scores: Evaluation) -> list[Markup]:
    from ilp.report import charts

    if not scores.ranking:
        return []
    names = scores.matrix.classes if scores.matrix else ("", scores.target.name)
    curves = {names[label]: each for label, each in scores.ranking.curves.items()}
    worst = dict(sorted(curves.items(), key=lambda pair: pair[1].auc)[: len(charts.SERIES)])
    return [charts.roc_chart(worst), charts.precision_chart(worst)]


def _errors(program: Program, task: Task, scores: Evaluation) -> Iterator[Error]:
    """Some of each fault, with its proof or its failure."""
    faults = dict.fromkeys(mistake.fault for mistake in scores.mistakes)
    by_turns = chain(*zip_longest(*([m for m in scores.mistakes if m.fault == fault] for fault in faults)))
    chosen = set([mistake for mistake in by_turns if mistake][:MOST_ERRORS])
    with (
        background_for(task, program, [mistake.goal for mistake in chosen]) as background,
        background.engine.program(program.text) as module,
    ):
        for mistake in filter(chosen.__contains__, scores.mistakes):
            args = (
                Var(place) if place in scores.outputs else arg for place, arg in enumerate(mistake.goal.args)
            )
            explanation = explain_in(background, module, program, Struct(mistake.goal.name, tuple(args)))
            proof, hidden = _closest(_nested(() if explanation is None else explanation.lines))
            answer = format_term(mistake.answer) if mistake.answer else None
            yield Error(mistake, format_term(mistake.goal), answer, proof, hidden)


def _nested(lines: Sequence[Line]) -> list[ProofNode]:
    """Each top-level branch keeps only its first lines, and none is indented off the page."""
    levels: list[list[ProofNode]] = [[]]
    size = 0
    for line in lines:
        size = size + 1 if line.depth else 0
        if size == _PROOF_LINES:
            line = replace(line, kind="omitted", text="...", remark="`ilp explain` shows the rest")
        if size <= _PROOF_LINES:
            depth, branch = min(line.depth, _DEEPEST), ProofNode(line)
            levels[depth].append(branch)
            levels[depth + 1 :] = [branch.children]
    return levels[0]


def _closest(branches: list[ProofNode]) -> tuple[list[ProofNode], int]:
    ranked = sorted(range(len(branches)), key=lambda place: -branches[place].line.progress)
    return [branches[place] for place in sorted(ranked[:_CLOSEST_CLAUSES])], len(ranked[_CLOSEST_CLAUSES:])


def _model(theory: Theory | None) -> dict[str, Any]:
    from ilp.report import charts
    from ilp.report.tree_chart import MOST_LINES, tree_chart

    model = theory.model if theory is not None else None
    shown: dict[str, Any] = {"tree": None, "units": [], "gains": []}
    if theory is not None and isinstance(model, Tree):
        gains = sorted((e for e in theory.events if isinstance(e, NodeGains)), key=lambda e: len(e.path))
        shown |= {
            "tree": model,
            "tree_chart": tree_chart(model),
            "most_leaves": MOST_LINES,
            "gains": gains[:MOST_STORIES],
        }
    elif isinstance(model, Perceptron):
        for unit in model.units[:_CHARTED_UNITS]:
            weights = sorted(zip(model.inputs, unit.weights.tolist(), strict=True), key=lambda w: -abs(w[1]))
            heaviest, name = sorted(weights[:_CHARTED_WEIGHTS], key=lambda w: -w[1]), str(unit.label)
            drawn = (
                heaviest and charts.weights_chart(f"Weights of the unit for {name}", heaviest),
                charts.epochs_chart(name, unit.errors),
            )
            shown["units"].append((unit, len(heaviest), *drawn))
    return shown
