"""The new facts that rules derive, each with the clause that derives it and that clause's confidence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ilp.engine.client import FAILED, OK, PROVED, STUCK
from ilp.errors import InputError
from ilp.evaluation.counting import Consulted, Proofs, consult
from ilp.evaluation.first_answers import FirstAnswers
from ilp.evaluation.kinds import function_outputs
from ilp.evaluation.scores import tuple_scores
from ilp.evaluation.scoring import score
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, is_test
from ilp.logic.printer import format_clause, format_predicate, format_term
from ilp.logic.rows import Ids, Rows, among, distinct_ids, distinct_rows
from ilp.logic.terms import Predicate, Struct, variables
from ilp.phrases import figure, quantity
from ilp.program.columns import read_as_expected
from ilp.program.emit import declare_encoding
from ilp.program.ordering import localise, order
from ilp.program.program import Program
from ilp.program.reading import RulesLike, check_calls, read_program
from ilp.program.scorecard import necessary_clauses
from ilp.task.background import Background
from ilp.task.closed_world import closed_world
from ilp.task.kind import Kind
from ilp.task.task import Task

_SCORED = "A fact's confidence is the score that the rules give it."
_CANNOT_LIST = (
    "{} cannot list its answers: with no argument bound it loops, throws or leaves one open. Give some "
    "examples, which show the arguments' types, or ask about one goal with `ilp explain`"
)


@dataclass(frozen=True)
class Prediction:
    fact: Struct
    clause: int
    """The most confident of those that derive it."""
    confidence: float | None
    """Its score if the rules give one, or else that clause's precision, if that can be measured."""
    rule: Clause | None = None
    path: tuple[Struct, ...] = ()
    """For an answer to a goal about a graph: that clause, and the known facts that satisfy it."""

    def __repr__(self) -> str:
        confidence = "unknown" if self.confidence is None else figure(self.confidence)
        reasons = "".join(f"\n%   {name}: {text}" for name, text in self._reasons().items())
        return f"{format_term(self.fact)}.   % clause {self.clause}, confidence {confidence}{reasons}"

    def as_dict(self) -> dict[str, Any]:
        found = {"fact": format_term(self.fact), "clause": self.clause, "confidence": self.confidence}
        return found | self._reasons()

    def _reasons(self) -> dict[str, str]:
        if self.rule is None:
            return {}
        return {"rule": format_clause(self.rule, width=10**6), "path": ", ".join(map(format_term, self.path))}


@dataclass(frozen=True)
class Predictions:
    """The most confident first. `str()` is Prolog."""

    facts: tuple[Prediction, ...]
    notes: tuple[str, ...]

    def __iter__(self) -> Iterator[Prediction]:
        return iter(self.facts)

    def __len__(self) -> int:
        return len(self.facts)

    def __repr__(self) -> str:
        return declare_encoding("".join(f"{prediction}\n" for prediction in self.facts))

    def as_dict(self) -> dict[str, Any]:
        return {"predictions": [each.as_dict() for each in self], "notes": list(self.notes)}


def predict(rules: RulesLike, source: Task | Background, goal: str | None = None) -> Predictions:
    """What `rules` derive that is not already an example, or the answer of a function to one `goal`.

    A clause's confidence is its precision on the task's examples or, given a background alone,
    the precision that was recorded when it was learned.
    """
    program = read_program(rules, source)
    source = read_as_expected(source, program) if isinstance(source, Task) else source
    background = source.background if isinstance(source, Task) else source
    check_calls(program, background)
    with consult(background.engine, program.text, program.target) as consulted:
        if outputs := _outputs(program, source):
            asked = (
                _new_inputs(consulted, source, outputs) if goal is None else _given(consulted, goal, outputs)
            )
            new, proofs, notes = *_first_answers(consulted, asked, outputs), list[str]()
        elif goal is not None:
            raise InputError("--goal is for a function's or a graph's rules; try `ilp explain`")
        else:
            candidates, notes = _candidates(program, consulted, source)
            new = candidates[~among(candidates, _examples(source, candidates))]
            proofs = consulted.proofs(new)
        derived = np.flatnonzero(proofs.outcomes == PROVED) if program.scorer and not outputs else None
        scores = (
            {}
            if derived is None
            else dict(
                zip(derived.tolist(), tuple_scores(program, consulted, new[derived]).tolist(), strict=True)
            )
        )
    confidences, basis = (_recorded(program), _SCORED) if scores else _confidences(program, source)
    rows, facts = Rows(new, background.symbols), dict[int, Prediction]()
    for number in sorted(range(len(confidences)), key=lambda number: -(confidences[number] or 0)):
        for row in proofs.rows[proofs.clauses == number].tolist():
            fact = Struct(program.target.name, rows[row])
            facts.setdefault(row, Prediction(fact, number + 1, scores.get(row, confidences[number])))
    beyond = " beyond the examples" if isinstance(source, Task) and goal is None else ""
    said = [f"The rules derive {quantity(len(facts), 'fact')}{beyond}."]
    if facts:
        said.append(basis)
    said += notes
    if outputs and (silent := proofs.count(FAILED)):
        said.append(f"They give no answer for {quantity(silent, 'input')}.")
    if stuck := proofs.count(STUCK):
        said.append(f"{quantity(stuck, 'goal')} threw or hit a limit, and may or may not hold.")
    return Predictions(
        tuple(sorted(facts.values(), key=lambda each: -(each.confidence or 0))), (*said, *program.notes)
    )


def _outputs(program: Program, source: Task | Background) -> tuple[int, ...]:
    if isinstance(source, Task):
        return function_outputs(program, source)
    return () if program.kind is Kind.RELATION else program.output_places


def _examples(source: Task | Background, like: Ids) -> Ids:
    given = (source.pos, source.neg) if isinstance(source, Task) else ()
    return np.vstack([like[:0], *(rows.ids for rows in given if rows is not None)])


def _open_answers(program: Consulted) -> Ids | None:
    _, answers, [status] = program.engine.all_answers(program.target, program.module)
    return answers if status == OK else None


def _listed(rules: Program, program: Consulted) -> Ids | None:
    """The open query's answers. Tests wait for their variables, or they would hide some."""
    if rules.listing_clauses():
        return _open_answers(program)
    written = [localise(Clause(c.head, tuple(goal for goal in c.body if goal != CUT))) for c in rules.own]
    ordered = [order(clause, (), ()) for clause in written]
    if any(is_test(literal) for each in ordered for literal in each.starved):
        return None
    clauses = [each.clause for each in ordered]
    return _open_answers(program) if clauses == written else _answers_of(clauses, rules, program)


def _likely(rules: Program, program: Consulted, background: Background) -> Ids | None:
    """Tuples that include all that a scorecard proves. Its own open query would score every tuple."""
    necessary = necessary_clauses(rules) or []
    tables = {each for clause in necessary for each in clause.calls if background.is_table(each)}
    ordered = [order(localise(clause), (), tables) for clause in necessary]
    if not ordered or any(each.starved for each in ordered):
        return None
    return _answers_of([each.clause for each in ordered], rules, program)


def _answers_of(clauses: Sequence[Clause], rules: Program, program: Consulted) -> Ids | None:
    """With these in place of the target's own."""
    copy = Predicate("$listed", rules.target.arity)
    lines = [rules.text, f":- table {format_predicate(copy)}."]
    lines += [format_clause(each.renaming(rules.target, copy.name)) for each in clauses]
    with consult(program.engine, "\n".join(lines), copy) as reordered:
        return _open_answers(reordered)


def _candidates(rules: Program, program: Consulted, source: Task | Background) -> tuple[Ids, list[str]]:
    """The answers to the open query, and the tuples over the arguments' types, which it may miss."""
    background = source.background if isinstance(source, Task) else source
    if (likely := _likely(rules, program, background)) is not None:
        return likely, []
    answers, suspects = _listed(rules, program), None
    if isinstance(source, Task):
        world, positives = closed_world(source), source.pos.ids
        proved = positives[program.proofs(positives).outcomes == PROVED]
        suspects = program.suspects(world, proved, np.random.default_rng(0))
    if not (found := [rows for rows in (answers, suspects) if rows is not None]):
        raise InputError(_CANNOT_LIST.format(program.target))
    partial = "The rules cannot list their answers, so only values that the input holds were tried."
    return distinct_rows(np.vstack(found)), [partial] if answers is None else []


def _new_inputs(program: Consulted, source: Task | Background, outputs: tuple[int, ...]) -> Ids:
    """Rows for the background's values that have no example. Any list in its facts may be an input."""
    inputs = [place for place in range(program.target.arity) if place not in outputs]
    background = source.background if isinstance(source, Task) else source
    if len(inputs) == 1:
        tables = [background.table(each) for each in background.predicates() if background.is_table(each)]
        values = distinct_ids(np.concatenate([np.empty(0, np.int32), *(table.ravel() for table in tables)]))
        is_input = np.array([isinstance(background.symbols.terms[each], tuple) for each in values], np.bool_)
        if isinstance(source, Task):
            is_input &= isinstance(source.pos[0][inputs[0]], tuple)
            is_input |= np.isin(values, closed_world(source).domains[inputs[0]])
            is_input &= ~np.isin(values, source.pos.ids[:, inputs])
        if isinstance(source, Task) or is_input.any():
            return np.repeat(values[is_input, None], program.target.arity, axis=1)
    rows = _open_answers(program)
    if rows is None:
        raise InputError(_CANNOT_LIST.format(program.target))
    return rows[~among(rows[:, inputs], source.pos.ids[:, inputs])] if isinstance(source, Task) else rows


def _given(program: Consulted, goal: str, outputs: tuple[int, ...]) -> Ids:
    """A row with the goal's inputs."""
    term = program.engine.read_term(goal)
    if not isinstance(term, Struct) or term.predicate != program.target:
        raise InputError(f"the goal must be a call of {program.target}, not {goal}")
    row = [0 if place in outputs else arg for place, arg in enumerate(term.args)]
    if any(variables(tuple(row))):
        raise InputError("the goal must give every input; quote a name that begins with a capital")
    return program.engine.symbols.intern_all(row)[None]


def _first_answers(program: Consulted, rows: Ids, outputs: tuple[int, ...]) -> tuple[Ids, Proofs]:
    first = FirstAnswers.of(program, rows, outputs)
    answered = np.flatnonzero(first.clause >= 0)
    outcomes = np.select([first.stuck, first.clause >= 0], [STUCK, PROVED], FAILED).astype(np.int8)
    return first.answers, Proofs(outcomes, answered, first.clause[answered])


def _confidences(program: Program, source: Task | Background) -> tuple[list[float | None], str]:
    if program.regression:
        return [None] * len(program.own), "They are a regression's: `ilp test` says how near they come."
    recorded, learned_from = _recorded(program), "the examples that it was learned from"
    if not isinstance(source, Task):
        said = f"A clause's confidence is its precision on {learned_from}."
        return recorded, said if any(recorded) else "The input has no examples to measure confidence on."
    scores = score(program, source, mistakes=0)
    measured = [each.confusion.precision for each in scores.clauses]
    confidences = [old if new is None else new for old, new in zip(recorded, measured, strict=True)]
    said = "A clause's confidence is its precision on the examples"
    if confidences != measured:
        said += f" or, if it proves none of them, on {learned_from}"
    said += f". {scores.negatives}"
    if source.neg is None and not _outputs(program, source):
        said += " The new facts count among them, so confidence is a lower bound."
    return confidences, said


def _recorded(program: Program) -> list[float | None]:
    """Each of the target's clauses' precision when it was learned, if that is known."""
    counts = dict(zip(program.clauses, program.covered_by_clause, strict=False))
    return [each.precision if (each := counts.get(clause)) else None for clause in program.own]
